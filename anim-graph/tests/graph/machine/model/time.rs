//! Which controllers run, at what weights, and the events that come of it.

use std::collections::BTreeMap;
use std::sync::Arc;

use anim_graph::{EventKind, LayerMode, Marker, Ticks};

use super::clock::PARTS;
use super::{Clock, Id, Kind, Naive, Node, Player, Refusal, Stratum, descend};

/// By controller, start, end and name: the root of the `add_time` that last ran it, if any.
pub(super) type OpenRanges = BTreeMap<(Id, Ticks, Ticks, String), Option<Id>>;

#[derive(Clone, Debug)]
pub(crate) struct Happening {
    pub(crate) id: Id,
    pub(crate) time: i64,
    pub(crate) weight: f32,
    pub(crate) kind: EventKind,
}

/// The next `ticks` of a step that has `left` to go.
#[derive(Clone, Copy)]
pub(crate) struct Span {
    pub(crate) ticks: i64,
    pub(crate) left: i64,
}

impl Node {
    pub(crate) fn time(&self) -> Option<(i64, f32)> {
        match &self.kind {
            Kind::Player(player) => Some((player.time(), player.clock.rate)),
            Kind::Fade { clock, length, .. } => Some((clock.time(*length), clock.rate)),
            _ => None,
        }
    }

    pub(crate) fn seek(&mut self, time: i64) {
        match &mut self.kind {
            Kind::Player(player) => player.seek(time),
            Kind::Fade { clock, length, has_finished } => {
                clock.position = i128::from(time.clamp(0, *length)) * PARTS;
                *has_finished &= time >= *length;
            }
            _ => {}
        }
    }

    /// Takes a time from the graph, whatever that does to the events to come.
    pub(crate) fn adopt(&mut self, time: Ticks) {
        self.clock().position = i128::from(time.count()) * PARTS;
    }

    pub(crate) fn clock(&mut self) -> &mut Clock {
        match &mut self.kind {
            Kind::Player(Player { clock, .. }) | Kind::Fade { clock, .. } => clock,
            _ => unreachable!("only these have clocks"),
        }
    }

    /// The weight of each input that it runs. Those that it does not run come last.
    pub(super) fn shares(&self) -> Vec<f32> {
        match &self.kind {
            Kind::Blend(delta) => {
                let place = delta * (self.inputs.len() - 1) as f32;
                (0..self.inputs.len()).map(|input| (1.0 - (place - input as f32).abs()).max(0.0)).collect()
            }
            Kind::Fade { clock, length, .. } => {
                let done = if *length == 0 { 1.0 } else { (clock.time(*length) as f64 / *length as f64) as f32 };
                vec![1.0 - done, done]
            }
            Kind::Layers(layers) => Stratum::runs(layers).fold(vec![1.0], |mut shares, run| {
                let adds = run[0].mode == LayerMode::Additive;
                // A masked layer counts in full for itself, and takes nothing from any other.
                let unmasked: f32 = run.iter().filter(|it| it.mask.is_none() && !adds).map(Stratum::strength).sum();
                shares.iter_mut().for_each(|share| *share *= 1.0 - unmasked.min(1.0));
                let total = |it: &Stratum| unmasked + if it.mask.is_some() && !adds { it.strength() } else { 0.0 };
                shares.extend(run.iter().map(|it| it.strength() / total(it).max(1.0)));
                shares
            }),
            Kind::Masks(masks) => masks.iter().map(|mask| f32::from(mask.is_some())).collect(),
            Kind::Custom => vec![0.5],
            // Beyond the model: which inputs these run is for the graph to say.
            Kind::Selector(_) | Kind::Machine | Kind::Space(..) | Kind::Watcher => vec![],
            Kind::Player(_) | Kind::Pose(..) | Kind::Deck(_) => vec![],
            Kind::Override(_) | Kind::Solver { .. } => vec![1.0],
            Kind::Reference | Kind::Skin(_) | Kind::Nodes(_) | Kind::Curves(..) | Kind::Overload(_) => vec![1.0],
        }
    }

    fn running(&self) -> Vec<Id> {
        self.inputs[..self.shares().len()].to_vec()
    }
}

impl Naive {
    /// The first clock on each path down from `root`.
    pub(crate) fn clocks(&self, root: Id) -> Vec<Id> {
        let has_clock = |id: &Id| self.nodes[id].time().is_some();
        let next = |id| if has_clock(&id) { vec![] } else { self.nodes[&id].running() };
        descend(&[root], next).into_iter().filter(has_clock).collect()
    }

    pub(crate) fn change_clocks(&mut self, root: Id, change: impl Fn(&mut Node)) -> Result<(), Refusal> {
        self.node(root)?;
        self.clocks(root).into_iter().try_for_each(|id| self.node(id).map(&change))
    }

    /// The weight of each controller that runs from `root`, or from the outputs.
    pub(crate) fn weights(&self, root: Option<Id>) -> BTreeMap<Id, f32> {
        let roots =
            root.map_or(self.outputs.clone(), |root| Vec::from_iter(self.nodes.contains_key(&root).then_some(root)));
        let mut weights: BTreeMap<_, _> = roots.iter().map(|&root| (root, 1.0)).collect();
        for id in descend(&roots, |id| self.nodes[&id].running()).into_iter().rev() {
            for (&input, share) in self.nodes[&id].inputs.iter().zip(self.nodes[&id].shares()) {
                *weights.entry(input).or_default() += weights[&id] * share;
            }
        }
        weights
    }

    pub(crate) fn advance(&mut self, root: Option<Id>, span: Span) -> Vec<Happening> {
        let running = self.weights(root);
        let mut before = std::mem::take(&mut self.open);
        let mut events = Vec::new();
        for &id in running.keys() {
            events.extend(self.run(id, root, span, &mut before).into_iter().map(|(time, kind)| (id, time, kind)));
            if span.ticks == span.left && self.reports_updates.contains(&id) {
                events.push((id, span.ticks, EventKind::Updated));
            }
        }
        let (mut all, weights) = (Vec::new(), self.weights(root));
        for (key @ (id, start, end, name), &last_root) in &before {
            if root.is_some() && !running.contains_key(id) && self.weights(last_root).contains_key(id) {
                self.open.insert(key.clone(), last_root);
            } else {
                let kind = EventKind::RangeEnded(Arc::new(Marker::range(name, *start, *end).unwrap()));
                all.push(Happening { id: *id, time: 0, weight: 0.0, kind });
            }
        }
        all.extend(events.into_iter().map(|(id, time, kind)| Happening { id, time, weight: weights[&id], kind }));
        all.sort_by_key(|happening| happening.time);
        all
    }

    /// Moves one controller's clock, and takes the ranges that it keeps open out of `before`.
    fn run(&mut self, id: Id, root: Option<Id>, span: Span, before: &mut OpenRanges) -> Vec<(i64, EventKind)> {
        let key = |marker: &Marker| (id, marker.start, marker.end, marker.name.clone());
        match &mut self.nodes.get_mut(&id).unwrap().kind {
            Kind::Player(player) => {
                let mut journey = player.run(span.ticks, span.left > 0);
                let kept = journey.holds.into_iter().map(key).filter(|key| before.remove(key).is_some());
                self.open.extend(kept.map(|key| (key, root)));
                journey.events.retain(|(_, kind)| match kind {
                    EventKind::RangeBegan(marker) => self.open.insert(key(marker), root).is_none(),
                    EventKind::RangeEnded(marker) => self.open.remove(&key(marker)).is_some(),
                    _ => true,
                });
                journey.events
            }
            Kind::Fade { clock, length, has_finished } if span.left > 0 => {
                let end = i128::from(*length) * PARTS;
                let start = clock.position;
                clock.position = (start + clock.velocity() * i128::from(span.ticks)).clamp(0, end);
                let finishes = clock.position == end && clock.velocity() > 0 && !*has_finished;
                *has_finished = clock.position == end && (finishes || *has_finished);
                Vec::from_iter(finishes.then(|| (clock.ticks_for(end - start), EventKind::TransitionFinished)))
            }
            _ => Vec::new(),
        }
    }
}
