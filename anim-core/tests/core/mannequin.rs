//! The built-in character's shape and motion.

use anim_core::glam::{Vec3, vec3};
use anim_core::{Clip, Kernels, Mask, Model, Pose, SkinnedVertex, Ticks, mannequin};

/// Each gait's clip, its speed, and the phase at which the left foot leaves the ground.
const GAITS: [(&str, f32, f32); 2] = [("Walk", 1.3, 0.57), ("Run", 3.5, 0.35)];
const CENTIMETER: f32 = 0.01;

/// Phases from 0 to 1 that fall both on keys and between them.
fn phases() -> impl Iterator<Item = f32> {
    (0..=240).map(|step| step as f32 / 240.0)
}

fn sample(clip: &Clip, phase: f32) -> Pose {
    let mut pose = Pose::default();
    Kernels::detect().sample(clip, clip.duration().scaled(phase), &mut pose);
    pose
}

fn vertices(model: &Model, pose: &Pose) -> Vec<SkinnedVertex> {
    model.posed_parts(pose).flatten().collect()
}

fn position(model: &Model, pose: &Pose, joint: &str) -> Vec3 {
    model.skeleton().model_matrices(pose)[model.joint(joint).unwrap().index()].translation()
}

/// The vertices that touch the ground at rest: the left sole's, then the right's.
fn soles(model: &Model) -> [Vec<usize>; 2] {
    let rest = model.parts()[0].mesh.positions();
    [1.0, -1.0].map(|side| (0..rest.len()).filter(|&at| rest[at].y == 0.0 && rest[at].x * side > 0.0).collect())
}

fn lowest(posed: &[SkinnedVertex], sole: &[usize]) -> usize {
    *sole.iter().min_by(|&&a, &&b| posed[a].position.y.total_cmp(&posed[b].position.y)).unwrap()
}

#[test]
fn is_a_small_figure_standing_on_the_ground() {
    let model = mannequin();
    let [part] = model.parts() else { panic!("there should be one part") };
    assert!(part.mesh.positions().len() <= 400 && part.mesh.data().triangles.len() <= 600);
    assert_eq!((model.skeleton().joints().len(), model.skins().len(), model.warnings().len()), (22, 1, 0));
    let heights = || part.mesh.positions().iter().map(|position| position.y);
    assert_eq!((heights().reduce(f32::min), heights().reduce(f32::max)), (Some(0.0), Some(1.8)));
    let toe = position(&model, model.skeleton().rest(), "toe.L");
    assert!(toe.x > 0.0 && toe.z > 0.0, "{toe}");
    let names: Vec<_> = model.clips().iter().map(|clip| clip.name()).collect();
    assert_eq!(names, ["Idle", "Walk", "Run", "Wave", "Jump", "Aim", "Attack"]);
    assert!(model.clips().iter().all(|clip| clip.exact_tracks() == 0));
}

#[test]
fn loops_close_as_smoothly_as_they_run() {
    let model = mannequin();
    for clip in model.clips() {
        let [start, end] = [0.0, 1.0].map(|phase| vertices(&model, &sample(clip, phase)));
        assert!(start.iter().zip(end).all(|(a, b)| a.position.distance(b.position) < 1e-6), "{}", clip.name());
        let frames = (clip.duration().count() / (Ticks::SECOND.count() / 30)) as usize;
        let keys: Vec<_> = (0..frames).map(|key| vertices(&model, &sample(clip, key as f32 / frames as f32))).collect();
        let acceleration = |key: usize| {
            let [a, b, c] = [key + frames - 1, key, key + 1].map(|key| &keys[key % frames]);
            (0..a.len()).map(|at| (a[at].position + c[at].position - 2.0 * b[at].position).length()).fold(0.0, f32::max)
        };
        let at_seam = acceleration(frames - 1).max(acceleration(0));
        let elsewhere = (1..frames - 1).map(acceleration).fold(0.0, f32::max);
        assert!(at_seam < 1.1 * elsewhere, "{}: {at_seam} against {elsewhere}", clip.name());
    }
}

#[test]
fn nothing_sinks_and_only_a_run_or_a_jump_leaves_the_ground() {
    let model = mannequin();
    for clip in model.clips() {
        let clearance =
            |phase| vertices(&model, &sample(clip, phase)).iter().fold(f32::MAX, |low, at| low.min(at.position.y));
        assert!(phases().all(|phase| clearance(phase) > -CENTIMETER), "{}", clip.name());
        assert_eq!(
            phases().any(|phase| clearance(phase) > CENTIMETER),
            matches!(clip.name(), "Run" | "Jump"),
            "{}",
            clip.name()
        );
    }
}

#[test]
fn a_planted_foot_moves_with_the_ground() {
    let model = mannequin();
    for (name, speed, toe_off) in GAITS.into_iter().chain([("Idle", 0.0, 1.0), ("Wave", 0.0, 1.0)]) {
        let clip = model.clip(name).unwrap();
        for (sole, landing) in soles(&model).iter().zip([0.0, 0.5]) {
            let stance: Vec<_> = phases()
                .take_while(|&phase| phase <= toe_off)
                .map(|phase| vertices(&model, &sample(clip, (landing + phase) % 1.0)))
                .collect();
            let ground_step = Vec3::NEG_Z * speed * clip.duration().seconds() as f32 / 240.0;
            let mut slide = Vec3::ZERO;
            for [before, after] in stance.array_windows() {
                let contact = lowest(before, sole);
                slide += (after[contact].position - before[contact].position - ground_step).with_y(0.0);
                assert!(before[contact].position.y.abs() < CENTIMETER, "{name}: {}", before[contact].position);
                assert!(slide.length() < CENTIMETER, "{name} slides by {slide}");
            }
        }
    }
}

#[test]
fn knees_bend_forwards_and_never_lock() {
    let model = mannequin();
    for clip in model.clips() {
        for (phase, side) in phases().flat_map(|phase| [(phase, "L"), (phase, "R")]) {
            let pose = sample(clip, phase);
            let [hip, knee, ankle] =
                ["thigh", "shin", "foot"].map(|bone| position(&model, &pose, &format!("{bone}.{side}")));
            assert!(knee.z - hip.midpoint(ankle).z > CENTIMETER, "{} at {phase}", clip.name());
        }
    }
}

#[test]
fn gaits_start_with_the_left_foot_and_the_right_hand_ahead() {
    let model = mannequin();
    for (name, ..) in GAITS {
        let pose = sample(model.clip(name).unwrap(), 0.0);
        let ahead = |joint| position(&model, &pose, joint).z;
        assert!(ahead("foot.L") > ahead("foot.R") + 0.4 && ahead("hand.R") > ahead("hand.L") + 0.1, "{name}");
    }
}

#[test]
fn the_wave_keeps_its_hand_up_over_a_walk() {
    let model = mannequin();
    let mask = Mask::from_pattern(model.skeleton(), "*chest").unwrap();
    for phase in phases() {
        let mut pose = sample(model.clip("Walk").unwrap(), phase);
        Kernels::detect().blend(&mut pose, &sample(model.clip("Wave").unwrap(), phase), 1.0, Some(&mask));
        let hand = position(&model, &pose, "hand.R") - position(&model, &pose, "head");
        assert!(hand.y > 0.0 && hand.x < -0.2, "{hand} at {phase}");
    }
}

#[test]
fn the_aim_and_the_attack_point_forwards_over_a_walk() {
    let model = mannequin();
    let mask = Mask::from_pattern(model.skeleton(), "*chest").unwrap();
    let hands = |name, phase| {
        let mut pose = sample(model.clip("Walk").unwrap(), phase);
        Kernels::detect().blend(&mut pose, &sample(model.clip(name).unwrap(), phase), 1.0, Some(&mask));
        ["hand.L", "hand.R"].map(|hand| position(&model, &pose, hand))
    };
    assert!(phases().map(|phase| hands("Aim", phase)).all(|[left, right]| (left - right).normalize().z > 0.95));
    let attack = model.clip("Attack").unwrap();
    let hit = attack.markers().find(|marker| marker.name == "hit").unwrap();
    let reach = |time: Ticks| hands("Attack", (time.seconds() / attack.duration().seconds()) as f32)[1].z;
    assert!(reach(Ticks::ZERO) < 0.3 && reach(hit.start) > 0.4 && reach(hit.end) > 0.55);
}

#[test]
fn idle_swells_the_chest() {
    let model = mannequin();
    let mut pose = sample(model.clip("Idle").unwrap(), 0.5);
    let full = vertices(&model, &pose);
    pose.curves_mut()[model.skeleton().curve("breath").unwrap().index()] = 0.0;
    let empty = vertices(&model, &pose);
    assert!(full.iter().zip(&empty).any(|(full, empty)| full.position.z > empty.position.z + CENTIMETER));
}

/// Whether the first triangle that a ray meets is facing it.
fn first_hit_is_front(triangles: &[[Vec3; 3]], origin: Vec3, direction: Vec3) -> Option<bool> {
    let hits = triangles.iter().filter_map(|corners| {
        let [a, b, c] = corners.map(|corner| corner - origin);
        let sides = [a.cross(b), b.cross(c), c.cross(a)].map(|edge| edge.dot(direction) < 0.0);
        let normal = (b - a).cross(c - a);
        (sides == [sides[0]; 3]).then(|| (a.dot(normal) / direction.dot(normal), sides[0]))
    });
    hits.min_by(|a, b| a.0.total_cmp(&b.0)).map(|(_, is_front)| is_front)
}

#[test]
fn only_the_fronts_of_triangles_can_be_seen() {
    let model = mannequin();
    let mut random = fastrand::Rng::with_seed(1);
    let poses = model.clips().iter().flat_map(|clip| [0.1, 0.3].map(|phase| sample(clip, phase)));
    for (index, pose) in poses.chain([model.skeleton().rest().clone()]).enumerate() {
        let posed = vertices(&model, &pose);
        let corners = model.parts()[0].mesh.data().triangles.iter();
        let triangles: Vec<_> = corners.map(|corners| corners.map(|at| posed[at as usize].position)).collect();
        for [a, b, c] in &triangles {
            let direction = (vec3(random.f32(), random.f32(), random.f32()) - 0.5).normalize();
            let target = (a + b + c) / 3.0;
            let is_front = first_hit_is_front(&triangles, target - 3.0 * direction, direction);
            assert_eq!(is_front, Some(true), "pose {index}, looking at {target} along {direction}");
        }
    }
}
