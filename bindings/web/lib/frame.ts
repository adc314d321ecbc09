/**
 * A picture to score. It stays yours: framescore takes its own reference or copy before the call returns, so you
 * may close or reuse it at once. What is transparent in an `ImageBitmap` or `ImageData` counts as white.
 */
export type Frame = VideoFrame | ImageBitmap | Pixels;

/** Anything shaped like `ImageData`. With a `format` it is a decoder's or a camera's raw buffer. */
export interface Pixels {
  width: number;
  height: number;
  data: Uint8Array | Uint8ClampedArray;
  /** `i420p10` has its ten bits in the low end of each sample, and `p010` in the high end. */
  format?: "rgba" | "bgra" | "rgb" | "gray" | "gray16" | "gray_f32" | "nv12" | "nv21" | "i420" | "i420p10" | "p010";
  /** Where each plane lies in `data`, in bytes. Without this they lie back to back, with no padding. */
  planes?: { offset: number; stride: number; pixelStride?: number }[];
}

/** A part of the upright picture, in fractions from 0 to 1. */
export interface Region {
  x: number;
  y: number;
  width: number;
  height: number;
}

/** How to read one frame. Geometry applies in the order crop, rotation, mirror, region. */
export interface FrameOptions {
  /** Scores only this part of the buffer, in pixels. */
  crop?: { x: number; y: number; width: number; height: number };
  /** Degrees clockwise. This and `mirror` replace what a `VideoFrame` says of itself. */
  rotation?: 0 | 90 | 180 | 270;
  mirror?: boolean;
  /** Scores only this part of the upright picture. */
  region?: Region;
  /** What a shutter's preset needs sharp, steady and well lit. One that is all zeros says that there is none. */
  subject?: Region;
  /** What YUV samples mean, in place of a `VideoFrame`'s own word. For raw pixels it is limited-range BT.709. */
  color?: { matrix?: "bt601" | "bt709" | "bt2020"; fullRange?: boolean; transfer?: "sdr" | "hlg" | "pq" };
  /** When it was captured, from any origin. `submit` takes a `VideoFrame`'s own if there is none. */
  timestampMillis?: number;
}
