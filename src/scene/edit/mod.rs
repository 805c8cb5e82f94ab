//! How a program adds, finds, changes and removes each part of a scene. Whatever moves other things with it, such as
//! opening a door, is in `play/commands.rs`.

mod animations;
mod bones;
mod lights;
mod models;
mod names;
mod palette;
mod props;
mod sectors;
mod sprites;
mod textures;
