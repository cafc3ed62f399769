//! Both optimisers in tensors. Candle's AdamW decouples the decay and hides its state.

use crate::engine::job::{adam, muon};
use crate::engine::{Learning, Optimiser, Rates};
use crate::net::{Parameter, Role};
use candle_core::{Result, Tensor};

pub fn step(
    learning: Learning,
    parameter: &Parameter,
    [weight, first, second]: [&mut Tensor; 3],
    gradient: &Tensor,
    step: u64,
    rates: Rates,
) -> Result<()> {
    let gradient = match learning.weight_decay {
        0.0 => gradient.clone(),
        decay => (gradient + (&*weight * f64::from(decay))?)?,
    };
    let change = if learning.optimiser == Optimiser::Muon && parameter.role == Role::Matrix {
        let momentum = f64::from(muon::MOMENTUM);
        *first = ((&*first * momentum)? + &gradient)?;
        let rate = rates.muon * muon::shape_scale(parameter.rows, parameter.columns);
        (orthogonalised(&(gradient + (&*first * momentum)?)?)? * f64::from(rate))?
    } else {
        let ([beta1, beta2], corrections) =
            (learning.betas(), adam::corrections(learning.betas(), step));
        *first = ((&*first * beta1)? + (&gradient * (1.0 - beta1))?)?;
        *second = ((&*second * beta2)? + (gradient.sqr()? * (1.0 - beta2))?)?;
        let scale = second.sqrt()?.affine(1.0 / corrections[1].sqrt(), adam::EPSILON.into())?;
        ((&*first * (f64::from(rates.adam) / corrections[0]))? / scale)?
    };
    *weight = (&*weight - change)?;
    Ok(())
}

fn orthogonalised(matrix: &Tensor) -> Result<Tensor> {
    if matrix.dim(0)? > matrix.dim(1)? {
        return orthogonalised(&matrix.t()?.contiguous()?)?.t()?.contiguous();
    }
    let [a, b, c] = muon::COEFFICIENTS.map(f64::from);
    let norm = matrix.sqr()?.sum_all()?.to_scalar::<f32>()?.sqrt();
    let mut x = (matrix / f64::from(norm + muon::EPSILON))?;
    for _ in 0..muon::ITERATIONS {
        let gram = x.matmul(&x.t()?)?;
        let polynomial = ((&gram * b)? + (gram.matmul(&gram)? * c)?)?;
        x = ((&x * a)? + polynomial.matmul(&x)?)?;
    }
    Ok(x)
}
