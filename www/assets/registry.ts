// Where wirelab's scripts leave what they bring. It is global so that a script can arrive in any
// way: by a tag, by a bundler's import, or inline in one self-contained file.

/** A worker's whole source, and its wasm in base64: gzipped, or else packed with LZMA. */
interface WasmModule {
  source: string;
  wasm: string;
  isLzma: boolean;
}

export type ModuleName = "viewer" | "simd" | "candle";

/** `wirelab.js` brings the viewer and the page. Each of the rest is in `wirelab-NAME.js`.
 * A folder that brings an asset of its own adds it to this interface. */
export interface Assets extends Record<ModuleName, WasmModule> {
  /** The element and its labs, which only need to be run. */
  page: null;
  /** `labs/later.ts`, which can be imported once this has loaded. */
  labs: unknown;
  /** The site's Results page and its check of homework, which only need to be run. */
  results: null;
  check: null;
  /** The licences of all that is bundled. */
  notices: string;
  /** A checkpoint, gzipped and in base64. */
  [network: `gallery-${string}`]: string;
  /** A piece of the packed images, gzipped and in base64. */
  [chunk: `mnist-${number}`]: string;
}

export type AssetName = keyof Assets;

export interface Entry<Name extends AssetName> {
  asset: Assets[Name];
  /** The script as a function, whose text can be written out again. */
  source: () => void;
}

interface Registry {
  entries: { [Name in AssetName]?: Entry<Name> };
  /** Set by a script that stands in for a part which a first build has yet to make. */
  unbuilt?: true;
  /** Under the ES module, how each asset is fetched. */
  imports?: Partial<Record<AssetName, () => Promise<unknown>>>;
}

declare global {
  /** Put in by the bundler. */
  const REGISTRY: Registry;
  const MNIST_CHUNKS: number;
}
