import { once } from 'node:events';
import { createConnection } from 'node:net';
import { encodeMessage, FrameReader, PROTOCOL_VERSION } from '@keyfall/sdk/internal';

export const HELLO = encodeMessage({ type: 'hello', protocol: PROTOCOL_VERSION });

export const call = (method: string, params: unknown, id = 1) =>
  encodeMessage({ type: 'call', id, method, params });

/** Sends bytes to a test's own agent. Resolves to the first reply or goodbye, and to nothing if it hears neither. */
export async function answerTo({ socket: path }, bytes: Buffer, { thenEnd = false } = {}) {
  const socket = createConnection(path);
  const reader = new FrameReader();
  let answer: unknown;
  socket.on('data', (chunk) => {
    reader.push(chunk);
    for (let message = reader.next(); message && !answer; message = reader.next()) {
      if (message.type === 'reply' || message.type === 'goodbye') answer = message;
    }
    if (answer) socket.destroy();
  });
  socket.write(bytes);
  if (thenEnd) socket.end();
  await once(socket, 'close');
  return answer;
}
