//! Props: the instances of a model.

use std::ops::Range;
use std::sync::{Arc, OnceLock};

use glam::{Affine3A, Mat3, Vec3};

use super::ids::ModelId;
use super::model::{Model, Shape};
use crate::math::{Angle, Sphere, clamp_or, to_f32};
use crate::mesh::animation::{ClipSample, MeshPose, Rig, RiggedMesh};
use crate::mesh::{Mesh, PosedMesh, Shading};
use crate::palette::Opacity;

const X_AXIS: usize = 0;
const Y_AXIS: usize = 1;
const Z_AXIS: usize = 2;

/// An instance of a model, which some engines call an entity. It is scaled, rolled, pitched, yawed and moved, in that
/// order.
///
/// A prop is not drawn if its position or scale is not finite, or if its scale is zero or nearly so.
#[doc(alias = "instance", alias = "entity")]
#[derive(Clone, Copy, Debug, PartialEq)]
#[non_exhaustive]
pub struct Prop {
    /// The model that it shows.
    pub model: ModelId,
    /// The position of the model's origin, in world space.
    pub position: [f32; 3],
    /// Degrees about Z, counter-clockwise from above.
    pub yaw: f32,
    /// Degrees by which the model's X axis rises.
    pub pitch: f32,
    /// Degrees by which the model's Y axis rises.
    pub roll: f32,
    /// The scale factor along each of the model's axes. A negative one mirrors it.
    pub scale: [f32; 3],
    /// Which of the model's [frames](Model::frames) it shows. Larger numbers wrap round.
    pub frame: usize,
    /// How far an animated mesh has moved from that frame towards the next of its animation, from 0 to 1.
    #[doc(alias = "tween", alias = "lerp")]
    pub blend: f32,
    /// Whether all of a mesh's triangles also show from behind, as leaves must.
    #[doc(alias = "double_sided", alias = "back faces")]
    pub two_sided: bool,
    /// How a mesh is filled.
    pub shading: Shading,
    /// The strength of the sun's specular highlight (Blinn-Phong) on a mesh, from 0 for none to 1.
    #[doc(alias = "specular")]
    pub highlight: f32,
    /// Whether it is drawn.
    pub visible: bool,
    /// Whether a [`Walker`](crate::play::Walker) or a [`Body`](crate::play::Body) collides with it and can stand on it,
    /// while it is visible. A prop that shows a body collides as that body's cylinder, which cannot be stood on.
    pub solid: bool,
    /// Whether it is always at full brightness, as a flame is.
    #[doc(alias = "fullbright", alias = "unlit", alias = "emissive")]
    pub bright: bool,
    /// Whether the lift or the moving room that it is in takes it along. Otherwise it stays where it is put.
    #[doc(alias = "carried")]
    pub rides: bool,
    /// Its share of the colour of its pixels, from 0 to 1. NaN counts as 1.
    #[doc(alias = "alpha", alias = "translucent", alias = "transparent")]
    pub opacity: f32,
    /// Whether its colour, times its opacity, is added to what is behind it, as a spark's is. Its black parts are then unseen.
    pub additive: bool,
    /// Whether it is fixed to the view, as a weapon is. Its position and angles are then relative to the eye: X is forwards,
    /// Y is left and Z is up. It is drawn over the world, in the light of the eye's room, and nothing else meets it.
    #[doc(alias = "weapon", alias = "hands", alias = "first person")]
    pub viewmodel: bool,
}

impl Prop {
    /// A visible prop with no scaling or rotation.
    pub fn new(model: ModelId, position: [f32; 3]) -> Self {
        Self {
            model,
            position,
            yaw: 0.0,
            pitch: 0.0,
            roll: 0.0,
            scale: [1.0; 3],
            frame: 0,
            blend: 0.0,
            two_sided: false,
            shading: Shading::default(),
            highlight: 0.0,
            visible: true,
            solid: false,
            bright: false,
            rides: false,
            opacity: 1.0,
            additive: false,
            viewmodel: false,
        }
    }

    /// The same prop with another yaw.
    #[must_use]
    pub fn turned(self, yaw: f32) -> Self {
        Self { yaw, ..self }
    }

    /// The same prop, when `elapsed` frames of a looping [animation](Model::animation) have played. About ten frames take a
    /// second. [`Scene::play_animation`](super::Scene::play_animation) keeps the time for you.
    ///
    /// ```no_run
    /// # use finesine::{Prop, Scene, load};
    /// # let (mut scene, seconds) = (Scene::new(), 0.25);
    /// let model = scene.add_model(load::model("knight.md2")?);
    /// let knight = scene.add_prop(Prop::new(model, [0.0; 3]));
    /// let run = scene.model(model).animation("run").expect("a knight can run");
    /// scene.set_prop(knight, scene.prop(knight).animated(run, 10.0 * seconds));
    /// # Ok::<(), load::Error>(())
    /// ```
    #[must_use]
    pub fn animated(self, frames: Range<usize>, elapsed: f64) -> Self {
        let frames_into_loop = elapsed.rem_euclid(frames.len() as f64);
        Self {
            frame: frames.start + frames_into_loop as usize % frames.len().max(1),
            blend: clamp_or(frames_into_loop.fract() as f32, 0.0..=1.0, 0.0),
            ..self
        }
    }

    /// The same prop with one scale along all its axes.
    #[must_use]
    pub fn scaled(self, scale: f32) -> Self {
        Self { scale: [scale; 3], ..self }
    }

    /// How it is blended with what is behind it.
    pub(crate) fn blending(&self) -> Opacity {
        Opacity::new(self.opacity).with_additive(self.additive)
    }
}

/// A frame that a prop is fading from. It is laid over the frames before it.
#[derive(Clone, Copy, PartialEq)]
pub struct FadingFrame {
    pub frame: usize,
    pub blend: f32,
    /// How much the next frame, or after the last the prop's own, has replaced this, from 0 to 1.
    pub replaced: f32,
}

/// What a rigged prop has besides its [`Prop`]. It lasts for as long as the prop keeps its model.
#[derive(Clone, Default)]
pub struct RigState {
    /// The frames of a cross-fade, from the oldest.
    pub fading: Vec<FadingFrame>,
    /// The indices of the skeleton's nodes that are hidden.
    pub hidden_nodes: Vec<usize>,
    /// The pose, once a frame, a ray or a body has needed it. It is dropped when the prop's shape changes.
    pub pose: OnceLock<Arc<MeshPose>>,
}

/// A prop with its cached transforms.
#[derive(Clone)]
pub struct PropInstance {
    pub prop: Prop,
    pub rig_state: RigState,
    /// Whether it is visible in the world, and has a position and a scale that can be drawn.
    pub is_shown: bool,
    pub rotation: Mat3,
    /// The transform from model space to world space.
    pub to_world: Affine3A,
    /// The largest scale factor of `to_world`.
    pub max_scale: f32,
}

impl PropInstance {
    pub fn new(prop: Prop, model: &Model) -> Self {
        let rotation = turn(X_AXIS, Y_AXIS, prop.yaw)
            * turn(X_AXIS, Z_AXIS, prop.pitch)
            * turn(Y_AXIS, Z_AXIS, prop.roll);
        let position = Vec3::from(prop.position);
        let scale = Vec3::from(prop.scale);
        let mut to_world = Affine3A::from_mat3_translation(rotation * Mat3::from_diagonal(scale), position);
        match &model.shape {
            Shape::Voxels(frames) => {
                to_world *= Affine3A::from_translation(frames[prop.frame % frames.len()].offset)
            }
            Shape::Mesh(mesh) => {
                let offset = Mat3::from(to_world.matrix3).as_dmat3() * mesh.origin.as_dvec3();
                to_world.translation = (position.as_dvec3() + offset).as_vec3a();
            }
        }
        // Within these limits, no square or reciprocal that drawing needs overflows a float.
        let is_in_range = position.abs().cmple(Vec3::splat(1e15)).all()
            && scale.abs().cmpge(Vec3::splat(1e-12)).all()
            && scale.abs().cmple(Vec3::splat(1e12)).all();
        let is_shown = prop.visible && is_in_range;
        Self {
            prop,
            rig_state: RigState::default(),
            is_shown,
            rotation,
            to_world,
            max_scale: scale.abs().max_element(),
        }
    }

    /// Whether two props have the same model in the same pose.
    pub fn has_shape_of(&self, second: &Self) -> bool {
        self.prop.model == second.prop.model
            && self.prop.frame == second.prop.frame
            && self.prop.blend == second.prop.blend
            && self.rig_state.fading == second.rig_state.fading
            && self.rig_state.hidden_nodes == second.rig_state.hidden_nodes
    }

    /// The moments of the rig's clips that make its pose.
    pub fn samples<'a>(&self, rig: &'a Rig) -> Vec<ClipSample<'a>> {
        let mut samples = Vec::new();
        let mut share = 1.0;
        for fading in &self.rig_state.fading {
            samples.push(rig.sample(fading.frame, fading.blend, share));
            share = fading.replaced;
        }
        samples.push(self.newest_sample(rig, share));
        samples
    }

    /// The moment that the prop's own frame and blend name.
    pub fn newest_sample<'a>(&self, rig: &'a Rig, share: f32) -> ClipSample<'a> {
        rig.sample(self.prop.frame, clamp_or(self.prop.blend, 0.0..=1.0, 0.0), share)
    }

    /// The model's rig, unless the prop has the model's shape at rest.
    #[inline]
    pub fn rig_in_use<'a>(&self, model: &'a Model) -> Option<&'a Arc<RiggedMesh>> {
        let rigged = model.rigged.as_ref()?;
        let has_moved = self.prop.frame != 0 || self.prop.blend != 0.0 || !self.rig_state.fading.is_empty();
        let is_animated = has_moved && !rigged.rig.clips.is_empty();
        if is_animated || !self.rig_state.hidden_nodes.is_empty() { Some(rigged) } else { None }
    }

    /// The `mesh` of its `model`, as it is now. This poses it, if nothing has done so yet.
    #[inline]
    pub fn posed<'a>(&'a self, model: &Model, mesh: &'a Mesh) -> PosedMesh<'a> {
        let Some(rigged) = self.rig_in_use(model) else { return PosedMesh::new(mesh, None) };
        let pose = self.rig_state.pose.get_or_init(|| {
            Arc::new(MeshPose::new(mesh, rigged, &self.samples(&rigged.rig), &self.rig_state.hidden_nodes))
        });
        PosedMesh::new(mesh, Some(pose))
    }

    /// The bounding sphere in world space. A prop that is not shown there gets one that every frustum rejects.
    pub fn sphere(&self, model: &Model) -> Sphere {
        if self.is_shown {
            self.placed_sphere(model)
        } else {
            Sphere { centre: Vec3::ZERO, radius: f32::NEG_INFINITY }
        }
    }

    /// The model's bounding sphere, placed as the prop is. That of a prop that has moved holds all its poses, so it needs none.
    pub fn placed_sphere(&self, model: &Model) -> Sphere {
        let in_model =
            self.rig_in_use(model).map_or_else(|| model.sphere(self.prop.frame), |rigged| rigged.sphere);
        in_model.placed(&self.to_world, self.max_scale)
    }
}

/// The rotation that turns one axis towards another.
fn turn(from: usize, towards: usize, degrees: f32) -> Mat3 {
    let (cos, sin) = Angle::from_degrees(degrees).unit_vector();
    let cos = to_f32(cos);
    let sin = to_f32(sin);
    let mut columns = Vec3::AXES;
    columns[from] = Vec3::AXES[from] * cos + Vec3::AXES[towards] * sin;
    columns[towards] = Vec3::AXES[towards] * cos - Vec3::AXES[from] * sin;
    Mat3::from_cols(columns[0], columns[1], columns[2])
}
