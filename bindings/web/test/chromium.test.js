import assert from "node:assert/strict";
import { cpSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import { build, createServer } from "vite";
import {
  cameraOf,
  FOLDER,
  ffmpeg,
  install,
  launch,
  native,
  ROOT,
  serve,
  TALKING,
  unattended,
  visit,
  write,
} from "./support.js";

install();
const [server, browser] = [await serve(FOLDER), await launch(...cameraOf(TALKING))];
after(() => browser.close());

/** Runs `job` in a new page, which must not log an error. */
async function inPage(t, job, argument) {
  const page = await visit(t, browser, `${server.url}/plain.html`);
  const result = await page.evaluate(job, argument);
  assert.deepEqual(page.errors, []);
  return result;
}

const rows = (...args) =>
  native("score", ...args, "--format", "jsonl")
    .trim()
    .split("\n")
    .map(JSON.parse);

for (const motion of [true, false]) {
  test(`a camera is scored as its clip is, and every frame is counted and closed (motion: ${motion})`, async (t) => {
    server.asked.length = 0;
    const page = await visit(t, browser, `${server.url}/plain.html`);
    await page.evaluate(
      async (motion) => Object.assign(globalThis, { stream: await FrameStream.open({ maxFps: 5, motion }) }),
      motion,
    );
    const inWorkers = (job) => Promise.all(page.workers().map((worker) => worker.evaluate(job)));
    await inWorkers(() => {
      const close = VideoFrame.prototype.close;
      globalThis.shut = 0;
      VideoFrame.prototype.close = function () {
        shut += Number(this.codedWidth > 0);
        close.call(this);
      };
    });
    await page.evaluate(async () => {
      Object.assign(globalThis, { track: await openCamera(), scores: collect(stream.scores) });
      stream.attach(track);
      await frames(stream, 60);
    });
    // Found before the track stops, since that ends the model's worker.
    const intake = page.workers()[(await inWorkers(() => shut)).findIndex((count) => count > 0)];
    const { scores, stats, summary } = await page.evaluate(async () => {
      track.stop();
      return { scores: await globalThis.scores, stats: await stream.stats(), summary: await stream.summary() };
    });
    assert.equal(await intake.evaluate(() => shut), stats.submitted);
    assert.deepEqual([stats.scored, stats.scored + stats.dropped], [scores.length, stats.submitted]);
    assert.ok(scores.length >= 3 && stats.drops.rateCap > 0, JSON.stringify(stats));
    assert.deepEqual([summary.content, summary.sizes[0].width, summary.sizes[0].height], ["camera", 360, 288]);
    const clip = rows("camera.y4m").map((row) => row.quality);
    const isOfClip = ({ quality }) => clip.some((own) => Math.abs(own - quality) < 1e-3);
    assert.ok(scores.every(isOfClip), `${scores.map((score) => score.quality)} against ${clip}`);

    await page.evaluate(() => stream.close());
    while (page.workers().length > 0) await page.workers()[0].waitForEvent("close");
    const others = server.asked.filter((path) => !path.startsWith("/node_modules/framescore/dist/"));
    assert.deepEqual([others, page.errors], [["/plain.html", "/scenes.js"], []]);
  });
}

test("a photo scores as on the command line, as a bitmap, as ImageData and as any VideoFrame", async (t) => {
  const photo = join(ROOT, "samples/sharp.png");
  cpSync(photo, join(FOLDER, "photo.png"));
  ffmpeg("-i", photo, "-vf", "transpose=cclock", "-pix_fmt", "yuv444p", "-f", "rawvideo", "turned.yuv");
  const [exact, converted, shut] = await inPage(t, async () => {
    const [scorer, bitmap] = [
      await FrameScorer.open(),
      await createImageBitmap(await (await fetch("photo.png")).blob()),
    ];
    const context = new OffscreenCanvas(384, 288).getContext("2d");
    context.drawImage(bitmap, 0, 0);
    const turned = new OffscreenCanvas(288, 384).getContext("2d");
    turned.setTransform(0, -1, -1, 0, 288, 384);
    turned.drawImage(bitmap, 0, 0);
    const layout = {
      format: "I444",
      codedWidth: 288,
      codedHeight: 384,
      colorSpace: { matrix: "smpte170m", fullRange: false, primaries: "bt709", transfer: "iec61966-2-1" },
    };
    const all = [
      bitmap,
      context.getImageData(0, 0, 384, 288),
      new VideoFrame(bitmap, { timestamp: 0 }),
      new VideoFrame(turned.canvas, { timestamp: 0, rotation: 270, flip: true }),
      new VideoFrame(await (await fetch("turned.yuv")).arrayBuffer(), { ...layout, timestamp: 0, rotation: 90 }),
    ];
    const scores = Promise.all(all.map((frame) => scorer.score(frame)));
    for (const frame of all) frame.close?.();
    const qualities = (await scores).map((score) => score.quality);
    return [qualities.slice(0, 4), qualities[4], await caught(() => scorer.score(all[2]))];
  });
  const [{ quality }] = rows(photo);
  assert.ok(
    exact.every((own) => Math.abs(own - quality) < 1e-3),
    `${exact} against ${quality}`,
  );
  assert.ok(Math.abs(converted - quality) < 0.03, `${converted} against ${quality}`);
  assert.match(shut, /^invalid_frame: this frame has been closed/);
});

test("a track that stops sending is frozen, but not one that is muted, disabled, detached or on a blocked page", async (t) => {
  const found = await inPage(t, async () => {
    const [source, stream] = [animation(), await FrameStream.open({ maxFps: 2, motion: true, content: "camera" })];
    // Nothing in a page can mute a track.
    const mute = (value) => Object.defineProperty(source.track, "muted", { value, configurable: true });
    const stopping = async (begin, end) => {
      source.isStopped = true;
      await begin();
      source.isStopped = false;
      await end?.();
      await frames(stream, 15);
      const stills = (await stream.summary()).intervals.filter((it) => it.kind === "still" && it.longestMillis > 1200);
      return [(await longFreezes(stream)).length, stills.length];
    };
    stream.attach(source.track);
    await frames(stream, 15);
    return [
      await stopping(() => block(2000)),
      await stopping(
        () => Object.assign(source.track, { enabled: false }) && sleep(2000),
        () => Object.assign(source.track, { enabled: true }),
      ),
      await stopping(
        () => mute(true) && sleep(2000),
        () => mute(false),
      ),
      await stopping(
        () => stream.detach() ?? sleep(2000),
        () => stream.attach(source.track),
      ),
      await stopping(() => sleep(2000)),
      await stopping(
        () => sleep(1000).then(() => mute(true) && sleep(1000)),
        () => mute(false),
      ),
    ];
  });
  assert.deepEqual(
    found,
    [0, 0, 0, 0, 1, 2].map((count) => [count, count]),
  );
});

test("a stream outlasts switches of camera, by track and in a <video>", async (t) => {
  const freezes = await inPage(t, async () => {
    const stream = await FrameStream.open({ maxFps: 10, motion: true });
    const video = document.body.appendChild(
      Object.assign(document.createElement("video"), { autoplay: true, muted: true }),
    );
    const scores = stream.scores[Symbol.asyncIterator]();
    for (let turn = 0; turn < 12; turn++) {
      const track = await openCamera();
      if (turn < 6) stream.attach(track);
      else video.srcObject = new MediaStream([track]);
      if (turn === 6) stream.attach(video);
      const since = (await stream.stats()).submitted;
      while ((await scores.next()).value.sequence < since);
      if (turn < 6) stream.detach();
      if (turn < 9) track.stop();
      if (turn === 8) await sleep(2000);
    }
    return longFreezes(stream);
  });
  assert.deepEqual(freezes, []);
});

test("a hidden tab is no freeze", async () => {
  const found = await unattended("chromium", server, async () => hideThenFreeze());
  assert.deepEqual(found, { whileHidden: { isHidden: true, isStarved: true }, afterHiding: [], afterFreezing: 1 });
});

test("a change of size is announced, and scoring goes on at the new one", async (t) => {
  const [resized, sizes] = await inPage(t, async () => {
    const [source, stream] = [animation(), await FrameStream.open({ maxFps: 5, motion: true })];
    stream.attach(source.track);
    await frames(stream, 5);
    Object.assign(source.canvas, { width: 480, height: 640 });
    const resized = await first(stream.motion, (event) => event.kind === "resized");
    await first(stream.scores, (score) => score.timestampMillis > resized.startMillis);
    return [resized, (await stream.summary()).sizes];
  });
  assert.deepEqual([resized.width, resized.height, sizes.map((size) => size.height)], [480, 640, [240, 640]]);
});

test("a <video> is watched to its end, and its pause is no freeze", async (t) => {
  ffmpeg("-i", TALKING, "-an", "-c:v", "libx264", "clip.mp4");
  const { scores, freezes, stats } = await inPage(t, async () => {
    const video = document.body.appendChild(Object.assign(document.createElement("video"), { src: "clip.mp4" }));
    const stream = await FrameStream.open({ maxFps: 5, motion: true, content: "camera" });
    const scores = collect(stream.scores);
    stream.attach(video);
    video.muted = true;
    await video.play();
    await frames(stream, 5);
    video.pause();
    await sleep(2000);
    await video.play();
    return { scores: (await scores).length, freezes: await longFreezes(stream), stats: await stream.stats() };
  });
  assert.deepEqual([freezes, stats.scored], [[], scores]);
  assert.ok(scores >= 3 && stats.submitted > 40 && stats.submitted <= 75, JSON.stringify(stats));
});

test("what cannot be watched or loaded is refused with its cause", async (t) => {
  ffmpeg("-i", TALKING, "-an", "-c:v", "libx264", "foreign.mp4");
  const foreign = `${(await serve(FOLDER)).url}/foreign.mp4`;
  const messages = await inPage(
    t,
    async (src) => {
      const [stream, track] = [await FrameStream.open(), await openCamera()];
      track.stop();
      const video = document.body.appendChild(Object.assign(document.createElement("video"), { src, muted: true }));
      const messages = [await caught(() => stream.attach(track)), await caught(() => stream.attach(new MediaStream()))];
      stream.attach(video);
      await video.play();
      messages.push(await caught(() => collect(stream.scores)));
      globalThis.WebAssembly = undefined;
      return [...messages, await caught(() => FrameScorer.open())];
    },
    foreign,
  );
  const expected = [
    /^invalid_argument: this track has ended/,
    /^invalid_argument: .*getVideoTracks/,
    /^invalid_frame: .*CORS/,
    /^unsupported: .*WebAssembly/,
  ];
  for (const [index, pattern] of expected.entries()) assert.match(messages[index], pattern);

  for (const missing of ["core_bg.wasm", "main.js"]) {
    const page = await visit(t, browser, `${server.url}/plain.html`);
    await page.route(`**/${missing}`, (route) => route.fulfill({ status: 404 }));
    assert.match(await page.evaluate(() => caught(() => FrameStream.open())), /^load: cannot load .*dist folder/);
  }
});

test("it works through Vite, served and built", async (t) => {
  write("index.html", '<script type="module" src="./bundled.js"></script>');
  write(
    "bundled.js",
    `import { FrameStream } from "framescore";
    const stream = await FrameStream.open();
    stream.submit(new ImageData(8, 8));
    for await (const score of stream.scores) document.title = "blank: " + score.isBlank;`,
  );
  const config = { root: FOLDER, logLevel: "error", optimizeDeps: { entries: ["index.html"] } };
  const vite = await (await createServer({ ...config, server: { host: "127.0.0.1" } })).listen();
  t.after(() => vite.close());
  await build(config);
  for (const url of [vite.resolvedUrls.local[0], `${(await serve(join(FOLDER, "dist"))).url}/index.html`]) {
    const page = await visit(t, browser, url);
    await page.waitForFunction(() => document.title).catch(() => assert.fail(page.errors.join()));
    assert.equal(await page.title(), "blank: true");
  }
});
