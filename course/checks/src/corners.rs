//! Keeps the rays of a case away from the corners of portals.
//!
//! A ray that clips a corner meets two walls at almost the same depth, so rounding decides what a walk does there. A
//! walk that does not guard against it even goes back and forth between them for ever. Only a few seeds would have
//! such a ray, and a mark must not depend on the seed.

use answers::week02::view;
use answers::week03::column_ray;
use given::{Camera, Sector, View};

/// A ray that passes a corner by more than this, in units, meets its two walls well apart.
const CLEARANCE: f32 = 0.02;
/// The turn between one attempt and the next, in radians.
const SMALL_TURN: f32 = 0.001;
const ATTEMPTS: usize = 100;

/// Whether the line of column `x` passes very near to an end of a portal.
pub fn grazes_a_corner(sectors: &[Sector], view: &View, x: usize) -> bool {
    let direction = column_ray(view, x).normalised();
    // Each portal is listed from both sides, so the left ends are all the ends.
    let mut portals = sectors.iter().flat_map(|sector| &sector.walls).filter(|wall| wall.next.is_some());
    portals.any(|portal| direction.cross(portal.left - view.eye.xy()).abs() < CLEARANCE)
}

/// The camera, turned a little so that no column of a screen this wide grazes a corner. `None` if the eye is so near
/// to a corner that one always does.
pub fn clear_of_corners(sectors: &[Sector], mut camera: Camera, width: usize) -> Option<Camera> {
    for _ in 0..ATTEMPTS {
        let level_view = view(&Camera { pitch: 0.0, ..camera }, width, width);
        if !(0..width).any(|x| grazes_a_corner(sectors, &level_view, x)) {
            return Some(camera);
        }
        camera.yaw += SMALL_TURN;
    }
    None
}
