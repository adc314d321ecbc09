import type { Thumbnail } from "framescore";

/** Shows a thumbnail as a JPEG, which frees the one that the image showed before. */
export async function showThumbnail(image: HTMLImageElement, { data, width, height }: Thumbnail): Promise<void> {
  const canvas = new OffscreenCanvas(width, height);
  canvas.getContext("2d")?.putImageData(new ImageData(data, width, height), 0, 0);
  const jpeg = await canvas.convertToBlob({ type: "image/jpeg", quality: 0.95 });
  URL.revokeObjectURL(image.src);
  image.src = URL.createObjectURL(jpeg);
}
