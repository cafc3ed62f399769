import { Task, TaskStatus, initialState } from "@lit/task";
import { css, html, nothing } from "lit";
import type { Explanation, TableRow } from "../../runtime/core-types";
import type { Network } from "../../runtime/messages";
import { analyst } from "../../runtime/pool";
import { define } from "../../views/define";
import { link } from "../../views/fields";
import { plural } from "../../views/format";
import { subheading } from "../../views/heading";
import { answerLook } from "../common/answer-look";
import { Player } from "../common/player";
import { positionOf } from "../common/rows";
import { outcome } from "../common/grid-pictures";
import { InsidePart } from "./inside-part";
import { caseKey, caseText, ruleTable, ruleTableStyles, stateText } from "./table-view";

/** How many of the lab's other networks are read, to be compared. */
const MOST_OTHERS = 4;

/** By weights, with the experiment that they were read under. */
const explained = new WeakMap<object, [string, Promise<Explanation>]>();

@define("wirelab-rule-table")
export class RuleTablePart extends InsidePart {
  private readonly player = new Player(this, "activity", "table");

  private underWay?: Promise<Explanation>;

  private readonly reading = new Task(this, {
    args: () => [this.isResting, this.network.weights, JSON.stringify(this.network.experiment)],
    task: async ([isResting], { signal }) => {
      // One is read at a time, so that scrubbing through a run builds no queue.
      await this.underWay?.catch(() => undefined);
      return isResting && !signal.aborted
        ? (this.underWay = this.explain(this.network))
        : initialState;
    },
  });

  private readonly words = new Task(this, {
    args: () => [this.rows] as const,
    task: async ([rows]): Promise<string[]> =>
      this.explanation?.verdict === "simple"
        ? analyst().call((api) => api.tableInWords(this.network.experiment, rows))
        : [],
  });

  private readonly likenesses = new Task(this, {
    args: () => [this.explanation, this.others.map(([name]) => name).join()] as const,
    task: async ([ours]): Promise<string[]> =>
      ours?.verdict === "simple"
        ? Promise.all(this.others.map((other) => this.likeness(ours, ...other)))
        : [],
  });

  static override styles = [
    InsidePart.styles,
    ruleTableStyles,
    css`
      ul {
        display: grid;
        gap: 6px;
        margin: 0;
        padding-left: 18px;
        font-weight: 600;
      }
      .fired {
        min-height: 2.8em;
      }
    `,
  ];

  private get isResting(): boolean {
    const { shown, playback } = this.subject.training.runs;
    return this.seen && !shown?.isMoving && !playback.playing;
  }

  private get explanation(): Explanation | undefined {
    return this.isResting && this.reading.status === TaskStatus.COMPLETE
      ? this.reading.value
      : undefined;
  }

  private get others() {
    return this.networks
      .filter(([, { weights }]) => weights !== this.network.weights)
      .slice(-MOST_OTHERS);
  }

  /** By case, the next state that the reader has given it. */
  private get edits(): Partial<Record<string, unknown>> {
    return { ...this.history.object(this.editsName) };
  }

  private get editsName(): string {
    return `table.${this.settings.experiment.task.kind}`;
  }

  private get rows(): TableRow[] {
    return this.keep("rows", [this.explanation, this.history.text(this.editsName)], () => {
      const { edits } = this;
      return (this.explanation?.table ?? []).map((row) => {
        const next = edits[caseKey(row)];
        return Array.isArray(next)
          ? { ...row, seen: true, next: row.next.map((_, at) => !!next[at]) }
          : row;
      });
    });
  }

  private explain(network: Network): Promise<Explanation> {
    const [key, data] = [
      network.weights ?? network.experiment,
      this.subject.training.dataFor(network.experiment),
    ];
    const [[before, kept] = [], text] = [explained.get(key), JSON.stringify(network.experiment)];
    const explanation =
      (before === text && kept) || analyst().call((api) => api.explain(network, data));
    explained.set(key, [text, explanation]);
    explanation.catch(() => explained.delete(key));
    return explanation;
  }

  private async likeness(ours: Explanation, name: string, network: Network): Promise<string> {
    const theirs = await this.explain(network).catch(() => undefined);
    if (theirs?.verdict !== "simple") return `${name}: no simple rule.`;
    const count = await analyst().call((api) => api.tableDifferences(ours, theirs));
    if (count === undefined) return `${name}: a table of another form.`;
    return `${name}: ${count > 0 ? `differs in ${plural(count, "case")}` : "the same rule"}.`;
  }

  private readonly flip = (index: number, channel: number) => {
    const [row, own] = [this.rows[index], this.explanation?.table[index]];
    if (!row) return;
    const next = row.next.with(channel, !row.next[channel]);
    const edits = {
      ...this.edits,
      [caseKey(row)]: String(next) === String(own?.next) ? undefined : next.map(Number),
    };
    this.history.edit({ view: { [this.editsName]: JSON.stringify(edits) } });
    this.player.present();
  };

  override willUpdate(): void {
    const [{ board }, table] = [this.subject.drawing, this.rows];
    if (table[0])
      this.player.show(
        this.keep("board", [board, table], () => ({ board, table, runs_table: true })),
        this.network,
      );
  }

  override render() {
    const { explanation, rows, isResting, reading } = this;
    const isEdited = rows.some((row, index) => row !== explanation?.table[index]);
    const waiting =
      reading.status === TaskStatus.ERROR
        ? ""
        : this.seen && !isResting
          ? "It is read once training has stopped."
          : "Reading the rule…";
    const missing = this.subject.training.missingFiles(this.network.experiment);
    const restore = link("Restore the network's table", () =>
      this.history.edit({ view: { [this.editsName]: undefined } }),
    );
    const sentences = explanation?.verdict === "simple" ? (this.words.value ?? []) : [];
    return html`<div class="panels">
      <section class=${rows[0] ? "" : "wide"} aria-label="The rule in words">
        ${subheading(isEdited ? "Your rule" : "Its rule", "", this.networkMenu())}
        ${
          sentences[0]
            ? html`<ul>
                ${sentences.map((it) => html`<li>${it}</li>`)}
              </ul>`
            : nothing
        }
        <p class=${sentences[0] ? "hint" : ""} role="status">
          ${isEdited ? ["You have changed the table. ", restore] : (explanation?.note ?? waiting)}
        </p>
        ${explanation && !isEdited ? this.likenesses.value?.map((it) => html`<p class="hint">${it}</p>`) : nothing}
        ${missing ? html`<p>To read its rule, open the files of ${missing}.</p>` : this.fault(reading)}
      </section>
      ${explanation && rows[0] ? this.tablePanels(explanation, rows) : nothing}
    </div>`;
  }

  private tablePanels(explanation: Explanation, rows: TableRow[]) {
    const { player, legend, history } = this;
    const { shown } = player;
    const pixel = history.number("table.pixel");
    const index = shown?.frame.rows[pixel ?? -1];
    const row = rows[index ?? -1];
    const [down, across] = positionOf(this.subject.drawing.board.rows, pixel ?? 0);
    const fired = row
      ? `${caseText(row, explanation.offsets)}: next, ${stateText(row.next)}.`
      : "No row has this case, so it stays as it is.";
    const view = player.view({
      label: `The table, run on the lab's board. ${outcome(shown)}`,
      ...answerLook(legend, player),
      selected: index === undefined ? undefined : pixel,
      onPoint: (pixel) => history.look({ "table.pixel": pixel }),
    });
    return html`<section class="wide rows" aria-label="The table">
        ${subheading("Its table", "a pixel's next state; press one to change it")}
        ${ruleTable(explanation, rows, index, this.flip)}
        <p class="hint">
          ${rows.length > 12 && (rows[0]?.own.length ?? 1) > 1 ? `It has ${plural(rows.length, "case")}. Slashes part the channels, and an arrow points at a neighbour that is on. With one channel, a rule is far easier to read.` : nothing}
          A dashed case never came up in training, so nothing taught the network what to do there,
          and the sentences leave it out.
        </p>
      </section>
      <section class="board" aria-label="The table at work">
        ${subheading("The table at work", "point at it")} ${view}
        ${player.scrubber("steps of the table")}
        <p role="status">${outcome(shown)}</p>
        <p class="hint fired">
          ${index === undefined ? "Point at a pixel to see the row that fires." : `Row ${down + 1}, column ${across + 1}. ${fired}`}
        </p>
      </section>`;
  }
}
