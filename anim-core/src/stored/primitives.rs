//! Numbers, text and containers.

use std::collections::BTreeMap;
use std::ops::Range;

use bytemuck::pod_read_unaligned;
use glam::{Quat, Vec2, Vec3, Vec4};

use super::{Reader, Result, Stored, Writer, refuse, unknown_choice};
use crate::{Influence, JointMatrix, MorphDelta};

/// Stores types as their bytes, whose number is stated so that a change to one cannot change the format unnoticed.
macro_rules! plain {
    ($($type:ty: $size:literal),+ $(,)?) => {$(
        const _: () = assert!(size_of::<$type>() == $size);

        impl Stored for $type {
            fn write(&self, out: &mut Writer<'_>) {
                out.0.extend_from_slice(bytemuck::bytes_of(self));
            }

            fn read(input: &mut Reader<'_>) -> Result<Self> {
                input.take($size).map(pod_read_unaligned)
            }

            fn write_list(list: &[Self], out: &mut Writer<'_>) {
                out.put(&list.len()).0.extend_from_slice(bytemuck::cast_slice(list));
            }

            fn read_list(input: &mut Reader<'_>) -> Result<Vec<Self>> {
                let length = usize::read(input)?.saturating_mul($size);
                Ok(input.take(length)?.as_chunks::<$size>().0.iter().map(|bytes| pod_read_unaligned(bytes)).collect())
            }
        }
    )+};
}

plain! {
    u8: 1, u16: 2, u32: 4, u64: 8, i64: 8, f32: 4, f64: 8,
    Vec2: 8, Vec3: 12, Vec4: 16, Quat: 16, JointMatrix: 48, Influence: 8, MorphDelta: 40,
    [u32; 3]: 12, [f32; 6]: 24,
}

impl Stored for usize {
    fn write(&self, out: &mut Writer<'_>) {
        out.put(&(*self as u32));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        Ok(u32::read(input)? as usize)
    }
}

impl Stored for bool {
    fn write(&self, out: &mut Writer<'_>) {
        out.put(&u8::from(*self));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        u8::read(input).and_then(|byte| if byte < 2 { Ok(byte == 1) } else { Err(unknown_choice(byte)) })
    }
}

impl Stored for String {
    fn write(&self, out: &mut Writer<'_>) {
        out.list(self.as_bytes());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        Self::from_utf8(u8::read_list(input)?).map_err(refuse)
    }
}

impl<T: Stored> Stored for Vec<T> {
    fn write(&self, out: &mut Writer<'_>) {
        out.list(self);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        T::read_list(input)
    }
}

impl<T: Stored> Stored for Option<T> {
    fn write(&self, out: &mut Writer<'_>) {
        out.put(&self.is_some());
        self.iter().for_each(|value| value.write(out));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        bool::read(input)?.then(|| T::read(input)).transpose()
    }
}

impl<T: Stored> Stored for [T; 2] {
    fn write(&self, out: &mut Writer<'_>) {
        out.put(&self[0]).put(&self[1]);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        Ok([T::read(input)?, T::read(input)?])
    }
}

impl Stored for Range<usize> {
    fn write(&self, out: &mut Writer<'_>) {
        out.put(&[self.start, self.end]);
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        Stored::read(input).map(|[start, end]: [usize; 2]| start..end)
    }
}

impl<T: Stored> Stored for BTreeMap<String, T> {
    fn write(&self, out: &mut Writer<'_>) {
        out.each(self.iter(), |(key, value), out| _ = out.put(key).put(value));
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        Ok(input.each(|input| Ok((input.get("key")?, input.get("value")?)))?.into_iter().collect())
    }
}
