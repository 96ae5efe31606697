use std::collections::BTreeMap;
use std::sync::{Arc, OnceLock};

use crate::id::Fingerprint;
use crate::{Clip, ClipError, ContentId, NameError, PoseKind, Skeleton, Ticks, name};

type Baked = Result<Arc<Clip>, ClipError>;

/// Clips of one skeleton that can follow one another: every [`next`](crate::ClipSettings::next) names one of them.
#[derive(Debug)]
pub struct ClipSet {
    id: ContentId,
    skeleton: Arc<Skeleton>,
    clips: Box<[Arc<Clip>]>,
    /// Positions in `clips`, sorted by their names, and by their plain names.
    by_name: Box<[usize]>,
    by_plain_name: Box<[usize]>,
    additive: Box<[OnceLock<Baked>]>,
}

impl ClipSet {
    /// Checks that `clips` are for `skeleton`, that each `next` names one of them, and that no circle of those takes
    /// no time.
    pub fn new(skeleton: &Arc<Skeleton>, clips: impl IntoIterator<Item = Arc<Clip>>) -> Result<Arc<Self>, ClipError> {
        let clips: Box<[_]> = clips.into_iter().collect();
        let mut fingerprint = Fingerprint::default();
        for clip in &clips {
            if clip.skeleton().id() != skeleton.id() {
                return Err(ClipError::Foreign { clip: clip.name().into() });
            }
            fingerprint.id(clip.id());
        }
        let mut by_name: Box<[_]> = (0..clips.len()).collect();
        by_name.sort_by_key(|&index| clips[index].name());
        let mut by_plain_name = by_name.clone();
        by_plain_name.sort_by(|&a, &b| plain(clips[a].name()).cmp(plain(clips[b].name())));
        let additive = clips.iter().map(|_| OnceLock::new()).collect();
        let set = Self {
            id: fingerprint.id(skeleton.id()).finish(),
            skeleton: skeleton.clone(),
            clips,
            by_name,
            by_plain_name,
            additive,
        };
        set.check_successions()?;
        Ok(Arc::new(set))
    }

    /// Equal for sets of equal clips.
    pub fn id(&self) -> ContentId {
        self.id
    }

    /// The skeleton that its clips animate.
    #[inline]
    pub fn skeleton(&self) -> &Arc<Skeleton> {
        &self.skeleton
    }

    /// Every clip, in the order given.
    pub fn clips(&self) -> &[Arc<Clip>] {
        &self.clips
    }

    /// The only clip with exactly this name.
    pub fn clip(&self, name: &str) -> Result<&Arc<Clip>, NameError> {
        let from = &self.by_name[self.by_name.partition_point(|&index| self.clips[index].name() < name)..];
        let exact = from.iter().map(|&index| &self.clips[index]).take_while(|clip| clip.name() == name);
        let unknown = || Err(name::unknown("clip", name, self.clips.iter().map(|clip| clip.name())));
        name::only("clip", name, exact).unwrap_or_else(unknown)
    }

    /// The clip that follows `clip`, which need not be one of the set.
    pub fn after(&self, clip: &Clip) -> Result<Option<&Arc<Clip>>, ClipError> {
        let Some(next) = &clip.settings().next else { return Ok(None) };
        let found = match *self.alike(next) {
            [only] => Ok(&self.clips[only]),
            _ => self.clip(next),
        };
        let next = found.map_err(|error| ClipError::Next { clip: clip.name().into(), error })?;
        if next.kind() != clip.kind() && clip.kind() == PoseKind::Whole {
            let fault = format!("the clip to play next, `{}`, is additive", next.name());
            return Err(ClipError::Settings { clip: clip.name().into(), fault });
        }
        Ok(Some(next))
    }

    /// `clip` if it is additive, or else [`Clip::additive`], which is baked only once for a clip of the set.
    pub fn additive(&self, clip: &Arc<Clip>) -> Result<Arc<Clip>, ClipError> {
        match self.alike(clip.name()).iter().find(|&&index| self.clips[index] == *clip) {
            _ if clip.kind() == PoseKind::Additive => Ok(clip.clone()),
            Some(&index) => self.additive[index].get_or_init(|| clip.additive()).clone(),
            None => clip.additive(),
        }
    }

    /// The clips whose names differ from `name` only in case, spaces and punctuation.
    fn alike(&self, name: &str) -> &[usize] {
        let order = |index: &usize| plain(self.clips[*index].name()).cmp(plain(name));
        let from = &self.by_plain_name[self.by_plain_name.partition_point(|index| order(index).is_lt())..];
        &from[..from.partition_point(|index| order(index).is_eq())]
    }

    fn check_successions(&self) -> Result<(), ClipError> {
        // Which walk first came to each clip. A walk that meets its own trail has gone round in no time.
        let mut trails = BTreeMap::new();
        for (walk, first) in self.clips.iter().enumerate() {
            self.after(first)?;
            let mut at = Some(first);
            while let Some(clip) = at.filter(|clip| clip.duration() == Ticks::ZERO) {
                match trails.insert(clip.id(), walk) {
                    Some(earlier) if earlier == walk => return Err(ClipError::Circle { clip: clip.name().into() }),
                    Some(_) => break,
                    None => at = self.after(clip)?,
                }
            }
        }
        Ok(())
    }
}

pub(super) fn plain(name: &str) -> impl Iterator<Item = char> {
    name.chars().filter(|letter| letter.is_alphanumeric()).flat_map(char::to_lowercase)
}
