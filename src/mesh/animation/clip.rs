//! Clips: named animations, such as a walk. A clip has a channel of keys for each property that it changes.
//!
//! A model's clips lie end to end on one row of **frames**, so a frame and a fraction of the next name any moment of any
//! clip. An MD2's frames are its key frames. A glTF's clips have keys at any times, and are divided into equal frames.

use std::ops::Range;

use super::keys::Keys;

/// The rate of Quake II's key frames. A glTF's frames are made as near to it as a whole number of them allows.
pub const FRAMES_PER_SECOND: f32 = 10.0;

/// What a channel changes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub enum Property {
    Translation,
    Rotation,
    Scale,
    /// The weights of the node's morph targets.
    Weights,
}

pub struct Channel {
    /// The index of a node of the skeleton.
    pub node: usize,
    pub property: Property,
    pub keys: Keys,
}

pub struct Clip {
    pub name: String,
    pub frames: Range<usize>,
    /// The time that all its frames take.
    pub seconds: f32,
    /// Whether its last frame only leads back to its first, as an MD2's does. Played once, it ends as that frame begins.
    pub closes_loop: bool,
    /// The channels, sorted by their nodes.
    pub channels: Vec<Channel>,
}

impl Clip {
    pub fn channels_of(&self, node: usize) -> impl Iterator<Item = &Channel> {
        let first = self.channels.partition_point(|channel| channel.node < node);
        self.channels[first..].iter().take_while(move |channel| channel.node == node)
    }
}

/// One moment of one clip. A pose is made from a list of these, each of which is laid over those before it.
#[derive(Clone, Copy)]
pub struct ClipSample<'a> {
    /// With no clip, every node is at rest.
    pub clip: Option<&'a Clip>,
    pub seconds: f32,
    /// How much it replaces the samples before it, from 0 to 1. It is under 1 during a cross-fade.
    pub share: f32,
}

impl ClipSample<'_> {
    pub fn channels_of(&self, node: usize) -> impl Iterator<Item = &Channel> {
        self.clip.into_iter().flat_map(move |clip| clip.channels_of(node))
    }
}
