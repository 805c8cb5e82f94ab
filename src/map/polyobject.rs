//! Polyobjects: walls that move on the plan. The public API calls them groups.
//!
//! A BSP is built from its walls, so they can never move. Our regions are too, and so moving walls are left out of
//! them. A **polyobject** is a small separate map, laid over the fixed one, that slides and turns as a whole. When the
//! walk enters a region, it also tests the polyobjects that overlap it. So moving one only updates its own vertices.
//!
//! A polyobject may pass through anything. Its sectors replace whatever is under them, even the solid space outside
//! the map. `portal/stack.rs` tracks which sector is on top.

use std::ops::Range;

use glam::{DVec2, I64Vec2};

use super::{Line, Map, Sector, Side, box_around, to_box2};
use crate::math::{Angle, Point};

/// A polyobject's transform from its rest position: a rotation about its pivot, and then a translation in map units.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Pose {
    pub turn: Angle,
    pub shift: DVec2,
}

#[derive(Clone, Debug)]
pub struct Polyobject {
    /// Its lines, which come after all fixed ones.
    pub lines: Range<usize>,
    pub pivot: DVec2,
    pub pose: Pose,
    /// The lowest and highest corner of the box around it, on the lattice.
    pub bounds: [I64Vec2; 2],
    /// The ends of its lines before any move. Every pose is computed from these, so rounding errors do not accumulate.
    rest_position: Vec<[Point; 2]>,
    /// The area of its bounding box at rest, in lattice steps squared.
    area: i64,
}

impl Polyobject {
    pub fn new(all: &[Line], lines: Range<usize>, pivot: DVec2) -> Self {
        let rest_position: Vec<_> = all[lines.clone()].iter().map(|line| line.ends).collect();
        let bounds = box_around(rest_position.iter().flatten().map(|end| end.on_lattice()));
        let area = (bounds[1] - bounds[0]).max(I64Vec2::ZERO).element_product();
        Self { lines, pivot, pose: Pose::default(), bounds, rest_position, area }
    }

    /// Transforms a point from the rest position to the current pose.
    pub fn place_of(&self, rest_position: DVec2) -> DVec2 {
        rotation(self.pose.turn).rotate(rest_position - self.pivot) + self.pivot + self.pose.shift
    }

    /// The inverse of [`Self::place_of`], for any `pose`.
    pub fn to_rest_position(&self, point: DVec2, pose: Pose) -> DVec2 {
        let turn = rotation(pose.turn);
        (turn * DVec2::new(1.0, -1.0) / turn.length_squared()).rotate(point - pose.shift - self.pivot)
            + self.pivot
    }
}

/// Cosine and sine, from the fine table.
fn rotation(turn: Angle) -> DVec2 {
    let (cos, sin) = turn.unit_vector();
    DVec2::new(cos.to_num(), sin.to_num())
}

/// The sector number on a polyobject's outer sides. It means whichever sector surrounds the polyobject there.
pub const AROUND: usize = usize::MAX;

impl Map {
    pub fn is_moving(&self, line: usize) -> bool {
        let ends = self.polyobjects.first().zip(self.polyobjects.last());
        ends.is_some_and(|(first, last)| (first.lines.start..last.lines.end).contains(&line))
    }

    pub fn set_pose(&mut self, index: usize, pose: Pose) {
        let data = &mut self.data;
        let polyobject = &mut data.polyobjects[index];
        polyobject.pose = pose;
        for (line, rest_position) in polyobject.lines.clone().zip(&polyobject.rest_position) {
            // `on_lattice` rounds down. Adding half a step makes it round to nearest, so that a quarter turn is exact.
            let ends = rest_position
                .map(|end| Point::nearest(polyobject.place_of(end.to_dvec2()) + 0.5 / Point::LATTICE as f64));
            data.lines[line].ends = ends;
            self.lengths[line] = ends[0].distance_to(ends[1]);
            self.regions.lines[line] = ends.map(Point::on_lattice);
        }
        let lines = &data.lines[polyobject.lines.clone()];
        polyobject.bounds = box_around(lines.iter().flat_map(|line| line.ends.map(Point::on_lattice)));
        self.polyobject_boxes.set(index, to_box2(polyobject.bounds));
    }

    /// The indices of the polyobjects whose bounds touch a box on the lattice.
    pub fn polyobjects_within(&self, area: [I64Vec2; 2]) -> impl Iterator<Item = usize> {
        self.polyobject_boxes.touching(to_box2(area))
    }

    /// A sort key for overlapping polyobjects. The lowest key, which is the smallest polyobject's, is on top.
    pub fn precedence(&self, polyobject: usize) -> (i64, usize) {
        (self.polyobjects[polyobject].area, polyobject)
    }

    /// The point itself, or if it is on a line, one very near that is not.
    ///
    /// The candidates lie on a parabola, so no line passes through more than two of them.
    pub fn off_the_lines(&self, point: I64Vec2) -> I64Vec2 {
        let is_clear = |&at: &I64Vec2| !self.lines_within([at; 2]).any(|line| self.regions.is_on(line, at));
        (0..256).map(|k| point + I64Vec2::new(k, k * k)).find(is_clear).unwrap_or(point)
    }

    /// The polyobjects that contain a point, each with its sector there, or `None` if solid. The point must not be on a line.
    pub fn polyobjects_over(&self, point: I64Vec2) -> impl Iterator<Item = (usize, Option<usize>)> {
        self.polyobjects_within([point; 2]).filter_map(move |index| {
            let wall = self.regions.wall_to_the_west_among(point, self.polyobjects[index].lines.clone())?;
            match self.side(wall) {
                Some(Side { sector: AROUND, .. }) => None,
                side => Some((index, side.map(|side| side.sector))),
            }
        })
    }

    /// The topmost of [`Self::polyobjects_over`]. A solid pillar is on top of any room.
    pub fn polyobject_over(&self, point: I64Vec2) -> Option<(usize, Option<usize>)> {
        self.polyobjects_over(point)
            .min_by_key(|&(polyobject, sector)| (sector.is_some(), self.precedence(polyobject)))
    }

    /// The index of the sector that contains a point, and a level sector with the heights and the light that it has there.
    pub fn room_at(&self, point: Point) -> Option<(usize, Sector)> {
        self.sloped_room_at(point).map(|(index, room)| (index, self.levelled(room, point.to_dvec2())))
    }

    /// The index of the sector that contains a point, and that sector with any ceiling and light that it borrows there.
    pub fn sloped_room_at(&self, point: Point) -> Option<(usize, Sector)> {
        let sector = self.sector_at(point)?;
        let own = &self.sectors[sector];
        let under = (own.borrows_ceiling || own.borrows_light)
            .then(|| self.fixed_sector_at(self.off_the_lines(point.on_lattice())));
        let under = under.flatten().unwrap_or(sector) as u32;
        Some((sector, LayeredSector { sector: sector as u32, under }.get(self)))
    }

    /// The topmost polyobject that contains a point, in a room or in a solid part.
    pub fn polyobject_at(&self, point: Point) -> Option<usize> {
        Some(self.polyobject_over(self.off_the_lines(point.on_lattice()))?.0)
    }
}

/// A sector, and the fixed one under it, from which a moving one may take its ceiling and its light.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub struct LayeredSector {
    pub sector: u32,
    pub under: u32,
}

impl LayeredSector {
    pub fn fixed(sector: usize) -> Self {
        Self { sector: sector as u32, under: sector as u32 }
    }

    #[inline]
    pub fn get(self, map: &Map) -> Sector {
        let mut own = map.sectors[self.sector as usize];
        if self.under != self.sector {
            let under = &map.sectors[self.under as usize];
            if own.borrows_ceiling {
                (own.ceiling, own.ceiling_flat) = (under.ceiling.max(own.floor), under.ceiling_flat);
                own.ceiling_slope = under.ceiling_slope;
            }
            if own.borrows_light {
                (own.light, own.tint) = (under.light, under.tint);
            }
        }
        own
    }
}
