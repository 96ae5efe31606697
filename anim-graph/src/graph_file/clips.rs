//! The clips that a file makes from the model's, and the timelines that it lays them out on.

use std::ops::BitOr;
use std::sync::Arc;

use anim_core::glam::{BVec3, Vec3};
use anim_core::*;

use super::rig::Rig;
use super::source::{Name, Result, Written};
use super::syntax::{self, Additive};
use crate::{Timeline, TimelineTrack};

impl Rig<'_> {
    /// The file's clip of this name, or else the model's.
    pub(super) fn clip(&self, name: Name) -> Result<Arc<Clip>> {
        self.source.look_up(name, |name| {
            self.clips.get(name).map_or_else(|| self.model.clip(name), Ok).cloned().map_err(|error| {
                let names = self.model.clips().iter().map(|clip| clip.name());
                find_name("clip", name, names.chain(self.clips.keys().map(String::as_str))).err().unwrap_or(error)
            })
        })
    }

    /// The model's clips, with the file's in place of those whose names they have kept.
    pub(super) fn clip_set(&self) -> std::result::Result<Arc<ClipSet>, ClipError> {
        let refined = |clip: &Arc<Clip>| self.clips.get(clip.name()).filter(|it| it.name() == clip.name()).cloned();
        let clips = self.model.clips().iter().map(|clip| refined(clip).unwrap_or_else(|| clip.clone()));
        ClipSet::new(self.model.skeleton(), clips)
    }

    pub(super) fn gait_meter(&self, place: Written<syntax::Gait>) -> Result<GaitMeter> {
        let syntax::Gait { ankles, up } = self.source.read(place)?;
        let meter = GaitMeter::new(self.model.skeleton(), &self.joints(&ankles)?, up.unwrap_or(self.up_axis()));
        self.source.check(place, meter)
    }

    pub(super) fn make_clip(
        &self,
        name: &str,
        place: Written<syntax::Clip>,
        meter: Option<&GaitMeter>,
    ) -> Result<Arc<Clip>> {
        let (source, written) = (self.source, self.source.read(place)?);
        let mut clip = match written.from {
            Some(from) => source.look_up(from, |from| self.model.clip(from))?.clone(),
            None => source.check(place, self.model.clip(name))?.clone(),
        };
        if let Some(range) = written.range {
            let (start, end) = source.read(range)?;
            clip = source.check(range, clip.range(start, end))?;
        }
        if let Some(reference) = &written.additive {
            let additive = match *reference {
                Additive::FirstFrame => clip.additive(),
                Additive::Rest => clip.additive_to(self.model.skeleton().rest()),
                Additive::Clip(other) => {
                    clip.additive_to(&first_frame(source.look_up(other, |other| self.model.clip(other))?))
                }
            };
            clip = source.check(place, additive)?;
        }
        let added = written.markers.iter().map(|&marker| self.marker(marker));
        let markers = clip.markers().map(|marker| Ok(Marker::clone(marker))).chain(added);
        clip = source.check(place, clip.with_markers(markers.collect::<Result<Vec<_>>>()?))?;
        clip = source.check(place, clip.with_settings(self.settings(place, &written, clip.settings())?))?;
        match meter {
            _ if !written.measure => Ok(clip),
            Some(meter) => source.check(place, meter.annotate(&clip)),
            None => Err(source.error(place, "to measure a clip, the file needs `gait: (ankles: [LEFT, RIGHT])`")),
        }
    }

    fn settings(&self, place: Written<syntax::Clip>, clip: &syntax::Clip, own: &ClipSettings) -> Result<ClipSettings> {
        let time = |seconds: Option<f64>, own| self.source.check(place, seconds.map_or(Ok(own), f64::into_ticks));
        let next = clip.next.map(|next| self.source.look_up(next, |next| self.model.clip(next))).transpose()?;
        let mut settings = ClipSettings {
            playback: clip.playback.unwrap_or(own.playback),
            loop_start: time(clip.loop_start, own.loop_start)?,
            next: next.map(|next| next.name().into()).or(own.next.clone().filter(|_| clip.playback.is_none())),
            is_blocking: clip.blocking.unwrap_or(own.is_blocking),
            blend_duration: time(clip.blend_duration, own.blend_duration)?,
            ground_velocity: clip.ground_velocity.map_or(own.ground_velocity, Vec3::from),
            velocity_scale: clip.velocity_scale.map_or(own.velocity_scale, |scale| scale.0),
            ..*own
        };
        if let Some(syntax::RootMotion { joint, along, yaw, up }) = &clip.root_motion {
            let up = up.unwrap_or(self.up_axis());
            let flag = |axis: &Axis| axis.vector().cmpne(Vec3::ZERO);
            let along =
                along.as_ref().map_or(!flag(&up), |axes| axes.iter().map(flag).fold(BVec3::FALSE, BitOr::bitor));
            settings.root_motion = Some(self.joint(*joint)?);
            settings.root_axes = RootAxes { along, yaw: yaw.unwrap_or(true).then_some(up) };
        }
        Ok(settings)
    }

    fn marker(&self, place: Written<syntax::Marker>) -> Result<Marker> {
        let (source, syntax::Marker { name, at, until, foot, payload }) = (self.source, self.source.read(place)?);
        let marker = match (until, foot) {
            (None, None) => Marker::instant(name, at),
            (None, Some(foot)) => Marker::footfall(name, foot, at),
            (Some(until), None) => Marker::range(name, at, until),
            (Some(_), Some(_)) => return Err(source.error(place, "a footfall is an instant, so it has no `until`")),
        };
        payload.into_iter().try_fold(source.check(place, marker)?, |marker, (key, value)| {
            let datum = match source.as_name(value) {
                Some(text) => Datum::Text(source.read(text)?),
                None if source.text(value).starts_with(['t', 'f']) => Datum::Flag(source.read(value.cast())?),
                None => Datum::Number(source.read(value)?),
            };
            Ok(marker.with(key, datum))
        })
    }

    pub(super) fn timeline(
        &self,
        place: syntax::Input,
        tracks: &[Written<syntax::Track>],
        duration: Option<f64>,
    ) -> Result<Arc<Timeline>> {
        let tracks = tracks.iter().map(|&track| self.track(track)).collect::<Result<Vec<_>>>()?;
        let timeline = match duration {
            Some(duration) => Timeline::lasting(duration, tracks),
            None => Timeline::new(tracks),
        };
        self.source.check(place, timeline)
    }

    fn track(&self, place: Written<syntax::Track>) -> Result<TimelineTrack> {
        let syntax::Track { clip, start, until, playback, rate, weights } = self.source.read(place)?;
        let clip = self.clip(clip)?;
        let mut track = TimelineTrack::new(&clip).starting_at(start.unwrap_or(0.0));
        track = track.at_rate(rate.map_or(1.0, |rate| rate.0));
        match (until, playback) {
            (Some(until), _) => track = track.until(until, playback.unwrap_or(clip.settings().ending())),
            (None, Some(_)) => return Err(self.source.error(place, "a track with a `playback` needs an `until`")),
            (None, None) => {}
        }
        let Some(weights) = weights else { return Ok(track) };
        let (times, values): (Vec<_>, _) = weights.into_iter().map(|(time, weight)| (time, weight.0)).unzip();
        let curve = KeyTimes::new(times).and_then(|times| Track::linear(times, values));
        Ok(track.weighted(self.source.check(place, curve)?))
    }
}

pub(super) fn first_frame(clip: &Clip) -> Pose {
    let mut pose = Pose::default();
    Kernels::detect().sample(clip, Ticks::ZERO, &mut pose);
    pose
}
