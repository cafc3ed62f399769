//! Losses in tensors.

use super::network::Pass;
use crate::engine::Loss;
use crate::net::Activation;
use candle_core::{DType, Result, Tensor};

pub fn evaluate(
    loss: Loss,
    activation: Activation,
    pass: &Pass,
    target: &Tensor,
    mask: Option<&Tensor>,
) -> Result<Tensor> {
    let logits = &pass.preactivation;
    let terms = match (loss, activation) {
        (Loss::Mse, _) => (&pass.output - target)?.sqr(),
        (Loss::CrossEntropy, Activation::Tanh) => {
            binary(&(logits * 2.0)?, &target.affine(0.5, 0.5)?)
        }
        (Loss::CrossEntropy, Activation::Sigmoid) => binary(logits, target),
        (Loss::CrossEntropy, _) => {
            return (candle_nn::ops::log_softmax(logits, 1)? * target)?.sum(1)?.mean_all()?.neg();
        }
    }?;
    match mask {
        Some(mask) => (&terms * mask.repeat((1, terms.dim(1)? / mask.dim(1)?))?)?.mean_all(),
        None => terms.mean_all(),
    }
}

/// `max(z, 0) − z·t + ln(1 + e^−|z|)`. Candle's own takes the sigmoid first, and saturates.
fn binary(logits: &Tensor, target: &Tensor) -> Result<Tensor> {
    let positive = logits.detach().ge(0.0)?.to_dtype(DType::F32)?;
    let minus_magnitude = (logits * positive.affine(-2.0, 1.0)?)?;
    let softplus = (minus_magnitude.exp()? + 1.0)?.log()?;
    (logits * (positive - target)?)? + softplus
}
