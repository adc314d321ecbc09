// What a scorer's worker and a stream's share.

import type { BestFrame, Event, Stats, Summary, Thumbnail } from "../results.js";
import type { Scorer, Stream } from "./core.js";
import { PixelReader } from "./pixels.js";

/** `evidence` is what the core needs to check it. */
type StoredSummary = Omit<Summary, "check"> & { evidence: string };

/** What the page keeps when the worker ends. `unread` is by listener. */
export interface Ending {
  summary: StoredSummary;
  stats: Stats;
  unread?: Map<number, Event[]>;
}

export abstract class Host<Core extends Scorer | Stream = Scorer | Stream> {
  protected core!: Core;
  protected readonly reader = new PixelReader();

  constructor(private readonly memory: WebAssembly.Memory) {}

  summary(): StoredSummary {
    return JSON.parse(this.core.summary());
  }

  stats(): Stats {
    return { ...JSON.parse(this.core.stats()), memoryBytes: this.memory.buffer.byteLength + this.reader.bytes };
  }

  thumbnail(sequence: number): Thumbnail | null {
    const image = this.core.thumbnail(sequence);
    if (!image) return null;
    const [width, height] = [image.width(), image.height()];
    const rgba = new Uint8Array(4 * width * height);
    image.intoRgba(rgba);
    return { width, height, data: new Uint8ClampedArray(rgba.buffer) };
  }

  captured(): BestFrame | null {
    return JSON.parse(this.core.captured());
  }

  resetShutter(): void {
    this.core.resetShutter();
  }

  retake(): void {
    this.core.retake();
  }

  setMaxFps(fps: number | null): void {
    this.core.setMaxFps(fps);
  }

  async close(): Promise<Ending> {
    this.core.close();
    return { summary: this.summary(), stats: { ...this.stats(), memoryBytes: 0 } };
  }
}
