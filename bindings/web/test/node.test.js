import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { test } from "node:test";
import { pathToFileURL } from "node:url";
import { caught, collect, first, sleep } from "./scenes.js";
import { FOLDER, install, ROOT, run, unpackedSize, write } from "./support.js";
import { compareVectors } from "./vectors.js";

install();
write("app.js", 'export * from "framescore";');
const framescore = await import(pathToFileURL(join(FOLDER, "app.js")));
const { FrameScorer, FrameStream } = framescore;
const vector = (name) => readFileSync(join(ROOT, "target/vectors", name));

async function opened(t, kind, options) {
  const scoring = await kind.open(options);
  t.after(() => scoring.close());
  return scoring;
}

/** Shaped like ImageData, and different for each `shift`. */
function stripes(shift = 0, width = 160, height = 120) {
  const level = (at) => (at % 4 === 3 ? 255 : 128 + 100 * Math.sin((((at >> 2) % width) + shift) / 3));
  return { width, height, data: Uint8ClampedArray.from({ length: 4 * width * height }, (_, at) => level(at)) };
}

test("the package is under 4 MB, even unpacked", () => {
  assert.ok(unpackedSize() < 4e6, `${unpackedSize()} bytes`);
});

test("the shared vectors are reproduced within 1e-3", async () => {
  const { cases, worst } = await compareVectors(framescore, vector);
  assert.ok(cases >= 19 && worst < 1e-3, `${cases} cases, off by ${worst}`);
});

test("the shared recording gets the scores, the summary and the verdict that it gets in Rust", async (t) => {
  const it = JSON.parse(vector("recording.json"));
  const [bytes, size] = [vector(it.file), (it.width * it.height * 3) / 2];
  const scorer = await opened(t, FrameScorer, { maxFps: it.max_fps, motion: true });
  for (const [index, time] of it.times_us.entries()) {
    const data = bytes.subarray(index * size, (index + 1) * size);
    await scorer.submit({ width: it.width, height: it.height, format: "i420", data }, { timestampMillis: time / 1e3 });
  }
  await scorer.endAt(it.end_us / 1e3);
  const scores = (await scorer.takeEvents()).filter((event) => event.type === "score");
  assert.deepEqual(
    scores.map((score, index) => [score.sequence, Math.abs(score.quality - it.scored[index].quality) < 1e-3]),
    it.scored.map(({ sequence }) => [sequence, true]),
  );

  await scorer.close();
  const summary = await scorer.summary();
  const ours = (intervals) => intervals.map((each) => [each.kind, each.startMillis, each.endMillis]);
  const millis = (seconds) => Math.round(seconds * 1e6) / 1e3;
  const theirs = (intervals) => intervals.map((each) => [each.kind, millis(each.start_s), millis(each.end_s)]);
  assert.deepEqual(ours(summary.intervals), theirs(it.summary.intervals));
  assert.deepEqual(ours(summary.motion.freezes), theirs(it.summary.motion.freezes));
  assert.deepEqual(
    summary.best.map((best) => [best.sequence, best.timestampMillis]),
    it.summary.best.map((best) => [best.frame, millis(best.time_s)]),
  );
  const { max_blank_s, max_still_s, min_height } = it.limits;
  const limits = { maxBlankMillis: 1e3 * max_blank_s, maxStillMillis: 1e3 * max_still_s, minHeight: min_height };
  const violations = await summary.check(limits);
  assert.deepEqual(
    violations.map((each) => ours(each.intervals)),
    it.violations.map((each) => theirs(each.intervals)),
  );
  assert.ok(violations.every(({ limit, message }) => limit in limits && message.includes(limit.replace("Millis", ""))));
});

test("a stream gives the score that a scorer gives, and does not run the model on a repeat", async (t) => {
  const options = { tiles: true, thumbnails: { width: 80, height: 80 } };
  const [scorer, stream] = [await opened(t, FrameScorer, options), await opened(t, FrameStream, options)];
  const still = await scorer.score(stripes());
  for (const isUnchanged of [false, true]) {
    stream.submit(stripes());
    const score = await first(stream.scores);
    assert.deepEqual([score.quality, score.tiles, score.isUnchanged], [still.quality, still.tiles, isUnchanged]);
  }
  await stream.finish();
  const { width, height, data } = await stream.thumbnail((await stream.summary()).best[0].sequence);
  assert.deepEqual([width, height, data.length, data[3]], [80, 60, 80 * 60 * 4, 255]);
  assert.equal((await stream.stats()).inferences, 1);
});

test("a flood of frames is dropped and counted, and takes no memory", async (t) => {
  const stream = await opened(t, FrameStream, { motion: true });
  const pictures = [0, 1, 2, 3, 4].map((shift) => stripes(shift));
  const flood = async () => {
    for (let frame = 0; frame < 1000; frame++) {
      stream.submit(pictures[frame % 5]);
      if (frame % 10 === 9) await sleep(1);
    }
    await first(stream.scores);
    return (await stream.stats()).memoryBytes;
  };
  const [, early, late] = [await flood(), await flood(), await flood()];
  await stream.finish();
  const { submitted, scored, dropped, inFlight, drops } = await stream.stats();
  assert.deepEqual([submitted, scored + dropped, inFlight, late], [3000, 3000, 0, early]);
  assert.ok(scored > 0 && drops.busy >= 2400, JSON.stringify(drops));
});

test("a loop that falls behind loses its oldest scores, and gets the rest even after close", async (t) => {
  const stream = await opened(t, FrameStream, { resultCapacity: 2 });
  const slow = stream.scores[Symbol.asyncIterator]();
  stream.submit(stripes());
  await slow.next();
  for (let shift = 1; shift <= 5; shift++) {
    const score = first(stream.scores);
    stream.submit(stripes(shift));
    await score;
  }
  await stream.close();
  const rest = await collect(slow);
  assert.deepEqual([rest.map((score) => score.sequence), (await stream.stats()).overwritten], [[4, 5], 3]);
});

test("under a cap the last frame is scored by finish, and close ends a loop that waits", async (t) => {
  const stream = await opened(t, FrameStream, { maxFps: 0.01 });
  const scores = collect(stream.scores);
  for (const shift of [0, 1, 2]) await stream.submit(stripes(shift));
  await stream.finish();
  assert.deepEqual(
    (await scores).map((score) => score.sequence),
    [0, 2],
  );
  const idle = await opened(t, FrameStream);
  assert.deepEqual(await Promise.all([collect(idle.events), idle.close()]), [[], undefined]);
});

test("a frame that was waiting at a pause is scored after it", async (t) => {
  const stream = await opened(t, FrameStream, { maxFps: 0.01, motion: true });
  const scores = collect(stream.scores);
  for (const shift of [0, 1]) await stream.submit(stripes(shift));
  await stream.pause();
  await stream.resume();
  await stream.finish();
  assert.deepEqual(
    (await scores).map((score) => score.sequence),
    [0, 1],
  );
});

test("time passes while no frame comes, so the shutter fires on a picture that stays", async (t) => {
  const stream = await opened(t, FrameStream, { shutter: { minQuality: 0, maxBlur: 1, holdMillis: 100 } });
  stream.submit(stripes());
  assert.equal((await first(stream.moments)).type, "shutter_fired");
  assert.equal((await stream.captured()).sequence, 0);
  await stream.pause();
  await stream.submit(stripes(1));
  assert.equal((await stream.stats()).drops.paused, 1);
});

test("what is transparent counts as white", async (t) => {
  const scorer = await opened(t, FrameScorer);
  const [clear, white] = [stripes(), stripes()];
  for (let at = 0; at < 160 * 60 * 4; at += 4) clear.data[at + 3] = 0;
  white.data.fill(255, 0, 160 * 60 * 4);
  assert.deepEqual((await scorer.score(clear)).defects, (await scorer.score(white)).defects);
});

test("bad input is refused with its cause, and what was open goes on", async (t) => {
  const [scorer, stream] = [await opened(t, FrameScorer), await opened(t, FrameStream)];
  const short = { ...stripes(), height: 121 };
  for (const [work, expected] of [
    [() => FrameScorer.open({ model: "own.onnx" }), /^unsupported: .*only the embedded model/],
    [() => FrameStream.open({ maxFps: 0 }), /^invalid_argument: `maxFps` cannot be 0/],
    [() => FrameStream.open({ maxFPS: 5 }), /^invalid_argument: .*unknown field `maxFPS`.*`maxFps`/],
    [() => FrameStream.open({ motion: { minIdleMillis: -1 } }), /^invalid_argument: .*cannot be -1/],
    [() => scorer.score(short), /^invalid_frame: plane 0 has 76,800 bytes/],
    [() => scorer.score("photo.jpg"), /^invalid_frame: .*createImageBitmap/],
    [() => stream.submit(short), /^invalid_frame: plane 0/],
    [() => stream.setSubject({ x: 10, y: 10, width: 90, height: 90 }), /^invalid_frame: .*fractions/],
    [() => stream.attach({}), /^unsupported: .*VideoFrame/],
    [async () => (await scorer.summary()).check({ minQuality: Number.NaN }), /^invalid_argument: `minQuality`/],
    [async () => (await scorer.summary()).check({ maxFrozen: 1 }), /^invalid_argument: .*`maxFrozenMillis`/],
  ]) {
    assert.match(await caught(work), expected);
  }
  stream.submit(stripes());
  assert.equal((await first(stream.scores)).quality, (await scorer.score(stripes())).quality);
  await Promise.all([scorer.close(), scorer.close(), stream.finish()]);
  assert.match(await caught(() => scorer.score(stripes())), /^closed/);
  assert.match(await caught(() => stream.submit(stripes())), /^closed/);
});

test("a program that forgets to close still ends", () => {
  const program = `import { FrameScorer, FrameStream } from "framescore";
    const [scorer] = [await FrameScorer.open(), await FrameStream.open()];
    console.log((await scorer.score({ width: 1, height: 1, data: new Uint8Array(4) })).isBlank);`;
  assert.equal(run("node", "--input-type=module", "--eval", program), "true\n");
});

test("the manual's examples pass tsc in strict mode, with the tarball's types alone", () => {
  const pages = ["docs/web.md", "docs/calls.md"].map((page) => readFileSync(join(ROOT, page), "utf8"));
  const examples = [...pages.join("").matchAll(/```ts\n(.*?)```/gs)];
  assert.ok(examples.length >= 3);
  for (const [index, [, code]] of examples.entries()) write(`example-${index}.ts`, code);
  const compilerOptions = { strict: true, noEmit: true, module: "nodenext", target: "es2022", types: [] };
  write("tsconfig.json", JSON.stringify({ compilerOptions, include: ["example-*.ts"] }));
  run(join(ROOT, "node_modules/.bin/tsc"));
});
