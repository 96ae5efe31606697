use std::fmt::Debug;

use anim_core::PoseEditor;

/// A change to a pose that needs the pose itself, such as IK. A controller records one with
/// [`Recorder::modify_input`](crate::Recorder::modify_input).
pub trait PoseModifier: Debug + Sync {
    /// Changes `pose`. This runs whenever the graph is evaluated, which may be never or many times in a frame.
    fn modify(&self, pose: &mut PoseEditor<'_>);
}
