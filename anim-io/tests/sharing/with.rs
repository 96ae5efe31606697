use std::sync::Arc;

use anim_core::{ClipSettings, Model, mannequin};
use anim_io::{LoadCause, Loader};
use glam::vec3;

use crate::{Folder, encode, names, position};

const NAMES: [&str; 2] = ["Arm", "Forearm"];

#[test]
fn a_file_in_other_units_and_a_namespace_plays_on_the_model() {
    let folder = Folder::new();
    let loader = Loader::default().with(folder.arm("wave.bvh", ["mixamorig:Arm", "mixamorig:ForeArm"], 100.0));
    let path = folder.arm("hero.bvh", NAMES, 1.0);
    for model in [loader.load(&path).unwrap(), Model::new(loader.read(&path).unwrap()).unwrap()] {
        assert_eq!((names(model.clips()), model.warnings()), (vec!["hero", "wave"], &[][..]));
        assert!(position(&model.clips()[1], "Forearm_End", 1.0).abs_diff_eq(vec3(1.0, 1.0, 1.0), 1e-3));
    }
}

#[test]
fn what_does_not_bind_is_reported_or_renamed_and_a_file_of_strangers_is_refused() {
    let folder = Folder::new();
    let (hero, wave) = (folder.arm("hero.bvh", NAMES, 1.0), folder.arm("wave.bvh", ["Arm", "Elbow"], 1.0));
    let model = Loader::default().with(&wave).load(&hero).unwrap();
    assert_eq!(
        model.warnings(),
        [format!("{}: nothing in the model matches `Elbow`, so these tracks did not bind: rotation", wave.display())]
    );
    assert!(Loader::default().with(&wave).rename("Elbow", "Forearm").load(&hero).unwrap().warnings().is_empty());

    let stranger = folder.arm("tail.bvh", ["Tail", "Tip"], 1.0);
    let error = Loader::default().with(&stranger).load(&hero).unwrap_err();
    assert!(matches!(error.cause(), LoadCause::NothingBinds { .. }) && error.file() == Some(&stranger), "{error}");
}

#[test]
fn a_rename_must_name_something_in_one_of_the_files() {
    let folder = Folder::new();
    let (hero, wave) = (folder.arm("hero.bvh", NAMES, 1.0), folder.arm("wave.bvh", ["Arm", "Elbow"], 1.0));
    for loader in [Loader::default().with(&hero).with(&wave), Loader::default().with(&wave).with(&hero)] {
        assert!(loader.clone().rename("elbow", "Forearm").load(&hero).unwrap().warnings().is_empty());
        let error = loader.rename("Elbw", "Forearm").read(&hero).unwrap_err().to_string();
        assert!(error.contains("cannot rename `Elbw`: there is no joint named `Elbw`"), "{error}");
    }
}

#[test]
fn clips_whose_names_collide_are_named_after_their_files() {
    let (folder, hero) = (Folder::new(), mannequin());
    let file = |name: &str, clips: Vec<_>| {
        folder.write(name, encode(&hero.clone().with_clips(clips).unwrap().without_meshes()))
    };
    let take = || vec![hero.clips()[1].with_name("mixamo.com")];
    let leading = hero.clips()[0]
        .with_name("Start")
        .with_settings(ClipSettings { next: Some("run".into()), ..ClipSettings::DEFAULT });
    let files = [
        file("a/jog.anim", take()),
        file("b/jog.anim", take()),
        file("pack.anim", vec![leading.unwrap(), hero.clips()[2].clone()]),
    ];
    let model =
        files.iter().fold(Loader::default(), Loader::with).load(folder.write("hero.anim", encode(&hero))).unwrap();
    let (own, added) = model.clips().split_at(hero.clips().len());
    assert_eq!(names(own), names(hero.clips()));
    assert_eq!(names(added), ["jog", "jog/2", "Start", "pack/Run"]);
    assert!(Arc::ptr_eq(model.clip_set().after(&added[2]).unwrap().unwrap(), &added[3]));
}

#[test]
fn baked_clips_for_the_same_skeleton_are_not_baked_again() {
    let (folder, hero) = (Folder::new(), mannequin());
    let clips = folder.write("clips.anim", encode(&hero.clone().without_meshes()));
    let raw = anim_core::RawModel { clips: Vec::new(), ..anim_core::raw_mannequin() };
    let model = Loader::default().with(clips).bake(raw).unwrap();
    assert_eq!(encode(&model), encode(&hero));
}

#[test]
fn seams_are_closed_by_name() {
    let folder = Folder::new();
    let (hero, loader) =
        (folder.arm("hero.bvh", NAMES, 1.0), Loader::default().with(folder.arm("wave.bvh", NAMES, 1.0)));
    let is_closed = |loader: Loader| {
        Vec::from_iter(
            loader.load(&hero).unwrap().clips().iter().map(|clip| position(clip, "Forearm_End", 1.0).y < 1e-3),
        )
    };
    assert_eq!(is_closed(loader.clone().close_seam("wave")), [false, true]);
    assert_eq!(is_closed(loader.clone().close_seams()), [true, true]);
    let error = loader.close_seam("wav").load(&hero).unwrap_err().to_string();
    assert!(error.ends_with("cannot close a seam: there is no clip named `wav`; the nearest is `wave`"), "{error}");
}

#[test]
fn a_joint_map_can_be_utf_16() {
    let (folder, skeleton) = (Folder::new(), mannequin().skeleton().clone());
    let text: Vec<_> = "\u{feff}hand.L = hand.R\r\n".encode_utf16().flat_map(u16::to_le_bytes).collect();
    let map = anim_io::load_joint_map(folder.write("hero.map", text), &skeleton, &skeleton).unwrap();
    assert!(map.pairs().eq([(skeleton.joint("hand.L").unwrap(), skeleton.joint("hand.R").unwrap())]));
}
