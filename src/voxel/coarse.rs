//! Levels of detail: smaller copies of a volume, for when its cells are smaller than a pixel.
//!
//! They do for voxels what mipmaps do for textures. Each level has one cell for every 2x2x2 of the last. That cell is
//! solid if any of the eight is, so that thin parts do not vanish. It takes the colour of the one that has the most faces
//! open to the air, because a buried colour never showed. Every level is an ordinary volume, drawn in the usual way.

use glam::{Affine3A, IVec3, UVec3, Vec3};

use super::Volume;
use super::edit::Effect;
use super::octree::{Cube, Octree};

/// The offsets to a cell's six neighbours.
const NEIGHBOURS: [IVec3; 6] = [IVec3::X, IVec3::NEG_X, IVec3::Y, IVec3::NEG_Y, IVec3::Z, IVec3::NEG_Z];

impl Volume {
    /// The last level, at which the whole volume is one cell.
    pub(crate) fn last_level(&self) -> usize {
        self.tree.size.max_element().next_power_of_two().ilog2() as usize
    }

    /// One of its levels, and the transform that puts that where `to_world` puts the volume itself.
    pub(crate) fn placed_level(&self, level: usize, to_world: Affine3A) -> (&Self, Affine3A) {
        let (coarse, scale) = (self.level(level), (1 << level) as f32);
        let to_fine = Affine3A::from_translation(coarse.base() * scale - self.base())
            * Affine3A::from_scale(Vec3::splat(scale));
        (coarse, if level == 0 { to_world } else { to_world * to_fine })
    }

    /// One of its levels, of which 0 is the volume itself. Each is made when first needed.
    fn level(&self, level: usize) -> &Self {
        let Some(rest) = level.checked_sub(1) else { return self };
        let coarser = self.coarser.get_or_init(|| {
            let mut coarser =
                Self::from_tree(Octree::empty((self.tree.size + 1) / 2), self.colours, [false; 256]);
            coarser.resample(&self.tree, &|_| true);
            Box::new(coarser)
        });
        coarser.level(rest)
    }

    /// Brings the levels that have been made up to date, after an edit to the cubes for which `has_changed` is true.
    pub(super) fn update_levels(&mut self, has_changed: &dyn Fn(Cube) -> bool) {
        let Some(coarser) = self.coarser.get_mut() else { return };
        // A cell's colour also depends on which of its neighbours are empty.
        let is_affected = |Cube { corner, side }: Cube| {
            let around = NEIGHBOURS
                .into_iter()
                .chain([IVec3::ZERO])
                .map(|way| (corner.as_ivec3() + way * side as i32) * 2);
            around
                .filter_map(|corner| corner.try_into().ok())
                .any(|corner| has_changed(Cube { corner, side: 2 * side }))
        };
        coarser.resample(&self.tree, &is_affected);
    }

    /// Makes the cubes for which `is_wanted` is true from the `finer` level.
    fn resample(&mut self, finer: &Octree, is_wanted: &dyn Fn(Cube) -> bool) {
        let effect = |cube: Cube| match is_wanted(cube).then(|| finer.leaf(cube.corner * 2)) {
            None => Effect::Nothing,
            Some((leaf, number)) if leaf.side >= 2 * cube.side => Effect::Fills(number),
            Some(_) => Effect::Varies,
        };
        let number_at = |corner| is_wanted(Cube { corner, side: 1 }).then(|| merged(finer, corner * 2));
        self.edit(effect, |tree| tree.edit_cells(effect, number_at));
    }
}

/// The number that stands for the 2x2x2 cells from this `corner`.
fn merged(tree: &Octree, corner: UVec3) -> u8 {
    let cells: [(UVec3, u8); 8] = match tree.leaf(corner) {
        (leaf, number) if leaf.side > 1 => return number,
        _ => std::array::from_fn(|octant| Cube { corner, side: 2 }.child(octant).corner)
            .map(|cell| (cell, tree.leaf(cell).1)),
    };
    let solid = || cells.into_iter().filter(|&(_, number)| number != 0);
    let first = solid().next().map_or(0, |(_, number)| number);
    if solid().all(|(_, number)| number == first) {
        return first;
    }
    let open_faces = |cell: UVec3| {
        NEIGHBOURS.into_iter().filter(|&way| tree.leaf(cell.wrapping_add_signed(way)).1 == 0).count()
    };
    solid().max_by_key(|&(cell, _)| open_faces(cell)).map_or(0, |(_, number)| number)
}

#[test]
fn an_edited_volume_has_the_levels_of_one_that_was_made_so() {
    let mut random = fastrand::Rng::with_seed(4);
    let mut volume =
        Volume::from_fn([37, 20, 29], |[x, y, z]| if z < x { 1 + (y / 3 % 3) as u8 } else { 0 }).unwrap();
    for _ in 0..30 {
        volume.level(volume.last_level());
        let (cell, number) = ([37, 20, 29].map(|side| random.u32(..side)), random.u8(..5));
        match random.u8(..3) {
            0 => volume.set(cell, number),
            1 => volume.fill_box(cell.map(|start| start..start + random.u32(..12)), number),
            _ => volume.fill_sphere(cell.map(|at| at as f32), random.f32() * 8.0, number),
        }
        let fresh = Volume::from_fn(volume.size(), |cell| volume.get(cell)).unwrap();
        for level in 1..=volume.last_level() {
            let cells = |volume: &Volume| {
                Vec::from_iter(
                    (0..20 * 20 * 20).map(|at| volume.level(level).get([at % 20, at / 20 % 20, at / 400])),
                )
            };
            assert!(cells(&volume) == cells(&fresh), "level {level}");
        }
    }
}
