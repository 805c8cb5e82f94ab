//! The public voxel model: an octree and its colours.

use std::fmt;
use std::ops::Range;
use std::sync::OnceLock;

use glam::{UVec3, Vec3};

use super::brick;
use super::builder::Builder;
use super::dda::Grid;
use super::edit::Effect;
use super::octree::{Cube, Kind, Node, Octree};
use super::plain::{Ray, VoxelHit};
use super::tuned::FaceCache;
use crate::math::Aabb;
use crate::palette::Swatch;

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
    pub(super) faces: FaceCache,
    /// The next level of detail, once it has been needed.
    pub(super) coarser: OnceLock<Box<Self>>,
    pub(crate) colours: [[u8; 3]; 256],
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
        Ok(Self::from_tree(Octree::empty(size.into()), [[160; 3]; 256], [false; 256]))
    }

    /// A volume in which each cell holds what `number_at` gives for it.
    ///
    /// # Errors
    /// As [`Volume::new`], or if there are over 2³⁰ cells.
    pub fn from_fn(size: [u32; 3], mut number_at: impl FnMut([u32; 3]) -> u8) -> Result<Self, VolumeError> {
        let mut volume = Self::new(size)?;
        if UVec3::from(size).as_u64vec3().element_product() > 1 << 30 {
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

    pub(crate) fn from_builder(builder: Builder, colours: [[u8; 3]; 256], used: [bool; 256]) -> Self {
        Self::from_tree(builder.finish(), colours, used)
    }

    pub(super) fn from_tree(tree: Octree, colours: [[u8; 3]; 256], used: [bool; 256]) -> Self {
        Self {
            tree,
            grid: OnceLock::new(),
            faces: FaceCache::default(),
            coarser: OnceLock::new(),
            colours,
            used,
        }
    }

    /// The number of cells along each axis.
    pub fn size(&self) -> [u32; 3] {
        self.tree.size.into()
    }

    /// The octree's size in bytes. It is at most 1.1 for each cell, counting whole 4x4x4 bricks, plus 256.
    pub fn bytes(&self) -> usize {
        4 * (self.tree.pool.len() + 1)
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
        self.tree.leaf(cell.into()).1
    }

    /// Changes one cell. A cell outside the volume is left alone, here and in the fills.
    pub fn set(&mut self, cell: [u32; 3], number: u8) {
        let (cell, size) = (UVec3::from(cell), self.tree.size);
        let effect = |cube: Cube| {
            if cell & !(cube.side - 1) == cube.corner { Effect::Varies } else { Effect::Nothing }
        };
        let set = |_, cells: &mut brick::Cells| {
            if cell.cmplt(size).all() {
                cells[brick::number(cell)] = number;
            }
        };
        self.used[usize::from(number)] = true;
        self.edit(effect, |tree| tree.edit_bricks(effect, set));
    }

    /// Changes the tree, and then drops or updates the copies of the cubes on which that has had an `effect`.
    pub(super) fn edit(&mut self, effect: impl Fn(Cube) -> Effect, change: impl FnOnce(&mut Octree)) {
        self.grid.take();
        self.faces.invalidate(self.tree.cube(), &effect);
        change(&mut self.tree);
        self.update_levels(&|cube| !matches!(effect(cube), Effect::Nothing));
    }

    /// Fills a box, given as a range along each axis. Filling with 0 carves.
    pub fn fill_box(&mut self, [x, y, z]: [Range<u32>; 3], number: u8) {
        let (start, end) = (UVec3::new(x.start, y.start, z.start), UVec3::new(x.end, y.end, z.end));
        let effect = |cube: Cube| {
            let (low, high) = (cube.corner, cube.corner + cube.side);
            if low.max(start).cmpge(high.min(end)).any() {
                Effect::Nothing
            } else if low.cmpge(start).all() && high.cmple(end).all() {
                Effect::Fills(number)
            } else {
                Effect::Varies
            }
        };
        let is_inside = |cell: UVec3| cell.cmpge(start).all() && cell.cmplt(end).all();
        self.used[usize::from(number)] = true;
        self.edit(effect, |tree| tree.edit_cells(effect, |cell| is_inside(cell).then_some(number)));
    }

    /// Fills the cells whose centres are within a sphere. Filling with 0 carves.
    pub fn fill_sphere(&mut self, centre: [f32; 3], radius: f32, number: u8) {
        if !(Vec3::from(centre).is_finite() && radius >= 0.0) {
            return;
        }
        // Moving the centre by half a cell lets a cell's lowest corner stand for its centre.
        let (centre, squared_radius) = (Vec3::from(centre) - 0.5, radius * radius);
        let effect = |cube: Cube| {
            let [low, high] = [cube.corner, cube.corner + cube.side - 1].map(|cell| cell.as_vec3() - centre);
            if Vec3::ZERO.clamp(low, high).length_squared() > squared_radius {
                Effect::Nothing
            } else if low.abs().max(high.abs()).length_squared() <= squared_radius {
                Effect::Fills(number)
            } else {
                Effect::Varies
            }
        };
        let is_inside = |cell: UVec3| cell.as_vec3().distance_squared(centre) <= squared_radius;
        self.used[usize::from(number)] = true;
        self.edit(effect, |tree| tree.edit_cells(effect, |cell| is_inside(cell).then_some(number)));
    }

    /// Visits every solid cell with the number that it holds, in no particular order.
    pub fn for_each(&self, mut visit: impl FnMut([u32; 3], u8)) {
        self.tree.each_solid(&mut |Cube { corner, side }, number| {
            for (z, y) in (0..side).flat_map(|z| (0..side).map(move |y| (z, y))) {
                (0..side).for_each(|x| visit((corner + UVec3::new(x, y, z)).into(), number));
            }
        });
    }

    /// Casts a ray, in the volume's cell coordinates, and returns the first solid cell.
    ///
    /// A ray that only grazes a cell hits it. One that starts inside a solid cell hits it at distance 0.
    #[doc(alias = "raycast")]
    pub fn cast(&self, origin: [f32; 3], direction: [f32; 3]) -> Option<VoxelHit> {
        let (origin, direction) = (Vec3::from(origin), Vec3::from(direction));
        let is_a_ray = origin.is_finite() && direction.is_finite() && direction != Vec3::ZERO;
        is_a_ray.then(|| Ray::new(origin, direction).cast(&self.tree))?
    }

    /// Walks the octree, skipping each cube for which `enters` is false, and visits the solid cubes that remain.
    pub(crate) fn search(&self, enters: &mut impl FnMut(Aabb) -> bool, visit: &mut impl FnMut(Aabb)) {
        let mut stack = vec![(self.tree.root, self.tree.cube())];
        while let Some((node, cube)) = stack.pop() {
            let min = cube.corner.as_vec3() - self.base();
            let bounds = Aabb { min, max: min + cube.side as f32 };
            if node == Node::EMPTY || !enters(bounds) {
                continue;
            }
            match node.kind() {
                Kind::Uniform(_) => visit(bounds),
                _ => stack
                    .extend((0..8).map(|octant| (self.tree.child(node, cube, octant), cube.child(octant)))),
            }
        }
    }

    pub(crate) fn is_empty(&self) -> bool {
        self.tree.root == Node::EMPTY
    }

    /// The bounding box, relative to the middle of the base.
    pub(crate) fn bounds(&self) -> Aabb {
        Aabb { min: -self.base(), max: self.tree.size.as_vec3() - self.base() }
    }

    pub(crate) fn base(&self) -> Vec3 {
        self.tree.base()
    }

    /// One more than the highest number that any cell has held.
    pub(crate) fn colours_used(&self) -> usize {
        self.used.iter().rposition(|&is_used| is_used).map_or(0, |last| last + 1)
    }

    /// One swatch for each colour number. Numbers that no cell has held get no weight in the palette.
    pub(crate) fn swatches(&self) -> Vec<Swatch> {
        let mut counts = self.used.map(u64::from);
        counts[0] = 0;
        Swatch::from_counts(&self.colours, &counts)
    }
}

/// A size that no [`Volume`] can have.
#[derive(Clone, Debug, PartialEq, Eq)]
pub struct VolumeError {
    size: [u32; 3],
    limit: String,
}

impl fmt::Display for VolumeError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        let [x, y, z] = self.size;
        write!(out, "a volume cannot be {x}x{y}x{z}: {}", self.limit)
    }
}

impl std::error::Error for VolumeError {}
