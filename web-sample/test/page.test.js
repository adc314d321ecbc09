// Drives the built page as a visitor would. With SCREENSHOTS naming a folder, it saves each view at two widths there.

import assert from "node:assert/strict";
import { readFileSync } from "node:fs";
import { join } from "node:path";
import { after, test } from "node:test";
import {
  cameraOf,
  DATA,
  FOLDER,
  ffmpeg,
  launch,
  ROOT,
  run,
  serve,
  TALKING,
  visit,
  write,
} from "../../bindings/web/test/support.js";

const server = await serve(join(ROOT, "web-sample"));
const browser = await launch(...cameraOf(TALKING), "--auto-accept-this-tab-capture");
after(() => browser.close());

async function open(t, view, { using = browser, ...options } = {}) {
  const page = await visit(t, using, `${server.url}/dist/index.html#${view}`, options);
  page.setDefaultTimeout(90_000);
  const panel = page.getByRole("tabpanel");
  return Object.assign(page, {
    part: (selector) => panel.locator(selector),
    push: (name) => panel.getByRole("button", { name }).press("Enter"),
    shows: (selector, hasText) => panel.locator(selector).filter({ hasText }).first().waitFor(),
  });
}

/** Checks that the view fits a phone and a desktop, and that nothing has gone wrong unseen. */
async function look(page, name) {
  for (const width of [390, 1280]) {
    await page.setViewportSize({ width, height: 800 });
    assert.equal(await page.evaluate(() => document.documentElement.scrollWidth), width);
    const folder = process.env.SCREENSHOTS;
    if (folder) await page.screenshot({ path: join(folder, `${name}-${width}.png`), fullPage: true });
  }
  assert.deepEqual(page.errors, []);
}

async function saved(page, name) {
  const [download] = await Promise.all([page.waitForEvent("download"), page.getByRole("link", { name }).click()]);
  await download.saveAs(join(FOLDER, download.suggestedFilename()));
  const entries = ["-show_entries", "stream=width,height", "-of", "csv=p=0"];
  return run("ffprobe", "-v", "error", ...entries, download.suggestedFilename()).trim();
}

test("the keyboard reaches every view", async (t) => {
  const page = await open(t, "camera");
  await look(page, "start");
  await page.getByRole("tab", { selected: true }).focus();
  for (const name of ["Screen", "Call", "File", "This device", "Camera"]) {
    await page.keyboard.press("ArrowRight");
    assert.ok(await page.getByRole("tabpanel", { name }).isVisible(), name);
  }
  await page.keyboard.press("Tab");
  await page.keyboard.press("Enter");
  await page.shows("button:focus", "Stop");
});

test("Camera: a face is scored and captured, and leaving the view turns the camera off", async (t) => {
  const page = await open(t, "camera");
  await page.part("select").selectOption("face");
  await page.push("Start the camera");
  await page.shows(".readout b", /0\.\d\d/);
  assert.equal(await saved(page, "Save the picture"), "360,288");
  await look(page, "camera");
  const track = await page.part("video").evaluateHandle((video) => video.srcObject.getTracks()[0]);
  await page.getByRole("tab", { name: "File" }).click();
  await page.waitForFunction((track) => track.readyState === "ended", track);
});

test("Camera: the sample gets hints and tiles, and is captured once it is good", async (t) => {
  const page = await open(t, "camera");
  await page.push("Use a sample");
  await page.shows(".hint", "Out of focus");
  const painted = (canvas) =>
    canvas.getContext("2d").getImageData(0, 0, canvas.width, canvas.height).data.some(Boolean);
  assert.ok(await page.part(".tiles").evaluate(painted));
  await look(page, "camera-hint");
  assert.equal(await saved(page, "Save the picture"), "1280,720");
});

test("Camera: a refused permission and a missing camera each get a plain message", async (t) => {
  const refused = await open(t, "camera", { permissions: [] });
  await refused.push("Start the camera");
  await refused.shows(".message", "may not use the camera");
  await look(refused, "refused");
  const using = await launch();
  const missing = await open(t, "call", { using });
  t.after(() => using.close());
  await missing.push("Call with the camera");
  await missing.shows(".message", "No camera was found");
});

test("Screen: a captured tab is recorded, and its blank stretch fails it", async (t) => {
  const page = await open(t, "screen");
  await page.evaluate(() => {
    const ask = navigator.mediaDevices.getDisplayMedia.bind(navigator.mediaDevices);
    navigator.mediaDevices.getDisplayMedia = (options) => ask({ ...options, preferCurrentTab: true });
  });
  await page.push("Record the screen");
  await page.shows(".readout b", /0\.[1-9]/);
  await page.waitForTimeout(1500);
  await page.evaluate(() => document.body.style.setProperty("opacity", "0"));
  await page.shows(".readout", "Blank");
  await page.waitForTimeout(2000);
  await page.evaluate(() => document.body.style.removeProperty("opacity"));
  await page.shows(".readout b", /0\.[1-9]/);
  await page.waitForTimeout(1500);
  await page.push("Stop and judge");
  await page.shows(".verdict", /Fails.*of a screen.*It is blank from/);
  assert.match(await page.part(".timeline").getAttribute("aria-label"), /blank from/);
  assert.ok(await page.part(".cover img").evaluate((image) => image.decode().then(() => image.naturalWidth > 0)));
  assert.match(await saved(page, "Save the recording"), /^\d+,\d+/);
  await look(page, "screen");
});

test("Call: lost frames are a freeze to us and to the browser, and a starved call scores lower", async (t) => {
  const page = await open(t, "call");
  const number = async (selector) => Number.parseFloat(await page.part(selector).textContent());
  const until = async (isTrue) => {
    for (let tries = 0; !(await isTrue()); tries++)
      await (tries < 300 ? page.waitForTimeout(200) : assert.fail(`${isTrue}`));
  };
  await page.push("Call with the camera");
  await page.shows(".our-fps", /[1-9]/);
  await page.waitForTimeout(3000);
  const frozen = () => Promise.all([number(".our-frozen"), number(".its-frozen")]);
  const [clean, before] = [await number(".readout b"), await frozen()];
  await page.push("Lose one second");
  await until(async () => (await frozen())[1] - before[1] >= 1);
  await page.waitForTimeout(1500);
  const [ours, its] = (await frozen()).map((seconds, side) => seconds - before[side]);
  assert.ok(Math.abs(ours - its) <= 0.5, `${ours} s against the browser's ${its} s`);
  await page.part(".bitrate").press("Home");
  await until(async () => (await number(".readout b")) < clean - 0.1);
  await look(page, "call");
});

test("File: the samples are listed worst first, with their faults", async (t) => {
  const page = await open(t, "file");
  await page.push("Try the sample photos");
  await page.part(".gallery li").nth(5).waitFor();
  const cards = await page.part(".gallery li").allTextContents();
  assert.deepEqual(cards, cards.toSorted());
  assert.match(cards.join(), /Blurredblurred.png.*Too darkdark.png.*No clear faultsharp.png$/);
  await look(page, "photos");
});

test("File: a video gets the command line's verdict, and a file that is no picture a plain message", async (t) => {
  const hold = "[0:v]split[a][b];[a][b]freezeframes=first=30:last=59:replace=29";
  const clip = ffmpeg(
    "-i",
    join(DATA, "clips/assets-for-api-docs__bee.mp4"),
    "-filter_complex",
    hold,
    "-t",
    "3.5",
    "-an",
    "held.mp4",
  );
  const summary = JSON.parse(run(join(ROOT, "target/release/framescore"), "summary", clip, "--score-fps", "5"));
  write("<b>notes.mp4", readFileSync(join(ROOT, "README.md")));
  const page = await open(t, "file");
  await page.part("input").setInputFiles([join(FOLDER, "<b>notes.mp4"), clip]);
  await page.shows(".message", "<b>notes.mp4 is damaged");
  await page.shows(".verdict", /Fails.*It is frozen from/);
  const [mean] = /(?<=mean quality )0\.\d+/.exec(await page.part(".verdict").textContent());
  assert.ok(Math.abs(mean - summary.quality.mean) < 0.0061, `${mean} against ${summary.quality.mean}`);
  const [{ start_s, end_s }] = summary.motion.freezes;
  assert.ok(
    (await page.part(".timeline").getAttribute("aria-label")).includes(
      `freeze from ${start_s.toFixed(1)} s to ${end_s.toFixed(1)} s`,
    ),
  );
  await look(page, "video");
});

test("File: video without colour tags is read as the command line reads it", async (t) => {
  const clip = ffmpeg(
    "-f",
    "lavfi",
    "-i",
    "color=0x008700:d=1,drawbox=40:40:90:90:lime:fill",
    "-c:v",
    "libvpx",
    "green.webm",
  );
  const { quality } = JSON.parse(run(join(ROOT, "target/release/framescore"), "summary", clip, "--score-fps", "5"));
  const page = await open(t, "file");
  await page.part("input").setInputFiles(clip);
  await page.shows(".verdict", "mean quality");
  const [mean] = /(?<=mean quality )0\.\d+/.exec(await page.part(".verdict").textContent());
  assert.ok(Math.abs(mean - quality.mean) < 0.0061, `${mean} against ${quality.mean}`);
});

test("This device: the figures can be copied", async (t) => {
  const page = await open(t, "device", { permissions: ["clipboard-read", "clipboard-write"] });
  await page.push("Measure this device");
  await page.push("Copy the figures");
  await page.shows(".copied", "Copied");
  const copied = await page.evaluate(() => navigator.clipboard.readText());
  assert.match(copied, /Model, a frame: [1-9][\d.]* ms.*Memory: [1-9][\d.]* MB/s);
  await look(page, "device");
});
