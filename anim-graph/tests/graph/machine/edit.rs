//! All that can be done to a graph. Any bytes make a valid edit: numbers stand for whatever there is to choose from.

use arbitrary::Arbitrary;

/// A controller, an asset or a joint. The highest few ask for a handle that may be stale or foreign.
pub(crate) type Pick = u8;

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Edit {
    Add(Spec),
    Rewire(Rewire),
    Set(Pick, Setting),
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
    Once(Pick),
    Blend(Pick, Option<Pick>, Option<Pick>, Number),
    Reference(Pick),
    Layers(Pick, LayerSpec, Option<LayerSpec>),
    Skin(Pick, Pick),
    Fade(Pick, Pick, Seconds),
    Masks([(Pick, Pick); 2]),
    Pose { skin: Pick, is_at_rest: bool },
    Overload(Pick),
    Nodes(Pick, Pick),
    Custom(Pick),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) struct LayerSpec {
    pub(crate) input: Pick,
    pub(crate) weight: Number,
    pub(crate) mask: Option<Pick>,
    /// The mode is the one that suits the input, unless this is one of the highest few.
    pub(crate) mode: Pick,
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Rewire {
    Replace(Pick, Spec),
    Remove(Pick),
    Collect,
    Redirect(Pick, Pick),
    Input(Pick, u8, Pick),
    Clip(Pick, Pick, bool),
    Skin(Pick, Pick),
    Mask(Pick, u8, Pick),
    Overload { controller: Pick, source: Pick, from: Pick, to: Pick },
    RemoveOverload(Pick, Pick),
    Output(Pick, bool),
}

#[derive(Arbitrary, Clone, Copy, Debug)]
pub(crate) enum Setting {
    Time(Seconds),
    Rate(Number),
    Loops(bool),
    Delta(Number),
    Weight(u8, Number),
    Length(Seconds),
    Joint(Pick, Number),
    Channels(u8),
    Updates(u8),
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
