/** Its message gives the fact and the remedy. Later versions may add kinds. */
export class FrameScoreError extends Error {
  override readonly name = "FrameScoreError";

  constructor(
    /** `unsupported` is for what this browser lacks, or what the package does not do. `load` is for its own files. */
    readonly kind: "invalid_frame" | "invalid_argument" | "unsupported" | "load" | "inference" | "closed" | "internal",
    message: string,
  ) {
    super(message);
  }
}

export function closed(): FrameScoreError {
  return new FrameScoreError("closed", "this scorer is closed; open a new one to score more frames");
}

/** The core throws its errors as strings of JSON. Anything else that is thrown was not meant to be. */
export function toError(thrown: unknown): FrameScoreError {
  if (thrown instanceof FrameScoreError) return thrown;
  if (typeof thrown !== "string") {
    return new FrameScoreError("internal", `framescore failed internally, please report it: ${thrown}`);
  }
  const { kind, message } = JSON.parse(thrown) as FrameScoreError;
  return new FrameScoreError(kind, message);
}
