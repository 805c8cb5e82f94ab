//! The public voxel model: an octree and its colours.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{Affine3A, UVec3, Vec3};

use super::brick::{self, Cells};
use super::builder::OctreeBuilder;
use super::coarse;
use super::dda::Grid;
use super::edit::{CellBox, Effect};
use super::octree::{Cube, NodeKind, Octree, OctreeNode};
use super::plain::{VoxelHit, VoxelRay};
use super::tuned::{self, ChunkCache};
use crate::math::Aabb;
use crate::palette::WeightedColour;

/// The colour of every number in a new volume.
const GREY: [u8; 3] = [160; 3];

/// The most cells that [`Volume::from_fn`] fills.
const MAX_FILLED_CELLS: u64 = 1 << 30;

/// A box of voxels, stored as a sparse voxel octree that can be edited at any time.
///
/// Each cell holds a number: 0 for empty, or one of 255 [colours](Self::set_colour). Cell `[x, y, z]` is the unit cube
/// whose lowest corner is at those coordinates, with Z up. As a prop, the volume has its origin at the middle of its
/// base.
///
/// ```
/// use finesine::Volume;
///
/// let mut hill = Volume::from_fn([32, 32, 16], |[x, _, z]| u8::from(z < x / 2))?;
/// hill.set_colour(1, [90, 160, 60]);
/// hill.fill_sphere([24.0, 16.0, 12.0], 5.0, 0);
///
/// let hit = hill.cast([24.5, 16.5, 30.0], [0.0, 0.0, -1.0]).expect("the ray points at the crater");
/// assert_eq!((hit.cell, hit.normal), ([24, 16, 6], [0, 0, 1]));
/// # Ok::<(), finesine::VolumeError>(())
/// ```
#[doc(alias = "sparse voxel octree", alias = "SVO", alias = "voxel grid")]
#[derive(Clone, Debug)]
pub struct Volume {
    pub(crate) tree: Octree,
    /// The same cells as a flat array. It is made when `voxels=cells` first needs it, and dropped at every edit.
    pub(super) grid: OnceLock<Option<Grid>>,
    /// The surface, as the tuned kernels draw it.
    pub(super) chunks: ChunkCache,
    /// The next level of detail, once it has been needed.
    coarser: OnceLock<Box<Self>>,
    /// The red, green and blue of each colour number.
    pub(crate) colours: [[u8; 3]; 256],
    /// The least light that each colour number has, where 255 is full light.
    pub(crate) glows: [u8; 256],
    /// Whether any cell has ever held each number.
    used: [bool; 256],
}

impl Volume {
    /// The most cells along any axis.
    pub const MAX_SIDE: u32 = 4096;

    /// An empty volume, whose colours are all grey.
    ///
    /// # Errors
    /// If a side is 0 or over [`Volume::MAX_SIDE`].
    pub fn new(size: [u32; 3]) -> Result<Self, VolumeError> {
        if !size.iter().all(|side| (1..=Self::MAX_SIDE).contains(side)) {
            return Err(VolumeError { size, limit: format!("each side must be 1 to {}", Self::MAX_SIDE) });
        }
        Ok(Self::from_tree(Octree::empty(size.into()), [GREY; 256], [false; 256]))
    }

    /// A volume in which each cell holds what `number_at` gives for it.
    ///
    /// # Errors
    /// As [`Volume::new`], or if there are over 2³⁰ cells.
    pub fn from_fn(size: [u32; 3], mut number_at: impl FnMut([u32; 3]) -> u8) -> Result<Self, VolumeError> {
        let mut volume = Self::new(size)?;
        if UVec3::from(size).as_i64vec3().element_product().cast_unsigned() > MAX_FILLED_CELLS {
            return Err(VolumeError { size, limit: "a function can fill at most 2^30 cells".into() });
        }
        let new_number = |cell: UVec3| {
            let number = number_at(cell.into());
            volume.used[usize::from(number)] = true;
            Some(number)
        };
        volume.tree.edit_cells(|_| Effect::Varies, new_number);
        volume.tree.compact();
        Ok(volume)
    }

    pub(crate) fn from_builder(builder: OctreeBuilder, colours: [[u8; 3]; 256], used: [bool; 256]) -> Self {
        Self::from_tree(builder.finish(), colours, used)
    }

    /// A copy with only the cells whose colour numbers are kept.
    pub(crate) fn filtered(&self, is_kept: impl Fn(u8) -> bool) -> Self {
        let mut new_numbers = [0; 256];
        let mut used = [false; 256];
        for number in (1..=u8::MAX).filter(|&number| is_kept(number)) {
            new_numbers[usize::from(number)] = number;
            used[usize::from(number)] = self.used[usize::from(number)];
        }
        Self::from_tree(self.tree.recoloured(&new_numbers), self.colours, used)
    }

    fn from_tree(tree: Octree, colours: [[u8; 3]; 256], used: [bool; 256]) -> Self {
        Self {
            tree,
            grid: OnceLock::new(),
            chunks: ChunkCache::default(),
            coarser: OnceLock::new(),
            colours,
            glows: [0; 256],
            used,
        }
    }

    /// The number of cells along each axis.
    pub fn size(&self) -> [u32; 3] {
        self.tree.size.into()
    }

    /// The octree's size in bytes. It is at most 1.1 for each cell, counting whole 4x4x4 bricks, plus 256.
    pub fn bytes(&self) -> usize {
        // The root is a word too.
        size_of::<u32>() * (self.tree.pool.len() + 1)
    }

    /// The red, green and blue of the cells that hold `number`.
    pub fn colour(&self, number: u8) -> [u8; 3] {
        self.colours[usize::from(number)]
    }

    /// Sets the red, green and blue of the cells that hold `number`.
    pub fn set_colour(&mut self, number: u8, colour: [u8; 3]) {
        self.colours[usize::from(number)] = colour;
    }

    /// What a cell holds. Cells outside the volume are empty.
    pub fn get(&self, cell: [u32; 3]) -> u8 {
        self.tree.leaf(cell.into()).number
    }

    /// Changes one cell. A cell outside the volume is left alone, here and in the fills.
    pub fn set(&mut self, cell: [u32; 3], number: u8) {
        let cell = UVec3::from(cell);
        self.used[usize::from(number)] = true;
        if cell.cmpge(self.tree.size).any() {
            return;
        }
        let effect = |cube: Cube| {
            // Clearing a cell's low bits gives the corner of the cube of this side that holds it.
            let holds_cell = cell & !(cube.side - 1) == cube.corner;
            if holds_cell { Effect::Varies } else { Effect::Nothing }
        };
        let set_cell = |_, cells: &mut Cells| cells[brick::number(cell)] = number;
        self.edit(CellBox { start: cell, end: cell + 1 }, effect, |tree| tree.edit_bricks(effect, set_cell));
    }

    /// Fills a box, given as a range along each axis. Filling with 0 carves.
    pub fn fill_box(&mut self, [x, y, z]: [Range<u32>; 3], number: u8) {
        let start = UVec3::new(x.start, y.start, z.start);
        let end = UVec3::new(x.end, y.end, z.end);
        let bounds = CellBox { start, end };
        let effect = |cube: Cube| {
            if !bounds.overlaps(cube) {
                Effect::Nothing
            } else if cube.corner.cmpge(start).all() && cube.upper_corner().cmple(end).all() {
                Effect::Fills(number)
            } else {
                Effect::Varies
            }
        };
        let is_inside = |cell: UVec3| cell.cmpge(start).all() && cell.cmplt(end).all();
        self.fill_shape(bounds, effect, is_inside, number);
    }

    /// Fills the cells whose centres are within a sphere. Filling with 0 carves.
    pub fn fill_sphere(&mut self, centre: [f32; 3], radius: f32, number: u8) {
        let is_a_sphere = Vec3::from(centre).is_finite() && radius >= 0.0;
        if !is_a_sphere {
            return;
        }
        // Moving the centre by half a cell lets a cell's lowest corner stand for its centre.
        let centre = Vec3::from(centre) - 0.5;
        let squared_radius = radius * radius;
        let effect = |cube: Cube| {
            let to_first_cell = cube.corner.as_vec3() - centre;
            let to_last_cell = (cube.upper_corner() - 1).as_vec3() - centre;
            let to_nearest = Vec3::ZERO.clamp(to_first_cell, to_last_cell);
            let to_farthest = to_first_cell.abs().max(to_last_cell.abs());
            if to_nearest.length_squared() > squared_radius {
                Effect::Nothing
            } else if to_farthest.length_squared() <= squared_radius {
                Effect::Fills(number)
            } else {
                Effect::Varies
            }
        };
        let is_inside = |cell: UVec3| cell.as_vec3().distance_squared(centre) <= squared_radius;
        // One more cell on each side allows for rounding.
        let bounds =
            CellBox { start: (centre - radius - 1.0).as_uvec3(), end: (centre + radius + 2.0).as_uvec3() };
        self.fill_shape(bounds, effect, is_inside, number);
    }

    /// Fills a shape within some `bounds`. It has this `effect` on whole cubes, and holds the cells for which `is_inside`
    /// is true.
    fn fill_shape(
        &mut self,
        bounds: CellBox,
        effect: impl Fn(Cube) -> Effect,
        is_inside: impl Fn(UVec3) -> bool,
        number: u8,
    ) {
        self.used[usize::from(number)] = true;
        let new_number = |cell: UVec3| if is_inside(cell) { Some(number) } else { None };
        self.edit(bounds, &effect, |tree| tree.edit_cells(&effect, new_number));
    }

    /// Changes the tree within some `bounds`, and drops or updates the copies of the cubes on which that has an `effect`.
    fn edit(&mut self, bounds: CellBox, effect: impl Fn(Cube) -> Effect, change: impl FnOnce(&mut Octree)) {
        self.grid.take();
        self.chunks.invalidate(self.tree.cube(), &effect);
        change(&mut self.tree);
        if let Some(coarser) = self.coarser.get_mut() {
            let edited = CellBox { end: bounds.end.min(self.tree.size), ..bounds };
            coarser.resample(&self.tree, coarse::stale_cells(edited));
        }
    }

    /// Visits every solid cell with the number that it holds, in no particular order.
    pub fn for_each(&self, mut visit: impl FnMut([u32; 3], u8)) {
        self.tree.each_solid(&mut |cube, number| {
            let end = cube.upper_corner();
            for z in cube.corner.z..end.z {
                for y in cube.corner.y..end.y {
                    for x in cube.corner.x..end.x {
                        visit([x, y, z], number);
                    }
                }
            }
        });
    }

    /// Casts a ray, in the volume's cell coordinates, and returns the first solid cell.
    ///
    /// A ray that only grazes a cell hits it. One that starts inside a solid cell hits it at distance 0.
    #[doc(alias = "raycast")]
    pub fn cast(&self, origin: [f32; 3], direction: [f32; 3]) -> Option<VoxelHit> {
        let origin = Vec3::from(origin);
        let direction = Vec3::from(direction);
        let is_a_ray = origin.is_finite() && direction.is_finite() && direction != Vec3::ZERO;
        if !is_a_ray {
            return None;
        }
        tuned::cast(&self.tree, &VoxelRay::new(origin, direction))
    }

    /// Walks the octree, skipping each cube for which `enters` is false, and visits the solid cubes that remain.
    pub(crate) fn search(&self, enters: &mut impl FnMut(Aabb) -> bool, visit: &mut impl FnMut(Aabb)) {
        self.search_cube(self.tree.root, self.tree.cube(), enters, visit);
    }

    fn search_cube(
        &self,
        node: OctreeNode,
        cube: Cube,
        enters: &mut impl FnMut(Aabb) -> bool,
        visit: &mut impl FnMut(Aabb),
    ) {
        let min = cube.corner.as_vec3() - self.base();
        let bounds = Aabb { min, max: min + cube.side as f32 };
        if node == OctreeNode::EMPTY || !enters(bounds) {
            return;
        }
        if let NodeKind::Uniform(_) = node.kind() {
            visit(bounds);
            return;
        }
        for octant in (0..8).rev() {
            self.search_cube(self.tree.child(node, cube, octant), cube.child(octant), enters, visit);
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tree.root == OctreeNode::EMPTY
    }

    /// The bounding box, relative to the middle of the base.
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb { min: -self.base(), max: self.tree.size.as_vec3() - self.base() }
    }

    pub(crate) fn base(&self) -> Vec3 {
        self.tree.base()
    }

    /// One swatch for each colour number. Numbers that no cell has held get no weight in the palette.
    pub(crate) fn swatches(&self) -> Vec<WeightedColour> {
        let mut counts = self.used.map(u64::from);
        counts[0] = 0;
        let mut swatches = WeightedColour::from_counts(&self.colours, &counts);
        for (swatch, glow) in swatches.iter_mut().zip(self.glows) {
            swatch.glow = [glow; 3];
        }
        swatches
    }

    /// Whether any cell has ever held a number that glows.
    pub(crate) fn has_glow(&self) -> bool {
        self.used.iter().zip(self.glows).any(|(&is_used, glow)| is_used && glow > 0)
    }
}

// The levels of detail, which `coarse.rs` explains.
impl Volume {
    /// The last level, at which the whole volume is one cell.
    pub(crate) fn last_level(&self) -> usize {
        self.tree.size.max_element().next_power_of_two().ilog2() as usize
    }

    /// One of the levels, and the transform that puts it where `to_world` puts the volume itself.
    pub(crate) fn placed_level(&self, level: usize, to_world: Affine3A) -> (&Self, Affine3A) {
        if level == 0 {
            return (self, to_world);
        }
        let coarse = self.level(level);
        let scale = (1 << level) as f32;
        // A level's size is rounded up, so the middle of its base is not quite the volume's.
        let shift = coarse.base() * scale - self.base();
        let to_fine = Affine3A::from_translation(shift) * Affine3A::from_scale(Vec3::splat(scale));
        (coarse, to_world * to_fine)
    }

    /// One of the levels, of which 0 is the volume itself. Each is made when first needed.
    pub(super) fn level(&self, level: usize) -> &Self {
        if level == 0 {
            return self;
        }
        let coarser = self.coarser.get_or_init(|| {
            let size = (self.tree.size + 1) / 2;
            let mut coarser = Self::from_tree(Octree::empty(size), self.colours, [false; 256]);
            coarser.resample(&self.tree, CellBox { start: UVec3::ZERO, end: size });
            Box::new(coarser)
        });
        coarser.level(level - 1)
    }

    /// Makes the cells within some `bounds` from the `finer` level.
    fn resample(&mut self, finer: &Octree, bounds: CellBox) {
        let effect = |cube: Cube| {
            if bounds.overlaps(cube) { coarse::resampling_effect(finer, cube) } else { Effect::Nothing }
        };
        let merge = |corner: UVec3, cells: &mut Cells| *cells = coarse::merged_brick(finer, corner);
        self.edit(bounds, effect, |tree| tree.edit_bricks(effect, merge));
    }
}

/// A size that no [`Volume`] can have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VolumeError {
    size: [u32; 3],
    /// The limit that the size is past, in words.
    limit: String,
}

impl fmt::Display for VolumeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.size;
        write!(out, "a volume cannot be {x}x{y}x{z}: {}", self.limit)
    }
}

impl std::error::Error for VolumeError {}
