//! The directions round a light that solid walls have closed. Doom keeps such a list for the eye, and calls it `solidsegs`.
//!
//! Doom meets its walls in an exact order. Ours come only roughly from near to far, so each segment also keeps its wall,
//! and hides only what is behind that. Walls that share a corner get the same angle for it, and so leave no gap.

use std::ops::Range;

use glam::DVec2;

use super::caster::{Caster, side_of};
use crate::light::WEDGES;

/// Some directions, and a solid wall that is in all of them.
struct SolidSegment {
    /// The directions, as pseudo-angles.
    angles: Range<f32>,
    /// The wall's left and right end.
    wall: [DVec2; 2],
}

/// Segments that do not overlap, in order of their angles.
#[derive(Default)]
pub struct SolidSegments {
    list: Vec<SolidSegment>,
}

impl SolidSegments {
    /// A list of this length takes no more segments, so that inserting one is always quick. It then only hides less.
    const MAX: usize = 2048;

    pub fn clear(&mut self) {
        self.list.clear();
    }

    /// Gives a solid wall that faces the light those of its directions that are still open.
    pub fn add(&mut self, caster: &Caster, wall: [DVec2; 2]) {
        for Range { mut start, end } in angles_of(caster, wall) {
            let mut index = self.first_after(start);
            while start < end && self.list.len() < Self::MAX {
                let gap_end = self.list.get(index).map_or(end, |next| next.angles.start.min(end));
                if start < gap_end {
                    self.list.insert(index, SolidSegment { angles: start..gap_end, wall });
                }
                start = self.list[index].angles.end;
                index += 1;
            }
        }
    }

    /// Whether solid walls hide all of a wall that faces the light.
    pub fn hide(&self, caster: &Caster, wall: [DVec2; 2]) -> bool {
        for Range { mut start, end } in angles_of(caster, wall) {
            let mut index = self.first_after(start);
            while start < end {
                let Some(segment) = self.list.get(index) else { return false };
                if segment.angles.start > start || !is_behind(wall, segment.wall) {
                    return false;
                }
                start = segment.angles.end;
                index += 1;
            }
        }
        true
    }

    /// The index of the first segment that ends after an angle.
    fn first_after(&self, angle: f32) -> usize {
        self.list.partition_point(|segment| segment.angles.end <= angle)
    }
}

/// The directions of a wall that faces the light. The second range is empty unless they go on past a full turn.
fn angles_of(caster: &Caster, [left, right]: [DVec2; 2]) -> [Range<f32>; 2] {
    let start = caster.angle_of(right);
    let end = caster.angle_of(left);

    // A wall takes up at most half a turn. If it is seen edge-on, rounding can put its end just before its start.
    let wraps_round = start - end > WEDGES / 4.0;
    if wraps_round { [start..WEDGES, 0.0..end] } else { [start..end, 0.0..0.0] }
}

/// Whether a wall is the farther of two that face the light, in every direction that they share.
fn is_behind(wall: [DVec2; 2], nearer_wall: [DVec2; 2]) -> bool {
    wall.iter().all(|&end| side_of(nearer_wall, end) <= 0.0)
        || nearer_wall.iter().all(|&end| side_of(wall, end) >= 0.0)
}
