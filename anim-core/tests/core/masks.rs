use std::sync::Arc;

use anim_core::glam::Vec3;
use anim_core::*;

use crate::fixtures::*;

/// A chain with these names, numbered from 10, and the curve `smile`.
fn named(names: &[&str]) -> Arc<Skeleton> {
    let joints = (10..).zip(names).map(|(source, &name)| RawJoint {
        name: name.into(),
        source,
        parent: (source > 10).then_some(source - 1),
        rest: Transform::IDENTITY,
    });
    Skeleton::new(&joints.collect::<Vec<_>>(), &[RawCurve { name: "smile".into(), rest: 0.0 }]).unwrap()
}

/// A digit for each joint, and then one for the curve.
fn digits(skeleton: &Skeleton, mask: &Mask) -> String {
    let weights =
        skeleton.joints().map(|joint| mask.joint(joint)).chain(skeleton.curves().map(|curve| mask.curve(curve)));
    weights.map(|weight| weight.to_string()).collect()
}

#[track_caller]
fn assert_patterns(skeleton: &Skeleton, patterns: &[(&str, &str)]) {
    for &(pattern, expected) in patterns {
        assert_eq!(digits(skeleton, &Mask::from_pattern(skeleton, pattern).unwrap()), expected, "for `{pattern}`");
    }
}

#[test]
fn pieces_apply_from_left_to_right() {
    let patterns = [
        ("*waist -*knee", "1000"),
        ("-*knee *waist", "1110"),
        ("*waist -knee", "1010"),
        ("*waist -*knee foot", "1010"),
        ("  knee\t\nsmile ", "0101"),
        ("smile -smile", "0000"),
        ("", "0000"),
    ];
    assert_patterns(&named(&["waist", "knee", "foot"]), &patterns);
}

#[test]
fn a_star_leaves_out_siblings() {
    let joints = [None, Some(0), Some(0), Some(1), Some(2)].map(|parent| (parent, Transform::IDENTITY));
    assert_patterns(&Skeleton::new(&raw_joints(joints), &[]).unwrap(), &[("*j1", "01010"), ("*j0 -*j2", "11010")]);
}

#[test]
fn odd_names_are_quoted_or_numbered() {
    let skeleton = named(&["left arm", "-a", "6\" nail", "twin", "twin", "épaule"]);
    let patterns = [
        (r#""left arm""#, "1000000"),
        (r#"*"left arm" -*"6"" nail""#, "1100000"),
        ("*-a", "0111110"),
        (r#""-a" épaule"#, "0100010"),
        ("*#13 -#14", "0001010"),
    ];
    assert_patterns(&skeleton, &patterns);
}

#[test]
fn a_pattern_goes_on_top_of_flags() {
    let skeleton = named(&["waist", "knee", "foot"]);
    let flags = Mask::from_flags(&skeleton, &[true, true, false]).unwrap();
    assert_eq!(digits(&skeleton, &flags.with_pattern(&skeleton, "-knee foot").unwrap()), "1010");
    assert_eq!(digits(&skeleton, &flags), "1100");
}

#[test]
fn bad_patterns_say_what_is_wrong() {
    let skeleton = named(&["waist", "twin", "twin", ""]);
    for (pattern, message) in [
        ("*Waist", "there is no joint named `Waist`; the nearest is `waist`"),
        ("smiel", "the nearest is `smile`"),
        ("#99", "there is no joint named `#99`"),
        ("twin", "2 joints are named `twin`; choose one by its number"),
        (r#"waist "twin"#, r#"not closed, or not followed by a space, at `"twin`"#),
        (r#""waist"twin"#, r#"at `"waist"twin`"#),
        ("* waist", "a sign with no name after it, at `* waist`"),
        ("waist -", "a sign with no name after it, at `-`"),
    ] {
        let error = Mask::from_pattern(&skeleton, pattern).map(|_| ()).expect_err(pattern).to_string();
        assert!(error.contains(message), "{error}");
    }
}

#[test]
fn bad_weights_are_refused() {
    let skeleton = named(&["waist"]);
    let error = |joints: &[f32], curves: &[f32]| Mask::from_weights(&skeleton, joints, curves).unwrap_err().to_string();
    assert_eq!(error(&[], &[0.0]), "the mask has 0 weights for joints, but the skeleton has 1");
    assert_eq!(error(&[0.0], &[0.0; 2]), "the mask has 2 weights for curves, but the skeleton has 1");
    assert_eq!(error(&[1.5], &[0.0]), "the mask gives `waist` the weight 1.5, which is not between 0 and 1");
    assert!(error(&[0.0], &[f32::NAN]).contains("`smile` the weight NaN"));
}

#[test]
fn p11_a_masked_layer_overrides_at_any_index() {
    let skeleton = chain([Transform::IDENTITY; 130]);
    let pose = |x| {
        let channels = skeleton.joints().map(|joint| Channel::Translation(joint, held(Vec3::X * x)));
        sample(&bake(&skeleton, channels), Ticks::ZERO)
    };
    for fifth in [0.5, 0.0] {
        let mut weights = [0.0; 130];
        (weights[5], weights[63], weights[64], weights[129]) = (fifth, 1.0, 1.0, 1.0);
        let mask = Mask::from_weights(&skeleton, &weights, &[]).unwrap();
        for kernels in every_level() {
            let mut mid_fade = pose(0.0);
            kernels.blend(&mut mid_fade, &pose(4.0), 0.5, None);
            for (mut base, weight) in [(pose(2.0), 1.0), (pose(2.0), 0.5), (mid_fade, 1.0)] {
                kernels.blend(&mut base, &pose(10.0), weight, Some(&mask));
                for (joint, own) in skeleton.joints().zip(weights) {
                    assert_eq!(base.local(joint).translation.x, 2.0 + 8.0 * own * weight);
                }
            }
        }
    }
}

#[test]
fn a_name_stands_for_every_curve_that_has_it() {
    let mut face = named(&["head"]).to_builder();
    face.add_curve("blink", 0.0);
    face.add_curve("smile", 0.0);
    assert_patterns(&face.build().unwrap(), &[("smile", "0101"), ("head smile blink -smile", "1010")]);
}
