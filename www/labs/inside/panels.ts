// The panels that look inside a grid lab's network. Their code is loaded when one is opened.
import { Task } from "@lit/task";
import { html, nothing } from "lit";
import type { AssetName } from "../../assets/registry";
import type { Experiment } from "../../runtime/core-types";
import { galleryAsset } from "../../runtime/gallery";
import { type BoardText, type Network, asError } from "../../runtime/messages";
import type { BoardLook } from "../../views/board";
import { button } from "../../views/fields";
import type { Change } from "../../work/state";
import type { PanelLab, Panels } from "../common/panel-lab";
import { DENSE_GALLERY } from "../common/pretrained";
import type { Training } from "../common/training";
import { later } from "../load-later";

/** What a lab lets those panels study. */
export interface Subject {
  training: Training;
  drawing: NonNullable<BoardLook["drawing"]> & { board: BoardText };
  /** The lab's own network, and then any other that it has besides its runs. */
  networks: [name: string, Network][];
}

const NAMES = {
  table: "Read its rule",
  population: "Record and silence its units",
  rewire: "Compare wirings",
  pair: "Two side by side",
};

export type PartName = keyof typeof NAMES;

/** What those panels can load. Two side by side offers the gallery's dense networks. */
export function insideAssets(lab: PanelLab): AssetName[] {
  if (lab.settings.now.experiment.task.kind !== "edge") return [];
  const dense = lab.shows("inside", "pair") ? DENSE_GALLERY : [];
  return ["run-reach", ...dense.map(galleryAsset)];
}

/** For an edit of the wiring: until a run is made, the one before the first edit is "the last". */
export function notingWiring({ lab }: Training, { net, train, task }: Experiment): Change {
  const name = `wiring.${task.kind}`;
  return { view: { [name]: lab.history.text(name) ?? JSON.stringify({ net, train }) } };
}

/** A whole lab has a row of buttons that opens one at a time. A figure has those that `show` names. */
export function insidePanels(
  training: Training,
  subject: () => Omit<Subject, "training">,
  names = Object.keys(NAMES) as PartName[],
): Panels {
  const { lab } = training;
  const isOpen = (name: PartName) =>
    lab.show?.includes(name) || (lab.shows("inside") && lab.history.text("inside") === name);
  const parts = new Task(lab, {
    args: () => [names.filter(isOpen).join()],
    task: async ([open]) => (open ? (await later()).PARTS : undefined),
  });
  const part = (name: PartName) =>
    parts.value?.[name](lab.history, { training, ...subject() }) ??
    html`<section class="inside hint" role="status">
      ${parts.error ? [asError(parts.error).message, button("Try again", () => parts.run())] : "Loading…"}
    </section>`;
  // The row is often at the foot of the window, and its panel would open out of sight.
  const flip = (name: PartName, { target }: Event) => {
    const opens = !isOpen(name);
    lab.history.look({ inside: opens ? name : undefined });
    const row = target as Element;
    const isLow = row.getBoundingClientRect().bottom > innerHeight - 240;
    if (opens && isLow) void lab.updateComplete.then(() => row.scrollIntoView({ block: "center" }));
  };
  const toggle = (name: PartName) =>
    html`<button aria-expanded=${isOpen(name)} @click=${(event: Event) => flip(name, event)}>
      ${NAMES[name]}
    </button>`;
  const row = () => [
    html`<section class="inside" aria-label="Look inside">
      <h2>Look inside</h2>
      ${names.map(toggle)}
    </section>`,
    names.filter((name) => isOpen(name) && !lab.show?.includes(name)).map(part),
  ];
  const named = names.map((name): [string, Panels[string]] => [
    name,
    [4, () => (lab.show ? part(name) : nothing)],
  ]);
  return { inside: [0, row], ...Object.fromEntries(named) };
}
