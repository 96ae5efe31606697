//! The values that anyone can make. Whatever is made of them checks them.

use glam::{Affine2, BVec3};

use super::{Reader, Result, Stored, Writer, choice, ensure, record, refuse, unknown_choice};
use crate::{
    AlphaMode, Axes, Axis, Bounds, Channel, Channels, ClipSettings, ContentId, Coordinates, Curve, Datum, EncodedImage,
    Filter, Interpolation, Joint, Marker, MorphTarget, Playback, PoseKind, RawCurve, RawJoint, RawMesh, RootAxes,
    Sides, Ticks, Transform, Unit, Wrap,
};

record!(RawJoint { name, source, parent, rest });
record!(RawCurve { name, rest });
record!(Transform { translation, rotation, scale });
record!(Coordinates { unit, axes });
record!(RawMesh {
    positions,
    normals,
    tangents,
    uvs,
    colors,
    triangles,
    influences,
    morph_targets,
    dual_quaternion_shares
});
record!(MorphTarget { deltas });
record!(EncodedImage { name, bytes });
record!(Marker { name, start, end, payload });
record!(ClipSettings {
    playback,
    loop_start,
    next,
    is_blocking,
    blend_duration,
    root_motion,
    root_axes,
    ground_velocity,
    velocity_scale
});
record!(RootAxes { along, yaw });

choice!(Axis { 0 => X, 1 => NegX, 2 => Y, 3 => NegY, 4 => Z, 5 => NegZ });
choice!(Sides { 0 => Front, 1 => Both });
choice!(Wrap { 0 => Repeat, 1 => Mirror, 2 => Clamp });
choice!(Filter { 0 => Nearest, 1 => Linear });
choice!(PoseKind { 0 => Whole, 1 => Additive });
choice!(Playback { 0 => Once, 1 => Loop, 2 => PingPong });
choice!(Interpolation { 0 => Step, 1 => Linear, 2 => Cubic });

/// Stores a type as another, which it can be made into and made from.
macro_rules! stored_as {
    ($($type:ty: $form:ty, $to:expr, $from:expr;)+) => {$(
        impl Stored for $type {
            fn write(&self, out: &mut Writer<'_>) {
                let to: fn(Self) -> $form = $to;
                out.put(&to(*self));
            }

            fn read(input: &mut Reader<'_>) -> Result<Self> {
                <$form>::read(input).and_then($from)
            }
        }
    )+};
}

stored_as! {
    Joint: u16, |joint| joint.0, |index| Ok(Joint(index));
    Curve: u16, |curve| curve.0, |index| Ok(Curve(index));
    ContentId: u64, ContentId::to_bits, |bits| Ok(ContentId(bits));
    Ticks: i64, Ticks::count, |count| ensure(Ticks::new(count).count() == count, "the time is out of range").map(|()| count.into());
    Unit: f64, Unit::metres, |metres| Unit::new(metres).map_err(refuse);
    Channels: u8, |channels| channels.bits(), |bits| Channels::from_bits(bits).ok_or_else(|| unknown_choice(bits));
    BVec3: u8, |flags| flags.bitmask() as u8, |bits| Ok(BVec3::from([1, 2, 4].map(|bit| bits & bit != 0)));
    Affine2: [f32; 6], |matrix| matrix.to_cols_array(), |columns| Ok(Affine2::from_cols_array(&columns));
    Bounds: [glam::Vec3; 2], |Bounds { min, max }| [min, max], |[min, max]| Ok(Bounds { min, max });
}

impl Stored for Axes {
    fn write(&self, out: &mut Writer<'_>) {
        out.put(&self.right()).put(&self.up()).put(&self.front());
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        Self::new(input.get("right")?, input.get("up")?, input.get("front")?).map_err(refuse)
    }
}

impl Stored for AlphaMode {
    fn write(&self, out: &mut Writer<'_>) {
        match self {
            Self::Opaque => out.put(&0_u8),
            Self::Mask { cutoff } => out.put(&1_u8).put(cutoff),
            Self::Blend => out.put(&2_u8),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        match u8::read(input)? {
            0 => Ok(Self::Opaque),
            1 => Ok(Self::Mask { cutoff: input.get("cutoff")? }),
            2 => Ok(Self::Blend),
            other => Err(unknown_choice(other)),
        }
    }
}

impl Stored for Datum {
    fn write(&self, out: &mut Writer<'_>) {
        match self {
            Self::Flag(flag) => out.put(&0_u8).put(flag),
            Self::Number(number) => out.put(&1_u8).put(number),
            Self::Text(text) => out.put(&2_u8).put(text),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        match u8::read(input)? {
            0 => Stored::read(input).map(Self::Flag),
            1 => Stored::read(input).map(Self::Number),
            2 => Stored::read(input).map(Self::Text),
            other => Err(unknown_choice(other)),
        }
    }
}

impl Stored for Channel {
    fn write(&self, out: &mut Writer<'_>) {
        match self {
            Self::Rotation(joint, track) => out.put(&0_u8).put(joint).put(track),
            Self::Translation(joint, track) => out.put(&1_u8).put(joint).put(track),
            Self::Scale(joint, track) => out.put(&2_u8).put(joint).put(track),
            Self::Curve(curve, track) => out.put(&3_u8).put(curve).put(track),
        };
    }

    fn read(input: &mut Reader<'_>) -> Result<Self> {
        match u8::read(input)? {
            0 => Ok(Self::Rotation(input.get("joint")?, input.get("track")?)),
            1 => Ok(Self::Translation(input.get("joint")?, input.get("track")?)),
            2 => Ok(Self::Scale(input.get("joint")?, input.get("track")?)),
            3 => Ok(Self::Curve(input.get("curve")?, input.get("track")?)),
            other => Err(unknown_choice(other)),
        }
    }
}
