//! Projecting and clipping sprites.
//!
//! A sprite is clipped by the drawsegs in front of it, and not by the z-buffer. Doom's artists drew feet a few texels
//! below the floor, and a depth test would cut them off.

use std::ops::Range;

use glam::Vec2;

use crate::map::{LEVEL, MapSector, SpriteView, WallNumber};
use crate::math::{Fixed, Point, overlap, round_to_pixel, to_f32};
use crate::palette::Opacity;
use crate::sector::frame::SectorFrame;
use crate::sector::light::SectorLight;
use crate::sector::pieces::{ColumnWindows, DrawSeg, Pieces};

/// A sprite may be drawn over a slanting wall that is up to this many sprite radii nearer than the sprite.
const OVERHANG: f32 = 2.0;

/// A thing that has been projected into the strip. Doom's name is `vissprite_t`.
pub struct VisSprite {
    /// The index of the thing.
    pub thing: usize,
    /// The picture that faces the eye.
    pub view: SpriteView,
    pub depth: f32,
    /// The screen x of the picture's left edge, in pixels.
    pub left: f32,
    pub columns: Range<usize>,
    /// Texels per map unit.
    pub density: f32,
    /// The world height of the thing's feet.
    feet: f32,
    /// The world height of the picture's top edge.
    pub top: f32,
    pub light: SectorLight,
    pub opacity: Opacity,
}

/// The memory for the rows that one sprite may use in each of its columns.
#[derive(Default)]
pub struct SpriteWindows {
    tops: Vec<u16>,
    bottoms: Vec<u16>,
}

/// Finds the sprites between the outermost rays of some `columns`, as far as their farthest wall. They are sorted from
/// far to near.
pub fn find_sprites(
    frame: &SectorFrame,
    pieces: &mut Pieces,
    columns: Range<usize>,
    sprites: &mut Vec<VisSprite>,
) {
    /// No sprite is looked for beyond this depth.
    const MIN_INV_DEPTH: f32 = 1e-5;
    let map = frame.map;
    let view = frame.view;
    sprites.clear();
    if map.things.is_empty() {
        return;
    }
    let overhang = OVERHANG * map.max_sprite_radius;
    let closing = pieces.closing_inv_depths(frame, columns.clone());
    let farthest_wall = closing.iter().copied().fold(MIN_INV_DEPTH.recip(), f32::min);
    let deepest = farthest_wall.max(MIN_INV_DEPTH).recip() + overhang;

    // The rays cover a triangle of the plan, with one corner at the eye. This is the box around it.
    let left = view.column_ray(columns.start).truncate() * deepest;
    let right = view.column_ray(columns.end).truncate() * deepest;
    let on_lattice = |offset: Vec2| Point::nearest(view.eye.truncate() + offset).on_lattice();
    let min = on_lattice(left.min(right).min(Vec2::ZERO) - map.max_sprite_radius);
    let max = on_lattice(left.max(right).max(Vec2::ZERO) + map.max_sprite_radius);

    for thing in map.things_within([min, max]) {
        let Some(sprite) = VisSprite::project(frame, thing, SectorLight::FULL, &columns) else { continue };
        let nearest_inv_depth = (sprite.depth - overhang).max(0.0).recip();
        let closing = pieces.closing_inv_depths(frame, sprite.columns.clone());
        if closing.iter().any(|&wall| wall <= nearest_inv_depth) {
            sprites.push(sprite);
        }
    }
    sort_far_to_near(sprites);
}

pub fn sort_far_to_near(sprites: &mut [VisSprite]) {
    sprites.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(a.thing.cmp(&b.thing)));
}

impl VisSprite {
    /// `None` if thing number `index` covers none of the `strip`'s columns. If it is in no sector, it has this `light`.
    pub fn project(
        frame: &SectorFrame,
        index: usize,
        mut light: SectorLight,
        strip: &Range<usize>,
    ) -> Option<Self> {
        /// Anything nearer would fill the screen with a few texels.
        const NEAR_PLANE: f32 = 4.0;
        let map = frame.map;
        let camera = frame.view;
        let thing = &map.things[index];
        let feet = thing.feet(map);
        let offset = thing.position.to_vec2().extend(feet) - camera.eye;
        let depth = offset.dot(camera.forward);
        let across = offset.dot(camera.right);
        let screen_x = |across: f32| camera.centre.x + across * camera.focal.x / depth;
        if depth < NEAR_PLANE.min(map.max_sprite_radius)
            || screen_x(across + map.max_sprite_radius) < strip.start as f32
            || screen_x(across - map.max_sprite_radius) > strip.end as f32
        {
            return None;
        }
        // A subview shows only what is beyond the wall that it starts at.
        if frame.rays.entry.is_some_and(|entry| !is_behind_line(frame, entry.id, index)) {
            return None;
        }

        let view = thing.view_from(map, Point::nearest(camera.eye.truncate()));
        let density = thing.density(map, view);
        let (texture, _) = frame.texture(view.texture);
        let left_edge = across - f32::from(view.left) / density;
        let left = screen_x(left_edge);
        let right = screen_x(left_edge + texture.width as f32 / density);
        let columns = overlap(&(round_to_pixel(left).into()..round_to_pixel(right).into()), strip);
        if columns.is_empty() {
            return None;
        }

        // In a scene with no sectors the camera can pitch, so measure the height along its own up axis.
        let top = feet + (offset.dot(camera.up) - offset.z) + f32::from(view.top) / density;
        if let Some(sector) = thing.sector {
            let middle = thing.position.to_vec2().extend(feet.midpoint(top));
            light = SectorLight::at(map, &map.sectors[sector], middle);
        }
        if thing.is_bright || thing.current_frame(map).bright {
            light = light.bright();
        }
        let opacity = thing.opacity.with_soft_alpha(texture.has_soft_alpha);
        Some(Self { thing: index, view, depth, left, columns, density, feet, top, light, opacity })
    }

    /// Whether the sprite is behind a wall in column `x`.
    ///
    /// A sprite is parallel to the screen, so its edge can intersect a slanting wall beside it. So if the two are close
    /// in depth, the sprite is behind only if its origin is behind the wall's line.
    #[inline]
    pub fn is_behind(&self, frame: &SectorFrame, drawseg: &DrawSeg, x: usize) -> bool {
        let wall_depth = drawseg.setup.inv_depth_at(frame.view, x).recip();
        let gap = self.depth - wall_depth;
        let is_far_behind = gap > 0.99 * OVERHANG * frame.map.max_sprite_radius;
        gap > 0.0 && (is_far_behind || is_behind_line(frame, drawseg.wall, self.thing))
    }

    /// Whether the sprite is behind a wall in any of some `columns`. A wall is nearest at one end or the other.
    #[inline]
    pub fn is_ever_behind(&self, frame: &SectorFrame, drawseg: &DrawSeg, columns: &Range<usize>) -> bool {
        !columns.is_empty()
            && (self.is_behind(frame, drawseg, columns.start)
                || self.is_behind(frame, drawseg, columns.end - 1))
    }

    /// Whether the sprite is in front of a wall in any of some `columns`.
    #[inline]
    pub fn is_ever_in_front(&self, frame: &SectorFrame, drawseg: &DrawSeg, columns: &Range<usize>) -> bool {
        let is_in_front = |x: usize| !self.is_behind(frame, drawseg, x);
        !columns.is_empty() && (is_in_front(columns.start) || is_in_front(columns.end - 1))
    }

    /// The rows of each of the sprite's columns that are within the windows of the walls in front of it.
    pub fn clip<'a>(
        &self,
        frame: &SectorFrame,
        pieces: &Pieces,
        memory: &'a mut SpriteWindows,
    ) -> ColumnWindows<'a> {
        const SPARE_COLUMNS: usize = 16;
        let SpriteWindows { tops, bottoms } = memory;
        let rows = self.rows_in_zone(frame);
        tops.clear();
        tops.resize(self.columns.len() + SPARE_COLUMNS, rows.start as u16);
        bottoms.clear();
        bottoms.resize(self.columns.len() + SPARE_COLUMNS, rows.end as u16);
        if let Some(limits) = frame.near_limits.get(self.columns.clone()) {
            for (bottom, &limit) in bottoms.iter_mut().zip(limits) {
                if self.depth.recip() > limit {
                    *bottom = 0;
                }
            }
        }

        for drawseg in &pieces.drawsegs {
            let columns = overlap(&self.columns, &drawseg.window.columns);
            if !self.is_ever_behind(frame, drawseg, &columns) {
                continue;
            }
            let (front, back) = drawseg.sectors.sectors(frame.map);
            let back = back.unwrap_or(front);
            let clips_top = self.is_clipped_by_ceiling(&front, &back, frame.view.eye.z);
            let clips_bottom = self.is_clipped_by_floor(&front, &back, frame.view.eye.z);
            for x in columns {
                if !self.is_behind(frame, drawseg, x) {
                    continue;
                }
                let index = x - self.columns.start;
                let window = pieces.rows_at(&drawseg.window, x);
                if clips_top || window.is_empty() {
                    tops[index] = tops[index].max(window.start as u16);
                }
                if clips_bottom || window.is_empty() {
                    bottoms[index] = bottoms[index].min(window.end as u16);
                }
            }
        }
        ColumnWindows { columns: self.columns.clone(), tops, bottoms }
    }

    /// A floor's edge clips a sprite only if it is a drop with the sprite's feet below it, or a step up above the eye.
    /// The edge of a slope always clips, since it may be a crest.
    fn is_clipped_by_floor(&self, front: &MapSector, back: &MapSector, eye_height: f32) -> bool {
        if front.floor_slope != LEVEL || back.floor_slope != LEVEL {
            true
        } else if to_f32(front.floor) > to_f32(back.floor) {
            self.feet < to_f32(front.floor)
        } else {
            to_f32(back.floor) > eye_height
        }
    }

    /// The rule for floors, upside down.
    fn is_clipped_by_ceiling(&self, front: &MapSector, back: &MapSector, eye_height: f32) -> bool {
        if front.ceiling_slope != LEVEL || back.ceiling_slope != LEVEL {
            true
        } else if to_f32(front.ceiling) < to_f32(back.ceiling) {
            self.top > to_f32(front.ceiling)
        } else {
            to_f32(back.ceiling) < eye_height
        }
    }

    /// The rows that no fake floor or fake ceiling of the sprite's own sector hides.
    fn rows_in_zone(&self, frame: &SectorFrame) -> Range<usize> {
        let view = frame.view;
        let mut rows = 0..view.height;
        let Some(zone) = frame.zone else { return rows };
        let Some(sector) = frame.map.things[self.thing].sector else { return rows };
        let real = &frame.map.sectors[sector];
        let drawn = frame.map.as_drawn(sector, zone);
        let row_of = |height: Fixed| {
            let y = view.centre.y + (view.eye.z - to_f32(height)) * view.focal.y / self.depth;
            usize::from(round_to_pixel(y))
        };
        if drawn.ceiling < real.ceiling {
            rows.start = row_of(drawn.ceiling);
        }
        if drawn.floor > real.floor {
            rows.end = rows.end.min(row_of(drawn.floor));
        }
        rows
    }
}

/// Whether the origin of thing number `thing` is behind a wall's line.
fn is_behind_line(frame: &SectorFrame, wall: WallNumber, thing: usize) -> bool {
    let [left, right] = frame.map.regions.ends(wall);
    let origin = frame.map.things[thing].position.on_lattice();
    (right - left).perp_dot(origin - left) >= 0
}
