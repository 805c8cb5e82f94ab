//! Shadow volumes: the space that a wall, a step or a face of a slab hides from a point light.
//!
//! That space is bounded by the planes through the light and the face's edges, and by the face's own plane. So a point
//! is in the shadow if it is on the inner side of all of those. `portal/shadow/` finds the faces.
//!
//! A volume's edges are exact at any distance, and on a flat surface its shadow is one range of rows in each column.

use glam::{DVec3, Vec2, Vec3, Vec3Swizzles, Vec4, Vec4Swizzles};

/// Neighbouring volumes overlap by this many units, so that no light leaks between them.
const OVERLAP: f32 = 1.0 / 64.0;

/// How far behind a face its shadow starts, so that the face does not shadow itself.
const BIAS: f32 = 0.25;

/// How many wedges the plan round a light is cut into. Each has a bit in a mask of directions.
pub const WEDGES: f32 = u64::BITS as f32;

/// A convex part of space that a light does not reach. Its points are measured from the light.
#[derive(Clone, Copy, Debug)]
pub struct ShadowVolume {
    /// A point `p` is on the inner side of a plane if `plane · (p, 1)` is not negative. The first is the plane of the face,
    /// and the others go through the light. Their normals are unit vectors.
    pub planes: [Vec4; 5],
    /// A bit for each wedge round the light that the volume may touch, as [`directions_of`] numbers them.
    pub directions: u64,
}

impl ShadowVolume {
    /// A plane that has every point on its inner side. It fills the places that are not in use.
    pub const NO_PLANE: Vec4 = Vec4::new(0.0, 0.0, 0.0, 1e30);

    /// On a prop, a shadow fades out from this far inside its edge to as far outside. So a vertex that moves into it
    /// darkens by degrees.
    pub const PENUMBRA: f32 = 6.0;

    /// All of space. [`Self::within`] cuts it down.
    pub const EVERYWHERE: Self = Self { planes: [Self::NO_PLANE; 5], directions: u64::MAX };

    /// The space that is at least a little behind a plane, as seen from the light.
    fn behind(point: DVec3, normal: DVec3) -> Self {
        let away = normal.normalize_or_zero() * normal.dot(point).signum();
        Self::bounded_by(away, point)
    }

    /// The space that starts a little way `inwards`, which is a unit vector, from the plane through a point.
    pub fn bounded_by(inwards: DVec3, point: DVec3) -> Self {
        let mut volume = Self::EVERYWHERE;
        volume.planes[0] = inwards.extend(-inwards.dot(point) - f64::from(BIAS)).as_vec4();
        volume
    }

    /// The space behind a wall with these ends, at all heights.
    pub fn behind_wall(left: DVec3, right: DVec3) -> Self {
        let normal = (right - left).cross(DVec3::Z);
        let volume = Self::behind(left, normal).within(left, DVec3::Z, right).within(right, DVec3::Z, left);
        Self { directions: directions_of(&[left.as_vec3(), right.as_vec3()], 2.0 * OVERLAP), ..volume }
    }

    /// The volume of a wall whose visible face is turned away from the light. It starts just short of that face, or the
    /// bias would leave a line of light along the face's foot.
    pub fn without_bias(mut self) -> Self {
        /// The volume starts no nearer to the light than this, so that it keeps to its directions.
        const MIN_DISTANCE: f32 = 8.0 * OVERLAP;
        let distance_to_face = -self.planes[0].w - BIAS;
        self.planes[0].w = -(distance_to_face - 2.0 * OVERLAP).max(MIN_DISTANCE);
        self
    }

    /// The space behind a convex polygon of three or four corners.
    pub fn behind_polygon<const N: usize>(corners: &[DVec3; N]) -> Self {
        let centre = corners.iter().sum::<DVec3>() / N as f64;
        let normal = (corners[0] - centre).cross(corners[1] - centre);
        let mut volume = Self::behind(centre, normal);

        // The overlap moves the volume's apex back from the light, and the further the narrower the volume is.
        let axis = centre.as_vec3().normalize_or_zero();
        let mut least_sine: f32 = 1.0;
        for (index, &corner) in corners.iter().enumerate() {
            let next_corner = corners[(index + 1) % N];
            volume = volume.within(corner, next_corner, centre);
            least_sine = least_sine.min(volume.planes[index + 1].xyz().dot(axis).abs());
        }
        let directions = directions_of(&corners.map(|corner| corner.as_vec3()), OVERLAP / least_sine);
        Self { directions, ..volume }
    }

    /// The part of the volume that is on the same side as `inside` of the plane through the light and two points.
    pub fn within(mut self, a: DVec3, b: DVec3, inside: DVec3) -> Self {
        let normal = a.cross(b).normalize_or_zero();
        let inwards = normal * normal.dot(inside).signum();
        let unused = self.planes[1..].iter_mut().find(|slot| **slot == Self::NO_PLANE);
        *unused.expect("at most four planes go through the light") = inwards.as_vec3().extend(OVERLAP);
        self
    }

    /// How much of its light a point of a prop loses, from 0 to 1. Along an edge that two volumes share, each takes a half.
    pub fn darkness_at(&self, point: Vec3) -> f32 {
        let distance_inside = |plane: &Vec4| point.dot(plane.xyz()) + plane.w;
        let [face, edges @ ..] = &self.planes;
        if distance_inside(face) < 0.0 {
            return 0.0;
        }
        let depth = edges.iter().map(distance_inside).fold(f32::MAX, f32::min);
        (depth * (0.5 / Self::PENUMBRA) + 0.5).clamp(0.0, 1.0)
    }

    #[cfg(test)]
    pub fn contains(&self, point: Vec3) -> bool {
        self.planes.iter().all(|plane| plane.dot(point.extend(1.0)) >= 0.0)
    }
}

/// A cheap stand-in for the angle of a direction: the way round a diamond, from 0 to [`WEDGES`] in a full turn.
///
/// It grows with the angle, by at most a quarter of [`WEDGES`] for each radian. Opposite directions are half a turn apart.
#[inline]
pub fn pseudo_angle(direction: Vec2) -> f32 {
    let cosine_like = direction.x / direction.abs().element_sum();
    let quarters = if direction.y < 0.0 { 3.0 + cosine_like } else { 1.0 - cosine_like };
    quarters * (WEDGES / 4.0)
}

/// A bit for each of 64 wedges round a light, on the plan, that the convex hull of some points may touch when it is grown
/// by a `margin`. The points are measured from the light. Two things that share no bit cannot shadow each other.
#[inline]
pub fn directions_of(points: &[Vec3], margin: f32) -> u64 {
    const HALF_TURN: f32 = WEDGES / 2.0;
    /// A disc reaches `asin(margin / distance)` to each side, which is at most `π/2 * √2 * margin / (|x| + |y|)`.
    const SPREAD: f32 = 2.25 * WEDGES / 4.0;
    /// The part of a wedge that is added on each side, to allow for rounding.
    const SLACK: f32 = 1.0 / 256.0;

    let Some(first_point) = points.first() else { return 0 };
    let first_angle = pseudo_angle(first_point.xy());

    // Each angle is taken within half a turn of the first, so that the range does not wrap round.
    let mut least = first_angle;
    let mut greatest = first_angle;
    for point in points {
        let mut angle = pseudo_angle(point.xy());
        if angle > first_angle + HALF_TURN {
            angle -= WEDGES;
        } else if angle < first_angle - HALF_TURN {
            angle += WEDGES;
        }

        let spread = SPREAD * margin / point.xy().abs().element_sum() + SLACK;
        if !(point.is_finite() && spread.is_finite()) {
            return u64::MAX;
        }
        least = least.min(angle - spread);
        greatest = greatest.max(angle + spread);
    }

    let may_surround_the_light = greatest - least >= HALF_TURN;
    if may_surround_the_light {
        return u64::MAX;
    }

    // A full turn is added to make the angles positive, so that the casts round down.
    let first_wedge = (least + WEDGES) as u32;
    let last_wedge = (greatest + WEDGES) as u32;
    let wedges = u64::MAX >> (u64::BITS - 1 - (last_wedge - first_wedge));
    wedges.rotate_left(first_wedge)
}

#[cfg(test)]
mod tests {
    use super::*;

    /// A point in the cube that reaches `size` from the origin.
    fn random_point(random: &mut fastrand::Rng, size: f32) -> Vec3 {
        (Vec3::new(random.f32(), random.f32(), random.f32()) * 2.0 - 1.0) * size
    }

    /// The bit of the wedge that a point is in.
    fn wedge_of(point: Vec3) -> u64 {
        1_u64.rotate_left(pseudo_angle(point.xy()) as u32)
    }

    #[test]
    fn the_directions_of_a_hull_hold_every_point_within_the_margin() {
        let mut random = fastrand::Rng::with_seed(1);
        let mut narrow_hulls = 0;
        for _ in 0..20_000 {
            let centre = random_point(&mut random, 200.0);
            let size = 300.0 * random.f32().powi(3);
            let margin = 100.0 * random.f32().powi(4);
            let corners = [(); 3].map(|()| (centre + random_point(&mut random, size)).round());

            let directions = directions_of(&corners, margin);
            if directions.count_ones() <= 8 {
                narrow_hulls += 1;
            }
            for _ in 0..20 {
                let on_edge = corners[0].lerp(corners[1], random.f32().powi(2));
                let in_hull = corners[2].lerp(on_edge, random.f32().sqrt());
                let point = in_hull + Vec2::from_angle(random.f32() * 7.0).extend(0.0) * margin;
                assert_ne!(directions & wedge_of(point), 0, "{point} near {corners:?}, margin {margin}");
            }
        }
        assert!(narrow_hulls > 5000, "only {narrow_hulls} masks are narrow");
    }

    #[test]
    fn what_surrounds_the_light_or_is_not_finite_is_in_every_direction() {
        assert_eq!(directions_of(&[Vec3::X, Vec3::NEG_X], 0.0), u64::MAX);
        assert_eq!(directions_of(&[Vec3::Z], 0.0), u64::MAX);
        assert_eq!(directions_of(&[Vec3::X], 1.0), u64::MAX);
        assert_eq!(directions_of(&[Vec3::X], f32::NAN), u64::MAX);
        assert_eq!(directions_of(&[Vec3::X, Vec3::NAN], 0.0), u64::MAX);
        assert_eq!(directions_of(&[Vec3::X, Vec3::INFINITY], 0.0), u64::MAX);
    }

    #[test]
    fn a_volume_keeps_to_its_directions() {
        let mut random = fastrand::Rng::with_seed(2);
        let mut points_in_shadow = 0;
        for _ in 0..20_000 {
            let [a, b, c] = [(); 3].map(|()| random_point(&mut random, 100.0));
            let wall = ShadowVolume::behind_wall(a.with_z(0.0).into(), b.with_z(0.0).into());
            let triangle = ShadowVolume::behind_polygon(&[a, b, c].map(DVec3::from));

            let point = a * (1.0 + random.f32()) + random_point(&mut random, 2.0 * OVERLAP);
            for volume in [wall, wall.without_bias(), triangle] {
                if volume.contains(point) {
                    points_in_shadow += 1;
                    assert_ne!(volume.directions & wedge_of(point), 0, "{point} in {volume:?}");
                }
            }
        }
        assert!(points_in_shadow > 10_000, "only {points_in_shadow} points are in shadow");
    }
}
