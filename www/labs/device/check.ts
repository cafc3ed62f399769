import { LitElement, css, html, nothing } from "lit";
import type { Agreement } from "../../runtime/core-types";
import { DeviceCheck } from "../../runtime/device-check";
import { define } from "../../views/define";
import { plural, short } from "../../views/format";
import { table, tableStyles } from "../../views/table";
import { tokens } from "../../views/theme";
import { onRemoval } from "../common/removal";
import { labStyles } from "../common/styles";

const ratio = new Intl.NumberFormat("en", { maximumSignificantDigits: 2 });
const millionths = (share: number) => ratio.format(share * 1e6);

/** The "Check this device" button, and what it finds. */
@define("wirelab-device-check")
export class DeviceCheckPanel extends LitElement {
  private check?: DeviceCheck;

  static override styles = [
    tokens,
    labStyles,
    tableStyles,
    css`
      :host,
      section {
        display: grid;
        grid-template-columns: minmax(0, 1fr);
        gap: 20px;
      }
      section {
        font:
          14px/1.4 system-ui,
          sans-serif;
        color: var(--wirelab-ink);
        gap: 8px;
      }
      .primary {
        justify-self: start;
        min-width: 150px;
        height: 32px;
      }
      .status p {
        min-height: 0;
      }
      table {
        font-size: 13px;
      }
      h2 {
        font-size: 18px;
        white-space: normal;
      }
      summary {
        cursor: pointer;
      }
    `,
  ];

  constructor() {
    super();
    onRemoval(this, () => this.check?.cancel());
  }

  override render() {
    const { check } = this;
    const running = check?.state === "running";
    const press = ({ detail }: MouseEvent) => {
      if (detail === 2) return;
      if (running) check.cancel();
      else this.check = new DeviceCheck(() => this.requestUpdate());
      this.requestUpdate();
    };
    const done = check ? check.agreements.length + 4 * check.speeds.length : 0;
    const total = check ? check.cases + 4 * check.workloads.length : 0;
    return html`<section>
        <button class="primary" @click=${press}>${running ? "Cancel" : "Check this device"}</button>
        <div class="status" data-state=${check?.state ?? "empty"}>
          <progress aria-label="Checking" max=${total || 1} value=${done}></progress>
          <p class="hint" role="status" aria-live=${running ? "off" : "polite"}>
            ${check ? statusText(check) : "It takes about a minute, and sends nothing anywhere."}
          </p>
        </div>
      </section>
      ${check?.agreements.length ? agreement(check) : nothing}
      ${check?.speeds.length ? speeds(check) : nothing}`;
  }
}

function statusText({ state, error, adapter, agreements, cases, workloads, speeds }: DeviceCheck) {
  if (error) {
    const sentence = error.message.replace(/^./, (first) => first.toUpperCase()).replace(/\.$/, "");
    return html`<span class="problem">${sentence}.</span> Every lab still trains on SIMD.`;
  }
  if (state === "cancelled") return "Cancelled.";
  if (!adapter) return "Looking for a GPU…";
  if (agreements.length < cases) return `Comparing, ${agreements.length} of ${cases} done…`;
  if (state === "running") return `Timing ${workloads[speeds.length]?.name ?? "the engines"}…`;
  if (adapter.software)
    return "This browser has no real GPU, only a program that stands in for one. Auto never uses it, and the dense networks were not timed.";
  return `Checked ${adapter.name || "this browser's GPU"}.`;
}

function agreement({ agreements, cases: all }: DeviceCheck) {
  const failed = agreements.filter(({ passed }) => !passed).length;
  const worst = Math.max(...agreements.map(({ difference }) => difference ?? Infinity));
  const row = ({ network, difference, passed }: Agreement) =>
    html`<tr class=${passed ? "" : "problem"}>
      <th scope="row">${network}</th>
      <td>${difference === null ? "not a number" : millionths(difference)}</td>
      <td>${passed ? "agrees" : "differs"}</td>
    </tr>`;
  const cases = plural(agreements.length, "case");
  return html`<section class="agreement">
    <h2>Does it give the same answers?</h2>
    <p class=${failed ? "problem" : ""}>
      ${
        failed
          ? `No: it differs from SIMD in ${failed} of ${cases}. Keep to the SIMD engine here.`
          : `${agreements.length < all ? `Not known yet: ${agreements.length} of ${all} cases are done.` : "Yes."} In ${cases}, it is within ${millionths(worst)} millionths of SIMD.`
      }
    </p>
    <details ?open=${failed > 0}>
      <summary class="hint">Each case</summary>
      ${table("Each case", ["Network", "Difference, millionths", "Verdict"], agreements.map(row))}
    </details>
  </section>`;
}

function speeds({ workloads, speeds }: DeviceCheck) {
  const rows = speeds.map(
    ({ simd, webgpu }, index) =>
      html`<tr>
        <th scope="row">${workloads[index]?.name}</th>
        <td>${short(simd)}</td>
        <td>${short(webgpu)}</td>
        <td class="own">${ratio.format(webgpu / simd)}×</td>
      </tr>`,
  );
  return html`<section class="speeds">
    <h2>Is it faster? <span class="hint">boards a second</span></h2>
    ${table("Boards a second", ["Training step", "SIMD", "WebGPU", "Ratio"], rows)}
  </section>`;
}
