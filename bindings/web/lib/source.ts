// The page's side of an attached track or <video>.

import { FrameScoreError } from "./error.js";
import { BEAT_MILLIS } from "./worker/presence.js";

/** A camera or a decoder may take this long to start again when the page comes back. */
const WAKING_MILLIS = 1000;

declare const MediaStreamTrackProcessor:
  | (new (init: {
      track: MediaStreamTrack;
    }) => { readable: ReadableStream<VideoFrame> })
  | undefined;

export interface Sink {
  /** The page is awake, and would get a frame if the source had one. */
  beat(isMuted: boolean): void;
  /** A disabled track goes on sending frames, all black. */
  disable(isDisabled: boolean): void;
  /** Lends a frame, after `missed` that the page never got. */
  show(frame: VideoFrame, missed: number): void;
  end(error?: FrameScoreError): void;
  /** Waits for a frame's time on a worker's clock, since a hidden page's own runs slow. */
  nap(): Promise<unknown>;
}

export class Attachment {
  /** Frames that can go straight to the worker, where the browser offers that. Otherwise they go to the sink. */
  readonly readable?: ReadableStream<VideoFrame>;
  readonly content?: "camera" | "screen";
  readonly #sink: Sink;
  readonly #stopped = new AbortController();
  #shownAt = 0;

  constructor(source: MediaStreamTrack | HTMLVideoElement, sink: Sink) {
    if (typeof VideoFrame === "undefined" || typeof document === "undefined") {
      const remedy = "use a current browser, or `submit` each frame's pixels";
      throw new FrameScoreError("unsupported", `\`attach\` needs a page with WebCodecs' VideoFrame; ${remedy}`);
    }
    this.#sink = sink;
    const { track, video } = sort(source);
    const settings = firstTrack(video?.srcObject)?.getSettings() ?? track?.getSettings();
    // Only a device has a group, and the other end of a call may be either.
    this.content = settings?.displaySurface ? "screen" : settings?.groupId ? "camera" : undefined;
    let shown = video;
    if (track && typeof MediaStreamTrackProcessor !== "undefined") {
      this.readable = new MediaStreamTrackProcessor({ track }).readable;
    } else {
      shown ??= this.#play(track as MediaStreamTrack);
      this.#follow(shown);
      if (this.content === "screen") this.#followWhileHidden(shown);
    }
    this.#watch(track, shown);
  }

  stop(): void {
    this.#stopped.abort();
  }

  end(error?: FrameScoreError): void {
    if (!this.#stopped.signal.aborted) this.#sink.end(error);
    this.stop();
  }

  #onStop(undo: () => void): void {
    this.#stopped.signal.addEventListener("abort", undo);
  }

  #play(track: MediaStreamTrack): HTMLVideoElement {
    const video = Object.assign(document.createElement("video"), { muted: true, playsInline: true });
    video.srcObject = new MediaStream([track]);
    video.play().catch((cause: unknown) => {
      this.end(new FrameScoreError("unsupported", `cannot play this track (${cause}); attach a <video> that shows it`));
    });
    this.#onStop(() => {
      video.srcObject = null;
    });
    return video;
  }

  #follow(video: HTMLVideoElement): void {
    if (!video.requestVideoFrameCallback) {
      const remedy = "use a current browser, or `submit` each frame";
      throw new FrameScoreError("unsupported", `\`attach\` needs requestVideoFrameCallback; ${remedy}`);
    }
    let presented = Number.POSITIVE_INFINITY;
    const show: VideoFrameRequestCallback = (_, { presentedFrames }) => {
      request = video.requestVideoFrameCallback(show);
      this.#show(video, Math.max(presentedFrames - presented - 1, 0));
      presented = presentedFrames;
    };
    let request = video.requestVideoFrameCallback(show);
    this.#onStop(() => video.cancelVideoFrameCallback(request));
    this.#onVisibility(() => {
      presented = Number.POSITIVE_INFINITY;
    });
  }

  /** A screen is mostly recorded from behind another tab, where a <video> plays on but announces no frames. */
  #followWhileHidden(video: HTMLVideoElement): void {
    let isFollowing = false;
    const follow = async () => {
      if (isFollowing) return;
      for (isFollowing = true; document.hidden && !this.#stopped.signal.aborted; await this.#sink.nap()) {
        this.#show(video, 0);
      }
      isFollowing = false;
    };
    this.#onVisibility(follow);
    void follow();
  }

  #show(video: HTMLVideoElement, missed: number): void {
    // What it shows of a track that has ended is black.
    if (firstTrack(video.srcObject)?.readyState === "ended") return;
    try {
      const frame = new VideoFrame(video, { timestamp: 0 });
      this.#sink.show(frame, missed);
      this.#shownAt = performance.now();
      frame.close();
    } catch (cause) {
      // It has been given another source since it showed its frame.
      if ((cause as DOMException).name === "InvalidStateError") return;
      const remedy = "one from another origin needs CORS and the `crossorigin` attribute";
      this.end(new FrameScoreError("invalid_frame", `cannot read this <video> (${cause}); ${remedy}`));
    }
  }

  #onVisibility(listener: () => unknown): void {
    document.addEventListener("visibilitychange", listener, { signal: this.#stopped.signal });
  }

  /** Polls, since stopping a track raises no event, and since a blocked page must be told from a silent source. */
  #watch(track?: MediaStreamTrack, video?: HTMLVideoElement): void {
    let awayAt = Number.NEGATIVE_INFINITY;
    const away = () => {
      awayAt = performance.now();
    };
    this.#onVisibility(away);
    let wasDisabled = false;
    const look = () => {
      // A <video> outlives its tracks, since apps switch cameras by giving it another.
      if (track ? track.readyState === "ended" : video?.ended && !video.srcObject) return this.end();
      const now = performance.now();
      const playing = track ?? firstTrack(video?.srcObject);
      const isDisabled = playing?.enabled === false;
      if (isDisabled !== wasDisabled) this.#sink.disable(isDisabled);
      wasDisabled = isDisabled;
      const isOff = playing?.readyState === "ended" || (video?.srcObject && !playing);
      if (document.hidden || isOff || video?.paused || video?.seeking || video?.readyState === 0) away();
      // A frame does as well as a beat.
      else if (now - awayAt > WAKING_MILLIS && now - this.#shownAt > BEAT_MILLIS)
        this.#sink.beat(playing?.muted ?? false);
    };
    const timer = setInterval(look, BEAT_MILLIS);
    track?.addEventListener("ended", look, { signal: this.#stopped.signal });
    this.#onStop(() => clearInterval(timer));
  }
}

function firstTrack(source?: MediaProvider | null): MediaStreamTrack | undefined {
  return source instanceof MediaStream ? source.getVideoTracks()[0] : undefined;
}

/** By their fields rather than their classes, which differ from one iframe to another. */
function sort(source: MediaStreamTrack | HTMLVideoElement): { track?: MediaStreamTrack; video?: HTMLVideoElement } {
  if ("videoWidth" in Object(source)) return { video: source as HTMLVideoElement };
  const track = source as MediaStreamTrack | undefined;
  if (track?.kind === "video" && track.readyState === "live") return { track };
  const fault = track?.kind === "video" ? "this track has ended" : "that is no video track or <video>";
  throw new FrameScoreError("invalid_argument", `${fault}; attach a live \`mediaStream.getVideoTracks()[0]\``);
}
