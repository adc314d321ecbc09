// Helpers for the tests' pages. Tests wait for frames and events rather than for the clock wherever they can.

export function sleep(millis) {
  return new Promise((resolve) => setTimeout(resolve, millis));
}

export async function collect(iterable) {
  const items = [];
  for await (const item of iterable) items.push(item);
  return items;
}

export async function first(iterable, isWanted = () => true) {
  for await (const item of iterable) if (isWanted(item)) return item;
}

/** Waits until the stream has seen `count` more frames. */
export async function frames(stream, count) {
  const seen = async () => {
    const { submitted, drops } = await stream.stats();
    return submitted - drops.busy;
  };
  const until = (await seen()) + count;
  while ((await seen()) < until) await sleep(50);
}

export function caught(work) {
  return (async () => work())().then(
    () => "nothing was thrown",
    (error) => `${error.kind}: ${error.message}`,
  );
}

export async function openCamera() {
  return (await navigator.mediaDevices.getUserMedia({ video: true })).getVideoTracks()[0];
}

/** A track of sliding stripes, drawn as a page animates: not while it is hidden or blocked, or `isStopped`. */
export function animation() {
  const canvas = Object.assign(document.createElement("canvas"), { width: 320, height: 240 });
  const context = canvas.getContext("2d");
  const source = { canvas, track: canvas.captureStream().getVideoTracks()[0], isStopped: false };
  let drawn = 0;
  const draw = (time) => {
    requestAnimationFrame(draw);
    if (source.isStopped || time - drawn < 30) return;
    drawn = time;
    for (let x = 0; x < canvas.width; x += 4) {
      context.fillStyle = `hsl(${x} 50% ${50 + 30 * Math.sin((x + time / 5) / 9)}%)`;
      context.fillRect(x, 0, 4, canvas.height);
    }
  };
  requestAnimationFrame(draw);
  return source;
}

export function block(millis) {
  for (const until = performance.now() + millis; performance.now() < until; );
}

/** A starved machine may freeze for a moment by itself, so tests stop a picture for two seconds and look for those. */
export async function longFreezes(stream) {
  const { freezes } = (await stream.summary()).motion;
  return freezes.map((freeze) => freeze.longestMillis).filter((millis) => millis > 1200);
}

/** Runs `work` while this tab is behind another. */
export async function hidden(work) {
  const change = () => new Promise((done) => document.addEventListener("visibilitychange", done, { once: true }));
  const [gone, cover] = [change(), open("about:blank")];
  await gone;
  const result = await work();
  cover.close();
  await change();
  return result;
}

/** Hides this tab behind another for two seconds while it watches an animation, and then stops that for two. */
export async function hideThenFreeze() {
  const [source, stream] = [animation(), await FrameStream.open({ maxFps: 2, motion: true, content: "camera" })];
  stream.attach(source.track);
  await frames(stream, 20);
  const whileHidden = await hidden(async () => {
    const before = (await stream.stats()).submitted;
    await sleep(2000);
    return { isHidden: document.hidden, isStarved: (await stream.stats()).submitted - before < 10 };
  });
  await frames(stream, 50);
  const afterHiding = await longFreezes(stream);
  source.isStopped = true;
  await sleep(2000);
  source.isStopped = false;
  await frames(stream, 10);
  return { whileHidden, afterHiding, afterFreezing: (await longFreezes(stream)).length };
}
