// Starting a worker, in a browser or in Node.

import { Caller } from "./calls.js";
import { FrameScoreError } from "./error.js";
import type { Hosts, Start } from "./worker/main.js";

/** Node's own modules, asked for in a way that bundlers leave alone. */
const node = typeof Worker === "undefined" ? globalThis.process?.getBuiltinModule : undefined;

let compiled: Promise<WebAssembly.Module> | undefined;

async function compile(): Promise<WebAssembly.Module> {
  const url = new URL("./worker/core_bg.wasm", import.meta.url);
  const bytes = await (node ? node("node:fs/promises").readFile(url) : download(url)).catch((cause: unknown) => {
    throw unloadable(`${url} (${cause})`);
  });
  return WebAssembly.compile(bytes).catch((cause: unknown) => {
    const needs = "WebAssembly with SIMD, and 'wasm-unsafe-eval' in a Content-Security-Policy";
    throw new FrameScoreError("unsupported", `this browser refused ${url} (${cause}); framescore needs ${needs}`);
  });
}

async function download(url: URL): Promise<ArrayBuffer> {
  const response = await fetch(url);
  // A single-page app's server answers every address with its page.
  if (!response.ok || response.headers.get("content-type")?.includes("html")) throw "the server does not have it";
  return response.arrayBuffer();
}

function unloadable(what: string): FrameScoreError {
  const remedy = "serve the package's whole dist folder from the page's own origin, or bundle it with Vite";
  return new FrameScoreError("load", `cannot load ${what}; ${remedy}`);
}

export class Thread<Role extends keyof Hosts> extends Caller<Hosts[Role]> {
  readonly #worker: Pick<Worker, "postMessage" | "terminate">;

  /** `peer` is a port to another thread. */
  static async start<Role extends keyof Hosts>(role: Role, peer?: MessagePort): Promise<Thread<Role>> {
    if (typeof WebAssembly === "undefined" || (!node && typeof Worker === "undefined")) {
      const remedy = "use a current browser, or Node 20.16 or later";
      throw new FrameScoreError("unsupported", `framescore needs WebAssembly and workers; ${remedy}`);
    }
    compiled ??= compile();
    const module = await compiled.catch((error: unknown) => {
      compiled = undefined;
      throw error;
    });
    const { port1, port2 } = new MessageChannel();
    return new Thread(port1, { module, role, port: port2, peer });
  }

  private constructor(port: MessagePort, start: Start) {
    super(port);
    const failed = (cause: unknown) => this.end(unloadable(`framescore's worker (${cause})`));
    if (node) {
      // The parent's flags, such as --input-type, need not suit a worker.
      const worker = new (node("node:worker_threads").Worker)(new URL(MAIN, import.meta.url), { execArgv: [] });
      worker.on("error", failed).unref();
      this.#worker = worker as unknown as Worker;
    } else {
      try {
        // Bundlers know a worker by exactly this form.
        const worker = new Worker(new URL("./worker/main.js", import.meta.url), { type: "module" });
        worker.onerror = (event) => failed(event.message ?? "its script was refused or not found");
        this.#worker = worker;
      } catch (cause) {
        throw unloadable(`framescore's worker (${cause})`);
      }
    }
    this.#worker.postMessage(start, start.peer ? [start.port, start.peer] : [start.port]);
  }

  /** Ends the worker, which frees all its memory. */
  override end(cause?: FrameScoreError): void {
    super.end(cause);
    this.#worker.terminate();
  }
}

const MAIN = "./worker/main.js";
