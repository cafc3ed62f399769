import { Task, initialState } from "@lit/task";
import { css, html, nothing } from "lit";
import { state } from "lit/decorators.js";
import type { PyramidLevel } from "../../runtime/core-types";
import { analyst } from "../../runtime/pool";
import { define } from "../../views/define";
import { count, plural } from "../../views/format";
import { subheading } from "../../views/heading";
import type { Picture } from "../../views/picture";
import { scrubber } from "../../views/scrubber";
import { Drawing } from "../common/drawing";
import { Playback } from "../common/playback";
import { onOrOff } from "../connectedness/pictures";
import { LazyPanel } from "../common/lazy-panel";

const SIDES = [9, 15, 27, 81];

function picture({ rows, columns, takes_part, tagged_at }: PyramidLevel, step: number): Picture {
  const cell = (unit: number) =>
    takes_part[unit]
      ? { tone: (tagged_at[unit] ?? Infinity) <= step ? ("path" as const) : ("on" as const) }
      : undefined;
  return { rows, columns, cell };
}

@define("wirelab-pyramid")
export class PyramidPart extends LazyPanel {
  /** Where it is while it plays. */
  @state() private played?: number;
  private readonly drawing = new Drawing(this, () => this.seek(), "pyramid");
  private readonly playback = new Playback(this, (seconds) => this.advance(seconds));

  private readonly pyramid = new Task(this, {
    args: () => [this.seen, this.drawing.board] as const,
    task: ([seen, board]) => (seen ? analyst().call((api) => api.pyramid(board)) : initialState),
  });

  static override styles = [
    LazyPanel.styles,
    css`
      .levels {
        display: grid;
        grid-template-columns: repeat(auto-fit, minmax(0, 1fr));
        grid-auto-flow: column;
        gap: 12px;
      }
      .levels > div {
        max-width: 170px;
      }
    `,
  ];

  /** Without one, the step at which the pyramid has finished. */
  private get step(): number | undefined {
    return this.played ?? this.history.number("step.pyramid");
  }

  private seek(step?: number): void {
    this.played = undefined;
    this.history.look({ "step.pyramid": step });
    this.playback.setPlaying(false);
  }

  private advance(seconds: number): void {
    const last = this.pyramid.value?.plain_steps ?? 0;
    const step = this.step ?? 0;
    // Slowly while the pyramid works, since that may be only a few steps.
    const rate = step < Math.min(12, this.pyramid.value?.steps ?? 0) ? 3 : Math.max(10, last / 6);
    this.played = step + rate * seconds;
    if (this.played >= last) this.seek(last);
  }

  override render() {
    const { drawing, playback } = this;
    const { levels = [], plain = [], steps = 0, plain_steps = 0 } = this.pyramid.value ?? {};
    const step = Math.min(Math.floor(this.step ?? steps), plain_steps);
    const [pixels, ...upper] = levels;
    const board = (name: string, label: string, needs: number, level?: PyramidLevel) => {
      const spoken = `${label}, step ${step}. It needs ${plural(needs, "step")}.`;
      const view = drawing.view(spoken, level && picture(level, step), (pixel) =>
        onOrOff(drawing.board, pixel),
      );
      return html`<section aria-label=${label}>
        ${subheading(name, plural(needs, "step"))} ${view}
      </section>`;
    };
    const toggle = () => {
      const plays = !playback.playing;
      if (plays) this.played = this.step === undefined || step === plain_steps ? 0 : step;
      else this.seek(step);
      playback.setPlaying(plays);
    };
    return html`<h2>The pyramid: short cuts across easy ground</h2>
      <p>
        Roelfsema stacks coarser copies of the board. A unit takes part only if the 3×3 below it are
        one piece, so a tag can climb, cross a solid region in one move, and come down.
      </p>
      <div class="panels">
        ${board("Plain tags", "Plain tags", plain_steps, pixels && { ...pixels, tagged_at: plain })}
        ${board("Pyramid", "The pyramid", steps, pixels)}
        <section class="wide" aria-label="The pyramid's upper levels">
          ${subheading("Its upper levels", "grey takes part; blue is tagged")}
          <div class="levels">
            ${upper.map(
              (level) =>
                html`<div>
                  <wirelab-picture
                    label="${level.rows} by ${level.columns}: ${count(level.takes_part.filter(Boolean).length)} take part."
                    .picture=${picture(level, step)}
                  ></wirelab-picture>
                  <p class="hint">${level.rows}×${level.columns}</p>
                </div>`,
            )}
          </div>
          ${scrubber({ name: "steps of the pyramid", position: step, last: plain_steps, caption: `step ${count(step)}/${count(plain_steps)}`, playing: playback.playing, onSeek: (to) => this.seek(to), onToggle: toggle })}
          <div class="row sources">
            ${drawing.buttons("edge/tags", ["block", "random", "spiral", "empty"])}
            ${drawing.sizes("Size of the pyramid's board", "Each level is a third as wide as the one below.", SIDES)}
          </div>
          ${this.pyramid.error ? this.fault(this.pyramid) : nothing}
        </section>
      </div>`;
  }
}
