// The reader's own task: from a file, or from a handful of boards drawn with their answers.
import { html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import type { Example, Experiment, Legend } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import { packFiles } from "../../runtime/own-data";
import { asError } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import { emit } from "../../views/define";
import { button, link, tick } from "../../views/fields";
import { pickFiles } from "../../work/disk";
import { DRAWN } from "../../work/packing";
import { type Change, dataOf } from "../../work/state";
import { SymbolBrush, blankRows } from "../common/drawing";
import type { PanelLab } from "../common/panel-lab";
import { columnsOf } from "../common/rows";
import { boardPicture, describePixel } from "../common/grid-pictures";

type Drawn = Required<Example>;

const SIDE = 9;
const MOST_EXAMPLES = 24;

export const DRAWN_LEGEND: Legend = {
  kinds: [
    [".", "blank"],
    ["#", "ink"],
    ["A", "a seed"],
  ],
  unique: "",
  marks: "o",
  is_one_row: false,
};

/** To start from: each dot marks its whole row and column. */
export const STARTERS: Drawn[] = [[11, 60], [40], [7, 28, 66], [20, 23, 72], [48, 15]].map(
  (dots) => {
    const grid = (mark: string, has: (row: number, column: number, dot: number) => boolean) =>
      blankRows(SIDE).map((text, row) =>
        text.replace(/./g, (blank, column: number) =>
          dots.some((dot) => has(row, column, dot)) ? mark : blank,
        ),
      );
    return {
      rows: grid("#", (row, column, dot) => dot === row * SIDE + column),
      answer: grid(
        "o",
        (row, column, dot) => Math.floor(dot / SIDE) === row || dot % SIDE === column,
      ),
    };
  },
);

/** A larger board made of an example: once in its middle, or over and over. */
export function enlarged({ rows }: Example, side: number, isTiled: boolean): Example {
  const [height, width] = [rows.length, columnsOf(rows)];
  const [top, left] = isTiled ? [0, 0] : [(side - height) >> 1, (side - width) >> 1];
  const symbol = (row: number, column: number) =>
    (isTiled ? rows[row % height]?.[column % width] : rows[row - top]?.[column - left]) ?? ".";
  const blank = blankRows(height === 1 ? 1 : side, side);
  return {
    rows: blank.map((text, row) => text.replace(/./g, (_, column: number) => symbol(row, column))),
  };
}

export const isFromFile = (experiment: Experiment) =>
  dataOf(experiment)?.name.includes(DRAWN) === false;

export class OwnTask {
  private problem?: { message: string; of: unknown };
  private readonly brushes = {
    rows: new SymbolBrush(() => ({
      ink: this.lab.history.text("tool") === "A" ? "A" : "#",
      blank: ".",
      pieces: "",
    })),
    answer: new SymbolBrush(() => ({ ink: "o", blank: ".", pieces: "" })),
  };

  constructor(private readonly lab: PanelLab) {}

  /** Undefined if the task is from a file, or is not the reader's own. */
  get drawn(): Drawn[] | undefined {
    const { experiment } = this.lab.settings.now;
    return experiment.task.kind === "own" && !isFromFile(experiment)
      ? this.lab.history.now.examples
      : undefined;
  }

  private get index(): number {
    return Math.min(this.lab.history.number("example") ?? 0, (this.drawn?.length ?? 1) - 1);
  }

  get chosen(): Drawn | undefined {
    return this.drawn?.[this.index];
  }

  /** Makes these files the task. */
  async open(files: File[], more: Change = {}): Promise<void> {
    const { settings, history } = this.lab;
    const { experiment: now } = await settings.settled();
    const blank =
      now.task.kind === "own"
        ? ({ ...now, task: { kind: "own", data: null } } as Experiment)
        : "rule/own";
    const { experiment, data, summary } = await packFiles(blank, files);
    const refusal = await settings.replace(await describe(experiment), {
      data: [{ ...data, summary }, ...history.now.data],
      view: { run: undefined },
      ...more,
    });
    if (refusal) throw new Error(refusal);
  }

  /** Turns the drawn examples into the task's data, and says whether they would do. */
  async prepare(): Promise<boolean> {
    const [{ drawn }, { history, settings }] = [this, this.lab];
    const isPacked = settings.now.legend && !history.flag("redrawn") && history.now.data.length > 0;
    if (!drawn || isPacked) return true;
    try {
      const texts = await analyst().call((api) =>
        api.drawnFiles(drawn, history.flag("turned", true)),
      );
      const files = [DRAWN, "test.jsonl"].map(
        (name, index) => new File([texts[index] ?? ""], name),
      );
      await this.open(files, { examples: drawn, view: { redrawn: undefined } });
      return true;
    } catch (thrown) {
      this.problem = {
        message: `Not trained: ${asError(thrown)
          .message.replace(
            /^examples: there are \d+, and it takes (\d+)/,
            "it takes at least $1 examples",
          )
          .replace(/\.?$/, ".")}`,
        of: drawn,
      };
      this.lab.requestUpdate();
      return false;
    }
  }

  /** What the status says of the examples. */
  hint() {
    const { drawn, problem, lab } = this;
    if (problem && problem.of === drawn)
      return html`<span class="problem">${problem.message}</span>`;
    const isStale = drawn && lab.history.flag("redrawn") && lab.settings.now.legend;
    return isStale ? html`<b>The examples have changed: train again.</b>` : nothing;
  }

  private change(examples: Drawn[], example = this.index, how: "edit" | "amend" = "edit"): void {
    this.lab.history[how]({ examples, view: { example, redrawn: true } });
  }

  /** `verdict` is what the network makes of the chosen example. */
  editor(verdict: string) {
    const { drawn = [], chosen, index, lab } = this;
    if (!chosen) return nothing;
    const stroke = (
      part: keyof Drawn,
      how: "edit" | "amend",
      draw: (board: Example) => Example,
    ) => {
      const { drawn = [], chosen: now = chosen } = this;
      this.change(
        drawn.with(index, { ...now, [part]: draw({ rows: now[part] }).rows }),
        index,
        how,
      );
    };
    const marks = Array.from(chosen.answer.join(""), (mark) => Number(mark === "o"));
    const board = (part: keyof Drawn, name: string) =>
      html`<div>
        <wirelab-board
          editable
          label="Example ${index + 1}: ${name.toLowerCase()}."
          .picture=${guard([chosen], () => boardPicture(DRAWN_LEGEND, chosen, part === "answer" ? marks : undefined))}
          .describe=${(pixel: number) => describePixel(DRAWN_LEGEND, chosen, pixel, part === "answer" && marks[pixel])}
          @press=${({ detail }: CustomEvent<number>) => stroke(part, "edit", (it) => this.brushes[part].press(it, detail))}
          @sweep=${({ detail }: CustomEvent<number[]>) => stroke(part, "amend", (it) => this.brushes[part].sweep(it, detail))}
        ></wirelab-board>
        <p class="hint">${name}</p>
      </div>`;
    const tab = (_: Drawn, example: number) =>
      html`<button
        aria-label="Example ${example + 1}"
        aria-pressed=${example === index}
        @click=${() => lab.history.look({ example })}
      >
        ${example + 1}
      </button>`;
    const blank = { rows: blankRows(SIDE), answer: blankRows(SIDE) };
    const turn = () =>
      lab.history.edit({ view: { turned: !lab.history.flag("turned", true), redrawn: true } });
    return html`<div class="row tabs">
        ${drawn.map(tab)}
        ${button("+", () => this.change([...drawn, blank], drawn.length), { name: "Add an example", disabled: drawn.length >= MOST_EXAMPLES })}
      </div>
      <div class="small">${board("rows", "The board")} ${board("answer", "Its answer")}</div>
      <p class="hint">
        ${index === drawn.length - 1 ? "The last one is kept back, to test on." : nothing}
        ${verdict}
      </p>
      <div class="hint">
        ${tick("Turn and mirror them, to make more", lab.history.flag("turned", true), turn)}
      </div>
      <div class="row hint links">
        ${link("Remove it", () => this.change(drawn.toSpliced(index, 1)), { disabled: drawn.length === 1 })}
        ${link("Start blank", () => this.change([blank, blank, blank, blank], 0))}
        ${this.fileButton()}
      </div>`;
  }

  fileButton() {
    const { lab } = this;
    const open = () => pickFiles(lab, (files) => emit(lab, "open", files));
    const hint =
      "Boards with their answers, as .npz, .npy or JSON Lines. You can also drop it here.";
    return lab.opens
      ? html`<button class="link" title=${hint} @click=${open}>Use a file</button>`
      : nothing;
  }
}
