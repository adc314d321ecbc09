// Whether a source's silence is its own, or only ours.
//
// No frame arrives from a frozen call, but none does either while the page is hidden or blocked, the track is muted or
// this worker is starved. So the page sends a beat while it can watch, and time with neither frame nor beat is a pause.

export const BEAT_MILLIS = 50;
/** Under the shortest freeze. */
const PATIENCE_MILLIS = 170;
/** A browser also mutes a track that has been silent for longer than this, and that silence is a freeze. */
const MUTING_MILLIS = 500;

export class Presence {
  /** Frames that the app submits come with no beats, and their silence is always their own. */
  #hasSource = false;
  #hasLeft = false;
  #sign = 0;
  #frame = Number.NEGATIVE_INFINITY;
  #isMuted = false;

  attach(now: number): void {
    [this.#hasSource, this.#sign] = [true, now];
  }

  /** Nothing is watched until the next frame. */
  detach(now: number): void {
    [this.#hasSource, this.#hasLeft, this.#sign] = [false, true, now];
  }

  frame(now: number): void {
    [this.#hasLeft, this.#frame, this.#sign] = [false, now, now];
  }

  beat(now: number, isMuted: boolean): void {
    this.#hasLeft ||= isMuted && !this.#isMuted && now - this.#frame < MUTING_MILLIS;
    this.#isMuted = isMuted;
    if (!this.#hasLeft) this.#sign = now;
  }

  /** For how long nothing has been watched, or null while it is. */
  absence(now: number): number | null {
    const silence = now - this.#sign;
    return this.#hasLeft || (this.#hasSource && silence > PATIENCE_MILLIS) ? silence : null;
  }
}
