//! Adding, changing and removing sprites, which are stored as the map's things.

use glam::Vec2;

use crate::frame::{Picture, SizeError};
use crate::map::Thing;
use crate::math::{Angle, Point, clamp_or};
use crate::palette::Opacity;
use crate::scene::ids::{SheetId, SpriteId};
use crate::scene::script::TICS_PER_SECOND;
use crate::scene::sprite::Sprite;
use crate::scene::world::Scene;

impl Scene {
    /// Cuts a picture into a sprite sheet. It has a column for each of `frames`, and a row for each of 1 or 8 `rotations`.
    ///
    /// The top row shows the sprite from its front. Each next row shows it from 45° further counter-clockwise round
    /// it, so in the third row it faces the left of the picture. Each pixel is blended by its alpha.
    ///
    /// # Errors
    /// If `rotations` is not 1 or 8, or the picture does not divide evenly, or there would be over 4,096 parts.
    pub fn add_sheet(
        &mut self,
        picture: &Picture,
        frames: usize,
        rotations: usize,
    ) -> Result<SheetId, SizeError> {
        if !matches!(rotations, 1 | 8) {
            return Err(SizeError(format!("a sprite sheet has 1 or 8 rotations, not {rotations}")));
        }
        let texture = picture.to_texture();
        let tiles = texture.tiles(frames, rotations).map_err(SizeError)?;
        self.has_had_colour |= texture.has_glow;
        let textures: Vec<_> = tiles.into_iter().map(|tile| self.map.add_texture(tile, 1.0)).collect();
        let sheet = self.map.add_sheet(&textures, rotations);
        self.update_colormaps(None);
        Ok(SheetId(sheet))
    }

    /// Places a sprite. Any number of sprites can share one sheet.
    pub fn add_sprite(&mut self, sprite: Sprite) -> SpriteId {
        let (slot, index) = self.sprite_slots.insert();
        let hidden = Thing { is_visible: false, has_moved: true, ..Thing::new(0, Point::default()) };
        self.map.set_thing(index, hidden);
        self.store_sprite(index, sprite);
        SpriteId(slot)
    }

    /// A copy of a sprite. `None` if the id is stale.
    pub fn sprite(&self, id: SpriteId) -> Option<Sprite> {
        Some(self.sprite_at(self.sprite_slots.index(id.0)?))
    }

    /// Moves, turns or otherwise changes a sprite. Returns what `edit` returns, or `None` if the id is stale.
    #[doc(alias = "set_sprite", alias = "sprite_mut")]
    pub fn edit_sprite<T>(&mut self, id: SpriteId, edit: impl FnOnce(&mut Sprite) -> T) -> Option<T> {
        let index = self.sprite_slots.index(id.0)?;
        let mut sprite = self.sprite_at(index);
        let result = edit(&mut sprite);
        self.store_sprite(index, sprite);
        Some(result)
    }

    /// Removes a sprite, and returns it. `None` if the id is stale. Its sheet stays in the scene.
    pub fn remove_sprite(&mut self, id: SpriteId) -> Option<Sprite> {
        let index = self.sprite_slots.remove(id.0)?;
        let sprite = self.sprite_at(index);
        self.names.sprites.retain(|_, named| *named != id);
        self.bodies.shown_by_sprites.remove(index);
        self.script.riding_sprites.remove(index);
        self.store_sprite(index, Sprite { visible: false, ..sprite });
        Some(sprite)
    }

    /// All sprites, including those of the scene's text and the things of a WAD.
    pub fn sprites(&self) -> impl Iterator<Item = SpriteId> + use<> {
        self.sprite_slots.all().map(SpriteId)
    }

    /// The id of thing number `index`.
    pub(crate) fn sprite_id(&self, index: usize) -> SpriteId {
        SpriteId(self.sprite_slots.slot_at(index))
    }

    fn sprite_at(&self, index: usize) -> Sprite {
        let map = &self.map;
        let thing = &map.things[index];
        Sprite {
            sheet: SheetId(thing.sheet),
            position: thing.position.to_vec2().extend(thing.feet(map)).into(),
            yaw: thing.facing.to_degrees(),
            frame: thing.frame,
            frames_per_second: (f64::from(TICS_PER_SECOND) / thing.tics_per_frame) as f32,
            scale: thing.scale,
            radius: thing.radius,
            bright: thing.is_bright,
            visible: thing.is_visible,
            opacity: thing.opacity.share(),
            additive: thing.opacity.is_additive(),
            viewmodel: thing.is_viewmodel,
        }
    }

    fn store_sprite(&mut self, index: usize, sprite: Sprite) {
        let old = self.sprite_at(index);
        let map = &mut self.map;
        let mut thing = map.things[index];

        let coordinate =
            |axis: usize| clamp_or(sprite.position[axis], -32_767.0..=32_767.0, old.position[axis]);
        let place = Vec2::new(coordinate(0), coordinate(1));
        let has_moved = place != Vec2::from_slice(&old.position);
        if has_moved || sprite.viewmodel {
            self.script.riding_sprites.remove(index);
        }
        if has_moved || sprite.viewmodel || thing.sector.is_none() {
            thing.position = Point::nearest(place);
            thing.sector = if sprite.viewmodel { None } else { map.floor_at(thing.position) };
            thing.has_moved = true;
        }
        let feet_on_floor = Thing { elevation: 0.0, ..thing }.feet(map);
        thing.elevation = coordinate(2) - feet_on_floor;

        let frames_per_second = clamp_or(sprite.frames_per_second, 0.0..=1000.0, old.frames_per_second);
        thing.tics_per_frame = f64::from(TICS_PER_SECOND) / f64::from(frames_per_second.abs());
        thing.facing = Angle::from_degrees(if sprite.yaw.is_finite() { sprite.yaw } else { old.yaw });
        thing.scale = clamp_or(sprite.scale, 1.0 / 64.0..=64.0, old.scale);
        thing.radius = clamp_or(sprite.radius, 0.0..=1024.0, old.radius);
        let share = clamp_or(sprite.opacity, 0.0..=1.0, old.opacity);
        thing.opacity = Opacity::new(share).with_additive(sprite.additive);
        thing.sheet = sprite.sheet.0;
        thing.frame = sprite.frame;
        thing.is_bright = sprite.bright;
        thing.is_visible = sprite.visible && thing.sheet < map.sheets.len();
        thing.is_viewmodel = sprite.viewmodel;
        map.set_thing(index, thing);

        if thing.is_visible && thing.is_viewmodel {
            self.viewmodel_sprites.insert(index);
        } else {
            self.viewmodel_sprites.remove(&index);
        }
    }
}
