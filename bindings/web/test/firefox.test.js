// Firefox has no MediaStreamTrackProcessor, so a track's frames come through a <video>.

import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { FOLDER, install, native, ROOT, serve, unattended } from "./support.js";

install();
const PHOTO = join(ROOT, "samples/sharp.png");
cpSync(PHOTO, join(FOLDER, "photo.png"));
cpSync(join(ROOT, "target/vectors"), join(FOLDER, "vectors"), { recursive: true });
cpSync(new URL("vectors.js", import.meta.url), join(FOLDER, "vectors.js"));

const found = await unattended("firefox-esr", await serve(FOLDER), async () => {
  const { compareVectors } = await import("./vectors.js");
  const vectors = await compareVectors(globalThis, async (name) => (await fetch(`vectors/${name}`)).arrayBuffer());
  const [track, stream] = [await openCamera(), await FrameStream.open({ maxFps: 5, motion: true })];
  const scores = collect(stream.scores);
  stream.attach(track);
  await frames(stream, 45);
  track.stop();
  const camera = { scores: (await scores).length, stats: await stream.stats(), summary: await stream.summary() };

  const photo = await createImageBitmap(await (await fetch("photo.png")).blob());
  const canvas = Object.assign(document.createElement("canvas"), { width: photo.width, height: photo.height });
  setInterval(() => canvas.getContext("2d").drawImage(photo, 0, 0), 100);
  canvas.getContext("2d");
  const filmed = await FrameStream.open();
  filmed.attach(canvas.captureStream().getVideoTracks()[0]);
  const { quality } = await first(filmed.scores, (score) => !score.isBlank);
  await filmed.close();

  // No screen can be captured without a person, so the camera, whose colour drifts, passes for one.
  const [screen, recorder] = [await openCamera(), await FrameStream.open({ maxFps: 2 })];
  screen.getSettings = () => ({ displaySurface: "monitor" });
  recorder.attach(screen);
  await first(recorder.scores);
  const behind = await hidden(async () => {
    const scores = recorder.scores[Symbol.asyncIterator]();
    const changes = [];
    while (changes.length < 8) changes.push((await scores.next()).value.change);
    return changes.slice(4);
  });
  await recorder.close();

  const hasProcessor = "MediaStreamTrackProcessor" in globalThis;
  return { hasProcessor, vectors, camera, quality, behind, hiding: await hideThenFreeze() };
});

test("the shared vectors are reproduced within 1e-3", () => {
  assert.ok(found.vectors.cases >= 19 && found.vectors.worst < 1e-3, JSON.stringify(found.vectors));
});

test("a camera is scored until its track is stopped, and every frame is counted", () => {
  const { scores, stats, summary } = found.camera;
  assert.equal(found.hasProcessor, false, "this no longer tests the path through a <video>");
  assert.deepEqual([stats.scored, stats.scored + stats.dropped], [scores, stats.submitted]);
  assert.ok(scores >= 3 && stats.drops.rateCap > 0, JSON.stringify(stats));
  assert.deepEqual([summary.sizes[0].width, summary.sizes[0].height], [640, 480]);
});

test("a track of a photo scores as the photo does on the command line", () => {
  const { quality } = JSON.parse(native("score", PHOTO, "--format", "jsonl"));
  assert.ok(Math.abs(found.quality - quality) < 1e-3, `${found.quality} against ${quality}`);
});

test("a screen's new pictures are scored while the tab is hidden", () => {
  assert.ok(
    found.behind.every((change) => change > 0),
    String(found.behind),
  );
});

test("a hidden tab is no freeze, and a track that stops sending is one", () => {
  assert.deepEqual(found.hiding, {
    whileHidden: { isHidden: true, isStarved: true },
    afterHiding: [],
    afterFreezing: 1,
  });
});
