//! Choosing the few of a light's shadow volumes that can fall on one thing.
//!
//! The volumes are sorted by their direction from the light, in batches of sixteen. A batch that shares a direction with
//! the thing is tested against the box round it, all at once. What is left is then tested against the thing's hull.

use glam::{Vec3, Vec4};

use super::shadow::{ShadowVolume, directions_of};
use crate::math::{greater, set_bits};

const BATCH: usize = 16;

/// The shadow volumes of one light, indexed by direction.
#[derive(Default)]
pub struct ShadowVolumes {
    pub list: Vec<ShadowVolume>,
    /// The planes of each batch of the list.
    batches: Vec<BatchPlanes>,
    /// For each 64 batches and each wedge round the light, a bit for each of those batches that touches the wedge.
    by_wedge: Vec<[u64; 64]>,
    /// The memory for sorting. Each key has a volume's direction above its index.
    keys: Vec<u64>,
}

/// For each of a volume's five planes, its four numbers, with a lane for each volume of a batch.
#[repr(align(64))]
struct BatchPlanes([[[f32; BATCH]; 4]; 5]);

impl ShadowVolumes {
    /// Takes a new list of volumes, and indexes it.
    pub fn replace(&mut self, list: &[ShadowVolume]) {
        /// Volumes with more wedges than this are kept together, so that the other batches stay narrow.
        const MAX_NARROW: u32 = 6;
        self.keys.clear();
        for (index, ShadowVolume { directions, .. }) in list.iter().enumerate() {
            let first_wedge = (directions & !directions.rotate_left(1)).trailing_zeros();
            let place = if directions.count_ones() > MAX_NARROW { first_wedge } else { 128 + first_wedge };
            self.keys.push(u64::from(place) << 32 | index as u64);
        }
        self.keys.sort_unstable();
        self.list.clear();
        self.list.extend(self.keys.iter().map(|&key| list[key as u32 as usize]));

        self.batches.clear();
        self.by_wedge.clear();
        self.by_wedge.resize(list.len().div_ceil(64 * BATCH), [0; 64]);
        for (number, volumes) in self.list.chunks(BATCH).enumerate() {
            self.batches.push(BatchPlanes::new(volumes));
            let directions = volumes.iter().fold(0, |directions, volume| directions | volume.directions);
            for wedge in set_bits(directions) {
                self.by_wedge[number / 64][wedge] |= 1 << (number % 64);
            }
        }
    }

    /// The volumes that may touch a hull, in the order of the list.
    #[inline(always)]
    pub fn towards(&self, hull: &Hull) -> VolumesTowards<'_> {
        let corners = [0, 1, 2, 3].map(|corner| Vec3::new(hull.x[corner], hull.y[corner], hull.z[corner]));
        let directions = if self.list.is_empty() { 0 } else { directions_of(&corners, hull.radius) };
        let low = corners[0].min(corners[1]).min(corners[2].min(corners[3]));
        let high = corners[0].max(corners[1]).max(corners[2].max(corners[3]));
        let centre = low.midpoint(high);
        VolumesTowards {
            volumes: self,
            directions,
            centre,
            half_size: high - centre,
            radius: hull.radius,
            next_group: 0,
            batches: 0,
            batch: 0,
            lanes: 0,
        }
    }
}

impl BatchPlanes {
    fn new(volumes: &[ShadowVolume]) -> Self {
        let mut numbers = [[[0.0; BATCH]; 4]; 5];
        for (lane, volume) in volumes.iter().enumerate() {
            for (of_plane, plane) in numbers.iter_mut().zip(volume.planes) {
                for (lanes, number) in of_plane.iter_mut().zip(plane.to_array()) {
                    lanes[lane] = number;
                }
            }
        }
        Self(numbers)
    }
}

/// An iterator over the volumes that may touch a box.
pub struct VolumesTowards<'a> {
    volumes: &'a ShadowVolumes,
    /// The wedges that the box touches.
    directions: u64,
    centre: Vec3,
    half_size: Vec3,
    /// The box is grown by this much.
    radius: f32,
    /// An index into [`ShadowVolumes::by_wedge`].
    next_group: usize,
    /// A bit for each batch of the group before that one which is still to be tested.
    batches: u64,
    /// The batch that was tested last.
    batch: usize,
    /// A bit for each of its volumes that is still to come.
    lanes: u64,
}

impl VolumesTowards<'_> {
    /// A bit for each volume of the current batch that has the box outside none of its planes. The compiler vectorises it.
    #[inline(always)]
    fn test_batch(&self) -> u64 {
        let Self { centre, half_size, .. } = *self;
        let mut most_outside = [0.0; BATCH];
        for [x, y, z, w] in &self.volumes.batches[self.batch].0 {
            for lane in 0..BATCH {
                let centre_inside = x[lane] * centre.x + y[lane] * centre.y + z[lane] * centre.z + w[lane];
                let reach =
                    x[lane].abs() * half_size.x + y[lane].abs() * half_size.y + z[lane].abs() * half_size.z;
                most_outside[lane] = greater(-centre_inside - reach, most_outside[lane]);
            }
        }
        let mut lanes = 0_u32;
        for (lane, &distance) in most_outside.iter().enumerate() {
            lanes |= if distance <= self.radius { 1 << lane } else { 0 };
        }
        let count = (self.volumes.list.len() - self.batch * BATCH).min(BATCH);
        u64::from(lanes) & ((1 << count) - 1)
    }
}

impl<'a> Iterator for VolumesTowards<'a> {
    type Item = &'a ShadowVolume;

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        while self.lanes == 0 {
            while self.batches == 0 {
                let wedges = self.volumes.by_wedge.get(self.next_group)?;
                self.batches = set_bits(self.directions).fold(0, |bits, wedge| bits | wedges[wedge]);
                self.next_group += 1;
            }
            self.batch = 64 * (self.next_group - 1) + take_lowest_bit(&mut self.batches);
            self.lanes = self.test_batch();
        }
        Some(&self.volumes.list[self.batch * BATCH + take_lowest_bit(&mut self.lanes)])
    }
}

/// Clears the lowest bit that is set, and returns its number.
#[inline(always)]
fn take_lowest_bit(bits: &mut u64) -> usize {
    let lowest = bits.trailing_zeros() as usize;
    *bits &= *bits - 1;
    lowest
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

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn the_index_gives_every_volume_that_holds_a_point_of_the_hull() {
        let mut random = fastrand::Rng::with_seed(3);
        let mut near = |centre: Vec3, size: f32| {
            centre + (Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * size
        };
        let mut list = Vec::new();
        for _ in 0..1500 {
            let centre = near(Vec3::ZERO, 200.0);
            list.push(ShadowVolume::behind_polygon(&[(); 3].map(|()| near(centre, 30.0).as_dvec3())));
        }
        let mut volumes = ShadowVolumes::default();
        volumes.replace(&list);

        let mut held_count = 0;
        let mut given_count = 0;
        for _ in 0..300 {
            let centre = near(Vec3::ZERO, 400.0);
            let corners = [(); 4].map(|()| near(centre, 20.0));
            let [x, y, z] = [0, 1, 2].map(|axis| Vec4::from(corners.map(|corner| corner[axis])));
            let given: Vec<_> = volumes.towards(&Hull { x, y, z, radius: 1.0 }).collect();
            given_count += given.len();
            for point in corners.map(|corner| near(corner, 0.5)) {
                let holders = list.iter().filter(|volume| volume.contains(point)).count();
                assert_eq!(given.iter().filter(|volume| volume.contains(point)).count(), holders, "{point}");
                held_count += holders;
            }
        }
        assert!(held_count > 500, "only {held_count} points are in shadow");
        assert!(given_count < 300 * 50, "the index gives {given_count} volumes");
    }
}
