// A score as a number, a word and a bar for each fault.

import type { Defect, Score } from "framescore";
import { make } from "./dom.js";

const FAULTS: Record<Defect, string> = {
  blur: "Blurred",
  noise: "Noisy",
  compression: "Compressed",
  underexposure: "Too dark",
  overexposure: "Too bright",
  soft: "Partly soft",
  glare: "Glare",
  broken: "Broken",
};

export function headline({ quality, mainDefect, isBlank }: Score): HTMLElement {
  const fault = isBlank ? "Blank" : mainDefect && FAULTS[mainDefect];
  const tone = quality < 0.4 ? "poor" : fault || quality < 0.6 ? "fair" : "good";
  return make("p", `headline ${tone}`, make("b", "", quality.toFixed(2)), make("span", "", fault ?? "No clear fault"));
}

/** Without a score it shows where one will be. */
export function showScore(card: HTMLElement, score?: Score): void {
  const levels = score && { ...score.defects, ...score.areas };
  const bars = (Object.keys(FAULTS) as Defect[]).flatMap((fault) => {
    const bar = make("span", fault === score?.mainDefect ? "bar poor" : "bar");
    const level = `${Math.round(100 * (levels?.[fault] ?? 0))}%`;
    bar.style.setProperty("--level", level);
    Object.assign(bar, { role: "img", ariaLabel: level });
    return [make("span", "", FAULTS[fault]), bar];
  });
  const number = score ? headline(score) : make("p", "headline", make("b", "", "–"));
  card.replaceChildren(make("h2", "", "Quality, from 0 to 1"), number, make("div", "levels", ...bars));
}
