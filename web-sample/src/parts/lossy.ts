// A worker between the call's encoder and its network, which throws encoded frames away.

/** A `share` of frames from now on, or all for some `millis`. */
export interface Losses {
  share?: number;
  millis?: number;
}

let [share, until] = [0, 0];

addEventListener("message", ({ data }: MessageEvent<Losses>) => {
  share = data.share ?? share;
  if (data.millis) until = performance.now() + data.millis;
});

addEventListener("rtctransform", (event) => {
  const { readable, writable } = (event as Event & { transformer: ReadableWritablePair }).transformer;
  const lossy = new TransformStream({
    transform(frame, next) {
      if (performance.now() >= until && Math.random() >= share) next.enqueue(frame);
    },
  });
  readable.pipeThrough(lossy).pipeTo(writable);
});
