//! What IK adds to the pose of a character that plays one clip, for 1,000 characters on one thread.

use std::hint::black_box;
use std::sync::Arc;

use anim_benches::Subject;
use anim_graph::glam::{Vec3, vec3};
use anim_graph::*;
use anyhow::{Context, Result};
use criterion::{Criterion, Throughput};

const COUNT: usize = 1_000;

pub(crate) fn run(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    // Another model may have no such joints.
    let Ok(rig) = Rig::new(model) else { return Ok(()) };
    let mut group = criterion.benchmark_group(format!("ik/{name}"));
    group.throughput(Throughput::Elements(COUNT as u64));
    for label in ["none", "feet", "look-at", "hand", "all", "chain"] {
        let mut random = fastrand::Rng::with_seed(7);
        let characters = (0..COUNT).map(|_| rig.character(model, label, &mut random)).collect::<Result<Vec<_>>>()?;
        let mut evaluator = Evaluator::new();
        group.bench_function(label, |bencher| {
            bencher.iter(|| characters.iter().for_each(|(graph, top)| _ = black_box(evaluator.pose(graph, *top))));
        });
    }
    Ok(())
}

struct Rig {
    feet: Arc<Feet>,
    gaze: Arc<Gaze>,
    arm: Arc<Limb>,
    chain: Arc<Chain>,
    grip: Socket,
}

impl Rig {
    fn new(model: &Model) -> Result<Self> {
        let skeleton = model.skeleton();
        let joint = |name: &str| model.joint(&format!("DEF-{name}")).or_else(|_| model.joint(name));
        let limb =
            |[a, b, c]: [&str; 3], bend| anyhow::Ok(Limb::new(skeleton, [joint(a)?, joint(b)?, joint(c)?], bend)?);
        let legs = [limb(["thigh.L", "shin.L", "foot.L"], Vec3::Z)?, limb(["thigh.R", "shin.R", "foot.R"], Vec3::Z)?];
        let chest = skeleton.parent(joint("neck")?).context("the neck has no parent")?;
        let gaze = [(chest, 1.0), (joint("neck")?, 1.0), (joint("head")?, 2.0)];
        Ok(Self {
            feet: Feet::new(skeleton, joint("hips")?, &legs, Vec3::Y)?.into(),
            gaze: Gaze::new(skeleton, &gaze, Vec3::Z, Vec3::Y)?.into(),
            arm: limb(["upper_arm.L", "forearm.L", "hand.L"], Vec3::NEG_Z)?.into(),
            chain: Chain::new(skeleton, chest, joint("hand.R")?)?.into(),
            grip: Socket::new(joint("hand.R")?, Transform::from_translation(Vec3::Y * 0.1))?,
        })
    }

    fn character(&self, model: &Model, label: &str, random: &mut fastrand::Rng) -> Result<(Graph, AnyHandle)> {
        let (skeleton, mut graph) = (model.skeleton(), Graph::new());
        let walk =
            graph.add(InterpolatorController::looping(model.clip("Walk_Loop").or_else(|_| model.clip("Walk"))?))?;
        graph.set_time(walk, random.f32())?;
        let (mut top, mut spread) = (walk.any(), || vec3(random.f32(), random.f32(), random.f32()) - 0.5);
        if matches!(label, "feet" | "all") {
            let feet = graph.add(FeetController::new(top, skeleton, &self.feet))?;
            let slope = Ground { point: Vec3::ZERO, normal: Vec3::Y + spread() * 0.5 };
            (0..2).try_for_each(|foot| graph[feet].set_ground(foot, slope))?;
            top = feet.any();
        }
        if matches!(label, "look-at" | "all") {
            let look = graph.add(LookAtController::new(top, skeleton, &self.gaze))?;
            graph[look].set_target(Target::world(vec3(0.0, 1.5, 3.0) + spread() * 3.0))?;
            top = look.any();
        }
        if matches!(label, "hand" | "all") {
            let hand = graph.add(TwoBoneController::new(top, skeleton, &self.arm))?;
            graph[hand].set_target(Target::socket(self.grip))?;
            top = hand.any();
        }
        if label == "chain" {
            let chain = graph.add(ChainController::new(top, skeleton, &self.chain))?;
            graph[chain].set_target(Target::model(vec3(-0.2, 1.3, 0.3) + spread() * 0.5))?;
            top = chain.any();
        }
        Ok((graph, top))
    }
}
