bitflags::bitflags! {
    /// The properties that something animates. Whatever it leaves out is at rest, so a pose always has all of them.
    #[doc(alias = "AnimationChannels")]
    #[derive(Clone, Copy, Debug, Default, PartialEq, Eq, Hash)]
    #[cfg_attr(feature = "serde", derive(serde::Serialize, serde::Deserialize), serde(transparent))]
    pub struct Channels: u8 {
        /// Joint rotations.
        const ROTATION = 1;
        /// Joint translations.
        const TRANSLATION = 1 << 1;
        /// Joint scales.
        const SCALE = 1 << 2;
        /// Curves, such as morph weights.
        const CURVES = 1 << 3;
    }
}
