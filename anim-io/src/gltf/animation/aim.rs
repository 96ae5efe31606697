//! What a channel drives, whether it says so plainly or through `KHR_animation_pointer`.

use crate::gltf::schema::{Index, Node, OURS, Target, TargetPath, Whole};

#[derive(Clone, Copy)]
pub(crate) enum Aim<'a> {
    Translation(Index<Node>),
    Rotation(Index<Node>),
    Scale(Index<Node>),
    Weights(Index<Node>),
    /// One of a node's weights.
    Weight(Index<Node>, usize),
    /// One of the curves that our extension declares.
    Declared(usize),
    /// Anything else that a JSON pointer can reach, such as a colour.
    Property(&'a str),
    Nothing(Omission),
}

impl<'a> Aim<'a> {
    pub(crate) fn of(target: &'a Target) -> Self {
        match (target.path, target.node) {
            (TargetPath::Pointer, _) => match &target.extensions.pointer {
                Some(extension) => Self::of_pointer(&extension.pointer),
                None => Self::Nothing(Omission::NoPointer),
            },
            (TargetPath::Unknown, _) => Self::Nothing(Omission::UnknownPath),
            (_, None) => Self::Nothing(Omission::NoNode),
            (TargetPath::Translation, Some(node)) => Self::Translation(node),
            (TargetPath::Rotation, Some(node)) => Self::Rotation(node),
            (TargetPath::Scale, Some(node)) => Self::Scale(node),
            (TargetPath::Weights, Some(node)) => Self::Weights(node),
        }
    }

    fn of_pointer(pointer: &'a str) -> Self {
        let node = |number: &str| number.parse().map(|index| Whole(index).into());
        match *pointer.splitn(7, '/').collect::<Vec<_>>() {
            ["", "nodes", number, "translation"] => node(number).map(Self::Translation),
            ["", "nodes", number, "rotation"] => node(number).map(Self::Rotation),
            ["", "nodes", number, "scale"] => node(number).map(Self::Scale),
            ["", "nodes", number, "weights"] => node(number).map(Self::Weights),
            ["", "nodes", number, "weights", target] => {
                node(number).and_then(|node| Ok(Self::Weight(node, target.parse()?)))
            }
            ["", "extensions", OURS, "curves", number, "value"] => number.parse().map(Self::Declared),
            ["", _, ..] => Ok(Self::Property(pointer)),
            _ => Ok(Self::Nothing(Omission::NoPointer)),
        }
        .unwrap_or(Self::Nothing(Omission::NoPointer))
    }

    pub(crate) fn node(self) -> Option<Index<Node>> {
        match self {
            Self::Translation(node) | Self::Rotation(node) | Self::Scale(node) => Some(node),
            Self::Weights(node) | Self::Weight(node, _) => Some(node),
            Self::Declared(_) | Self::Property(_) | Self::Nothing(_) => None,
        }
    }
}

/// Why a channel is left out.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub(crate) enum Omission {
    NoPointer,
    UnknownPath,
    NoNode,
    OutsideScene,
    NoMorphTargets,
    NoCurve,
    Matrix,
    RepeatedPointer,
}

impl Omission {
    pub(super) fn reason(self) -> &'static str {
        match self {
            Self::NoPointer => "the path is `pointer`, but KHR_animation_pointer gives none that is well formed",
            Self::UnknownPath => "the path is not translation, rotation, scale or weights",
            Self::NoNode => "the target has no node",
            Self::OutsideScene => "the node is not in the default scene",
            Self::NoMorphTargets => "the node has no morph targets to weight",
            Self::NoCurve => "the pointer is to a weight or curve that does not exist",
            Self::Matrix => "the pointer is to a matrix",
            Self::RepeatedPointer => "an earlier channel has the same pointer",
        }
    }
}
