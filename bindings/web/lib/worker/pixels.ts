// From any kind of frame to bytes and their layout.

import { FrameScoreError } from "../error.js";
import type { Frame, FrameOptions, Pixels } from "../frame.js";
import { isBitmap, isVideoFrame, json } from "../send.js";

/** The bytes, and the rest of `Pixels` with the `FrameOptions` as JSON. */
export type Read = [data: Uint8Array, layout: string];

/** The formats that the core reads as they are. The browser converts any other. */
const FORMATS: Record<string, Pixels["format"]> = {
  I420: "i420",
  I420A: "i420",
  I420P10: "i420p10",
  NV12: "nv12",
  RGBA: "rgba",
  RGBX: "rgba",
  BGRA: "bgra",
  BGRX: "bgra",
};

/** Frames from a phone's camera may come on their side, and say so. */
type Turned = VideoFrame & { rotation?: FrameOptions["rotation"]; flip?: boolean };

export function release(frame: Frame): void {
  if (isVideoFrame(frame) || isBitmap(frame)) frame.close();
}

/** Of the cropped, upright picture. */
export function pictureSize(frame: Frame, options: FrameOptions): [number, number] {
  const { width, height } = options.crop ?? (isVideoFrame(frame) ? (frame.visibleRect as DOMRectReadOnly) : frame);
  return (options.rotation ?? (frame as Turned).rotation ?? 0) % 180 ? [height, width] : [width, height];
}

export class PixelReader {
  /** Not in the core's memory, which could move while a copy is under way. */
  #buffer = new Uint8Array();

  get bytes(): number {
    return this.#buffer.length;
  }

  /** Closes the frame. The bytes hold until the next call, which must wait for this one. */
  async read(frame: Frame, options: FrameOptions): Promise<Read> {
    try {
      const { rotation, flip } = frame as Turned;
      const color = { ...(isVideoFrame(frame) && colorOf(frame.colorSpace)), ...options.color };
      const { data, ...layout } = await this.#pixels(frame);
      const turned = { rotation: options.rotation ?? rotation, mirror: options.mirror ?? flip };
      return [data as Uint8Array, json({ ...layout, ...options, ...turned, color })];
    } catch (cause) {
      if (cause instanceof FrameScoreError) throw cause;
      const remedy = "one from another origin needs CORS, and a very large one scaling down";
      throw new FrameScoreError("invalid_frame", `the browser cannot read this frame (${cause}); ${remedy}`);
    } finally {
      release(frame);
    }
  }

  async #pixels(frame: Frame): Promise<Pixels> {
    if (isBitmap(frame)) return drawn(frame, frame.width, frame.height);
    if (!isVideoFrame(frame)) return frame.format ? frame : onWhite(frame);
    const { width, height } = frame.visibleRect as DOMRectReadOnly;
    const format = FORMATS[frame.format ?? ""];
    if (!format) {
      const unturned = upright(frame);
      try {
        return drawn(unturned, width, height);
      } finally {
        unturned.close();
      }
    }
    const size = frame.allocationSize();
    if (size > this.#buffer.length) this.#buffer = new Uint8Array(size);
    const data = this.#buffer.subarray(0, size);
    const planes = (await frame.copyTo(data)).slice(0, 3);
    return { width, height, data, format, planes };
  }
}

/** Drawing would apply the frame's rotation, which is the core's to apply. A flipped frame turns the other way. */
function upright(frame: Turned): VideoFrame {
  const { rotation = 0, flip = false } = frame;
  return new VideoFrame(frame, { rotation: flip ? rotation : 360 - rotation, flip } as VideoFrameInit);
}

function colorOf({ matrix, fullRange, transfer }: VideoColorSpace): FrameOptions["color"] {
  const [named, curve] = [matrix, transfer] as (string | null)[];
  return {
    // Browsers show a frame that names no matrix, as a camera's may not, by BT.601.
    matrix: named === "bt709" ? named : named === "bt2020-ncl" ? "bt2020" : "bt601",
    fullRange: fullRange ?? false,
    transfer: curve === "pq" || curve === "hlg" ? curve : "sdr",
  };
}

function drawn(picture: CanvasImageSource, width: number, height: number): Pixels {
  const context = new OffscreenCanvas(width, height).getContext("2d", { willReadFrequently: true });
  if (!context) throw "no canvas of that size";
  context.fillStyle = "white";
  context.fillRect(0, 0, width, height);
  context.drawImage(picture, 0, 0, width, height);
  return { width, height, data: context.getImageData(0, 0, width, height).data, format: "rgba" };
}

/** In place, since the bytes are this worker's copy. */
function onWhite(pixels: Pixels): Pixels {
  const { data } = pixels;
  for (let at = 3; at < data.length; at += 4) {
    const alpha = data[at] as number;
    for (let channel = at - 3; alpha < 255 && channel < at; channel++) {
      data[channel] = 255 - Math.round(((255 - (data[channel] as number)) * alpha) / 255);
    }
  }
  return { ...pixels, format: "rgba" };
}
