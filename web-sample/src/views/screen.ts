import { FrameStream } from "framescore";
import { openScreen, videoOf } from "../parts/capture.js";
import { showScore } from "../parts/readout.js";
import { describeRecording, type Point, RECORDING } from "../parts/recording.js";
import type { Run, View } from "../parts/view.js";

export function screen(view: View): void {
  view.find(".start").onclick = () => view.run((run) => record(view, run));
  showScore(view.find(".readout"));
}

async function record(view: View, run: Run): Promise<void> {
  // Asked for first, while the click still counts.
  const media = await openScreen(run);
  const stream = await FrameStream.open(RECORDING);
  run.defer(() => stream.close());
  const save = view.find<HTMLAnchorElement>(".save");
  URL.revokeObjectURL(save.href);
  save.hidden = true;
  view.find(".recording").replaceChildren();
  view
    .show(media)
    .play()
    .catch(() => {});

  const recorder = new MediaRecorder(media);
  // The recording is kept, whatever becomes of its scoring.
  recorder.ondataavailable = ({ data }) => {
    save.href = URL.createObjectURL(data);
    save.download = data.type.includes("mp4") ? "recording.mp4" : "recording.webm";
    save.hidden = false;
    view.show(save.href);
  };
  const ended = new Promise<number>((resolve) =>
    recorder.addEventListener("stop", (event) => resolve(event.timeStamp)),
  );
  run.stopped.then(() => videoOf(media).stop());
  recorder.start();
  const [started, points] = [performance.now(), [] as Point[]];
  try {
    stream.attach(videoOf(media));
    for await (const score of stream.scores) {
      showScore(view.find(".readout"), score);
      points.push({ timestampMillis: score.timestampMillis, quality: score.quality });
    }
  } catch (error) {
    view.say(`The recording goes on, but its scoring has stopped: ${(error as Error).message}`);
  }
  const length = (await ended) - started;
  view.find(".recording").replaceChildren(...(await describeRecording("Verdict", stream, points, length)));
}
