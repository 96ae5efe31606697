//! Scenes that the real `bevy_gltf` spawns, from files that `anim-io` writes.

use anim_bevy::{AnimSource, JointEntities};
use anim_graph::{Channel, RawModel, Ticks, raw_mannequin};
use anim_io::Format;
use bevy_app::App;
use bevy_asset::AssetApp;
use bevy_ecs::prelude::*;
use bevy_gltf::GltfPlugin;
use bevy_image::Image;
use bevy_math::Quat;
use bevy_mesh::MeshPlugin;
use bevy_mesh::morph::MorphWeights;
use bevy_mesh::skinning::SkinnedMesh;
use bevy_world_serialization::{WorldAssetRoot, WorldSerializationPlugin};

use crate::game::{Game, assert_at, assert_near, raw_sliders};

/// Spawns `raw` from a GLB as the manual does, and gives each joint's entity once the scene has appeared.
fn spawn(raw: &RawModel, clip: &str) -> (Game, Vec<Entity>) {
    let mut game = Game::with(|app: &mut App| {
        app.world().resource::<AppTypeRegistry>().write().register_derived_types();
        app.add_plugins((WorldSerializationPlugin, MeshPlugin, GltfPlugin::default())).init_asset::<Image>().finish();
    });
    game.save("hero.glb", Format::GLB.encode(raw).unwrap().bytes);
    let scene = WorldAssetRoot(game.server().load("hero.glb#Scene0"));
    let source = AnimSource::new(game.server().load("hero.glb")).playing(clip);
    let hero = game.world().spawn((scene, source)).id();
    let entities = |game: &mut Game| {
        let joints = game.world().get::<JointEntities>(hero)?;
        raw.skeleton.joints().map(|joint| joints.get(joint)).collect::<Option<Vec<_>>>()
    };
    game.wait_until(|game| entities(game).is_some());
    let entities = entities(&mut game).unwrap();
    (game, entities)
}

#[test]
fn nodes_with_no_name_or_a_repeated_one_each_get_their_own_motion() {
    let nodes = [("", None, 0.0, 1.0), ("arm", Some(0), 1.0, 2.0), ("arm", Some(0), 2.0, 4.0), ("", Some(2), 1.0, 8.0)];
    let (mut game, _) = spawn(&raw_sliders(&nodes), "Slide");
    game.step(0.5);
    let mut named = game.world().query::<(Entity, &Name)>();
    let is_node = |name: &Name| name.as_str() == "arm" || name.starts_with("GltfNode");
    let mut found: Vec<_> =
        named.iter(game.app.world()).filter(|(_, name)| is_node(name)).map(|(node, _)| game.position(node)).collect();
    found.sort_by(|a, b| a.y.total_cmp(&b.y));
    let expected = [[0.5, 0.0, 0.0], [1.5, 1.0, 0.0], [2.5, 2.0, 0.0], [6.5, 3.0, 0.0]];
    assert_eq!((found.len(), &game.errors[..]), (expected.len(), &[][..]));
    found.into_iter().zip(expected).for_each(|(found, expected)| assert_at(found, expected));
}

#[test]
fn the_joints_that_bevy_skins_with_follow_the_mannequins_tracks() {
    let (raw, time) = (raw_mannequin(), Ticks::frames(3, 10));
    for name in ["Run", "Idle"] {
        let (mut game, entities) = spawn(&raw, name);
        game.step(0.3);
        let mut skins = game.world().query::<&SkinnedMesh>();
        let skinned: Vec<_> = skins.iter(game.world()).flat_map(|skin| skin.joints.clone()).collect();
        let mut entity = |joint| {
            let is_named =
                |&&it: &&Entity| game.app.world().get::<Name>(it).unwrap().as_str() == raw.skeleton.joint_name(joint);
            let entity = *skinned.iter().find(is_named).unwrap();
            assert_eq!(entity, entities[joint.index()]);
            *game.transform(entity)
        };
        let mut weight = None;
        for channel in &raw.clips.iter().find(|clip| clip.name == name).unwrap().channels {
            match channel {
                Channel::Rotation(joint, track) => {
                    let expected = Quat::from_array(track.sample(time).to_array());
                    assert!(entity(*joint).rotation.angle_between(expected) < 5e-3);
                }
                Channel::Translation(joint, track) => {
                    assert_at(entity(*joint).translation, track.sample(time).to_array())
                }
                Channel::Curve(_, track) => weight = Some(track.sample(time)),
                Channel::Scale(..) => unreachable!("the mannequin scales nothing"),
            }
        }
        let mut morphs = game.world().query::<&MorphWeights>();
        assert_near(morphs.single(game.world()).unwrap().weights()[0], weight.unwrap_or(0.0));
        assert_eq!(game.errors, [""; 0]);
    }
}
