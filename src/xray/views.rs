//! Debug views: the frame in false colours, each showing one quantity.

use glam::Vec2;

use super::debug_view::View;
use super::overlay::{self, BACKDROP, BLACK, GREY, Legend, Viewport, WHITE, heat};
use super::recording::Recording;
use crate::frame::Canvas;
use crate::light::{DARKEST, brightness_of};
use crate::math::sort_by_key;
use crate::probe::{Source, Stage};

/// The stages that make fragments.
const DRAWING_STAGES: [Stage; 7] =
    [Stage::Flats, Stage::Walls, Stage::Sky, Stage::Masked, Stage::Slabs, Stage::Meshes, Stage::Voxels];

/// The longest vertical run of pixels that a sector has.
#[derive(Clone, Copy, Default)]
struct SectorRun {
    length: usize,
    middle: Vec2,
}

impl Recording<'_> {
    /// Draws a view and its legend over all of a canvas, which can have any size.
    pub fn draw(&self, view: View, canvas: &mut Canvas) {
        canvas.fill([0, 0], canvas.size(), BACKDROP);
        let viewport = Viewport::new(&self.frame, canvas.size());
        let legend = match view {
            View::Depth => self.draw_depth(canvas, viewport),
            View::Overdraw => self.draw_overdraw(canvas, viewport),
            View::Light => self.draw_light(canvas, viewport),
            View::Stage => self.draw_stages(canvas, viewport),
            View::Sectors => self.draw_sectors(canvas, viewport),
            View::Wireframe => self.draw_wireframe(canvas, viewport),
            View::Octree => self.draw_octree_work(canvas, viewport),
            View::Nodes => self.draw_nodes(canvas, viewport),
            View::Time => self.draw_time(canvas, viewport),
            View::Plan => return self.draw_plan_view(canvas),
        };
        legend.draw(canvas);
    }

    fn has_slabs(&self) -> bool {
        self.scene.map_with_sectors().is_some_and(|map| !map.slabs.is_empty())
    }

    fn dimmed(&self, pixel: usize) -> u32 {
        overlay::mix(self.frame.pixels()[pixel], BACKDROP, 0.7)
    }

    /// Whether a value differs between a pixel and the one to its right or below it.
    fn is_at_edge<T: PartialEq>(&self, pixel: usize, value_at: impl Fn(usize) -> T) -> bool {
        let value = value_at(pixel);
        let right = pixel + 1;
        let below = pixel + self.frame.width();
        let has_right = !right.is_multiple_of(self.frame.width());
        let has_below = below < self.pixel_count();
        (has_right && value_at(right) != value) || (has_below && value_at(below) != value)
    }

    /// The scale is logarithmic: each doubling of depth gets an equal part of the ramp.
    fn draw_depth(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        const CONTOURS_PER_DOUBLING: f32 = 4.0;
        /// This keeps the lines off round depths, where rounding errors would speckle a wall that faces the eye.
        const CONTOUR_OFFSET: f32 = 0.37;

        let near = self.depths().fold(f32::MAX, f32::min);
        let far = self.depths().fold(0.0, f32::max);
        let doublings = (far / near).log2().max(0.01);

        let band_at = |pixel: usize| {
            let depth = self.depth_at(pixel)?;
            Some((depth.log2() * CONTOURS_PER_DOUBLING + CONTOUR_OFFSET).floor())
        };
        viewport.paint(canvas, &self.frame, |pixel| {
            let Some(depth) = self.depth_at(pixel) else { return BLACK };
            let colour = heat(1.0 - (depth / near).log2() / doublings);
            if self.is_at_edge(pixel, band_at) { overlay::mix(colour, BLACK, 0.5) } else { colour }
        });

        let mut legend =
            Legend::new("depth", "along the view axis. Lines join equal depths. Black is infinite.");
        if far > 0.0 {
            for fraction in [0.0, 0.25, 0.5, 0.75, 1.0] {
                let depth = near * (fraction * doublings).exp2();
                let decimals = if depth < 10.0 { 2 } else { 0 };
                legend.add_swatch(heat(1.0 - fraction), format!("{depth:.decimals$}"));
            }
        }
        legend
    }

    fn draw_overdraw(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let colour_of = |count: u32| if count == 0 { BLACK } else { heat((count - 1) as f32 / 4.0) };
        viewport.paint(canvas, &self.frame, |pixel| colour_of(self.log.pixels[pixel].fragments));

        let total: f64 = self.log.pixels.iter().map(|pixel| f64::from(pixel.fragments)).sum();
        let mean = total / self.pixel_count() as f64;
        let mut legend = Legend::new("overdraw", &format!("fragments per pixel: {mean:.2} on average"));
        for count in 1..5 {
            legend.add_swatch(colour_of(count), count.to_string());
        }
        legend.add_swatch(colour_of(5), "5 or more");
        legend
    }

    fn draw_light(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let colour_of = |shade: f32| heat(brightness_of(shade));
        viewport.paint(canvas, &self.frame, |pixel| match self.winner_at(pixel) {
            Some(winner) => colour_of(winner.overall_shade()),
            None => BLACK,
        });

        let mut legend = Legend::new("light", View::Light.about());
        legend.add_swatch(colour_of(0.0), "0 full");
        for shade in [8.0, 16.0, 24.0] {
            legend.add_swatch(colour_of(shade), shade.to_string());
        }
        legend.add_swatch(colour_of(DARKEST), format!("{DARKEST} dark"));
        legend
    }

    fn draw_stages(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let stage_at = |pixel| self.source_at(pixel).map(Source::stage);
        viewport.paint(canvas, &self.frame, |pixel| match stage_at(pixel) {
            Some(stage) => self.tinted(pixel, colour_of_stage(stage)),
            None => BLACK,
        });

        let mut legend = Legend::new("stage", View::Stage.about());
        for stage in DRAWING_STAGES {
            if stage == Stage::Slabs && !self.has_slabs() {
                continue;
            }
            let count = (0..self.pixel_count()).filter(|&pixel| stage_at(pixel) == Some(stage)).count();
            let percent = count as f32 * 100.0 / self.pixel_count() as f32;
            legend.add_swatch(colour_of_stage(stage), format!("{} {percent:.0}%", stage.name()));
        }
        legend
    }

    fn draw_sectors(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let colour_of = |sector: usize| self.visit_order[sector].map_or(BLACK, overlay::distinct_colour);
        viewport.paint(canvas, &self.frame, |pixel| match self.sector_unless_sky(pixel) {
            Some(_) if self.is_at_edge(pixel, |pixel| self.sector_at(pixel)) => WHITE,
            Some(sector) => self.tinted(pixel, colour_of(sector)),
            None => self.dimmed(pixel),
        });

        let sector_count = self.visit_order.len();
        let mut visited: Vec<usize> =
            (0..sector_count).filter(|&sector| self.visit_order[sector].is_some()).collect();
        sort_by_key(&mut visited, |&sector| self.visit_order[sector]);
        self.label_sectors(canvas, viewport, &visited);

        let sentence = format!("{} of {sector_count} visited, labelled by sector number", visited.len());
        let mut legend = Legend::new("sectors", &sentence);
        for (&sector, ordinal) in visited.iter().zip(["1st", "2nd", "3rd", "4th"]) {
            legend.add_swatch(colour_of(sector), format!("{ordinal}: {sector}"));
        }
        legend.add_swatch(WHITE, "portal");
        legend
    }

    fn sector_unless_sky(&self, pixel: usize) -> Option<usize> {
        if self.source_at(pixel) == Some(Source::Sky) { None } else { self.sector_at(pixel) }
    }

    /// Writes each sector's number in the middle of its longest vertical run of pixels, if there is space for it.
    fn label_sectors(&self, canvas: &mut Canvas, viewport: Viewport, sectors: &[usize]) {
        // These sizes are in pixels at text scale 1.
        const MIN_RUN_LENGTH: i32 = 6;
        const HALF_LETTER: i32 = 4;
        const LINE_HEIGHT: i32 = 11;

        let scale = overlay::text_scale(canvas);
        let runs = self.longest_runs();
        let widest_label = overlay::text_width(&runs.len().to_string());
        let spacing = Vec2::new((widest_label + HALF_LETTER) as f32, LINE_HEIGHT as f32) * scale as f32;

        let mut label_centres: Vec<Vec2> = Vec::new();
        for &sector in sectors {
            let run = runs[sector];
            let centre = viewport.to_canvas(run.middle);
            let is_tall_enough = run.length as f32 * viewport.scale >= (MIN_RUN_LENGTH * scale) as f32;
            let is_clear = label_centres.iter().all(|&earlier| (centre - earlier).abs().cmpgt(spacing).any());
            if is_tall_enough && is_clear {
                let corner = centre.as_ivec2() - HALF_LETTER * scale;
                overlay::label(canvas, &sector.to_string(), corner.into(), scale);
                label_centres.push(centre);
            }
        }
    }

    /// Finds each sector's longest run in a sample of the columns. It keeps away from the sides of the picture, and from
    /// the bottom sixth, where the legend goes.
    fn longest_runs(&self) -> Vec<SectorRun> {
        const SAMPLED_COLUMNS: usize = 64;
        let width = self.frame.width();
        let margin = width / 32;
        let end_pixel = self.pixel_count() * 5 / 6;

        let mut longest = vec![SectorRun::default(); self.visit_order.len()];
        for x in (margin..width - margin).step_by(width.div_ceil(SAMPLED_COLUMNS)) {
            let column: Vec<_> =
                (x..end_pixel).step_by(width).map(|pixel| self.sector_unless_sky(pixel)).collect();
            let mut top = 0;
            for run in column.chunk_by(|upper, lower| upper == lower) {
                if let Some(sector) = run[0]
                    && run.len() > longest[sector].length
                {
                    let middle = Vec2::new(x as f32, (top + run.len() / 2) as f32);
                    longest[sector] = SectorRun { length: run.len(), middle };
                }
                top += run.len();
            }
        }
        longest
    }

    fn draw_wireframe(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        viewport.paint(canvas, &self.frame, |pixel| match self.source_at(pixel) {
            Some(source) if self.is_at_surface_edge(pixel) => {
                // The edge of the sky is the top of a wall.
                let stage = if source == Source::Sky { Stage::Walls } else { source.stage() };
                colour_of_stage(stage)
            }
            _ => self.dimmed(pixel),
        });

        let mut legend = Legend::new("wireframe", View::Wireframe.about());
        legend.add_swatch(colour_of_stage(Stage::Walls), "walls");
        legend.add_swatch(colour_of_stage(Stage::Flats), "flats");
        legend.add_swatch(colour_of_stage(Stage::Masked), "masked");
        legend.add_swatch(colour_of_stage(Stage::Meshes), "triangles");
        legend.add_swatch(colour_of_stage(Stage::Voxels), "voxels");
        if self.has_slabs() {
            legend.add_swatch(colour_of_stage(Stage::Slabs), "slabs");
        }
        legend
    }

    /// A voxel prop is a single source, so its cells are told apart by their coordinates.
    fn is_at_surface_edge(&self, pixel: usize) -> bool {
        let cell_at = |pixel: usize| {
            let winner = self.winner_at(pixel)?;
            let is_voxel = matches!(self.source_of(winner), Source::Voxels { .. });
            if is_voxel { Some(winner.sample.place) } else { None }
        };
        self.is_at_edge(pixel, |pixel| self.source_at(pixel)) || self.is_at_edge(pixel, cell_at)
    }

    fn draw_octree_work(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        /// The number of tests at the hot end of the ramp, which follows the square root.
        const MANY_TESTS: u32 = 144;
        let colour_of = |tests: u32| heat((tests as f32).sqrt() / (MANY_TESTS as f32).sqrt());
        viewport.paint(canvas, &self.frame, |pixel| match self.log.pixels[pixel].work {
            0 => overlay::mix(self.dimmed(pixel), GREY, 0.1),
            tests => colour_of(tests),
        });

        // The mean is over the whole frame, so that it can be compared between `voxels=octree` and `voxels=cells`.
        let total: u64 = self.log.pixels.iter().map(|pixel| u64::from(pixel.work)).sum();
        let mean = total as f64 / self.pixel_count() as f64;
        let sentence = match total {
            0 => "no voxel prop is in view".into(),
            _ => format!("cubes tested: {total} in all, {mean:.1} per pixel of the frame"),
        };
        let mut legend = Legend::new("octree", &sentence);
        for tests in [1, 9, 36, 81] {
            legend.add_swatch(colour_of(tests), tests.to_string());
        }
        legend.add_swatch(colour_of(MANY_TESTS), format!("{MANY_TESTS} or more"));
        legend
    }
}

fn colour_of_stage(stage: Stage) -> u32 {
    overlay::stage_colour(stage as usize)
}
