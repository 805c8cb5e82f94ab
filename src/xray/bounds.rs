//! Bounding volumes drawn over the frame: octree nodes, and a frozen camera's frustum and bounding spheres.

use std::collections::BTreeSet;

use glam::{BVec3, Vec2, Vec3};

use super::Recording;
use super::overlay::{self, BACKDROP, GREEN, GREY, Legend, ORANGE, RED, Viewport, WHITE, YELLOW};
use crate::frame::Canvas;
use crate::math::Aabb;
use crate::probe::Source;
use crate::scene::Shape;
use crate::view::Projection;

/// The result of culling a prop.
#[derive(Clone, Copy, PartialEq)]
pub enum Visibility {
    /// Its bounding sphere is outside the frustum.
    Rejected,
    /// It passed the frustum test, but is occluded or off the screen.
    Hidden,
    Drawn,
}

impl Visibility {
    pub fn colour(self) -> u32 {
        [RED, ORANGE, GREEN][self as usize]
    }
}

impl Recording<'_> {
    /// The result of culling each prop.
    pub(super) fn visibility(&self) -> Vec<Visibility> {
        let mut visibility = vec![Visibility::Rejected; self.scene.props.len()];
        self.log.kept.iter().for_each(|&prop| visibility[prop] = Visibility::Hidden);
        self.log.drawn.iter().for_each(|&prop| visibility[prop] = Visibility::Drawn);
        visibility
    }

    /// Legend swatches that count the props with each result.
    pub(super) fn visibility_swatches(&self) -> [(u32, String); 3] {
        let all = self.scene.props.iter().filter(|placed| placed.is_shown).count();
        let (kept, drawn) = (self.log.kept.len(), self.log.drawn.len());
        [
            (GREEN, format!("{drawn} drawn")),
            (ORANGE, format!("{} kept but unseen", kept - drawn)),
            (RED, format!("{} rejected", all - kept)),
        ]
    }

    /// The props that are visible in at least one pixel.
    fn visible_props(&self) -> BTreeSet<usize> {
        (0..self.pixel_count()).filter_map(|pixel| self.source_of(pixel)?.prop()).collect()
    }

    pub(super) fn draw_nodes(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        /// With more boxes than this, the lines would merge.
        const MAX_BOXES: usize = 30_000;
        viewport.paint(canvas, &self.frame, |pixel| overlay::mix(self.frame.pixels()[pixel], BACKDROP, 0.45));
        let mut boxes = Vec::new();
        for placed in self.visible_props().into_iter().map(|prop| &self.scene.props[prop]) {
            let Shape::Voxels(frames) = &self.scene.model(placed.prop.model).shape else { continue };
            let (projection, mut root) = (Projection::new(&self.view, &placed.to_world), None);
            let mut enters = |bounds: Aabb| {
                let level = (*root.get_or_insert(bounds.size().x) / bounds.size().x).log2().round() as u32;
                if level + 1 >= self.level && boxes.len() < MAX_BOXES {
                    boxes.push((level, bounds, projection));
                }
                level < self.level && boxes.len() < MAX_BOXES
            };
            frames[placed.prop.frame % frames.len()].volume.search(&mut enters, &mut |_| {});
        }
        boxes.sort_by_key(|&(level, ..)| level);
        for &(level, Aabb { min, max }, projection) in &boxes {
            // Bit n of a corner's number chooses `max` on axis n. An edge joins corners that differ in one bit.
            let corner = |bits: u8| {
                let is_max = BVec3::from([1, 2, 4].map(|axis| bits & axis != 0));
                projection.0.transform_point3(Vec3::select(is_max, max, min))
            };
            let colour = if level == self.level { YELLOW } else { GREY };
            for from in 0..8 {
                for axis in [1, 2, 4].into_iter().filter(|axis| from & axis == 0) {
                    viewport.line(canvas, [corner(from), corner(from | axis)], 1, colour);
                }
            }
        }
        let count = boxes.iter().filter(|own| own.0 == self.level).count();
        let prefix = if boxes.len() == MAX_BOXES { "the first " } else { "" };
        let levels = (0..=self.level).rev().map(|level| format!("level {level}"));
        let text = format!("{prefix}{count} boxes that are not empty");
        Legend::new("nodes", text, [YELLOW, GREY].into_iter().zip(levels))
    }

    /// Draws this frame, and marks in it what `frozen`, another frame of the same scene, culled. It shows that
    /// camera's frustum, the sectors that it did not visit, and each prop's bounding sphere.
    #[doc(alias = "freeze culling")]
    pub fn draw_culled(&self, frozen: &Self, canvas: &mut Canvas) {
        const UNVISITED: u32 = 0x38_40_68;
        /// With more props than this, culled ones are drawn fainter and spheres are left out.
        const MANY_PROPS: usize = 200;
        canvas.fill([0, 0], canvas.size(), BACKDROP);
        let (viewport, visibility) = (Viewport::new(&self.frame, canvas.size()), frozen.visibility());
        let is_crowded = visibility.len() > MANY_PROPS;
        let opacity = if is_crowded { 0.25 } else { 0.7 };
        let culled = |source: Source| visibility.get(source.prop()?).filter(|&&own| own != Visibility::Drawn);
        let behind = self.picture_without(|source| culled(source).is_some());
        viewport.paint(canvas, &self.frame, |pixel| {
            let ((mut colour, is_prop, _), culled) = (behind[pixel], self.source_of(pixel).and_then(culled));
            if culled.is_none() {
                colour = self.frame.pixels()[pixel];
            }
            let visit = self.sector_of(pixel).and_then(|sector| frozen.visit_order.get(sector));
            if !is_prop && visit == Some(&None) {
                colour = overlay::tinted(colour, UNVISITED);
            }
            // Culled props are translucent, so that what is behind them stays visible.
            culled.map_or(colour, |own| overlay::mix(colour, self.tinted(pixel, own.colour()), opacity))
        });

        let projection = Projection::new(&self.view, &glam::Affine3A::IDENTITY).0;
        for prop in self.visible_props().into_iter().filter(|_| !is_crowded) {
            let Some((sphere, own)) = frozen.scene.spheres.get(prop).zip(visibility.get(prop)) else { break };
            let centre = projection.transform_point3(sphere.centre);
            if centre.z > sphere.radius {
                let radius = sphere.radius * self.view.focal.x / centre.z * viewport.scale;
                let centre = viewport.place(centre.truncate() / centre.z);
                overlay::circle(canvas, centre, radius, 1, own.colour());
            }
        }
        // The frustum is drawn as far as the farthest surface that the frozen camera sees.
        let depths = (0..frozen.pixel_count()).filter_map(|pixel| frozen.depth_of(pixel));
        let far = depths.reduce(f32::max).unwrap_or(1.0);
        let size = Vec2::new(frozen.view.width as f32, frozen.view.height as f32);
        let corners = [Vec2::ZERO, Vec2::X, Vec2::ONE, Vec2::Y].map(|at| frozen.view.ray(at * size) * far);
        for (&corner, &next) in corners.iter().zip(corners.iter().cycle().skip(1)) {
            for ends in [[Vec3::ZERO, corner], [corner, next], [corner / 8.0, next / 8.0]] {
                let ends = ends.map(|end| projection.transform_point3(frozen.view.eye + end));
                viewport.line(canvas, ends, overlay::text_scale(canvas) as u16, WHITE);
            }
        }
        let unvisited = frozen.scene.map_with_sectors().map(|_| (UNVISITED, "sector not visited".into()));
        let swatches = frozen.visibility_swatches().into_iter().chain(unvisited);
        Legend::new("frozen", "what the white frustum culled", swatches).draw(canvas);
    }

    /// Replays the log without some sources. Returns each pixel's colour, whether it shows a prop, and its 1 / depth.
    fn picture_without(&self, is_left_out: impl Fn(Source) -> bool) -> Vec<(u32, bool, f32)> {
        let mut pixels =
            vec![(self.colour(self.scene.colormaps().background), false, 0.0); self.pixel_count()];
        for fragment in self.log.fragments.iter().filter(|fragment| !fragment.sample.is_hole) {
            let (source, sample) = (self.log.sources[fragment.source as usize], fragment.sample);
            let (pixel, is_prop) = (&mut pixels[self.pixel_of(fragment)], source.prop().is_some());
            // Only props and slabs are depth tested, and what a subview shows may have been covered.
            let is_tested = is_prop || matches!(source, Source::Slab { .. });
            let shows =
                if is_tested && fragment.view == 0 { sample.inv_depth > pixel.2 } else { fragment.was_drawn };
            if !is_left_out(source) && shows && fragment.opacity.is_none() {
                *pixel = (self.colour(sample.index), is_prop, sample.inv_depth);
            }
        }
        pixels
    }
}
