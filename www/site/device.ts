// The Check this device page.
import { html } from "lit";
import "../labs/device/check";

declare module "../assets/registry" {
  interface Assets {
    device: { devicePage: typeof devicePage };
  }
}

export const devicePage = html`<article class="alone">
  <h1>Can this device's GPU train these networks?</h1>
  <p class="lead">
    The check trains every kind of network on the GPU and on the CPU, compares their outputs,
    gradients and weights, and then times both.
  </p>
  <wirelab-device-check></wirelab-device-check>
  <h2>Choosing an engine</h2>
  <p>
    Each lab has an Engine under More settings. <b>SIMD</b> runs on the CPU, and gives the same bits
    on every machine. <b>WebGPU</b> is meant for dense networks and large boards; its last digits
    depend on the device. <b>Auto</b> times both for a moment, and takes the GPU only if it is
    clearly faster. If the GPU fails, the run goes on from its last snapshot on SIMD, and says so.
  </p>
</article>`;
