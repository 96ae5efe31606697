//! A crowd that is spawned, despawned, rewired and faded for as long as a server would run it.
//!
//! `ANIM_SOAK_FRAMES=1000000 cargo test -p anim-graph --test graph soak -- --nocapture` is the full run.

use anim_graph::*;
use arbitrary::{Arbitrary, Unstructured};
use fastrand::Rng;

use super::{Command, Edit, Machine, Scope};

const SEATS: usize = 16;
/// The first few are never despawned, so that a leak inside one graph adds up too.
const VETERANS: usize = 4;
const PERIODS: usize = 10;

/// A character, with the machine that knows how to edit it.
struct Seat {
    id: CharacterId,
    machine: Machine,
}

#[derive(Debug, Default)]
struct Tally {
    spawns: usize,
    edits: usize,
    events: usize,
    matrices: usize,
}

struct Soak {
    random: Rng,
    crowd: Crowd,
    seats: [Option<Seat>; SEATS],
    tally: Tally,
}

/// Adds what `work` allocates to `bytes`, less what it frees.
fn counted<T>(bytes: &mut i64, work: impl FnOnce() -> T) -> T {
    let mut result = None;
    *bytes += allocation_counter::measure(|| result = Some(work())).bytes_current;
    result.expect("the work has run")
}

impl Soak {
    fn frame(&mut self) {
        let number = self.random.usize(..SEATS);
        match (&mut self.seats[number], self.random.u8(..)) {
            (vacant @ None, _) => {
                let mut machine = Machine::after(Scope::Everything, []);
                *vacant = Some(Seat { id: self.crowd.spawn(std::mem::take(&mut machine.graph)), machine });
                self.tally.spawns += 1;
            }
            (seat @ Some(_), ..4) if number >= VETERANS => {
                self.crowd.despawn(seat.take().unwrap().id).unwrap();
            }
            (Some(seat), ..8) => {
                let visibility = if self.random.u8(..4) == 0 { Visibility::Hidden } else { Visibility::Visible };
                self.crowd[seat.id].set_visibility(visibility);
                self.crowd[seat.id].set_time_scale(self.random.f32() * 2.0).unwrap();
            }
            (Some(seat), choice) => {
                let bytes = [(); 32].map(|()| self.random.u8(..));
                let edit = match choice {
                    ..48 => Edit::Command(bytes[0], Command::FadeTo(bytes[1])),
                    _ => Edit::arbitrary(&mut Unstructured::new(&bytes)).unwrap(),
                };
                seat.with_graph(&mut self.crowd, |machine| machine.apply(edit));
                self.tally.edits += 1;
            }
        }
        for CrowdEvent { character, event } in self.crowd.advance(1.0 / 60.0).unwrap() {
            assert!(event.weight.is_finite(), "{event:?}");
            let seat = self.seats.iter_mut().flatten().find(|seat| seat.id == *character);
            seat.into_iter().for_each(|seat| seat.machine.model.ledger.note(event));
            self.tally.events += 1;
        }
        self.crowd.evaluate();
        for seat in self.seats.iter().flatten() {
            assert!(self.crowd[seat.id].root_motion().to_matrix().is_finite());
            assert!(self.crowd.curves(seat.id).unwrap().iter().all(|curve| curve.is_finite()));
            if self.crowd[seat.id].visibility() == Visibility::Visible {
                let palettes = self.crowd.palettes(seat.id).unwrap();
                self.tally.matrices += palettes.len();
                assert!(palettes.iter().all(JointMatrix::is_finite), "a palette is not finite, after {:?}", self.tally);
            }
        }
    }
}

impl Seat {
    fn with_graph(&mut self, crowd: &mut Crowd, work: impl FnOnce(&mut Machine)) {
        std::mem::swap(&mut self.machine.graph, &mut crowd[self.id]);
        // The crowd has moved and cleaned it since the machine last looked.
        self.machine.pair().assert_same_state();
        self.machine.kept_palettes = self.machine.palettes();
        work(&mut self.machine);
        std::mem::swap(&mut self.machine.graph, &mut crowd[self.id]);
    }
}

/// What a machine remembers of controllers that are gone, which grows for as long as it lives.
fn memoirs(machine: &Machine) -> i64 {
    let mut bytes = 0;
    let ledgers = counted(&mut bytes, || [machine.model.ledger.clone(), machine.snapshot.1.ledger.clone()]);
    drop(ledgers);
    let boxes: usize = machine.handles.iter().map(|(_, typed)| size_of_val(&**typed)).sum();
    bytes + (machine.handles.capacity() * size_of_val(&machine.handles[0]) + boxes) as i64
}

/// Some edits take a step of years, whose events need megabytes for a while.
fn median(bytes: &[i64]) -> i64 {
    let mut bytes = bytes.to_vec();
    bytes.sort_unstable();
    bytes[bytes.len() / 2]
}

#[test]
fn memory_stays_flat_and_nothing_turns_nan() {
    let frames = std::env::var("ANIM_SOAK_FRAMES").map_or(10_000, |frames| frames.parse::<usize>().unwrap());
    // The assets are made once, and are no part of what is counted.
    Machine::after(Scope::Everything, []);
    // Allocations are counted by thread.
    let medians = rayon::ThreadPoolBuilder::new().num_threads(1).build().unwrap().install(|| {
        let (random, crowd) = (Rng::with_seed(1), Crowd::new());
        let (mut soak, mut bytes) = (Soak { random, crowd, seats: Default::default(), tally: Tally::default() }, 0);
        let medians = [(); PERIODS].map(|()| {
            let mut samples = Vec::new();
            for _ in 0..frames / PERIODS / 20 {
                counted(&mut bytes, || (0..20).for_each(|_| soak.frame()));
                samples.push(bytes - soak.seats.iter().flatten().map(|seat| memoirs(&seat.machine)).sum::<i64>());
            }
            for seat in soak.seats.iter_mut().flatten() {
                counted(&mut bytes, || seat.with_graph(&mut soak.crowd, Machine::check_each_controller));
            }
            median(&samples)
        });
        println!("{frames} frames, {:?}; the median bytes in each tenth: {medians:?}", soak.tally);
        medians
    });
    let [early, late] = [&medians[..PERIODS / 2], &medians[PERIODS / 2..]].map(median);
    // A short run ends while the veterans are still gaining controllers.
    let slack = if frames < 100_000 { early / 2 } else { early / 5 };
    assert!(late <= early + slack, "memory grew from {early} to {late} bytes");
}
