import { FrameStream, type Hint, type Score, type Tiles } from "framescore";
import { openCamera, videoOf } from "../parts/capture.js";
import { key } from "../parts/dom.js";
import { showThumbnail } from "../parts/pictures.js";
import { showScore } from "../parts/readout.js";
import { openSampleCamera, SETTLING } from "../parts/sample-camera.js";
import type { Run, View } from "../parts/view.js";

const HINTS: Record<Hint, string> = {
  no_subject: "Nothing to capture",
  too_dark: "Find more light",
  too_bright: "Too bright",
  hold_still: "Hold still",
  flicker: "The light flickers",
  glare: "Tilt away from the glare",
  out_of_focus: "Out of focus",
};
const TILE_COLOURS = { soft: "#38bdf8", glare: "#f59e0b", broken: "#ef4444" } as const;

export function camera(view: View): void {
  const preset = view.find<HTMLSelectElement>(".preset");
  const real = (run: Run) => {
    return openCamera(run, { width: 1280, height: 720, facingMode: preset.value === "page" ? "environment" : "user" });
  };
  let source = real;
  const start = (chosen = source) => {
    source = chosen;
    view.run(async (run) => watch(view, run, await source(run), preset.value as "page" | "face"));
  };
  view.find(".start").onclick = () => start(real);
  view.find(".sample").onclick = () => start((run) => openSampleCamera(run, SETTLING));
  preset.onchange = () => view.find(".stop").hidden || start();
  showScore(view.find(".readout"));
}

async function watch(view: View, run: Run, media: MediaStream, preset: "page" | "face"): Promise<void> {
  const track = videoOf(media);
  const { width = 1280, height = 720, facingMode } = track.getSettings();
  // People expect to see themselves as in a mirror. The scores and the captured picture are not mirrored.
  for (const layer of [view.show(media), view.find(".tiles")]) layer.style.scale = facingMode === "user" ? "-1 1" : "";
  run.defer(() => view.show(null));

  const thumbnails = { width, height };
  const stream = await FrameStream.open({ maxFps: 10, tiles: true, shutter: { preset }, bestFrames: 0, thumbnails });
  run.defer(() => stream.close());
  run.stopped.then(() => stream.finish());
  stream.attach(track);

  const [card, retake] = [view.find(".captured"), view.find(".retake")];
  retake.hidden = false;
  run.defer(() => Object.assign(retake, { hidden: true }));
  retake.onclick = () => {
    card.hidden = true;
    view.find(".stop").focus();
    stream.retake();
  };
  for await (const event of stream.events) {
    if (event.type === "score") guide(view, event);
    if (event.type !== "shutter_fired") continue;
    const captured = await stream.captured();
    const picture = captured && (await stream.thumbnail(captured.sequence));
    if (!picture) continue;
    const image = view.find<HTMLImageElement>(".captured img");
    await showThumbnail(image, picture);
    view.find<HTMLAnchorElement>(".save").href = image.src;
    card.hidden = false;
  }
  if (!run.signal.aborted) view.say("The camera has stopped.");
}

function guide(view: View, score: Score): void {
  showScore(view.find(".readout"), score);
  view.find(".readout").append(key(Object.entries(TILE_COLOURS).map(([area, colour]) => [`${area} tiles`, colour])));
  const words = score.progress === 1 ? "Captured" : score.hint ? HINTS[score.hint] : "Keep it there";
  // A screen reader says it again whenever it is set.
  if (view.find(".hint").textContent !== words) view.find(".hint").textContent = words;
  view.find<HTMLProgressElement>("progress").value = score.progress ?? 0;
  if (score.tiles) drawTiles(view.find(".tiles"), score.tiles);
}

function drawTiles(canvas: HTMLCanvasElement, tiles: Tiles): void {
  const side = 60;
  [canvas.width, canvas.height] = [side * tiles.columns, side * tiles.rows];
  const context = canvas.getContext("2d") as CanvasRenderingContext2D;
  for (const area of ["soft", "glare", "broken"] as const) {
    context.fillStyle = TILE_COLOURS[area];
    for (const [index, share] of tiles[area].entries()) {
      context.globalAlpha = share < 0.1 ? 0 : 0.1 + 0.3 * share;
      context.fillRect(
        side * (index % tiles.columns) + 1,
        side * Math.floor(index / tiles.columns) + 1,
        side - 2,
        side - 2,
      );
    }
  }
}
