//! ZDoom's ways to slope a floor or a ceiling: by its equation, by a line, by a thing, and by the heights of vertices.
//!
//! Throughout, part 0 of a sector is its floor and part 1 is its ceiling.

use std::collections::HashMap;

use glam::{DVec2, DVec3, Vec4Swizzles};

use super::effects::Index;
use super::types::Special;
use crate::map::{Map, Slope, WallId};
use crate::math::{Fixed, Point};

/// A plane, as one of its points and its gradient.
#[derive(Clone, Copy)]
struct Plane(DVec3, DVec2);

impl Plane {
    /// `None` if it is vertical, or nearly so.
    fn new(point: DVec3, normal: DVec3) -> Option<Self> {
        let gradient = -normal.truncate() / normal.z;
        (gradient.length() <= Slope::MAX_GRADIENT && point.abs().max_element() < 1e9)
            .then_some(Self(point, gradient))
    }

    fn through([a, b, c]: [DVec3; 3]) -> Option<Self> {
        Self::new(a, (b - a).cross(c - a))
    }

    fn over(self, place: DVec2) -> DVec3 {
        place.extend(self.0.z + self.1.dot(place - self.0.truncate()))
    }
}

struct Planes<'a> {
    index: &'a Index<'a>,
    map: &'a Map,
    /// For each sector.
    all: Vec<[Plane; 2]>,
    /// The vertices of each sector, in order of their indices.
    vertices: Vec<Vec<usize>>,
}

pub fn add(index: &Index, map: &mut Map) {
    let level = index.level;
    let level_plane = |height: Fixed| Plane(DVec3::Z * height.to_num::<f64>(), DVec2::ZERO);
    let all = level.sectors.iter().map(|sector| sector.heights.map(level_plane)).collect();
    let mut planes = Planes { index, map, all, vertices: vec![Vec::new(); level.sectors.len()] };
    for (own, line) in level.lines.iter().zip(&map.lines).filter(|(_, line)| line.ends[0] != line.ends[1]) {
        line.sides.iter().flatten().for_each(|side| planes.vertices[side.sector].extend(own.vertices));
    }
    for vertices in &mut planes.vertices {
        vertices.sort_unstable();
        vertices.dedup();
    }
    for (number, sector) in level.sectors.iter().enumerate() {
        for (part, plane) in sector.planes.iter().enumerate() {
            planes.set(number, part, plane.and_then(|own| Plane::new(DVec3::Z * -own.w / own.z, own.xyz())));
        }
    }
    planes.align_to_lines();
    planes.follow_things();
    planes.follow_vertices();
    planes.copy_by_lines();

    for (number, both) in planes.all.into_iter().enumerate() {
        // A sector keeps its own height, because its wall textures are pegged to that. So the pivot is where the plane has it.
        let (sector, mut slopes) = (&mut map.sectors[number], [Slope::default(); 2]);
        for ((Plane(point, gradient), height), slope) in
            both.into_iter().zip([&mut sector.floor, &mut sector.ceiling]).zip(&mut slopes)
        {
            if gradient.length() < 1e-6 {
                *height = Fixed::saturating_from_num(point.z);
            } else {
                let pivot = point.truncate()
                    + gradient * (height.to_num::<f64>() - point.z) / gradient.length_squared();
                *slope = Slope { pivot, gradient };
            }
        }
        map.set_slopes(number, slopes);
    }
}

impl Planes<'_> {
    fn set(&mut self, sector: usize, part: usize, plane: Option<Plane>) {
        self.all[sector][part] = plane.unwrap_or(self.all[sector][part]);
    }

    fn sectors_beside(&self, line: usize) -> [Option<usize>; 2] {
        [0, 1].map(|side| self.map.sector_of(WallId::new(line, side)))
    }

    fn ends(&self, line: usize) -> [DVec2; 2] {
        self.map.lines[line].ends.map(Point::to_dvec2)
    }

    fn height(&self, sector: usize, part: usize) -> f64 {
        self.index.level.sectors[sector].heights[part].to_num()
    }

    /// The plane of the first sector that has a tag.
    fn tagged(&self, tag: i32, part: usize) -> Option<Plane> {
        self.index.sectors(tag).first().map(|&sector| self.all[sector][part])
    }

    /// `Plane_Align`: a plane meets its neighbour's at the line, and has its own height at its farthest vertex.
    fn align_to_lines(&mut self) {
        // Only a plane's last alignment counts.
        let mut chosen = HashMap::new();
        for (line, _) in self.index.specials().filter(|own| matches!(own.1, Special::AlignPlanes)) {
            let ([Some(front), Some(back)], [floor, ceiling, ..]) =
                (self.sectors_beside(line), self.index.level.lines[line].args)
            else {
                continue;
            };
            for (part, side) in [floor & 3, if ceiling & 3 == 0 { floor >> 2 & 3 } else { ceiling & 3 }]
                .into_iter()
                .enumerate()
            {
                chosen.extend(
                    [None, Some(((front, part), (line, back))), Some(((back, part), (line, front))), None]
                        [side as usize],
                );
            }
        }
        for ((sector, part), (line, other)) in chosen {
            let ([from, to], height) = (self.ends(line), self.height(other, part));
            let corners =
                self.vertices[sector].iter().map(|&vertex| self.index.level.vertices[vertex].to_dvec2());
            let distance = |corner: &DVec2| (to - from).perp_dot(*corner - from).abs();
            let far = corners.max_by(|a, b| distance(a).total_cmp(&distance(b))).unwrap_or(from);
            self.set(
                sector,
                part,
                Plane::through([
                    from.extend(height),
                    to.extend(height),
                    far.extend(self.height(sector, part)),
                ]),
            );
        }
    }

    /// Each kind of thing has an even type for floors, and the next for ceilings.
    fn follow_things(&mut self) {
        /// The most lines that one thing can slope sectors from.
        const MAX_LINES: usize = 256;
        let things = |kinds: std::ops::RangeInclusive<u16>| {
            self.index.level.things.iter().filter(move |thing| kinds.contains(&thing.kind))
        };
        for thing in things(9500..=9503).chain(things(9510..=9511)) {
            let (Some(sector), part) = (self.map.sector_at(thing.position), usize::from(thing.kind % 2))
            else {
                continue;
            };
            let point =
                self.all[sector][part].over(thing.position.to_dvec2()) + DVec3::Z * f64::from(thing.height);
            match thing.kind {
                9500 | 9501 => {
                    for &line in self.index.lines(thing.first_arg).iter().take(MAX_LINES) {
                        let [from, to] = self.ends(line);
                        let is_behind = (to - from).perp_dot(point.truncate() - from) > 0.0;
                        let Some(own) = self.sectors_beside(line)[usize::from(is_behind)] else { continue };
                        let old = self.all[own][part];
                        self.set(own, part, Plane::through([old.over(from), old.over(to), point]));
                    }
                }
                9502 | 9503 => {
                    // The normal points the way that the thing faces, and is raised from the horizontal by its argument.
                    let [yaw, pitch] =
                        [thing.facing.to_degrees().into(), f64::from(thing.first_arg.clamp(1, 179))]
                            .map(f64::to_radians);
                    self.set(
                        sector,
                        part,
                        Plane::new(point, (DVec2::from_angle(yaw) * pitch.cos()).extend(pitch.sin())),
                    );
                }
                _ => self.set(sector, part, self.tagged(thing.first_arg, part)),
            }
        }
    }

    /// A triangular sector goes through the heights of its vertices, which come from UDMF or from things that stand on them.
    fn follow_vertices(&mut self) {
        let level = self.index.level;
        let things = level.things.iter().filter(|thing| matches!(thing.kind, 1504 | 1505));
        let by_place = HashMap::<_, f64>::from_iter(
            things.map(|own| ((own.position.on_lattice(), usize::from(own.kind % 2)), own.height.into())),
        );
        for (sector, part) in (0..level.sectors.len()).flat_map(|sector| [(sector, 0), (sector, 1)]) {
            let Ok(corners) = <[usize; 3]>::try_from(&self.vertices[sector][..]) else { continue };
            let heights = corners.map(|vertex| {
                let stored = level.vertex_heights.get(&vertex).and_then(|both| both[part]);
                stored.or(by_place.get(&(level.vertices[vertex].on_lattice(), part)).copied())
            });
            let point = |at: usize| {
                level.vertices[corners[at]]
                    .to_dvec2()
                    .extend(heights[at].unwrap_or(self.height(sector, part)))
            };
            self.set(sector, part, Plane::through([0, 1, 2].map(point)).filter(|_| heights != [None; 3]));
        }
    }

    /// `Plane_Copy`: four arguments are the tags to copy from. The fifth copies from one side of the line to the other.
    fn copy_by_lines(&mut self) {
        for (line, _) in self.index.specials().filter(|own| matches!(own.1, Special::CopyPlanes)) {
            let (sides, args) = (self.sectors_beside(line), self.index.level.lines[line].args);
            for (at, &tag) in args[..4].iter().enumerate() {
                sides[at / 2].inspect(|&sector| self.set(sector, at % 2, self.tagged(tag, at % 2)));
            }
            for part in 0..2 {
                match (sides, args[4] >> (2 * part) & 3) {
                    ([Some(from), Some(to)], 1) | ([Some(to), Some(from)], 2) => {
                        self.all[to][part] = self.all[from][part]
                    }
                    _ => {}
                }
            }
        }
    }
}
