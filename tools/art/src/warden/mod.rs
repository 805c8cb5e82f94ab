//! The warden: a hooded figure with a staff, rigged and animated. Its files are the steps of making a rig.
//!
//! 1. `skeleton` is a tree of bones.
//! 2. `figure` is the mesh around them. Its *weights* say which bones each vertex follows. `loft` makes its shapes.
//! 3. `pose` turns the places of the hands and the feet into a rotation for each bone.
//! 4. `clips` gives a pose for each moment of each animation.
//! 5. `gltf` says all this in glTF's terms, and `glb` packs it into a file.
//!
//! Y is up, as glTF has it. The warden faces along x, as a prop that steers must, so z is to its right. Lengths are in
//! world units, like those of the other built-in models.

mod clips;
mod figure;
mod glb;
mod gltf;
mod loft;
mod pose;
mod skeleton;

pub use gltf::file;
