//! Masked walls that are solid just where their textures are, as a fence, a railing or the planks of a bridge can be.
//!
//! Such a texture cuts the opening of its line in two. A body has to do only with the part that its middle is nearer to, so
//! the texture is either a floor to it or a ceiling.

use std::ops::Range;

use super::body::Body;
use super::colliders::{ColliderOwner, CollisionSegment};
use crate::map::{Map, WallNumber};
use crate::math::Fixed;

/// Narrows the opening of each segment that has a solid texture.
pub fn narrow(map: &Map, segments: &mut [CollisionSegment], body: &Body) {
    let middle_of_body = body.feet.saturating_add(Fixed::from_num(body.present_height() / 2.0));
    for segment in segments {
        let ColliderOwner::Line(line) = segment.collider.owner else { continue };
        let Some(sectors) = &mut segment.sectors else { continue };
        let Some(heights) = solid_heights(map, line) else { continue };

        let is_body_above = middle_of_body >= heights.start.mean(heights.end);
        for sector in sectors {
            if is_body_above {
                sector.floor = sector.floor.max(heights.end);
            } else {
                sector.ceiling = sector.ceiling.min(heights.start);
            }
        }
    }
}

/// The heights from the bottom of a line's solid texture to its top. `None` if it has none.
fn solid_heights(map: &Map, line: usize) -> Option<Range<Fixed>> {
    if !map.lines[line].has_solid_texture {
        return None;
    }
    let wall = WallNumber::new(line, 0);
    let side = map.side(wall)?;
    let pegged = map.pegged_heights(wall)?;
    let own_offset = side.styles.as_deref().map_or(0.0, |[_, middle, _]| middle.offset.y);
    let offset = side.offset.y.saturating_add(Fixed::saturating_from_num(own_offset));
    Some(pegged.start.saturating_add(offset)..pegged.end.saturating_add(offset))
}
