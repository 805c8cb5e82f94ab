//! The first stage: frustum culling of props and point lights.

use std::ops::Range;

use glam::{Mat3, Vec3};

use crate::light::{PointLight, PointLights, base_shade};
use crate::map::Link;
use crate::math::{Point, Rect, Sphere};
use crate::probe::{Overrides, SwitchId};
use crate::scene::{Light, Placed, Scene};
use crate::view::{Frustum, Projection, ScreenBounds, View};

/// A second copy of each prop and light that reaches into a linked portal, placed so that it reaches out of the other end.
#[derive(Default)]
pub struct Copies {
    /// Each with the index of its original.
    props: Vec<(usize, Placed, Sphere)>,
    lights: Vec<Light>,
}

impl Copies {
    pub fn find(&mut self, scene: &Scene) {
        self.props.clear();
        self.lights.clear();
        for (prop, transform) in scene.props_in_portals() {
            let (transform, placed) = (transform.to_affine(), &scene.props[prop]);
            let (to_world, rotation) =
                (transform * placed.to_world, Mat3::from(transform.matrix3) * placed.rotation);
            self.props.push((
                prop,
                Placed { to_world, rotation, ..*placed },
                scene.spheres[prop].placed(&transform, 1.0),
            ));
        }
        for link in scene.map_or_empty().portals() {
            let (transform, position) = (scene.map_or_empty().transform_through(link), |light: &Light| {
                Vec3::from(light.position).as_dvec3()
            });
            let near = scene
                .lights
                .iter()
                .filter(|light| link.is_near(position(light).truncate(), light.radius.into()));
            self.lights.extend(near.map(|light| Light {
                position: transform.point(position(light)).as_vec3().into(),
                ..*light
            }));
        }
    }

    /// The placement and the bounding sphere of a candidate.
    pub fn placed<'a>(&'a self, scene: &'a Scene, candidate: &Candidate) -> (&'a Placed, Sphere) {
        match candidate.copy.map(|copy| &self.props[copy as usize]) {
            Some((_, placed, sphere)) => (placed, *sphere),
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
    /// Whether a part of it may be behind the wall that a subview starts at.
    pub needs_clipping: bool,
}

#[derive(Default)]
pub struct InView {
    /// Sorted from near to far, so that occlusion culling can skip those behind.
    pub props: Vec<Candidate>,
    /// The indices of all props that passed frustum culling, even those that cover no pixel.
    pub kept: Vec<usize>,
    pub lights: Vec<PointLight>,
}

impl InView {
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
        let is_rejected = |prop: usize, sphere| match overrides.hooks.rejects {
            None if culling => frustum.rejects(sphere),
            _ if !scene.props[prop].is_shown => true,
            hook => hook.is_some_and(|hook| culling && frustum.rejects_by(hook, sphere)),
        };
        self.props.clear();
        self.kept.clear();
        let mut add = |prop: usize, copy, placed: &Placed, sphere: Sphere| {
            let projection = Projection::new(view, &placed.to_world);
            let screen_bounds =
                projection.screen_bounds(scene.model(placed.prop.model).bounds(placed.prop.frame), &screen);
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
            let needs_clipping = in_front < sphere.radius;
            self.props.push(Candidate { prop, copy, projection, screen_bounds, base_shade, needs_clipping });
        };
        for (prop, &sphere) in
            scene.spheres.iter().enumerate().filter(|&(prop, &sphere)| !is_rejected(prop, sphere))
        {
            self.kept.push(prop);
            add(prop, None, &scene.props[prop], sphere);
        }
        for (copy, (prop, placed, sphere)) in
            (0..).zip(&copies.props).filter(|(_, own)| !is_rejected(own.0, own.2))
        {
            add(*prop, Some(copy), placed, *sphere);
        }
        self.props.sort_unstable_by(|a, b| {
            b.screen_bounds
                .inv_depth
                .total_cmp(&a.screen_bounds.inv_depth)
                .then((a.prop, a.copy).cmp(&(b.prop, b.copy)))
        });
        self.cull_lights(scene.lights.iter().chain(&copies.lights), view);
    }

    /// It uses the whole frustum, so that which lights are over the limit does not depend on the strip.
    fn cull_lights<'a>(&mut self, lights: impl Iterator<Item = &'a Light>, view: &View) {
        let frustum = Frustum::new(view, 0..view.width);
        self.lights.clear();
        for light in lights {
            // These limits keep the lighting arithmetic from overflowing a float.
            let position = Vec3::from(light.position);
            let (radius, brightness) = (light.radius.min(1e15), light.brightness.min(1e6));
            let shines = light.brightness > 0.0
                && light.radius > 1e-12
                && position.abs().cmple(Vec3::splat(1e15)).all();
            if shines && !frustum.rejects(Sphere { centre: position, radius }) {
                self.lights.push(PointLight { position, radius, brightness });
            }
        }
        if self.lights.len() > PointLights::MAX {
            let distance = |light: &PointLight| light.position.distance(view.eye) - light.radius;
            self.lights.select_nth_unstable_by(PointLights::MAX, |a, b| distance(a).total_cmp(&distance(b)));
            self.lights.truncate(PointLights::MAX);
        }
    }
}
