// A FrameStream's worker. It offers every frame to the core, and reads the pixels of those that the core asks for.

import type { Caller } from "../calls.js";
import { closed, FrameScoreError, toError } from "../error.js";
import type { Frame, FrameOptions, Region } from "../frame.js";
import type { Event, Stats } from "../results.js";
import { json } from "../send.js";
import { Stream, validate } from "./core.js";
import { type Ending, Host } from "./host.js";
import { Listeners } from "./listeners.js";
import type { NetworkHost } from "./network.js";
import { pictureSize, type Read, release } from "./pixels.js";
import { BEAT_MILLIS, Presence } from "./presence.js";

/** With motion, every frame is read and closed at once. Without, it is held unread in case its turn comes. */
type Offered = { read: Read } | { frame: Frame; options: FrameOptions };

export class StreamHost extends Host<Stream> {
  readonly #network: Caller<NetworkHost>;
  readonly #presence = new Presence();
  readonly #listeners = new Listeners();
  #networkBytes = 0;
  #judgesMotion = false;
  #subject?: Region;
  /** By the app, or by its disabling the track. */
  readonly #paused = { app: false, track: false };
  /** The time of the first frame. */
  #origin?: number;
  #newest?: Offered;
  /** Frames that have come and are not offered yet, and the end of their line. */
  #taking = 0;
  #taken: Promise<unknown> = Promise.resolve();
  #scoring?: Promise<void>;
  #timer?: ReturnType<typeof setTimeout>;
  #letGo?: () => void;
  #finishing?: Promise<void>;
  #hasEnded = false;
  #failure?: FrameScoreError;
  #onEnd?: () => void;

  constructor(memory: WebAssembly.Memory, network: Caller<NetworkHost>) {
    super(memory);
    this.#network = network;
  }

  open(options: string, network: ReturnType<NetworkHost["open"]>): void {
    this.core = new Stream(options, network.version);
    this.#networkBytes = network.memoryBytes;
    this.#judgesMotion = "motion" in JSON.parse(options);
  }

  attach(readable?: ReadableStream<VideoFrame>, content?: string): void {
    this.detach();
    this.#presence.attach(performance.now());
    if (content) this.core.assumeContent(content);
    if (!readable) return;
    const reader = readable.getReader();
    // A screen goes on being captured while the page is hidden, and at rest it sends nothing.
    const beats = content === "screen" ? setInterval(() => this.beat(false), BEAT_MILLIS) : undefined;
    this.#letGo = () => {
      clearInterval(beats);
      reader.cancel().catch(() => {});
    };
    // Only the page can say that the track's end is the stream's: the app may have detached it just before.
    this.#drain(reader).then(
      () => clearInterval(beats),
      (cause: unknown) => this.finish(toError(cause)),
    );
    if (this.#finishing) this.#letGo();
  }

  /** It does not wait for a frame before reading the next, or the browser would drop some uncounted. */
  async #drain(reader: ReadableStreamDefaultReader<VideoFrame>): Promise<void> {
    for (let next = await reader.read(); !next.done; next = await reader.read()) void this.take(next.value, null);
  }

  detach(): void {
    this.#letGo?.();
    this.#letGo = undefined;
    this.#paused.track = false;
    this.#presence.detach(performance.now());
    this.#step();
  }

  beat(isMuted: boolean): void {
    this.#followPauses();
    this.#presence.beat(performance.now(), isMuted);
    this.#step();
  }

  nap(): Promise<void> {
    return new Promise((resolve) => setTimeout(resolve, 1000 / 30));
  }

  miss(frames: number): void {
    for (let frame = 0; frame < frames && !this.#hasEnded; frame++) this.core.countBusy();
  }

  /** `given` is null for an attached source's frame, which is timed by its arrival and whose fault ends the stream. */
  async take(frame: Frame, given: FrameOptions | null): Promise<void> {
    if (this.#finishing || this.#taking === 2) {
      release(frame);
      if (given && this.#finishing) throw this.#failure ?? closed();
      return this.miss(1);
    }
    const now = performance.now();
    this.#origin ??= now;
    this.#followPauses();
    this.#presence.frame(now);
    const timestampMillis = given?.timestampMillis ?? now - this.#origin;
    this.#taking += 1;
    const offered = this.#taken.then(() => this.#offer(frame, { subject: this.#subject, ...given, timestampMillis }));
    this.#taken = offered.catch((cause: unknown) => given ?? void this.finish(toError(cause)));
    await (given ? offered : this.#taken).finally(() => {
      this.#taking -= 1;
      this.#step();
    });
  }

  async #offer(frame: Frame, options: FrameOptions): Promise<void> {
    this.#followPauses();
    this.#forget();
    const [time, size] = [json(options.timestampMillis), pictureSize(frame, options)];
    if (this.#paused.app || this.#paused.track) {
      release(frame);
      this.core.offer(time, ...size);
    } else if (this.#judgesMotion) {
      const read = await this.reader.read(frame, options);
      this.core.offerPicture(...read, ...size);
      this.#newest = { read };
    } else if ("data" in frame) {
      const read = await this.reader.read(frame, options);
      validate(...read);
      this.core.offer(time, ...size);
      this.#newest = { read };
    } else {
      this.#newest = { frame, options };
      this.core.offer(time, ...size);
    }
  }

  #forget(): void {
    if (this.#newest && "frame" in this.#newest) release(this.#newest.frame);
    this.#newest = undefined;
  }

  /** Does all that is due, and sets the timer for what will be. */
  #step(): void {
    clearTimeout(this.#timer);
    if (!this.#hasEnded) {
      this.#followPauses();
      const turn = this.#newest && !this.#scoring && !this.#finishing ? this.core.demand() : undefined;
      if (turn === 0) this.#startScoring();
      const due = [turn || undefined, this.core.advance()].filter((wait) => wait !== undefined);
      // A wait of weeks would overflow the timer.
      if (due.length > 0) this.#timer = setTimeout(() => this.#step(), Math.ceil(Math.min(...due, 60_000)));
    }
    this.#listeners.deliver(this.#hasEnded);
  }

  #followPauses(): void {
    const absence = this.#presence.absence(performance.now());
    if (this.#paused.app || this.#paused.track || absence !== null) this.core.pause(absence ?? 0);
    else this.core.resume();
  }

  #startScoring(): void {
    this.#scoring = this.#score()
      .catch((cause: unknown) => void this.finish(toError(cause)))
      .finally(() => {
        this.#scoring = undefined;
        this.#step();
      });
  }

  async #score(): Promise<void> {
    const offered = this.#newest;
    this.#newest = undefined;
    if (!offered) return;
    const read = "read" in offered ? offered.read : await this.reader.read(offered.frame, offered.options);
    const slot = this.#hasEnded ? undefined : this.core.submit(...read);
    if (!slot) return;
    const { levels, millis, memoryBytes } = await this.#network.call("run", [slot], [slot.buffer]);
    this.#networkBytes = memoryBytes;
    this.core.answer(levels, millis);
  }

  async next(id: number, topic?: string): Promise<Event | null> {
    const next = this.#listeners.next(this.core, id, topic);
    this.#listeners.deliver(this.#hasEnded);
    const event = await next;
    if (!event && this.#failure) throw this.#failure;
    return event;
  }

  leave(id: number): void {
    this.#listeners.leave(id);
  }

  setSubject(subject: Region | null): void {
    validate(new Uint8Array(1), json({ format: "gray", width: 1, height: 1, subject }));
    this.#subject = subject ?? undefined;
  }

  setPaused(by: "app" | "track", isPaused: boolean): void {
    if (this.#hasEnded) throw closed();
    this.#paused[by] = isPaused;
    this.#step();
  }

  override setMaxFps(fps: number | null): void {
    super.setMaxFps(fps);
    this.#step();
  }

  override stats(): Stats {
    this.#step();
    const stats = super.stats();
    return { ...stats, memoryBytes: stats.memoryBytes + (this.#hasEnded ? 0 : this.#networkBytes) };
  }

  override summary(): ReturnType<Host["summary"]> {
    this.#step();
    return super.summary();
  }

  /** With a `failure`, the page's loops throw it once they have had all events. */
  finish(failure?: Pick<FrameScoreError, "kind" | "message">): Promise<void> {
    if (failure && !this.#hasEnded) this.#failure ??= new FrameScoreError(failure.kind, failure.message);
    this.#finishing ??= (async () => {
      this.#letGo?.();
      await this.#taken;
      await this.#scoring;
      if (!this.#failure && !this.#hasEnded) this.#startScoring();
      await this.#scoring;
      this.#end();
    })();
    return this.#finishing;
  }

  ended(): Promise<void> {
    return new Promise((resolve) => {
      this.#onEnd = resolve;
    });
  }

  #end(): void {
    this.#followPauses();
    this.#hasEnded = true;
    this.#letGo?.();
    this.#forget();
    this.core.close();
    this.#step();
    this.#onEnd?.();
  }

  override async close(): Promise<Ending> {
    this.#finishing ??= Promise.resolve();
    this.#end();
    // The loops that were waiting get their answers before the page hangs up.
    await new Promise((resolve) => setTimeout(resolve));
    return { ...(await super.close()), unread: this.#listeners.takeUnread() };
  }
}
