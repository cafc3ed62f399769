/** Joins pieces of base64, and unzips them. */
export function inflate(pieces: string[]): Promise<Blob> {
  const zipped = pieces.map((piece) => {
    const text = atob(piece);
    // Several times faster than `Uint8Array.from`, which matters for megabytes.
    return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
  });
  return new Response(
    new Blob(zipped).stream().pipeThrough(new DecompressionStream("gzip")),
  ).blob();
}
