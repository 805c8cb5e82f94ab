//! Horizon lines: walls that are not drawn, so that the floor and the ceiling in front of them go on for ever.
//!
//! A plane through the eye is seen edge-on, as one line across the screen. That line is the horizon of every plane that is
//! parallel to it. So a floor that is cut off at such a plane, and not at the foot of the wall, reaches its horizon.
//!
//! The flats are first cut at the wall as usual, and their far parts then take the places of the upper and the lower wall.
//! So if two slopes would meet out there, the ceiling hides only the far part of the floor.

use glam::Vec3;

use crate::map::{FlatTexture, Map, MapSector, Plane};
use crate::math::Fixed;
use crate::sector::parts::{Fill, Part, WallParts};

/// The parts of a horizon line that has a `sector` in front of it.
#[cold]
pub fn parts(map: &Map, sector: &MapSector, eye: Vec3) -> WallParts {
    let eye = eye.as_dvec3();
    let eye_over = |plane: Plane| eye.z - map.height_at(plane, eye.truncate());
    let through_eye = |plane: Plane| {
        let height = Fixed::saturating_from_num(plane.height.to_num::<f64>() + eye_over(plane));
        Plane { height, ..plane }
    };
    let floor = sector.floor_plane();
    let ceiling = sector.ceiling_plane();

    let mut parts = WallParts { solid: Some(Fill::Gap), ..WallParts::NONE };
    if eye_over(floor) > 0.0 {
        let fill = Fill::of_floor(map, sector, floor);
        parts.floor = Some(Part { edge: floor, fill });
        parts.lower = Some(Part { edge: through_eye(floor), fill });
    }
    let ceiling_fill = Fill::of_ceiling(map, sector, ceiling);
    if sector.ceiling_flat == FlatTexture::Sky {
        // The sky takes all the rest, so that it meets a sloped floor too.
        parts.solid = Some(ceiling_fill);
    } else if eye_over(ceiling) < 0.0 {
        parts.ceiling = Some(Part { edge: ceiling, fill: ceiling_fill });
        parts.upper = Some(Part { edge: through_eye(ceiling), fill: ceiling_fill });
    }
    parts
}
