//! The plain mean difference that a score reports as its `change`.

use crate::sample::Pixels;

/// From 0 to 1.
pub(crate) fn mean_difference(now: &Pixels, before: &Pixels) -> f32 {
    let len = now.channels * now.area();
    if now.deep().is_none() && before.deep().is_none() {
        // Summing 32 bits at a time is what lets the compiler vectorise this.
        let chunks = now.bytes()[..len].chunks(1 << 16).zip(before.bytes().chunks(1 << 16));
        let sum = |a: &[u8], b: &[u8]| a.iter().zip(b).map(|(a, b)| u32::from(a.abs_diff(*b))).sum::<u32>();
        return chunks.map(|(a, b)| u64::from(sum(a, b))).sum::<u64>() as f32 / (255.0 * len as f32);
    }
    let value = |pixels: &Pixels, i: usize| {
        pixels
            .deep()
            .map_or_else(|| f64::from(pixels.bytes()[i]) / 255.0, |plane| f64::from(plane[i % plane.len()]))
    };
    ((0..len).map(|i| (value(now, i) - value(before, i)).abs()).sum::<f64>() / len as f64).min(1.0) as f32
}
