/** Red, green, blue and alpha, each up to 255. */
export function channels(colour: string): number[] {
  if (colour.startsWith("rgb")) {
    const [red = 0, green = 0, blue = 0, alpha = 1] = colour.match(/[\d.]+/g)?.map(Number) ?? [];
    return [red, green, blue, 255 * alpha];
  }
  if (/^#[\da-f]{6}$/i.test(colour))
    return [...[1, 3, 5].map((at) => parseInt(colour.slice(at, at + 2), 16)), 255];
  // A canvas reads the other notations, such as `oklch()`. Privacy settings may blur its answer.
  const pen = document.createElement("canvas").getContext("2d", { willReadFrequently: true });
  if (!pen) return [];
  pen.fillStyle = colour;
  pen.fillRect(0, 0, 1, 1);
  return [...pen.getImageData(0, 0, 1, 1).data];
}
