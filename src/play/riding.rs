//! Riding: moving props, sprites, lights and bodies with whatever they are attached to.

use glam::{DVec2, Vec3};

use crate::map::{MapSector, Thing};
use crate::math::{Angle, Point};
use crate::scene::animation::ObjectPlacement;
use crate::scene::attachment::{Attachment, CarryingPlane, CarryingPolyobject, CarryingProp};
use crate::scene::{Prop, PropId, Scene};

/// What has happened to a rider since it was attached.
pub struct Ride {
    /// Where it is now on the plan.
    pub place: DVec2,
    /// How far it has gone up.
    pub rise: f32,
    pub turn: Angle,
}

/// The same attachment, with its carriers where they are now. A carrier that has gone from the scene is dropped.
pub fn renewed(scene: &Scene, attachment: Attachment) -> Attachment {
    let map = &scene.map;
    let place = attachment.place;
    Attachment {
        place,
        plane: attachment.plane.and_then(|plane| CarryingPlane::at(map, plane.sector, plane.part, place)),
        polyobject: attachment
            .polyobject
            .and_then(|polyobject| CarryingPolyobject::at_present(map, polyobject.index)),
        prop: attachment.prop.and_then(|prop| carrying_prop(scene, prop.id)),
    }
}

/// Moves a rider that was at `place` as far as its carriers have moved.
pub fn carry(scene: &Scene, attachment: Attachment, place: DVec2) -> Ride {
    let present = renewed(scene, attachment);
    let mut ride = Ride { place, rise: 0.0, turn: Angle::ZERO };

    if let (Some(before), Some(now)) = (attachment.plane, present.plane) {
        ride.rise += now.height - before.height;
    }
    if let (Some(before), Some(now)) = (attachment.polyobject, present.polyobject)
        && now != before
    {
        let polyobject = &scene.map.polyobjects[now.index];
        ride.place = polyobject.place_of(polyobject.to_rest_position(ride.place, before.pose));
        ride.turn = ride.turn + (now.pose.turn - before.pose.turn);
    }
    if let (Some(before), Some(now)) = (attachment.prop, present.prop)
        && now != before
    {
        let degrees = now.yaw - before.yaw;
        let rotation = DVec2::from_angle(f64::from(degrees).to_radians());
        let from_origin = ride.place - before.position.truncate().as_dvec2();
        ride.place = rotation.rotate(from_origin) + now.position.truncate().as_dvec2();
        ride.rise += now.position.z - before.position.z;
        ride.turn = ride.turn + Angle::from_degrees(degrees);
    }
    ride
}

/// [`carry`], for a prop or a light.
pub fn carry_object(scene: &Scene, attachment: Attachment, placement: ObjectPlacement) -> ObjectPlacement {
    let ride = carry(scene, attachment, placement.position.truncate().as_dvec2());
    ObjectPlacement {
        position: ride.place.as_vec2().extend(placement.position.z + ride.rise),
        yaw: placement.yaw + ride.turn.to_degrees(),
    }
}

/// A prop as a carrier, where it is now. `None` if it has been hidden or removed.
pub fn carrying_prop(scene: &Scene, id: PropId) -> Option<CarryingProp> {
    let prop = scene.instance(id).filter(|instance| instance.is_shown)?.prop;
    Some(CarryingProp { id, position: prop.position.into(), yaw: Angle::from_degrees(prop.yaw).to_degrees() })
}

/// The index of the polyobject that a sector is part of, if any.
pub fn polyobject_of(sector: &MapSector) -> Option<usize> {
    sector.polyobject.map(usize::from)
}

/// Moves each prop that [rides](Prop::rides).
pub fn carry_props(scene: &mut Scene) {
    // Moving a prop attaches it anew, and any that it holds. So each prop is looked up afresh.
    let mut next_index = 0;
    while let Some(index) = scene.script.riding_props.first_from(next_index) {
        next_index = index + 1;
        let Some(&attachment) = scene.script.riding_props.get(index) else { continue };
        if renewed(scene, attachment) == attachment {
            continue;
        }
        let prop = scene.props[index].prop;
        let before = ObjectPlacement { position: Vec3::from(prop.position), yaw: prop.yaw };
        let after = carry_object(scene, attachment, before);
        if after != before {
            let moved = Prop { position: after.position.into(), yaw: after.yaw % 360.0, ..prop };
            scene.set_prop(scene.prop_id(index), moved);
        }
    }
}

/// Moves each sprite that stands in a polyobject. A sprite's height is counted from its floor, so it rises by itself.
pub fn carry_sprites(scene: &mut Scene) {
    let mut next_index = 0;
    while let Some(index) = scene.script.riding_sprites.first_from(next_index) {
        next_index = index + 1;
        let Some(&attachment) = scene.script.riding_sprites.get(index) else { continue };
        let position = Point::nearest(carry(scene, attachment, attachment.place.to_dvec2()).place);
        let thing = scene.map.things[index];
        if position != thing.position {
            scene.map.set_thing(index, Thing { position, has_moved: true, ..thing });
        }
    }
}
