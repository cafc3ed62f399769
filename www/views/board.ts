import { LitElement, css, html } from "lit";
import { property, query, state } from "lit/decorators.js";
import { define, emit } from "./define";
import { type Picture, paint } from "./picture";
import { redrawOnChange } from "./redraw";
import { notePicture } from "./seen";
import { base } from "./theme";

const ARROWS: Partial<Record<string, [number, number]>> = {
  ArrowUp: [-1, 0],
  ArrowDown: [1, 0],
  ArrowLeft: [0, -1],
  ArrowRight: [0, 1],
};

/** In CSS pixels: how near a press must be to take hold of a piece. */
const REACH = { finger: 22, mouse: 7 };
/** A finger draws once it has rested this long, or moved this far sideways. Otherwise it scrolls. */
const [HOLD_MS, SIDEWAYS] = [250, 6];

/** The run that a board is one step of. */
export interface Film {
  lastStep: number;
  at(step: number): Promise<Picture>;
}

/**
 * A picture that can be pointed at and, if `editable`, drawn on by mouse, finger or keyboard.
 * Events: `point` and `press` with a pixel, and `sweep` with the pixels that a drag has crossed.
 */
@define("wirelab-board")
export class BoardView extends LitElement {
  @property({ attribute: false }) picture?: Picture;
  @property() label = "";
  @property({ type: Boolean }) editable = false;
  /** For a pad, on which a finger always draws. */
  @property({ type: Boolean }) isPad = false;
  /** A pixel to outline. */
  @property({ attribute: false }) selected?: number;
  /** Says what a pixel holds, for a screen reader. */
  @property({ attribute: false }) describe?: (pixel: number) => string;

  film?: Film;

  @state() private keyboardAt?: number;
  @query("canvas") private canvas!: HTMLCanvasElement;
  private draggedTo?: number;
  /** A finger that has yet to show whether it draws or scrolls. */
  private touch?: { x: number; y: number; pixel: number; timer: number };
  private lastKeyboardAt = 0;
  /** Whether Shift with an arrow goes on with a stroke. */
  private isKeyboardStroke = false;

  static override styles = [
    base,
    css`
      :host {
        display: block;
        position: relative;
      }
      canvas {
        display: block;
        width: 100%;
        aspect-ratio: 1;
      }
      .square {
        display: grid;
        place-items: center;
        aspect-ratio: 1;
      }
      canvas.editable {
        cursor: crosshair;
        touch-action: pan-y pinch-zoom;
        -webkit-user-select: none;
        user-select: none;
      }
      canvas.pad {
        touch-action: none;
      }
      .keys {
        position: absolute;
        inset: 100% 0 auto;
        z-index: 1;
        padding: 4px 0;
        background: var(--wirelab-paper);
        pointer-events: none;
      }
      .keys:empty {
        display: none;
      }
    `,
  ];

  constructor() {
    super();
    redrawOnChange(this);
  }

  override render() {
    const keys = this.editable
      ? "Arrow keys move, Space presses a pixel, and Shift with an arrow drags."
      : "Arrow keys choose a unit.";
    const { rows = 1, columns = 1 } = this.picture ?? {};
    const shape = `width: ${100 * Math.min(1, columns / rows)}%; aspect-ratio: ${columns} / ${rows}`;
    return html`
      <div class="square">
        <canvas
          .style=${shape}
          class="${this.editable ? "editable" : ""} ${this.isPad ? "pad" : ""}"
          tabindex="0"
          role="application"
          aria-label="${this.label} ${keys}"
          @pointerdown=${this.onPointerDown}
          @pointermove=${this.onPointerMove}
          @pointerup=${() => this.touch && this.begin(this.touch.pixel)}
          @lostpointercapture=${this.endStroke}
          @touchmove=${this.keepFromScrolling}
          @focus=${this.onFocus}
          @keydown=${this.onKey}
          @blur=${() => (this.keyboardAt = undefined)}
        ></canvas>
      </div>
      <span class="hint keys" aria-hidden="true">${this.keyboardAt === undefined ? "" : keys}</span>
      <span class="unseen" aria-live="polite">${this.spoken()}</span>
    `;
  }

  override updated(): void {
    const picture = this.picture ?? { rows: 15, columns: 15, cell: () => undefined };
    paint(this.canvas, picture, this.keyboardAt ?? this.selected);
    if (this.picture) notePicture();
  }

  private spoken(): string {
    if (this.keyboardAt === undefined) return "";
    const [row, column] = this.position(this.keyboardAt);
    return `Row ${row + 1}, column ${column + 1}: ${this.describe?.(this.keyboardAt) ?? ""}`;
  }

  private position(pixel: number): [number, number] {
    const columns = this.picture?.columns ?? 1;
    return [Math.floor(pixel / columns), pixel % columns];
  }

  /** The nearest pixel on the board. */
  private pixel(row: number, column: number): number {
    const { rows = 1, columns = 1 } = this.picture ?? {};
    const within = (at: number, length: number) =>
      Math.max(0, Math.min(length - 1, Math.floor(at)));
    return within(row, rows) * columns + within(column, columns);
  }

  private pixelUnder({ clientX, clientY }: PointerEvent): number {
    // The bounding box includes any scaling by the host, as on a slide.
    const { left, top, width, height } = this.canvas.getBoundingClientRect();
    const { rows = 1, columns = 1 } = this.picture ?? {};
    return this.pixel(((clientY - top) / height) * rows, ((clientX - left) / width) * columns);
  }

  /** A piece is drawn larger than its pixel on a large board, and is smaller than a finger. */
  private pieceNear({ clientX, clientY, pointerType }: PointerEvent): number | undefined {
    const { left, top, width } = this.canvas.getBoundingClientRect();
    const pitch = width / (this.picture?.columns ?? 1);
    const gap = (pixel: number) => {
      const [row, column] = this.position(pixel);
      return Math.hypot(
        left + (column + 0.5) * pitch - clientX,
        top + (row + 0.5) * pitch - clientY,
      );
    };
    const pieces = this.picture?.tokens?.map(({ pixel }) => pixel) ?? [];
    const reach = pointerType === "touch" ? REACH.finger : REACH.mouse;
    return pieces.filter((pixel) => gap(pixel) <= reach).sort((a, b) => gap(a) - gap(b))[0];
  }

  private onPointerDown = (event: PointerEvent): void => {
    if (event.button !== 0 || !this.picture) return;
    const pixel = this.pixelUnder(event);
    this.keyboardAt = undefined;
    emit(this, "point", pixel);
    if (!this.editable) return;
    this.canvas.setPointerCapture(event.pointerId);
    this.endStroke();
    const piece = this.pieceNear(event);
    if (piece !== undefined || event.pointerType !== "touch" || this.isPad) {
      this.begin(piece ?? pixel);
      return;
    }
    const timer = setTimeout(() => this.begin(pixel), HOLD_MS);
    this.touch = { x: event.clientX, y: event.clientY, pixel, timer };
  };

  private begin(pixel: number): void {
    this.endStroke();
    this.draggedTo = this.lastKeyboardAt = pixel;
    emit(this, "press", pixel);
  }

  private endStroke = (): void => {
    clearTimeout(this.touch?.timer);
    this.touch = this.draggedTo = undefined;
    this.isKeyboardStroke = false;
  };

  private readonly keepFromScrolling = {
    passive: false,
    handleEvent: (event: TouchEvent) => {
      if (this.draggedTo !== undefined && event.cancelable) event.preventDefault();
    },
  };

  private onFocus = (): void => {
    if (this.canvas.matches(":focus-visible") && this.draggedTo === undefined)
      this.keyboardAt = this.pixel(...this.position(this.lastKeyboardAt));
  };

  private onPointerMove = (event: PointerEvent): void => {
    if (!this.picture) return;
    if (this.touch) {
      const [across, down] = [event.clientX - this.touch.x, event.clientY - this.touch.y];
      if (Math.abs(down) > SIDEWAYS) clearTimeout(this.touch.timer);
      if (Math.abs(across) <= Math.max(SIDEWAYS, Math.abs(down))) return;
      this.begin(this.touch.pixel);
    }
    const pixel = this.pixelUnder(event);
    if (this.draggedTo === undefined) {
      if (pixel !== this.selected) emit(this, "point", pixel);
    } else if (pixel !== this.draggedTo) {
      emit(this, "sweep", this.line(this.draggedTo, pixel));
      this.draggedTo = this.lastKeyboardAt = pixel;
    }
  };

  /** The pixels after `from` up to `to`, with no diagonal move, so that a drawn path is connected. */
  private line(from: number, to: number): number[] {
    const [[row, column], [lastRow, lastColumn]] = [this.position(from), this.position(to)];
    const [down, right] = [lastRow - row, lastColumn - column];
    const moves = Math.abs(down) + Math.abs(right);
    return Array.from({ length: moves }, (_, index) => {
      const vertical = Math.round(((index + 1) * Math.abs(down)) / moves);
      const horizontal = index + 1 - vertical;
      return this.pixel(row + Math.sign(down) * vertical, column + Math.sign(right) * horizontal);
    });
  }

  private onKey = (event: KeyboardEvent): void => {
    const arrow = ARROWS[event.key];
    const presses = this.editable && (event.key === " " || event.key === "Enter");
    if ((!arrow && !presses) || event.altKey || event.metaKey || event.ctrlKey) return;
    event.preventDefault();
    const [row, column] = this.position(this.lastKeyboardAt);
    const [down, right] = arrow ?? [0, 0];
    const pixel = this.pixel(row + down, column + right);
    this.keyboardAt = this.lastKeyboardAt = pixel;
    emit(this, "point", pixel);
    const drags = !presses && this.editable && event.shiftKey;
    if (presses || (drags && !this.isKeyboardStroke)) emit(this, "press", this.pixel(row, column));
    if (drags) emit(this, "sweep", [pixel]);
    this.isKeyboardStroke = presses || drags;
  };
}

/** A picture that is only looked at. */
@define("wirelab-picture")
export class PictureView extends LitElement {
  @property({ attribute: false }) picture!: Picture;
  @property() label = "";
  @property({ attribute: false }) selected?: number;
  @query("canvas") private canvas!: HTMLCanvasElement;

  static override styles = BoardView.styles;

  constructor() {
    super();
    redrawOnChange(this);
  }

  override render() {
    return html`<canvas role="img" aria-label=${this.label}></canvas>`;
  }

  override updated(): void {
    paint(this.canvas, this.picture, this.selected);
  }
}

export interface BoardLook {
  label: string;
  selected?: number;
  onPoint?: (pixel: number) => unknown;
  /** Makes it editable. */
  drawing?: { press(event: CustomEvent<number>): void; sweep(event: CustomEvent<number[]>): void };
}

/** `picture` and `describe` may be guarded, and so have no narrower type. */
export function boardView({
  label,
  picture,
  describe,
  selected,
  onPoint,
  drawing,
  film,
}: BoardLook & { picture: unknown; film?: Film; describe?: unknown }) {
  return html`<wirelab-board
    ?editable=${!!drawing}
    label=${label}
    .picture=${picture}
    .film=${film}
    .describe=${describe}
    .selected=${selected}
    @point=${({ detail }: CustomEvent<number>) => onPoint?.(detail)}
    @press=${(event: CustomEvent<number>) => drawing?.press(event)}
    @sweep=${(event: CustomEvent<number[]>) => drawing?.sweep(event)}
  ></wirelab-board>`;
}
