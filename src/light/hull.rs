//! Choosing the few of a light's shadow volumes that can fall on one thing.

use glam::{Vec3, Vec4};

use super::shadow::{ShadowVolume, directions_of};

/// A convex part of space that holds a surface or a prop: all that is within some radius of a quadrilateral.
#[derive(Clone, Copy)]
pub struct Hull {
    /// The corners, measured from the light.
    corners: [Vec3; 4],
    radius: f32,
}

impl Hull {
    pub fn new(corners: [Vec3; 4], radius: f32) -> Self {
        Self { corners, radius }
    }

    /// The `volumes` that the hull may touch. Each comes with a bit for each of its planes that may cross the hull. If there
    /// is none, it holds all of the hull.
    #[inline(always)]
    pub fn touched(self, volumes: &[ShadowVolume]) -> impl Iterator<Item = (&ShadowVolume, u32)> {
        /// With fewer volumes than this, it is quicker to test them all than to find the hull's directions.
        const MANY: usize = 8;
        let directions =
            if volumes.len() < MANY { u64::MAX } else { directions_of(&self.corners, self.radius) };
        let [a, b, c, d] = self.corners;
        let x = Vec4::new(a.x, b.x, c.x, d.x);
        let y = Vec4::new(a.y, b.y, c.y, d.y);
        let z = Vec4::new(a.z, b.z, c.z, d.z);
        let margin = Vec4::splat(self.radius);

        volumes.iter().filter(move |volume| volume.directions & directions != 0).filter_map(move |volume| {
            let mut is_outside = false;
            let mut crossing_planes = 0;
            for (number, plane) in volume.planes.iter().enumerate() {
                // A dot product with a plane is the distance inside it. This finds that for all four corners.
                let distances = x * plane.x + y * plane.y + z * plane.z + plane.w;
                is_outside |= distances.cmplt(-margin).all();
                crossing_planes |= u32::from(!distances.cmpgt(margin).all()) << number;
            }
            if is_outside { None } else { Some((volume, crossing_planes)) }
        })
    }
}
