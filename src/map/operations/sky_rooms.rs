//! Putting sky rooms into skies.

use crate::map::contents::MapData;
use crate::map::data::FlatTexture;
use crate::map::sky::{Sky, SkyRoom};

impl MapData {
    /// The index of a sky that shows a `room`, and inside that the picture of the sky with the index `picture`. It is added
    /// if it is new. `None` if there are too many skies, or there is no such picture.
    pub fn sky_with_room(&mut self, picture: u8, room: SkyRoom) -> Option<u8> {
        let wanted = Sky { room: Some(room), ..self.skies.get(usize::from(picture))?.clone() };
        let known = self.skies.iter().position(|sky| *sky == wanted);
        let index = u8::try_from(known.unwrap_or(self.skies.len())).ok()?;
        if known.is_none() {
            self.skies.push(wanted);
        }
        Some(index)
    }

    /// Opens the floor or the ceiling of a sector to a sky that shows a `room`. It fails as [`Self::sky_with_room`] does.
    pub fn show_sky_room(&mut self, sector: usize, is_floor: bool, room: SkyRoom) -> Option<()> {
        let sky = self.sky_with_room(self.sectors[sector].sky, room)?;
        let sector = &mut self.sectors[sector];
        if is_floor {
            sector.floor_flat = FlatTexture::Sky;
            sector.floor_sky = Some(sky);
        } else {
            // The floor keeps the sky that it has.
            if sector.floor_flat == FlatTexture::Sky {
                sector.floor_sky.get_or_insert(sector.sky);
            }
            sector.ceiling_flat = FlatTexture::Sky;
            sector.sky = sky;
        }
        Some(())
    }
}
