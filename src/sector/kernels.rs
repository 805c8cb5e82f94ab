//! Runs each stage of the sector renderer in its plain form or in its tuned one.

use std::ops::Range;

use super::features::cross_section::cut_cross_sections;
use super::features::cube_sky::{draw_cube_column, draw_cube_skies};
use super::features::decals::DecalRenderer;
use super::features::light_layers::LayerCutter;
use super::features::lights;
use super::features::lights::near::SurfaceLights;
use super::features::lights::sky::SkyDrawer;
use super::features::lights::surface::LitSurface;
use super::features::slope::spans::draw_slopes;
use super::features::subview::Subviews;
use super::frame::SectorFrame;
use super::pieces::{ColumnRows, Pieces};
use super::plain;
use super::texturing::WallTexturing;
use super::tuned::{self, DepthUse, FlatDrawer, LightDrawer, RunWalker, WallDrawer};
use crate::frame::{KernelSet, Strip};
use crate::math::Rect;
use crate::math::tuned::dispatch;
use crate::palette::Opacity;

/// The tuned kernels' working memory. It is kept from frame to frame, so that they allocate nothing.
#[derive(Default)]
pub struct SectorKernels {
    walker: RunWalker,
    layer_cutter: LayerCutter,
    flats: FlatDrawer,
    walls: WallDrawer,
    sky: SkyDrawer,
    lights: LightKernels,
    pub decals: DecalRenderer,
    /// The memory for the windows that a subview's walk starts with.
    windows: Vec<Range<u16>>,
}

impl SectorKernels {
    /// Finds what the strip shows.
    pub fn walk(&mut self, frame: &SectorFrame, pieces: &mut Pieces, strip: &mut Strip) {
        pieces.clear(strip.columns.clone());
        let windows = cut_cross_sections(frame, strip.columns.clone(), pieces, &mut self.windows);
        let narrowed = &SectorFrame { windows, ..*frame };
        match frame.kernels {
            KernelSet::Plain => plain::walk(narrowed, pieces, strip),
            KernelSet::Tuned(level) => self.walker.walk(level, narrowed, pieces, strip),
        }
        self.finish_pieces(frame, pieces);
        strip.trace.work.walls += pieces.drawsegs.len();
    }

    /// Makes some pieces ready to draw, when the last has been added.
    pub fn finish_pieces(&mut self, frame: &SectorFrame, pieces: &mut Pieces) {
        self.layer_cutter.cut_walls(frame, pieces);
        pieces.finish();
    }

    /// This must come before the walls, because the tuned form overwrites pixels beside the flats.
    pub fn draw_flats(&mut self, frame: &SectorFrame, pieces: &mut Pieces, strip: &mut Strip) {
        match frame.kernels {
            KernelSet::Plain => {
                plain::draw_flats(frame, pieces, strip);
                draw_slopes(frame, pieces, strip);
            }
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => self.flats.draw_flats(simd, frame, pieces, strip))
            }
        }
    }

    /// The tuned form leaves out the columns that one of the `subviews` will cover.
    pub fn draw_walls(
        &mut self,
        frame: &SectorFrame,
        pieces: &Pieces,
        subviews: &Subviews,
        strip: &mut Strip,
    ) {
        match frame.kernels {
            KernelSet::Plain => plain::draw_walls(frame, pieces, strip),
            KernelSet::Tuned(level) => {
                self.walls.begin(subviews, strip);
                self.walls.draw_walls(level, frame, pieces, strip);
            }
        }
    }

    /// Draws the sky, and the background wherever nothing covers a pixel.
    pub fn draw_sky(&mut self, frame: &SectorFrame, pieces: &mut Pieces, strip: &mut Strip) {
        draw_cube_skies(frame, pieces, strip, &mut |column, strip| match frame.kernels {
            KernelSet::Plain => draw_cube_column(column, strip),
            KernelSet::Tuned(level) => tuned::draw_cube_column(level, &mut self.walls, column, strip),
        });
        // A sky in a given palette, as a WAD's is, keeps its square texels.
        let is_filtered = frame.is_true_colour && !frame.palette.is_given;
        let sky_frame = &SectorFrame { is_true_colour: is_filtered, ..*frame };
        match frame.kernels {
            KernelSet::Plain => plain::draw_sky(sky_frame, pieces, strip),
            KernelSet::Tuned(_) if is_filtered => {}
            KernelSet::Tuned(level) => self.walls.draw_sky(level, sky_frame, pieces, strip),
        }
        if is_filtered {
            self.sky.draw_sky(frame, pieces, strip);
        } else if frame.is_true_colour {
            for sky in pieces.skies.iter().chain(&pieces.cube_skies) {
                self.lights.light_area(frame, &LitSurface::sky(frame, sky), pieces.rows_of(&sky.area), strip);
            }
        }
        for gap in &pieces.gaps {
            for (x, rows) in pieces.columns(gap) {
                strip.fill(x, rows, frame.background);
            }
        }
    }

    /// In true colour, turns the texels of the walls and the flats into colours. They are parts of something that has
    /// this `opacity`.
    #[inline(never)]
    pub fn draw_lights(&mut self, frame: &SectorFrame, pieces: &Pieces, opacity: Opacity, strip: &mut Strip) {
        if !frame.is_true_colour {
            return;
        }
        for piece in &pieces.walls {
            let drawseg = &pieces.drawsegs[piece.drawseg];
            let area = pieces.rows_of(&piece.area);
            if !self.walls.is_covered(area, strip) {
                let light = WallTexturing::on_piece(frame, drawseg, piece).light;
                let surface = LitSurface::wall(frame, piece.texture, light, drawseg);
                self.lights.light_area(frame, &surface.with_opacity(opacity), area, strip);
            }
        }
        for piece in pieces.flats.iter().chain(&pieces.slopes) {
            let surface = LitSurface::flat(frame, piece.visplane);
            self.lights.light_area(frame, &surface.with_opacity(opacity), pieces.rows_of(&piece.area), strip);
        }
    }
}

/// The working memory for lighting a surface in true colour.
#[derive(Default)]
pub struct LightKernels {
    lights: SurfaceLights,
    drawer: LightDrawer,
}

impl LightKernels {
    /// Turns the texels in an `area` of the strip into colours.
    #[inline(never)]
    pub fn light_area(
        &mut self,
        frame: &SectorFrame,
        surface: &LitSurface,
        area: ColumnRows,
        strip: &mut Strip,
    ) {
        self.lights.find(frame, surface, &area.bounds());
        match frame.kernels {
            KernelSet::Plain => lights::plain::light_area(frame, surface, &self.lights, area, strip),
            KernelSet::Tuned(level) => {
                dispatch!(level, simd => self.drawer.light_area(simd, frame, surface, &self.lights, area, strip))
            }
        }
    }
}

/// Fills in the z-buffer within `rect`. The plain kernels have done that as they drew, except in the gaps.
pub fn store_depth(frame: &SectorFrame, pieces: &Pieces, strip: &mut Strip, rect: &Rect) {
    match frame.kernels {
        KernelSet::Plain => {
            for gap in &pieces.gaps {
                for (x, rows) in pieces.columns(gap) {
                    let (_, z_buffer) = strip.column(x);
                    z_buffer[rows].fill(0.0);
                }
            }
        }
        KernelSet::Tuned(_) if rect.is_empty() => {}
        KernelSet::Tuned(level) => {
            dispatch!(level, simd => tuned::apply_depth(simd, frame, pieces, rect, DepthUse::Store, strip))
        }
    }
}
