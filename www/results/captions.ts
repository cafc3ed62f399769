// What an exported chart says of its runs and its marks, so that it can be read alone.
import { trainingText } from "../labs/common/caption";
import { studyCaption } from "../labs/compare/caption";
import { StudySeries } from "../labs/compare/series";
import { type Family, LOOKS, type Role, shannShape } from "../labs/shann/family";
import type { StudyResult } from "../runtime/core-types";
import type { Chart } from "../views/chart";
import { count, plural } from "../views/format";

const TOLD = "at first told what each step can reach, which the paper's networks were not";

export const CURVES_KEY = "A line for each seed, on the validation boards; the best is bold.";
export const MEANS_KEY = "Line: the mean over seeds · band: their range.";
export const HYBRID_KEY =
  "Each line is a hybrid of tags and input-augmented networks of so many layers, on the test boards.";

/** For a chart of each cell's spread over seeds. It names only the marks that the chart has. */
export function spreadKey({ dots = [] }: Chart): string {
  const has = (look?: string) => dots.some((dot) => dot.look === look);
  const marks = [
    has() && "● the best seed on validation",
    has("hollow") && `○ the best seed of a network (†) that was ${TOLD}`,
    "line: median",
    "band: range",
    has("paper") && "◇ the paper's value",
  ];
  return `On the test boards: ${marks.filter(Boolean).join(" · ")}.`;
}

/** Each of `studies` has its own count of seeds, and so its own lines. */
export function boardsCaption(studies: StudyResult[], chart: Chart, key: string): string[] {
  const hasTags = [...chart.lines, ...chart.levels].some(({ label }) => label === "Tags");
  const about = studies.flatMap((study) => studyCaption(new StudySeries(study), ""));
  const tags = hasTags ? "Dashed, “Tags”: hand-derived tags alone, on the same boards." : "";
  return [key, tags, ...about].filter(Boolean);
}

/** `roles` are the networks to describe. */
export function shannCaption(family: Family, roles: Role[], key: string): string[] {
  const { experiment } = family.base;
  const network = (role: Role) => {
    const member = family.members[role];
    const { width, d_in } = shannShape(member);
    const shallow = d_in > 0 ? `, ${d_in} of them shallow after the first layer` : "";
    return `${LOOKS[role].name}: ${plural(member.net.depth, "layer")} of ${width} units${shallow}.`;
  };
  const { task, study, seed, eval: heldOut } = experiment;
  const images = `${count(heldOut.test)} test images${task.kind === "images" ? ` of ${task.data.name}` : ""}`;
  return [
    key,
    ...roles.map(network),
    `Each: ${trainingText(experiment)}.`,
    `${plural(study?.seeds ?? 1, "seed")} from ${seed}; ${images}.`,
  ];
}
