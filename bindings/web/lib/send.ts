// What the app gives, in a form that can go to a worker.

import { FrameScoreError } from "./error.js";
import type { Frame, FrameOptions, Pixels } from "./frame.js";
import type { Options } from "./options.js";

export function isVideoFrame(frame: unknown): frame is VideoFrame {
  return typeof VideoFrame !== "undefined" && frame instanceof VideoFrame;
}

export function isBitmap(frame: unknown): frame is ImageBitmap {
  return typeof ImageBitmap !== "undefined" && frame instanceof ImageBitmap;
}

/** For the core. Plain JSON would turn a NaN into null, and so a limit into none. */
export function json(value: unknown): string {
  return JSON.stringify(value, (name, item: unknown) => {
    if (typeof item !== "number" || Number.isFinite(item)) return item;
    throw new FrameScoreError("invalid_argument", `\`${name || "a time"}\` cannot be ${item}; give a finite number`);
  });
}

export function optionsJson(options: Options): string {
  if ("model" in options) {
    const remedy = "leave `model` out, or run yours with the Android, Swift or Rust library";
    throw new FrameScoreError("unsupported", `in a browser or Node only the embedded model runs; ${remedy}`);
  }
  return json({ ...options, motion: options.motion === true ? {} : options.motion || undefined });
}

/** With a `VideoFrame`'s own time, unless one is given. */
export function timed(frame: Frame, options: FrameOptions): FrameOptions {
  if (!isVideoFrame(frame)) return options;
  return { ...options, timestampMillis: options.timestampMillis ?? frame.timestamp / 1000 };
}

/** The frame to post, and what to transfer with it. A `VideoFrame`'s clone shares its pixels. */
export function sendable(frame: Frame): [Frame, Transferable[]] {
  if ((isBitmap(frame) && frame.width === 0) || (isVideoFrame(frame) && frame.codedWidth === 0)) {
    throw new FrameScoreError("invalid_frame", "this frame has been closed; close it only after handing it over");
  }
  if (isBitmap(frame)) return [frame, []];
  if (isVideoFrame(frame)) {
    const clone = frame.clone();
    return [clone, [clone]];
  }
  const { width, height, data, format, planes } = (frame ?? {}) as Pixels;
  if (!ArrayBuffer.isView(data) || (data.BYTES_PER_ELEMENT !== 1 && !format)) {
    const kinds = "a VideoFrame, an ImageBitmap, or a `width`, a `height` and bytes in `data`";
    const remedy = "`createImageBitmap` makes one of a file, an image or a canvas";
    throw new FrameScoreError("invalid_frame", `a frame must be ${kinds}; ${remedy}`);
  }
  // Posting a view would copy the whole buffer behind it.
  const copy = new Uint8Array(data.buffer, data.byteOffset, data.byteLength).slice();
  return [{ width, height, data: copy, format, planes }, [copy.buffer]];
}
