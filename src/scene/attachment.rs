//! Attachments: how props, sprites, lights and bodies ride on what moves under them.
//!
//! An attachment names a rider's **carriers**, and remembers where they were when it was made. However far they have
//! moved since, the rider moves as far. `play/riding.rs` does that.

use glam::Vec3;

use super::ground;
use super::ids::PropId;
use super::mover::SectorPart;
use crate::map::{Map, Pose};
use crate::math::Point;

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Attachment {
    /// Where the rider stood on the plan.
    pub place: Point,
    pub plane: Option<CarryingPlane>,
    pub polyobject: Option<CarryingPolyobject>,
    pub prop: Option<CarryingProp>,
}

/// A floor, or the top of a slab, that takes a rider up and down.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarryingPlane {
    pub sector: usize,
    /// The top of a slab is the ceiling of its sector.
    pub part: SectorPart,
    /// The height that the plane had under the rider.
    pub height: f32,
}

/// A polyobject that slides and turns a rider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarryingPolyobject {
    pub index: usize,
    pub pose: Pose,
}

/// A prop that moves and turns a rider.
#[derive(Clone, Copy, Debug, PartialEq)]
pub struct CarryingProp {
    pub id: PropId,
    pub position: Vec3,
    /// The yaw that the prop had, from 0 to 360 degrees.
    pub yaw: f32,
}

impl Attachment {
    /// Attaches a rider to the ground below a position, and to the polyobject there. `None` if there is neither.
    pub fn to_ground(map: &Map, position: Vec3) -> Option<Self> {
        if !position.is_finite() || map.sectors.is_empty() {
            return None;
        }
        let place = Point::nearest(position.truncate());
        let plane = map.floor_at(place).and_then(|sector| match ground::slab_under(map, sector, position) {
            Some(slab) => CarryingPlane::at(map, map.slabs[slab].sector, SectorPart::Ceiling, place),
            None => CarryingPlane::at(map, sector, SectorPart::Floor, place),
        });
        let polyobject =
            map.polyobject_at(place).and_then(|index| CarryingPolyobject::at_present(map, index));
        if plane.is_none() && polyobject.is_none() {
            return None;
        }
        Some(Self { place, plane, polyobject, prop: None })
    }

    /// Attaches a rider to a polyobject alone.
    pub fn to_polyobject(map: &Map, index: usize, place: Point) -> Self {
        Self { place, polyobject: CarryingPolyobject::at_present(map, index), ..Self::default() }
    }
}

impl CarryingPlane {
    /// A plane with the height that it has now. `None` if the map has no such sector.
    pub fn at(map: &Map, sector: usize, part: SectorPart, place: Point) -> Option<Self> {
        let plane = part.plane(map.sectors.get(sector)?);
        Some(Self { sector, part, height: map.height_at(plane, place.to_dvec2()) as f32 })
    }
}

impl CarryingPolyobject {
    /// A polyobject with the pose that it has now. `None` if the map has no such polyobject.
    pub fn at_present(map: &Map, index: usize) -> Option<Self> {
        Some(Self { index, pose: map.polyobjects.get(index)?.pose })
    }
}
