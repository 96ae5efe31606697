use anim_graph::glam::Vec3;

use super::*;

/// The character while it inertializes into a jump and fades into an attack, looks about and stands on a step.
fn busy(file: &GraphFile) -> Outcome<Graph> {
    let mut hero = file.graph().clone();
    [("speed", 2.0), ("aim", 0.7), ("grip", 0.4)].into_iter().try_for_each(|(name, it)| hero.set_named(name, it))?;
    let (look, feet) = (hero.find::<LookAtController>("look")?, hero.find::<FeetController>("feet")?);
    hero[look].set_target(Target::world(Vec3::new(3.0, 1.0, 2.0)))?;
    hero[look].set_world(Transform::from_translation(Vec3::X).to_matrix())?;
    hero[look].set_weight(0.8);
    hero[feet].set_ground(1, Ground { point: Vec3::Y * 0.1, normal: Vec3::Y })?;
    hero.advance(0.6)?;
    ["jump", "attack"].into_iter().try_for_each(|name| hero.set_named(name, Trigger::Set))?;
    hero.advance(0.05)?;
    Ok(hero)
}

fn reload(file: &mut GraphFile, graph: &mut Graph, text: &str) {
    file.reload(text, &MODEL).unwrap_or_else(|error| panic!("{error}"));
    file.update(graph);
}

#[test]
fn reloading_the_same_text_at_every_frame_changes_nothing() -> Outcome {
    let random = &mut fastrand::Rng::with_seed(7);
    for text in [CHARACTER, EVERY_NODE] {
        let mut file = load(text);
        let mut hero = if text == CHARACTER { busy(&file)? } else { file.graph().clone() };
        let mut twin = hero.clone();
        file.reload(text, &MODEL)?;
        for _ in 0..300 {
            for (name, value) in file.graph().parameters() {
                let value = match value {
                    _ if random.u8(..15) > 0 => continue,
                    Value::Float(_) => Value::Float(random.f32() * 2.0),
                    Value::Bool(_) => Value::Bool(random.bool()),
                    Value::Integer(_) => Value::Integer(random.i32(0..3)),
                    Value::Trigger(_) => Trigger::Set.into(),
                };
                [&mut hero, &mut twin].into_iter().try_for_each(|graph| graph.set_named(name, value))?;
            }
            file.update(&mut hero);
            assert_eq!(hero.state_hash(), twin.state_hash(), "{}\n{}", hero.report(), twin.report());
            assert_eq!(hero.advance(0.03)?, twin.advance(0.03)?);
            assert_eq!(hero.root_motion(), twin.root_motion());
            assert!(palettes(&hero) == palettes(&twin), "{}\n{}", hero.report(), twin.report());
        }
    }
    Ok(())
}

#[test]
fn edits_that_mean_the_same_do_not_move_the_character() -> Outcome {
    for (from, to) in [
        (r#"{"move": "gait", "jump": Clip("Jump")}"#, r#"{"new": Pose, "jump": Clip("Jump"), "move": "gait"}"#),
        (r#"{"aim": Clip("Aim"), "attack": Clip("Attack")}"#, r#"{"attack": Clip("Attack"), "aim": Clip("Aim")}"#),
        (r#"Clip("Jump")"#, r#"Blend(inputs: [Reference(Clip("Jump"))])"#),
        ("layers: [", r#"layers: [(node: Clip("Wave"), weight: 0), "#),
        (r#""legs""#, r#""lower body""#),
        (r#""speed": Float(0),"#, r#""new": Bool(true), "speed": Float(3),"#),
    ] {
        let mut file = load(CHARACTER);
        let (mut hero, mut twin) = (busy(&file)?, busy(&file)?);
        reload(&mut file, &mut hero, &edited(CHARACTER, from, to));
        for _ in 0..30 {
            for (mine, theirs) in palettes(&hero).iter().zip(palettes(&twin)) {
                assert!(mine.translation().distance(theirs.translation()) < 1e-5, "{to}");
            }
            assert_eq!(
                hero.advance(0.05)?.iter().filter(is_of_state).count(),
                twin.advance(0.05)?.iter().filter(is_of_state).count()
            );
        }
    }
    Ok(())
}

fn is_of_state(event: &&Event) -> bool {
    matches!(event.kind, EventKind::StateEntered(_) | EventKind::StateExited(_))
}

#[test]
fn the_file_wins_where_it_has_changed_and_the_game_elsewhere() -> Outcome {
    let text = r#"(
        parameters: {"p": Float(0.5), "q": Float(1)},
        nodes: {"a": Play(clip: "Walk", rate: 2), "b": Clip("Run"), "mix": Blend(inputs: ["a", "b"], delta: "p")},
        output: LookAt(input: "mix", gaze: (joints: {"head": 1}), target: Model(0, 0, 1), weight: 0.1),
    )"#;
    let mut file = load(text);
    let mut graph = file.graph().clone();
    let (a, b, look) = (graph.find_any("a")?, graph.find_any("b")?, graph.find::<LookAtController>("output/LookAt")?);
    graph.advance(0.25)?;
    graph.set_rate(b, 3.0)?;
    graph[look].set_weight(0.9);
    graph.set_named("p", 0.8)?;

    // The character misses the first of these.
    file.reload(&edited(text, "rate: 2", "rate: 4"), &MODEL)?;
    let changes =
        [(", rate: 2", ""), (r#"delta: "p""#, "delta: 0.5"), ("0, 0, 1", "1, 0, 0"), ("Float(1)", "Integer(7)")];
    reload(
        &mut file,
        &mut graph,
        &changes.iter().fold(text.into(), |text: String, (from, to)| edited(&text, from, to)),
    );
    assert_eq!((graph.rate(a)?, graph.rate(b)?, seconds(&graph, "a")), (1.0, 3.0, 0.5));
    assert_eq!((graph[look].weight(), graph[look].target()), (0.9, Some(Target::model(Vec3::X))));
    assert_eq!(controller::<BlendController>(&graph, "mix").delta(), 0.5);
    assert_eq!(graph.parameters().collect::<Vec<_>>(), [("p", Value::Float(0.8)), ("q", Value::Integer(7))]);
    Ok(())
}

#[test]
fn a_clip_of_another_length_is_as_far_through() -> Outcome {
    let mut file = load(r#"(nodes: {"a": Clip("Walk")}, output: "a")"#);
    let mut graph = file.graph().clone();
    graph.advance(0.75)?;
    reload(&mut file, &mut graph, r#"(nodes: {"a": Clip("Idle")}, output: "a")"#);
    assert_eq!(seconds(&graph, "a"), 3.0);
    Ok(())
}

#[test]
fn a_state_that_is_gone_gives_way_to_the_entry_and_its_ranges_end() -> Outcome {
    let mut file = load(
        r#"(clips: {"Wave": (markers: [(name: "hello", at: 0.1, until: 1.9)])}, output: StateMachine(
            states: {"jump": Clip("Jump"), "wave": Clip("Wave")},
            transitions: [(from: "jump", to: "wave", after: Fraction(1))]))"#,
    );
    let mut graph = file.graph().clone();
    graph.advance(2.0)?;
    reload(&mut file, &mut graph, r#"(output: StateMachine(states: {"jump": Clip("Jump")}))"#);
    let kinds: Vec<_> = graph.advance(0.1)?.iter().map(|event| event.kind.clone()).collect();
    assert!(kinds.contains(&EventKind::StateEntered("jump".into())), "{kinds:?}");
    assert!(kinds.contains(&EventKind::RangeEnded(Marker::range("hello", 0.1, 1.9)?.into())), "{kinds:?}");
    assert_eq!(seconds(&graph, "output/StateMachine/jump/Jump"), 0.1);
    Ok(())
}

#[test]
fn a_failed_reload_changes_nothing() -> Outcome {
    let mut file = load(CHARACTER);
    let mut hero = busy(&file)?;
    let before = (file.graph().state_hash(), hero.state_hash());
    file.reload(&edited(CHARACTER, r#"output: "hold""#, r#"output: "hodl""#), &MODEL).unwrap_err();
    file.update(&mut hero);
    assert_eq!((file.graph().state_hash(), hero.state_hash()), before);
    Ok(())
}

#[test]
fn a_crowd_shares_the_new_clips_and_its_handles_go_on_working() -> Outcome {
    let (mut file, mut crowd) = (load(CHARACTER), Crowd::new());
    let (walk, legs) = (file.graph().find::<InterpolatorController>("gait/Walk")?, file.graph().find_any("legs")?);
    let (gone, hero) = (file.graph().find_any("look")?, busy(&file)?);
    let old = crowd.spawn(hero.clone());
    crowd.spawn(hero);
    crowd.evaluate();

    let text = edited(CHARACTER, r#""Walk": (measure"#, r#""Walk": (range: (0, 0.9), measure"#);
    let text = edited(&text, r#"LookAt(input: "feet", gaze: (joints: {"neck": 1, "head": 2}))"#, r#""feet""#);
    file.reload(&edited(&text, "nodes: {", r#"nodes: {"first": Clip("Wave"),"#), &MODEL)?;
    crowd.iter_mut().for_each(|character| file.update(character));
    crowd.spawn(file.graph().clone());
    for character in crowd.iter() {
        assert!(std::sync::Arc::ptr_eq(character[walk].clip(), file.clip("Walk")?));
        assert_eq!((character.name(legs)?, character.contains(gone)), (Some("legs"), false));
    }
    let expected = palettes(crowd.get(old)?);
    assert_eq!(crowd.palettes(old)?, expected);
    Ok(())
}

#[test]
fn a_fade_goes_on_with_the_new_clips() -> Outcome {
    let text = r#"(nodes: {"deck": Fade(play: "Idle")}, output: "deck")"#;
    let mut file = load(text);
    let mut graph = file.graph().clone();
    let deck = graph.find::<FadeController>("deck")?;
    graph[deck].fade_to("Walk")?;
    graph.advance(0.1)?;
    reload(&mut file, &mut graph, &edited(text, "nodes", r#"clips: {"Walk": (range: (0, 0.5))}, nodes"#));
    let players: Vec<_> = graph[deck].players().map(|(it, weight)| (it.time().seconds(), weight)).collect();
    assert_eq!(players, [(0.1, 0.5), (0.05, 0.5)]);
    Ok(())
}

#[test]
fn a_curve_keeps_the_value_that_the_game_set_until_the_file_changes_it() -> Outcome {
    let text = r#"(output: Curves(input: Pose, values: {"breath": 0.25}))"#;
    let (mut file, breath) = (load(text), MODEL.skeleton().curve("breath")?);
    let mut graph = file.graph().clone();
    let face = graph.find::<CurveController>("output/Curves")?;
    graph[face].set("breath", 1.0)?;
    reload(&mut file, &mut graph, text);
    assert_eq!(graph[face].value(breath), Some(1.0));
    reload(&mut file, &mut graph, &edited(text, "0.25", "0.5"));
    assert_eq!(graph[face].value(breath), Some(0.5));
    Ok(())
}

#[test]
fn root_motion_sync_and_handovers_stay_as_the_game_set_them_until_the_file_changes_them() -> Outcome {
    let text = r#"(
        clips: {"Walk": (ground_velocity: (0, 0, 2))},
        nodes: {"gait": Blend(inputs: [Clip("Walk"), Clip("Run")]), "pick": Selector(inputs: ["gait", Pose])},
        output: "pick",
    )"#;
    let mut file = load(text);
    let mut graph = file.graph().clone();
    let (gait, pick) = (graph.find_any("gait")?, graph.find::<SelectorController>("pick")?);
    graph.track_root_motion(gait)?;
    graph.set_sync(gait, SyncMode::Phase)?;
    graph[pick].set_handover(Handover::Fade(0.5), SyncMode::Off)?;
    let settings = |graph: &Graph| (graph.root_motion_source(), graph.sync(gait).unwrap(), graph[pick].handover().0);
    reload(&mut file, &mut graph, text);
    assert_eq!(settings(&graph), (Some(gait), SyncMode::Phase, Handover::Fade(0.5)));
    graph.advance(0.25)?;
    assert_near(graph.root_motion().translation().z, 0.5, 1e-4);

    let text = edited(&edited(text, "Blend(", "Blend(sync: Footfalls, "), "Selector(", "Selector(by: Fade(1), ");
    let text = edited(&text, "output", "root_motion: true, output");
    reload(&mut file, &mut graph, &text);
    assert_eq!(settings(&graph), (Some(pick.any()), SyncMode::Footfalls, Handover::Fade(1.0)));
    graph.stop_tracking_root_motion();
    reload(&mut file, &mut graph, &text);
    assert_eq!(graph.root_motion_source(), None);
    Ok(())
}
