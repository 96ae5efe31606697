//! A clip's markers, its id and its way back to tracks.

use anim_core::glam::Vec3;
use anim_core::*;
use proptest::prelude::*;

use crate::fixtures::*;
use crate::random::{Motion, Random, Scales};
use crate::slow::SlowPose;

/// An equal clip that shares no memory with `raw`.
pub(crate) fn with_own_times(raw: &RawClip) -> RawClip {
    fn copy<T: Keyable>(track: &Track<T>) -> Track<T> {
        let (times, values) = (KeyTimes::new(track.times().iter().copied()).unwrap(), track.values().to_vec());
        match track.interpolation() {
            Interpolation::Step => Track::step(times, values),
            Interpolation::Linear => Track::linear(times, values),
            Interpolation::Cubic => Track::cubic(times, values, track.tangents().to_vec()),
        }
        .unwrap()
    }
    let channels = raw.channels.iter().map(|channel| match channel {
        Channel::Rotation(joint, track) => Channel::Rotation(*joint, copy(track)),
        Channel::Translation(joint, track) => Channel::Translation(*joint, copy(track)),
        Channel::Scale(joint, track) => Channel::Scale(*joint, copy(track)),
        Channel::Curve(curve, track) => Channel::Curve(*curve, copy(track)),
    });
    RawClip { channels: channels.collect(), ..raw.clone() }
}

proptest! {
    #![proptest_config(cases(96))]

    #[test]
    fn to_raw_gives_the_poses_of_the_clip(seed: u64, joints in 1..50_u32) {
        let mut random = Random::new(seed);
        let skeleton = random.skeleton(joints, Scales::Any);
        let motion = Motion { kind: random.pick(&[PoseKind::Whole, PoseKind::Additive]), ..random.motion() };
        let mut raw = RawClip { duration: Ticks::frames(2, 30), ..random.clip(&skeleton, motion) };
        raw.markers.push(Marker::range("cut", Ticks::ZERO, raw.duration).unwrap());
        let tolerance = Tolerance::for_skeleton(&skeleton);
        let clip = Clip::bake(&raw, &tolerance).unwrap();

        let back = clip.to_raw();
        prop_assert_eq!((&back.name, back.kind, &back.markers), (&raw.name, raw.kind, &raw.markers));
        prop_assert!(back.channels.len() <= raw.channels.len(), "unkeyed joints got tracks");
        prop_assert_eq!(Clip::bake(&back, &tolerance).unwrap().duration(), clip.duration());
        for _ in 0..10 {
            let time = random.time(&clip);
            SlowPose::of(&skeleton, &sample(&clip, time)).assert_near(&SlowPose::sample(&skeleton, &back, time), 2e-3, 1e-4);
        }
    }
}

fn slide(joint: Joint, end: f32) -> Channel {
    Channel::Translation(joint, linear([(0.5, Vec3::ZERO), (1.0, Vec3::X * end)]))
}

#[test]
fn a_clip_lasts_from_zero_to_its_last_key_or_its_stated_end() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    for (stated, expected) in [(-1.0, 1.0), (0.7, 1.0), (3.0, 3.0)] {
        let raw = RawClip { duration: seconds(stated), ..raw_clip([slide(joint, 1.0)]) };
        let clip = Clip::bake(&raw, &Tolerance::for_skeleton(&skeleton)).unwrap();
        assert_eq!((clip.duration(), clip.channels()), (seconds(expected), Channels::TRANSLATION));
    }
    assert_eq!(bake(&skeleton, []).duration(), Ticks::ZERO);
}

#[test]
fn cues_are_in_order_with_ends_first_and_starts_last() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let markers = [Marker::range("late", 0.5, 1.0), Marker::instant("step", 0.5), Marker::range("early", 0.0, 0.5)];
    let clip = bake(&skeleton, [slide(joint, 1.0)]).with_markers(markers.map(Result::unwrap)).unwrap();
    let cues: Vec<_> = clip.cues().iter().map(|cue| (cue.time.seconds(), cue.kind, &*cue.marker.name)).collect();
    let expected = [
        (0.0, CueKind::Start, "early"),
        (0.5, CueKind::End, "early"),
        (0.5, CueKind::Instant, "step"),
        (0.5, CueKind::Start, "late"),
        (1.0, CueKind::End, "late"),
    ];
    assert_eq!(cues, expected);
    assert_eq!(clip.markers().map(|marker| &*marker.name).collect::<Vec<_>>(), ["early", "step", "late"]);
    assert_eq!(clip.additive().unwrap().cues().len(), 5);
}

#[test]
fn a_copy_with_other_markers_shares_its_keys() {
    let walk = mannequin().clip("Walk").unwrap().clone();
    let mut copy = None;
    let held = allocation_counter::measure(|| copy = walk.with_markers([]).ok());
    assert!(held.bytes_current < 100, "{held:?}");
    assert_eq!(sample(&copy.unwrap(), seconds(0.3)), sample(&walk, seconds(0.3)));
}

#[test]
fn clip_ids_follow_content_and_not_order_or_tolerance() {
    let (skeleton, joint) = lone_joint(Transform::IDENTITY);
    let grow = Channel::Scale(joint, held(Vec3::splat(2.0)));
    let clip = bake(&skeleton, [slide(joint, 1.0), grow.clone()]);
    assert_eq!(clip.id(), bake_exactly(&chain([Transform::IDENTITY]), [slide(joint, 1.0), grow.clone()]).id());
    assert_eq!(clip.id(), bake(&skeleton, [grow.clone(), slide(joint, 1.0)]).id());
    assert_eq!(clip.id(), clip.with_markers([]).unwrap().id());
    let others = [
        bake(&skeleton, [slide(joint, 1.5), grow.clone()]),
        bake(&skeleton, [slide(joint, 1.0)]),
        bake(&chain([at(1.0, 0.0, 0.0)]), [slide(joint, 1.0), grow]),
        clip.with_markers([Marker::instant("step", 0.5).unwrap()]).unwrap(),
        clip.with_markers([Marker::instant("step", 0.6).unwrap()]).unwrap(),
        clip.additive().unwrap(),
        clip.additive_to(skeleton.rest()).unwrap(),
        clip,
    ];
    assert_eq!(others.iter().map(|clip| clip.id()).collect::<std::collections::BTreeSet<_>>().len(), others.len());
}

#[test]
fn other_ids_follow_content() {
    let ids = |seed| {
        let mut random = Random::new(seed);
        let model = random.model(30, Scales::Any);
        let mask = Mask::from_pattern(model.skeleton(), "*j3").unwrap();
        let rest = model.skeleton().rest().content_id();
        [model.skeleton().id(), model.skins()[0].id(), model.parts()[0].mesh.id(), mask.id(), rest]
    };
    assert_eq!(ids(1), ids(1));
    assert!(ids(1).into_iter().zip(ids(2)).all(|(a, b)| a != b));
}
