//! A top-down view of the frame, with north up.

use std::cmp::Reverse;

use glam::{IVec2, Vec2};

use super::debug_view::View;
use super::overlay::{self, BACKDROP, BLUE, FAR_OFF_CANVAS, GREY, Legend, WHITE, YELLOW};
use super::recording::Recording;
use crate::frame::Canvas;
use crate::map::Map;
use crate::math::{Point, sort_by_key};
use crate::probe::{Crossing, Stage};

const VISITED_SECTOR: u32 = 0x28_48_70;
const UNVISITED_SECTOR: u32 = 0x20_22_2c;
const UNCROSSED_PORTAL: u32 = 0x3c_40_4c;
const RAYS: u32 = 0x48_80_b8;
/// The colour of rays that have come out of a link.
const LINKED_RAYS: u32 = 0x30_78_78;

/// How the world is laid on the plan's canvas.
struct PlanLayout {
    /// The world x and y of the middle of the plan.
    middle: Vec2,
    /// Half the size of the canvas, in pixels.
    half_size: Vec2,
    /// The number of pixels per world unit.
    scale: f32,
    /// The width of a bold line, in pixels.
    line_width: u16,
}

impl PlanLayout {
    /// The scale along each axis. The world's y runs north, and the canvas's runs down.
    fn axis_scales(&self) -> Vec2 {
        Vec2::new(self.scale, -self.scale)
    }

    fn to_canvas(&self, point: Vec2) -> Vec2 {
        (point - self.middle) * self.axis_scales() + self.half_size
    }

    fn to_world(&self, point: Vec2) -> Vec2 {
        self.middle + (point - self.half_size) / self.axis_scales()
    }

    /// Draws a line between two points of the world.
    fn line(&self, canvas: &mut Canvas, ends: [Vec2; 2], line_width: u16, colour: u32) {
        let [from, to] = ends.map(|end| self.to_canvas(end));
        canvas.line(from.into(), to.into(), line_width, colour);
    }
}

/// The part of a column's ray that runs from one wall to the next.
struct PlanRay {
    /// The number of the log's view that the ray is in. The frame's own view is 0.
    view: u16,
    ends: [Vec2; 2],
}

impl Recording<'_> {
    pub(super) fn draw_plan_view(&self, canvas: &mut Canvas) {
        let mut legend = Legend::new("plan", View::Plan.about());
        if self.scene.has_sectors() {
            legend.add_swatch(VISITED_SECTOR, "visited");
            legend.add_swatch(RAYS, "rays");
        }
        self.add_cull_swatches(&mut legend);
        let legend_height = legend.draw(canvas);

        let [width, height] = canvas.size();
        self.draw_plan(canvas, 0, [width, height - legend_height], &self.log.crossings, &[]);
    }

    /// The world x and y of the point on a pixel's ray that has this 1 / depth, in the log's view number `view`.
    pub(super) fn unproject(&self, view: u16, [x, y]: [usize; 2], inv_depth: f32) -> Vec2 {
        let pixel_centre = Vec2::new(x as f32, y as f32) + 0.5;
        let apparent_point = self.view.eye + self.view.ray(pixel_centre) / inv_depth;
        self.log.views[usize::from(view)].transform_point3(apparent_point).truncate()
    }

    /// The world x and y at which the ray of each of a crossing's columns hits its wall.
    pub(super) fn wall_hits(&self, crossing: &Crossing) -> impl Iterator<Item = Vec2> {
        let columns = (crossing.first_column..).zip(&crossing.openings);
        columns.map(|(x, &(_, inv_depth))| self.unproject(crossing.view, [x, 0], inv_depth))
    }

    /// Draws into a rectangle at the top of `target`. The traversal is shown as far as `crossings` go, and `marks`
    /// are points to highlight, in world x and y.
    pub(super) fn draw_plan(
        &self,
        target: &mut Canvas,
        left: usize,
        size: [i32; 2],
        crossings: &[Crossing],
        marks: &[Vec2],
    ) {
        // The plan has a canvas of its own, which clips its lines.
        let size = IVec2::from(size).max(IVec2::ZERO);
        let mut pixels = vec![BACKDROP; size.element_product() as usize];
        let Ok(canvas) = &mut Canvas::new(&mut pixels, size.x as usize) else { return };
        let layout = self.fit_plan(size);

        if let Some(map) = self.scene.map_with_sectors() {
            fill_sectors(canvas, &layout, map, crossings);
            self.draw_plan_rays(canvas, &layout, crossings);
            draw_lines(canvas, &layout, map, crossings);
        }
        self.draw_plan_spheres(canvas, &layout);
        self.draw_plan_camera(canvas, &layout);
        draw_marks(canvas, &layout, marks);
        target.paste(&pixels, size.x as usize, [left, 0]);
    }

    /// Fits the eye and the walls that the rays hit into a canvas. With no map, it fits the props' spheres instead.
    fn fit_plan(&self, size: IVec2) -> PlanLayout {
        /// The share of the canvas that they take up at zoom 1.
        const FILL: f32 = 0.8;
        /// The least that the plan of a map shows, in world units.
        const MIN_MAP_EXTENT: f32 = 256.0;
        /// Lines get a pixel wider for each this many pixels of the canvas.
        const SIZE_PER_LINE_WIDTH: i32 = 300;

        let has_map = self.scene.has_sectors();
        let eye = self.view.eye.truncate();
        let mut low = eye;
        let mut high = eye;
        for hit in self.log.crossings.iter().flat_map(|crossing| self.wall_hits(crossing)) {
            low = low.min(hit);
            high = high.max(hit);
        }
        if !has_map {
            for sphere in self.scene.spheres.iter().filter(|sphere| sphere.radius > 0.0) {
                low = low.min(sphere.centre.truncate() - sphere.radius);
                high = high.max(sphere.centre.truncate() + sphere.radius);
            }
        }
        let min_extent = if has_map { MIN_MAP_EXTENT } else { 1e-9 };
        let extent = (high - low).max(Vec2::splat(min_extent));

        // Zooming in moves the middle towards the eye.
        let zoom = if self.zoom > 0.0 { self.zoom.clamp(0.01, 100.0) } else { 1.0 };
        PlanLayout {
            middle: eye.lerp(low.midpoint(high), zoom.recip().min(1.0)),
            half_size: size.as_vec2() / 2.0,
            scale: (size.as_vec2() / extent).min_element() * FILL * zoom,
            line_width: (size.min_element() / SIZE_PER_LINE_WIDTH + 1) as u16,
        }
    }

    /// Draws each column's ray from one wall to the next, so that it follows links.
    fn draw_plan_rays(&self, canvas: &mut Canvas, layout: &PlanLayout, crossings: &[Crossing]) {
        let mut rays = Vec::new();
        // Each ray starts at the eye, where 1 / depth is infinite.
        let mut last_inv_depths = vec![f32::INFINITY; self.view.width];
        for crossing in crossings {
            for (x, &(_, inv_depth)) in (crossing.first_column..).zip(&crossing.openings) {
                let from = self.unproject(crossing.view, [x, 0], last_inv_depths[x]);
                let to = self.unproject(crossing.view, [x, 0], inv_depth);
                rays.push(PlanRay { view: crossing.view, ends: [from, to] });
                last_inv_depths[x] = inv_depth;
            }
        }

        // The rays of the frame's own view come last, so that they are on top.
        sort_by_key(&mut rays, |ray| Reverse(ray.view));
        for ray in rays {
            let colour = if ray.view == 0 { RAYS } else { LINKED_RAYS };
            layout.line(canvas, ray.ends, layout.line_width, colour);
        }
    }

    /// Draws each prop's bounding sphere. The spheres of drawn props come last, so that they are on top.
    fn draw_plan_spheres(&self, canvas: &mut Canvas, layout: &PlanLayout) {
        let mut spheres: Vec<_> = self.scene.spheres.iter().zip(self.cull_results()).collect();
        sort_by_key(&mut spheres, |&(_, result)| result);
        for (sphere, result) in spheres {
            if sphere.radius > 0.0 {
                let centre = layout.to_canvas(sphere.centre.truncate());
                let radius = sphere.radius * layout.scale;
                overlay::circle(canvas, centre, radius, layout.line_width, result.colour());
            }
        }
    }

    /// Draws the left and right sides of the frustum, and a ring around the eye.
    fn draw_plan_camera(&self, canvas: &mut Canvas, layout: &PlanLayout) {
        let eye = layout.to_canvas(self.view.eye.truncate());
        for x in [0.0, self.view.width as f32] {
            let direction = self.view.ray(Vec2::new(x, self.view.centre.y)).truncate().normalize_or_zero();
            let end = eye + direction * Vec2::new(FAR_OFF_CANVAS, -FAR_OFF_CANVAS);
            canvas.line(eye.into(), end.into(), 1, WHITE);
        }
        let radius = 3.0 * f32::from(layout.line_width);
        overlay::circle(canvas, eye, radius, layout.line_width + 1, WHITE);
    }
}

/// Colours the sectors, by looking up the one under each small block of pixels.
fn fill_sectors(canvas: &mut Canvas, layout: &PlanLayout, map: &Map, crossings: &[Crossing]) {
    const BLOCK: i32 = 2;

    let mut colours = vec![UNVISITED_SECTOR; map.sectors.len()];
    for crossing in crossings {
        colours[crossing.front] = VISITED_SECTOR;
    }

    let [width, height] = canvas.size();
    for y in (0..height).step_by(BLOCK as usize) {
        for x in (0..width).step_by(BLOCK as usize) {
            let block_centre = (IVec2::new(x, y) + BLOCK / 2).as_vec2();
            if let Some(sector) = map.sector_at(Point::nearest(layout.to_world(block_centre))) {
                canvas.fill([x, y], [BLOCK; 2], colours[sector]);
            }
        }
    }
}

/// Draws all of the map's lines faintly, and then those that rays have crossed in bold.
fn draw_lines(canvas: &mut Canvas, layout: &PlanLayout, map: &Map, crossings: &[Crossing]) {
    let ends_of = |line: usize| map.lines[line].ends.map(Point::to_vec2);
    for line in 0..map.lines.len() {
        layout.line(canvas, ends_of(line), 1, line_colour(map, line, GREY, UNCROSSED_PORTAL));
    }
    for &Crossing { line, .. } in crossings {
        layout.line(canvas, ends_of(line), layout.line_width, line_colour(map, line, WHITE, BLUE));
    }
}

/// A link or the side of a slab has the colour of the stage that draws it.
fn line_colour(map: &Map, line: usize, wall_colour: u32, portal_colour: u32) -> u32 {
    let is_link = map.lines[line].sides.iter().flatten().any(|side| side.link.is_some());
    if is_link {
        overlay::stage_colour(Stage::Subviews as usize)
    } else if map.slab_of_line(line).is_some() {
        overlay::stage_colour(Stage::Slabs as usize)
    } else if map.lines[line].is_portal {
        portal_colour
    } else {
        wall_colour
    }
}

/// Draws a small square at each of some points of the world.
fn draw_marks(canvas: &mut Canvas, layout: &PlanLayout, marks: &[Vec2]) {
    let half_side = i32::from(layout.line_width) + 1;
    let limit = Vec2::splat(FAR_OFF_CANVAS);
    for &mark in marks {
        let centre = layout.to_canvas(mark).clamp(-limit, limit).as_ivec2();
        canvas.fill((centre - half_side).into(), [2 * half_side; 2], YELLOW);
    }
}
