//! Finding a blend space's weights, at positions in no order, inside and outside its samples.

use std::hint::black_box;

use anim_graph::BlendSpace;
use anim_graph::glam::vec2;
use anyhow::Result;
use criterion::Criterion;

pub(crate) fn run(criterion: &mut Criterion) -> Result<()> {
    let mut random = fastrand::Rng::with_seed(1);
    let positions: Vec<_> = (0..4096).map(|_| vec2(random.f32(), random.f32()) * 5.0 - 0.5).collect();
    let line = BlendSpace::line([0.0, 1.0, 2.0, 4.0])?;
    let grid = BlendSpace::plane((0..25_u8).map(|cell| vec2((cell % 5).into(), (cell / 5).into())))?;
    for (name, space) in [("blend-space/line-4", line), ("blend-space/plane-25", grid)] {
        let mut positions = positions.iter().cycle();
        criterion
            .bench_function(name, |bencher| bencher.iter(|| positions.next().map(|&at| black_box(space.weights(at)))));
    }
    Ok(())
}
