import { Task, TaskStatus, initialState } from "@lit/task";
import { html, nothing } from "lit";
import { property, state } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import type { Counterexample, Description } from "../../runtime/core-types";
import { loadMnist } from "../../runtime/image-sets";
import type { Network, Probes } from "../../runtime/messages";
import { describe } from "../../runtime/describe";
import { probe } from "../../runtime/probe";
import type { Axis, Line } from "../../views/chart";
import { define } from "../../views/define";
import { button, choicesOf, link, select } from "../../views/fields";
import { count, plural } from "../../views/format";
import type { Tone } from "../../views/theme";
import { dataOf, ownData } from "../../work/state";
import type { Work } from "../../work/work";
import { trainingText } from "../common/caption";
import { Player } from "../common/player";
import { onRemoval } from "../common/removal";
import { answerPicture, describeAnswer, errorKey } from "../connectedness/pictures";
import { describeRace, rangesPicture } from "../prey/pictures";
import { metricChart } from "../common/metric-chart";
import { valueText } from "../common/names";
import { LazyPanel } from "../common/lazy-panel";
import { type NamedNetwork, loadNetwork } from "./shelf";
import { type StressKind, stressKinds } from "./stresses";

const SAMPLES = 1000;
/** For images only the reconstruction is shown, so no classifier is trained. */
const NO_CLASSIFIER = { "eval.classifier.steps": 1, "eval.classifier.converging_steps": 0 };

type Subject = { network: Network; about: Description };

@define("wirelab-stress")
export class StressPart extends LazyPanel {
  /** The first is stressed until the reader chooses. */
  @property({ attribute: false }) networks: NamedNetwork[] = [];
  @property({ attribute: false }) openInLab!: (network: NamedNetwork, shown: Partial<Work>) => void;

  @state() private scores: [level: number, scores: Probes["stress"]][] = [];
  private readonly players = { edge: new Player(this, "edge"), prey: new Player(this, "prey") };

  private readonly subject = new Task(this, {
    args: () => [this.seen, this.shelved?.key ?? JSON.stringify(this.shelved?.experiment)] as const,
    task: async ([seen]): Promise<Subject | typeof initialState> => {
      if (!seen || !this.shelved) return initialState;
      const network = await loadNetwork(this.history.now, this.shelved);
      return { network, about: await describe(network.experiment) };
    },
  });

  private readonly curve = new Task(this, {
    args: () => {
      const { ready, kind, history } = this;
      return [ready, ready && ownData(history.now, ready.about.experiment), kind?.name] as const;
    },
    task: async ([subject, own], { signal }) => {
      const { kind } = this;
      this.scores = [];
      if (!subject || !kind) return;
      const { task } = subject.about.experiment;
      const mnist =
        task.kind === "images" && subject.about.on_mnist ? await loadMnist(task.data) : undefined;
      const data = mnist ? { info: mnist.info, packed: mnist.packed } : own;
      const quick = task.kind === "images" && NO_CLASSIFIER;
      for (const level of kind.levels) {
        const set = { "eval.test": SAMPLES, ...quick, ...kind.at(level) };
        const scores = await probe(subject.network, { kind: "stress", set }, signal, data);
        signal.throwIfAborted();
        this.scores = [...this.scores, [level, scores]];
      }
    },
  });

  private readonly hunt = new Task(this, {
    args: () => [this.ready, this.hunts] as const,
    task: async ([subject, seed], { signal }) => {
      if (!subject || seed === 0) return undefined;
      const found = await probe(subject.network, { kind: "hunt", seed }, signal);
      signal.throwIfAborted();
      this.show(found, subject.network);
      return found;
    },
  });

  /** Those that its removal cut short. */
  private interrupted: { run(): unknown; abort(): void }[] = [];

  constructor() {
    super();
    onRemoval(this, () => {
      const tasks = [this.curve, this.hunt];
      this.interrupted = tasks.filter(({ status }) => status === TaskStatus.PENDING);
      for (const task of this.interrupted) task.abort();
    });
  }

  override connectedCallback(): void {
    super.connectedCallback();
    for (const task of this.interrupted.splice(0)) void task.run();
  }

  private chosen<T extends { name: string }>(all: T[], key: string): T | undefined {
    return all.find(({ name }) => name === this.history.text(key)) ?? all[0];
  }

  private get shelved(): NamedNetwork | undefined {
    return this.chosen(this.networks, "stress.network");
  }

  /** How often a board has been asked for, for this network. */
  private get hunts(): number {
    return (this.history.number(`hunts.${this.shelved?.name ?? ""}`) ?? 0) % 2 ** 32;
  }

  /** Left alone, a shared network would run on until it settled. A readout is one step more. */
  private get testedStep(): number {
    return (this.ready?.about.experiment.net.depth ?? 0) + Number(!this.ready?.about.recurrent);
  }

  private get ready(): Subject | undefined {
    return this.subject.status === TaskStatus.COMPLETE ? this.subject.value : undefined;
  }

  private get kinds(): StressKind[] {
    return this.subject.value ? stressKinds(this.subject.value.about) : [];
  }

  private get kind(): StressKind | undefined {
    return this.chosen(this.kinds, "stress.kind");
  }

  private show({ rows, chase }: Counterexample, network: Network): void {
    if (chase) this.players.prey.show(chase, network);
    if (chase || !rows) return;
    this.players.edge.show({ rows }, network);
    this.players.edge.seek(this.testedStep);
  }

  override render() {
    const { networks, kind, kinds, scores, shelved } = this;
    const menu = (
      label: string,
      all: { name: string }[],
      { name }: { name: string },
      key: string,
    ) =>
      html`<label class="stacked">
        <span>${label}</span>
        ${select(label, "", choicesOf(all.map(({ name }) => name)), name, this.history.setter(key))}
      </label>`;
    const none = "Run the study, or open a checkpoint, to have a network to stress.";
    const measuring = this.curve.status === TaskStatus.PENDING;
    return html`<h2>Stress: what does it take to break a network?</h2>
      <p>
        A low error on the boards that it was trained on does not say that a network has found the
        rule.
      </p>
      <div class="panels">
        <section class="whole" aria-label="What to stress">
          ${shelved ? menu("Network", networks, shelved, "stress.network") : html`<p class="hint">${none}</p>`}
          ${kind && menu("Stress", kinds, kind, "stress.kind")}
          <p class="hint">
            ${kind?.hint}
            ${kind ? `It was made for ${(kind.format ?? valueText)(kind.own)}, where the upright line is.` : ""}
          </p>
          <p class="hint" role="status">
            ${measuring && kind ? `Measuring ${scores.length + 1} of ${kind.levels.length}…` : ""}
          </p>
          ${this.fault(this.subject)} ${this.fault(this.curve)}
        </section>
        ${this.huntPanel()}
        <section class="wide" aria-label="Error under stress">
          <wirelab-chart
            .chart=${guard([scores], () => kind && this.chart(kind))}
            .caption=${this.caption}
          ></wirelab-chart>
        </section>
      </div>`;
  }

  private readonly caption = () => {
    const { shelved, kind } = this;
    if (!shelved) return [];
    const training = shelved.key
      ? `, seed ${shelved.experiment.seed}; ${trainingText(shelved.experiment)}`
      : "";
    return [
      `${shelved.name}${training}.`,
      `${kind?.name ?? ""}. Each dot is from ${dataOf(shelved.experiment) ? "up to " : ""}${count(SAMPLES)} test samples, and the upright line is where it was trained. Any dashed line is undisturbed tags on the same boards.`,
    ];
  };

  private chart({ axis, levels, own, format = valueText }: StressKind) {
    const line = (label: string, tone: Tone, metric: string, of?: string): Line => {
      const points = this.scores.map(([level, [own, others]]): Line["points"][0] => [
        level,
        (of ? others[of] : own)?.[metric] ?? 0,
      ]);
      return { label, tone, points, bare: true, dotted: !of, dashed: !!of };
    };
    const x: Axis = { label: axis, format, domain: [levels[0] ?? 0, levels.at(-1) ?? 1] };
    const { experiment, metrics: [metric = ""] = [] } = this.subject.value?.about ?? {};
    if (experiment?.task.kind !== "edge")
      return metricChart(metric, x, { lines: [line("Network", "ink", metric)], cursor: own });
    const lines = [
      line("Path, clean tags", "path", "path_error", "tags"),
      line("Path", "path", "path_error"),
      line("Distractor", "distractor", "distractor_error"),
    ];
    return metricChart("error", x, { lines, cursor: own });
  }

  private huntPanel() {
    const { hunt, players, ready, shelved } = this;
    if (ready && !["connectedness", "prey"].includes(ready.about.lab)) return nothing;
    const searching = hunt.status === TaskStatus.PENDING && this.hunts > 0;
    const found = hunt.status === TaskStatus.COMPLETE ? hunt.value : undefined;
    const edge = found?.rows && !found.chase ? players.edge.shown : undefined;
    const prey = found?.chase ? players.prey.shown : undefined;
    const pixels = found?.rows?.join("").replaceAll(".", "").length ?? 0;
    const outcome = () => {
      if (searching) return "Searching, and then shrinking…";
      if (!found)
        return "It draws boards until one is answered wrongly, and takes pixels away while it stays wrong.";
      if (!found.rows) return `It got all of ${count(found.draws)} boards right.`;
      const size = `${plural(pixels, found.chase ? "barrier" : "on pixel")}.`;
      if (!prey) return `${size} ${pixels > 0 ? "Take any away, and it is right." : ""}`;
      const { decision, answer, race } = prey.overview;
      return decision === answer
        ? `${size} Its range is wrong at the crosses.`
        : `${size} It says ${decision}, but ${describeRace(race)}`;
    };
    const step = { [shelved?.key ? "step.learned" : "step.tags"]: this.testedStep };
    const shown = { board: (edge ?? prey)?.board, view: edge && step };
    const open = link("Open it in its lab", () => shelved && this.openInLab(shelved, shown));
    return html`<section class="board" aria-label="A board that breaks it">
      ${button("Find a board that breaks it", () => this.history.setter(`hunts.${shelved?.name ?? ""}`)(this.hunts + 1), { disabled: !ready })}
      <wirelab-board
        label="A board that breaks it. ${edge ? describeAnswer(edge) : ""}"
        .picture=${guard([edge, prey], () => (edge ? answerPicture(edge, true) : prey && rangesPicture(prey)))}
      ></wirelab-board>
      ${edge ? html`<p class="hint row key">${errorKey(edge)}</p>` : nothing}
      <p class="hint" role="status">${outcome()} ${(edge ?? prey) ? open : nothing}</p>
      ${this.fault(hunt)}
    </section>`;
  }
}
