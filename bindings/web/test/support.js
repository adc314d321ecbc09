// The packed tarball, installed outside the checkout and served to real browsers. `cargo xtask test web` runs the tests.

import { execFileSync, spawn } from "node:child_process";
import { once } from "node:events";
import { mkdirSync, mkdtempSync, readFileSync, rmSync, writeFileSync } from "node:fs";
import { readFile } from "node:fs/promises";
import { createServer } from "node:http";
import { tmpdir } from "node:os";
import { extname, join } from "node:path";
import { text } from "node:stream/consumers";
import { fileURLToPath } from "node:url";
import { gunzipSync } from "node:zlib";
import { chromium } from "playwright-core";

export const ROOT = fileURLToPath(new URL("../../..", import.meta.url));
export const DATA = join(ROOT, "../shared/data");
export const TALKING = join(DATA, "talking/bbaf2n.mpg");
const { version } = JSON.parse(readFileSync(join(ROOT, "bindings/web/package.json")));
export const TARBALL = join(ROOT, `dist/framescore-${version}.tgz`);

/** A folder that goes when the process does. */
export const FOLDER = mkdtempSync(join(tmpdir(), "framescore-web-"));
process.on("exit", () => rmSync(FOLDER, { recursive: true, force: true, maxRetries: 5 }));

export function run(program, ...args) {
  return execFileSync(program, args, { cwd: FOLDER, encoding: "utf8", timeout: 120_000 });
}

export function write(name, content) {
  writeFileSync(join(FOLDER, name), content);
}

export function ffmpeg(...args) {
  run("ffmpeg", "-nostdin", "-v", "error", "-y", ...args);
  return join(FOLDER, args.at(-1));
}

export function native(...args) {
  return run(join(ROOT, "target/release/framescore"), ...args, "--engine", "builtin");
}

export function unpackedSize() {
  return gunzipSync(readFileSync(TARBALL)).length;
}

/** Makes `FOLDER` an app, whose page has the package's exports and a few helpers as globals. */
export function install() {
  write("package.json", '{ "type": "module" }');
  run("npm", "install", "--offline", TARBALL);
  write("scenes.js", readFileSync(new URL("scenes.js", import.meta.url)));
  write(
    "plain.html",
    `<!doctype html><link rel="icon" href="data:,"><body><script type="module">
      import * as framescore from "./node_modules/framescore/dist/index.js";
      import * as scenes from "./scenes.js";
      Object.assign(globalThis, framescore, scenes);
      if (location.search) import("./job.js");
    </script>`,
  );
}

const TYPES = {
  ".html": "text/html",
  ".js": "text/javascript",
  ".css": "text/css",
  ".svg": "image/svg+xml",
  ".png": "image/png",
  ".jpg": "image/jpeg",
};

/** A plain static server, with no cross-origin isolation and no type for WebAssembly. */
export async function serve(folder) {
  const server = createServer(async (request, response) => {
    const path = new URL(request.url, "http://localhost").pathname;
    server.asked.push(path);
    if (request.method === "POST") server.emit("posted", JSON.parse(await text(request)));
    const body = await readFile(join(folder, path)).catch(() => null);
    response.writeHead(body ? 200 : 404, { "content-type": TYPES[extname(path)] ?? "application/octet-stream" });
    response.end(body);
  });
  await once(server.listen(0, "127.0.0.1").unref(), "listening");
  return Object.assign(server, { asked: [], url: `http://127.0.0.1:${server.address().port}` });
}

function program(name) {
  return run("sh", "-c", `command -v ${name}`).trim();
}

const QUIET = ["--disable-background-networking", "--disable-component-update", "--disable-sync", "--no-first-run"];

/** Flags for a camera that plays a real clip, over and over. */
export function cameraOf(clip, ...filters) {
  const file = ffmpeg("-i", clip, "-t", "4", ...filters, "-pix_fmt", "yuv420p", "camera.y4m");
  return ["--use-fake-device-for-media-stream", `--use-file-for-fake-video-capture=${file}`];
}

export function launch(...flags) {
  const args = [...QUIET, "--allow-loopback-in-peer-connection", ...flags];
  return chromium.launch({ executablePath: program("chromium"), args });
}

/** A page that is closed with the test. `page.errors` has what it threw or logged as an error. */
export async function visit(test, browser, url, options = {}) {
  const page = await browser.newPage({ permissions: ["camera"], ...options });
  test.after(() => page.close());
  page.errors = [];
  page.on("pageerror", (error) => page.errors.push(error.message));
  page.on("console", (message) => message.type() === "error" && page.errors.push(message.text()));
  await page.goto(url);
  return page;
}

const FIREFOX_PREFS = {
  "media.navigator.streams.fake": true,
  "media.navigator.permission.disabled": true,
  "dom.disable_open_during_load": false,
};

/** Runs `job` in a browser that nothing drives. Playwright cannot drive Debian's Firefox, and keeps every tab visible. */
export async function unattended(browser, server, job) {
  const report = "(body) => fetch('/', { method: 'POST', body: JSON.stringify(body) })";
  write("job.js", `(${job})().then((value) => ({ value }), (error) => ({ error: String(error) })).then(${report})`);
  const profile = mkdtempSync(join(FOLDER, "profile-"));
  mkdirSync(join(profile, "home"));
  const prefs = Object.entries(FIREFOX_PREFS).map(([name, value]) => `user_pref("${name}", ${value});`);
  writeFileSync(join(profile, "user.js"), prefs.join("\n"));
  const root = process.getuid() === 0 ? ["--no-sandbox"] : [];
  const flags = {
    "firefox-esr": ["--profile", profile],
    chromium: [
      ...QUIET,
      ...root,
      "--disable-popup-blocking",
      "--remote-debugging-port=0",
      `--user-data-dir=${profile}`,
    ],
  };
  const options = { stdio: "ignore", detached: true, env: { ...process.env, HOME: join(profile, "home") } };
  const child = spawn(browser, ["--headless", ...flags[browser], `${server.url}/plain.html?job`], options);
  try {
    const [{ value, error }] = await once(server, "posted", { signal: AbortSignal.timeout(180_000) });
    if (error) throw new Error(error);
    return value;
  } finally {
    process.kill(-child.pid, "SIGKILL");
  }
}
