//! Tweens and ray casts, on one thread.

use std::hint::black_box;

use anim_benches::Subject;
use anim_graph::Interpolation::Linear;
use anim_graph::glam::{Quat, Vec2, Vec3, Vec4};
use anim_graph::{
    Alpha, Capsules, Ease, Easing, JointMatrix, Kernels, Keyable, PaletteScratch, Placement, Playback, Pose,
    PosedModel, PropertyClip, RawAlpha, Ray, Repeat, Slope, Switch, Ticks, Track, Tween,
};
use anyhow::{Context, Result};
use criterion::{Criterion, Throughput};
use fastrand::Rng;

const FRAME: Ticks = Ticks::frames(1, 60);
const RAYS: usize = 4_096;

pub(crate) fn run(criterion: &mut Criterion, character: &Subject) -> Result<()> {
    let (near, far) = (Quat::from_rotation_x(0.3), Quat::from_rotation_y(2.0));
    tweens(criterion, "number", |alpha| Ok(Tween::new(0.0, 1.0, alpha)?))?;
    tweens(criterion, "position", |alpha| Ok(Tween::new(Vec3::ZERO, Vec3::ONE, alpha)?))?;
    tweens(criterion, "colour", |alpha| Ok(Tween::new(Vec4::X, Vec4::W, alpha)?))?;
    tweens(criterion, "rotation", |alpha| Ok(Tween::new(near, far, alpha)?))?;
    tweens(criterion, "switch", |alpha| Ok(Tween::new(Switch::new(0), Switch::new(7), alpha)?))?;
    for (name, ease) in [("eased-cubic", Ease::Cubic), ("eased-sine", Ease::Sine), ("eased-elastic", Ease::Elastic)] {
        tweens(criterion, name, |alpha| Ok(Tween::new(Vec3::ZERO, Vec3::ONE, alpha)?.eased(Easing::InOut(ease))))?;
    }
    let knot =
        |knot: u8| (f32::from(knot), Placement::new(Vec3::splat(knot.into()), Quat::from_rotation_y(knot.into())));
    let path = Tween::along(Track::through(Linear, (0..8).map(knot))?, Alpha::rising(1.0)?);
    tweens(criterion, "path", |alpha| {
        let mut tween = path.clone();
        *tween.alpha_mut() = alpha;
        Ok(tween)
    })?;
    property_clip(criterion)?;
    rays(criterion, character)
}

/// Each has its own length and phase, and swings there and back for ever, so that none is ever at rest.
fn tweens<T: Keyable>(criterion: &mut Criterion, name: &str, tween: impl Fn(Alpha) -> Result<Tween<T>>) -> Result<()> {
    let (mut group, mut random) = (criterion.benchmark_group(format!("tween/{name}")), Rng::with_seed(1));
    for count in [1, 10_000] {
        let mut tweens = Vec::new();
        for _ in 0..count {
            let slope = Some(Slope::even(1.0 + random.f64()));
            let mut alpha =
                Alpha::new(RawAlpha { rise: slope, fall: slope, repeat: Repeat::Forever, ..RawAlpha::default() })?;
            alpha.set_time(100.0 * random.f64())?;
            tweens.push(tween(alpha)?);
        }
        group.throughput(Throughput::Elements(count)).bench_function(count.to_string(), |bencher| {
            bencher.iter(|| {
                let step = black_box(FRAME);
                tweens.iter_mut().for_each(|tween| _ = black_box(tween.advance(step)));
            });
        });
    }
    Ok(())
}

fn property_clip(criterion: &mut Criterion) -> Result<()> {
    let clip = PropertyClip::<(f32, Vec2)>::new("storm")
        .with(Track::through(Linear, [(0.0, 0.0), (1.0, 0.8), (2.0, 1.0)])?, |storm, value| storm.0 = value)
        .with(Track::through(Linear, [(0.0, Vec2::ZERO), (1.0, Vec2::Y), (2.0, Vec2::X)])?, |storm, value| {
            storm.1 = value
        })
        .with_playback(Playback::Loop);
    let (mut time, mut storm) = (Ticks::ZERO, Default::default());
    criterion.bench_function("property-clip/two-fields", |bencher| {
        bencher.iter(|| {
            time = time + FRAME;
            clip.sample(time, black_box(&mut storm));
        });
    });
    Ok(())
}

/// Rays come from all round a walking character, each aimed at one of its vertices, so that nearly all hit.
fn rays(criterion: &mut Criterion, Subject { name, model }: &Subject) -> Result<()> {
    let walk = ["Walk_Loop", "Walk"].into_iter().find_map(|name| model.clip(name).ok());
    let walk = walk.or(model.clips().first()).context("the model has no clips")?;
    let (kernels, skin, mut random) = (Kernels::detect(), model.skin(0)?, Rng::with_seed(2));
    let (capsules, mut surface) = (Capsules::fit(model, 0)?, PosedModel::new(model));
    let (mut pose, mut scratch) = (Pose::default(), PaletteScratch::default());
    let mut palettes = vec![JointMatrix::IDENTITY; 10_000 * skin.joints().len()];
    for palette in palettes.chunks_mut(skin.joints().len()).rev() {
        kernels.sample(walk, walk.duration().scaled(random.f32()), &mut pose);
        kernels.palette(skin, &pose, &mut scratch, palette);
    }
    surface.set_pose(&pose);
    let targets = model.posed_parts(&pose).flatten().map(|vertex| vertex.position).collect::<Vec<_>>();
    let reach = 2.0 * model.rest_bounds().diagonal();
    let ray = |_| {
        let direction = Vec3::from([(); 3].map(|()| random.f32() - 0.5)).normalize();
        Ray::new(targets[random.usize(..targets.len())] - direction * reach, direction)
    };
    let rays = (0..RAYS).map(ray).collect::<Result<Vec<_>, _>>()?;

    let mut group = criterion.benchmark_group(format!("ray/{name}"));
    for count in [1, 10_000] {
        let mut casts = rays.iter().cycle().zip(palettes.chunks(skin.joints().len()).take(count).cycle());
        group.bench_function(format!("capsules/{count}"), |bencher| {
            bencher.iter(|| casts.next().and_then(|(ray, palette)| capsules.cast(ray, palette)));
        });
    }
    let mut casts = rays.iter().cycle();
    group.bench_function("mesh", |bencher| bencher.iter(|| casts.next().and_then(|ray| surface.cast(ray))));
    group.bench_function("pose-mesh", |bencher| bencher.iter(|| surface.set_pose(black_box(&pose))));
    group.bench_function("fit-capsules", |bencher| bencher.iter(|| Capsules::fit(model, 0)));
    Ok(())
}
