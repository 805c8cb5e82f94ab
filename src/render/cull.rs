//! The first stage: frustum culling of props and point lights.

use std::ops::Range;

use glam::{Mat3, Vec3};

use super::blobs::{self, Blob};
use crate::light::{PointLight, PointLights, base_shade};
use crate::map::{ClipBox, Link, PropInPortal, WallId};
use crate::math::{Point, Rect, Sphere};
use crate::palette::{Hue, mip_level};
use crate::portal::Shadows;
use crate::probe::{Overrides, SwitchId};
use crate::scene::{Light, Placed, Scene, Shape};
use crate::view::{Frustum, Projection, ScreenBounds, View};

/// A second copy of each prop and light that reaches into a linked portal, placed so that it reaches out of the other end.
#[derive(Default)]
pub struct Copies {
    props: Vec<PropCopy>,
    /// Each with the key of the link that it shines out of.
    lights: Vec<(Light, WallId)>,
}

/// A prop, placed at the other end of the portal that it reaches into.
struct PropCopy {
    source: PropInPortal,
    placed: Placed,
    sphere: Sphere,
}

impl Copies {
    pub fn find(&mut self, scene: &Scene) {
        self.props.clear();
        self.lights.clear();
        for source in scene.props_in_portals() {
            let transform = source.transform.to_affine();
            let original = &scene.props[source.prop];
            let to_world = transform * original.to_world;
            let rotation = Mat3::from(transform.matrix3) * original.rotation;
            let placed = Placed { to_world, rotation, ..original.clone() };
            let sphere = scene.spheres[source.prop].placed(&transform, 1.0);
            self.props.push(PropCopy { source, placed, sphere });
        }
        for link in scene.map_or_empty().portals() {
            let (transform, position) = (scene.map_or_empty().transform_through(link), |light: &Light| {
                Vec3::from(light.position).as_dvec3()
            });
            let near = scene
                .lights
                .iter()
                .filter(|light| link.is_near(position(light).truncate(), light.radius.into()));
            self.lights.extend(near.map(|light| {
                (Light { position: transform.point(position(light)).as_vec3().into(), ..*light }, link.exit)
            }));
        }
    }

    /// The boxes that cut a candidate where it goes through portals.
    pub fn clip_boxes(&self, candidate: &Candidate) -> impl Iterator<Item = &ClipBox> {
        (0..).zip(&self.props).filter_map(|(index, PropCopy { source, .. })| match candidate.copy {
            Some(copy) if copy == index => Some(&source.copy_clip),
            None if source.prop == candidate.prop => Some(&source.original_clip),
            _ => None,
        })
    }

    /// The placement and the bounding sphere of a candidate.
    pub fn placed<'a>(&'a self, scene: &'a Scene, candidate: &Candidate) -> (&'a Placed, Sphere) {
        match candidate.copy.map(|copy| &self.props[copy as usize]) {
            Some(copy) => (&copy.placed, copy.sphere),
            None => (&scene.props[candidate.prop], scene.spheres[candidate.prop]),
        }
    }
}

/// A prop that passed frustum culling.
pub struct Candidate {
    pub prop: usize,
    /// If it is one of the [`Copies`], its index there.
    copy: Option<u32>,
    pub projection: Projection,
    pub screen_bounds: ScreenBounds,
    /// The shade of the sector in which it stands, from 0 for full light.
    pub base_shade: f32,
    pub tint: Hue,
    /// The level of detail of a voxel model.
    pub level: usize,
    /// Whether a part of it may be behind the wall that a subview starts at.
    pub needs_clipping: bool,
}

#[derive(Default)]
pub struct InView {
    /// Sorted from near to far, so that occlusion culling can skip those behind.
    pub props: Vec<Candidate>,
    /// The indices of all props that passed frustum culling, even those that cover no pixel.
    pub kept: Vec<usize>,
    pub blobs: Vec<Blob>,
    lights: Vec<PointLight>,
    shadows: Shadows,
    /// The lights before the nearest are chosen. Each has whether it casts shadows, and the link that it shines out of.
    all_lights: Vec<(PointLight, bool, Option<WallId>)>,
}

impl InView {
    pub fn lights(&self) -> PointLights<'_> {
        PointLights::all(&self.lights, &self.shadows.volumes)
    }

    /// Keeps the props that may show in some `columns`. A subview gives the `exit` that it looks out of.
    #[inline(never)]
    pub fn cull(
        &mut self,
        scene: &Scene,
        copies: &Copies,
        view: &View,
        overrides: &Overrides,
        columns: Range<usize>,
        exit: Option<&Link>,
    ) {
        let culling = !overrides.is_flipped(SwitchId::Culling);
        let (frustum, screen) = (Frustum::new(view, columns.clone()), Rect { columns, rows: 0..view.height });
        // A pixel is this wide at depth 1. A coarse voxel, which is at most as wide, can stick out of its prop's sphere.
        let pixel_size = if overrides.has_mipmaps() { view.focal.max_element().recip() } else { 0.0 };
        let padded = |Sphere { centre, radius }: Sphere| Sphere {
            centre,
            radius: radius + 3.0 * pixel_size * centre.distance(view.eye),
        };
        let is_rejected = |prop: usize, sphere| {
            if !culling {
                !scene.props[prop].is_shown
            } else if pixel_size > 0.0 {
                frustum.rejects(padded(sphere))
            } else {
                frustum.rejects(sphere)
            }
        };
        self.props.clear();
        self.kept.clear();
        let mut add = |prop: usize, copy, placed: &Placed, sphere: Sphere| {
            let projection = Projection::new(view, &placed.to_world);
            let (mut bounds, mut level) = (scene.model(placed.prop.model).bounds(placed.prop.frame), 0);
            if let (Shape::Voxels(frames), true) = (scene.shape_of(prop), pixel_size > 0.0) {
                let cells_per_pixel =
                    (projection.depth(bounds.centre()) - sphere.radius / 2.0) * pixel_size / placed.max_scale;
                level = mip_level(cells_per_pixel)
                    .min(frames[placed.prop.frame % frames.len()].volume.last_level());
                bounds.max = bounds.min + (bounds.size() / (1 << level) as f32).ceil() * (1 << level) as f32;
            }
            let screen_bounds = placed.prop.shading.screen_bounds(&projection, bounds, &screen);
            let in_front = exit
                .map_or(f32::MAX, |exit| exit.distance_in_front(sphere.centre.truncate().as_dvec2()) as f32);
            if in_front < -sphere.radius
                || screen_bounds.rect.is_empty() && !overrides.is_flipped(SwitchId::ScreenRects)
            {
                return;
            }
            let room = |place: Vec3| scene.map.as_ref()?.room_at(Point::nearest(place.truncate()));
            let room = [placed.prop.position.into(), sphere.centre, view.eye].into_iter().find_map(room);
            let base_shade = room.map_or(0, |(_, room)| base_shade(room.light, 0)) as f32;
            let tint = room
                .filter(|_| !placed.prop.bright)
                .map_or(Hue::WHITE, |(_, room)| Hue::of_colour(overrides.colour(room.tint)));
            let needs_clipping = in_front < sphere.radius;
            self.props.push(Candidate {
                prop,
                copy,
                projection,
                screen_bounds,
                base_shade,
                tint,
                level,
                needs_clipping,
            });
        };
        for (prop, &sphere) in
            scene.spheres.iter().enumerate().filter(|&(prop, &sphere)| !is_rejected(prop, sphere))
        {
            self.kept.push(prop);
            add(prop, None, &scene.props[prop], sphere);
        }
        for (index, copy) in (0..).zip(&copies.props) {
            if !is_rejected(copy.source.prop, copy.sphere) {
                add(copy.source.prop, Some(index), &copy.placed, copy.sphere);
            }
        }
        self.props.sort_unstable_by(|a, b| {
            b.screen_bounds
                .inv_depth
                .total_cmp(&a.screen_bounds.inv_depth)
                .then((a.prop, a.copy).cmp(&(b.prop, b.copy)))
        });
        self.cull_lights(scene, copies, view, overrides);
        self.blobs.clear();
        if scene.has_blob_shadows && !overrides.is_flipped(SwitchId::Shadows) {
            blobs::find(scene, view, &screen, &mut self.blobs);
        }
    }

    /// It uses the whole frustum, so that which lights are over the limit does not depend on the strip.
    fn cull_lights(&mut self, scene: &Scene, copies: &Copies, view: &View, overrides: &Overrides) {
        let (frustum, map) = (Frustum::new(view, 0..view.width), scene.map_or_empty());
        let copies = copies.lights.iter().map(|(light, exit)| (light, Some(*exit)));
        self.all_lights.clear();
        for (light, exit) in scene.lights.iter().map(|light| (light, None)).chain(copies) {
            // These limits keep the lighting arithmetic from overflowing a float.
            let position = Vec3::from(light.position);
            let (radius, brightness) = (light.radius.min(1e15), light.brightness.min(1e6));
            let shines = light.brightness > 0.0
                && light.radius > 1e-12
                && position.abs().cmple(Vec3::splat(1e15)).all();
            if shines && !frustum.rejects(Sphere { centre: position, radius }) {
                let colour = Vec3::from(overrides.colour(light.colour).map(f32::from)) / 255.0;
                self.all_lights.push((
                    PointLight { position, radius, brightness, colour, volumes: [0; 2] },
                    light.shadows,
                    exit,
                ));
            }
        }
        if self.all_lights.len() > PointLights::MAX {
            let distance = |light: &PointLight| light.position.distance(view.eye) - light.radius;
            self.all_lights
                .select_nth_unstable_by(PointLights::MAX, |a, b| distance(&a.0).total_cmp(&distance(&b.0)));
            self.all_lights.truncate(PointLights::MAX);
        }
        self.lights.clear();
        self.shadows.volumes.clear();
        for &(mut light, has_shadows, exit) in &self.all_lights {
            if has_shadows && !overrides.is_flipped(SwitchId::Shadows) {
                self.shadows.add(map, &mut light, exit.map(|exit| &map.links[&exit]));
            }
            self.lights.push(light);
        }
    }
}
