import { intoBlob } from "./bytes";

/** Joins pieces of base64, and unzips them. */
export function inflate(pieces: string[]): Promise<Blob> {
  const zipped = pieces.map((piece) => {
    const text = atob(piece);
    // Several times faster than `Uint8Array.from`, which matters for megabytes.
    const bytes = new Uint8Array(text.length);
    for (let index = 0; index < text.length; index++) bytes[index] = text.charCodeAt(index);
    return intoBlob(bytes);
  });
  return new Response(
    new Blob(zipped).stream().pipeThrough(new DecompressionStream("gzip")),
  ).blob();
}
