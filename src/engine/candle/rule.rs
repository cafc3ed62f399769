//! A rule network in tensors of `[sample, row, column, channel]`, with shifts for its neighbours.

use super::network::{Pass, activate};
use crate::engine::Read;
use crate::grid::{Offset, Size};
use crate::net::{Activation, INSIDE, Rule, RuleSlot, Start, Wiring};
use candle_core::{Result, Tensor};

pub fn read(
    wiring: &Wiring,
    weights: &[Tensor],
    inputs: &[Tensor],
    depth: usize,
    read: Read,
) -> Result<Pass> {
    let passes = steps(wiring, weights, inputs, 0, depth)?;
    let units = if read == Read::Layers { wiring.output().units() } else { wiring.answer_units() };
    let kept = &passes[if read == Read::Output { depth - 1 } else { 0 }..];
    let outputs: Vec<_> =
        kept.iter().map(|pass| pass.output.narrow(1, 0, units)).collect::<Result<_>>()?;
    Ok(Pass {
        output: Tensor::cat(&outputs, 1)?,
        preactivation: passes[depth - 1].preactivation.clone(),
    })
}

/// Each step after the head start, as `[sample, unit]`.
pub fn steps(
    wiring: &Wiring,
    weights: &[Tensor],
    inputs: &[Tensor],
    head_start: usize,
    depth: usize,
) -> Result<Vec<Pass>> {
    let rule = wiring.rule.as_ref().expect("the caller has checked");
    let Size { rows, columns } = wiring.ports[0].shape.size();
    let as_board = |units: &Tensor| {
        units.reshape((units.dim(0)?, (), rows, columns))?.permute((0, 2, 3, 1))?.contiguous()
    };
    let as_units = |board: &Tensor| board.permute((0, 3, 1, 2))?.flatten_from(1);
    let weight = |slot: RuleSlot| &weights[slot as usize];
    let linear = |from: &Tensor, matrix, bias| {
        let product =
            from.flatten_to(2)?.matmul(&weight(matrix).t()?)?.broadcast_add(weight(bias))?;
        product.reshape((from.dim(0)?, rows, columns, ()))
    };

    let last_input = wiring.ports.iter().position(|port| port.name == INSIDE).unwrap_or(0);
    let (planes, inside) =
        (as_board(&Tensor::cat(&inputs[..last_input], 1)?)?, as_board(&inputs[last_input])?);
    let mut state = match wiring.start {
        Start::Port(port) => as_board(&inputs[port])?,
        Start::Fill(_) => {
            inside.broadcast_mul(weight(RuleSlot::Start))?.repeat((1, 1, 1, rule.channels()))?
        }
    };
    let mut passes = Vec::new();
    for step in 0..head_start + depth {
        let mut around: Vec<_> = rule
            .shape
            .offsets
            .iter()
            .map(|&offset| shifted(&state, offset))
            .collect::<Result<_>>()?;
        if rule.shape.symmetric && !around.is_empty() {
            around = vec![Tensor::stack(&around, 0)?.sum(0)?];
        }
        let mut below = Tensor::cat(
            &[&[state.clone()], &around[..], std::slice::from_ref(&planes)].concat(),
            3,
        )?
        .contiguous()?;
        if rule.shape.hidden > 0 {
            below = activate(
                rule.activation,
                &linear(&below, RuleSlot::HiddenWeight, RuleSlot::HiddenBias)?,
            )?;
        }
        let remembered = state.affine(2.0, -1.0)?.broadcast_mul(weight(RuleSlot::Memory))?;
        let sum = (linear(&below, RuleSlot::OutputWeight, RuleSlot::OutputBias)? + remembered)?;
        let logits = (sum * f64::from(Rule::GAIN))?;
        state = activate(Activation::Sigmoid, &logits)?.broadcast_mul(&inside)?;
        if step < head_start {
            state = state.detach();
        } else {
            passes.push(Pass { output: as_units(&state)?, preactivation: as_units(&logits)? });
        }
    }
    Ok(passes)
}

/// What each pixel reads at `offset`, with zeros beyond the edge.
fn shifted(board: &Tensor, (down, right): Offset) -> Result<Tensor> {
    [(1, down), (2, right)].into_iter().try_fold(board.clone(), |board, (axis, by)| {
        let (length, reach) = (board.dim(axis)?, by.unsigned_abs());
        board.pad_with_zeros(axis, reach, reach)?.narrow(
            axis,
            reach.wrapping_add_signed(by),
            length,
        )
    })
}
