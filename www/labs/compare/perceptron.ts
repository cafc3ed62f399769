import { Task, TaskStatus, initialState } from "@lit/task";
import { html, nothing } from "lit";
import { state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { PerceptronAnswer } from "../../runtime/core-types";
import type { BoardText } from "../../runtime/messages";
import { analyst, withTrainer } from "../../runtime/pool";
import { define } from "../../views/define";
import { count, plural } from "../../views/format";
import { subheading } from "../../views/heading";
import type { Cell, Picture } from "../../views/picture";
import { cells, table, tableRow } from "../../views/table";
import { Drawing } from "../common/drawing";
import { shapeOf } from "../common/rows";
import { onOrOff } from "../connectedness/pictures";
import { LazyPanel } from "../common/lazy-panel";

/** The last two are refused, which is the lesson. */
const SIDES = [3, 4, 5, 6, 7, 8, 15];

function picture(board: BoardText, answer?: PerceptronAnswer, pointed?: number): Picture {
  const path = new Set(pointed === undefined ? [] : answer?.witness[pointed]);
  const cell = (pixel: number): Cell | undefined => {
    if (onOrOff(board, pixel) === "off") return undefined;
    return {
      tone: answer?.firing[pixel] ? "path" : "on",
      mark: path.has(pixel) ? "ring" : undefined,
    };
  };
  return { ...shapeOf(board.rows), cell };
}

@define("wirelab-perceptron")
export class PerceptronPart extends LazyPanel {
  /** Exact, from 3×3 up. */
  @state() private counts: bigint[] = [];
  private readonly drawing = new Drawing(this, undefined, "perceptron");

  private readonly answer = new Task(this, {
    args: () => [this.seen, this.drawing.board] as const,
    task: ([seen, board]) => (seen ? analyst().call((api) => api.perceptron(board)) : initialState),
  });

  private readonly counting = new Task(this, {
    args: () => [this.seen] as const,
    task: async ([seen]) => {
      for (let side = 3; seen; side++) {
        const units = await withTrainer("simd", (worker) =>
          worker.call((api) => api.perceptronUnits(side)),
        );
        if (!units) return;
        this.counts = [...this.counts, BigInt(units)];
      }
    },
  });

  override render() {
    const { drawing, history, counts } = this;
    const pointed = history.number("perceptron.pixel");
    const { board } = drawing;
    const built = this.answer.status !== TaskStatus.ERROR;
    const answer =
      built && this.answer.value?.firing.length === drawing.side ** 2
        ? this.answer.value
        : undefined;
    const label = `The perceptron's board. ${answer ? `${plural(answer.firing.filter(Boolean).length, "pixel")} connected.` : ""}`;
    const view = drawing.view(
      label,
      guard([board, answer, pointed], () => picture(board, answer, pointed)),
      (pixel) => (answer?.firing[pixel] ? "connected" : onOrOff(board, pixel)),
      (pixel) => history.look({ "perceptron.pixel": pixel }),
    );
    const rows = counts.map((units, at) =>
      tableRow(`${at + 3}×${at + 3}`, cells([count((at + 3) ** 2), units.toLocaleString("en")])),
    );
    return html`<h2>The perceptron: one unit for every path</h2>
      <p>
        One hidden layer can be exact, in one step, if it has a unit for each loop-free path from a
        pixel to the border. Minsky and Papert's point was what that costs.
      </p>
      <div class="panels">
        <section class="board" aria-label="The perceptron's answer">
          ${subheading(
            "Its answer",
            "draw on it",
            drawing.sizes(
              "Size of the perceptron's board",
              "Each size has a perceptron of its own.",
              SIDES,
              "snake",
            ),
          )}
          ${view}
        </section>
        <section class="whole" aria-label="The perceptron's units">
          ${subheading("Its hidden layer")} ${answer ? this.firingText(answer) : nothing}
          ${this.fault(this.answer)}
        </section>
        <section class="wide" aria-label="Units against size">
          ${table("Units against size", ["Board", "Neurons for tags", "Hidden units of the perceptron"], rows)}
          ${this.fault(this.counting)}
        </section>
      </div>`;
  }

  private firingText({ units, firing }: PerceptronAnswer) {
    const own = firing[this.history.number("perceptron.pixel") ?? -1];
    const fired = firing.reduce((sum, more) => sum + more);
    return html`<p><b>${plural(units, "unit")}</b>, of which this board fires ${count(fired)}.</p>
      <p class="hint">
        ${own ? `This pixel has ${plural(own, "unit")} firing. The rings mark the shortest one's path.` : "Point at a blue pixel to see a path whose unit fires for it."}
      </p>`;
  }
}
