//! What `docs/kit.md` describes.

mod canvas;
mod controls;
