//! Adding, changing and removing point lights; and fog, diminishing light and blob shadows.

use crate::light::Fog;
use crate::scene::ids::LightId;
use crate::scene::light::Light;
use crate::scene::slots::store;
use crate::scene::world::Scene;

impl Scene {
    /// Adds a point light. There is no limit on their number.
    ///
    /// The scene is drawn in true colour from then on, even if the light is removed, so its colours do not shift to and fro.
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
        let index = self.light_slots.remove(id.0)?;
        Some(std::mem::replace(&mut self.lights[index], Light::OFF))
    }

    /// The scene's fog, if it has any.
    pub fn fog(&self) -> Option<Fog> {
        self.fog
    }

    /// Sets or removes the fog of empty space, and of every [`Sector`](crate::Sector) that has none of its own.
    pub fn set_fog(&mut self, fog: Option<Fog>) {
        self.fog = fog;
    }

    /// Sets whether a sector's light is brighter near the eye, as in Doom. It is by default. Otherwise a light level of
    /// `n` gives `floor(n / 16) / 15` of full light at any distance, which leaves more room for point lights.
    #[doc(alias = "light diminishing", alias = "depth cueing")]
    pub fn set_diminishing(&mut self, is_on: bool) {
        self.settings.has_diminishing = is_on;
    }

    /// Sets whether each prop and sprite in a room has a soft, dark patch at its foot, unless it is bright or translucent.
    #[doc(alias = "drop shadow")]
    pub fn set_blob_shadows(&mut self, is_on: bool) {
        self.settings.has_blob_shadows = is_on;
    }
}
