//! Runs on the `webgpu` engine, and the ways in which they leave it.

use crate::support::{assert_close, brief, finish, largest, random_batch, run_study, start};
use serde_json::{Value, json};
use std::process::Command;
use wirelab::Deadline;
use wirelab::engine::conformance::{by_sample, cases};
use wirelab::engine::{
    EngineKind, Gpu, Job, Learning, Loss, Optimiser, Outcome, Rates, Read, State,
};
use wirelab::experiment::Experiment;
use wirelab::grid::Size;
use wirelab::net::{
    Activation, Border, Groups, Init, Layout, Local, Part, Path, Shape, Start, catalogue,
};
use wirelab::study::{Shard, StudyResult};
use wirelab::train::{Checkpoint, Run, Status};

fn on(engine: EngineKind, experiment: &Experiment) -> Experiment {
    Experiment { engine, ..experiment.clone() }
}

#[test]
fn the_check_that_a_visitor_runs_passes() {
    for case in cases() {
        let agreement = pollster::block_on(case.compare(async || ())).unwrap();
        assert!(agreement.passed, "{agreement:?}");
    }
}

#[test]
fn whole_runs_follow_simd() {
    for (preset, edits) in [
        ("edge/tags", json!({})),
        ("edge/discover", json!({ "train.samples": 1000 })),
        ("edge/square", json!({ "train.samples": 200, "net.depth": 4 })),
        ("edge/tied", json!({ "train.samples": 300, "train.batch": 50, "task.size": 7 })),
        ("prey/range", json!({ "train.samples": 320 })),
        (
            "prey/decision-trained-ranges",
            json!({ "train.samples": 100, "train.batch": 20, "net.decision.ranges.train.samples": 96 }),
        ),
        ("shann/shann", json!({ "train.samples": 640, "task.limit": 1000 })),
    ] {
        let experiment = brief(preset, edits);
        let [(simd, expected, curve), (gpu, found, gpu_curve)] =
            [EngineKind::Simd, EngineKind::Webgpu].map(|engine| {
                let mut run = start(on(engine, &experiment));
                (run.finish().unwrap(), run.weights().unwrap(), run.curve().to_vec())
            });
        assert_eq!((gpu.engine, gpu.experiment.engine), (EngineKind::Webgpu, EngineKind::Webgpu));
        let (on_adapter, notes): (Vec<_>, Vec<_>) =
            gpu.notes.iter().partition(|note| note.contains("not a GPU"));
        assert_eq!(on_adapter.len(), usize::from(Gpu::current().unwrap().software));
        assert_eq!((gpu.samples, notes.len()), (simd.samples, simd.notes.len()), "{preset}");
        assert_close(&found, &expected, 1e-3 * largest(&expected), preset);
        for (name, value) in &simd.metrics {
            assert!((gpu.metrics[name] - value).abs() <= 0.011, "{preset}: {name}");
        }
        assert_eq!(curve.len(), gpu_curve.len());
        for (simd, gpu) in curve.iter().zip(&gpu_curve) {
            assert_eq!(simd.samples, gpu.samples);
            let [simd, gpu] = [simd, gpu].map(|point| point.loss.unwrap_or(1.0));
            assert!((gpu / simd - 1.0).abs() < 1e-3, "{preset}: {gpu} for {simd}");
        }
    }
}

#[test]
fn a_buffer_of_more_than_65_535_workgroups_is_done_whole() {
    let (size, near) =
        (Size::square(255), Local::neighbours(Border::Clip, Groups::InteriorAndBorder));
    let paths = [Path::local(catalogue::IMAGE, near, Init::Normal(0.5))];
    let layer = Part::new(Shape::Grid(size), Activation::Tanh, paths);
    let wiring = catalogue::on_image(size, Start::Fill(0.0)).layer([layer]);
    let (batch, state) =
        (random_batch(&wiring, 80, 2, 1), State::fresh(Layout::of(&wiring).initial_weights(1)));
    let [simd, gpu] = [EngineKind::Simd, EngineKind::Webgpu].map(|kind| {
        let mut engine = kind.start(&wiring, None, &state).unwrap();
        engine.run(Job::Forward { depth: 2, read: Read::Output }, &batch).unwrap();
        by_sample(&batch, engine.output())
    });
    assert_close(&gpu, &simd, 1e-5, "output");
}

#[test]
fn steps_queued_behind_a_diverged_one_change_nothing() {
    let wiring = catalogue::deep(Size::square(4), 2);
    let (loss, optimiser) = (Loss::Mse, Optimiser::Muon);
    let learning = Learning::plain(loss, optimiser, 8, 1);
    let state = State::fresh(Layout::of(&wiring).initial_weights(1));
    let job = |step| Job::Train {
        depth: 1,
        step,
        rates: Rates { adam: 0.01, muon: 0.01 },
        head_start: 0,
    };
    let (good, mut bad) = (random_batch(&wiring, 8, 1, 1), random_batch(&wiring, 8, 1, 1));
    bad.set_target(0, [f32::NAN]);
    let begin = |kind: EngineKind| kind.start(&wiring, Some(learning), &state).unwrap();

    let mut simd = begin(EngineKind::Simd);
    let expected = [&good, &good, &bad].map(|batch| simd.run(job(0), batch).unwrap());
    assert_eq!(expected[2], Outcome::Diverged);
    let mut gpu = begin(EngineKind::Webgpu);
    [&good, &good, &bad, &good, &good].iter().for_each(|batch| gpu.submit(job(0), batch).unwrap());
    let diverged = [(); 3].map(|()| gpu.poll(Deadline::NEVER).unwrap() == Some(Outcome::Diverged));
    assert_eq!(diverged, [false, false, true]);
    assert!(gpu.fetch(Deadline::NEVER).unwrap());
    let [found, expected] = [gpu.state().unwrap(), simd.state().unwrap()];
    assert_close(&found.weights, &expected.weights, 1e-5, "weights");
    assert_close(&found.moments.unwrap()[0], &expected.moments.unwrap()[0], 1e-5, "momentum");
    assert!(matches!(gpu.run(job(2), &good), Ok(Outcome::Trained { .. })));
}

#[test]
fn a_run_that_diverges_keeps_finite_weights() {
    let edits = json!({ "engine": "webgpu", "train.rate": 3e38, "train.samples": 3200 });
    let mut run = start(brief("edge/discover", edits));
    let result = run.finish().unwrap();
    assert_eq!((result.status, result.engine), (Status::Diverged, EngineKind::Webgpu));
    assert!(run.weights().unwrap().iter().all(|weight| weight.is_finite()));
}

#[test]
fn a_checkpoint_taken_at_any_moment_resumes_into_the_same_run() {
    let experiment = brief("edge/discover", json!({ "engine": "webgpu", "train.samples": 640 }));
    let (mut run, mut checkpoints) = (start(experiment), Vec::new());
    while !run.advance(Deadline::after(std::time::Duration::ZERO)).unwrap().done {
        checkpoints.push(run.checkpoint().unwrap());
    }
    let whole = run.result().unwrap().unwrap();
    checkpoints.dedup_by(|a, b| a.state == b.state);
    assert!(checkpoints.len() >= 4);
    for checkpoint in checkpoints {
        let mut resumed =
            Run::resume(Checkpoint::from_bytes(&checkpoint.to_bytes()).unwrap()).unwrap();
        assert_eq!(resumed.finish().unwrap().weights_sha256, whole.weights_sha256);
        assert_eq!(resumed.curve(), run.curve());
    }
}

#[test]
fn auto_gives_simds_result_on_a_short_run() {
    let experiment = brief("edge/discover", json!({ "train.samples": 640 }));
    let [mut auto, simd] = [EngineKind::Auto, EngineKind::Simd].map(|e| finish(on(e, &experiment)));
    auto.seconds = simd.seconds;
    assert_eq!(auto, simd);
}

#[test]
fn with_no_adapter_a_run_is_simds_and_says_so() {
    let run = |engine: &str| -> Value {
        let settings = ["train.samples=640", "eval.test=100", "eval.points=2", engine];
        let output = Command::new(env!("CARGO_BIN_EXE_wirelab"))
            .args(["run", "edge/discover"])
            .args(settings.iter().flat_map(|setting| ["--set", setting]))
            // A backend that is not built in.
            .env("WGPU_BACKEND", "gl")
            .output();
        serde_json::from_slice(&output.unwrap().stdout).unwrap()
    };
    let (fallen, simd) = (run("engine=webgpu"), run("engine=simd"));
    for field in ["weights_sha256", "engine", "experiment", "metrics"] {
        assert_eq!(fallen[field], simd[field]);
    }
    assert!(fallen["notes"].to_string().contains("because there is no WebGPU adapter"));
}

#[test]
fn a_run_too_large_for_the_device_is_on_simd_and_says_so() {
    Gpu::current().expect("the tests need a GPU or lavapipe");
    // Over 4 GiB on the GPU, which keeps each step's gradient, and so over any device's limit.
    let edits =
        json!({ "engine": "webgpu", "task.size": 100, "net.depth": 400, "train.batch": 96 });
    let run = start(brief("edge/neighbours", edits));
    assert_eq!(run.progress().engine, EngineKind::Simd);
    assert!(
        run.engine_note().unwrap().contains("MiB, and the limit is"),
        "{:?}",
        run.engine_note()
    );
}

#[test]
fn a_study_names_the_engine_that_ran_and_reads_back() {
    for (asked, ran) in [("auto", EngineKind::Simd), ("webgpu", EngineKind::Webgpu)] {
        let edits = json!({ "engine": asked, "train.samples": 64, "study.seeds": 2 });
        let (result, _) = run_study(&brief("edge/discover", edits), Shard::WHOLE, false);
        assert_eq!([result.engine, result.trials[1].finding.result.engine], [ran; 2]);
        assert_eq!(StudyResult::read(&serde_json::to_string(&result).unwrap()).unwrap(), result);
    }
}
