//! What a map is made of: lines, sides and sectors. Lengths are in map units.

use glam::DVec2;

use super::fog::SectorFog;
use super::light_layers::{LayerStackId, NO_LAYERS};
use super::slope::{LEVEL, Plane, SlopeId};
use super::style::WallStyle;
use crate::light::Tint;
use crate::math::{Fixed, Point};
use crate::palette::Opacity;

/// How far above the floor the walker's eye is.
pub const EYE_HEIGHT: f32 = 41.0;

/// An index into a map's textures.
pub type TextureIndex = u32;

/// What covers a floor or a ceiling.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum FlatTexture {
    Flat(TextureIndex),
    /// A flat with the entry of this number in the map's flat styles.
    Styled(TextureIndex, u16),
    Sky,
}

impl FlatTexture {
    /// `None` for the sky.
    pub fn texture(self) -> Option<TextureIndex> {
        match self {
            Self::Flat(texture) | Self::Styled(texture, _) => Some(texture),
            Self::Sky => None,
        }
    }

    /// The texture of a `source` flat, in the style of this one.
    pub fn with_texture_of(self, source: Self) -> Self {
        match (self, source.texture()) {
            (_, None) => Self::Sky,
            (Self::Styled(_, style), Some(texture)) => Self::Styled(texture, style),
            (_, Some(texture)) => Self::Flat(texture),
        }
    }
}

/// An area of the plan with one floor, one ceiling and one light level.
#[derive(Clone, Copy, Debug)]
pub struct MapSector {
    /// The height of the floor. If the floor slopes, this is its height at the pivot.
    pub floor: Fixed,
    /// The height of the ceiling, in the same way.
    pub ceiling: Fixed,
    pub floor_slope: SlopeId,
    pub ceiling_slope: SlopeId,
    pub floor_flat: FlatTexture,
    pub ceiling_flat: FlatTexture,
    /// The light level, from 0 for darkness to 255.
    pub light: u8,
    /// The colour of the sector's light.
    pub tint: Tint,
    pub fog: SectorFog,
    /// The layers that light parts of the sector in place of its own light.
    pub layers: LayerStackId,
    /// An index into the map's skies.
    pub sky: u8,
    /// The index of the sky in the floor, if that is not the same.
    pub floor_sky: Option<u8>,
    /// The number of the polyobject that the sector is part of, if it moves. Its flats move with it.
    pub polyobject: Option<u16>,
    /// Whether a moving sector takes its ceiling from the fixed sector under it.
    pub inherits_ceiling: bool,
    /// Whether a moving sector or a slab takes its light level, tint and fog from the fixed sector under it.
    pub inherits_light: bool,
}

impl MapSector {
    /// A level sector that inherits nothing. Each pair is for the floor and then the ceiling.
    pub fn new(
        [floor, ceiling]: [Fixed; 2],
        [floor_flat, ceiling_flat]: [FlatTexture; 2],
        light: u8,
    ) -> Self {
        Self {
            floor,
            ceiling,
            floor_slope: LEVEL,
            ceiling_slope: LEVEL,
            floor_flat,
            ceiling_flat,
            light,
            tint: Tint::WHITE,
            fog: SectorFog::SCENE,
            layers: NO_LAYERS,
            sky: 0,
            floor_sky: None,
            polyobject: None,
            inherits_ceiling: false,
            inherits_light: false,
        }
    }

    /// Whether the sector has a tint, or a fog of its own.
    pub fn is_coloured(&self) -> bool {
        self.tint != Tint::WHITE || !matches!(self.fog, SectorFog::SCENE | SectorFog::NONE)
    }

    /// Whether two sectors have the same light and fog at every height.
    pub fn is_lit_like(&self, other: &Self) -> bool {
        self.light == other.light
            && self.tint == other.tint
            && self.fog == other.fog
            && self.layers == other.layers
    }

    /// Lowers the height of an eye so that it stays 4 units under the ceiling, as in Doom.
    pub fn eye_under_ceiling(&self, eye: f32) -> f32 {
        const CLEARANCE: f32 = 4.0;
        let floor = self.floor.to_num::<f32>();
        let ceiling = self.ceiling.to_num::<f32>();

        // In a very low sector the eye stays halfway up. A sector that is shut sets no limit.
        let highest =
            if ceiling > floor { (ceiling - CLEARANCE).max(floor.midpoint(ceiling)) } else { f32::MAX };
        eye.min(highest)
    }

    /// The polyobject that the ceiling moves with. An inherited ceiling stays still.
    #[inline(always)]
    pub fn ceiling_polyobject(&self) -> Option<u16> {
        if self.inherits_ceiling { None } else { self.polyobject }
    }

    #[inline(always)]
    pub fn floor_plane(&self) -> Plane {
        Plane { height: self.floor, slope: self.floor_slope }
    }

    #[inline(always)]
    pub fn ceiling_plane(&self) -> Plane {
        Plane { height: self.ceiling, slope: self.ceiling_slope }
    }

    #[inline(always)]
    pub fn is_level(&self) -> bool {
        self.floor_slope == LEVEL && self.ceiling_slope == LEVEL
    }
}

/// One face of a line, as seen from the sector that it names.
#[derive(Clone, Debug, Default)]
pub struct Side {
    pub sector: usize,
    /// How far the textures are moved left and up, in map units.
    pub offset: Point,
    /// A fixed height for the bottom edge of the textures. If it is `None`, Doom's pegging rules apply.
    pub anchor: Option<Fixed>,
    /// The texture above a portal, where the ceiling behind is lower.
    pub upper: Option<TextureIndex>,
    /// The texture below a portal, where the floor behind is higher.
    pub lower: Option<TextureIndex>,
    /// The texture of the whole of a solid wall, or a see-through texture in a portal.
    pub middle: Option<TextureIndex>,
    pub middle_fit: MiddleFit,
    /// The styles of the upper, middle and lower part, unless all are plain.
    pub styles: Option<Box<[WallStyle; 3]>>,
    /// The steps of fake contrast that it has. If this is `None`, they depend on the direction of its line.
    pub contrast: Option<i8>,
    pub lintel: Option<Lintel>,
    /// If a scene treats several sides as one wall, the first of them.
    pub first_side: Option<WallNumber>,
    /// If the side is part of a mirror or a linked portal, the key of that link.
    pub link: Option<WallNumber>,
    pub backdrop: Option<Backdrop>,
}

/// What shows in place of a wall. The wall still stops bodies.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Backdrop {
    /// The floor and the ceiling go on to the horizon.
    Horizon,
    /// The sky with this index shows, if the wall is solid.
    Sky(u8),
}

impl Side {
    /// A side with no textures, offsets or styles.
    pub const PLAIN: Self = Self {
        sector: 0,
        offset: Point { x: Fixed::ZERO, y: Fixed::ZERO },
        anchor: None,
        upper: None,
        lower: None,
        middle: None,
        middle_fit: MiddleFit::Unclipped,
        styles: None,
        contrast: None,
        lintel: None,
        first_side: None,
        link: None,
        backdrop: None,
    };

    /// Whether the side is a horizon line. A link takes the place of that.
    #[inline(always)]
    pub fn is_horizon(&self) -> bool {
        self.backdrop == Some(Backdrop::Horizon) && self.link.is_none()
    }

    /// Puts a texture on all of a solid wall, or above and below a portal.
    pub fn show(&mut self, texture: TextureIndex, is_portal: bool) {
        if is_portal {
            self.upper = Some(texture);
            self.lower = Some(texture);
        } else {
            self.middle = Some(texture);
        }
    }
}

/// How a see-through texture fills the opening of a portal.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq, PartialOrd, Ord)]
pub enum MiddleFit {
    /// It is drawn once. As in Doom, it shows through a floor or a ceiling that is the same on both sides.
    #[default]
    Unclipped,
    /// It is drawn once, and ends at the floor and the ceiling.
    Clipped,
    /// It repeats from the floor to the ceiling.
    Repeated,
}

/// The top part of a wall, with a texture of its own. Over a door, it stays still when the door moves.
#[derive(Clone, Copy, Debug)]
pub struct Lintel {
    /// The height of the lintel's bottom edge.
    pub foot: Fixed,
    /// On a solid wall, the same texture also covers what is below this height.
    pub sill: Option<Fixed>,
    pub texture: TextureIndex,
    /// The horizontal offset of the texture, in place of the side's.
    pub u_offset: Fixed,
    /// The anchor of the texture, in place of the side's.
    pub anchor: Fixed,
}

/// An edge on the plan.
#[derive(Clone, Debug, Default)]
pub struct Line {
    pub ends: [Point; 2],
    /// The right side and then the left side, looking from the first end to the second.
    pub sides: [Option<Side>; 2],
    /// Whether one can see from the sector on one side into that on the other.
    pub is_portal: bool,
    /// Whether the line blocks the walker even though it is a portal, as a railing does.
    pub is_blocking: bool,
    /// Whether the see-through texture in a portal is solid, so that a body can pass only over it or under it.
    pub has_solid_texture: bool,
    /// Whether the upper texture is anchored to the front ceiling, so that it stays still when a door moves.
    pub upper_unpegged: bool,
    /// Whether the lower texture is anchored to the front ceiling, and the middle texture to the floor.
    pub lower_unpegged: bool,
    /// The opacity of the see-through texture in a portal.
    pub opacity: Opacity,
    /// If that texture has an anchor, how much higher it stands at the second end than at the first.
    pub anchor_rise: Fixed,
}

impl Line {
    /// The height at which the see-through texture stands at a point of the line, if it has an anchor.
    pub fn anchor_at(&self, point: DVec2) -> Option<Fixed> {
        let anchor = self.sides[0].as_ref()?.anchor?;
        if self.anchor_rise == Fixed::ZERO {
            return Some(anchor);
        }
        let [from, to] = self.ends.map(Point::to_dvec2);
        let rise = self.anchor_rise.to_num::<f64>() * from.distance(point) / from.distance(to);
        Some(anchor.saturating_add(Fixed::saturating_from_num(rise)))
    }

    /// Doom's fake contrast makes corners visible: north-south walls are a step brighter, and east-west ones a step darker.
    #[inline]
    pub fn fake_contrast(&self) -> i8 {
        let [from, to] = self.ends;
        match (from.x == to.x, from.y == to.y) {
            (true, false) => 1,
            (false, true) => -1,
            _ => 0,
        }
    }
}

/// One side of a line, numbered `2 * line + side`. Every line has two, even if one has no [`Side`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord, Hash)]
pub struct WallNumber(pub u32);

impl WallNumber {
    pub fn new(line: usize, side: usize) -> Self {
        Self((2 * line + side) as u32)
    }

    /// The two walls of a line.
    pub fn both_sides(line: usize) -> [Self; 2] {
        [Self::new(line, 0), Self::new(line, 1)]
    }

    pub fn index(self) -> usize {
        self.0 as usize
    }

    pub fn line(self) -> usize {
        self.index() / 2
    }

    pub fn side(self) -> usize {
        self.index() % 2
    }

    /// Puts the two `ends` of the wall's line in order from left to right, as seen from in front of the wall.
    #[inline(always)]
    pub fn left_and_right<T: Copy>(self, ends: &[T; 2]) -> [T; 2] {
        [ends[self.side()], ends[1 - self.side()]]
    }

    /// The other side of the same line.
    pub fn twin(self) -> Self {
        Self(self.0 ^ 1)
    }
}
