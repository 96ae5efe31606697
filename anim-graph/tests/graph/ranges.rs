use anim_graph::*;

use crate::support::*;

const CUT: [(&str, f32, f32); 1] = [("cut", 0.25, 0.75)];

/// A graph half way through a range, with its player behind a reference, and a spare player.
fn mid_range() -> (Graph, Player, Handle<ReferenceController>, Player) {
    let mut graph = Graph::new();
    let (player, spare) = (looping(&mut graph, &ramp(&CUT)), looping(&mut graph, &ramp(&[])));
    let reference = output(&mut graph, ReferenceController::new(player));
    assert_eq!([0.375, 0.125].map(|seconds| step(&mut graph, seconds)), ["+cut@0.25", ""]);
    (graph, player, reference, spare)
}

#[test]
fn a_range_begins_and_ends_in_either_direction() -> Outcome {
    let (mut graph, player, ..) = mid_range();
    assert_eq!(step(&mut graph, 1.0), "-cut@0.25 Looped@0.5 +cut@0.75");
    graph[player].set_rate(-1.0)?;
    assert_eq!(step(&mut graph, 1.0), "-cut@0.25 Looped@0.5 +cut@0.75");
    Ok(())
}

#[test]
fn at_one_time_what_ends_goes_first_and_what_begins_goes_last() -> Outcome {
    let clip = ramp(&[("late", 0.5, 1.0), ("now", 0.5, 0.5), ("early", 0.0, 0.5)]);
    let (mut graph, player) = playing(&clip, Playback::Once);
    assert_eq!(step(&mut graph, 1.0), "+early@0 -early@0.5 now@0.5 +late@0.5 -late@1 Finished@1");
    graph[player].set_rate(-1.0)?;
    assert_eq!(step(&mut graph, 1.0), "+late@0 -late@0.5 now@0.5 +early@0.5 -early@1 Finished@1");
    Ok(())
}

#[test]
fn a_range_closes_however_its_clip_is_cut_off() -> Outcome {
    type Cut = fn(&mut Graph, Player, Handle<ReferenceController>, Player) -> Result<(), GraphError>;
    let cuts: [Cut; 7] = [
        |graph, player, _, _| graph.set_clip(player, &ramp(&[]), Playback::Loop),
        |graph, player, _, _| graph.replace(player, InterpolatorController::once(&ramp(&CUT))),
        |graph, player, _, _| graph.set_time(player, 0.8),
        |graph, _, reference, spare| graph.redirect(reference, spare),
        |graph, player, reference, spare| graph.redirect(reference, spare).and_then(|()| graph.remove(player)),
        |graph, _, reference, _| graph.remove(reference),
        |graph, _, reference, _| graph.unmark_output(reference),
    ];
    for (cut, seconds) in cuts.into_iter().flat_map(|cut| [(cut, 0.0), (cut, 0.0625)]) {
        let (mut graph, player, reference, spare) = mid_range();
        cut(&mut graph, player, reference, spare)?;
        assert_eq!(step(&mut graph, seconds), "-cut@0");
        assert_eq!(graph.events()[0].controller, player);
        assert_eq!(step(&mut graph, seconds), "");
    }
    Ok(())
}

#[test]
fn a_range_closes_before_the_clock_comes_into_it_again() -> Outcome {
    for (time, expected) in
        [(0.0, "-cut@0 +cut@0.25"), (0.25, "-cut@0 +cut@0"), (0.875, "-cut@0 Looped@0.125 +cut@0.375")]
    {
        let (mut graph, player, ..) = mid_range();
        graph.set_time(player, time)?;
        assert_eq!(step(&mut graph, 0.4), expected);
    }
    let swing = ramp(&[("swing", 0.0, 0.5)]);
    let (mut graph, player) = playing(&swing, Playback::Once);
    graph.advance(0.25)?;
    graph.set_clip(player, &swing, Playback::Once)?;
    assert_eq!(step(&mut graph, 0.75), "-swing@0 +swing@0 -swing@0.5");
    Ok(())
}

#[test]
fn a_range_stays_open_through_a_pause_and_a_seek_within_it() -> Outcome {
    let (mut graph, player, ..) = mid_range();
    graph[player].set_rate(0.0)?;
    assert_eq!(step(&mut graph, 1.0), "");
    graph[player].set_time(0.375)?;
    graph[player].set_rate(1.0)?;
    assert_eq!(step(&mut graph, 0.5), "-cut@0.375");
    Ok(())
}

#[test]
fn a_clock_that_starts_again_inside_a_range_begins_it() -> Outcome {
    for too_slow_to_move in [0.0, 1e-20] {
        let (mut graph, player, reference, spare) = mid_range();
        graph.redirect(reference, spare)?;
        assert_eq!(step(&mut graph, 0.125), "-cut@0");
        graph[player].set_rate(too_slow_to_move)?;
        graph.redirect(reference, player)?;
        assert_eq!(step(&mut graph, 0.125), "");
        graph[player].set_rate(1.0)?;
        assert_eq!(step(&mut graph, 0.125), "+cut@0");
    }
    Ok(())
}

#[test]
fn a_range_closes_in_a_graph_that_only_gets_time_through_add_time() -> Outcome {
    for is_output in [true, false] {
        let (mut graph, _, reference, spare) = mid_range();
        if !is_output {
            graph.unmark_output(reference)?;
            assert_eq!(words(graph.add_time(reference, 0.0625)?), "");
        }
        graph.redirect(reference, spare)?;
        assert_eq!(words(graph.add_time(reference, 0.0625)?), "-cut@0");
    }
    Ok(())
}

#[test]
fn add_time_leaves_the_ranges_of_other_parts_open() -> Outcome {
    let (mut graph, ..) = mid_range();
    let [a, b] = [(); 2].map(|()| looping(&mut graph, &ramp(&CUT)));
    let happened = [a, b, a, b].map(|part| words(graph.add_time(part, 0.3).unwrap()));
    assert_eq!(happened, ["+cut@0.25", "+cut@0.25", "", ""]);
    Ok(())
}

#[test]
fn ranges_are_cut_off_in_one_order_however_they_were_opened() -> Outcome {
    let mut graph = Graph::new();
    let players = [("a", 0.25), ("b", 0.125)].map(|(name, start)| looping(&mut graph, &ramp(&[(name, start, 1.0)])));
    let blend = output(&mut graph, BlendController::new(players));
    let mut cut = graph.clone();
    graph.advance(0.4)?;
    cut.advance(0.2)?;
    cut.advance(0.2)?;
    assert_eq!(graph.state_hash(), cut.state_hash());
    cut.remove(blend)?;
    assert_eq!(step(&mut cut, 0.1), "-a@0 -b@0");
    Ok(())
}
