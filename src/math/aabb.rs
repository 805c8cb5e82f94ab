//! Axis-aligned bounding boxes (AABBs).

use glam::{Affine3A, Vec3};

/// A box whose edges lie along the axes of some space, usually model space.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct Aabb {
    pub min: Vec3,
    pub max: Vec3,
}

impl Aabb {
    /// A box that holds nothing. Merging it with another gives that second.
    pub const EMPTY: Self = Self { min: Vec3::INFINITY, max: Vec3::NEG_INFINITY };

    /// The smallest box that holds some points.
    pub fn around(points: impl Iterator<Item = Vec3>) -> Self {
        points.fold(Self::EMPTY, |bounds, point| bounds.merge(Self { min: point, max: point }))
    }

    /// Grows to hold a point.
    pub fn include(&mut self, point: Vec3) {
        *self = self.merge(Self { min: point, max: point });
    }

    /// The smallest box that holds both.
    pub fn merge(self, second: Self) -> Self {
        Self { min: self.min.min(second.min), max: self.max.max(second.max) }
    }

    pub fn centre(self) -> Vec3 {
        (self.min + self.max) / 2.0
    }

    pub fn size(self) -> Vec3 {
        self.max - self.min
    }

    pub fn overlaps(self, second: Self) -> bool {
        self.min.cmple(second.max).all() && second.min.cmple(self.max).all()
    }

    /// The slab test: whether a ray hits the box, which is enlarged slightly to allow for rounding.
    pub fn intersects_ray(self, origin: Vec3, direction: Vec3) -> bool {
        const RELATIVE_SLACK: f32 = 1e-5;
        const LEAST_SLACK: f32 = 1e-20;
        let slack = (self.centre() - origin).abs().max_element() * RELATIVE_SLACK + LEAST_SLACK;
        let to_min = (self.min - slack - origin) / direction;
        let to_max = (self.max + slack - origin) / direction;
        let entry = to_min.min(to_max).max_element().max(0.0);
        let exit = to_min.max(to_max).min_element();
        entry <= exit
    }

    /// The box around this one after `transform`.
    pub fn placed(self, transform: &Affine3A) -> Self {
        let centre = transform.transform_point3(self.centre());
        let half = transform.matrix3.abs() * self.size() / 2.0;
        Self { min: centre - half, max: centre + half }
    }
}
