use std::collections::BTreeMap;
use std::convert::identity;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::rows::{Group, Lane, project_constant, unproject};
use crate::planes::{Plane, read_lane};
use crate::{Channel, Clip, Curve, Joint, KeyTimes, Keyable, RawClip, Ticks, Track};

impl Clip {
    /// The clip as editable tracks: a key for each row of whatever moves, and one key for whatever else is not at rest.
    pub fn to_raw(&self) -> RawClip {
        self.to_raw_between(-Ticks::MAX, Ticks::MAX)
    }

    /// With only the rows that matter from `start` to `end`.
    pub(super) fn to_raw_between(&self, start: Ticks, end: Ticks) -> RawClip {
        let (rows, base) = (&self.keys.rows, self.base());
        let first = if start > Ticks::ZERO { rows.axis.locate(start).before } else { 0 };
        let kept = &(first..rows.axis.locate(end).after + 1);
        let rotations =
            self.tracks(&rows.rotations, &base.rotations, kept, project_constant, unproject, Quat::from_array);
        let translations = self.tracks(&rows.translations, &base.translations, kept, identity, Vec3::from, Vec3::from);
        let scales = self.tracks(&rows.scales, &base.scales, kept, identity, Vec3::from, Vec3::from);
        let only = |[value]: [f32; 1]| value;
        let curves = self.tracks(&rows.curves, &base.curves, kept, identity, only, only);
        let channels = (rotations.map(|(index, track)| Channel::Rotation(Joint(index), track)))
            .chain(translations.map(|(index, track)| Channel::Translation(Joint(index), track)))
            .chain(scales.map(|(index, track)| Channel::Scale(Joint(index), track)))
            .chain(curves.map(|(index, track)| Channel::Curve(Curve(index), track)))
            .chain(self.keys.exact.iter().cloned());
        // An exact track comes last, and so replaces whatever its lane holds.
        let by_target: BTreeMap<_, _> = channels.map(|channel| (channel.target(), channel)).collect();
        let channels = by_target.into_values().collect();
        let markers = self.owned_markers().collect();
        let (name, settings) = (self.name().into(), self.settings().clone());
        RawClip { name, kind: self.kind(), duration: self.duration, channels, markers, settings }
    }

    fn tracks<T: Keyable, const N: usize, const P: usize>(
        &self,
        groups: &[Group<N, P>],
        base: &[[Plane; P]],
        kept: &Range<usize>,
        to_row: impl Fn([f32; P]) -> [f32; N],
        from_row: impl Fn([f32; N]) -> T,
        from_pose: impl Fn([f32; P]) -> T,
    ) -> impl Iterator<Item = (u16, Track<T>)> {
        const CHECKED: &str = "baking checked these keys";
        let rows = &self.keys.rows;
        let times = KeyTimes::new(kept.clone().map(|row| rows.axis.time(row))).expect(CHECKED);
        let moving = if rows.axis.is_stepped() { Track::step } else { Track::linear };
        rows.lanes(groups).filter_map(move |(index, lane)| {
            let rest = read_lane(base, index);
            let track = match lane {
                Lane::Still(value) => (value != rest).then(|| Track::constant(from_pose(value))),
                Lane::Packed(numbers) => {
                    let at = |row| numbers.map(|number| number.value(rows.row(row)));
                    if numbers.iter().any(|number| number.bits > 0) {
                        Some(moving(times.clone(), kept.clone().map(at).map(&from_row).collect()))
                    } else {
                        (at(0) != to_row(rest)).then(|| Track::constant(from_row(at(0))))
                    }
                }
            };
            Some((index as u16, track?.expect(CHECKED)))
        })
    }
}
