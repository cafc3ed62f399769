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

/**
 * The first line is Chromium's own toolbar, which it would draw as a page for every test, at most of
 * a second each. The flag replaces Playwright's, so the other lines repeat what that turns off.
 */
const UNUSED_FEATURES = `
  WebUIOmniboxPopup WebUIOmniboxAimPopup WebUIOmniboxFullPopup PreloadTopChromeWebUI InitialWebUI WebUIReloadButton SpareRendererForSitePerProcess
  AvoidUnnecessaryBeforeUnloadCheckSync DestroyProfileOnBrowserClose HttpsUpgrades HttpsFirstBalancedModeAutoEnable
  LensOverlay MediaRouter PaintHolding SuppressFullscreenFromUnfocusedView ThirdPartyStoragePartitioning
  AvoidCorsURLLoaderRestartOnRedirect OptimizationHints NetworkTimeServiceQuerying AimEnabled PreconnectToSearch
`.match(/\w+/g);

/** With `webgpu`, a page has an adapter: SwiftShader, which runs on the CPU. */
export async function launch({ webgpu = false } = {}) {
  return chromium.launch({
    executablePath: process.env.CHROMIUM,
    args: [
      webgpu ? "--enable-unsafe-webgpu" : "--disable-gpu",
      `--disable-features=${UNUSED_FEATURES.join()}`,
      ...QUIET_CHROMIUM,
    ],
  });
}

/** Serves `dist/` on a free port. */
export async function serve() {
  const server = await preview({ logLevel: "silent", preview: { host: "127.0.0.1", port: 0 } });
  return { url: server.resolvedUrls.local[0], close: () => server.close() };
}
