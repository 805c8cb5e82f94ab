//! Mirrors and linked portals, as a program sees them.

use glam::Vec3;

use super::{Scene, WallId};
use crate::map::{ClipBox, Link, LinkError, PropInLink};
use crate::math::{Aabb, to_f32};

impl Scene {
    /// Makes two walls the ends of a linked portal, so that each leads out of the other. A wall that is linked to itself is a mirror.
    ///
    /// It replaces any mirror or portal that either wall is part of. A wall's id comes from [`Scene::wall_named`], or
    /// from a [`Hit`](super::Hit).
    ///
    /// ```
    /// # let mut blueprint = finesine::load::Blueprint::new();
    /// blueprint.room(&[[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]]);
    /// let mut scene = blueprint.build()?;
    /// let look = |scene: &finesine::Scene, x| scene.cast([128.0, 128.0, 41.0], [x, 0.0, 0.0]).unwrap();
    ///
    /// let east = look(&scene, 1.0).wall.unwrap();
    /// scene.link_walls(east, east)?;
    /// assert_eq!(look(&scene, 1.0).distance.round(), 128.0 + 256.0);
    /// # Ok::<(), Box<dyn std::error::Error>>(())
    /// ```
    ///
    /// # Errors
    /// Unless both are straight, solid walls that do not move, and have the same length.
    #[doc(alias = "mirror", alias = "portal")]
    pub fn link_walls(&mut self, a: WallId, b: WallId) -> Result<(), LinkError> {
        let first_end = self.map.new_link(self.sides_of(a))?;
        let second_end = self.map.new_link(self.sides_of(b))?;
        self.map.add_links([first_end, second_end])
    }

    /// Turns a mirror, or both ends of a linked portal, into plain walls again.
    pub fn unlink_wall(&mut self, wall: WallId) {
        for side in self.sides_of(wall) {
            self.map.remove_link(side);
        }
    }

    /// The props that reach into linked portals.
    pub(crate) fn props_in_links(&self) -> impl Iterator<Item = PropInLink> {
        let portals = self.map.portals();
        portals.flat_map(move |link| {
            let [start, end] = link.ends().map(|end| end.as_vec2());
            let near = self.prop_grid.within(start.min(end), start.max(end));
            near.filter_map(move |prop| self.prop_in_portal(prop, link))
        })
    }

    /// `None` unless a prop stands in front of a link, and a part of its box has gone through the link's opening.
    fn prop_in_portal(&self, prop: usize, link: &Link) -> Option<PropInLink> {
        /// The two parts of the prop overlap by this much to each side of the portal, so that they show no crack.
        const OVERLAP: f32 = 1.0;
        /// A face that is this near to an edge of the opening counts as in line with it.
        const TOLERANCE: f32 = 1.0 / 16.0;

        let map = &self.map;
        let instance = &self.props[prop];
        let sphere = self.spheres[prop];
        let origin = Vec3::from(instance.prop.position);
        let place = origin.truncate().as_dvec2();
        let reach = sphere.radius + sphere.centre.distance(origin);
        if !link.is_near(place, reach.into()) {
            return None;
        }

        let opening = map.opening_behind(link, place);
        let top = to_f32(opening.map_or(link.heights[1], |opening| opening.ceiling));
        let half_width = link.length as f32 / 2.0;
        let to_link_space = link.to_link_space();
        let bounds = self.model_bounds(prop).placed(&(to_link_space * instance.to_world));
        let is_behind = bounds.min.y < 0.0;
        let is_between_ends = bounds.min.x < half_width - TOLERANCE && bounds.max.x > TOLERANCE - half_width;
        let is_under_top = bounds.min.z < top - TOLERANCE;
        if !(is_behind && is_between_ends && is_under_top) {
            return None;
        }

        // The space behind the opening, as far forwards as `front`.
        let behind_opening = |front: f32| Aabb {
            min: Vec3::new(-half_width - TOLERANCE, f32::MIN, f32::MIN),
            max: Vec3::new(half_width + TOLERANCE, front, top + TOLERANCE),
        };
        let transform = map.transform_through(link);
        let copy_to_link_space = to_link_space * transform.inverse().to_affine();
        Some(PropInLink {
            prop,
            transform,
            original_clip: ClipBox {
                to_box_space: to_link_space,
                bounds: behind_opening(-OVERLAP),
                keeps_inside: false,
            },
            copy_clip: ClipBox {
                to_box_space: copy_to_link_space,
                bounds: behind_opening(OVERLAP),
                keeps_inside: true,
            },
        })
    }
}
