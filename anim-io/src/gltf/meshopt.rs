//! Buffer views that are compressed by `EXT_meshopt_compression` or `KHR_meshopt_compression`.

use meshoptimizer_rs::{Limits, Workspace, codec};

use super::schema::meshopt::{Filter, Mode, Stream};
use crate::budget::Budget;
use crate::error::{Result, invalid};

/// The bytes of the view whose `stream` is `compressed`.
pub(super) fn decode(stream: &Stream, compressed: &[u8], budget: &Budget) -> Result<Vec<u8>> {
    let (count, stride) = (stream.count.get(), stream.byte_stride.get());
    budget.reserve(count, stride)?;
    // The budget is the limit.
    let workspace = &mut Workspace::new(Limits { max_bytes: usize::MAX, max_work: u64::MAX });
    let mut decode = || {
        let mut bytes = match stream.mode {
            Mode::Attributes => codec::decode_vertex_buffer(count, stride, compressed, workspace),
            Mode::Triangles => codec::decode_index_buffer(count, stride, compressed, workspace),
            Mode::Indices => codec::decode_index_sequence(count, stride, compressed, workspace),
        }?;
        match stream.filter {
            Filter::None => Ok(()),
            Filter::Octahedral => codec::decode_filter_oct(&mut bytes, count, stride, workspace),
            Filter::Quaternion => codec::decode_filter_quat(&mut bytes, count, stride, workspace),
            Filter::Exponential => codec::decode_filter_exp(&mut bytes, count, stride, workspace),
            Filter::Color => codec::decode_filter_color(&mut bytes, count, stride, workspace),
        }
        .map(|()| bytes)
    };
    decode().map_err(|error| invalid(format!("the meshopt data is not {count} elements of {stride} bytes: {error}")))
}
