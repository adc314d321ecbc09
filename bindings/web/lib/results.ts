// Later versions may add fields, and members to any union here, so give a `switch` a default.

import type { Limits } from "./options.js";

/** Anything that a stream or scorer reports. `type` tells them apart. */
export type Event = Score | Failure | Moment | MotionEvent | (BestFrame & { type: "pick" });

export interface Score {
  type: "score";
  /** The frame's place among all frames, from 0. Gaps are frames that were not scored. */
  sequence: number;
  timestampMillis: number;
  /** From 0 to 1, and higher is better. */
  quality: number;
  /** What is most worth saying against the frame, if anything is plainly wrong with it. */
  mainDefect: Defect | null;
  /** Each from 0 (absent) to 1 (severe). */
  defects: Defects;
  areas: Areas;
  /** Where those areas lie, if the option `tiles` asked for it. */
  tiles: Tiles | null;
  /** From 0 to 1: the mean difference from the frame scored before. */
  change: number | null;
  /** There is nothing to see, and `quality` is 0. */
  isBlank: boolean;
  /** It is the picture that was scored last, so the model was not run again. */
  isUnchanged: boolean;
  /** What the user should put right first, while a shutter waits. It is steady enough to show as it is. */
  hint: Hint | null;
  /** From 0 to 1 through a shutter's hold. */
  progress: number | null;
  /** The shutter was reset, and still sees what it last took. */
  awaitsNewScene: boolean;
}

export type Defects = Record<"blur" | "noise" | "compression" | "underexposure" | "overexposure", number>;

/** The share of the picture, from 0 to 1, that is out of focus, under a reflection or lost to a decoding fault. */
export type Areas = Record<"soft" | "glare" | "broken", number>;

export type Defect = keyof Defects | keyof Areas;

/** A grid over the upright picture, with each area's share of each tile, row by row. */
export type Tiles = { columns: number; rows: number } & Record<keyof Areas, number[]>;

export type Hint = "no_subject" | "too_dark" | "too_bright" | "hold_still" | "flicker" | "glare" | "out_of_focus";

/** A frame on which the model failed. */
export interface Failure {
  type: "failure";
  sequence: number;
  timestampMillis: number;
  message: string;
}

export type Moment =
  | { type: "interval_started"; kind: Interval["kind"]; startMillis: number }
  | { type: "interval_ended"; interval: Interval }
  | { type: "shutter_fired"; sequence: number; timestampMillis: number };

export interface MotionEvent {
  type: "motion";
  /** An `idle_ended` of no length is withdrawn: it turned out to be a freeze. */
  kind: "freeze_started" | "freeze" | "idle_started" | "idle_ended" | "rate" | "resized" | "flash" | "flicker";
  startMillis: number;
  endMillis: number;
  /** For `rate`: different pictures a second, or null when the picture has come to rest. */
  fps: number | null;
  /** For `resized`. */
  width: number | null;
  height: number | null;
}

export interface Interval {
  /** The last three come only in a `Violation`. */
  kind: "black" | "blank" | "still" | "poor" | "freeze" | "idle" | "empty" | "slow" | "small";
  startMillis: number;
  endMillis: number;
  /** How many stretches it stands for: 1, unless its list passed 256 and merged some. */
  parts: number;
  /** The time that those stretches cover, and the longest of them. */
  coveredMillis: number;
  longestMillis: number;
}

export interface BestFrame {
  /** It also finds the frame's `thumbnail`. */
  sequence: number;
  timestampMillis: number;
  quality: number;
}

/** An upright RGBA picture. `new ImageData(data, width, height)` makes it drawable. */
export interface Thumbnail {
  width: number;
  height: number;
  data: Uint8ClampedArray<ArrayBuffer>;
}

/** A recording in brief. */
export interface Summary {
  /** Frames scored. */
  frames: number;
  /** The time that they cover, without pauses. */
  durationMillis: number;
  /** Weighted by how long each frame stayed. */
  quality: Record<"min" | "p10" | "p50" | "p90" | "max" | "mean", number> | null;
  /** The time during which each defect was present. */
  defectsMillis: Defects;
  /** The black, blank, still and poor ones, in order of their start. */
  intervals: Interval[];
  /** Best first. */
  best: BestFrame[];
  modelVersion: string;
  /** The picture's size at the start and at each change. */
  sizes: { startMillis: number; width: number; height: number; parts: number }[];
  /** Null without the option `motion`, and for stills. */
  motion: Motion | null;
  /** What it was taken for. */
  content: "camera" | "screen";
  /** What the recording breaks of `limits`. It passes if that is nothing; what could not be judged does not pass. */
  check(limits: Limits): Promise<Violation[]>;
}

export interface Motion {
  /** Different pictures a second while the picture moves, or null if it never does. */
  fps: number | null;
  freezes: Interval[];
  idle: Interval[];
  frozenMillis: number;
  flashes: number;
  flickers: number;
}

export interface Violation {
  /** Null if frames are missing that any limit would need. */
  limit: keyof Limits | null;
  /** A sentence that says what was broken, and when. */
  message: string;
  intervals: Interval[];
}

export type Percentiles = Record<"p50" | "p90" | "p99" | "max", number>;

/** Always, `submitted = scored + dropped + failed + inFlight`. */
export interface Stats {
  submitted: number;
  scored: number;
  dropped: number;
  failed: number;
  inFlight: number;
  /** Scored frames for which the model really ran. */
  inferences: number;
  /** Scores that were overwritten before anyone read them, and the same for other events. */
  overwritten: number;
  overwrittenEvents: number;
  /** `rateCap` frames were seen but had no turn at the model. `busy` ones came too quickly to be seen at all. */
  drops: Record<"replaced" | "busy" | "rateCap" | "overlap" | "paused" | "closed", number>;
  /** The worker's time for sampling a frame, the model's time, and the time from sampling to the score. */
  submitMillis: Percentiles;
  inferenceMillis: Percentiles;
  latencyMillis: Percentiles;
  maxFps: number | null;
  /** Whether the app has paused the stream, or its source cannot be watched. */
  isPaused: boolean;
  /** The workers' WebAssembly memory and their buffer for pixels. It grows only for a larger frame than any before. */
  memoryBytes: number;
}
