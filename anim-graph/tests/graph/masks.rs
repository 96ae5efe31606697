use std::sync::Arc;

use anim_graph::*;

use crate::support::*;

fn leg() -> Arc<Skeleton> {
    chain(["waist", "left knee", "foot"].map(|name| (name, at(7.0, 0.0, 0.0))))
}

fn xs(graph: &Graph, handle: Handle<MaskController>) -> Vec<f32> {
    locals(graph, handle).iter().map(|local| local.translation.x).collect()
}

#[test]
fn the_pieces_of_a_pattern_apply_from_left_to_right() -> Outcome {
    let mut graph = Graph::new();
    let player = looping(&mut graph, &still(&leg(), 1.0));
    let masks = graph.add(MaskController::without_masks([player]))?;
    for (pattern, expected) in [
        (r#"*waist -*"left knee""#, [1.0, 7.0, 7.0]),
        (r#"-*"left knee" *waist"#, [1.0, 1.0, 1.0]),
        (r#"*waist -"left knee""#, [1.0, 7.0, 1.0]),
        (r#"*waist -*"left knee" foot"#, [1.0, 7.0, 1.0]),
        ("", [7.0; 3]),
    ] {
        graph.set_mask(masks, 0, &Mask::from_pattern(&leg(), pattern)?)?;
        assert_eq!(xs(&graph, masks), expected, "{pattern}");
    }
    graph.set_mask(masks, 0, &Mask::from_flags(&leg(), &[false, true, true])?.with_pattern(&leg(), "-foot")?)?;
    assert_eq!(xs(&graph, masks), [7.0, 1.0, 7.0]);
    Ok(())
}

#[test]
fn the_highest_input_wins_a_joint() -> Outcome {
    let mut graph = Graph::new();
    let [low, high] = [1.0, 2.0].map(|x| looping(&mut graph, &still(&leg(), x)));
    let (all, foot) = (Mask::from_pattern(&leg(), "*waist")?, Mask::from_pattern(&leg(), "foot")?);
    let masks = graph.add(MaskController::new([(low, &all), (high, &foot)]))?;
    let snapshot = graph.clone();
    graph.set_mask(masks, 0, &foot)?;
    assert_eq!([xs(&snapshot, masks), xs(&graph, masks)], [[1.0, 1.0, 2.0], [7.0, 7.0, 2.0]]);
    Ok(())
}

#[test]
fn t10_an_input_with_no_mask_runs_and_gives_nothing() -> Outcome {
    let mut graph = Graph::new();
    let inputs = [1.0, 2.0].map(|x| looping(&mut graph, &still(&leg(), x)));
    let masks = output(&mut graph, MaskController::without_masks(inputs));
    graph.set_mask(masks, 0, &Mask::from_pattern(&leg(), "foot")?)?;
    graph.advance(0.25)?;
    assert_eq!(xs(&graph, masks), [7.0, 7.0, 1.0]);
    assert!(graph[masks].mask(1).is_none());
    assert_eq!((graph[inputs[1]].time(), graph.weight(inputs[1])?), (ticks(0.25), 0.0));
    Ok(())
}

#[test]
fn t10_an_unknown_name_is_an_error() {
    let error = Mask::from_pattern(&leg(), "*waist -fot").unwrap_err();
    assert_eq!(error.to_string(), "in the mask pattern: there is no joint named `fot`; the nearest is `foot`");
}
