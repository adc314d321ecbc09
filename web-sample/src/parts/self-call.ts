// A WebRTC call between two connections in this page. It has no ICE servers, so it stays on the device.

import type { Losses } from "./lossy.js";
import type { Run } from "./view.js";

export class SelfCall {
  readonly #sender: RTCRtpSender;
  readonly #receiver: RTCRtpReceiver;
  readonly #lossy?: Worker;
  #adjusted: Promise<unknown> = Promise.resolve();

  static async connect(run: Run, track: MediaStreamTrack): Promise<SelfCall> {
    if (typeof RTCPeerConnection === "undefined") throw new Error("This browser has WebRTC turned off.");
    const [near, far] = [new RTCPeerConnection(), new RTCPeerConnection()];
    for (const [end, other] of [
      [near, far],
      [far, near],
    ] as const) {
      run.defer(() => end.close());
      end.onicecandidate = ({ candidate }) => candidate && other.addIceCandidate(candidate);
    }
    const sender = near.addTrack(track);
    let lossy: Worker | undefined;
    if (typeof RTCRtpScriptTransform !== "undefined") {
      lossy = new Worker(new URL("./lossy.ts", import.meta.url), { type: "module" });
      run.defer(() => lossy?.terminate());
      sender.transform = new RTCRtpScriptTransform(lossy);
    }
    const connected = new Promise<void>((resolve, reject) => {
      far.onconnectionstatechange = () => far.connectionState === "connected" && resolve();
      setTimeout(
        reject,
        10_000,
        new Error("The call did not connect. A VPN or a privacy setting may be blocking WebRTC."),
      );
    });
    await near.setLocalDescription();
    await far.setRemoteDescription(near.localDescription as RTCSessionDescription);
    await far.setLocalDescription();
    await near.setRemoteDescription(far.localDescription as RTCSessionDescription);
    await Promise.race([connected, run.stopped]);
    run.signal.throwIfAborted();
    return new SelfCall(sender, far.getReceivers()[0] as RTCRtpReceiver, lossy);
  }

  private constructor(sender: RTCRtpSender, receiver: RTCRtpReceiver, lossy?: Worker) {
    [this.#sender, this.#receiver, this.#lossy] = [sender, receiver, lossy];
  }

  get received(): MediaStreamTrack {
    return this.#receiver.track;
  }

  get canLose(): boolean {
    return this.#lossy !== undefined;
  }

  adjust(bitsPerSecond: number, share: number): void {
    this.#lossy?.postMessage({ share } satisfies Losses);
    // A sender takes one change at a time, and none once the call is over.
    const change = () => {
      const parameters = this.#sender.getParameters();
      for (const encoding of parameters.encodings) encoding.maxBitrate = bitsPerSecond;
      return this.#sender.setParameters(parameters);
    };
    this.#adjusted = this.#adjusted.then(change).catch(() => {});
  }

  lose(millis: number): void {
    this.#lossy?.postMessage({ millis } satisfies Losses);
  }

  async receiverStats(): Promise<RTCInboundRtpStreamStats | undefined> {
    return [...(await this.#receiver.getStats()).values()].find((stats) => stats.type === "inbound-rtp");
  }
}
