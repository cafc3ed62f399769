//! The shaders, and the constants that they share with the rest of the core.

use crate::engine::LANES;
use crate::engine::cpu::activation::{SMALLEST_DELTA, Tanh};
use crate::engine::job::adam;
use crate::engine::plan::Register;
use crate::net::{Activation, Rule};

/// In a workgroup. The matrix product's tiling depends on it.
pub const THREADS: usize = 64;
/// Workgroups in one row of a dispatch: few enough that the device check's large board takes two.
pub const ROW: usize = 1024;
/// The side of the matrix product's tile.
pub const TILE: usize = 32;
/// Two boards of this many pixels fill the workgroup memory that every device has.
pub const SMALL_BOARD: usize = 2048;

/// The values of `Register::Health`. Any other means that the device did not do the work.
pub const HEALTHY: f32 = 1.0;
pub const HALTED: f32 = 2.0;

/// In a shader, no buffer or no scalar.
pub const NONE: u32 = u32::MAX;

/// Each shader's entry points. Those of one shader take the same `Op`.
const SHADERS: [(&str, &[&str]); 10] = [
    (include_str!("shaders/rule.wgsl"), &["rule_step", "rule_back", "rule_gather"]),
    (
        include_str!("shaders/elementwise.wgsl"),
        &[
            "fill",
            "copy",
            "restore",
            "guard",
            "blend",
            "activate",
            "activate_gradient",
            "sum_lanes",
        ],
    ),
    (include_str!("shaders/adam.wgsl"), &["adam"]),
    (include_str!("shaders/rescale.wgsl"), &["rescale"]),
    (include_str!("shaders/reduce.wgsl"), &["dot_shares", "total"]),
    (include_str!("shaders/loss.wgsl"), &["unit_loss", "softmax_loss"]),
    (include_str!("shaders/matmul.wgsl"), &["matmul"]),
    (include_str!("shaders/stencil.wgsl"), &["stencil"]),
    (include_str!("shaders/stencil_gradient.wgsl"), &["bundle_gradients", "join_bundles"]),
    (include_str!("shaders/recurrence.wgsl"), &["recur", "recur_gradient"]),
];

/// What one pipeline is compiled from.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Kernel {
    pub name: &'static str,
    /// The pixels that a recurrence has room for. A browser clears all of its workgroup memory at
    /// each dispatch, so it gets no more than it needs.
    pub board: usize,
}

impl Kernel {
    pub fn named(name: &'static str) -> Self {
        Self { name, board: 0 }
    }

    pub fn source(self) -> String {
        let found = SHADERS.iter().find(|(_, names)| names.contains(&self.name));
        prelude(self.board) + found.expect("every kernel is listed").0
    }
}

/// What stands before each shader.
fn prelude(board: usize) -> String {
    let whole = [
        ("THREADS", THREADS),
        ("ROW", ROW),
        ("TILE", TILE),
        ("BOARD", board),
        ("LANES", LANES),
        ("HEALTH", Register::Health.at()),
        ("ADAM_STEP", Register::AdamStep.at()),
        ("ADAM_ROOT", Register::AdamRoot.at()),
        ("HEAD_START", Register::HeadStart.at()),
        ("TANH", Activation::Tanh as usize),
        ("SIGMOID", Activation::Sigmoid as usize),
        ("RELU", Activation::Relu as usize),
    ];
    let floats: [(&str, &[f32]); 8] = [
        ("HALTED", &[HALTED]),
        ("SMALLEST_DELTA", &[SMALLEST_DELTA]),
        ("SMALLEST_MOMENT", &[adam::SMALLEST_MOMENT]),
        ("ADAM_EPSILON", &[adam::EPSILON]),
        ("RULE_GAIN", &[Rule::GAIN]),
        ("TANH_SATURATED", &Tanh::FIT.saturated[1..]),
        ("TANH_ABOVE", &Tanh::FIT.above),
        ("TANH_BELOW", &Tanh::FIT.below),
    ];
    let whole = whole.map(|(name, value)| format!("const {name} = {value}u;\n"));
    let floats = floats.map(|(name, values)| {
        let kind = if values.len() == 1 { "f32".into() } else { format!("vec{}f", values.len()) };
        let values: Vec<_> = values.iter().map(|value| format!("{value:e}")).collect();
        format!("const {name} = {kind}({});\n", values.join(", "))
    });
    whole.concat() + &floats.concat() + include_str!("shaders/common.wgsl")
}
