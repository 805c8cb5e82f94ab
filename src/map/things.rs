//! Things: the sprites of a map, their pictures, and a grid for finding them by position.

use glam::I64Vec2;

use super::{Map, MapData, TextureId};
use crate::math::{Angle, Point, set_bits};
use crate::palette::{Opacity, Texture};

/// A thing as seen from one of eight directions.
#[derive(Clone, Copy, Debug)]
pub struct SpriteView {
    pub texture: TextureId,
    /// Texels from the picture's left edge to the thing.
    pub left: i16,
    /// Texels from the thing's feet up to the picture's top edge.
    pub top: i16,
    pub mirrored: bool,
}

#[derive(Clone, Debug)]
pub struct SpriteFrame {
    /// From the front, then round counter-clockwise.
    pub views: [SpriteView; 8],
    /// Whether it is drawn at full brightness, whatever the sector's light.
    pub bright: bool,
}

/// A sprite placed in the map: a flat picture that always faces the screen (a billboard).
#[derive(Clone, Copy, Debug)]
pub struct Thing {
    /// Change this and `is_visible` only through [`Map::set_thing`], which keeps the grid up to date.
    pub position: Point,
    /// `None` outside the map.
    pub sector: Option<usize>,
    /// The height of its feet above the floor, or above the ceiling if it `hangs`. So a lift carries it.
    pub elevation: f32,
    pub hangs: bool,
    pub facing: Angle,
    /// An index into the map's sprite sheets, and a frame of that sheet. The frame wraps round.
    pub sheet: usize,
    pub frame: usize,
    /// Infinite if it is not animated.
    pub tics_per_frame: f64,
    pub scale: f32,
    /// Its collision radius. It is zero if bodies can pass through it.
    pub radius: f32,
    pub opacity: Opacity,
    pub is_bright: bool,
    pub is_visible: bool,
    /// Whether it has ever moved, and so may have moved into a body.
    pub has_moved: bool,
}

impl Thing {
    pub fn new(sheet: usize, position: Point) -> Self {
        Self {
            position,
            sector: None,
            elevation: 0.0,
            hangs: false,
            facing: Angle::ZERO,
            sheet,
            frame: 0,
            tics_per_frame: f64::INFINITY,
            scale: 1.0,
            radius: 0.0,
            opacity: Opacity::OPAQUE,
            is_bright: false,
            is_visible: true,
            has_moved: false,
        }
    }

    /// The world height of its feet.
    #[inline]
    pub fn feet(&self, map: &Map) -> f32 {
        let sector = self.sector.map(|sector| &map.sectors[sector]);
        let plane = sector.map(|own| if self.hangs { own.ceiling_plane() } else { own.floor_plane() });
        self.elevation + plane.map_or(0.0, |plane| map.height_at(plane, self.position.to_dvec2()) as f32)
    }

    #[inline]
    pub fn current_frame<'a>(&self, map: &'a Map) -> &'a SpriteFrame {
        let frames = &map.sheets[self.sheet];
        &frames[self.frame % frames.len()]
    }

    /// The picture that an eye at `from` sees.
    #[inline]
    pub fn view_from(&self, map: &Map, from: Point) -> SpriteView {
        // Each of the eight views covers 45°, and the first is centred on the thing's front.
        let turned = from.bearing_to(self.position) - self.facing;
        self.current_frame(map).views[((turned + Angle::from_degrees(202.5)).to_bits() >> 29) as usize]
    }

    /// The texels per map unit of one of its pictures.
    #[inline]
    pub fn density(&self, map: &Map, view: SpriteView) -> f32 {
        map.densities[view.texture as usize] / self.scale
    }

    /// From its feet to the top edge of its picture, in map units.
    pub fn height(&self, map: &Map) -> f32 {
        let view = map.sheets[self.sheet][0].views[0];
        f32::from(view.top) / self.density(map, view)
    }
}

impl MapData {
    /// Adds a sprite sheet, and returns its index. `tiles` has a texture for each of 1 or 8 `rotations` of each frame.
    pub fn add_sheet(&mut self, tiles: &[TextureId], rotations: usize) -> usize {
        let view = |texture: TextureId| {
            let Texture { width, height, .. } = self.textures[texture as usize];
            SpriteView { texture, left: width as i16 / 2, top: height as i16, mirrored: false }
        };
        let frame = |tiles: &[TextureId]| SpriteFrame {
            views: std::array::from_fn(|rotation| view(tiles[rotation % rotations])),
            bright: false,
        };
        self.sheets.push(tiles.chunks(rotations).map(frame).collect());
        self.sheets.len() - 1
    }
}

impl Map {
    /// Replaces a thing, or adds one if `index` is the next. Its sector must be set already.
    pub fn set_thing(&mut self, index: usize, thing: Thing) {
        // A thing outside the rooms is not drawn, unless the map has none.
        let is_shown = thing.is_visible && (thing.sector.is_some() || self.sectors.is_empty());
        self.thing_grid.set(index, is_shown.then(|| thing.position.on_lattice()));
        let before = self.things.get(index).map(|before| (before.sheet, before.scale, before.is_visible));
        if thing.is_visible && before != Some((thing.sheet, thing.scale, true)) {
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
            let (left, width) = (f32::from(view.left), self.textures[view.texture as usize].width as f32);
            left.abs().max((width - left).abs()) / self.densities[view.texture as usize]
        };
        self.sheets[sheet].iter().flat_map(|frame| &frame.views).map(radius).fold(0.0, f32::max)
    }

    /// The indices of the shown things within a box on the lattice. It may include other shown things too.
    pub fn things_within(&self, [min, max]: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
        let grid = &self.thing_grid;
        let (first, last) = (grid.cell_of(min), grid.cell_of(max));
        let columns = u64::MAX << first.x & u64::MAX >> (63 - last.x);
        let cells = (first.y..=last.y).flat_map(move |row| {
            set_bits(grid.occupied[row as usize] & columns).map(move |x| (row * grid.size.x) as usize + x)
        });
        let list =
            |cell: usize| std::iter::successors(grid.firsts[cell], |&thing| grid.links[thing as usize].next);
        cells.flat_map(list).map(|thing| thing as usize)
    }
}

/// A uniform grid of at most 64 by 64 cells, in which a thing can be added, moved or removed in constant time.
#[derive(Clone, Debug)]
pub struct ThingGrid {
    origin: I64Vec2,
    /// A cell is `1 << shift` lattice steps wide.
    shift: u32,
    size: I64Vec2,
    /// The first thing of each cell's list.
    firsts: Vec<Option<u32>>,
    /// For each row, a bit for each cell that is not empty.
    occupied: Vec<u64>,
    /// One for each thing.
    links: Vec<Link>,
}

/// A thing's cell, and its neighbours in that cell's doubly linked list.
#[derive(Clone, Copy, Debug, Default)]
struct Link {
    cell: Option<u32>,
    previous: Option<u32>,
    next: Option<u32>,
}

impl ThingGrid {
    /// A grid over a box on the lattice. A point outside the box belongs to the nearest cell.
    pub fn new([origin, max]: [I64Vec2; 2]) -> Self {
        let extent = (max - origin).max(I64Vec2::ZERO);
        let shift = (14..32).find(|&shift| extent.max_element() >> shift < 64).unwrap_or(32);
        let size: I64Vec2 = (extent >> shift) + 1;
        let (firsts, occupied) = (vec![None; size.element_product() as usize], vec![0; size.y as usize]);
        Self { origin, shift, size, firsts, occupied, links: Vec::new() }
    }

    fn cell_of(&self, point: I64Vec2) -> I64Vec2 {
        ((point - self.origin) >> self.shift).clamp(I64Vec2::ZERO, self.size - 1)
    }

    /// Moves a thing to the cell of `point`, or with `None` takes it out of the grid.
    fn set(&mut self, thing: usize, point: Option<I64Vec2>) {
        self.links.resize(self.links.len().max(thing + 1), Link::default());
        let new = point.map(|point| self.cell_of(point)).map(|cell| (cell.y * self.size.x + cell.x) as u32);
        let Link { cell: old, previous, next } = self.links[thing];
        if new == old {
            return;
        }
        if let Some(cell) = old {
            *previous.map_or(&mut self.firsts[cell as usize], |other| &mut self.links[other as usize].next) =
                next;
            next.into_iter().for_each(|other| self.links[other as usize].previous = previous);
        }
        let next = new.and_then(|cell| self.firsts[cell as usize].replace(thing as u32));
        next.into_iter().for_each(|other| self.links[other as usize].previous = Some(thing as u32));
        self.links[thing] = Link { cell: new, previous: None, next };
        for cell in [old, new].into_iter().flatten().map(|cell| cell as usize) {
            let (row, column) =
                (&mut self.occupied[cell / self.size.x as usize], cell % self.size.x as usize);
            *row = *row & !(1 << column) | u64::from(self.firsts[cell].is_some()) << column;
        }
    }
}
