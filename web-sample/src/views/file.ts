import { FrameScorer, type Score } from "framescore";
import { make } from "../parts/dom.js";
import { headline } from "../parts/readout.js";
import { describeRecording, type Point, RECORDING } from "../parts/recording.js";
import type { Run, View } from "../parts/view.js";

const SAMPLES = import.meta.glob<string>("../../../samples/*", { eager: true, query: "?url", import: "default" });

export function file(view: View): void {
  const [input, zone] = [view.find<HTMLInputElement>("input"), view.find(".drop")];
  const start = (files: () => Promise<File[]> | File[]) => view.run(async (run) => scoreAll(view, run, await files()));
  const take = (list?: FileList | null) => {
    const files = [...(list ?? [])];
    if (files.length > 0) start(() => files);
  };
  view.find(".choose").onclick = () => input.click();
  view.find(".sample").onclick = () => start(samples);
  input.onchange = () => {
    take(input.files);
    input.value = "";
  };
  view.root.ondragover = (event) => {
    event.preventDefault();
    zone.classList.add("over");
  };
  view.root.ondragleave = () => zone.classList.remove("over");
  view.root.ondrop = (event) => {
    event.preventDefault();
    zone.classList.remove("over");
    take(event.dataTransfer?.files);
  };
}

function samples(): Promise<File[]> {
  const files = Object.entries(SAMPLES).map(async ([path, url]) => {
    const blob = await (await fetch(url)).blob();
    return new File([blob], path.replace(/.*\//, ""), { type: blob.type });
  });
  return Promise.all(files);
}

async function scoreAll(view: View, run: Run, files: File[]): Promise<void> {
  const [gallery, recordings, bar] = [
    view.find(".gallery"),
    view.find(".recording"),
    view.find<HTMLProgressElement>("progress"),
  ];
  gallery.replaceChildren();
  recordings.replaceChildren();
  [bar.hidden, bar.value, bar.max] = [false, 0, files.length];
  run.defer(() => Object.assign(bar, { hidden: true }));
  const scorer = await FrameScorer.open(RECORDING);
  run.defer(() => scorer.close());

  const [qualities, unread] = [[] as number[], [] as string[]];
  for (const [done, file] of files.entries()) {
    run.signal.throwIfAborted();
    await scorer.restart();
    try {
      if (file.type.startsWith("image/")) {
        const [score, card] = await scorePhoto(scorer, file);
        const place = qualities.filter((quality) => quality <= score.quality).length;
        gallery.insertBefore(card, gallery.children[place] ?? null);
        qualities.push(score.quality);
      } else {
        recordings.append(
          ...(await scoreVideo(run, scorer, file, (share) => Object.assign(bar, { value: done + share }))),
        );
      }
    } catch {
      run.signal.throwIfAborted();
      unread.push(
        `${file.name} is ${file.size ? "damaged, or in a format that this browser cannot decode" : "empty"}.`,
      );
      view.say(unread.join("\n"));
    }
    bar.value = done + 1;
  }
}

async function scorePhoto(scorer: FrameScorer, file: File): Promise<[Score, HTMLElement]> {
  const bitmap = await createImageBitmap(file);
  const canvas = Object.assign(make("canvas", ""), {
    width: 320,
    height: Math.ceil((320 * bitmap.height) / bitmap.width),
  });
  canvas.getContext("2d")?.drawImage(bitmap, 0, 0, canvas.width, canvas.height);
  const score = await scorer.score(bitmap).finally(() => bitmap.close());
  return [
    score,
    make(
      "li",
      "card",
      canvas,
      headline(score),
      make("h2", "", file.name + (file.type === "image/gif" ? " (first frame)" : "")),
    ),
  ];
}

/** Every frame is decoded, so the verdict does not depend on how quick the device is. */
async function scoreVideo(
  run: Run,
  scorer: FrameScorer,
  file: File,
  progress: (share: number) => void,
): Promise<HTMLElement[]> {
  const { BlobSource, Input, MATROSKA, MP4, QTFF, VideoSampleSink, WEBM } = await import("mediabunny");
  const input = new Input({ source: new BlobSource(file), formats: [MP4, QTFF, MATROSKA, WEBM] });
  run.defer(() => input.dispose());
  const track = await input.getPrimaryVideoTrack();
  if (!track) throw new Error("no video");
  const [first, last] = [Math.max(await track.getFirstTimestamp(), 0), await track.computeDuration()];
  const points: Point[] = [];
  const takeScores = async () => {
    for (const event of await scorer.takeEvents()) if (event.type === "score") points.push(event);
  };
  // Players and the command line take video without colour tags for BT.601, and Mediabunny for BT.709.
  const color = (await track.getColorSpace()).matrix ? undefined : ({ matrix: "bt601" } as const);
  let end = 0;
  for await (const sample of new VideoSampleSink(track).samples(first)) {
    const [frame, time] = [sample.toVideoFrame(), Math.max(sample.timestamp - first, 0)];
    const submitted = scorer.submit(frame, { timestampMillis: 1000 * time, rotation: sample.rotation, color });
    end = time + sample.duration;
    frame.close();
    sample.close();
    await Promise.all([submitted, takeScores()]);
    progress(time / (last - first || 1));
    run.signal.throwIfAborted();
  }
  if (points.length === 0) throw new Error("no frames");
  await scorer.endAt(1000 * end);
  await takeScores();
  return describeRecording(file.name, scorer, points, 1000 * (last - first));
}
