use bevy_ecs::batching::BatchingStrategy;
use bevy_ecs::prelude::*;
use bevy_ecs::query::{IterQueryData, QueryFilter, QueryItem};

/// Runs `work` on each item on Bevy's compute pool, with an `init` for each batch.
///
/// Waking a thread takes microseconds, so up to `least_batch` items stay on this one.
pub(crate) fn for_each<'w, 's, D: IterQueryData, F: QueryFilter, T>(
    query: Query<'w, 's, D, F>,
    least_batch: usize,
    init: impl Fn() -> T + Send + Sync + Clone,
    work: impl Fn(&mut T, QueryItem<'w, 's, D>) + Send + Sync + Clone,
) {
    if query.count() <= least_batch {
        let mut state = init();
        query.into_iter().for_each(|item| work(&mut state, item));
    } else {
        let batches = BatchingStrategy::new().min_batch_size(least_batch).batches_per_thread(4);
        query.par_iter_inner().batching_strategy(batches).for_each_init(init, work);
    }
}
