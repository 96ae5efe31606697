//! Counting what a model has.

use anim_graph::{Model, Skeleton};

pub(crate) fn triangles(model: &Model) -> usize {
    model.parts().iter().map(|part| part.mesh.data().triangles.len()).sum()
}

pub(crate) fn vertices(model: &Model) -> usize {
    model.parts().iter().map(|part| part.mesh.positions().len()).sum()
}

/// Where each skin's palette starts among the matrices of a character that wears them all.
pub(crate) fn palette_starts(model: &Model) -> Vec<usize> {
    let lengths = model.skins().iter().map(|skin| skin.joints().len());
    lengths.scan(0, |end, len| Some(std::mem::replace(end, *end + len))).collect()
}

/// For each joint, how many joints it and its descendants are.
pub(crate) fn branch_sizes(skeleton: &Skeleton) -> Vec<usize> {
    let mut sizes = vec![1; skeleton.joints().len()];
    for (joint, parent) in skeleton.joints().rev().filter_map(|joint| Some((joint, skeleton.parent(joint)?))) {
        sizes[parent.index()] += sizes[joint.index()];
    }
    sizes
}
