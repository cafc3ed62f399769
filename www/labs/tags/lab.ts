import { css, html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Sandbox, SandboxPreset, Tag } from "../../runtime/core-types";
import type { BoardText } from "../../runtime/messages";
import { viewer } from "../../runtime/pool";
import { define } from "../../views/define";
import {
  type Choices,
  type FieldValue,
  button,
  choicesOf,
  control,
  labelled,
  link,
  select,
} from "../../views/fields";
import { count, plural } from "../../views/format";
import { heading } from "../../views/heading";
import type { Picture } from "../../views/picture";
import { swatch } from "../../views/shapes";
import { toneColour } from "../../views/theme";
import { traceView } from "../../views/trace";
import { type Downloads, boardFiles, jsonFile } from "../../work/downloads";
import type { State, View } from "../../work/state";
import { PanelLab, type Panels } from "../common/panel-lab";
import { Player, type Shown } from "../common/player";
import { positionOf } from "../common/rows";
import { labStyles } from "../common/styles";
import { RULES, RULE_HINTS, TAG_CHOICES, blockerChoice } from "./controls";
import * as editing from "./editing";
import { Brush, type Tool } from "./editing";
import * as pictures from "./pictures";
import { LOOKS } from "./pictures";

export async function open(state: State) {
  return new TagsLab(state, await viewer().call((api) => api.sandboxPresets()));
}

@define("wirelab-tags")
class TagsLab extends PanelLab {
  readonly panels: Panels = {
    board: [1, () => this.boardPanel()],
    readout: [1, () => this.readoutPanel()],
    arrivals: [1, () => this.arrivalsPanel()],
    rules: [1, () => this.rulesPanel()],
    tags: [2, () => this.tagsPanel()],
    probe: [2, () => this.probePanel()],
    files: [0, () => this.filesPanel("Files")],
  };
  readonly controlNames = ["tools", "steps", "fill", "mapped", "example", "choices"];
  protected readonly asking = ["board", "rules", "tags"];

  private readonly player = new Player(this, "tags", "board");
  protected override readonly playable = [this.player];
  private brush = new Brush();
  private readonly drawing = {
    press: ({ detail }: CustomEvent<number>) =>
      this.draw(this.brush.press(this.sandbox, this.tool, detail)),
    sweep: ({ detail }: CustomEvent<number[]>) =>
      this.history.amend({ sandbox: this.brush.sweep(this.sandbox, this.tool, detail) }),
  };

  constructor(
    state: State,
    private readonly presets: SandboxPreset[],
  ) {
    super(state);
  }

  static override styles = [
    labStyles,
    css`
      .rules {
        gap: 8px;
      }
      .rules .field {
        grid-template-columns: minmax(0, 1fr) min(160px, 66%);
      }
      .says {
        min-height: 5.6em;
      }
      .says b {
        display: block;
        font-weight: 600;
      }
      /* The first selector outranks the rule for phones, so that a figure never has the question. */
      .panels:not(.all) .asks,
      .asks {
        display: none;
        font-weight: 600;
      }
      .scale span {
        flex: 1;
        height: 8px;
      }
      .name {
        text-transform: capitalize;
      }
      .tag {
        display: grid;
        grid-template-columns: 84px minmax(0, 1fr) auto;
        align-items: center;
        gap: 6px;
      }
      .tag .choices {
        flex-wrap: wrap;
      }
      .tag .choices > * {
        flex: 1 1 96px;
        min-width: 0;
      }
      .tag .ends {
        width: 62px;
      }
      .tag button {
        width: 28px;
        padding: 0;
      }
      .add {
        align-self: start;
      }
      .probe {
        --trace-height: 22px;
        gap: 8px;
      }
      .channel {
        display: grid;
        grid-template-columns: 104px minmax(0, 1fr);
      }
      @container (width < 660px) {
        /* A phone's first screen has the examples and the question. */
        .panels:not(.pair) .rules {
          display: contents;
        }
        .asks {
          display: block;
        }
        .rules > * {
          grid-column: 1 / -1;
        }
        .rules > header {
          order: -1;
        }
        .tag {
          grid-template-columns: minmax(0, 1fr) auto;
        }
        .tag .choices {
          grid-column: 1 / -1;
          order: 1;
        }
      }
    `,
  ];

  override willUpdate(): void {
    this.player.show(this.sandbox);
    if (!this.hasUpdated) this.player.open(this.autoplay);
  }

  private get sandbox(): Sandbox {
    return this.history.now.sandbox as Sandbox;
  }

  protected downloads(): Downloads[] {
    const rows = this.sandbox.rows.map((row) => row.replace(/[^.]/g, "#"));
    const sandbox = jsonFile("JSON", "sandbox.json", this.sandbox);
    return [["Board and rules", [sandbox]], boardFiles({ rows })];
  }

  override useBoard({ rows }: BoardText): void {
    this.start(editing.onBoard(this.sandbox, rows), { probe: undefined });
  }

  private get tool(): Tool {
    return this.tools().find(([tool]) => tool === this.history.text("tool"))?.[0] ?? "pixels";
  }

  private tools(): [Tool, string][] {
    const seeded = this.sandbox.tags.filter(({ seeds }) => seeds !== "border");
    const name = ({ colour, seeds }: Tag) =>
      seeds === "colour" ? `Colour: ${colour}` : `Seeds: ${colour}`;
    return [
      ["pixels", "Draw pixels"],
      ...seeded.map((tag): [Tool, string] => [tag.colour, name(tag)]),
      ["links", "Draw links"],
    ];
  }

  private draw(sandbox: Sandbox): void {
    this.history.edit({ sandbox });
    this.player.seek();
  }

  private start(sandbox: Sandbox, view?: View): void {
    this.history.edit({ sandbox, view });
    this.brush = new Brush();
    this.player.present();
  }

  /** Other rules no longer answer the preset's question. Other adjacency still does. */
  private changeRules(sandbox: Sandbox, view?: View): void {
    const { tags, rule, readout, question } = this.sandbox;
    const same = sandbox.tags === tags && sandbox.rule === rule && sandbox.readout === readout;
    this.start({ ...sandbox, question: same ? question : null }, view);
  }

  /** Until a pixel is pointed at, halfway along the last tag's journey. */
  private get probe(): number {
    const pointed = this.history.number("probe") ?? Infinity;
    if (pointed < this.sandbox.rows.join("").length) return pointed;
    const { shown } = this.player;
    const [first = 0, last = 0] =
      (shown && pictures.arrivalSpan(shown, shown.board.tags.length - 1)) ?? [];
    return Math.max(0, shown?.overview.arrivals.at(-1)?.indexOf((first + last) >> 1) ?? 0);
  }

  private view(label: string, draw: (shown: Shown<"tags">) => Picture, editable = false) {
    const linking = this.tool === "links" ? this.brush.linkFrom : undefined;
    return this.player.view({
      label,
      draw,
      inputs: [this.history.text("mapped")],
      describe: pictures.describePixel,
      selected: editable ? linking : this.shows("probe") ? this.probe : undefined,
      onPoint: (probe) => this.shows("probe") && this.history.look({ probe }),
      drawing: editable ? this.drawing : undefined,
    });
  }

  private boardPanel() {
    const choose = (tool: FieldValue) => {
      this.history.look({ tool });
      this.brush = new Brush();
    };
    const fill = (symbol: string, name: string) =>
      link(name, () => this.draw(editing.filled(this.sandbox, symbol)), { look: "hint" });
    const linkHint =
      this.brush.linkFrom === undefined
        ? "Press one end, or an end to remove."
        : "Now press the other end.";
    return html`<section class="board whole" aria-label="Board">
      ${heading("Tags", "", this.optional("tools", select("What drawing does", "Pixels, a tag's seeds, or links.", this.tools(), this.tool, choose)))}
      <p class="asks">${this.sandbox.question?.asks}</p>
      ${this.view("The input and its tags.", pictures.tagsPicture, true)}
      ${this.optional("steps", this.player.scrubber("steps of the tags"))}
      <div class="row">
        <p class="hint grow" role="status">
          ${this.tool === "links" ? linkHint : "Draw, or drag a seed."}
        </p>
        ${this.optional("fill", [fill(".", "All off"), fill("#", "All on")])}
      </div>
    </section>`;
  }

  private readoutPanel() {
    const { shown } = this.player;
    const { frame, board } = shown ?? {};
    const answer =
      frame?.step === frame?.last_step ? shown && pictures.answerText(shown) : "Still spreading…";
    const tally = `${plural(frame?.lit.filter(Boolean).length ?? 0, "pixel")} lit`;
    const claimed = ({ colour }: Tag, index: number) =>
      html`<span class="row"
        >${swatch(LOOKS[colour].tone)}${count(frame?.lit.filter((by) => by === index + 1).length ?? 0)}
        ${colour}</span
      >`;
    const key =
      board?.readout === "first"
        ? board.tags.map(claimed)
        : html`<span class="row">${swatch("ink")}${tally}</span>`;
    return html`<section class="answer readout" aria-label="Readout">
      ${heading("Readout")} ${this.view(`Readout: ${tally}.`, pictures.readoutPicture)}
      <p class="hint row key">${key}</p>
      <p class="says" role="status">
        <b>${board?.question?.asks ?? "Your own rules"}</b>${answer ?? `${tally}.`}
      </p>
    </section>`;
  }

  private arrivalsPanel() {
    const { shown } = this.player;
    const tags = shown?.board.tags ?? [];
    const mapped = tags.findIndex(({ colour }) => colour === this.history.text("mapped"));
    const index = Math.max(0, mapped);
    const colour = tags[index]?.colour ?? "blue";
    const colours = choicesOf(tags.map(({ colour }) => colour));
    const choice = select(
      "Tag to map",
      "Whose arrivals to show.",
      colours,
      colour,
      this.history.setter("mapped"),
    );
    const span = shown && pictures.arrivalSpan(shown, index);
    const tone = toneColour(LOOKS[colour].tone);
    const background = `linear-gradient(90deg, ${tone}, color-mix(in srgb, ${tone} ${100 * pictures.PALEST}%, var(--wirelab-board)))`;
    const label = span ? `from step ${span[0]} to ${span[1]}` : "nowhere";
    return html`<section class="answer arrivals" aria-label="Arrival times">
      ${heading("Arrivals", "", tags.length > 1 && this.offers("mapped") ? choice : nothing)}
      ${this.view(`The ${colour} tag arrives ${label}.`, (shown) => pictures.arrivalsPicture(shown, index))}
      <p class="hint row scale">
        ${span ? html`step ${count(span[0])}<span .style=${`background: ${background}`}></span>${count(span[1])}` : "It has no seed that it can enter."}
      </p>
    </section>`;
  }

  private rulesPanel() {
    const { sandbox, presets } = this;
    const text = JSON.stringify(sandbox);
    const current = presets.find((preset) => JSON.stringify(preset.sandbox) === text);
    const choose = (name: FieldValue) => {
      const chosen = presets.find((preset) => preset.name === name)?.sandbox;
      if (chosen) this.start(chosen, { mapped: undefined, probe: undefined, tool: undefined });
    };
    const choices: Choices = presets.map(({ name, title }) => [name, title]);
    if (!current) choices.unshift(["", "Your own"]);
    const field = (item: (typeof RULES)[number]) => {
      const now = sandbox[item.field] as FieldValue;
      const input = control(item, now, (to) => this.changeRules({ ...sandbox, [item.field]: to }));
      const fixed = item.choices?.find(([value]) => value === now)?.[1];
      const hint = item.field === "rule" ? RULE_HINTS[sandbox.rule] : item.hint;
      return labelled({ ...item, hint }, this.optional("choices", input, fixed));
    };
    return html`<section class="rules whole" aria-label="Rules">
      ${heading("Example", "", this.optional("example", select("Example", "Sets the board and all five choices.", choices, current?.name ?? "", choose), current?.title))}
      ${RULES.map(field)}
    </section>`;
  }

  private tagsPanel() {
    const { sandbox } = this;
    const choicesFor = (tag: Tag) => [
      ...TAG_CHOICES,
      ...(sandbox.rule === "blocked" ? [blockerChoice(sandbox, tag)] : []),
    ];
    const input = (tag: Tag, { field, label, hint, choices = [] }: (typeof TAG_CHOICES)[number]) =>
      select(`${label}, ${tag.colour} tag`, hint, choices, (tag[field] ?? "") as FieldValue, (to) =>
        this.changeRules(editing.withTag(sandbox, tag, { [field]: to || null })),
      );
    const row = (tag: Tag, index: number) =>
      html`<div class="tag">
        <span class="row name"
          >${swatch(LOOKS[tag.colour].tone, LOOKS[tag.colour].shape)}${tag.colour}</span
        >
        <div class="row choices">${choicesFor(tag).map((item) => input(tag, item))}</div>
        <div class="row ends">
          ${button("↑", () => this.changeRules(editing.putFirst(sandbox, tag)), { name: `Put ${tag.colour} first`, disabled: index === 0 })}
          ${button("×", () => this.changeRules(editing.removeTag(sandbox, tag)), { name: `Remove ${tag.colour}`, disabled: sandbox.tags.length === 1 })}
        </div>
      </div>`;
    const add = () => {
      const more = editing.addTag(sandbox);
      this.changeRules(more, { tool: more.tags.at(-1)?.colour });
    };
    return html`<section class="tags wide" aria-label="Tags and their seeds">
      <h2 class="wraps">
        Tags and their seeds <span class="hint">in a tie, the higher one wins</span>
      </h2>
      <div class="tag hint" aria-hidden="true">
        <span></span>
        <div class="row choices">
          ${sandbox.tags[0] && choicesFor(sandbox.tags[0]).map(({ label }) => html`<span>${label}</span>`)}
        </div>
        <span class="ends"></span>
      </div>
      ${repeat(sandbox.tags, ({ colour }) => colour, row)}
      ${button("Add a tag", add, { look: "add", disabled: sandbox.tags.length === editing.COLOURS.length })}
    </section>`;
  }

  private probePanel() {
    const { shown } = this.player;
    const { probe } = this;
    const [row, column] = positionOf(this.sandbox.rows, probe);
    const last = Math.max(1, this.player.lastStep);
    const channel = ({ colour }: Tag, index: number, all: Tag[]) => {
      const arrival = shown?.overview.arrivals[index]?.[probe] ?? Infinity;
      const when = arrival === Infinity ? "never" : `step ${count(arrival)}`;
      const values = Array.from({ length: last + 1 }, (_, step) => Number(step >= arrival));
      return html`<div class="channel">
        <p class="hint"><span class="name">${colour}</span><br />${when}</p>
        ${traceView({
          series: [{ tone: LOOKS[colour].tone, values }],
          start: 0,
          steps: [0, last],
          levels: [0, 1],
          now: shown?.frame.step,
          caption: index === all.length - 1 ? "step" : undefined,
          summary: `The ${colour} tag arrives: ${when}.`,
        })}
      </div>`;
    };
    return html`<section class="probe wide lone" aria-label="Probe">
      <h2 class="wraps">
        Probe
        <span class="hint">row ${row + 1}, column ${column + 1}; point at a board to move it</span>
      </h2>
      ${shown?.board.tags.map(channel)}
    </section>`;
  }
}
