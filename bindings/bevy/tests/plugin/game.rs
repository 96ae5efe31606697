use std::path::Path;
use std::time::{Duration, Instant};

use anim_bevy::{AnimError, AnimGraphFile, AnimModel, AnimPlugin, AnimSource, Animator};
use anim_graph::glam::Vec3 as AnimVec3;
use anim_graph::{ClipBuilder, Marker, Model, RawModel, SkeletonBuilder};
use bevy_app::{App, TaskPoolPlugin};
use bevy_asset::io::memory::{Dir, MemoryAssetReader};
use bevy_asset::io::{AssetSourceBuilder, AssetSourceId};
use bevy_asset::{Asset, AssetApp, AssetPlugin, AssetServer, Assets, Handle, UnapprovedPathMode};
use bevy_ecs::prelude::*;
use bevy_math::Vec3;
use bevy_tasks::{ComputeTaskPool, TaskPoolBuilder};
use bevy_time::{Time, TimePlugin, TimeUpdateStrategy, Virtual};
use bevy_transform::TransformPlugin;
use bevy_transform::components::{GlobalTransform, Transform};

use crate::scene::{Scene, spawn_scene};

/// An app whose files are in memory, and whose time passes only when it is told to.
pub(crate) struct Game {
    pub(crate) app: App,
    files: Dir,
    /// Those reported so far.
    pub(crate) errors: Vec<String>,
}

impl Game {
    pub(crate) fn new() -> Self {
        Self::with(|_| ())
    }

    pub(crate) fn with(add_more: impl FnOnce(&mut App)) -> Self {
        ComputeTaskPool::get_or_init(|| TaskPoolBuilder::new().num_threads(3).build());
        let (mut app, files) = (App::new(), Dir::default());
        let root = files.clone();
        let source = AssetSourceBuilder::new(move || Box::new(MemoryAssetReader { root: root.clone() }));
        app.register_asset_source(AssetSourceId::Default, source);
        let assets = AssetPlugin { unapproved_path_mode: UnapprovedPathMode::Deny, ..AssetPlugin::default() };
        app.add_plugins((TaskPoolPlugin::default(), TimePlugin, TransformPlugin, assets, AnimPlugin));
        add_more(&mut app);
        app.world_mut().resource_mut::<Time<Virtual>>().set_max_delta(Duration::MAX);
        let mut game = Self { app, files, errors: Vec::new() };
        game.step(0.0);
        game
    }

    pub(crate) fn world(&mut self) -> &mut World {
        self.app.world_mut()
    }

    pub(crate) fn step(&mut self, seconds: f64) {
        self.app.insert_resource(TimeUpdateStrategy::ManualDuration(Duration::from_secs_f64(seconds))).update();
        let mut errors = self.app.world_mut().resource_mut::<Messages<AnimError>>();
        self.errors.extend(errors.drain().map(|error| error.cause.to_string()));
    }

    /// Runs frames in which no time passes, while other threads load.
    #[track_caller]
    pub(crate) fn wait_until(&mut self, mut is_done: impl FnMut(&mut Self) -> bool) {
        let start = Instant::now();
        while !is_done(self) {
            assert!(start.elapsed() < Duration::from_secs(120), "it never happened; the errors are {:?}", self.errors);
            std::thread::sleep(Duration::from_millis(1));
            self.step(0.0);
        }
    }

    pub(crate) fn save(&self, path: &str, bytes: impl Into<Vec<u8>>) {
        self.files.insert_asset(Path::new(path), bytes.into());
    }

    pub(crate) fn server(&self) -> AssetServer {
        self.app.world().resource::<AssetServer>().clone()
    }

    pub(crate) fn add<A: Asset>(&mut self, asset: A) -> Handle<A> {
        self.world().resource_mut::<Assets<A>>().add(asset)
    }

    pub(crate) fn source(&mut self, model: &Model) -> AnimSource {
        AnimSource::new(self.add(AnimModel::from(model.clone())))
    }

    pub(crate) fn spawn(&mut self, source: AnimSource, model: &Model) -> (Entity, Scene) {
        let entity = self.world().spawn((source, Transform::IDENTITY)).id();
        (entity, spawn_scene(self.world(), entity, model))
    }

    pub(crate) fn spawn_playing(&mut self, model: &Model, clip: &str) -> (Entity, Scene) {
        let source = self.source(model).playing(clip);
        self.spawn(source, model)
    }

    pub(crate) fn spawn_running(&mut self, model: &Model, graph: &str) -> (Entity, Scene) {
        let source = self.source(model).with_graph_file(self.add(AnimGraphFile::new(graph)));
        self.spawn(source, model)
    }

    pub(crate) fn animator(&mut self, entity: Entity) -> Mut<'_, Animator> {
        self.world().get_mut(entity).unwrap()
    }

    pub(crate) fn transform(&mut self, entity: Entity) -> Mut<'_, Transform> {
        self.world().get_mut(entity).unwrap()
    }

    pub(crate) fn x(&mut self, entity: Entity) -> f32 {
        self.transform(entity).translation.x
    }

    pub(crate) fn position(&self, entity: Entity) -> Vec3 {
        self.app.world().get::<GlobalTransform>(entity).unwrap().translation()
    }
}

/// A node: its name, its parent's number, its height at rest, and how far it slides in a second.
pub(crate) type Slider<'a> = (&'a str, Option<usize>, f32, f32);

/// Nodes whose clip `Slide` takes each from x = 0 at its own speed for ten seconds. `Back` goes the other way.
pub(crate) fn raw_sliders(nodes: &[Slider]) -> RawModel {
    let (mut builder, mut bones) = (SkeletonBuilder::new(), Vec::new());
    for &(name, parent, height, _) in nodes {
        let rest = anim_graph::Transform::from_translation(AnimVec3::Y * height);
        bones.push(builder.add_joint(name, parent.map(|parent| bones[parent]), rest));
    }
    let skeleton = builder.build().unwrap();
    let clip = |(name, sign): (&str, f32)| {
        let mut clip = ClipBuilder::new(name, &skeleton);
        for (source, &(.., height, speed)) in (0..).zip(nodes).filter(|(_, node)| node.3 != 0.0) {
            for time in [0.0, 10.0] {
                let place = AnimVec3::new(sign * speed * time, height, 0.0);
                clip.at(time).unwrap().translation(skeleton.joint_from_source(source).unwrap(), place).unwrap();
            }
        }
        clip.add_marker(Marker::instant("one", 1.0).unwrap());
        clip.add_marker(Marker::instant("two", 2.0).unwrap());
        clip.build().unwrap()
    };
    let clips = [("Slide", 1.0), ("Back", -1.0)].map(clip).into();
    let coordinates = anim_graph::Coordinates::METRES_Y_UP;
    RawModel { skeleton, skins: Vec::new(), parts: Vec::new(), clips, coordinates, warnings: Vec::new() }
}

pub(crate) fn sliders(nodes: &[Slider]) -> Model {
    Model::new(raw_sliders(nodes)).unwrap()
}

/// A still `base`, with an `arm` that slides at 1, with a `hand` that slides at 2.
pub(crate) const CRANE: &[Slider] =
    &[("base", None, 0.0, 0.0), ("arm", Some(0), 1.0, 1.0), ("hand", Some(1), 1.0, 2.0)];

#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() < 1e-3, "{found} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_at(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-3), "{found} is not {expected:?}");
}
