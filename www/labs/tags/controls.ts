// The Tags lab's table of controls: the paper's five choices.
import type { Sandbox, Tag } from "../../runtime/core-types";
import { type Choices, type Field, choicesOf, either } from "../../views/fields";

type Choice<Of> = Field & { field: keyof Of };

const choice = <const Name>(field: Name, label: string, hint: string, choices: Choices) => ({
  ...{ field, label, hint, choices },
});

export const RULES: Choice<Sandbox>[] = [
  choice("diagonals", "Adjacency", "Links join any two pixels as well.", either("4-way", "8-way")),
  choice("wrap", "Edges", "If they wrap, opposite edges touch.", either("Closed", "Wrap around")),
  choice(
    "rule",
    "Rule",
    "How one tag depends on the others.",
    Object.entries({
      independent: "Independent",
      "first-claim": "First claim wins",
      blocked: "Blocked by a tag",
      retrace: "Retrace the first",
    }),
  ),
  choice(
    "readout",
    "Readout",
    "Each pixel decides alone, from its own tags.",
    Object.entries({
      any: "Has any tag",
      all: "Has every tag",
      untagged: "Open, untagged",
      first: "Which came first",
      last: "Has the last tag",
    }),
  ),
];

export const RULE_HINTS: Record<Sandbox["rule"], string> = {
  independent: "Tags pass through each other.",
  "first-claim": "A tag enters only unclaimed pixels.",
  blocked: "A tag keeps out of pixels that its blocker holds.",
  retrace: "Later tags wait for the first, then go back the way it came.",
};

export const TAG_CHOICES: Choice<Tag>[] = [
  choice(
    "seeds",
    "Seeds",
    "Where it starts: the border, pixels that you choose, or input pixels of its colour.",
    Object.entries({ border: "Border", painted: "Painted", colour: "By colour" }),
  ),
  choice(
    "through",
    "Spreads through",
    "The pixels that it can enter.",
    Object.entries({ on: "On pixels", off: "Off pixels", any: "Any pixel" }),
  ),
];

export function blockerChoice({ tags }: Sandbox, tag: Tag): Choice<Tag> {
  const others = choicesOf(tags.filter((other) => other !== tag).map(({ colour }) => colour));
  const hint = "It cannot enter a pixel that this tag holds.";
  return choice("blocked_by", "Blocked by", hint, [["", "None"], ...others]);
}
