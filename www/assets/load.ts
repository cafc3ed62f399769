import type { Assets, AssetScript } from "./deliver";

// Only known while this script first runs.
const home = (document.currentScript as HTMLScriptElement | null)?.src || document.baseURI;
const loading = new Map<keyof Assets, Promise<unknown>>();

/** Loads an asset once, from beside `wirelab.js`. After a failure, the next call tries again. */
export function loadAsset<Name extends keyof Assets>(name: Name): Promise<Assets[Name]> {
  if (!loading.has(name)) {
    const attempt = addScript(name);
    attempt.catch(() => loading.delete(name));
    loading.set(name, attempt);
  }
  return loading.get(name) as Promise<Assets[Name]>;
}

function addScript<Name extends keyof Assets>(name: Name): Promise<Assets[Name]> {
  return new Promise((resolve, reject) => {
    const script: AssetScript<Name> = document.createElement("script");
    script.src = new URL(`wirelab-${name}.js`, home).href;
    script.onload = script.onerror = () => {
      script.remove();
      if (script.asset) resolve(script.asset);
      else reject(new Error(`Could not load ${script.src}. It must be beside wirelab.js.`));
    };
    document.head.append(script);
  });
}
