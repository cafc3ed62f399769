//! The example in `docs/architecture.md`, which a test of the docs holds to this text.

use crate::support::{assert_close, engines, random_batch};
use wirelab::engine::{Job, Learning, Loss, Optimiser, Outcome, Rates, State};
use wirelab::grid::Size;
use wirelab::net::catalogue::{IMAGE, on_image};
use wirelab::net::{Activation::Tanh, Border, Gain, Groups, Init, Layout, Local, Part, Path};
use wirelab::net::{Shape, Source::Previous, Start, Summary, Wiring};

/// Recurrent; each pixel sees its own input, its four neighbours, and four pixels three away.
pub fn leaps(size: Size, groups: Groups) -> Wiring {
    let mut lateral = Local::neighbours(Border::Isolate, groups);
    lateral.offsets.extend([(-3, 0), (3, 0), (0, -3), (0, 3)]);
    let init = Init::Uniform(1.0 / 15.0);
    let paths = [
        Path::local(Previous, lateral, init).biased(),
        Path::local(IMAGE, Local::same_pixel(groups), init),
    ];
    let pixels = Part::new(Shape::Grid(size), Tanh, paths);
    on_image(size, Start::Fill(-1.0)).tied(pixels.with_gain(Gain::Learned(2.0)))
}

#[test]
fn it_is_counted_and_trains_alike_on_every_engine() {
    let wiring = leaps(Size::square(9), Groups::InteriorAndBorder);
    // Eight taps inside, an input weight and a bias for each kind of pixel, and the gain.
    assert_eq!(Summary::of(&wiring).parameters, 8 + 2 + 2 + 1);
    let (batch, depth) = (16, 4);
    let (loss, optimiser) = (Loss::Mse, Optimiser::Adam);
    let learning = Learning::plain(loss, optimiser, batch, depth);
    let state = State::fresh(Layout::of(&wiring).initial_weights(1));
    let samples = random_batch(&wiring, batch, depth, 1);
    let [simd, gpu, candle] = engines().map(|kind| {
        let mut engine = kind.start(&wiring, Some(learning), &state).unwrap();
        let rates = Rates { adam: 0.005, muon: 0.0 };
        let loss = |step| match engine
            .run(Job::Train { depth, step, rates, head_start: 0 }, &samples)
            .unwrap()
        {
            Outcome::Trained { loss } => loss,
            other => panic!("{other:?}"),
        };
        (0..20).map(loss).collect::<Vec<_>>()
    });
    assert!(simd[19] < simd[0], "{simd:?}");
    assert_close(&simd, &candle, 1e-5, "simd");
    assert_close(&gpu, &candle, 1e-5, "webgpu");
}
