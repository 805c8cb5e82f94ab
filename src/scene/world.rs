//! The scene itself, and what holds for the whole of it.

use std::collections::BTreeSet;
use std::fmt;
use std::sync::{Arc, OnceLock};

use glam::Vec3;

use super::bodies::Bodies;
use super::colormaps::SceneColormaps;
use super::decals::Decals;
use super::fade::Fade;
use super::game_data::GameData;
use super::hit::{Cylinder, Target};
use super::ids::Names;
use super::light::Light;
use super::model::{Model, Shape};
use super::particles::Bursts;
use super::prop::{Prop, PropInstance};
use super::prop_grid::PropGrid;
use super::script::Script;
use super::slots::Slots;
use super::stamp::FileStamp;
use crate::frame::RenderSettings;
use crate::light::Fog;
use crate::map::{Map, MapData, MapSector};
use crate::math::{Aabb, Sphere};
use crate::mesh::{Mesh, PosedMesh};
use crate::palette::{DitheredPalette, Palette};
use crate::view::{Camera, Tilt};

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
    /// In empty space the map has no lines or sectors, and holds only the textures and the sprites.
    pub(crate) map: Map,
    pub(crate) script: Script,
    /// Without a fixed palette, the scene chooses a new one whenever art is added.
    pub(crate) fixed_palette: Option<Palette>,
    pub(crate) models: Vec<Model>,
    /// A removed prop stays here, hidden, until its place is used again. So does a removed light or sprite.
    pub(crate) props: Vec<PropInstance>,
    /// The props' bounding spheres in world space. They are a separate array so that culling reads nothing else.
    pub(crate) spheres: Vec<Sphere>,
    pub(crate) prop_grid: PropGrid,
    /// The indices of the visible props that are fixed to the view.
    pub(crate) viewmodel_props: BTreeSet<usize>,
    /// The indices of the visible things that are fixed to the view.
    pub(crate) viewmodel_sprites: BTreeSet<usize>,
    pub(crate) decals: Decals,
    pub(crate) bursts: Bursts,
    pub(crate) lights: Vec<Light>,
    pub(crate) prop_slots: Slots,
    pub(crate) light_slots: Slots,
    pub(crate) sprite_slots: Slots,
    /// What [`Scene::light_mut`] lends for a stale id.
    pub(super) spare_light: Light,
    /// Where the last step of a [`Walker`](crate::play::Walker) left its body, for rays and other bodies to hit.
    pub(crate) walker: Option<Cylinder>,
    /// The prop and the sprite of the walker's body. Its cylinder is hit in their place.
    pub(crate) avatar: [Option<Target>; 2],
    pub(crate) bodies: Bodies,
    /// The unit vector towards the sun in world space, or zero.
    pub(crate) sun: Vec3,
    pub(crate) ambient: f32,
    pub(crate) start: Option<Camera>,
    pub(crate) map_name: Option<String>,
    pub(crate) map_title: Option<String>,
    pub(crate) map_names: Vec<String>,
    pub(crate) warnings: Vec<String>,
    pub(crate) names: Names,
    pub(crate) game_data: GameData,
    pub(crate) settings: RenderSettings,
    pub(super) fog: Option<Fog>,
    /// Whether a sector has ever had a tint or a fog of its own, a texture has ever glowed, or a decal has had partial alpha.
    pub(super) has_had_colour: bool,
    /// The files that it was loaded from.
    pub(crate) sources: Vec<FileStamp>,
    pub(crate) background: [u8; 3],
    pub(super) fade: Fade,
    /// The palette that suits the art. Like the colormaps, it is made when first needed, and again after the art has changed.
    pub(super) chosen_palette: OnceLock<Palette>,
    pub(super) colormaps: OnceLock<SceneColormaps>,
    /// The colormaps of a [placeholder](Palette::placeholder), which spare a scene in true colour from choosing a palette.
    pub(super) placeholder_colormaps: OnceLock<SceneColormaps>,
    pub(super) has_256_colours: bool,
    /// The palette of the 256-colour mode. The renderer chooses it when it is first needed.
    pub(crate) dithered_palette: OnceLock<Arc<DitheredPalette>>,
}

impl Default for Scene {
    fn default() -> Self {
        Self::new()
    }
}

impl Scene {
    /// Empty space, with a sun high in the south-east.
    pub fn new() -> Self {
        let map = Map::new(MapData::default());
        Self {
            prop_grid: PropGrid::new(map.empty_grid()),
            map,
            script: Script::default(),
            fixed_palette: None,
            models: Vec::new(),
            props: Vec::new(),
            spheres: Vec::new(),
            viewmodel_props: BTreeSet::new(),
            viewmodel_sprites: BTreeSet::new(),
            decals: Decals::default(),
            bursts: Bursts::default(),
            lights: Vec::new(),
            prop_slots: Slots::default(),
            light_slots: Slots::default(),
            sprite_slots: Slots::default(),
            spare_light: Light::OFF,
            walker: None,
            avatar: [None; 2],
            bodies: Bodies::default(),
            sun: Vec3::new(0.3, -0.5, 0.8).normalize(),
            ambient: 0.35,
            start: None,
            map_name: None,
            map_title: None,
            map_names: Vec::new(),
            warnings: Vec::new(),
            names: Names::default(),
            game_data: GameData::default(),
            settings: RenderSettings::default(),
            fog: None,
            has_had_colour: false,
            sources: Vec::new(),
            background: [24, 28, 40],
            fade: Fade::default(),
            chosen_palette: OnceLock::new(),
            colormaps: OnceLock::new(),
            placeholder_colormaps: OnceLock::new(),
            has_256_colours: false,
            dithered_palette: OnceLock::new(),
        }
    }

    /// A scene with a map is indoors, so it has more ambient light and a black background.
    pub(crate) fn with_map(map: Map) -> Self {
        let mut sprite_slots = Slots::default();
        for _ in &map.things {
            sprite_slots.insert();
        }
        let has_coloured_sector = map.sectors.iter().any(MapSector::is_coloured);
        let has_had_colour = has_coloured_sector || map.textures.iter().any(|texture| texture.has_glow);
        let prop_grid = PropGrid::new(map.empty_grid());
        Self {
            map,
            prop_grid,
            sprite_slots,
            has_had_colour,
            ambient: 0.55,
            background: [0; 3],
            ..Self::new()
        }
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
        self.placeholder_colormaps.take();
        self.forget_palette();
    }

    /// Whether the scene's file says where to start.
    pub fn has_start(&self) -> bool {
        self.start.is_some()
    }

    /// The number of sectors in the map, if the scene has one.
    pub fn sectors(&self) -> Option<usize> {
        self.map_with_sectors().map(|map| map.sectors.len())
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

    /// Whether the map has any sectors. Otherwise the scene is empty space.
    pub(crate) fn has_sectors(&self) -> bool {
        !self.map.sectors.is_empty()
    }

    pub(crate) fn has_viewmodels(&self) -> bool {
        !self.viewmodel_props.is_empty() || !self.viewmodel_sprites.is_empty()
    }

    /// The map, unless the scene is empty space.
    pub(crate) fn map_with_sectors(&self) -> Option<&Map> {
        if self.has_sectors() { Some(&self.map) } else { None }
    }

    /// The mesh or the voxels that prop number `prop` shows, at rest.
    pub(crate) fn shape_of(&self, prop: usize) -> &Shape {
        &self.model(self.props[prop].prop.model).shape
    }

    /// The `mesh` that prop number `prop` shows, as it is now. This poses it, if nothing has done so yet.
    #[inline]
    pub(crate) fn posed<'a>(&'a self, prop: usize, mesh: &'a Mesh) -> PosedMesh<'a> {
        let instance = &self.props[prop];
        instance.posed(self.model(instance.prop.model), mesh)
    }

    /// A box around the present shape of prop number `prop`, in model space. This poses it too.
    #[inline]
    pub(crate) fn model_bounds(&self, prop: usize) -> Aabb {
        let Prop { model, frame, .. } = self.props[prop].prop;
        match self.shape_of(prop) {
            Shape::Mesh(mesh) => self.posed(prop, mesh).bounds(),
            Shape::Voxels(_) => self.model(model).bounds(frame),
        }
    }

    /// Whether the scene is lit in RGB. Otherwise its colormaps give all its light, as palette indices.
    pub(crate) fn is_true_colour(&self) -> bool {
        let is_palette_given = self.fixed_palette.as_ref().is_some_and(|palette| palette.is_given);
        let has_smooth_sky = !self.map.skies.is_empty() && !is_palette_given;
        self.has_had_colour
            || !self.lights.is_empty()
            || self.fog.is_some_and(|fog| fog.distance > 0.0)
            || !self.settings.has_diminishing
            || has_smooth_sky
    }

    pub(crate) fn tilt(&self) -> Tilt {
        if self.has_sectors() { Tilt::Shear } else { Tilt::Turn }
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
