import { closed, toError } from "./error.js";
import type { Frame, FrameOptions, Region } from "./frame.js";
import type { Options } from "./options.js";
import type { Event, Failure, Moment, MotionEvent, Score } from "./results.js";
import { Scoring } from "./scoring.js";
import { optionsJson, sendable, timed } from "./send.js";
import { Attachment } from "./source.js";
import { Thread } from "./thread.js";

/** One that the worker is reading, and the next. A third is dropped. */
const MOST_POSTED = 2;

/**
 * Scores live frames in workers. The page never waits: when scoring falls behind, frames are dropped and counted.
 *
 * `events` has all that it reports, and the other iterables are filters of it. Each loop gets every event from when it
 * starts, and events that no loop was reading wait for the next. A loop that falls behind loses its oldest events and
 * delays nothing. Loops end when the stream has ended and all is delivered, or throw if its source could not be read.
 */
export class FrameStream extends Scoring {
  readonly events: AsyncIterable<Event> = this.#topic();
  readonly scores: AsyncIterable<Score> = this.#topic("scores");
  /** Intervals as they start and end, and the shutter. */
  readonly moments: AsyncIterable<Moment> = this.#topic("moments");
  /** Freezes, idle stretches and the rate of new pictures, with the option `motion`. */
  readonly motion: AsyncIterable<MotionEvent> = this.#topic("motion");
  /** The sharpest frame of each stretch of `bestEveryMillis`. */
  readonly picks: AsyncIterable<Extract<Event, { type: "pick" }>> = this.#topic("picks");
  readonly failures: AsyncIterable<Failure> = this.#topic("failures");

  readonly #thread: Thread<"stream">;
  readonly #network: Thread<"network">;
  #attachment?: Attachment;
  #ended?: Promise<void>;
  #hasEnded = false;
  #posted = 0;
  #missed = 0;
  #listeners = 0;

  /** Loads the model and runs it once. */
  static async open(options: Options = {}): Promise<FrameStream> {
    const given = optionsJson(options);
    const { port1, port2 } = new MessageChannel();
    const [thread, network] = await Promise.all([Thread.start("stream", port1), Thread.start("network", port2)]);
    try {
      await thread.call("open", [given, await network.call("open", [])]);
    } catch (error) {
      thread.end();
      network.end();
      throw error;
    }
    return new FrameStream(thread, network);
  }

  private constructor(thread: Thread<"stream">, network: Thread<"network">) {
    super(thread, network);
    this.#thread = thread;
    this.#network = network;
  }

  /**
   * Scores a video track, or what a `<video>` shows, in place of any source before. Times count from the stream's
   * first frame. When a track or a file ends the stream finishes, so to switch tracks, `detach` before you stop the old.
   *
   * Time in which the source cannot be watched is a pause, not a freeze: a muted or disabled track, a `<video>` that
   * is paused or has no live track, and a hidden or blocked page to which no frames come.
   */
  attach(source: MediaStreamTrack | HTMLVideoElement): void {
    if (this.#hasEnded) throw closed();
    const thread = this.#thread;
    const attachment: Attachment = new Attachment(source, {
      beat: (isMuted) => thread.tell("beat", [isMuted]),
      disable: (isDisabled) => thread.tell("setPaused", ["track", isDisabled]),
      nap: () => thread.call("nap", []).catch(() => attachment.stop()),
      show: (frame, missed) => this.#post(frame, null, missed).catch(ignore),
      end: (error) => thread.tell("finish", [error && { kind: error.kind, message: error.message }]),
    });
    this.#attachment?.stop();
    this.#attachment = attachment;
    const { readable, content } = attachment;
    thread.call("attach", [readable, content], readable ? [readable] : []).catch((cause: unknown) => {
      if (!this.#hasEnded) attachment.end(toError(cause));
    });
    this.#ended ??= thread.call("ended", []).then(() => this.finish(), ignore);
  }

  /** Stops watching the source, and leaves it running. The timeline pauses until the next frame. */
  detach(): void {
    this.#attachment?.stop();
    this.#attachment = undefined;
    this.#thread.tell("detach", []);
  }

  /** For a source of your own. There is no need to await it: it rejects only for a bad frame or an ended stream. */
  async submit(frame: Frame, options: FrameOptions = {}): Promise<void> {
    return this.#post(frame, timed(frame, options), 0);
  }

  async #post(frame: Frame, options: FrameOptions | null, missed: number): Promise<void> {
    if (this.#hasEnded) throw closed();
    this.#missed += missed;
    if (this.#posted === MOST_POSTED) {
      this.#missed += 1;
      return;
    }
    const [sent, transfer] = sendable(frame);
    this.#count();
    this.#posted += 1;
    await this.#thread.call("take", [sent, options], transfer).finally(() => {
      this.#posted -= 1;
      this.#count();
    });
  }

  /** Tells the worker of the frames that were dropped on this side. */
  #count(): void {
    if (this.#missed > 0) this.#thread.tell("miss", [this.#missed]);
    this.#missed = 0;
  }

  /** What a shutter's preset judges in attached frames, such as a guide frame or a detected face; see `FrameOptions`. */
  setSubject(subject: Region | null): Promise<void> {
    return this.#thread.call("setSubject", [subject]);
  }

  /** Refuses frames and stops the timeline's clock until `resume`. */
  pause(): Promise<void> {
    return this.#thread.call("setPaused", ["app", true]);
  }

  resume(): Promise<void> {
    return this.#thread.call("setPaused", ["app", false]);
  }

  /** Scores the last frame, ends the stream and frees the model. Thumbnails stay until `close`. */
  async finish(): Promise<void> {
    this.#letGo();
    await (this.ending ?? this.#thread.call("finish", []));
    this.#network.end();
  }

  override close(): Promise<void> {
    this.#letGo();
    return super.close();
  }

  #letGo(): void {
    this.#hasEnded = true;
    this.#attachment?.stop();
    this.#count();
  }

  #topic<T extends Event>(topic?: string): AsyncIterable<T> {
    return { [Symbol.asyncIterator]: () => this.#listen(topic) as AsyncIterator<T> };
  }

  /** Events wait in the core's bounded queue until the loop asks, so a slow loop piles nothing up here. */
  async *#listen(topic?: string): AsyncGenerator<Event> {
    const id = this.#listeners++;
    try {
      while (!this.ending) {
        const event = await this.#thread.call("next", [id, topic]);
        if (!event) return;
        yield event;
      }
      yield* (await this.ending).unread?.get(id) ?? [];
    } finally {
      this.#thread.tell("leave", [id]);
    }
  }
}

/** For a message that means nothing once the stream has ended. */
function ignore(): void {}
