//! Bounding spheres.
//!
//! A sphere looks the same from every side, so turning a model moves only its
//! centre, and testing it against a plane is one dot product.

use glam::{Affine3A, Vec3};

use super::aabb::Aabb;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Sphere {
    pub centre: Vec3,
    pub radius: f32,
}

impl Sphere {
    /// A bounding sphere of some points, centred on their bounding box.
    pub fn around(points: impl Iterator<Item = Vec3> + Clone) -> Self {
        let centre = Aabb::around(points.clone()).centre();
        let farthest_squared = points.map(|point| point.distance_squared(centre)).fold(0.0, f32::max);
        Self { centre, radius: farthest_squared.sqrt() }
    }

    /// The smallest sphere that holds both.
    pub fn merge(self, second: Self) -> Self {
        let distance = self.centre.distance(second.centre);
        if distance + second.radius <= self.radius {
            return self;
        }
        if distance + self.radius <= second.radius {
            return second;
        }
        // The new diameter runs through both centres, from one far side to the second.
        let radius = (self.radius + distance + second.radius) / 2.0;
        let fraction = (radius - self.radius) / distance;
        Self { centre: self.centre.lerp(second.centre, fraction), radius }
    }

    /// The sphere after `transform`, whose largest scale factor is `stretch`.
    pub fn placed(self, transform: &Affine3A, stretch: f32) -> Self {
        Self { centre: transform.transform_point3(self.centre), radius: self.radius * stretch }
    }
}

impl Aabb {
    /// The smallest sphere that contains the box.
    pub fn sphere(self) -> Sphere {
        Sphere { centre: self.centre(), radius: self.size().length() / 2.0 }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn a_merged_sphere_holds_both_parts_and_touches_one() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut sphere = || Sphere {
            centre: Vec3::new(random.f32(), random.f32(), random.f32()) * 10.0,
            radius: random.f32() * 8.0,
        };
        for _ in 0..1000 {
            let parts = [sphere(), sphere()];
            let whole = parts[0].merge(parts[1]);
            let slack = parts.map(|part| whole.radius - part.centre.distance(whole.centre) - part.radius);
            assert!(slack[0].min(slack[1]).abs() < 1e-4, "{parts:?}");
        }
    }
}
