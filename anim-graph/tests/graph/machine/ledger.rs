//! Keeps count of the events that must come in pairs, without knowing when any is due.

use std::collections::HashMap;
use std::sync::Arc;

use anim_graph::*;

#[derive(Clone, Default)]
pub(crate) struct Ledger {
    /// A fade can have one range open in several of its clips.
    pub(super) ranges: Vec<(AnyHandle, Arc<Marker>)>,
    accounts: HashMap<AnyHandle, Account>,
}

#[derive(Clone, Default)]
struct Account {
    requests: Vec<Request>,
    /// How many of those have ended, which they do in order.
    ended: usize,
    state: Option<Arc<str>>,
}

impl Ledger {
    /// For a controller that has been replaced. Its ranges must still end.
    pub(super) fn forget(&mut self, controller: AnyHandle) {
        self.accounts.remove(&controller);
    }

    pub(super) fn note_request(&mut self, fade: AnyHandle, request: Request, is_repeat: bool) {
        let requests = &mut self.accounts.entry(fade).or_default().requests;
        if is_repeat {
            assert_eq!(requests.last(), Some(&request));
        } else {
            assert!(!requests.contains(&request), "{request:?} is not new");
            requests.push(request);
        }
    }

    pub(super) fn open_requests(&self, fade: AnyHandle) -> usize {
        self.accounts.get(&fade).map_or(0, |account| account.requests.len() - account.ended)
    }

    pub(super) fn note(&mut self, event @ Event { controller, kind, .. }: &Event) {
        let account = self.accounts.entry(*controller).or_default();
        match kind {
            EventKind::RangeBegan(marker) => self.ranges.push((*controller, marker.clone())),
            EventKind::RangeEnded(marker) => {
                let open = self.ranges.iter().position(|range| (&range.0, &range.1) == (controller, marker));
                self.ranges.remove(open.unwrap_or_else(|| panic!("{event:?} never began")));
            }
            EventKind::Completed(request) | EventKind::Interrupted(request) => {
                assert_eq!(account.requests.get(account.ended), Some(request), "{event:?} is out of turn");
                account.ended += 1;
                let has_successor = account.ended < account.requests.len();
                assert!(has_successor || matches!(kind, EventKind::Completed(_)), "nothing caused {event:?}");
            }
            EventKind::StateEntered(state) => account.state = Some(state.clone()),
            EventKind::StateExited(state) => assert_eq!(account.state.take().as_ref(), Some(state), "{event:?}"),
            _ => {}
        }
    }
}
