//! Lays a walk and a wave out on a timeline, plays it, and scrubs back.

use anim_graph::{
    Graph, KeyTimes, Marker, Playback, SkinnedNode, Timeline, TimelineController, TimelineTrack, Track, mannequin,
};

fn main() -> Result<(), Box<dyn std::error::Error>> {
    let hero = mannequin();
    let walk = hero.clip("Walk")?.with_markers([Marker::instant("right foot", 0.5)?])?;
    let between = |from: f32, to: f32| Track::linear(KeyTimes::new([2.0, 3.0])?, vec![from, to]);
    let timeline = Timeline::new([
        TimelineTrack::new(&walk).until(3.0, Playback::Loop).weighted(between(1.0, 0.0)?),
        TimelineTrack::new(hero.clip("Wave")?).starting_at(2.0).weighted(between(0.0, 1.0)?),
    ])?;
    for cue in timeline.cues() {
        println!("{} at {}", cue.marker.name, cue.time);
    }

    let mut graph = Graph::new();
    let scene = graph.add(TimelineController::new(&timeline, Playback::Once))?;
    let (mut node, hand) = (SkinnedNode::new(graph, scene, hero.skin(0)?)?, hero.joint("hand.R")?);
    while node.graph()[scene].is_playing() {
        node.advance(0.5)?;
        let time = node.graph()[scene].time();
        let weights: Vec<_> = timeline.weights(time).collect();
        println!("{time}: weights {weights:?}, hand at {:.2}", node.joint_model(hand)?.translation());
    }
    node.graph_mut()[scene].set_time(2.5)?;
    println!("back at 2.5 s: hand at {:.2}", node.joint_model(hand)?.translation());
    Ok(())
}
