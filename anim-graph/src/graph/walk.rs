//! The walk down from the outputs, which hands weights on.

use std::collections::BinaryHeap;

use super::{Node, Nodes};
use crate::handle::NodeKey;

/// Visits to shared nodes, held back until all their parents have run: height, key, and the bits of a weight.
pub(super) type Waiting = BinaryHeap<(u16, NodeKey, u32)>;

/// A walk that reaches each running controller once, after all its parents, with their weights summed.
pub(super) trait Walk {
    fn nodes(&self) -> &Nodes;

    fn visit(&mut self, key: NodeKey, weight: f32);

    /// The weight that it hands down to an input, if it goes there.
    #[inline(always)]
    fn share(&self, key: NodeKey, input: usize) -> Option<f32> {
        self.nodes()[key].input_weight(input)
    }

    #[inline]
    fn start(&mut self, roots: &[NodeKey], waiting: &mut Waiting) {
        roots.iter().for_each(|&root| self.reach(root, 1.0, waiting));
        while let Some((_, key, weight)) = waiting.pop() {
            let mut weight = f32::from_bits(weight);
            while let Some(&(_, _, more)) = waiting.peek().filter(|next| next.1 == key) {
                weight += f32::from_bits(more);
                waiting.pop();
            }
            self.descend(key, weight, waiting);
        }
    }

    #[inline(always)]
    fn reach(&mut self, key: NodeKey, weight: f32, waiting: &mut Waiting) {
        let node = &self.nodes()[key];
        if node.is_shared() {
            waiting.push((node.info.height, key, weight.to_bits()));
        } else if node.inputs.is_empty() {
            self.visit(key, weight);
        } else {
            self.descend(key, weight, waiting);
        }
    }

    fn descend(&mut self, key: NodeKey, weight: f32, waiting: &mut Waiting) {
        self.visit(key, weight);
        let mut from = 0;
        while let Some((input, next)) = self.nodes()[key].next_input(from) {
            if let Some(share) = self.share(key, input) {
                self.reach(next, weight * share, waiting);
            }
            from = input + 1;
        }
    }
}

/// A walk that only looks.
pub(super) struct Looking<'a, F>(pub(super) &'a Nodes, pub(super) F);

impl<'a, F: FnMut(NodeKey, &'a Node, f32)> Walk for Looking<'a, F> {
    fn nodes(&self) -> &Nodes {
        self.0
    }

    fn visit(&mut self, key: NodeKey, weight: f32) {
        (self.1)(key, &self.0[key], weight);
    }
}
