//! Mirrors and linked portals, as a program sees them.

use glam::Vec3;

use super::{Scene, WallId};
use crate::map::{LinkError, Transform};

impl Scene {
    /// Makes two walls the ends of a portal, so that each leads out of the other. A wall that is linked to itself is a mirror.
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
        let [a, b] = [a, b].map(|wall| self.map_or_empty().new_link(self.sides_of(wall)));
        self.map_or_empty_mut().add_links([a?, b?])
    }

    /// Turns a mirror, or both ends of a portal, into plain walls again.
    pub fn unlink_wall(&mut self, wall: WallId) {
        self.sides_of(wall).into_iter().for_each(|side| self.map_or_empty_mut().remove_link(side));
    }

    /// The index of each prop that reaches into a linked portal, with the transform that takes it out of the other end.
    pub(crate) fn props_in_portals(&self) -> impl Iterator<Item = (usize, Transform)> {
        let map = self.map_or_empty();
        map.portals().flat_map(move |link| {
            let reaches = move |&prop: &usize| {
                let (origin, sphere) = (Vec3::from(self.props[prop].prop.position), self.spheres[prop]);
                let centre = sphere.centre.truncate().as_dvec2();
                link.distance_in_front(centre) < f64::from(sphere.radius)
                    && link.is_near(
                        origin.truncate().as_dvec2(),
                        f64::from(sphere.radius + sphere.centre.distance(origin)),
                    )
            };
            (0..self.props.len()).filter(reaches).map(move |prop| (prop, map.transform_through(link)))
        })
    }
}
