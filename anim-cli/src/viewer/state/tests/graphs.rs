use anim_graph::Trigger;

use super::*;

#[test]
fn parameters_steer_a_graph_and_its_history_can_be_scrubbed_and_rewritten() {
    let mut desk = Desk::with("hero.ron", CHARACTER);
    desk.set("speed", 2.0);
    desk.wait(500);
    desk.set("jump", Trigger::Set);
    desk.wait(400);
    assert_eq!(desk.weights(at(600)), ["Idle 0.00", "Jump 0.50", "Walk 0.50"]);
    assert_eq!(desk.player().sheet().marks[0], sheet::Mark { name: "step".into(), span: at(250)..at(250) });
    assert!(desk.log().contains(&"0.50 state entered: jump".into()));

    desk.act(Action::Seek(at(300)));
    assert!(desk.milliseconds() == 300.0 && desk.travel().abs_diff_eq(0.6 * Vec3::Z, 1e-4));
    desk.act(Action::TogglePlaying);
    desk.wait(500);
    assert_eq!(desk.weights(at(600)), ["Idle 0.00", "Walk 1.00"]);
    assert_eq!(desk.log(), ["0.00 state entered: move", "0.25 marker: step"]);
}

#[test]
fn the_history_keeps_only_the_last_eight_seconds() {
    let mut desk = Desk::with("hero.ron", CHARACTER);
    desk.wait(10_000);
    desk.act(Action::Seek(Ticks::ZERO));
    assert_eq!((desk.milliseconds(), desk.player().sheet().span.clone()), (2000.0, at(2000)..at(10_000)));
}

#[test]
fn sliders_reach_as_far_as_the_graph_uses_their_parameters() {
    assert_eq!(Desk::with("hero.ron", CHARACTER).viewer.show.ranges, [0.0..=2.0, 0.0..=1.0, 0.0..=6.0, 0.0..=7.0]);
}

#[test]
fn a_timeline_shows_its_tracks_and_is_scrubbed_ahead() {
    let tracks = r#"[(clip: "Idle", weights: [(0, 1), (4, 0)]), (clip: "Attack", start: 2)]"#;
    let mut desk = Desk::with("scene.ron", &format!("(output: Timeline(tracks: {tracks}))"));
    desk.act(Action::Seek(at(2500)));
    assert_eq!(desk.milliseconds(), 2500.0);
    assert_eq!(desk.weights(at(1001)), ["Idle 0.75", "Attack 0.00"]);
    assert_eq!(desk.weights(at(2401)), ["Idle 0.40", "Attack 1.00"]);
    assert_eq!(desk.player().sheet().marks[0].span.start, at(2300));
}

#[test]
fn the_diagram_lights_the_path_that_counts() {
    let mut desk = Desk::with("hero.ron", CHARACTER);
    desk.set("speed", 0.5);
    desk.wait(50);
    let Show { diagram, player, .. } = &desk.viewer.show;
    let activity = diagram.activity(&player.actor.graph);
    let wire = |wire: &diagram::Wire| {
        let Node { title, column, row, .. } = &diagram.nodes[wire.from];
        (title.as_str(), *column, *row, wire.weight(&activity))
    };
    let expected = [("Idle", 2, 0.0, 0.75), ("Walk", 2, 1.0, 0.25), ("gait", 1, 0.5, 1.0), ("Jump", 1, 2.0, 0.0)];
    assert_eq!(diagram.wires.iter().map(wire).collect::<Vec<_>>(), expected);
}

#[test]
fn boxes_never_overlap_and_wires_run_rightwards_however_nodes_are_shared() {
    let (mut desk, mut random) = (Desk::new(), fastrand::Rng::with_seed(5));
    for round in 0..20 {
        let blend = |node: usize| {
            let inputs: Vec<_> = (0..3).map(|_| random.usize(..node).to_string()).collect();
            format!(r#""{node}": Blend(inputs: {inputs:?}),"#).replace(r#""0""#, r#"Clip("Idle")"#)
        };
        let text = format!(r#"(nodes: {{{}}}, output: "11")"#, (1..12).map(blend).collect::<String>());
        desk.act(Action::Open(vec![desk.write(&format!("{round}.ron"), &text)]));
        let Diagram { nodes, wires, .. } = &desk.viewer.show.diagram;
        assert!(nodes.len() > 3 && wires.iter().all(|wire| nodes[wire.from].column > nodes[wire.to].column));
        for (index, node) in nodes.iter().enumerate() {
            assert!(nodes[..index].iter().all(|it| it.column != node.column || (it.row - node.row).abs() >= 1.0));
        }
    }
}

#[test]
fn a_crowd_is_out_of_step_takes_the_parameters_and_outlasts_a_change_of_clip() {
    let mut desk = Desk::with("hero.ron", CHARACTER);
    desk.act(Action::SetCrowd(50));
    desk.act(Action::SetCrowd(3));
    desk.set("speed", 1.5);
    let cast = &desk.viewer.show.cast;
    let [first, second] = [1, 2].map(|member| &cast.crowd[cast.members[member]]);
    assert_eq!([first, second].map(|copy| copy.parameters().next().unwrap().1), [Value::Float(1.5); 2]);
    assert_ne!(first.state_hash(), second.state_hash());
    desk.choose("Wave");
    assert_eq!(desk.viewer.show.cast.crowd.len(), 3);
}

#[test]
fn a_fade_is_asked_for_a_clip() {
    let mut desk = Desk::with("fade.ron", r#"(nodes: {"body": Fade(play: "Idle")}, output: "body")"#);
    desk.act(Action::FadeTo(desk.player().actor.graph.find("body").unwrap(), "Run".into()));
    desk.wait(1000);
    assert_eq!(desk.weights(at(1000)), ["Idle 0.00", "Run 1.00"]);
}

#[test]
fn a_shared_node_counts_only_along_the_wires_that_are_chosen() {
    let nodes = r#""walk": Clip("Walk"), "pick": Selector(inputs: [Clip("Idle"), "walk"])"#;
    let mut desk = Desk::with(
        "hero.ron",
        &format!(r#"(nodes: {{{nodes}}}, output: Blend(inputs: ["walk", "pick"], delta: 0.25))"#),
    );
    desk.wait(100);
    let diagram = &desk.viewer.show.diagram;
    let activity = diagram.activity(&desk.player().actor.graph);
    assert_eq!(diagram.wires.iter().map(|wire| wire.weight(&activity)).collect::<Vec<_>>(), [0.25, 0.0, 0.75, 0.25]);
}

#[test]
fn the_camera_takes_in_the_whole_of_a_jump_whether_the_pose_or_root_motion_makes_it() {
    let leap = |motion: &str| format!("(output: Clip(\"leap\"), {motion})");
    let travelling = leap(r#"root_motion: true, clips: {"leap": (root_motion: (joint: "hips", along: [Y]))}"#);
    let mut desks = vec![Desk::with("hero.ron", CHARACTER)];
    desks[0].set("jump", Trigger::Set);
    for graph in [leap(""), travelling] {
        let mut desk = Desk::with("leap.bvh", &slide(0).replace("0 0 0\n0 0 0\n", "0 0 0\n0 60 0\n"));
        desk.act(Action::Open(vec![desk.write("leap.ron", &graph)]));
        desks.push(desk);
    }
    for (number, mut desk) in desks.into_iter().enumerate() {
        for _ in 0..20 {
            desk.wait(50);
            let show = &desk.viewer.show;
            let camera = Orbit::default().camera(show.stand.focus(show.player.actor.travel), show.stand.room);
            let bounds = show.bounds.transformed(&show.to_world());
            for height in [bounds.min.y, bounds.max.y] {
                let angle = (bounds.center().with_y(height) - camera.eye).angle_between(camera.forward);
                assert!(angle < 0.5 * camera.field, "{number} is out of view at {} ms", desk.milliseconds());
            }
        }
    }
}
