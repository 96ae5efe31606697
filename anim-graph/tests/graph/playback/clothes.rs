use super::*;

fn skeleton(joints: &[(&str, Option<u32>, Transform)], curves: &[(&str, f32)]) -> Arc<Skeleton> {
    let joint =
        |(source, &(name, parent, rest)): (u32, &(&str, _, _))| RawJoint { name: name.into(), source, parent, rest };
    let curves = Vec::from_iter(curves.iter().map(|&(name, rest)| RawCurve { name: name.into(), rest }));
    Skeleton::new(&Vec::from_iter((0..).zip(joints).map(joint)), &curves).unwrap()
}

/// A model with a vertex at each joint. Each curve's morph moves the first vertex along Z, by 1, 10, 100 and so on.
fn dotted(skeleton: &Arc<Skeleton>, clips: Vec<RawClip>) -> Model {
    let target = |curve: Curve| MorphTarget {
        deltas: vec![MorphDelta { position: Vec3::Z * [1.0, 10.0, 100.0][curve.index()], ..MorphDelta::default() }],
    };
    let mesh = RawMesh {
        positions: skeleton.model_matrices(skeleton.rest()).iter().map(JointMatrix::translation).collect(),
        influences: skeleton.joints().map(|joint| Influence { slot: joint.index() as u32, weight: 1.0 }).collect(),
        morph_targets: skeleton.curves().map(target).collect(),
        ..RawMesh::default()
    };
    let (node, mesh, material) = (root(skeleton), Mesh::new(mesh).unwrap(), Material::default());
    let parts = vec![Part { node, surface: 0, mesh, skin: 0, first_slot: 0, first_morph: 0, material }];
    let (skeleton, skins) = (skeleton.clone(), vec![Skin::at_rest(skeleton).unwrap()]);
    Model::new(RawModel { skeleton, skins, parts, clips, coordinates: Coordinates::default(), warnings: Vec::new() })
        .unwrap()
}

/// Hips at a height of 1 with an arm to each side. `Turn` turns the left arm by 90° and lifts the hips by 1.
fn body() -> Model {
    let joints = [
        ("hips", None, at(0.0, 1.0, 0.0)),
        ("left", Some(0), at(1.0, 0.0, 0.0)),
        ("right", Some(0), at(-1.0, 0.0, 0.0)),
    ];
    let skeleton = skeleton(&joints, &[("fat", 0.0), ("blink", 0.0), ("tall", 0.0)]);
    let channels = vec![
        Channel::Rotation(skeleton.joint("left").unwrap(), track(&[(0.0, turn(90.0)), (1.0, turn(90.0))])),
        Channel::Translation(root(&skeleton), track(&[(0.0, Vec3::Y * 2.0)])),
    ];
    dotted(&skeleton, vec![RawClip { name: "Turn".into(), channels, ..RawClip::default() }])
}

/// The body's joints in another order beneath a node of its own, with a long cuff on the left arm.
fn coat() -> Model {
    let joints = [
        ("coat", None, at(0.0, 0.0, 3.0)),
        ("hips", Some(0), at(0.0, 1.0, -3.0)),
        ("right", Some(1), at(-1.0, 0.0, 0.0)),
        ("left", Some(1), at(1.0, 0.0, 0.0)),
        ("cuff", Some(3), turned(90.0, at(2.0, 0.0, 0.0))),
        ("tassel", Some(4), at(30.0, 0.0, 0.0)),
    ];
    dotted(&skeleton(&joints, &[("tall", 0.0), ("torn", 0.5), ("fat", 0.0)]), Vec::new())
}

/// Where the coat's vertices are in `Turn`, with `fat` at 0.25 and `tall` at 2.
const TURNED: [[f32; 3]; 6] = [
    [0.0, 1.0, 3.0 + 2.0 + 5.0 + 25.0],
    [0.0, 2.0, 0.0],
    [-1.0, 2.0, 0.0],
    [1.0, 2.0, 0.0],
    [1.0, 4.0, 0.0],
    [-29.0, 4.0, 0.0],
];

fn turning(body: &Model) -> Outcome<SkinnedNode> {
    let mut node = SkinnedNode::from_model(body)?;
    node.play("Turn")?;
    node.set_curve("fat", 0.25).and(node.set_curve("tall", 2.0))?;
    Ok(node)
}

#[test]
fn joints_and_morphs_follow_by_name_and_extra_joints_follow_an_ancestor() -> Outcome {
    let (body, coat) = (body(), coat());
    let (worn, mut node) = (coat.worn_by(body.skeleton())?, turning(&body)?);
    node.set_curve("blink", 1.0)?;
    let vertices = Vec::from_iter(worn.posed_parts(node.pose()?).flatten());
    assert_eq!(vertices.len(), 6);
    vertices.iter().zip(TURNED).for_each(|(vertex, expected)| assert_at(vertex.position, expected));
    assert_eq!(
        worn.warnings(),
        [
            "the joint `coat` matches none of the body's, and follows `hips`",
            "the joint `cuff` matches none of the body's, and follows `left`",
            "the joint `tassel` matches none of the body's, and follows `left`",
            "the curve `torn` matches none of the body's, and stays at rest",
        ]
    );
    Ok(())
}

#[test]
fn a_nodes_bounds_cover_what_it_wears_even_without_meshes() -> Outcome {
    let (body, tassel) = (body(), Vec3::from(TURNED[5]));
    for coat in [coat(), coat().without_meshes()] {
        let (worn, mut node) = (coat.worn_by(body.skeleton())?, turning(&body)?);
        let handle = node.wear(worn.skin(0)?)?;
        let before = node.bounds()?;
        node.update()?;
        for Bounds { min, max } in [before, node.bounds()?] {
            let bounds = Bounds { min: min - 0.01, max: max + 0.01 };
            assert!(TURNED.iter().all(|&vertex| bounds.contains(vertex.into())), "{bounds:?}");
        }
        node.graph_mut().remove(handle)?;
        assert_eq!(node.graph().palette_len(), 3);

        let mut plain = SkinnedNode::from_model(&body)?;
        plain.play("Turn").and(plain.wear(worn.skin(0)?))?;
        assert!(plain.bounds()?.contains(tassel) && plain.graph().is_dirty(), "the cheap box");
    }
    Ok(())
}

#[test]
fn clothes_need_no_second_evaluation_alone_or_in_a_crowd() -> Outcome {
    let (body, mut crowd) = (body(), Crowd::new());
    let (skin, mut node) = (coat().skin(0)?.worn_by(body.skeleton())?, turning(&body)?);
    node.wear(&skin)?;
    let mut plan = Plan::default();
    plan.record_skins(node.graph());
    assert!(matches!(plan.ops(), [Op::Sample { .. }, Op::Modify { .. }, Op::Skin { .. }, Op::Skin { .. }]));
    let ids = [0; 20].map(|_| crowd.spawn(node.graph().clone()));
    let palette = node.palette_for(&skin)?.to_vec();
    assert_at(palette[5].transform_point(Vec3::new(3.0, 31.0, 0.0)), TURNED[5]);
    assert_eq!(bits(&node.all_skins().0[3..]), bits(&palette));
    assert_eq!(bits(&crowd.palettes(ids[17])?[3..]), bits(&palette));
    Ok(())
}

/// The place in `body` of the joint that each joint of `garment` follows. Each is a name and its parent's place.
fn leaders(garment: &[(&str, Option<u32>)], body: &[(&str, Option<u32>)]) -> Vec<u32> {
    let [garment, body] = [garment, body].map(|joints| {
        skeleton(&Vec::from_iter(joints.iter().map(|&(name, parent)| (name, parent, Transform::IDENTITY))), &[])
    });
    let slots = (0..).map_while(|source| Some((garment.joint_from_source(source)?, JointMatrix::IDENTITY)));
    let worn = Skin::new(&garment, slots).unwrap().worn_by(&body).unwrap();
    worn.joints().iter().map(|&joint| body.source(joint)).collect()
}

#[test]
fn a_repeated_name_is_told_apart_by_its_ancestors() {
    let hand = [("a", None), ("b", None), ("mid", Some(0)), ("mid", Some(1)), ("tip", Some(2)), ("tip", Some(3))];
    assert_eq!(leaders(&[("b", None), ("mid", Some(0)), ("tip", Some(1))], &hand), [1, 3, 5]);
    let one_tip = [("a", None), ("b", None), ("mid", Some(0)), ("tip", Some(2))];
    assert_eq!(leaders(&hand, &one_tip), [0, 1, 2, 1, 3, 1]);
}

#[test]
fn each_piece_of_an_outfit_can_have_its_own_copy_of_the_rig() {
    let outfit =
        [("rig", None), ("hips", Some(0)), ("leg", Some(1)), ("rig.001", None), ("hips", Some(3)), ("leg", Some(4))];
    assert_eq!(leaders(&outfit, &outfit[..3]), [0, 1, 2, 0, 1, 2]);
}

#[test]
fn a_namespace_is_ignored_but_a_garments_own_prefix_is_not() {
    let wig = [("mixamorig1:Head", None), ("hair_root", Some(0)), ("hair_a", Some(1)), ("hair_b", Some(1))];
    assert_eq!(leaders(&wig, &[("root", None), ("mixamorig:Head", Some(0))]), [1; 4]);
}

#[test]
fn clothes_for_another_rig_are_refused() -> Outcome {
    assert_eq!(refusal(coat().worn_by(&arm())), "the garment and the body have no joint name in common");
    let (mut node, coat) = (turning(&body())?, coat());
    let hash = node.graph().state_hash();
    assert!(refusal(node.wear(coat.skin(0)?)).ends_with("input 0 is for another skeleton"));
    assert_eq!(node.palette_for(coat.skin(0)?), Err(GraphError::ForeignSkin));
    assert_eq!(node.graph().state_hash(), hash);
    Ok(())
}
