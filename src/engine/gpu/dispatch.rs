//! A list of dispatches under construction, with one method for each way of calling a kernel.
//! Each lists its words in the order of its shader's `Op`.

use super::kernels::{Kernel, NONE, ROW, SMALL_BOARD, THREADS, TILE};
use super::tables::Places;
use crate::engine::LANES;
use crate::engine::plan::{Matrix, Model, Recurrence, Scalar, Span};
use crate::net::Activation;

/// A long sum is shared among at most this many threads.
const MOST_SHARES: usize = 8192;

pub const ONE: Scalar = Scalar::Constant(1.0);

pub struct Dispatch {
    pub kernel: Kernel,
    pub groups: [u32; 2],
    pub words: Vec<u32>,
}

pub struct Dispatches<'a> {
    pub model: &'a Model,
    pub places: &'a [Places],
    pub lanes: usize,
    pub list: Vec<Dispatch>,
    /// Where the plan's buffers end, and where the scratch that follows them does.
    pub plan_end: usize,
    pub end: usize,
    /// How much of that scratch the present operation has taken.
    pub taken: usize,
}

/// What a shader's `Op` can hold.
pub trait Words {
    fn add_to(&self, words: &mut Vec<u32>);
}

macro_rules! words {
    ($($kind:ty => |$value:ident| $words:expr;)*) => {$(
        impl Words for $kind {
            fn add_to(&self, words: &mut Vec<u32>) {
                let $value = *self;
                words.extend($words);
            }
        }
    )*};
}

words! {
    usize => |number| [number as u32];
    f32 => |number| [number.to_bits()];
    bool => |flag| [u32::from(flag)];
    Span => |span| [span.start as u32];
    Option<Span> => |span| [span.map_or(NONE, |span| span.start as u32)];
    Option<Activation> => |activation| [activation.map_or(NONE, |kind| kind as u32)];
    Scalar => |scalar| match scalar {
        Scalar::Constant(value) => [NONE, value.to_bits()],
        Scalar::At(index) => [index as u32, 0],
    };
}

/// How many threads share a sum of `len` terms.
pub fn shares_of(len: usize) -> usize {
    len.div_ceil(8).clamp(1, MOST_SHARES)
}

/// The steps of a link whose weights need a gradient.
pub struct Steps {
    pub count: usize,
    pub first_source: Span,
    pub later_sources: Span,
    /// Every step's, one after another, before `scale`.
    pub deltas: Span,
    pub scale: Scalar,
}

impl Dispatches<'_> {
    /// Lasts until the end of the present operation.
    pub fn scratch(&mut self, len: usize) -> Span {
        let span = Span { start: self.plan_end + self.taken, len };
        self.taken += len;
        self.end = self.end.max(span.range().end);
        span
    }

    fn grid(&mut self, kernel: Kernel, groups: [usize; 2], fields: &[&dyn Words]) {
        let mut words = Vec::new();
        fields.iter().for_each(|field| field.add_to(&mut words));
        let groups = groups.map(|count| count as u32);
        if !groups.contains(&0) {
            self.list.push(Dispatch { kernel, groups, words });
        }
    }

    fn groups(&mut self, kernel: Kernel, count: usize, fields: &[&dyn Words]) {
        self.grid(kernel, [count.min(ROW), count.div_ceil(ROW)], fields);
    }

    pub fn threads(&mut self, kernel: &'static str, count: usize, fields: &[&dyn Words]) {
        self.groups(Kernel::named(kernel), count.div_ceil(THREADS), fields);
    }

    pub fn each(&mut self, kernel: &'static str, to: Span, from: Span) {
        self.threads(kernel, to.len, &[&to, &from, &to.len]);
    }

    pub fn blend(&mut self, kernel: &'static str, to: Span, keep: f32, from: Span, scale: Scalar) {
        self.threads(kernel, to.len, &[&to, &from, &to.len, &0usize, &scale, &keep]);
    }

    pub fn activation(
        &mut self,
        kernel: &'static str,
        to: Span,
        from: Span,
        by: Activation,
        gain: Scalar,
    ) {
        self.threads(kernel, to.len, &[&to, &from, &to.len, &Some(by), &gain]);
    }

    pub fn total(&mut self, to: usize, shares: Span, adds: bool) {
        self.groups(
            Kernel::named("total"),
            1,
            &[&to, &shares.len, &shares, &0usize, &0usize, &adds],
        );
    }

    pub fn dot(&mut self, to: usize, left: Span, right: Span, adds: bool) {
        let shares = self.scratch(shares_of(left.len));
        self.threads("dot_shares", shares.len, &[&shares, &shares.len, &left, &right, &left.len]);
        self.total(to, shares, adds);
    }

    pub fn matmul(&mut self, to: Span, left: Matrix, right: Matrix) {
        let strides = |Matrix { rows, columns, transposed, .. }| match transposed {
            true => (1, rows),
            false => (columns, 1),
        };
        let ((left_along, left_inward), (right_inward, right_along)) =
            (strides(left), strides(right));
        let fields: [&dyn Words; _] = [
            &to,
            &left.rows,
            &left.columns,
            &right.columns,
            &left.span,
            &left_along,
            &left_inward,
            &right.span,
            &right_along,
            &right_inward,
        ];
        self.grid(
            Kernel::named("matmul"),
            [right.columns, left.rows].map(|side| side.div_ceil(TILE)),
            &fields,
        );
    }

    /// A link's table and its weights.
    fn link(&self, parameter: usize, backward: bool) -> (usize, Span) {
        let places = self.places[parameter];
        let wires = if backward { places.backward } else { places.forward };
        (wires, self.model.within(self.model.weights, parameter))
    }

    /// `to ← base + scale × link(from)`
    pub fn stencil(
        &mut self,
        (to, base): (Span, Option<Span>),
        (parameter, backward): (usize, bool),
        from: Span,
        scale: Scalar,
    ) {
        let ((wires, weights), lanes) = (self.link(parameter, backward), self.lanes);
        let fields: [&dyn Words; _] =
            [&to, &base, &from, &to.len, &lanes, &wires, &weights, &scale];
        self.threads("stencil", to.len, &fields);
    }

    pub fn stencil_gradient(&mut self, lane_sums: Span, parameter: usize, steps: Steps) {
        let Places { bundles, bundle_count, first_bundles, .. } = self.places[parameter];
        let weights = lane_sums.len / LANES;
        let direct = bundle_count == weights;
        let to = if direct { lane_sums } else { self.scratch(bundle_count * LANES) };
        let (step_len, lanes) = (steps.deltas.len / steps.count, self.lanes);
        let fields: [&dyn Words; _] = [
            &to,
            &bundle_count,
            &bundles,
            &steps.first_source,
            &steps.later_sources,
            &steps.deltas,
            &steps.count,
            &step_len,
            &lanes,
            &steps.scale,
            &direct,
        ];
        self.threads("bundle_gradients", to.len, &fields);
        if !direct {
            self.threads(
                "join_bundles",
                lane_sums.len,
                &[&lane_sums, &weights, &first_bundles, &to],
            );
        }
    }

    pub fn fits_a_workgroup(&self, recurrence: &Recurrence) -> bool {
        recurrence.start.len / self.lanes <= SMALL_BOARD
    }

    /// `past_activation` is given for the way back.
    pub fn recur(&mut self, recurrence: Recurrence, steady: Span, past_activation: Option<bool>) {
        let Recurrence { steps, parameter, gain, start, sums, outputs } = recurrence;
        let backward = past_activation.is_some();
        let ((wires, weights), lanes) = (self.link(parameter, backward), self.lanes);
        let fields: [&dyn Words; _] = [
            &steps,
            &(start.len / lanes),
            &lanes,
            &wires,
            &weights,
            &gain,
            &start,
            &steady,
            &sums,
            &(sums.len / start.len),
            &outputs,
            &(outputs.len / start.len),
            &past_activation.unwrap_or(false),
        ];
        let name = if backward { "recur_gradient" } else { "recur" };
        self.groups(
            Kernel { name, board: (start.len / lanes).next_power_of_two() },
            lanes,
            &fields,
        );
    }
}
