use std::sync::Arc;

use anim_core::internal::Sweep;
use anim_core::{
    AlphaMode, Axes, Channel, ClipSettings, Coordinates, EncodedImage, Filter, Influence, Interpolation, JointMatrix,
    Kernels, Marker, Material, Mesh, Model, MorphDelta, MorphTarget, Part, Playback, RawClip, RawCurve, RawJoint,
    RawMesh, RawModel, Sides, SimdLevel, Skeleton, Skin, Texture, Ticks, Track, Transform, Unit, Wrap, mannequin,
};
use anim_io::{LoadCause, LoadError, Loader};
use glam::{Affine2, Quat, Vec2, Vec3, Vec4, vec3};

use crate::survival::survive;
use crate::{assert_same_bits, encode, names, pose, position};

/// [`lamp`], as the first release wrote it. It must never be written again.
const VERSION_1: &[u8] = include_bytes!("lamp.v1.anim");

/// A small model with something of everything.
fn lamp() -> Model {
    let joint = |name: &str, source, parent, y| RawJoint {
        name: name.into(),
        source,
        parent,
        rest: Transform::from_translation(Vec3::Y * y),
    };
    let joints = [joint("base", 7, None, 0.0), joint("arm", 3, Some(7), 1.0), joint("灯", 5, Some(3), 2.0)];
    let skeleton = Skeleton::new(&joints, &[RawCurve { name: "glow".into(), rest: 0.25 }]).unwrap();
    let ([base, arm, shade], glow) =
        ([7, 3, 5].map(|source| skeleton.joint_from_source(source).unwrap()), skeleton.curve("glow").unwrap());
    let mesh = Mesh::new(RawMesh {
        positions: vec![Vec3::ZERO, Vec3::X, Vec3::Y * 3.0],
        tangents: vec![Vec4::new(1.0, 0.0, 0.0, 1.0); 3],
        uvs: [vec![Vec2::ZERO; 3], vec![Vec2::ONE; 3]],
        colors: vec![Vec4::ONE; 3],
        triangles: vec![[0, 1, 2]],
        influences: [(0, 1.0), (0, 0.0), (0, 0.7), (1, 0.3), (2, 1.0), (0, 0.0)]
            .map(|(slot, weight)| Influence { slot, weight })
            .into(),
        morph_targets: vec![MorphTarget {
            deltas: vec![MorphDelta { vertex: 2, position: Vec3::Z, ..MorphDelta::default() }],
        }],
        dual_quaternion_shares: vec![0.0, 0.5, 0.0],
        ..RawMesh::default()
    });
    let image = Arc::new(EncodedImage { name: "shade".into(), bytes: vec![1, 2, 3] });
    let texture = Texture {
        image,
        uv_set: 1,
        transform: Affine2::from_scale(Vec2::splat(2.0)),
        wrap: [Wrap::Clamp, Wrap::Mirror],
        filter: Filter::Nearest,
    };
    let material = Material {
        base_color_texture: Some(texture),
        alpha_mode: AlphaMode::Mask { cutoff: 0.5 },
        sides: Sides::Both,
        ..Material::default()
    };
    let part = Part { node: shade, surface: 0, mesh: mesh.unwrap(), skin: 0, first_slot: 0, first_morph: 0, material };

    let quarter = Quat::from_xyzw(0.0, 0.0, 1.0, 1.0);
    let channels = vec![
        Channel::Rotation(arm, Track::through(Interpolation::Linear, [(0.0, Quat::IDENTITY), (1.0, quarter)]).unwrap()),
        Channel::Rotation(
            shade,
            Track::through(Interpolation::Step, [(0.0, Quat::IDENTITY), (0.123_457, quarter)]).unwrap(),
        ),
        Channel::Translation(
            base,
            Track::through(Interpolation::Cubic, [(0.0, Vec3::ZERO), (1.0, Vec3::Z * 1e4)]).unwrap(),
        ),
        Channel::Scale(shade, Track::constant(Vec3::splat(2.0)).unwrap()),
        Channel::Curve(glow, Track::through(Interpolation::Linear, [(0.0, 0.0), (1.0, 1.0)]).unwrap()),
    ];
    let markers =
        vec![Marker::range("hum", 0.25, 0.5).unwrap().with("file", "hum.ogg").with("volume", 0.5).with("loops", true)];
    let settings = ClipSettings {
        playback: Playback::PingPong,
        next: Some("Off".into()),
        root_motion: Some(arm),
        ..ClipSettings::DEFAULT
    };
    let clips = vec![
        RawClip { name: "Bow".into(), channels, markers, settings, ..RawClip::default() },
        RawClip { name: "Off".into(), ..RawClip::default() },
    ];
    let coordinates = Coordinates { unit: Some(Unit::INCH), axes: Some(Axes::Z_UP) };
    let (skins, parts) = (vec![Skin::at_rest(&skeleton).unwrap()], vec![part.clone(), Part { surface: 1, ..part }]);
    Model::new(RawModel { skeleton, skins, parts, clips, coordinates, warnings: vec!["left out: a bulb".into()] })
        .unwrap()
}

fn with_mended_checksum(mut bytes: Vec<u8>) -> Vec<u8> {
    let checksum = crc32fast::hash(&bytes[12..]);
    bytes[8..12].copy_from_slice(&checksum.to_le_bytes());
    bytes
}

#[test]
fn a_file_of_version_1_still_opens() {
    let model = anim_io::load_bytes(VERSION_1).unwrap();
    assert_eq!((names(model.clips()), model.warnings()), (vec!["Bow", "Off"], &["left out: a bulb".to_owned()][..]));
    assert_eq!(model.coordinates(), Coordinates { unit: Some(Unit::INCH), axes: Some(Axes::Z_UP) });
    let (bow, original) = (&model.clips()[0], lamp());
    assert!(position(bow, "灯", 1.0).abs_diff_eq(vec3(-2.0, 1.0, 1e4), 2e-3));
    assert!((pose(bow, 0.5).curves()[0] - 0.5).abs() < 1e-3 && bow.exact_tracks() > 0);
    assert_eq!(
        (bow.settings(), bow.markers().next()),
        (original.clips()[0].settings(), original.clips()[0].markers().next())
    );
    let part = &model.parts()[1];
    assert_eq!((part.mesh.data(), &part.material), (original.parts()[1].mesh.data(), &original.parts()[1].material));
    assert!(Arc::ptr_eq(&part.mesh, &model.parts()[0].mesh));
}

#[test]
fn a_model_or_its_clips_alone_come_back_with_the_same_bits() {
    let additive = mannequin().clips()[3].additive().unwrap();
    let empty = Model::new(RawModel {
        skeleton: Skeleton::new(&[], &[]).unwrap(),
        skins: vec![],
        parts: vec![],
        clips: vec![],
        ..lamp().to_raw()
    });
    let layers = mannequin().with_clips([additive]).unwrap();
    for model in [lamp(), lamp().without_meshes(), mannequin(), layers, empty.unwrap()] {
        assert_same_bits(&anim_io::load_bytes(&encode(&model)).unwrap(), &model);
    }
}

#[test]
fn a_part_keeps_its_skin_its_slots_and_its_curves() {
    let mut editor = mannequin().edit();
    for joint in ["hand.L", "hand.R"] {
        let part = editor.add_part(joint, RawMesh { positions: vec![Vec3::X], ..RawMesh::default() }).unwrap();
        editor.add_morph_target(part, joint, MorphTarget::default()).unwrap();
    }
    let mut raw = editor.finish().unwrap().to_raw();
    raw.parts.push(Part { skin: 0, first_slot: 5, surface: 1, ..raw.parts[2].clone() });
    let model = anim_io::load_bytes(&encode(&Model::new(raw).unwrap())).unwrap();
    let places = Vec::from_iter(model.parts().iter().map(|part| (part.skin, part.first_slot, part.first_morph)));
    assert_eq!(places, [(0, 0, 0), (1, 0, 1), (2, 0, 2), (0, 5, 2)]);
}

#[test]
fn a_baked_file_can_still_be_converted_or_read_as_tracks() {
    let model = Loader::default().convert_to(Coordinates::METRES_Y_UP).load_bytes(VERSION_1).unwrap();
    assert!(position(&model.clips()[0], "灯", 0.0).abs_diff_eq(vec3(0.0, 0.0, -3.0 * 0.0254), 1e-5));
    assert_eq!(Loader::default().read_bytes(VERSION_1).unwrap().clips[0].channels.len(), 5);
}

#[test]
fn a_baked_file_that_cannot_be_converted_keeps_its_clips_and_warns_once() {
    let original = Model::new(RawModel { coordinates: Coordinates::UNKNOWN, ..lamp().to_raw() }).unwrap();
    let loader = Loader::default().tolerance(0.1).convert_to(Coordinates::METRES_Y_UP);
    let once = loader.load_bytes(&encode(&original)).unwrap();
    assert_eq!((once.clips()[0].id(), once.warnings().len()), (original.clips()[0].id(), 3));
    assert_same_bits(&loader.load_bytes(&encode(&once)).unwrap(), &once);
}

#[test]
fn any_changed_missing_or_added_byte_is_called_damage() {
    let is_damaged = |bytes: &[u8]| matches!(anim_io::load_bytes(bytes).unwrap_err().cause(), LoadCause::Damaged(_));
    for at in 0..VERSION_1.len() {
        let mut bytes = VERSION_1.to_vec();
        bytes[at] ^= 0x10;
        assert!(is_damaged(&bytes) && is_damaged(&VERSION_1[..at.max(1)]), "byte {at}");
    }
    assert!(is_damaged(&[VERSION_1, b"\n"].concat()) && is_damaged(&[&VERSION_1[..5], &VERSION_1[6..]].concat()));
}

#[test]
fn a_model_that_would_take_too_long_to_decode_is_not_saved() {
    let joint = |source: u32| RawJoint {
        name: String::new(),
        source,
        parent: source.checked_sub(1),
        rest: Transform::IDENTITY,
    };
    let skeleton = Skeleton::new(&Vec::from_iter((0..10_000).map(joint)), &[]).unwrap();
    // Each skin is 10,000 steps, and the file has under a million bytes.
    let skin = Skin::new(&skeleton, [(skeleton.joints().next_back().unwrap(), JointMatrix::IDENTITY)]).unwrap();
    let encoded = |count| {
        let (skeleton, skins) = (skeleton.clone(), vec![skin.clone(); count]);
        anim_io::Format::ANIM.encode(&RawModel { skeleton, skins, parts: vec![], clips: vec![], ..lamp().to_raw() })
    };
    assert_eq!(anim_io::load_bytes(&encoded(400).unwrap().bytes).unwrap().skins().len(), 400);
    let error = encoded(500).unwrap_err().to_string();
    assert!(error.ends_with("more than the limit for a file of this size"), "{error}");
}

#[test]
fn a_newer_file_says_so() {
    let mut bytes = VERSION_1.to_vec();
    bytes[12] = 200;
    let error = anim_io::load_bytes(&with_mended_checksum(bytes)).unwrap_err();
    assert!(
        matches!(error.cause(), LoadCause::Newer { version: 200, .. }) && error.to_string().contains("newer"),
        "{error}"
    );
}

#[test]
fn a_fault_behind_a_right_checksum_is_named_with_its_place() {
    let mut bytes = VERSION_1.to_vec();
    let at = bytes.windows(3).position(|window| window == b"Bow").unwrap();
    bytes[at + 3] = 9;
    assert_eq!(
        anim_io::load_bytes(&with_mended_checksum(bytes)).unwrap_err().to_string(),
        "clips[0].kind: 9 is not one of its choices"
    );
}

#[test]
fn a_crafted_file_with_a_right_checksum_is_refused_or_safe_to_play() {
    survive(|random| -> Result<Model, LoadError> {
        let mut bytes = VERSION_1.to_vec();
        for _ in 0..random.usize(1..4) {
            let at = random.usize(24..bytes.len());
            bytes[at] = [0, 1, 0x7F, 0xFF, bytes[at].wrapping_add(1), random.u8(..)][random.usize(..6)];
        }
        let model = anim_io::load_bytes(&with_mended_checksum(bytes))?;
        for clip in model.clips() {
            let (mut pose, mut sweep) = (pose(clip, 0.0), Sweep::new(model.skeleton()));
            SimdLevel::available().for_each(|level| Kernels::at(level).unwrap().sample(clip, Ticks::MAX, &mut pose));
            sweep.sample(clip, clip.duration());
            model
                .skins()
                .iter()
                .for_each(|skin| _ = skin.bounds(&vec![JointMatrix::IDENTITY; skin.joints().len()], pose.curves()));
            _ = clip.additive();
        }
        Ok(model)
    });
}
