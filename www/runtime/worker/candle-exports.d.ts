// The generated types are those of the simd module. Candle's has this instead of the GPU's functions.
declare namespace wasm_bindgen {
  class Importance {
    constructor(experiment: unknown, weights?: Float32Array);
    add(images: Uint8Array): unknown;
    free(): void;
  }
}
