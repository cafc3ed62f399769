// The package gives its source as its types, and that does not pass this project's stricter checks.
export function decompress(data: Uint8Array): Uint8Array<ArrayBuffer>;
