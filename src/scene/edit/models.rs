//! Adding and changing models.

use std::sync::LazyLock;

use crate::scene::ids::ModelId;
use crate::scene::model::{Model, Shape};
use crate::scene::world::Scene;
use crate::voxel::Volume;

impl Scene {
    /// Makes a model available to props. Unless the palette is [fixed](Scene::fix_palette), the next frame chooses a new
    /// one.
    pub fn add_model(&mut self, mut model: Model) -> ModelId {
        self.warnings.append(&mut model.warnings);
        self.sources.append(&mut model.sources);
        self.has_had_colour |= model.needs_true_colour();
        self.models.push(model);
        self.update_colormaps(None);
        ModelId(self.models.len() - 1)
    }

    /// A model that was added or loaded. For an unknown id, it is a voxel model with no voxels.
    pub fn model(&self, id: ModelId) -> &Model {
        static EMPTY: LazyLock<Model> =
            LazyLock::new(|| Volume::new([1; 3]).expect("the size is valid").into());
        self.models.get(id.0).unwrap_or_else(|| &EMPTY)
    }

    /// Replaces a model, and with it the shape of every prop that shows it. Their animations stop, their hidden nodes
    /// show again, and what is fixed to their bones is released.
    pub fn set_model(&mut self, id: ModelId, model: Model) {
        if let Some(stored) = self.models.get_mut(id.0) {
            self.has_had_colour |= model.needs_true_colour();
            let had_rig = stored.rigged.is_some();
            *stored = model;
            for index in 0..self.props.len() {
                if had_rig && self.props[index].prop.model == id {
                    self.reset_rig(index);
                }
            }
            self.update_colormaps(Some(id));
            self.place_props_again(id);
        }
    }

    /// Changes a voxel model, or its first frame if it has several, and with it every prop that shows it. Any glass
    /// in that frame becomes opaque.
    ///
    /// Returns what `edit` returns, or `None` if the model is a mesh or the id is unknown.
    pub fn edit_volume<T>(&mut self, id: ModelId, edit: impl FnOnce(&mut Volume) -> T) -> Option<T> {
        let Shape::Voxels(frames) = &mut self.models.get_mut(id.0)?.shape else { return None };
        frames[0].layers.clear();
        let volume = &mut frames[0].volume;
        let old_size = volume.size();
        let old_swatches = volume.swatches();
        let result = edit(volume);
        let is_resized = volume.size() != old_size;
        let is_recoloured = volume.swatches() != old_swatches;
        if is_recoloured {
            self.update_colormaps(Some(id));
        }
        if is_resized {
            self.place_props_again(id);
        }
        Some(result)
    }

    fn place_props_again(&mut self, model: ModelId) {
        for id in self.props() {
            if self.prop(id).model == model {
                self.set_prop(id, self.prop(id));
            }
        }
    }
}
