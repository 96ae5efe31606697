//! The corpus's baked clips against their tracks, at the skinned vertices.
#![cfg(feature = "gltf")]

use std::fs;
use std::path::{Path, PathBuf};

use anim_core::{Channel, Clip, Kernels, KeyTimes, Model, Pose, RawClip, Skeleton, Ticks, Transform};
use anim_io::Loader;

const BENCHMARK: &str = "universal-animation-library/AnimationLibrary_Godot_Standard.gltf";
/// What ACL takes for the same clips.
const BENCHMARK_BYTES: usize = 260_673;

fn corpus() -> PathBuf {
    Path::new(env!("CARGO_MANIFEST_DIR")).join("../../shared/corpus/gltf")
}

fn models_under(path: PathBuf) -> Vec<PathBuf> {
    if path.is_dir() {
        return fs::read_dir(path).unwrap().flat_map(|entry| models_under(entry.unwrap().path())).collect();
    }
    let is_model = path.extension().is_some_and(|extension| extension == "gltf" || extension == "glb");
    is_model.then_some(path).into_iter().collect()
}

fn key_times(channel: &Channel) -> &KeyTimes {
    match channel {
        Channel::Rotation(_, track) => track.times(),
        Channel::Translation(_, track) | Channel::Scale(_, track) => track.times(),
        Channel::Curve(_, track) => track.times(),
    }
}

/// Every key's time, a random time between each two, the tick before the later, and times spread over the whole.
fn probes(raw: &RawClip, duration: Ticks) -> Vec<Ticks> {
    let mut random = fastrand::Rng::with_seed(1);
    let mut keys: Vec<_> = raw.channels.iter().flat_map(|channel| key_times(channel).iter().copied()).collect();
    keys.extend((0..=16).map(|step| duration.scaled(step as f32 / 16.0)));
    keys.retain(|&time| time >= Ticks::ZERO);
    keys.sort();
    keys.dedup();
    let between = |&[from, to]: &[Ticks; 2]| [from + (to - from).scaled(random.f32()), to - Ticks::new(1), to];
    keys.array_windows().flat_map(between).chain([Ticks::ZERO]).collect()
}

fn exact_pose(skeleton: &Skeleton, raw: &RawClip, time: Ticks) -> Pose {
    let mut pose = skeleton.rest().clone();
    for channel in &raw.channels {
        match *channel {
            Channel::Rotation(joint, ref track) => {
                pose.set_local(joint, Transform { rotation: track.sample(time), ..pose.local(joint) });
            }
            Channel::Translation(joint, ref track) => {
                pose.set_local(joint, Transform { translation: track.sample(time), ..pose.local(joint) });
            }
            Channel::Scale(joint, ref track) => {
                pose.set_local(joint, Transform { scale: track.sample(time), ..pose.local(joint) });
            }
            Channel::Curve(curve, ref track) => pose.curves_mut()[curve.index()] = track.sample(time),
        }
    }
    pose
}

/// The model, and the farthest that baking moved any of its vertices, which must be within its tolerance.
fn checked(path: &Path) -> (Model, f32) {
    let raw = Loader::default().read(path).unwrap_or_else(|error| panic!("{error}"));
    let model = Model::new(raw.clone()).unwrap();
    let (mut pose, mut worst, tolerance) = (Pose::default(), 0.0_f32, model.tolerance().distance());
    for (raw, clip) in raw.clips.iter().zip(model.clips()) {
        for time in probes(raw, clip.duration()) {
            Kernels::detect().sample(clip, time, &mut pose);
            let exact = exact_pose(model.skeleton(), raw, time);
            for (baked, exact) in model.posed_parts(&pose).zip(model.posed_parts(&exact)) {
                for (baked, exact) in baked.iter().zip(&exact) {
                    let error = baked.position.distance(exact.position);
                    assert!(error <= tolerance, "{}, `{}` at {time}: {error} > {tolerance}", path.display(), raw.name);
                    worst = worst.max(error);
                }
            }
        }
    }
    (model, worst)
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn every_corpus_clip_is_within_its_tolerance() {
    let mut paths = models_under(corpus());
    // It has a test of its own.
    paths.retain(|path| !path.ends_with(BENCHMARK));
    assert!(!paths.is_empty(), "the corpus is missing");
    for path in paths {
        let (model, worst) = checked(&path);
        let (share, name) = (worst / model.tolerance().distance(), path.file_name().unwrap().display());
        let exact: usize = model.clips().iter().map(|clip| clip.exact_tracks()).sum();
        println!("{name}: {share:.2} of the tolerance, {exact} exact tracks");
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_corpus_benchmark_character_is_accurate_small_and_all_rows() {
    let (model, worst) = checked(&corpus().join(BENCHMARK));
    let bytes: usize = model.clips().iter().map(|clip| clip.bytes()).sum();
    println!("{bytes} bytes, at worst {} mm of {} mm", worst * 1e3, model.tolerance().distance() * 1e3);
    assert_eq!(model.clips().len(), 46);
    assert!(bytes <= BENCHMARK_BYTES, "{bytes} bytes");
    assert!(model.clips().iter().all(|clip| clip.exact_tracks() == 0));
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_corpus_benchmark_clips_hold_the_bytes_that_they_report() {
    let raw = Loader::default().read(corpus().join(BENCHMARK)).unwrap();
    let model = Model::new(raw.clone()).unwrap();
    for raw in &raw.clips {
        let mut clip = None;
        let held = allocation_counter::measure(|| clip = Clip::bake(raw, model.tolerance()).ok());
        assert_eq!(clip.unwrap().bytes() as i64, held.bytes_current, "for `{}`", raw.name);
    }
}

#[test]
#[ignore = "needs ../shared/corpus"]
fn the_corpus_benchmark_character_keeps_its_motion_when_it_gains_a_joint() {
    let hero = anim_io::load(corpus().join(BENCHMARK)).unwrap();
    let mut editor = hero.edit();
    editor.add_joint("pet", hero.skeleton().joints().next().unwrap(), Transform::IDENTITY).unwrap();
    let models = [hero, editor.finish().unwrap()];
    let mut worst = 0.0_f32;
    for (clip, share) in (0..models[0].clips().len()).flat_map(|clip| [0.13, 0.51, 0.87].map(|share| (clip, share))) {
        let [before, after] = models.each_ref().map(|model| {
            let (clip, mut pose) = (&model.clips()[clip], Pose::default());
            Kernels::detect().sample(clip, clip.duration().scaled(share), &mut pose);
            model.posed_parts(&pose).flatten().map(|vertex| vertex.position).collect::<Vec<_>>()
        });
        worst = before.iter().zip(after).map(|(before, after)| before.distance(after)).fold(worst, f32::max);
    }
    let sizes = models.each_ref().map(|model| model.clips().iter().map(|clip| clip.bytes()).sum::<usize>());
    let exact: usize = models[1].clips().iter().map(|clip| clip.exact_tracks()).sum();
    println!("at worst {} mm, from {} bytes to {}, with {exact} exact tracks", worst * 1e3, sizes[0], sizes[1]);
    assert!(worst <= 0.25 * models[0].tolerance().distance());
}
