//! Tiny skeletons and clips whose poses can be worked out by hand, and short ways to read results.

use std::sync::Arc;
use std::sync::atomic::{AtomicUsize, Ordering};

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;

pub(crate) type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;
pub(crate) type Player = Handle<InterpolatorController>;

pub(crate) fn at(x: f32, y: f32, z: f32) -> Transform {
    Transform::from_translation(Vec3::new(x, y, z))
}

pub(crate) fn turn(degrees: f32) -> Quat {
    Quat::from_rotation_z(degrees.to_radians())
}

pub(crate) fn ticks(seconds: f32) -> Ticks {
    seconds.into_ticks().unwrap()
}

/// Joints that are each the child of the one before.
pub(crate) fn chain<'a>(joints: impl IntoIterator<Item = (&'a str, Transform)>) -> Arc<Skeleton> {
    let joint = |(source, (name, rest)): (u32, (&str, _))| RawJoint {
        name: name.into(),
        source,
        parent: source.checked_sub(1),
        rest,
    };
    let joints: Vec<_> = (0..).zip(joints).map(joint).collect();
    Skeleton::new(&joints, &[RawCurve { name: "smile".into(), rest: 0.0 }]).unwrap()
}

/// A skeleton of one joint, which rests at the origin.
pub(crate) fn point() -> Arc<Skeleton> {
    chain([("root", Transform::IDENTITY)])
}

pub(crate) fn root(skeleton: &Skeleton) -> Joint {
    skeleton.joints().next().unwrap()
}

pub(crate) fn track<T: Keyable>(keys: &[(f32, T)]) -> Track<T> {
    let times = KeyTimes::new(keys.iter().map(|key| key.0)).unwrap();
    Track::linear(times, keys.iter().map(|key| key.1).collect()).unwrap()
}

pub(crate) fn bake(skeleton: &Arc<Skeleton>, kind: PoseKind, channels: impl IntoIterator<Item = Channel>) -> Arc<Clip> {
    let raw = RawClip { kind, channels: channels.into_iter().collect(), ..RawClip::default() };
    Clip::bake(&raw, &Tolerance::for_skeleton(skeleton)).unwrap()
}

pub(crate) fn clip(skeleton: &Arc<Skeleton>, channels: impl IntoIterator<Item = Channel>) -> Arc<Clip> {
    bake(skeleton, PoseKind::Whole, channels)
}

/// Tracks that put every joint at x for each key of (time, x).
pub(crate) fn offsets(skeleton: &Skeleton, keys: &[(f32, f32)]) -> Vec<Channel> {
    let keys: Vec<_> = keys.iter().map(|&(time, x)| (time, Vec3::X * x)).collect();
    skeleton.joints().map(|joint| Channel::Translation(joint, track(&keys))).collect()
}

/// A second in which every joint stays at `x`.
pub(crate) fn still(skeleton: &Arc<Skeleton>, x: f32) -> Arc<Clip> {
    clip(skeleton, offsets(skeleton, &[(0.0, x), (1.0, x)]))
}

/// An additive second that adds `x` to every joint.
pub(crate) fn nudge(skeleton: &Arc<Skeleton>, x: f32) -> Arc<Clip> {
    bake(skeleton, PoseKind::Additive, offsets(skeleton, &[(0.0, x), (1.0, x)]))
}

/// A clip of the [`point`] through keys of (time, x).
pub(crate) fn slide(keys: &[(f32, f32)]) -> Arc<Clip> {
    clip(&point(), offsets(&point(), keys))
}

/// A second in which the [`point`] goes from x = 0 to 10, with markers of (name, start, end).
pub(crate) fn ramp(markers: &[(&str, f32, f32)]) -> Arc<Clip> {
    let markers = markers.iter().map(|&(name, start, end)| Marker::range(name, start, end).unwrap());
    slide(&[(0.0, 0.0), (1.0, 10.0)]).with_markers(markers).unwrap()
}

pub(crate) fn looping(graph: &mut Graph, clip: &Arc<Clip>) -> Player {
    graph.add(InterpolatorController::looping(clip)).unwrap()
}

/// A player for each of `xs`, holding the [`point`] there.
pub(crate) fn stills<const N: usize>(graph: &mut Graph, xs: [f32; N]) -> [Player; N] {
    xs.map(|x| looping(graph, &still(&point(), x)))
}

/// Adds a controller, and makes it an output.
pub(crate) fn output<C: Controller + Duplicate>(graph: &mut Graph, unwired: Unwired<C>) -> Handle<C> {
    let handle = graph.add(unwired).unwrap();
    graph.mark_output(handle).unwrap();
    handle
}

/// A graph that only plays `clip`.
pub(crate) fn playing(clip: &Arc<Clip>, playback: Playback) -> (Graph, Player) {
    let mut graph = Graph::new();
    let player = output(&mut graph, InterpolatorController::new(clip, playback));
    (graph, player)
}

pub(crate) fn locals(graph: &Graph, handle: impl Into<AnyHandle>) -> Vec<Transform> {
    let (handle, mut evaluator) = (handle.into(), Evaluator::new());
    let pose = evaluator.pose(graph, handle).unwrap();
    graph.skeleton(handle).unwrap().joints().map(|joint| pose.local(joint)).collect()
}

/// The x of the first joint.
pub(crate) fn x(graph: &Graph, handle: impl Into<AnyHandle>) -> f32 {
    locals(graph, handle)[0].translation.x
}

pub(crate) fn palettes(graph: &Graph) -> Vec<JointMatrix> {
    let mut palettes = vec![JointMatrix::IDENTITY; graph.palette_len()];
    Evaluator::new().palettes(graph, &mut palettes);
    palettes
}

pub(crate) fn bits(matrices: &[JointMatrix]) -> Vec<u32> {
    matrices.iter().flat_map(|matrix| matrix.0.as_flattened()).map(|entry| entry.to_bits()).collect()
}

/// Events as words such as `step@0.25`. `+name` begins a range, `-name` ends one, and `>name` starts a clip.
pub(crate) fn words<'a>(events: impl IntoIterator<Item = &'a Event>) -> String {
    let word = |event: &Event| {
        let name = match &event.kind {
            EventKind::Marker(marker) => marker.name.clone(),
            EventKind::RangeBegan(marker) => format!("+{}", marker.name),
            EventKind::RangeEnded(marker) => format!("-{}", marker.name),
            EventKind::ClipChanged(clip) => format!(">{}", clip.name()),
            other => format!("{other:?}"),
        };
        format!("{name}@{}", event.time.seconds() as f32)
    };
    events.into_iter().map(word).collect::<Vec<_>>().join(" ")
}

/// Advances, and gives the [`words`] of what happened.
pub(crate) fn step(graph: &mut Graph, step: impl IntoTicks) -> String {
    words(graph.advance(step).unwrap())
}

/// To 1e-4 of the range of the [`ramp`].
#[track_caller]
pub(crate) fn assert_near(found: f32, expected: f32) {
    assert!((found - expected).abs() <= 1e-3, "{found} is not {expected}");
}

#[track_caller]
pub(crate) fn assert_at(found: Vec3, expected: [f32; 3]) {
    assert!(found.abs_diff_eq(expected.into(), 1e-3), "{found} is not {expected:?}");
}

/// To 2e-3 radians.
#[track_caller]
pub(crate) fn assert_turn(found: Quat, degrees: f32) {
    assert!((found.conjugate() * turn(degrees)).xyz().length() <= 1e-3, "{found} is not {degrees}° about Z");
}

/// Passes its input on, and counts how often it is evaluated.
#[derive(Clone, Debug)]
pub(crate) struct Counter(pub(crate) Arc<AtomicUsize>);

impl Controller for Counter {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.common()
    }

    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        self.0.fetch_add(1, Ordering::Relaxed);
        plan.input(0)
    }

    fn hash_state(&self, _: &mut dyn std::hash::Hasher) {}
}
