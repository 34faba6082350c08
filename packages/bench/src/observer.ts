// The process in which a commit becomes visible. It reports each value with the moment that it saw it.
import { type ChannelName, channels, sharedClockMs } from './system/channels.ts';

const channel = channels[process.argv[2] as ChannelName];
const stop = await channel.observe(JSON.parse(process.argv[3]!), (value) =>
  process.send!({ value, seenAt: sharedClockMs() }),
);
process.on('disconnect', stop);
process.send!('ready');
