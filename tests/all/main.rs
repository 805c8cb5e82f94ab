//! Tests of the public API and the command line. They are one program, so that they link once.
//!
//! Those marked `ignore` need Debian's `freedoom`, `xvfb`, `xdotool`, `python3-pil` and `imagemagick`: run them with
//! `cargo test -- --ignored`.

mod animation;
mod bodies;
mod colour_keys;
mod command_line;
mod compressed;
mod damaged_archives;
mod drawing;
mod freedoom;
mod game_keys;
mod gltf_files;
mod gltf_json;
mod golden;
mod growth;
mod kit;
mod layout;
mod library;
mod light;
mod limits;
mod machines;
mod materials;
mod md2_files;
mod moving;
mod obj_files;
mod objects;
mod outputs;
mod pictures;
mod port_archives;
mod port_light;
mod port_maps;
mod port_polyobjects;
mod port_skies;
mod port_subviews;
mod port_textures;
mod port_triggers;
mod portals;
mod random_scenes;
mod short_forms;
mod slab_light;
mod subviews;
mod support;
mod text_scenes;
mod true_colour;
mod viewer;
mod voxel_files;
mod wad_builder;
mod wad_files;
mod walking;
mod warden;
mod water;
#[cfg(all(feature = "window", target_os = "linux"))]
mod window;
mod worlds;
mod xray;
