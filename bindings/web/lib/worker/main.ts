// Where every worker starts. Its first message gives it the compiled core and its role.

import { Caller, serve } from "../calls.js";
import type { Violation } from "../results.js";
import { check, initSync } from "./core.js";
import { NetworkHost } from "./network.js";
import { ScorerHost } from "./scorer.js";
import { StreamHost } from "./stream.js";

export interface Hosts {
  scorer: ScorerHost;
  stream: StreamHost;
  network: NetworkHost;
  checker: { check(evidence: string, limits: string): Violation[] };
}

export interface Start {
  module: WebAssembly.Module;
  role: keyof Hosts;
  /** To the page. */
  port: MessagePort;
  /** Between a stream and its network. */
  peer?: MessagePort;
}

const parent = globalThis.process?.getBuiltinModule?.("node:worker_threads").parentPort ?? globalThis;

(parent as EventTarget).addEventListener("message", (event) => {
  const { module, role, port, peer } = (event as MessageEvent<Required<Start>>).data;
  const { memory } = initSync({ module });
  const hosts: { [Role in keyof Hosts]: () => Hosts[Role] } = {
    scorer: () => new ScorerHost(memory),
    stream: () => new StreamHost(memory, new Caller(peer)),
    network: () => new NetworkHost(memory),
    checker: () => ({ check: (evidence, limits) => JSON.parse(check(evidence, limits)) }),
  };
  const host = hosts[role]();
  serve(port, host, role === "scorer");
  if (role === "network") serve(peer, host);
});
