// Calling an object's methods across a message port.

import { closed, FrameScoreError, toError } from "./error.js";

/** One without an `id` wants no reply. */
type Request = { id?: number; method: string; args: unknown[] };
type Reply = { id: number; value?: unknown; error?: Pick<FrameScoreError, "kind" | "message"> };
type Method = (...args: never[]) => unknown;
type Methods<T> = { [K in keyof T as T[K] extends Method ? K : never]: Extract<T[K], Method> };

/** In Node, a port that is not referenced lets the process end. */
type Port = MessagePort & { ref?(): void; unref?(): void };

export class Caller<T> {
  readonly #port: Port;
  readonly #waiting = new Map<number, { resolve(value: never): void; reject(error: Error): void }>();
  #calls = 0;
  #ended?: FrameScoreError;

  constructor(port: Port) {
    this.#port = port;
    port.onmessage = ({ data: { id, value, error } }: MessageEvent<Reply>) => {
      const call = this.#waiting.get(id);
      this.#waiting.delete(id);
      if (this.#waiting.size === 0) port.unref?.();
      if (error) call?.reject(new FrameScoreError(error.kind, error.message));
      else call?.resolve(value as never);
    };
  }

  call<K extends keyof Methods<T>>(
    method: K,
    args: Parameters<Methods<T>[K]>,
    transfer: Transferable[] = [],
  ): Promise<Awaited<ReturnType<Methods<T>[K]>>> {
    return new Promise((resolve, reject) => {
      if (this.#ended) throw this.#ended;
      const id = this.#calls++;
      this.#port.postMessage({ id, method, args }, transfer);
      this.#waiting.set(id, { resolve, reject });
      this.#port.ref?.();
    });
  }

  /** A call whose outcome does not matter. A reply would cost the page as much again. */
  tell<K extends keyof Methods<T>>(method: K, args: Parameters<Methods<T>[K]>): void {
    if (!this.#ended) this.#port.postMessage({ method, args });
  }

  /** Fails the calls that wait, and all later ones. */
  end(cause = closed()): void {
    this.#ended ??= cause;
    for (const call of this.#waiting.values()) call.reject(cause);
    this.#waiting.clear();
    this.#port.close();
  }
}

/** Answers a `Caller`. Calls start in the order in which they were made; `inTurn`, each when the last is over. */
export function serve(port: MessagePort, host: object, inTurn = false): void {
  const answer = async ({ id, method, args }: Request) => {
    try {
      const value: unknown = await Reflect.apply(Reflect.get(host, method), host, args);
      if (id !== undefined) port.postMessage({ id, value });
    } catch (thrown) {
      const { kind, message } = toError(thrown);
      if (id !== undefined) port.postMessage({ id, error: { kind, message } });
    }
  };
  let last = Promise.resolve();
  port.onmessage = ({ data }: MessageEvent<Request>) => {
    last = inTurn ? last.then(() => answer(data)) : answer(data);
  };
}
