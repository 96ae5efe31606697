//! The one way from an accessor to its numbers.

mod layout;

pub(super) use layout::{Layout, Number};

use super::buffers::Buffers;
use super::schema::{Accessor, BufferView, Document, ElementType, Index, Sparse, Whole};
use crate::Loader;
use crate::budget::Budget;
use crate::error::{Locate, Result, check_limit, invalid};

pub(super) struct Accessors<'a> {
    document: &'a Document,
    pub(super) buffers: Buffers<'a>,
    budget: &'a Budget,
}

/// Some of an accessor's elements, each with its position.
type Entries<T, const N: usize> = Vec<(u32, [T; N])>;

impl<'a> Accessors<'a> {
    pub(super) fn new(document: &'a Document, buffers: Buffers<'a>, budget: &'a Budget) -> Self {
        Self { document, buffers, budget }
    }

    /// Every element of an accessor of type `expected`, which has `N` components. Matrices are column-major.
    pub(super) fn read<T: Number, const N: usize>(
        &self,
        index: Index<Accessor>,
        expected: ElementType,
    ) -> Result<Vec<[T; N]>> {
        self.dense(self.checked(index, expected)?).at(index)
    }

    /// The vectors that are not zero. A sparse morph target costs only what it moves.
    pub(super) fn nonzero_vectors(&self, index: Index<Accessor>) -> Result<Entries<f32, 3>> {
        let accessor = self.checked(index, ElementType::Vec3)?;
        let is_nonzero = |(_, vector): &(u32, [f32; 3])| *vector != [0.0; 3];
        Ok(match (accessor.buffer_view, &accessor.sparse) {
            (Some(_), _) => (0..).zip(self.dense(accessor).at(index)?).filter(is_nonzero).collect(),
            (None, Some(sparse)) => self.sparse(accessor, sparse).at(index)?.into_iter().filter(is_nonzero).collect(),
            (None, None) => Vec::new(),
        })
    }

    /// The accessor, if it is of type `expected`.
    pub(super) fn typed(&self, index: Index<Accessor>, expected: ElementType) -> Result<&Accessor> {
        let accessor = index.find(&self.document.accessors)?;
        if accessor.element_type != expected {
            let (found, expected) = (accessor.element_type.name(), expected.name());
            return Err(invalid(format!("the type is {found}, but it must be {expected}"))).at(index);
        }
        Ok(accessor)
    }

    fn checked(&self, index: Index<Accessor>, expected: ElementType) -> Result<&Accessor> {
        let accessor = self.typed(index, expected)?;
        if accessor.buffer_view.is_none() {
            check_limit("elements with no buffer view", accessor.count.0.into(), Loader::UNBACKED_LIMIT).at(index)?;
        }
        Ok(accessor)
    }

    fn dense<T: Number, const N: usize>(&self, accessor: &Accessor) -> Result<Vec<[T; N]>> {
        let mut elements = match accessor.buffer_view {
            Some(view) => self.stored(view, accessor.byte_offset, accessor.count, Layout::of(accessor))?,
            None => self.zeros(accessor.count)?,
        };
        if let Some(sparse) = &accessor.sparse {
            for (position, element) in self.sparse(accessor, sparse)? {
                elements[position as usize] = element;
            }
        }
        Ok(elements)
    }

    /// The elements that `sparse` replaces, all of which are within the accessor.
    fn sparse<T: Number, const N: usize>(&self, accessor: &Accessor, sparse: &Sparse) -> Result<Entries<T, N>> {
        let Sparse { count, indices, values } = sparse;
        let layout = Layout::of_indices(indices.component_type);
        let positions = self.stored(indices.buffer_view, indices.byte_offset, *count, layout).at("sparse.indices")?;
        if let Some([position]) = positions.iter().find(|&&[position]: &&[u32; 1]| position >= accessor.count.0) {
            let count = accessor.count.0;
            return Err(invalid(format!("index {position} is past the accessor's {count} elements")))
                .at("sparse.indices");
        }
        let elements = self.stored(values.buffer_view, values.byte_offset, *count, Layout::of(accessor));
        Ok(positions.into_flattened().into_iter().zip(elements.at("sparse.values")?).collect())
    }

    fn stored<T: Number, const N: usize>(
        &self,
        index: Index<BufferView>,
        offset: Whole,
        count: Whole,
        layout: Layout,
    ) -> Result<Vec<[T; N]>> {
        let view = self.buffers.view(index).via("bufferView")?;
        let (size, available) = (layout.size(), view.bytes.len());
        let stride = view.stride.unwrap_or(size);
        if stride < size {
            return Err(invalid(format!("elements of {size} bytes do not fit the stride of {stride} in {index}")));
        }
        let Some(last) = count.0.checked_sub(1) else { return Ok(Vec::new()) };
        // Every term came from 32 bits, so this cannot overflow.
        let end = u64::from(offset.0) + u64::from(last) * stride as u64 + size as u64;
        if end > available as u64 {
            return Err(invalid(format!("{} elements need {end} bytes, but {index} has {available}", count.0)));
        }
        let mut elements = self.zeros(count)?;
        T::decode(layout, view.bytes[offset.get()..end as usize].chunks(stride), &mut elements)?;
        Ok(elements)
    }

    fn zeros<T: Number, const N: usize>(&self, count: Whole) -> Result<Vec<[T; N]>> {
        self.budget.reserve(count.get(), size_of::<[T; N]>())?;
        Ok(vec![[T::default(); N]; count.get()])
    }
}

/// Refuses an attribute that does not have one element for each vertex.
pub(super) fn check_vertex_count(count: usize, vertices: usize) -> Result<()> {
    if count == vertices { Ok(()) } else { Err(invalid(format!("there are {count} elements for {vertices} vertices"))) }
}
