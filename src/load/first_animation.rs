//! The animation that a prop starts with, in a scene file or as a lone model.

use super::bytes::Cause;
use super::error::excerpt;
use crate::scene::playback::PlayingFrames;
use crate::scene::{Model, Playback};

/// The name that asks for no animation, unless the model has one that is so called.
const NONE: &str = "none";

/// The animation with this name or, with no name, the first. `None` if the model is to stay at rest.
pub fn first_animation(model: &Model, name: Option<&str>) -> Result<Option<PlayingFrames>, Cause> {
    let clip = match name {
        None => model.clips().first(),
        Some(name) => model.clip_named(name),
    };
    match (clip, name) {
        (Some(clip), _) => Ok(Some(PlayingFrames::of_clip(clip, Playback::LOOP, 0.0))),
        (None, None | Some(NONE)) => Ok(None),
        (None, Some(name)) => {
            let known = name_list(model.animations().map(|(name, _)| name));
            Err(format!("has no animation `{}`: it has {known}", excerpt(name)))
        }
    }
}

/// Some names from a file, as a list for a message.
pub fn name_list<'a>(names: impl Iterator<Item = &'a str>) -> String {
    const MAX_LISTED: usize = 100;
    let mut listed: Vec<String> = names.take(MAX_LISTED + 1).map(excerpt).collect();
    if let Some(first_unlisted) = listed.get_mut(MAX_LISTED) {
        *first_unlisted = "and more".into();
    }
    if listed.is_empty() { "none".into() } else { listed.join(", ") }
}
