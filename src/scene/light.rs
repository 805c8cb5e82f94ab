//! Point lights, fog and blob shadows, as a program sees them.

use super::Scene;
use super::slots::{Slot, store};
use crate::light::Fog;

/// A handle to a light in one [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LightId(pub(crate) Slot);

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
    /// The share of that which it gives to red, green and blue, from 0 to 255.
    #[doc(alias = "color")]
    pub colour: [u8; 3],
    /// Whether walls, steps, ceilings and opaque slabs stop it.
    pub shadows: bool,
}

impl Light {
    pub(super) const OFF: Self =
        Self { position: [0.0; 3], radius: 0.0, brightness: 0.0, colour: [255; 3], shadows: false };

    /// A white light of brightness 1, which casts no shadows.
    pub fn new(position: [f32; 3], radius: f32) -> Self {
        Self { position, radius, brightness: 1.0, ..Self::OFF }
    }
}

impl Scene {
    /// Adds a point light. Of those whose range overlaps the view, only the nearest 64 are used.
    pub fn add_light(&mut self, light: Light) -> LightId {
        let (slot, index) = self.light_slots.insert();
        store(&mut self.lights, index, light);
        LightId(slot)
    }

    /// A light, to move or change. For a stale id, it is a light that is off and is never drawn.
    pub fn light_mut(&mut self, id: LightId) -> &mut Light {
        self.spare_light = Light::OFF;
        self.light_slots.index(id.0).map_or(&mut self.spare_light, |index| &mut self.lights[index])
    }

    /// Removes a light, and returns it. `None` if the id is stale.
    pub fn remove_light(&mut self, id: LightId) -> Option<Light> {
        self.names.lights.retain(|_, named| *named != id);
        Some(std::mem::replace(&mut self.lights[self.light_slots.remove(id.0)?], Light::OFF))
    }

    /// The scene's fog, if it has any.
    pub fn fog(&self) -> Option<Fog> {
        self.fog
    }

    /// Sets or removes the fog. A new colour takes about two milliseconds, and a new distance no time.
    pub fn set_fog(&mut self, fog: Option<Fog>) {
        self.fog = fog;
    }

    /// Sets whether each prop and sprite in a room has a soft, dark patch at its foot, unless it is bright or translucent.
    #[doc(alias = "drop shadow")]
    pub fn set_blob_shadows(&mut self, is_on: bool) {
        self.has_blob_shadows = is_on;
    }
}
