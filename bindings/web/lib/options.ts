import type { Region } from "./frame.js";

export interface Size {
  width: number;
  height: number;
}

/** How to open a `FrameScorer` or a `FrameStream`. What is left out keeps the core's default. */
export interface Options {
  /** Scores at most this many frames a second, of those that are attached or submitted. */
  maxFps?: number;
  /** Measures the picture rate, freezes and idle time. Every frame is then read, even one that is not scored. */
  motion?: boolean | MotionOptions;
  /** What is recorded, which decides whether a picture that stops is frozen or resting. The default finds out. */
  content?: "auto" | "camera" | "screen";
  /** Whether each score has `tiles`. */
  tiles?: boolean;
  /** Arms a shutter for auto-capture, and gives each score a `hint` and its `progress`. */
  shutter?: Shutter;
  /** How many best frames the summary names. */
  bestFrames?: number;
  /** Also picks the sharpest frame of each stretch of this length. */
  bestEveryMillis?: number;
  /** Keeps a picture of each best frame and of the captured one, shrunk to fit this size. */
  thumbnails?: Size;
  /** Scores the picture as it looks when fitted into this size, so that a small frame pays for being enlarged. */
  display?: Size;
  /** Parts of the picture, such as a clock or a self-view, that have no say in scores, motion or intervals. */
  ignore?: Region[];
  /** When a stretch counts as an interval. */
  thresholds?: { poorQuality?: number; minDurationMillis?: number; minStillMillis?: number };
  /** Streams only: `recording` cuts pauses out of the timeline, as a paused `MediaRecorder` does. */
  timebase?: "capture" | "recording";
  /** How many unread scores are kept before the oldest is overwritten. */
  resultCapacity?: number;
}

export interface MotionOptions {
  /** From 0 to 1. Raise it for a screen that has not been through an encoder, and lower it for a grainy camera. */
  sensitivity?: number;
  minFreezeMillis?: number;
  minIdleMillis?: number;
}

/** Fires once, when the picture has stayed good for `holdMillis`, and again only after a reset. */
export interface Shutter {
  /** For a camera in a hand. Without one, the shutter asks only that the whole frame be sharp and still. */
  preset?: "page" | "face";
  holdMillis?: number;
  minQuality?: number;
  maxBlur?: number;
  /** How much the picture may change during the hold, as a mean difference from 0 to 1. */
  maxMotion?: number;
  /** With a preset: the share of the subject that may be out of focus. */
  maxSoft?: number;
  /** With a preset: the share of the subject that glare may hide. */
  maxGlare?: number;
  /** With a preset: the level, from 0 to 1, that the brightest tenth of the subject must reach. */
  minBrightness?: number;
  /** With a preset: how fast the subject may travel, in short sides of the picture a second. */
  maxDrift?: number;
}

/** What a recording must keep to. */
export interface Limits {
  /** The lowest mean quality that passes. Of stills, each must reach it. */
  minQuality?: number;
  /** The longest stretch of black or blank frames. */
  maxBlankMillis?: number;
  maxStillMillis?: number;
  maxPoorMillis?: number;
  /** The fewest different pictures a second while the picture moves. It needs `motion`. */
  minFps?: number;
  /** The most time that may be frozen, in all. It needs `motion`. */
  maxFrozenMillis?: number;
  /** The lowest height of the picture, at any time. */
  minHeight?: number;
}
