//! A scene's `[room_defaults]`: what a room has if it does not say, and no room is around it.

use toml::Spanned;

use super::format::{Height, Number, RoomDefaults, RoomTable};

/// Gives a key that has been left out the value of its `fallback`.
pub fn fill<T: Clone>(key: &mut Option<T>, fallback: &Option<T>) {
    if key.is_none() {
        key.clone_from(fallback);
    }
}

impl RoomDefaults {
    /// Takes the keys that these leave out from some other defaults.
    pub fn fall_back_on(&mut self, fallback: &Self) {
        fill(&mut self.floor, &fallback.floor);
        fill(&mut self.ceiling, &fallback.ceiling);
        fill(&mut self.light, &fallback.light);
        fill(&mut self.tint, &fallback.tint);
        fill(&mut self.walls, &fallback.walls);
        fill(&mut self.floor_texture, &fallback.floor_texture);
        fill(&mut self.ceiling_texture, &fallback.ceiling_texture);
    }
}

impl RoomTable {
    /// The room, with its defaults in place of the keys that it leaves out.
    pub fn with_defaults(&self) -> Self {
        let defaults = &self.defaults;
        let plane = |key: &Spanned<Number>| {
            Spanned::new(key.span(), Height::level(f64::from(key.get_ref().0) + self.copy_rise))
        };
        let ground_level = Spanned::new(self.outline.span(), Number(0.0));

        let mut room = self.clone();
        fill(&mut room.floor, &Some(plane(defaults.floor.as_ref().unwrap_or(&ground_level))));
        fill(&mut room.ceiling, &defaults.ceiling.as_ref().map(plane));
        fill(&mut room.light, &defaults.light);
        fill(&mut room.tint, &defaults.tint);
        fill(&mut room.walls, &defaults.walls);
        fill(&mut room.floor_texture, &defaults.floor_texture);

        // A door needs a ceiling to lower.
        let is_sky = defaults.ceiling_texture.as_ref().is_some_and(|name| name.get_ref() == "sky");
        if !(room.door && is_sky) {
            fill(&mut room.ceiling_texture, &defaults.ceiling_texture);
        }
        room
    }
}
