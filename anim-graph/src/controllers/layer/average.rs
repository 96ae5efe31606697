use anim_core::Mask;
use anim_core::internal::average_share;

use crate::{LayerController, LayerMode, Recorder, Slot};

/// One of some layers that are averaged, as a [`Plan`](crate::Plan) holds it.
#[derive(Clone, Copy, Debug)]
pub struct AverageLayer<'a> {
    pub(super) controller: &'a LayerController,
    pub(super) layer: u16,
}

impl<'a> AverageLayer<'a> {
    /// The weight and mask of each of those layers.
    pub fn peers(self) -> impl Iterator<Item = (f32, Option<&'a Mask>)> + Clone {
        let from_first = &self.controller.layers[usize::from(self.layer) - self.index()..];
        from_first.iter().take_while(|it| it.mode == LayerMode::Average).map(|it| (it.weight.0, it.mask.as_deref()))
    }

    /// Which of them this is.
    pub fn index(self) -> usize {
        self.controller.layers[..self.layer.into()].iter().rev().take_while(|it| it.mode == LayerMode::Average).count()
    }

    #[inline(never)]
    pub(super) fn record(self, base: Slot, top: Slot, plan: &mut Recorder<'a, '_>) -> Slot {
        if self.peers().any(|(weight, mask)| weight > 0.0 && mask.is_some()) {
            return plan.average_in(base, top, self);
        }
        let sum = |count| self.peers().take(count).map(|(weight, _)| weight).sum();
        let share = average_share(self.controller.weight(self.layer.into()), sum(self.index() + 1), sum(usize::MAX));
        plan.blend(base, top, share, None)
    }
}
