use anim_core::glam::{Vec2, vec2};
use anim_core::{BlendSpace, BlendSpaceError};
use fastrand::Rng;

/// The weight of every sample, after checking what holds at any position.
fn spread(space: &BlendSpace, at: Vec2) -> Vec<f32> {
    let weights = space.weights(at);
    let (used, unused) = weights.split_at(weights.iter().take_while(|entry| entry.1 > 0.0).count());
    assert!(used.is_sorted_by(|a, b| a.0 < b.0) && unused.iter().all(|&entry| entry == (0, 0.0)), "{weights:?}");
    assert!((used.iter().map(|entry| entry.1).sum::<f32>() - 1.0).abs() < 1e-6, "{weights:?} at {at}");
    let mut all = vec![0.0; space.points().len()];
    used.iter().for_each(|&(sample, weight)| all[sample] = weight);
    all
}

fn difference(a: &[f32], b: &[f32]) -> f32 {
    a.iter().zip(b).map(|(a, b)| (a - b).abs()).fold(0.0, f32::max)
}

fn assert_samples_are_exact(space: &BlendSpace) {
    for (sample, &point) in space.points().iter().enumerate() {
        assert_eq!(space.weights(point), [(sample, 1.0), (0, 0.0), (0, 0.0)], "{:?}", space.points());
    }
}

fn anywhere(rng: &mut Rng, reach: f32) -> Vec2 {
    (vec2(rng.f32(), rng.f32()) * 2.0 - 1.0) * reach
}

#[test]
fn a_line_mixes_neighbours_in_any_order_and_holds_its_ends() {
    let space = BlendSpace::line([4.0, 0.0, 2.0]).unwrap();
    assert_eq!(spread(&space, vec2(0.5, 9.0)), [0.0, 0.75, 0.25]);
    assert_eq!(spread(&space, vec2(3.5, 0.0)), [0.75, 0.0, 0.25]);
    assert_eq!(spread(&space, vec2(-1.0, 0.0)), [0.0, 1.0, 0.0]);
    assert_eq!(spread(&space, vec2(f32::INFINITY, f32::NAN)), [1.0, 0.0, 0.0]);
    assert_eq!(spread(&BlendSpace::line([7.0]).unwrap(), vec2(1.0, 2.0)), [1.0]);
}

#[test]
fn a_triangle_mixes_by_area_inside_and_by_its_nearest_point_outside() {
    let space = BlendSpace::plane([vec2(0.0, 0.0), vec2(4.0, 0.0), vec2(0.0, 4.0)]).unwrap();
    assert_eq!(spread(&space, vec2(1.0, 2.0)), [0.25, 0.25, 0.5]);
    assert_eq!(spread(&space, vec2(5.0, 3.0)), [0.0, 0.75, 0.25]);
    assert_eq!(spread(&space, vec2(1.0, f32::NEG_INFINITY)), [0.75, 0.25, 0.0]);
    assert_eq!(spread(&space, vec2(-1e30, 3e30)), [0.0, 0.0, 1.0]);
    assert_eq!(spread(&space, Vec2::NAN), [1.0, 0.0, 0.0]);
    assert_eq!(allocation_counter::measure(|| assert_eq!(space.weights(Vec2::ONE)[0].1, 0.5)).count_total, 0);
}

#[test]
fn a_sample_rounded_just_inside_the_outline_counts_as_on_it() {
    let space = BlendSpace::plane([Vec2::ZERO, Vec2::X, Vec2::Y, vec2(0.333, 0.666)]).unwrap();
    assert!(spread(&space, vec2(0.433, 0.766))[3] > 0.999);
}

#[test]
fn samples_nearly_on_a_line_mix_as_on_a_line() {
    let mut rng = Rng::with_seed(1);
    for _ in 0..500 {
        let (along, noise) = (anywhere(&mut rng, 1.0).normalize(), [0.0, 1e-7, 1e-4][rng.usize(..3)]);
        let mut stops: Vec<_> = (0..rng.u8(2..9)).map(f32::from).collect();
        rng.shuffle(&mut stops);
        let space = BlendSpace::plane(stops.iter().map(|&stop| along * stop + anywhere(&mut rng, noise))).unwrap();
        assert_samples_are_exact(&space);
        for _ in 0..20 {
            let distance = rng.f32() * (stops.len() - 1) as f32;
            let aside = (rng.f32() - 0.5) * [noise, 1.0][rng.usize(..2)];
            let expected: Vec<_> = stops.iter().map(|stop| (1.0 - (stop - distance).abs()).max(0.0)).collect();
            let weights = spread(&space, along * distance + along.perp() * aside);
            assert!(difference(&weights, &expected) < 1e-3, "{weights:?} for {:?}", space.points());
        }
    }
}

#[test]
fn random_spaces_are_continuous_and_give_the_nearest_point_of_the_hull() {
    let mut rng = Rng::with_seed(2);
    for _ in 0..300 {
        // A grid has many samples on one line or one circle, and no triangle lower than 0.1.
        let mut grid: Vec<_> = (0..49).map(|cell| vec2((cell % 7 - 3) as f32, (cell / 7 - 3) as f32)).collect();
        rng.shuffle(&mut grid);
        let space = BlendSpace::plane(grid.into_iter().take(rng.usize(1..20))).unwrap();
        assert_samples_are_exact(&space);
        let (start, heading) = (anywhere(&mut rng, 6.0), anywhere(&mut rng, 1.0).normalize());
        let mut before = spread(&space, start);
        for step in 1..500 {
            let at = start + heading * (step as f32 * 0.01);
            let weights = spread(&space, at);
            assert!(difference(&weights, &before) < 0.1, "a leap at {at} in {:?}", space.points());
            // A point of a convex set is the nearest to `at` if none of the set lies beyond it.
            let mixed: Vec2 = space.points().iter().zip(&weights).map(|(point, weight)| point * weight).sum();
            assert!(space.points().iter().all(|point| (point - mixed).dot(at - mixed) < 1e-4), "{mixed} for {at}");
            before = weights;
        }
    }
}

#[test]
fn samples_and_positions_of_any_size_give_weights() {
    let mut rng = Rng::with_seed(3);
    let sizes = [1e-44, 1e-20, 1e-3, 1.0, 1e6, 3e38];
    for _ in 0..2000 {
        let mut any_size = || anywhere(&mut rng, 1.0) * vec2(sizes[rng.usize(..6)], sizes[rng.usize(..6)]);
        let Ok(space) = BlendSpace::plane((0..6).map(|_| any_size())) else { continue };
        space.points().iter().for_each(|&point| drop(spread(&space, point)));
        spread(&space, any_size());
    }
    for size in &sizes[1..] {
        assert_samples_are_exact(&BlendSpace::plane((0..1024).map(|_| anywhere(&mut rng, *size))).unwrap());
    }
}

#[test]
fn bad_samples_are_named() {
    let message = |points: &[f32]| BlendSpace::line(points.iter().copied()).unwrap_err().to_string();
    assert_eq!(message(&[]), "a blend space needs at least one sample");
    assert_eq!(message(&[0.0, 2.0, 1.0, 2.0]), "samples 1 and 3 of the blend space are both at [2, 0]");
    assert_eq!(message(&[0.0, f32::NAN]), "sample 1 of the blend space is at [NaN, 0], which is not finite");
    assert!(matches!(BlendSpace::line([0.0, -0.0]), Err(BlendSpaceError::Repeated { .. })));
    assert!(BlendSpace::line((0..1024).map(|x| x as f32)).is_ok());
    for count in [1025, u32::MAX] {
        assert_eq!(BlendSpace::line((0..count).map(|x| x as f32)), Err(BlendSpaceError::TooMany));
    }
}
