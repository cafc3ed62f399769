export function fromBase64(piece: string): Uint8Array<ArrayBuffer> {
  const text = atob(piece);
  // Several times faster than `Uint8Array.from`, which matters for megabytes.
  return new Uint8Array(text.length).map((_, index) => text.charCodeAt(index));
}

/** Joins pieces of base64, and unzips them. */
export function inflate(pieces: string[]): Promise<Blob> {
  const zipped = new Blob(pieces.map(fromBase64));
  return new Response(zipped.stream().pipeThrough(new DecompressionStream("gzip"))).blob();
}

export function toBase64(bytes: Uint8Array): string {
  const PIECE = 1 << 14;
  const piece = (_: unknown, index: number) =>
    String.fromCharCode(...bytes.subarray(index * PIECE, (index + 1) * PIECE));
  return btoa(Array.from({ length: Math.ceil(bytes.length / PIECE) }, piece).join(""));
}
