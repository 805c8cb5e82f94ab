//! Preparing the z-buffer.
//!
//! Walls and floors need none, and nor do opaque sprites. So it is filled in only behind props, slabs, blobs and what is
//! translucent. A caller who has asked for depth gets all of it.

use super::blobs::BlobRenderer;
use super::particles::ParticleRenderer;
use super::props::PropRenderer;
use super::tuned;
use super::view_frame::ViewFrame;
use crate::frame::Strip;
use crate::math::{Rect, overlap};
use crate::probe::Stage;
use crate::sector::{MaskedRenderer, Pieces, SectorFrame, SlabRenderer, Subviews, store_depth};

/// The stages that draw over the map. Each has found what it will draw.
pub struct DepthUsers<'a> {
    pub masked: &'a MaskedRenderer,
    pub slabs: &'a SlabRenderer,
    pub blobs: &'a BlobRenderer,
    pub props: &'a PropRenderer,
    pub particles: &'a mut ParticleRenderer,
}

/// Stores the depth of the map's `pieces` wherever one of the `users` needs it. Returns a rectangle around all of that.
pub fn store_behind(
    frame: &ViewFrame,
    map: &SectorFrame,
    pieces: &Pieces,
    users: DepthUsers,
    subviews: &mut Subviews,
    strip: &mut Strip,
) -> Rect {
    let mut stored = Rect::default();
    let whole_strip = strip.rect();
    let mut store = |rect: &Rect| {
        if !rect.is_empty() {
            strip.trace.begin(Stage::Depth);
        }
        store_depth(map, pieces, strip, rect);
        stored = stored.clone().merge(rect.clone());
    };
    if frame.shared.keeps_depth {
        store(&whole_strip);
    } else {
        if tuned::are_sparse(&users.props.chosen, &users.props.rect) {
            for prop in &users.props.chosen {
                store(&prop.bounds.rect);
            }
        } else {
            store(&users.props.rect);
        }
        store(&users.masked.translucent_rect);
        store(&users.slabs.rect);
        for blob in &users.blobs.visible {
            store(&blob.screen_bounds.rect);
        }
    }

    // Particles need the z-buffer only in the columns that show something other than the map.
    let particles = users.particles;
    if !particles.rect.is_empty() {
        let mut others = stored.clone().merge(users.masked.rect.clone());
        for shown in subviews.iter() {
            others = others.merge(shown.rect.clone());
        }
        others = others.merge(subviews.translucent_flats.rect.clone());
        let behind = Rect {
            columns: overlap(&others.columns, &particles.rect.columns),
            rows: particles.rect.rows.clone(),
        };
        store_depth(map, pieces, strip, &behind);
        particles.buffered_columns = if behind.is_empty() { 0..0 } else { behind.columns.clone() };
        stored = stored.merge(behind);
    }

    // A subview goes only where nothing has covered its window, so there even an opaque sprite must store its depth.
    let may_be_covered = stored.clone().merge(users.masked.rect.clone());
    let marked = subviews.mark_windows(strip, may_be_covered);
    stored.merge(marked)
}

/// In a scene with no map, clears the pixels and the z-buffer behind the props. Returns the rectangle that was cleared.
pub fn clear_behind(frame: &ViewFrame, props: &PropRenderer, strip: &mut Strip) -> Rect {
    let background = frame.shared.background;
    if frame.shared.keeps_depth {
        return strip.clear(&strip.rect(), background);
    }
    if !tuned::need_z_buffer(frame, &props.chosen) {
        strip.z_buffer = &mut [];
    }
    strip.clear(&props.rect, background)
}
