//! A halo for a light that moves. It is a mesh, since a prop can follow a path and a sprite cannot.
//!
//! It is an upright square about the origin, with a white halo on it, for an additive prop. Two such props at right
//! angles show from every side. The normals point inwards, so a point light at the origin gives the halo its colour.

pub const MATERIAL: &str = "\
newmtl aura
Kd 1 1 1
map_Kd aura.png
";

/// The square has a face for each of its sides. Y is up, as OBJ has it.
pub const MESH: &str = "\
mtllib aura.mtl
usemtl aura
v -32 -32 0
v 32 -32 0
v 32 32 0
v -32 32 0
vt 0 0
vt 1 0
vt 1 1
vt 0 1
vn 0.707 0.707 0
vn -0.707 0.707 0
vn -0.707 -0.707 0
vn 0.707 -0.707 0
f 1/1/1 2/2/2 3/3/3 4/4/4
f 4/4/4 3/3/3 2/2/2 1/1/1
";
