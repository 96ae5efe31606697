use std::sync::Arc;

use anim_core::glam::{Vec3, vec3};
use anim_core::*;

use crate::fixtures::*;

#[track_caller]
fn assert_same_places(actual: &[Vec3], expected: &[Vec3], tolerance: f32) {
    assert_eq!(actual.len(), expected.len());
    actual.iter().zip(expected).for_each(|(&actual, &expected)| assert_near(actual, expected, tolerance));
}

fn pushing(vertex: u32, position: Vec3) -> MorphTarget {
    MorphTarget { deltas: vec![MorphDelta { vertex, position, ..MorphDelta::default() }] }
}

#[test]
fn what_did_not_change_is_shared() -> Result<(), EditError> {
    let hero = mannequin();
    let mut editor = hero.edit();
    let walk = editor.clip_mut("Walk")?;
    walk.markers.push(Marker::instant("step", 0.5)?.with("foot", "right"));
    walk.settings.next = Some("Run".into());
    let edited = editor.finish()?;

    assert!(Arc::ptr_eq(edited.clip("Run")?, hero.clip("Run")?));
    assert!(Arc::ptr_eq(&edited.parts()[0].mesh, &hero.parts()[0].mesh));
    assert_eq!(edited.skins()[0].id(), hero.skins()[0].id());
    assert_eq!(posed(&edited, "Walk", 0.31), posed(&hero, "Walk", 0.31));
    let walk = edited.clip("Walk")?;
    assert!(walk.markers().any(|marker| marker.text("foot") == Some("right")));
    assert_eq!(walk.settings().next.as_deref(), Some("Run"));

    editor.clip_mut("Walk")?.settings.next = Some("Fly".into());
    assert_says(editor.finish(), "there is no clip named `Fly`");
    Ok(())
}

#[test]
fn a_new_joint_and_curve_leave_every_clip_as_it_was() -> Result<(), EditError> {
    let hero = mannequin();
    for mut editor in [hero.edit(), raw_mannequin().edit()?] {
        editor.clip_mut("Run")?.settings.root_motion = Some(hero.joint("spine")?);
        editor.add_joint("pet", "root", at(1.0, 0.0, 0.0))?;
        editor.set_curve("Walk", "loudness", linear([(0.0, 0.0), (1.0, 8.0)]))?;
        editor.set_curve("Walk", "loudness", linear([(0.0, 0.0), (1.0, 2.0)]))?;
        let edited = editor.finish()?;

        assert_ne!(edited.joint("spine")?, hero.joint("spine")?);
        assert_eq!(edited.clip("Run")?.settings().root_motion, Some(edited.joint("spine")?));
        let loudness = |clip| sample(edited.clip(clip).unwrap(), seconds(0.25)).curves()[1];
        assert!((loudness("Walk") - 0.5).abs() < 1e-3 && loudness("Run") == 0.0);
        assert!(edited.skins()[0].has_bounds());
        for (clip, step) in hero.clips().iter().flat_map(|clip| (0..20).map(move |step| (clip.name(), step))) {
            let [new, old] = [&edited, &hero].map(|model| posed(model, clip, f64::from(step) * 0.0437));
            assert_same_places(&new[0], &old[0], 0.25 * hero.tolerance().distance());
        }
    }
    Ok(())
}

#[test]
fn a_model_without_meshes_keeps_its_bounds_when_it_gains_a_joint() -> Result<(), EditError> {
    let hero = mannequin();
    let mut editor = hero.clone().without_meshes().edit();
    editor.add_joint("pet", "root", Transform::IDENTITY)?;
    let edited = editor.finish()?;
    let [before, after] = [&hero, &edited].map(|model| {
        let (skin, pose) = (&model.skins()[0], sample(model.clip("Run").unwrap(), seconds(0.2)));
        skin.bounds(&palette(Kernels::detect(), skin, &pose), pose.curves())
    });
    assert_near(after.min, before.min, 1e-3);
    assert_near(after.max, before.max, 1e-3);
    Ok(())
}

#[test]
fn weights_are_set_by_joint_name() -> Result<(), EditError> {
    let mut editor = arm();
    let sleeve = editor.add_part("shoulder", square())?;
    editor.mesh_mut(sleeve)?.positions[1] = vec3(3.0, 0.0, 0.0);
    editor.mesh_mut(sleeve)?.positions[2] = vec3(3.0, 1.0, 0.0);
    editor.set_weights(sleeve, 1, [("elbow", 1.0)])?;
    editor.set_weights(sleeve, 2, [("elbow", 3.0), ("shoulder", 1.0)])?;
    assert_eq!(editor.weights(sleeve, 1)?, [(editor.skeleton().joint("elbow")?, 1.0)]);

    let model = editor.finish()?;
    assert_same_places(&posed(&model, "Bend", 0.0)[0], model.parts()[0].mesh.positions(), 1e-3);
    // The elbow alone would take (3, 1) to (1, 1).
    assert_same_places(
        &posed(&model, "Bend", 1.0)[0],
        &[Vec3::ZERO, vec3(2.0, 1.0, 0.0), vec3(1.5, 1.0, 0.0), Vec3::Y],
        1e-3,
    );
    assert_eq!(model.skins().len(), 1);
    Ok(())
}

/// A square on each joint, sharing a skin as the rigid parts of a file do.
fn armour() -> Model {
    let mut raw = arm().finish().unwrap().to_raw();
    raw.skins
        .push(Skin::new(&raw.skeleton, raw.skeleton.joints().map(|joint| (joint, JointMatrix::IDENTITY))).unwrap());
    let plate = |node: Joint| Part { node, first_slot: node.index(), ..part(&raw.skins[0], square()) };
    raw.parts = raw.skeleton.joints().map(plate).collect();
    Model::new(raw).unwrap()
}

#[test]
fn a_rigid_part_gains_weights_in_its_own_space() -> Result<(), EditError> {
    let mut editor = armour().edit();
    editor.set_weights(0, 1, [("elbow", 1.0)])?;
    editor.set_weights(1, 2, [("shoulder", 1.0)])?;
    let parts = posed(&editor.finish()?, "Bend", 1.0);
    assert_same_places(&parts[0][1..3], &[vec3(2.0, -1.0, 0.0), vec3(1.0, 1.0, 0.0)], 1e-3);
    assert_same_places(&parts[1][1..3], &[vec3(2.0, 1.0, 0.0), vec3(3.0, 1.0, 0.0)], 1e-3);
    Ok(())
}

#[test]
fn merged_parts_move_and_morph_as_they_did() -> Result<(), EditError> {
    let mut editor = armour().edit();
    editor.add_morph_target(1, "dent", pushing(1, Vec3::X))?;
    editor.add_morph_target(0, "bulge", pushing(1, Vec3::Z))?;
    editor.add_morph_target(1, "tear", pushing(3, Vec3::Z))?;
    for (curve, weight) in [("dent", 1.0), ("bulge", 0.5), ("tear", 2.0)] {
        editor.set_curve("Bend", curve, held(weight))?;
    }
    editor.merge_parts(0, 1)?;
    let model = editor.finish()?;

    assert_eq!((model.parts().len(), model.parts()[0].mesh.positions()[5]), (1, vec3(3.0, 0.0, 0.0)));
    let upper = [Vec3::ZERO, vec3(1.0, 0.0, 0.5), vec3(1.0, 1.0, 0.0), Vec3::Y];
    let lower = [vec3(2.0, 0.0, 0.0), vec3(2.0, 2.0, 0.0), vec3(1.0, 1.0, 0.0), vec3(1.0, 0.0, 2.0)];
    assert_same_places(&posed(&model, "Bend", 1.0)[0], &[upper, lower].concat(), 2e-3);
    Ok(())
}

#[test]
fn a_surface_is_copied_from_a_model_whose_joints_are_numbered_otherwise() -> Result<(), EditError> {
    let hero = mannequin();
    let mut editor = hero.edit();
    editor.add_joint("pet", "root", Transform::IDENTITY)?;
    let copy = editor.copy_part(&hero, 0)?;
    let patch = editor.add_surface(0, square())?;
    editor.set_weights(patch, 0, [("pet", 1.0)])?;
    let model = editor.finish()?;
    let parts = posed(&model, "Idle", 1.3);
    assert_eq!(parts[copy], parts[0]);
    assert_eq!(
        model.parts().iter().map(|part| (part.skin, part.surface)).collect::<Vec<_>>(),
        [(0, 0), (0, 1), (0, 2)]
    );

    editor.merge_parts(patch, copy)?;
    editor.remove_part(0)?;
    assert_same_places(&posed(&editor.finish()?, "Idle", 1.3)[0], &[&*parts[patch], &parts[0]].concat(), 1e-3);
    Ok(())
}

#[test]
fn a_copied_surface_brings_its_curves() -> Result<(), EditError> {
    let mut donor = armour().edit();
    donor.add_morph_target(1, "dent", pushing(1, Vec3::X))?;
    let mut editor = arm();
    editor.add_curve("other", 5.0)?;
    editor.copy_part(&donor.finish()?, 1)?;
    editor.set_curve("Bend", "dent", held(1.0))?;
    assert_near(posed(&editor.finish()?, "Bend", 1.0)[0][1], [2.0, 2.0, 0.0], 2e-3);
    Ok(())
}

#[test]
fn bad_edits_are_refused_and_change_nothing() -> Result<(), EditError> {
    let mut editor = armour().edit();
    editor.add_joint("hidden", "elbow", scaled(Vec3::ZERO))?;
    let before = format!("{editor:?}");
    let mut weighted = square();
    weighted.set_influences(0, &[Influence { slot: 7, weight: 1.0 }]).unwrap();

    assert_says(editor.set_weights(0, 0, [("elbow", 0.5), ("wrist", 0.5)]), "there is no joint named `wrist`");
    assert_says(editor.set_weights(0, 0, [("elbow", f32::NAN)]), "the mesh of part 0: vertex 0 has the weight NaN");
    assert_says(editor.set_weights(0, 4, [("elbow", 1.0)]), "there is no vertex 4");
    assert_says(editor.set_weights(2, 0, [("elbow", 1.0)]), "there is no part 2: there are 2");
    assert_says(editor.set_weights(0, 0, [("hidden", 1.0)]), "joint `hidden` is scaled to nothing");
    assert_says(editor.add_surface(0, weighted.clone()), "needs 8 joints in its skin");
    assert_says(editor.add_part("elbow", weighted.clone()), "there is no slot 7");
    assert_says(editor.add_part("elbow", RawMesh { triangles: vec![[0, 1, 4]], ..square() }), "uses vertex 4");
    assert_says(editor.add_morph_target(0, "dent", pushing(4, Vec3::X)), "a change to vertex 4");
    assert_says(editor.copy_part(&mannequin(), 0), "there is no joint named");
    assert_says(editor.merge_parts(1, 1), "cannot be merged into itself");
    assert_says(editor.add_joint("hand", "elbow", at(f32::NAN, 0.0, 0.0)), "not finite");
    assert_says(editor.add_curve("glow", f32::NAN), "not finite");
    assert_says(editor.set_curve("Bent", "glow", held(1.0)), "the nearest is `Bend`");
    assert_says(editor.set_skeleton(&chain([Transform::IDENTITY])), "the new skeleton lacks the joint `elbow`");
    assert_eq!(format!("{editor:?}"), before);

    *editor.mesh_mut(1)? = weighted;
    assert_says(editor.finish(), "needs 9 joints in its skin");
    assert_says(editor.merge_parts(0, 1), "needs 9 joints in its skin");
    editor.mesh_mut(1)?.positions[3].x = f32::NAN;
    assert_says(editor.finish(), "the mesh of part 1: entry 3 of the positions is not finite");
    Ok(())
}
