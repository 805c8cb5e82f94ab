//! The meshes and voxel models of one strip: which of them can show, and drawing those.

use glam::{Affine3A, Mat3, Vec3};

use super::cull::{Candidate, Copies, InView};
use crate::frame::{Compositor, KernelSet, Strip};
use crate::light::{Lighting, PropColours};
use crate::map::ClipBox;
use crate::math::Rect;
use crate::mesh::{self, Mesh, Pass, Shading};
use crate::palette::{Colormap, Opacity};
use crate::probe::{Overrides, Source, Stage, SwitchId};
use crate::scene::{Scene, SceneColormaps, Shape};
use crate::sector::SectorFrame;
use crate::view::{Frustum, ScreenBounds, View};
use crate::voxel;

/// What all strips of a frame share while they draw props.
#[derive(Clone, Copy)]
pub struct PropFrame<'a> {
    pub scene: &'a Scene,
    pub colormaps: &'a SceneColormaps,
    pub view: &'a View,
    pub in_view: &'a InView,
    pub copies: &'a Copies,
    pub kernels: KernelSet,
    pub overrides: &'a Overrides,
}

/// One thread's working memory.
#[derive(Default)]
pub struct PropRenderer {
    /// Indices into [`InView::props`], each with the part of the strip that it may cover.
    chosen: Vec<(usize, ScreenBounds)>,
    buffers: Buffers,
}

#[derive(Default)]
struct Buffers {
    meshes: Box<mesh::Buffers>,
    voxels: voxel::tuned::Buffers,
    /// The colormap of a voxel model in coloured light.
    filtered: Option<Box<Colormap>>,
}

/// A prop that may show in the strip, and the light on it.
struct LitProp<'a> {
    candidate: &'a Candidate,
    bounds: &'a ScreenBounds,
    frustum: &'a Frustum,
    lighting: Lighting<'a>,
    colours: Option<PropColours<'a>>,
}

impl PropRenderer {
    /// Lists the props that overlap a `window` of the strip and are not occluded. Returns their bounding rectangle, which is often
    /// empty.
    #[inline(never)]
    pub fn choose(
        &mut self,
        frame: &PropFrame,
        strip: &mut Strip,
        window: &Rect,
        mut is_occluded: impl FnMut(&mut Strip, &ScreenBounds) -> bool,
    ) -> Rect {
        self.chosen.clear();
        for (index, candidate) in frame.in_view.props.iter().enumerate() {
            if frame.overrides.is_flipped(SwitchId::ScreenRects) {
                self.chosen.push((index, ScreenBounds { rect: window.clone(), inv_depth: f32::INFINITY }));
                continue;
            }
            let rect = candidate.screen_bounds.rect.intersect(window);
            let mut bounds = ScreenBounds { rect, ..candidate.screen_bounds };
            // The lines of a wireframe reach past the rectangles of the mesh's parts.
            if !bounds.rect.is_empty()
                && frame.scene.props[candidate.prop].prop.shading != Shading::Wireframe
                && let Shape::Mesh(mesh) = frame.scene.shape_of(candidate.prop)
            {
                bounds.rect = mesh::tuned::extent(mesh, &candidate.projection, &bounds.rect);
            }
            if !bounds.rect.is_empty() && !is_occluded(strip, &bounds) {
                self.chosen.push((index, bounds));
            }
        }
        self.chosen.iter().fold(Rect::default(), |all, (_, bounds)| all.merge(bounds.rect.clone()))
    }

    /// The rectangles in which the z-buffer must be filled: each prop's own, or the `whole` if that is no more work.
    pub fn parts_of<'a>(&'a self, whole: &'a Rect, needs_all: bool) -> impl Iterator<Item = &'a Rect> {
        let (own, area) = (self.chosen.iter().map(|(_, bounds)| &bounds.rect), |rect: &Rect| {
            rect.columns.len() * rect.rows.len()
        });
        let is_sparse = !needs_all && own.clone().map(|rect| area(rect) + 2000).sum::<usize>() < area(whole);
        own.filter(move |_| is_sparse).chain((!is_sparse).then_some(whole))
    }

    /// In a scene with no map, the tuned kernels can draw a lone voxel model with no z-buffer, unless it has point lights
    /// or is translucent.
    pub fn need_z_buffer(&self, frame: &PropFrame) -> bool {
        let ([(index, _)], KernelSet::Tuned(_)) = (&self.chosen[..], frame.kernels) else { return true };
        let index = frame.in_view.props[*index].prop;
        let (prop, shape) = (&frame.scene.props[index].prop, frame.scene.shape_of(index));
        let is_opaque =
            shape.opacities(prop.frame).chain([Opacity::new(prop.opacity)]).all(Opacity::is_opaque);
        !(is_opaque && matches!(shape, Shape::Voxels(_)) && frame.in_view.lights().is_empty())
    }

    /// Draws the chosen props, and returns the number of triangles whose vertices were transformed.
    pub fn draw(
        &mut self,
        frame: &PropFrame,
        map: Option<&SectorFrame>,
        strip: &mut Strip,
        compositor: &mut Compositor,
    ) -> usize {
        let &PropFrame { scene, colormaps, view, in_view, kernels, .. } = frame;
        let (frustum, mut triangles) = (Frustum::new(view, strip.columns.clone()), 0);
        for (index, bounds) in &self.chosen {
            let candidate @ &Candidate { prop, .. } = &in_view.props[*index];
            let (placed, shape) = (frame.copies.placed(scene, candidate).0, scene.shape_of(prop));
            strip.trace.begin(if matches!(shape, Shape::Mesh(_)) { Stage::Meshes } else { Stage::Voxels });
            let bounds @ ScreenBounds { rect, .. } =
                &ScreenBounds { rect: strip.unoccluded(kernels, bounds, true), ..*bounds };
            if rect.is_empty() {
                continue;
            }
            strip.trace.log.iter_mut().for_each(|log| log.drawn.push(prop));
            let (opacity, lighting) = (Opacity::new(placed.prop.opacity), frame.lighting(candidate, strip));
            let sphere = frame.copies.placed(scene, candidate).1;
            let depth = (sphere.centre - view.eye).dot(view.forward);
            let colours = PropColours::new(&lighting, candidate.tint, sphere, depth, &colormaps.palette)
                .filter(|_| !placed.prop.bright);
            strip.trace.note(|notes| {
                (notes.hue, notes.mip_level) =
                    (colours.as_ref().and_then(|own| own.hue.colour()), candidate.level as u8)
            });
            let lit = LitProp { candidate, bounds, frustum: &frustum, lighting, colours };
            let is_in_portal = frame.copies.clip_boxes(candidate).next().is_some();
            // Only the nearest surface of a translucent layer shows.
            for (layer, own) in shape.opacities(placed.prop.frame).enumerate() {
                let opacity = Opacity::new(opacity.share() * own.share());
                let is_direct = opacity.is_opaque() && !candidate.needs_clipping && !is_in_portal;
                let target = &mut if is_direct { strip.reborrow() } else { compositor.begin(strip, rect) };
                triangles += self.buffers.draw_layer(frame, &lit, layer, target);
                for clip_box in frame.copies.clip_boxes(candidate) {
                    cut_away(clip_box, view, rect, target);
                }
                if !is_direct {
                    let (columns, near_limit) = (
                        rect.columns.clone().map(|x| (x, rect.rows.clone())),
                        map.map(SectorFrame::near_limit),
                    );
                    compositor.merge(kernels, strip, opacity, columns, |x| {
                        near_limit.as_ref().map_or(f32::INFINITY, |limit| limit(x))
                    });
                }
            }
        }
        triangles
    }
}

/// Makes holes of those pixels of an offscreen prop that a box cuts away.
fn cut_away(clip_box: &ClipBox, view: &View, rect: &Rect, offscreen: &mut Strip) {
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

impl Buffers {
    /// Draws those parts of a prop that share one opacity. Returns the number of triangles that were transformed.
    fn draw_layer(&mut self, frame: &PropFrame, lit: &LitProp, layer: usize, strip: &mut Strip) -> usize {
        let (&LitProp { candidate, bounds, frustum, lighting, ref colours }, prop) =
            (lit, lit.candidate.prop);
        let (placed, kernels) = (frame.copies.placed(frame.scene, candidate).0, frame.kernels);
        match frame.scene.shape_of(prop) {
            Shape::Mesh(mesh) => {
                let (own, is_two_sided) = (&mesh.layers[layer], placed.prop.two_sided);
                let sides = if is_two_sided || own.is_two_sided { &[false, true][..] } else { &[false] };
                let draw_side = |&is_back| {
                    let pass = Pass { opacity: own.opacity, is_back, is_two_sided };
                    let instance = frame.mesh_instance(candidate, mesh, pass, lighting, colours.as_ref());
                    mesh::draw_mesh(kernels, prop, &instance, frustum, &bounds.rect, &mut self.meshes, strip)
                };
                sides.iter().map(draw_side).sum()
            }
            Shape::Voxels(frames) => {
                let shown = placed.prop.frame % frames.len();
                let mut colormap = &*frame.colormaps.models[placed.prop.model.0].voxel_frames[shown];
                if let Some(colours) = colours {
                    let filtered = self.filtered.get_or_insert_with(|| Box::new(*colormap));
                    colours.colormap(colormap, frames[shown].volume.colours_used(), filtered);
                    colormap = filtered;
                }
                let volume = frames[shown].layers.get(layer).map_or(&frames[shown].volume, |layer| &layer.0);
                let (volume, to_world) = volume.placed_level(candidate.level, placed.to_world);
                let instance = voxel::Instance::new(&volume.tree, colormap, &to_world, frame.view, lighting);
                strip.trace.set_source(Source::Voxels { prop });
                voxel::draw_voxels(kernels, volume, &instance, bounds, &mut self.voxels, strip);
                0
            }
        }
    }
}

impl<'a> PropFrame<'a> {
    /// A prop is wholly in a shadow if its middle is.
    fn lighting(&self, candidate: &Candidate, strip: &mut Strip) -> Lighting<'a> {
        let (scene, sphere) = (self.scene, self.copies.placed(self.scene, candidate).1);
        let near = self
            .in_view
            .lights()
            .only(|light| light.position.distance(sphere.centre) < light.range() + sphere.radius);
        let lights = near.only(|light| !near.is_in_shadow(light, sphere.centre));
        strip.trace.note(|notes| notes.shadows = (near.iter().count() - lights.iter().count()) as u8);
        let is_bright = scene.props[candidate.prop].prop.bright;
        let (ambient, base_shade) =
            if is_bright { (1.0, 0.0) } else { (scene.ambient, candidate.base_shade) };
        Lighting { sun: scene.sun, ambient, base_shade, lights }
    }

    fn mesh_instance(
        &self,
        candidate: &Candidate,
        mesh: &'a Mesh,
        pass: Pass,
        lighting: Lighting<'a>,
        colours: Option<&'a PropColours>,
    ) -> mesh::Instance<'a> {
        let (placed, eye) = (self.copies.placed(self.scene, candidate).0, self.view.eye);
        let scale = Vec3::from(placed.prop.scale);
        let facing = if pass.is_back { -1.0 } else { 1.0 };
        let inverse_scale = Mat3::from_diagonal(scale.abs().min_element() / scale * facing);
        let to_eye = eye - Vec3::from(placed.to_world.translation);
        mesh::Instance {
            mesh,
            textures: self.scene.model(placed.prop.model).textures(),
            pass,
            materials: &self.colormaps.models[placed.prop.model.0].materials,
            projection: candidate.projection,
            to_world: placed.to_world,
            normals_to_world: Affine3A::from_mat3(placed.rotation * inverse_scale),
            max_scale: placed.max_scale,
            winding: if scale.signum().element_product() * facing < 0.0 { [0, 2, 1] } else { [0, 1, 2] },
            eye,
            eye_in_model: placed.rotation.transpose() * to_eye / scale,
            near: self.view.near.unwrap_or(self.scene.spheres[candidate.prop].radius / 4096.0).max(1e-18),
            lighting,
            colours,
            palette: &self.colormaps.palette,
            pixel_size: if self.overrides.has_mipmaps() {
                (self.view.focal.max_element() * placed.max_scale).recip()
            } else {
                0.0
            },
            shading: placed.prop.shading,
            specular: placed.prop.highlight.min(1.0),
            overrides: self.overrides,
        }
    }
}
