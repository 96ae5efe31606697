//! A controller and pose modifier written outside the library: a spring bone.
//!
//! ```sh
//! cargo run --example spring
//! ```

use std::hash::{Hash, Hasher};

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

/// Turns a joint so that a point on it trails behind where its input has it.
#[derive(Clone, Debug)]
struct SpringBone {
    joint: Joint,
    /// The point, in the joint's space.
    tip: Vec3,
    /// Where the point is and how fast it is going, in model space. Being state, this is snapshotted with the graph.
    motion: Option<(Vec3, Vec3)>,
}

impl SpringBone {
    /// In radians a second.
    const FREQUENCY: f32 = 12.0;
    const DAMPING: f32 = 0.3;
}

impl Controller for SpringBone {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        let input = inputs.expect_count(1)?.get(0)?;
        input.expect(0, Signature { kind: PoseKind::Whole, ..input })?;
        input.expect_joint(self.joint).map(|()| input)
    }

    fn watches_pose(&self) -> bool {
        true
    }

    /// An implicit step, which is stable however long the frame.
    fn watch(&mut self, elapsed: Ticks, input: &mut PoseEditor<'_>) {
        let (goal, time) = (input.model(self.joint).transform_point(self.tip), elapsed.seconds() as f32);
        let (position, velocity) = self.motion.unwrap_or((goal, Vec3::ZERO));
        let turn = Self::FREQUENCY * time;
        let velocity =
            (velocity + (goal - position) * (turn * Self::FREQUENCY)) / (1.0 + turn * (2.0 * Self::DAMPING + turn));
        self.motion = Some((position + velocity * time, velocity));
    }

    fn restart(&mut self) {
        self.motion = None;
    }

    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.modify_input(0, self, 1.0)
    }

    fn hash_state(&self, mut hasher: &mut dyn Hasher) {
        self.motion
            .map(|(position, velocity)| [position, velocity].map(|it| it.to_array().map(f32::to_bits)))
            .hash(&mut hasher);
    }
}

impl PoseModifier for SpringBone {
    fn modify(&self, pose: &mut PoseEditor<'_>) {
        let model = pose.model(self.joint);
        let from = model.transform_vector(self.tip).try_normalize();
        let to = self.motion.and_then(|(position, _)| (position - model.translation()).try_normalize());
        if let (Some(from), Some(to)) = (from, to) {
            pose.turn(self.joint, Quat::from_vec4(from.cross(to).extend(1.0 + from.dot(to))).normalized());
        }
    }
}

/// How far the top of the head trails in each frame, when the character ducks into a run after half a second.
fn lags() -> anyhow::Result<Vec<f32>> {
    let hero = mannequin();
    let (head, tip) = (hero.joint("head")?, Vec3::Y * 0.25);
    let mut graph = Graph::new();
    let body = graph.add(InterpolatorController::held(hero.clip("Idle")?, 0.0))?;
    let spring = graph.add(Unwired::new(SpringBone { joint: head, tip, motion: None }, [body]))?;
    graph.mark_output(spring)?;

    let (mut evaluator, mut lags) = (Evaluator::new(), Vec::new());
    for frame in 0..150 {
        if frame == 30 {
            graph.replace(body, InterpolatorController::held(hero.clip("Run")?, 0.0))?;
        }
        graph.advance(1.0 / 60.0)?;
        let stiff = evaluator.joint_model(&graph, body, head)?.transform_point(tip);
        lags.push(evaluator.joint_model(&graph, spring, head)?.transform_point(tip).z - stiff.z);
    }
    Ok(lags)
}

fn main() -> anyhow::Result<()> {
    for (frame, lag) in lags()?.into_iter().enumerate().step_by(5) {
        println!("frame {frame:3}: {:+5.1} cm", lag * 100.0);
    }
    Ok(())
}

#[test]
fn the_head_trails_then_overshoots_then_settles() -> anyhow::Result<()> {
    let lags = lags()?;
    assert!(lags[29].abs() < 1e-5 && lags[30] < -0.05, "{lags:?}");
    assert!(lags[40..60].iter().any(|&lag| lag > 0.01) && lags[149].abs() < 1e-3, "{lags:?}");
    Ok(())
}
