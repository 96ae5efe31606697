//! What all four controllers have in common: weights, errors, saving and rewinding.

use anim_graph::glam::{Quat, Vec3, vec3};
use anim_graph::*;

use crate::rig::*;
use crate::support::*;

struct Whole {
    rig: Subject,
    feet: Handle<FeetController>,
    look: Handle<LookAtController>,
    hand: Handle<TwoBoneController>,
    bend: Handle<ChainController>,
}

fn whole() -> Outcome<Whole> {
    let mut rig = person();
    let [neck, head, shoulder, right] = rig.joints(["neck", "head", "shoulder.R", "hand.R"]);
    let feet = rig.stack(FeetController::new, legs(&rig));
    let look =
        rig.stack(LookAtController::new, Gaze::new(&rig.skeleton, &[(neck, 1.0), (head, 2.0)], Vec3::Z, Vec3::Y)?);
    let bend = rig.stack(ChainController::new, Chain::new(&rig.skeleton, shoulder, right)?);
    let hand = rig.stack(TwoBoneController::new, rig.limb(["upper_arm.L", "forearm.L", "hand.L"], Vec3::NEG_Z));
    rig.graph[feet].set_ground(0, Ground { point: Vec3::Y * -0.1, normal: vec3(0.1, 1.0, 0.2) })?;
    rig.graph[look].set_target(Target::world(vec3(2.0, 2.0, 3.0)))?;
    rig.graph[look].set_world(at(0.5, 0.0, 0.0).to_matrix())?;
    rig.graph[bend].set_target(Target::model(vec3(0.0, 1.1, 0.3)))?;
    rig.graph[hand].set_target(Target::socket(Socket::new(right, at(0.05, 0.0, 0.0))?))?;
    rig.graph[hand].set_pole(Target::model(vec3(1.0, 0.0, 0.0)))?;
    Ok(Whole { rig, feet, look, hand, bend })
}

#[test]
fn weights_lead_from_the_input_to_the_solution_in_small_steps() -> Outcome {
    let Whole { rig: Subject { mut graph, input, .. }, feet, look, hand, bend } = whole()?;
    for [before, handle] in [input.any(), feet.any(), look.any(), bend.any(), hand.any()].array_windows() {
        let (solved, mut path) = (locals(&graph, *handle), Vec::new());
        for weight in (0..=100).map(|step| step as f32 / 100.0) {
            match *handle {
                it if it == feet.any() => graph[feet].set_weight(weight),
                it if it == look.any() => graph[look].set_weight(weight),
                it if it == bend.any() => graph[bend].set_weight(weight),
                _ => graph[hand].set_weight(weight),
            }
            path.push(locals(&graph, *handle));
        }
        assert_eq!([&path[0], &path[100]], [&locals(&graph, *before), &solved]);
        assert_ne!(path[0], solved);
        for (a, b) in path.array_windows().flat_map(|[a, b]| a.iter().zip(b)) {
            assert!(a.to_matrix().to_mat4().abs_diff_eq(b.to_matrix().to_mat4(), 0.03), "{a:?} jumps to {b:?}");
        }
    }
    Ok(())
}

#[test]
fn an_arm_with_a_pole_does_not_spin_as_it_straightens() -> Outcome {
    let Whole { mut rig, hand, .. } = whole()?;
    let (shoulder, mut sides) = (rig.position("upper_arm.L"), Vec::new());
    rig.graph[hand].set_pole(Target::model(shoulder + Vec3::X))?;
    // The arm is 0.514 long.
    for millimetres in 480..540 {
        rig.graph[hand].set_target(Target::model(shoulder + Vec3::Z * millimetres as f32 / 1000.0))?;
        sides.push(rig.axis("upper_arm.L", Vec3::X));
    }
    assert!(sides.array_windows().all(|[a, b]| a.distance(*b) < 0.07));
    Ok(())
}

#[test]
fn bad_values_are_named_and_change_nothing() -> Outcome {
    let Whole { rig: Subject { mut graph, skeleton, .. }, feet, look, hand, bend } = whole()?;
    let (before, ground) = (graph.state_hash(), Ground { point: Vec3::ZERO, normal: Vec3::Y });
    let stranger = chain((0..99).map(|_| ("", Transform::IDENTITY))).joints().last().unwrap();
    let refusals = [
        (graph[look].set_target(Target::world(Vec3::NAN)), "position must be finite"),
        (graph[hand].set_pole(Target::model(Vec3::INFINITY)), "position must be finite"),
        (graph[hand].set_target(Target::model(Vec3::X).turned(Quat::from_array([0.0; 4]))), "rotation must be"),
        (graph[bend].set_target(Target::socket(stranger)), "no joint 98"),
        (graph[bend].set_world(scaled(Vec3::ZERO).to_matrix()), "flattens"),
        (graph[feet].set_world(at(f32::NAN, 0.0, 0.0).to_matrix()), "not finite"),
        (graph[feet].set_ground(0, Ground { normal: Vec3::ZERO, ..ground }), "normal must be"),
        (graph[feet].set_ground(0, Ground { point: Vec3::NAN, ..ground }), "point must be"),
        (graph[feet].set_ground(2, ground), "no foot 2, only 2"),
        (graph[feet].set_easing(-1.0), "easing must be"),
    ];
    for (result, cause) in refusals {
        assert!(result.as_ref().is_err_and(|error| error.to_string().contains(cause)), "{result:?} lacks {cause}");
    }
    assert_eq!(graph.state_hash(), before);

    let rig = Subject::new(&skeleton);
    let (leg, [hips, head]) = (rig.joints(["thigh.L", "shin.L", "foot.L"]), rig.joints(["hips", "head"]));
    let limb = Limb::new(&skeleton, leg, Vec3::Z)?;
    let gaze = Gaze::new(&skeleton, &[(head, 1.0)], Vec3::Z, Vec3::Y)?;
    let refusals = [
        (Limb::new(&skeleton, [leg[0], leg[1], head], Vec3::Z).err(), "`head` is not beneath `shin.L`"),
        (Limb::new(&skeleton, leg, Vec3::Y).err(), "not along it"),
        (Chain::new(&skeleton, head, hips).err(), "`hips` is not beneath `head`"),
        (Chain::through(&skeleton, &[head]).err(), "two or more"),
        (Gaze::new(&skeleton, &[(head, f32::NAN)], Vec3::Z, Vec3::Y).err(), "share"),
        (gaze.with_limits(GazeLimits { yaw: 80.0, ..GazeLimits::HEAD }).err(), "radians"),
        (Feet::new(&skeleton, hips, &[limb.clone(), limb.clone()], Vec3::Y).err(), "part of the leg"),
        (Feet::new(&skeleton, head, &[limb], Vec3::Y).err(), "`thigh.L` is not beneath `head`"),
        (Socket::new(head, at(f32::NAN, 0.0, 0.0)).err(), "offset must be finite"),
    ];
    for (error, cause) in refusals {
        assert!(error.as_ref().is_some_and(|error| error.to_string().contains(cause)), "{error:?} lacks {cause}");
    }
    Ok(())
}

#[test]
fn a_saved_graph_loads_as_it_was_and_a_damaged_one_is_refused() -> Outcome {
    let (Whole { rig, .. }, mut assets) = (whole()?, Assets::new());
    assets.add(&rig.skeleton);
    let saved = serde_json::to_string(&rig.graph)?;
    let load = |text: &str| Graph::load(&mut serde_json::Deserializer::from_str(text), &assets);
    let loaded = load(&saved)?;
    assert_eq!((loaded.state_hash(), locals(&loaded, rig.top)), (rig.graph.state_hash(), rig.locals()));

    for (from, to, cause) in [
        (r#""hips":1"#, r#""hips":999"#, "no joint 999"),
        (r#"{"Joint":"#, r#"{"Joint":9"#, "no joint 9"),
        (r#"null],"easing""#, r#"null,null],"easing""#, "one for each foot"),
        (r#""hold":1.0"#, r#""hold":7.0"#, "a foot's ground"),
    ] {
        let error = load(&saved.replace(from, to)).expect_err(from).to_string();
        assert!(error.contains(cause), "{error} lacks {cause}");
    }
    Ok(())
}

#[test]
fn a_frame_and_a_rewind_allocate_nothing_and_replay_to_the_bit() -> Outcome {
    let Whole { rig: Subject { mut graph, top, .. }, feet, look, hand, .. } = whole()?;
    let (start, mut evaluator) = (graph.clone(), Evaluator::new());
    let mut replay = || {
        graph.clone_from(&start);
        assert_eq!(graph.state_hash(), start.state_hash());
        graph[feet].set_ground(0, Ground { point: Vec3::Y * 0.2, normal: Vec3::Y }).unwrap();
        graph[look].set_target(Target::model(Vec3::X)).unwrap();
        graph[hand].set_weight(0.5);
        graph.advance(0.02).unwrap();
        (graph.state_hash(), evaluator.pose(&graph, top).unwrap().content_id())
    };
    let first = replay();
    assert_ne!(first.0, start.state_hash());
    assert_eq!(allocation_counter::measure(|| assert_eq!(replay(), first)).count_total, 0);
    Ok(())
}
