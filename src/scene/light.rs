//! Point lights, as a program sees them.

/// A point light. It brightens whatever faces it.
#[doc(alias = "point light", alias = "dynamic light")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Light {
    /// Its position in world space.
    pub position: [f32; 3],
    /// The distance at which it has faded to zero, in world units.
    pub radius: f32,
    /// Its light on a surface right beside it, where 1 is full light. 0 turns it off.
    pub brightness: f32,
    /// The share of its brightness that it gives to red, green and blue, from 0 to 255.
    #[doc(alias = "color")]
    pub colour: [u8; 3],
    /// Whether walls, steps, ceilings and opaque slabs stop it.
    pub shadows: bool,
}

impl Light {
    pub(super) const OFF: Self =
        Self { position: [0.0; 3], radius: 0.0, brightness: 0.0, colour: [255; 3], shadows: false };

    /// A white light of brightness 1, which casts shadows.
    pub fn new(position: [f32; 3], radius: f32) -> Self {
        Self { position, radius, brightness: 1.0, shadows: true, ..Self::OFF }
    }
}
