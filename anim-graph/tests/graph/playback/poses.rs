use super::*;

/// Every joint of the [`arm`] at `x`, turned and scaled alike.
fn uniform(x: f32, degrees: f32, scale: f32, curve: f32) -> Pose {
    let mut pose = arm().rest().clone();
    let local = Transform { scale: Vec3::splat(scale), ..turned(degrees, at(x, 0.0, 0.0)) };
    arm().joints().for_each(|joint| pose.set_local(joint, local));
    pose.curves_mut()[0] = curve;
    pose
}

#[track_caller]
fn assert_joint(pose: &Pose, name: &str, (x, degrees, scale): (f32, f32, f32)) {
    let local = pose.local(arm().joint(name).unwrap());
    assert_at(local.translation, [x, 0.0, 0.0]);
    assert_turn(local.rotation, degrees);
    assert_at(local.scale, [scale; 3]);
}

#[test]
fn each_operation_works_on_a_whole_pose_or_a_part() -> Outcome {
    let (other, part) = (uniform(6.0, 60.0, 4.0, 1.0), Mask::from_pattern(&arm(), "hand smile")?);
    type Operation<'a> = &'a dyn Fn(&mut Pose, Option<&Mask>);
    let operations: [(Operation<'_>, _, _); 7] = [
        (&|pose, mask| pose.copy_from(&other, mask), (6.0, 60.0, 4.0), 1.0),
        (&|pose, mask| pose.clear(&arm(), mask), (1.0, 0.0, 1.0), 0.0),
        (&|pose, mask| pose.invert(mask), (-2.0, -20.0, 0.5), -0.2),
        (&|pose, mask| pose.lerp(&other, 0.25, mask), (3.0, 30.0, 2.5), 0.4),
        (&|pose, mask| pose.multiply(&other, 1.0, mask), (8.0, 80.0, 8.0), 1.2),
        (&|pose, mask| pose.multiply(&other, 2.0, mask), (14.0, 140.0, 14.0), 2.2),
        (&|pose, mask| pose.multiply(&other, f32::NAN, mask), (2.0, 20.0, 2.0), 0.2),
    ];
    for (operation, changed, curve) in operations {
        for (mask, elbow) in [(None, changed), (Some(&*part), (2.0, 20.0, 2.0))] {
            let mut pose = uniform(2.0, 20.0, 2.0, 0.2);
            operation(&mut pose, mask);
            assert_joint(&pose, "hand", changed);
            assert_joint(&pose, "elbow", elbow);
            assert_near(pose.curves()[0], curve);
        }
    }
    Ok(())
}

#[test]
fn p09_the_inverse_of_a_scale_of_zero_is_finite() {
    let mut pose = uniform(1.0, 0.0, 0.0, 0.0);
    pose.invert(None);
    assert_joint(&pose, "hand", (-1.0, 0.0, 1.0));
}

#[test]
fn p10_captured_poses_make_a_difference_that_is_fed_back_as_a_layer() -> Outcome {
    let (skeleton, mut graph, mut evaluator) = (point(), Graph::new(), Evaluator::new());
    let yaw = glam::Quat::from_rotation_y(90_f32.to_radians());
    let [reference, source] = [yaw, yaw * glam::Quat::from_rotation_x(30_f32.to_radians())].map(|rotation| {
        looping(&mut graph, &clip(&skeleton, [Channel::Rotation(root(&skeleton), track(&[(0.0, rotation)]))]))
    });
    let mut difference = evaluator.pose(&graph, reference)?.clone();
    difference.invert(None);
    difference.multiply(evaluator.pose(&graph, source)?, 1.0, None);
    let difference = graph.add(PoseController::new(&skeleton, &difference, PoseKind::Additive)?)?;
    let layers = graph.add(LayerController::new(reference, [Layer::additive(difference)]))?;
    assert_at(locals(&graph, layers)[0].to_matrix().transform_point(Vec3::Y), [0.5, 0.86603, 0.0]);
    Ok(())
}

#[test]
fn a_pose_that_is_foreign_or_not_finite_is_refused_whole() -> Outcome {
    let mut graph = Graph::new();
    let held = graph.add(PoseController::at_rest(&arm()))?;
    assert_eq!(graph[held].set_pose(point().rest()), Err(GraphError::ForeignPose));
    let mut broken = uniform(2.0, 0.0, 1.0, 0.5);
    broken.set_local(arm().joint("hand")?, at(f32::NAN, 0.0, 0.0));
    assert_eq!(graph[held].set_pose(&broken), Err(GraphError::NotFinite { name: "hand".into() }));
    assert_eq!(
        graph[held].set_pose(&uniform(2.0, 0.0, 1.0, f32::NAN)),
        Err(GraphError::NotFinite { name: "smile".into() })
    );
    assert_eq!(graph[held].pose(), arm().rest());
    Ok(())
}

#[test]
fn a_name_sets_every_curve_that_has_it_until_it_is_released() -> Outcome {
    let curves = ["jaw", "brow", "jaw"].map(|name| RawCurve { name: name.into(), rest: 0.25 });
    let skeleton =
        Skeleton::new(&[RawJoint { name: "head".into(), source: 0, parent: None, rest: at(0.0, 0.0, 0.0) }], &curves)?;
    let mut graph = Graph::new();
    let base = looping(&mut graph, &still(&skeleton, 1.0));
    let face = graph.add(CurveController::new(base, &skeleton))?;
    let values = |graph: &Graph, handle: AnyHandle| Evaluator::new().pose(graph, handle).unwrap().curves().to_vec();
    graph[face].set("jaw", 1.5)?;
    assert_eq!(refusal(graph[face].set("jow", 1.0)), "there is no curve named `jow`; the nearest is `jaw`");
    assert_eq!(graph[face].set("jaw", f32::NAN), Err(GraphError::NotFinite { name: "jaw".into() }));
    graph[face].set_curve(skeleton.curve("brow")?, -1.0)?;
    assert_eq!([values(&graph, face.any()), values(&graph, base.any())], [[1.5, -1.0, 1.5], [0.25; 3]]);
    graph[face].release("jaw")?;
    assert_eq!(values(&graph, face.any()), [0.25, -1.0, 0.25]);
    Ok(())
}
