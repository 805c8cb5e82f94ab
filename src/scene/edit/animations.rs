//! Playing a prop's animations, and hiding its parts.

use crate::scene::ids::PropId;
use crate::scene::playback::{Playback, PlayingFrames};
use crate::scene::prop::{FadingFrame, Prop};
use crate::scene::world::Scene;

/// The most animations that a prop fades between at once. Past that, the oldest is dropped.
const MAX_FADING: usize = 8;

impl Scene {
    /// Plays one of the [animations](crate::Model::animation) of a glTF or an MD2, as the scene's time passes. Returns
    /// `false` if the prop's model has none of that name.
    ///
    /// Asking for the loop that is already playing only changes its speed, so a game can ask in every frame. The animation
    /// goes on when the prop is moved. It stops if the program gives the prop another model, or a frame other than 0.
    ///
    /// ```no_run
    /// # use finesine::{Playback, Prop, Scene, load};
    /// # let mut scene = Scene::new();
    /// let model = scene.add_model(load::model("knight.glb")?);
    /// let knight = scene.add_prop(Prop::new(model, [0.0; 3]));
    /// scene.play_animation(knight, "Attack", Playback::ONCE);
    /// // In each frame:
    /// if scene.animation_has_ended(knight) {
    ///     scene.play_animation(knight, "Idle", Playback::LOOP.fading_in(0.2));
    /// }
    /// # Ok::<(), load::Error>(())
    /// ```
    #[doc(alias = "play_clip", alias = "cross_fade")]
    pub fn play_animation(&mut self, id: PropId, name: &str, playback: Playback) -> bool {
        let Some(clip) = self.model(self.prop(id).model).clip_named(name) else { return false };
        self.play_frames(id, PlayingFrames::of_clip(clip, playback, self.script.seconds()));
        true
    }

    /// Stops a prop's animation, and leaves it in its present frame. To put a glTF at rest, set its frame to 0.
    pub fn stop_animation(&mut self, id: PropId) {
        if let Some(index) = self.prop_slots.index(id.0) {
            self.script.playing.remove(index);
            self.show_frames(index, self.props[index].prop, Vec::new());
        }
    }

    /// The name of the animation that a prop is playing, or has played to its end.
    pub fn playing_animation(&self, id: PropId) -> Option<&str> {
        let first_frame = self.newest_playing(id)?.frames.start;
        let rig = &self.model(self.prop(id).model).rigged.as_ref()?.rig;
        Some(&rig.clips[rig.clip_at(first_frame)?].name)
    }

    /// How many seconds of its animation a prop has reached, at the file's own speed. `None` if it is at rest.
    #[doc(alias = "progress")]
    pub fn animation_time(&self, id: PropId) -> Option<f32> {
        let instance = self.instance(id)?;
        let rig = &self.model(instance.prop.model).rigged.as_ref()?.rig;
        let sample = instance.newest_sample(rig, 1.0);
        sample.clip.map(|_| sample.seconds)
    }

    /// Whether a prop's animation was played [once](Playback::ONCE), and has reached its end.
    #[doc(alias = "finished")]
    pub fn animation_has_ended(&self, id: PropId) -> bool {
        let Some(playing) = self.newest_playing(id) else { return false };
        playing.end.is_some_and(|end| playing.played_by(self.script.seconds()) >= end)
    }

    /// Hides a [node](crate::Model::node_names) of one prop with all the nodes under it, or shows it again. What is hidden
    /// is not drawn, hit or collided with. Returns `false` if the prop's model has no node of that name.
    #[doc(alias = "hide_node")]
    pub fn set_node_visible(&mut self, id: PropId, name: &str, visible: bool) -> bool {
        let Some(index) = self.prop_slots.index(id.0) else { return false };
        let Some(node) = self.model(self.prop(id).model).node_named(name) else { return false };
        let state = &mut self.props[index].rig_state;
        let was_visible = !state.hidden_nodes.contains(&node);
        if visible == was_visible {
            return true;
        }
        if visible {
            state.hidden_nodes.retain(|&hidden| hidden != node);
        } else {
            state.hidden_nodes.push(node);
        }
        state.pose.take();
        self.store_prop(index, self.props[index].prop);
        true
    }

    fn newest_playing(&self, id: PropId) -> Option<&PlayingFrames> {
        self.script.playing.get(self.prop_slots.index(id.0)?)?.last()
    }

    /// Makes a prop play some of its model's frames, over any that it was playing.
    pub(crate) fn play_frames(&mut self, id: PropId, frames: PlayingFrames) {
        let Some(index) = self.prop_slots.index(id.0) else { return };
        let now = self.script.seconds();
        let Prop { frame, blend, .. } = self.props[index].prop;
        let mut playing = self.script.playing.remove(index).unwrap_or_default();

        if let Some(newest) = playing.last_mut()
            && newest.frames == frames.frames
            && newest.end.is_none()
            && frames.end.is_none()
        {
            // The loop goes on from where it is.
            let played = newest.played_by(now);
            newest.frames_per_second = frames.frames_per_second;
            newest.skipped += played - newest.played_by(now);
        } else {
            if playing.is_empty() {
                playing.push(PlayingFrames::held(frame, blend));
            } else if playing.len() > MAX_FADING {
                playing.remove(0);
            }
            playing.push(frames);
        }
        self.show_playing(index, &mut playing);
        self.script.playing.insert(index, playing);
    }

    /// Gives prop number `index` the frames that are `playing` now, and drops those that have faded away.
    pub(crate) fn show_playing(&mut self, index: usize, playing: &mut Vec<PlayingFrames>) {
        let now = self.script.seconds();
        let oldest_shown = playing.iter().rposition(|frames| frames.share_at(now) == 1.0).unwrap_or(0);
        playing.drain(..oldest_shown);

        let mut fading = Vec::new();
        for (older, newer) in playing.iter().zip(&playing[1..]) {
            let (frame, blend) = older.frame_at(now);
            fading.push(FadingFrame { frame, blend, replaced: newer.share_at(now) });
        }
        let (frame, blend) = playing[playing.len() - 1].frame_at(now);
        self.show_frames(index, Prop { frame, blend, ..self.props[index].prop }, fading);
    }

    fn show_frames(&mut self, index: usize, prop: Prop, fading: Vec<FadingFrame>) {
        let instance = &mut self.props[index];
        if fading != instance.rig_state.fading {
            instance.rig_state.fading = fading;
            instance.rig_state.pose.take();
        } else if prop == instance.prop {
            return;
        }
        self.store_prop(index, prop);
    }
}
