declare module 'ycb' {
  export class Ycb {
    constructor(bundle: object[], options?: { applySubstitutions?: boolean });
    read(context: Record<string, string>): Record<string, unknown>;
    readNoMerge(context: Record<string, string>): Record<string, unknown>[];
  }
  const ycb: { Ycb: typeof Ycb };
  export default ycb;
}
