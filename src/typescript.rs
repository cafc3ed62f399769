//! Keeps the page's types equal to the core's.

use crate::{engine, experiment, grid, inspect, net, study, tags, tasks, train};
use ts_rs::{Config, TS};

const FILE: &str = concat!(env!("CARGO_MANIFEST_DIR"), "/www/runtime/core-types.ts");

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
        inspect::Description,
        inspect::Frame,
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
        study::Stress,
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
        tasks::edge::LengthError,
        tasks::images::DataInfo,
        tasks::own::BoardsInfo,
        tasks::own::Coding,
        tasks::own::Form,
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
    let command = "WIRELAB_WRITE_TYPES=1 cargo test --release --lib typescript";
    let current = format!("// Generated from the Rust types by:\n// {command}\n\n{declared}");
    if std::env::var_os("WIRELAB_WRITE_TYPES").is_some() {
        std::fs::write(FILE, &current).unwrap();
    }
    let committed = std::fs::read_to_string(FILE).unwrap().replace("\r\n", "\n");
    assert!(committed == current, "the types have changed; run {command}");
}
