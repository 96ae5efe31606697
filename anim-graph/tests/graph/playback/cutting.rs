//! Seeded random scripts, whose results must not depend on how time is cut into steps.

use std::collections::HashMap;
use std::ops::ControlFlow;

use fastrand::Rng;

use super::*;

const PLAYBACKS: [Playback; 3] = [Playback::Once, Playback::Loop, Playback::PingPong];
const RATES: [f32; 7] = [1.0, 1.0, -1.0, 0.5, -2.0, 0.37, -1.3];

fn pick<T: Copy>(random: &mut Rng, choices: &[T]) -> T {
    choices[random.usize(..choices.len())]
}

fn eighths(random: &mut Rng, most: i32) -> Ticks {
    Ticks::frames(random.i32(0..=most), 8)
}

/// A ramp of a second whose markers, loop start and fade fall on eighths, so that they often coincide.
fn random_clip(random: &mut Rng, name: &str, next: Option<&str>) -> Arc<Clip> {
    let settings = ClipSettings {
        playback: pick(random, &PLAYBACKS),
        loop_start: if random.bool() { eighths(random, 7) } else { Ticks::ZERO },
        next: next.map(Into::into),
        is_blocking: random.u8(..4) == 0,
        blend_duration: eighths(random, 12),
        ..ClipSettings::DEFAULT
    };
    let markers = (0..random.usize(..4)).map(|number| {
        let start = eighths(random, 8);
        let end = if random.bool() { start } else { start.max(eighths(random, 8)) };
        Marker::range(format!("{name}{number}"), start, end).unwrap()
    });
    named(name, &[(0.0, 0.0), (1.0, 10.0)], settings).with_markers(markers).unwrap()
}

/// One graph three times over: taken in whole steps, in pieces, and from event to event.
struct Trio {
    graphs: [Graph; 3],
    logs: [Vec<(Ticks, EventKind)>; 3],
    now: Ticks,
}

impl Trio {
    fn new(graph: &Graph) -> Self {
        Self { graphs: [0; 3].map(|_| graph.clone()), logs: Default::default(), now: Ticks::ZERO }
    }

    fn advance(&mut self, random: &mut Rng, handle: AnyHandle, seed: u64) {
        let (whole, [one, pieces, stops]) = (eighths(random, 20) + Ticks::frames(1, 8), &mut self.graphs);
        let mut log = |which: usize, start: Ticks, events: &[Event]| {
            self.logs[which].extend(events.iter().map(|event| (self.now + start + event.time, event.kind.clone())));
        };
        log(0, Ticks::ZERO, one.advance(whole).unwrap());
        let mut used = Ticks::ZERO;
        while used < whole {
            let odd = Ticks::new(random.i64(1..100_000_000));
            let piece = pick(random, &[Ticks::frames(1, 8), Ticks::frames(1, 16), odd]).min(whole - used);
            log(1, used, pieces.advance(piece).unwrap());
            used = used + piece;
        }
        stops.advance_with(whole, |_, _| ControlFlow::Continue(())).unwrap();
        log(2, Ticks::ZERO, stops.events());
        self.now = self.now + whole;
        for other in [pieces, stops] {
            assert_eq!((x(other, handle), other.state_hash()), (x(one, handle), one.state_hash()), "seed {seed}");
        }
    }

    /// The events of one moment are sorted, since those of different clips have no order.
    fn assert_alike(&self, seed: u64) {
        let [one, pieces, stops] = self.logs.each_ref().map(|log| {
            let word = |(time, kind): &(Ticks, EventKind)| match kind {
                EventKind::ClipChanged(clip) => (*time, clip.name().into()),
                other => (*time, format!("{other:?}")),
            };
            let mut words = Vec::from_iter(log.iter().map(word));
            words.sort();
            words
        });
        for other in [pieces, stops] {
            let first_difference = one.iter().zip(&other).find(|(a, b)| a != b);
            assert_eq!((first_difference, one.len()), (None, other.len()), "seed {seed}");
        }
    }
}

#[test]
fn a_clock_follows_the_obvious_waveform() -> Outcome {
    for seed in 0..300 {
        let random = &mut Rng::with_seed(seed);
        let (clip, playback, rate) = (random_clip(random, "a", None), pick(random, &PLAYBACKS), pick(random, &RATES));
        let (mut graph, player) = playing(&clip, playback);
        graph[player].set_rate(rate)?;
        graph[player].stop();
        graph[player].play();
        let (start, mut played) = (clip.settings().loop_start.seconds(), 0.0);
        for _ in 0..40 {
            let seconds = random.f64() * pick(random, &[0.05, 1.0, 100.0]);
            graph.advance(seconds)?;
            played += seconds * f64::from(rate);
            let (unwrapped, period) = (if rate < 0.0 { 1.0 + played } else { played }, 1.0 - start);
            let expected = match playback {
                Playback::Once => unwrapped.clamp(0.0, 1.0),
                _ if rate > 0.0 && unwrapped < start => unwrapped,
                Playback::Loop => start + (unwrapped - start).rem_euclid(period),
                Playback::PingPong => 1.0 - ((unwrapped - start).rem_euclid(2.0 * period) - period).abs(),
            };
            assert!((graph[player].time().seconds() - expected).abs() < 1e-6, "seed {seed}");
        }
    }
    Ok(())
}

#[test]
fn a_clip_is_the_same_however_time_is_cut() {
    for seed in 0..500 {
        let random = &mut Rng::with_seed(seed);
        let (graph, player) = playing(&random_clip(random, "a", None), pick(random, &PLAYBACKS));
        let mut trio = Trio::new(&graph);
        for _ in 0..8 {
            let (edit, time) = (random.u8(..8), eighths(random, 24) - Ticks::SECOND);
            let (rate, playback) = (pick(random, &RATES), pick(random, &PLAYBACKS));
            for player in trio.graphs.iter_mut().map(|graph| &mut graph[player]) {
                match edit {
                    0 | 1 => player.set_rate(rate).unwrap(),
                    2 => player.set_time(time).unwrap(),
                    3 => player.set_playback(playback),
                    4 => player.pause(),
                    5 => player.stop(),
                    _ => player.play(),
                }
            }
            trio.advance(random, player.any(), seed);
        }
        trio.assert_alike(seed);
    }
}

#[test]
fn fades_are_the_same_however_time_is_cut_and_each_request_ends_once() {
    for seed in 0..400 {
        let random = &mut Rng::with_seed(seed);
        let clips = ["a", "b", "c"].map(|name| {
            let next = pick(random, &[None, None, Some("a"), Some("b"), Some("blink")]);
            random_clip(random, name, next)
        });
        let blink = named("blink", &[(0.0, 3.0)], leading_to("c", fading_in(pick(random, &[0.0, 0.25]))));
        let (graph, fader) = fader(clips.into_iter().chain([blink, held("still", 0.0)]));
        let (mut trio, mut endings) = (Trio::new(&graph), HashMap::new());
        for round in 0..12 {
            for _ in 0..random.usize(..3) {
                let plain = FadeOptions::new().rate(pick(random, &RATES));
                let options =
                    pick(random, &[plain, plain.forced(), plain.restarting(), over(0.0), over(20.0).forced()]);
                let name = pick(random, &["a", "b", "c", "blink"]);
                let made = trio.graphs.each_mut().map(|graph| graph[fader].fade_with(name, options));
                assert!(made[0] == made[1] && made[0] == made[2], "seed {seed}");
                endings.extend(made[0].iter().map(|&request| (request, 0)));
            }
            if round == 11 {
                let last = trio.graphs.each_mut().map(|graph| graph[fader].fade_with("still", over(0.0).forced()));
                endings.extend(last[0].iter().map(|&request| (request, 0)));
            }
            trio.advance(random, fader.any(), seed);
        }
        trio.assert_alike(seed);
        let mut open = 0;
        for (_, kind) in &trio.logs[0] {
            match kind {
                EventKind::Completed(request) | EventKind::Interrupted(request) => {
                    *endings.get_mut(request).unwrap() += 1
                }
                EventKind::RangeBegan(_) => open += 1,
                EventKind::RangeEnded(_) => open -= 1,
                _ => {}
            }
        }
        assert!(open == 0 && endings.values().all(|&count| count == 1), "seed {seed}");
    }
}

#[test]
fn a_timeline_under_many_layers_is_the_same_however_time_is_cut() -> Outcome {
    for seed in 0..200 {
        let (random, mut graph) = (&mut Rng::with_seed(seed), Graph::new());
        let tracks = ["a", "b", "c"].map(|name| {
            let start = eighths(random, 16) - Ticks::frames(1, 2);
            let track = TimelineTrack::new(&random_clip(random, name, None)).starting_at(start);
            let end = start + eighths(random, 16) + Ticks::SECOND;
            track.at_rate(pick(random, &RATES)).until(end, pick(random, &PLAYBACKS))
        });
        let timeline = graph.add(TimelineController::new(&Timeline::new(tracks)?, pick(random, &PLAYBACKS)))?;
        graph[timeline].set_rate(pick(random, &RATES))?;
        let base = if random.bool() { timeline.any() } else { stills(&mut graph, [1.0])[0].any() };
        let layers = output(&mut graph, LayerController::new(base, []));
        for number in 0..random.usize(..9) {
            let player = looping(&mut graph, &random_clip(random, &format!("layer{number}"), None));
            graph[player].set_rate(pick(random, &RATES))?;
            graph.add_layer(layers, Layer::averaged(player).weighted(pick(random, &[0.0, 0.1])))?;
        }
        let mut trio = Trio::new(&graph);
        (0..5).for_each(|_| trio.advance(random, layers.any(), seed));
        trio.assert_alike(seed);
    }
    Ok(())
}
