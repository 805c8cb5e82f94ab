//! Which parts of a wall are drawn, given the sectors on its two sides. These are Doom's rules, from `R_StoreWallRange`.

use glam::Vec3;

use super::SectorPair;
use crate::map::{FlatTexture, Map, Plane, Sector, TextureId, WallId};
use crate::math::to_f32;
use crate::palette::Rgb;

/// All that is needed to draw a floor or a ceiling. Equal visplanes are drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visplane {
    pub plane: Plane,
    pub texture: TextureId,
    /// The sector's light level, rounded down to a multiple of 16.
    pub light: u8,
    pub tint: Rgb,
    pub placement: Placement,
}

/// What places a flat's texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Placement {
    Grid,
    Polyobject(u16),
    Style(u16),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallPart {
    /// The wall above a door, which stays still while the door moves. Also the wall above and below a picture on it.
    Lintel,
    Upper,
    Middle,
    Lower,
}

impl WallPart {
    pub fn name(self) -> &'static str {
        ["lintel", "upper wall", "wall", "lower wall"][self as usize]
    }
}

/// What some rows of a column show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    Flat(Visplane),
    Wall(WallPart, TextureId),
    /// The sky with this number.
    Sky(u8),
    /// Nothing covers these rows. Doom would leave the last frame showing, and we draw the background.
    Gap,
}

impl Fill {
    /// What shows on a floor or a ceiling, in the light of a sector.
    #[inline(always)]
    pub fn of_flat(
        map: &Map,
        flat: FlatTexture,
        plane: Plane,
        &Sector { light, tint, sky, .. }: &Sector,
    ) -> Self {
        let (texture, light, placement) = match flat {
            FlatTexture::Flat(texture) => (texture, light, Placement::Grid),
            FlatTexture::Carried(texture, polyobject) => (texture, light, Placement::Polyobject(polyobject)),
            FlatTexture::Styled(texture, style) => {
                (texture, map.flat_styles[usize::from(style)].light.get(map, light), Placement::Style(style))
            }
            FlatTexture::Sky => return Self::Sky(sky),
        };
        Self::Flat(Visplane { plane, texture, light: light / 16 * 16, tint, placement })
    }
}

/// An end of a column's window.
#[derive(Clone, Copy)]
pub enum End {
    Top,
    Bottom,
}

/// A surface that covers a column's window from one end to the row at which the wall meets the plane `edge`.
#[derive(Clone, Copy)]
pub struct Part {
    pub edge: Plane,
    pub fill: Fill,
}

/// The surfaces that are drawn at one wall. Each is `None` if the wall has no such part.
pub struct WallParts {
    pub ceiling: Option<Part>,
    pub floor: Option<Part>,
    pub lintel: Option<Part>,
    pub upper: Option<Part>,
    pub lower: Option<Part>,
    /// What fills the rest of the window, if nothing can be seen through the wall.
    pub solid: Option<Fill>,
}

/// The plane in which the front ceiling meets a wall. Between two skies there is no upper wall, so that buildings can
/// differ in height.
#[inline(always)]
pub fn front_ceiling(front: &Sector, back: &Sector) -> Plane {
    if [front.ceiling_flat, back.ceiling_flat] == [FlatTexture::Sky; 2] {
        back.ceiling_plane()
    } else {
        front.ceiling_plane()
    }
}

impl WallParts {
    /// The parts in the order that they are cut off a window, each with the end that it is cut from.
    #[inline(always)]
    pub fn all(&self) -> [(End, &Option<Part>); 5] {
        [
            (End::Top, &self.ceiling),
            (End::Bottom, &self.floor),
            (End::Top, &self.lintel),
            (End::Top, &self.upper),
            (End::Bottom, &self.lower),
        ]
    }

    /// Those of them that this wall has.
    pub fn in_order(&self) -> impl Iterator<Item = (End, Part)> {
        self.all().into_iter().filter_map(|(end, part)| Some((end, (*part)?)))
    }

    /// `None` for a portal that shows nothing, because the sectors on its two sides look the same.
    #[inline(always)]
    pub fn new(map: &Map, wall: WallId, sectors: SectorPair, eye: Vec3) -> Option<Self> {
        let side = map.side(wall).expect("a wall with a sector in front has a side");
        let copies = &mut None;
        let (front, behind) = sectors.borrow(map, copies);
        let back = behind.unwrap_or(front);
        let (floor, ceiling) = (front.floor_plane(), front_ceiling(front, back));
        let (back_floor, back_ceiling) = (back.floor_plane(), back.ceiling_plane());
        let is_above = |a, b| map.is_above(a, b, wall.line());
        let is_solid = behind.is_none()
            || !is_above(back_ceiling, floor)
            || !is_above(front.ceiling_plane(), back_floor);
        // If the ceiling behind looks the same as this one, the next wall draws both at once. The same goes for the floor.
        let ends_both = is_solid || (back.light, back.tint, back.sky) != (front.light, front.tint, front.sky);
        let ends_ceiling = ends_both || back_ceiling != ceiling || back.ceiling_flat != front.ceiling_flat;
        let ends_floor = ends_both || back_floor != floor || back.floor_flat != front.floor_flat;
        if !(ends_ceiling || ends_floor || side.middle.is_some()) {
            return None;
        }

        let wall_part = |part, edge, texture: Option<TextureId>| {
            texture.map(|texture| Part { edge, fill: Fill::Wall(part, texture) })
        };
        let upper =
            wall_part(WallPart::Upper, back_ceiling, side.upper.filter(|_| is_above(ceiling, back_ceiling)));
        let lower =
            wall_part(WallPart::Lower, back_floor, side.lower.filter(|_| is_above(back_floor, floor)));
        let lintel = side.lintel.filter(|_| upper.is_some() || behind.is_none());
        let of_lintel =
            |height| wall_part(WallPart::Lintel, Plane::level(height), lintel.map(|own| own.texture));
        let lower = lower.or(lintel.and_then(|own| of_lintel(own.sill?)));
        let lintel =
            lintel.and_then(|own| of_lintel(own.foot.max(upper.map_or(own.foot, |upper| upper.edge.height))));

        // A ceiling below the eye is back-face culled. If it is level, its edge is still needed, as the top of the wall.
        // A slope can face away in the middle of a room, and a gap there would be a crack.
        let at_eye = |plane: Plane| {
            if plane.is_level() {
                to_f32(plane.height)
            } else {
                map.height_at(plane, eye.truncate().as_dvec2()) as f32
            }
        };
        let ceiling_shows = at_eye(front.ceiling_plane()) > eye.z || front.ceiling_flat == FlatTexture::Sky;
        let floor_shows = at_eye(floor) < eye.z;
        let has_ceiling =
            if ceiling_shows { ends_ceiling } else { (is_solid || upper.is_some()) && ceiling.is_level() };
        let has_floor =
            if floor_shows { ends_floor } else { (is_solid || lower.is_some()) && floor.is_level() };
        let fill = |shows: bool, flat, plane| {
            if shows { Fill::of_flat(map, flat, plane, front) } else { Fill::Gap }
        };
        Some(Self {
            ceiling: has_ceiling.then(|| Part {
                edge: ceiling,
                fill: fill(ceiling_shows, front.ceiling_flat, front.ceiling_plane()),
            }),
            floor: has_floor.then(|| Part { edge: floor, fill: fill(floor_shows, front.floor_flat, floor) }),
            lintel,
            upper,
            lower,
            solid: is_solid.then(|| {
                // Where a moving room extends outside the fixed map, its lower texture covers the whole wall.
                let texture = side.middle.or(side.lower.filter(|_| map.is_moving(wall.line())));
                texture
                    .filter(|_| behind.is_none())
                    .map_or(Fill::Gap, |texture| Fill::Wall(WallPart::Middle, texture))
            }),
        })
    }
}
