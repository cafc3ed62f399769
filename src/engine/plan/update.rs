//! Lowering the weight update: the divergence guards, clipping and both optimisers.

use super::{Builder, Matrix, Op, Register, Scalar, Span};
use crate::engine::job::{CLIP_EPSILON, muon};
use crate::engine::{Learning, Optimiser};
use crate::net::{Parameter, Role};

impl Builder<'_> {
    pub(super) fn update(&mut self, learning: Learning) {
        let model = self.model;
        let squares = Register::GradientSquares.at();
        self.ops.push(Op::SumSquares { to: squares, from: model.gradients });
        for register in [Register::Loss, Register::GradientSquares] {
            self.ops.push(Op::Guard { watched: Span { start: register.at(), len: 1 } });
        }
        self.ops.push(Op::Copy { to: model.last_good, from: model.weights });
        if let Some(length) = learning.clip {
            let to = model.gradients;
            let at_most = if learning.normalises { f32::INFINITY } else { 1.0 };
            self.ops.push(Op::Rescale { to, squares, length, epsilon: CLIP_EPSILON, at_most });
        }

        let by_muon = |parameter: &Parameter| {
            learning.optimiser == Optimiser::Muon && parameter.role == Role::Matrix
        };
        let parameters = &model.layout.parameters;
        let largest = parameters.iter().filter(|p| by_muon(p)).map(|p| p.range().len()).max();
        let scratch = [(); 4].map(|()| self.memory.take(largest.unwrap_or(0)));
        let weight_decay = learning.weight_decay;
        for (index, parameter) in parameters.iter().enumerate().filter(|(_, p)| !p.frozen) {
            if by_muon(parameter) {
                self.muon(index, weight_decay, scratch);
            } else {
                self.ops.push(Op::Adam { parameter: index, weight_decay });
            }
        }
        self.ops.push(Op::Guard { watched: model.weights });
    }

    /// Nesterov momentum, then Newton–Schulz iterations that push the step's singular values
    /// toward one.
    fn muon(&mut self, parameter: usize, weight_decay: f32, scratch: [Span; 4]) {
        let model = self.model;
        let Parameter { rows, columns, .. } = model.layout.parameters[parameter];
        let [weights, gradient, momentum] = [model.weights, model.gradients, model.moments[0]]
            .map(|all| model.within(all, parameter));
        let side = rows.min(columns);
        let [step, product] = [scratch[0], scratch[1]].map(|span| span.first(rows * columns));
        let [gram, polynomial] = [scratch[2], scratch[3]].map(|span| span.first(side * side));

        self.ops.push(Op::Copy { to: step, from: gradient });
        self.blend(step, 1.0, weights, weight_decay);
        self.blend(momentum, muon::MOMENTUM, step, 1.0);
        self.blend(step, 1.0, momentum, muon::MOMENTUM);
        let squares = Register::MatrixSquares.at();
        self.ops.push(Op::SumSquares { to: squares, from: step });
        let (epsilon, at_most) = (muon::EPSILON, f32::INFINITY);
        self.ops.push(Op::Rescale { to: step, squares, length: 1.0, epsilon, at_most });

        let [a, b, c] = muon::COEFFICIENTS;
        let x = Matrix::new(step, rows, columns);
        let square = |span| Matrix::new(span, side, side);
        // The Gram matrix is taken on the shorter side.
        let ordered =
            |first, second| if rows <= columns { (first, second) } else { (second, first) };
        for _ in 0..muon::ITERATIONS {
            self.multiply(gram, ordered(x, x.transpose()));
            self.multiply(polynomial, (square(gram), square(gram)));
            self.blend(polynomial, c, gram, b);
            self.multiply(product, ordered(square(polynomial), x));
            self.blend(step, a, product, 1.0);
        }
        self.blend(step, -muon::shape_scale(rows, columns), product, 0.0);
        let scale = Scalar::At(Register::MuonRate.at());
        self.ops.push(Op::Blend { to: weights, keep: 1.0, from: step, scale });
    }

    fn blend(&mut self, to: Span, keep: f32, from: Span, scale: f32) {
        self.ops.push(Op::Blend { to, keep, from, scale: Scalar::Constant(scale) });
    }

    fn multiply(&mut self, to: Span, (left, right): (Matrix, Matrix)) {
        self.zero(to);
        self.add_product(to, left, right);
    }
}
