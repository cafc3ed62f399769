import { Task, initialState } from "@lit/task";
import { html, nothing } from "lit";
import { property } from "lit/decorators.js";
import { guard } from "lit/directives/guard.js";
import { NETWORKS } from "../../runtime/core-facts";
import type { Hybrid, Trial } from "../../runtime/core-types";
import { analyst } from "../../runtime/pool";
import type { Line } from "../../views/chart";
import { define } from "../../views/define";
import { type Field, control, tick } from "../../views/fields";
import { count, percent, plural } from "../../views/format";
import { subheading } from "../../views/heading";
import { swatch } from "../../views/shapes";
import type { Tone } from "../../views/theme";
import { Drawing } from "../common/drawing";
import { Player } from "../common/player";
import { boardSide } from "../common/settings";
import { answerPicture, describeAnswer, describePixel, errorKey } from "../connectedness/pictures";
import { metricChart } from "../common/metric-chart";
import { type TagReference, depthAxis, tagLine } from "./figures";
import { LazyPanel } from "../common/lazy-panel";
import { GALLERY_STUDIES, recordedStudy, recordedTags } from "./recorded";
import { StudySeries } from "./series";
import { loadNetwork } from "./shelf";

/** How many are ticked at first. The core tries every subset of them. */
const TICKED = 8;

interface Offer {
  name: string;
  tone: Tone;
  trial: Trial;
}

/** The best feedforward network of each cell that was measured on the study's own boards. */
function offersOf({ series, result }: StudySeries): Offer[] {
  const boards = ({ task, eval: heldOut }: Trial["experiment"]) => JSON.stringify([task, heldOut]);
  return series.flatMap(({ tone, entries }) =>
    entries.flatMap(({ name, best }) => {
      const { kind = "custom" } = best?.experiment.net ?? {};
      const feedforward = best && kind !== "custom" && !NETWORKS[kind].recurrent;
      return feedforward && boards(best.experiment) === boards(result.experiment)
        ? { name, tone, trial: best }
        : [];
    }),
  );
}

@define("wirelab-hybrid")
export class HybridPart extends LazyPanel {
  /** The page's study, and tags on its boards. */
  @property({ attribute: false }) own!: StudySeries;
  @property({ attribute: false }) ownTags!: TagReference;

  private readonly player = new Player(this, "edge");
  private readonly drawing = new Drawing(this, undefined, "hybrid");
  private side = 0;
  private sought?: number;

  /** Until the page's study has a feedforward network, the gallery's stand in. */
  private readonly gallery = new Task(this, {
    args: () => [this.seen && offersOf(this.own).length === 0] as const,
    task: async ([isNeeded]) => {
      if (!isNeeded) return undefined;
      const [result, tags] = await Promise.all([recordedStudy(GALLERY_STUDIES), recordedTags()]);
      return result && tags && { study: new StudySeries(result), tags };
    },
  });

  private readonly plan = new Task(this, {
    args: () =>
      [this.study, this.tags, this.chosen.map(({ name }) => name).join(), this.allowed] as const,
    task: ([study, tags]) => {
      const trials = this.chosen.map(({ trial }) => trial);
      return analyst().call((api) =>
        api.hybrid(study.result.experiment, tags.errors, trials, this.allowed),
      );
    },
  });

  private readonly network = new Task(this, {
    args: () => [this.seen, this.answerer?.trial.key, this.tags] as const,
    task: ([seen, key, { experiment }]) =>
      seen ? loadNetwork(this.history.now, { experiment, key }) : initialState,
  });

  private get study(): StudySeries {
    return this.gallery.value?.study ?? this.own;
  }

  private get tags(): TagReference {
    return this.gallery.value?.tags ?? this.ownTags;
  }

  private get offers(): Offer[] {
    return offersOf(this.study);
  }

  private get chosen(): Offer[] {
    return this.offers.filter(({ name }, index) =>
      this.history.flag(`hybrid.${name}`, index < TICKED),
    );
  }

  private get mostNeurons(): number {
    return this.chosen.reduce((sum, { trial }) => sum + trial.neurons, this.tags.neurons);
  }

  private get deadline(): number {
    return Math.min(this.history.number("deadline") || 5, this.tags.errors.test.length);
  }

  private get allowed(): number {
    const layers = this.history.number("budget") ?? Infinity;
    return Math.max(this.tags.neurons, Math.min(layers * this.tags.neurons, this.mostNeurons));
  }

  private get answerer(): Offer | undefined {
    const key = this.plan.value?.steps[this.deadline - 1]?.answerer;
    return this.offers.find(({ trial }) => trial.key === key);
  }

  private get verdict(): string {
    const steps = plural(this.deadline, "step");
    return this.answerer
      ? `The answer is from ${this.answerer.name}, which has finished by step ${this.deadline}.`
      : `Tags answer, after ${steps}.`;
  }

  override willUpdate(): void {
    const side = boardSide(this.tags.experiment);
    const resize = async () =>
      this.history.note(await this.drawing.next(this.tags.experiment, "random", side));
    // If the worker has failed, the panel says so.
    if (this.seen && side !== this.drawing.side && side !== this.side)
      resize().catch(() => undefined);
    this.side = this.seen && side !== this.drawing.side ? side : 0;
    const network = this.network.value;
    if (!network) return;
    this.player.show(this.drawing.board, network);
    const step = network.weights ? undefined : this.deadline;
    if (step !== this.sought) this.player.seek((this.sought = step));
  }

  override render() {
    const { deadline, tags, plan } = this;
    const steps = tags.errors.test.length;
    const slider: Field = {
      label: "Deadline",
      hint: "The steps allowed for an answer.",
      slider: [1, steps],
    };
    return html`<h2>The hybrid: answer early, and exactly if there is time</h2>
      <p>
        Tags spread while feedforward networks run beside them, a layer a step. At the deadline, the
        one that has finished and missed the fewest path pixels in validation gives the answer.
      </p>
      <div class="panels">
        ${this.choicePanel()} ${this.boardPanel()}
        <section class="wide" aria-label="The hybrid's error">
          <wirelab-chart
            .chart=${guard([plan.value, deadline], () => plan.value && this.chart(plan.value))}
          ></wirelab-chart>
          <div class="row">
            <span>Deadline</span>${control(slider, deadline, this.history.setter("deadline", true))}
            <span class="reading">${plural(deadline, "step")}</span>
          </div>
          <p role="status">${this.verdict}</p>
        </section>
      </div>`;
  }

  private choicePanel() {
    const { offers, chosen, plan, tags } = this;
    const row = ({ name, tone, trial }: Offer) => {
      const ticked = chosen.some((offer) => offer.name === name);
      const used = plan.value?.members.includes(trial.key);
      const label = [swatch(tone), used ? html`<b>${name}</b>` : name];
      return tick(label, ticked, this.history.setter(`hybrid.${name}`));
    };
    const slider = {
      label: "Neuron budget",
      hint: "For tags and the networks together.",
      slider: [1, this.mostNeurons / tags.neurons] as [number, number],
    };
    return html`<section class="whole" aria-label="The hybrid's networks">
      ${subheading(this.gallery.value ? "Pretrained networks" : "Networks beside tags")}
      ${offers.length > 0 ? offers.map(row) : html`<p class="hint">Run a study with a deep or an input-augmented network to have some.</p>`}
      <label class="stacked">
        <span>Budget: ${plural(this.allowed, "neuron")}</span>
        <span class="row"
          >${control(slider, this.allowed / tags.neurons, this.history.setter("budget", true))}</span
        >
      </label>
      ${plan.value ? html`<p class="hint">It uses ${count(plan.value.neurons)}, on tags and the networks in bold.</p>` : nothing}
      ${this.gallery.value ? html`<p class="hint">Run a study to put your own in their place.</p>` : nothing}
      ${this.fault(plan)} ${this.fault(this.gallery)}
    </section>`;
  }

  private boardPanel() {
    const { drawing, player, network, verdict } = this;
    const shown = network.error ? undefined : player.shown;
    return html`<section class="board" aria-label="The hybrid's answer">
      ${subheading("Its answer", "draw on it")}
      ${player.view({ label: `${verdict} ${shown ? describeAnswer(shown) : ""}`, draw: answerPicture, describe: describePixel, drawing })}
      <div class="row sources">
        ${drawing.buttons(this.tags.experiment, ["random", "spiral", "empty"])}
      </div>
      <p class="hint row key">${shown ? errorKey(shown) : nothing}</p>
      ${this.fault(network)}
    </section>`;
  }

  private chart({ steps, members }: Hybrid) {
    const errors = steps.map(({ metrics }) => metrics.path_error ?? 0);
    const used = this.offers.filter(({ trial }) => members.includes(trial.key));
    const alone = used.map(({ tone, name, trial: { experiment, metrics } }): Line => ({
      tone,
      label: name.replace(/^.*, /, ""),
      dashed: true,
      points: [experiment.net.depth, steps.length].map((x) => [x, metrics.path_error ?? 0]),
    }));
    // It holds each answer until the next step, and so goes down in stairs.
    const points = errors.flatMap((error, index): Line["points"] => [
      [index + 1, error],
      [Math.min(index + 2, errors.length), error],
    ]);
    const [x, y] = [this.deadline, errors[this.deadline - 1] ?? 0];
    const chart = metricChart("path_error", depthAxis("Deadline, in steps", steps.length), {
      lines: [
        tagLine(this.tags.errors, "path_error"),
        ...alone,
        { tone: "path", label: "Hybrid", bare: true, points },
      ],
      dots: [{ x, y, tone: "path", title: percent(y) }],
      cursor: x,
    });
    return {
      ...chart,
      summary: `At ${plural(x, "step")} the hybrid misses ${percent(y)} of path pixels. ${chart.summary}`,
    };
  }
}
