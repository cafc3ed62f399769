import { css, html, svg } from "lit";
import { live } from "lit/directives/live.js";

interface Scrubber {
  /** What is being scrubbed, for a screen reader. */
  name: string;
  position: number;
  last: number;
  caption: string;
  playing: boolean;
  onSeek: (position: number) => void;
  onToggle: () => void;
}

export const scrubberStyles = css`
  .scrubber {
    flex-wrap: wrap;
    row-gap: 0;
  }
  .scrubber input.grow {
    flex-basis: 64px;
  }
  .scrubber button {
    flex: none;
    display: grid;
    place-items: center;
    width: 28px;
    padding: 0;
  }
  .scrubber svg {
    fill: currentColor;
  }
  .scrubber output {
    flex: none;
    min-width: 5.6em;
    margin-left: auto;
    text-align: right;
  }
`;

export function scrubber({ name, position, last, caption, playing, onSeek, onToggle }: Scrubber) {
  const icon = playing
    ? svg`<path d="M2 1h3v10H2zM7 1h3v10H7z" />`
    : svg`<path d="M2.5 1L11 6l-8.500 5z" />`;
  return html`
    <div class="row scrubber">
      <button
        aria-label="${playing ? "Pause" : "Play"} ${name}"
        ?disabled=${last === 0}
        @click=${onToggle}
      >
        <svg width="12" height="12" aria-hidden="true">${icon}</svg>
      </button>
      <input
        class="grow"
        type="range"
        aria-label=${name}
        aria-valuetext=${caption}
        ?disabled=${last === 0}
        .max=${String(last)}
        .value=${live(String(position))}
        @input=${(event: Event) => onSeek((event.target as HTMLInputElement).valueAsNumber)}
      />
      <output class="hint" aria-live="off">${caption}</output>
    </div>
  `;
}
