//! Keeps the page's types, and the facts that it needs at once, equal to the core's.

use crate::{engine, experiment, grid, inspect, net, study, tags, tasks, train};
use serde_json::{Map, json};
use ts_rs::{Config, TS};

macro_rules! declarations {
    ($($declared:ty),* $(,)?) => {{
        let config = Config::new().with_large_int("number");
        [$(format!("export {}\n", <$declared>::decl(&config))),*].join("\n")
    }};
}

#[test]
fn the_committed_types_are_current() {
    let declared = declarations![
        engine::conformance::Agreement,
        engine::EngineKind,
        engine::Loss,
        engine::Optimiser,
        engine::Precision,
        crate::homework::CheckRow,
        crate::homework::Checked,
        experiment::BoardTask<u8>,
        experiment::Classifier,
        experiment::DecisionNet,
        experiment::Evaluation,
        experiment::Experiment,
        experiment::Growth,
        experiment::ImageTask,
        experiment::Larger,
        experiment::NamedTask,
        experiment::Net,
        experiment::OwnTask,
        experiment::NetKind,
        experiment::Reads,
        experiment::Recipe,
        experiment::Scale,
        experiment::Schedule,
        experiment::Search,
        experiment::SearchRange,
        experiment::ShannNet,
        experiment::Study,
        experiment::Target,
        experiment::Task,
        experiment::TrainedRanges,
        experiment::Training,
        grid::Pattern,
        inspect::ChaseFrame,
        inspect::ChaseOverview,
        inspect::Component,
        inspect::Explanation,
        inspect::Population,
        inspect::TableRow,
        inspect::Verdict,
        inspect::Description,
        inspect::Example,
        inspect::Frame,
        inspect::LabKind,
        inspect::Legend,
        inspect::RuleFrame,
        inspect::Incoming,
        inspect::ImportanceMaps,
        inspect::LayerImportance,
        inspect::Reconstructed,
        inspect::Silence,
        inspect::Unit,
        inspect::UnitKind,
        net::Activation,
        net::BlockKind,
        net::BlockSummary,
        net::PathSummary,
        net::RuleShape,
        net::Summary,
        study::Candidate,
        study::CellResult,
        study::Counterexample,
        study::Estimate,
        study::Finding,
        study::Hybrid,
        study::HybridStep,
        study::Job,
        study::Shard,
        study::Spread,
        study::StudyProgress,
        study::StudyResult,
        study::TagErrors,
        study::Trial,
        tags::Inequality,
        tags::PerceptronAnswer,
        tags::Pyramid,
        tags::PyramidLevel,
        tags::TagReading,
        tags::TagWeights,
        tags::sandbox::Colour,
        tags::sandbox::Question,
        tags::sandbox::Readout,
        tags::sandbox::Rule,
        tags::sandbox::Sandbox,
        tags::sandbox::SandboxFrame,
        tags::sandbox::SandboxOverview,
        tags::sandbox::SandboxPreset,
        tags::sandbox::Seeds,
        tags::sandbox::Tag,
        tags::sandbox::Through,
        tasks::edge::EdgeGenerator,
        tasks::LengthError,
        tasks::grid::Beyond,
        tasks::data::DataInfo,
        tasks::data::BoardsInfo,
        tasks::data::Coding,
        tasks::data::Form,
        tasks::prey::ChaseText,
        tasks::prey::Decision,
        tasks::prey::PreyGenerator,
        tasks::prey::Race,
        train::Attempt,
        train::CurvePoint,
        train::Progress,
        train::RunResult,
        train::Speed,
        train::Status,
    ];
    let names: Vec<_> = tasks::grid::TASKS.iter().map(|task| format!("{:?}", task.name)).collect();
    let declared = format!("{declared}\nexport type GridTaskName = {};\n", names.join(" | "));
    check("core-types.ts", &declared);
}

#[test]
fn the_committed_facts_are_current() {
    use experiment::NetKind::*;
    let kinds = [
        Neighbours,
        Square,
        Tied,
        InputAugmented,
        Deep,
        Tags,
        Circuit,
        Range,
        Decision,
        Shann,
        Rule,
        Custom,
    ];
    let presets = experiment::presets::list().into_iter();
    let presets: Vec<_> = presets.flat_map(|it| experiment::presets::find(&it.name)).collect();
    let network = |kind: experiment::NetKind| {
        let preset = presets.iter().find(|preset| preset.net.kind == kind);
        let about = preset.map(|preset| inspect::Description::of(preset.clone()));
        let facts = json!({
            "title": kind.title(),
            "lab": about.as_ref().map(|about| about.lab),
            "masked": kind.is_masked(),
            "by_hand": kind.is_hand_derived(),
            "recurrent": about.is_none_or(|about| about.recurrent),
        });
        (json!(kind).as_str().unwrap().to_owned(), facts)
    };
    let networks: Map<_, _> = kinds.into_iter().map(network).collect();
    let named = tasks::grid::TASKS.iter().map(|task| (task.name, task.question));
    let edge = ("edge", "Which pixels are connected to the edge?");
    let questions: Map<_, _> =
        named.chain([edge]).map(|(name, it)| (name.into(), it.into())).collect();
    let facts = format!(
        "import type {{ LabKind, NetKind }} from \"./core-types\";

interface Facts {{ title: string; lab: LabKind | null; masked: boolean; by_hand: boolean; recurrent: boolean }}

export const NETWORKS: Record<NetKind, Facts> = {:#};

/** What each task that a rule has a generator for asks. */
export const QUESTIONS: Record<string, string> = {:#};
",
        json!(networks),
        json!(questions),
    );
    check("core-facts.ts", &facts);
}

fn check(name: &str, text: &str) {
    let file = format!("{}/www/runtime/{name}", env!("CARGO_MANIFEST_DIR"));
    let command = "WIRELAB_WRITE_TYPES=1 cargo test --release --lib typescript";
    let current = format!("// Generated from the Rust types by:\n// {command}\n\n{text}");
    if std::env::var_os("WIRELAB_WRITE_TYPES").is_some() {
        std::fs::write(&file, &current).unwrap();
    }
    let committed = std::fs::read_to_string(file).unwrap().replace("\r\n", "\n");
    assert!(committed == current, "the core has changed; run {command}");
}
