//! One MD3 file, as checked views of its bytes.

use anim_core::{JointMatrix, Skeleton, Transform};
use glam::{Vec2, Vec3};

use crate::error::{Locate, Result, check_limit, invalid, unsupported};

pub(super) const MAGIC: &[u8] = b"IDP3";
const VERSION: i32 = 15;
const NAME_BYTES: usize = 64;
const HEADER_BYTES: usize = 108;
/// The game's own limits are 16 and 32, which its descendants raised.
const TAG_LIMIT: u64 = 1024;
const SURFACE_LIMIT: u64 = 1024;

pub(super) struct File<'a> {
    pub(super) frames: usize,
    pub(super) tags: Vec<Tag>,
    pub(super) surfaces: Vec<Surface<'a>>,
}

/// A place where another model can be attached.
pub(super) struct Tag {
    pub(super) name: String,
    /// One for each frame.
    pub(super) places: Vec<Transform>,
}

pub(super) struct Surface<'a> {
    pub(super) name: String,
    /// The first that it lists, or empty.
    pub(super) shader: String,
    triangles: &'a [[u8; 12]],
    uvs: &'a [[u8; 8]],
    /// Frame after frame.
    pub(super) vertices: &'a [[u8; 8]],
}

impl<'a> File<'a> {
    pub(super) fn parse(bytes: &'a [u8]) -> Result<Self> {
        let header: &[u8; HEADER_BYTES] = &records(bytes, 0, 1).at("header")?[0];
        if !header.starts_with(MAGIC) {
            return Err(invalid("this is not an MD3 file"));
        }
        let [version] = words(&header[4..]).map(i32::from_le_bytes);
        if version != VERSION {
            return Err(unsupported(format!("this is MD3 version {version}, and only version {VERSION} is read")));
        }
        let [frames, tags, surfaces, _skins, frames_at, tags_at, surfaces_at] = sizes(&header[76..]);
        if frames == 0 {
            return Err(invalid("the model has no frames")).at("header");
        }
        check_limit("frames", frames, Skeleton::LIMIT as u64).at("header")?;
        check_limit("tags", tags, TAG_LIMIT).at("header")?;
        check_limit("surfaces", surfaces, SURFACE_LIMIT).at("header")?;
        // Their boxes and names are of no use, but they vouch for the count.
        records::<56>(bytes, frames_at, frames).at("frames")?;

        let places = records(bytes, tags_at, tags * frames).at("tags")?;
        let tag = |index| Tag::parse(&places[index..], tags as usize).at(format_args!("tags[{index}]"));
        let mut start = surfaces_at;
        let surface = |index| Surface::parse(bytes, &mut start, frames).at(format_args!("surfaces[{index}]"));
        Ok(Self {
            frames: frames as usize,
            tags: (0..tags as usize).map(tag).collect::<Result<_>>()?,
            surfaces: (0..surfaces).map(surface).collect::<Result<_>>()?,
        })
    }
}

impl Tag {
    /// Its records are the first of `records`, and every `stride`th after that.
    fn parse(records: &[[u8; 112]], stride: usize) -> Result<Self> {
        let name = name(&records[0]);
        let place = |(frame, record): (usize, &[u8; 112])| {
            let vectors = [0, 1, 2, 3].map(|at| words(&record[NAME_BYTES + 12 * at..]).map(f32::from_le_bytes));
            let [origin, x, y, z] = vectors.map(Vec3::from);
            let matrix = JointMatrix([0, 1, 2].map(|row| [x[row], y[row], z[row], origin[row]]));
            if !matrix.is_finite() {
                return Err(invalid(format!("`{name}` is not finite in frame {frame}")));
            }
            // The game makes each axis of unit length, so of a scale only a mirror is left.
            let place = Transform::from_matrix(&matrix);
            Ok(Transform { scale: place.scale.signum(), ..place })
        };
        let places = records.iter().step_by(stride).enumerate().map(place).collect::<Result<_>>()?;
        Ok(Self { name, places })
    }
}

impl<'a> Surface<'a> {
    /// Moves `start` on to the next surface.
    fn parse(bytes: &'a [u8], start: &mut u64, model_frames: u64) -> Result<Self> {
        let header: &[u8; HEADER_BYTES] = &records(bytes, *start, 1)?[0];
        let [frames, shaders, vertices, triangles, triangles_at, shaders_at, uvs_at, vertices_at, length] =
            sizes(&header[72..]);
        if frames != model_frames {
            return Err(invalid(format!("the surface has {frames} frames, but the model has {model_frames}")));
        }
        let shaders: &[[u8; 68]] = records(bytes, *start + shaders_at, shaders).at("shaders")?;
        let surface = Self {
            name: name(&header[4..]),
            shader: shaders.first().map(|shader| name(shader)).unwrap_or_default(),
            triangles: records(bytes, *start + triangles_at, triangles).at("triangles")?,
            uvs: records(bytes, *start + uvs_at, vertices).at("uvs")?,
            vertices: records(bytes, *start + vertices_at, vertices * frames).at("vertices")?,
        };
        *start += length;
        Ok(surface)
    }

    /// Counter-clockwise, which the file's are not.
    pub(super) fn triangles(&self) -> impl ExactSizeIterator<Item = [u32; 3]> {
        self.triangles.iter().map(|record| words(record).map(u32::from_le_bytes)).map(|[a, b, c]| [a, c, b])
    }

    /// One for each vertex.
    pub(super) fn uvs(&self) -> impl ExactSizeIterator<Item = Vec2> {
        self.uvs.iter().map(|record| words(record).map(f32::from_le_bytes).into())
    }
}

/// `count` records of `N` bytes, from byte `start` of the file. The offset of none at all can be anything.
fn records<const N: usize>(bytes: &[u8], start: u64, count: u64) -> Result<&[[u8; N]]> {
    if count == 0 {
        return Ok(&[]);
    }
    let end = start.saturating_add(count.saturating_mul(N as u64));
    if end > bytes.len() as u64 {
        let length = bytes.len();
        return Err(invalid(format!("the file is truncated or damaged: it has {length} bytes, not the {end} needed")));
    }
    Ok(bytes[start as usize..end as usize].as_chunks().0)
}

fn words<const N: usize>(record: &[u8]) -> [[u8; 4]; N] {
    std::array::from_fn(|index| record.as_chunks().0[index])
}

/// Counts and offsets. A negative one comes out too large for the file.
fn sizes<const N: usize>(record: &[u8]) -> [u64; N] {
    words(record).map(|word| u32::from_le_bytes(word).into())
}

/// Exporters leave anything after the NUL.
fn name(record: &[u8]) -> String {
    let length = record[..NAME_BYTES].iter().position(|&byte| byte == 0).unwrap_or(NAME_BYTES);
    String::from_utf8_lossy(&record[..length]).into()
}
