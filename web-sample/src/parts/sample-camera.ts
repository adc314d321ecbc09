// A drawn camera for visitors who have none: a page on a desk, in a hand.

import landscape from "../../../samples/sharp.png";
import type { Run } from "./view.js";

const [WIDTH, HEIGHT] = [1280, 720];
const LINES = [
  "The path leaves the village by the old mill and climbs",
  "through spruce for the first hour. Above the trees it",
  "crosses a meadow, where the way is marked with red",
  "and white posts. Keep the stream on your left until",
  "the footbridge, then follow the sign to the lake.",
  "",
  "Allow three hours for the ascent and two for the return.",
  "There is no shelter on the way, and the weather can turn",
  "quickly after noon. Water from the spring below the pass",
  "is good to drink. The last bus leaves at ten past six.",
  "",
  "In early summer, snow may still lie in the gully. Take the",
  "longer way round by the ridge if it does.",
];

/** How the hand and the light behave at some time: sway in pixels, and dimness and blur from 0 to 1. */
export type Script = (seconds: number) => { sway: number; dim: number; blur: number };

export const MOVING: Script = () => ({ sway: 40, dim: 0, blur: 0 });

/** Dark, then waved about, then out of focus, then good; and again. */
export const SETTLING: Script = (seconds) => {
  const time = seconds % 14;
  const until = (end: number) => Math.min(Math.max((end - time) * 3, 0), 1);
  return { sway: 1 + 50 * until(4), dim: 0.88 * until(2), blur: until(6.5) };
};

export async function openSampleCamera(run: Run, script: Script): Promise<MediaStream> {
  const [scene, lens, view] = [await drawScene(), canvas(WIDTH, HEIGHT), canvas(WIDTH, HEIGHT)];
  const started = performance.now();
  const timer = setInterval(() => {
    const time = (performance.now() - started) / 1000;
    const { sway, dim, blur } = script(time);
    const [x, y] = [60 + sway * Math.sin(time * 3.1), 60 + sway * Math.cos(time * 2.3)];
    // Not every browser can blur a canvas, so it is shrunk and enlarged.
    const [width, height] = [WIDTH / (1 + 9 * blur), HEIGHT / (1 + 9 * blur)];
    (blur > 0 ? lens : view).drawImage(scene.canvas, x, y, WIDTH, HEIGHT, 0, 0, width, height);
    if (blur > 0) view.drawImage(lens.canvas, 0, 0, width, height, 0, 0, WIDTH, HEIGHT);
    view.fillStyle = `rgb(0 0 0 / ${dim})`;
    view.fillRect(0, 0, WIDTH, HEIGHT);
  }, 1000 / 30);
  const media = view.canvas.captureStream();
  run.defer(() => {
    clearInterval(timer);
    for (const track of media.getTracks()) track.stop();
  });
  return media;
}

function canvas(width: number, height: number): CanvasRenderingContext2D {
  return Object.assign(document.createElement("canvas"), { width, height }).getContext(
    "2d",
  ) as CanvasRenderingContext2D;
}

async function drawScene(): Promise<CanvasRenderingContext2D> {
  const [scene, picture] = [canvas(WIDTH + 120, HEIGHT + 120), Object.assign(new Image(), { src: landscape })];
  await picture.decode();
  for (let y = 0; y < HEIGHT + 120; y++) {
    scene.fillStyle = `hsl(28 38% ${33 + 3 * Math.sin(y / 7) + 2 * Math.sin(y * y)}%)`;
    scene.fillRect(0, y, WIDTH + 120, 1);
  }
  scene.translate(130, 120);
  scene.rotate(-0.02);
  const light = scene.createLinearGradient(0, 0, 1140, 620);
  light.addColorStop(0, "#e4e0d6");
  light.addColorStop(1, "#cbc6bb");
  scene.fillStyle = light;
  scene.fillRect(0, 0, 1140, 620);
  scene.drawImage(picture, 710, 140);
  scene.fillStyle = "#26221e";
  scene.font = "bold 48px serif";
  scene.fillText("Walk 14: up to the lake", 50, 90);
  scene.font = "22px serif";
  for (const [row, line] of LINES.entries()) scene.fillText(line, 50, 160 + 34 * row, 630);
  return scene;
}
