//! Sprites, as a program sees them. They are stored as the map's things.

use super::ids::SheetId;

/// A flat picture that always faces the screen, such as a monster or a pickup.
///
/// ```
/// use finesine::{Picture, Sprite};
///
/// let mut scene = finesine::load::built_in();
/// let picture = Picture::from_fn(32, 16, |[x, _]| if x < 16 { [255, 0, 0, 255] } else { [0, 0, 255, 255] })?;
/// let sheet = scene.add_sheet(&picture, 2, 1)?;
/// let id = scene.add_sprite(Sprite::new(sheet, [0.0, -200.0, 0.0]));
///
/// scene.edit_sprite(id, |sprite| sprite.frame = 1);
/// assert_eq!(scene.remove_sprite(id).map(|sprite| sprite.frame), Some(1));
/// assert_eq!(scene.sprite(id), None);
/// # Ok::<(), finesine::SizeError>(())
/// ```
///
/// The scene clamps a number that is out of range. One that is NaN keeps its old value, or at first its default.
#[doc(alias = "billboard", alias = "thing", alias = "monster")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Sprite {
    /// The pictures that it shows.
    pub sheet: SheetId,
    /// The middle of its bottom edge, in world space, within ±32,767. It keeps its height above a floor that moves.
    /// In a scene that has rooms, it is drawn only inside them.
    pub position: [f32; 3],
    /// The direction that it faces, in degrees counter-clockwise from east. This chooses among eight rotations.
    pub yaw: f32,
    /// Which of the sheet's frames it shows. Larger numbers wrap round.
    pub frame: usize,
    /// How fast `frame` counts up by itself as the scene's time passes, from 0 to 1,000.
    #[doc(alias = "fps", alias = "animation")]
    pub frames_per_second: f32,
    /// Its size, from 1/64 to 64. At 1, a pixel of a sheet from [`add_sheet`](crate::Scene::add_sheet) is one world unit.
    pub scale: f32,
    /// The radius of the cylinder that walkers and bodies collide with, up to 1,024. The cylinder is as tall as the
    /// picture. At 0 they pass through. A sprite that shows a [`Body`](crate::play::Body) has that body's cylinder.
    #[doc(alias = "solid")]
    pub radius: f32,
    /// Whether it is always at full brightness, as a flame is.
    #[doc(alias = "fullbright", alias = "unlit", alias = "emissive")]
    pub bright: bool,
    /// Whether it is drawn. Nothing hits a hidden sprite.
    pub visible: bool,
    /// Its share of the colour of its pixels, from 0 to 1.
    #[doc(alias = "alpha", alias = "translucent", alias = "transparent")]
    pub opacity: f32,
    /// Whether its colour, times its opacity, is added to what is behind it, as a spark's is. Its black parts are then unseen.
    pub additive: bool,
    /// Whether it is fixed to the view, as a weapon is. Its position is then relative to the eye: X is forwards, and at
    /// least 4, Y is left and Z is up. It is drawn over the world, in the light of the eye's room, and nothing else meets it.
    #[doc(alias = "weapon", alias = "hands", alias = "first person", alias = "psprite")]
    pub viewmodel: bool,
}

impl Sprite {
    /// A visible sprite at scale 1, which faces east, is not animated and is not solid.
    pub fn new(sheet: SheetId, position: [f32; 3]) -> Self {
        Self {
            sheet,
            position,
            yaw: 0.0,
            frame: 0,
            frames_per_second: 0.0,
            scale: 1.0,
            radius: 0.0,
            bright: false,
            visible: true,
            opacity: 1.0,
            additive: false,
            viewmodel: false,
        }
    }
}
