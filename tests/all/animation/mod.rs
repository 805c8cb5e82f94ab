//! Meshes that move: what a glTF says, what a program asks for, and that culling keeps up with both.

mod builder;
mod culling;
mod files;
mod playing;
