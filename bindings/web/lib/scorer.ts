import { closed } from "./error.js";
import type { Frame, FrameOptions } from "./frame.js";
import type { Options } from "./options.js";
import type { Event, Score } from "./results.js";
import { Scoring } from "./scoring.js";
import { optionsJson, sendable, timed } from "./send.js";
import { Thread } from "./thread.js";

/**
 * Scores stills and files in a worker, and loses nothing. Calls are served in turn, and each holds its frame until
 * then, so await one before making the next.
 */
export class FrameScorer extends Scoring {
  readonly #thread: Thread<"scorer">;

  /** Loads the model and runs it once. */
  static async open(options: Options = {}): Promise<FrameScorer> {
    const given = optionsJson(options);
    const thread = await Thread.start("scorer");
    await thread.call("open", [given]).catch((error: unknown) => {
      thread.end();
      throw error;
    });
    return new FrameScorer(thread);
  }

  private constructor(thread: Thread<"scorer">) {
    super(thread);
    this.#thread = thread;
  }

  /** Scores one frame. Without a `timestampMillis` it is taken for a still. */
  async score(frame: Frame, options: FrameOptions = {}): Promise<Score> {
    if (this.ending) throw closed();
    const [sent, transfer] = sendable(frame);
    return this.#thread.call("score", [sent, options], transfer);
  }

  /**
   * Takes a file's next frame, and scores it if `maxFps` allows. Motion and intervals come from every frame.
   * Returns its sequence number; its score comes from `takeEvents`.
   */
  async submit(frame: Frame, options: FrameOptions = {}): Promise<number> {
    if (this.ending) throw closed();
    const [sent, transfer] = sendable(frame);
    return this.#thread.call("submit", [sent, timed(frame, options)], transfer);
  }

  /** The events since the last call, in order. Only the newest 64 of each kind are kept, so call it as you go. */
  takeEvents(): Promise<Event[]> {
    return this.#thread.call("takeEvents", []);
  }

  /** Says when the file ends, so that its last frame holds until then and open intervals end. */
  endAt(timestampMillis: number): Promise<void> {
    return this.#thread.call("endAt", [timestampMillis]);
  }

  /** Starts on another file or still: forgets the last frame and the summary. */
  restart(): Promise<void> {
    return this.#thread.call("restart", []);
  }
}
