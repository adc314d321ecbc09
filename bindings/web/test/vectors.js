// Scores the vectors that Rust, Kotlin and Swift share, in Node or in a page. `read` gives a file's bytes.

function numbers(value) {
  return typeof value === "object" ? Object.values(value ?? {}).flatMap(numbers) : [Number(value)];
}

/** Returns how many cases there are for the default model, and the largest difference in any. */
export async function compareVectors({ FrameScorer }, read) {
  const cases = JSON.parse(new TextDecoder().decode(await read("vectors.json"))).filter((it) => !it.model);
  const part = (box) => (box ? { x: box[0], y: box[1], width: box[2], height: box[3] } : undefined);
  let worst = 0;
  for (const it of cases) {
    const files = await Promise.all(it.planes.map(({ file }) => read(file)));
    const planes = it.planes.map((plane, index) => ({
      offset: files.slice(0, index).reduce((sum, bytes) => sum + bytes.byteLength, 0),
      stride: plane.row_stride,
      pixelStride: plane.pixel_stride,
    }));
    const frame = {
      width: it.width,
      height: it.height,
      data: new Uint8Array(await new Blob(files).arrayBuffer()),
      format: it.format.replace("F32", "_f32").toLowerCase(),
      planes,
    };
    const color = {
      matrix: it.matrix.toLowerCase(),
      fullRange: it.range === "Full",
      transfer: it.transfer.toLowerCase(),
    };
    const display = it.display && { width: it.display[0], height: it.display[1] };
    const scorer = await FrameScorer.open({ display, ignore: it.ignore.map(part), tiles: it.tiles });
    const geometry = { crop: part(it.crop), region: part(it.region), rotation: it.rotation, mirror: it.mirror };
    const score = await scorer.score(frame, { ...geometry, color }).finally(() => scorer.close());
    const expected = { ...it.expected, isBlank: it.expected.flags.includes("blank") };
    const [ours, theirs] = [score, expected].map(({ quality, isBlank, defects, areas, tiles }) =>
      numbers([
        quality,
        isBlank,
        ...[defects, areas, tiles].map((of) =>
          Object.entries(of ?? {})
            .sort()
            .map(([, v]) => v),
        ),
      ]),
    );
    if (ours.length !== theirs.length) throw new Error(`${it.name} has other fields`);
    worst = Math.max(worst, ...ours.map((value, index) => Math.abs(value - theirs[index])));
  }
  return { cases: cases.length, worst };
}
