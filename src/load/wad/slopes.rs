//! ZDoom's ways to slope a floor or a ceiling: by its equation, by a line, by a thing, and by the heights of vertices.
//!
//! Throughout, a `part` of a sector is its [`FLOOR`] or its [`CEILING`].

use std::collections::HashMap;
use std::ops::RangeInclusive;

use glam::{DVec2, DVec3, Vec4Swizzles};

use super::index::Index;
use super::level::ThingRecord;
use super::types::Special;
use crate::map::{Map, Slope, WallNumber};
use crate::math::{Fixed, Point};

const FLOOR: usize = 0;
const CEILING: usize = 1;

// The types of the things that make slopes. In each pair, the even type is for floors and the odd one for ceilings.
const SLOPE_TO_HERE_THINGS: RangeInclusive<u16> = 9500..=9501;
const TILT_THINGS: RangeInclusive<u16> = 9502..=9503;
const COPY_THINGS: RangeInclusive<u16> = 9510..=9511;
const VERTEX_HEIGHT_THINGS: RangeInclusive<u16> = 1504..=1505;

fn part_of(thing: &ThingRecord) -> usize {
    if thing.kind.is_multiple_of(2) { FLOOR } else { CEILING }
}

/// The plane of a floor or a ceiling.
#[derive(Clone, Copy)]
struct HeightPlane {
    /// Any point in the plane.
    point: DVec3,
    /// The rise of the plane per unit along x and along y.
    gradient: DVec2,
}

impl HeightPlane {
    fn level(height: Fixed) -> Self {
        Self { point: DVec3::Z * height.to_num::<f64>(), gradient: DVec2::ZERO }
    }

    /// The plane through a point, with this normal. `None` if it is vertical or nearly so, or is very far away.
    fn new(point: DVec3, normal: DVec3) -> Option<Self> {
        const MAX_COORDINATE: f64 = 1e9;
        let gradient = -normal.truncate() / normal.z;
        let is_usable =
            gradient.length() <= Slope::MAX_GRADIENT && point.abs().max_element() < MAX_COORDINATE;
        if is_usable { Some(Self { point, gradient }) } else { None }
    }

    fn through([first, second, third]: [DVec3; 3]) -> Option<Self> {
        let normal = (second - first).cross(third - first);
        Self::new(first, normal)
    }

    /// The point of the plane that is above or below a place.
    fn point_at(self, place: DVec2) -> DVec3 {
        let rise = self.gradient.dot(place - self.point.truncate());
        place.extend(self.point.z + rise)
    }

    /// The plane as the slope of a floor or a ceiling. If the plane is level, it sets their `height` instead.
    fn into_slope(self, height: &mut Fixed) -> Slope {
        const MIN_GRADIENT: f64 = 1e-6;
        let Self { point, gradient } = self;
        if gradient.length() < MIN_GRADIENT {
            *height = Fixed::saturating_from_num(point.z);
            return Slope::default();
        }
        // A sector keeps its height, because its wall textures are pegged to that. The pivot is where the plane has it.
        let rise = height.to_num::<f64>() - point.z;
        let pivot = point.truncate() + gradient * rise / gradient.length_squared();
        Slope { pivot, gradient }
    }
}

/// Gives the map's sectors their slopes. Each way of sloping overrides those before it.
pub fn add(index: &Index, map: &mut Map) {
    let mut builder = SlopeBuilder::new(index, map);
    builder.follow_equations();
    builder.align_to_lines();
    builder.follow_things();
    builder.follow_vertices();
    builder.copy_by_things();
    builder.copy_by_lines();

    for (number, [floor, ceiling]) in builder.planes.into_iter().enumerate() {
        let sector = &mut map.sectors[number];
        let slopes = [floor.into_slope(&mut sector.floor), ceiling.into_slope(&mut sector.ceiling)];
        map.set_slopes(number, slopes);
    }
}

/// The line at which a plane meets that of a neighbouring sector.
struct PlaneAlignment {
    line: usize,
    neighbour: usize,
}

struct SlopeBuilder<'a> {
    index: &'a Index<'a>,
    map: &'a Map,
    /// The planes of each sector's floor and ceiling.
    planes: Vec<[HeightPlane; 2]>,
    /// The indices of each sector's vertices, in order.
    vertices: Vec<Vec<usize>>,
}

impl<'a> SlopeBuilder<'a> {
    fn new(index: &'a Index<'a>, map: &'a Map) -> Self {
        let level = index.level;
        let planes = level.sectors.iter().map(|sector| sector.heights.map(HeightPlane::level)).collect();

        let mut vertices = vec![Vec::new(); level.sectors.len()];
        for (level_line, map_line) in level.lines.iter().zip(&map.lines[..map.fixed_lines()]) {
            if map_line.ends[0] == map_line.ends[1] {
                continue;
            }
            for side in map_line.sides.iter().flatten() {
                vertices[side.sector].extend(level_line.vertices);
            }
        }
        for sector_vertices in &mut vertices {
            sector_vertices.sort_unstable();
            sector_vertices.dedup();
        }
        Self { index, map, planes, vertices }
    }

    /// Replaces a plane, if there is a new one.
    fn set(&mut self, sector: usize, part: usize, plane: Option<HeightPlane>) {
        if let Some(plane) = plane {
            self.planes[sector][part] = plane;
        }
    }

    fn ends(&self, line: usize) -> [DVec2; 2] {
        self.map.lines[line].ends.map(Point::to_dvec2)
    }

    /// The height that the level states for a floor or a ceiling.
    fn height(&self, sector: usize, part: usize) -> f64 {
        self.index.level.sectors[sector].heights[part].to_num()
    }

    /// The plane of the first sector that has a tag.
    fn tagged_plane(&self, tag: i32, part: usize) -> Option<HeightPlane> {
        let &sector = self.index.sectors(tag).first()?;
        Some(self.planes[sector][part])
    }

    /// UDMF can give a plane as `a x + b y + c z + d = 0`.
    fn follow_equations(&mut self) {
        for (number, sector) in self.index.level.sectors.iter().enumerate() {
            for part in [FLOOR, CEILING] {
                let Some(equation) = sector.planes[part] else { continue };
                let point_over_origin = DVec3::Z * -equation.w / equation.z;
                self.set(number, part, HeightPlane::new(point_over_origin, equation.xyz()));
            }
        }
    }

    /// `Plane_Align`: a plane meets its neighbour's at the line, and has its own height at its farthest vertex.
    fn align_to_lines(&mut self) {
        for ((sector, part), alignment) in self.alignments() {
            let [start, end] = self.ends(alignment.line);
            let distance = |corner: &DVec2| (end - start).perp_dot(*corner - start).abs();
            let corners =
                self.vertices[sector].iter().map(|&vertex| self.index.level.vertices[vertex].to_dvec2());
            let farthest = corners.max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(start);

            let near_height = self.height(alignment.neighbour, part);
            let far_height = self.height(sector, part);
            let points = [start.extend(near_height), end.extend(near_height), farthest.extend(far_height)];
            self.set(sector, part, HeightPlane::through(points));
        }
    }

    /// The last `Plane_Align` of each sector and part, which is the only one that counts.
    fn alignments(&self) -> HashMap<(usize, usize), PlaneAlignment> {
        // Two bits of an argument say which of the line's sectors is sloped.
        const FRONT: i32 = 1;
        const BACK: i32 = 2;

        let mut alignments = HashMap::new();
        for (line, special) in self.index.specials() {
            if !matches!(special, Special::AlignPlanes) {
                continue;
            }
            let [Some(front), Some(back)] = self.map.sectors_beside(WallNumber::new(line, 0)) else {
                continue;
            };
            let [floor_arg, ceiling_arg, ..] = self.index.level.lines[line].args;
            let floor_side = floor_arg & 3;
            let ceiling_side = match ceiling_arg & 3 {
                0 => (floor_arg >> 2) & 3,
                side => side,
            };
            for (part, side) in [(FLOOR, floor_side), (CEILING, ceiling_side)] {
                if side == FRONT {
                    alignments.insert((front, part), PlaneAlignment { line, neighbour: back });
                } else if side == BACK {
                    alignments.insert((back, part), PlaneAlignment { line, neighbour: front });
                }
            }
        }
        alignments
    }

    fn follow_things(&mut self) {
        for thing in &self.index.level.things {
            if SLOPE_TO_HERE_THINGS.contains(&thing.kind) {
                self.slope_to_thing(thing);
            } else if TILT_THINGS.contains(&thing.kind) {
                self.tilt_by_thing(thing);
            }
        }
    }

    /// A thing can give the sector that it stands in the plane of a tagged one.
    fn copy_by_things(&mut self) {
        for thing in &self.index.level.things {
            if COPY_THINGS.contains(&thing.kind)
                && let Some(sector) = self.map.sector_at(thing.position)
            {
                let part = part_of(thing);
                self.set(sector, part, self.tagged_plane(thing.args[0], part));
            }
        }
    }

    /// The point where a thing is. Its height counts from the plane that it is for, in the sector that it stands in.
    fn point_of(&self, thing: &ThingRecord, sector: usize) -> DVec3 {
        let plane = self.planes[sector][part_of(thing)];
        plane.point_at(thing.position.to_dvec2()) + DVec3::Z * f64::from(thing.height)
    }

    /// The thing names some lines. The sector on the thing's side of each is sloped from that line to the thing.
    fn slope_to_thing(&mut self, thing: &ThingRecord) {
        /// The most lines that one thing can slope sectors from.
        const MAX_LINES: usize = 256;

        let Some(thing_sector) = self.map.sector_at(thing.position) else { return };
        let point = self.point_of(thing, thing_sector);
        let part = part_of(thing);
        for &line in self.index.lines(thing.args[0]).iter().take(MAX_LINES) {
            if self.map.is_moving(line) {
                continue;
            }
            let [start, end] = self.ends(line);
            let [front, back] = self.map.sectors_beside(WallNumber::new(line, 0));
            let is_behind = (end - start).perp_dot(point.truncate() - start) > 0.0;
            let Some(sector) = (if is_behind { back } else { front }) else { continue };

            let old_plane = self.planes[sector][part];
            self.set(
                sector,
                part,
                HeightPlane::through([old_plane.point_at(start), old_plane.point_at(end), point]),
            );
        }
    }

    /// The plane's normal points the way that the thing faces, and is raised from the horizontal by its argument.
    fn tilt_by_thing(&mut self, thing: &ThingRecord) {
        let Some(sector) = self.map.sector_at(thing.position) else { return };
        let yaw = f64::from(thing.facing.to_degrees()).to_radians();
        let pitch = f64::from(thing.args[0].clamp(1, 179)).to_radians();
        let normal = (DVec2::from_angle(yaw) * pitch.cos()).extend(pitch.sin());
        self.set(sector, part_of(thing), HeightPlane::new(self.point_of(thing, sector), normal));
    }

    /// A triangular sector goes through the heights of its vertices, which come from UDMF or from things that stand on them.
    fn follow_vertices(&mut self) {
        let level = self.index.level;
        let mut heights_of_things = HashMap::new();
        for thing in &level.things {
            if VERTEX_HEIGHT_THINGS.contains(&thing.kind) {
                heights_of_things
                    .insert((thing.position.on_lattice(), part_of(thing)), f64::from(thing.height));
            }
        }
        let vertex_height = |vertex: usize, part: usize| {
            let from_udmf = level.vertex_heights.get(&vertex).and_then(|heights| heights[part]);
            let from_thing = heights_of_things.get(&(level.vertices[vertex].on_lattice(), part)).copied();
            from_udmf.or(from_thing)
        };

        for sector in 0..level.sectors.len() {
            let Ok(corners) = <[usize; 3]>::try_from(self.vertices[sector].as_slice()) else { continue };
            for part in [FLOOR, CEILING] {
                if corners.iter().all(|&vertex| vertex_height(vertex, part).is_none()) {
                    continue;
                }
                let points = corners.map(|vertex| {
                    let height = vertex_height(vertex, part).unwrap_or(self.height(sector, part));
                    level.vertices[vertex].to_dvec2().extend(height)
                });
                self.set(sector, part, HeightPlane::through(points));
            }
        }
    }

    /// `Plane_Copy`: four arguments are the tags to copy from. The fifth copies from one side of the line to the other.
    fn copy_by_lines(&mut self) {
        // The fifth argument has two bits for the floor, and then two for the ceiling.
        const FRONT_TO_BACK: i32 = 1;
        const BACK_TO_FRONT: i32 = 2;

        for (line, special) in self.index.specials() {
            if !matches!(special, Special::CopyPlanes) {
                continue;
            }
            let [front, back] = self.map.sectors_beside(WallNumber::new(line, 0));
            let [front_floor_tag, front_ceiling_tag, back_floor_tag, back_ceiling_tag, sharing] =
                self.index.level.lines[line].args;
            if let Some(front) = front {
                self.set(front, FLOOR, self.tagged_plane(front_floor_tag, FLOOR));
                self.set(front, CEILING, self.tagged_plane(front_ceiling_tag, CEILING));
            }
            if let Some(back) = back {
                self.set(back, FLOOR, self.tagged_plane(back_floor_tag, FLOOR));
                self.set(back, CEILING, self.tagged_plane(back_ceiling_tag, CEILING));
            }

            let [Some(front), Some(back)] = [front, back] else { continue };
            for part in [FLOOR, CEILING] {
                match (sharing >> (2 * part)) & 3 {
                    FRONT_TO_BACK => self.planes[back][part] = self.planes[front][part],
                    BACK_TO_FRONT => self.planes[front][part] = self.planes[back][part],
                    _ => {}
                }
            }
        }
    }
}
