import { once } from 'node:events';
import { type AddressInfo, connect, createServer, type NetConnectOpts, type Socket } from 'node:net';

type Direction = 'requests' | 'replies';

/** One connection through a proxy. */
export class Wire {
  readonly sources: Record<Direction, Socket>;
  /** How many more bytes may pass. The rest vanish. */
  readonly allowance = { requests: Number.POSITIVE_INFINITY, replies: Number.POSITIVE_INFINITY };
  droppedBytes = 0;

  constructor(client: Socket, server: Socket) {
    this.sources = { requests: client, replies: server };
  }

  cut(): void {
    for (const socket of Object.values(this.sources)) socket.destroy();
  }
}

interface Trap {
  direction: Direction;
  marker: string;
  /** Runs before the chunk that has the marker at this offset is forwarded. */
  spring(wire: Wire, offset: number): void;
}

/** Forwards between two local sockets, and fails on demand. */
export class FaultyProxy {
  target: NetConnectOpts;
  private readonly server = createServer({ noDelay: true }, (client) => this.accept(client));
  private readonly wires = new Set<Wire>();
  private readonly traps = new Set<Trap>();
  private readonly stalled = new Set<Direction>();
  private isRefusing = false;

  constructor(target: NetConnectOpts) {
    this.target = target;
  }

  /** On a Unix socket, or else on a free loopback port. */
  async listen(path?: string): Promise<this> {
    await once(this.server.listen(path ? { path } : { host: '127.0.0.1', port: 0 }), 'listening');
    return this;
  }

  get port(): number {
    return (this.server.address() as AddressInfo).port;
  }

  /** Acts once, on the next connection that carries the marker. */
  trap(direction: Direction, marker: string, spring: Trap['spring']): void {
    this.traps.add({ direction, marker, spring });
  }

  /** Holds bytes back with no sign to either end. `heal` delivers them, however late that is. */
  stall(...directions: Direction[]): void {
    for (const direction of directions) {
      this.stalled.add(direction);
      for (const wire of this.wires) wire.sources[direction].pause();
    }
  }

  /** Cuts every connection, and every new one. */
  refuse(): void {
    this.isRefusing = true;
    for (const wire of this.wires) wire.cut();
  }

  heal(): void {
    this.isRefusing = false;
    this.stalled.clear();
    for (const wire of this.wires) for (const socket of Object.values(wire.sources)) socket.resume();
  }

  close(): void {
    this.refuse();
    this.server.close();
  }

  private accept(client: Socket): void {
    if (this.isRefusing) return void client.destroy();
    const server = connect({ ...this.target, noDelay: true });
    const wire = new Wire(client, server);
    this.wires.add(wire);
    this.forward(wire, 'requests', server);
    this.forward(wire, 'replies', client);
  }

  private forward(wire: Wire, direction: Direction, sink: Socket): void {
    const source = wire.sources[direction];
    source.on('data', (chunk: Buffer) => {
      for (const trap of this.traps) {
        const offset = trap.direction === direction ? chunk.indexOf(trap.marker) : -1;
        if (offset >= 0 && this.traps.delete(trap)) trap.spring(wire, offset);
      }
      if (source.isPaused()) return source.unshift(chunk);
      const passing = Math.min(chunk.length, wire.allowance[direction]);
      wire.allowance[direction] -= passing;
      wire.droppedBytes += chunk.length - passing;
      if (passing > 0 && sink.writable) sink.write(chunk.subarray(0, passing));
    });
    source.on('error', () => {});
    source.on('close', () => {
      if (sink.destroyed) this.wires.delete(wire);
      else sink.end();
    });
    if (this.stalled.has(direction)) source.pause();
  }
}
