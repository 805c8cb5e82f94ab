//! The keys of a prop that choose its model, and what that model shows and plays.

use std::path::Path;

use super::format::{Name, PropTable};
use super::source::SceneText;
use crate::load::error::excerpt;
use crate::load::first_animation::{first_animation, name_list};
use crate::load::{Error, Options, built_in, read_model};
use crate::scene::playback::PlayingFrames;
use crate::scene::{Model, ModelId, PropId, Scene};

/// The keys that go into loading a model. Props that agree on them share one.
#[derive(PartialEq, Eq, Hash)]
pub struct ModelKeys<'a> {
    /// The folder that the names of its files are relative to.
    folder: &'a Path,
    model: &'a Name,
    translucency: bool,
    skin: &'a Option<Name>,
    animations_from: &'a [Name],
}

impl<'a> ModelKeys<'a> {
    pub fn of(source: &'a SceneText, table: &'a PropTable) -> Self {
        Self {
            folder: source.folder_of(&table.model),
            model: &table.model,
            translucency: table.translucency.unwrap_or(true),
            skin: &table.skin,
            animations_from: &table.animations_from,
        }
    }
}

pub fn load_model(source: &SceneText, table: &PropTable) -> Result<Model, Error> {
    let keys = ModelKeys::of(source, table);
    let mut options = Options::new().translucency(keys.translucency);
    if let Some(path) = built_in::MODELS.path(keys.model.get_ref()) {
        if let Some(name) = keys.skin.as_ref().or(keys.animations_from.first()) {
            return source.reject(name, "a built-in model takes no skin, and no other animations");
        }
        return read_model(&*built_in::FILES, path, &options);
    }

    if let Some(name) = keys.skin {
        options = options.skin(source.find(name, std::iter::empty())?);
    }
    for name in keys.animations_from {
        options = options.animations_from(source.find(name, std::iter::empty())?);
    }
    read_model(source.files, &source.find(keys.model, built_in::MODELS.names())?, &options)
}

pub fn warn_if_too_small(source: &SceneText, table: &PropTable, model: ModelId, scene: &mut Scene) {
    if scene.has_sectors()
        && table.scale.is_none()
        && let Some(scale) = scene.model(model).suggested_scale()
    {
        let name = excerpt(table.model.get_ref());
        let cause =
            format!("`{name}` is in metres, and so is too small to see among rooms: write `scale = {scale}`");
        scene.warnings.push(source.warning(table.model.span(), cause));
    }
}

pub fn hide_nodes(source: &SceneText, table: &PropTable, id: PropId, scene: &mut Scene) -> Result<(), Error> {
    for name in &table.hide {
        if !scene.set_node_visible(id, name.get_ref(), false) {
            let known = name_list(scene.model(scene.prop(id).model).node_names());
            return source.reject(
                name,
                format!("this model has no node `{}`: it has {known}", excerpt(name.get_ref())),
            );
        }
    }
    Ok(())
}

/// A mesh plays one of its animations. A voxel model plays all its frames, but only if it has an `fps`.
pub fn start_playing(
    source: &SceneText,
    table: &PropTable,
    id: PropId,
    scene: &mut Scene,
) -> Result<(), Error> {
    let model = scene.model(scene.prop(id).model);
    // This checks that `fps` is in range, and that there are frames to play.
    source.tics_per_frame(model.frames(), &table.fps)?;

    let name = table.animation.as_ref();
    let mut playing = match first_animation(model, name.map(|name| name.get_ref().as_str())) {
        Ok(Some(playing)) => playing,
        Ok(None) if model.volume().is_some() && table.fps.is_some() => {
            PlayingFrames::looping(0..usize::MAX, 0.0)
        }
        Ok(None) => return Ok(()),
        Err(cause) => return source.reject(name.unwrap_or(&table.model), format!("this model {cause}")),
    };
    if let Some(fps) = &table.fps {
        playing.frames_per_second = fps.get_ref().0.into();
    }
    scene.play_frames(id, playing);
    Ok(())
}
