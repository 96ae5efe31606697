//! Ten seconds of a crowd, each of whose characters is at another point in one routine.

use anim_graph::glam::{Vec3, vec3};
use anim_graph::*;

use crate::assets::turn;
use crate::{CHARACTERS, Ledger, Result};

const TICKS: u32 = 600;

struct Actor {
    id: CharacterId,
    head_start: u32,
    world: JointMatrix,
}

pub(crate) fn play(hero: &Model, kernels: Kernels, ledger: &mut Ledger) -> Result {
    let file = GraphFile::new(include_str!("hero.ron"), hero)?;
    let mut crowd = Crowd::with_kernels(kernels);
    let mut actors = Vec::new();
    for number in 0..CHARACTERS {
        let id = crowd.spawn(file.graph().clone());
        crowd[id].set_time_scale(0.8 + 0.025 * number as f32)?;
        let world = Transform { rotation: turn(0.0, 0.2 * number as f32, 0.0), ..Transform::IDENTITY }.to_matrix();
        actors.push(Actor { id, head_start: 37 * number, world });
    }
    let mut probe = Probe::new(hero, kernels)?;

    for tick in 0..TICKS {
        if tick == TICKS / 2 {
            // The rest is played by a snapshot.
            crowd = crowd.clone();
        }
        actors.iter().try_for_each(|actor| actor.control(&mut crowd[actor.id], hero, tick))?;
        crowd.advance(Ticks::frames(1, 60))?;
        for CrowdEvent { character, event } in crowd.events() {
            let number = actors.iter().position(|actor| actor.id == *character).ok_or("a stranger's event")?;
            let node = crowd[*character].name(event.controller)?.unwrap_or_default();
            let words =
                format!("{tick} {number} {node} {} {:x} {}", event.time.count(), event.weight.to_bits(), name(event));
            ledger.note("events", words.as_bytes());
        }
        for actor in &mut actors {
            actor.travel(&mut crowd[actor.id])?;
            ledger.note("root motion", &[actor.world]);
        }
        crowd.evaluate();
        for (_, batch) in crowd.batches() {
            ledger.note("palettes", batch.palettes());
            ledger.note("curves", batch.curves());
        }
        ledger.note("state", &[crowd.state_hash()]);
        if tick % 10 == 0 {
            probe.examine(&crowd[actors[(tick % CHARACTERS) as usize].id], ledger)?;
        }
    }
    tween(ledger)
}

fn name(event: &Event) -> String {
    match &event.kind {
        EventKind::Marker(marker) => format!("at {}", marker.name),
        EventKind::RangeBegan(marker) => format!("into {}", marker.name),
        EventKind::RangeEnded(marker) => format!("out of {}", marker.name),
        EventKind::ClipChanged(clip) => format!("plays {}", clip.name()),
        other => format!("{other:?}"),
    }
}

impl Actor {
    fn control(&self, graph: &mut Graph, hero: &Model, tick: u32) -> Result {
        let tick = (tick + self.head_start) % TICKS;
        let wave = |period: u32| (2.0 * (tick % period) as f32 / period as f32 - 1.0).abs();
        graph.set_named("speed", 3.6 * wave(300))?;
        graph.set_named("steer", wave(170))?;
        graph.set_named("aim", (2.0 * wave(230) - 0.5).clamp(0.0, 1.0))?;
        graph.set_named("act", (tick / 90 % 3) as i32)?;
        graph.set_named("tired", (200..380).contains(&tick))?;
        if tick % 250 == 100 {
            graph.set_named("jump", Trigger::Set)?;
        }
        // Each fade interrupts the last.
        let deck = graph.find::<FadeController>("deck")?;
        let clip = ["Attack", "Wave", "Twitch", "Aim"][(tick / 20 % 4) as usize];
        graph[deck].fade_with(clip, FadeOptions::new().over(0.5).playback(Playback::Loop))?;

        let held = graph.find::<OverrideController>("held")?;
        let hand =
            Transform { rotation: turn(0.3, wave(70), 0.1), ..Transform::from_translation(vec3(-0.4, 1.1, 0.3)) };
        graph[held].set(hero.joint("hand.R")?, Override::new(Space::Model, hand).weighted(wave(110)))?;
        Ok(())
    }

    /// Follows its root motion over a hillside, and looks at a point above it.
    fn travel(&mut self, graph: &mut Graph) -> Result {
        const SLOPE: Vec3 = vec3(0.2, 0.0, 0.15);
        self.world = self.world * graph.root_motion().to_matrix();
        self.world.0[1][3] = SLOPE.dot(self.world.translation());

        let (feet, look) = (graph.find::<FeetController>("feet")?, graph.find::<LookAtController>("look")?);
        graph[feet].set_world(self.world)?;
        for (foot, step) in [0.0, 0.07].into_iter().enumerate() {
            graph[feet].set_ground(
                foot,
                Ground { point: self.world.translation() + step * Vec3::Y, normal: Vec3::Y - SLOPE },
            )?;
        }
        graph[look].set_world(self.world)?;
        Ok(graph[look].set_target(Target::world(vec3(2.0, 3.0, 6.0)))?)
    }
}

/// What a game asks of one character: a joint, bounds, vertices and hits.
struct Probe<'a> {
    hero: &'a Model,
    evaluator: Evaluator,
    capsules: Capsules,
    surface: PosedModel,
}

impl<'a> Probe<'a> {
    fn new(hero: &'a Model, kernels: Kernels) -> Result<Self> {
        let (capsules, surface) = (Capsules::fit(hero, 0)?, PosedModel::new(hero));
        Ok(Self { hero, evaluator: Evaluator::with_kernels(kernels), capsules, surface })
    }

    fn examine(&mut self, graph: &Graph, ledger: &mut Ledger) -> Result {
        let Self { hero, evaluator, capsules, surface } = self;
        let (output, skin) = (graph.find_any("hold")?, hero.skin(0)?);
        let hand = Transform::from_matrix(&evaluator.joint_model(graph, output, hero.joint("hand.L")?)?);
        ledger.note("joints", &[hand.translation.extend(0.0), hand.rotation.into(), hand.scale.extend(0.0)]);
        for node in [output, graph.find_any("gait")?] {
            let Bounds { min, max } = evaluator.skin_bounds(graph, node, skin)?;
            ledger.note("bounds", &[min, max]);
        }

        let mut palette = vec![JointMatrix::IDENTITY; graph.palette_len()];
        evaluator.palettes(graph, &mut palette);
        surface.set_pose(evaluator.pose(graph, output)?);
        surface.vertices(0).iter().for_each(|vertex| ledger.note("vertices", &[vertex.position, vertex.normal]));
        let chest = evaluator.joint_model(graph, output, hero.joint("chest")?)?.translation();
        let ray = Ray::between(vec3(1.0, 2.0, 3.0), chest)?;
        let (rough, exact) = capsules.cast(&ray, &palette).zip(surface.cast(&ray)).ok_or("a ray missed the chest")?;
        ledger.note("rays", &[rough.position, rough.normal, exact.position, exact.normal, exact.weights]);
        Ok(())
    }
}

fn tween(ledger: &mut Ledger) -> Result {
    for ease in [Ease::Quad, Ease::Sine, Ease::Expo, Ease::Elastic] {
        let tween = Tween::new(turn(0.1, 0.2, 0.3), turn(-2.0, 0.5, 1.0), Alpha::rising(1.0)?)?;
        let mut tween = tween.eased(Easing::InOut(ease));
        for _ in 0..60 {
            ledger.note("tweens", &[tween.advance(Ticks::frames(1, 60))?]);
        }
    }
    Ok(())
}
