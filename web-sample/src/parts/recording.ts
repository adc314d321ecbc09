// A finished recording: its verdict, its cover and its timeline.

import type { FrameScorer, FrameStream, Interval, Limits, Options, Score, Summary, Violation } from "framescore";
import { key, make, seconds } from "./dom.js";
import { showThumbnail } from "./pictures.js";

export const RECORDING: Options = { maxFps: 5, motion: true, bestFrames: 1, thumbnails: { width: 640, height: 640 } };

const LIMITS: Limits = { minQuality: 0.5, maxBlankMillis: 1000, maxStillMillis: 10_000, maxFrozenMillis: 500 };
const RULES =
  "To pass, it needs a mean quality of 0.5, no blank stretch over 1 s or still one over 10 s, and at most 0.5 s frozen.";
const STATES: Partial<Record<keyof Limits, string>> = {
  maxBlankMillis: "blank",
  maxStillMillis: "still",
  maxFrozenMillis: "frozen",
};
const COLOURS: Partial<Record<Interval["kind"], string>> = {
  still: "#94a3b8",
  black: "#6b4fbb",
  blank: "#a855f7",
  poor: "#f59e0b",
  freeze: "#ef4444",
};

export type Point = Pick<Score, "timestampMillis" | "quality">;

export async function describeRecording(
  title: string,
  scoring: FrameScorer | FrameStream,
  points: Point[],
  lengthMillis: number,
): Promise<HTMLElement[]> {
  const summary = await scoring.summary();
  const violations = await summary.check(LIMITS);
  const { quality, motion, durationMillis, best } = summary;
  const facts = [
    `${seconds(durationMillis)} of a ${summary.content}`,
    quality && `mean quality ${quality.mean.toFixed(2)}`,
    motion?.fps && `${motion.fps.toFixed(0)} pictures a second while it moves`,
  ];
  const faults = violations.map(inPlainWords);
  if (lengthMillis - durationMillis > 1000) {
    faults.push(`${seconds(lengthMillis - durationMillis)} went unchecked, since the browser had no frames for it.`);
  }
  const verdict = make(
    "div",
    "card verdict",
    make("h2", "", title),
    make("p", `headline ${faults.length ? "poor" : "good"}`, make("b", "", faults.length ? "Fails" : "Passes")),
    make("p", "", `${facts.filter(Boolean).join(", ")}.`),
    ...(faults.length ? [make("ul", "", ...faults.map((fault) => make("li", "", fault)))] : []),
    make("p", "note", RULES),
  );
  const cover = make("div", "card cover", make("h2", "", "Cover"));
  const picture = best[0] && (await scoring.thumbnail(best[0].sequence));
  if (best[0] && picture) {
    const image = Object.assign(new Image(), { alt: "The best frame" });
    await showThumbnail(image, picture);
    cover.append(image, make("p", "note", `The best frame, at ${seconds(best[0].timestampMillis)}.`));
  } else {
    cover.append(make("p", "note", "No frame would make one."));
  }
  return [make("div", "columns", verdict, cover), timeline(summary, points, lengthMillis)];
}

function span({ startMillis, endMillis }: Interval): string {
  return `from ${seconds(startMillis)} to ${seconds(endMillis)}`;
}

/** A violation's own message names the limit as a programmer knows it. */
function inPlainWords({ limit, message, intervals }: Violation): string {
  if (limit === "minQuality") return "Its mean quality is too low.";
  const state = limit && STATES[limit];
  return state && intervals.length > 0 ? `It is ${state} ${intervals.map(span).join(", and ")}.` : message;
}

function timeline(summary: Summary, points: Point[], length: number): HTMLElement {
  const intervals = [...summary.intervals, ...(summary.motion?.freezes ?? [])];
  const x = (millis: number) => (1000 * millis) / (length || 1);
  const steps = points.map(
    (it, index) => `${index ? "H" : "M"}${x(it.timestampMillis)}${index ? "V" : " "}${100 * (1 - it.quality)}`,
  );
  const chart = shape("svg", { class: "timeline", viewBox: "0 0 1000 100", preserveAspectRatio: "none", role: "img" });
  chart.ariaLabel = intervals.map((it) => `${it.kind} ${span(it)}`).join("; ") || "No faults";
  chart.append(
    ...[25, 50, 75].map((y) => shape("line", { x2: 1000, y1: y, y2: y })),
    ...intervals.map(({ kind, startMillis, endMillis }) =>
      shape("rect", {
        x: x(startMillis),
        width: x(endMillis - startMillis),
        height: 100,
        fill: COLOURS[kind] ?? "gray",
      }),
    ),
    shape("path", { d: steps.length ? `${steps.join("")}H1000` : "" }),
  );
  const shown = Object.entries(COLOURS).filter(([kind]) => intervals.some((it) => it.kind === kind));
  const axis = make("p", "axis", ...[0, 0.5, 1].map((share) => make("span", "", seconds(share * length))));
  return make(
    "div",
    "card",
    make("h2", "", "Quality over time, from 0 to 1"),
    chart,
    axis,
    key([["quality", "var(--accent)"], ...shown]),
  );
}

function shape(tag: string, attributes: Record<string, string | number>): Element {
  const element = document.createElementNS("http://www.w3.org/2000/svg", tag);
  for (const [name, value] of Object.entries(attributes)) element.setAttribute(name, String(value));
  return element;
}
