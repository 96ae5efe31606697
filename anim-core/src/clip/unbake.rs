use std::collections::BTreeMap;
use std::convert::identity;
use std::ops::Range;

use glam::{Quat, Vec3};

use super::rows::{Groups, project_constant, unproject};
use crate::planes::{Plane, lanes_of, read_lane};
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
        let joints = self.skeleton().joints().len();
        let rotations = self.tracks(
            &rows.rotations,
            &base.rotations,
            (joints, kept),
            project_constant,
            unproject,
            Quat::from_array,
        );
        let translations =
            self.tracks(&rows.translations, &base.translations, (joints, kept), identity, Vec3::from, Vec3::from);
        let scales = self.tracks(&rows.scales, &base.scales, (joints, kept), identity, Vec3::from, Vec3::from);
        let only = |[value]: [f32; 1]| value;
        let curves = self.tracks(&rows.curves, &base.curves, (base.curves().len(), kept), identity, only, only);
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
        groups: &Groups<N, P>,
        base: &[[Plane; P]],
        (count, kept): (usize, &Range<usize>),
        to_row: impl Fn([f32; P]) -> [f32; N],
        from_row: impl Fn([f32; N]) -> T,
        from_pose: impl Fn([f32; P]) -> T,
    ) -> impl Iterator<Item = (u16, Track<T>)> {
        const CHECKED: &str = "baking checked these keys";
        let axis = self.keys.rows.axis;
        let times = KeyTimes::new(kept.clone().map(|row| axis.time(row))).expect(CHECKED);
        let mut tracks = Vec::new();
        let mut constants = Vec::new();
        for group in &groups.moving {
            for (lane, index) in lanes_of(group.block, count) {
                let decode = |row| group.decode(self.keys.rows.row(row), lane);
                if group.moves(lane) {
                    let new = if axis.is_stepped() { Track::step } else { Track::linear };
                    let values = kept.clone().map(decode).map(&from_row).collect();
                    tracks.push((index as u16, new(times.clone(), values).expect(CHECKED)));
                } else if decode(0) != to_row(read_lane(base, index)) {
                    constants.push((index, from_row(decode(0))));
                }
            }
        }
        for group in &groups.still {
            let values =
                lanes_of(group.block, count).map(|(lane, index)| (index, group.planes.map(|plane| plane[lane])));
            let changed = values.filter(|&(index, value)| value != read_lane(base, index));
            constants.extend(changed.map(|(index, value)| (index, from_pose(value))));
        }
        let constant = |(index, value)| (index as u16, Track::constant(value).expect(CHECKED));
        tracks.into_iter().chain(constants.into_iter().map(constant))
    }
}
