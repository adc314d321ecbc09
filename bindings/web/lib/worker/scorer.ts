// A FrameScorer's worker.

import type { Frame, FrameOptions } from "../frame.js";
import type { Event, Score } from "../results.js";
import { json } from "../send.js";
import { Scorer } from "./core.js";
import { Host } from "./host.js";

export class ScorerHost extends Host<Scorer> {
  open(options: string): void {
    this.core = new Scorer(options);
  }

  async score(frame: Frame, options: FrameOptions): Promise<Score> {
    return JSON.parse(this.core.score(...(await this.reader.read(frame, options))));
  }

  async submit(frame: Frame, options: FrameOptions): Promise<number> {
    return this.core.submit(...(await this.reader.read(frame, options)));
  }

  takeEvents(): Event[] {
    return JSON.parse(this.core.takeEvents());
  }

  endAt(millis: number): void {
    this.core.endAt(json(millis));
  }

  restart(): void {
    this.core.restart();
  }
}
