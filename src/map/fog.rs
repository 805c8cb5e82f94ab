//! The fog of one sector.

use crate::light::Fog;
use crate::math::clamp_or;
use crate::palette::Rgb;

/// The fog that fills a [`Sector`](crate::Sector): the scene's, none, or one of its own.
///
/// ```
/// use finesine::SectorFog;
///
/// let mut scene = finesine::load::built_in();
/// let id = scene.sector_at([0.0, -200.0]).expect("there is a room here");
/// let mut sector = scene.sector(id);
/// sector.fog = SectorFog::new([40, 90, 30], 200.0);
/// scene.set_sector(id, sector);
///
/// let fog = scene.sector(id).fog.resolve(scene.fog());
/// assert_eq!(fog.map(|fog| fog.distance), Some(200.0));
/// ```
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct SectorFog {
    pub(crate) colour: Rgb,
    /// The fog's distance in whole world units. Values outside its range stand for `SCENE`, `NONE` and a fade.
    pub(crate) distance: u16,
}

impl Default for SectorFog {
    fn default() -> Self {
        Self::SCENE
    }
}

impl SectorFog {
    /// Whatever fog the scene has. This is the default.
    pub const SCENE: Self = Self { colour: [0; 3], distance: 0 };
    /// Clear air, even in a scene that has fog.
    pub const NONE: Self = Self { colour: [0; 3], distance: u16::MAX };
    pub(crate) const MAX_DISTANCE: f32 = 65_000.0;
    /// The `distance` of a fade, which has none.
    const FADE: u16 = u16::MAX - 1;

    /// A fog in which a surface keeps half its colour at a depth of `distance`. That is rounded to a whole number from
    /// 1 to 65,000, and NaN counts as 65,000.
    pub fn new(colour: [u8; 3], distance: f32) -> Self {
        let distance = clamp_or(distance, 1.0..=Self::MAX_DISTANCE, Self::MAX_DISTANCE);
        Self { colour, distance: distance.round() as u16 }
    }

    /// Hexen's kind of fog, in which the sector's light diminishes towards a colour and not towards black.
    pub(crate) fn fading_to(colour: Rgb) -> Self {
        Self { colour, distance: Self::FADE }
    }

    /// The colour that the sector fades to, if it has that kind of fog.
    #[inline]
    pub(crate) fn fade_colour(self) -> Option<Rgb> {
        if self.distance == Self::FADE { Some(self.colour) } else { None }
    }

    /// The fog that the sector has in a scene with `scene_fog`. The sky's distance is always the scene's, or the default.
    /// A UDMF sector's `fadecolor` gives `None`, because it follows the sector's light level and has no distance.
    #[inline]
    pub fn resolve(self, scene_fog: Option<Fog>) -> Option<Fog> {
        match self {
            Self::SCENE => scene_fog,
            Self::NONE | Self { distance: Self::FADE, .. } => None,
            Self { colour, distance } => {
                let mut fog = Fog::new(colour, distance.into());
                if let Some(scene_fog) = scene_fog {
                    fog.sky_distance = scene_fog.sky_distance;
                }
                Some(fog)
            }
        }
    }
}
