import { css, html, nothing } from "lit";
import { repeat } from "lit/directives/repeat.js";
import type { Sandbox, SandboxPreset, Tag } from "../../runtime/core-types";
import type { BoardText } from "../../runtime/messages";
import { viewer } from "../../runtime/pool";
import { define } from "../../views/define";
import { type FieldValue, control, labelled } from "../../views/fields";
import { count, plural } from "../../views/format";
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
import {
  Brush,
  COLOURS,
  type Tool,
  addTag,
  filled,
  onBoard,
  putFirst,
  removeTag,
  withTag,
} from "./editing";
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
        .board {
          /* Leaves a thumb room to scroll past it. */
          width: min(100% - 48px, 400px);
          justify-self: center;
        }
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
    this.start(onBoard(this.sandbox, rows), { probe: undefined });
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
    const tools = {
      label: "What drawing does",
      hint: "Pixels, a tag's seeds, or links.",
      choices: this.tools(),
    };
    const choose = (tool: FieldValue) => {
      this.history.look({ tool });
      this.brush = new Brush();
    };
    const fill = (symbol: string, name: string) =>
      html`<button class="link hint" @click=${() => this.draw(filled(this.sandbox, symbol))}>
        ${name}
      </button>`;
    const linkHint =
      this.brush.linkFrom === undefined
        ? "Press one end, or an end to remove."
        : "Now press the other end.";
    return html`<section class="board whole" aria-label="Board">
      <header class="row">
        <h2>Tags</h2>
        ${this.optional("tools", control(tools, this.tool, choose))}
      </header>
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
      <header class="row">
        <h2>Readout</h2>
      </header>
      ${this.view(`Readout: ${tally}.`, pictures.readoutPicture)}
      <p class="hint row key">${key}</p>
      <p class="says" role="status">
        <b>${board?.question?.asks ?? "Your own rules"}</b>${answer ?? `${tally}.`}
      </p>
    </section>`;
  }

  private arrivalsPanel() {
    const { shown } = this.player;
    const tags = shown?.board.tags ?? [];
    const index = Math.max(
      0,
      tags.findIndex(({ colour }) => colour === this.history.text("mapped")),
    );
    const colour = tags[index]?.colour ?? "blue";
    const choice = {
      label: "Tag to map",
      hint: "Whose arrivals to show.",
      choices: tags.map(({ colour }): [string, string] => [colour, colour]),
    };
    const span = shown && pictures.arrivalSpan(shown, index);
    const tone = toneColour(LOOKS[colour].tone);
    const background = `linear-gradient(90deg, ${tone}, color-mix(in srgb, ${tone} ${100 * pictures.PALEST}%, var(--wirelab-board)))`;
    const label = span ? `from step ${span[0]} to ${span[1]}` : "nowhere";
    return html`<section class="answer arrivals" aria-label="Arrival times">
      <header class="row">
        <h2>Arrivals</h2>
        ${tags.length > 1 && this.offers("mapped") ? control(choice, colour, (mapped) => this.history.edit({ view: { mapped } })) : nothing}
      </header>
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
    const choices = presets.map(({ name, title }): [string, string] => [name, title]);
    const examples = {
      label: "Example",
      hint: "Sets the board and all five choices.",
      choices: current ? choices : [["", "Your own"] as [string, string], ...choices],
    };
    const field = (item: (typeof RULES)[number]) =>
      labelled(
        item.field === "rule" ? { ...item, hint: RULE_HINTS[sandbox.rule] } : item,
        this.optional(
          "choices",
          control(item, sandbox[item.field] as FieldValue, (value) =>
            this.changeRules({ ...sandbox, [item.field]: value }),
          ),
          item.choices?.find(([value]) => value === sandbox[item.field])?.[1],
        ),
      );
    return html`<section class="rules whole" aria-label="Rules">
      <header class="row">
        <h2>Example</h2>
        ${this.optional("example", control(examples, current?.name ?? "", choose), current?.title)}
      </header>
      ${RULES.map(field)}
    </section>`;
  }

  private tagsPanel() {
    const { sandbox } = this;
    const choicesFor = (tag: Tag) => [
      ...TAG_CHOICES,
      ...(sandbox.rule === "blocked" ? [blockerChoice(sandbox, tag)] : []),
    ];
    const row = (tag: Tag, index: number) =>
      html`<div class="tag">
        <span class="row name"
          >${swatch(LOOKS[tag.colour].tone, LOOKS[tag.colour].shape)}${tag.colour}</span
        >
        <div class="row choices">
          ${choicesFor(tag).map((item) =>
            control(
              { ...item, label: `${item.label}, ${tag.colour} tag` },
              (tag[item.field] ?? "") as FieldValue,
              (value) => this.changeRules(withTag(sandbox, tag, { [item.field]: value || null })),
            ),
          )}
        </div>
        <div class="row ends">
          <button
            aria-label="Put ${tag.colour} first"
            title="Put it first"
            ?disabled=${index === 0}
            @click=${() => this.changeRules(putFirst(sandbox, tag))}
          >
            ↑
          </button>
          <button
            aria-label="Remove ${tag.colour}"
            title="Remove it"
            ?disabled=${sandbox.tags.length === 1}
            @click=${() => this.changeRules(removeTag(sandbox, tag))}
          >
            ×
          </button>
        </div>
      </div>`;
    const add = () => {
      const more = addTag(sandbox);
      this.changeRules(more, { tool: more.tags.at(-1)?.colour });
    };
    return html`<section class="tags wide" aria-label="Tags and their seeds">
      <h2 class="wraps">
        Tags and their seeds <span class="hint">in a tie, the higher one wins</span>
      </h2>
      <div class="tag hint" aria-hidden="true">
        <span></span>
        <div class="row choices">
          ${sandbox.tags
            .slice(0, 1)
            .flatMap(choicesFor)
            .map(({ label }) => html`<span>${label}</span>`)}
        </div>
        <span class="ends"></span>
      </div>
      ${repeat(sandbox.tags, ({ colour }) => colour, row)}
      <button class="add" ?disabled=${sandbox.tags.length === COLOURS.length} @click=${add}>
        Add a tag
      </button>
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
      return html`<div class="channel">
        <p class="hint"><span class="name">${colour}</span><br />${when}</p>
        ${traceView({
          series: [
            {
              tone: LOOKS[colour].tone,
              values: Array.from({ length: last + 1 }, (_, step) => Number(step >= arrival)),
            },
          ],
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
