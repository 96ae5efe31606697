//! Puts characters with one routine into the same bundles, so that a mixed crowd runs in unison too.

use super::Change;
use super::source::Route;
use crate::evaluator::Routine;

/// The most routines that are told apart. Of two that want one place among them, the first to come has it.
const SHARES: usize = 256;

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

/// The places in the order that one routine has yet to fill.
#[derive(Clone, Copy, Default)]
struct Share {
    routine: Routine,
    next: u16,
    end: u16,
}

/// Makes `order` the `stops`, which have `routines`: first whole bundles of `width` that have one routine, and then those that
/// are left over. Within a bundle they stay in order, as the palette kernel needs.
#[inline(always)]
fn group(routines: &[Routine], width: usize, stops: &[u16], order: &mut Vec<u16>) {
    let mut shares = [Share::default(); SHARES];
    for &routine in routines {
        let share = &mut shares[usize::from(routine.0) % SHARES];
        share.routine = if share.end == 0 { routine } else { share.routine };
        share.end += u16::from(share.routine == routine);
    }
    let mut spare = 0;
    for Share { next, end, .. } in &mut shares {
        (*next, spare) = (spare, spare + (*end >> width.ilog2() << width.ilog2()));
        *end = spare;
    }
    order.clear();
    order.resize(routines.len(), 0);
    for (&routine, &stop) in routines.iter().zip(stops) {
        let share = &mut shares[usize::from(routine.0) % SHARES];
        let place = if share.routine == routine && share.next < share.end { &mut share.next } else { &mut spare };
        order[usize::from(*place)] = stop;
        *place += 1;
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    fn grouped(routines: &[u16]) -> Vec<u16> {
        let mut order = vec![9];
        group(&routines.iter().copied().map(Routine).collect::<Vec<_>>(), 2, &[0, 1, 2, 3, 4, 5, 6, 7], &mut order);
        order
    }

    #[test]
    fn whole_bundles_come_first_and_the_rest_stay_in_order() {
        assert_eq!(grouped(&[7, 3, 7, 5, 3, 7, 3, 3]), [1, 4, 6, 7, 0, 2, 3, 5]);
    }

    #[test]
    fn routines_that_want_one_place_are_not_mixed() {
        assert_eq!(grouped(&[1, 257, 257, 1]), [0, 3, 1, 2]);
    }
}
