use bytemuck::{Pod, cast_slice};

use crate::stored::{Reader, Result, Stored, Writer, ensure, refuse};
use crate::{KeyTimes, Keyable, Tangents, Ticks, Track};

impl<T: Keyable + Stored + Pod> Stored for Track<T> {
    fn write(&self, out: &mut Writer<'_>) {
        let Self { interpolation, times, values, tangents } = self;
        let write_tangents =
            |Tangents { arriving, leaving }: &Tangents<T>, out: &mut Writer<'_>| _ = out.put(arriving).put(leaving);
        out.record(|out| out.put(interpolation).list(times).list(values).each(tangents.iter(), write_tangents));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        input.record(|input| {
            let interpolation = input.get("interpolation")?;
            let times = KeyTimes::new(input.get::<Vec<Ticks>>("times")?).map_err(refuse)?;
            let values: Vec<T> = input.get("values")?;
            let tangents: Vec<[T; 2]> = input.get("tangents")?;
            ensure(
                tangents.is_empty() || interpolation == crate::Interpolation::Cubic,
                "only a cubic track has tangents",
            )?;
            let tangents = tangents.into_iter().map(|[arriving, leaving]| Tangents { arriving, leaving }).collect();
            let track = Self::new(interpolation, times, values.clone(), tangents).map_err(refuse)?;
            // Normalising a rotation again can change its last bit.
            let mut numbers = cast_slice::<T, f32>(&values).iter().zip(cast_slice::<T, f32>(&track.values));
            ensure(numbers.all(|(stored, normal)| (stored - normal).abs() < 1e-6), "a rotation is not of unit length")?;
            Ok(Self { values: values.into(), ..track })
        })
    }
}
