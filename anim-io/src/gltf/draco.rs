//! Primitives that are compressed by `KHR_draco_mesh_compression`.

use draco_core::{DataType, DecodeLimits, DecoderBuffer, Mesh, MeshDecoder, PointIndex};

use super::Reader;
use super::accessor::{Layout, Number};
use super::schema::draco::Stream;
use super::schema::{Accessor, ComponentType};
use crate::budget::Budget;
use crate::error::{Locate, Result, invalid, unsupported};

/// What the decoder is taken to hold for each point and each face, apart from the attributes.
const WORKING_BYTES: usize = 64;

/// A decoded primitive.
pub(super) struct Draco<'a> {
    stream: &'a Stream,
    mesh: Mesh,
    budget: &'a Budget,
}

impl<'a> Draco<'a> {
    pub(super) fn decode(reader: &Reader<'a>, stream: &'a Stream) -> Result<Self> {
        let budget = reader.budget;
        let bytes = reader.accessors.buffers.view(stream.buffer_view).via("bufferView")?.bytes;
        budget.reserve(bytes.len(), 1)?;
        let room = budget.bytes_left();
        let most = room / WORKING_BYTES as u64;
        let limits = DecodeLimits::default().with_max_points(most).with_max_faces(most).with_max_decoded_bytes(room);
        let mut mesh = Mesh::new();
        let decoded = MeshDecoder::new().decode(&mut DecoderBuffer::new(bytes).with_limits(limits), &mut mesh);
        decoded.map_err(|error| invalid(format!("the Draco data cannot be decoded: {error}")))?;
        budget.reserve(mesh.num_points().max(mesh.num_faces()), WORKING_BYTES)?;
        Ok(Self { stream, mesh, budget })
    }

    /// Three for each triangle.
    pub(super) fn corners(&self) -> Vec<u32> {
        self.mesh.faces().as_flattened().iter().map(|point| point.0).collect()
    }

    /// An element for each point, if the stream holds the attribute. Its `accessor` has `N` components.
    pub(super) fn attribute<T: Number, const N: usize>(
        &self,
        name: &str,
        accessor: &Accessor,
    ) -> Result<Option<Vec<[T; N]>>> {
        let Some(id) = self.stream.attributes.get(name) else { return Ok(None) };
        let attribute = self.mesh.attribute_by_unique_id(id.0);
        let attribute = attribute.ok_or_else(|| invalid(format!("the Draco data has no attribute {}", id.0)))?;
        if usize::from(attribute.num_components()) != N {
            return Err(invalid(format!("the Draco data has {} components, not {N}", attribute.num_components())));
        }
        let layout = Layout::of(accessor).stored_as(component_type(attribute.data_type())?);
        let (size, points) = (layout.size(), self.mesh.num_points());
        self.budget.reserve(points, size + size_of::<[T; N]>())?;

        // Points share values, so each is looked up.
        let values = attribute.buffer().data();
        let mut bytes = Vec::with_capacity(points * size);
        for point in 0..points as u32 {
            let start = (attribute.mapped_index(PointIndex(point)).0 as usize).checked_mul(size);
            let value = start.and_then(|start| values.get(start..)?.get(..size));
            bytes.extend(value.ok_or_else(|| invalid(format!("the Draco data has no value for vertex {point}")))?);
        }
        let mut elements = vec![[T::default(); N]; points];
        T::decode(layout, bytes.chunks(size), &mut elements)?;
        Ok(Some(elements))
    }
}

fn component_type(stored: DataType) -> Result<ComponentType> {
    match stored {
        DataType::Int8 => Ok(ComponentType::I8),
        DataType::Uint8 => Ok(ComponentType::U8),
        DataType::Int16 => Ok(ComponentType::I16),
        DataType::Uint16 => Ok(ComponentType::U16),
        DataType::Uint32 => Ok(ComponentType::U32),
        DataType::Float32 => Ok(ComponentType::F32),
        other => Err(unsupported(format!("the Draco data holds {other:?}, which no accessor can"))),
    }
}
