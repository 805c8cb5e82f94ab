//! The stages that draw one strip of a view, in order.

use super::props::{PropFrame, PropRenderer};
use super::subview::SubviewRenderer;
use crate::frame::{Compositor, Strip};
use crate::map::Link;
use crate::math::Rect;
use crate::probe::Stage;
use crate::sector::{SectorFrame, SectorRenderer};

/// What all strips share while they draw one view: the frame's own, or one through a mirror or a linked portal.
#[derive(Clone, Copy)]
pub struct ViewFrame<'a> {
    pub props: PropFrame<'a>,
    pub map: Option<SectorFrame<'a>>,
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
}

impl Worker {
    /// Fills a strip with palette indices, at least within `window`. Returns the rectangle that is not all background.
    pub fn draw_view(&mut self, frame: &ViewFrame, strip: &mut Strip, window: &Rect) -> Rect {
        let (Self { sectors, props, compositor, subviews }, map) = (self, frame.map.as_ref());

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

        // Only the other props, the slabs and what is translucent need a z-buffer.
        strip.trace.begin(Stage::Depth);
        let depth_rect = if frame.keeps_depth { strip.rect() } else { props_rect };
        let drawn = if let Some(map) = map {
            for rect in props.parts_of(&depth_rect, frame.keeps_depth).chain([&translucent_rect, &slabs_rect])
            {
                sectors.store_depth(map, strip, rect);
            }
            let depth_rect = depth_rect.merge(translucent_rect).merge(slabs_rect);
            let depth_rect =
                subviews.mark_windows(strip, depth_rect.clone().merge(masked_rect)).merge(depth_rect);
            // Sprites and see-through walls, from far to near. Then bridges and water.
            strip.trace.begin(Stage::Masked);
            sectors.draw_masked(map, strip, &depth_rect, compositor);
            if !map.map.slabs.is_empty() {
                strip.trace.begin(Stage::Slabs);
                sectors.draw_slabs(map, strip, compositor);
            }
            strip.rect()
        } else {
            if !frame.keeps_depth && !props.need_z_buffer(&frame.props) {
                strip.z_buffer = &mut [];
            }
            strip.clear(&depth_rect, frame.props.colormaps.background)
        };

        // Meshes and voxels, from near to far, through the z-buffer.
        strip.trace.work.triangles += props.draw(&frame.props, map, strip, compositor);

        // What shows through mirrors and linked portals. Each goes through all these stages in turn.
        subviews.draw(frame, strip);

        // Translucent surfaces, from far to near in each pixel.
        if !compositor.translucent.is_empty() {
            strip.trace.begin(Stage::Blend);
            compositor.translucent.blend(frame.props.kernels, &frame.props.colormaps.palette, strip);
        }
        drawn
    }
}
