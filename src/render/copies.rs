//! A second copy of each prop that reaches into a linked portal, placed so that it reaches out of the other end.

use glam::Mat3;

use crate::map::{ClipBox, PropInLink};
use crate::math::Sphere;
use crate::scene::{PropInstance, RigState, Scene};

#[derive(Default)]
pub struct Copies {
    pub list: Vec<PropCopy>,
}

/// A prop, placed at the other end of the portal that it reaches into.
pub struct PropCopy {
    pub source: PropInLink,
    /// The placement. The shape is that of the original.
    pub instance: PropInstance,
    pub sphere: Sphere,
}

impl Copies {
    pub fn find(&mut self, scene: &Scene) {
        self.list.clear();
        for source in scene.props_in_links() {
            let transform = source.transform.to_affine();
            let original = &scene.props[source.prop];
            let to_world = transform * original.to_world;
            let rotation = Mat3::from(transform.matrix3) * original.rotation;
            let instance = PropInstance { to_world, rotation, rig_state: RigState::default(), ..*original };
            let sphere = scene.spheres[source.prop].placed(&transform, 1.0);
            self.list.push(PropCopy { source, instance, sphere });
        }
    }

    /// The placement of prop number `prop`, or of the `copy` with this index.
    #[inline]
    pub fn instance<'a>(&'a self, scene: &'a Scene, prop: usize, copy: Option<u32>) -> &'a PropInstance {
        match copy {
            Some(index) => &self.list[index as usize].instance,
            None => &scene.props[prop],
        }
    }

    /// The boxes that cut a prop, or a copy, where it goes through portals.
    pub fn clip_boxes(&self, prop: usize, copy: Option<u32>) -> impl Iterator<Item = &ClipBox> {
        (0..).zip(&self.list).filter_map(move |(index, PropCopy { source, .. })| match copy {
            Some(copy) if copy == index => Some(&source.copy_clip),
            None if source.prop == prop => Some(&source.original_clip),
            _ => None,
        })
    }
}
