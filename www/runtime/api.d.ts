// wirelab's whole public interface for JavaScript. The package ships this file as its types.
import type { CurvePoint, Experiment, RunResult, StudyResult } from "./core-types.js";

export type { CurvePoint, Experiment, RunResult, StudyResult };

export interface RunProgress {
  samples: number;
  total: number;
  seconds: number;
  curve: CurvePoint[];
}

export interface StudyRunProgress {
  /** Runs, and rounds of a search's trials. */
  done: number;
  total: number;
  /** Of the expected work, from 0 to 1. */
  share: number;
  seconds: number;
}

export interface RunOptions<Progress = RunProgress | StudyRunProgress> {
  /** Dotted fields and their new values. */
  set?: Record<string, unknown>;
  /** Boards with their answers for `rule/own`, or images in place of MNIST. */
  data?: Iterable<File>;
  signal?: AbortSignal;
  onProgress?: (progress: Progress) => void;
}

/** The last axis runs fastest. */
export interface Tensor<Data = Uint8Array | Float32Array | Float64Array> {
  shape: number[];
  data: Data;
}

/** As a line of a board file has it. An answered one also has the fields that `wirelab predict` adds. */
export interface Board {
  rows: string[];
  [field: string]: unknown;
}

export interface ModelOptions {
  /** Without it, the network runs as it was tested. */
  steps?: number;
}

export interface Model {
  predict(boards: Board[], options?: ModelOptions): Promise<Board[]>;
  /** The answers are shaped as the task's targets. */
  predict(boards: Tensor<ArrayLike<number>>, options?: ModelOptions): Promise<Tensor>;
  /** As `[board, step, channel, row, column]`, or `[board, step, unit]` if its units lie on no board. */
  activity(
    boards: Board[] | Tensor<ArrayLike<number>>,
    options?: ModelOptions,
  ): Promise<Tensor<Float32Array>>;
  weights(): Promise<Record<string, Tensor<Float32Array>>>;
  /** A `.safetensors` file. */
  checkpoint: Blob;
}

/** Runs a study: a preset's name, a complete experiment, or changes to a preset. */
export function run(
  study: `study/${string}` | { preset: `study/${string}` } | { study: object },
  options?: RunOptions<StudyRunProgress>,
): Promise<StudyResult>;
/** Trains and tests one network. `model` is not enumerable, so the result stays plain JSON. */
export function run(
  source: string | object,
  options?: RunOptions<RunProgress>,
): Promise<RunResult & { readonly model: Model }>;

export interface WireLabEventMap {
  progress: CustomEvent<RunProgress | StudyRunProgress>;
  result: CustomEvent<RunResult | StudyResult>;
}

/** `<wire-lab>`, which importing this module defines in a browser. */
export interface WireLab {
  preset: string | null;
  /** A complete experiment, or changes to the preset. */
  experiment: string | object | null;
  /** What a shared link holds, in place of `preset` and `experiment`. */
  state: string | null;
  /** Addresses of checkpoints to open, apart by spaces. */
  checkpoint: string | null;
  /** The board to start with, as rows of text apart by white space. */
  board: string | null;
  /** Names of panels and controls, apart by spaces or commas. */
  show: string | null;
  /** Hides the answer behind this question. */
  question: string | null;
  scheme: "light" | "dark" | null;
  autoplay: boolean;
  /** Plays the boards, and trains any network that the figure shows. */
  play(): Promise<void>;
  pause(): Promise<void>;
  /** Goes back to what the attributes say. */
  reset(): Promise<void>;
  addEventListener<Type extends keyof WireLabEventMap>(
    type: Type,
    listener: (event: WireLabEventMap[Type]) => void,
    options?: boolean | AddEventListenerOptions,
  ): void;
}

type Attributes = Partial<Omit<WireLab, "play" | "pause" | "reset" | "addEventListener">>;

/** React 19 also listens for events, by these names. */
export interface WireLabProps extends Attributes {
  onprogress?: (event: WireLabEventMap["progress"]) => void;
  onresult?: (event: WireLabEventMap["result"]) => void;
  ref?:
    | { current: (WireLab & HTMLElement) | null }
    | ((element: (WireLab & HTMLElement) | null) => void)
    | null;
}

// Without React's types, this does nothing.
declare module "react" {
  namespace JSX {
    interface IntrinsicElements {
      "wire-lab": WireLabProps & Omit<IntrinsicElements[keyof IntrinsicElements & "div"], "ref">;
    }
  }
}

declare global {
  interface HTMLElementTagNameMap {
    "wire-lab": WireLab & HTMLElement;
  }
}
