//! The stages that draw one strip of a view, in order.

use super::props::{PropFrame, PropRenderer};
use super::subview::SubviewRenderer;
use crate::math::tuned::dispatch;

use super::blobs::Blob;
use crate::frame::{Compositor, KernelSet, Strip};
use crate::light::FogTable;
use crate::map::Link;
use crate::math::Rect;
use crate::probe::Stage;
use crate::sector::{SectorFrame, SectorRenderer};

/// What all strips share while they draw one view: the frame's own, or one through a mirror or a linked portal.
#[derive(Clone, Copy)]
pub struct ViewFrame<'a> {
    pub props: PropFrame<'a>,
    pub map: Option<SectorFrame<'a>>,
    pub fog: Option<&'a FogTable>,
    /// Whether the caller wants every pixel's depth.
    pub keeps_depth: bool,
    /// How many mirrors and linked portals the view is seen through.
    pub nesting: usize,
}

/// One thread's working memory for a view.
#[derive(Default)]
pub struct Worker {
    sectors: SectorRenderer,
    props: PropRenderer,
    compositor: Compositor,
    subviews: SubviewRenderer,
    /// The blob shadows that may show in the strip.
    blobs: Vec<Blob>,
}

impl Worker {
    /// Fills a strip with palette indices, at least within `window`. Returns the rectangle that is not all background.
    pub fn draw_view(&mut self, frame: &ViewFrame, strip: &mut Strip, window: &Rect) -> Rect {
        let (Self { sectors, props, compositor, subviews, blobs }, map) = (self, frame.map.as_ref());
        let PropFrame { kernels, view, colormaps, in_view, .. } = frame.props;

        // The map: find what each column shows, and draw it. That covers every pixel once.
        let [mut masked_rect, mut translucent_rect, mut slabs_rect]: [Rect; 3] = Default::default();
        if let Some(map) = map {
            strip.trace.begin(Stage::Walk);
            strip.trace.work.walls += sectors.walk(map, strip);
            sectors.find_subviews(map, strip, frame.nesting < Link::MAX_DEPTH, &mut subviews.found);
            strip.trace.begin(Stage::Flats);
            sectors.draw_flats(map, strip);
            strip.trace.begin(Stage::Walls);
            sectors.draw_walls(map, strip);
            strip.trace.begin(Stage::Sky);
            sectors.draw_sky(map, strip);
            strip.trace.begin(Stage::Masked);
            [masked_rect, translucent_rect] = sectors.find_masked(map, strip);
            slabs_rect = sectors.find_slabs(map, strip, window);
        }

        // Reject the props that are outside this strip or behind its walls.
        strip.trace.begin(Stage::Cull);
        let props_rect = props.choose(&frame.props, strip, window, |strip, bounds| {
            map.is_some_and(|map| sectors.is_occluded(map, strip, bounds))
        });

        blobs.clear();
        for mut blob in in_view.blobs.iter().cloned() {
            let bounds = &mut blob.screen_bounds;
            bounds.rect = bounds.rect.intersect(window);
            let shows =
                !bounds.rect.is_empty() && map.is_some_and(|map| !sectors.is_occluded(map, strip, bounds));
            blobs.extend(shows.then_some(blob));
        }

        // Only the other props, slabs, blobs and what is translucent need a z-buffer. Fog needs all of it.
        strip.trace.begin(Stage::Depth);
        let needs_all = frame.keeps_depth || frame.fog.is_some();
        let depth_rect = if needs_all { strip.rect() } else { props_rect };
        let drawn = if let Some(map) = map {
            let others = [&translucent_rect, &slabs_rect]
                .into_iter()
                .chain(blobs.iter().map(|blob| &blob.screen_bounds.rect));
            for rect in props.parts_of(&depth_rect, needs_all).chain(others.clone().filter(|_| !needs_all)) {
                sectors.store_depth(map, strip, rect);
            }
            let depth_rect = others.cloned().fold(depth_rect.clone(), Rect::merge);
            let depth_rect =
                subviews.mark_windows(strip, depth_rect.clone().merge(masked_rect.clone())).merge(depth_rect);
            // Sprites and see-through walls, from far to near. Then bridges and water.
            if !masked_rect.is_empty() {
                strip.trace.begin(Stage::Masked);
                sectors.draw_masked(map, strip, &depth_rect, compositor);
            }
            if !map.map.slabs.is_empty() {
                strip.trace.begin(Stage::Slabs);
                sectors.draw_slabs(map, strip, compositor);
            }
            for blob in blobs.iter() {
                strip.trace.begin(Stage::Blobs);
                blob.draw(map, strip);
            }
            strip.rect()
        } else {
            if !needs_all && !props.need_z_buffer(&frame.props) {
                strip.z_buffer = &mut [];
            }
            strip.clear(&depth_rect, colormaps.background)
        };

        // Meshes and voxels, from near to far, through the z-buffer.
        strip.trace.work.triangles += props.draw(&frame.props, map, strip, compositor);

        if let Some(fog) = frame.fog {
            strip.trace.begin(Stage::Fog);
            let apply = |x, top, pixels: &mut [u8], inv_depths: &[f32]| match kernels {
                KernelSet::Plain => fog.apply(x, top, pixels, inv_depths),
                KernelSet::Tuned(level) => {
                    dispatch!(level, simd => fog.apply_tuned(simd, x, top, pixels, inv_depths))
                }
            };
            for x in window.columns.clone() {
                let (rows, (pixels, z_buffer)) =
                    (map.map_or(0..view.height as u16, |map| map.window(x)), strip.column(x));
                let rows = usize::from(rows.start)..rows.end.into();
                apply(x, rows.start, &mut pixels[rows.clone()], &z_buffer[rows]);
            }
            compositor.translucent.for_each_run(apply);
        }

        // What shows through mirrors and linked portals. Each goes through all these stages in turn.
        subviews.draw(frame, strip);

        // Translucent surfaces, from far to near in each pixel.
        if !compositor.translucent.is_empty() {
            strip.trace.begin(Stage::Blend);
            compositor.translucent.blend(kernels, &colormaps.palette, strip);
        }
        drawn
    }
}
