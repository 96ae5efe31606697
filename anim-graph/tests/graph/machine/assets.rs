//! Two small rigs. Most assets are for the first, so that most edits fit and some do not.

use std::ops::Range;
use std::sync::{Arc, LazyLock};

use anim_graph::glam::{Quat, Vec3};
use anim_graph::*;
use fastrand::Rng;

use super::edit::Pick;

pub(crate) struct Stock {
    pub(crate) rigs: [Model; 2],
    pub(crate) clips: Vec<Take>,
    pub(crate) timeline: (Arc<Timeline>, Take),
    pub(crate) solvers: Solvers,
    pub(crate) skins: Vec<Arc<Skin>>,
    pub(crate) masks: Vec<Arc<Mask>>,
    pub(crate) assets: Assets,
}

/// A clip, with the tracks and markers that it was baked from.
pub(crate) struct Take {
    pub(crate) raw: RawClip,
    pub(crate) clip: Arc<Clip>,
    /// If it stands for a timeline, that is made of these.
    pub(crate) strands: Vec<Strand>,
}

/// A timeline's track, which loops until its end.
pub(crate) struct Strand {
    pub(crate) clip: usize,
    pub(crate) during: Range<Ticks>,
    pub(crate) speed: i64,
    pub(crate) weight: f32,
}

/// For the first rig.
pub(crate) struct Solvers {
    pub(crate) limb: Arc<Limb>,
    pub(crate) gaze: Arc<Gaze>,
    pub(crate) chain: Arc<Chain>,
    pub(crate) feet: Arc<Feet>,
    /// The hips, and the last three joints of each limb. No solver moves any other.
    pub(crate) joints: Vec<Joint>,
}

pub(crate) static STOCK: LazyLock<Stock> = LazyLock::new(stock);

pub(crate) fn choose<T>(items: &[T], pick: Pick) -> &T {
    &items[usize::from(pick) % items.len()]
}

/// Mostly a joint that both rigs have.
pub(crate) fn joint(pick: Pick) -> Joint {
    let mut joints = STOCK.rigs[0].skeleton().joints();
    joints.nth(usize::from(pick) % if pick < 128 { 3 } else { joints.len() }).unwrap()
}

fn stock() -> Stock {
    use PoseKind::{Additive, Whole};
    let random = &mut Rng::with_seed(1);
    // More joints than one SIMD block holds: a root, hips, and three limbs.
    let body: Vec<_> =
        (0..18_u32).map(|joint| joint.checked_sub(1).map(|_| joint.saturating_sub(3).max(1).min(joint - 1))).collect();
    let lengths = [8, 6, 8, 16, 0, 8, 2, 1, 8, 6, 4].into_iter().enumerate();
    let clips: Vec<_> =
        lengths.map(|(at, length)| (if at == 2 || at == 6 { Additive } else { Whole }, length)).collect();
    let raws = [rig(random, &body, &clips), rig(random, &[None, Some(0), Some(1)], &[(Whole, 8)])];
    let rigs = raws.clone().map(|raw| Model::with_tolerance(raw, 2e-5).unwrap());
    let baked = rigs.iter().flat_map(Model::clips).cloned();
    let take = |(raw, clip)| Take { raw, clip, strands: Vec::new() };
    let clips: Vec<_> = raws.into_iter().flat_map(|raw| raw.clips).zip(baked).map(take).collect();

    let [body, tail] = rigs.each_ref().map(Model::skeleton);
    let ends = Skin::new(body, body.joints().rev().take(2).map(|joint| (joint, JointMatrix::IDENTITY))).unwrap();
    let skins = vec![rigs[0].skins()[0].clone(), ends, rigs[0].skins()[0].clone(), rigs[1].skins()[0].clone()];
    let soft: Vec<_> = body.joints().map(|_| random.f32()).collect();
    let masks = ["*#2 puff", "*#0 -*#3", "#0 #17", ""].map(|pattern| Mask::from_pattern(body, pattern));
    let others = [Mask::from_weights(body, &soft, &[0.5]), Mask::from_pattern(tail, "*#1")];
    let masks: Vec<_> = masks.into_iter().chain(others).map(Result::unwrap).collect();

    let mut assets = Assets::new();
    rigs.iter().fold(&mut assets, Assets::add_model);
    skins.iter().fold(&mut assets, Assets::add);
    masks.iter().fold(&mut assets, Assets::add);
    let (timeline, solvers) = (timeline(&clips), solvers(body));
    assets.add(&timeline.0);
    Stock { rigs, clips, timeline, solvers, skins, masks, assets }
}

/// A timeline, and its length and markers as worked out by hand.
fn timeline(clips: &[Take]) -> (Arc<Timeline>, Take) {
    let eighths = |count| Ticks::frames(count, 8);
    let strands = [(3, 2..18, 1, 1.0), (1, 0..12, 1, 0.5), (2, 4..8, 2, 0.75)].map(|(clip, during, speed, weight)| {
        Strand { clip, during: eighths(during.start)..eighths(during.end), speed, weight }
    });
    let track = |&Strand { clip, ref during, speed, weight }: &Strand| {
        let track = TimelineTrack::new(&clips[clip].clip).starting_at(during.start).until(during.end, Playback::Loop);
        track.at_rate(speed as f32).weighted(keys(&[Ticks::ZERO], || weight))
    };
    let markers = [("early", 2, 10), ("all", 4, 8), ("inner", 5, 6), ("late", 10, 18)];
    let markers = markers.map(|(name, start, end)| Marker::range(name, eighths(start), eighths(end)).unwrap());
    let raw = RawClip { duration: eighths(18), markers: markers.into(), ..RawClip::default() };
    (
        Timeline::new(strands.iter().map(track)).unwrap(),
        Take { raw, clip: clips[0].clip.clone(), strands: strands.into() },
    )
}

fn solvers(body: &Skeleton) -> Solvers {
    let above = |joint| body.parent(joint).unwrap();
    let tips = body.joints().filter(|&tip| body.joints().all(|joint| body.parent(joint) != Some(tip)));
    let ends: Vec<_> = tips.map(|tip| [above(above(tip)), above(tip), tip]).collect();
    let (hips, limb) = (body.joints().nth(1).unwrap(), |end: usize| Limb::new(body, ends[end], Vec3::Z).unwrap());
    Solvers {
        limb: limb(0).into(),
        gaze: Gaze::new(body, &[(hips, 1.0), (ends[1][2], 2.0)], Vec3::Z, Vec3::Y).unwrap().into(),
        chain: Chain::through(body, &[hips, ends[2][0], ends[2][1], ends[2][2]]).unwrap().into(),
        feet: Feet::new(body, hips, &[limb(0), limb(1)], Vec3::Y).unwrap().into(),
        joints: [&[hips], ends.as_flattened()].concat(),
    }
}

fn keys<T: Keyable>(times: &[Ticks], mut value: impl FnMut() -> T) -> Track<T> {
    Track::linear(KeyTimes::new(times.iter().copied()).unwrap(), times.iter().map(|_| value()).collect()).unwrap()
}

fn vector(random: &mut Rng) -> Vec3 {
    Vec3::from_array([(); 3].map(|()| random.f32() - 0.5))
}

fn rotation(random: &mut Rng) -> Quat {
    Quat::from_scaled_axis(vector(random) * 1.5) * if random.bool() { 1.0 } else { -1.0 }
}

/// A rig with a vertex near each joint, a morph target, and a clip for each (kind, length in eighths of a second).
fn rig(random: &mut Rng, parents: &[Option<u32>], clips: &[(PoseKind, i32)]) -> RawModel {
    let joint = |(source, &parent)| {
        let rest = Transform { rotation: rotation(random), ..Transform::from_translation(vector(random)) };
        RawJoint { name: String::new(), source, parent, rest }
    };
    let joints: Vec<_> = (0..).zip(parents).map(joint).collect();
    let skeleton = Skeleton::new(&joints, &[RawCurve { name: "puff".into(), rest: 0.25 }]).unwrap();
    let places = skeleton.model_matrices(skeleton.rest());
    let slots = 0..places.len() as u32;
    let delta = |vertex| MorphDelta { vertex, position: vector(random), ..MorphDelta::default() };
    let mesh = RawMesh {
        morph_targets: vec![MorphTarget { deltas: slots.clone().map(delta).collect() }],
        positions: places.iter().map(|place| place.translation() + vector(random)).collect(),
        influences: slots
            .flat_map(|slot| [(slot, 0.75), (slot / 2, 0.25)])
            .map(|(slot, weight)| Influence { slot, weight })
            .collect(),
        ..RawMesh::default()
    };
    let (node, mesh) = (skeleton.joints().next().unwrap(), Mesh::new(mesh).unwrap());
    let part = Part { node, surface: 0, mesh, skin: 0, first_slot: 0, first_morph: 0, material: Material::default() };
    RawModel {
        clips: (0..)
            .zip(clips)
            .map(|(number, &(kind, eighths))| clip(random, &skeleton, number, kind, eighths))
            .collect(),
        skins: vec![Skin::at_rest(&skeleton).unwrap()],
        parts: vec![part],
        coordinates: Default::default(),
        warnings: Vec::new(),
        skeleton,
    }
}

fn clip(random: &mut Rng, skeleton: &Skeleton, number: usize, kind: PoseKind, eighths: i32) -> RawClip {
    let time = |quarters: i32| Ticks::frames(eighths * quarters, 32);
    let times = if eighths == 0 { vec![time(0)] } else { vec![time(0), time(2), time(4)] };
    let mut channels = Vec::new();
    for joint in skeleton.joints() {
        if random.bool() {
            channels.push(Channel::Rotation(joint, keys(&times, || rotation(random))));
        }
        if joint.index() == number % 2 || random.u8(..8) == 0 {
            channels.push(Channel::Translation(joint, keys(&times, || vector(random) * 4.0)));
        }
        if number % 3 == 2 && random.u8(..4) == 0 {
            channels.push(Channel::Scale(joint, keys(&times, || Vec3::ONE + vector(random))));
        }
    }
    channels
        .extend(skeleton.curves().filter(|_| number < 3).map(|it| Channel::Curve(it, keys(&times, || random.f32()))));
    // Each is (name, start, end), in quarters of the clip, by start.
    let markers: &[(&str, i32, i32)] = match (eighths, number % 4) {
        (0, _) => &[("only", 0, 0)],
        (_, 0) => &[("first", 0, 0), ("middle", 1, 3), ("half", 2, 2), ("last", 4, 4)],
        (_, 1) => &[],
        (_, 2) => &[("all", 0, 4), ("inner", 1, 2)],
        _ => &[("early", 0, 2), ("late", 2, 4)],
    };
    let markers = markers.iter().map(|&(name, start, end)| Marker::range(name, time(start), time(end)).unwrap());
    let footfalls: &[i32] = match number {
        5 => &[0, 2],
        9 => &[1, 3],
        _ => &[],
    };
    let footfalls = (0..).zip(footfalls).map(|(foot, &at)| Marker::footfall("step", foot, time(at)).unwrap());
    let (plain, next) = (ClipSettings::DEFAULT, |name: &str| Some(name.into()));
    let settings = match number {
        0 | 5 => ClipSettings { root_motion: skeleton.joints().next(), ..plain },
        1 => ClipSettings { ground_velocity: Vec3::Z, playback: Playback::PingPong, ..plain },
        3 => ClipSettings { next: next("7"), is_blocking: true, ..plain },
        4 => ClipSettings { next: next("0"), blend_duration: Ticks::ZERO, ..plain },
        7 => ClipSettings { next: next("4"), ..plain },
        8 => ClipSettings { loop_start: time(2), blend_duration: time(4), ..plain },
        9 => ClipSettings { loop_start: time(1), ground_velocity: Vec3::X, ..plain },
        10 => ClipSettings { loop_start: time(1), is_blocking: true, ..plain },
        _ => plain,
    };
    RawClip {
        name: number.to_string(),
        kind,
        duration: time(4),
        channels,
        markers: markers.chain(footfalls).collect(),
        settings,
    }
}
