import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Population } from "../../runtime/core-types";
import { asError } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import type { Chart, Line } from "../../views/chart";
import { define } from "../../views/define";
import { type Field, control, link } from "../../views/fields";
import { count, decimal, percent, plural } from "../../views/format";
import { subheading } from "../../views/heading";
import type { Cell, Picture } from "../../views/picture";
import type { Tone } from "../../views/theme";
import { download } from "../../work/disk";
import { answerLook } from "../common/answer-look";
import { SymbolBrush, blankRows } from "../common/drawing";
import { Player, type Shown } from "../common/player";
import { shapeOf } from "../common/rows";
import { boardPicture, hasWalls, outcome } from "../common/grid-pictures";
import { InsidePart } from "./inside-part";

const SILENCED: Cell = { tone: "ink", mark: "cross" };
const COMPONENT_TONES: Tone[] = ["ink", "path", "stray"];
const NOISE: Field = {
  label: "Noise",
  hint: "Its standard deviation, in hundredths of a unit's value.",
  slider: [0, 100],
};

@define("wirelab-population")
export class PopulationPart extends InsidePart {
  @state() private problem?: string;
  private readonly player = new Player(this, "activity", "population");
  private readonly brush = new SymbolBrush();
  private readonly drawing = {
    press: ({ detail }: CustomEvent<number>) => {
      this.history.edit({ boards: { lesion: this.brush.press(this.lesion, detail) } });
      this.player.seek();
    },
    sweep: ({ detail }: CustomEvent<number[]>) =>
      this.history.amend({ boards: { lesion: this.brush.sweep(this.lesion, detail) } }),
  };

  static override styles = [
    InsidePart.styles,
    css`
      .scale span {
        flex: 1;
        height: 8px;
        background: linear-gradient(
          90deg,
          var(--wirelab-path),
          color-mix(in srgb, var(--wirelab-path) 15%, var(--wirelab-board))
        );
      }
      .ends {
        justify-content: space-between;
      }
      .tools {
        flex-wrap: wrap;
        gap: 4px 16px;
        margin-bottom: 4px;
      }
      .tools .grow {
        flex: 0 1 160px;
      }
      wirelab-chart {
        height: 262px;
      }
    `,
  ];

  /** `#` is silenced. One that was painted on a board of another size is set aside. */
  private get lesion() {
    const [{ rows, columns }, { lesion }] = [
      shapeOf(this.subject.drawing.board.rows),
      this.history.now.boards,
    ];
    const fits = lesion?.rows.length === rows && lesion.rows[0]?.length === columns;
    return fits
      ? lesion
      : this.keep("blank", [rows, columns], () => ({ rows: blankRows(rows, columns) }));
  }

  private get noise(): number {
    return Math.min(100, this.history.number("noise") ?? 0);
  }

  private get preparation() {
    const [{ board }, { lesion, noise }] = [this.subject.drawing, this];
    const silenced = () => Array.from(lesion.rows.join("").matchAll(/#/g), ({ index }) => index);
    return this.keep("board", [board, lesion, noise], () => ({
      board,
      silenced: silenced(),
      noise: noise / 100,
    }));
  }

  override willUpdate(): void {
    if (this.seen) this.player.show(this.preparation, this.network);
  }

  private async save(form: "npy" | "csv"): Promise<void> {
    try {
      this.problem = undefined;
      download(
        `activity.${form}`,
        await analyst().call((api) => api.activityFile(this.network, this.preparation, form)),
      );
    } catch (thrown) {
      this.problem = `Not saved: ${asError(thrown).message}.`;
    }
  }

  override render() {
    const { player, legend, history, noise, preparation } = this;
    const [{ shown }, look] = [player, answerLook(legend, player)];
    const draw = (shown: Shown<"activity">): Picture => {
      const [picture, lost] = [look.draw(shown), new Set(shown.board.silenced)];
      return { ...picture, cell: (pixel) => (lost.has(pixel) ? SILENCED : picture.cell(pixel)) };
    };
    const view = player.view({
      label: `The units, of which ${count(preparation.silenced.length)} are silenced. ${outcome(shown)}`,
      ...{ ...look, draw, drawing: this.drawing },
      describe: (shown, pixel) =>
        shown.board.silenced?.includes(pixel) ? "silenced" : look.describe(shown, pixel),
    });
    const heal = link("Restore all units", () => history.edit({ boards: { lesion: undefined } }), {
      disabled: preparation.silenced.length === 0,
    });
    const forms = (["npy", "csv"] as const).map((form) =>
      link(`Save activity.${form}`, () => this.save(form)),
    );
    return html`<div class="row tools hint">
        ${this.networkMenu()}
        <label class="row"
          >Noise ${control(NOISE, noise, history.setter("noise", true))}
          ${(noise / 100).toFixed(2)}</label
        >
        ${heal} ${shown?.overview ? forms : nothing}
        ${this.problem ? html`<span class="problem" role="alert">${this.problem}</span>` : nothing}
      </div>
      <div class="panels">
        <section class="board" aria-label="Silencing">
          ${subheading("Its units", "paint to silence them")} ${view}
          ${player.scrubber("steps of the units")}
          <p role="status">${outcome(shown)}</p>
        </section>
        ${shown?.overview ? this.recordings(shown, shown.overview) : shown && html`<p class="hint wide">Only a recurrent layer of pixels has the same units at every step, to record from.</p>`}
      </div>`;
  }

  private recordings({ board: { board }, frame }: Shown<"activity">, population: Population) {
    const { latencies, steps, raster } = population;
    const [plain, pixels] = [boardPicture(this.legend, board), board.rows.join("").length];
    const latest = latencies.slice(0, pixels).reduce((a, b) => Math.max(a, b), 0);
    const cell = (pixel: number): Cell | undefined => {
      const [latency, own] = [pixel < pixels && latencies[pixel], plain.cell(pixel)];
      // Grey walls could be taken for late units.
      if (own?.tone === "on" && hasWalls(this.legend)) return { tone: "paper" };
      return latency ? { tone: "path", strength: 1 - (0.85 * (latency - 1)) / latest } : own;
    };
    const changing = plural(latencies.filter(Boolean).length, "unit");
    return html`<section class="board" aria-label="Latency">
        ${subheading("Latency", "when each first flips")}
        <wirelab-picture
          label="Latency: ${changing} flip, the last pixel at step ${latest}."
          .picture=${guard([population], () => ({ ...plain, cell }))}
        ></wirelab-picture>
        <p class="hint row scale">
          ${latest ? html`step 1<span></span>${count(latest)}` : "No unit flips."}
        </p>
      </section>
      <section class="board" aria-label="Raster">
        ${subheading("Raster", "a row a unit, by latency")}
        <wirelab-picture
          label="A raster of ${raster.length} of the ${changing} that flip."
          .picture=${guard([population], () => rasterPicture(population))}
        ></wirelab-picture>
        <p class="hint row ends">
          <span>step 0</span><span>${raster.length} of ${changing}</span
          ><span>${count(steps.at(-1) ?? 0)}</span>
        </p>
      </section>
      <section aria-label="Principal components">
        ${subheading("Principal components")}
        <wirelab-chart .chart=${componentsChart(population, frame.step)}></wirelab-chart>
        <p class="hint">
          The patterns of activity that vary most, each with its share of the variance.
        </p>
      </section>`;
  }
}

/** It is stretched to a square, however few its units or steps. */
function rasterPicture({ raster, steps }: Population): Picture {
  const side = 120;
  const cell = (pixel: number): Cell => {
    const row = raster[Math.floor((Math.floor(pixel / side) * raster.length) / side)];
    return {
      tone: "path",
      strength: (row?.[Math.floor(((pixel % side) * steps.length) / side)] ?? 0) / 255,
    };
  };
  return { rows: side, columns: side, cell, seamless: true };
}

function componentsChart({ components, steps }: Population, cursor: number): Chart {
  const lines = components.map(({ share, scores }, index): Line => ({
    tone: COMPONENT_TONES[index] ?? "muted",
    label: percent(Number(share.toPrecision(2))),
    points: scores.map((score, at) => [steps[at] ?? 0, score]),
    bare: true,
  }));
  const most = Math.max(1, ...components.flatMap(({ scores }) => scores.map(Math.abs)));
  return {
    x: { label: "Step", domain: [0, steps.at(-1) || 1], format: count },
    y: {
      label: "Score",
      domain: [-most, most],
      format: (value) => (Number.isInteger(value) ? count(value) : decimal(value)),
    },
    ...{ lines, levels: [], cursor, labelRoom: 44 },
    summary: `The first components have ${lines.map(({ label }) => label).join(", ") || "none"} of the variance.`,
  };
}
