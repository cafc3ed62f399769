// The papers' figures, drawn from the recorded studies by the labs' own charts.
import { metricChart } from "../labs/common/metric-chart";
import { Figures, type TagReference, depthAxis, tagLine } from "../labs/compare/figures";
import { GALLERY_STUDIES, recordedStudy, recordedTags } from "../labs/compare/recorded";
import { StudySeries } from "../labs/compare/series";
import { Figures as ShannFigures, measurementsOf } from "../labs/shann/figures";
import type { StudyResult, Trial } from "../runtime/core-types";
import type { Chart, Line } from "../views/chart";
import type { Report } from "../runtime/report";
import {
  CURVES_KEY,
  HYBRID_KEY,
  MEANS_KEY,
  boardsCaption,
  shannCaption,
  spreadKey,
} from "./captions";

export type Figure = [title: string, source: string, chart: Chart, caption: string[]];

/** Without a key, its marks are those of a spread over seeds. */
type Drawn = [title: string, source: string, chart: Chart, key?: string];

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

/** For each of the report's sections. */
export async function drawFigures(report: Report, open: (trial: Trial) => void) {
  const tags = await recordedTags();
  /** The studies of a group share their count of seeds. */
  const from = async (groups: string[][], draw: (figures: Figures) => Drawn[], withTags = true) => {
    const [result, ...parts] = await Promise.all([groups.flat(), ...groups].map(recordedStudy));
    if (!result) return [];
    const studies = parts.filter((part) => part !== undefined);
    return draw(new Figures(new StudySeries(result), withTags ? tags : undefined, open)).map(
      ([title, source, chart, key = spreadKey(chart)]): Figure => [
        title,
        source,
        chart,
        boardsCaption(studies, chart, key),
      ],
    );
  };
  const edge = [
    from([DENSE], (dense) => [
      ["Dense networks", "Fig. 2", dense.swept()],
      ["Dense networks, on path pixels", "Fig. 2", dense.swept("path_error")],
      ["Dense networks, on distractors", "Fig. 2", dense.swept("distractor_error")],
    ]),
    from([["masked-paper"]], (masked) => [
      ["Masked, by the paper's recipe", "Fig. 3", masked.swept()],
      ["The paper's recipe, on distractors", "Fig. 3", masked.swept("distractor_error")],
    ]),
    from([["full-neighbours"]], (masked) => [
      ["The paper's recipe in full, at 30 steps", "Fig. 3", besideTags(masked, tags), CURVES_KEY],
    ]),
    from([["masked-shared"]], (masked) => [
      ["Masked, with shared weights †", "Fig. 3", masked.swept()],
    ]),
    from([["masked-untied"]], (masked) => [["Masked, then untied †", "Fig. 3", masked.swept()]]),
    from([DENSE, ["masked-untied"]], (all) => [
      ["Dense and untied, by parameters", "Fig. 3", all.bySize("parameters")],
      ["Dense and untied, by neurons", "Fig. 4", all.bySize("neurons")],
    ]),
    hybridFigures(report, tags),
  ];
  const prey = [
    from([["ranges"]], (ranges) => [["Range networks", "Fig. 5", ranges.swept()]], false),
    from(
      [["decision"]],
      (nets) => [["Decision networks", "Fig. 5", nets.curves([]), CURVES_KEY]],
      false,
    ),
  ];
  const shann = [recordedStudy(["shann"]).then(shannFigures)];
  return Promise.all([edge, prey, shann].map(async (parts) => (await Promise.all(parts)).flat()));
}

async function hybridFigures({ hybrids }: Report, tags?: TagReference): Promise<Figure[]> {
  const study = await recordedStudy(GALLERY_STUDIES);
  if (!tags || !study || hybrids.length === 0) return [];
  const { errors } = tags;
  const tones = ["input-augmented", "deep", "path"] as const;
  const lines = hybrids.map(({ depths, steps }, index): Line => ({
    tone: tones[index] ?? "ink",
    label: `With ${depths.join(" and ")}`,
    bare: true,
    points: steps.map(({ metrics }, step) => [step + 1, metrics.path_error ?? 0]),
  }));
  const x = depthAxis("Deadline, in steps", errors.test.length);
  const chart = metricChart("path_error", x, { lines: [tagLine(errors, "path_error"), ...lines] });
  const keys = hybrids.flatMap(({ members }) => members);
  const cells = study.cells.filter(({ best }) => best && keys.includes(best));
  const caption = boardsCaption([{ ...study, cells }], chart, HYBRID_KEY);
  return [["Tags beside networks of so many layers", "Fig. 4", chart, caption]];
}

function shannFigures(study?: StudyResult): Figure[] {
  if (!study) return [];
  const measurements = measurementsOf(study, ["snn", "dnn", "shann", "wide"]);
  const [{ family, roles }, figures] = [measurements, new ShannFigures(measurements)];
  const caption = shannCaption(family, roles, MEANS_KEY);
  const sweep = `${MEANS_KEY} The line is the DNN with so many units of each later layer made shallow. Dashed: the SNN's and the DNN's means.`;
  return [
    ["Reconstruction error", "Fig. 2", figures.whileTraining("reconstruction_mse"), caption],
    ["Accuracy of a linear classifier", "Fig. 2", figures.whileTraining("accuracy"), caption],
    [
      "Accuracy by shallow units",
      "Fig. 2",
      figures.byShallowUnits(),
      shannCaption(family, ["snn", "dnn"], sweep),
    ],
    ["Accuracy by layer", "Fig. 2", figures.byLayer(), caption],
  ];
}
