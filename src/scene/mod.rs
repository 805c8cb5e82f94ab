//! What there is to draw: a map, models, the props that place them, sprites and lights.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`model`], [`prop`], [`sprite`], [`light`] | Each kind of object, and how a program adds, changes and removes it |
//! | [`moving`], [`texture`] | Changing the map's heights, walls and textures |
//! | [`slab`], [`link`] | Changing its slabs, mirrors and linked portals |
//! | [`palette_choice`], [`colormaps`] | The palette, the tables that lead into it, and fades |
//! | [`ray`], [`cast`], [`cast_map`] | Ray casting |
//! | [`script`], [`mover`], [`animation`] | What changes with time, as data |
//! | [`slots`], [`stamp`] | Ids, and the files that a scene came from |

pub(crate) mod animation;
pub(crate) mod bodies;
mod cast;
mod cast_map;
mod colormaps;
pub(crate) mod ground;
mod light;
mod link;
mod model;
pub(crate) mod mover;
mod moving;
mod palette_choice;
mod prop;
mod ray;
pub(crate) mod script;
mod slab;
mod slots;
mod sprite;
mod stamp;
mod texture;

use std::fmt;
use std::sync::OnceLock;

use glam::Vec3;

pub(crate) use colormaps::SceneColormaps;
pub use light::{Light, LightId};
pub use model::{Model, ModelId};
pub(crate) use model::{Shape, VoxelFrame};
pub(crate) use moving::Names;
pub use moving::{GroupId, MoverId, Sector, SectorId, Wall};
pub(crate) use prop::Placed;
pub use prop::{Prop, PropId};
pub(crate) use ray::Cylinder;
pub use ray::{Hit, Ray, Target};
pub use slab::{Slab, SlabId};
pub use sprite::{SheetId, Sprite, SpriteId};
pub(crate) use stamp::Stamp;
pub(crate) use texture::TextureOwner;
pub use texture::{TextureId, WallId};

use crate::light::Fog;
use crate::map::{Map, MapData};
use crate::math::{Aabb, Sphere};
use crate::palette::Palette;
use crate::view::{Camera, Tilt};
use slots::Slots;

/// A world to draw. Start with an empty one, or [`load`](crate::load) one.
///
/// ```
/// use finesine::{Prop, Scene, Volume};
///
/// let mut scene = Scene::new();
/// let cube = scene.add_model(Volume::from_fn([8, 8, 8], |_| 1)?.into());
/// for x in [0.0, 20.0, 40.0] {
///     scene.add_prop(Prop::new(cube, [x, 0.0, 0.0]));
/// }
/// assert_eq!(scene.props().count(), 3);
/// # Ok::<(), finesine::VolumeError>(())
/// ```
///
/// # Ids
///
/// An id is *stale* once its object is removed. Setting or removing through a stale id does nothing, and each getter
/// says what it returns for one. Ids are for the scene that gave them out, and its clones. In any other scene, an id is
/// either stale or names an unrelated object. No id causes a panic.
#[derive(Clone)]
pub struct Scene {
    pub(crate) map: Option<Map>,
    /// A map with no lines, which holds the textures and the sprites of a scene that has no `map`.
    empty_map: Map,
    pub(crate) script: script::Script,
    /// Without a fixed palette, the scene chooses a new one whenever art is added.
    pub(crate) fixed_palette: Option<Palette>,
    pub(crate) models: Vec<Model>,
    /// A removed prop stays here, hidden, until its place is used again. So does a removed light or sprite.
    pub(crate) props: Vec<Placed>,
    /// The props' bounding spheres in world space. They are a separate array so that culling reads nothing else.
    pub(crate) spheres: Vec<Sphere>,
    pub(crate) lights: Vec<Light>,
    pub(crate) prop_slots: Slots,
    pub(crate) light_slots: Slots,
    pub(crate) sprite_slots: Slots,
    /// What [`Scene::light_mut`] lends for a stale id.
    spare_light: Light,
    /// Where the last step of a [`Walker`](crate::play::Walker) left its body, for rays and other bodies to hit.
    pub(crate) visitor: Option<Cylinder>,
    /// The prop and the sprite of the visitor's body. Its cylinder is hit in their place.
    pub(crate) avatar: [Option<Target>; 2],
    pub(crate) bodies: bodies::Bodies,
    /// The unit vector towards the sun in world space, or zero.
    pub(crate) sun: Vec3,
    pub(crate) ambient: f32,
    pub(crate) start: Option<Camera>,
    pub(crate) map_name: Option<String>,
    pub(crate) map_title: Option<String>,
    pub(crate) map_names: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) names: Names,
    /// Whether the scene asks for walls to be projected with Doom's arithmetic.
    pub(crate) has_doom_walls: bool,
    pub(crate) has_mipmaps: bool,
    pub(crate) has_blob_shadows: bool,
    fog: Option<Fog>,
    /// The files that it was loaded from.
    pub(crate) sources: Vec<Stamp>,
    background: [u8; 3],
    fade: colormaps::Fade,
    colormaps: OnceLock<SceneColormaps>,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// Empty space, with a sun high in the south-east.
    pub fn new() -> Self {
        Self {
            map: None,
            empty_map: Map::new(MapData::default()),
            script: script::Script::default(),
            fixed_palette: None,
            models: Vec::new(),
            props: Vec::new(),
            spheres: Vec::new(),
            lights: Vec::new(),
            prop_slots: Slots::default(),
            light_slots: Slots::default(),
            sprite_slots: Slots::default(),
            spare_light: Light::OFF,
            visitor: None,
            avatar: [None; 2],
            bodies: bodies::Bodies::default(),
            sun: Vec3::new(0.3, -0.5, 0.8).normalize(),
            ambient: 0.35,
            start: None,
            map_name: None,
            map_title: None,
            map_names: Vec::new(),
            warnings: Vec::new(),
            names: Names::default(),
            has_doom_walls: false,
            has_mipmaps: false,
            has_blob_shadows: false,
            fog: None,
            sources: Vec::new(),
            background: [24, 28, 40],
            fade: colormaps::Fade::default(),
            colormaps: OnceLock::new(),
        }
    }

    /// A scene with a map is indoors, so it has more ambient light and a black background.
    pub(crate) fn with_map(map: Map) -> Self {
        let mut sprite_slots = Slots::default();
        (0..map.things.len()).for_each(|_| _ = sprite_slots.insert());
        Self { map: Some(map), sprite_slots, ambient: 0.55, background: [0; 3], ..Self::new() }
    }

    /// Sets the direction towards the sun, a directional light that shades props. A zero vector turns it off.
    pub fn set_sun(&mut self, towards: [f32; 3]) {
        self.sun = Vec3::from(towards).as_dvec3().normalize_or_zero().as_vec3();
    }

    /// Sets the ambient light, from 0 to 1. It is the brightness of the side of a prop that faces away from the sun.
    pub fn set_ambient(&mut self, ambient: f32) {
        self.ambient = if ambient >= 0.0 { ambient.min(1.0) } else { 0.0 };
    }

    /// Sets the red, green and blue of empty space.
    pub fn set_background(&mut self, colour: [u8; 3]) {
        self.background = colour;
        self.colormaps.take();
    }

    /// The starting camera: at the map's start, or else placed so that all the props are in view.
    pub fn start(&self) -> Camera {
        self.start
            .unwrap_or_else(|| self.framing(&Camera { fov: 60.0, ..Camera::new([0.0; 3], 0.0) }, 16.0 / 9.0))
    }

    /// Whether the scene's file says where to start.
    pub fn has_start(&self) -> bool {
        self.start.is_some()
    }

    /// A copy of the camera `lens`, moved and turned to show all the props from the front, a little above and to the
    /// right. `shape` is the picture's aspect ratio: its width over its height.
    #[doc(alias = "zoom to fit")]
    pub fn framing(&self, lens: &Camera, shape: f32) -> Camera {
        let bounds = self.prop_bounds().unwrap_or(Aabb { min: Vec3::NEG_ONE, max: Vec3::ONE });
        let towards = |yaw: f32, pitch: f32| {
            (glam::Vec2::from_angle(yaw.to_radians()) * pitch.to_radians().cos())
                .extend(pitch.to_radians().sin())
        };
        // A flat mesh is visible from one side only, so look at it from that side.
        let front = match (&self.props[..], self.models.first().map(|model| &model.shape)) {
            ([only], Some(Shape::Mesh(mesh))) if mesh.front.length() > 0.7 => only.rotation * mesh.front,
            _ => Vec3::ZERO,
        };
        let (yaw, pitch) =
            if towards(120.0, -20.0).dot(front) > 0.0 { (300.0, 20.0) } else { (120.0, -20.0) };
        let forward = towards(yaw, pitch);
        let slope = (lens.fov.to_radians() / 2.0).tan() * (lens.pixel_aspect / shape).min(1.0);
        let distance = bounds.size().length().max(1e-12) / 2.0 / slope.atan().sin();
        Camera { position: (bounds.centre() - forward * distance).into(), yaw, pitch, ..*lens }
    }

    /// The lowest and highest corner of a box around all visible props, if there are any.
    pub fn bounds(&self) -> Option<[[f32; 3]; 2]> {
        self.prop_bounds().map(|bounds| [bounds.min.into(), bounds.max.into()])
    }

    fn prop_bounds(&self) -> Option<Aabb> {
        let shown = self.props.iter().filter(|placed| placed.is_shown);
        shown
            .map(|placed| self.model(placed.prop.model).bounds(placed.prop.frame).placed(&placed.to_world))
            .reduce(Aabb::merge)
    }

    /// The number of sectors in the map, if the scene has one.
    pub fn sectors(&self) -> Option<usize> {
        self.map.as_ref().map(|map| map.sectors.len())
    }

    /// The name of the map, if it came from a WAD.
    pub fn map_name(&self) -> Option<&str> {
        self.map_name.as_deref()
    }

    /// The title that a WAD's `UMAPINFO` or `MAPINFO` gives the map, if any.
    pub fn map_title(&self) -> Option<&str> {
        self.map_title.as_deref()
    }

    /// The names of all the maps in the same WADs.
    pub fn map_names(&self) -> &[String] {
        &self.map_names
    }

    /// The files that it was loaded from, some of them more than once.
    pub fn files(&self) -> impl Iterator<Item = &std::path::Path> {
        self.sources.iter().filter(|stamp| stamp.state.is_some()).map(|stamp| stamp.path.as_path())
    }

    /// Problems in the scene's files that did not stop them from loading.
    pub fn warnings(&self) -> &[String] {
        &self.warnings
    }

    /// The map that holds the textures and the sprites.
    pub(crate) fn map_or_empty(&self) -> &Map {
        self.map.as_ref().unwrap_or(&self.empty_map)
    }

    pub(crate) fn map_or_empty_mut(&mut self) -> &mut Map {
        self.map.as_mut().unwrap_or(&mut self.empty_map)
    }

    /// The mesh or the voxels that prop number `prop` shows.
    pub(crate) fn shape_of(&self, prop: usize) -> &Shape {
        self.props[prop].pose.as_deref().unwrap_or_else(|| &self.model(self.props[prop].prop.model).shape)
    }

    pub(crate) fn tilt(&self) -> Tilt {
        if self.map.is_some() { Tilt::Shear } else { Tilt::Turn }
    }
}

impl fmt::Debug for Scene {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_struct("Scene")
            .field("sectors", &self.sectors())
            .field("props", &self.prop_slots.count())
            .finish_non_exhaustive()
    }
}
