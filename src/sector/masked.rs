//! Sprites and see-through walls. They have holes, so they are drawn last, from far to near.
//!
//! A sprite is clipped by the drawsegs in front of it, and not by the z-buffer. Doom's artists drew feet a few texels
//! below the floor, and a depth test would cut them off.
//!
//! Doom's counterparts are `R_ProjectSprite`, `R_DrawSprite` and `R_RenderMaskedSegRange`.

use std::ops::Range;

use glam::Vec2;

use super::column::Column;
use super::drawseg::{DrawSeg, DrawSegs};
use super::frame::SectorFrame;
use super::mipmap::column_level;
use super::plain::set_up_column;
use super::setup::WallSetup;
use super::texturing::WallTexturing;
use crate::frame::Strip;
use crate::light::{DARKEST, PointLights, base_shade, channel_shades, column_shade, hue_of};
use crate::map::{LEVEL, SpriteView, WallId};
use crate::math::{Point, Rect, overlap, round_to_pixel, to_f32, union};
use crate::palette::{Hue, Opacity};
use crate::portal::WallPart;
use crate::probe::Source;

/// A sprite may be drawn over a slanting wall that is up to this many sprite radii nearer than the sprite.
const OVERHANG: f32 = 2.0;

/// A thing that has been projected into the strip. Doom's name is `vissprite_t`.
struct Sprite {
    thing: usize,
    view: SpriteView,
    depth: f32,
    /// The screen x of its left edge, in pixels.
    left: f32,
    columns: Range<usize>,
    /// Texels per map unit.
    density: f32,
    /// The world heights of its feet and of its picture's top edge.
    feet: f32,
    top: f32,
    base_shade: i32,
    tint: Hue,
}

/// A see-through wall.
struct MaskedWall {
    drawseg: usize,
    /// Where its columns start in [`Masked::is_drawn`].
    first_flag: usize,
}

#[derive(Default)]
pub struct Masked {
    sprites: Vec<Sprite>,
    /// In any one column, from far to near.
    walls: Vec<MaskedWall>,
    is_drawn: Vec<bool>,
    /// The rows that the current sprite may use in each of its columns.
    clip: Vec<Range<usize>>,
}

/// The state for drawing masked columns in one strip.
struct MaskedPass<'a, 'b, F> {
    frame: &'a SectorFrame<'a>,
    strip: &'a mut Strip<'b>,
    lights: PointLights<'a>,
    /// That of the sprite or the wall that is being drawn.
    opacity: Opacity,
    draw: F,
}

impl Masked {
    /// Finds what there is to draw. Returns a rectangle around all of that, and one around what is translucent.
    #[inline(never)]
    pub fn find(&mut self, frame: &SectorFrame, drawsegs: &mut DrawSegs, strip: &Strip) -> [Rect; 2] {
        self.find_walls(frame, drawsegs);
        self.find_sprites(frame, drawsegs, strip.columns.clone());
        let walls = self.walls.iter().map(|wall| &drawsegs.list[wall.drawseg]);
        let walls = walls.map(|own| (frame.map.lines[own.wall.line()].opacity, &own.window.columns));
        let sprites = self.sprites.iter().map(|own| (frame.map.things[own.thing].opacity, &own.columns));
        let mut both = [0..0, 0..0];
        for (opacity, columns) in walls.chain(sprites) {
            both = [
                union(&both[0], columns),
                union(&both[1], if opacity.is_opaque() { &(0..0) } else { columns }),
            ];
        }
        both.map(|columns| Rect { columns, rows: 0..strip.height })
    }

    /// `draw` is the plain or the tuned kernel. It takes a column, the 1 / depth to store for it, and its opacity and the
    /// hue of its light.
    #[inline(never)]
    pub fn draw_masked(
        &mut self,
        frame: &SectorFrame,
        drawsegs: &mut DrawSegs,
        strip: &mut Strip,
        draw: impl FnMut(&mut Strip, Column, f32, (Opacity, Hue)),
    ) {
        let mut pass =
            MaskedPass { frame, lights: frame.lights_in(strip), strip, opacity: Opacity::OPAQUE, draw };
        for sprite in &self.sprites {
            for wall in &self.walls {
                let drawseg = &drawsegs.list[wall.drawseg];
                let behind = overlap(&sprite.columns, &drawseg.window.columns)
                    .filter(|&x| !is_in_front(frame, drawseg, sprite, x));
                pass.draw_wall(drawsegs, drawseg, behind, &mut self.is_drawn[wall.first_flag..]);
            }
            clip(frame, drawsegs, sprite, &mut self.clip);
            let closing = drawsegs.closing_inv_depths(frame, sprite.columns.clone());
            pass.draw_sprite(sprite, &self.clip, closing);
        }
        for wall in &self.walls {
            let drawseg = &drawsegs.list[wall.drawseg];
            let columns = drawseg.window.columns.clone();
            pass.draw_wall(drawsegs, drawseg, columns, &mut self.is_drawn[wall.first_flag..]);
        }
    }

    fn find_walls(&mut self, frame: &SectorFrame, drawsegs: &DrawSegs) {
        self.walls.clear();
        self.is_drawn.clear();
        for (index, DrawSeg { wall, sectors, window, .. }) in drawsegs.list.iter().enumerate().rev() {
            if sectors.back.is_some() && frame.map.side(*wall).is_some_and(|side| side.middle.is_some()) {
                self.walls.push(MaskedWall { drawseg: index, first_flag: self.is_drawn.len() });
                self.is_drawn.resize(self.is_drawn.len() + window.columns.len(), false);
            }
        }
    }

    /// Finds the sprites between the strip's outermost rays, as far as its farthest wall, and sorts them from far to near.
    fn find_sprites(&mut self, frame: &SectorFrame, drawsegs: &mut DrawSegs, columns: Range<usize>) {
        let (map, view) = (frame.map, frame.view);
        self.sprites.clear();
        if map.things.is_empty() {
            return;
        }
        let closing = drawsegs.closing_inv_depths(frame, columns.clone());
        let least_inv_depth = closing.iter().copied().fold(1e-5f32.recip(), f32::min);
        let deepest = least_inv_depth.max(1e-5).recip() + OVERHANG * map.max_sprite_radius;
        let corner = |x| view.column_ray(x).truncate() * deepest;
        let (left, right) = (corner(columns.start), corner(columns.end));
        let on_lattice = |offset: Vec2| Point::nearest(view.eye.truncate() + offset).on_lattice();
        let min = on_lattice(left.min(right).min(Vec2::ZERO) - map.max_sprite_radius);
        let max = on_lattice(left.max(right).max(Vec2::ZERO) + map.max_sprite_radius);
        for thing in map.things_within([min, max]) {
            let Some(sprite) = Sprite::project(frame, thing, &columns) else { continue };
            let nearest_inv_depth = (sprite.depth - OVERHANG * map.max_sprite_radius).max(0.0).recip();
            let closing = drawsegs.closing_inv_depths(frame, sprite.columns.clone());
            if closing.iter().any(|&wall| wall <= nearest_inv_depth) {
                self.sprites.push(sprite);
            }
        }
        self.sprites.sort_unstable_by(|a, b| b.depth.total_cmp(&a.depth).then(a.thing.cmp(&b.thing)));
    }
}

impl Sprite {
    fn project(frame: &SectorFrame, index: usize, strip: &Range<usize>) -> Option<Self> {
        /// Anything nearer would fill the screen with a few texels.
        const NEAR_PLANE: f32 = 4.0;
        let (map, camera, thing) = (frame.map, frame.view, &frame.map.things[index]);
        let feet = thing.feet(map);
        let offset = thing.position.to_vec2().extend(feet) - camera.eye;
        let (depth, across) = (offset.dot(camera.forward), offset.dot(camera.right));
        let screen_x = |across: f32| camera.centre.x + across * camera.focal.x / depth;
        if depth < NEAR_PLANE.min(map.max_sprite_radius)
            || screen_x(across + map.max_sprite_radius) < strip.start as f32
            || screen_x(across - map.max_sprite_radius) > strip.end as f32
            || frame.rays.entry.is_some_and(|entry| !is_behind_line(frame, entry.id, index))
        {
            return None;
        }

        let view = thing.view_from(map, Point::nearest(camera.eye.truncate()));
        let density = thing.density(map, view);
        let left = across - f32::from(view.left) / density;
        let [left, right] = [left, left + frame.texture(view.texture).0.width as f32 / density].map(screen_x);
        let columns = overlap(&(round_to_pixel(left).into()..round_to_pixel(right).into()), strip);

        let sector = thing.sector.filter(|_| !thing.is_bright && !thing.current_frame(map).bright);
        let base_shade = sector.map_or(0, |sector| base_shade(map.sectors[sector].light, 0));
        let tint = sector.map_or(Hue::WHITE, |sector| frame.tint(map.sectors[sector].tint));
        // In a scene with no rooms the camera can pitch, so measure the height along its own up axis.
        let top = feet + (offset.dot(camera.up) - offset.z) + f32::from(view.top) / density;
        let sprite = Self { thing: index, view, depth, left, columns, density, feet, top, base_shade, tint };
        Some(sprite).filter(|sprite| !sprite.columns.is_empty())
    }
}

/// Whether a wall is in front of a sprite in column `x`.
///
/// A sprite is parallel to the screen, so its edge can intersect a slanting wall beside it. So if the two are close in
/// depth, the wall is in front only if the sprite's origin is behind the wall's line.
fn is_in_front(frame: &SectorFrame, drawseg: &DrawSeg, sprite: &Sprite, x: usize) -> bool {
    let depth_gap = sprite.depth - drawseg.setup.inv_depth_at(frame.view, x).recip();
    depth_gap > 0.0
        && (depth_gap > 0.99 * OVERHANG * frame.map.max_sprite_radius
            || is_behind_line(frame, drawseg.wall, sprite.thing))
}

/// Whether the origin of thing number `thing` is behind a wall's line.
fn is_behind_line(frame: &SectorFrame, wall: WallId, thing: usize) -> bool {
    let [left, right] = frame.map.regions.ends(wall);
    (right - left).perp_dot(frame.map.things[thing].position.on_lattice() - left) >= 0
}

/// Narrows each of a sprite's columns to the windows of the walls in front of it.
fn clip(frame: &SectorFrame, drawsegs: &DrawSegs, sprite: &Sprite, clip: &mut Vec<Range<usize>>) {
    clip.clear();
    clip.resize(sprite.columns.len(), rows_in_zone(frame, sprite));
    for drawseg in &drawsegs.list {
        let columns = overlap(&sprite.columns, &drawseg.window.columns);
        if columns.is_empty() {
            continue;
        }
        let (front, back) = drawseg.sectors.sectors(frame.map);
        let back = back.unwrap_or(front);
        let [floor, ceiling, back_floor, back_ceiling] =
            [front.floor, front.ceiling, back.floor, back.ceiling].map(to_f32);
        // A floor edge clips the sprite only if it is a drop with the sprite's feet below it, or a step up above the eye.
        // The edge of a slope always clips, since it may be a crest. The rule for ceilings is the same, upside down.
        let hides_below = (front.floor_slope, back.floor_slope) != (LEVEL, LEVEL)
            || if floor > back_floor { sprite.feet < floor } else { back_floor > frame.view.eye.z };
        let hides_above = (front.ceiling_slope, back.ceiling_slope) != (LEVEL, LEVEL)
            || if ceiling < back_ceiling { sprite.top > ceiling } else { back_ceiling < frame.view.eye.z };
        for x in columns.filter(|&x| is_in_front(frame, drawseg, sprite, x)) {
            let (rows, window) = (&mut clip[x - sprite.columns.start], drawsegs.rows_at(&drawseg.window, x));
            if hides_above || window.is_empty() {
                rows.start = rows.start.max(window.start);
            }
            if hides_below || window.is_empty() {
                rows.end = rows.end.min(window.end);
            }
        }
    }
}

/// The rows of a sprite that no fake floor or fake ceiling of its own sector hides.
fn rows_in_zone(frame: &SectorFrame, sprite: &Sprite) -> Range<usize> {
    let (view, mut rows) = (frame.view, 0..frame.view.height);
    if let Some((zone, sector)) = frame.zone.zip(frame.map.things[sprite.thing].sector) {
        let (real, drawn) = (&frame.map.sectors[sector], frame.map.as_drawn(sector, zone));
        let row_of = |height| {
            usize::from(round_to_pixel(
                view.centre.y + (view.eye.z - to_f32(height)) * view.focal.y / sprite.depth,
            ))
        };
        if drawn.ceiling < real.ceiling {
            rows.start = row_of(drawn.ceiling);
        }
        if drawn.floor > real.floor {
            rows.end = rows.end.min(row_of(drawn.floor));
        }
    }
    rows
}

/// How far the two ends of a see-through wall are raised, so that one which stands on the floor follows a slope.
fn floor_rises(frame: &SectorFrame, &DrawSeg { wall, sectors, .. }: &DrawSeg) -> [f32; 2] {
    let (map, (front, back)) = (frame.map, sectors.sectors(frame.map));
    let stands =
        map.lines[wall.line()].lower_unpegged && map.side(wall).is_some_and(|side| side.anchor.is_none());
    let sectors = [front, back.unwrap_or(front)];
    map.ends(wall).map(|end| {
        let [a, b] = sectors.map(|sector| map.levelled(sector, end.to_dvec2()).floor);
        if stands { to_f32(a.max(b)) - to_f32(sectors[0].floor.max(sectors[1].floor)) } else { 0.0 }
    })
}

impl<F: FnMut(&mut Strip, Column, f32, (Opacity, Hue))> MaskedPass<'_, '_, F> {
    /// Where a sprite overlaps a nearer wall, it stores that wall's depth from `closing`, so that no prop shows through the wall.
    fn draw_sprite(&mut self, sprite: &Sprite, clip: &[Range<usize>], closing: &[f32]) {
        self.strip.trace.set_source(Source::Sprite { thing: sprite.thing });
        self.opacity = self.frame.map.things[sprite.thing].opacity;
        let mut texturing = WallTexturing::new(
            self.frame,
            sprite.view.texture,
            sprite.density,
            sprite.top,
            sprite.base_shade,
        );
        texturing.tint = sprite.tint;
        let step = sprite.depth / self.frame.view.focal.x * texturing.density;
        let (last, inv_depth) = (texturing.texture.width - 1, sprite.depth.recip());
        for (x, rows) in sprite.columns.clone().zip(clip).filter(|(_, rows)| !rows.is_empty()) {
            let u = last.min(((x as f32 + 0.5 - sprite.left) * step) as usize);
            let u = if sprite.view.mirrored { last - u } else { u };
            let to_store = inv_depth.max(closing[x - sprite.columns.start]);
            self.draw_column(&mut texturing, None, u, [inv_depth, to_store], x, rows);
        }
    }

    /// Draws those `columns` of a see-through wall that are not drawn yet.
    fn draw_wall(
        &mut self,
        drawsegs: &DrawSegs,
        drawseg: &DrawSeg,
        columns: impl Iterator<Item = usize>,
        is_drawn: &mut [bool],
    ) {
        let (frame, first) = (self.frame, drawseg.window.columns.start);
        let mut columns = columns.filter(|x| !std::mem::replace(&mut is_drawn[x - first], true)).peekable();
        let Some(texture) = columns.peek().and_then(|_| frame.map.side(drawseg.wall)?.middle) else { return };
        self.strip.trace.set_source(Source::MaskedWall { line: drawseg.wall.line() });
        let mut texturing = WallTexturing::on_wall(frame, drawseg, WallPart::Middle, texture);
        let (eye_row, [left, right]) = (texturing.eye_row, floor_rises(frame, drawseg));
        self.opacity = frame.map.lines[drawseg.wall.line()].opacity;
        for x in columns {
            let inv_depth = drawseg.setup.inv_depth_at(frame.view, x);
            let along = drawseg.setup.along_at(frame, x, inv_depth.recip());
            let u = texturing.u_at(along);
            if left != 0.0 || right != 0.0 {
                texturing.eye_row =
                    eye_row + (left + (right - left) * along / drawseg.setup.length) * texturing.density;
            }
            self.draw_column(
                &mut texturing,
                Some(&drawseg.setup),
                u,
                [inv_depth; 2],
                x,
                &drawsegs.rows_at(&drawseg.window, x),
            );
        }
    }

    /// Draws texture column `u` from its first opaque texel to its last. A masked texture does not repeat vertically.
    #[inline(always)]
    fn draw_column(
        &mut self,
        texturing: &mut WallTexturing,
        setup: Option<&WallSetup>,
        u: usize,
        [inv_depth, to_store]: [f32; 2],
        x: usize,
        window: &Range<usize>,
    ) {
        let (view, extent) = (self.frame.view, &texturing.texture.extents[u]);
        let scale = inv_depth / texturing.row_step;
        let row_of = |texel: u16| {
            usize::from(round_to_pixel(view.centre.y + (f32::from(texel) - texturing.eye_row) * scale))
        };
        let rows = overlap(&(row_of(extent.start)..row_of(extent.end)), window);
        if rows.is_empty() {
            return;
        }
        let (depth, mut shade) = (inv_depth.recip(), column_shade(texturing.base_shade, inv_depth));
        let mut hue = texturing.tint;
        if !self.lights.is_empty() {
            // The point lights are sampled once for the whole column, halfway up the texture.
            let above_eye = (texturing.eye_row - texturing.texture.height as f32 / 2.0) / texturing.density;
            let position = view.eye + (view.column_ray(x) * depth + view.up * above_eye);
            let shades =
                channel_shades(shade as f32, hue) - (self.lights.on_sprite(position) * DARKEST).floor();
            (shade, hue) = (shades.min_element() as usize, hue_of(shades, 0.5));
        }
        texturing.limits = i64::from(extent.start) << 16..i64::from(extent.end) << 16;
        let mut column = set_up_column(texturing, u, shade, depth, x, rows);
        // Drop any pixels that rounding has put below the last opaque texel.
        let (remaining, step) =
            (texturing.limits.end - 1 - i64::from(column.position), i64::from(column.step));
        if step * (column.rows.len() as i64 - 1) > remaining {
            column.rows.end = column.rows.start + (remaining / step) as usize + 1;
        }
        let level = column_level(self.frame, texturing, setup, depth);
        self.strip.trace.note(|notes| (notes.hue, notes.mip_level) = (hue.colour(), level as u8));
        (self.draw)(self.strip, column.at_level(self.frame, level), to_store, (self.opacity, hue));
    }
}
