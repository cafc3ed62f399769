// A worker makes so little garbage that it seldom collects any, so large buffers are freed by hand.

type Bytes = Uint8Array<ArrayBuffer>;

export function free({ buffer }: ArrayBufferView): void {
  // The oldest supported browsers have no `transfer`, and wait for the collector.
  (buffer as Partial<ArrayBuffer>).transfer?.(0);
}

/** Lends `use` a blob's bytes, which it must not keep. */
export async function withBytes<T>(blob: Blob, use: (bytes: Bytes) => T): Promise<T> {
  const bytes = new Uint8Array(await blob.arrayBuffer());
  try {
    return use(bytes);
  } finally {
    free(bytes);
  }
}

/** The bytes are gone afterwards. */
export function intoBlob(bytes: Bytes): Blob {
  const blob = new Blob([bytes]);
  free(bytes);
  return blob;
}
