import { css, html, nothing } from "lit";
import { guard } from "lit/directives/guard.js";
import { NETWORKS } from "../../runtime/core-facts";
import type { Description, RunResult } from "../../runtime/core-types";
import { describe } from "../../runtime/describe";
import type { BoardText } from "../../runtime/messages";
import { define } from "../../views/define";
import { button, choicesOf, link, select } from "../../views/fields";
import { count, percent, plural } from "../../views/format";
import { heading } from "../../views/heading";
import { swatch } from "../../views/shapes";
import { unitStyles, unitView } from "../../views/unit";
import { type Downloads, boardFiles, networkFiles } from "../../work/downloads";
import type { State } from "../../work/state";
import type { Work } from "../../work/work";
import { Drawing, makeBoard } from "../common/drawing";
import { besideHand } from "../common/hand";
import { PanelLab, type Panels } from "../common/panel-lab";
import { Player } from "../common/player";
import { Pretrained, pretrainedAt } from "../common/pretrained";
import { centralPixel, positionOf, shapeOf } from "../common/rows";
import { Settings, boardSide, valueOf } from "../common/settings";
import { labStyles } from "../common/styles";
import { TrainButton } from "../common/train-button";
import { Training } from "../common/training";
import { WIRING_CONTROLS, chartPanel, runsPanel, wiringPanel } from "../common/training-panels";
import { insideAssets, insidePanels, type Subject } from "../inside/panels";
import { DEPTH, GROUPS, HAND_WEIGHTS, WIRING, WIRINGS } from "./controls";
import { errorChart } from "./curves";
import * as pictures from "./pictures";
import { handAdvice, weightsTable, weightsTableStyles } from "./weights-table";

const SIDES = [15, 31, 63, 127, 255];
/** A run matches tags if its error is within 0.01 points of theirs. */
const MATCH = 1e-4;

type Side = "tags" | "learned";

export async function open(given: State, work: Work) {
  const state = await besideHand(given, work, "edge/discover", "edge/tags");
  const { experiment } = state.settings;
  const main = state.boards.main ?? (await makeBoard(experiment, "random", boardSide(experiment)));
  return new ConnectednessLab({ ...state, boards: { ...state.boards, main } });
}

@define("wirelab-connectedness")
class ConnectednessLab extends PanelLab {
  readonly controlNames = ["boards", "size", "steps", "rule", ...WIRING_CONTROLS];
  protected readonly asking = ["input", "wiring"];

  private readonly players = {
    tags: new Player(this, "edge", "tags"),
    learned: new Player(this, "edge", "learned"),
  };
  protected override readonly playable = Object.values(this.players);
  private readonly hand = new Settings(this, "hand");
  private readonly drawing = new Drawing(this, (isNew) => this.present(isNew));
  private readonly pretrained = new Pretrained(this);
  private readonly training: Training = new Training(this, {
    trained: ["learned", "wiring", "chart", "weights", "unit"],
    verdict: (result) => verdict(result),
    name: ({ experiment: { net }, result }) => [
      `${NETWORKS[net.kind].title} ${net.depth}`,
      result && percent(result.metrics.error ?? 0),
    ],
    pretrained: () => this.pretrained.entry && this.pretrained,
    hint: () => this.pretrainedDepths(),
  });
  override readonly button: TrainButton = new TrainButton(this, this.training);

  readonly panels: Panels = {
    input: [1, () => this.inputPanel()],
    tags: [1, () => this.answerPanel("tags", "Hand-derived tags")],
    learned: [1, () => this.answerPanel("learned", "Learned network")],
    wiring: [
      1,
      () => [
        wiringPanel(this.training, "Wiring", [WIRING, DEPTH]),
        this.settings.morePanel(GROUPS),
      ],
    ],
    chart: [2, () => this.chartPanel()],
    weights: [1, () => this.weightsPanel()],
    unit: [1, () => this.unitPanel()],
    ...insidePanels(this.training, () => this.subject),
    runs: [0, () => runsPanel(this.training)],
  };

  static override styles = [
    labStyles,
    unitStyles,
    weightsTableStyles,
    css`
      .unit {
        min-height: 222px;
      }
      @container (width < 660px) {
        .input,
        .weights,
        .unit {
          grid-column: 1 / -1;
        }
        /* A phone's first screen has the board to draw on, and then the answers. */
        .panels:not(.pair) :is(.input, .answer) {
          order: -2;
        }
        .input,
        .figure .answer {
          width: min(100%, 260px);
          justify-self: center;
        }
      }
    `,
  ];

  override willUpdate(): void {
    const { players, training, pretrained } = this;
    const [{ board }, { experiment }] = [this.drawing, this.settings.now];
    const inspected = (side: Side) =>
      this.shows("unit") && this.inspected === side ? this.pixel : undefined;
    const standsIn = !training.runs.shown && this.shows("learned", "wiring", "weights", "unit");
    pretrained.want(standsIn ? pretrainedAt(experiment.net.depth, experiment) : undefined);
    if (this.shows("tags", "weights", "unit"))
      players.tags.show(board, { experiment: this.hand.now.experiment }, inspected("tags"));
    if (this.shows("learned", "weights", "unit"))
      players.learned.show(board, training.network(), inspected("learned"));
    if (this.hasUpdated) return;
    players.tags.open(this.autoplay);
    players.learned.open(this.autoplay && !!training.runs.shown?.result);
  }

  override async follow(before: Description, { experiment }: Description) {
    const side = boardSide(experiment);
    return side === boardSide(before.experiment)
      ? undefined
      : this.drawing.next(experiment, undefined, side);
  }

  override assets() {
    const kinds = this.offers("network") ? WIRINGS : [this.settings.now.experiment.net.kind];
    const reached = this.shows("wiring") ? kinds : [];
    const dense = reached.filter((kind) => !NETWORKS[kind].masked);
    return ["shipped" as const, ...this.pretrained.assets(dense), ...insideAssets(this)];
  }

  protected downloads(): Downloads[] {
    const byHand: Downloads = [
      "Hand-derived tags",
      networkFiles("tags", { experiment: this.hand.now.experiment }),
    ];
    return [...this.training.files(), byHand, boardFiles(this.drawing.board)];
  }

  override useBoard({ rows }: BoardText): void {
    this.drawing.use({ rows });
  }

  private present(isNew: boolean): void {
    const [{ tags, learned }, { shown, playback }] = [this.players, this.training.runs];
    if (isNew) this.history.look({ unit: undefined });
    tags[isNew ? "present" : "seek"]();
    learned[isNew && shown?.result && !playback.playing ? "present" : "seek"]();
  }

  private get subject(): Omit<Subject, "training"> {
    const own = this.training.network();
    const networks: Subject["networks"] = [
      [`${this.training.whose("Learned")} network`, own],
      ["Hand-derived tags", { experiment: this.hand.now.experiment }],
    ];
    const isChosen = own.weights && this.training.standIn?.name !== "Recorded";
    return { drawing: this.drawing, networks: isChosen ? networks : networks.reverse() };
  }

  private get inspected(): Side {
    const isAlone = this.shows("tags") && !this.shows("learned");
    return isAlone || this.history.flag("unit.tags") ? "tags" : "learned";
  }

  /** The unit being inspected. Until one is pointed at, the on pixel nearest the middle. */
  private get pixel(): number {
    const { rows } = this.drawing.board;
    return Math.min(this.history.number("unit") ?? centralPixel(rows), rows.join("").length - 1);
  }

  private get shownNet() {
    const { experiment } = this.training.network();
    return { ...NETWORKS[experiment.net.kind], ...experiment.net, experiment };
  }

  private pretrainedDepths() {
    const { experiment } = this.settings.now;
    if (this.training.runs.shown || this.pretrained.entry || !this.offers("depth")) return nothing;
    const offer = (depth: number) => link(`depth ${depth}`, () => this.settings.set(DEPTH, depth));
    const depths = [2, 10].filter((depth) => pretrainedAt(depth, experiment));
    return depths.length > 0 ? html`Pretrained:${depths.map(offer)}` : nothing;
  }

  private chartPanel() {
    const { train, net } = this.shownNet.experiment;
    const told = [train, net.pretrain].some((stage) => stage?.target === "reachable");
    const title = html`Error while training
    ${told ? html`<span class="hint">with more supervision than in the paper</span>` : nothing}`;
    return chartPanel(this.training, title, errorChart);
  }

  private inputPanel() {
    const [{ drawing }, { experiment }] = [this, this.settings.now];
    const { board } = drawing;
    const { rows, columns } = shapeOf(board.rows);
    const sides = [...SIDES, boardSide(experiment), columns].sort((a, b) => a - b);
    const names = new Set([...sides.map((side) => `${side}×${side}`), `${rows}×${columns}`]);
    const hint = "A network with shared weights runs on any size without retraining.";
    const resize = (name: unknown) =>
      void drawing.load(experiment, undefined, parseInt(String(name)));
    const sizes = select(
      "Size of this board",
      hint,
      choicesOf([...names]),
      `${rows}×${columns}`,
      resize,
    );
    const picture = guard([board], () => pictures.inputPicture(board));
    const sources = drawing.buttons(experiment, ["random", "spiral", "snake", "ring", "empty"]);
    return html`<section class="input" aria-label="Input">
      ${heading("Input", "draw on it", this.optional("size", sizes))}
      ${drawing.view(`Input board, ${rows} by ${columns}.`, picture, (pixel) => pictures.onOrOff(board, pixel))}
      ${this.optional("boards", html`<div class="row sources">${sources}</div>`)}
    </section>`;
  }

  private answerPanel(side: Side, title: string) {
    const player = this.players[side];
    const { shown, position, lastStep } = player;
    const { playing } = player.playback;
    const layer = position === lastStep ? "readout" : `layer ${position}/${lastStep - 1}`;
    const caption =
      side === "tags" || this.shownNet.recurrent
        ? `step ${count(position)}/${count(lastStep)}`
        : layer;
    const weights = shown?.network?.weights;
    const whose = weights ? this.training.whose("Learned") : "Untrained";
    const name = side === "tags" ? title : `${whose} network`;
    const isOutlined =
      this.shows("unit") && this.inspected === side && this.history.number("unit") !== undefined;
    const view = player.view({
      label: `${title}, ${caption}. ${shown ? pictures.describeAnswer(shown) : ""}`,
      draw: (shown) => pictures.answerPicture(shown, !playing && shown.frame.arrived),
      inputs: [playing],
      describe: pictures.describePixel,
      selected: isOutlined ? this.pixel : undefined,
      onPoint: (unit) =>
        this.shows("unit") && this.history.look({ unit, "unit.tags": side === "tags" }),
      failure: side === "learned" ? this.misfit() : undefined,
    });
    const connected = html`<span class="row">${swatch("path")}connected</span>`;
    const alone = !this.shows("tags") || !this.shows("learned");
    return html`<section class="answer ${side} ${alone ? "whole" : ""}" aria-label=${title}>
      ${heading(name)} ${view}
      ${this.optional("steps", player.scrubber(`steps of the ${title.toLowerCase()}`, caption))}
      <p class="hint row key">
        ${side === "tags" ? connected : nothing}${shown && !playing ? pictures.errorKey(shown) : nothing}
      </p>
    </section>`;
  }

  private misfit() {
    const { experiment, shared } = this.shownNet;
    const [size, { drawing }] = [boardSide(experiment), this];
    if (shared || (size === drawing.side && size === drawing.board.rows.length)) return undefined;
    return html`<p class="hint">
        Each of its weights belongs to one pixel, so it fits only ${size}×${size}.
      </p>
      ${button(`Use ${size}×${size}`, () => drawing.load(experiment, undefined, size))}`;
  }

  private weightsPanel() {
    const [{ hand }, { tags, learned }, { masked, shared }] = [this, this.players, this.shownNet];
    const inputs = HAND_WEIGHTS.map((item) =>
      this.optional("rule", hand.input(item), valueOf(item, hand.now)),
    );
    const note = !masked ? "dense: no single w" : shared ? "" : "mean over pixels";
    const reset = async () =>
      hand.replace(await describe("edge/tags", { task: hand.now.experiment.task }));
    const advice = tags.playback.playing ? undefined : handAdvice(tags.shown);
    return html`<section class="weights" aria-label="What it learned">
      <h2>What it learned <span class="hint">${note}</span></h2>
      ${weightsTable(inputs, tags.shown?.overview, learned.shown?.network?.weights && learned.shown.overview)}
      ${advice ? html`<p class="hint" role="status">${advice} ${this.optional("rule", link("Reset", reset))}</p>` : nothing}
      ${hand.problem(HAND_WEIGHTS)}
    </section>`;
  }

  private unitPanel() {
    const { unit, shown } = this.players[this.inspected];
    const [row, column] = positionOf(this.drawing.board.rows, this.pixel);
    const layered = this.inspected === "learned" && !this.shownNet.recurrent;
    const learned = shown?.network?.weights ? this.training.whose("Learned") : "Untrained";
    return html`<section class="unit" aria-label="One unit">
      <h2>One unit <span class="hint">point at a board</span></h2>
      <p class="hint">
        ${this.inspected === "tags" ? "Hand-derived" : learned}, row ${row + 1}, column
        ${column + 1}. Its weights from:
      </p>
      ${unit && shown ? guard([unit], () => unitView(unit, shown.frame.step, layered ? "layer" : "step")) : nothing}
    </section>`;
  }
}

function verdict({ metrics, baselines, experiment: { net } }: RunResult) {
  const [error = 0, tags = 0] = [metrics.error, baselines.tags?.error];
  const matches = Math.abs(error - tags) <= MATCH;
  const depth = net.shared ? ` at ${plural(net.depth, "step")}` : "";
  return html`<b class=${matches ? "good" : ""}>
      Test error ${percent(error)}${depth}${matches ? ", as good as tags" : ""}</b
    >${matches ? " " : "; tags at this depth "}(${percent(tags)}).`;
}
