//! Choosing the animation of a lone model.

use crate::scene::playback::PlayingFrames;
use crate::scene::{Playback, PropId, Scene};

/// The only prop of a scene that has no map.
fn lone_prop(scene: &Scene) -> Option<PropId> {
    if scene.has_sectors() || scene.props.len() != 1 { None } else { scene.props().next() }
}

/// Fades to the next animation, or else to the one before, and returns a message that names it.
pub fn step(scene: &mut Scene, is_forwards: bool) -> Option<String> {
    const FADE_SECONDS: f32 = 0.2;

    let id = lone_prop(scene)?;
    let prop = scene.prop(id);
    let rig = &scene.model(prop.model).rigged.as_ref()?.rig;
    let count = rig.clips.len();
    let index = match rig.clip_at(prop.frame) {
        Some(present) if is_forwards => (present + 1) % count,
        Some(present) => (present + count - 1) % count,
        None => 0,
    };
    let clip = rig.clips.get(index)?;
    let message = format!("{} ({} of {count})", clip.name, index + 1);
    scene.play_frames(
        id,
        PlayingFrames::of_clip(clip, Playback::LOOP.fading_in(FADE_SECONDS), scene.script.seconds()),
    );
    Some(message)
}

/// Makes a lone model that has been reloaded play what its `old` version did.
pub fn resume(scene: &mut Scene, old: &Scene) {
    if let Some(id) = lone_prop(scene)
        && let Some(name) = lone_prop(old).and_then(|old_id| old.playing_animation(old_id))
    {
        scene.play_animation(id, name, Playback::LOOP);
    }
}
