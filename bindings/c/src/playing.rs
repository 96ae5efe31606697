//! Playing and fading clips.

use std::ffi::c_char;
use std::sync::Arc;

use anim_graph::{Clip, ClipChoice, ClipSet, FadeController, FadeOptions, NameError, Playback};

use crate::crowd::{AnimCharacter, AnimCrowd, Cast, Stage, call_on};
use crate::graph::Blueprint;
use crate::status::{AnimStatus, Result, call, nth};

/// What a clip does at its end.
#[repr(u32)]
pub enum AnimPlayback {
    /// What its own settings say, which by default is to loop.
    Default,
    /// Holds its last frame.
    Once,
    /// Starts again.
    Loop,
    /// Runs back to its start, then forwards again.
    PingPong,
}

impl AnimPlayback {
    const ALL: [(Self, Option<Playback>); 4] = [
        (Self::Default, None),
        (Self::Once, Some(Playback::Once)),
        (Self::Loop, Some(Playback::Loop)),
        (Self::PingPong, Some(Playback::PingPong)),
    ];
}

/// One request to play a clip. Start from `anim_fade_defaults`.
#[repr(C)]
pub struct AnimFade {
    /// The name of a `Fade` node. Null stands for the graph's only one.
    node: *const c_char,
    /// How long the fade takes. Zero is a cut, and below zero is the clip's own blend duration.
    seconds: f64,
    /// The time in the clip to start at. Below zero is its start or, at a negative rate, its end.
    start: f64,
    /// 1 is the clip's own speed.
    rate: f32,
    /// An `AnimPlayback`.
    playback: u32,
    /// Goes ahead even if a blocking clip is playing.
    is_forced: bool,
    /// Starts the clip again even if it is the one that is playing.
    restarts: bool,
}

impl AnimFade {
    const DEFAULT: Self = Self {
        node: std::ptr::null(),
        seconds: -1.0,
        start: -1.0,
        rate: 1.0,
        playback: AnimPlayback::Default as u32,
        is_forced: false,
        restarts: false,
    };

    /// # Safety
    /// It must be the caller's, so that the header's contract holds for its string.
    unsafe fn node(&self) -> Result<Option<&str>> {
        let node = self.node;
        Ok(if node.is_null() { None } else { Some(text!(node)) })
    }

    fn options(&self) -> Result<FadeOptions> {
        let (_, playback) = nth(AnimPlayback::ALL.into_iter(), self.playback as usize, "playback")?;
        let options = FadeOptions::new().rate(self.rate);
        let options = playback.map_or(options, |playback| options.playback(playback));
        // NaN goes on, to be refused.
        let options = if self.seconds < 0.0 { options } else { options.over(self.seconds) };
        let options = if self.start < 0.0 { options } else { options.starting_at(self.start) };
        let options = if self.is_forced { options.forced() } else { options };
        Ok(if self.restarts { options.restarting() } else { options })
    }
}

/// A clip's name, which is one that the graph file gives, or else one of the model's.
struct Named<'a>(&'a str, &'a Blueprint);

impl ClipChoice for Named<'_> {
    fn choose<'a>(&'a self, clips: &'a ClipSet) -> std::result::Result<&'a Arc<Clip>, NameError> {
        self.1.clips.get(self.0).map_or_else(|| clips.clip(self.0), Ok)
    }
}

fn find<'a>(
    cast: &'a mut Cast,
    character: AnimCharacter,
    node: Option<&str>,
) -> Result<(&'a mut FadeController, &'a Blueprint)> {
    let (member, graph) = cast.get_mut(character)?;
    let refuse = |why| Err(AnimStatus::BadArgument.because(why));
    let handle = match (node, &member.blueprint.faders[..]) {
        (Some(name), _) => graph.find(name)?,
        (None, &[only]) => only,
        (None, []) => return refuse("the graph has no `Fade` node to play clips on"),
        (None, _) => return refuse("the graph has several `Fade` nodes: name one to `anim_character_fade_with`"),
    };
    Ok((graph.get_mut(handle)?, &member.blueprint))
}

/// Cuts to one of the model's clips, or of the graph file's. This and the fades need a graph from
/// `anim_graph_from_model`, or one with a `Fade` node.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_play(
    crowd: AnimCrowd,
    character: AnimCharacter,
    clip: *const c_char,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (clip, (fader, blueprint)) = (text!(clip), find(cast, character, None)?);
        Ok(fader.play(&Named(clip, blueprint)).map(drop)?)
    })
}

/// Fades to a clip from whatever is showing, even in the middle of another fade. `seconds` is as in `AnimFade`.
/// Asking for the current clip changes nothing, so a loop can be asked for in every frame.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_fade(
    crowd: AnimCrowd,
    character: AnimCharacter,
    clip: *const c_char,
    seconds: f64,
) -> AnimStatus {
    unsafe { anim_character_fade_with(crowd, character, clip, &AnimFade { seconds, ..AnimFade::DEFAULT }, &mut 0) }
}

/// A fade that leaves everything to the clip's own settings.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_fade_defaults(fade: *mut AnimFade) -> AnimStatus {
    call(|| output!(fade).give(AnimFade::DEFAULT))
}

/// `anim_character_fade`, with options. One event follows with the number `request`: completed or interrupted.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_fade_with(
    crowd: AnimCrowd,
    character: AnimCharacter,
    clip: *const c_char,
    fade: *const AnimFade,
    request: *mut u32,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (clip, fade, request) = (text!(clip), input!(fade), output!(request));
        // SAFETY: its pointer is the caller's too.
        let (fader, blueprint) = find(cast, character, unsafe { fade.node() }?)?;
        request.give(fader.fade_with(&Named(clip, blueprint), fade.options()?)?.number())
    })
}

/// `anim_character_fade_with`, for a clip that has no name of its own. It is numbered as for `anim_model_clip`.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_character_fade_by_number(
    crowd: AnimCrowd,
    character: AnimCharacter,
    clip: usize,
    fade: *const AnimFade,
    request: *mut u32,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (fade, request) = (input!(fade), output!(request));
        // SAFETY: its pointer is the caller's too.
        let (fader, blueprint) = find(cast, character, unsafe { fade.node() }?)?;
        let clip = nth(blueprint.loaded.model.clips().iter(), clip, "clip")?;
        // A graph file's clip takes the place of the model's that has its name.
        let clip = blueprint.clips.get(clip.name()).unwrap_or(clip);
        request.give(fader.fade_with(clip, fade.options()?)?.number())
    })
}
