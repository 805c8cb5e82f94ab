//! Making and removing links, and finding what is behind one.

use glam::{DAffine3, DMat2, DMat3, DVec2};

use crate::map::data::{MapSector, WallNumber};
use crate::map::indexed::Map;
use crate::map::link::{Link, LinkError, Transform};
use crate::math::{Fixed, Point, nearest_on, sort_by};

impl Map {
    /// The link that a wall is part of, if any.
    pub fn link_of(&self, wall: WallNumber) -> Option<&Link> {
        self.links.get(&self.side(wall)?.link?)
    }

    /// The link that a link leads out of.
    pub fn exit_of<'a>(&'a self, link: &'a Link) -> &'a Link {
        if link.is_mirror() { link } else { &self.links[&link.exit] }
    }

    /// The entrances that are not mirrors.
    pub fn portals(&self) -> impl Iterator<Item = &Link> {
        self.links.values().filter(|link| link.is_entrance && !link.is_mirror())
    }

    /// What goes into a link comes out along its exit's normal. A mirror keeps left and right, and a linked portal swaps them.
    pub fn transform_through(&self, link: &Link) -> Transform {
        let exit = self.exit_of(link);
        let across = if link.is_mirror() { exit.normal.perp() } else { -exit.normal.perp() };
        let to_link_space = DMat2::from_cols(link.normal.perp(), -link.normal).transpose();
        let matrix = DMat3::from_mat2(DMat2::from_cols(across, exit.normal) * to_link_space);
        Transform(DAffine3::from_mat3_translation(matrix, exit.middle - matrix * link.middle))
    }

    /// The place just behind a point of a link, which is just in front of its exit.
    pub fn place_behind(&self, link: &Link, point: DVec2) -> DVec2 {
        /// This keeps the place off the walls at the exit's two ends, in map units.
        const SIDE_MARGIN: f64 = 1.0 / 64.0;
        let exit = self.exit_of(link);
        let on_exit = nearest_on(exit.ends(), self.transform_through(link).place(point));
        on_exit.move_towards(exit.middle.truncate(), SIDE_MARGIN) + exit.normal * Self::IN_LINE
    }

    /// The opening that something finds if it goes into a link at `point`: a level sector, with its heights on this side.
    pub fn opening_behind(&self, link: &Link, point: DVec2) -> Option<MapSector> {
        /// How far the sector is looked up from the exit and from the walls at its ends, in map units.
        const MARGIN: f64 = 0.25;
        let exit = self.exit_of(link);
        let transform = self.transform_through(link);
        let on_exit = nearest_on(exit.ends(), transform.place(point));
        let in_front_of_exit = on_exit.move_towards(exit.middle.truncate(), MARGIN) + exit.normal * MARGIN;
        let (_, sector) = self.level_sector_at(Point::nearest(in_front_of_exit))?;

        let [bottom, top] = exit.heights;
        let floor = sector.floor.max(bottom).saturating_sub(transform.rise());
        let ceiling = sector.ceiling.min(top).saturating_sub(transform.rise());
        Some(MapSector { floor, ceiling, ..sector })
    }

    /// Makes a mirror of some walls, which [`Self::add_links`] can then add to the map.
    pub fn new_link(&self, walls: Vec<WallNumber>) -> Result<Link, LinkError> {
        if walls.is_empty() || walls.iter().any(|wall| self.lines[wall.line()].is_portal) {
            return refuse("must be on a solid wall: put it where no other room adjoins, or on a pillar");
        }
        self.link_along(walls)
    }

    /// [`Self::new_link`], for one or more walls that need not be solid.
    pub fn link_along(&self, mut walls: Vec<WallNumber>) -> Result<Link, LinkError> {
        if walls.iter().any(|wall| wall.line() >= self.fixed_lines()) {
            return refuse(
                "cannot be on a slab, or on a room or a pillar that moves: put it on a fixed wall",
            );
        }

        // Sort the walls from left to right.
        let left_end = |wall: WallNumber| self.ends(wall)[0].to_dvec2();
        let right_end = |wall: WallNumber| self.ends(wall)[1].to_dvec2();
        let direction = right_end(walls[0]) - left_end(walls[0]);
        let distance_along = |wall: WallNumber| left_end(wall).dot(direction);
        sort_by(&mut walls, |&first, &second| distance_along(first).total_cmp(&distance_along(second)));

        let left = left_end(walls[0]);
        let right = right_end(walls[walls.len() - 1]);
        let is_joined = |pair: &[WallNumber]| {
            let corner = right_end(pair[0]);
            let is_straight = nearest_on([left, right], corner).distance(corner) <= Link::TOLERANCE;
            corner == left_end(pair[1]) && is_straight
        };
        if left == right || !walls.windows(2).all(is_joined) {
            return refuse("must be one straight stretch of wall, with no gap: make it shorter");
        }

        let middle = left.midpoint(right);
        let middle_wall = walls.iter().find(|&&wall| (right_end(wall) - middle).dot(direction) >= 0.0);
        let floor = match middle_wall.and_then(|&wall| self.sector_of(wall)) {
            Some(sector) => self.height_at(self.sectors[sector].floor_plane(), middle),
            None => 0.0,
        };
        Ok(Link {
            exit: walls[0],
            walls,
            middle: middle.extend(floor),
            normal: (left - right).perp().normalize(),
            length: left.distance(right),
            heights: [Fixed::MIN, Fixed::MAX],
            is_entrance: true,
            is_passable: true,
        })
    }

    /// Adds two links, each as the other's exit. If they are the same, that is a mirror. It replaces any on their walls.
    pub fn add_links(&mut self, [mut first, mut second]: [Link; 2]) -> Result<(), LinkError> {
        if (first.length - second.length).abs() > Link::TOLERANCE {
            let to_hundredths = |length: f64| (length * 100.0).round() / 100.0;
            return Err(LinkError(format!(
                "the ends of a portal are {} and {} long: give both one length",
                to_hundredths(first.length),
                to_hundredths(second.length)
            )));
        }
        let is_mirror = first.walls == second.walls;
        if !is_mirror && first.walls.iter().any(|wall| second.walls.contains(wall)) {
            return Err(LinkError("the ends of a portal overlap: move one of them".into()));
        }

        for &wall in first.walls.iter().chain(&second.walls) {
            self.remove_link(wall);
        }
        first.exit = second.walls[0];
        second.exit = first.walls[0];
        for link in [first, second] {
            let key = link.walls[0];
            self.mark_link(&link, Some(key));
            self.links.insert(key, link);
        }
        Ok(())
    }

    /// Adds a portal that does not lead back. Its two ends must have one length. It replaces any link on the `entrance`.
    ///
    /// The exit's walls may be in other links too, so its key is the back of the entrance, which no other link can have.
    pub fn add_one_way_link(&mut self, mut entrance: Link, mut exit: Link) {
        for &wall in &entrance.walls {
            self.remove_link(wall);
        }
        let key = entrance.walls[0];
        entrance.exit = key.twin();
        exit.exit = key;
        exit.is_entrance = false;
        self.mark_link(&entrance, Some(key));
        self.links.insert(key.twin(), exit);
        self.links.insert(key, entrance);
    }

    /// Removes the link that a wall is part of, if any, and its exit.
    pub fn remove_link(&mut self, wall: WallNumber) {
        let Some(link) = self.link_of(wall) else { return };
        let keys = [link.walls[0], link.exit];
        for key in keys {
            if let Some(removed) = self.links.remove(&key)
                && removed.is_entrance
            {
                self.mark_link(&removed, None);
            }
        }
    }

    /// Stores a link's key, or `None`, in each of its sides.
    fn mark_link(&mut self, link: &Link, key: Option<WallNumber>) {
        for wall in &link.walls {
            if let Some(side) = &mut self.lines[wall.line()].sides[wall.side()] {
                side.link = key;
            }
        }
    }
}

fn refuse(cause: &str) -> Result<Link, LinkError> {
    Err(LinkError(format!("a mirror or a portal {cause}")))
}
