import { home } from "./home";
import { whilePending } from "./pending";
import type { AssetName, Assets, Entry } from "./registry";
import { withTrustedUrl } from "./trusted";

const registry = REGISTRY;
const loading = new Map<AssetName, Promise<unknown>>();

export const mnistChunks = () =>
  Array.from({ length: MNIST_CHUNKS }, (_, index) => `mnist-${index}` as const);

/** Loads a script once, from beside `wirelab.js`. After a failure, the next call tries again. */
export async function loadEntry<Name extends AssetName>(name: Name): Promise<Entry<Name>> {
  if (!registry.entries[name]) {
    const attempt = loading.get(name) ?? registry.imports?.[name]?.() ?? addScript(name);
    loading.set(name, attempt);
    await whilePending(attempt).finally(() => loading.delete(name));
  }
  const entry = registry.entries[name];
  if (entry) return entry;
  const cause = registry.unbuilt
    ? "is still being built. Try again in a few minutes"
    : "is cut off, or is not wirelab's file";
  throw new Error(`wirelab-${name}.js ${cause}.`);
}

export async function loadAsset<Name extends AssetName>(name: Name): Promise<Assets[Name]> {
  return (await loadEntry(name)).asset;
}

/** Loads a large script, and keeps no copy of it if it can be loaded again. */
export async function takeEntry<Name extends AssetName>(name: Name): Promise<Entry<Name>> {
  const stays = registry.entries[name] ?? registry.imports;
  const entry = await loadEntry(name);
  if (!stays) registry.entries[name] = undefined;
  return entry;
}

/** A page that is itself a blob, or an iframe's `srcdoc`, may have no folder. */
function addressOf(file: string): string {
  try {
    return new URL(file, home?.address).href;
  } catch {
    return file;
  }
}

function adviceFor(name: AssetName): string {
  return name.startsWith("mnist")
    ? `No other script holds MNIST. Check the connection, and put all ${MNIST_CHUNKS} wirelab-mnist files from dist/ in that folder.`
    : "Check the connection, and that it is beside wirelab.js. If the host keeps only one script, use wirelab-standalone.js.";
}

function addScript(name: AssetName): Promise<void> {
  return new Promise((resolve, reject) => {
    const script = document.createElement("script");
    const address = addressOf(`wirelab-${name}.js`);
    withTrustedUrl(address, (trusted) => (script.src = trusted));
    script.nonce = home?.nonce ?? "";
    script.onload = () => {
      script.remove();
      resolve();
    };
    script.onerror = () => {
      script.remove();
      reject(new Error(`Could not download ${address}. ${adviceFor(name)}`));
    };
    document.head.append(script);
  });
}
