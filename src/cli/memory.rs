//! Refusing work that this machine has no memory for, where it would otherwise end in an abort.

use super::{Failure, Outcome};
use indicatif::HumanBytes;

/// Below this, asking the system takes longer than it is worth.
const ALWAYS_THERE: u64 = 64 << 20;

pub fn check(needed: u64, advice: &str) -> Outcome {
    if needed < ALWAYS_THERE {
        return Ok(());
    }
    let mut system = sysinfo::System::new();
    system.refresh_memory();
    let in_container =
        system.cgroup_limits().map_or(u64::MAX, |limits| limits.total_memory + limits.free_swap);
    let is_known = system.total_memory() > 0;
    let has_it =
        !is_known || needed <= (system.total_memory() + system.free_swap()).min(in_container);
    // A limit on the process itself shows only when memory is asked for. None of it is touched.
    let mut trial = Vec::<u8>::new();
    let may_take_it = trial.try_reserve_exact(needed as usize).is_ok();
    std::hint::black_box(&trial);
    if has_it && may_take_it {
        return Ok(());
    }
    let needed = HumanBytes(needed);
    Err(Failure::Failed(format!(
        "this needs up to {needed} of memory, and less is available; {advice}"
    )))
}
