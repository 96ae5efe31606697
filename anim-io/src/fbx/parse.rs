//! Runs ufbx within the loader's limits, and words its errors.

use ufbx::{
    AllocatorOpts, ErrorType, FileFormat, InheritModeHandling, LoadOpts, ProgressCb, ProgressResult, SceneRoot,
};

use super::ascii;
use crate::budget::Budget;
use crate::error::{Locate, Result, invalid, unsupported};
use crate::{LoadError, Loader};

const BINARY_MAGIC: &[u8] = b"Kaydara FBX Binary";

pub(crate) fn recognizes(bytes: &[u8]) -> bool {
    bytes.starts_with(BINARY_MAGIC) || ascii::recognizes(bytes)
}

pub(super) fn scene(bytes: &[u8], budget: &Budget) -> Result<SceneRoot> {
    let bytes = &*if bytes.starts_with(BINARY_MAGIC) { bytes.into() } else { ascii::prepared(bytes)? };
    ufbx::load_memory(bytes, options(budget)).or_else(|error| match error.type_ {
        ErrorType::Unknown | ErrorType::TruncatedFile => Err(worded(&error, budget)).at(place(bytes, budget)),
        _ => Err(worded(&error, budget)),
    })
}

fn options<'a>(budget: &Budget) -> LoadOpts<'a> {
    LoadOpts {
        file_format: FileFormat::Fbx,
        temp_allocator: allocator(budget),
        result_allocator: allocator(budget),
        node_depth_limit: Loader::DEPTH_LIMIT,
        // A uniform scale that never changes is folded into the children. Any other gets a helper node.
        inherit_mode_handling: InheritModeHandling::Compensate,
        clean_skin_weights: true,
        use_blender_pbr_material: true,
        ..LoadOpts::default()
    }
}

/// In bytes, for each of ufbx's allocators.
fn memory_limit(budget: &Budget) -> u64 {
    4 * budget.limit()
}

pub(super) fn allocator(budget: &Budget) -> AllocatorOpts {
    AllocatorOpts { memory_limit: memory_limit(budget).try_into().unwrap_or(usize::MAX), ..AllocatorOpts::default() }
}

pub(super) fn worded(error: &ufbx::Error, budget: &Budget) -> LoadError {
    match error.type_ {
        ErrorType::MemoryLimit => {
            unsupported(format!("it needs more than the limit of {} bytes of memory", memory_limit(budget)))
        }
        ErrorType::NodeDepthLimit => {
            unsupported(format!("nodes are nested deeper than the limit of {}", Loader::DEPTH_LIMIT))
        }
        ErrorType::TruncatedFile => invalid("the FBX file is cut short"),
        ErrorType::UnsupportedVersion => unsupported("the FBX file is damaged, or of a version after 7.7"),
        ErrorType::Unknown if error.description == "Failed to load" => invalid("the FBX file is damaged or cut short"),
        _ => invalid(format!("the FBX file cannot be read: {}", error.description.to_lowercase())),
    }
}

/// ufbx's errors have no place, so this fails again and watches how far it gets.
#[cold]
fn place(bytes: &[u8], budget: &Budget) -> String {
    let mut reached = 0;
    let mut watch = |progress: &ufbx::Progress| {
        reached = (progress.bytes_read as usize).min(bytes.len());
        ProgressResult::Continue
    };
    let watched = LoadOpts { progress_cb: ProgressCb::Mut(&mut watch), progress_interval_hint: 1, ..options(budget) };
    drop(ufbx::load_memory(bytes, watched));
    if bytes.starts_with(BINARY_MAGIC) { format!("near byte {reached}") } else { ascii::place(&bytes[..reached]) }
}
