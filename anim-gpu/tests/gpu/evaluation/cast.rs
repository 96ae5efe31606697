//! Random rigs, clips and graphs.

use std::sync::Arc;

use anim_graph::*;
use fastrand::Rng;
use glam::{Quat, Vec3};

use crate::rigs::vector;

/// The assets of one skeleton.
pub(super) struct Cast {
    pub(super) skins: Vec<Arc<Skin>>,
    /// Whole clips and additive ones.
    pub(super) clips: [Vec<Arc<Clip>>; 2],
    masks: Vec<Arc<Mask>>,
}

fn pick<T: Clone>(random: &mut Rng, options: &[T]) -> T {
    options[random.usize(..options.len())].clone()
}

fn turn(random: &mut Rng, radians: f32) -> Quat {
    Quat::from_scaled_axis(vector(random) * radians)
}

impl Cast {
    /// Anything from a chain to a bush, with one root or several, and a few joints scaled unevenly or mirrored.
    pub(super) fn new(random: &mut Rng, joints: u32) -> Self {
        let (branching, rooting) = (pick(random, &[0.0, 0.2, 0.9, 1.0]), pick(random, &[0.0, 0.0, 0.1]));
        let joint = |source: u32| {
            let parent = (source > 0 && random.f32() >= rooting)
                .then(|| if random.f32() < branching { random.u32(source / 3..source) } else { source - 1 });
            let scale = match random.u32(..joints.max(8)) {
                0..3 => (1.0 + 0.2 * vector(random)) * pick(random, &[Vec3::ONE, Vec3::new(1.0, -1.0, 1.0)]),
                _ => Vec3::ONE,
            };
            let rest = Transform { translation: 0.2 * (vector(random) + 1.2), rotation: turn(random, 1.5), scale };
            RawJoint { name: String::new(), source, parent, rest }
        };
        let raw: Vec<_> = (0..joints).map(joint).collect();
        let curve = |index| RawCurve { name: String::new(), rest: if index % 7 == 2 { 0.5 } else { 0.0 } };
        let curves: Vec<_> = (0..pick(random, &[0, 0, 1, 6, 64, 131])).map(curve).collect();
        let skeleton = Skeleton::new(&raw, &curves).unwrap();
        let whole = Skin::at_rest(&skeleton).unwrap();
        let slots: Vec<_> = whole.slots().collect();
        // With some joints left out and others listed twice.
        let partial = Skin::new(&skeleton, (0..=joints / 3).map(|_| pick(random, &slots))).unwrap();
        let clips = [PoseKind::Whole, PoseKind::Additive]
            .map(|kind| (0..3).map(|_| clip(random, &skeleton, kind)).collect::<Vec<_>>());
        let masks = [&[0.0, 1.0][..], &[0.0, 0.3, 0.75, 1.0]].map(|options| {
            let [joints, curves] =
                [raw.len(), curves.len()].map(|count| (0..count).map(|_| pick(random, options)).collect::<Vec<_>>());
            Mask::from_weights(&skeleton, &joints, &curves).unwrap()
        });
        Self { skins: vec![whole, partial], clips, masks: masks.into() }
    }

    /// Adds a controller with up to `depth` others beneath it. It may use those in `made` again.
    pub(super) fn grow(
        &self,
        random: &mut Rng,
        graph: &mut Graph,
        made: &mut [Vec<AnyHandle>; 2],
        (kind, depth): (PoseKind, u32),
    ) -> AnyHandle {
        let choice = if depth == 0 { random.u8(..3) } else { random.u8(..12) };
        if choice == 0 && !made[kind as usize].is_empty() {
            return pick(random, &made[kind as usize]);
        }
        let mut input = |random: &mut Rng, kind| self.grow(random, graph, made, (kind, depth - 1));
        let handle = match choice {
            0..3 => {
                let clip = pick(random, &self.clips[kind as usize]);
                let player = graph.add(InterpolatorController::new(&clip, pick(random, &PLAYBACKS))).unwrap();
                graph[player].set_time(clip.duration().scaled(random.f32())).unwrap();
                player.any()
            }
            3..6 => {
                let inputs = [(); 3].map(|()| input(random, kind));
                let blend = graph.add(BlendController::new(inputs)).unwrap();
                graph[blend].set_delta(random.f32());
                blend.any()
            }
            6 => {
                let inputs: Vec<_> = self.masks.iter().map(|mask| (input(random, kind), mask)).collect();
                graph.add(MaskController::new(inputs)).unwrap().any()
            }
            _ => {
                let (base, count) = (input(random, kind), random.usize(1..4));
                let layer = |_| {
                    let layer = match random.u8(..4) {
                        0 => Layer::over(input(random, kind)),
                        1 => Layer::additive(input(random, PoseKind::Additive)),
                        _ => Layer::averaged(input(random, kind)),
                    };
                    let weights = [0.0, 1.0, 1.0, 2.5, random.f32(), random.f32()];
                    let layer = layer.weighted(pick(random, &weights));
                    if random.bool() { layer.masked(&pick(random, &self.masks)) } else { layer }
                };
                let layers: Vec<_> = (0..count).map(layer).collect();
                graph.add(LayerController::new(base, layers)).unwrap().any()
            }
        };
        made[kind as usize].push(handle);
        handle
    }
}

const PLAYBACKS: [Playback; 3] = [Playback::Loop, Playback::Once, Playback::PingPong];

/// A graph that wears each of `outfit`, some on poses of their own, and may track root motion.
pub(super) fn graph(random: &mut Rng, casts: &[Cast], outfit: &[(usize, usize)]) -> Graph {
    let (mut graph, mut made) = (Graph::new(), vec![<[Vec<_>; 2]>::default(); casts.len()]);
    for &(cast, skin) in outfit {
        let depth = random.u32(..4);
        let top = casts[cast].grow(random, &mut graph, &mut made[cast], (PoseKind::Whole, depth));
        graph.add(SkinController::new(top, &casts[cast].skins[skin])).unwrap();
        if random.bool() {
            graph.track_root_motion(top).unwrap();
        }
    }
    graph
}

/// Mostly on frames, which bake into rows, and otherwise at odd times, which stay exact.
fn clip(random: &mut Rng, skeleton: &Arc<Skeleton>, kind: PoseKind) -> Arc<Clip> {
    let (base, mut channels) = (kind.base(skeleton), Vec::new());
    let (frame, reach) = (pick(random, &[30, 30, 1]), if kind == PoseKind::Whole { 0.3 } else { 0.1 });
    let scaled_share = 2.0 / skeleton.joints().len().max(8) as f32;
    for joint in skeleton.joints() {
        let Transform { translation, rotation, scale } = base.local(joint);
        if random.f32() < 0.7 {
            channels.push(Channel::Rotation(joint, track(random, frame, |it| rotation * turn(it, reach))));
        }
        if random.f32() < 0.2 {
            channels.push(Channel::Translation(joint, track(random, frame, |it| translation + 0.05 * vector(it))));
        }
        if random.f32() < scaled_share {
            channels.push(Channel::Scale(joint, track(random, frame, |it| scale * (1.0 + 0.1 * vector(it)))));
        }
    }
    for curve in skeleton.curves() {
        if random.f32() < 0.2 {
            channels.push(Channel::Curve(curve, track(random, frame, |it| it.f32() - 0.2)));
        }
    }
    let root_motion = random.bool().then(|| skeleton.joints().nth(random.usize(..skeleton.joints().len().min(4))));
    let settings = ClipSettings { root_motion: root_motion.flatten(), ..Default::default() };
    let raw = RawClip { kind, channels, settings, duration: Ticks::frames(8, frame), ..Default::default() };
    Clip::bake(&raw, &Tolerance::for_skeleton(skeleton)).unwrap()
}

fn track<T: Keyable>(random: &mut Rng, rate: u32, value: impl Fn(&mut Rng) -> T) -> Track<T> {
    let (frame, mut interpolation) = (Ticks::frames(1, rate).count(), Interpolation::Linear);
    let mut times: Vec<_> = (0..=8).map(|key| key * frame).collect();
    match random.u8(..8) {
        0 => times.truncate(1),
        1 | 2 => {
            interpolation = pick(random, &[Interpolation::Step, Interpolation::Linear, Interpolation::Cubic]);
            times = (0..random.usize(2..7)).map(|_| random.i64(-frame..8 * frame)).collect();
            times.extend(random.bool().then_some(times[0]));
            times.sort_unstable();
        }
        _ => {}
    }
    Track::through(interpolation, times.into_iter().map(|time| (Ticks::new(time), value(random)))).unwrap()
}
