//! The light under a 3D floor, and `ExtraFloor_LightOnly`, which is such a light with no floor.

use std::collections::{BTreeMap, HashMap};

use super::index::Index;
use super::left_out::LeftOut;
use super::slab_outline::walls_by_sector;
use super::slabs::{self, GIVES_FOG, HAS_NO_LIGHT, LIGHTS_ONLY_INSIDE, RESETS_LIGHT};
use super::types::Special;
use crate::map::{LayerReach, LayerStack, LayerStackId, LightLayer, Map, WallNumber, box_around};
use crate::math::Point;

/// The most layers that one sector has. Any more are left out.
const MAX_LAYERS: usize = 64;

/// Call this when the slopes have been set.
pub fn add(index: &Index, map: &mut Map, left_out: &mut LeftOut) {
    let layers_by_sector = layers_by_sector(index, map, left_out);
    if layers_by_sector.is_empty() {
        return;
    }
    let walls_by_sector = walls_by_sector(map);

    // Level sectors with the same level layers share a stack, so that the walk sees no change of light between them.
    let mut shared_stacks: HashMap<Vec<LightLayer>, LayerStackId> = HashMap::new();
    for (sector, layers) in layers_by_sector {
        let is_level = |sector: usize| map.sectors[sector].is_level();
        let can_share = is_level(sector) && layers.iter().all(|layer| is_level(layer.control));
        let new_id = map.layer_stacks.len() as LayerStackId + 1;
        let id = if can_share { *shared_stacks.entry(layers.clone()).or_insert(new_id) } else { new_id };
        if id == new_id {
            let corners = walls_by_sector[sector].iter().flat_map(|&wall| map.ends(wall));
            let [low, high] = box_around(corners.map(Point::on_lattice));
            let centre = low.as_dvec2().midpoint(high.as_dvec2()) / Point::LATTICE as f64;
            map.layer_stacks.push(LayerStack { layers, centre });
        }
        map.sectors[sector].layers = id;
    }
}

fn layers_by_sector(index: &Index, map: &Map, left_out: &mut LeftOut) -> BTreeMap<usize, Vec<LightLayer>> {
    let mut by_sector: BTreeMap<usize, Vec<LightLayer>> = BTreeMap::new();
    for (line, special) in index.specials() {
        let args = index.level.lines[line].args;
        let Some(control) = map.sector_of(WallNumber::new(line, 0)) else { continue };
        let Some(layer) = layer_of(special, args, control) else { continue };
        for &sector in index.sectors(args[0]) {
            let layers = by_sector.entry(sector).or_default();
            if layers.len() < MAX_LAYERS {
                layers.push(layer);
            } else {
                left_out.add("layers of light", format!("past {MAX_LAYERS} in a sector"));
            }
        }
    }
    by_sector
}

/// The layer that a line gives to its tagged sectors, if any.
fn layer_of(special: Special, args: [i32; 5], control: usize) -> Option<LightLayer> {
    match special {
        Special::LightLayer => {
            let reach = match args[1] {
                1 => LayerReach::ControlFloor,
                2 => LayerReach::NextLayer,
                _ => LayerReach::Floor,
            };
            Some(LightLayer { control, reach, has_fog: true })
        }
        Special::Slab if slabs::kind_of(args).is_some() => {
            let has_flag = |flag: i32| args[2] & flag != 0;
            if has_flag(HAS_NO_LIGHT) {
                return None;
            }
            let reach = if has_flag(LIGHTS_ONLY_INSIDE) {
                LayerReach::ControlFloor
            } else if has_flag(RESETS_LIGHT) {
                LayerReach::NextLayer
            } else {
                LayerReach::Floor
            };
            Some(LightLayer { control, reach, has_fog: has_flag(GIVES_FOG) })
        }
        _ => None,
    }
}
