//! Sprites, as a program sees them. They are stored as the map's things.

use glam::Vec3;

use super::Scene;
use super::script::TICS_PER_SECOND;
use super::slots::Slot;
use crate::frame::{Picture, SizeError};
use crate::map::Thing;
use crate::math::{Angle, Point, clamp_or};
use crate::palette::Opacity;

/// A handle to a sprite sheet in one [`Scene`]. It comes from [`Scene::add_sheet`], or from another [`Sprite`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SheetId(usize);

/// A handle to a sprite in one [`Scene`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SpriteId(pub(crate) Slot);

/// A flat picture that always faces the screen, such as a monster or a pickup.
///
/// ```
/// use finesine::{Picture, Sprite};
///
/// let mut scene = finesine::load::built_in();
/// let picture = Picture::from_fn(32, 16, |[x, _]| if x < 16 { [255, 0, 0, 255] } else { [0, 0, 255, 255] })?;
/// let sheet = scene.add_sheet(&picture, 2, 1)?;
/// let id = scene.add_sprite(Sprite::new(sheet, [0.0, -200.0, 0.0]));
///
/// scene.edit_sprite(id, |sprite| sprite.frame = 1);
/// assert_eq!(scene.remove_sprite(id).map(|sprite| sprite.frame), Some(1));
/// assert_eq!(scene.sprite(id), None);
/// # Ok::<(), finesine::SizeError>(())
/// ```
///
/// The scene clamps a number that is out of range. One that is NaN keeps its old value, or at first its default.
#[doc(alias = "billboard", alias = "thing", alias = "monster")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The pictures that it shows.
    pub sheet: SheetId,
    /// The middle of its bottom edge, in world space, within ±32,767. It keeps its height above a floor that moves.
    /// In a scene that has rooms, it is drawn only inside them.
    pub position: [f32; 3],
    /// The direction that it faces, in degrees counter-clockwise from east. This chooses among eight rotations.
    pub yaw: f32,
    /// Which of the sheet's frames it shows. Larger numbers wrap round.
    pub frame: usize,
    /// How fast `frame` counts up by itself as the scene's time passes, from 0 to 1,000.
    #[doc(alias = "fps", alias = "animation")]
    pub frames_per_second: f32,
    /// Its size, from 1/64 to 64. At 1, a pixel of a sheet from [`Scene::add_sheet`] is one world unit.
    pub scale: f32,
    /// The radius of the cylinder that walkers and bodies collide with, up to 1,024. The cylinder is as tall as the
    /// picture. At 0 they pass through. A sprite that shows a [`Body`](crate::play::Body) has that body's cylinder.
    #[doc(alias = "solid")]
    pub radius: f32,
    /// Whether it is always at full brightness, as a flame is.
    #[doc(alias = "fullbright", alias = "unlit", alias = "emissive")]
    pub bright: bool,
    /// Whether it is drawn. Nothing hits a hidden sprite.
    pub visible: bool,
    /// Its share of the colour of its pixels, from 0 to 1. It is drawn in steps of a sixteenth.
    #[doc(alias = "alpha", alias = "translucent", alias = "transparent")]
    pub opacity: f32,
}

impl Sprite {
    /// A visible sprite at scale 1, which faces east, is not animated and is not solid.
    pub fn new(sheet: SheetId, position: [f32; 3]) -> Self {
        let (yaw, frame, frames_per_second, radius, bright) = Default::default();
        Self {
            sheet,
            position,
            yaw,
            frame,
            frames_per_second,
            scale: 1.0,
            radius,
            bright,
            visible: true,
            opacity: 1.0,
        }
    }
}

impl Scene {
    /// Cuts a picture into a sprite sheet. It has a column for each of `frames`, and a row for each of 1 or 8 `rotations`.
    ///
    /// The top row shows the sprite from its front. Each next row shows it from 45° further counter-clockwise round
    /// it, so in the third row it faces the left of the picture. A pixel with an alpha under 128 is a hole.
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
        let (tiles, map) =
            (picture.to_texture().tiles(frames, rotations).map_err(SizeError)?, self.map_or_empty_mut());
        let tiles = Vec::from_iter(tiles.into_iter().map(|tile| map.add_texture(tile, 1.0)));
        let sheet = map.add_sheet(&tiles, rotations);
        self.update_colormaps(None);
        Ok(SheetId(sheet))
    }

    /// Places a sprite. Any number of sprites can share one sheet.
    pub fn add_sprite(&mut self, sprite: Sprite) -> SpriteId {
        let (slot, index) = self.sprite_slots.insert();
        let hidden = Thing { is_visible: false, has_moved: true, ..Thing::new(0, Point::default()) };
        self.map_or_empty_mut().set_thing(index, hidden);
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
        self.bodies.shown_by_sprites.remove(&index);
        self.stop_carrying(index);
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
        let map = self.map_or_empty();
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
        }
    }

    fn store_sprite(&mut self, index: usize, sprite: Sprite) {
        let old = self.sprite_at(index);
        let [x, y, z] =
            [0, 1, 2].map(|axis| clamp_or(sprite.position[axis], -32_767.0..=32_767.0, old.position[axis]));
        let has_moved = [x, y] != old.position[..2];
        if has_moved {
            self.stop_carrying(index);
        }
        let map = self.map_or_empty_mut();
        let mut thing = map.things[index];
        if has_moved || thing.sector.is_none() {
            thing.position = Point::nearest(Vec3::new(x, y, z).truncate());
            (thing.sector, thing.has_moved) = (map.floor_at(thing.position), true);
        }
        thing.elevation = z - Thing { elevation: 0.0, ..thing }.feet(map);
        thing.facing = Angle::from_degrees(if sprite.yaw.is_finite() { sprite.yaw } else { old.yaw });
        let frames_per_second = clamp_or(sprite.frames_per_second, 0.0..=1000.0, old.frames_per_second);
        thing.tics_per_frame = f64::from(TICS_PER_SECOND) / f64::from(frames_per_second.abs());
        thing.scale = clamp_or(sprite.scale, 1.0 / 64.0..=64.0, old.scale);
        thing.radius = clamp_or(sprite.radius, 0.0..=1024.0, old.radius);
        thing.opacity = Opacity::new(clamp_or(sprite.opacity, 0.0..=1.0, old.opacity));
        (thing.sheet, thing.frame, thing.is_bright) = (sprite.sheet.0, sprite.frame, sprite.bright);
        thing.is_visible = sprite.visible && thing.sheet < map.sheets.len();
        map.set_thing(index, thing);
    }

    /// Frees a thing from the polyobject that carries it, if any.
    fn stop_carrying(&mut self, index: usize) {
        let map = self.map_or_empty_mut();
        if std::mem::take(&mut map.things[index].is_carried) {
            for polyobject in &mut map.polyobjects {
                polyobject.things.retain(|carried| carried.0 != index);
            }
        }
    }
}
