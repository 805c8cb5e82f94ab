//! The stages that draw one strip of a view, in order.

use super::blobs::BlobRenderer;
use super::depth::{self, DepthUsers};
use super::lights::cull_lights;
use super::particles::ParticleRenderer;
use super::props::PropRenderer;
use super::shared_frame::SharedFrame;
use super::subview::SubviewRenderer;
use super::view_frame::ViewFrame;
use super::viewmodels::ViewmodelRenderer;
use crate::frame::{Compositor, Strip, expand};
use crate::math::Rect;
use crate::palette::Opacity;
use crate::probe::Stage;
use crate::sector::{MaskedRenderer, Pieces, SectorFrame, SectorKernels, SlabRenderer};

/// One thread's working memory for a view.
#[derive(Default)]
pub struct Worker {
    sectors: SectorKernels,
    pieces: Pieces,
    /// The numbers of the point lights that may reach the strip.
    lights: Vec<usize>,
    masked: MaskedRenderer,
    slabs: SlabRenderer,
    blobs: BlobRenderer,
    particles: ParticleRenderer,
    props: PropRenderer,
    subviews: SubviewRenderer,
    compositor: Compositor,
    /// The memory for the layer that goes over the frame's own view. It is made when that is first drawn.
    pub viewmodels: Option<Box<ViewmodelRenderer>>,
}

impl Worker {
    /// The memory that translucent fragments have taken since the last call, in all strips together.
    pub fn take_fragment_bytes(&mut self) -> usize {
        std::mem::take(&mut self.compositor.translucent.blended_bytes)
    }

    /// Fills a strip, at least within `window`. Returns the rectangle that is not all background.
    pub fn draw_view(&mut self, frame: &ViewFrame, strip: &mut Strip, window: &Rect) -> Rect {
        let Self {
            sectors,
            pieces,
            lights,
            masked,
            slabs,
            blobs,
            particles,
            props,
            subviews,
            compositor,
            ..
        } = self;
        let SharedFrame { kernels, colormaps, is_true_colour, .. } = *frame.shared;
        strip.is_true_colour = is_true_colour;
        strip.trace.begin(Stage::Cull);
        cull_lights(frame.shared.lights, frame.view, window.columns.clone(), lights);
        let map =
            frame.map.map(|map| SectorFrame { strip_lights: lights, decals: &frame.in_view.decals, ..map });
        let drawn;

        if let Some(map) = &map {
            // Find what each column shows, and draw it. That covers every pixel once, with no depth test.
            strip.trace.begin(Stage::Walk);
            sectors.walk(map, pieces, strip);
            subviews.found.find(map, pieces, frame.nesting);
            subviews.draw_sky_room_in_place(frame, strip);
            strip.trace.begin(Stage::Flats);
            sectors.draw_flats(map, pieces, strip);
            strip.trace.begin(Stage::Walls);
            sectors.draw_walls(map, pieces, &subviews.found, strip);
            if pieces.skies_and_gaps().next().is_some() {
                strip.trace.begin(Stage::Sky);
                sectors.draw_sky(map, pieces, strip);
            }
            if is_true_colour {
                strip.trace.begin(Stage::Lights);
                sectors.draw_lights(map, pieces, Opacity::OPAQUE, strip);
            }
            if !map.decals.is_empty() {
                strip.trace.begin(Stage::Masked);
                sectors.decals.draw_decals(map, pieces, strip);
            }

            // Find what else the walls do not hide, and fill in the z-buffer behind it.
            strip.trace.begin(Stage::Cull);
            masked.find(map, pieces, strip);
            slabs.find(map, pieces, window);
            blobs.find(map, &frame.in_view.blobs, pieces, window);
            particles.find(map, &frame.in_view.particles, window);
            props.find(frame, window, |bounds| pieces.hides(map, bounds));
            let users = DepthUsers { masked, slabs, blobs, props, particles };
            let depth_rect = depth::store_behind(frame, map, pieces, users, &mut subviews.found, strip);

            // Opaque sprites and masked walls, from far to near. Then bridges and water, the shadows under props, and particles.
            if !masked.rect.is_empty() {
                strip.trace.begin(Stage::Masked);
                masked.draw_masked(map, pieces, true, &depth_rect, compositor, strip);
            }
            if !slabs.rect.is_empty() {
                strip.trace.begin(Stage::Slabs);
                slabs.draw_slabs(map, sectors, compositor, strip);
            }
            if !subviews.found.translucent_flats.rect.is_empty() {
                strip.trace.begin(Stage::Flats);
                subviews.found.translucent_flats.draw(map, pieces, sectors, compositor, strip);
            }
            if !blobs.visible.is_empty() {
                strip.trace.begin(Stage::Blobs);
                blobs.draw_blobs(map, strip);
            }
            if !particles.rect.is_empty() {
                strip.trace.begin(Stage::Masked);
                particles.draw_particles(map, &frame.in_view.particles, pieces, strip);
            }
            drawn = strip.rect();
        } else {
            strip.trace.begin(Stage::Cull);
            props.find(frame, window, |_| false);
            strip.trace.begin(Stage::Depth);
            drawn = depth::clear_behind(frame, props, strip);
        }

        // Meshes and voxels, through the z-buffer.
        props.draw_props(frame, compositor, strip);

        // What shows through mirrors, portals and the sky. Each goes through all these stages in turn.
        subviews.draw(frame, strip);

        // Translucent sprites and masked walls, and then all translucent fragments that have waited, from far to near.
        if let Some(map) = &map
            && !masked.translucent_rect.is_empty()
        {
            strip.trace.begin(Stage::Masked);
            expand(kernels, strip, &drawn, &colormaps.palette);
            masked.draw_masked(map, pieces, false, &Rect::default(), compositor, strip);
        }
        if !compositor.translucent.is_empty() {
            strip.trace.begin(Stage::Blend);
            expand(kernels, strip, &drawn, &colormaps.palette);
            compositor.translucent.blend(kernels, strip);
        }
        drawn
    }
}
