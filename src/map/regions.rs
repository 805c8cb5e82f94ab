//! Which walls enclose the same space.
//!
//! A ray that passes through a wall needs the list of walls that it can meet
//! next. Sector numbers look like that list, but real maps have sectors that
//! are unclosed, in many parts, or simply misnumbered. So the lists are worked
//! out from the lines alone. A **region** is a set of walls that face the same
//! space; it may be concave and have holes. Three rules join walls:
//!
//! 1. **Corners.** Around a vertex, two walls face each other across each wedge.
//! 2. **Islands.** The outside of a set of lines that touches no others is joined to the first wall due west of it.
//! 3. **Intersections.** Lines that cross or overlap have all four of their walls joined.
//!
//! Joining too much costs time, but never changes the picture.

use std::cmp::Ordering;
use std::ops::Range;

use glam::I64Vec2;

use super::blockmap::Blockmap;
use super::data::WallNumber;
use crate::math::{Box2, BoxTree};

/// The regions of a map.
#[derive(Clone, Debug)]
pub struct Regions {
    /// The ends of every line, on the lattice.
    pub(super) lines: Vec<[I64Vec2; 2]>,
    /// The number of lines that never move. Only those make regions, and are in the blockmap.
    fixed: usize,
    pub blockmap: Blockmap,
    /// The region of every wall, and last the region of the space around the map.
    region_of: Vec<u32>,
    /// Walls in order of region.
    walls: Vec<WallNumber>,
    /// The x and the y of the left ends of `walls`, and then of their right ends. Each list has 16 spare entries.
    coordinates: [Vec<f32>; 4],
    /// Where each region starts in `walls`, and where the last one ends.
    starts: Vec<u32>,
    /// The bounding box of each region, on the lattice.
    pub(super) bounds: Vec<[I64Vec2; 2]>,
}

impl Regions {
    /// Finds the regions that the first `fixed` of the `lines` enclose.
    pub fn new(lines: Vec<[I64Vec2; 2]>, fixed: usize) -> Self {
        let mut regions = Self {
            blockmap: Blockmap::new(&lines[..fixed]),
            lines,
            fixed,
            region_of: Vec::new(),
            walls: Vec::new(),
            coordinates: Default::default(),
            starts: Vec::new(),
            bounds: Vec::new(),
        };
        let walls = regions.walls_by_vertex();

        let mut sets = UnionFind::new(regions.outside() + 1);
        regions.join_corners(&walls, &mut sets);
        regions.join_islands(&walls, &mut sets);
        regions.join_intersecting(&mut sets);
        regions.region_of = sets.numbered();

        regions.list_walls(walls);
        regions.find_bounds();
        regions
    }

    /// The index that stands for the space around the map. It comes after the index of the last fixed wall.
    fn outside(&self) -> usize {
        2 * self.fixed
    }

    /// The fixed walls that have a length, in order of the vertex that they leave, and then counter-clockwise around it.
    fn walls_by_vertex(&self) -> Vec<WallNumber> {
        let all_walls = (0..2 * self.fixed as u32).map(WallNumber);
        let mut walls: Vec<WallNumber> =
            all_walls.filter(|&wall| self.direction(wall) != I64Vec2::ZERO).collect();
        walls.sort_unstable_by(|&first, &second| {
            let by_vertex = self.start(first).to_array().cmp(&self.start(second).to_array());
            by_vertex.then_with(|| from_the_west(self.direction(first), self.direction(second)))
        });
        walls
    }

    /// The first rule. The `walls` come from [`Self::walls_by_vertex`].
    fn join_corners(&self, walls: &[WallNumber], sets: &mut UnionFind) {
        for fan in walls.chunk_by(|&wall, &next| self.start(wall) == self.start(next)) {
            for (place, wall) in fan.iter().enumerate() {
                let next = fan[(place + 1) % fan.len()];
                sets.join(wall.twin().index(), next.index());
            }
        }
    }

    /// The second rule. In that same order, an island's first wall starts at its westmost vertex and faces outwards.
    fn join_islands(&self, walls: &[WallNumber], sets: &mut UnionFind) {
        let mut islands = sets.clone();
        for wall in walls {
            islands.join(wall.index(), wall.twin().index());
        }

        let mut is_joined = vec![false; 2 * self.fixed];
        for &wall in walls {
            let island = islands.root(wall.index());
            if !is_joined[island] {
                is_joined[island] = true;
                sets.join(wall.index(), self.index_to_the_west(self.start(wall)));
            }
        }
    }

    /// The third rule.
    fn join_intersecting(&self, sets: &mut UnionFind) {
        /// A map with more pairs to test than this for each line becomes one region, so that loading is never quadratic.
        const MAX_PAIRS_PER_LINE: usize = 512;

        let lines = &self.lines[..self.fixed];
        let box_of = |&[start, end]: &[I64Vec2; 2]| to_box2([start.min(end), start.max(end)]);
        let tree = BoxTree::new(lines.iter().map(box_of));

        let mut pairs_left = MAX_PAIRS_PER_LINE * self.fixed;
        for (line, ends) in lines.iter().enumerate() {
            for neighbour in tree.touching(box_of(ends)) {
                if pairs_left == 0 {
                    sets.join_all();
                    return;
                }
                pairs_left -= 1;

                if line < neighbour && intersect(*ends, lines[neighbour]) {
                    let [wall, twin] = WallNumber::both_sides(line);
                    sets.join(wall.index(), twin.index());
                    for neighbour_wall in WallNumber::both_sides(neighbour) {
                        sets.join(wall.index(), neighbour_wall.index());
                    }
                }
            }
        }
    }

    /// Sorts the walls by region, and notes where each region starts.
    fn list_walls(&mut self, mut walls: Vec<WallNumber>) {
        walls.sort_unstable_by_key(|&wall| (self.of_wall(wall), wall));
        let count = self.region_of.iter().max().map_or(0, |&last| last as usize + 1);
        let start_of = |region| walls.partition_point(|&wall| self.of_wall(wall) < region) as u32;
        self.starts = (0..=count).map(start_of).collect();
        self.coordinates = std::array::from_fn(|list| {
            let coordinates = walls.iter().map(|&wall| self.ends(wall)[list / 2][list % 2] as f32);
            coordinates.chain([0.0; 16]).collect()
        });
        self.walls = walls;
    }

    /// Finds each region's bounding box. The space around the map has no limits.
    fn find_bounds(&mut self) {
        let bounds_of = |region| box_around(self.walls(region).iter().flat_map(|&wall| self.ends(wall)));
        self.bounds = (0..self.count()).map(bounds_of).collect();
        let outer_region = self.region_of[self.outside()] as usize;
        self.bounds[outer_region] = [I64Vec2::MIN, I64Vec2::MAX];
    }

    /// A wall's left and right end, as seen from in front.
    #[inline]
    pub fn ends(&self, wall: WallNumber) -> [I64Vec2; 2] {
        wall.left_and_right(&self.lines[wall.line()])
    }

    /// The vertex that a wall leaves, which is its left end.
    fn start(&self, wall: WallNumber) -> I64Vec2 {
        self.ends(wall)[0]
    }

    fn direction(&self, wall: WallNumber) -> I64Vec2 {
        let [left, right] = self.ends(wall);
        right - left
    }

    /// The number of regions.
    pub fn count(&self) -> usize {
        self.starts.len() - 1
    }

    /// The region that a fixed wall faces.
    pub fn of_wall(&self, wall: WallNumber) -> usize {
        self.region_of[wall.index()] as usize
    }

    /// The region of a point that is on no line.
    pub fn of_point(&self, point: I64Vec2) -> usize {
        self.region_of[self.index_to_the_west(point)] as usize
    }

    /// The index of the first fixed wall due west of a point, or else of the space around the map.
    fn index_to_the_west(&self, point: I64Vec2) -> usize {
        self.wall_to_the_west(point).map_or(self.outside(), WallNumber::index)
    }

    /// The fixed walls of a region.
    pub fn walls(&self, region: usize) -> &[WallNumber] {
        &self.walls[self.starts[region] as usize..self.starts[region + 1] as usize]
    }

    /// The ends of sixteen of a region's walls, from number `first`: the left x and y, and the right x and y. A float
    /// holds a coordinate of the lattice exactly.
    #[inline(always)]
    pub fn sixteen_ends(&self, region: usize, first: usize) -> [&[f32]; 4] {
        let start = self.starts[region] as usize + first;
        let [left_x, left_y, right_x, right_y] = &self.coordinates;
        let sixteen = start..start + 16;
        [&left_x[sixteen.clone()], &left_y[sixteen.clone()], &right_x[sixteen.clone()], &right_y[sixteen]]
    }

    /// Whether a point lies exactly on a line.
    pub fn is_on(&self, line: usize, point: I64Vec2) -> bool {
        is_on_segment(self.lines[line], point)
    }

    /// The first fixed wall on a ray that runs west from just north of `point`.
    pub fn wall_to_the_west(&self, point: I64Vec2) -> Option<WallNumber> {
        let mut nearest = None;
        for (west_edge, lines) in self.blockmap.westwards(point) {
            for &line in lines {
                nearest = self.nearer_to_the_west(nearest, point, line as usize);
            }
            // A hit that is east of this cell's west edge is nearer than any in the cells that are left.
            if nearest.is_some_and(|hit| hit.x_times_rise > i128::from(west_edge - point.x) * hit.rise) {
                break;
            }
        }
        nearest.map(|hit| hit.wall)
    }

    /// Like [`Self::wall_to_the_west`], but it tests only the given `lines`.
    pub fn wall_to_the_west_among(&self, point: I64Vec2, lines: Range<usize>) -> Option<WallNumber> {
        let mut nearest = None;
        for line in lines {
            nearest = self.nearer_to_the_west(nearest, point, line);
        }
        nearest.map(|hit| hit.wall)
    }

    /// The nearer of the `nearest` hit so far and the hit on one more line, if the westward ray meets that.
    fn nearer_to_the_west(&self, nearest: Option<WestHit>, point: I64Vec2, line: usize) -> Option<WestHit> {
        // Of the line's two walls, the one that runs northwards faces east.
        let [start, end] = self.lines[line];
        let side = if start.y > end.y { 1 } else { 0 };
        let wall = WallNumber::new(line, side);

        let [low, high] = self.ends(wall).map(|end| end - point);
        let x_times_rise = low.perp_dot(high);
        let is_hit = low.y <= 0 && high.y > 0 && x_times_rise < 0;
        if !is_hit {
            return nearest;
        }

        let along = high - low;
        let hit =
            WestHit { wall, x_times_rise: x_times_rise.into(), run: along.x.into(), rise: along.y.into() };
        match nearest {
            Some(nearest) if nearest.is_nearer_than(&hit) => Some(nearest),
            _ => Some(hit),
        }
    }
}

/// Where a westward ray hits a wall.
#[derive(Clone, Copy)]
struct WestHit {
    wall: WallNumber,
    /// The hit's x relative to the ray's start, multiplied by `rise` so that it is a whole number.
    x_times_rise: i128,
    /// How far the wall goes to the east.
    run: i128,
    /// How far the wall goes to the north, which is positive.
    rise: i128,
}

impl WestHit {
    /// Compares two fractions by cross-multiplying. On a tie, the wall that is nearer just to the north wins. Of two
    /// lines that lie on each other, the lower number counts as nearer, as in the walk.
    fn is_nearer_than(&self, rival: &Self) -> bool {
        let by_x = (self.x_times_rise * rival.rise).cmp(&(rival.x_times_rise * self.rise));
        let by_slope = (self.run * rival.rise).cmp(&(rival.run * self.rise));
        let by_number = rival.wall.cmp(&self.wall);
        by_x.then(by_slope).then(by_number).is_gt()
    }
}

/// Orders directions counter-clockwise, starting just past due west.
fn from_the_west(first: I64Vec2, second: I64Vec2) -> Ordering {
    let is_in_second_half = |direction: I64Vec2| direction.y > 0 || (direction.y == 0 && direction.x < 0);
    let by_half = is_in_second_half(first).cmp(&is_in_second_half(second));
    by_half.then_with(|| 0.cmp(&first.perp_dot(second)))
}

fn is_on_segment([start, end]: [I64Vec2; 2], point: I64Vec2) -> bool {
    let to_start = start - point;
    let to_end = end - point;
    to_start.perp_dot(to_end) == 0 && to_start.dot(to_end) <= 0
}

/// Whether each line has its ends on opposite sides of the other.
pub fn cross(first: [I64Vec2; 2], second: [I64Vec2; 2]) -> bool {
    separates(first, second) && separates(second, first)
}

/// Whether two points are on opposite sides of a line.
fn separates([start, end]: [I64Vec2; 2], [first, second]: [I64Vec2; 2]) -> bool {
    let side_of = |point: I64Vec2| (end - start).perp_dot(point - start).signum();
    side_of(first) * side_of(second) < 0
}

/// Whether two lines have more in common than one end.
fn intersect(first: [I64Vec2; 2], second: [I64Vec2; 2]) -> bool {
    let is_same_line = first == second || first == [second[1], second[0]];
    is_same_line || cross(first, second) || ends_within(first, second) || ends_within(second, first)
}

/// Whether one of two `ends` lies on a line, and is not an end of that line.
fn ends_within(ends: [I64Vec2; 2], line: [I64Vec2; 2]) -> bool {
    ends.iter().any(|end| !line.contains(end) && is_on_segment(line, *end))
}

/// Disjoint sets. Each member stores its parent, and a root is its own parent.
#[derive(Clone)]
struct UnionFind {
    parents: Vec<u32>,
}

impl UnionFind {
    /// Puts each of `count` members in a set by itself.
    fn new(count: usize) -> Self {
        Self { parents: (0..count as u32).collect() }
    }

    /// The root of a member's set. On the way, members are moved up to their grandparents, so that later searches are short.
    fn root(&mut self, mut member: usize) -> usize {
        while self.parents[member] as usize != member {
            let parent = self.parents[member] as usize;
            let grandparent = self.parents[parent];
            self.parents[member] = grandparent;
            member = grandparent as usize;
        }
        member
    }

    /// The lower root becomes the root of both, so a set's root is always its first member.
    fn join(&mut self, first: usize, second: usize) {
        let first_root = self.root(first);
        let second_root = self.root(second);
        self.parents[first_root.max(second_root)] = first_root.min(second_root) as u32;
    }

    fn join_all(&mut self) {
        self.parents.fill(0);
    }

    /// Each member's set, counting sets from zero.
    fn numbered(mut self) -> Vec<u32> {
        let mut numbers = Vec::with_capacity(self.parents.len());
        let mut set_count = 0;
        for member in 0..self.parents.len() {
            let root = self.root(member);
            if root == member {
                numbers.push(set_count);
                set_count += 1;
            } else {
                numbers.push(numbers[root]);
            }
        }
        numbers
    }
}

/// Converts a box on the lattice for a [`BoxTree`].
pub fn to_box2(corners: [I64Vec2; 2]) -> Box2 {
    corners.map(|corner| corner.as_dvec2())
}

/// The lowest and the highest corner of the bounding box of some points.
pub fn box_around(points: impl Iterator<Item = I64Vec2>) -> [I64Vec2; 2] {
    /// A coordinate beyond any map. With no points, the box is inside out, and so touches nothing.
    const FAR: i64 = 1 << 40;
    let nothing = [I64Vec2::splat(FAR), I64Vec2::splat(-FAR)];
    points.fold(nothing, |[min, max], point| [min.min(point), max.max(point)])
}
