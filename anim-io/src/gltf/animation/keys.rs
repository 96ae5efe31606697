//! From a sampler's output to tracks.

use anim_core::{Channel, KeyTimes, Keyable, Tangents, Track};

use crate::error::{Locate, Result, invalid};
use crate::gltf::Reader;
use crate::gltf::schema::{Document, ElementType, Interpolation, Sampler};

/// How many numbers a sampler animates, by its accessors' counts. `None` if they are missing or hold matrices.
pub(crate) fn numbers_per_key(document: &Document, sampler: &Sampler) -> Option<usize> {
    let (input, output) = (document.accessors.get(sampler.input.get())?, document.accessors.get(sampler.output.get())?);
    let (1, components) = output.element_type.columns_and_rows() else { return None };
    let elements = output.count.get() / input.count.get().max(1) / sampler.interpolation.values_per_key();
    Some(elements.max(1).saturating_mul(components))
}

/// A sampler whose input has been read.
pub(super) struct Keys<'a> {
    pub(super) reader: &'a Reader<'a>,
    pub(super) sampler: &'a Sampler,
    pub(super) times: KeyTimes,
}

impl Keys<'_> {
    pub(super) fn track<T: Keyable, const N: usize>(
        &self,
        expected: ElementType,
        value: impl Fn([f32; N]) -> T,
    ) -> Result<Track<T>> {
        self.interpolated(self.output(expected, 1)?.into_iter().map(value).collect())
    }

    /// One track for each of the `count` numbers that a key has, which the output interleaves.
    pub(super) fn scalar_tracks(&self, element_type: ElementType, count: usize) -> Result<Vec<Track<f32>>> {
        let numbers = match element_type {
            ElementType::Vec2 => self.output::<2>(element_type, count / 2)?.into_flattened(),
            ElementType::Vec3 => self.output::<3>(element_type, count / 3)?.into_flattened(),
            ElementType::Vec4 => self.output::<4>(element_type, count / 4)?.into_flattened(),
            _ => self.output::<1>(ElementType::Scalar, count)?.into_flattened(),
        };
        self.reader.budget.reserve(count, size_of::<Channel>())?;
        (0..count).map(|first| self.interpolated(numbers[first..].iter().step_by(count).copied().collect())).collect()
    }

    fn output<const N: usize>(&self, expected: ElementType, tracks: usize) -> Result<Vec<[f32; N]>> {
        let elements = self.reader.accessors.read(self.sampler.output, expected)?;
        let per_key = tracks * self.sampler.interpolation.values_per_key();
        let (keys, values) = (self.times.len(), elements.len());
        if keys.checked_mul(per_key) != Some(values) {
            return Err(invalid(format!("there are {values} values for {keys} keys, which need {per_key} each")))
                .at(self.sampler.output);
        }
        Ok(elements)
    }

    fn interpolated<T: Keyable>(&self, output: Vec<T>) -> Result<Track<T>> {
        let times = self.times.clone();
        let track = match self.sampler.interpolation {
            Interpolation::Step => Track::step(times, output),
            Interpolation::Linear => Track::linear(times, output),
            Interpolation::CubicSpline => {
                let key = |&[arriving, value, leaving]: &[T; 3]| (value, Tangents { arriving, leaving });
                let (values, tangents) = output.as_chunks().0.iter().map(key).unzip();
                Track::cubic(times, values, tangents)
            }
        };
        track.map_err(invalid).at(self.sampler.output)
    }
}
