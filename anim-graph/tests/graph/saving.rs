use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::*;
use fastrand::Rng;
use serde_json::{Value, json};

use crate::support::*;

/// What [`sample`] gave in format version 1. Saves in that format must always load, so this file never changes.
const VERSION_1: &str = include_str!("graph.v1.json");

struct Kit {
    skeleton: Arc<Skeleton>,
    clips: [Arc<Clip>; 3],
    mask: Arc<Mask>,
    skin: Arc<Skin>,
}

fn kit() -> Kit {
    let skeleton = chain([("a", at(0.0, 1.0, 0.0)), ("b", at(0.0, 2.0, 0.0))]);
    let slide = clip(&skeleton, offsets(&skeleton, &[(0.0, 0.0), (1.0, 8.0)]));
    let slide = slide.with_markers([Marker::range("cut", 0.125, 0.75).unwrap()]).unwrap();
    let mask = Mask::from_pattern(&skeleton, "b").unwrap();
    let skin = Skin::new(&skeleton, skeleton.joints().map(|joint| (joint, JointMatrix::IDENTITY))).unwrap();
    Kit { clips: [slide, still(&skeleton, 4.0), nudge(&skeleton, 2.0)], mask, skin, skeleton }
}

fn assets() -> Assets {
    let (Kit { skeleton, clips, mask, skin }, mut assets) = (kit(), Assets::new());
    clips.iter().fold(&mut assets, Assets::add).add(&skeleton).add(&mask).add(&skin);
    assets
}

struct Everywhere;

impl Scene for Everywhere {
    fn find(&self, parent: Option<SceneNode>, _: &str) -> Option<SceneNode> {
        Some(SceneNode(parent.map_or(7, |parent| parent.0 + 1)))
    }

    fn set_local(&mut self, _: SceneNode, _: Transform) {}
}

/// Every kind of controller, in mid-fade, with a range open and a gap in the arena.
fn sample() -> Outcome<(Graph, Handle<TransitionController>)> {
    let (Kit { skeleton, clips, mask, skin }, mut graph) = (kit(), Graph::new());
    let gap = looping(&mut graph, &clips[0]);
    let [slide, still, nudge] = clips.each_ref().map(|clip| looping(&mut graph, clip));
    let pose = graph.add(PoseController::at_rest(&skeleton))?;
    graph[pose].set_joint(root(&skeleton), Transform { scale: Vec3::splat(2.0), ..at(6.0, 0.0, 0.0) })?;
    let blend = graph.add(BlendController::new([still.any(), pose.any()]))?;
    graph[blend].set_delta(0.5);
    let fade = graph.add(TransitionController::new(slide, blend, 1.0)?)?;
    let body = graph.add(ReferenceController::new(fade))?;
    let layers = graph.add(LayerController::new(body, [Layer::additive(nudge).weighted(0.5).masked(&mask)]))?;
    let masks = graph.add(MaskController::new([(still, &mask)]))?;
    let overload = graph.add(OverloadedNodeController::new(masks))?;
    graph.add_overload(overload, layers, skeleton.joint("b")?, root(&skeleton))?;
    graph.add(SkinController::new(layers, &skin))?;
    graph.add(NodeTransformController::new(overload, &skeleton, &Everywhere))?;
    graph.remove(gap)?;
    graph.set_name(fade, "fade")?;
    graph[slide].set_rate(0.5)?;
    graph.advance(0.5)?;
    Ok((graph, fade))
}

fn load(saved: &Value) -> Result<Graph, String> {
    Graph::load(saved, &assets()).map_err(|error| error.to_string())
}

#[test]
fn a_graph_carries_on_from_a_save_in_mid_fade() -> Outcome {
    let (graph, fade) = sample()?;
    let (text, bytes) = (serde_json::to_string(&graph)?, postcard::to_allocvec(&graph)?);
    let fade: Handle<TransitionController> = serde_json::from_str(&serde_json::to_string(&fade)?)?;
    for mut loaded in [
        Graph::load(&mut serde_json::Deserializer::from_str(&text), &assets())?,
        Graph::load(&mut postcard::Deserializer::from_bytes(&bytes), &assets())?,
    ] {
        let mut graph = graph.clone();
        assert_eq!((loaded[fade].fraction(), loaded.name(fade)?, loaded.is_dirty()), (0.5, Some("fade"), true));
        for _ in 0..12 {
            assert_eq!((loaded.state_hash(), bits(&palettes(&loaded))), (graph.state_hash(), bits(&palettes(&graph))));
            assert_eq!(loaded.advance(0.25)?, graph.advance(0.25)?);
        }
    }
    Ok(())
}

#[test]
fn format_version_1_still_loads() -> Outcome {
    let mut graph = load(&serde_json::from_str(VERSION_1)?)?;
    assert_eq!(graph.state_hash(), sample()?.0.state_hash());
    assert_at(palettes(&graph)[0].translation(), [3.5, 0.0, 0.0]);
    assert_eq!(step(&mut graph, 1.0), "Looped@0.5 Looped@0.5 TransitionFinished@0.5 -cut@1");
    Ok(())
}

#[test]
fn a_missing_asset_is_named() -> Outcome {
    let Kit { skeleton, clips, skin, mask } = kit();
    let mut assets = Assets::new();
    clips.iter().fold(&mut assets, Assets::add).add(&skeleton).add(&skin);
    let error = Graph::load(serde_json::to_value(sample()?.0)?, &assets).unwrap_err();
    let expected = format!("the graph uses a Mask with the id {}, which is not among the assets given", mask.id());
    assert_eq!(error.to_string(), expected);
    Ok(())
}

#[test]
fn a_models_assets_serve_another_copy_of_it() -> Outcome {
    let (model, mut graph) = (mannequin(), Graph::new());
    let run = looping(&mut graph, model.clip("Run")?);
    graph.add(SkinController::new(run, model.skin(0)?))?;
    let loaded = Graph::load(serde_json::to_value(&graph)?, Assets::new().add_model(&crate::workloads::MODEL))?;
    assert_eq!(bits(&palettes(&loaded)), bits(&palettes(&graph)));
    Ok(())
}

#[test]
fn damage_and_newer_versions_are_refused_with_the_reason() -> Outcome {
    let key = |index: u32| json!({ "idx": index, "version": 1 });
    for (place, value, reason) in [
        ("/version", json!(2), "expected a graph saved in format version 1"),
        ("/nodes/8/value/inputs/0", key(9), "it would be beneath itself"),
        ("/nodes/8/value/inputs/0", key(1), "it refers to a controller that it does not have"),
        ("/nodes/8/value/inputs", json!([]), "it cannot work with 0 inputs"),
        ("/nodes/7/value/inputs/1", key(4), "input 1 gives an additive pose"),
        ("/nodes/2/value/controller/Interpolator/transport/clock/rate", json!(1e30), "is not a usable rate"),
        ("/nodes/5/value/controller/Pose/joints", json!([]), "a pose of 0 joints and 1 curves does not fit"),
        ("/nodes/3/value/info/serial", json!(2), "repeats another's number"),
        ("/outputs/1", key(12), "it lists an output twice"),
        ("/names/0/0", key(1), "it refers to a controller that it does not have"),
    ] {
        let mut saved: Value = serde_json::from_str(VERSION_1)?;
        *saved.pointer_mut(place).ok_or(place)? = value;
        let error = load(&saved).unwrap_err();
        assert!(error.contains(reason), "{place}: {error}");
    }
    Ok(())
}

/// Does all that a game might to a graph that has loaded.
fn exercise(mut graph: Graph) -> Outcome {
    let mut evaluator = Evaluator::new();
    for handle in graph.handles().collect::<Vec<_>>() {
        graph.add_time(handle, 0.3)?;
        graph.advance_with(0.3, |_, _| std::ops::ControlFlow::Continue(()))?;
        evaluator.pose(&graph, handle)?;
        evaluator.joint_bounds(&graph, handle)?;
        if let Ok(nodes) = graph.downcast(handle) {
            evaluator.write_scene(&graph, nodes, &mut Everywhere)?;
        }
    }
    graph.advance(1e9)?;
    graph.remove_unreachable();
    let mut crowd = Crowd::new();
    let id = crowd.spawn(graph);
    assert_eq!(crowd.palettes(id)?.len(), crowd[id].palette_len());
    Ok(())
}

fn places(value: &Value, path: String, found: &mut Vec<String>) {
    match value {
        Value::Array(items) => items.iter().zip(0..).for_each(|(it, key)| places(it, format!("{path}/{key}"), found)),
        Value::Object(items) => items.iter().for_each(|(key, it)| places(it, format!("{path}/{key}"), found)),
        _ => {}
    }
    found.push(path);
}

#[test]
fn a_save_with_other_values_is_refused_or_is_safe_to_use() -> Outcome {
    let (saved, assets, mut all, mut loaded) = (serde_json::from_str(VERSION_1)?, assets(), Vec::new(), 0);
    places(&saved, String::new(), &mut all);
    let extremes = json!([0, 1, 3, 9, -1, 65_535, u32::MAX, i64::MAX, i64::MIN, 3e38, -1e6, 1e-40, true, null, []]);
    let mut random = Rng::with_seed(1);
    for place in &all {
        let name = place.rsplit('/').next();
        let alike: Vec<_> = all.iter().filter(|other| other.rsplit('/').next() == name).collect();
        let borrowed = [(); 3].map(|()| saved.pointer(alike[random.usize(..alike.len())]).unwrap());
        for value in extremes.as_array().into_iter().flatten().chain(borrowed) {
            let mut damaged = saved.clone();
            *damaged.pointer_mut(place).unwrap() = value.clone();
            if let Ok(graph) = Graph::load(damaged, &assets) {
                exercise(graph).map_err(|error| format!("{value} at {place}: {error}"))?;
                loaded += 1;
            }
        }
    }
    assert!(loaded > 500, "only {loaded} loaded");
    Ok(())
}

#[test]
fn a_save_that_is_cut_short_or_has_other_bytes_is_refused_or_is_safe_to_use() -> Outcome {
    let (bytes, assets) = (postcard::to_allocvec(&load(&serde_json::from_str(VERSION_1)?)?)?, assets());
    let load = |bytes: &[u8]| Graph::load(&mut postcard::Deserializer::from_bytes(bytes), &assets);
    for place in 0..bytes.len() {
        assert!(load(&bytes[..place]).is_err());
        for with in [&[0][..], &[bytes[place] ^ 1], &[0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0xff, 0x7f]] {
            load(&[&bytes[..place], with, &bytes[place + 1..]].concat()).map_or(Ok(()), exercise)?;
        }
    }
    Ok(())
}
