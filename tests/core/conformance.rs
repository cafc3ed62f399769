//! The `simd` and `webgpu` engines against candle's autograd, on every kind of wiring.

use crate::support::{assert_close, by_sample, engines, largest, random_batch, seeded};
use fearless_simd::Level;
use proptest::prelude::*;
use wirelab::engine::conformance::wirings;
use wirelab::engine::{
    Engine, Job, Learning, Loss, Optimiser, Outcome, Rates, Read, SimdEngine, State,
};
use wirelab::grid::Size;
use wirelab::net::{Gain, Groups, Layout, Source, Wiring, catalogue};

const RATES: Rates = Rates { adam: 3e-3, muon: 0.02 };

fn start(wiring: &Wiring, seed: u64) -> State {
    State::fresh(Layout::of(wiring).initial_weights(seed))
}

fn learning(loss: Loss, optimiser: Optimiser, batch: usize, depth: usize) -> Learning {
    Learning {
        weight_decay: 1e-3,
        clip: Some(0.05),
        ..Learning::plain(loss, optimiser, batch, depth)
    }
}

proptest! {
    #![proptest_config(seeded(12))]

    #[test]
    fn reads_losses_and_gradients_agree(
        rows in 3..7usize, columns in 3..7usize, depth in 1..5usize, count in 1..40usize, seed in 0..1000u64,
    ) {
        for (name, wiring) in wirings(Size { rows, columns }, depth) {
            let batch = random_batch(&wiring, count, depth, seed);
            for loss in [Loss::Mse, Loss::CrossEntropy] {
                let learning = learning(loss, Optimiser::Adam, count, depth);
                let mut engines = engines().map(|kind| kind.start(&wiring, Some(learning), &start(&wiring, seed)).unwrap());
                for read in [Read::Output, Read::Layers, Read::OutputEachStep] {
                    let [simd, gpu, candle] = engines.each_mut().map(|engine| {
                        engine.run(Job::Forward { depth, read }, &batch).unwrap();
                        by_sample(&batch, engine.output())
                    });
                    for (engine, found) in [("simd", simd), ("webgpu", gpu)] {
                        assert_close(&found, &candle, 1e-5, &format!("{name} on {engine}: {read:?}"));
                    }
                }
                let [simd, gpu, candle] = engines.each_mut().map(|engine| {
                    let outcome = engine.run(Job::Train { depth, step: 0, rates: RATES, head_start: 0 }, &batch).unwrap();
                    let Outcome::Trained { loss } = outcome else { panic!("{outcome:?}") };
                    (loss, engine.gradients().unwrap())
                });
                for (engine, found) in [("simd", simd), ("webgpu", gpu)] {
                    assert_close(&[found.0], &[candle.0], 1e-5, &format!("{name} on {engine}: loss"));
                    let what = format!("{name} on {engine}: gradients");
                    assert_close(&found.1, &candle.1, 1e-4 * largest(&candle.1), &what);
                }
            }
        }
    }
}

fn trained(engine: &mut dyn Engine, wiring: &Wiring, steps: u64) -> Vec<f32> {
    for step in 0..steps {
        // The depth grows, as it may in a run.
        let depth = 1 + (3 * step / steps) as usize;
        engine
            .run(
                Job::Train { depth, step, rates: RATES, head_start: 0 },
                &random_batch(wiring, 37, 3, step),
            )
            .unwrap();
    }
    engine.weights().unwrap()
}

#[test]
fn both_optimisers_follow_the_same_path_on_every_engine() {
    for (name, wiring) in wirings(Size::square(4), 2) {
        for (optimiser, steps) in [(Optimiser::Adam, 30), (Optimiser::Muon, 4)] {
            let (learning, state) = (learning(Loss::Mse, optimiser, 37, 3), start(&wiring, 1));
            let [simd, gpu, candle] = engines().map(|kind| {
                trained(&mut *kind.start(&wiring, Some(learning), &state).unwrap(), &wiring, steps)
            });
            assert_close(&simd, &candle, 1e-4, &format!("{name} on simd: {optimiser:?}"));
            assert_close(&gpu, &candle, 1e-4, &format!("{name} on webgpu: {optimiser:?}"));
            for parameter in Layout::of(&wiring).parameters {
                let moved = [&simd, &gpu]
                    .map(|all| all[parameter.range()] != state.weights[parameter.range()]);
                assert_eq!(moved, [!parameter.frozen; 2], "{}", parameter.name);
            }
        }
    }
}

#[test]
fn the_vector_width_changes_no_bit() {
    for (name, wiring) in wirings(Size::square(6), 2) {
        let learning = Some(learning(Loss::CrossEntropy, Optimiser::Muon, 37, 3));
        let [widest, narrowest] = [Level::new(), Level::baseline()].map(|level| {
            trained(
                &mut SimdEngine::at_level(level, &wiring, learning, &start(&wiring, 1)),
                &wiring,
                6,
            )
        });
        assert_eq!(widest, narrowest, "{name}");
    }
}

/// The recorded networks take three steps, too few to show a wrong β₂.
#[test]
fn adam_follows_its_definition_for_hundreds_of_steps() {
    let wiring = catalogue::deep(Size::square(3), 1);
    for kind in engines() {
        let learning = Learning { clip: None, ..learning(Loss::Mse, Optimiser::Adam, 8, 1) };
        let mut engine = kind.start(&wiring, Some(learning), &start(&wiring, 1)).unwrap();
        let mut state: Vec<_> =
            start(&wiring, 1).weights.iter().map(|&w| [f64::from(w), 0.0, 0.0]).collect();
        for step in 0..400 {
            engine
                .run(
                    Job::Train { depth: 1, step, rates: RATES, head_start: 0 },
                    &random_batch(&wiring, 8, 1, step),
                )
                .unwrap();
            let t = step as i32 + 1;
            for ([w, m, v], gradient) in state.iter_mut().zip(engine.gradients().unwrap()) {
                let g = f64::from(gradient) + 1e-3 * *w;
                (*m, *v) = (0.9 * *m + 0.1 * g, 0.999 * *v + 0.001 * g * g);
                *w -= 3e-3 * (*m / (1.0 - 0.9f64.powi(t)))
                    / ((*v / (1.0 - 0.999f64.powi(t))).sqrt() + 1e-8);
            }
        }
        let expected: Vec<_> = state.iter().map(|[w, ..]| *w as f32).collect();
        assert_close(&engine.weights().unwrap(), &expected, 1e-5, &format!("{kind:?}"));
    }
}

#[test]
fn muon_steps_along_a_nearly_orthogonal_matrix() {
    let wiring = catalogue::deep(Size::square(3), 1);
    let learning = Learning { weight_decay: 0.0, ..learning(Loss::Mse, Optimiser::Muon, 64, 1) };
    let before = start(&wiring, 1);
    let mut engine = SimdEngine::new(&wiring, Some(learning), &before);
    engine
        .run(
            Job::Train { depth: 1, step: 0, rates: RATES, head_start: 0 },
            &random_batch(&wiring, 64, 1, 0),
        )
        .unwrap();
    let (after, gradients) = (engine.weights().unwrap(), engine.gradients().unwrap());
    let step: Vec<f32> = (0..81).map(|i| (before.weights[i] - after[i]) / RATES.muon).collect();
    let dot = |a: &[f32], b: &[f32]| a.iter().zip(b).map(|(a, b)| a * b).sum::<f32>();
    // Five iterations leave singular values between about 0.68 and 1.2.
    assert!(step.chunks(9).all(|row| (0.6..1.25).contains(&dot(row, row).sqrt())), "{step:?}");
    assert!(dot(&step, &gradients) > 0.0);
}

#[test]
fn cross_entropy_stays_exact_when_the_network_saturates() {
    let mut wiring = catalogue::neighbours(Size::square(5), Groups::EachPixel);
    wiring.blocks[0].parts[0].gain = Gain::Learned(500.0);
    let learning = Learning { clip: None, ..learning(Loss::CrossEntropy, Optimiser::Adam, 9, 1) };
    let [simd, gpu, candle] = engines().map(|kind| {
        let mut engine = kind.start(&wiring, Some(learning), &start(&wiring, 1)).unwrap();
        let outcome = engine.run(
            Job::Train { depth: 1, step: 0, rates: RATES, head_start: 0 },
            &random_batch(&wiring, 9, 1, 0),
        );
        let Ok(Outcome::Trained { loss }) = outcome else { panic!("{outcome:?}") };
        (loss, engine.gradients().unwrap())
    });
    for (loss, gradients) in [simd, gpu] {
        assert!(loss > 20.0 && (loss / candle.0 - 1.0).abs() < 1e-5, "{loss} and {}", candle.0);
        assert_close(&gradients, &candle.1, 1e-4 * largest(&candle.1), "gradients");
    }
}

#[test]
fn shann_with_no_shallow_units_is_a_plain_stack() {
    let wiring = catalogue::shann(Size::square(4), 6, 3, 0);
    let sources = |block: usize| -> Vec<_> {
        wiring.blocks[block]
            .parts
            .iter()
            .flat_map(|part| &part.paths)
            .map(|path| path.from)
            .collect()
    };
    assert_eq!([0, 1, 2].map(sources), [[Source::Port(0)], [Source::Previous], [Source::Previous]]);
}
