import { LitElement, css, html, nothing } from "lit";
import { property } from "lit/decorators.js";
import type { Silence, UnitKind } from "../../runtime/core-types";
import type { ImageSet } from "../../runtime/image-sets";
import type { Network, Scenes } from "../../runtime/messages";
import { define } from "../../views/define";
import { type Choices, link, select } from "../../views/fields";
import { count, percent } from "../../views/format";
import { heading } from "../../views/heading";
import type { History } from "../../work/history";
import { Player } from "../common/player";
import { labStyles } from "../common/styles";
import { LOOKS, type Role, shannShape } from "./family";
import { errorText, mean } from "./figures";
import { COLUMNS, type ImageRow, imageRows, imageRowStyles } from "../images/rows";

/** How many test images measure what silencing loses. */
const SAMPLE = 500;

type Board = Scenes["images"]["board"];

/** Each network on the same few images, and SHANN again with some of its units silenced. */
@define("wirelab-reconstructions")
export class Reconstructions extends LitElement {
  @property({ attribute: false }) images!: ImageSet;
  @property({ attribute: false }) drawing?: Uint8Array;
  @property({ attribute: false }) networks: [Role, Network][] = [];
  @property({ attribute: false }) history!: History;
  /** What is said of recorded networks. They have no classifier, and so make no guesses. */
  @property({ attribute: false }) recorded?: string;

  private readonly players = new Map<string, Player<"images">>();
  /** Remade only when its inputs change, since a new board makes a player compute again. */
  private boards?: { inputs: unknown[] } & Record<
    "shown" | "silenced" | "sample" | "silencedSample",
    Board
  >;

  static override styles = [
    labStyles,
    imageRowStyles,
    css`
      :host {
        container-type: normal;
      }
      .silence {
        flex-wrap: wrap;
        min-height: 34px;
      }
      .silence p {
        flex: 1 1 200px;
      }
    `,
  ];

  private get page(): number {
    return this.history.number("page") ?? 0;
  }

  private get chosen(): string {
    return this.history.text("silenced") ?? "";
  }

  private get shann(): Network | undefined {
    return this.networks.find(([role]) => role === "shann")?.[1];
  }

  private silences(): [string, string][] {
    if (!this.shann) return [];
    const [{ width, d_in }, { depth }] = [
      shannShape(this.shann.experiment),
      this.shann.experiment.net,
    ];
    const later = [...(d_in > 0 ? ["shallow"] : []), ...(d_in < width ? ["hierarchical"] : [])];
    return Array.from({ length: depth }, (_, index) => depth - index).flatMap((layer) =>
      (layer === 1 ? ["shallow"] : later).map((kind): [string, string] => [
        `${layer} ${kind}`,
        `Layer ${layer}, ${kind}`,
      ]),
    );
  }

  private get silence(): Silence | undefined {
    if (!this.silences().some(([value]) => value === this.chosen)) return undefined;
    const [layer, units] = this.chosen.split(" ");
    return { layer: Number(layer), units: units as UnitKind };
  }

  private get firstShown(): number {
    return (this.page * (COLUMNS - 1)) % this.images.info.test;
  }

  private player(name: string): Player<"images"> {
    const player = this.players.get(name) ?? new Player(this, "images");
    this.players.set(name, player);
    return player;
  }

  override willUpdate(): void {
    const { images, drawing, firstShown, silence, shann } = this;
    const inputs = [images, drawing, firstShown, silence && this.chosen];
    if (inputs.some((input, index) => input !== this.boards?.inputs[index])) {
      const size = images.info.rows * images.info.columns;
      const tests = images.test.images
        .subarray(firstShown * size)
        .subarray(0, (COLUMNS - 1) * size);
      const shown = new Uint8Array(size + tests.length);
      shown.set(drawing?.length === size ? drawing : []);
      shown.set(tests, size);
      const sameSample = this.boards?.inputs[0] === images && this.boards.inputs[3] === inputs[3];
      const sample = images.test.images.slice(0, SAMPLE * size);
      const samples =
        sameSample && this.boards
          ? this.boards
          : { sample: { images: sample }, silencedSample: { images: sample, silence } };
      this.boards = {
        ...samples,
        inputs,
        shown: { images: shown },
        silenced: { images: shown, silence },
      };
    }
    if (!this.boards) return;
    for (const [role, network] of this.networks) this.player(role).show(this.boards.shown, network);
    for (const name of silence ? (["silenced", "sample", "silencedSample"] as const) : []) {
      this.player(name).show(this.boards[name], shann);
    }
  }

  override render() {
    const { images, silence, firstShown } = this;
    const row = (name: string, look: Pick<ImageRow, "name" | "tone">): ImageRow => {
      const { pixels, guesses } = this.player(name).shown?.overview ?? {};
      return { ...look, pixels, classes: guesses };
    };
    const labels = images.test.labels.subarray(firstShown, firstShown + COLUMNS - 1);
    const rows: ImageRow[] = [
      {
        name: "Image",
        tone: "muted",
        pixels: this.boards?.shown.images,
        classes: [undefined, ...labels],
      },
      ...this.networks.map(([role]) => row(role, LOOKS[role])),
      ...(silence ? [row("silenced", { name: "SHANN, silenced", tone: "ink" })] : []),
    ];
    const choices: Choices = [["", "Silence nothing"], ...this.silences()];
    const failed = this.networks.map(([role]) => this.player(role).error).find(Boolean);
    return html`<section>
      ${heading(
        "Reconstructions",
        this.recorded ?? "and guesses",
        link("Other images", () => this.history.setter("page")(this.page + 1), { look: "hint" }),
      )}
      ${imageRows(images.info, rows, !!this.drawing)}
      <div class="row silence">
        ${select("Silence units of SHANN", "Holds them at zero.", choices, silence ? this.chosen : "", this.history.setter("silenced"))}
        <p class="hint" role="status">
          ${failed ? html`<span class="problem">${failed.message}</span>` : silence ? this.loss() : nothing}
        </p>
      </div>
    </section>`;
  }

  private loss() {
    const [whole, silenced] = ["sample", "silencedSample"].map(
      (name) => this.player(name).shown?.overview,
    );
    if (!whole || !silenced) return nothing;
    const accuracy = ({ guesses }: typeof whole) =>
      percent(
        mean(guesses.map((guess, index) => Number(guess === this.images.test.labels[index]))),
      );
    const guesses =
      whole.guesses.length > 0 ? `, guesses right ${accuracy(whole)} → ${accuracy(silenced)}` : "";
    return `On ${count(whole.errors.length)} test images: error ${errorText(mean(whole.errors))} → ${errorText(mean(silenced.errors))}${guesses}.`;
  }
}
