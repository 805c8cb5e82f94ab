//! The world that you draw. Each week uses a part of it.

use crate::vector::{Vec2, Vec3, vec3};

/// Red, green and blue, each from 0 to 255.
pub type Rgb = [u8; 3];

/// The 256 colours that a pixel can have.
pub type Palette = [Rgb; 256];

/// The number of levels of light. Shade 0 is full light, and shade 31 is darkness.
pub const SHADES: usize = 32;

/// The light table: `colormap[shade][colour]` is the palette index of that colour in that light.
pub type Colormap = [[u8; 256]; SHADES];

/// The width and the height of every texture, in texels.
pub const TEXTURE_SIZE: usize = 64;

/// A small picture. `texture[u][v]` is the palette index of the texel in column `u` and row `v`, from the top left.
pub type Texture = [[u8; TEXTURE_SIZE]; TEXTURE_SIZE];

/// A sprite's texel of this value is transparent.
pub const HOLE: u8 = 255;

/// The width of a cell of the grid, and the height of its walls.
pub const CELL: f32 = 64.0;

/// Everything that there is to draw.
#[derive(Clone)]
pub struct World {
    /// Eight ramps of 32 colours, each from dark to light: grey, red, sand, green, blue, brown, violet and gold.
    pub palette: Palette,
    /// The light table, which is made from the palette.
    pub colormap: Box<Colormap>,
    /// Everything that has a `texture` holds an index into this list.
    pub textures: Vec<Texture>,
    /// The maze of weeks 3 and 4.
    pub grid: Grid,
    /// The map of weeks 1, 2, 5 and 6.
    pub sectors: Vec<Sector>,
    /// The sky of week 6: 1,024 columns of 128 palette indices, as `sky[u][v]`.
    pub sky: Vec<[u8; 128]>,
    /// The sprites of week 6.
    pub sprites: Vec<Sprite>,
    /// The meshes of weeks 7 to 10.
    pub meshes: Vec<Mesh>,
    /// The placed copies of those meshes.
    pub props: Vec<Prop>,
    /// The unit vector towards the sun.
    pub sun: Vec3,
    /// The voxel model of weeks 11 and 12.
    pub voxels: Voxels,
}

/// A maze of square cells. Cell `[i, j]` runs from `i * CELL` to `(i + 1) * CELL` in x, and likewise in y.
#[derive(Clone, Debug)]
pub struct Grid {
    /// The cells, as `cells[j][i]`. Read them through [`Grid::wall`].
    pub cells: Vec<Vec<Option<usize>>>,
    /// The texture of the floor, which is at height 0.
    pub floor_texture: usize,
    /// The texture of the ceiling, which is at height [`CELL`].
    pub ceiling_texture: usize,
}

impl Grid {
    /// The texture of a solid cell, or `None` for an empty one. All cells outside the maze are solid.
    pub fn wall(&self, [i, j]: [i32; 2]) -> Option<usize> {
        const OUTSIDE: Option<usize> = Some(0);
        let Some(row) = self.cells.get(j as usize) else { return OUTSIDE };
        row.get(i as usize).copied().unwrap_or(OUTSIDE)
    }
}

/// A room with a level floor and a level ceiling. It can be concave, and can have pillars or other sectors in it.
#[derive(Clone, Debug)]
pub struct Sector {
    /// The height of the floor.
    pub floor: f32,
    /// The height of the ceiling.
    pub ceiling: f32,
    /// The floor's texture, as an index into the world's textures.
    pub floor_texture: usize,
    /// The ceiling's texture, or `None` if the sector is open to the sky.
    pub ceiling_texture: Option<usize>,
    /// The sector's shade right beside the eye.
    pub darkness: f32,
    /// All the walls around the sector, in no particular order.
    pub walls: Vec<Wall>,
}

/// A straight wall. Seen from inside its sector, it runs from left to right.
#[derive(Clone, Copy, Debug)]
pub struct Wall {
    /// The left end, on the plan.
    pub left: Vec2,
    /// The right end, on the plan.
    pub right: Vec2,
    /// For a portal, the index of the sector behind it. `None` for a solid wall.
    pub next: Option<usize>,
    /// The wall's texture, which also covers the steps above and below a portal.
    pub texture: usize,
}

/// A flat picture that always faces the screen. Its whole texture is stretched over it once.
#[derive(Clone, Copy, Debug)]
pub struct Sprite {
    /// The middle of the sprite's bottom edge.
    pub feet: Vec3,
    /// The width and the height, in world units.
    pub size: Vec2,
    /// The sprite's texture, which has transparent texels: see [`HOLE`].
    pub texture: usize,
    /// The darkness of the sector that the sprite stands in.
    pub darkness: f32,
}

/// A shape made of triangles, in its own model space.
#[derive(Clone, Debug, Default)]
pub struct Mesh {
    /// The positions of the vertices.
    pub positions: Vec<Vec3>,
    /// The triangles.
    pub faces: Vec<Face>,
}

/// One triangle of a mesh.
#[derive(Clone, Copy, Debug)]
pub struct Face {
    /// Indices into the mesh's positions. They run counter-clockwise as seen from the front.
    pub corners: [usize; 3],
    /// Each corner's place in the texture, in texels. The texture repeats, and these can be negative.
    pub uvs: [Vec2; 3],
}

/// A mesh that is placed in the world. It is first scaled, then turned, and then moved.
#[derive(Clone, Copy, Debug)]
pub struct Prop {
    /// An index into the world's meshes.
    pub mesh: usize,
    /// An index into the world's textures.
    pub texture: usize,
    /// A positive factor for each of the mesh's own axes.
    pub scale: Vec3,
    /// The turn about the z axis, counter-clockwise as seen from above, in radians.
    pub yaw: f32,
    /// Where the mesh's origin goes.
    pub position: Vec3,
}

/// A cube of voxels.
#[derive(Clone)]
pub struct Voxels {
    /// The number of cells along each axis. It is a power of two.
    pub side: usize,
    /// The colours of the cells. Read them through [`Voxels::colour`].
    pub cells: Vec<u8>,
    /// Where the lowest corner of cell `[0, 0, 0]` is, in world space.
    pub corner: Vec3,
    /// The width of a cell, in world units.
    pub cell_size: f32,
}

impl Voxels {
    /// A cube of cells, each one unit wide, whose colours come from a function.
    pub fn from_fn(side: usize, mut colour: impl FnMut([usize; 3]) -> u8) -> Self {
        let mut cells = Vec::with_capacity(side.pow(3));
        for z in 0..side {
            for y in 0..side {
                for x in 0..side {
                    cells.push(colour([x, y, z]));
                }
            }
        }
        Self { side, cells, corner: vec3(0.0, 0.0, 0.0), cell_size: 1.0 }
    }

    /// A cell's index into the palette. It is 0 for an empty cell.
    #[inline]
    pub fn colour(&self, [x, y, z]: [usize; 3]) -> u8 {
        self.cells[(z * self.side + y) * self.side + x]
    }
}
