// The browser and the web server that the tests and the benchmark share.
import { chromium } from "playwright-core";
import { preview } from "vite";

/** With these, it asks the network for nothing of its own. */
export const QUIET_CHROMIUM = [
  "--disable-quic",
  "--disable-background-networking",
  "--disable-component-update",
  "--disable-sync",
];

/** With `webgpu`, a page has an adapter: SwiftShader, which runs on the CPU. */
export async function launch({ webgpu = false } = {}) {
  return chromium.launch({
    // The shell has none of a browser's own windows to draw, so each page takes a third less.
    executablePath: (!webgpu && process.env.CHROMIUM_SHELL) || process.env.CHROMIUM,
    args: [webgpu ? "--enable-unsafe-webgpu" : "--disable-gpu", ...QUIET_CHROMIUM],
  });
}

/** Serves `dist/` on a free port. */
export async function serve() {
  const server = await preview({ logLevel: "silent", preview: { host: "127.0.0.1", port: 0 } });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
