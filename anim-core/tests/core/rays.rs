use anim_core::glam::{Vec3, vec3};
use anim_core::*;
use fastrand::Rng;

use crate::fixtures::*;

fn ray(origin: [f32; 3], direction: [f32; 3]) -> Ray {
    Ray::new(origin.into(), direction.into()).unwrap()
}

/// Rays at a figure from all round it.
fn volley(count: usize) -> impl Iterator<Item = Ray> {
    let mut random = Rng::with_seed(5);
    let mut within = move |size: Vec3| Vec3::Y * 0.9 + size * Vec3::from([(); 3].map(|()| random.f32() * 2.0 - 1.0));
    (0..count).map(move |_| {
        let origin = within(Vec3::splat(2.0));
        Ray::new(origin, within(vec3(0.3, 0.9, 0.3)) - origin).unwrap()
    })
}

/// A square on each joint of the arm. Once bent, the second covers X from 1 to 2, half a unit towards Z.
fn bent_arm() -> (Model, Pose) {
    let mut editor = arm();
    editor.add_part("shoulder", square()).unwrap();
    let plate = editor.add_part("elbow", square()).unwrap();
    let deltas = (0..4).map(|vertex| MorphDelta { vertex, position: Vec3::Z, ..MorphDelta::default() }).collect();
    editor.add_morph_target(plate, "raise", MorphTarget { deltas }).unwrap();
    let model = editor.finish().unwrap();
    let mut pose = model.skeleton().rest().clone();
    pose.set_local(model.joint("elbow").unwrap(), Transform { rotation: turn(Vec3::Z, 90.0), ..at(2.0, 0.0, 0.0) });
    pose.curves_mut()[0] = 0.5;
    (model, pose)
}

#[test]
fn a_ray_meets_the_mesh_where_it_is_posed() {
    let (model, pose) = bent_arm();
    let (mut surface, down) = (PosedModel::new(&model), ray([1.75, 0.75, 3.0], [0.0, 0.0, -2.0]));
    assert_eq!(surface.cast(&down), None);
    surface.set_pose(&pose);
    assert_near(surface.vertices(1)[2].position, [1.0, 1.0, 0.5], 1e-6);

    // In the square's own space the point is (0.75, 0.25).
    let hit = surface.cast(&down).unwrap();
    assert_eq!((hit.part, hit.triangle, hit.joint, hit.distance), (1, 0, model.joint("elbow").unwrap(), 2.5));
    assert_near(hit.weights, [0.25, 0.5, 0.25], 1e-6);
    assert_near(hit.position, [1.75, 0.75, 0.5], 1e-6);
    assert_near(hit.normal, Vec3::Z, 1e-6);

    assert_near(surface.cast(&ray([1.75, 0.75, -1.0], [0.0, 0.0, 1.0])).unwrap().normal, -Vec3::Z, 1e-6);
    assert_eq!(surface.cast(&down.within(2.4)), None);
    assert_eq!(surface.cast(&ray([1.75, 0.75, 3.0], [0.0, 0.0, 1.0])), None);
    assert_eq!(surface.cast(&ray([-1.0, 0.5, 0.0], [1.0, 0.0, 0.0])), None);
    let through_both = [vec3(2.5, 0.5, 1.0), vec3(-0.5, 0.5, -0.5)];
    assert_eq!(
        [0, 1].map(|end| surface.cast(&Ray::between(through_both[end], through_both[1 - end]).unwrap()).unwrap().part),
        [1, 0]
    );
}

#[test]
fn a_hit_has_the_joint_of_the_nearest_corner() {
    let mut editor = arm();
    let plate = editor.add_part("shoulder", square()).unwrap();
    editor.set_weights(plate, 1, [("elbow", 0.75), ("shoulder", 0.25)]).unwrap();
    let model = editor.finish().unwrap();
    for ([x, y], joint) in [([0.2, 0.1], "shoulder"), ([0.9, 0.1], "elbow"), ([0.9, 0.8], "shoulder")] {
        let hit = PosedModel::new(&model).cast(&ray([x, y, 1.0], [0.0, 0.0, -1.0])).unwrap();
        assert_eq!(hit.joint, model.joint(joint).unwrap(), "at {x}, {y}");
    }
}

#[test]
fn distances_stay_in_the_worlds_units() {
    let surface = PosedModel::new(&bent_arm().0);
    let world =
        Transform { translation: vec3(100.0, 0.0, 0.0), rotation: turn(Vec3::Y, 90.0), scale: Vec3::splat(4.0) };
    let shot = ray([110.0, 1.0, -2.0], [-1.0, 0.0, 0.0]);
    let hit = surface.cast(&shot.relative_to(&world.to_matrix()).unwrap()).unwrap();
    assert_near(hit.position, [0.5, 0.25, 0.0], 1e-5);
    assert_near(shot.at(hit.distance), [100.0, 1.0, -2.0], 1e-4);
    assert_eq!(shot.relative_to(&scaled(Vec3::ZERO).to_matrix()), None);
}

#[test]
fn no_ray_slips_through_an_edge_or_along_a_box() {
    let surface = PosedModel::new(&bent_arm().0);
    for along in (1..500).map(|step| step as f32 / 500.0) {
        let origin = vec3(3.0 * along, -1.7, 2.3);
        assert!(surface.cast(&Ray::new(origin, vec3(along, along, 0.0) - origin).unwrap()).is_some(), "at {along}");
    }
    assert_eq!(surface.cast(&ray([0.0, 0.5, 1.0], [0.0, -0.0, -1.0])).map(|hit| hit.distance), Some(1.0));
}

/// Where the ray meets each triangle's plane, if that is inside all three of its edges.
fn slowly(ray: &Ray, positions: &[Vec3], triangles: &[[u32; 3]]) -> Option<f64> {
    let (origin, direction) = (ray.at(0.0).as_dvec3(), (ray.at(1024.0) - ray.at(0.0)).as_dvec3() / 1024.0);
    let distance = |corners: &[u32; 3]| {
        let [a, b, c] = corners.map(|vertex| positions[vertex as usize].as_dvec3());
        let normal = (b - a).cross(c - a);
        let distance = normal.dot(a - origin) / normal.dot(direction);
        let point = origin + direction * distance;
        let is_inside =
            [(a, b), (b, c), (c, a)].iter().all(|(from, to)| (to - from).cross(point - from).dot(normal) >= 0.0);
        (is_inside && distance >= 0.0).then_some(distance)
    };
    triangles.iter().filter_map(distance).min_by(f64::total_cmp)
}

#[test]
fn the_tree_finds_what_trying_every_triangle_does() {
    let hero = mannequin();
    let (mut surface, mut hits) = (PosedModel::new(&hero), 0);
    for clip in ["Run", "Wave"] {
        surface.set_pose(&sample(hero.clip(clip).unwrap(), seconds(0.3)));
        let positions = &posed(&hero, clip, 0.3)[0];
        for ray in volley(200) {
            let (found, expected) =
                (surface.cast(&ray), slowly(&ray, positions, &hero.parts()[0].mesh.data().triangles));
            assert_eq!(found.is_some(), expected.is_some(), "{ray:?}");
            if let Some((found, expected)) = found.zip(expected) {
                assert!((f64::from(found.distance) - expected).abs() < 1e-4, "{ray:?}");
                hits += 1;
            }
        }
    }
    assert!(hits > 100, "{hits}");
}

#[test]
fn one_vertex_is_deformed_as_all_are() {
    let (model, pose) = bent_arm();
    let (mesh, matrices) = (&model.parts()[1].mesh, palette(Kernels::detect(), &model.skins()[1], &pose));
    for method in [SkinningMethod::Linear, SkinningMethod::DualQuaternion] {
        let mut all = [DeformedVertex::default(); 4];
        mesh.deform(method, &matrices, &[0.5], &mut all);
        let one = |vertex| mesh.deform_vertex(method, &matrices, &[0.5], vertex);
        assert_near(one(1).unwrap().position, [2.0, 1.0, 0.5], 1e-6);
        assert_eq!(([0, 1, 2, 3].map(one), one(4)), (all.map(Some), None));
    }
}

/// Radius 1, from the joint to 4 along its Y. The joint is bound at X = 5, and then put at `local`.
fn cast_at_capsule(local: Transform, ray: Ray) -> Option<(f32, Vec3)> {
    let (skeleton, joint) = lone_joint(at(5.0, 0.0, 0.0));
    let (skin, mut pose) = (Skin::at_rest(&skeleton).unwrap(), skeleton.rest().clone());
    pose.set_local(joint, local);
    let capsules =
        Capsules::new(&skin, [Capsule { joint, start: Vec3::ZERO, end: 4.0 * Vec3::Y, radius: 1.0 }]).unwrap();
    capsules.cast(&ray, &palette(Kernels::detect(), &skin, &pose)).map(|hit| (hit.distance, hit.normal))
}

#[test]
fn a_ray_meets_a_capsules_side_and_ends() {
    let still = Transform::IDENTITY;
    for (local, ray, distance, normal) in [
        (still, ray([0.6, 2.0, 5.0], [0.0, 0.0, -1.0]), 4.2, [0.6, 0.0, 0.8]),
        (still, ray([0.0, 4.8, 5.0], [0.0, 0.0, -1.0]), 4.4, [0.0, 0.8, 0.6]),
        (still, ray([0.6, -9.0, 0.0], [0.0, 1.0, 0.0]), 8.2, [0.6, -0.8, 0.0]),
        (still, ray([0.5, 1.0, 0.0], [0.0, 0.0, 1.0]), 0.0, [1.0, 0.0, 0.0]),
        (still, ray([0.0, 2.0, 0.0], [0.0, 0.0, 1.0]), 0.0, [0.0, 0.0, -1.0]),
        (still, ray([0.6, 2.0, 4096.0], [0.0, 0.0, -1.0]), 4095.2, [0.6, 0.0, 0.8]),
        (turned(turn(Vec3::Z, 90.0)), ray([-9.0, 0.0, 0.0], [1.0, 0.0, 0.0]), 4.0, [-1.0, 0.0, 0.0]),
        // An ellipse, whose normal at (3, 0.8) is along (3 / 25, 0.8).
        (scaled(vec3(-5.0, 1.0, 1.0)), ray([3.0, 2.0, 5.0], [0.0, 0.0, -1.0]), 4.2, [0.14834, 0.0, 0.98894]),
    ] {
        let found = cast_at_capsule(local, ray).unwrap();
        assert!((found.0 - distance).abs() <= 1e-6 * distance, "{found:?} for {ray:?}");
        assert_near(found.1, normal, 1e-5);
    }
    for (local, ray) in [
        (still, ray([1.01, 2.0, 5.0], [0.0, 0.0, -1.0])),
        (still, ray([0.8, 4.8, 5.0], [0.0, 0.0, -1.0])),
        (still, ray([0.0, 2.0, 5.0], [0.0, 0.0, 1.0])),
        (still, ray([0.0, 6.0, 0.0], [0.0, 1.0, 0.0])),
        (still, ray([0.0, 2.0, 5.0], [0.0, 0.0, -1.0]).within(3.9)),
        (scaled(Vec3::ZERO), ray([0.0, 0.0, 5.0], [0.0, 0.0, -1.0])),
    ] {
        assert_eq!(cast_at_capsule(local, ray), None, "{ray:?}");
    }
}

#[test]
fn a_capsule_is_fitted_along_a_slanted_limb() {
    // Rings of radius 0.5 at 1 and 4 along the limb, and tips that a hemisphere on each would reach.
    let (axis, across, up) = (vec3(0.6, 0.8, 0.0), vec3(-0.8, 0.6, 0.0), Vec3::Z);
    let rings = [1.0, 4.0].into_iter().flat_map(|along| [across, up, -across, -up].map(|out| axis * along + out * 0.5));
    let mut editor = arm();
    editor.add_part("elbow", points(rings.chain([axis * 0.5, axis * 4.5]))).unwrap();
    let model = editor.finish().unwrap();
    let capsules = Capsules::fit(&model, 0).unwrap();
    let &[Capsule { joint, start, end, radius }] = capsules.capsules() else { panic!("{capsules:?}") };
    assert!(joint == model.joint("elbow").unwrap() && (radius - 0.5).abs() < 1e-3, "{radius}");
    assert_near(start.min(end), axis, 1e-3);
    assert_near(start.max(end), axis * 4.0, 1e-3);
}

#[test]
fn fitted_capsules_stop_every_ray_that_the_mesh_does_and_few_more() {
    let hero = mannequin();
    let (capsules, surface) = (Capsules::fit(&hero, 0).unwrap(), PosedModel::new(&hero));
    let matrices = palette(Kernels::detect(), &hero.skins()[0], hero.skeleton().rest());
    let (mut true_hits, mut hits) = (0, 0);
    for ray in volley(2_000) {
        let found = capsules.cast(&ray, &matrices);
        hits += usize::from(found.is_some());
        if let Some(exact) = surface.cast(&ray) {
            assert!(found.is_some_and(|found| found.distance <= exact.distance), "{ray:?}");
            true_hits += 1;
        }
    }
    assert!(true_hits > 500 && hits < true_hits * 3 / 2, "{hits} for {true_hits}");

    let joint_at =
        |x, y| hero.skeleton().joint_name(capsules.cast(&ray([x, y, 3.0], [0.0, 0.0, -1.0]), &matrices).unwrap().joint);
    assert_eq!([joint_at(0.0, 1.7), joint_at(0.09, 0.3), joint_at(-0.09, 0.3)], ["head", "shin.L", "shin.R"]);
}

#[test]
fn posing_and_casting_allocate_nothing() {
    let hero = mannequin();
    let (capsules, mut surface) = (Capsules::fit(&hero, 0).unwrap(), PosedModel::new(&hero));
    let pose = sample(hero.clip("Walk").unwrap(), Ticks::ZERO);
    let (matrices, shot) =
        (palette(Kernels::detect(), &hero.skins()[0], &pose), ray([0.0, 1.2, 3.0], [0.0, 0.0, -1.0]));
    let counted = allocation_counter::measure(|| {
        surface.set_pose(&pose);
        assert!(surface.cast(&shot).is_some() && capsules.cast(&shot, &matrices).is_some());
    });
    assert_eq!(counted.count_total, 0);
}

#[test]
fn bad_rays_and_capsules_are_refused() {
    assert_says(Ray::new(Vec3::ONE, Vec3::ZERO), "a ray needs a finite origin and a direction");
    assert_says(Ray::new(Vec3::NAN, Vec3::X), "a ray needs a finite origin and a direction");
    assert_says(Ray::between(Vec3::ONE, Vec3::INFINITY), "a ray needs a finite origin and a direction");
    let (model, _) = bent_arm();
    let good = Capsule { joint: model.joint("shoulder").unwrap(), start: Vec3::ZERO, end: Vec3::ZERO, radius: 1.0 };
    let with = |capsule| Capsules::new(&model.skins()[0], [good, capsule]);
    assert_says(with(Capsule { radius: -1.0, ..good }), "capsule 1 needs finite ends");
    assert_says(with(Capsule { end: Vec3::NAN, ..good }), "capsule 1 needs finite ends");
    assert_says(with(Capsule { joint: model.joint("elbow").unwrap(), ..good }), "the skin has no slot for");
    assert_says(Capsules::fit(&model, 2), "there is no skin 2");
}
