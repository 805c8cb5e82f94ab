//! Frozen culling: what one camera culled, seen from another camera.

use glam::{Affine3A, Vec2, Vec3};

use super::bounds::CullResult;
use super::overlay::{self, BACKDROP, Legend, Viewport, WHITE};
use super::recording::Recording;
use crate::frame::Canvas;
use crate::palette::pack;
use crate::probe::Source;
use crate::view::Projection;

/// The tint of a sector that the frozen camera did not visit.
const UNVISITED: u32 = 0x38_40_68;

/// With more props than this, the culled ones are drawn fainter and the spheres are left out.
const MANY_PROPS: usize = 200;

/// A pixel of the picture as it would be without the culled props.
#[derive(Clone, Copy)]
struct ReplayedPixel {
    colour: u32,
    shows_prop: bool,
    inv_depth: f32,
}

impl Recording<'_> {
    /// Draws this frame, and marks in it what `frozen`, another frame of the same scene, culled. It shows that
    /// camera's frustum, the sectors that it did not visit, and each prop's bounding sphere.
    #[doc(alias = "freeze culling")]
    pub fn draw_culled(&self, frozen: &Self, canvas: &mut Canvas) {
        canvas.fill([0, 0], canvas.size(), BACKDROP);
        let viewport = Viewport::new(&self.frame, canvas.size());
        let results = frozen.cull_results();

        self.paint_culled(frozen, &results, canvas, viewport);
        if results.len() <= MANY_PROPS {
            self.draw_spheres(frozen, &results, canvas, viewport);
        }
        self.draw_frustum(frozen, canvas, viewport);

        let mut legend = Legend::new("frozen", "what the white frustum culled");
        frozen.add_cull_swatches(&mut legend);
        if frozen.scene.has_sectors() {
            legend.add_swatch(UNVISITED, "sector not visited");
        }
        legend.draw(canvas);
    }

    /// Paints the picture with the unvisited sectors tinted. Culled props are translucent, so that what is behind them
    /// stays visible.
    fn paint_culled(&self, frozen: &Self, results: &[CullResult], canvas: &mut Canvas, viewport: Viewport) {
        let opacity = if results.len() > MANY_PROPS { 0.25 } else { 0.7 };
        let replayed = self.picture_without(|source| why_culled(source, results).is_some());

        viewport.paint(canvas, &self.frame, |pixel| {
            let culled = self.source_at(pixel).and_then(|source| why_culled(source, results));
            let mut colour =
                if culled.is_some() { replayed[pixel].colour } else { self.frame.pixels()[pixel] };

            let is_unvisited = self.sector_at(pixel).is_some_and(|sector| frozen.has_skipped(sector));
            if is_unvisited && !replayed[pixel].shows_prop {
                colour = overlay::tinted(colour, UNVISITED);
            }
            if let Some(result) = culled {
                colour = overlay::mix(colour, self.tinted(pixel, result.colour()), opacity);
            }
            colour
        });
    }

    /// Whether the scene has this sector, and the portal traversal did not visit it.
    fn has_skipped(&self, sector: usize) -> bool {
        self.visit_order.get(sector).is_some_and(Option::is_none)
    }

    /// Replays the log without some sources.
    fn picture_without(&self, is_left_out: impl Fn(Source) -> bool) -> Vec<ReplayedPixel> {
        let background = pack(self.scene.background);
        let empty = ReplayedPixel { colour: background, shows_prop: false, inv_depth: 0.0 };
        let mut pixels = vec![empty; self.pixel_count()];

        for fragment in &self.log.fragments {
            let source = self.source_of(fragment);
            let sample = fragment.sample;
            let is_translucent = fragment.opacity.is_some();
            if sample.is_hole || is_translucent || is_left_out(source) {
                continue;
            }
            let pixel = &mut pixels[self.pixel_of(fragment)];
            let is_prop = source.prop().is_some();

            // Only props and slabs are depth tested, and what a subview shows may have been covered.
            let is_depth_tested = is_prop || matches!(source, Source::Slab { .. });
            let is_in_subview = fragment.view != 0;
            let shows = if is_depth_tested && !is_in_subview {
                sample.inv_depth > pixel.inv_depth
            } else {
                fragment.was_drawn
            };
            if shows {
                let colour = self.colour(fragment);
                *pixel = ReplayedPixel { colour, shows_prop: is_prop, inv_depth: sample.inv_depth };
            }
        }
        pixels
    }

    /// Converts a point of the world to this frame's homogeneous pixel coordinates.
    fn project(&self, point: Vec3) -> Vec3 {
        Projection::new(&self.view, &Affine3A::IDENTITY).0.transform_point3(point)
    }

    /// Draws the bounding sphere of each visible prop, in the colour of its result.
    fn draw_spheres(&self, frozen: &Self, results: &[CullResult], canvas: &mut Canvas, viewport: Viewport) {
        for prop in self.visible_props() {
            let Some(sphere) = frozen.scene.spheres.get(prop) else { break };
            let Some(result) = results.get(prop) else { break };
            let projected = self.project(sphere.centre);
            let depth = projected.z;
            if depth > sphere.radius {
                let centre = viewport.to_canvas(projected.truncate() / depth);
                let radius = sphere.radius * self.view.focal.x / depth * viewport.scale;
                overlay::circle(canvas, centre, radius, 1, result.colour());
            }
        }
    }

    /// Draws the frozen camera's frustum, as far as the farthest surface that it sees.
    fn draw_frustum(&self, frozen: &Self, canvas: &mut Canvas, viewport: Viewport) {
        /// A second rectangle is drawn this many times nearer to the eye.
        const FAR_OVER_NEAR: f32 = 8.0;

        let far = frozen.depths().reduce(f32::max).unwrap_or(1.0);
        let size = Vec2::new(frozen.view.width as f32, frozen.view.height as f32);
        let screen_corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y];
        // These are measured from the frozen eye.
        let far_corners = screen_corners.map(|corner| frozen.view.ray(corner * size) * far);
        let line_width = overlay::text_scale(canvas) as u16;

        for (index, &corner) in far_corners.iter().enumerate() {
            let next_corner = far_corners[(index + 1) % far_corners.len()];
            let side_edge = [Vec3::ZERO, corner];
            let far_edge = [corner, next_corner];
            let near_edge = far_edge.map(|end| end / FAR_OVER_NEAR);
            for edge in [side_edge, far_edge, near_edge] {
                let ends = edge.map(|end| self.project(frozen.view.eye + end));
                viewport.line(canvas, ends, line_width, WHITE);
            }
        }
    }
}

/// `None` unless the source is part of a prop that was not drawn.
fn why_culled(source: Source, results: &[CullResult]) -> Option<CullResult> {
    let result = *results.get(source.prop()?)?;
    if result == CullResult::Drawn { None } else { Some(result) }
}
