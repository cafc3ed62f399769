import { Task, initialState } from "@lit/task";
import { css, html } from "lit";
import { NETWORKS } from "../../runtime/core-facts";
import { galleryNetwork } from "../../runtime/gallery";
import type { Network } from "../../runtime/messages";
import { boardView } from "../../views/board";
import { define } from "../../views/define";
import { choicesOf, select } from "../../views/fields";
import { plural } from "../../views/format";
import { answerLook } from "../common/answer-look";
import { Player } from "../common/player";
import { DENSE_GALLERY } from "../common/pretrained";
import { key, outcome } from "../common/grid-pictures";
import { InsidePart } from "./inside-part";

const SIDES = ["left", "right"] as const;
type Side = (typeof SIDES)[number];

/** The gallery's connectedness networks, by name. */
const PRETRAINED = new Map(
  DENSE_GALLERY.map((entry) => {
    const { title, recurrent } = NETWORKS[entry.kind];
    const name = `${title}, ${plural(entry.depth, recurrent ? "step" : "layer")}, pretrained`;
    return [name, entry] as const;
  }),
);

/** Two networks on the lab's board. Drawing on either draws for both. */
@define("wirelab-pair")
export class PairPart extends InsidePart {
  private readonly sides = SIDES.map((side) => ({
    side,
    player: new Player(this, "rule", side),
    pretrained: new Task(this, {
      args: () => [this.seen && PRETRAINED.get(this.chosen(side))] as const,
      task: async ([entry]) =>
        entry ? { entry, network: await galleryNetwork(entry) } : initialState,
    }),
  }));

  static override styles = [
    InsidePart.styles,
    css`
      .two {
        display: grid;
        grid-template-columns: repeat(2, minmax(0, 340px));
        justify-content: center;
        gap: 12px var(--wirelab-gap);
      }
      .two > .key {
        grid-column: 1 / -1;
      }
    `,
  ];

  private get names(): string[] {
    const pretrained = this.settings.experiment.task.kind === "edge" ? PRETRAINED.keys() : [];
    return [...this.networks.map(([name]) => name), ...pretrained];
  }

  /** At first a feedforward network, if there is one, beside a recurrent one that works. */
  private chosen(side: Side): string {
    const { names, networks } = this;
    const works = networks.find(
      ([, { weights, experiment }]) => weights ?? NETWORKS[experiment.net.kind].by_hand,
    )?.[0];
    const usual =
      side === "right"
        ? works
        : (names.find((name) => PRETRAINED.has(name)) ?? names.find((name) => name !== works));
    return (
      names.find((name) => name === this.history.text(`pair.${side}`)) ?? usual ?? names[0] ?? ""
    );
  }

  /** Undefined while a pretrained one loads. */
  private networkOf({
    side,
    pretrained: { value: loaded },
  }: (typeof this.sides)[number]): Network | undefined {
    const name = this.chosen(side);
    if (loaded && loaded.entry === PRETRAINED.get(name)) return loaded.network;
    return this.networks.find(([own]) => own === name)?.[1];
  }

  override willUpdate(): void {
    for (const side of this.seen && this.settings.legend ? this.sides : []) {
      const network = this.networkOf(side);
      if (network) side.player.show(this.subject.drawing.board, { ...network, isLight: false });
    }
  }

  override render() {
    const { legend, history, names } = this;
    if (!this.settings.legend) return html`<p>This task's boards cannot be drawn here.</p>`;
    const hint =
      names.length < 2 ? "Train another network, and choose it in one of the menus." : "";
    const panel = (own: (typeof this.sides)[number]) => {
      const { side, player, pretrained } = own;
      const [name, { shown, error }] = [this.chosen(side), player];
      const view = player.view({
        label: `${name}. ${outcome(shown)}`,
        ...answerLook(legend, player),
        drawing: this.subject.drawing,
        failure: error?.message.startsWith("rows")
          ? html`<p class="hint">Its weights fit only boards of the size that it trained on.</p>`
          : undefined,
      });
      const blank = boardView({ label: `${name}, not loaded yet.`, picture: undefined });
      return html`<section aria-label="The ${side} network">
        ${select(`Network on the ${side}`, "", choicesOf(names), name, history.setter(`pair.${side}`))}
        ${this.networkOf(own) ? [view, player.scrubber(`steps of the ${side} network`)] : blank}
        <p role="status">${this.networkOf(own) && outcome(shown)}</p>
        ${this.fault(pretrained)}
      </section>`;
    };
    return html`<div class="two">
      ${this.sides.map(panel)}
      <p class="hint row key">Draw on either. ${hint} ${key(legend, true)}</p>
    </div>`;
  }
}
