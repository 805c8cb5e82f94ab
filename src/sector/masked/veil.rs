//! The veil over an opening that leads out of a sector which fades to a colour. ZDoom's name is a fog boundary.
//!
//! What is beyond the opening has the fog of its own sector, and would stand out sharply from the faded walls round it. So
//! the opening is covered by as much of the nearer colour as a wall in its place would have.

use std::ops::Range;

use crate::frame::{Compositor, Fragment, OffscreenColumn, Strip};
use crate::map::FlatTexture;
use crate::palette::{Opacity, Pixel, TRANSPARENCY_SHIFT, Texel, pack};
use crate::probe::{Source, TrueColour};
use crate::sector::frame::SectorFrame;
use crate::sector::light::SectorLight;
use crate::sector::pieces::{ColumnWindows, DrawSeg};

/// A veil's alpha differs from column to column.
pub fn veil_opacity() -> Opacity {
    Opacity::OPAQUE.with_soft_alpha(true)
}

/// Whether a wall's opening is veiled. Under an open sky it is not, since the veil would have to end in mid-air.
pub fn has_veil(frame: &SectorFrame, drawseg: &DrawSeg) -> bool {
    let mut copies = None;
    let (front, Some(back)) = drawseg.sectors.borrow(frame.map, &mut copies) else { return false };
    let is_under_sky = front.ceiling_flat == FlatTexture::Sky && back.ceiling_flat == FlatTexture::Sky;
    front.fog.fade_colour().is_some() && front.fog != back.fog && !is_under_sky
}

/// Blends the veil into some of the `windows` that its wall has left open.
#[inline(never)]
pub fn draw_veil(
    frame: &SectorFrame,
    drawseg: &DrawSeg,
    windows: &ColumnWindows,
    compositor: &mut Compositor,
    strip: &mut Strip,
) {
    let (front, _) = drawseg.sectors.sectors(frame.map);
    let (_, fog) = SectorLight::of(frame.map, &front).shade_and_fog(frame.scene_fog, frame.overrides);
    let inv_depth_at = |x| drawseg.setup.inv_depth_at(frame.view, x);

    strip.trace.set_source(Source::Wall { line: drawseg.wall.line(), part: "veil of fog" });
    compositor.mark_log(strip);
    let mut offscreen = compositor.offscreen(strip);
    for x in windows.columns.clone() {
        let inv_depth = inv_depth_at(x);
        let kept = fog.kept(inv_depth);
        let transparency = ((kept * 255.0 + 0.5) as u32) << TRANSPARENCY_SHIFT;
        let (colours, _) = offscreen.colour_column(x);
        // The fog over black is the fog's colour times its alpha, so it is premultiplied.
        colours[windows.rows_at(x)].fill(fog.applied_to(0, inv_depth) | transparency);
        if offscreen.trace.log.is_some() {
            let pixel = pack(fog.colour) | transparency;
            log_column(&mut offscreen, x, windows.rows_at(x), inv_depth, pixel);
        }
    }

    let column = |x| OffscreenColumn {
        x,
        rows: windows.rows_at(x),
        inv_depth: Some(inv_depth_at(x)),
        near_limit: f32::INFINITY,
    };
    compositor.merge(frame.kernels, strip, veil_opacity(), &mut windows.columns.clone().map(column));
}

/// Tells the X-ray's log of one column of a veil.
#[cold]
fn log_column(offscreen: &mut Strip, x: usize, rows: Range<usize>, inv_depth: f32, pixel: Pixel) {
    for y in rows {
        let texel = Texel { number: 0, is_hole: false, place: [0; 3] };
        offscreen.write(x, y, Fragment { index: 0, inv_depth, texel, shade: 0 });
        if let Some(fragment) = offscreen.trace.last_fragment_at(x, y) {
            fragment.true_colour = Some(TrueColour { pixel, shade: 0, light: [255; 3], glow: 0, fog: 1.0 });
        }
    }
}
