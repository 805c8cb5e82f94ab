//! Wrap modes: what a texture shows where its coordinates are outside 0 to 1.
//!
//! Sampling always repeats the texture. The other two modes first fold the coordinate into the texture.

/// How a texture continues along one axis.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub enum Wrap {
    #[default]
    Repeat,
    /// Every second copy is a mirror image.
    Mirror,
    /// The texels of the edge go on for ever.
    Clamp,
}

/// The greatest coordinate that does not repeat to the opposite edge.
pub const FAR_EDGE: f32 = 1.0 - f32::EPSILON;

impl Wrap {
    /// The coordinate at which a texture that repeats has the right texel.
    #[inline]
    pub fn fold(self, coordinate: f32) -> f32 {
        match self {
            Self::Repeat => coordinate,
            Self::Mirror => {
                let nearest_even = (coordinate * 0.5).round_ties_even() * 2.0;
                (coordinate - nearest_even).abs().min(FAR_EDGE)
            }
            Self::Clamp => coordinate.clamp(0.0, FAR_EDGE),
        }
    }
}
