use super::*;

const CHARACTER: &str = include_str!("../../../examples/character.ron");

fn with_character() -> Workspace {
    let workspace = Workspace::new();
    std::fs::write(workspace.path("hero.ron"), CHARACTER).unwrap();
    workspace
}

fn times(run: &Value, kind: &str) -> Vec<f64> {
    let events = run["events"].as_array().unwrap().iter().filter(|event| event["kind"] == kind);
    events.map(|event| event["time"].as_f64().unwrap()).collect()
}

#[test]
fn a_lone_clip_loops_and_its_joint_travels_however_time_is_cut() {
    let workspace = Workspace::new();
    std::fs::write(workspace.path("lift.ron"), r#"(output: Clip("Rise"))"#).unwrap();
    for options in ["--clip Rise --steps 300", "--clip 0 --step 5 --steps 1", "--graph lift.ron --step 1/4 --steps 20"]
    {
        let run = workspace.json(&format!("run lift.gltf --root-motion car {options}"));
        assert_eq!(times(&run, "looped"), [2.0, 4.0]);
        assert!((run["travel"]["translation"][1].as_f64().unwrap() - 5.0).abs() < 1e-3, "{run}");
        assert_eq!(run["travel"]["rotation"], json!([0.0, 0.0, 0.0, 1.0]));
    }
    assert_eq!(workspace.json("run lift.gltf --clip Rise")["travel"]["translation"], json!([0.0, 0.0, 0.0]));
}

#[test]
fn parameters_are_set_at_their_times_even_within_a_step() {
    let workspace = with_character();
    let run = workspace.json("run --graph hero.ron --step 1 --steps 2 --fire jump@1.25 --set speed=1.25@0.25");
    assert_eq!(times(&run, "state_exited"), [1.25]);
    assert_eq!(run["states"][0], json!({"machine": "legs", "state": "jump", "time": 0.75}));
    assert!((run["travel"]["translation"][2].as_f64().unwrap() - 1.25).abs() < 0.01, "{run}");
}

#[test]
fn it_reports_and_draws_a_graph_saved_as_utf_16() {
    let workspace = Workspace::new();
    let bytes: Vec<_> = format!("\u{feff}{CHARACTER}").encode_utf16().flat_map(u16::to_le_bytes).collect();
    std::fs::write(workspace.path("hero.ron"), bytes).unwrap();
    let Outcome { code, out, err } = workspace.run("run --graph hero.ron --report --graphviz hero.dot --fire jump@9");
    assert!(code == 0 && err.contains("before `jump` was to be set"), "{err}");
    assert!(out.contains("move → jump: needs jump, but jump is clear"), "{out}");
    assert!(std::fs::read_to_string(workspace.path("hero.dot")).unwrap().starts_with("digraph"));
}

#[test]
fn bad_input_is_refused_and_wrong_usage_exits_with_2() {
    let workspace = with_character();
    workspace.assert_refused("run lift.gltf --graph hero.ron", "hero.ron: line 13, column 21: there is no joint named");
    workspace.assert_refused("run --graph none.ron", "none.ron");
    workspace.assert_refused("run --graph hero.ron --set sped=1", "the nearest is `speed`");
    workspace.assert_refused("run --graph hero.ron --set speed=fast", "is a float");
    workspace.assert_refused("run --graph hero.ron --fire aim", "needs --set");
    workspace.assert_refused("run --graph hero.ron --graphviz hero.ron", "must end in .dot");
    workspace.assert_refused("run --clip Walk --root-motion hip", "the nearest is `hips`");
    workspace.assert_refused("run --clip Walk --step 1e6 --steps 10000000", "longer than a clock");
    for line in ["run", "run --clip 0 --graph hero.ron", "run --clip 0 --step 1/0", "run --graph hero.ron --set speed"]
    {
        assert_eq!(workspace.run(line).code, 2, "{line}");
    }
}
