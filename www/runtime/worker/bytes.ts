// A worker makes so little garbage that it seldom collects any, so large buffers are freed by hand.

type Bytes = Uint8Array<ArrayBuffer>;

const { port1: drain, port2: nowhere } = new MessageChannel();
nowhere.close();

export function free({ buffer }: ArrayBufferView): void {
  // After `buffer.transfer(0)`, Chromium still holds a buffer that has met any web API.
  drain.postMessage(null, [buffer]);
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
