// Asking for the camera or the screen, with a plain message for each way that can fail.

import type { Run } from "./view.js";

const BLOCKED = "Allow it in the site's settings, beside the address, and try again";
const CAMERA_FAULTS: Record<string, string> = {
  NotAllowedError: `This page may not use the camera. ${BLOCKED}, or use the sample.`,
  NotFoundError: "No camera was found. Connect one, or use the sample.",
  NotReadableError: "The camera could not be started. Close any other app that is using it, or use the sample.",
};
const SCREEN_FAULTS: Record<string, string> = {
  NotAllowedError: "The screen was not shared, so nothing was recorded. Try again, and choose what to share.",
};

export async function openCamera(run: Run, video: MediaTrackConstraints): Promise<MediaStream> {
  if (!navigator.mediaDevices) throw new Error("A camera needs a page that is served over HTTPS. Use the sample.");
  return held(run, navigator.mediaDevices.getUserMedia({ video }), CAMERA_FAULTS);
}

export async function openScreen(run: Run): Promise<MediaStream> {
  if (!navigator.mediaDevices?.getDisplayMedia || typeof MediaRecorder === "undefined") {
    throw new Error("This browser cannot record the screen; phones' cannot. Record with the system, and use File.");
  }
  return held(run, navigator.mediaDevices.getDisplayMedia({ video: { frameRate: 30 } }), SCREEN_FAULTS);
}

async function held(run: Run, asked: Promise<MediaStream>, faults: Record<string, string>): Promise<MediaStream> {
  // Not awaited, since the visitor may stop the run and never answer the browser's question.
  run.defer(() => void asked.then((media) => videoOf(media).stop()).catch(() => {}));
  await Promise.race([asked, run.stopped]).catch((error: DOMException) => {
    throw new Error(faults[error.name] ?? `The browser could not start capturing: ${error.message}`);
  });
  run.signal.throwIfAborted();
  return asked;
}

export function videoOf(media: MediaStream): MediaStreamTrack {
  return media.getVideoTracks()[0] as MediaStreamTrack;
}
