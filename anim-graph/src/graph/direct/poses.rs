//! The few poses that are evaluated while time advances, because a controller keeps them as its state.

use anim_core::Ticks;

use super::Director;
use crate::controllers::AnyController;
use crate::graph::walk::{Looking, Waiting, Walk};
use crate::handle::NodeKey;
use crate::inertia::{GLANCE, Inertia};
use crate::transport::Transport;
use crate::{Graph, Handover};

impl Graph {
    /// Has a switch remember its pose and speed if `handover` will need them, or forget any that it has for a cut.
    pub(super) fn prepare_easing(&mut self, key: NodeKey, handover: Handover, director: &mut Director) {
        let pending = director.easings.last().is_some_and(|&(last, _)| last == key);
        match handover {
            Handover::Fade(_) => return,
            // A state that was passed through in no time was never seen.
            _ if pending => _ = director.easings.pop(),
            Handover::Cut => {}
            Handover::Inertialize(_) => {
                let controller = &self.nodes[key].controller;
                let is_on_time =
                    matches!(controller, AnyController::StateMachine(it) if it.0.exit_due == Some(it.0.time_in_state));
                let mut waiting = std::mem::take(&mut director.aside);
                self.glance(key, -GLANCE, is_on_time, director, &mut waiting);
                director.aside = waiting;
            }
        }
        let node = &mut self.nodes[key];
        let Some(switch) = node.controller.switch_mut() else { return };
        if handover == Handover::Cut {
            return switch.inertia.iter_mut().for_each(|inertia| inertia.stop());
        }
        if !pending {
            let signature = crate::Signature { skeleton: &node.skeleton, kind: node.info.kind };
            switch.inertia.take_if(|inertia| inertia.check(signature).is_err());
            switch.inertia.get_or_insert_with(|| Box::new(Inertia::new(&node.skeleton))).remember(&director.poses);
        }
        director.easings.push((key, handover.length()));
    }

    /// Inner switches go first, since their easing is part of the pose that the outer ones ease into.
    pub(super) fn start_easings(&mut self, director: &mut Director, waiting: &mut Waiting) {
        while let Some((key, length)) = director.easings.pop() {
            self.glance(key, GLANCE, false, director, waiting);
            let node = &mut self.nodes[key];
            if let Some(inertia) = node.controller.switch_mut().and_then(|switch| switch.inertia.as_mut()) {
                inertia.start(&node.skeleton, &director.poses, length);
            }
            director.hold_for(Some(length));
        }
    }

    /// Puts the pose of a controller in the director's first, and its pose `time` from now in the second.
    ///
    /// A clip that has finished is at rest, unless it `has_just_finished`.
    fn glance(
        &mut self,
        key: NodeKey,
        time: Ticks,
        has_just_finished: bool,
        director: &mut Director,
        waiting: &mut Waiting,
    ) {
        let Director { keys, evaluator, poses, .. } = director;
        keys.clear();
        Looking(&self.nodes, |key, _: &_, _| keys.push(key)).start(&[key], waiting);
        let shift_clock = |transport: &mut Transport, time| {
            if has_just_finished || !transport.is_finished() {
                transport.clock.shift(time);
            }
        };
        for (pose, time) in poses.iter_mut().zip([time, -time]) {
            let slot = evaluator.evaluate_node(self, key);
            pose.clone_from(evaluator.edit(slot, &self.nodes[key].skeleton).pose());
            for &key in keys.iter() {
                self.nodes[key].controller.shift_fades(time);
                match &mut self.nodes[key].controller {
                    AnyController::Interpolator(player) => shift_clock(&mut player.transport, time),
                    AnyController::Timeline(timeline) => shift_clock(&mut timeline.transport, time),
                    AnyController::Fade(fade) => {
                        fade.0.mix.sources.iter_mut().for_each(|source| shift_clock(&mut source.item.transport, time));
                    }
                    _ => {}
                }
            }
        }
    }

    /// Inner controllers go first, since the outer ones watch what they make.
    #[inline]
    pub(super) fn show_watchers(&mut self, elapsed: Ticks, watchers: &mut Vec<NodeKey>, director: &mut Director) {
        while let Some(key) = watchers.pop() {
            let Some(&input) = self.nodes[key].inputs.first() else { continue };
            let slot = director.evaluator.evaluate_node(self, input);
            let Some([watcher, input]) = self.nodes.get_disjoint_mut([key, input]) else { continue };
            if let AnyController::Custom(custom) = &mut watcher.controller {
                custom.watch(elapsed, &mut director.evaluator.edit(slot, &input.skeleton));
            }
            self.is_clean = false;
        }
    }
}
