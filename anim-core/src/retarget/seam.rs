use glam::{DVec3, Quat, Vec3};

use super::keys::{Frames, check_fits, starts_with_calibration};
use super::posture::Posture;
use crate::clip::with_track;
use crate::ik::twist;
use crate::{
    Bounds, Channel, Compose, Interpolation, Joint, KeyTimes, Keyable, RawClip, RetargetError, Rig, Ticks, Track,
    TrackError,
};

/// A body that ends farther than this share of its size from where it started is going somewhere.
const TRAVELLING: f64 = 0.1;

impl RawClip {
    /// The clip changed so that it ends as it starts, for a capture that should loop. `rig` is what it is for.
    ///
    /// Each track's gap is spread evenly over the clip. A body that travels as a whole keeps that travel along the ground,
    /// and a [root motion](crate::ClipSettings::root_motion) joint keeps its change of heading too. A first frame that is
    /// only a calibration pose is replaced by the second. Stepped tracks are left alone, and so is what comes before
    /// the [loop's start](crate::ClipSettings::loop_start), which is then the pose to end with.
    pub fn with_closed_seam<'a>(&self, rig: impl Into<Rig<'a>>) -> Result<Self, RetargetError> {
        let rig = rig.into();
        check_fits(self, rig.skeleton)?;
        let times = Frames::of(self).limited(self, self.channels.len())?.key_times();
        if times.len() < 2 {
            return Ok(self.clone());
        }
        let seam = Seam::new(self, rig, times);
        let close = |channel: &Channel| {
            let joint = channel.target().joint();
            seam.close(channel).map_err(|error| RetargetError::Overflow {
                clip: self.name.clone(),
                joint: joint.map_or("a curve", |joint| rig.skeleton.joint_name(joint)).into(),
                error,
            })
        };
        Ok(super::copy::with_channels(self, self.channels.iter().map(close).collect::<Result<_, _>>()?, Some))
    }
}

struct Seam<'a> {
    times: KeyTimes,
    /// Where each lap begins. It is one of the `times`.
    lap: Ticks,
    /// The time whose pose a lap starts with.
    start: Ticks,
    first: Posture<'a>,
    up: DVec3,
    root: Option<Joint>,
    /// For each joint, the part of its gap that is the body's travel, in model space.
    travels: Vec<DVec3>,
}

impl<'a> Seam<'a> {
    fn new(clip: &RawClip, rig: Rig<'a>, times: KeyTimes) -> Self {
        let lap = Some(clip.settings.loop_start).filter(|lap| (Ticks::ZERO..times.end()).contains(lap));
        let lap = lap.unwrap_or(Ticks::ZERO);
        let start = if lap == Ticks::ZERO && starts_with_calibration(clip) { times[1] } else { lap };
        let (intro, rest) =
            (times.iter().take_while(|&&time| time < lap), times.iter().skip_while(|&&time| time <= lap));
        let times = KeyTimes::new(intro.chain([&lap]).chain(rest).copied()).expect("they are still in order");
        let mut first = Posture::at_rest(rig.skeleton);
        first.sample(clip, start);
        let bounds = Bounds::around(first.places.iter().map(|place| place.matrix.translation.as_vec3()));
        // A capture that does not say which way is up is taken to be standing.
        let standing = if bounds.half_extents().z > bounds.half_extents().y { DVec3::Z } else { DVec3::Y };
        let up = rig.axes.map_or(standing, |axes| axes.y_axis);
        let seam = Self { times, lap, start, first, up, root: clip.settings.root_motion, travels: Vec::new() };
        Self { travels: seam.travels(clip, rig, bounds.diagonal().into()), ..seam }
    }

    /// Gives the body's travel to the joints that carry it: usually the hips, and any feet that hang from the root.
    fn travels(&self, clip: &RawClip, rig: Rig<'_>, size: f64) -> Vec<DVec3> {
        let skeleton = rig.skeleton;
        let mut gaps = vec![DVec3::ZERO; skeleton.joints().len()];
        for channel in &clip.channels {
            let Channel::Translation(joint, track) = channel else { continue };
            let [first, last] = self.ends(track);
            let gap = self.first.parent(*joint).matrix.matrix3 * (first - last).as_dvec3();
            gaps[joint.index()] = gap.reject_from_normalized(self.up);
        }
        let above = |sums: &[DVec3], joint| skeleton.parent(joint).map_or(DVec3::ZERO, |parent| sums[parent.index()]);
        let mut shifts = Vec::with_capacity(gaps.len());
        skeleton.joints().for_each(|joint| shifts.push(above(&shifts, joint) + gaps[joint.index()]));
        let travel = match self.root {
            Some(root) => shifts[root.index()],
            None => usual_shift(rig, &shifts).filter(|shift| shift.length() > TRAVELLING * size).unwrap_or_default(),
        };

        let (mut travels, mut kept) = (Vec::with_capacity(gaps.len()), Vec::with_capacity(gaps.len()));
        for (joint, gap) in skeleton.joints().zip(gaps) {
            let left = travel - above(&kept, joint);
            let own = if self.root == Some(joint) || gap.distance(left) < gap.length() { left } else { DVec3::ZERO };
            travels.push(own);
            kept.push(above(&kept, joint) + own);
        }
        travels
    }

    fn close(&self, channel: &Channel) -> Result<Channel, TrackError> {
        let slide = |gap: Vec3| move |value: Vec3, share: f32| value + gap * share;
        Ok(match channel {
            _ if with_track!(channel, track => track.interpolation() == Interpolation::Step || self.is_closed(track)) => {
                channel.clone()
            }
            Channel::Rotation(joint, track) => {
                let [first, last] = self.ends(track);
                let gap = last.conjugate().after(self.headed(*joint, first, last));
                Channel::Rotation(
                    *joint,
                    self.spread(track, |value, share| value.after(Quat::IDENTITY.interpolate(gap, share)))?,
                )
            }
            Channel::Translation(joint, track) => {
                let [first, last] = self.ends(track);
                Channel::Translation(*joint, self.spread(track, slide(self.without_travel(*joint, first - last)))?)
            }
            Channel::Scale(joint, track) => {
                let [first, last] = self.ends(track);
                Channel::Scale(*joint, self.spread(track, slide(first - last))?)
            }
            Channel::Curve(curve, track) => {
                let [first, last] = self.ends(track);
                Channel::Curve(*curve, self.spread(track, |value, share| value + (first - last) * share)?)
            }
        })
    }

    fn ends<T: Keyable>(&self, track: &Track<T>) -> [T; 2] {
        [self.start, self.times.end()].map(|time| track.sample(time))
    }

    fn is_closed<T: Keyable + PartialEq>(&self, track: &Track<T>) -> bool {
        self.ends(track) == [track.sample(self.lap); 2]
    }

    /// The track on every frame, with `mend` applied by the share of the lap that has passed.
    fn spread<T: Keyable>(&self, track: &Track<T>, mend: impl Fn(T, f32) -> T) -> Result<Track<T>, TrackError> {
        let share = |time: Ticks| ((time - self.lap).seconds() / (self.times.end() - self.lap).seconds()) as f32;
        let key = |&time: &Ticks| {
            if time < self.lap { track.sample(time) } else { mend(track.sample(time.max(self.start)), share(time)) }
        };
        Track::linear(self.times.clone(), self.times.iter().map(key).collect())
    }

    /// The rotation to end with: the first, but with the last one's heading on the root motion's joint.
    fn headed(&self, joint: Joint, first: Quat, last: Quat) -> Quat {
        if self.root != Some(joint) {
            return first;
        }
        let up = self.first.parent(joint).axes.transpose() * self.up;
        let ahead = up.any_orthonormal_vector();
        twist(up, ahead, last.after(first.conjugate()).as_dquat() * ahead).as_quat().after(first)
    }

    fn without_travel(&self, joint: Joint, gap: Vec3) -> Vec3 {
        let travel = self.first.parent(joint).matrix.matrix3.inverse() * self.travels[joint.index()];
        Some(gap - travel.as_vec3()).filter(|gap| gap.is_finite()).unwrap_or(gap)
    }
}

/// The median of the `shifts` of the body's joints, which are those of its largest skin if it has one.
fn usual_shift(rig: Rig<'_>, shifts: &[DVec3]) -> Option<DVec3> {
    let skins = rig.skins.iter().filter(|skin| skin.skeleton().id() == rig.skeleton.id());
    let mut shifts = match skins.map(|skin| skin.joints()).max_by_key(|joints| joints.len()) {
        Some(joints) => joints.iter().map(|joint| shifts[joint.index()]).collect(),
        None => shifts.to_vec(),
    };
    shifts.sort_by(|a, b| a.length_squared().total_cmp(&b.length_squared()));
    shifts.get(shifts.len() / 2).copied()
}
