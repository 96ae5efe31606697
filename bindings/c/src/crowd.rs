//! Crowds, and the handles of their characters.

use std::sync::{Arc, Mutex};

use anim_graph::{Character, CharacterId, Crowd, CrowdEvent, Evaluator, Graph, Joint, JointMatrix, Place};
use rustc_hash::FxHashMap;

use crate::events::AnimEvent;
use crate::graph::{AnimGraph, Blueprint, GRAPHS};
use crate::handles::{Registry, lock, new_handle};
use crate::labels::Labels;
use crate::palettes::Roster;
use crate::rays::Shot;
use crate::status::{AnimStatus, Failure, Result, call};

/// Any number of characters, of any kinds, that advance together. Even a lone character lives in one.
pub type AnimCrowd = u64;

/// One character of one crowd.
pub type AnimCharacter = u64;

static CROWDS: Registry<Mutex<Stage>> = Registry::new("crowd");

/// A crowd with its results and scratch space.
#[derive(Default)]
pub(crate) struct Stage {
    pub(crate) cast: Cast,
    pub(crate) events: Vec<AnimEvent>,
    /// The first of the `events`, which were owed from before the step.
    pub(crate) late: Vec<CrowdEvent>,
    pub(crate) labels: Labels,
    pub(crate) scratch: Scratch,
    pub(crate) shots: Vec<Shot>,
}

impl Stage {
    #[cfg(feature = "threads")]
    fn set_threads(&mut self, count: usize) -> Result {
        let pool = rayon::ThreadPoolBuilder::new().num_threads(count).thread_name(|index| format!("anim {index}"));
        let refused = |error| AnimStatus::BadArgument.because(format_args!("cannot start {count} threads: {error}"));
        self.cast.crowd.set_threads(match count {
            1 => anim_graph::Threads::Caller,
            _ => anim_graph::Threads::Pool(Arc::new(pool.build().map_err(refused)?)),
        });
        Ok(())
    }

    #[cfg(not(feature = "threads"))]
    fn set_threads(&mut self, _: usize) -> Result {
        Ok(())
    }
}

#[derive(Default)]
pub(crate) struct Scratch {
    pub(crate) evaluator: Evaluator,
    pub(crate) joints: Vec<Joint>,
    pub(crate) matrices: Vec<JointMatrix>,
    pub(crate) roster: Roster,
}

impl Scratch {
    pub(crate) fn palette(&mut self, graph: &Graph) -> &[JointMatrix] {
        self.matrices.resize(graph.palette_len(), JointMatrix::IDENTITY);
        self.evaluator.palettes(graph, &mut self.matrices);
        &self.matrices
    }
}

/// All of a crowd that a snapshot holds.
#[derive(Default)]
pub(crate) struct Cast {
    pub(crate) crowd: Crowd,
    members: FxHashMap<AnimCharacter, Member>,
    /// Those who have `departed` stay in it for one more step, in which their open ranges end.
    pub(crate) handles: FxHashMap<CharacterId, AnimCharacter>,
    departed: Vec<CharacterId>,
    /// What skips have left for the next step to report.
    pub(crate) owed: Vec<CrowdEvent>,
}

#[derive(Clone)]
pub(crate) struct Member {
    id: CharacterId,
    /// It cannot change, since nothing here changes a character's skins.
    pub(crate) place: Place,
    pub(crate) blueprint: Arc<Blueprint>,
    pub(crate) world: JointMatrix,
}

impl Cast {
    #[inline]
    pub(crate) fn member(&self, handle: AnimCharacter) -> Result<&Member> {
        self.members.get(&handle).ok_or_else(|| unknown(handle))
    }

    #[inline]
    pub(crate) fn get(&self, handle: AnimCharacter) -> Result<(&Member, &Character)> {
        let member = self.member(handle)?;
        Ok((member, self.crowd.get(member.id)?))
    }

    #[inline]
    pub(crate) fn get_mut(&mut self, handle: AnimCharacter) -> Result<(&mut Member, &mut Character)> {
        let member = self.members.get_mut(&handle).ok_or_else(|| unknown(handle))?;
        let character = self.crowd.get_mut(member.id)?;
        Ok((member, character))
    }

    /// Becomes `source`, in the memory that it has.
    pub(crate) fn copy(&mut self, source: &Self) {
        self.crowd.clone_from(&source.crowd);
        self.members.clone_from(&source.members);
        self.handles.clone_from(&source.handles);
        self.departed.clone_from(&source.departed);
        self.owed.clone_from(&source.owed);
    }
}

fn unknown(handle: AnimCharacter) -> Failure {
    let why = "it has been despawned or rolled back, or never was one";
    AnimStatus::BadHandle.because(format_args!("{handle} is no character of this crowd: {why}"))
}

/// Runs the body of an exported function on a crowd.
#[inline]
pub(crate) fn call_on(crowd: AnimCrowd, body: impl FnOnce(&mut Stage) -> Result) -> AnimStatus {
    call(|| body(&mut *lock(&*CROWDS.get(crowd)?)?))
}

/// Makes an empty crowd.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_new(crowd: *mut AnimCrowd) -> AnimStatus {
    call(|| output!(crowd).give(CROWDS.insert(Mutex::default())))
}

/// Chooses the threads that a large crowd's work is shared out to. With 1, it stays on the caller's. With more, the crowd
/// gets a pool of its own. Until this is called, it shares a pool that has a thread for each core.
#[unsafe(no_mangle)]
pub extern "C" fn anim_crowd_set_threads(crowd: AnimCrowd, count: u32) -> AnimStatus {
    const LIMIT: u32 = if cfg!(feature = "threads") { 1024 } else { 1 };
    call_on(crowd, |stage| match count {
        1..=LIMIT => stage.set_threads(count as usize),
        _ => Err(AnimStatus::BadArgument.because(format_args!("{count} threads are not from 1 to {LIMIT}"))),
    })
}

/// Frees a crowd, its characters and the strings that it gave out.
#[unsafe(no_mangle)]
pub extern "C" fn anim_crowd_free(crowd: AnimCrowd) -> AnimStatus {
    call(|| CROWDS.remove(crowd))
}

/// Adds a character, at the world's origin.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_spawn(
    crowd: AnimCrowd,
    graph: AnimGraph,
    character: *mut AnimCharacter,
) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let (blueprint, character) = (GRAPHS.get(graph)?, output!(character));
        let (id, handle) = (cast.crowd.spawn(blueprint.graph.clone()), new_handle());
        cast.members
            .insert(handle, Member { id, place: cast.crowd.place(id)?, blueprint, world: JointMatrix::IDENTITY });
        cast.handles.insert(id, handle);
        character.give(handle)
    })
}

/// Removes a character. Any ranges that it has open end in the next step's events.
#[unsafe(no_mangle)]
pub extern "C" fn anim_crowd_despawn(crowd: AnimCrowd, character: AnimCharacter) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| {
        let Member { id, .. } = cast.members.remove(&character).ok_or_else(|| unknown(character))?;
        cast.crowd.despawn(id)?;
        cast.departed.push(id);
        Ok(())
    })
}

/// Moves every character's time on, which gives events and root motion. Poses are made only when they are asked for.
#[unsafe(no_mangle)]
pub extern "C" fn anim_crowd_advance(crowd: AnimCrowd, seconds: f64) -> AnimStatus {
    call_on(crowd, |Stage { cast, events, late, labels, .. }| {
        cast.crowd.advance(seconds)?;
        events.clear();
        late.clear();
        late.append(&mut cast.owed);
        events.extend(late.iter().chain(cast.crowd.events()).map(|event| AnimEvent::new(event, cast, labels)));
        cast.departed.drain(..).for_each(|id| _ = cast.handles.remove(&id));
        Ok(())
    })
}

/// A hash of all that decides the crowd's poses and events. Machines that made the same calls get the same hash.
#[unsafe(no_mangle)]
pub unsafe extern "C" fn anim_crowd_state_hash(crowd: AnimCrowd, hash: *mut u64) -> AnimStatus {
    call_on(crowd, |Stage { cast, .. }| output!(hash).give(cast.crowd.state_hash()))
}
