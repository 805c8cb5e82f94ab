//! A top-down view of the frame, with north up.

use glam::{IVec2, Vec2};

use super::overlay::{self, BACKDROP, BLUE, GREY, Legend, WHITE, YELLOW};
use super::{Recording, View};
use crate::frame::Canvas;
use crate::math::Point;
use crate::probe::{Crossing, Stage};

const VISITED: u32 = 0x28_48_70;
const RAYS: u32 = 0x48_80_b8;
/// Rays that have come out of a mirror or a linked portal.
const LINKED_RAYS: u32 = 0x30_78_78;

impl Recording<'_> {
    pub(super) fn draw_plan_view(&self, canvas: &mut Canvas) {
        let sectors = self
            .scene
            .map_with_sectors()
            .into_iter()
            .flat_map(|_| [(VISITED, "visited".into()), (RAYS, "rays".into())]);
        let legend = Legend::new("plan", View::Plan.about(), sectors.chain(self.visibility_swatches()));
        let size = [canvas.size()[0], canvas.size()[1] - legend.draw(canvas)];
        self.draw_plan(canvas, 0, size, &self.log.crossings, &[]);
    }

    /// The world x and y of the point on a pixel's ray that has this 1 / depth, in the log's view number `view`.
    pub(super) fn unproject(&self, view: u16, [x, y]: [usize; 2], inv_depth: f32) -> Vec2 {
        let point = self.view.eye + self.view.ray(Vec2::new(x as f32, y as f32) + 0.5) / inv_depth;
        self.log.views[usize::from(view)].transform_point3(point).truncate()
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
        let size = IVec2::from(size).max(IVec2::ZERO);
        let mut pixels = vec![BACKDROP; size.element_product() as usize];
        let Ok(canvas) = &mut Canvas::new(&mut pixels, size.x as usize) else { return };
        let (middle, scale) = self.fit_plan(size.as_vec2());
        let (axes, half_size) = (Vec2::new(scale, -scale), size.as_vec2() / 2.0);
        let on_canvas = |point: Vec2| (point - middle) * axes + half_size;
        let (eye, width) = (on_canvas(self.view.eye.truncate()), (size.min_element() / 300 + 1) as u16);

        if let Some(map) = self.scene.map_with_sectors() {
            // Each column's ray is drawn from one wall to the next, so that it follows mirrors and linked portals.
            let (mut is_visited, mut rays) = (vec![false; map.sectors.len()], Vec::new());
            let mut last_inv_depths = vec![f32::INFINITY; self.view.width];
            for crossing in crossings {
                is_visited[crossing.front] = true;
                for (x, &(_, inv_depth)) in (crossing.first_column..).zip(&crossing.openings) {
                    let ends = [std::mem::replace(&mut last_inv_depths[x], inv_depth), inv_depth];
                    rays.push((crossing.view, ends.map(|end| self.unproject(crossing.view, [x, 0], end))));
                }
            }
            rays.sort_by_key(|&(view, _)| std::cmp::Reverse(view));
            for y in (0..size.y).step_by(2) {
                for x in (0..size.x).step_by(2) {
                    let point = middle + (IVec2::new(x, y).as_vec2() + 1.0 - half_size) / axes;
                    if let Some(sector) = map.sector_at(Point::nearest(point)) {
                        canvas.fill([x, y], [2; 2], if is_visited[sector] { VISITED } else { 0x20_22_2c });
                    }
                }
            }
            for (view, [from, to]) in rays {
                canvas.line(
                    on_canvas(from).into(),
                    on_canvas(to).into(),
                    width,
                    if view == 0 { RAYS } else { LINKED_RAYS },
                );
            }
            let mut draw = |line: usize, colours: [u32; 2], width: u16| {
                let [from, to] = map.lines[line].ends.map(|end| on_canvas(end.to_vec2()).into());
                let is_link = map.lines[line].sides.iter().flatten().any(|side| side.link.is_some());
                let stage = if is_link {
                    Some(Stage::Subviews)
                } else {
                    map.slab_of_line(line).map(|_| Stage::Slabs)
                };
                let colour = stage.map(|stage| overlay::stage_colour(stage as usize));
                canvas.line(
                    from,
                    to,
                    width,
                    colour.unwrap_or(colours[usize::from(map.lines[line].is_portal)]),
                );
            };
            (0..map.lines.len()).for_each(|line| draw(line, [GREY, 0x3c_40_4c], 1));
            crossings.iter().for_each(|crossing| draw(crossing.line, [WHITE, BLUE], width));
        }
        // The spheres of drawn props come last, so that they are on top.
        let mut spheres = Vec::from_iter(self.scene.spheres.iter().zip(self.visibility()));
        spheres.sort_by_key(|&(_, visibility)| visibility as u8);
        for (sphere, visibility) in spheres.into_iter().filter(|(sphere, _)| sphere.radius > 0.0) {
            let centre = on_canvas(sphere.centre.truncate());
            overlay::circle(canvas, centre, sphere.radius * scale, width, visibility.colour());
        }
        for x in [0.0, self.view.width as f32] {
            let side = self.view.ray(Vec2::new(x, self.view.centre.y)).truncate().normalize_or_zero();
            canvas.line(eye.into(), (eye + side * Vec2::new(1e4, -1e4)).into(), 1, WHITE);
        }
        overlay::circle(canvas, eye, 3.0 * f32::from(width), width + 1, WHITE);
        let radius = i32::from(width) + 1;
        for &mark in marks {
            let centre = on_canvas(mark).clamp(Vec2::splat(-1e4), Vec2::splat(1e4)).as_ivec2();
            canvas.fill((centre - radius).into(), [2 * radius; 2], YELLOW);
        }
        target.paste(&pixels, size.x as usize, [left, 0]);
    }

    /// Returns the world x and y of the middle of the plan, and its scale in pixels per world unit.
    fn fit_plan(&self, size: Vec2) -> (Vec2, f32) {
        let (eye, has_map) = (self.view.eye.truncate(), self.scene.has_sectors());
        let walls = self.log.crossings.iter().flat_map(|crossing| self.wall_hits(crossing));
        let spheres = self.scene.spheres.iter().filter(|sphere| !has_map && sphere.radius > 0.0);
        let corners =
            spheres.flat_map(|own| [-1.0, 1.0].map(|side| own.centre.truncate() + side * own.radius));
        let (low, high) =
            walls.chain(corners).fold((eye, eye), |(low, high), at| (low.min(at), high.max(at)));
        let extent = (high - low).max(Vec2::splat(if has_map { 256.0 } else { 1e-9 }));
        let zoom = if self.zoom > 0.0 { self.zoom.clamp(0.01, 100.0) } else { 1.0 };
        (eye.lerp(low.midpoint(high), zoom.recip().min(1.0)), (size / extent).min_element() * 0.8 * zoom)
    }
}
