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
                (0..bytes.div_ceil(256)).for_each(|run| lines(sse2, address.wrapping_add(256 * run)));
            }
        }
        _ => _ = (address, bytes),
    }
}
