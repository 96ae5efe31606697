//! Plays, fades and layers clips by name, and prints the events and what is showing.

use anim_graph::{EventKind, FadeOptions, GraphError, SkinnedNode, Ticks, mannequin};

fn main() -> Result<(), GraphError> {
    let mut node = SkinnedNode::from_model(&mannequin())?;
    let hand = node.joint("hand.R")?;
    for frame in 0..180 {
        match frame {
            0 => _ = node.play("Idle")?,
            30 => _ = node.fade_with("Walk", FadeOptions::new().over(1.0))?,
            60 => _ = node.fade_with("Run", FadeOptions::new().over(0.5))?,
            120 => node.add_layer_over("Wave", "*chest")?,
            _ => {}
        }
        for event in node.advance(Ticks::frames(1, 60))? {
            match &event.kind {
                EventKind::ClipChanged(clip) => println!("{frame:3}: now playing {}", clip.name()),
                other => println!("{frame:3}: {other:?}"),
            }
        }
        if frame % 15 == 14 {
            let showing = node.fader()?.players().map(|(it, weight)| format!("{} {weight:.2}", it.clip().name()));
            let showing = showing.collect::<Vec<_>>().join(", ");
            println!("{frame:3}: {showing}; the hand is at {:.2}", node.joint_model(hand)?.translation());
        }
    }
    Ok(())
}
