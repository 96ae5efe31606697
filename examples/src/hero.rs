use std::sync::Arc;

use anim_graph::glam::Vec3;
use anim_graph::*;
use anyhow::Result;

use crate::Names;

/// What the player or the AI wants in one frame.
#[derive(Clone, Copy, Debug, Default)]
pub struct Controls {
    /// In metres a second.
    pub speed: f32,
    /// How far the weapon is raised, from 0 to 1.
    pub aim: f32,
    /// Whether an attack starts.
    pub attacks: bool,
    /// Whether a jump starts.
    pub jumps: bool,
}

/// One kind of character: a graph to clone for each, and the handles that work in all of the clones.
#[derive(Debug)]
pub struct Hero {
    /// A character that has yet to move.
    pub graph: Graph,
    /// What puts its feet on the ground, and so gives its final pose.
    pub feet: Handle<FeetController>,
    speed: Parameter<f32>,
    aim: Parameter<f32>,
    jump: Parameter<Trigger>,
    attack: Parameter<Trigger>,
}

impl Hero {
    /// Builds the graph. Do this once, when loading.
    pub fn new(model: &Model, names: Names) -> Result<Self> {
        let (skeleton, parts) = (model.skeleton(), Parts { model, names });
        let mut graph = Graph::new();
        let (speed, aim) = (graph.add_parameter("speed", 0.0)?, graph.add_parameter("aim", 0.0)?);
        let (jump, attack) =
            (graph.add_parameter("jump", Trigger::Clear)?, graph.add_parameter("attack", Trigger::Clear)?);

        let gait = parts.add_gait(&mut graph)?;
        graph.bind(speed, gait, Port::X)?;
        let leap = parts.add_jump(&mut graph)?;
        let legs = StateMachine::new(
            ["move", "jump"],
            [
                Transition::new("move", "jump").on("jump").by(Handover::Inertialize(0.15)),
                Transition::new("jump", "move").after(ExitTime::Fraction(0.8)),
            ],
        )?;
        let legs = graph.add(StateMachineController::new(&legs, [gait.any(), leap.any()]))?;
        graph.track_root_motion(legs)?;

        let arms = StateMachine::new(
            ["aim", "attack"],
            [
                Transition::from_any("attack").on("attack").by(Handover::Fade(0.1)),
                Transition::new("attack", "aim").after(ExitTime::Fraction(0.8)),
            ],
        )?;
        let aiming = graph.add(InterpolatorController::looping(model.clip(names.aim)?))?;
        let attacking = graph.add(InterpolatorController::once(model.clip(names.attack)?))?;
        let arms = graph.add(StateMachineController::new(&arms, [aiming, attacking]))?;
        let upper_body = Mask::from_pattern(skeleton, &format!("*{}{}", names.prefix, names.chest))?;
        let layers = graph.add(LayerController::new(legs, [Layer::in_model_space(arms).masked(&upper_body)]))?;
        graph.bind(aim, layers, Port::Layer(0))?;

        let feet = Arc::new(Feet::new(skeleton, parts.joint("hips")?, &[parts.leg("L")?, parts.leg("R")?], Vec3::Y)?);
        let feet = graph.add(FeetController::new(layers, skeleton, &feet))?;

        for (handle, name) in [(legs, "legs"), (leap, "jump"), (arms, "arms")] {
            graph.set_name(handle, name)?;
        }
        for skin in model.skins() {
            graph.add(SkinController::new(feet, skin))?;
        }
        Ok(Self { graph, feet, speed, aim, jump, attack })
    }

    /// Before time advances: tells one character what is wanted of it.
    pub fn control(&self, graph: &mut Graph, controls: Controls) -> Result<()> {
        graph.set(self.speed, controls.speed)?;
        graph.set(self.aim, controls.aim)?;
        if controls.jumps {
            graph.fire(self.jump)?;
        }
        if controls.attacks {
            graph.fire(self.attack)?;
        }
        Ok(())
    }

    /// After time advances: moves the character at `world` by its root motion, to the height that `ground` gives.
    pub fn travel(&self, graph: &mut Graph, world: &mut JointMatrix, ground: impl Fn(Vec3) -> Ground) -> Result<()> {
        *world = *world * graph.root_motion().to_matrix();
        world.0[1][3] = ground(world.translation()).point.y;
        Ok(graph[self.feet].set_world(*world)?)
    }

    /// Before it is drawn: tells it what the engine found beneath its left and right foot.
    pub fn stand(&self, graph: &mut Graph, grounds: [Ground; 2]) -> Result<()> {
        Ok((0..).zip(grounds).try_for_each(|(foot, ground)| graph[self.feet].set_ground(foot, ground))?)
    }
}

struct Parts<'a> {
    model: &'a Model,
    names: Names,
}

impl Parts<'_> {
    fn joint(&self, name: &str) -> Result<Joint> {
        Ok(self.model.joint(&format!("{}{name}", self.names.prefix))?)
    }

    fn leg(&self, side: &str) -> Result<Limb> {
        let [root, middle, tip] = ["thigh", "shin", "foot"].map(|bone| self.joint(&format!("{bone}.{side}")));
        Ok(Limb::new(self.model.skeleton(), [root?, middle?, tip?], Vec3::Z)?)
    }

    /// Each loop at the speed that its feet go, in step by its footfalls.
    fn add_gait(&self, graph: &mut Graph) -> Result<Handle<BlendSpaceController>> {
        let meter = GaitMeter::new(self.model.skeleton(), &[self.joint("foot.L")?, self.joint("foot.R")?], Axis::Y)?;
        let (mut speeds, mut players) = (Vec::new(), Vec::new());
        for name in self.names.gaits {
            let clip = meter.annotate(self.model.clip(name)?)?;
            speeds.push(clip.settings().ground_velocity.length());
            players.push(graph.add(InterpolatorController::looping(&clip))?);
        }
        Ok(graph.add(BlendSpaceController::new(&BlendSpace::line(speeds)?, players))?)
    }

    /// A machine of its own, which the one above leaves only once it has reached its last state.
    fn add_jump(&self, graph: &mut Graph) -> Result<Handle<StateMachineController>> {
        let clips = self.names.jump;
        let machine = StateMachine::from_raw(RawStateMachine {
            states: clips.iter().map(|&name| name.into()).collect(),
            transitions: clips
                .array_windows()
                .map(|&[from, to]| Transition::new(from, to).after(ExitTime::Fraction(0.4)))
                .collect(),
            exits: clips.last().map(|&name| name.into()).into_iter().collect(),
        })?;
        let mut players = Vec::new();
        for name in clips {
            players.push(graph.add(InterpolatorController::once(self.model.clip(name)?))?);
        }
        Ok(graph.add(StateMachineController::new(&machine, players))?)
    }
}
