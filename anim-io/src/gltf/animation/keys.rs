//! From a sampler's output to tracks.

use anim_core::{Channel, KeyTimes, Keyable, Tangents, Track};

use crate::error::{Locate, Result, invalid};
use crate::gltf::Reader;
use crate::gltf::schema::{ElementType, Interpolation, Sampler};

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

    /// One track for each of `targets`, whose values the output interleaves.
    pub(super) fn weight_tracks(&self, targets: usize) -> Result<Vec<Track<f32>>> {
        let weights = self.output::<1>(ElementType::Scalar, targets)?.into_flattened();
        self.reader.budget.reserve(targets, size_of::<Channel>())?;
        (0..targets)
            .map(|target| self.interpolated(weights[target..].iter().step_by(targets).copied().collect()))
            .collect()
    }

    fn output<const N: usize>(&self, expected: ElementType, tracks: usize) -> Result<Vec<[f32; N]>> {
        let elements = self.reader.accessors.read(self.sampler.output, expected)?;
        let per_key = tracks * if self.sampler.interpolation == Interpolation::CubicSpline { 3 } else { 1 };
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
