//! Moving platforms: the polyobjects and props that carry a body which stands on them.

use glam::{Vec2, Vec3};

use super::collision::Opening;
use crate::map::{FlatTexture, Map, Pose, Sector};
use crate::math::{Angle, Fixed, Point};
use crate::scene::{Prop, PropId, Scene, Target};

/// Something that can move under a body, and where it was when the body last moved with it.
#[derive(Clone, Copy, Debug, PartialEq)]
pub enum Platform {
    Polyobject(usize, Pose),
    Prop { id: PropId, position: Vec3, yaw: f32 },
}

impl Platform {
    /// What a body stands on, if that can move.
    pub fn under(scene: &Scene, opening: Opening, feet: Fixed) -> Option<Self> {
        if let Some(Target::Prop(id)) = opening.floor_face.owner {
            return Self::of_prop(scene, id);
        }
        let map = scene.map.as_ref()?;
        let sector = Some(&map.sectors[opening.sector?]).filter(|sector| feet <= sector.floor)?;
        carrier(map, sector).map(|(index, pose)| Self::Polyobject(index, pose))
    }

    fn of_prop(scene: &Scene, id: PropId) -> Option<Self> {
        let Prop { position, yaw, .. } = scene.placed(id).filter(|placed| placed.is_shown)?.prop;
        Some(Self::Prop { id, position: position.into(), yaw: Angle::from_degrees(yaw).to_degrees() })
    }

    /// If it has moved: its new state, where it has carried a point, and how far it has turned.
    pub fn carry(self, scene: &Scene, place: Point) -> Option<(Self, Point, Angle)> {
        match self {
            Self::Polyobject(index, before) => {
                let polyobject =
                    scene.map.as_ref()?.polyobjects.get(index).filter(|own| own.pose != before)?;
                let carried = polyobject.place_of(polyobject.to_rest_position(place.to_dvec2(), before));
                Some((
                    Self::Polyobject(index, polyobject.pose),
                    Point::nearest(carried),
                    polyobject.pose.turn - before.turn,
                ))
            }
            Self::Prop { id, position: from, yaw: old_yaw } => {
                let now = Self::of_prop(scene, id).filter(|&now| now != self)?;
                let Self::Prop { position, yaw, .. } = now else { return None };
                let turn = Vec2::from_angle((yaw - old_yaw).to_radians());
                let carried = turn.rotate(place.to_vec2() - from.truncate()) + position.truncate();
                Some((now, Point::nearest(carried), Angle::from_degrees(yaw - old_yaw)))
            }
        }
    }
}

/// The index and the pose of the polyobject that a sector's floor moves with, if any.
pub fn carrier(map: &Map, sector: &Sector) -> Option<(usize, Pose)> {
    let FlatTexture::Carried(_, index) = sector.floor_flat else { return None };
    Some((index.into(), map.polyobjects[usize::from(index)].pose))
}
