//! How a clip is laid out. `sample.wgsl` reads what this writes.
//!
//! | Texels | Holds |
//! |---|---|
//! | 1 | the number of elements, where the rows start, the words in one, and the number of the last |
//! | 3 for each element | every rotation, then every translation, then every scale: its origin and a link |
//! | 1 for each packed channel | its steps, the word of a row at which its keys start, and their width |
//! | some for each exact track | its number of keys and interpolation, and each key's time, value and shape |
//! | the rows | each packed channel's keys, bit to bit from the start of a word |
//!
//! A link is zero for a constant. Otherwise it is the address of a packed channel or an exact track, and a bit for which.

use std::any::Any;
use std::sync::Weak;

use anim_graph::glam::Vec4;
use anim_graph::internal::{ClipLayout, PackedNumber};
use anim_graph::{Channel, Clip, Interpolation, Keyable, Track};

use super::{Asset, texel};
use crate::store::Texel;

impl Asset for Clip {
    /// Without the bits that alignment leaves at zero, which would crowd a hash table.
    #[inline]
    fn key(&self) -> u64 {
        (ClipLayout::of(self).address() / align_of::<usize>()) as u64
    }

    fn describe(&self) -> String {
        format!("the clip `{}`", self.name())
    }

    fn owner(&self) -> Option<Weak<dyn Any + Send + Sync>> {
        Some(ClipLayout::of(self).owner())
    }

    fn texels(&self) -> Vec<Texel> {
        let (layout, zero) = (ClipLayout::of(self), PackedNumber::default());
        let curves = layout.curves().into_iter().map(|[value]| [value, zero, zero]);
        let (joints, unused) = (self.skeleton().joints().len(), vec![[zero; 3]; curves.len()]);
        let translations = layout.translations().into_iter().chain(curves).collect();
        let channels = [layout.rotations(), unused.clone(), translations, layout.scales(), unused].concat();
        let elements = channels.len() / 3;

        let mut texels = vec![[0; 4]; 1 + channels.len()];
        let (mut packed, mut row_words) = (Vec::new(), 0);
        for (channel, numbers) in (1..).zip(&channels) {
            let bits = numbers.iter().fold(0, |bits, number| u32::from(number.bits).max(bits));
            let link = if bits > 0 { (texels.len() as u32) << 1 } else { 0 };
            texels[channel] = texel(numbers.map(|number| number.origin), link);
            if let Some(last) = numbers.iter().rposition(|number| number.bits > 0) {
                let (numbers, words) = (&numbers[..=last], (bits * (last as u32 + 1)).div_ceil(u32::BITS));
                let steps = std::array::from_fn(|at| numbers.get(at).map_or(0.0, |number| number.step));
                texels.push(texel(steps, row_words << 5 | bits));
                packed.push((numbers, bits, words));
                row_words += words;
            }
        }
        for exact in layout.exact() {
            let (channel, track) = match exact {
                Channel::Rotation(joint, track) => (joint.index(), track_texels(track, Vec4::from)),
                Channel::Translation(joint, track) => {
                    (elements + joint.index(), track_texels(track, |it| it.extend(0.0)))
                }
                Channel::Scale(joint, track) => {
                    (2 * elements + joint.index(), track_texels(track, |it| it.extend(0.0)))
                }
                Channel::Curve(curve, track) => (elements + joints + curve.index(), track_texels(track, Vec4::splat)),
            };
            texels[1 + channel][3] = (texels.len() as u32) << 1 | 1;
            texels.extend(track);
        }

        let (rows_start, row_count) = (texels.len(), layout.row_count());
        texels[0] = [elements as u32, rows_start as u32, row_words, row_count as u32 - 1];
        // The shader reads three words for any channel.
        texels.resize(rows_start + (row_count * row_words as usize + 2).div_ceil(4), [0; 4]);
        let words = (0..row_count).flat_map(|row| {
            packed.iter().flat_map(move |&(numbers, bits, words)| {
                let keys = numbers.iter().rfold(0, |keys, &number| keys << bits | u128::from(layout.key(row, number)));
                (0..words).map(move |word| (keys >> (u32::BITS * word)) as u32)
            })
        });
        texels[rows_start..].as_flattened_mut().iter_mut().zip(words).for_each(|(out, word)| *out = word);
        texels
    }
}

/// A key's time comes with the reciprocal of the ticks to the next, or zero. Its shape is nothing for a step, the
/// velocity for a line, and the two inner control points for a spline.
fn track_texels<T: Keyable>(track: &Track<T>, widen: impl Fn(T) -> Vec4) -> Vec<Texel> {
    let (times, values, tangents) = (track.times(), track.values(), track.tangents());
    let shape_len = match track.interpolation() {
        Interpolation::Step => 0,
        Interpolation::Linear => 1,
        Interpolation::Cubic => 2,
    };
    let mut texels = vec![[times.len() as u32, shape_len, 0, 0]];
    for (key, (time, &value)) in times.iter().zip(values).enumerate() {
        let next = (key + 1).min(times.len() - 1);
        let span = (times[next].count() - time.count()) as f64;
        let per_tick = if span > 0.0 { span.recip() as f32 } else { 0.0 };
        texels.push([time.count() as u32, (time.count() >> u32::BITS) as u32, per_tick.to_bits(), 0]);
        let mut push = |value| texels.push(bytemuck::cast(widen(value)));
        push(value);
        match track.interpolation() {
            Interpolation::Step => {}
            Interpolation::Linear => push(value.velocity_to(values[next])),
            Interpolation::Cubic => {
                let third = ((times[next].seconds() - time.seconds()) / 3.0) as f32;
                push(value + tangents[key].leaving * third);
                push(values[next] + tangents[next].arriving * -third);
            }
        }
    }
    texels
}
