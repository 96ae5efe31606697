//! Makes and commands the controllers whose time the model does not follow. It still knows what they must refuse.

use std::hash::Hasher;
use std::sync::Arc;

use anim_graph::glam::{Vec2, vec2};
use anim_graph::*;

use super::assets::{STOCK, choose};
use super::controls::press;
use super::edit::{Button, Command, Directed, Options, Pick, Rules, Scope, Way};
use super::model::{Kind, Naive, PARAMETERS, Refusal, require};
use super::pair::Pair;
use super::ticks;

const STATES: [&str; 3] = ["a", "b", "c"];

/// Passes its input on, and keeps the pose that it was last shown.
#[derive(Clone, Debug, Default)]
pub(super) struct Watcher {
    /// Time that has passed, and that it has not been shown the end of.
    pub(super) unseen: Ticks,
    pub(super) pose: Option<ContentId>,
}

impl Controller for Watcher {
    fn signature<'a>(&'a self, inputs: &Inputs<'a>) -> Result<Signature<'a>, WiringError> {
        inputs.expect_count(1)?.get(0)
    }

    fn record<'a>(&'a self, plan: &mut Recorder<'a, '_>) -> Slot {
        plan.input(0)
    }

    fn hash_state(&self, hasher: &mut dyn Hasher) {
        hasher.write_u64(self.pose.map_or(0, ContentId::to_bits));
    }

    fn advance(&mut self, step: &mut Step<'_>) {
        self.unseen = self.unseen + step.duration();
    }

    fn watches_pose(&self) -> bool {
        true
    }

    fn watch(&mut self, elapsed: Ticks, input: &mut PoseEditor<'_>) {
        (self.unseen, self.pose) = (self.unseen - elapsed, Some(input.pose().content_id()));
    }
}

impl Way {
    fn handover(self) -> Handover {
        *choose(&[Handover::Cut, Handover::Fade(self.1.get()), Handover::Inertialize(self.1.get())], self.0)
    }

    fn check(self) -> Result<(), Refusal> {
        require(self.handover() == Handover::Cut || (0.0..=2e9).contains(&self.1.get()))
    }
}

impl Pair<'_> {
    pub(super) fn build_directed(&mut self, directed: Directed, place: Option<Pick>) -> Option<()> {
        (self.scope != Scope::Modelled).then_some(())?;
        let handles = |picks: &[Pick]| picks.iter().map(|&pick| self.any(pick).1).collect::<Vec<_>>();
        match directed {
            Directed::Fade(rig) => {
                let rig = &STOCK.rigs[usize::from(rig >= 224)];
                self.put(FadeController::new(rig.clip_set()), Kind::Deck(rig.skeleton().clone()), &[], place);
            }
            Directed::Selector(inputs) => {
                self.put(SelectorController::new(handles(&inputs)), Kind::Selector(0), &inputs, place);
            }
            Directed::Machine(inputs, rules) => {
                let machine = self.machine(rules);
                assert_eq!(machine.is_ok(), rules.ways.iter().all(|way| way.check().is_ok()));
                self.put(StateMachineController::new(&machine.ok()?, handles(&inputs)), Kind::Machine, &inputs, place);
            }
            Directed::Line(inputs) => self.put_space(BlendSpace::line([0.0, 1.0, 0.5]).unwrap(), &inputs, place),
            Directed::Plane(inputs) => {
                let space = BlendSpace::plane([vec2(-1.0, -0.5), Vec2::X, Vec2::Y, Vec2::ONE]).unwrap();
                self.put_space(space, &inputs, place);
            }
            Directed::Watcher(input) if self.scope == Scope::Everything => {
                self.put(Unwired::new(Watcher::default(), handles(&[input])), Kind::Watcher, &[input], place);
            }
            Directed::Watcher(_) => {}
        }
        Some(())
    }

    fn put_space(&mut self, space: Arc<BlendSpace>, inputs: &[Pick], place: Option<Pick>) {
        let unwired = BlendSpaceController::new(&space, inputs.iter().map(|&pick| self.any(pick).1));
        self.put(unwired.synchronized(self.sync(2)), Kind::Space(space, Vec2::ZERO), inputs, place);
    }

    fn sync(&self, pick: Pick) -> SyncMode {
        let modes = [SyncMode::Off, SyncMode::Phase, SyncMode::Footfalls];
        *choose(&modes, if self.scope == Scope::Everything { pick } else { 0 })
    }

    /// Unless it is restless, every circle in it waits for some time or for a parameter to change.
    fn machine(&self, rules: Rules) -> Result<Arc<StateMachine>, StateMachineError> {
        let ([a, b, c], [speed, flag, count, go]) = (STATES, PARAMETERS);
        let interruptions = [Interruption::Any, Interruption::ByHigherPriority, Interruption::Never];
        let mut transitions = vec![
            Transition::new(a, b).when_above(speed, 0.6),
            Transition::from_any(c).on(go).with_priority(1),
            Transition::new(b, a).when_below(speed, 0.6).interrupted_by(*choose(&interruptions, rules.interruption)),
            Transition::new(c, a).after(ExitTime::Fraction(f32::from(rules.exit_time % 5) / 4.0)),
            Transition::new(b, c).when(Condition::True(flag.into())).after(ExitTime::Seconds(0.25)),
            Transition::new(a, c).when(Condition::NotEqual(count.into(), 0)).after(ExitTime::Seconds(0.3)),
        ];
        if rules.is_restless && self.scope == Scope::Everything {
            transitions.push(Transition::from_any(a).when(Condition::Equal(count.into(), 2)));
        }
        let by = |(it, way): (Transition, &Way)| it.by(way.handover()).synchronized(self.sync(way.2));
        StateMachine::from_raw(RawStateMachine {
            states: STATES.map(Into::into).into(),
            transitions: transitions.into_iter().zip(rules.ways.iter().cycle()).map(by).collect(),
            exits: Vec::from_iter(rules.has_exit.then(|| b.into())),
        })
    }

    pub(super) fn command(&mut self, pick: Pick, command: Command) -> Option<()> {
        (self.scope != Scope::Modelled).then_some(())?;
        let (any_id, any) = self.any(pick);
        match command {
            Command::FadeTo(clip) => self.fade(pick, clip, Options::default())?,
            Command::FadeWith(clip, options) => self.fade(pick, clip, options)?,
            Command::Press(button) => {
                let handle = self.typed::<FadeController>(pick)?.1;
                self.graph.get(handle).ok()?.current()?;
                self.both(
                    |graph| press(graph[handle].current_mut().unwrap(), button),
                    |_| require(!matches!(button, Button::Rate(rate) if !(-1e6..=1e6).contains(&rate.get()))),
                );
            }
            Command::Select(choice, way) => {
                let ((id, handle), choice) = (self.typed::<SelectorController>(pick)?, choice % 4);
                if let Some((way, sync)) = way.map(|way| (way, self.sync(way.2))) {
                    let real = |graph: &mut Graph| graph.get_mut(handle)?.set_handover(way.handover(), sync);
                    self.both(real, |model| model.node(id).and(way.check()));
                }
                self.both(
                    |graph| graph.get_mut(handle).map(|selector| selector.select(choice.into())),
                    |model| model.set_port(id, Port::Choice, choice.into()),
                );
            }
            Command::GoTo(state, way) => {
                let (id, handle) = self.typed::<StateMachineController>(pick)?;
                let state = if state < 240 { choose(&STATES, state) } else { "nowhere" };
                self.both(
                    |graph| graph.get_mut(handle)?.go_to(state, way.handover()),
                    |model| model.node(id).and(way.check()).and(require(STATES.contains(&state))),
                );
            }
            Command::Steer(x, y) => {
                let ((id, handle), x, y) = (self.typed::<BlendSpaceController>(pick)?, x.get(), y.get());
                self.both(
                    |graph| graph.get_mut(handle).map(|space| space.set_position(vec2(x, y))),
                    |model| model.set_port(id, Port::X, x).and(model.set_port(id, Port::Y, y)),
                );
            }
            Command::Sync(mode) => {
                let mode = self.sync(mode);
                self.both(|graph| graph.set_sync(any, mode), |model| model.node(any_id).map(drop));
            }
            Command::Track(..208) => {
                let naive = |model: &mut Naive| model.node(any_id).map(drop).map(|()| model.mover = Some(any_id));
                self.both(|graph| graph.track_root_motion(any), naive);
            }
            Command::Track(_) => {
                self.graph.stop_tracking_root_motion();
                self.model.mover = None;
            }
            Command::Stir(numbers) => (0..).zip(numbers).for_each(|(at, number)| self.set_parameter(at, number.get())),
        }
        Some(())
    }

    fn fade(&mut self, pick: Pick, clip: Pick, given: Options) -> Option<()> {
        let ((id, handle), take) = (self.typed::<FadeController>(pick)?, choose(&STOCK.clips, clip));
        let mut options = given.duration.iter().fold(FadeOptions::new(), |it, duration| it.over(duration.get()));
        options = given.start.iter().fold(options, |it, start| it.starting_at(start.get()));
        options = given.ending.iter().fold(options, |it, ending| it.playback(ending.get()));
        options = given.rate.iter().fold(options, |it, rate| it.rate(rate.get()));
        options = if given.is_forced { options.forced() } else { options };
        options = if given.restarts { options.restarting() } else { options };

        let (fade, mut request) = (self.graph.get(handle).ok()?, None);
        let is_cut = given.duration.map_or(take.raw.settings.blend_duration <= Ticks::ZERO, |it| it.get() <= 0.0);
        let is_playing = fade.current().is_some_and(|it| *it.clip() == take.clip && !it.is_finished());
        let is_repeat = is_playing && !given.restarts && !(is_cut && fade.is_fading());
        let (is_let_in, before) = (is_repeat || given.is_forced || !fade.is_blocked(), self.graph.state_hash());
        self.both(
            |graph| graph[handle].fade_with(&take.clip, options).map(|made| request = Some(made)),
            |model| {
                given.duration.iter().chain(&given.start).try_for_each(|&time| ticks(time).map(drop))?;
                require(given.rate.is_none_or(|rate| rate.get().abs() <= 1e6))?;
                let fits = (model.gives(id).0.id(), PoseKind::Whole) == (take.clip.skeleton().id(), take.raw.kind);
                require(fits && is_let_in)
            },
        );
        self.model.ledger.note_request(handle.any(), request?, is_repeat);
        assert_eq!(self.graph[handle].current().map(InterpolatorController::clip), Some(&take.clip));
        assert_eq!(self.graph.state_hash() == before, is_repeat);
        Some(())
    }
}
