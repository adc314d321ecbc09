import type { Caller } from "./calls.js";
import type { Limits } from "./options.js";
import type { BestFrame, Stats, Summary, Thumbnail } from "./results.js";
import { json } from "./send.js";
import { Thread } from "./thread.js";
import type { Ending, Host } from "./worker/host.js";

/** Ends the workers of what the app lets go without closing it. */
const forgotten = new FinalizationRegistry<{ end(): void }[]>((threads) => {
  for (const thread of threads) thread.end();
});

/** What a `FrameScorer` and a `FrameStream` share. */
export abstract class Scoring {
  readonly #host: Caller<Host>;
  readonly #threads: { end(): void }[];
  /** @internal */
  protected ending?: Promise<Ending>;

  /** @internal */
  protected constructor(host: Caller<Host>, ...others: { end(): void }[]) {
    this.#host = host;
    this.#threads = [host, ...others];
    forgotten.register(this, this.#threads);
  }

  /** The recording so far. It can still be read after `close`. */
  async summary(): Promise<Summary> {
    const { evidence, ...summary } = this.ending ? (await this.ending).summary : await this.#host.call("summary", []);
    return Object.defineProperty(summary, "check", { value: checker(evidence) }) as Summary;
  }

  /** The counts so far. They can still be read after `close`. */
  async stats(): Promise<Stats> {
    return this.ending ? (await this.ending).stats : this.#host.call("stats", []);
  }

  /** The picture of a best frame, of the captured one or of the latest pick, if the option `thumbnails` keeps them. */
  thumbnail(sequence: number): Promise<Thumbnail | null> {
    return this.#host.call("thumbnail", [sequence]);
  }

  /** The best frame of the hold on which the shutter last fired. */
  captured(): Promise<BestFrame | null> {
    return this.#host.call("captured", []);
  }

  /** Arms the shutter again after it has fired. One with a preset first waits for a new scene. */
  resetShutter(): Promise<void> {
    return this.#host.call("resetShutter", []);
  }

  /** Arms the shutter again at once, even for the scene that it last took. */
  retake(): Promise<void> {
    return this.#host.call("retake", []);
  }

  /** Changes the rate cap, or removes it. */
  setMaxFps(fps: number | null): Promise<void> {
    return this.#host.call("setMaxFps", [fps]);
  }

  /** Ends the workers, which frees all memory and the thumbnails. Closing again does nothing. */
  async close(): Promise<void> {
    this.ending ??= this.#host.call("close", []).finally(() => {
      for (const thread of this.#threads) thread.end();
    });
    await this.ending;
  }
}

/** It has a worker of its own for a moment, so that a summary outlives its scorer and holds nothing open. */
function checker(evidence: string): Summary["check"] {
  return async (limits: Limits) => {
    const given = json(limits);
    const thread = await Thread.start("checker");
    return thread.call("check", [evidence, given]).finally(() => thread.end());
  };
}
