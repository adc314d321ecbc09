import { find } from "./dom.js";

/** One run of a view, from its start button to its end. */
export interface Run {
  /** Resolves when the visitor stops the run or leaves the view. */
  stopped: Promise<unknown>;
  signal: AbortSignal;
  /** Has something undone when the run ends, however it ends. */
  defer(undo: () => unknown): void;
}

/** A tab's panel. It runs one thing at a time, and shows what goes wrong as a message. */
export class View {
  #running?: AbortController;
  #last: Promise<void> = Promise.resolve();

  constructor(readonly root: HTMLElement) {
    this.find(".stop").onclick = () => this.stop();
  }

  find<T extends Element = HTMLElement>(selector: string): T {
    return find<T>(this.root, selector);
  }

  say(message: string): void {
    this.find(".message").textContent = message;
  }

  stop(): void {
    this.#running?.abort();
  }

  run(work: (run: Run) => Promise<void>): void {
    this.stop();
    this.#running = new AbortController();
    const { signal } = this.#running;
    const stopped = new Promise((resolve) => signal.addEventListener("abort", resolve));
    this.#last = this.#last.then(async () => {
      const deferred: (() => unknown)[] = [];
      this.say("");
      this.#showRunning(true);
      try {
        await work({ stopped, signal, defer: (undo) => deferred.push(undo) });
      } catch (error) {
        if (!signal.aborted) this.say(error instanceof Error ? error.message : String(error));
      }
      await Promise.allSettled(deferred.map(async (undo) => undo()));
      this.#showRunning(false);
    });
  }

  /** Shows a picture on the stage in place of its words, or with `null` the words again. */
  show(source: MediaStream | string | null): HTMLVideoElement {
    const video = this.find<HTMLVideoElement>("video");
    [this.find(".picture").hidden, this.find(".empty").hidden] = [!source, !!source];
    video.srcObject = source instanceof MediaStream ? source : null;
    if (typeof source === "string") video.src = source;
    video.controls = typeof source === "string";
    video.onresize = () => {
      this.find(".picture").style.setProperty("--shape", String(video.videoWidth / video.videoHeight || 2));
    };
    return video;
  }

  /** The keyboard's focus moves to the button that takes the place of the one that had it. */
  #showRunning(isRunning: boolean): void {
    const starts = [...this.root.querySelectorAll<HTMLElement>(".start, .choose, .sample")];
    const [shown, gone] = isRunning ? [[this.find(".stop")], starts] : [starts, [this.find(".stop")]];
    const hadFocus = gone.some((button) => button === document.activeElement);
    for (const button of [...shown, ...gone]) button.hidden = gone.includes(button);
    if (hadFocus) shown[0]?.focus();
  }
}
