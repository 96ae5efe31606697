use super::*;

const TEXT: &str = r#"(
    parameters: {"speed": Float(2), "hurt": Trigger},
    nodes: {"legs": StateMachine(
        states: {"idle": Clip("Idle"), "walk": Play(clip: "Walk", rate: "speed"), "down": Pose},
        transitions: [
            (from: "idle", to: "walk", when: [Above("speed", 1)], by: Fade(0.4)),
            (from: "walk", to: "idle", when: [Below("speed", 1)]),
            (to: "down", on: "hurt"),
        ],
    )},
    output: "legs",
)"#;

fn fading() -> Outcome<Graph> {
    let mut graph = load(TEXT).graph().clone();
    graph.advance(0.1)?;
    Ok(graph)
}

#[test]
fn a_report_has_what_runs_and_why_nothing_fires() -> Outcome {
    let expected = "\
speed = 2
hurt = clear
Skin `skin`: weight 1.00
  StateMachine `legs`: weight 1.00
    | in `walk` for 0.100 s
    | under way: idle → walk
    | showing `idle` 0.75, `walk` 0.25
    | walk → idle: needs speed < 1, but speed is 2
    | any state → down: needs hurt, but hurt is clear
    Interpolator `legs/idle/Idle`: weight 0.75; clip `Idle` at 0.100 of 4.000 s, rate 1.00
    Interpolator `legs/walk/Walk`: weight 0.25; clip `Walk` at 0.200 of 1.000 s, rate 2.00
";
    assert_eq!(fading()?.report().to_string(), expected);
    Ok(())
}

#[test]
fn a_drawing_marks_the_active_path_and_the_transition_under_way() -> Outcome {
    let drawing = fading()?.to_graphviz();
    let line = |part: &str| drawing.lines().find(|line| line.contains(part)).unwrap();
    assert!(line("legs/walk/Walk").contains("fillcolor") && line("legs/walk/Walk").contains("Rate ← speed"));
    assert!(!line("legs/down/Pose").contains("fillcolor"));
    assert!(line("n4s0 -> n4s1").contains(r#""speed > 1\nfade 0.4 s""#) && line("n4s0 -> n4s1").contains("penwidth"));
    assert!(!line("n4any -> n4s2").contains("penwidth"));
    Ok(())
}

#[test]
fn names_stay_text() -> Outcome {
    let mut graph = Graph::new();
    let pose = graph.add(PoseController::at_rest(MODEL.skeleton()))?;
    graph.mark_output(pose)?;
    graph.set_name(pose, "\"]; x -> y \\N &lt;\n\\")?;
    assert!(graph.to_graphviz().contains(r#"[label="Pose `\"]; x -> y \\N &amp;lt;\\n\\`", "#));
    assert_eq!(graph.report().to_string().lines().count(), 1);
    Ok(())
}
