//! Which parts of a wall are drawn, given the sectors on its two sides. These are Doom's rules, from `R_StoreWallRange`.
//!
//! The diagram in `plain.rs` shows the parts: the ceiling and the floor in front of the wall, its upper and its lower
//! part, and the opening between those.

use glam::Vec3;

use super::features::horizon_line;
use crate::light::Tint;
use crate::map::{
    Backdrop, FlatTexture, Map, MapSector, MiddleFit, NO_LAYERS, Plane, SectorFog, Side, TextureIndex,
    WallNumber,
};
use crate::math::to_f32;
use crate::portal::SectorPair;

/// What some rows of a column show.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Fill {
    /// A floor or a ceiling.
    Flat(Visplane),
    Wall(WallPart, TextureIndex),
    /// The sky with this number, through the fog of the sector under it.
    Sky(u8, SectorFog),
    /// Nothing covers these rows. Doom would leave the last frame showing, and we draw the background.
    Gap,
}

/// All that is needed to draw a floor or a ceiling. Equal visplanes are drawn together.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct Visplane {
    pub plane: Plane,
    pub texture: TextureIndex,
    /// The sector's light level. In most maps it is rounded down to a multiple of 16.
    pub light: u8,
    /// The colour of the sector's light.
    pub tint: Tint,
    pub fog: SectorFog,
    pub placement: FlatPlacement,
}

/// What places a flat's texture.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatPlacement {
    /// The texture lies on the map's grid, as in Doom.
    Grid,
    /// The texture moves with the polyobject of this number.
    Polyobject(u16),
    /// The texture is moved, turned or scaled by the flat style of this number.
    Style(u16),
}

/// Which of a wall's textures a piece shows.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum WallPart {
    /// The wall above a door, which stays still while the door moves. Also the wall above and below a picture on it.
    Lintel,
    Upper,
    Middle,
    Lower,
}

impl WallPart {
    /// What the X-ray calls the part.
    pub fn name(self) -> &'static str {
        match self {
            Self::Lintel => "lintel",
            Self::Upper => "upper wall",
            Self::Middle => "wall",
            Self::Lower => "lower wall",
        }
    }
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

impl WallParts {
    pub const NONE: Self =
        Self { ceiling: None, floor: None, lintel: None, upper: None, lower: None, solid: None };

    /// `None` for a portal that shows nothing, because the sectors on its two sides look the same.
    #[inline(always)]
    pub fn new(map: &Map, wall: WallNumber, sectors: SectorPair, eye: Vec3) -> Option<Self> {
        let side = map.side(wall).expect("a wall with a sector in front has a side");
        let is_portal = sectors.back.is_some();
        let mut copies = None;
        let (front, back) = sectors.borrow(map, &mut copies);
        let back = back.unwrap_or(front);
        if side.is_horizon() {
            return Some(horizon_line::parts(map, front, eye));
        }

        // These are the four lines of the diagram.
        let ceiling = front_ceiling(front, back);
        let back_ceiling = back.ceiling_plane();
        let back_floor = back.floor_plane();
        let floor = front.floor_plane();
        let is_above = |high, low| map.is_above(high, low, wall.line());
        let is_solid =
            !is_portal || !is_above(back_ceiling, floor) || !is_above(front.ceiling_plane(), back_floor);

        // If the ceiling behind looks the same as this one, the next wall draws both at once. The same goes for the floor.
        let sky_changes = back.sky != front.sky || back.floor_sky != front.floor_sky;
        let clips_middle = side.middle.is_some() && side.middle_fit != MiddleFit::Unclipped;
        let ends_both = is_solid || clips_middle || back.light != front.light || sky_changes;
        let colour_changes = back.tint != front.tint || back.fog != front.fog || back.layers != front.layers;
        // A sky that ended here would hide all that is taller behind it.
        let ends_ceiling = ends_both
            || (colour_changes && front.ceiling_flat != FlatTexture::Sky)
            || back_ceiling != ceiling
            || back.ceiling_flat != front.ceiling_flat
            || back.ceiling_polyobject() != front.ceiling_polyobject();
        let ends_floor = ends_both
            || colour_changes
            || back_floor != floor
            || back.floor_flat != front.floor_flat
            || back.polyobject != front.polyobject;
        if !ends_ceiling && !ends_floor && side.middle.is_none() {
            return None;
        }
        let mut parts = Self::NONE;

        // The wall itself shows where the ceiling steps down, where the floor steps up, and where it is solid.
        if let Some(texture) = side.upper
            && is_above(ceiling, back_ceiling)
        {
            parts.upper = Some(Part { edge: back_ceiling, fill: Fill::Wall(WallPart::Upper, texture) });
        }
        if let Some(texture) = side.lower
            && is_above(back_floor, floor)
        {
            parts.lower = Some(Part { edge: back_floor, fill: Fill::Wall(WallPart::Lower, texture) });
        }
        if is_solid {
            // A shut door is a portal, which its upper and lower parts have already covered.
            parts.solid = Some(if is_portal { Fill::Gap } else { middle_fill(map, wall, side, front) });
        }
        if parts.upper.is_some() || !is_portal {
            parts.add_lintel(side);
        }

        // The ceiling shows only from below. From above, a level one leaves a gap down to the top of the wall.
        if height_at_eye(map, front.ceiling_plane(), eye) > eye.z || front.ceiling_flat == FlatTexture::Sky {
            if ends_ceiling {
                let fill = Fill::of_ceiling(map, front, front.ceiling_plane());
                parts.ceiling = Some(Part { edge: ceiling, fill });
            }
        } else if (is_solid || parts.upper.is_some()) && ceiling.is_level() {
            parts.ceiling = Some(Part { edge: ceiling, fill: Fill::Gap });
        }

        // The floor shows only from above. A slope can face away in the middle of a sector, and there a gap would be a crack.
        if height_at_eye(map, floor, eye) < eye.z {
            if ends_floor {
                parts.floor = Some(Part { edge: floor, fill: Fill::of_floor(map, front, floor) });
            }
        } else if (is_solid || parts.lower.is_some()) && floor.is_level() {
            parts.floor = Some(Part { edge: floor, fill: Fill::Gap });
        }
        Some(parts)
    }

    /// Gives the top of the wall a texture of its own, if the side has a lintel, and likewise the bottom if it has a sill.
    #[inline(always)]
    fn add_lintel(&mut self, side: &Side) {
        let Some(lintel) = side.lintel else { return };
        let fill = Fill::Wall(WallPart::Lintel, lintel.texture);
        let foot = match self.upper {
            Some(upper) => lintel.foot.max(upper.edge.height),
            None => lintel.foot,
        };
        self.lintel = Some(Part { edge: Plane::level(foot), fill });
        if let Some(sill) = lintel.sill
            && self.lower.is_none()
        {
            self.lower = Some(Part { edge: Plane::level(sill), fill });
        }
    }
}

/// The plane in which the front ceiling meets a wall. Between two skies there is no upper wall, so that buildings can
/// differ in height.
#[inline(always)]
pub fn front_ceiling(front: &MapSector, back: &MapSector) -> Plane {
    if front.ceiling_flat == FlatTexture::Sky && back.ceiling_flat == FlatTexture::Sky {
        back.ceiling_plane()
    } else {
        front.ceiling_plane()
    }
}

/// The height of a plane straight above or below the eye.
#[inline(always)]
fn height_at_eye(map: &Map, plane: Plane, eye: Vec3) -> f32 {
    if plane.is_level() {
        to_f32(plane.height)
    } else {
        map.height_at(plane, eye.truncate().as_dvec2()) as f32
    }
}

/// What shows on a wall that has no sector behind it.
#[inline(always)]
fn middle_fill(map: &Map, wall: WallNumber, side: &Side, front: &MapSector) -> Fill {
    if let Some(Backdrop::Sky(number)) = side.backdrop {
        return Fill::Sky(number, front.fog);
    }
    match (side.middle, side.lower) {
        (Some(middle), _) => Fill::Wall(WallPart::Middle, middle),
        // Where a moving sector extends outside the fixed map, its lower texture covers the whole wall.
        (None, Some(lower)) if map.is_moving(wall.line()) => Fill::Wall(WallPart::Middle, lower),
        _ => Fill::Gap,
    }
}

impl Fill {
    /// What shows on a sector's floor, which lies in `plane`.
    #[inline(always)]
    pub fn of_floor(map: &Map, sector: &MapSector, plane: Plane) -> Self {
        if let (FlatTexture::Sky, Some(number)) = (sector.floor_flat, sector.floor_sky) {
            return Self::Sky(number, sector.fog);
        }
        if sector.layers != NO_LAYERS {
            let lit = map.lit_on_flat(sector, plane, true);
            return Self::of_flat(map, &lit, sector.floor_flat, plane, sector.polyobject);
        }
        Self::of_flat(map, sector, sector.floor_flat, plane, sector.polyobject)
    }

    /// What shows on a sector's ceiling, which lies in `plane`.
    #[inline(always)]
    pub fn of_ceiling(map: &Map, sector: &MapSector, plane: Plane) -> Self {
        if sector.layers != NO_LAYERS {
            let lit = map.lit_on_flat(sector, plane, false);
            return Self::of_flat(map, &lit, sector.ceiling_flat, plane, sector.ceiling_polyobject());
        }
        Self::of_flat(map, sector, sector.ceiling_flat, plane, sector.ceiling_polyobject())
    }

    #[inline(always)]
    fn of_flat(
        map: &Map,
        sector: &MapSector,
        flat: FlatTexture,
        plane: Plane,
        polyobject: Option<u16>,
    ) -> Self {
        let mut light = sector.light;
        let (texture, placement) = match flat {
            FlatTexture::Sky => return Self::Sky(sector.sky, sector.fog),
            FlatTexture::Flat(texture) => {
                (texture, polyobject.map_or(FlatPlacement::Grid, FlatPlacement::Polyobject))
            }
            FlatTexture::Styled(texture, style) => {
                light = map.flat_styles[usize::from(style)].light.get(map, light);
                (texture, FlatPlacement::Style(style))
            }
        };
        Self::Flat(Visplane {
            plane,
            texture,
            light: if map.has_fine_light { light } else { light / 16 * 16 },
            tint: sector.tint,
            fog: sector.fog,
            placement,
        })
    }
}
