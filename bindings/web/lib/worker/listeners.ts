// The page's loops over a stream's events. Each has a cursor in the core's queue.

import type { Event } from "../results.js";
import type { Listener, Stream } from "./core.js";

export class Listeners {
  readonly #cursors = new Map<number, Listener>();
  readonly #waiting = new Map<number, (event: Event | null) => void>();

  /** Resolves with null if the stream ends first. */
  next(core: Stream, id: number, topic?: string): Promise<Event | null> {
    if (!this.#cursors.has(id)) this.#cursors.set(id, core.listen(topic));
    return new Promise((resolve) => this.#waiting.set(id, resolve));
  }

  deliver(hasEnded: boolean): void {
    for (const [id, resolve] of this.#waiting) {
      const event = this.#take(id);
      if (!event && !hasEnded) continue;
      this.#waiting.delete(id);
      resolve(event);
    }
  }

  leave(id: number): void {
    this.#cursors.get(id)?.free();
    this.#cursors.delete(id);
  }

  takeUnread(): Map<number, Event[]> {
    const unread = new Map<number, Event[]>();
    for (const id of this.#cursors.keys()) {
      const events: Event[] = [];
      for (let event = this.#take(id); event; event = this.#take(id)) events.push(event);
      unread.set(id, events);
    }
    return unread;
  }

  #take(id: number): Event | null {
    return JSON.parse(this.#cursors.get(id)?.take() ?? "null");
  }
}
