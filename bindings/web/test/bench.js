// `cargo xtask bench web`: the package beside the native built-in engine, in one run.

import { readFileSync, statSync } from "node:fs";
import { join } from "node:path";
import {
  cameraOf,
  DATA,
  FOLDER,
  ffmpeg,
  install,
  launch,
  native,
  serve,
  TARBALL,
  unattended,
  unpackedSize,
} from "./support.js";

const CLIP = join(DATA, "clips/assets-for-api-docs__bee.mp4");
const median = (values) => values.toSorted((a, b) => a - b)[values.length >> 1];

install();
const server = await serve(FOLDER);
// Left alone, V8 enlarges each thread's nursery for the first minutes, by tens of megabytes in all.
const HEAP = "--js-flags=--expose-gc --min-semi-space-size=1 --max-semi-space-size=1";
const browser = await launch(...cameraOf(CLIP, "-s", "1280x720", "-r", "30"), HEAP);
const cdp = await browser.newBrowserCDPSession();
ffmpeg("-i", CLIP, "-s", "1280x720", "-frames:v", "40", "-pix_fmt", "yuv420p", "-f", "rawvideo", "frames.yuv");

async function open() {
  const page = await browser.newPage({ permissions: ["camera"] });
  await page.goto(`${server.url}/plain.html`);
  return page;
}

/** The median time from a 720p frame to its score, after a first pass in which the browser optimises the code. */
async function frameToScore() {
  const [bytes, size] = [new Uint8Array(await (await fetch("frames.yuv")).arrayBuffer()), 1280 * 720 * 1.5];
  const scorer = await FrameScorer.open();
  const times = [];
  for (let frame = 0; frame < 120; frame++) {
    const data = bytes.subarray((frame % 40) * size, ((frame % 40) + 1) * size);
    const started = performance.now();
    await scorer.score({ width: 1280, height: 720, format: "i420", data });
    times.push(performance.now() - started);
  }
  await scorer.close();
  return times.slice(40).sort((a, b) => a - b)[40];
}

function nativeFrameToScore() {
  return JSON.parse(native("bench", "--raw", "i420", "--size", "1280x720", "--format", "jsonl")).total_ms.p50;
}

/** The page thread's CPU time for each frame of a camera, less what it takes with nothing attached. */
async function pageThread(isElement) {
  const page = await open();
  const session = await page.context().newCDPSession(page);
  await session.send("Performance.enable", { timeDomain: "threadTicks" });
  const busy = async () => {
    const read = async () =>
      (await session.send("Performance.getMetrics")).metrics.find((it) => it.name === "ThreadTime").value;
    const before = await read();
    await page.waitForTimeout(10_000);
    return 1000 * ((await read()) - before);
  };
  await page.evaluate(async (isElement) => {
    const track = await navigator.mediaDevices.getUserMedia({ video: { width: 1280 } });
    const video = Object.assign(document.createElement("video"), { srcObject: track, muted: true });
    if (isElement) await document.body.appendChild(video).play();
    globalThis.source = isElement ? video : track.getVideoTracks()[0];
    globalThis.stream = await FrameStream.open({ maxFps: 15, motion: true });
  }, isElement);
  const idle = await busy();
  await page.evaluate(() => {
    stream.attach(source);
    collect(stream.scores);
  });
  const spent = (await busy()) - idle;
  const { submitted } = await page.evaluate(() => stream.stats());
  await page.close();
  return spent / submitted;
}

/** Every frame is a VideoFrame, and is scored. Memory is read after 2,000 of them, and after each of ten more thousands. */
async function growth() {
  const page = await open();
  await page.evaluate(async () => {
    const [bytes, size] = [await (await fetch("frames.yuv")).arrayBuffer(), 1280 * 720 * 1.5];
    const layout = { format: "I420", codedWidth: 1280, codedHeight: 720, timestamp: 0 };
    const clip = Array.from(
      { length: 40 },
      (_, frame) => new VideoFrame(new Uint8Array(bytes, frame * size, size), layout),
    );
    const stream = await FrameStream.open({ motion: true });
    const scores = stream.scores[Symbol.asyncIterator]();
    globalThis.play = async (count) => {
      for (let frame = 0; frame < count; frame++) {
        stream.submit(clip[frame % 40], { timestampMillis: performance.now() });
        await scores.next();
      }
      return (await stream.stats()).memoryBytes;
    };
  });
  const after = async (count) => {
    const own = await page.evaluate((count) => play(count), count);
    await Promise.all([page, ...page.workers()].map((thread) => thread.evaluate(() => gc())));
    const { processInfo } = await cdp.send("SystemInfo.getProcessInfo");
    const resident = processInfo.filter((it) => it.type === "renderer").map(({ id }) => anonymous(id));
    return [own, Math.max(...resident)];
  };
  const readings = [await after(2000)];
  while (readings.length <= 10) readings.push(await after(1000));
  // The browser hands freed pages back when it likes, so the process is judged by its lowest of three readings.
  const lowest = (three) => Math.min(...three.map(([, resident]) => resident));
  return [
    [readings[0][0], lowest(readings.slice(0, 3))],
    [readings[10][0], lowest(readings.slice(-3))],
  ];
}

function anonymous(pid) {
  return 1024 * Number(/RssAnon:\s+(\d+)/.exec(readFileSync(`/proc/${pid}/status`, "utf8"))[1]);
}

const [page, rounds] = [await open(), []];
for (let round = 0; round < 5; round++) rounds.push([nativeFrameToScore(), await page.evaluate(frameToScore)]);
await page.close();
const [natively, inChromium] = [0, 1].map((side) => median(rounds.map((round) => round[side])));
const inFirefox = await unattended("firefox-esr", server, frameToScore);
const [ofTrack, ofElement] = [await pageThread(false), await pageThread(true)];
const [[ownBefore, residentBefore], [ownAfter, residentAfter]] = await growth();
await browser.close();

const megabytes = (bytes) => `${(bytes / 1e6).toFixed(1)} MB`;
const aim = (words, isMet) => (isMet ? words : `${words}, **missed**`);
const ratio = (millis) =>
  `${millis.toFixed(1)} ms, ${(millis / natively).toFixed(2)}× | ${aim("2.5×", millis <= 2.5 * natively)}`;
const [packed, unpacked] = [statSync(TARBALL).size, unpackedSize()];
console.log(`| in a browser | measured | aim |
|---|---|---|
| 720p frame to score in Chromium, against the native built-in engine's ${natively.toFixed(1)} ms | ${ratio(inChromium)} |
| the same in Firefox | ${ratio(inFirefox)} |
| the page's thread in Chromium, for each frame of an attached track | ${ofTrack.toFixed(2)} ms | ${aim("1 ms", ofTrack <= 1)} |
| the same for a \`<video>\` | ${ofElement.toFixed(2)} ms | ${aim("1 ms", ofElement <= 1)} |
| growth of the workers' ${megabytes(ownBefore)} over 10,000 scored frames | ${ownAfter - ownBefore} bytes | ${aim("none", ownAfter <= ownBefore)} |
| growth of the tab's whole process meanwhile, from ${megabytes(residentBefore)} | ${megabytes(residentAfter - residentBefore)} | |
| the package | ${megabytes(unpacked)}, or ${megabytes(packed)} packed | ${aim("4 MB", unpacked < 4e6)} |`);
