//! Viewmodels: the props and sprites that are fixed to the view, such as a weapon.
//!
//! They are a small world of their own, in **view space**, where the eye is at the origin and looks along X with no shear. That is
//! drawn by the usual kernels, with a z-buffer of its own, and laid over the finished view. So a weapon is never inside a wall,
//! and does not tremble far from the origin. The sun and the point lights are moved into view space to light it.

use glam::{Mat3, Vec2, Vec3};

use super::cull::InView;
use super::lights::{cull_lights, find_prop_lights};
use super::props::PropRenderer;
use super::shared_frame::SharedFrame;
use super::view_frame::ViewFrame;
use crate::frame::{Compositor, Strip, StripMemory, expand};
use crate::light::{NearLights, PointLight};
use crate::math::{Angle, Rect, Sphere};
use crate::portal::{FrameLight, FrameLights};
use crate::probe::Stage;
use crate::sector::{MaskedRenderer, Pieces, SectorFrame, SectorLight};
use crate::view::CameraView;

/// A point light counts if it reaches this near to the eye, in world units.
const REACH: f32 = 128.0;

/// What all strips share while they draw the viewmodels.
#[derive(Default)]
pub struct ViewmodelLayer {
    in_view: InView,
    /// The point lights near the eye, in view space.
    lights: FrameLights,
    /// The same lights in world space, with their shadows.
    near_lights: NearLights,
}

impl ViewmodelLayer {
    /// Finds the lights, and culls the props.
    pub fn prepare(&mut self, world: &SharedFrame, view: &CameraView) {
        // A weapon may reach into a wall. So a shadow falls on all of it or on none, as it does on the eye.
        find_prop_lights(
            world.lights,
            &world.scene.map,
            Sphere { centre: view.eye, radius: REACH },
            &mut self.near_lights,
        );
        self.lights.list.clear();
        for light in self.near_lights.seen_from(view.eye) {
            let position = to_view_space(view) * (light.position - view.eye);
            self.lights.list.push(FrameLight {
                light: PointLight { position, ..light },
                has_shadows: false,
                exit: None,
            });
        }
        self.lights.reset_shadows();
        self.in_view.cull_viewmodels(world, &in_view_space(view), light_at_eye(world, view));
    }
}

/// One thread's working memory for viewmodels.
#[derive(Default)]
pub struct ViewmodelRenderer {
    /// The numbers of the point lights that may reach the strip.
    lights: Vec<usize>,
    /// These are empty, so no wall clips a sprite.
    pieces: Pieces,
    masked: MaskedRenderer,
    props: PropRenderer,
    compositor: Compositor,
    offscreen: StripMemory,
}

impl ViewmodelRenderer {
    /// Draws the viewmodels over a strip that shows the `world`.
    #[inline(never)]
    pub fn draw_viewmodels(&mut self, world: &ViewFrame, layer: &ViewmodelLayer, strip: &mut Strip) {
        let Self { lights, pieces, masked, props, compositor, offscreen } = self;
        let Some(world_map) = world.map else { return };
        let view = &in_view_space(world.view);
        let sun = to_view_space(world.view) * world.shared.sun;
        let shared = &SharedFrame { lights: &layer.lights, sun, ..*world.shared };
        let frame = &ViewFrame { shared, view, in_view: &layer.in_view, map: None, nesting: 0 };

        strip.trace.begin(Stage::Cull);
        cull_lights(&layer.lights, view, strip.columns.clone(), lights);
        let map = &SectorFrame { view, lights: &layer.lights, strip_lights: lights, zone: None, ..world_map };
        pieces.clear(strip.columns.clone());
        masked.find_viewmodels(map, &shared.scene.viewmodel_sprites, light_at_eye(shared, world.view), strip);
        props.find(frame, &strip.rect(), |_| false);
        let rect = masked.rect.clone().merge(props.rect.clone());
        if rect.is_empty() {
            return;
        }

        // What is opaque is drawn off the screen, and then copied. What is translucent is blended into the strip itself.
        let mut opaque = offscreen.strip(strip.columns.clone(), strip.height, strip.overrides, strip.trace);
        opaque.is_true_colour = shared.is_true_colour;
        opaque.clear(&rect, shared.background);
        opaque.trace.begin(Stage::Masked);
        masked.draw_masked(map, pieces, true, &rect, compositor, &mut opaque);
        props.draw_props(frame, compositor, &mut opaque);
        copy_covered(shared, offscreen, &rect, strip);

        if !masked.translucent_rect.is_empty() || !compositor.translucent.is_empty() {
            strip.trace.begin(Stage::Blend);
            expand(shared.kernels, strip, &strip.rect(), &shared.colormaps.palette);
            let (_, _, z_buffer) = offscreen.planes();
            let layered = &mut Strip { z_buffer, ..strip.reborrow() };
            masked.draw_masked(map, pieces, false, &Rect::default(), compositor, layered);
            compositor.translucent.blend(shared.kernels, layered);
        }
    }
}

/// Copies those pixels of a `rect` that something has covered off the screen.
fn copy_covered(shared: &SharedFrame, offscreen: &mut StripMemory, rect: &Rect, strip: &mut Strip) {
    let (indices, colours, inv_depths) = offscreen.planes();
    let palette = &shared.colormaps.palette.table.pixels;
    for x in rect.columns.clone() {
        let top = strip.span_of(x).start;
        for place in top + rect.rows.start..top + rect.rows.end {
            if inv_depths[place] == 0.0 {
                continue;
            }
            if shared.is_true_colour {
                strip.colours[place] = colours[place];
            } else if strip.is_true_colour {
                // Something translucent has turned this strip's palette indices into colours.
                strip.colours[place] = palette[usize::from(indices[place])];
            } else {
                strip.pixels[place] = indices[place];
            }
            if shared.keeps_depth {
                strip.z_buffer[place] = inv_depths[place];
            }
        }
    }
}

/// The camera of view space, which has the lens of another.
fn in_view_space(view: &CameraView) -> CameraView {
    CameraView {
        eye: Vec3::ZERO,
        yaw: Angle::ZERO,
        forward: Vec3::X,
        right: Vec3::NEG_Y,
        up: Vec3::Z,
        centre: Vec2::new(view.width as f32, view.height as f32) / 2.0,
        near: None,
        ..*view
    }
}

/// The rotation from world space to view space.
fn to_view_space(view: &CameraView) -> Mat3 {
    Mat3::from_cols(view.forward, -view.right, view.up).transpose()
}

fn light_at_eye(shared: &SharedFrame, view: &CameraView) -> SectorLight {
    SectorLight::at_point(&shared.scene.map, view.eye).unwrap_or(SectorLight::FULL)
}
