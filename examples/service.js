// A small service: it answers look-ups from memory, and prints each change as it arrives.
import { connect } from '@keyfall/sdk';

const texts = await connect({
  namespace: 'texts',
  onError: (error) => console.error(`  ${error.message}`),
});

const lookups = [
  ['ticket.buy', { language: 'de', country: 'DE' }],
  ['ticket.buy', { language: 'de', country: 'CH' }],
  ['greeting', { language: 'de', country: 'CH' }],
  ['ticket.bicycle', { language: 'fr', country: 'CH' }],
];

for (const [key, context] of lookups) {
  const question = `get('${key}', { language: '${context.language}', country: '${context.country}' })`;
  const answer = JSON.stringify(texts.get(key, context));
  console.log(`  ${question.padEnd(58)} ${answer} from ${texts.getEntry(key, context)?.pattern}`);
}

function print(verb) {
  return (entries) => {
    for (const { key, pattern, value } of entries) {
      console.log(`  live: ${verb} ${key} under ${pattern}: ${JSON.stringify(value)}`);
    }
  };
}

texts.registerHook({
  path: '*',
  onCreate: print('created'),
  onUpdate: print('changed'),
  onDelete: print('deleted'),
});

// Keyfall never keeps a process running. A real service has its server for that, and this one its parent.
process.on('disconnect', () => texts.close());
process.send?.('listening');
