//! Puts characters with one routine into the same bundles, so that a mixed crowd runs in unison too.

use crate::evaluator::Routine;

/// The most routines that are grouped.
const BUCKETS: usize = 256;
/// How many buckets a routine tries. If they are all taken, there are too many routines for it to matter.
const PROBES: usize = 3;

/// The places in the order that one routine has yet to fill.
#[derive(Clone, Copy, Default)]
struct Bucket {
    routine: Routine,
    next: u16,
    end: u16,
}

/// Makes `order` the `stops`, which have `routines`: first whole bundles of `width` that have one routine, and then
/// those that are left over. Within a bundle they stay in order, as the palette kernel needs.
#[inline(always)]
pub(super) fn group(routines: &[Routine], width: usize, stops: &[u16], order: &mut Vec<u16>) {
    let mut buckets = [Bucket::default(); BUCKETS];
    for &routine in routines {
        if let Some(bucket) = find(&mut buckets, routine) {
            (bucket.routine, bucket.end) = (routine, bucket.end + 1);
        }
    }
    let mut spare = 0;
    for Bucket { next, end, .. } in &mut buckets {
        (*next, spare) = (spare, spare + (*end >> width.ilog2() << width.ilog2()));
        *end = spare;
    }
    order.clear();
    order.extend_from_slice(stops);
    if spare == 0 {
        return;
    }
    for (&routine, &stop) in routines.iter().zip(stops) {
        let place = match find(&mut buckets, routine) {
            Some(Bucket { next, end, .. }) if *next < *end => next,
            _ => &mut spare,
        };
        order[usize::from(*place)] = stop;
        *place += 1;
    }
}

/// The bucket that `routine` has, or may take.
#[inline(always)]
fn find(buckets: &mut [Bucket; BUCKETS], routine: Routine) -> Option<&mut Bucket> {
    let mut places = (0..PROBES).map(|probe| (usize::from(routine.0) + probe) % BUCKETS);
    let place = places.find(|&place| [routine, Routine::NONE].contains(&buckets[place].routine))?;
    (routine != Routine::NONE).then(|| &mut buckets[place])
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
    fn routines_with_one_home_are_told_apart() {
        assert_eq!(grouped(&[255, 511, 511, 255, 767, 0, 0, 767]), [1, 2, 4, 7, 0, 3, 5, 6]);
    }
}
