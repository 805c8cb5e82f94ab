//! Point lights, as a program sees them.

use super::Scene;
use super::slots::{Slot, store};

/// A handle to a light in one [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LightId(pub(crate) Slot);

/// A white point light. It brightens whatever faces it, and casts no shadows.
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
}

impl Light {
    pub(super) const OFF: Self = Self { position: [0.0; 3], radius: 0.0, brightness: 0.0 };

    /// A light of brightness 1.
    pub fn new(position: [f32; 3], radius: f32) -> Self {
        Self { position, radius, brightness: 1.0 }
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
}
