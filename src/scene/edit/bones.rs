//! Fixing a prop to a bone of another, as a sword is fixed to a hand.
//!
//! The fixed prop is an ordinary one, whose position and angles are set again whenever its holder changes. Only the bones
//! between the root and that one are sampled, so a holder that is out of view is still not posed.

use glam::{DQuat, DVec3, EulerRot};

use crate::mesh::animation::LocalTransform;
use crate::scene::ids::PropId;
use crate::scene::playback::BoneAttachment;
use crate::scene::prop::{Prop, PropInstance};
use crate::scene::world::Scene;

impl Scene {
    /// Makes a prop move and turn with a bone, or any other [node](crate::Model::node_names), of the prop `holder`.
    ///
    /// The position and the angles that the prop has now become its offset from the bone. So one that is at `[0.0; 3]`
    /// sits as it would if it were the bone's child in the file. It keeps its own scale, and is a
    /// [viewmodel](Prop::viewmodel) if its holder is.
    ///
    /// Returns `false` if an id is stale, if the holder's model has no node of that name, or if the prop would hold itself.
    #[doc(alias = "attach", alias = "socket", alias = "parent")]
    pub fn fix_to_bone(&mut self, id: PropId, holder: PropId, bone: &str) -> bool {
        let Some(index) = self.prop_slots.index(id.0) else { return false };
        let Some(holder_index) = self.prop_slots.index(holder.0) else { return false };
        let Some(node) = self.model(self.prop(holder).model).node_named(bone) else { return false };
        let mut holders =
            std::iter::successors(Some(holder_index), |&held| self.script.holders.get(held).copied());
        if holders.any(|holder| holder == index) {
            return false;
        }

        // A prop that changes hands keeps its offset, since its own position is by now that of the old bone.
        let instance = &self.props[index];
        let offset = DVec3::from(instance.prop.position.map(f64::from));
        let rotation = DQuat::from_mat3(&instance.rotation.as_dmat3()).normalize();
        let old = self.take_attachment(index).unwrap_or(BoneAttachment { node, offset, rotation });
        self.script.holders.insert(index, holder_index);
        self.script.bone_attachments.insert([holder_index, index], BoneAttachment { node, ..old });
        self.store_prop(holder_index, self.props[holder_index].prop);
        true
    }

    /// Frees a prop from its bone, and leaves it where it is. Removing the holder, or changing its model, does so too.
    #[doc(alias = "detach")]
    pub fn release_from_bone(&mut self, id: PropId) {
        if let Some(index) = self.prop_slots.index(id.0) {
            self.take_attachment(index);
        }
    }

    /// Where a bone, or any other [node](crate::Model::node_names), of a prop is now, in world space.
    pub fn bone_position(&self, id: PropId, bone: &str) -> Option<[f32; 3]> {
        let instance = self.instance(id)?;
        let node = self.model(instance.prop.model).node_named(bone)?;
        Some(self.bone_in_world(instance, node)?.translation.as_vec3().into())
    }

    /// The transform that takes a model to a node of a prop's skeleton.
    fn bone_in_world(&self, holder: &PropInstance, node: usize) -> Option<LocalTransform> {
        let rig = &self.model(holder.prop.model).rigged.as_ref()?.rig;
        let mut to_world = holder.to_world.as_daffine3() * rig.skeleton.matrix_of(node, &holder.samples(rig));
        // That model has already been turned from its file's axes to ours, so the root's turn is undone first.
        to_world.matrix3 *= rig.skeleton.nodes[0].rest_matrix.matrix3.transpose();
        Some(LocalTransform::from_matrix(to_world))
    }

    pub(super) fn take_attachment(&mut self, index: usize) -> Option<BoneAttachment> {
        let holder = self.script.holders.remove(index)?;
        self.script.bone_attachments.remove(&[holder, index])
    }

    /// The indices of the props that prop number `holder` holds.
    pub(super) fn held_by(&self, holder: usize) -> impl Iterator<Item = usize> {
        self.script.bone_attachments.range([holder, 0]..[holder + 1, 0]).map(|(&[_, held], _)| held)
    }

    /// Prop number `index`, at its bone if it is fixed to one.
    pub(super) fn at_bone(&self, index: usize, prop: Prop) -> Prop {
        let Some(&holder_index) = self.script.holders.get(index) else { return prop };
        let attachment = self.script.bone_attachments[&[holder_index, index]];
        let Some(bone) = self.bone_in_world(&self.props[holder_index], attachment.node) else { return prop };
        let position = bone.translation + bone.rotation * attachment.offset;
        let (yaw, downwards, roll) = (bone.rotation * attachment.rotation).to_euler(EulerRot::ZYX);
        Prop {
            position: position.as_vec3().into(),
            yaw: yaw.to_degrees() as f32,
            pitch: -downwards.to_degrees() as f32,
            roll: roll.to_degrees() as f32,
            viewmodel: self.props[holder_index].prop.viewmodel,
            ..prop
        }
    }
}
