//! Plans the order in which some characters are evaluated.

use super::Change;
use super::grouping::group;
use super::source::Route;
use crate::evaluator::Routine;

/// Scratch space for a route that leaves out or reorders the stops of another.
#[derive(Debug, Default)]
pub(super) struct Itinerary {
    /// The stops that are wanted, and their routines.
    wanted: Vec<u16>,
    routines: Vec<Routine>,
    /// The same stops, grouped.
    order: Vec<u16>,
    changes: Vec<Change>,
}

/// A route and, unless it is the one that it was made from, which stop of that one each of its own is.
type Planned<'a> = (Route<'a>, Option<&'a [u16]>);

impl Itinerary {
    /// A route through every stop of `whole`, for bundles of `width`.
    #[inline(always)]
    pub(super) fn through_all<'a>(&'a mut self, whole: Route<'a>, width: usize) -> Planned<'a> {
        let mut routines = whole.graphs(whole.changes).map(|graph| graph.last_routine.get());
        let first = routines.next();
        if routines.all(|routine| Some(routine) == first) {
            (whole, None)
        } else {
            self.through(whole, width, |_| true)
        }
    }

    /// The same through the stops that are wanted.
    #[inline(always)]
    pub(super) fn through<'a>(
        &'a mut self,
        whole: Route<'a>,
        width: usize,
        is_wanted: impl Fn(Change) -> bool,
    ) -> Planned<'a> {
        let Self { wanted, routines, order, changes } = self;
        wanted.clear();
        routines.clear();
        for ((&change, graph), stop) in whole.changes.iter().zip(whole.graphs(whole.changes)).zip(0..) {
            if is_wanted(change) {
                wanted.push(stop);
                routines.push(graph.last_routine.get());
            }
        }
        let order = if routines.len() > width && routines.iter().any(|&routine| routine != routines[0]) {
            group(routines, width, wanted, order);
            order
        } else {
            wanted
        };
        changes.clear();
        changes.extend(order.iter().map(|&stop| whole.changes[usize::from(stop)]));
        (Route { changes, ..whole }, Some(order))
    }
}
