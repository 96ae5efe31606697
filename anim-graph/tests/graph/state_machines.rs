use std::ops::ControlFlow;

use anim_graph::*;

use crate::support::*;

type Machine = Handle<StateMachineController>;

/// States `a`, `b` and `c` at x = 0, 10 and 20, with the parameters `go`, `stop`, `speed` and `dead`.
fn machine(transitions: impl IntoIterator<Item = Transition>) -> Outcome<(Graph, Machine)> {
    let mut graph = Graph::new();
    graph.add_parameter("go", Trigger::Clear)?;
    graph.add_parameter("stop", Trigger::Clear)?;
    graph.add_parameter("speed", 0.0)?;
    graph.add_parameter("dead", false)?;
    let states = stills(&mut graph, [0.0, 10.0, 20.0]);
    let machine = graph.add(StateMachineController::new(&StateMachine::new(["a", "b", "c"], transitions)?, states))?;
    graph.mark_output(machine)?;
    graph.advance(0.0)?;
    Ok((graph, machine))
}

fn fire(graph: &mut Graph, trigger: &str) {
    graph.set_named(trigger, Trigger::Set).unwrap();
}

fn fade(from: &str, to: &str, seconds: f32) -> Transition {
    Transition::new(from, to).by(Handover::Fade(seconds))
}

fn cut(from: &str, to: &str) -> Transition {
    Transition::new(from, to).by(Handover::Cut)
}

#[test]
fn a_trigger_starts_one_fade_and_is_cleared() -> Outcome {
    let (mut graph, machine) = machine([fade("a", "b", 0.5).on("go"), fade("b", "c", 0.5).on("go")])?;
    fire(&mut graph, "go");
    assert_eq!(step(&mut graph, 0.125), r#"StateExited("a")@0 StateEntered("b")@0"#);
    assert_near(x(&graph, machine), 2.5);
    assert_eq!(step(&mut graph, 0.5), "TransitionFinished@0.375");
    assert_eq!((graph[machine].state(), graph[machine].weights().len()), ("b", 1));
    Ok(())
}

#[test]
fn p18_a_third_state_interrupts_without_a_pop() -> Outcome {
    let (mut graph, machine) = machine([fade("a", "b", 10.0).on("go"), fade("b", "c", 1.0).on("stop")])?;
    fire(&mut graph, "go");
    graph.advance(5.0)?;
    fire(&mut graph, "stop");
    for (time, expected) in [(0.0, 5.0), (0.5, 12.75), (0.5, 20.0)] {
        graph.advance(time)?;
        assert_near(x(&graph, machine), expected);
    }
    Ok(())
}

#[test]
fn p17_toggling_in_every_frame_stays_between_the_two_in_bounded_memory() -> Outcome {
    let (mut graph, machine) = machine([fade("a", "b", 1.0).on("go"), fade("b", "a", 1.0).on("go")])?;
    let mut before = 0.0;
    for _ in 0..10_000 {
        fire(&mut graph, "go");
        graph.advance(1.0 / 60.0)?;
        let now = x(&graph, machine);
        assert!((0.0..=10.001).contains(&now) && (now - before).abs() < 1.0, "{before} to {now}");
        assert_near(graph[machine].weights().map(|(_, weight)| weight).sum(), 1.0);
        before = now;
    }
    assert!(serde_json::to_string(&graph)?.len() < 4000);
    Ok(())
}

#[test]
fn time_left_after_an_exit_time_goes_to_the_next_state_however_it_is_cut() -> Outcome {
    let run = |steps: u32| -> Outcome<(f32, u64)> {
        let mut graph = Graph::new();
        let states = [(); 2].map(|()| graph.add(InterpolatorController::once(&ramp(&[]))).unwrap());
        let definition = StateMachine::new(["a", "b"], [fade("a", "b", 0.4).after(ExitTime::Fraction(0.8))])?;
        let machine = output(&mut graph, StateMachineController::new(&definition, states));
        (0..steps).try_for_each(|_| graph.advance(Ticks::frames(9, 10 * steps)).map(drop))?;
        Ok((x(&graph, machine), graph.state_hash()))
    };
    // A quarter of the way from 9 to 1.
    assert_near(run(1)?.0, 7.0);
    assert_eq!([run(7)?, run(9)?, run(90)?], [run(1)?; 3]);
    Ok(())
}

#[test]
fn a_callback_meets_each_state_at_its_own_moment() -> Outcome {
    let wait = |from, to, seconds| cut(from, to).after(ExitTime::Seconds(seconds));
    let (mut graph, machine) = machine([wait("a", "b", 0.25), wait("b", "c", 0.5)])?;
    let mut seen = Vec::new();
    graph.advance_with(0.9, |graph, event| {
        if let EventKind::StateEntered(state) = &event.kind {
            seen.push(format!("{state} {} {} {}", event.time, graph[machine].state(), graph[machine].time_in_state()));
        }
        ControlFlow::Continue(())
    })?;
    assert_eq!(seen, ["b 0.25 s b 0 s", "c 0.75 s c 0 s"]);
    Ok(())
}

#[test]
fn priority_and_then_order_decide_between_a_states_own_transition_and_one_from_any() -> Outcome {
    let own = |priority| Transition::new("a", "b").on("go").with_priority(priority);
    let any = |priority| Transition::from_any("c").on("go").with_priority(priority);
    for (transitions, expected) in
        [([own(0), any(1)], "c"), ([any(0), own(1)], "b"), ([own(0), any(0)], "b"), ([any(0), own(0)], "c")]
    {
        let (mut graph, machine) = machine(transitions)?;
        fire(&mut graph, "go");
        graph.advance(0.5)?;
        assert_eq!(graph[machine].state(), expected);
    }
    Ok(())
}

#[test]
fn the_highest_priority_wins_and_a_held_state_keeps_lesser_any_state_transitions_out() -> Outcome {
    let death = Transition::from_any("c").when(Condition::True("dead".into())).with_priority(9);
    let (mut graph, machine) = machine([Transition::from_any("b").on("go"), death.clone()])?;
    fire(&mut graph, "go");
    graph.set_named("dead", true)?;
    for _ in 0..2 {
        graph.advance(0.5)?;
        assert_eq!(graph[machine].state(), "c");
    }
    let verdicts: Vec<_> = graph.verdicts(machine)?.into_iter().map(|(_, verdict)| verdict).collect();
    assert_eq!(verdicts, [Verdict::AlreadyThere, Verdict::Outranked(&death)]);
    Ok(())
}

#[test]
fn a_transition_that_cannot_be_interrupted_hands_over_when_it_ends() -> Outcome {
    for (rule, priority, expected) in [
        (Interruption::Never, 1, 0.25),
        (Interruption::ByHigherPriority, 0, 0.25),
        (Interruption::ByHigherPriority, 1, 0.75),
    ] {
        let first = fade("a", "b", 0.5).on("go").interrupted_by(rule);
        let (mut graph, machine) = machine([first, cut("b", "c").on("stop").with_priority(priority)])?;
        fire(&mut graph, "go");
        fire(&mut graph, "stop");
        graph.advance(0.75)?;
        assert_eq!((graph[machine].state(), graph[machine].time_in_state()), ("c", ticks(expected)));
    }
    Ok(())
}

#[test]
fn verdicts_say_why_nothing_fired() -> Outcome {
    let transitions = [fade("a", "b", 1.0).when_above("speed", 0.5), cut("a", "c").after(ExitTime::Fraction(0.75))];
    let (mut graph, machine) = machine(transitions)?;
    graph.advance(0.25)?;
    let lines: Vec<_> = graph.verdicts(machine)?.iter().map(|(it, verdict)| format!("{it}: {verdict}")).collect();
    assert_eq!(lines, ["a → b: needs speed > 0.5, but speed is 0", "a → c: its exit time is 0.5 s away"]);
    Ok(())
}

#[test]
fn p08_the_rest_pose_never_shows_between_nested_machines() -> Outcome {
    let skeleton = chain([("root", at(100.0, 0.0, 0.0))]);
    for time in [0.0, 1.0 / 60.0, 0.2, 5.0] {
        let mut graph = Graph::new();
        let go = graph.add_parameter("go", Trigger::Clear)?;
        let [idle, enter, leave] =
            [(); 3].map(|()| graph.add(InterpolatorController::once(&still(&skeleton, 1.0))).unwrap());
        let at_end = |from, to| fade(from, to, 0.2).after(ExitTime::Fraction(1.0));
        let (states, exits) = (vec!["enter".into(), "leave".into()], vec!["leave".into()]);
        let inner =
            StateMachine::from_raw(RawStateMachine { states, transitions: vec![at_end("enter", "leave")], exits })?;
        let inner = graph.add(StateMachineController::new(&inner, [enter, leave]))?;
        let outer = StateMachine::new(["idle", "act"], [fade("idle", "act", 0.2).on("go"), at_end("act", "idle")])?;
        let outer = output(&mut graph, StateMachineController::new(&outer, [idle.any(), inner.any()]));
        let mut returns = Vec::new();
        for frame in 0..300 {
            if frame % 150 == 0 {
                graph.fire(go)?;
            }
            assert_near(x(&graph, outer), 1.0);
            let is_return = |event: &&Event| event.kind == EventKind::StateExited("act".into());
            let start = (frame % 150) as f32 * time;
            returns.extend(graph.advance(time)?.iter().filter(is_return).map(|it| start + it.time.seconds() as f32));
        }
        // Both of the inner machine's seconds are played, each time that it is entered.
        assert_eq!(returns.len(), if time == 0.0 { 0 } else { 2 });
        returns.into_iter().for_each(|time| assert_near(time, 2.0));
    }
    Ok(())
}

#[test]
fn a_clip_that_is_showing_by_another_way_is_not_restarted() -> Outcome {
    let mut graph = Graph::new();
    let shared = looping(&mut graph, &ramp(&[]));
    let [first, second] = [(); 2].map(|()| graph.add(ReferenceController::new(shared)).unwrap());
    let selector = output(&mut graph, SelectorController::new([first, second]));
    graph[selector].set_handover(Handover::Fade(0.5), SyncMode::Off)?;
    graph.advance(0.25)?;
    graph[selector].select(1);
    graph.advance(0.25)?;
    assert_near(x(&graph, selector), 5.0);
    Ok(())
}

#[test]
fn conditions_that_contradict_each_other_do_not_hang() -> Outcome {
    let (mut graph, _) = machine([cut("a", "b").when_above("speed", 1.0), cut("b", "a").when_above("speed", 1.0)])?;
    graph.set_named("speed", 2.0)?;
    assert!(graph.advance(1e9)?.len() < 200);
    Ok(())
}

#[test]
fn bad_machines_are_refused_by_name() {
    let refusal = |transitions: &[Transition]| machine(transitions.to_vec()).unwrap_err().to_string();
    assert_eq!(refusal(&[cut("a", "bb")]), "transition 0 (a → bb): there is no state named `bb`; the nearest is `b`");
    assert_eq!(
        refusal(&[cut("a", "b"), fade("b", "c", 1.0), cut("c", "b").after(ExitTime::Fraction(0.0))]),
        "these transitions wait for nothing, so they would go round without end: b → c → b"
    );
    assert_eq!(
        refusal(&[cut("a", "b").when_above("sped", 1.0)]),
        "a new StateMachineController: there is no parameter named `sped`; the nearest is `speed`"
    );
    assert_eq!(
        refusal(&[cut("a", "b").on("speed")]),
        "a new StateMachineController: parameter `speed` is a float, not a trigger"
    );
    assert_eq!(refusal(&[fade("a", "b", f32::NAN)]), "transition 0 (a → b): a handover cannot take NaN s");
    assert_eq!(StateMachine::new(["a", "a"], []).unwrap_err().to_string(), "two states are named `a`");
}

#[test]
fn a_machine_leaves_a_nested_one_on_time_after_it_cuts_to_an_exit() -> Outcome {
    for fraction in [0.0, 0.25] {
        let mut graph = Graph::new();
        let [first, last, after] = stills(&mut graph, [0.0, 10.0, 20.0]);
        let transitions = vec![fade("first", "last", 0.0).after(ExitTime::Seconds(0.25))];
        let raw =
            RawStateMachine { states: vec!["first".into(), "last".into()], transitions, exits: vec!["last".into()] };
        let inner = graph.add(StateMachineController::new(&StateMachine::from_raw(raw)?, [first, last]))?;
        let outer =
            StateMachine::new(["inner", "after"], [fade("inner", "after", 0.0).after(ExitTime::Fraction(fraction))])?;
        let outer = output(&mut graph, StateMachineController::new(&outer, [inner.any(), after.any()]));
        graph.advance(0.75)?;
        assert_eq!((graph[outer].state(), graph[after].time()), ("after", ticks(0.5 - fraction)));
    }
    Ok(())
}

/// A machine that goes from x = 0 to `action` on `go`, and back 80% of the way through it.
fn acting(graph: &mut Graph, action: impl Into<AnyHandle>) -> Outcome<Machine> {
    graph.add_parameter("go", Trigger::Clear)?;
    let [idle] = stills(graph, [0.0]);
    let ways = [fade("idle", "act", 0.2).on("go"), fade("act", "idle", 0.2).after(ExitTime::Fraction(0.8))];
    let definition = StateMachine::new(["idle", "act"], ways)?;
    Ok(output(graph, StateMachineController::new(&definition, [idle.any(), action.into()])))
}

#[test]
fn an_action_asked_for_as_it_fades_out_plays_again_though_its_clip_loops() -> Outcome {
    let mut graph = Graph::new();
    let action = looping(&mut graph, &ramp(&[]));
    let machine = acting(&mut graph, action)?;
    fire(&mut graph, "go");
    graph.advance(0.9)?;
    fire(&mut graph, "go");
    // Half of 9, with no pop; and then half a second into the clip.
    for (time, expected) in [(0.0, 4.5), (0.5, 5.0)] {
        graph.advance(time)?;
        assert_eq!(graph[machine].state(), "act");
        assert_near(x(&graph, machine), expected);
    }
    Ok(())
}

#[test]
fn entering_a_fade_controller_starts_its_clip_again() -> Outcome {
    let (mut graph, clip) = (Graph::new(), ramp(&[]));
    let deck = graph.add(FadeController::new(&ClipSet::new(&point(), [clip.clone()])?))?;
    graph[deck].play(&clip)?;
    graph[deck].current_mut().ok_or("no clip")?.set_playback(Playback::Once);
    let machine = acting(&mut graph, deck)?;
    for _ in 0..2 {
        fire(&mut graph, "go");
        graph.advance(0.5)?;
        assert_near(x(&graph, machine), 5.0);
        graph.advance(2.0)?;
    }
    Ok(())
}
