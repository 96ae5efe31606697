use std::ops::Range;

use crate::planes::LANES;

/// The bytes that are asked for at once: four lines.
const RUN: usize = 256;

/// Asks for about `bytes` of memory from `address` to be cached, for a caller that is about to visit scattered data.
///
/// Any address is safe. On processors other than x86-64 this does nothing.
#[inline(always)]
pub fn prefetch(address: usize, bytes: usize) {
    cfg_select! {
        target_arch = "x86_64" => {
            use std::arch::x86_64::{_MM_HINT_T0, _mm_prefetch};
            fearless_simd::kernel!(
                #[inline(always)]
                fn lines(_sse2: Sse2, address: usize) {
                    for line in 0..4 {
                        _mm_prefetch::<_MM_HINT_T0>(std::ptr::without_provenance(address.wrapping_add(64 * line)));
                    }
                }
            );
            if let Some(sse2) = fearless_simd::Level::baseline().as_sse2() {
                (0..bytes.div_ceil(RUN)).for_each(|run| lines(sse2, address.wrapping_add(RUN * run)));
            }
        }
        _ => _ = (address, bytes),
    }
}

/// Memory to fetch a little at a time, since the processor stalls when it is asked for too many lines at once.
#[derive(Debug, Default)]
pub struct Ahead {
    /// What is left of each range of addresses. The last is fetched first.
    ranges: [Range<usize>; LANES],
    len: usize,
}

impl Ahead {
    /// For the last sixteen of `ranges` that are not empty, in order.
    #[inline(always)]
    pub fn new(ranges: impl DoubleEndedIterator<Item = Range<usize>>) -> Self {
        let mut ahead = Self::default();
        for (own, range) in ahead.ranges.iter_mut().zip(ranges.rev().filter(|range| !range.is_empty())) {
            (*own, ahead.len) = (range, ahead.len + 1);
        }
        ahead
    }

    /// Asks for about the next `bytes`.
    #[inline(always)]
    pub fn fetch(&mut self, bytes: usize) {
        for _ in 0..bytes.div_ceil(RUN) {
            let Some(range) = self.ranges.get_mut(self.len.wrapping_sub(1)) else { return };
            prefetch(range.start, RUN);
            range.start += RUN;
            self.len -= usize::from(range.start >= range.end);
        }
    }
}
