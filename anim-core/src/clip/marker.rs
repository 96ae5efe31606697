use std::collections::BTreeMap;

use crate::id::Fingerprint;
use crate::{ClipError, IntoTicks, Ticks, TimeError};

/// A named instant or range of a clip, such as a footstep or the frames in which a sword cuts.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
pub struct Marker {
    /// A label, which may repeat.
    pub name: String,
    /// When it happens or begins.
    pub start: Ticks,
    /// When it ends: the same as `start` for an instant.
    pub end: Ticks,
    /// Whatever the game needs to act on it, such as a sound's file and volume.
    pub payload: BTreeMap<String, Datum>,
}

/// One value of a [`Marker`]'s payload.
#[derive(Clone, Debug, PartialEq)]
#[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize))]
#[allow(missing_docs, reason = "described by their types")]
pub enum Datum {
    Flag(bool),
    /// Must be finite.
    Number(f64),
    Text(String),
}

macro_rules! datum_from {
    ($($variant:ident: $($source:ty),+;)+) => {$($(
        impl From<$source> for Datum {
            fn from(value: $source) -> Self {
                Self::$variant(value.into())
            }
        }
    )+)+};
}

datum_from! {
    Flag: bool;
    Number: f64, f32, i32, u32;
    Text: &str, String;
}

impl Marker {
    /// A marker at one time.
    pub fn instant(name: impl Into<String>, time: impl IntoTicks) -> Result<Self, TimeError> {
        let time = time.into_ticks()?;
        Self::range(name, time, time)
    }

    /// A marker that lasts from `start` to `end`.
    pub fn range(name: impl Into<String>, start: impl IntoTicks, end: impl IntoTicks) -> Result<Self, TimeError> {
        Ok(Self { name: name.into(), start: start.into_ticks()?, end: end.into_ticks()?, payload: BTreeMap::new() })
    }

    /// An instant at which foot number `foot` lands. Clips that have these keep in step by them: number the left foot
    /// 0 and the right 1 in all. The number is in the payload, under `foot`.
    pub fn footfall(name: impl Into<String>, foot: u8, time: impl IntoTicks) -> Result<Self, TimeError> {
        Ok(Self::instant(name, time)?.with("foot", u32::from(foot)))
    }

    /// The foot that lands, if it is a [footfall](Self::footfall).
    pub fn foot(&self) -> Option<u8> {
        self.number("foot").filter(|_| !self.is_range()).map(|foot| foot as u8)
    }

    /// How long after this footfall the ball of the foot is half way through its time on the ground, if that is known.
    /// It is in the payload, in seconds, under `mid_stance`.
    ///
    /// Clips keep in step by this moment where they have it, so that a run's short stance falls within a walk's long
    /// one. Give it to all the clips of a blend or to none.
    pub fn mid_stance(&self) -> Option<Ticks> {
        self.number("mid_stance")?.into_ticks().ok()
    }

    /// The footfall with a [mid-stance](Self::mid_stance).
    #[must_use]
    pub fn with_mid_stance(self, delay: Ticks) -> Self {
        self.with("mid_stance", delay.seconds())
    }

    /// The marker with `value` under `key` in its payload.
    #[must_use]
    pub fn with(mut self, key: impl Into<String>, value: impl Into<Datum>) -> Self {
        self.payload.insert(key.into(), value.into());
        self
    }

    /// The flag under `key`, if there is one.
    pub fn flag(&self, key: &str) -> Option<bool> {
        if let Datum::Flag(flag) = self.payload.get(key)? { Some(*flag) } else { None }
    }

    /// The number under `key`, if there is one.
    pub fn number(&self, key: &str) -> Option<f64> {
        if let Datum::Number(number) = self.payload.get(key)? { Some(*number) } else { None }
    }

    /// The text under `key`, if there is one.
    pub fn text(&self, key: &str) -> Option<&str> {
        if let Datum::Text(text) = self.payload.get(key)? { Some(text) } else { None }
    }

    /// Whether it lasts any time.
    #[inline]
    pub fn is_range(&self) -> bool {
        self.start != self.end
    }

    pub(super) fn check(&self, clip: &str, duration: Ticks) -> Result<(), ClipError> {
        let Self { name, start, end, payload } = self;
        if !(Ticks::ZERO <= *start && start <= end && *end <= duration) {
            return Err(ClipError::Marker {
                clip: clip.into(),
                marker: name.clone(),
                start: *start,
                end: *end,
                duration,
            });
        }
        match payload.keys().find(|key| self.number(key).is_some_and(|number| !number.is_finite())) {
            Some(key) => Err(ClipError::Payload { clip: clip.into(), marker: name.clone(), key: key.clone() }),
            None => Ok(()),
        }
    }

    pub(super) fn add_to(&self, fingerprint: &mut Fingerprint) {
        fingerprint.slice(self.name.as_bytes()).value(self.start).value(self.end);
        for (key, value) in &self.payload {
            fingerprint.slice(key.as_bytes());
            match value {
                Datum::Flag(flag) => fingerprint.value([0, u8::from(*flag)]),
                Datum::Number(number) => fingerprint.value(1_u8).value(*number),
                Datum::Text(text) => fingerprint.value(2_u8).slice(text.as_bytes()),
            };
        }
    }

    pub(super) fn heap_bytes(&self) -> usize {
        let entry = |key: &String| size_of::<(String, Datum)>() + key.len() + self.text(key).map_or(0, str::len);
        self.name.capacity() + self.payload.keys().map(entry).sum::<usize>()
    }
}
