//! Blends into a ragdoll and out again. Its physics is one body that tips over and drops.

use anim_graph::glam::{Quat, Vec3};
use anim_graph::{Channels, GraphError, Override, SkinnedNode, Space, Ticks, Transform, mannequin};

fn main() -> Result<(), GraphError> {
    let mut node = SkinnedNode::from_model(&mannequin())?;
    let (hips, head) = (node.joint("hips")?, node.joint("head")?);
    node.set_world(Transform::from_translation(Vec3::X * 10.0).to_matrix());
    node.play("Run")?;

    let standing = Transform::from_matrix(&node.joint_world(hips)?);
    let lying = Transform {
        translation: standing.translation.with_y(0.15),
        rotation: Quat::from_rotation_x(std::f32::consts::FRAC_PI_2),
        ..standing
    };
    for frame in 0..=120 {
        let seconds = frame as f32 / 60.0;
        if frame == 60 {
            node.fade_to("Idle")?;
        }
        let body = Override::new(Space::World, standing.lerp(&lying, (2.0 * seconds * seconds).min(1.0)));
        let ragdoll = node.overrides_mut()?;
        ragdoll.set(hips, body.only(Channels::ROTATION | Channels::TRANSLATION))?;
        // In over a tenth of a second, and out over the last second.
        ragdoll.set_weight((seconds * 10.0).min(2.0 - seconds));
        let weight = ragdoll.weight();
        node.advance(Ticks::frames(1, 60))?;
        if frame % 12 == 0 {
            println!("{seconds:.1} s: ragdoll {weight:.2}, head at {:.2}", node.joint_world(head)?.translation());
        }
    }
    Ok(())
}
