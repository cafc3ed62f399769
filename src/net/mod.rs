//! Networks as data: the `Wiring`, the catalogue of architectures, and their parameters.

pub mod catalogue;
#[cfg(feature = "training")]
pub mod document;
mod local;
mod parameters;
mod rule;
mod summary;
mod wiring;

pub use local::{Border, Groups, Local, within_moves};
pub use parameters::{Layout, Parameter, PartSlots, PathSlots, Role};
pub use rule::{INSIDE, Rule, RuleShape, RuleSlot};
pub use summary::{BlockSummary, PathSummary, Summary};
pub use wiring::{
    Activation, Block, BlockKind, Gain, Init, Link, Part, Path, Port, Shape, Source, Start, Wiring,
};
