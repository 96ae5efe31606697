use std::fmt;

use super::copy;
use super::keys::check_fits;
use super::likeness::Likeness;
use super::names::{match_curves, match_joints, plain};
use crate::{Channel, Channels, Curve, JointMap, RawClip, RawModel, RetargetError, Retargeter, Rig};

/// Plays one file's clips on another file's skeleton, by the names of joints and curves.
///
/// Namespaces, a rig's own prefix, letter case and punctuation are ignored where exact names do not match. Units and
/// axes are reconciled, and a model of other proportions keeps its bones' lengths. Tracks keep their keys, unless the
/// skeletons share only names and not joint axes or hierarchy, or are humanoids that share only a few names: those
/// clips are [retargeted](Retargeter).
///
/// ```
/// use anim_core::{Binder, Clip};
///
/// # let (motion, hero) = (anim_core::raw_mannequin(), anim_core::mannequin());
/// let bound = Binder::new(&motion, &hero)?.bind(&motion.clips[0])?;
/// bound.unbound.iter().for_each(|track| eprintln!("{track}"));
/// let walk = Clip::bake(&bound.clip, hero.tolerance())?;
/// # Ok::<(), Box<dyn std::error::Error>>(())
/// ```
pub struct Binder<'a> {
    map: JointMap,
    curves: Vec<Option<Curve>>,
    likeness: Likeness,
    retargeter: Option<Retargeter<'a>>,
}

/// A clip on another skeleton, and what it lost on the way.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub struct BoundClip {
    /// Ready to bake with the model's tolerance.
    pub clip: RawClip,
    /// Each track that drives nothing.
    pub unbound: Vec<UnboundTrack>,
}

/// A track for which the model has no joint or curve.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct UnboundTrack {
    /// Of its joint or curve, in the motion.
    pub name: String,
    /// The one property that it animates.
    pub property: Channels,
}

impl UnboundTrack {
    /// `rotation`, `translation`, `scale` or `curve`.
    pub fn property_name(&self) -> &'static str {
        match self.property {
            Channels::ROTATION => "rotation",
            Channels::TRANSLATION => "translation",
            Channels::SCALE => "scale",
            _ => "curve",
        }
    }
}

impl fmt::Display for UnboundTrack {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "the {} track of `{}`", self.property_name(), self.name)
    }
}

impl<'a> Binder<'a> {
    /// Matches the two skeletons by name.
    pub fn new(motion: &'a RawModel, model: impl Into<Rig<'a>>) -> Result<Self, RetargetError> {
        Self::renaming(motion, model, &[] as &[(&str, &str)])
    }

    /// The same, where each of `renames` is a joint or curve of the motion, then its name in the model.
    ///
    /// One that the motion lacks is ignored, so that one list can serve many files.
    pub fn renaming(
        motion: &'a RawModel,
        model: impl Into<Rig<'a>>,
        renames: &[(impl AsRef<str>, impl AsRef<str>)],
    ) -> Result<Self, RetargetError> {
        let model = model.into();
        let (from_skeleton, to_skeleton) = (&motion.skeleton, model.skeleton);
        let renames: Vec<_> = renames.iter().map(|(from, to)| (from.as_ref(), to.as_ref())).collect();
        let mut renamed = Vec::new();
        for &(from, to) in &renames {
            let refused = |error| RetargetError::Rename { from: from.into(), error };
            if let Ok(joint) = find_joint(from_skeleton, from) {
                renamed.push((joint, find_joint(to_skeleton, to).map_err(refused)?));
            } else if from_skeleton.curve_names.get("curve", from).is_some()
                && to_skeleton.curve_names.get("curve", to).is_none()
            {
                to_skeleton.curve(to).map_err(refused)?;
            }
        }
        let rename = |name: &str| renames.iter().find(|(from, _)| *from == name).map_or(name, |(_, to)| to).to_owned();
        let curves = match_curves(from_skeleton, to_skeleton, rename);
        let named = JointMap {
            drivers: match_joints(from_skeleton, to_skeleton, &renamed),
            ..JointMap::new(from_skeleton, to_skeleton)
        };
        let likeness = Likeness::new(motion.into(), model, &named);
        let mut map = JointMap::guess(from_skeleton, to_skeleton);
        renamed.into_iter().for_each(|(from, to)| map.insert(from, to));
        // Humanoids of any two namings can both have `Hips` and `Head`, which is too little to compare them by.
        let is_coincidence = (1..map.pairs().count().div_ceil(2)).contains(&named.pairs().count());
        if likeness.is_one_rig && !is_coincidence {
            return Ok(Self { map: named, curves, likeness, retargeter: None });
        }
        let mut retargeter = Retargeter::new(motion, model, &map)?;
        retargeter.curves.clone_from(&curves);
        Ok(Self { map, curves, likeness, retargeter: Some(retargeter) })
    }

    /// Whether the skeletons turned out to be different rigs, so that it retargets.
    pub fn retargets(&self) -> bool {
        self.retargeter.is_some()
    }

    /// One of the motion's clips, for the model. Its markers and settings are kept.
    pub fn bind(&self, clip: &RawClip) -> Result<BoundClip, RetargetError> {
        let motion = &self.map.motion;
        check_fits(clip, motion)?;
        let driven = self.map.driven();
        let bound = match &self.retargeter {
            Some(retargeter) => retargeter.retarget(clip)?,
            None => {
                let mut channels = copy::curve_channels(clip, &self.curves);
                if self.map.is_identity() && self.likeness.changes_nothing() {
                    channels.extend(clip.channels.iter().filter(|channel| channel.target().joint().is_some()).cloned());
                } else {
                    channels.extend(copy::joint_channels(clip, &self.map, &self.likeness)?);
                }
                let mut bound = copy::with_channels(clip, channels, |root| driven[root.index()].or(self.likeness.hips));
                bound.settings.change_space(self.likeness.turn.as_mat3(), self.likeness.ratio as f32);
                bound
            }
        };
        let mut is_driver = vec![false; motion.curves().len()];
        self.curves.iter().flatten().for_each(|curve| is_driver[curve.index()] = true);
        let unbound = |channel: &Channel| {
            let name = match *channel {
                Channel::Curve(curve, _) => (!is_driver[curve.index()]).then(|| motion.curve_name(curve)),
                _ => channel
                    .target()
                    .joint()
                    .filter(|joint| driven[joint.index()].is_none())
                    .map(|joint| motion.joint_name(joint)),
            };
            Some(UnboundTrack { name: name?.into(), property: channel.target().property.flag() })
        };
        Ok(BoundClip { clip: bound, unbound: clip.channels.iter().filter_map(unbound).collect() })
    }
}

/// Whether a rename from `name` means anything in `motion`.
pub fn check_renamable(motion: &crate::Skeleton, name: &str) -> Result<(), crate::NameError> {
    find_joint(motion, name).map(drop).or_else(|error| motion.curve_names.get("curve", name).map(drop).ok_or(error))
}

/// The joint with this name or, failing that, the only one with it but for namespace, case and punctuation.
fn find_joint(skeleton: &crate::Skeleton, name: &str) -> Result<crate::Joint, crate::NameError> {
    skeleton.joint(name).or_else(|error| {
        let wanted = plain(name);
        let mut alike = skeleton.joints().filter(|&joint| plain(skeleton.joint_name(joint)) == wanted);
        alike.next().filter(|_| alike.next().is_none()).ok_or(error)
    })
}
