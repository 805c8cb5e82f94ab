//! Placing a `[[copy]]`: every key of a part that is a place, a height or a direction is turned and moved, and every
//! name gets the copy's name before it.

use std::collections::HashSet;

use glam::{DVec2, DVec3};
use toml::Spanned;

use super::format::{
    CopyTable, Height, Name, NameList, Number, Outline, OutlineCorner, PositionKey, RoomTable, SceneFile,
};
use super::shapes::corner_at;
use super::source::SceneText;
use crate::load::Error;
use crate::math::Point;

/// A turn about the part's origin, and then a move.
struct CopyPlacement<'a> {
    source: &'a SceneText<'a>,
    yaw: f32,
    /// The cosine and the sine of the yaw.
    rotation: DVec2,
    offset: DVec3,
}

pub fn place(source: &SceneText, copy: &CopyTable, part: &mut SceneFile) -> Result<(), Error> {
    let yaw = copy.yaw.0 % 360.0;
    let mut rotation = DVec2::from_angle(f64::from(yaw).to_radians());
    // Quarter turns are exact.
    if yaw % 90.0 == 0.0 {
        rotation = rotation.round();
    }
    let &PositionKey { x, y, z } = copy.at.get_ref();
    let offset = DVec3::new(x.into(), y.into(), z.unwrap_or(0.0).into());

    let placement = CopyPlacement { source, yaw, rotation, offset };
    placement.move_map(part)?;
    placement.move_objects(part);
    if let Some(name) = &copy.name {
        prefix_names(source, name, part)?;
    }
    Ok(())
}

impl CopyPlacement<'_> {
    fn move_map(&self, part: &mut SceneFile) -> Result<(), Error> {
        for room in &mut part.room {
            self.move_room(room)?;
        }
        for pillar in &mut part.pillar {
            self.move_outline(&mut pillar.outline)?;
            self.move_motion(&mut pillar.pivot, &mut pillar.slide)?;
        }
        for slab in &mut part.slab {
            self.move_outline(&mut slab.outline)?;
            self.move_planes([Some(&mut slab.top), slab.bottom.as_mut()]);
        }
        for wall in &mut part.wall {
            self.move_outline(&mut wall.path)?;
            self.raise(&mut wall.bottom);
            self.raise(&mut wall.top);
        }
        for mirror in &mut part.mirror {
            self.move_outline(&mut mirror.path)?;
            self.raise(&mut mirror.bottom);
            self.raise(&mut mirror.top);
        }
        for portal in &mut part.portal {
            self.move_outline(&mut portal.a)?;
            self.move_outline(&mut portal.b)?;
        }
        for horizon in &mut part.horizon {
            self.move_outline(&mut horizon.path)?;
        }
        for fence in &mut part.fence {
            self.move_outline(&mut fence.path)?;
            self.raise(&mut fence.bottom);
        }
        Ok(())
    }

    fn move_objects(&self, part: &mut SceneFile) {
        for sprite in &mut part.sprite {
            self.move_position(&mut sprite.at);
            sprite.yaw.0 += self.yaw;
        }
        for prop in &mut part.prop {
            self.move_position(&mut prop.at);
            for waypoint in &mut prop.path {
                self.move_position(waypoint);
            }
            // A prop that steers is turned by its path.
            if !prop.steer {
                prop.yaw.0 += self.yaw;
            }
        }
        for light in &mut part.light {
            self.move_position(&mut light.at);
            for waypoint in &mut light.path {
                self.move_position(waypoint);
            }
        }
        for entity in &mut part.entity {
            self.move_position(&mut entity.at);
            entity.yaw.0 += self.yaw;
        }
    }

    fn move_room(&self, room: &mut RoomTable) -> Result<(), Error> {
        self.move_outline(&mut room.outline)?;
        self.move_motion(&mut room.pivot, &mut room.slide)?;
        self.move_planes([room.floor.as_mut(), room.ceiling.as_mut()]);
        self.raise(&mut room.lift);
        room.copy_rise += self.offset.z;
        self.move_texture(&mut room.floor_offset, &mut room.floor_turn)?;
        self.move_texture(&mut room.ceiling_offset, &mut room.ceiling_turn)?;

        if let Some(stairs) = &mut room.stairs {
            let towards = &mut stairs.get_mut().towards;
            towards.0 = self.rotation.rotate(towards.0);
        }
        if let Some(destination) = &mut room.teleport {
            self.move_position(destination);
        }
        if let Some(yaw) = &mut room.teleport_yaw {
            yaw.get_mut().0 += self.yaw;
        }
        // A portal leads to another room of the part, so its offset is only turned.
        for key in [&mut room.floor_portal, &mut room.ceiling_portal].into_iter().flatten() {
            let offset = key.get_mut();
            let turned = self.rotation.rotate(DVec2::new(offset.x.into(), offset.y.into()));
            [offset.x, offset.y] = turned.as_vec2().into();
        }
        Ok(())
    }

    fn moved(&self, point: DVec2) -> DVec2 {
        self.rotation.rotate(point) + self.offset.truncate()
    }

    fn move_corner(&self, corner: &mut Spanned<OutlineCorner>) -> Result<(), Error> {
        *corner = corner_at(self.source, corner, self.moved(corner.get_ref().0.to_dvec2()))?;
        Ok(())
    }

    fn move_outline(&self, outline: &mut Outline) -> Result<(), Error> {
        outline.get_mut().iter_mut().try_for_each(|corner| self.move_corner(corner))
    }

    fn move_position(&self, key: &mut Spanned<PositionKey>) {
        let position = key.get_mut();
        let place = self.moved(DVec2::new(position.x.into(), position.y.into()));
        [position.x, position.y] = place.as_vec2().into();
        position.z = position.z.map(|z| z + self.offset.z as f32);
    }

    fn move_motion(
        &self,
        pivot: &mut Option<Spanned<OutlineCorner>>,
        slide: &mut Option<Spanned<OutlineCorner>>,
    ) -> Result<(), Error> {
        if let Some(pivot) = pivot {
            self.move_corner(pivot)?;
        }
        if let Some(slide) = slide {
            *slide = corner_at(self.source, slide, self.rotation.rotate(slide.get_ref().0.to_dvec2()))?;
        }
        Ok(())
    }

    fn move_planes(&self, keys: [Option<&mut Spanned<Height>>; 2]) {
        for key in keys.into_iter().flatten() {
            let plane = key.get_mut();
            plane.point = self.moved(plane.point.truncate()).extend(plane.point.z + self.offset.z);
            plane.gradient = self.rotation.rotate(plane.gradient);
        }
    }

    fn raise(&self, height: &mut Option<Spanned<Number>>) {
        if let Some(height) = height {
            height.get_mut().0 += self.offset.z as f32;
        }
    }

    /// A flat's texture goes with the copy if the room has placed it. Any other stays on the scene's grid, so that it
    /// has no seam at the copy's edge.
    fn move_texture(
        &self,
        offset: &mut Option<Spanned<OutlineCorner>>,
        turn: &mut Option<Spanned<Number>>,
    ) -> Result<(), Error> {
        let Some(span) = offset.as_ref().map(Spanned::span).or(turn.as_ref().map(Spanned::span)) else {
            return Ok(());
        };
        let origin = OutlineCorner(Point::default());
        self.move_corner(offset.get_or_insert(Spanned::new(span.clone(), origin)))?;
        turn.get_or_insert(Spanned::new(span, Number(0.0))).get_mut().0 += self.yaw;
        Ok(())
    }
}

/// Turns a name such as `gate` into `east.gate`, for the copy whose name is `east`.
fn prefix_names(source: &SceneText, copy_name: &Name, part: &mut SceneFile) -> Result<(), Error> {
    /// The name is repeated for each object, so a long one would take far more memory than the text does.
    const MAX_NAME_BYTES: usize = 64;

    if copy_name.get_ref().len() > MAX_NAME_BYTES {
        return source.reject(copy_name, format!("this name is past the limit of {MAX_NAME_BYTES} bytes"));
    }
    let prefixed = |name: &String| format!("{}.{name}", copy_name.get_ref());

    // A switch may also open something outside the part, whose name stays as it is.
    let inner_names: HashSet<String> =
        part.closed().iter().filter_map(|closed| Some(closed.name.as_ref()?.get_ref().clone())).collect();
    for opens in part.wall.iter_mut().filter_map(|wall| wall.opens.as_mut()) {
        let renamed = |name: &String| if inner_names.contains(name) { prefixed(name) } else { name.clone() };
        *opens.get_mut() = NameList::Many(opens.get_ref().all().iter().map(renamed).collect());
    }

    let mut names: Vec<&mut Option<Name>> = Vec::new();
    names.extend(part.room.iter_mut().map(|table| &mut table.name));
    names.extend(part.pillar.iter_mut().map(|table| &mut table.name));
    names.extend(part.slab.iter_mut().map(|table| &mut table.name));
    names.extend(part.wall.iter_mut().map(|table| &mut table.name));
    names.extend(part.mirror.iter_mut().map(|table| &mut table.name));
    names.extend(part.portal.iter_mut().map(|table| &mut table.name));
    names.extend(part.horizon.iter_mut().map(|table| &mut table.name));
    names.extend(part.fence.iter_mut().map(|table| &mut table.name));
    names.extend(part.sprite.iter_mut().map(|table| &mut table.name));
    names.extend(part.prop.iter_mut().map(|table| &mut table.name));
    names.extend(part.light.iter_mut().map(|table| &mut table.name));
    names.extend(part.entity.iter_mut().map(|table| &mut table.name));
    for name in names.into_iter().flatten() {
        *name.get_mut() = prefixed(name.get_ref());
    }
    Ok(())
}
