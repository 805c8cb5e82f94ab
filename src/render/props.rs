//! The meshes and voxel models of one strip: which of them can show, and drawing those.

use glam::{Affine3A, Mat3, Vec3};

use super::cull::{Candidate, ChosenProp};
use super::shared_frame::SharedFrame;
use super::tuned;
use super::view_frame::ViewFrame;
use crate::frame::{Compositor, Strip};
use crate::light::{Lighting, PropColours};
use crate::map::ClipBox;
use crate::math::{Rect, Sphere};
use crate::mesh::{self, Mesh, Pass};
use crate::palette::{Colormap, Opacity};
use crate::probe::{Source, Stage, SwitchId};
use crate::scene::{PropInstance, Shape, VoxelFrame};
use crate::sector::NearLimit;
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
}

#[derive(Default)]
struct PropBuffers {
    meshes: Box<mesh::MeshBuffers>,
    voxels: voxel::tuned::VoxelBuffers,
    /// The colormap of a voxel model in coloured light.
    filtered: Option<Box<Colormap>>,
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
    /// `None` if all the light on the prop is white.
    colours: Option<PropColours<'a>>,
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

    /// Draws the props that have been found.
    pub fn draw_props(&mut self, frame: &ViewFrame, compositor: &mut Compositor, strip: &mut Strip) {
        if self.chosen.is_empty() {
            return;
        }
        let SharedFrame { scene, kernels, .. } = *frame.shared;
        let frustum = Frustum::new(frame.view, strip.columns.clone());
        for chosen in &self.chosen {
            let candidate = &frame.in_view.props[chosen.candidate];
            let shape = scene.shape_of(candidate.prop);
            strip.trace.begin(if matches!(shape, Shape::Mesh(_)) { Stage::Meshes } else { Stage::Voxels });
            let rect = strip.unoccluded(kernels, &chosen.bounds, true);
            if rect.is_empty() {
                continue;
            }
            if let Some(log) = &mut strip.trace.log {
                log.drawn.push(candidate.prop);
            }
            let bounds = ScreenBounds { rect, ..chosen.bounds };
            let prop = LitProp::new(frame, candidate, bounds, &frustum, strip);
            let prop_opacity = Opacity::new(prop.instance.prop.opacity);
            for (layer, layer_opacity) in shape.opacities(prop.instance.prop.frame).enumerate() {
                let opacity = Opacity::new(prop_opacity.share() * layer_opacity.share());
                self.buffers.composite_layer(frame, &prop, layer, opacity, compositor, strip);
            }
        }
    }
}

impl<'a> LitProp<'a> {
    #[inline(always)]
    fn new(
        frame: &ViewFrame<'a>,
        candidate: &'a Candidate,
        bounds: ScreenBounds,
        frustum: &'a Frustum,
        strip: &mut Strip,
    ) -> Self {
        let SharedFrame { scene, copies, colormaps, .. } = *frame.shared;
        let (instance, Sphere { centre, radius }) = copies.instance(scene, candidate.prop, candidate.copy);

        // A prop is wholly in a shadow if its middle is.
        let near =
            frame.in_view.lights.all().only(|light| light.position.distance(centre) < light.range() + radius);
        let lights = near.only(|light| !near.is_in_shadow(light, centre));
        let mut lighting = Lighting { sun: scene.sun, ambient: 1.0, base_shade: 0.0, lights };
        let mut colours = None;
        if !instance.prop.bright {
            lighting.ambient = scene.ambient;
            lighting.base_shade = candidate.base_shade;
            let depth = (centre - frame.view.eye).dot(frame.view.forward);
            colours = PropColours::new(
                &lighting,
                candidate.tint,
                Sphere { centre, radius },
                depth,
                &colormaps.palette,
            );
        }
        strip.trace.note(|notes| {
            notes.shadows = (near.iter().count() - lights.iter().count()) as u8;
            notes.hue = colours.as_ref().and_then(|colours| colours.hue.colour());
            notes.mip_level = candidate.level as u8;
        });
        Self { candidate, instance, bounds, frustum, lighting, colours }
    }

    /// What the mesh renderer needs for one pass over the prop's `mesh`.
    fn mesh_instance(&'a self, frame: &ViewFrame<'a>, mesh: &'a Mesh, pass: Pass) -> mesh::MeshInstance<'a> {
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
        let default_near = scene.spheres[self.candidate.prop].radius / 4096.0;
        let pixel_size =
            if settings.has_mipmaps { (view.focal.max_element() * instance.max_scale).recip() } else { 0.0 };
        mesh::MeshInstance {
            mesh,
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
            colours: self.colours.as_ref(),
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
        let offscreen = &mut compositor.begin(strip, rect);
        self.draw_layer(frame, prop, layer, offscreen);
        for clip_box in clip_boxes {
            cut_away(clip_box, frame.view, rect, offscreen);
        }
        let near_limit = frame.map.as_ref().map(NearLimit::of).unwrap_or_default();
        let columns = rect.columns.clone().map(|x| (x, rect.rows.clone()));
        compositor.merge(frame.shared.kernels, strip, opacity, columns, |x| near_limit.at(frame.view, x));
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
            let instance =
                prop.mesh_instance(frame, mesh, Pass { opacity: flags.opacity, is_back, is_two_sided });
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
        let mut colormap =
            &*frame.shared.colormaps.models[prop.instance.prop.model.0].voxel_frames[frame_number];
        if let Some(colours) = &prop.colours {
            let filtered = self.filtered.get_or_insert_with(|| Box::new(*colormap));
            colours.colormap(colormap, shown.volume.colours_used(), filtered);
            colormap = filtered;
        }
        let volume = match shown.layers.get(layer) {
            Some((volume, _)) => volume,
            None => &shown.volume,
        };
        let (volume, to_world) = volume.placed_level(prop.candidate.level, prop.instance.to_world);
        let instance =
            voxel::VoxelInstance::new(&volume.tree, colormap, &to_world, frame.view, prop.lighting);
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
