//! Playback, fades, layers, timelines, poses and clothes. Tests that start with `trial` pin the right value for a fault
//! of that engine's.

mod clocks;
mod clothes;
mod cutting;
mod fades;
mod layers;
mod memory;
mod node;
mod overrides;
mod poses;
mod requests;
mod timelines;

use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::*;

use crate::support::*;

type Fader = Handle<FadeController>;

/// A clip of the [`point`] through keys of (time, x).
fn named(name: &str, keys: &[(f32, f32)], settings: ClipSettings) -> Arc<Clip> {
    let raw = RawClip { name: name.into(), channels: offsets(&point(), keys), settings, ..RawClip::default() };
    Clip::bake(&raw, &Tolerance::for_skeleton(&point())).unwrap()
}

/// A looping second at `x`.
fn held(name: &str, x: f32) -> Arc<Clip> {
    named(name, &[(0.0, x), (1.0, x)], ClipSettings::DEFAULT)
}

fn fading_in(seconds: f32) -> ClipSettings {
    ClipSettings { blend_duration: ticks(seconds), ..ClipSettings::DEFAULT }
}

fn leading_to(next: &str, settings: ClipSettings) -> ClipSettings {
    ClipSettings { next: Some(next.into()), ..settings }
}

fn looping_from(clip: &Clip, seconds: f32) -> Arc<Clip> {
    clip.with_settings(ClipSettings { loop_start: ticks(seconds), ..clip.settings().clone() }).unwrap()
}

fn fader(clips: impl IntoIterator<Item = Arc<Clip>>) -> (Graph, Fader) {
    let (clips, mut graph) = (Vec::from_iter(clips), Graph::new());
    let skeleton = clips[0].skeleton().clone();
    let fader = output(&mut graph, FadeController::new(&ClipSet::new(&skeleton, clips).unwrap()));
    (graph, fader)
}

/// A fader that plays `A`, at x = 0, and knows `B` at 10 and `C` at 20.
fn abc() -> (Graph, Fader) {
    let (mut graph, fader) = fader([held("A", 0.0), held("B", 10.0), held("C", 20.0)]);
    graph[fader].play("A").unwrap();
    assert_eq!(step(&mut graph, 0.0), ">A@0 Completed(Request(1))@0");
    (graph, fader)
}

fn over(seconds: f32) -> FadeOptions {
    FadeOptions::new().over(seconds)
}

fn x_after(graph: &mut Graph, handle: impl Into<AnyHandle>, seconds: f32) -> f32 {
    graph.advance(seconds).unwrap();
    x(graph, handle)
}

/// Three joints a unit apart along X, from the origin.
fn arm() -> Arc<Skeleton> {
    chain([("shoulder", at(0.0, 0.0, 0.0)), ("elbow", at(1.0, 0.0, 0.0)), ("hand", at(1.0, 0.0, 0.0))])
}

fn turned(degrees: f32, transform: Transform) -> Transform {
    Transform { rotation: turn(degrees), ..transform }
}

/// A second in which each joint is turned about Z by its own angle.
fn bent(skeleton: &Arc<Skeleton>, degrees: &[f32]) -> Arc<Clip> {
    let channel = |(joint, &angle)| Channel::Rotation(joint, track(&[(0.0, turn(angle)), (1.0, turn(angle))]));
    clip(skeleton, skeleton.joints().zip(degrees).map(channel))
}

fn positions(graph: &Graph, handle: impl Into<AnyHandle> + Copy) -> Vec<Vec3> {
    let matrices = graph.skeleton(handle).unwrap().model_matrices(Evaluator::new().pose(graph, handle).unwrap());
    matrices.iter().map(JointMatrix::translation).collect()
}

/// The first curve.
fn smile(graph: &Graph, handle: impl Into<AnyHandle>) -> f32 {
    Evaluator::new().pose(graph, handle).unwrap().curves()[0]
}

#[track_caller]
fn refusal<T: std::fmt::Debug>(result: Result<T, impl std::error::Error>) -> String {
    result.unwrap_err().to_string()
}
