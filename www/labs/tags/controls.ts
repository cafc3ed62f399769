// The Tags lab's table of controls: the paper's five choices.
import type { Sandbox, Tag } from "../../runtime/core-types";
import { type Field, either } from "../../views/fields";

type Choice<Of> = Field & { field: keyof Of };

export const RULES: Choice<Sandbox>[] = [
  {
    field: "diagonals",
    label: "Adjacency",
    hint: "Links join any two pixels as well.",
    choices: either("4-way", "8-way"),
  },
  {
    field: "wrap",
    label: "Edges",
    hint: "If they wrap, opposite edges touch.",
    choices: either("Closed", "Wrap around"),
  },
  {
    field: "rule",
    label: "Rule",
    hint: "How one tag depends on the others.",
    choices: Object.entries({
      independent: "Independent",
      "first-claim": "First claim wins",
      blocked: "Blocked by a tag",
      retrace: "Retrace the first",
    }),
  },
  {
    field: "readout",
    label: "Readout",
    hint: "Each pixel decides alone, from its own tags.",
    choices: [
      ["any", "Has any tag"],
      ["all", "Has every tag"],
      ["untagged", "Open, untagged"],
      ["first", "Which came first"],
      ["last", "Has the last tag"],
    ],
  },
];

export const RULE_HINTS: Record<Sandbox["rule"], string> = {
  independent: "Tags pass through each other.",
  "first-claim": "A tag enters only unclaimed pixels.",
  blocked: "A tag keeps out of pixels that its blocker holds.",
  retrace: "Later tags wait for the first, then go back the way it came.",
};

export const TAG_CHOICES: Choice<Tag>[] = [
  {
    field: "seeds",
    label: "Seeds",
    hint: "Where it starts: the border, pixels that you choose, or input pixels of its colour.",
    choices: Object.entries({ border: "Border", painted: "Painted", colour: "By colour" }),
  },
  {
    field: "through",
    label: "Spreads through",
    hint: "The pixels that it can enter.",
    choices: Object.entries({ on: "On pixels", off: "Off pixels", any: "Any pixel" }),
  },
];

export function blockerChoice({ tags }: Sandbox, tag: Tag): Choice<Tag> {
  const others = tags.filter((other) => other !== tag);
  return {
    field: "blocked_by",
    label: "Blocked by",
    hint: "It cannot enter a pixel that this tag holds.",
    choices: [["", "None"], ...others.map(({ colour }): [string, string] => [colour, colour])],
  };
}
