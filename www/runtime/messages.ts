// What crosses between the page and its workers, beyond the core's own types.
import type * as core from "./core-types";
import type { CurvePoint, Experiment, Frame, Progress, RunResult } from "./core-types";

/** Dotted fields and their new values. */
export type Edits = Record<string, unknown>;

export type Metrics = CurvePoint["metrics"];

/** A board as files and links hold it. */
export type BoardText = core.Example | core.ChaseText;

/** Without weights, a network has those that it starts from. */
export interface Network {
  experiment: Experiment;
  weights?: Float32Array;
  /** For an autoencoder: the linear classifier on its top layer. */
  classifier?: Float32Array;
  /** For a rule: whether the viewer is enough for it, so that no other module is waited for. */
  isLight?: boolean;
}

/** A data set as workers take it. A blob is held outside every heap, and is free to send. */
export interface PackedImages {
  info: core.DataInfo;
  packed: Blob;
  /** What was understood of the reader's own files, in one line. */
  summary?: string;
}

interface EdgeFrame extends Frame {
  values: Float32Array;
  /** 0 where a pixel is right; else 1 for off, 2 for path and 3 for distractor. */
  errors: Uint8Array;
}

interface RuleFrame extends core.RuleFrame {
  /** By pixel: which mark it has, whether it is wrong, and which row of any table fires. */
  marks: Uint8Array;
  errors: Uint8Array;
  rows: Int32Array;
  /** By unit, from 0 for off to 255 for on. */
  levels: Uint8Array;
}

/** Each kind of scene: the board that it takes, what it knows at once, and one step of it. */
export interface Scenes {
  rule: { board: core.Example; overview: core.Beyond | null; frame: RuleFrame };
  activity: {
    board: {
      board: BoardText;
      silenced?: number[];
      noise?: number;
      table?: core.TableRow[];
      runs_table?: boolean;
    };
    overview: core.Population | null;
    frame: RuleFrame;
  };
  edge: { board: core.Example; overview: core.TagReading | null; frame: EdgeFrame };
  prey: { board: core.ChaseText; overview: core.ChaseOverview; frame: core.ChaseFrame };
  tags: { board: core.Sandbox; overview: core.SandboxOverview; frame: core.SandboxFrame };
  images: {
    board: { images: Uint8Array; silence?: core.Silence };
    overview: core.Reconstructed & { pixels: Uint8Array };
    frame: { step: number; last_step: number };
  };
}

export interface Adapter {
  name: string;
  /** Whether a CPU stands in for the GPU. */
  software: boolean;
}

export interface Report {
  progress: Progress;
  /** The points of the curve since the last report. */
  points: CurvePoint[];
  /** Whether the run waits because of `RunOptions.hold`. */
  held: boolean;
  /** With new points: the baselines on the same boards. */
  baselines?: Record<string, Metrics>;
  /** As often as `RunOptions.weights` asks. */
  weights?: Float32Array;
  classifier?: Float32Array;
  /** Why the run is not on the engine that was asked for. */
  engineNote?: string;
  result?: RunResult;
  /** With the result of a study's job. */
  finding?: core.Finding;
  /** In place of a result, what `RunOptions.attempt` asked for. */
  made?: string;
}

/** A run at one moment. */
export interface Capture {
  checkpoint: Blob;
  progress: Progress;
  /** If its reports carry them. */
  weights?: Float32Array;
}

export interface RunOptions {
  /** Resume from here, and not from the start. A job uses it only if it fits. */
  checkpoint?: Blob;
  /** If that is unfinished, report it and wait to be resumed. */
  hold?: boolean;
  /** Makes the run one of a study's. */
  job?: core.Job;
  /** Makes only the attempt with this index, for another worker's run. */
  attempt?: number;
  data?: PackedImages;
  /** Whether reports carry the weights: those just measured, or also about once a second. */
  weights?: "measured" | "live";
}

export type ProbeRequest =
  { kind: "tags"; steps: number } | { kind: "stress"; set: Edits } | { kind: "hunt"; seed: number };

/** What each kind of probe answers. */
export interface Probes {
  tags: core.TagErrors;
  stress: [metrics: Metrics, baselines: Partial<Record<string, Metrics>>];
  hunt: core.Counterexample;
}

export type RunListener = (news: Report | Error) => void;

export function asError(thrown: unknown): Error {
  return thrown instanceof Error ? thrown : new Error(String(thrown));
}

/** The fault of a link, a file or an attribute, and not of the page. */
export function invalid(message: string, cause?: unknown): Error {
  return Object.assign(new Error(message, { cause }), { name: "InvalidInput" });
}
