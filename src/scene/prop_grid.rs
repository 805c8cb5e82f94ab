//! Finding the props near a place on the plan, without looking at every prop.

use glam::{Vec2, Vec3};

use super::index_map::IndexMap;
use crate::map::ThingGrid;
use crate::math::{Point, Sphere, sort_by_key};

/// A prop that reaches farther than this from its origin, in world units, is not kept in the grid.
const MAX_REACH: f32 = 256.0;

#[derive(Clone)]
pub struct PropGrid {
    /// The small props, each in the cell of its origin.
    small: ThingGrid,
    /// The farthest that any of those has ever reached from its origin.
    greatest_reach: f32,
    /// The large props, which every search looks at.
    large: IndexMap<()>,
}

impl PropGrid {
    pub fn new(empty_grid: ThingGrid) -> Self {
        Self { small: empty_grid, greatest_reach: 0.0, large: IndexMap::default() }
    }

    /// Notes where prop number `index` is. A hidden prop's bounding `sphere` has a negative radius, and no search finds it.
    pub fn set(&mut self, index: usize, origin: Vec3, sphere: Sphere) {
        let reach = sphere.radius + sphere.centre.distance(origin);
        self.large.remove(index);
        if (0.0..=MAX_REACH).contains(&reach) {
            self.greatest_reach = self.greatest_reach.max(reach);
            self.small.set(index, Some(Point::nearest(origin.truncate()).on_lattice()));
        } else {
            self.small.set(index, None);
            if reach > MAX_REACH {
                self.large.insert(index, ());
            }
        }
    }

    /// The indices of the props that may reach into a box, in no particular order.
    pub fn within(&self, low: Vec2, high: Vec2) -> impl Iterator<Item = usize> {
        // The extra unit allows for rounding.
        let margin = self.greatest_reach + 1.0;
        let low = Point::nearest(low - margin).on_lattice();
        let high = Point::nearest(high + margin).on_lattice();
        let mut indices = self.small.within(low, high).chain(self.large.indices());
        // Nested adapters would compile each caller's closure a dozen times. This compiles it once.
        std::iter::from_fn(move || indices.next())
    }

    /// Those of [`Self::within`] that `is_wanted` accepts, in order.
    pub fn list_within(&self, low: Vec2, high: Vec2, is_wanted: &dyn Fn(usize) -> bool) -> Vec<usize> {
        let mut indices: Vec<usize> = self.within(low, high).filter(|&index| is_wanted(index)).collect();
        sort_by_key(&mut indices, |&index| index);
        indices
    }
}

#[test]
fn a_search_finds_every_sphere_that_reaches_into_its_box() {
    let mut random = fastrand::Rng::with_seed(1);
    let mut coordinate = || random.f32() * 6000.0 - 1000.0;
    let bounds = [0.0, 4000.0].map(|corner| Point::nearest(Vec2::splat(corner)).on_lattice());
    let mut grid = PropGrid::new(ThingGrid::new(bounds));
    let mut spheres = [Sphere { centre: Vec3::ZERO, radius: f32::NEG_INFINITY }; 200];

    let mut found_count = 0;
    for step in 0..2000 {
        let origin = Vec3::new(coordinate(), coordinate(), 0.0);
        let radius = [f32::NEG_INFINITY, 5.0, 60.0, 200.0, 900.0, 30.0, 1.0][step % 7];
        let index = step % spheres.len();
        spheres[index] = Sphere { centre: origin + Vec3::X * 40.0, radius };
        grid.set(index, origin, spheres[index]);

        let low = Vec2::new(coordinate(), coordinate());
        let high = low + 50.0;
        let touches = |index: usize| {
            let centre = spheres[index].centre.truncate();
            centre.clamp(low, high).distance(centre) < spheres[index].radius
        };
        let expected: Vec<usize> = (0..spheres.len()).filter(|&index| touches(index)).collect();
        assert_eq!(grid.list_within(low, high, &touches), expected);
        found_count += expected.len();
    }
    assert!(found_count > 1000);
}
