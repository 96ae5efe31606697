//! Transforms, channels and clips.

use anim_core::{Model, Ticks};

use super::{IDENTITY, animation, document};
use crate::support::{Still, load};

/// `base` has every kind of step, and `tip` is one unit along its X.
fn pointer(libraries: &str) -> Model {
    let nodes = format!(
        r#"<node id="base"><matrix sid="m">{IDENTITY}</matrix><translate sid="t">0 0 0</translate>
        <rotate sid="r.z">0 0 1 0</rotate><scale sid="s">1 1 1</scale>
        <node id="tip" sid="end"><translate sid="t">1 0 0</translate></node></node>"#
    );
    load(document(libraries, &nodes))
}

fn keyed(target: &str, times: &str, stride: usize, values: &str) -> Model {
    pointer(&animation("a", target, times, &[("OUTPUT", stride, values)]))
}

#[test]
fn steps_apply_from_the_last_to_the_first() {
    let nodes = r#"<node id="a"><translate>0 0 5</translate><rotate>0 0 2 90</rotate><rotate>0 0 0 0</rotate>
        <scale>2 -1 1</scale><node id="b"><translate>1 1 0</translate></node></node>
        <node id="eye"><lookat>1 0 0 3 0 0 0 1 0</lookat><node id="ahead"><translate>0 0 -1</translate></node></node>"#;
    let model = load(document("", nodes));
    Still::at_rest(&model).assert_joint("b", [1.0, 2.0, 5.0]);
    Still::at_rest(&model).assert_joint("ahead", [2.0, 0.0, 0.0]);
    assert!(model.clips().is_empty() && model.warnings().is_empty());
}

#[test]
fn every_form_of_target_drives_its_numbers() {
    for (target, stride, values, tip) in [
        ("base/t", 3, "0 0 0 2 4 6", [2.0, 2.0, 3.0]),
        ("base/t.y", 1, "0 4", [1.0, 2.0, 0.0]),
        ("base/t(2)", 1, "0 4", [1.0, 0.0, 2.0]),
        ("base/m(3)(1)", 1, "0 4", [1.0, 2.0, 0.0]),
        ("base/r.z.ANGLE", 1, "0 180", [0.0, 1.0, 0.0]),
        ("base/r.z", 1, "0 180", [0.0, 1.0, 0.0]),
        ("base/r.z", 4, "0 1 0 0 0 1 0 180", [0.0, 0.0, -1.0]),
        ("base/end/t.X", 1, "1 5", [3.0, 0.0, 0.0]),
    ] {
        let model = keyed(target, "0 1", stride, values);
        assert!(model.warnings().is_empty(), "{target}");
        Still::of(&model, 0, 0.5).assert_joint("tip", tip);
    }
}

#[test]
fn whole_turns_between_keys_are_played() {
    let model = keyed("base/r.z.ANGLE", "0 8", 1, "1080 1800");
    Still::of(&model, 0, 1.0).assert_joint("tip", [0.0, 1.0, 0.0]);
    Still::of(&model, 0, 7.0).assert_joint("tip", [0.0, -1.0, 0.0]);
}

#[test]
fn matrix_keys_turn_without_shrinking() {
    let model = keyed("base/m", "0 1", 16, &format!("{IDENTITY} 0 -1 0 0 1 0 0 0 0 0 1 6 0 0 0 1"));
    Still::of(&model, 0, 1.0 / 3.0).assert_joint("tip", [0.75_f32.sqrt(), 0.5, 2.0]);
}

#[test]
fn a_scale_passes_through_zero_without_turning() {
    let model = keyed("base/s", "0 1 2", 3, "1 1 1 1 0 0 1 -1 -1");
    let local = Still::of(&model, 0, 1.5).1.local(model.joint("base").unwrap());
    assert!(local.rotation.is_near_identity() && local.scale.abs_diff_eq([1.0, -0.5, -0.5].into(), 1e-3), "{local:?}");
}

#[test]
fn each_interpolation_has_its_shape() {
    for (way, stride, leaving, arriving, x) in [
        ("STEP", 1, "0 0", "0 0", 0.0),
        // Flat handles at thirds give 3t² - 2t³.
        ("BEZIER", 2, "0.666667 0 3 1", "-1 0 1.333333 1", 0.156_25),
        ("BEZIER", 1, "0 1", "0 1", 0.156_25),
        // Handles at the keys' own times and values give a straight line.
        ("BEZIER", 2, "0 0 2 1", "0 0 2 1", 0.25),
        // A leaving tangent of 1 adds t³ - 2t² + t.
        ("HERMITE", 1, "1 0", "0 0", 0.296_875),
        ("BSPLINE", 1, "0 0", "0 0", 0.25),
    ] {
        let rest = [
            ("OUTPUT", 1, "0 1"),
            ("INTERPOLATION", 1, way),
            ("OUT_TANGENT", stride, leaving),
            ("IN_TANGENT", stride, arriving),
        ];
        let model = pointer(&animation("a", "base/t.X", "0 2", &rest));
        Still::of(&model, 0, 0.5).assert_joint("base", [x, 0.0, 0.0]);
        Still::of(&model, 0, 2.0).assert_joint("base", [1.0, 0.0, 0.0]);
    }
}

#[test]
fn a_step_stays_sharp_beside_a_linear_channel() {
    let step = animation("a", "base/t.X", "0 1", &[("OUTPUT", 1, "0 1"), ("INTERPOLATION", 1, "STEP STEP")]);
    let model = pointer(&(step + &animation("b", "base/t.Y", "0 2", &[("OUTPUT", 1, "0 2")])));
    Still::of(&model, 0, 0.999).assert_joint("base", [0.0, 0.999, 0.0]);
    Still::of(&model, 0, 1.0).assert_joint("base", [1.0, 1.0, 0.0]);
}

#[test]
fn times_printed_with_six_digits_become_frames() {
    let model = keyed("base/t.X", "0.0416667 3.70833", 1, "0 1");
    assert_eq!(model.clips()[0].duration(), Ticks::frames(89, 24));
}

#[test]
fn clips_take_their_own_animations_and_their_own_stretch() {
    let slide = |id, target| animation(id, target, "0 4", &[("OUTPUT", 1, "0 4")]);
    let clips = r##"<library_animation_clips>
        <animation_clip name="Across" start="1" end="2"><instance_animation url="#x"/></animation_clip>
        <animation_clip id="Up"><instance_animation url="#y"/><instance_animation url="#glow"/></animation_clip>
        </library_animation_clips>"##;
    let all = [slide("x", "base/t.X"), slide("y", "base/t.Y"), slide("z", "base/t.Z"), slide("glow", "lamp/power")];
    let model = pointer(&(all.concat() + clips));
    let (across, up) = (model.clip("Across").unwrap(), model.clip("Up").unwrap());
    assert_eq!([across.settings().loop_start, across.duration(), up.duration()].map(Ticks::seconds), [1.0, 2.0, 4.0]);
    Still::of(&model, 0, 1.5).assert_joint("base", [1.5, 0.0, 0.0]);
    Still::of(&model, 0, 9.0).assert_joint("base", [2.0, 0.0, 0.0]);
    Still::of(&model, 1, 3.0).assert_joint("base", [0.0, 3.0, 0.0]);
    let expected = [
        "left out channels that are in no clip: `base/t.Z`",
        "left out channels that drive no transform or morph of the scene: `lamp/power`",
    ];
    assert_eq!(model.warnings(), expected);
}

#[test]
fn every_instance_of_a_node_is_animated() {
    let library = r#"<library_nodes><node id="wheel"><translate sid="t">0 0 0</translate></node></library_nodes>"#;
    let axle = |y| format!(r##"<node><translate>0 {y} 0</translate><instance_node url="#wheel"/></node>"##);
    let spin = animation("a", "wheel/t.X", "0 1", &[("OUTPUT", 1, "0 1")]);
    let model = load(document(&(spin + library), &(axle(1) + &axle(2))));
    let places = model.skeleton().model_matrices(&Still::of(&model, 0, 1.0).1);
    crate::support::assert_close(&[2, 3].map(|joint| places[joint].translation()), &[[1.0, 1.0, 0.0], [1.0, 2.0, 0.0]]);
}

#[test]
fn shear_is_left_out_by_name() {
    let nodes = r#"<node id="a"><skew>45 0 1 0 1 0 0</skew></node><node id="b"><scale>2 1 1</scale><rotate>0 0 1 45</rotate></node>"#;
    assert_eq!(load(document("", nodes)).warnings(), ["left out the shear of nodes: `a`, `b`"]);
}
