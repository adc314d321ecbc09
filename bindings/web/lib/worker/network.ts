// A stream's model. It has a worker to itself, so that the one that takes frames is never held up.

import { Network } from "./core.js";

export class NetworkHost {
  #network!: Network;

  constructor(private readonly memory: WebAssembly.Memory) {}

  open(): { version?: string; memoryBytes: number } {
    this.#network = new Network();
    return { version: this.#network.version(), memoryBytes: this.memory.buffer.byteLength };
  }

  run(slot: Uint8Array): { levels: Float32Array; millis: number; memoryBytes: number } {
    const started = performance.now();
    const levels = this.#network.run(slot);
    return { levels, millis: performance.now() - started, memoryBytes: this.memory.buffer.byteLength };
  }
}
