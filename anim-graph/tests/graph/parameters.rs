use anim_graph::*;

use crate::support::*;

#[test]
fn a_bound_parameter_shows_in_the_pose_at_once_and_each_clone_has_its_own() -> Outcome {
    let mut graph = Graph::new();
    let inputs = stills(&mut graph, [0.0, 10.0]);
    let blend = output(&mut graph, BlendController::new(inputs));
    let mix = graph.add_parameter("mix", 0.25)?;
    graph.bind(mix, blend, Port::Delta)?;
    let mut clone = graph.clone();
    clone.set(mix, 0.75)?;
    assert_near(x(&graph, blend), 2.5);
    assert_near(x(&clone, blend), 7.5);
    assert_ne!(graph.state_hash(), clone.state_hash());
    clone.clone_from(&graph);
    assert_eq!((clone.value(mix)?, clone.state_hash()), (0.25, graph.state_hash()));
    Ok(())
}

#[test]
fn rates_positions_and_choices_can_be_bound() -> Outcome {
    let mut graph = Graph::new();
    let [running, held] = [(); 2].map(|()| looping(&mut graph, &ramp(&[])));
    let selector = output(&mut graph, SelectorController::new([running, held]));
    let (pace, is_held) = (graph.add_parameter("pace", 0.5)?, graph.add_parameter("is held", false)?);
    graph.bind(pace, running, Port::Rate)?;
    graph.bind(is_held, selector, Port::Choice)?;
    graph.bind(pace, held, Port::Position)?;
    graph.advance(0.5)?;
    assert_near(x(&graph, selector), 2.5);
    graph.set_named("is held", true)?;
    graph.advance(0.25)?;
    assert_near(x(&graph, selector), 5.0);
    Ok(())
}

#[test]
fn a_parameter_stays_bound_to_its_layer_when_layers_move() -> Outcome {
    let mut graph = Graph::new();
    let [base, first, second] = stills(&mut graph, [0.0, 10.0, 20.0]);
    let layers = output(&mut graph, LayerController::new(base, [Layer::over(first)]));
    let weight = graph.add_parameter("weight", 0.5)?;
    graph.bind(weight, layers, Port::Layer(0))?;
    graph.insert_layer(layers, 0, Layer::over(second))?;
    graph.set(weight, 0.25)?;
    assert_near(x(&graph, layers), 17.5);
    graph.move_layer(layers, 1, 0)?;
    assert_eq!(graph.bindings(layers).collect::<Vec<_>>(), [("weight", Port::Layer(0))]);
    graph.remove_layer(layers, 0)?;
    assert_eq!(graph.bindings(layers).count(), 0);
    Ok(())
}

#[test]
fn replacing_a_stack_unbinds_the_layers_that_it_no_longer_has() -> Outcome {
    let mut graph = Graph::new();
    let [base, layer] = stills(&mut graph, [0.0, 10.0]);
    let stack = |count| LayerController::new(base, std::iter::repeat_with(|| Layer::over(layer)).take(count));
    let (layers, weight) = (output(&mut graph, stack(2)), graph.add_parameter("weight", 0.5)?);
    (0..2).try_for_each(|layer| graph.bind(weight, layers, Port::Layer(layer)))?;
    graph.replace(layers, stack(1))?;
    assert_eq!(graph.bindings(layers).collect::<Vec<_>>(), [("weight", Port::Layer(0))]);
    graph.replace(layers, stack(2))?;
    graph.set(weight, 0.25)?;
    assert_eq!([0, 1].map(|layer| graph[layers].weight(layer)), [0.25, 1.0]);
    Ok(())
}

#[test]
fn misuse_is_named_and_changes_nothing() -> Outcome {
    let (mut graph, player) = playing(&ramp(&[]), Playback::Loop);
    let (speed, jump) = (graph.add_parameter("speed", 1.0)?, graph.add_parameter("jump", Trigger::Clear)?);
    let (hash, foreign) = (graph.state_hash(), Graph::new().add_parameter("other", 1)?);
    let refusals = [
        (graph.add_parameter("speed", true).map(drop), "there is already a parameter named `speed`"),
        (graph.set(speed, f32::NAN), "the value given for parameter `speed` is not finite"),
        (graph.set_named("sped", 1.0), "there is no parameter named `sped`; the nearest is `speed`"),
        (graph.set_named("speed", true), "parameter `speed` is a float, not a bool"),
        (graph.parameter::<i32>("jump").map(drop), "parameter `jump` is a trigger, not an integer"),
        (graph.set(foreign, 2), "the graph has no parameter of that name and type"),
        (graph.bind(speed, player, Port::Delta), "InterpolatorController 1 has no setting Delta"),
        (
            graph.bind(jump, player, Port::Rate),
            "a trigger cannot be bound to a controller: only transitions use triggers",
        ),
    ];
    refusals.into_iter().for_each(|(result, message)| assert_eq!(result.unwrap_err().to_string(), message));
    assert_eq!(graph.state_hash(), hash);
    Ok(())
}
