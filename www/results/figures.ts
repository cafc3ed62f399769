// The papers' figures, drawn from the recorded studies by the labs' own charts.
import { metricChart } from "../labs/compare/axes";
import { Figures, type TagReference, depthAxis, tagLine } from "../labs/compare/figures";
import { recordedStudy, recordedTags } from "../labs/compare/recorded";
import { Arranged } from "../labs/compare/series";
import { Family, shapeOf } from "../labs/shann/family";
import { Figures as ShannFigures } from "../labs/shann/figures";
import type { Experiment, StudyResult, Trial } from "../runtime/core-types";
import type { Chart, Line } from "../views/chart";
import type { Report } from "../runtime/report";

export type Figure = [title: string, source: string, chart: Chart];

const DENSE = [2, 5, 10, 15, 25].map((depth) => `dense-${depth}`);

/** Learning curves, over the level of the deepest tags on the same validation boards. */
function besideTags(figures: Figures, tags?: TagReference): Chart {
  const chart = figures.curves([]);
  const value = tags?.errors.validation.at(-1)?.error;
  if (value === undefined) return chart;
  return metricChart("error", chart.x, {
    lines: chart.lines.map((line) => ({ ...line, dotted: true })),
    levels: [{ tone: "ink", label: "Tags", value }],
  });
}

/** For each of the report's sections but the aims. */
export async function drawFigures(report: Report, open: (trial: Trial) => void) {
  const tags = await recordedTags();
  const from = async (names: string[], draw: (figures: Figures) => Figure[], withTags = true) => {
    const result = await recordedStudy(names);
    return result ? draw(new Figures(new Arranged(result), withTags ? tags : undefined, open)) : [];
  };
  const edge = [
    from(DENSE, (dense) => [
      ["Dense networks", "Fig. 2", dense.swept()],
      ["Dense networks, on path pixels", "Fig. 2", dense.swept("path_error")],
      ["Dense networks, on distractors", "Fig. 2", dense.swept("distractor_error")],
    ]),
    from(["masked-paper"], (masked) => [
      ["Masked, by the paper's recipe", "Fig. 3", masked.swept()],
      ["The paper's recipe, on distractors", "Fig. 3", masked.swept("distractor_error")],
    ]),
    from(["full-neighbours"], (masked) => [
      ["The paper's recipe in full, at 30 steps", "Fig. 3", besideTags(masked, tags)],
    ]),
    from(["masked-shared"], (masked) => [
      ["Masked, with shared weights †", "Fig. 3", masked.swept()],
    ]),
    from(["masked-untied"], (masked) => [["Masked, then untied †", "Fig. 3", masked.swept()]]),
    from([...DENSE, "masked-untied"], (all) => [
      ["Dense and untied, by parameters", "Fig. 3", all.bySize("parameters")],
      ["Dense and untied, by neurons", "Fig. 4", all.bySize("neurons")],
    ]),
    Promise.resolve(tags ? hybridFigures(report, tags) : []),
  ];
  const prey = [
    from(["ranges"], (ranges) => [["Range networks", "Fig. 5", ranges.swept()]], false),
    from(["decision"], (nets) => [["Decision networks", "Fig. 5", nets.curves([])]], false),
  ];
  const shann = [recordedStudy(["shann"]).then(shannFigures)];
  return Promise.all([edge, prey, shann].map(async (parts) => (await Promise.all(parts)).flat()));
}

function hybridFigures({ hybrids }: Report, { errors }: TagReference): Figure[] {
  const tones = ["input-augmented", "deep", "path"] as const;
  const lines = hybrids.map(({ depths, steps }, index): Line => ({
    tone: tones[index] ?? "ink",
    label: `With ${depths.join(" and ")}`,
    bare: true,
    points: steps.map(({ metrics }, step) => [step + 1, metrics.path_error ?? 0]),
  }));
  const x = depthAxis("Deadline, in steps", errors.test.length);
  const chart = metricChart("path_error", x, { lines: [tagLine(errors, "path_error"), ...lines] });
  return lines.length > 0 ? [["Tags beside networks of so many layers", "Fig. 4", chart]] : [];
}

function shannFigures(study?: StudyResult): Figure[] {
  if (!study) return [];
  const shape = (experiment: Experiment) =>
    JSON.stringify([experiment.net.depth, shapeOf(experiment)]);
  const runsOf = (experiment: Experiment) =>
    study.trials
      .filter((trial) => shape(trial.experiment) === shape(experiment))
      .map((result) => ({ result, curve: result.curve }));
  const widths = study.cells.map(({ experiment }) => shapeOf(experiment).width);
  const family = new Family({ experiment: study.experiment, matched_width: Math.max(...widths) });
  const figures = new ShannFigures(family, ["snn", "dnn", "shann", "wide"], runsOf);
  return [
    ["Reconstruction error", "Fig. 2", figures.error()],
    ["Accuracy of a linear classifier", "Fig. 2", figures.accuracy()],
    ["Accuracy by shallow units", "Fig. 2", figures.byShallowUnits()],
    ["Accuracy by layer", "Fig. 2", figures.byLayer()],
  ];
}
