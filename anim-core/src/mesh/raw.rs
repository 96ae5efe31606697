use bytemuck::{Pod, Zeroable};
use glam::{DVec3, Vec2, Vec3, Vec4};

/// How much one slot of a palette moves a vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
pub struct Influence {
    /// An index into the palette.
    pub slot: u32,
    /// Not negative. The slot of a zero weight is ignored.
    pub weight: f32,
}

impl Influence {
    pub(super) const WHOLLY_FIRST: Self = Self { slot: 0, weight: 1.0 };

    pub(super) fn check(self, vertex: usize) -> Result<(), MeshError> {
        let Self { slot, weight } = self;
        let is_usable = weight > 0.0 && weight.is_finite() && (slot as usize) < crate::Skeleton::LIMIT;
        if weight == 0.0 || is_usable { Ok(()) } else { Err(MeshError::Influence { vertex, slot, weight }) }
    }
}

/// What a morph target at weight 1 adds to one vertex.
#[derive(Clone, Copy, Debug, Default, PartialEq, Pod, Zeroable)]
#[repr(C)]
#[allow(missing_docs, reason = "named as the attributes that they add to")]
pub struct MorphDelta {
    pub vertex: u32,
    pub position: Vec3,
    pub normal: Vec3,
    pub tangent: Vec3,
}

/// A shape that a mesh can blend towards before it is skinned.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct MorphTarget {
    /// The vertices that it changes.
    pub deltas: Vec<MorphDelta>,
}

impl MorphTarget {
    pub(crate) fn check(&self, target: usize, vertices: usize) -> Result<(), MeshError> {
        let is_finite = |delta: &MorphDelta| (delta.position + delta.normal + delta.tangent).is_finite();
        let bad = self.deltas.iter().find(|delta| delta.vertex as usize >= vertices || !is_finite(delta));
        bad.map_or(Ok(()), |delta| Err(MeshError::Morph { target, vertex: delta.vertex }))
    }
}

/// One surface as its author describes it. Each attribute has one entry for each position, or none.
#[derive(Clone, Debug, Default, PartialEq)]
pub struct RawMesh {
    /// In the space that the skin's inverse bind matrices start from.
    pub positions: Vec<Vec3>,
    /// If left empty, they are computed from the triangles.
    pub normals: Vec<Vec3>,
    /// With the bitangent's sign in `w`.
    pub tangents: Vec<Vec4>,
    /// Two sets of texture coordinates.
    pub uvs: [Vec<Vec2>; 2],
    /// Linear RGBA.
    pub colors: Vec<Vec4>,
    /// Counter-clockwise from the front.
    pub triangles: Vec<[u32; 3]>,
    /// The same number for each vertex, vertex after vertex. With none, the whole mesh follows slot 0.
    pub influences: Vec<Influence>,
    /// How far each vertex is skinned by dual quaternions (1) and not linearly (0). With none, all are linear.
    pub dual_quaternion_shares: Vec<f32>,
    /// In the order of their weights.
    pub morph_targets: Vec<MorphTarget>,
}

/// Why a [`RawMesh`] is not a mesh, or cannot take an edit.
#[derive(Clone, Debug, PartialEq, thiserror::Error)]
#[non_exhaustive]
#[allow(missing_docs, reason = "the messages describe the fields")]
pub enum MeshError {
    #[error("{count} {attribute} do not fit {vertices} vertices")]
    Length { attribute: &'static str, count: usize, vertices: usize },
    #[error("entry {index} of the {attribute} is not finite")]
    NotFinite { attribute: &'static str, index: usize },
    #[error("triangle {triangle} uses vertex {vertex}, but there are only {vertices}")]
    Triangle { triangle: usize, vertex: u32, vertices: usize },
    #[error(
        "vertex {vertex} has the weight {weight} on slot {slot}: weights must be finite and not negative, and slots below {}",
        crate::Skeleton::LIMIT
    )]
    Influence { vertex: usize, slot: u32, weight: f32 },
    #[error("morph target {target} has a change to vertex {vertex} that is not finite, or there is no such vertex")]
    Morph { target: usize, vertex: u32 },
    #[error("there is no vertex {vertex}: there are {vertices}")]
    Vertex { vertex: usize, vertices: usize },
    #[error("vertex {vertex} needs at least one weight above zero")]
    Unweighted { vertex: usize },
    #[error("a mesh cannot be moved by a matrix that is not finite, or that flattens it")]
    Matrix,
    #[error("tangents need texture coordinates, and the mesh has no set {set}")]
    NoUvs { set: usize },
}

impl RawMesh {
    pub(super) fn check(&self) -> Result<(), MeshError> {
        let vertices = self.positions.len();
        self.check_attribute("positions", &self.positions)?;
        self.check_attribute("normals", &self.normals)?;
        self.check_attribute("tangents", &self.tangents)?;
        self.check_attribute("colours", &self.colors)?;
        self.check_attribute("shares of dual quaternions", &self.dual_quaternion_shares)?;
        self.uvs.iter().try_for_each(|uvs| self.check_attribute("texture coordinates", uvs))?;
        for (triangle, corners) in self.triangles.iter().enumerate() {
            if let Some(&vertex) = corners.iter().find(|&&vertex| vertex as usize >= vertices) {
                return Err(MeshError::Triangle { triangle, vertex, vertices });
            }
        }
        let width = self.influence_width()?;
        for (vertex, influences) in self.influences.chunks(width.max(1)).enumerate() {
            influences.iter().try_for_each(|influence| influence.check(vertex))?;
        }
        self.morph_targets.iter().enumerate().try_for_each(|(target, morph)| morph.check(target, vertices))
    }

    /// How many influences each vertex has.
    pub(super) fn influence_width(&self) -> Result<usize, MeshError> {
        let (count, vertices) = (self.influences.len(), self.positions.len());
        if !count.is_multiple_of(vertices) {
            return Err(MeshError::Length { attribute: "influences", count, vertices });
        }
        Ok(count.checked_div(vertices).unwrap_or(0))
    }

    fn check_attribute<T: Pod>(&self, attribute: &'static str, values: &[T]) -> Result<(), MeshError> {
        if !values.is_empty() && values.len() != self.positions.len() {
            return Err(MeshError::Length { attribute, count: values.len(), vertices: self.positions.len() });
        }
        let numbers = bytemuck::cast_slice::<T, f32>(values);
        // With no early exit, this pass is vectorised.
        if numbers.iter().fold(true, |all, number| all & number.is_finite()) {
            return Ok(());
        }
        match numbers.iter().position(|number| !number.is_finite()) {
            Some(number) => Err(MeshError::NotFinite { attribute, index: number * size_of::<f32>() / size_of::<T>() }),
            None => Ok(()),
        }
    }

    /// Each vertex's normal, from the triangles around it weighted by their areas.
    pub fn computed_normals(&self) -> Vec<Vec3> {
        let mut normals = vec![DVec3::ZERO; self.positions.len()];
        for corners in self
            .triangles
            .iter()
            .filter(|corners| corners.iter().all(|&vertex| (vertex as usize) < self.positions.len()))
        {
            let [a, b, c] = corners.map(|vertex| self.positions[vertex as usize].as_dvec3());
            corners.iter().for_each(|&vertex| normals[vertex as usize] += (b - a).cross(c - a));
        }
        normals.into_iter().map(|normal| normal.normalize_or(DVec3::Y).as_vec3()).collect()
    }
}
