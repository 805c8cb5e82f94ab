//! The shadows that a linked portal casts on the light that goes through it.

use glam::{DVec2, DVec3};

use super::caster::{Caster, ShadowEdge, cut_by_lines, lines_within};
use crate::light::ShadowVolume;
use crate::map::{Link, Plane, box_around};
use crate::math::{Fixed, Point};

/// Adds the volumes of all that is to the left of the link that the light shines out of, to its right, and behind it.
pub fn add_surroundings(caster: &Caster, exit: &Link, volumes: &mut Vec<ShadowVolume>) {
    let [left, right] = exit.ends().map(|end| caster.level_with_light(end));
    volumes.push(ShadowVolume::EVERYWHERE.within(left, DVec3::Z, -right));
    volumes.push(ShadowVolume::EVERYWHERE.within(right, DVec3::Z, -left));
    volumes.push(ShadowVolume::bounded_by(-exit.normal.extend(0.0), left));
}

/// Adds the volumes of all that is solid in a link: below its opening, above it, and where it cuts a slab or a
/// polyobject. `cuts` is working memory.
pub fn add_cross_section(caster: &Caster, link: &Link, cuts: &mut Vec<f64>, volumes: &mut Vec<ShadowVolume>) {
    let ends = link.ends();
    let [bottom, top] = link.heights;
    if bottom > Fixed::MIN {
        volumes.push(caster.behind(ends, &[ShadowEdge::solid_below(Plane::level(bottom))]));
    }
    if top < Fixed::MAX {
        volumes.push(caster.behind(ends, &[ShadowEdge::solid_above(Plane::level(top))]));
    }

    // What is in the link is looked up a little in front of it.
    let to_front = link.normal * Link::TOLERANCE;
    let path = ends.map(|end| end + to_front);
    let bounds = box_around(path.into_iter().map(|end| Point::nearest(end).on_lattice()));
    for [start, end] in cut_by_lines(caster.map, path, lines_within(caster.map, bounds), cuts) {
        add_stretch(caster, [start - to_front, end - to_front], start.midpoint(end), volumes);
    }
}

/// Adds the volumes of a stretch of a link, which has all along it what there is at one `place`.
fn add_stretch(caster: &Caster, ends: [DVec2; 2], place: DVec2, volumes: &mut Vec<ShadowVolume>) {
    let map = caster.map;
    let Some((_, sector)) = map.sloped_sector_at(Point::nearest(place)) else {
        volumes.push(caster.behind(ends, &[]));
        return;
    };
    volumes.push(caster.behind(ends, &[ShadowEdge::solid_below(sector.floor_plane())]));
    volumes.push(caster.behind(ends, &[ShadowEdge::solid_above(sector.ceiling_plane())]));

    for slab in map.slabs_over(place).map(|index| &map.slabs[index]) {
        if slab.opacity.is_opaque() {
            volumes.push(caster.behind(ends, &ShadowEdge::of_slab(map, slab)));
        }
    }
}
