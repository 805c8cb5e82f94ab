//! Placing things in a map, and finding how they look from there.

use glam::I64Vec2;

use crate::map::contents::MapData;
use crate::map::data::TextureIndex;
use crate::map::indexed::Map;
use crate::map::thing_grid::ThingGrid;
use crate::map::things::{SpriteFrame, SpriteView, Thing};
use crate::math::{Angle, Point};
use crate::palette::Texture;

impl Thing {
    /// The world height of the thing's feet.
    #[inline]
    pub fn feet(&self, map: &Map) -> f32 {
        let Some(sector) = self.sector else { return self.elevation };
        let sector = &map.sectors[sector];
        let plane = if self.hangs { sector.ceiling_plane() } else { sector.floor_plane() };
        self.elevation + map.height_at(plane, self.position.to_dvec2()) as f32
    }

    #[inline]
    pub fn current_frame<'a>(&self, map: &'a Map) -> &'a SpriteFrame {
        let frames = &map.sheets[self.sheet];
        &frames[self.frame % frames.len()]
    }

    /// The picture that an eye at `from` sees.
    #[inline]
    pub fn view_from(&self, map: &Map, from: Point) -> SpriteView {
        // An eye in front of the thing looks at it from 180° round. Each of the eight views covers 45°, and the first is
        // centred on the front. So the top three bits of the angle are the number of the view.
        let turned = from.bearing_to(self.position) - self.facing;
        let from_first_view = turned + Angle::from_degrees(180.0 + 45.0 / 2.0);
        let view = from_first_view.to_bits() >> (u32::BITS - 3);
        self.current_frame(map).views[view as usize]
    }

    /// The texels per map unit of one of the thing's pictures.
    #[inline]
    pub fn density(&self, map: &Map, view: SpriteView) -> f32 {
        map.densities[view.texture as usize] / self.scale
    }

    /// The distance from the thing's feet to the top edge of its picture, in map units.
    pub fn height(&self, map: &Map) -> f32 {
        let view = map.sheets[self.sheet][0].views[0];
        f32::from(view.top) / self.density(map, view)
    }
}

impl MapData {
    /// Adds a sprite sheet, and returns its index. `tiles` has a texture for each of 1 or 8 `rotations` of each frame.
    pub fn add_sheet(&mut self, tiles: &[TextureIndex], rotations: usize) -> usize {
        let view = |texture: TextureIndex| {
            let Texture { width, height, .. } = self.textures[texture as usize];
            SpriteView { texture, left: width as i16 / 2, top: height as i16, mirrored: false }
        };
        let frame = |tiles: &[TextureIndex]| SpriteFrame {
            views: std::array::from_fn(|rotation| view(tiles[rotation % rotations])),
            bright: false,
        };
        self.sheets.push(tiles.chunks(rotations).map(frame).collect());
        self.sheets.len() - 1
    }
}

impl Map {
    /// A grid that covers the map, and has nothing in it.
    pub fn empty_grid(&self) -> ThingGrid {
        self.thing_grid.emptied()
    }

    /// Replaces a thing, or adds one if `index` is the next. Its sector must be set already.
    pub fn set_thing(&mut self, index: usize, thing: Thing) {
        // A thing outside the sectors is not drawn, unless the map has none.
        let is_in_world = !thing.is_viewmodel && (thing.sector.is_some() || self.sectors.is_empty());
        let is_shown = thing.is_visible && is_in_world;
        let place_in_grid = if is_shown { Some(thing.position.on_lattice()) } else { None };
        self.thing_grid.set(index, place_in_grid);

        let was_measured = self.things.get(index).is_some_and(|before| {
            before.is_visible && before.sheet == thing.sheet && before.scale == thing.scale
        });
        if thing.is_visible && !was_measured {
            let radius = self.sheet_radius(thing.sheet) * thing.scale;
            self.max_sprite_radius = self.max_sprite_radius.max(radius);
        }
        self.max_thing_radius = self.max_thing_radius.max(thing.radius);

        match self.things.get_mut(index) {
            Some(stored) => *stored = thing,
            None => self.things.push(thing),
        }
    }

    /// The farthest that any picture of a sheet extends sideways from its thing, in map units.
    fn sheet_radius(&self, sheet: usize) -> f32 {
        let radius = |view: &SpriteView| {
            let left = f32::from(view.left);
            let right = self.textures[view.texture as usize].width as f32 - left;
            left.abs().max(right.abs()) / self.densities[view.texture as usize]
        };
        self.sheets[sheet].iter().flat_map(|frame| &frame.views).map(radius).fold(0.0, f32::max)
    }

    /// The indices of the shown things within a box on the lattice. It may include other shown things too.
    pub fn things_within(&self, [min, max]: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
        self.thing_grid.within(min, max)
    }
}
