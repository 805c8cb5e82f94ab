//! The first stage: frustum culling of props, blob shadows, decals and particles.

use std::ops::Range;

use super::blobs::Blob;
use super::particles::ParticlesInView;
use super::shared_frame::SharedFrame;
use crate::map::{Island, MapSector};
use crate::math::{Aabb, Point, Rect, Sphere};
use crate::palette::mip_level;
use crate::probe::SwitchId;
use crate::scene::{PropInstance, Scene, Shape};
use crate::sector::{NearPlane, SectorLight, VisDecal};
use crate::view::{CameraView, Frustum, Projection, ScreenBounds};

/// A prop that passed frustum culling.
pub struct Candidate {
    /// The index of the prop.
    pub prop: usize,
    /// If this is a copy at a linked portal, its index among the copies.
    pub copy: Option<u32>,
    /// The sphere around its present shape, in world space.
    pub sphere: Sphere,
    pub projection: Projection,
    pub screen_bounds: ScreenBounds,
    /// The light of the sector in which the prop stands.
    pub light: SectorLight,
    /// The island on which it stands, if any.
    pub island: Option<Island>,
    /// The level of detail of a voxel model.
    pub level: usize,
    /// Whether a part of the prop may be on the camera's side of a subview's window.
    pub needs_clipping: bool,
}

/// A candidate that may show in one strip.
pub struct ChosenProp {
    /// An index into [`InView::props`].
    pub candidate: usize,
    /// The part of the strip that the prop may cover.
    pub bounds: ScreenBounds,
}

/// What may show in a view.
#[derive(Default)]
pub struct InView {
    /// The props, sorted from near to far so that occlusion culling can skip those behind.
    pub props: Vec<Candidate>,
    /// The indices of all props that passed frustum culling, even those that cover no pixel.
    pub kept: Vec<usize>,
    pub blobs: Vec<Blob>,
    pub decals: Vec<VisDecal>,
    pub particles: ParticlesInView,
}

impl InView {
    /// Keeps what may show in some `columns`. A subview gives the `near_plane` that it looks out of.
    #[inline(never)]
    pub fn cull(
        &mut self,
        shared: &SharedFrame,
        view: &CameraView,
        columns: Range<usize>,
        near_plane: Option<NearPlane>,
    ) {
        let scene = shared.scene;
        self.clear();
        let has_effects = !scene.decals.list.is_empty() || !scene.bursts.list.is_empty();
        if scene.spheres.is_empty() && shared.blob_casters.is_empty() && !has_effects {
            return;
        }
        let frustum = Frustum::new(view, columns.clone());
        let screen = Rect { columns, rows: 0..view.height };
        self.cull_props(&PropCuller::new(shared, view, &frustum, &screen, near_plane));
        Blob::cull(shared.blob_casters, view, &frustum, &screen, &mut self.blobs);
        VisDecal::cull(&scene.map, &scene.decals.list, view, &frustum, &screen, &mut self.decals);
        self.particles.cull(shared, view, &frustum, &screen, near_plane);
    }

    /// Keeps only the props that are fixed to the `view`, and gives them all one sector's `light`.
    pub fn cull_viewmodels(&mut self, shared: &SharedFrame, view: &CameraView, light: SectorLight) {
        let scene = shared.scene;
        let frustum = Frustum::new(view, 0..view.width);
        let screen = Rect { columns: 0..view.width, rows: 0..view.height };
        let culler = PropCuller::new(shared, view, &frustum, &screen, None);
        self.clear();
        for &prop in &scene.viewmodel_props {
            let instance = &scene.props[prop];
            let sphere = instance.placed_sphere(scene.model(instance.prop.model));
            if !frustum.rejects(sphere)
                && let Some(candidate) = culler.candidate(prop, None, sphere)
            {
                let light = if instance.prop.bright { light.bright() } else { light };
                self.props.push(Candidate { light, ..candidate });
            }
        }
        self.sort_props();
    }

    fn clear(&mut self) {
        self.props.clear();
        self.kept.clear();
        self.blobs.clear();
        self.decals.clear();
        self.particles.clear();
    }

    fn cull_props(&mut self, culler: &PropCuller) {
        let SharedFrame { scene, copies, .. } = culler.shared;
        for (prop, &sphere) in scene.spheres.iter().enumerate() {
            if !culler.rejects(prop, sphere) {
                self.kept.push(prop);
                self.props.extend(culler.candidate(prop, None, sphere));
            }
        }
        for (index, copy) in (0..).zip(&copies.list) {
            if !culler.rejects(copy.source.prop, copy.sphere) {
                self.props.extend(culler.candidate(copy.source.prop, Some(index), copy.sphere));
            }
        }
        self.sort_props();
    }

    fn sort_props(&mut self) {
        self.props.sort_unstable_by(|a, b| {
            let near_to_far = b.screen_bounds.inv_depth.total_cmp(&a.screen_bounds.inv_depth);
            near_to_far.then((a.prop, a.copy).cmp(&(b.prop, b.copy)))
        });
    }
}

/// What the props of one view are tested against.
struct PropCuller<'a> {
    shared: &'a SharedFrame<'a>,
    view: &'a CameraView,
    frustum: &'a Frustum,
    screen: &'a Rect,
    /// The plane that a subview looks out of.
    near_plane: Option<NearPlane>,
    /// The width of a pixel at depth 1. It is 0 if there are no mipmaps.
    pixel_size: f32,
}

impl<'a> PropCuller<'a> {
    fn new(
        shared: &'a SharedFrame<'a>,
        view: &'a CameraView,
        frustum: &'a Frustum,
        screen: &'a Rect,
        near_plane: Option<NearPlane>,
    ) -> Self {
        let pixel_size = if shared.settings.has_mipmaps { view.focal.max_element().recip() } else { 0.0 };
        Self { shared, view, frustum, screen, near_plane, pixel_size }
    }

    /// Whether a prop's bounding sphere is outside the frustum.
    #[inline(always)]
    fn rejects(&self, prop: usize, mut sphere: Sphere) -> bool {
        if self.shared.overrides.is_flipped(SwitchId::Culling) {
            return !self.shared.scene.props[prop].is_shown;
        }
        if self.pixel_size > 0.0 {
            // A coarse voxel, which is at most as wide as a pixel, can stick out of its prop's sphere.
            sphere.radius += 3.0 * self.pixel_size * sphere.centre.distance(self.view.eye);
        }
        self.frustum.rejects(sphere)
    }

    /// `None` if a prop, or a copy of it, covers no pixel after all.
    #[inline(always)]
    fn candidate(&self, prop: usize, copy: Option<u32>, mut sphere: Sphere) -> Option<Candidate> {
        let SharedFrame { scene, copies, overrides, .. } = self.shared;
        let instance = copies.instance(scene, prop, copy);
        let mut bounds = scene.model_bounds(prop);
        if scene.props[prop].rig_in_use(scene.model(instance.prop.model)).is_some() {
            // The prop has just been posed, so it no longer needs the sphere that holds all its poses.
            sphere = bounds.sphere().placed(&instance.to_world, instance.max_scale);
        }
        let distance_in_front = match self.near_plane {
            Some(plane) => plane.distance_beyond(sphere.centre.as_dvec3()) as f32,
            None => f32::MAX,
        };
        if distance_in_front < -sphere.radius {
            return None;
        }

        let projection = Projection::new(self.view, &instance.to_world);
        let level = self.level_of_detail(prop, instance, sphere, &projection, bounds);
        if level > 0 {
            // The box is rounded out to whole coarse voxels.
            let side = (1 << level) as f32;
            bounds.max = bounds.min + (bounds.size() / side).ceil() * side;
        }
        let screen_bounds = instance.prop.shading.screen_bounds(&projection, bounds, self.screen);
        if screen_bounds.rect.is_empty() && !overrides.is_flipped(SwitchId::ScreenRects) {
            return None;
        }

        let sector = sector_of(scene, instance, sphere, self.view);
        let mut light =
            sector.map_or(SectorLight::FULL, |sector| SectorLight::at(&scene.map, &sector, sphere.centre));
        if instance.prop.bright {
            light = light.bright();
        }
        let needs_clipping = distance_in_front < sphere.radius;
        let island = scene.map.island_at(instance.to_world.translation.truncate().as_dvec2());
        Some(Candidate {
            prop,
            copy,
            sphere,
            projection,
            screen_bounds,
            light,
            island,
            level,
            needs_clipping,
        })
    }

    /// The level of a voxel model at which its nearer voxels are about a pixel wide. It is 0 for a mesh.
    #[inline(always)]
    fn level_of_detail(
        &self,
        prop: usize,
        instance: &PropInstance,
        sphere: Sphere,
        projection: &Projection,
        bounds: Aabb,
    ) -> usize {
        if self.pixel_size == 0.0 {
            return 0;
        }
        let Shape::Voxels(frames) = self.shared.scene.shape_of(prop) else { return 0 };
        let depth = projection.depth(bounds.centre()) - sphere.radius / 2.0;
        let cells_per_pixel = depth * self.pixel_size / instance.max_scale;
        let volume = &frames[instance.prop.frame % frames.len()].volume;
        mip_level(cells_per_pixel).min(volume.last_level())
    }
}

/// The sector that lights a prop: the one at its position, or else at its middle, or else at the eye.
fn sector_of(scene: &Scene, instance: &PropInstance, sphere: Sphere, view: &CameraView) -> Option<MapSector> {
    let map = scene.map_with_sectors()?;
    for place in [instance.prop.position.into(), sphere.centre, view.eye] {
        if let Some((_, sector)) = map.level_sector_at(Point::nearest(place.truncate())) {
            return Some(sector);
        }
    }
    None
}
