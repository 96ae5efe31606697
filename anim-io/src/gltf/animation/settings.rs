//! How a clip asks to be played, in each of the spellings that Trial has had.

use anim_core::{Axis, Channel, ClipSettings, IntoTicks, Joint, Playback, PoseKind, RawClip, RootAxes, Ticks};
use serde_json::Value;

use crate::error::{Locate, Result, invalid};
use crate::gltf::Rig;
use crate::gltf::schema::{Animation, OurClip, TrialClip};

/// Gives `clip`, which has its channels, the settings of `animation`. Each spelling overrides those before it.
///
/// Returns what was ignored, each with its place in the animation.
pub(super) fn read(animation: &Animation, rig: &Rig, clip: &mut RawClip) -> Result<Vec<String>> {
    let mut settings = Settings { rig, channels: &clip.channels, values: ClipSettings::DEFAULT, notes: Vec::new() };
    settings.read_extras(&animation.extras)?;
    settings.read_trial(&animation.extensions.trial).at("extensions.SHIRAKUMO_trial")?;
    settings.read_ours(&animation.extensions.ours).at("extensions.ANIM_runtime")?;
    let Settings { values, notes, .. } = settings;
    clip.settings = values;
    clip.kind = if animation.extensions.ours.additive { PoseKind::Additive } else { PoseKind::Whole };
    Ok(notes)
}

/// A number of seconds. Most were an `f32` before they were text, and those snap to frames as key times do.
pub(super) fn time(seconds: f64) -> Result<Ticks> {
    let single = seconds as f32;
    if f64::from(single) == seconds { single.into_ticks() } else { seconds.into_ticks() }.map_err(invalid)
}

fn axis(name: &str) -> Result<Axis> {
    let mut all = [Axis::X, Axis::NegX, Axis::Y, Axis::NegY, Axis::Z, Axis::NegZ].into_iter();
    all.find(|axis| axis.to_string() == name).ok_or_else(|| invalid(format!("`{name}` is not an axis, such as `+Y`")))
}

struct Settings<'a> {
    rig: &'a Rig,
    channels: &'a [Channel],
    values: ClipSettings,
    notes: Vec<String>,
}

impl Settings<'_> {
    /// Extras belong to whoever wrote the file, so a key of another type is taken to mean something else.
    fn read_extras(&mut self, extras: &Value) -> Result<()> {
        // Blender's custom properties were long unable to hold a boolean.
        let flag = |value: &Value| value.as_bool().or_else(|| Some(value.as_f64()? != 0.0));
        for (key, value) in extras.as_object().into_iter().flatten().filter(|(_, value)| !value.is_null()) {
            let (expected, outcome) = match key.as_str() {
                "next" => ("a name", value.as_str().map(|next| self.set_next(next)).map(Ok)),
                "loop" => ("true or false", flag(value).map(|loops| self.set_loop(loops)).map(Ok)),
                "blocking-p" => ("true or false", flag(value).map(|flag| self.values.is_blocking = flag).map(Ok)),
                "blend-duration" => ("a number", value.as_f64().map(|seconds| self.set_blend_duration(seconds))),
                "velocity-scale" => ("a number", value.as_f64().map(|scale| self.set_velocity_scale(scale))),
                "forward-kinematic" | "root-motion" => ("true, false, an index or a name", self.set_root(value)),
                _ => continue,
            };
            match outcome {
                Some(outcome) => outcome.at(key).at("extras")?,
                None => self.notes.push(format!("extras.{key}: left out, because it is not {expected}")),
            }
        }
        Ok(())
    }

    fn read_trial(&mut self, trial: &TrialClip) -> Result<()> {
        trial.next.iter().for_each(|next| self.set_next(next));
        trial.loops.iter().for_each(|&loops| self.set_loop(loops));
        trial.blend_duration.map(|seconds| self.set_blend_duration(seconds)).transpose().at("blendDuration")?;
        trial.velocity_scale.map(|scale| self.set_velocity_scale(scale)).transpose().at("velocityScale")?;
        let mut has_root_motion = trial.root_motion;
        if let Some(kind) = &trial.kind {
            let is = |name: &str| kind.eq_ignore_ascii_case(name);
            self.values.is_blocking = is("blocking") || is("physical");
            has_root_motion = Some(is("physical") || trial.root_motion == Some(true));
            // Its keys are whole poses all the same: a layer takes their difference from the first.
            if is("additive") {
                (self.values.playback, self.values.next) = (Playback::Once, None);
            } else if !self.values.is_blocking && !is("default") {
                self.notes.push(format!("extensions.SHIRAKUMO_trial.type: `{kind}` is unknown, and taken as default"));
            }
        }
        if let Some(has_root_motion) = has_root_motion {
            self.values.root_motion = self.track(0).filter(|_| has_root_motion);
        }
        Ok(())
    }

    fn read_ours(&mut self, ours: &OurClip) -> Result<()> {
        if ours.ping_pong {
            self.values.playback = Playback::PingPong;
        }
        self.values.loop_start = time(ours.loop_start).at("loopStart")?;
        self.values.ground_velocity = ours.ground_velocity.into();
        if let Some(axes) = &ours.root_axes {
            let yaw = axes.yaw.as_deref().map(axis).transpose().at("rootAxes.yaw")?;
            self.values.root_axes = RootAxes { along: axes.along.into(), yaw };
        }
        if let Some(node) = ours.root_motion {
            let joint = self.rig.find_joint(node).ok_or_else(|| invalid(format!("{node} is not in the default scene")));
            self.values.root_motion = Some(joint.at("rootMotion")?);
        }
        Ok(())
    }

    fn set_next(&mut self, next: &str) {
        self.values.next = (!next.is_empty()).then(|| next.into());
    }

    fn set_loop(&mut self, loops: bool) {
        self.values.playback = if loops { Playback::Loop } else { Playback::Once };
    }

    fn set_blend_duration(&mut self, seconds: f64) -> Result<()> {
        // Trial cuts at once if it is negative.
        self.values.blend_duration = time(seconds)?.max(Ticks::ZERO);
        Ok(())
    }

    fn set_velocity_scale(&mut self, scale: f64) -> Result<()> {
        self.values.velocity_scale = scale as f32;
        if self.values.velocity_scale.is_finite() { Ok(()) } else { Err(invalid(format!("{scale:e} is too large"))) }
    }

    /// `None` if `choice` is of no type that chooses a track.
    fn set_root(&mut self, choice: &Value) -> Option<Result<()>> {
        let joint = match choice {
            Value::Bool(is_on) => Ok(self.track(0).filter(|_| *is_on)),
            Value::String(name) => self.rig.skeleton.joint(name).map(Some).map_err(invalid),
            _ => {
                let index = choice.as_u64()?;
                let joint = usize::try_from(index).ok().and_then(|index| self.track(index));
                joint.map(Some).ok_or_else(|| invalid(format!("there is no track {index}: fewer joints are animated")))
            }
        };
        Some(joint.map(|joint| self.values.root_motion = joint))
    }

    /// A track of Trial's is all the channels of one joint, and they are in the order of their first channels.
    fn track(&self, index: usize) -> Option<Joint> {
        let mut seen = std::collections::HashSet::new();
        let joints = self.channels.iter().filter_map(|channel| match channel {
            Channel::Rotation(joint, _) | Channel::Translation(joint, _) | Channel::Scale(joint, _) => Some(*joint),
            Channel::Curve(..) => None,
        });
        joints.filter(|&joint| seen.insert(joint)).nth(index)
    }
}
