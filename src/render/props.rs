//! The meshes and voxel models of one strip: which of them can show, and drawing those.

use glam::{Affine3A, Mat3, Vec3};

use super::cull::{Candidate, ChosenProp};
use super::lights::find_prop_lights;
use super::shared_frame::SharedFrame;
use super::tuned;
use super::view_frame::ViewFrame;
use crate::frame::{Compositor, OffscreenColumn, Strip};
use crate::light::{DIMINISHING, DepthFog, Lighting, NearLights, Paint, brightness_of, undiminished};
use crate::map::ClipBox;
use crate::math::Rect;
use crate::mesh::{self, Mesh, Pass};
use crate::palette::Opacity;
use crate::probe::{Source, Stage, SwitchId};
use crate::scene::{PropInstance, Shape, VoxelFrame};
use crate::sector::{NearLimit, SectorFrame};
use crate::view::{CameraView, Frustum, ScreenBounds};
use crate::voxel;

/// One thread's working memory for props.
#[derive(Default)]
pub struct PropRenderer {
    /// The props that may show in the strip, from near to far.
    pub chosen: Vec<ChosenProp>,
    /// A rectangle around them. It is often empty.
    pub rect: Rect,
    buffers: PropBuffers,
    /// The point lights on the prop that is being drawn.
    lights: NearLights,
}

#[derive(Default)]
struct PropBuffers {
    meshes: Box<mesh::tuned::ClusterBuffers>,
    voxels: voxel::tuned::VoxelBuffers,
}

/// A prop that is about to be drawn, and the light on it.
struct LitProp<'a> {
    candidate: &'a Candidate,
    instance: &'a PropInstance,
    /// The part of the strip that the prop may cover.
    bounds: ScreenBounds,
    /// The strip's frustum.
    frustum: &'a Frustum,
    lighting: Lighting<'a>,
    fog: DepthFog,
}

impl PropRenderer {
    /// Lists the props that overlap a `window` of the strip, except those that the map hides.
    #[inline(never)]
    pub fn find(
        &mut self,
        frame: &ViewFrame,
        window: &Rect,
        mut is_hidden: impl FnMut(&ScreenBounds) -> bool,
    ) {
        self.chosen.clear();
        self.rect = Rect::default();
        for (index, candidate) in frame.in_view.props.iter().enumerate() {
            if frame.map.as_ref().is_some_and(|map| map.is_apart_from(candidate.island)) {
                continue;
            }
            let bounds = if frame.shared.overrides.is_flipped(SwitchId::ScreenRects) {
                ScreenBounds { rect: window.clone(), inv_depth: f32::INFINITY }
            } else {
                let rect = candidate.screen_bounds.rect.intersect(window);
                if rect.is_empty() {
                    continue;
                }
                let bounds = ScreenBounds {
                    rect: tuned::narrowed_rect(frame, candidate, rect),
                    ..candidate.screen_bounds
                };
                if bounds.rect.is_empty() || is_hidden(&bounds) {
                    continue;
                }
                bounds
            };
            self.rect = self.rect.clone().merge(bounds.rect.clone());
            self.chosen.push(ChosenProp { candidate: index, bounds });
        }
    }

    /// Draws the props that have been found. What is opaque goes from near to far, so that it hides what comes later. What is
    /// translucent then goes from far to near, which is the order that it is blended in.
    pub fn draw_props(&mut self, frame: &ViewFrame, compositor: &mut Compositor, strip: &mut Strip) {
        if self.chosen.is_empty() {
            return;
        }
        let frustum = Frustum::new(frame.view, strip.columns.clone());
        let mut any_is_translucent = false;
        for index in 0..self.chosen.len() {
            any_is_translucent |= self.draw_prop(frame, index, true, &frustum, compositor, strip);
        }
        if any_is_translucent {
            for index in (0..self.chosen.len()).rev() {
                self.draw_prop(frame, index, false, &frustum, compositor, strip);
            }
        }
    }

    /// Draws the opaque layers of one of the chosen props, or else its translucent ones. Returns whether it has others.
    fn draw_prop(
        &mut self,
        frame: &ViewFrame,
        index: usize,
        draws_opaque: bool,
        frustum: &Frustum,
        compositor: &mut Compositor,
        strip: &mut Strip,
    ) -> bool {
        let SharedFrame { scene, copies, lights, kernels, .. } = *frame.shared;
        let chosen = &self.chosen[index];
        let candidate = &frame.in_view.props[chosen.candidate];
        let shape = scene.shape_of(candidate.prop);
        let instance = copies.instance(scene, candidate.prop, candidate.copy);
        let opacities =
            || shape.opacities(instance.prop.frame).map(|part| instance.prop.blending().of_part(part));
        if opacities().all(|opacity| opacity.is_opaque() != draws_opaque) {
            return true;
        }

        strip.trace.begin(if matches!(shape, Shape::Mesh(_)) { Stage::Meshes } else { Stage::Voxels });
        let rect = strip.unoccluded(kernels, &chosen.bounds, true);
        if rect.is_empty() {
            return false;
        }
        self.lights.clear();
        if !instance.prop.bright {
            find_prop_lights(lights, &scene.map, candidate.sphere, &mut self.lights);
        }
        if let Some(log) = &mut strip.trace.log {
            if instance.is_shown {
                log.drawn.push(candidate.prop);
            }
            log.notes.shadows = self.lights.hidden_count.min(u8::MAX.into()) as u8;
            log.notes.mip_level = candidate.level as u8;
        }

        let bounds = ScreenBounds { rect, ..chosen.bounds };
        let prop = LitProp::new(frame, candidate, instance, bounds, frustum, &self.lights);
        let mut has_others = false;
        for (layer, opacity) in opacities().enumerate() {
            if opacity.is_opaque() != draws_opaque {
                has_others = true;
            } else if opacity.share() > 0.0 {
                self.buffers.composite_layer(frame, &prop, layer, opacity, compositor, strip);
            }
        }
        has_others
    }
}

impl<'a> LitProp<'a> {
    #[inline(always)]
    fn new(
        frame: &ViewFrame<'a>,
        candidate: &'a Candidate,
        instance: &'a PropInstance,
        bounds: ScreenBounds,
        frustum: &'a Frustum,
        lights: &'a NearLights,
    ) -> Self {
        let SharedFrame { scene, settings, overrides, .. } = *frame.shared;
        let (base_shade, mut fog) = candidate.light.shade_and_fog(scene.fog(), overrides);
        let mut lighting = Lighting {
            sun: frame.shared.sun,
            ambient: if instance.prop.bright { 1.0 } else { scene.ambient },
            base_shade: base_shade as f32,
            diminishing: DIMINISHING,
            tint: candidate.light.tint.shares(overrides),
            lights,
        };
        if frame.map.as_ref().is_some_and(SectorFrame::is_distant) {
            lighting.diminishing = 0.0;
            fog = fog.without_diminishing();
        } else if !settings.has_diminishing {
            // The sector's light is then the same all over the prop, and just as bright as on a floor.
            lighting.tint *= brightness_of(undiminished(base_shade));
            lighting.base_shade = 0.0;
            lighting.diminishing = 0.0;
        }
        Self { candidate, instance, bounds, frustum, lighting, fog }
    }

    /// What the mesh renderer needs for one pass over the prop's `mesh`.
    fn mesh_instance(
        &'a self,
        frame: &ViewFrame<'a>,
        mesh: &'a Mesh,
        pass: Pass,
        is_true_colour: bool,
    ) -> mesh::MeshInstance<'a> {
        let SharedFrame { scene, colormaps, settings, overrides, .. } = *frame.shared;
        let view = frame.view;
        let instance = self.instance;
        let prop = &instance.prop;

        // Normals are scaled the opposite way to positions, and are turned round for the back of a two-sided mesh.
        let scale = Vec3::from(prop.scale);
        let facing = if pass.is_back { -1.0 } else { 1.0 };
        let inverse_scale = Mat3::from_diagonal(scale.abs().min_element() / scale * facing);
        let is_mirrored = scale.signum().element_product() * facing < 0.0;
        let to_eye = view.eye - Vec3::from(instance.to_world.translation);
        let default_near = self.candidate.sphere.radius / 4096.0;
        let pixel_size =
            if settings.has_mipmaps { (view.focal.max_element() * instance.max_scale).recip() } else { 0.0 };
        mesh::MeshInstance {
            posed: scene.posed(self.candidate.prop, mesh),
            textures: scene.model(prop.model).textures(),
            pass,
            materials: &colormaps.models[prop.model.0].materials,
            projection: self.candidate.projection,
            to_world: instance.to_world,
            normals_to_world: Affine3A::from_mat3(instance.rotation * inverse_scale),
            max_scale: instance.max_scale,
            winding: if is_mirrored { [0, 2, 1] } else { [0, 1, 2] },
            eye: view.eye,
            eye_in_model: instance.rotation.transpose() * to_eye / scale,
            near: view.near.unwrap_or(default_near).max(1e-18),
            lighting: self.lighting,
            fog: if is_true_colour { Some(self.fog) } else { None },
            opacity: prop.blending().of_part(pass.opacity),
            palette: &colormaps.palette,
            pixel_size,
            shading: prop.shading,
            specular: prop.highlight.min(1.0),
            overrides,
        }
    }
}

impl PropBuffers {
    /// Adds one layer of a prop to the strip. A **layer** is those of its parts that share one opacity.
    ///
    /// A layer that is translucent, or that a link cuts, is drawn off the screen first. So only its nearest surface shows.
    fn composite_layer(
        &mut self,
        frame: &ViewFrame,
        prop: &LitProp,
        layer: usize,
        opacity: Opacity,
        compositor: &mut Compositor,
        strip: &mut Strip,
    ) {
        let candidate = prop.candidate;
        let mut clip_boxes = frame.shared.copies.clip_boxes(candidate.prop, candidate.copy).peekable();
        let is_cut = candidate.needs_clipping || clip_boxes.peek().is_some();
        if opacity.is_opaque() && !is_cut {
            self.draw_layer(frame, prop, layer, strip);
            return;
        }
        let rect = &prop.bounds.rect;
        let offscreen = &mut compositor.begin(strip, opacity, rect);
        self.draw_layer(frame, prop, layer, offscreen);
        for clip_box in clip_boxes {
            cut_away(clip_box, frame.view, rect, offscreen);
        }
        let near_limit = frame.map.as_ref().map(NearLimit::of).unwrap_or_default();
        let column = |x| OffscreenColumn {
            x,
            rows: rect.rows.clone(),
            inv_depth: None,
            near_limit: frame.map.as_ref().map_or(f32::INFINITY, |map| near_limit.at(map, x)),
        };
        compositor.merge(frame.shared.kernels, strip, opacity, &mut rect.columns.clone().map(column));
    }

    fn draw_layer(&mut self, frame: &ViewFrame, prop: &LitProp, layer: usize, strip: &mut Strip) {
        match frame.shared.scene.shape_of(prop.candidate.prop) {
            Shape::Mesh(mesh) => self.draw_mesh_layer(frame, prop, mesh, layer, strip),
            Shape::Voxels(frames) => self.draw_voxel_layer(frame, prop, frames, layer, strip),
        }
    }

    /// Draws the fronts of the layer's triangles, and then the backs of any that are two-sided.
    fn draw_mesh_layer(
        &mut self,
        frame: &ViewFrame,
        prop: &LitProp,
        mesh: &Mesh,
        layer: usize,
        strip: &mut Strip,
    ) {
        let flags = mesh.layers[layer];
        let is_two_sided = prop.instance.prop.two_sided;
        for is_back in [false, true] {
            if is_back && !is_two_sided && !flags.is_two_sided {
                break;
            }
            let instance = prop.mesh_instance(
                frame,
                mesh,
                Pass { opacity: flags.opacity, is_back, is_two_sided },
                strip.is_true_colour,
            );
            let kernels = frame.shared.kernels;
            let index = prop.candidate.prop;
            let triangles = mesh::draw_mesh(
                kernels,
                index,
                &instance,
                prop.frustum,
                &prop.bounds.rect,
                &mut self.meshes,
                strip,
            );
            strip.trace.work.triangles += triangles;
        }
    }

    fn draw_voxel_layer(
        &mut self,
        frame: &ViewFrame,
        prop: &LitProp,
        frames: &[VoxelFrame],
        layer: usize,
        strip: &mut Strip,
    ) {
        let frame_number = prop.instance.prop.frame % frames.len();
        let shown = &frames[frame_number];
        let tables = &frame.shared.colormaps.models[prop.instance.prop.model.0].voxel_frames[frame_number];
        let mut paint = None;
        if strip.is_true_colour {
            let of_layer = shown.layers.get(layer).map_or(Opacity::OPAQUE, |&(_, opacity)| opacity);
            let opacity = prop.instance.prop.blending().of_part(of_layer);
            paint = Some(Paint { colours: &tables.colours, fog: prop.fog, opacity });
        }
        let volume = match shown.layers.get(layer) {
            Some((volume, _)) => volume,
            None => &shown.volume,
        };
        let (volume, to_world) = volume.placed_level(prop.candidate.level, prop.instance.to_world);
        let instance = voxel::VoxelInstance::new(
            &volume.tree,
            &tables.colormap,
            paint,
            &to_world,
            frame.view,
            prop.lighting,
        );
        strip.trace.set_source(Source::Voxels { prop: prop.candidate.prop });
        voxel::draw_voxels(frame.shared.kernels, volume, &instance, &prop.bounds, &mut self.voxels, strip);
    }
}

/// Makes holes of those pixels of an offscreen prop that a box cuts away.
fn cut_away(clip_box: &ClipBox, view: &CameraView, rect: &Rect, offscreen: &mut Strip) {
    let down = -view.up / view.focal.y;
    for x in rect.columns.clone() {
        let at_row_0 = view.ray([x as f32 + 0.5, 0.5].into());
        let (_, z_buffer) = offscreen.column(x);
        for (y, inv_depth) in rect.rows.clone().zip(&mut z_buffer[rect.rows.clone()]) {
            let ray = at_row_0 + down * y as f32;
            if *inv_depth > 0.0 && !clip_box.keeps(view.eye + ray / *inv_depth) {
                *inv_depth = 0.0;
            }
        }
    }
}
