//! A `SkinnedNode` that plays a model's clips by name.

use super::*;
use crate::workloads::{MODEL, play, skin};

/// The [`arm`] with clips that put every joint at x: `Walk` at 2, `Run` at 6, and `Wave` from 1 to 5.
fn node() -> Outcome<SkinnedNode> {
    let skeleton = arm();
    let clip = |(name, from, to): (&str, _, _)| RawClip {
        name: name.into(),
        channels: offsets(&skeleton, &[(0.0, from), (1.0, to)]),
        ..RawClip::default()
    };
    let clips = [("Walk", 2.0, 2.0), ("Run", 6.0, 6.0), ("Wave", 1.0, 5.0)].map(clip).into();
    let (skins, parts, coordinates, warnings) = Default::default();
    Ok(SkinnedNode::from_model(&Model::new(RawModel { skeleton, skins, parts, clips, coordinates, warnings })?)?)
}

/// The local x of the shoulder and of the hand.
#[track_caller]
fn assert_xs(node: &mut SkinnedNode, expected: [f32; 2]) {
    for (name, expected) in ["shoulder", "hand"].into_iter().zip(expected) {
        let joint = node.joint(name).unwrap();
        assert_near(node.pose().unwrap().local(joint).translation.x, expected);
    }
}

#[test]
fn it_plays_fades_and_layers_by_name() -> Outcome {
    let mut node = node()?;
    assert_xs(&mut node, [0.0, 1.0]);
    node.play("Walk")?;
    assert_at(node.palette()?[0].translation(), [2.0, 0.0, 0.0]);
    node.fade_to("Run")?;
    node.add_layer("Wave")?;
    node.advance(0.1)?;
    assert_xs(&mut node, [4.4, 4.4]);
    node.set_layer_weight("Wave", 2.0)?;
    node.layer_mut("Wave")?.hold(0.5);
    node.advance(1.0)?;
    assert_xs(&mut node, [10.0, 10.0]);
    node.add_layer_over("Wave", "hand")?;
    assert_xs(&mut node, [6.0, 1.0]);
    node.remove_layer("Wave")?;
    assert_xs(&mut node, [6.0, 6.0]);
    assert_eq!(node.graph().handles().len(), 3);
    Ok(())
}

#[test]
fn a_node_has_every_skin_of_its_model() -> Outcome {
    let mut raw = raw_mannequin();
    raw.skins.push(Skin::new(&raw.skeleton, [(raw.skeleton.joint("hips")?, JointMatrix::IDENTITY)])?);
    let mut node = SkinnedNode::from_model(&Model::new(raw)?)?;
    assert_eq!(node.all_skins().0.len(), 23);
    assert_at(node.all_skins().0[22].translation(), [0.0, 0.96, 0.0]);
    Ok(())
}

#[test]
fn a_morph_weight_is_set_by_name_and_moves_the_mesh() -> Outcome {
    let mut node = SkinnedNode::from_model(&MODEL)?;
    let vertices = |node: &mut SkinnedNode| Vec::from_iter(MODEL.posed_parts(node.pose().unwrap()).flatten());
    let at_rest = vertices(&mut node);
    node.set_curve("breath", 2.0)?;
    let (breathing, delta) = (vertices(&mut node), MODEL.parts()[0].mesh.data().morph_targets[0].deltas[0]);
    let moved = breathing[delta.vertex as usize].position - at_rest[delta.vertex as usize].position;
    assert!(moved.abs_diff_eq(delta.position * 2.0, 1e-5) && moved.length() > 1e-4);
    node.play("Idle").and(node.add_layer("Wave"))?;
    node.overrides_mut()?.set_weight(0.0);
    node.advance(1.0)?;
    assert_eq!(node.curve("breath")?, 2.0);
    node.release_curve("breath").and(node.play("Walk"))?;
    assert_eq!(node.curve("breath")?, 0.0);
    Ok(())
}

#[test]
fn overrides_know_where_the_node_is_and_reach_all_its_skins() -> Outcome {
    let mut node = node()?;
    let hand = node.joint("hand")?;
    node.wear(&Skin::new(&arm(), [(hand, JointMatrix::IDENTITY)])?)?;
    node.overrides_mut()?.set(hand, Override::new(Space::World, at(1.0, 2.0, 3.0)))?;
    node.set_world(at(10.0, 0.0, 0.0).to_matrix());
    node.fade_to("Run")?;
    assert_at(node.joint_world(hand)?.translation(), [1.0, 2.0, 3.0]);
    assert_at(node.all_skins().0[3].translation(), [-9.0, 2.0, 3.0]);
    Ok(())
}

#[test]
fn a_bad_name_or_value_changes_nothing() -> Outcome {
    let mut node = node()?;
    node.add_layer("Wave")?;
    let hash = node.graph().state_hash();
    assert_eq!(refusal(node.add_layer("wave")), "there is no clip named `wave`; the nearest is `Wave`");
    assert_eq!(refusal(node.remove_layer("Run")), "there is no layer named `Run`; the nearest is `Wave`");
    assert!(refusal(node.add_layer_over("Wave", "foot")).contains("`foot`"));
    assert!(refusal(node.add_layer(&nudge(&point(), 1.0))).ends_with("another skeleton"));
    assert!(refusal(node.set_curve("frown", 1.0)).contains("`frown`") && node.release_curve("frown").is_err());
    assert_eq!(node.set_curve("smile", f32::NAN), Err(GraphError::NotFinite { name: "smile".into() }));
    assert_eq!(node.graph().handles().len(), 4);
    assert_eq!(node.graph().state_hash(), hash);

    let (graph, walk, _) = play();
    assert_eq!(
        SkinnedNode::new(graph, walk, skin())?.play("Run"),
        Err(GraphError::NotBeneath { kind: "FadeController" })
    );
    Ok(())
}

#[test]
fn play_resumes_a_stopped_clip_and_fade_to_leaves_it_alone() -> Outcome {
    let mut node = node()?;
    node.play("Wave")?;
    node.advance(0.5)?;
    node.fader_mut()?.current_mut().unwrap().stop();
    node.fade_to("Wave")?;
    node.advance(0.25)?;
    assert_xs(&mut node, [1.0, 1.0]);
    node.play("Wave")?;
    node.advance(0.25)?;
    assert_xs(&mut node, [2.0, 2.0]);
    Ok(())
}
