//! Debug views: the frame in false colours, each showing one quantity.

use glam::Vec2;

use super::Recording;
use super::overlay::{
    self, BACKDROP, BLUE, GREEN, GREY, Legend, ORANGE, PINK, Viewport, WHITE, YELLOW, heat,
};
use crate::frame::Canvas;
use crate::probe::{Source, Stage};

/// A debug view of a [`Recording`].
#[doc(alias = "debug view", alias = "DebugView")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// Each pixel's distance along the view axis, with contour lines.
    Depth,
    /// How many fragments were produced for each pixel.
    Overdraw,
    /// Each pixel's shade, which is its row of the colormap.
    Light,
    /// Which stage drew each pixel.
    Stage,
    /// The visited sectors, labelled with their numbers and coloured in visiting order, and the portals between them.
    Sectors,
    /// The edges of the visible triangles, pieces of wall and voxels.
    Wireframe,
    /// How many octree nodes or grid cells each pixel's voxel rays tested.
    Octree,
    /// The boxes of one [level](Recording::level) of the octrees.
    Nodes,
    /// The map from above, with the frustum, the visited sectors and the bounding spheres.
    Plan,
    /// Where in the picture the tuned kernels spend their time. It is measured each time that it is drawn.
    Time,
}

impl View {
    /// All the views.
    pub const ALL: &[Self] = &[
        Self::Depth,
        Self::Overdraw,
        Self::Light,
        Self::Stage,
        Self::Sectors,
        Self::Wireframe,
        Self::Octree,
        Self::Nodes,
        Self::Plan,
        Self::Time,
    ];

    /// Its name for `--view`.
    pub fn name(self) -> &'static str {
        ["depth", "overdraw", "light", "stage", "sectors", "wireframe", "octree", "nodes", "plan", "time"]
            [self as usize]
    }

    /// What it shows, in a few words.
    pub fn about(self) -> &'static str {
        match self {
            Self::Depth => "each pixel's distance along the view axis",
            Self::Overdraw => "how many fragments were produced for each pixel",
            Self::Light => "each pixel's row of the colormap",
            Self::Stage => "which stage drew each pixel",
            Self::Sectors => "the visited sectors, and the portals between them",
            Self::Wireframe => "the edges of visible surfaces",
            Self::Octree => "how many cubes each pixel's voxel rays tested",
            Self::Nodes => "the boxes of one level of the octrees",
            Self::Plan => "the frustum, the visited sectors and the bounding spheres",
            Self::Time => "where in the picture the time goes",
        }
    }
}

impl Source {
    pub(super) fn stage(self) -> Stage {
        match self {
            Self::Wall { .. } => Stage::Walls,
            Self::Flat { .. } => Stage::Flats,
            Self::Slab { .. } => Stage::Slabs,
            Self::Sky => Stage::Sky,
            Self::Sprite { .. } | Self::MaskedWall { .. } => Stage::Masked,
            Self::Triangle { .. } => Stage::Meshes,
            Self::Voxels { .. } => Stage::Voxels,
        }
    }

    pub(super) fn prop(self) -> Option<usize> {
        if let Self::Triangle { prop, .. } | Self::Voxels { prop } = self { Some(prop) } else { None }
    }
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
            View::Wireframe => self.draw_edges(canvas, viewport),
            View::Octree => self.draw_work(canvas, viewport),
            View::Nodes => self.draw_nodes(canvas, viewport),
            View::Time => self.draw_time(canvas, viewport),
            View::Plan => return self.draw_plan_view(canvas),
        };
        legend.draw(canvas);
    }

    fn has_slabs(&self) -> bool {
        !self.scene.map.slabs.is_empty()
    }

    fn dimmed(&self, pixel: usize) -> u32 {
        overlay::mix(self.frame.pixels()[pixel], BACKDROP, 0.7)
    }

    pub(super) fn tinted(&self, pixel: usize, colour: u32) -> u32 {
        overlay::tinted(self.frame.pixels()[pixel], colour)
    }

    /// Whether `of` differs between a pixel and the one to its right or below it.
    fn is_at_edge<T: PartialEq>(&self, pixel: usize, of: impl Fn(usize) -> T) -> bool {
        let (width, own) = (self.frame.width(), of(pixel));
        (!(pixel + 1).is_multiple_of(width) && of(pixel + 1) != own)
            || (pixel + width < self.pixel_count() && of(pixel + width) != own)
    }

    fn draw_depth(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let depths = (0..self.pixel_count()).filter_map(|pixel| self.depth_of(pixel));
        let (near, far) = depths.fold((f32::MAX, 0f32), |(near, far), own| (near.min(own), far.max(own)));
        // The scale is logarithmic: each doubling of depth gets an equal part of the ramp, and four contour lines.
        let doublings = (far / near).log2().max(0.01);
        // The offset keeps the lines off round depths, where rounding errors would speckle a wall that faces the eye.
        let band = |pixel| self.depth_of(pixel).map(|depth| (depth.log2() * 4.0 + 0.37).floor());
        viewport.paint(canvas, &self.frame, |pixel| {
            let colour =
                self.depth_of(pixel).map_or(0, |depth| heat(1.0 - (depth / near).log2() / doublings));
            if self.is_at_edge(pixel, band) { overlay::mix(colour, 0, 0.5) } else { colour }
        });
        let ticks = [0.0, 0.25, 0.5, 0.75, 1.0].into_iter().filter(|_| far > 0.0).map(|part| {
            let depth = near * (part * doublings).exp2();
            (heat(1.0 - part), format!("{depth:.*}", if depth < 10.0 { 2 } else { 0 }))
        });
        Legend::new("depth", "along the view axis. Lines join equal depths. Black is infinite.", ticks)
    }

    fn draw_overdraw(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let colour = |count: u32| if count == 0 { 0 } else { heat((count - 1) as f32 / 4.0) };
        viewport.paint(canvas, &self.frame, |pixel| colour(self.log.pixels[pixel].fragments));
        let total: f64 = self.log.pixels.iter().map(|pixel| f64::from(pixel.fragments)).sum();
        let text = format!("fragments per pixel: {:.2} on average", total / self.pixel_count() as f64);
        Legend::new("overdraw", text, (1..).map(colour).zip(["1", "2", "3", "4", "5 or more"]))
    }

    fn draw_light(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let colour = |shade: u8| heat(1.0 - f32::from(shade) / 31.0);
        viewport.paint(canvas, &self.frame, |at| self.winner(at).map_or(0, |own| colour(own.sample.shade)));
        let ticks = [0, 8, 16, 24, 31].map(colour).into_iter().zip(["0 full", "8", "16", "24", "31 dark"]);
        Legend::new("light", View::Light.about(), ticks)
    }

    fn draw_stages(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let stage_of = |pixel| self.source_of(pixel).map(Source::stage);
        let colour = |stage: Stage| overlay::stage_colour(stage as usize);
        viewport.paint(canvas, &self.frame, |at| stage_of(at).map_or(0, |own| self.tinted(at, colour(own))));
        let stages = [
            Stage::Flats,
            Stage::Walls,
            Stage::Sky,
            Stage::Masked,
            Stage::Slabs,
            Stage::Meshes,
            Stage::Voxels,
        ];
        let stages = stages.into_iter().filter(|&stage| stage != Stage::Slabs || self.has_slabs());
        let swatches = stages.map(|stage| {
            let count = (0..self.pixel_count()).filter(|&pixel| stage_of(pixel) == Some(stage)).count();
            let percent = count as f32 * 100.0 / self.pixel_count() as f32;
            (colour(stage), format!("{} {percent:.0}%", stage.name()))
        });
        Legend::new("stage", View::Stage.about(), swatches)
    }

    fn draw_sectors(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let (width, scale) = (self.frame.width(), overlay::text_scale(canvas));
        let sector_of = |pixel| self.sector_of(pixel).filter(|_| self.source_of(pixel) != Some(Source::Sky));
        let colour = |sector: usize| self.visit_order[sector].map_or(0, overlay::distinct_colour);
        viewport.paint(canvas, &self.frame, |pixel| match sector_of(pixel) {
            Some(_) if self.is_at_edge(pixel, |pixel| self.sector_of(pixel)) => WHITE,
            Some(sector) => self.tinted(pixel, colour(sector)),
            None => self.dimmed(pixel),
        });
        // Each label goes in the middle of its sector's longest vertical run of pixels, if there is space for it.
        let mut runs = vec![(0, Vec2::ZERO); self.visit_order.len()];
        for x in (width / 32..width - width / 32).step_by(width.div_ceil(64)) {
            let column = Vec::from_iter((x..self.pixel_count() * 5 / 6).step_by(width).map(sector_of));
            let mut y = 0;
            for run in column.chunk_by(|a, b| a == b) {
                if let Some(sector) = run[0].filter(|&sector| runs[sector].0 < run.len()) {
                    runs[sector] = (run.len(), Vec2::new(x as f32, (y + run.len() / 2) as f32));
                }
                y += run.len();
            }
        }
        let mut visited =
            Vec::from_iter((0..runs.len()).filter(|&sector| self.visit_order[sector].is_some()));
        visited.sort_by_key(|&sector| self.visit_order[sector]);
        let spacing = Vec2::new(runs.len().to_string().len() as f32 * 8.0 + 4.0, 11.0) * scale as f32;
        let mut labelled: Vec<Vec2> = Vec::new();
        for &sector in &visited {
            let (rows, place) = (runs[sector].0, viewport.place(runs[sector].1));
            let is_clear = labelled.iter().all(|other| (place - *other).abs().cmpgt(spacing).any());
            if is_clear && rows as f32 * viewport.scale >= 6.0 * scale as f32 {
                overlay::label(canvas, &sector.to_string(), (place.as_ivec2() - 4 * scale).into(), scale);
                labelled.push(place);
            }
        }
        let text = format!("{} of {} visited, labelled by sector number", visited.len(), runs.len());
        let first = visited.iter().zip(["1st", "2nd", "3rd", "4th"]);
        let first = first.map(|(&sector, nth)| (colour(sector), format!("{nth}: {sector}")));
        Legend::new("sectors", text, first.chain([(WHITE, "portal".into())]))
    }

    fn draw_edges(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        // A voxel prop is a single source, so its cells are told apart by their coordinates.
        let identity = |pixel| match self.source_of(pixel) {
            source @ Some(Source::Voxels { .. }) => (source, self.winner(pixel).map(|own| own.sample.place)),
            source => (source, None),
        };
        viewport.paint(canvas, &self.frame, |pixel| {
            match self.source_of(pixel).filter(|_| self.is_at_edge(pixel, identity)) {
                Some(Source::Sky) => ORANGE,
                Some(source) => overlay::stage_colour(source.stage() as usize),
                None => self.dimmed(pixel),
            }
        });
        let swatches =
            [(ORANGE, "walls"), (GREEN, "flats"), (YELLOW, "masked"), (PINK, "triangles"), (BLUE, "voxels")];
        let slabs = self.has_slabs().then(|| (overlay::stage_colour(Stage::Slabs as usize), "slabs"));
        Legend::new("wireframe", View::Wireframe.about(), swatches.into_iter().chain(slabs))
    }

    fn draw_work(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        let colour = |tests: u32| heat((tests as f32).sqrt() / 12.0);
        viewport.paint(canvas, &self.frame, |pixel| match self.log.pixels[pixel].work {
            0 => overlay::mix(self.dimmed(pixel), GREY, 0.1),
            tests => colour(tests),
        });
        // The mean is over the whole frame, so that it can be compared between `voxels=octree` and `voxels=cells`.
        let total: u64 = self.log.pixels.iter().map(|pixel| u64::from(pixel.work)).sum();
        let mean = total as f64 / self.pixel_count() as f64;
        let text = match total {
            0 => "no voxel prop is in view".into(),
            _ => format!("cubes tested: {total} in all, {mean:.1} per pixel of the frame"),
        };
        let ticks = [1, 9, 36, 81, 144].map(colour).into_iter().zip(["1", "9", "36", "81", "144 or more"]);
        Legend::new("octree", text, ticks)
    }
}
