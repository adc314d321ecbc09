import { FrameStream, type Percentiles } from "framescore";
import { videoOf } from "../parts/capture.js";
import { MOVING, openSampleCamera } from "../parts/sample-camera.js";
import type { Run, View } from "../parts/view.js";

const SECONDS = 10;

export function device(view: View): void {
  const [figures, copy, copied] = [view.find(".figures"), view.find(".copy"), view.find(".copied")];
  view.find(".start").onclick = () => {
    view.run(async (run) => {
      [copy.hidden, copied.textContent] = [true, ""];
      figures.textContent = "";
      figures.textContent = await measure(run, (words) => Object.assign(figures, { textContent: words }));
      copy.hidden = false;
    });
  };
  copy.onclick = async () => {
    try {
      await navigator.clipboard.writeText(figures.textContent ?? "");
      copied.textContent = "Copied.";
    } catch {
      getSelection()?.selectAllChildren(figures);
      copied.textContent = "They are selected: copy them by hand.";
    }
  };
}

async function measure(run: Run, tell: (words: string) => void): Promise<string> {
  const opening = performance.now();
  const stream = await FrameStream.open({ motion: true });
  const opened = performance.now() - opening;
  run.defer(() => stream.close());
  stream.attach(videoOf(await openSampleCamera(run, MOVING)));
  let early = 0;
  for (let second = 0; second < SECONDS; second++) {
    tell(`Measuring. Keep this page in view for ${SECONDS - second} s more.`);
    await Promise.race([new Promise((resolve) => setTimeout(resolve, 1000)), run.stopped]);
    if (run.signal.aborted) tell("Stopped.");
    run.signal.throwIfAborted();
    if (second === 1) early = (await stream.stats()).memoryBytes;
  }
  const [stats, { modelVersion, sizes }] = await Promise.all([stream.stats(), stream.summary()]);
  const time = ({ p50, p90 }: Percentiles) => `${p50.toFixed(1)} ms (nine in ten under ${p90.toFixed(1)})`;
  const megabytes = (bytes: number) => `${(bytes / 1e6).toFixed(1)} MB`;
  return [
    `framescore, model ${modelVersion}, ${sizes[0]?.width}×${sizes[0]?.height} with motion, ${SECONDS} s`,
    `Model, a frame: ${time(stats.inferenceMillis)}`,
    `Sampling, a frame: ${time(stats.submitMillis)}`,
    `Frames: ${stats.submitted} came, ${stats.scored} scored, ${stats.dropped} dropped`,
    `Memory: ${megabytes(early)} after 2 s, ${megabytes(stats.memoryBytes)} at the end`,
    `Opening: ${opened.toFixed(0)} ms, with any download`,
    `Cores: ${navigator.hardwareConcurrency}`,
    `Browser: ${navigator.userAgent}`,
  ].join("\n");
}
