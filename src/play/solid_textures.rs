//! Masked walls that are solid just where their textures are, as a fence, a railing or the planks of a bridge can be.
//!
//! Such a texture cuts the opening of its line in two. A body has to do only with the part that its middle is nearer to, so
//! the texture is either a floor to it or a ceiling.

use std::ops::Range;

use super::body::Body;
use super::colliders::{ColliderOwner, CollisionSegment, sectors_beside};
use crate::map::{Map, MapSector, WallStyle};
use crate::math::Fixed;

/// Narrows the opening of each segment that has a solid texture.
pub fn narrow(map: &Map, segments: &mut [CollisionSegment], body: &Body) {
    let middle_of_body = body.feet.saturating_add(Fixed::from_num(body.present_height() / 2.0));
    for segment in segments {
        let ColliderOwner::Line(line) = segment.collider.owner else { continue };
        let Some(sectors) = &mut segment.sectors else { continue };
        let Some(heights) = solid_heights(map, line, sectors) else { continue };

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
fn solid_heights(map: &Map, line_number: usize, sectors_found: &[MapSector; 2]) -> Option<Range<Fixed>> {
    let line = &map.lines[line_number];
    if !line.has_solid_texture {
        return None;
    }
    let side = line.sides[0].as_ref()?;
    let texture = side.middle? as usize;
    let style = side.styles.as_ref().map_or(WallStyle::PLAIN, |styles| styles[1]);
    let height = map.textures[texture].height as f32 / (map.densities[texture] * style.scale.y.abs());

    // A texture is pegged to the heights that the sectors state, even if they slope. A moving line names no sectors.
    let [front, back] = &sectors_beside(map, line_number).unwrap_or(*sectors_found);
    let pegged_top = if line.lower_unpegged {
        front.floor.max(back.floor).to_num::<f32>() + height
    } else {
        front.ceiling.min(back.ceiling).to_num()
    };
    let top = pegged_top + side.offset.y.to_num::<f32>() + style.offset.y;
    Some(Fixed::saturating_from_num(top - height)..Fixed::saturating_from_num(top))
}
