//! A program's ways to move the parts of a map. Whatever rides on them follows at once.

use glam::Vec2;

use super::time::place_objects;
use super::triggers::{self, DIRECT_PRESS};
use super::{movers, plane_moves, riding};
use crate::map::Pose;
use crate::math::Angle;
use crate::scene::mover::MoverKey;
use crate::scene::trigger::Site;
use crate::scene::{GroupId, MoverId, Scene, Sector, SectorId, WallId};

impl Scene {
    /// Opens or shuts a door, or sends a lift, a swing or a slide to its far end or back.
    ///
    /// From there it goes on as its `on` and `wait` keys say. So for a door that only your program opens, and that then
    /// stays open, set `on = "switch"`.
    ///
    /// ```
    /// # let mut blueprint = finesine::load::Blueprint::new();
    /// # blueprint.room(&[[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]]);
    /// let doorway = [[256.0, 96.0], [272.0, 96.0], [272.0, 160.0], [256.0, 160.0]];
    /// blueprint.room(&doorway).set("door", true).set("on", "switch").set("name", "gate");
    /// let mut scene = blueprint.build()?;
    ///
    /// scene.set_open(scene.mover_named("gate").unwrap(), true);
    /// finesine::play::advance(&mut scene, 10.0, None);
    /// assert_eq!(scene.sector(scene.sector_named("gate").unwrap()).ceiling, 128.0);
    /// # Ok::<(), finesine::load::Error>(())
    /// ```
    #[doc(alias = "open door", alias = "call lift")]
    pub fn set_open(&mut self, id: MoverId, is_open: bool) {
        if let Some(mover) = self.script.movers.get_mut(&id.0).filter(|mover| mover.is_permanent()) {
            movers::send(mover, is_open);
        } else if let MoverKey::Ceiling(sector) = id.0
            && let Some(&opening) = self.script.doors.get(sector)
        {
            if is_open {
                plane_moves::open_door(self, sector, opening);
            } else {
                plane_moves::shut_door(self, sector, opening);
            }
        }
    }

    /// Whether a mover is at its far end or on its way there. A WAD's door is open unless its ceiling is on its floor.
    pub fn is_open(&self, id: MoverId) -> bool {
        if let Some(mover) = self.script.movers.get(&id.0).filter(|mover| mover.is_permanent()) {
            return mover.state.is_outbound;
        }
        let (MoverKey::Floor(sector) | MoverKey::Ceiling(sector)) = id.0 else { return false };
        self.map.sectors.get(sector).is_some_and(|door| door.ceiling > door.floor)
    }

    /// Presses a `[[wall]]` that `opens` something, from any distance. Returns whether the wall is such a switch.
    #[doc(alias = "use", alias = "click")]
    pub fn press_switch(&mut self, wall: WallId) -> bool {
        triggers::fire(self, Site::Wall(wall.0), DIRECT_PRESS).has_worked
    }

    /// Moves and tilts a sector's floor and ceiling, and sets its light.
    ///
    /// Heights are kept within ±16,000, the ceiling above the floor, and slopes within ±100. Where a slope takes the
    /// floor through the ceiling, the room is shut. A room that moves on the plan stays level.
    pub fn set_sector(&mut self, id: SectorId, new: Sector) {
        let old = self.sector(id);
        self.store_sector(id, new);
        let with_old_light = Sector { light: old.light, tint: old.tint, fog: old.fog, ..new };
        if with_old_light != old {
            place_objects(self);
        }
    }

    /// Rotates a group (a polyobject) about its pivot and then shifts it, both relative to its rest position in the
    /// scene's text.
    ///
    /// Nothing is rebuilt: only the group's own vertices and the objects that it carries are moved. Numbers that are not finite
    /// count as 0.
    ///
    /// ```
    /// # let mut blueprint = finesine::load::Blueprint::new();
    /// # blueprint.room(&[[0.0, 0.0], [256.0, 0.0], [256.0, 256.0], [0.0, 256.0]]);
    /// let leaf = [[64.0, 64.0], [128.0, 64.0], [128.0, 72.0], [64.0, 72.0]];
    /// blueprint.pillar(&leaf).set("name", "gate").set("pivot", leaf[0]);
    /// let mut scene = blueprint.build()?;
    ///
    /// assert!(scene.sector_at([120.0, 68.0]).is_none());
    /// scene.move_group(scene.group_named("gate").unwrap(), 90.0, [0.0, 0.0]);
    /// assert!(scene.sector_at([120.0, 68.0]).is_some());
    /// # Ok::<(), finesine::load::Error>(())
    /// ```
    #[doc(alias = "polyobject")]
    pub fn move_group(&mut self, id: GroupId, degrees: f32, shift: [f32; 2]) {
        if id.0 >= self.map.polyobjects.len() {
            return;
        }
        let finite = |part: f32| if part.is_finite() { part } else { 0.0 };
        let shift = Vec2::from(shift).map(finite).as_dvec2().clamp(-Pose::MAX_SHIFT, Pose::MAX_SHIFT);
        let pose = Pose { turn: Angle::from_degrees(degrees), shift };
        self.map.set_pose(id.0, pose);
        riding::carry_sprites(self);
        place_objects(self);
    }
}
