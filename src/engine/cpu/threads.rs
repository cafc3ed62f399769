//! Sharing one operation out among threads. Each output is computed whole by one of them, so their
//! number changes no bit.

use std::ops::Range;

/// The least work that is worth handing to another thread, in multiply-and-adds.
const SMALLEST_SHARE: usize = 1 << 19;

/// Engines that are made and polled inside `work` spread their large operations over `threads`.
#[cfg(not(target_arch = "wasm32"))]
pub fn on_threads<T: Send>(threads: usize, work: impl FnOnce() -> T + Send) -> crate::Result<T> {
    if threads == 1 {
        return Ok(work());
    }
    let pool = rayon::ThreadPoolBuilder::new().num_threads(threads).build();
    let refused = |cause| crate::Error::invalid("workers", format!("could not start: {cause}"));
    Ok(pool.map_err(refused)?.install(work))
}

pub fn available() -> usize {
    #[cfg(not(target_arch = "wasm32"))]
    if rayon::current_thread_index().is_some() {
        return rayon::current_num_threads();
    }
    1
}

/// If there is another thread, it does `optional` meanwhile.
pub fn beside<T>(work: impl FnOnce() -> T, optional: impl FnOnce() + Send) -> T {
    #[cfg(not(target_arch = "wasm32"))]
    if available() > 1 {
        return rayon::in_place_scope(|scope| {
            scope.spawn(|_| optional());
            work()
        });
    }
    drop(optional);
    work()
}

/// Buffers of one length, to be cut at multiples of `grain` floats. Each float takes about `cost`
/// multiply-and-adds.
pub struct Outputs<'a, const N: usize> {
    pub buffers: [&'a mut [f32]; N],
    #[cfg_attr(target_arch = "wasm32", expect(dead_code))]
    pub grain: usize,
    pub cost: usize,
}

impl<const N: usize> Outputs<'_, N> {
    /// Calls `work` on stretches that cover the buffers, each with a thread's scratch memory.
    #[inline(always)]
    pub fn share<Scratch: Send>(
        self,
        scratch: &mut [Scratch],
        work: impl Fn(&mut Scratch, Range<usize>, [&mut [f32]; N]) + Sync,
    ) {
        let len = self.buffers[0].len();
        let shares = (len.saturating_mul(self.cost) / SMALLEST_SHARE).clamp(1, scratch.len());
        self.divide(0, &mut scratch[..shares], &work);
    }

    fn divide<Scratch: Send>(
        self,
        start: usize,
        scratch: &mut [Scratch],
        work: &(impl Fn(&mut Scratch, Range<usize>, [&mut [f32]; N]) + Sync),
    ) {
        let len = self.buffers[0].len();
        #[cfg(not(target_arch = "wasm32"))]
        if let cut @ 1.. = (len / self.grain * (scratch.len() / 2)).div_ceil(scratch.len()) {
            use std::sync::atomic::{AtomicBool, Ordering};
            use std::time::{Duration, Instant};
            const LONGEST_SPIN: Duration = Duration::from_micros(300);

            let (cut, (own, others)) = (cut * self.grain, scratch.split_at_mut(scratch.len() / 2));
            let mut later = self.buffers;
            let first = later.each_mut().map(|rest| rest.split_off_mut(..cut).unwrap_or_default());
            let [first, later] = [first, later].map(|buffers| Outputs { buffers, ..self });
            let is_busy = AtomicBool::new(false);
            let own_share = || {
                first.divide(start, own, work);
                // The other is about to end. Rayon would sleep, and waking takes longer than a share.
                let patience = Instant::now() + LONGEST_SPIN;
                while is_busy.load(Ordering::Relaxed) && Instant::now() < patience {
                    std::hint::spin_loop();
                }
            };
            rayon::join(own_share, || {
                is_busy.store(true, Ordering::Relaxed);
                later.divide(start + cut, others, work);
                is_busy.store(false, Ordering::Relaxed);
            });
            return;
        }
        if len > 0 {
            work(&mut scratch[0], start..start + len, self.buffers);
        }
    }
}
