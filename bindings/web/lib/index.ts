export { FrameScoreError } from "./error.js";
export type * from "./frame.js";
export type * from "./options.js";
export type * from "./results.js";
export { FrameScorer } from "./scorer.js";
export { FrameStream } from "./stream.js";
