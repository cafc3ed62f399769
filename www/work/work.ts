// A lab's work as it is written down. Links, tags, files and storage all hold this, so its fields
// are a stored format.
import * as v from "valibot";
import type { Description } from "../runtime/core-types";
import { invalid } from "../runtime/messages";

export const LONGEST_TITLE = 500;

const MOST_SIDE = 255;
const anObject = v.custom<object>((value) => value === Object(value), "must be an object");
const whole = v.pipe(v.number(), v.safeInteger(), v.minValue(0));

const rows = v.pipe(
  v.array(v.pipe(v.string(), v.regex(/^[ -~]{1,255}$/))),
  v.check(
    (rows) =>
      rows.length > 0 &&
      rows.length <= MOST_SIDE &&
      rows.every(({ length }) => length === rows[0]?.length),
    `must be a rectangle of at most ${MOST_SIDE} a side`,
  ),
);

export const BOARD = v.object({ rows, answer: v.optional(rows) });

export const LONGEST_ANSWER = 10_000;
const prose = v.optional(
  v.pipe(v.string("must be text"), v.maxLength(LONGEST_ANSWER, "must be shorter")),
);

const WORK = v.object({
  /** A complete experiment or sandbox. */
  experiment: anObject,
  title: v.optional(
    v.pipe(
      v.string("must be text"),
      v.check(
        (text) => Array.from(text).length <= LONGEST_TITLE,
        `must be text of at most ${LONGEST_TITLE} characters`,
      ),
    ),
  ),
  /** The core checks these two: the lab's board, and the hand-derived `net` beside the trained one. */
  board: v.optional(v.unknown()),
  hand: v.optional(anObject),
  /** How `weights_sha256` starts, if the experiment was run to its end. */
  trained: v.optional(
    v.pipe(v.string("must be a hash"), v.regex(/^[\da-f]{8,64}$/, "must be a hash")),
  ),
  /** In the Shallow hierarchy lab: how many seeds, and the drawing. */
  seeds: v.optional(
    v.pipe(
      whole,
      v.check((seeds) => seeds >= 1 && seeds <= 10, "must be from 1 to 10"),
    ),
  ),
  ink: v.optional(v.array(v.number(), "must be a list of numbers")),
  /** Any further boards, by name. */
  boards: v.optional(v.record(v.string(), BOARD)),
  /** In the Learn lab: boards that were drawn with their answers. */
  examples: v.optional(
    v.pipe(v.array(v.object({ rows, answer: rows })), v.minLength(1), v.maxLength(99)),
  ),
  /** `may_change` lists the dotted fields, or groups of them, that are the student's to choose. */
  homework: v.optional(
    v.object({
      question: prose,
      may_change: v.optional(v.array(v.string())),
      name: prose,
      prediction: prose,
      answer: prose,
    }),
  ),
  /** Steps, choices and all else that decides what is on screen. */
  view: v.optional(v.record(v.string(), v.union([v.string(), v.boolean(), whole]))),
  /** The names of its runs, data sets and study results. */
  parts: v.optional(v.pipe(v.array(v.string()), v.maxLength(5000))),
  /** Those of them that travel with it. The browser's storage may have the others. */
  attached: v.optional(v.record(v.string(), v.unknown())),
});

export type Work = v.InferOutput<typeof WORK>;

/** `place` names the value in a refusal. */
export function checked<Schema extends v.GenericSchema>(
  schema: Schema,
  value: unknown,
  place: string,
) {
  const { output, issues: [issue] = [] } = v.safeParse(schema, value, { abortEarly: true });
  if (!issue) return output as v.InferOutput<Schema>;
  const reason = issue.message.startsWith("must") ? issue.message : "is missing or damaged";
  throw invalid([place, v.getDotPath(issue), reason].filter(Boolean).join(": "));
}

export const checkedWork = (value: unknown): Work => checked(WORK, value, "state");

/** What `trained` keeps of a result's hash. */
export const trainedMark = (sha256: string) => sha256.slice(0, 16);

/** A lab keeps the title apart, so that changing it changes no run. */
export function untitled(description: Description): Description {
  const experiment = { ...description.experiment };
  delete experiment.title;
  return { ...description, experiment };
}
