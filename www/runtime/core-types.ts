// Generated from the Rust types by:
// WIRELAB_WRITE_TYPES=1 cargo test --release --lib typescript

export type Agreement = { network: string, 
/**
 * The largest difference in outputs, losses, gradients or trained weights, as a share of the
 * largest such value. There is none if a value was not finite.
 */
difference: number | null, passed: boolean, };

export type EngineKind = "simd" | "candle" | "webgpu" | "auto";

export type Loss = "mse" | "cross-entropy";

export type Optimiser = "adam" | "muon";

export type Precision = "f32" | "int16";

export type CheckRow = { file: string, name: string | null, 
/**
 * Whether repeating it gave all that it states.
 */
same: boolean, 
/**
 * Why it was not repeated.
 */
problem: string | null, 
/**
 * What repeating it gave.
 */
checked: Checked | null, 
/**
 * Each number that is not true.
 */
differences: Array<string>, 
/**
 * Each setting that differs from the assignment's, and may not.
 */
departures: Array<string>, 
/**
 * The other files that state the same weights.
 */
same_run_as: Array<string>, 
/**
 * Each setting that differs from the assignment's, and may.
 */
choices: Array<string>, seed: number | null, 
/**
 * How the hash of the weights that it states begins.
 */
run: string | null, prediction: string | null, answer: string | null, };

export type Checked = { 
/**
 * Whether each is as stated. A link may state no numbers.
 */
weights: boolean, numbers: boolean | null, 
/**
 * The true ones.
 */
parameters: number | null, metrics: { [key in string]: number }, };

export type BoardTask<Generator> = { 
/**
 * The board's side.
 */
size: number, generator: Generator, };

export type Classifier = { steps: number, batch: number, rate: number, 
/**
 * For one more, on the final top layer, that is trained to convergence. 0 leaves it out.
 */
converging_steps: number, };

export type DecisionNet = { reads: Reads, units: number, 
/**
 * The network sees `scale × (value + net.input_offset)`, where values are ±1.
 */
range_scale: number, shelter_scale: number, 
/**
 * Without it, the ranges are the hand-derived ones.
 */
ranges: TrainedRanges | null, };

export type Evaluation = { 
/**
 * Decides the held-out boards. It is apart from the run's seed so that runs can be compared
 * on the same boards.
 */
seed: number, 
/**
 * How many times the curve is measured after the start.
 */
points: number, 
/**
 * Boards for each point of the curve.
 */
validation: number, 
/**
 * Boards for the result.
 */
test: number, 
/**
 * Further depths at which a range network is tested.
 */
depths?: Array<number>, 
/**
 * For images.
 */
classifier?: Classifier, 
/**
 * Whether a network that can settle is tested once it has, and not at `net.depth`. Left out,
 * only a rule is.
 */
settle?: boolean, 
/**
 * More boards, for the result and for each attempt, if the network settles on any size.
 */
larger?: Larger, 
/**
 * In the final test, the standard deviation of the noise on what each unit passes on.
 */
noise?: number, 
/**
 * In the final test, the share of the units that are silenced.
 */
lesion?: number, };

export type Experiment = { version: number, numerics: number, 
/**
 * The user's name for it. It changes no result.
 */
title?: string, 
/**
 * Decides the starting weights and the training boards.
 */
seed: number, engine: EngineKind, task: Task, net: Net, train: Training, eval: Evaluation, 
/**
 * With this, the rest is what a study's runs start from.
 */
study?: Study, };

export type Growth = { from: number, to: number, };

export type ImageTask = { data: DataInfo, 
/**
 * Train on only the first so many images.
 */
limit: number | null, };

export type Larger = { size: number, boards: number, };

export type NamedTask = { kind: GridTaskName, size: number, generator: Record<string, number>, };

export type Net = { kind: NetKind, 
/**
 * Layers, or steps of a recurrent network.
 */
depth: number, 
/**
 * Whether a masked network has one set of weights for each kind of pixel.
 */
shared: boolean, 
/**
 * Added to every pixel of the input.
 */
input_offset: number, 
/**
 * For `deep`. Left out, it has skips from 15 layers, as in the paper.
 */
skips?: boolean, 
/**
 * For a masked network: it starts from a shared one that is first trained like this.
 */
pretrain?: Training, 
/**
 * For `tags`.
 */
tags?: TagWeights, 
/**
 * For `decision`.
 */
decision?: DecisionNet, 
/**
 * For `shann`.
 */
shann?: ShannNet, 
/**
 * For `rule`.
 */
rule?: RuleShape, 
/**
 * For `custom`; see `net::document`.
 */
wiring?: Record<string, unknown>, 
/**
 * How far a pixel reads: in rows and columns for `square`, and in moves for `neighbours` and `rule`.
 */
radius?: number, 
/**
 * Of the hidden units, in place of the kind's own.
 */
activation?: Activation, };

export type OwnTask = { 
/**
 * Null until files are given.
 */
data: DataInfo | null, };

export type NetKind = "tags" | "deep" | "input-augmented" | "tied" | "square" | "neighbours" | "circuit" | "range" | "decision" | "shann" | "rule" | "custom";

export type Reads = "maps" | "shelter";

export type Recipe = "quick" | "paper" | "final";

export type Scale = "linear" | "log" | "whole";

export type Schedule = "constant" | "linear" | "cosine";

export type Search = { trials: number, 
/**
 * Equal parts of `train.samples`. The worse half is dropped after each.
 */
rounds: number, ranges: Array<SearchRange>, };

export type SearchRange = { field: string, from: number, to: number, scale: Scale, };

export type ShannNet = { width: number, 
/**
 * How many units of each layer after the first read the image.
 */
d_in: number, };

export type Study = { 
/**
 * How many runs each cell has, with seeds that count up from the experiment's.
 */
seeds: number, 
/**
 * Each grid gives a cell for every combination of its fields' values.
 */
sweep: Array<Record<string, unknown>>, 
/**
 * Run in each cell before its seeds, which take the winner's settings.
 */
search: Search | null, 
/**
 * What trials are ranked by. Without it, the task's main metric.
 */
metric: string | null, };

export type Target = "final" | "reachable" | "stepwise";

export type Task = { "kind": "edge" } & BoardTask<EdgeGenerator> | { "kind": "prey" } & BoardTask<PreyGenerator> | { "kind": "images" } & ImageTask | { "kind": "own" } & OwnTask | NamedTask;

export type TrainedRanges = { seed: number, depth: number, shared: boolean, input_offset: number, train: Training, };

export type Training = { samples: number, batch: number, loss: Loss, target: Target, optimiser: Optimiser, 
/**
 * Adam's learning rate.
 */
rate: number, muon_rate: number, weight_decay: number, 
/**
 * The longest that the gradient may be. 0 clips nothing.
 */
clip: number, 
/**
 * Steps over which the rates rise from 0.
 */
warmup: number, schedule: Schedule, 
/**
 * The last share of the run, over which the rates fall to 0.
 */
fall: number, 
/**
 * Train a recurrent network at a growing depth in place of `net.depth`.
 */
grow: Growth | null, 
/**
 * How slowly Adam forgets the gradient's squares. Left out, 0.999.
 */
beta2?: number, 
/**
 * Whether a gradient that is shorter than `clip` is stretched to that length.
 */
normalise?: boolean, 
/**
 * Boards grow from this side to `task.size` in three stages, and the steps in proportion.
 */
first_size?: number, 
/**
 * For a rule: the loss is the mean over so many last steps.
 */
last_steps?: number, 
/**
 * For a rule: half of the batches first run for up to so many steps, with no gradient.
 */
head_start?: number, 
/**
 * Train afresh up to so many times, until one is exact on the validation boards.
 */
attempts?: number, 
/**
 * Whether a rule's attempts also take turns at each start and memory.
 */
vary_attempts?: boolean, 
/**
 * As `eval.noise`, while it trains.
 */
noise?: number, 
/**
 * Left out, `f32`.
 */
precision?: Precision, };

export type Pattern = "spiral" | "snake" | "ring" | "block";

export type ChaseFrame = { step: number, last_step: number, 
/**
 * For each pixel, whether the network puts it in the prey's range and in the predators'.
 */
ranges: Array<[boolean, boolean]>, 
/**
 * The pixels at which either is wrong.
 */
wrong: Array<number>, };

export type ChaseOverview = { 
/**
 * Hide and run at each step from `first_step`.
 */
trace: Array<[number, number]>, first_step: number, decision: Decision, 
/**
 * The truth, by search, as is `answer`.
 */
race: Race, answer: Decision, territory: Array<Decision | null>, };

export type Component = { 
/**
 * Of the variance over time.
 */
share: number, 
/**
 * The population's place along it, at each of the steps.
 */
scores: Array<number>, };

export type Explanation = { verdict: Verdict, 
/**
 * The verdict in words.
 */
note: string, 
/**
 * Empty unless the verdict is that it is simple.
 */
sentences: Array<string>, 
/**
 * The share of held-out boards on which the table gives the network's answer.
 */
agreement: number, 
/**
 * The share of them that the network solves, and their number.
 */
solved: number, boards: number, 
/**
 * The neighbours, as `[down, right]`, in the order in which a row that reads them one by one has them.
 */
offsets: Array<[number, number]>, 
/**
 * Empty if it has learned no rule, or if the table would be too long to read.
 */
table: Array<TableRow>, };

export type Population = { 
/**
 * For each unit, channel after channel: the step at which it first goes from off to on or
 * back, or 0 if it never does.
 */
latencies: Array<number>, 
/**
 * The steps that the raster and the components show.
 */
steps: Array<number>, 
/**
 * A row for each unit shown, by latency, of levels from 0 for off to 255 for on.
 */
raster: Array<Array<number>>, components: Array<Component>, };

export type TableRow = { 
/**
 * The kind of pixel.
 */
pixel: string, 
/**
 * For each channel, whether it is on.
 */
own: Array<boolean>, 
/**
 * For each channel, how many neighbours are on. Read one by one, that is given for each
 * neighbour in turn.
 */
neighbours: Array<number>, next: Array<boolean>, 
/**
 * Whether it came up on boards like those of training. If not, nothing taught it `next`.
 */
seen: boolean, };

export type Verdict = "simple" | "not-simple" | "not-learned";

export type Description = { experiment: Experiment, wiring: Summary, recipe: Recipe | null, recurrent: boolean, masked: boolean, by_hand: boolean, fits_any_board: boolean, 
/**
 * Whether each pixel takes one small step over and over, so that there is a rule to read.
 */
can_settle: boolean, 
/**
 * What its curve measures, the main one first.
 */
metrics: Array<string>, 
/**
 * What the paper's formula counts. It leaves out the readout, and counts weights that the
 * masks remove.
 */
paper_parameters: number | null, 
/**
 * For an autoencoder: the width of the DNN that has as many weights.
 */
matched_width: number | null, 
/**
 * Whether the task's images are the ones that come with wirelab.
 */
on_mnist: boolean, lab: LabKind, 
/**
 * For a rule: its shape as it runs, with `net.radius` and the answer's channels taken in.
 */
rule: RuleShape | null, 
/**
 * For a rule: how its boards are drawn, if they can be.
 */
legend: Legend | null, 
/**
 * An upper estimate, in bytes.
 */
memory: number, };

export type Example = { rows: Array<string>, answer?: Array<string>, };

export type Frame = { step: number, 
/**
 * Unknown until a seek has reached it.
 */
last_step: number | null, 
/**
 * False if time ran out on the way to the step that was asked for.
 */
arrived: boolean, 
/**
 * Whether the last step is only where it was stopped.
 */
is_unsettled: boolean, 
/**
 * Whether `values` are the network's answer, and not a hidden layer.
 */
is_answer: boolean, 
/**
 * Pixels by kind (off, path, distractor), and how many of each are called wrongly.
 */
pixels: [number, number, number], wrong: [number, number, number], 
/**
 * If it has run on past the depth at which it is tested: how many pixels were wrong there.
 */
wrong_at_depth: number | null, };

export type LabKind = "learn" | "connectedness" | "prey" | "shann" | "wiring" | "compare";

export type Legend = { 
/**
 * Each kind of pixel's character and name.
 */
kinds: Array<[string, string]>, 
/**
 * The characters that a board has exactly one of.
 */
unique: string, 
/**
 * The character for each plane of the answer. `.` is unmarked.
 */
marks: string, is_one_row: boolean, };

export type RuleFrame = { step: number, 
/**
 * Unknown until a seek has reached it.
 */
last_step: number | null, 
/**
 * False if time ran out on the way to the step that was asked for.
 */
arrived: boolean, 
/**
 * Whether the last step is only where it was stopped.
 */
is_unsettled: boolean, 
/**
 * How many pixels differ from the answer, if that is known.
 */
wrong: number | null, };

export type Incoming = { 
/**
 * A port's name, or "previous".
 */
from: string, columns: number, 
/**
 * `None` where there is no wire.
 */
weights: Array<number | null>, 
/**
 * Where the unit itself is in the picture.
 */
own: number, };

export type ImportanceMaps = { images: number, mean_image: Array<number>, 
/**
 * From layer 2.
 */
layers: Array<LayerImportance>, };

export type LayerImportance = { gradient: [Array<number>, Array<number>], gradient_times_input: [Array<number>, Array<number>], };

export type Reconstructed = { 
/**
 * Each image's mean squared error.
 */
errors: Array<number>, 
/**
 * Each image's class, if there is a classifier.
 */
guesses: Array<number>, };

export type Silence = { layer: number, units: UnitKind, };

export type Unit = { 
/**
 * The block's index in the wiring.
 */
block: number, incoming: Array<Incoming>, bias: number, 
/**
 * The activity of the unit at this pixel, at each step from `first_step`.
 */
activity: Array<number>, first_step: number, };

export type UnitKind = "shallow" | "hierarchical";

export type Activation = "linear" | "tanh" | "sigmoid" | "relu";

export type BlockKind = "layer" | "tied" | "readout";

export type BlockSummary = { kind: BlockKind, units: number, 
/**
 * The shortest route from the input, in layers, and the longest. A tied block counts once.
 */
depth: number, hierarchy: number, paths: Array<PathSummary>, };

export type PathSummary = { 
/**
 * A port's name, or "previous".
 */
from: string, 
/**
 * How many of the block's units it feeds.
 */
units: number, 
/**
 * The offsets that each pixel reads, or none for a dense link.
 */
taps: Array<[number, number]> | null, };

export type RuleShape = { 
/**
 * Numbers that each pixel holds. The first ones are its answers, so it has at least as many.
 */
channels: number, hidden: number, 
/**
 * The neighbours, as `[down, right]`.
 */
offsets: Array<[number, number]>, 
/**
 * Whether it reads only the sum of its neighbours.
 */
symmetric: boolean, 
/**
 * What every channel starts at: 0 or 1.
 */
start: number, 
/**
 * Whether a channel leans toward the value that it has.
 */
memory: boolean, };

export type Summary = { 
/**
 * Units outside the readout. A tied block counts once.
 */
neurons: number, 
/**
 * Weights that are wired to something, the readout's included.
 */
parameters: number, blocks: Array<BlockSummary>, };

export type Candidate = { values: Record<string, number>, 
/**
 * On the validation boards, after each round that it ran; null once it has diverged.
 */
scores: Array<number | null>, samples: number, seconds: number, };

export type CellResult = { 
/**
 * In the whole study, from 0.
 */
index: number, name: string, values: Record<string, unknown>, 
/**
 * Before any search.
 */
experiment: Experiment, more_supervised: boolean, search: Array<Candidate>, 
/**
 * An index into `search`.
 */
winner: number | null, 
/**
 * The key of the trial that ranks first.
 */
best: string | null, 
/**
 * On the test boards, over the trials that did not diverge.
 */
metrics: { [key in string]: Spread }, };

export type Counterexample = { 
/**
 * The smallest that was found, if any was. Without any one of its `#` pixels, the network
 * is right.
 */
rows: Array<string> | null, 
/**
 * For predator and prey: the same, with its animals.
 */
chase: ChaseText | null, 
/**
 * How many boards were drawn.
 */
draws: number, };

export type Estimate = { workers: number, 
/**
 * On the clock.
 */
seconds: number, 
/**
 * Upper estimates, in bytes: for all workers and their findings, and on disk.
 */
memory: number, storage: number, };

export type Finding = { 
/**
 * The metrics that choices are made by. A run that diverged has none.
 */
validation: { [key in string]: number }, curve: Array<CurvePoint>, 
/**
 * For connectedness, on the test boards.
 */
by_length: Array<LengthError>, experiment: Experiment, 
/**
 * The one that ran; `webgpu` if the GPU did any part.
 */
engine: EngineKind, status: Status, samples: number, seconds: number, 
/**
 * Of the weights as little-endian 32-bit floats, in the layout's order.
 */
weights_sha256: string, 
/**
 * On the test boards.
 */
metrics: { [key in string]: number }, baselines: { [key in string]: { [key in string]: number } }, neurons: number, parameters: number, 
/**
 * Anything that a reader of the numbers should know.
 */
notes: Array<string>, 
/**
 * If the experiment makes attempts, each one that it made.
 */
attempts?: Array<Attempt>, };

export type Hybrid = { 
/**
 * The keys of the networks that it runs beside tags.
 */
members: Array<string>, 
/**
 * Theirs and the tags'.
 */
neurons: number, 
/**
 * For each deadline, from 1 step.
 */
steps: Array<HybridStep>, };

export type HybridStep = { 
/**
 * The key of the network that answers, or null for tags.
 */
answerer: string | null, 
/**
 * Its own, on the test boards.
 */
metrics: { [key in string]: number }, };

export type Job = { 
/**
 * Names its finding.
 */
key: string, 
/**
 * Names its checkpoint, which the rounds of a search pass on.
 */
trial: string, experiment: Experiment, 
/**
 * A round of a search stops after so many samples, and never sees the test boards.
 */
until: number | null, 
/**
 * How long it is expected to take.
 */
seconds: number, };

export type Shard = { index: number, count: number, };

export type Spread = { 
/**
 * The value of the trial that ranks first, which need not be the extreme.
 */
best: number, median: number, min: number, max: number, };

export type StudyProgress = { 
/**
 * Runs, and rounds of a search's trials.
 */
done: number, total: number, 
/**
 * The same two, as the seconds that one worker is expected to need.
 */
work_done: number, work: number, };

export type StudyResult = { experiment: Experiment, engine: EngineKind, 
/**
 * A study finishes even if some of its trials diverge.
 */
status: Status, shard: Shard, 
/**
 * Summed over the trials, a search's included.
 */
samples: number, seconds: number, 
/**
 * Of the trials' own hashes as text, in order.
 */
weights_sha256: string, 
/**
 * What trials are ranked by, on the validation boards.
 */
metric: string, 
/**
 * On the test boards, of the trial that ranks first of all.
 */
metrics: { [key in string]: number }, notes: Array<string>, cells: Array<CellResult>, 
/**
 * By cell, and then by seed.
 */
trials: Array<Trial>, };

export type TagErrors = { validation: Array<{ [key in string]: number }>, test: Array<{ [key in string]: number }>, 
/**
 * The baselines, on the test boards.
 */
all_off: { [key in string]: number }, all_connected: { [key in string]: number }, };

export type Trial = { 
/**
 * The index of its cell.
 */
cell: number, 
/**
 * Names its weights' file.
 */
key: string, 
/**
 * The metrics that choices are made by. A run that diverged has none.
 */
validation: { [key in string]: number }, curve: Array<CurvePoint>, 
/**
 * For connectedness, on the test boards.
 */
by_length: Array<LengthError>, experiment: Experiment, 
/**
 * The one that ran; `webgpu` if the GPU did any part.
 */
engine: EngineKind, status: Status, samples: number, seconds: number, 
/**
 * Of the weights as little-endian 32-bit floats, in the layout's order.
 */
weights_sha256: string, 
/**
 * On the test boards.
 */
metrics: { [key in string]: number }, baselines: { [key in string]: { [key in string]: number } }, neurons: number, parameters: number, 
/**
 * Anything that a reader of the numbers should know.
 */
notes: Array<string>, 
/**
 * If the experiment makes attempts, each one that it made.
 */
attempts?: Array<Attempt>, };

export type Inequality = { 
/**
 * The left-hand side, as a mean over the interior pixels.
 */
value: number, 
/**
 * The share of interior pixels at which it holds.
 */
holds: number, };

export type PerceptronAnswer = { units: number, 
/**
 * For each pixel, how many of its units fire. It is connected if any does.
 */
firing: Array<number>, 
/**
 * For each pixel, the pixels of its shortest unit that fires.
 */
witness: Array<Array<number>>, };

export type Pyramid = { 
/**
 * The board's own pixels first, and a single unit last.
 */
levels: Array<PyramidLevel>, 
/**
 * The step at which the last pixel is tagged, with the pyramid and without it.
 */
steps: number, plain_steps: number, 
/**
 * The step at which each pixel is tagged without it.
 */
plain: Array<number | null>, };

export type PyramidLevel = { rows: number, columns: number, takes_part: Array<boolean>, 
/**
 * The step at which each unit is tagged, if it ever is. Border pixels are at step 1.
 */
tagged_at: Array<number | null>, };

export type TagReading = { 
/**
 * Means over the interior pixels; w is also a mean over the four nearest neighbours.
 */
mean: TagWeights, 
/**
 * `b − 2w + α > 0`, `b − 4w + α < 0` and `b + 4w − α < 0`, in that order.
 */
inequalities: [Inequality, Inequality, Inequality], };

export type TagWeights = { 
/**
 * From each neighbour.
 */
w: number, 
/**
 * From the pixel's own input.
 */
alpha: number, 
/**
 * The bias.
 */
b: number, 
/**
 * The gain.
 */
beta: number, };

export type Colour = "blue" | "amber" | "green" | "magenta";

export type Question = { asks: string, some: string, none: string, };

export type Readout = "any" | "all" | "untagged" | "first" | "last";

export type Rule = "independent" | "first-claim" | "blocked" | "retrace";

export type Sandbox = { version: number, question: Question | null, 
/**
 * `.` is off, `#` is on, and a colour's initial is on with that colour.
 */
rows: Array<string>, 
/**
 * An earlier tag wins a tie.
 */
tags: Array<Tag>, diagonals: boolean, wrap: boolean, links: Array<[[number, number], [number, number]]>, rule: Rule, readout: Readout, };

export type SandboxFrame = { step: number, last_step: number, 
/**
 * For each pixel: 0 if it is dark, else 1, or under the readout `first` 1 + that tag's index.
 */
lit: Array<number>, };

export type SandboxOverview = { 
/**
 * By tag, then by pixel.
 */
arrivals: Array<Array<number | null>>, };

export type SandboxPreset = { name: string, title: string, sandbox: Sandbox, };

export type Seeds = "border" | "painted" | "colour";

export type Tag = { 
/**
 * It names the tag.
 */
colour: Colour, seeds: Seeds, painted: Array<[number, number]>, through: Through, 
/**
 * Under the rule `blocked`.
 */
blocked_by: Colour | null, };

export type Through = "on" | "off" | "any";

export type EdgeGenerator = { 
/**
 * The chance that a pixel starts a walk.
 */
seed_rate: number, 
/**
 * A walk's chances at each move; what is left over goes straight on.
 */
stop: number, left: number, right: number, 
/**
 * The chance that a link to the border is cut.
 */
cut: number, 
/**
 * The share of boards cut on the border itself; the rest are cut one pixel inside it.
 */
cut_on_border: number, 
/**
 * Each length up to this one is capped at an equal share of the boards. 0 caps none.
 */
balanced_lengths: number, };

export type LengthError = { length: number, boards: number, error: number, 
/**
 * With as many steps as the network has.
 */
tags_error: number, };

export type Beyond = { has: string, task: string, };

export type DataInfo = { name: string, 
/**
 * Of the packed images and labels, so that it does not depend on the files' format.
 */
sha256: string, rows: number, columns: number, 
/**
 * How many images there are of each kind.
 */
train: number, test: number, classes: Array<string>, 
/**
 * For the user's own grid task, whose boards are packed as images of several planes.
 */
boards?: BoardsInfo, };

export type BoardsInfo = { 
/**
 * The rows and columns that hold every board but those for testing.
 */
size: [number, number], form: Form, 
/**
 * Whether the inputs were `[board, row, column, plane]`, which a shape alone cannot always say.
 */
planes_last?: boolean, 
/**
 * One for each plane that the files have.
 */
inputs: Array<Coding>, answers: Array<Coding>, };

export type Coding = { "kinds": Array<number> } | { "range": [number, number] };

export type Form = "text" | "no-planes" | "planes-first" | "planes-last";

export type ChaseText = { 
/**
 * `#` is a barrier and `.` is open.
 */
rows: Array<string>, prey: [number, number], predators: Array<[number, number]>, shelter: [number, number], };

export type Decision = "hide" | "run";

export type PreyGenerator = { min_rectangles: number, max_rectangles: number, min_side: number, max_side: number, 
/**
 * The chance that a barrier spreads to each of its eight neighbours.
 */
growth: number, predators: number, 
/**
 * The largest share of a decision set that either answer may have.
 */
answer_cap: number, };

export type Race = { prey: number | null, predators: number | null, };

export type Attempt = { 
/**
 * Of its starting weights.
 */
seed: number, 
/**
 * For a rule: what its channels started at, and whether they had memory.
 */
start: number | null, memory: boolean | null, samples: number, 
/**
 * On the validation boards, at its end.
 */
metrics: { [key in string]: number }, 
/**
 * Whether the run's weights are from this one.
 */
kept: boolean, };

export type CurvePoint = { samples: number, 
/**
 * The depth that training had reached. The metrics are always at `net.depth`.
 */
depth: number, 
/**
 * The mean training loss since the point before.
 */
loss: number | null, 
/**
 * On the validation boards.
 */
metrics: { [key in string]: number }, };

export type Progress = { samples: number, total: number, 
/**
 * Time spent computing, without pauses.
 */
seconds: number, 
/**
 * Whether the result is ready.
 */
done: boolean, 
/**
 * How many have ended.
 */
attempts: number, 
/**
 * The one that is running now.
 */
engine: EngineKind, 
/**
 * Whether it can do nothing until the GPU answers.
 */
waiting: boolean, };

export type RunResult = { experiment: Experiment, 
/**
 * The one that ran; `webgpu` if the GPU did any part.
 */
engine: EngineKind, status: Status, samples: number, seconds: number, 
/**
 * Of the weights as little-endian 32-bit floats, in the layout's order.
 */
weights_sha256: string, 
/**
 * On the test boards.
 */
metrics: { [key in string]: number }, baselines: { [key in string]: { [key in string]: number } }, neurons: number, parameters: number, 
/**
 * Anything that a reader of the numbers should know.
 */
notes: Array<string>, 
/**
 * If the experiment makes attempts, each one that it made.
 */
attempts?: Array<Attempt>, };

export type Speed = { simd: number, webgpu: number, };

export type Status = "unfinished" | "finished" | "diverged";

export type GridTaskName = "maze" | "loops" | "trace" | "territory" | "parity";
