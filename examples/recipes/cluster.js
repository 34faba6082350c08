import cluster from 'node:cluster';
import { createServer } from 'node:http';
import { connect } from '@keyfall/sdk';

if (cluster.isPrimary) {
  cluster.on('listening', (worker) => console.log(`Worker ${worker.id} is listening`));
  for (let count = 0; count < 2; count++) cluster.fork();
} else {
  const settings = await connect({ namespace: 'settings' });
  createServer((_request, response) => {
    response.end(`Worker ${cluster.worker.id} charges in ${settings.get('currency')}`);
  }).listen(process.env.PORT ?? 3000, '127.0.0.1');
}
