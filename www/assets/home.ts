// Where this script came from. That is only known while it first runs: later, the page may have
// moved to another folder without loading again.

function ownAddress(): string {
  // A module has no `currentScript`, and a classic script no `import.meta`, but both have a stack.
  const [, inStack] = /((?:https?|file):\/\/.+?):\d+:\d+\)?$/m.exec(new Error().stack ?? "") ?? [];
  const { src = "" } = (document.currentScript ?? {}) as Partial<HTMLScriptElement>;
  // An inlined script's neighbours can only be the page's.
  if (document.currentScript && !/^(https?|file):/.test(src)) return document.baseURI;
  return inStack ?? (src || document.baseURI);
}

function find() {
  const address = ownAddress();
  const tag = document.currentScript ?? [...document.scripts].find(({ src }) => src === address);
  return { address, nonce: tag?.nonce ?? "" };
}

/** Undefined under Node. */
export const home = "document" in globalThis ? find() : undefined;
