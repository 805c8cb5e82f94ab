//! A visitor's body against the map: an upright cylinder of Doom's size.
//!
//! A move is tried, and then pushed straight out of every wall that it
//! overlaps. What is left of it runs along the wall, so sliding needs no code of its own.

use glam::DVec2;

use crate::math::{Fixed, Point, nearest_on};
use crate::sector::{Line, Map};

pub const RADIUS: Fixed = Fixed::const_from_int(16);
pub const HEIGHT: Fixed = Fixed::const_from_int(56);
/// The highest ledge that can be walked up.
const STEP: Fixed = Fixed::const_from_int(24);
/// Walls may be overlapped by this much, so that rounding cannot wedge a body between two.
const GIVE: f64 = 1.0 / 16.0;

#[derive(Clone, Copy, Debug)]
pub struct Body {
    pub place: Point,
    pub feet: Fixed,
}

/// The highest floor and the lowest ceiling that a body touches.
#[derive(Clone, Copy, Debug)]
pub struct Gap {
    pub floor: Fixed,
    pub ceiling: Fixed,
}

impl Gap {
    fn among(map: &Map, sectors: impl Iterator<Item = usize>) -> Option<Self> {
        let gaps = sectors
            .map(|index| Self { floor: map.sectors[index].floor, ceiling: map.sectors[index].ceiling });
        gaps.reduce(|a, b| Self { floor: a.floor.max(b.floor), ceiling: a.ceiling.min(b.ceiling) })
    }

    /// What can be seen through a line; `None` for a solid one.
    pub fn of_line(map: &Map, line: &Line) -> Option<Self> {
        Self::among(map, line.sides.iter().flatten().map(|side| side.sector).filter(|_| line.is_opening))
    }

    pub fn height(self) -> Fixed {
        self.ceiling.saturating_sub(self.floor)
    }

    fn admits(self, feet: Fixed) -> bool {
        self.ceiling.saturating_sub(self.floor.max(feet)) >= HEIGHT && self.floor.saturating_sub(feet) <= STEP
    }
}

impl Body {
    /// `None` outside the map.
    pub fn gap(&self, map: &Map) -> Option<Gap> {
        let (own, centre) = (map.sector_at(self.place)?, self.place.to_dvec2());
        let is_touched = |line: &&Line| {
            line.is_opening
                && nearest_on(line.ends.map(Point::to_dvec2), centre).distance(centre)
                    < RADIUS.to_num::<f64>() - 2.0 * GIVE
        };
        let touched = map.lines_near(self.place, RADIUS).map(|index| &map.lines[index]).filter(is_touched);
        Gap::among(
            map,
            touched.flat_map(|line| line.sides.iter().flatten().map(|side| side.sector)).chain([own]),
        )
    }

    /// Moves as near to `target` as walls and obstacles allow. It must be within half a radius.
    pub fn slide_towards(&mut self, map: &Map, target: Point) {
        let from = self.place.to_dvec2();
        let barriers = self.barriers(map);
        let mut to = target.to_dvec2();
        for _ in 0..4 {
            for &(ends, clearance) in &barriers {
                let (nearest, before) = (nearest_on(ends, to), nearest_on(ends, from).distance(from));
                // A body that starts too close, as a map's start may, is eased out and not flung.
                let wanted = clearance.min(before + GIVE);
                if nearest.distance(to) < wanted {
                    to = nearest + (to - nearest).normalize_or_zero() * wanted;
                }
            }
        }
        let moved = Self { place: Point::nearest(to), ..*self };
        let is_clear = barriers.iter().all(|&(ends, clearance)| {
            let distance = |at: DVec2| nearest_on(ends, at).distance(at);
            distance(to) >= (clearance - GIVE).min(distance(from))
                && crossing(ends, [from, moved.place.to_dvec2()]).is_none()
        });
        // A low ceiling on one side and a step on the other can each admit a body that both together do not.
        let room_before = || self.gap(map).map_or(Fixed::MIN, Gap::height);
        if is_clear
            && moved.gap(map).is_some_and(|gap| gap.height() >= HEIGHT || gap.height() >= room_before())
        {
            *self = moved;
        }
    }

    /// The segments nearby that cannot be passed, each with the distance to keep. An obstacle is a segment of no length.
    fn barriers(&self, map: &Map) -> Vec<([DVec2; 2], f64)> {
        let reach = RADIUS * 4;
        let blocks = |line: &&Line| {
            let is_passable =
                !line.is_blocking && Gap::of_line(map, line).is_some_and(|gap| gap.admits(self.feet));
            !is_passable && line.ends[0] != line.ends[1]
        };
        let lines = map.lines_near(self.place, RADIUS * 2).map(|index| &map.lines[index]).filter(blocks);
        let things = map
            .things_near(self.place, reach)
            .filter(|thing| thing.radius > 0 && thing.position.is_within(reach, self.place));
        let walls = lines.map(|line| (line.ends.map(Point::to_dvec2), RADIUS.to_num()));
        walls
            .chain(things.map(|thing| ([thing.position.to_dvec2(); 2], (RADIUS + thing.radius).to_num())))
            .collect()
    }
}

/// Where a path goes from one side of a line to the other: the part of the way, and whether it starts in front.
pub fn crossing([a, b]: [DVec2; 2], [from, to]: [DVec2; 2]) -> Option<(f64, bool)> {
    let [before, after] = [from, to].map(|at| (b - a).perp_dot(at - a));
    let [left, right] = [a, b].map(|end| (to - from).perp_dot(end - from));
    ((before < 0.0) != (after < 0.0) && left * right <= 0.0)
        .then(|| (before / (before - after), before < 0.0))
}
