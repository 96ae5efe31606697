use anim_core::{Kernels, Model};

use crate::builder::{assert_corners, load, md3, pose};

/// Every row has two frames: 0 and 1 of both parts, then 2 and 3 of the torso, then the legs', listed as 4 and 5.
fn config() -> String {
    ["0 2 0 1 // misnamed\n".repeat(6), "2 2 0 1\n".repeat(7), "4 2 2 1\n".repeat(12), "3 1 0 1".into()].concat()
}

fn player(first: &str) -> Model {
    let (legs, torso, head) =
        (md3(4, &["tag_torso"], ""), md3(4, &["tag_torso", "tag_head"], ""), md3(1, &["tag_head"], ""));
    let config = config();
    let mut files: Vec<(&str, &[u8])> = vec![
        ("lower.md3", &legs),
        ("lower_1.md3", &legs),
        ("UPPER.MD3", &torso),
        ("head.md3", &head),
        ("pack.md3", &torso),
        ("Animation.cfg", config.as_bytes()),
    ];
    files.sort_by_key(|(name, _)| *name != first);
    load(&files).unwrap()
}

#[test]
fn the_parts_are_joined_at_their_tags() {
    for model in ["lower.md3", "lower_1.md3"].map(player) {
        let skeleton = model.skeleton();
        let lineage: Vec<_> =
            skeleton.lineage(model.joint("head").unwrap()).map(|joint| skeleton.joint_name(joint)).collect();
        assert_eq!(lineage, ["head", "tag_head", "upper", "tag_torso", "lower"]);
        assert_eq!((skeleton.joints().len(), model.warnings().len()), (5, 0));
        assert_corners(&model, &pose(&model, 0, 1.0), &[[1.0, 0.0, 0.0], [0.0, 1.0, 11.0], [0.0, 0.0, 22.0]]);
    }
}

#[test]
fn a_rows_position_names_it_and_says_what_it_moves() {
    let model = player("lower.md3");
    let names = [0, 6, 15, 25].map(|row| model.clips()[row].name());
    assert_eq!(names, ["BOTH_DEATH1", "TORSO_GESTURE", "LEGS_RUN", "TORSO_GETFLAG"]);
    // The other part stands, which here is its frame 2.
    for (row, seconds) in [(6, 1.0), (25, 0.0)] {
        assert_corners(&model, &pose(&model, row, seconds), &[[2.0, 0.0, 0.0], [0.0, 3.0, 12.0], [0.0, 0.0, 25.0]]);
    }
    assert_corners(&model, &pose(&model, 15, 1.0), &[[3.0, 0.0, 0.0], [0.0, 2.0, 13.0], [0.0, 0.0, 25.0]]);
}

#[test]
fn the_torso_and_the_legs_play_apart() {
    let model = player("lower.md3");
    let (mut both, torso) = (pose(&model, 15, 0.5), pose(&model, 6, 1.0));
    Kernels::detect().blend(&mut both, &torso, 1.0, Some(&model.mask("*upper").unwrap()));
    assert_corners(&model, &both, &[[2.5, 0.0, 0.0], [0.0, 3.0, 12.5], [0.0, 0.0, 25.5]]);
    let but_one = model.mask("*upper -upper.3").unwrap();
    let weights = ["lower.1", "upper.1", "upper.3"].map(|name| but_one.curve(model.skeleton().curve(name).unwrap()));
    assert_eq!(weights, [0.0, 1.0, 0.0]);
}

#[test]
fn a_part_brings_only_what_it_carries() {
    let model = player("UPPER.MD3");
    assert_corners(&model, &pose(&model, 6, 1.0), &[[3.0, 0.0, 0.0], [0.0, 0.0, 13.0]]);
    assert_eq!(player("head.md3").parts().len(), 1);
}

#[test]
fn another_model_in_a_players_folder_does_not_take_its_rows() {
    let model = player("pack.md3");
    assert_eq!((model.parts().len(), model.clips().len()), (1, 1));
}

#[test]
fn what_a_player_lacks_is_reported() {
    let part = md3(2, &[], "");
    let model = load(&[("lower.md3", &part), ("upper.md3", &part), ("animation.cfg", b"0 2 0 1")]).unwrap();
    let expected =
        ["`upper.md3` is left out, since `lower` has no `tag_torso`", "animation.cfg has 1 rows, but a player has 25"];
    assert_eq!(model.warnings(), expected);
}

#[test]
fn with_no_config_the_first_file_plays_all_its_frames() {
    let model = load(&[("lower.md3", &md3(4, &["tag_torso"], "")), ("upper.md3", &md3(2, &[], ""))]).unwrap();
    assert_corners(&model, &pose(&model, 0, 9.0), &[[3.0, 0.0, 0.0], [0.0, 0.0, 13.0]]);
    let model = load(&[("head.md3", &md3(2, &[], ""))]).unwrap();
    assert_corners(&model, &pose(&model, 0, 9.0), &[[1.0, 0.0, 0.0]]);
}
