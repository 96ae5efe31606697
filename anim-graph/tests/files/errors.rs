use super::*;

/// Checks the error of a text in which `§` marks the place that it should give.
#[track_caller]
fn assert_refused(marked: &str, message: &str) {
    let before = marked.split_once('§').unwrap().0;
    let place = (before.split('\n').count(), before.rsplit('\n').next().unwrap().chars().count() + 1);
    let text = marked.replace('§', "");
    for form in [text.clone(), format!("\u{feff}{}", text.replace('\n', "\r\n"))] {
        let error = GraphFile::new(&form, &MODEL).unwrap_err();
        assert!(error.message.contains(message), "{error}");
        assert_eq!((error.line, error.column), place, "{error}");
    }
}

#[test]
fn unknown_names_come_with_their_place_and_the_nearest() {
    for (from, to, kind, nearest) in [
        (r#"x: "speed""#, r#"x: /* é */ §"sped""#, "parameter", "speed"),
        (r#"on: "jump""#, r#"on: §"jmup""#, "parameter", "jump"),
        (r#"on: "jump""#, r#"when: [§Above("speeed", 1)]"#, "parameter", "speed"),
        (r#"to: "move""#, r#"to: §"moving""#, "state", "move"),
        (r#"Clip("Jump")"#, r#"Clip(§"Jmp")"#, "clip", "Jump"),
        (r#""shin.R""#, r#"§"shin_R""#, "joint", "shin.R"),
        (r#"base: "legs""#, r#"base: §"leg""#, "node", "legs"),
        (r#"Socket("grip")"#, r#"Socket(§"grp")"#, "socket", "grip"),
        (r#"weight: "aim""#, r#"§wieght: "aim""#, "field", "weight"),
        ("root_motion:", "§rootmotion:", "field", "root_motion"),
        ("LookAt(", "§Lookat(", "choice", "LookAt"),
        ("Inertialize(", "§Inertialise(", "choice", "Inertialize"),
    ] {
        assert_refused(&edited(CHARACTER, from, to), &format!("there is no {kind} named"));
        assert_refused(&edited(CHARACTER, from, to), &format!("the nearest is `{nearest}`"));
    }
}

#[test]
fn what_cannot_work_is_refused_at_its_place() {
    for (from, to, message) in [
        (r#""*chest""#, r#"§"*chets""#, "`chest`"),
        ("\"hold\",\n    root_motion: ", "\"arms\",\n    root_motion: §", "not beneath the output"),
        (r#"x: "speed""#, r#"x: §"jump""#, "a trigger cannot be bound"),
        (r#"on: "jump""#, r#"on: §"speed""#, "is a float, not a trigger"),
        (r#""grip": Float"#, r#"§"aim": Float"#, "two parameters are named `aim`"),
        (r#"(node: Clip("Run"))"#, r#"(at: §0, node: Clip("Run"))"#, "samples 0 and 2"),
        (r#"(node: Clip("Run"))"#, r#"(node: §Clip("Wave"))"#, "`measure: true`"),
        (r#"(node: Clip("Run"))"#, "(node: §Pose)", "needs an `at`"),
        (r#"Clip("Jump")"#, r#"§"Jump""#, r#"write `Clip("Jump")`"#),
        (
            r#"(from: "jump", to: "move", after: Fraction(0.8))"#,
            r#"§(to: "move", after: Fraction(8))"#,
            "between 0 and 1",
        ),
        (r#"Clip("Jump")"#, r#"Play(clip: "Jump", rate: §2e6)"#, "is not a usable rate"),
        (r#"Clip("Jump")"#, "§Transition(from: Pose, to: Pose, seconds: -1)", "cannot take -1 s"),
        (r#""Run": (measure: true)"#, r#""Run": (range: §(0, 9))"#, "Run"),
        (r#"(joints: ["thigh.L", "#, "§(joints: [", "three joints"),
        (r#"weight: "aim""#, "weight: 1e99§", "not finite"),
        (r#"output: "hold","#, r#"output: "hold" §root_motion: true,"#, "expected comma"),
    ] {
        assert_refused(&edited(CHARACTER, from, to), message);
    }
}

#[test]
fn circles_are_named() {
    assert_refused("(nodes: {\"a\": Reference(\"b\"),\n\"b\": §\"a\"}, output: \"a\")", "beneath itself: a → b → a");
    let text = r#"(output: StateMachine(states: {"a": Pose, "b": Pose}, transitions: [
        (from: "a", to: "b"),
        §(from: "b", to: "a"),
    ]))"#;
    assert_refused(text, "without end: a → b → a");
}

#[test]
fn a_file_at_each_limit_loads_and_one_past_it_is_refused() {
    fn named(field: &str, count: usize, value: &str) -> String {
        let entries: String = (0..count).map(|number| format!("\"n{number}\": {value},")).collect();
        format!("({field}: {{{entries}}}, output: Pose)")
    }
    type Text = fn(usize) -> String;
    let limits: [(usize, Text, &str); 6] = [
        (4 << 20, |bytes| format!("(output: Pose){}", " ".repeat(bytes - 14)), "4 MiB"),
        (200, |length| format!("(nodes: {{\"{}\": Pose}}, output: Pose)", "é".repeat(length)), "200 characters"),
        // The blend and the skin are nodes too.
        (10_000, |nodes| format!("(output: Blend(inputs: [{}]))", "Pose,".repeat(nodes - 2)), "10000 nodes"),
        (10_000, |count| named("parameters", count, "Float(0)"), "10000 parameters"),
        (10_000, |count| named("clips", count, r#"(from: "Idle")"#), "10000 clips"),
        (10_000, |count| named("sockets", count, r#"(joint: "head")"#), "10000 sockets"),
    ];
    for (limit, text, words) in limits {
        load(&text(limit));
        let error = GraphFile::new(&text(limit + 1), &MODEL).unwrap_err();
        assert!(error.message.contains(words), "{error}");
    }
}

#[test]
fn depth_past_its_limits_is_refused() {
    let message = |text: &str| GraphFile::new(text, &MODEL).unwrap_err().message;
    let nested = |depth| format!("(output: {}Pose{})", "Blend(inputs: [".repeat(depth), "])".repeat(depth));
    load(&nested(16));
    assert!(message(&nested(100_000)).contains("nested too deeply"));

    let chain = |length| {
        let links: String = (1..length).map(|link| format!("\"{link}\": Blend(inputs: [\"{}\"]),", link + 1)).collect();
        format!("(nodes: {{{links} \"{length}\": Pose}}, output: \"1\")")
    };
    load(&chain(Graph::DEPTH_LIMIT - 1));
    for length in [Graph::DEPTH_LIMIT, 9000] {
        assert!(message(&chain(length)).contains("more than 256 controllers deep"));
    }
}

#[test]
fn any_cut_of_a_file_is_an_error_of_one_line() {
    for (end, _) in EVERY_NODE.trim_end().char_indices().step_by(7) {
        assert_eq!(GraphFile::new(&EVERY_NODE[..end], &MODEL).unwrap_err().to_string().lines().count(), 1);
    }
    let error = GraphFile::new(r#"(output: "a\nb\u{1b}")"#, &MODEL).unwrap_err();
    assert_eq!(error.to_string(), r"line 1, column 10: there is no node named `a\nb\u{1b}`");
}
