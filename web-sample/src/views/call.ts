import { FrameStream } from "framescore";
import { openCamera, videoOf } from "../parts/capture.js";
import { seconds } from "../parts/dom.js";
import { showScore } from "../parts/readout.js";
import { MOVING, openSampleCamera } from "../parts/sample-camera.js";
import { SelfCall } from "../parts/self-call.js";
import type { Run, View } from "../parts/view.js";

export function call(view: View): void {
  const [bitrate, loss] = [view.find<HTMLInputElement>(".bitrate"), view.find<HTMLInputElement>(".loss")];
  const cut = view.find<HTMLButtonElement>(".cut");
  let line: SelfCall | undefined;
  const adjust = () => {
    view.find(".bitrate-shown").textContent = `${bitrate.value} kbit/s`;
    view.find(".loss-shown").textContent = `${loss.value}%`;
    line?.adjust(1000 * bitrate.valueAsNumber, loss.valueAsNumber / 100);
  };
  const start = (open: (run: Run) => Promise<MediaStream>) => {
    view.run(async (run) => {
      line = await SelfCall.connect(run, videoOf(await open(run)));
      adjust();
      [cut.disabled, loss.disabled] = [!line.canLose, !line.canLose];
      run.defer(() => {
        [line, cut.disabled] = [undefined, true];
      });
      await watch(view, run, line);
    });
  };
  view.find(".start").onclick = () => start((run) => openCamera(run, { width: 640, height: 360 }));
  view.find(".sample").onclick = () => start((run) => openSampleCamera(run, MOVING));
  bitrate.oninput = loss.oninput = adjust;
  cut.onclick = () => line?.lose(1000);
  adjust();
  showScore(view.find(".readout"));
}

async function watch(view: View, run: Run, line: SelfCall): Promise<void> {
  view.show(new MediaStream([line.received]));
  run.defer(() => view.show(null));
  // At one size of display, a picture that the call has shrunk pays for being enlarged.
  const display = { width: 640, height: 640 };
  const stream = await FrameStream.open({ maxFps: 5, motion: true, content: "camera", display });
  run.defer(() => stream.close());
  run.stopped.then(() => stream.finish());
  stream.attach(line.received);

  const put = (cell: string, value?: string | number) => {
    view.find(cell).textContent = String(value ?? "–");
  };
  const compare = async () => {
    const [{ motion, sizes }, its] = await Promise.all([stream.summary(), line.receiverStats()]);
    const size = sizes.at(-1);
    put(
      ".our-freezes",
      motion?.freezes.reduce((count, freeze) => count + freeze.parts, 0),
    );
    put(".our-frozen", motion ? seconds(motion.frozenMillis) : undefined);
    put(".our-size", size && `${size.width}×${size.height}`);
    put(".its-freezes", its?.freezeCount);
    put(".its-frozen", its?.totalFreezesDuration === undefined ? undefined : seconds(1000 * its.totalFreezesDuration));
    put(".its-fps", its?.framesPerSecond?.toFixed(0));
    put(".its-size", its?.frameWidth && `${its.frameWidth}×${its.frameHeight}`);
  };
  const timer = setInterval(compare, 500);
  run.defer(() => clearInterval(timer));
  for await (const event of stream.events) {
    if (event.type === "score") showScore(view.find(".readout"), event);
    if (event.type === "motion" && event.kind === "rate") put(".our-fps", event.fps?.toFixed(0));
    if (event.type === "motion" && event.kind === "freeze_started") put(".our-fps", 0);
  }
}
