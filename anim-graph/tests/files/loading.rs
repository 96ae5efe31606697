use anim_graph::glam::{BVec3, Vec3};

use super::*;

#[test]
fn a_file_gives_the_poses_of_the_same_graph_in_code() -> Outcome {
    let text = r#"(output: Layers(
        base: Blend(inputs: [Clip("Walk"), Play(clip: "Run", rate: 0.5)], delta: 0.3),
        layers: [(node: Clip("Wave"), mask: "*chest", weight: 0.6)],
    ))"#;
    let mut coded = Graph::new();
    let walk = coded.add(InterpolatorController::looping(MODEL.clip("Walk")?))?;
    let run = coded.add(InterpolatorController::looping(MODEL.clip("Run")?))?;
    coded[run].set_rate(0.5)?;
    let blend = coded.add(BlendController::new([walk, run]))?;
    coded[blend].set_delta(0.3);
    let wave = coded.add(InterpolatorController::looping(MODEL.clip("Wave")?))?;
    let top =
        coded.add(LayerController::new(blend, [Layer::over(wave).masked(&MODEL.mask("*chest")?).weighted(0.6)]))?;
    coded.add(SkinController::new(top, MODEL.skin(0)?))?;

    let mut written = load(text).graph().clone();
    written.advance(0.7)?;
    coded.advance(0.7)?;
    assert_eq!(palettes(&written), palettes(&coded));
    assert_eq!(written.state_hash(), coded.state_hash());
    Ok(())
}

#[test]
fn the_character_goes_at_the_speed_asked_for_and_jumps() -> Outcome {
    let mut hero = load(CHARACTER).graph().clone();
    let points = controller::<BlendSpaceController>(&hero, "gait").space().points().to_vec();
    points.iter().zip([0.0, 1.3, 3.5]).for_each(|(point, speed)| assert_near(point.x, speed, 0.1));
    hero.set_named("speed", points[1].x)?;
    hero.advance(2.0)?;
    assert_near(hero.root_motion().translation().z, 2.6, 0.1);

    hero.fire(hero.parameter("jump")?)?;
    hero.advance(0.9)?;
    assert_eq!(controller::<StateMachineController>(&hero, "legs").state(), "jump");
    hero.advance(0.1)?;
    assert_eq!(controller::<StateMachineController>(&hero, "legs").state(), "move");
    Ok(())
}

#[test]
fn clips_and_sockets_take_their_options() -> Outcome {
    let file = load(EVERY_NODE);
    let half = file.clip("half")?;
    let settings = ClipSettings {
        playback: Playback::PingPong,
        loop_start: Ticks::frames(1, 4),
        blend_duration: Ticks::frames(1, 2),
        is_blocking: true,
        ground_velocity: Vec3::Z * 2.0,
        velocity_scale: 1.5,
        ..ClipSettings::DEFAULT
    };
    assert_eq!((half.duration(), half.settings()), (Ticks::SECOND, &settings));
    let markers: Vec<_> = half.markers().map(|marker| Marker::clone(marker)).collect();
    let swing = Marker::range("swing", 0.2, 0.4)?.with("damage", 3.0).with("heavy", true).with("sound", "whoosh");
    assert_eq!(markers, [Marker::footfall("step", 1, 0.1)?, swing]);
    assert_eq!(file.clip("flinch")?.id(), MODEL.clip("Attack")?.additive()?.id());
    let jump = file.clip("Jump")?.settings();
    assert_eq!((jump.root_motion, jump.next.as_deref()), (Some(MODEL.joint("hips")?), Some("Idle")));
    assert_eq!(jump.root_axes, RootAxes { along: BVec3::new(false, true, false), yaw: None });

    // About X takes Y to Z, and then about Y takes that to X.
    let hat = file.socket("hat")?.offset().to_matrix();
    assert!(hat.transform_point(Vec3::Y).distance(Vec3::new(1.0, 0.2, 0.0)) < 1e-6);
    Ok(())
}

#[test]
fn settings_are_numbers_or_parameters() -> Outcome {
    let mut graph = load(EVERY_NODE).graph().clone();
    assert_eq!((seconds(&graph, "back"), seconds(&graph, "scrub"), seconds(&graph, "alias")), (0.8, 0.5, 0.5));
    assert_eq!(graph.rate(graph.find_any("row/Run")?)?, 2.0);
    assert_eq!(graph.weight(graph.find_any("back")?)?, 0.0);
    assert_eq!(controller::<LayerController>(&graph, "stack").mode(0), Some(LayerMode::Additive));

    graph.set_named("t", 0.75)?;
    graph.advance(0.1)?;
    assert_eq!(seconds(&graph, "scrub"), 1.5);
    assert_eq!(controller::<BlendSpaceController>(&graph, "plane").position().to_array(), [0.75, 0.5]);
    assert_eq!(controller::<StateMachineController>(&graph, "machine").state(), "b");
    assert!(palettes(&graph).iter().all(JointMatrix::is_finite));
    Ok(())
}

#[test]
fn the_grip_is_where_the_clip_has_the_hand() -> Outcome {
    let (file, aiming) = (load(CHARACTER), load(r#"(output: Clip("Aim"))"#));
    let mut hands = [JointMatrix::IDENTITY; 2];
    let joints = [MODEL.joint("hand.L")?, MODEL.joint("hand.R")?];
    Evaluator::new().joints_model(aiming.graph(), aiming.graph().find_any("output/Aim")?, &joints, &mut hands)?;
    assert!(file.socket("grip")?.matrix(&hands[1]).translation().distance(hands[0].translation()) < 1e-5);
    Ok(())
}

#[test]
fn files_as_people_save_them_give_the_same_graph() {
    for text in [CHARACTER, EVERY_NODE] {
        let forms = [
            format!("\u{feff}{text}"),
            text.replace('\n', "\r\n"),
            text.replace("    ", "\t"),
            format!("#![enable(implicit_some)]\n{text}// no line break"),
            text.replace(": ", ": /* \"(\" */ // , ]\n").replace(",\n", " /* ) */ // \"\n,\n"),
            text.replace("])", "],)").replace("\"]", "\",]").replace("\")", "\",)").replace("(0, 0,", "(0.0, 0e0,"),
            text.replace("\"Walk\"", "r#\"Walk\"#").replace("\"Run\"", "\"R\\u{75}n\""),
        ];
        for form in forms {
            assert_eq!(load(&form).graph().state_hash(), load(text).graph().state_hash(), "{form}");
        }
    }
}

#[test]
fn every_skin_is_an_output_and_a_model_with_none_still_plays() -> Outcome {
    for count in [0, 3] {
        let raw = raw_mannequin();
        let model = Model::new(RawModel { skins: vec![raw.skins[0].clone(); count], parts: Vec::new(), ..raw })?;
        let mut graph = GraphFile::new(r#"(output: Clip("Walk"))"#, &model)?.graph().clone();
        graph.advance(0.25)?;
        assert_eq!((graph.skins().count(), seconds(&graph, "output/Walk")), (count, 0.25));
        assert_eq!(graph.report().controllers.iter().find(|it| !it.clocks.is_empty()).map(|it| it.weight), Some(1.0));
    }
    Ok(())
}

#[test]
fn nodes_that_would_share_a_name_are_numbered() {
    let file = load(r#"(nodes: {"output/Walk 2": Pose}, output: Blend(inputs: [Clip("Walk"), Clip("Walk")]))"#);
    for name in ["output/Walk", "output/Walk 3"] {
        assert_eq!(controller::<InterpolatorController>(file.graph(), name).clip().name(), "Walk");
    }
}

#[test]
fn a_one_shot_that_a_blend_reverses_starts_at_its_end() -> Outcome {
    let mut graph = load(r#"(output: Blend(inputs: [Clip("Jump"), Clip("Attack")], rate: -1))"#).graph().clone();
    graph.advance(0.25)?;
    assert_near(seconds(&graph, "output/Jump"), 1.2 - 0.25, 1e-6);
    Ok(())
}
