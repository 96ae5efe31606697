//! All that can be done to a graph. Any bytes make a valid edit: numbers stand for whatever there is to choose from.

use anim_graph::Playback;
use arbitrary::Arbitrary;

/// How much of the library a run uses. Edits beyond its scope do nothing.
#[derive(Arbitrary, Clone, Copy, Debug, Default, PartialEq)]
pub(crate) enum Scope {
    /// Only what the model knows every clock and event of.
    #[default]
    Modelled,
    /// Also fades, selectors, state machines, blend spaces and root motion, as far as they promise the same state
    /// however time is cut. The model takes its times from the graph.
    Directed,
    /// Also synchronisation, feet, watchers, and machines whose conditions contradict each other.
    Everything,
}

/// A controller, an asset or a joint. The highest few ask for a handle that may be stale or foreign.
pub(crate) type Pick = u8;

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Edit {
    Add(Spec),
    Rewire(Rewire),
    Set(Pick, Setting),
    Control(Pick, Control),
    Command(Pick, Command),
    Copy(Copying),
    Advance(Seconds),
    /// Short steps in a row, most of which meet no event.
    Frames(u8),
    AddTime(Pick, Seconds),
    AdvanceWith(Seconds, Reaction),
    Query(Pick),
}

/// A controller with its inputs.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Spec {
    Loop(Pick),
    Clip(Pick, Ending),
    Timeline(Ending),
    Blend(Pick, Option<Pick>, Option<Pick>, Number),
    Reference(Pick),
    Layers(Pick, LayerSpec, Option<LayerSpec>),
    Skin(Pick, Pick),
    Fade(Pick, Pick, Seconds),
    Masks([(Pick, Pick); 2]),
    Pose {
        skin: Pick,
        is_at_rest: bool,
    },
    /// Holds the pose that another controller has now.
    Copy(Pick),
    Override(Pick, Pick),
    Curves(Pick, Pick),
    Solver(Pick, Pick),
    Directed(Directed),
    Overload(Pick),
    Nodes(Pick, Pick),
    Custom(Pick),
}

/// A controller whose time the model does not follow.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Directed {
    Fade(Pick),
    Selector([Pick; 3]),
    Machine([Pick; 3], Rules),
    Line([Pick; 3]),
    Plane([Pick; 4]),
    Watcher(Pick),
}

/// What sets one state machine apart from another.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Rules {
    pub(crate) ways: [Way; 2],
    pub(crate) exit_time: u8,
    pub(crate) interruption: Pick,
    pub(crate) has_exit: bool,
    pub(crate) is_restless: bool,
}

/// A handover: its kind, its length, and how clips keep in step during it.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Way(pub(crate) Pick, pub(crate) Number, pub(crate) Pick);

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct LayerSpec {
    pub(crate) input: Pick,
    pub(crate) weight: Number,
    pub(crate) mask: Option<Pick>,
    /// The mode is one that suits the input, unless this is one of the highest few.
    pub(crate) mode: Pick,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Rewire {
    Replace(Pick, Spec),
    Remove(Pick),
    Collect,
    Redirect(Pick, Pick),
    Input(Pick, u8, Pick),
    Clip(Pick, Pick, Ending),
    Layers(Pick, Restack),
    Skin(Pick, Pick),
    Mask(Pick, u8, Pick),
    Overload { controller: Pick, source: Pick, from: Pick, to: Pick },
    RemoveOverload(Pick, Pick),
    Output(Pick, bool),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Restack {
    Add(LayerSpec),
    Insert(u8, LayerSpec),
    Remove(u8),
    Move(u8, u8),
    Mask(u8, Option<Pick>),
    Clear,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Setting {
    Time(Seconds),
    Rate(Number),
    Delta(Number),
    Weight(u8, Number),
    Length(Seconds),
    Joint(Pick, Number),
    Channels(u8),
    Updates(u8),
    Pose(Pick),
}

/// A control that the model follows.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Control {
    Clip(Button),
    Timeline(Button),
    Override {
        joint: Pick,
        space: Pick,
        place: Number,
        weight: Number,
        takes_children: bool,
    },
    Release(Pick),
    World(Number),
    /// Holds the curve, or lets it go.
    Curve(Option<Number>),
    Aim {
        anchor: Pick,
        place: Number,
        weight: Number,
    },
    Parameter(Pick, Number),
    Bind(Pick, Pick),
    Unbind(Pick),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Button {
    Play,
    Pause,
    Stop,
    Hold(Number),
    Ending(Ending),
    Rate(Number),
}

/// A control of what is [`Directed`].
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Command {
    FadeTo(Pick),
    FadeWith(Pick, Options),
    Press(Button),
    Select(u8, Option<Way>),
    GoTo(Pick, Way),
    Steer(Number, Number),
    Sync(Pick),
    Track(u8),
    /// Sets every parameter.
    Stir([Number; 4]),
}

#[derive(Arbitrary, Clone, Copy, Debug, Default)]
pub(crate) struct Options {
    pub(crate) duration: Option<Seconds>,
    pub(crate) start: Option<Seconds>,
    pub(crate) ending: Option<Ending>,
    pub(crate) rate: Option<Number>,
    pub(crate) is_forced: bool,
    pub(crate) restarts: bool,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Copying {
    Snapshot,
    Restore,
    /// Goes on with the snapshot, which has diverged, and keeps the graph as the snapshot.
    Swap,
    SaveAndLoad,
}

/// What the closure of `advance_with` does at its first event.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Reaction {
    Nothing,
    Break,
    Rewire(Rewire),
    Set(Pick, Setting),
    Control(Pick, Control),
    Command(Pick, Command),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Ending(pub(crate) u8);

impl Ending {
    pub(crate) fn get(self) -> Playback {
        [Playback::Once, Playback::Loop, Playback::PingPong][usize::from(self.0 % 3)]
    }
}

/// Mostly eighths of a second, so that clocks land on markers and ends.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Seconds(pub(crate) u8);

impl Seconds {
    pub(crate) fn get(self) -> f64 {
        const ODD: [f64; 12] = [f64::NAN, f64::INFINITY, 3e9, 2e9, 1e9, 65.0, 64.0, 3.3, 1.5e-9, 3e-9, -0.25, -2.5];
        match self.0 {
            ..180 => f64::from(self.0 % 12) / 8.0,
            180..232 => f64::from(self.0 - 179) / 53.0,
            _ => ODD[usize::from(self.0) % ODD.len()],
        }
    }
}

/// A rate, a weight or a distance.
#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct Number(pub(crate) u8);

impl Number {
    pub(crate) fn get(self) -> f32 {
        const USUAL: [f32; 12] = [0.5, 1.0, 0.0, -1.0, 0.25, 0.7, 2.0, -0.3, 0.9, 0.1, 1.0, 3.3];
        const ODD: [f32; 8] = [f32::NAN, f32::INFINITY, 2e6, 1e6, -1e6, 1e-20, 1e-9, -0.0];
        if self.0 < 224 { USUAL[usize::from(self.0) % USUAL.len()] } else { ODD[usize::from(self.0) % ODD.len()] }
    }
}
