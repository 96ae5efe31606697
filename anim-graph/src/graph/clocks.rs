//! Time and rate through any handle.

use anim_core::{IntoTicks, Ticks};
use smallvec::SmallVec;

use crate::clock::Rate;
use crate::handle::NodeKey;
use crate::{AnyHandle, Clocked, Graph, GraphError};

impl Graph {
    /// The time of a controller's clock or, if it has none, of the first clock beneath it.
    pub fn time(&self, handle: impl Into<AnyHandle>) -> Result<Ticks, GraphError> {
        self.first_clock(handle.into()).map(Clocked::time)
    }

    /// The rate of a controller's clock or, if it has none, of the first clock beneath it.
    pub fn rate(&self, handle: impl Into<AnyHandle>) -> Result<f32, GraphError> {
        self.first_clock(handle.into()).map(Clocked::rate)
    }

    /// Sets a controller's clock or, if it has none, the nearest clocks beneath it. No events fire for the jump.
    #[doc(alias = "setTime")]
    pub fn set_time(&mut self, handle: impl Into<AnyHandle>, time: impl IntoTicks) -> Result<(), GraphError> {
        let time = time.into_ticks()?;
        self.change_clocks(handle.into(), |clock| {
            clock.seek(time);
            Ok(())
        })
    }

    /// Sets the rate of a controller's clock or, if it has none, of the nearest clocks beneath it.
    #[doc(alias = "setRate")]
    pub fn set_rate(&mut self, handle: impl Into<AnyHandle>, rate: f32) -> Result<(), GraphError> {
        Rate::try_from(rate)?;
        self.change_clocks(handle.into(), |clock| clock.set_rate(rate))
    }

    fn first_clock(&self, handle: AnyHandle) -> Result<&dyn Clocked, GraphError> {
        let key = self.key(handle)?;
        let clock = self.nearest_clocks(key).first().and_then(|&key| self.nodes[key].controller.clock());
        clock.ok_or_else(|| GraphError::NoClock { controller: self.describe(key) })
    }

    fn change_clocks(
        &mut self,
        handle: AnyHandle,
        change: impl Fn(&mut dyn Clocked) -> Result<(), GraphError>,
    ) -> Result<(), GraphError> {
        for key in self.nearest_clocks(self.key(handle)?) {
            self.is_clean = false;
            self.nodes[key].controller.clock_mut().map_or(Ok(()), &change)?;
        }
        Ok(())
    }

    /// The first controller with a clock on each running path down from `root`, in the order of the inputs.
    fn nearest_clocks(&self, root: NodeKey) -> SmallVec<[NodeKey; 16]> {
        let mut clocks = SmallVec::new();
        let mut is_seen = SmallVec::<[bool; 256]>::new();
        let mut pending = SmallVec::<[NodeKey; 32]>::from_slice(&[root]);
        while let Some(key) = pending.pop() {
            let node = &self.nodes[key];
            if node.is_shared() {
                is_seen.resize(is_seen.len().max(key.index() + 1), false);
                if std::mem::replace(&mut is_seen[key.index()], true) {
                    continue;
                }
            }
            if node.controller.clock().is_some() {
                clocks.push(key);
            } else {
                pending.extend(node.timed_inputs().rev());
            }
        }
        clocks
    }
}
