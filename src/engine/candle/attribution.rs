//! How each unit depends on the input, by autograd.

use super::network::Network;
use super::split;
use crate::engine::Read;
use crate::error::Result;
use crate::net::Wiring;
use candle_core::{Device, Var};

/// Gives `visit` each unit of the wiring's last layer, with its gradient at each of `inputs`.
/// The wiring has one port; inputs and gradients lie sample by sample.
pub fn input_gradients(
    wiring: &Wiring,
    weights: &[f32],
    inputs: &[f32],
    mut visit: impl FnMut(usize, &[f32]),
) -> Result<()> {
    let network = Network::new(wiring)?;
    let port = &wiring.ports[0];
    let shape = (inputs.len() / port.shape.units(), port.shape.units());
    let input = Var::from_slice(inputs, shape, &Device::Cpu)?;
    let seen = input.affine(port.scale.into(), port.offset.into())?;
    let output =
        network.forward(&split(&network.layout, weights)?, &[seen], 1, Read::Output)?.output;
    for unit in 0..wiring.output().units() {
        // Samples do not affect each other, so the sum's gradient has each one's own in its row.
        let gradients = output.narrow(1, unit, 1)?.sum_all()?.backward()?;
        let gradient =
            gradients.get(&input).map_or_else(|| input.zeros_like(), |g| Ok(g.clone()))?;
        visit(unit, &gradient.flatten_all()?.to_vec1()?);
    }
    Ok(())
}
