//! Adding, changing and removing props.

use std::ops::Range;
use std::sync::Arc;

use crate::math::clamp_or;
use crate::scene::animation::{Animated, AnimatedObject, ObjectPlacement};
use crate::scene::attachment::Attachment;
use crate::scene::ids::{ModelId, PropId};
use crate::scene::model::Shape;
use crate::scene::prop::{Prop, PropInstance};
use crate::scene::slots::store;
use crate::scene::world::Scene;

impl Scene {
    /// Places a model. Any number of props can share one.
    pub fn add_prop(&mut self, prop: Prop) -> PropId {
        let (slot, index) = self.prop_slots.insert();
        self.store_prop(index, prop);
        PropId(slot)
    }

    /// A copy of a prop. Change it, and put it back with [`Scene::set_prop`]. For a stale id, it is a hidden prop.
    pub fn prop(&self, id: PropId) -> Prop {
        let stale = Prop { visible: false, ..Prop::new(ModelId(usize::MAX), [0.0; 3]) };
        self.instance(id).map_or(stale, |instance| instance.prop)
    }

    /// Replaces a prop: moves it, turns it, hides it or gives it another model.
    pub fn set_prop(&mut self, id: PropId, prop: Prop) {
        if let Some(index) = self.prop_slots.index(id.0) {
            self.store_prop(index, prop);
        }
    }

    /// Changes some fields of a prop. Returns what `edit` returns, or `None` if the id is stale.
    #[doc(alias = "prop_mut")]
    pub fn edit_prop<T>(&mut self, id: PropId, edit: impl FnOnce(&mut Prop) -> T) -> Option<T> {
        let mut prop = self.instance(id)?.prop;
        let result = edit(&mut prop);
        self.set_prop(id, prop);
        Some(result)
    }

    /// Removes a prop, and returns it. `None` if the id is stale. Its model stays in the scene.
    pub fn remove_prop(&mut self, id: PropId) -> Option<Prop> {
        let prop = self.prop(id);
        let index = self.prop_slots.remove(id.0)?;
        self.names.props.retain(|_, named| *named != id);
        self.bodies.shown_by_props.remove(&index);
        self.store_prop(index, Prop { visible: false, rides: false, ..prop });
        Some(prop)
    }

    /// All props, in the order in which they were added. A new prop may take the place of a removed one.
    pub fn props(&self) -> impl Iterator<Item = PropId> + use<> {
        self.prop_slots.all().map(PropId)
    }

    pub(crate) fn instance(&self, id: PropId) -> Option<&PropInstance> {
        Some(&self.props[self.prop_slots.index(id.0)?])
    }

    /// How far a prop reaches above its origin, in world units.
    pub(crate) fn prop_height(&self, id: PropId) -> f32 {
        let Some(instance) = self.instance(id) else { return 0.0 };
        let bounds = instance.bounds(self.model(instance.prop.model));
        (bounds.max.z - instance.prop.position[2]).max(0.0)
    }

    /// The id of prop number `index`.
    pub(crate) fn prop_id(&self, index: usize) -> PropId {
        PropId(self.prop_slots.slot_at(index))
    }

    /// Makes a prop go round some of its model's frames as time passes.
    pub(crate) fn loop_frames(&mut self, id: PropId, frames: Range<usize>, frames_per_second: f32) {
        let prop = self.prop(id).animated(frames.clone(), 0.0);
        self.set_prop(id, prop);
        let placement = ObjectPlacement { position: prop.position.into(), yaw: prop.yaw };
        let still = Animated::still(AnimatedObject::Prop(id), placement);
        self.script.animated.push(Animated { frames, frames_per_second, ..still });
    }

    /// The shape that a prop is to have at `index`, if it is animated and not at its first frame.
    fn pose_for(&self, index: usize, prop: Prop) -> Option<Arc<Shape>> {
        let key_frames = self.model(prop.model).key_frames.as_ref()?;
        if prop.frame == 0 && prop.blend == 0.0 {
            return None;
        }
        if let Some(old) = self.props.get(index)
            && old.prop.model == prop.model
            && old.prop.frame == prop.frame
            && old.prop.blend == prop.blend
            && old.pose.is_some()
        {
            return old.pose.clone();
        }
        let mesh = key_frames.pose(prop.frame, clamp_or(prop.blend, 0.0..=1.0, 0.0));
        Some(Arc::new(Shape::Mesh(mesh)))
    }

    fn store_prop(&mut self, index: usize, prop: Prop) {
        let mut instance = PropInstance::new(prop, self.model(prop.model));
        instance.is_shown &= prop.model.0 < self.models.len();
        instance.pose = self.pose_for(index, prop);
        let sphere = instance.sphere(self.model(prop.model));
        store(&mut self.spheres, index, sphere);
        store(&mut self.props, index, instance);

        if prop.rides
            && let Some(attachment) = Attachment::to_ground(&self.map, prop.position.into())
        {
            self.script.riding_props.insert(index, attachment);
        } else {
            self.script.riding_props.remove(&index);
        }
    }
}
