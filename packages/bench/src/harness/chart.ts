export interface ChartGroup {
  title: string;
  /** In nanoseconds, by contender. */
  times: Map<string, number>;
}

const WIDTH = 720;
const LABEL_WIDTH = 170;
const FIGURE_WIDTH = 80;
const ROW = 20;

/** Bars of times as SVG, each group on its own linear scale. */
export function barChart(groups: readonly ChartGroup[]): string {
  const shapes: string[] = [];
  let y = 0;
  for (const { title, times } of groups) {
    y += 1.5 * ROW;
    shapes.push(`<text x="12" y="${y}" font-weight="bold">${title}</text>`);
    const longest = Math.max(...times.values());
    for (const [contender, time] of times) {
      y += ROW;
      const width = Math.max(1, Math.round((time / longest) * (WIDTH - LABEL_WIDTH - FIGURE_WIDTH)));
      shapes.push(
        `<text x="${LABEL_WIDTH - 8}" y="${y}" text-anchor="end">${contender}</text>`,
        `<rect x="${LABEL_WIDTH}" y="${y - 12}" width="${width}" height="14" fill="${contender.startsWith('keyfall') ? '#1f6feb' : '#adb5bd'}"/>`,
        `<text x="${LABEL_WIDTH + width + 6}" y="${y}">${Math.round(time).toLocaleString('en')} ns</text>`,
      );
    }
  }
  const frame = `xmlns="http://www.w3.org/2000/svg" width="${WIDTH}" height="${y + ROW}" font-family="sans-serif" font-size="13"`;
  const background = '<title>Time for one look-up</title>\n<rect width="100%" height="100%" fill="#fff"/>';
  return `<svg ${frame}>\n${background}\n${shapes.join('\n')}\n</svg>\n`;
}
