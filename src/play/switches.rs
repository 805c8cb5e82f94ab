//! The textures of switches, which show whether they are on.

use crate::scene::Scene;
use crate::scene::switch::OnWhile;
use crate::scene::trigger::Site;

/// Call this when a trigger at a site has worked. If the site is a switch, it goes on; and if the trigger `repeats`, it
/// goes off again after a second.
pub fn turn_on(scene: &mut Scene, site: Site, repeats: bool) {
    const TICS_ON: u64 = 35;

    let tic = scene.script.tics as u64;
    let Some(switch) = scene.script.switches.get_mut(&site) else { return };
    if let OnWhile::Before(off_tic) = &mut switch.on_while
        && !switch.is_on
    {
        *off_tic = if repeats { tic + TICS_ON } else { u64::MAX };
    }
    show_all(scene);
}

/// Changes the textures of each switch that has gone on or off.
pub fn show_all(scene: &mut Scene) {
    let script = &mut scene.script;
    for switch in script.switches.values_mut() {
        let is_on = match switch.on_while {
            OnWhile::Before(off_tic) => (script.tics as u64) < off_tic,
            OnWhile::Outbound(key) => script.movers.get(&key).is_some_and(|mover| mover.state.is_outbound),
        };
        if is_on == switch.is_on {
            continue;
        }
        switch.is_on = is_on;

        for face in &switch.faces {
            let Some(side) = &mut scene.map.lines[face.wall.line()].sides[face.wall.side()] else { continue };
            let textures = if is_on { face.on } else { face.off };
            side.upper = textures.upper.or(side.upper);
            side.middle = textures.middle.or(side.middle);
            side.lower = textures.lower.or(side.lower);
        }
    }
}
