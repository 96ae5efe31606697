//! A field of 100,000 characters, with levels of detail by their distance from a moving camera.

use anim_benches::{Scene, Subject};
use anim_cli::workload::Workload;
use anim_graph::glam::{Vec2, vec2};
use anim_graph::{CharacterId, Detail, Kernels, Lod, Mask, Model, Ticks};
use anyhow::Result;
use criterion::Criterion;

use crate::crowds::on_threads;

const COUNT: usize = 100_000;
/// They stand a metre apart, in rows of this many.
const ROW: usize = 316;
/// The metres at which each level after the first begins.
const DISTANCES: [f32; 3] = [15.0, 40.0, 80.0];
/// The engine looks at each character's distance once in this many frames.
const REVIEW: usize = 8;

struct Field {
    scene: Scene,
    ids: Vec<CharacterId>,
    frame: usize,
}

impl Field {
    fn new(model: &Model, workload: Workload, sharing: Option<Ticks>) -> Result<Self> {
        let mut scene = Scene::new(model, workload, COUNT, Kernels::detect())?;
        let skeleton = model.skeleton();
        let is_digit = |name: &str| name.contains("-f_") || name.contains("thumb") || name.contains("toe");
        let body: Vec<_> = skeleton.joints().map(|joint| !is_digit(skeleton.joint_name(joint))).collect();
        let joints = vec![Mask::from_flags(skeleton, &body)?];
        scene.crowd.set_detail(Lod::L1, Detail { period: 2, joints: joints.clone(), sharing: None })?;
        scene.crowd.set_detail(Lod::L2, Detail { period: 4, joints: joints.clone(), sharing })?;
        scene.crowd.set_detail(Lod::L3, Detail { period: 8, joints, sharing })?;
        let ids = scene.crowd.iter().map(|character| character.id()).collect();
        let mut field = Self { scene, ids, frame: 0 };
        (0..30).for_each(|_| field.frame());
        Ok(field)
    }

    fn frame(&mut self) {
        // The camera goes to and fro across the middle, at 6 m/s.
        let camera = Vec2::splat(ROW as f32 / 2.0) + Vec2::X * ((self.frame % 1200).abs_diff(600) as f32 / 10.0 - 30.0);
        for number in (0..COUNT / REVIEW).map(|number| number + self.frame % REVIEW * (COUNT / REVIEW)) {
            let distance = camera.distance(vec2((number % ROW) as f32, (number / ROW) as f32));
            self.scene.crowd[self.ids[number]].set_lod(Lod::ALL[DISTANCES.partition_point(|&far| far < distance)]);
        }
        self.frame += 1;
        self.scene.frame();
    }
}

pub(crate) fn run(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let mut group = criterion.benchmark_group(format!("detail/{name}"));
    for (name, workload, sharing) in [
        ("play", Workload::Play, None),
        ("blend", Workload::Blend, None),
        ("layered", Workload::Layered, None),
        ("mixed", Workload::Mixed, None),
        ("mixed-shared", Workload::Mixed, Some(Ticks::frames(1, 30))),
    ] {
        let mut field = None;
        group.bench_function(name, |bencher| {
            let field = field.get_or_insert_with(|| Field::new(model, workload, sharing).expect("the scene is valid"));
            on_threads(bencher, 2, field, Field::frame);
        });
    }
    Ok(())
}
