//! Choosing the few of a light's shadow volumes that can fall on one thing.
//!
//! An index gives the volumes that lie in the same directions from the light. Those are then tested against the thing's hull.

use glam::{Vec3, Vec4};

use super::shadow::{ShadowVolume, directions_of};
use crate::math::set_bits;

/// The shadow volumes of one light, indexed by direction.
#[derive(Default)]
pub struct ShadowVolumes {
    pub list: Vec<ShadowVolume>,
    /// For each 64 volumes and each wedge round the light, a bit for each of those volumes that touches the wedge.
    by_wedge: Vec<[u64; 64]>,
}

impl ShadowVolumes {
    /// Takes a new list of volumes, and indexes it.
    pub fn replace(&mut self, list: &[ShadowVolume]) {
        list.clone_into(&mut self.list);
        self.by_wedge.clear();
        for volumes in self.list.chunks(64) {
            let mut wedges = [0; 64];
            for (bit, volume) in volumes.iter().enumerate() {
                for wedge in set_bits(volume.directions) {
                    wedges[wedge] |= 1 << bit;
                }
            }
            self.by_wedge.push(wedges);
        }
    }

    /// The volumes that share a direction with a hull, in the order of the list.
    #[inline(always)]
    pub fn towards(&self, hull: &Hull) -> impl Iterator<Item = &ShadowVolume> + use<'_> {
        let corners = [0, 1, 2, 3].map(|corner| Vec3::new(hull.x[corner], hull.y[corner], hull.z[corner]));
        let directions = if self.list.is_empty() { 0 } else { directions_of(&corners, hull.radius) };
        self.list.chunks(64).zip(&self.by_wedge).flat_map(move |(volumes, wedges)| {
            let bits = set_bits(directions).fold(0, |bits, wedge| bits | wedges[wedge]);
            set_bits(bits).map(move |bit| &volumes[bit])
        })
    }
}

/// A convex part of space that holds a surface or a prop: all that is within some radius of a quadrilateral.
#[derive(Clone, Copy)]
pub struct Hull {
    /// The coordinates of the corners, measured from the light, with a lane for each corner.
    pub x: Vec4,
    pub y: Vec4,
    pub z: Vec4,
    pub radius: f32,
}

impl Hull {
    pub fn of_sphere(centre: Vec3, radius: f32) -> Self {
        Self { x: Vec4::splat(centre.x), y: Vec4::splat(centre.y), z: Vec4::splat(centre.z), radius }
    }

    /// The same hull, measured from an `origin`.
    pub fn seen_from(self, origin: Vec3) -> Self {
        Self { x: self.x - origin.x, y: self.y - origin.y, z: self.z - origin.z, ..self }
    }

    /// A bit for each plane of a volume that may cross the hull. If there is none, the volume holds all of the hull.
    /// `None` if the hull is outside it.
    #[inline(always)]
    pub fn crossing_planes(&self, volume: &ShadowVolume) -> Option<u64> {
        let margin = Vec4::splat(self.radius);
        let mut is_outside = false;
        let mut crossing = 0;
        for (number, plane) in volume.planes.iter().enumerate() {
            // A dot product with a plane is the distance inside it. This finds that for all four corners.
            let distances = self.x * plane.x + self.y * plane.y + self.z * plane.z + plane.w;
            is_outside |= distances.cmplt(-margin).all();
            crossing |= u64::from(!distances.cmpgt(margin).all()) << number;
        }
        if is_outside { None } else { Some(crossing) }
    }
}
