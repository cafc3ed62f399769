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

/** Loads an asset, and keeps no copy of it. */
export function addScript<Name extends keyof Assets>(name: Name): Promise<Assets[Name]> {
  return new Promise((resolve, reject) => {
    const script: AssetScript<Name> = document.createElement("script");
    script.src = new URL(`wirelab-${name}.js`, home).href;
    script.onload = script.onerror = (event) => {
      script.remove();
      if (script.asset) resolve(script.asset);
      else if (typeof event !== "string" && event.type === "load")
        reject(new Error(`${script.src} is cut off, or is not wirelab's file.`));
      else
        reject(
          new Error(
            `Could not download ${script.src}. Check the connection, and that it is beside wirelab.js.`,
          ),
        );
    };
    document.head.append(script);
  });
}
