//! Adding, changing and removing props.

use crate::scene::attachment::Attachment;
use crate::scene::ids::{ModelId, PropId};
use crate::scene::prop::{Prop, PropInstance, RigState};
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
    pub fn set_prop(&mut self, id: PropId, mut prop: Prop) {
        let Some(index) = self.prop_slots.index(id.0) else { return };
        let old = self.props[index].prop;
        let changes_frame = prop.frame != old.frame || prop.blend != old.blend;
        if prop.model != old.model {
            self.reset_rig(index);
        } else if changes_frame && self.script.playing.contains(index) {
            // A prop that is made afresh has frame 0, which is no reason to stop its animation.
            if prop.frame == 0 && prop.blend == 0.0 {
                prop.frame = old.frame;
                prop.blend = old.blend;
            } else {
                self.stop_animation(id);
            }
        }
        self.store_prop(index, prop);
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
        self.bodies.shown_by_props.remove(index);
        self.reset_rig(index);
        self.take_attachment(index);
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

    /// How far a prop at rest reaches above its origin, in world units.
    pub(crate) fn prop_height(&self, id: PropId) -> f32 {
        let Some(instance) = self.instance(id) else { return 0.0 };
        let bounds = self.model(instance.prop.model).bounds(instance.prop.frame).placed(&instance.to_world);
        (bounds.max.z - instance.prop.position[2]).max(0.0)
    }

    /// The id of prop number `index`.
    pub(crate) fn prop_id(&self, index: usize) -> PropId {
        PropId(self.prop_slots.slot_at(index))
    }

    /// Forgets all that depends on a prop's model: what it plays, what it hides, and what it holds.
    pub(super) fn reset_rig(&mut self, index: usize) {
        self.script.playing.remove(index);
        self.props[index].rig_state = RigState::default();
        let held: Vec<usize> = self.held_by(index).collect();
        for held_index in held {
            self.take_attachment(held_index);
        }
    }

    /// Stores a prop, and takes along any that are fixed to it.
    pub(super) fn store_prop(&mut self, index: usize, prop: Prop) {
        self.store_instance(index, prop);
        let mut waiting: Vec<usize> = self.held_by(index).collect();
        while let Some(held) = waiting.pop() {
            self.store_instance(held, self.props[held].prop);
            waiting.extend(self.held_by(held));
        }
    }

    fn store_instance(&mut self, index: usize, prop: Prop) {
        let prop = self.at_bone(index, prop);
        let mut instance = PropInstance::new(prop, self.model(prop.model));
        instance.is_shown &= prop.model.0 < self.models.len();
        if instance.is_shown && prop.viewmodel {
            instance.is_shown = false;
            self.viewmodel_props.insert(index);
        } else {
            self.viewmodel_props.remove(&index);
        }
        if let Some(old) = self.props.get_mut(index) {
            instance.rig_state = std::mem::take(&mut old.rig_state);
            if prop.frame != old.prop.frame || prop.blend != old.prop.blend {
                instance.rig_state.pose.take();
            }
        }
        let sphere = instance.sphere(self.model(prop.model));
        self.prop_grid.set(index, prop.position.into(), sphere);
        store(&mut self.spheres, index, sphere);
        store(&mut self.props, index, instance);

        if prop.rides
            && !prop.viewmodel
            && let Some(attachment) = Attachment::to_ground(&self.map, prop.position.into())
        {
            self.script.riding_props.insert(index, attachment);
        } else {
            self.script.riding_props.remove(index);
        }
    }
}
