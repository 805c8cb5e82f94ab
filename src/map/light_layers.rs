//! Layers of light: a sector whose light changes with height, as it does under a 3D floor.
//!
//! A layer starts at the ceiling of a **control sector**, and has that sector's light. Control sectors can move, so the
//! layers are kept in no order. The light at a height is that of the nearest layer which starts above it.
//!
//! `sector/features/light_layers.rs` cuts walls at the layers' edges.

use glam::DVec2;

use super::contents::MapData;
use super::data::MapSector;
use super::slope::Plane;

/// A sector's entry in the map's stacks of layers. These count from 1.
pub type LayerStackId = u32;

/// The id of a sector that has one light from its floor to its ceiling.
pub const NO_LAYERS: LayerStackId = 0;

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub struct LightLayer {
    /// The number of the control sector.
    pub control: usize,
    pub reach: LayerReach,
    /// Whether the layer has the control sector's fog, as well as its light level and its tint.
    pub has_fog: bool,
}

/// How far down a layer goes.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
pub enum LayerReach {
    /// To the sector's floor, wherever no lower layer covers it.
    Floor,
    /// To the top of the next layer. It does not show again under that one.
    NextLayer,
    /// To the floor of the control sector.
    ControlFloor,
}

/// The layers of one sector, or of several that have the same ones.
#[derive(Clone, Debug)]
pub struct LayerStack {
    pub layers: Vec<LightLayer>,
    /// The middle of the sector. A flat has one light all over, which is found here.
    pub centre: DVec2,
}

impl MapData {
    /// The layers of a sector, if it has any.
    #[inline(always)]
    pub fn layers_of(&self, sector: &MapSector) -> Option<&LayerStack> {
        let index = sector.layers.checked_sub(1)?;
        Some(&self.layer_stacks[index as usize])
    }

    /// The planes in which a layer starts and, if it has an end of its own, ends.
    pub fn edges_of(&self, layer: &LightLayer) -> impl Iterator<Item = Plane> {
        let control = &self.sectors[layer.control];
        let bottom = (layer.reach == LayerReach::ControlFloor).then(|| control.floor_plane());
        std::iter::once(control.ceiling_plane()).chain(bottom)
    }

    /// The layer that lights a sector at a `height` over a `place` of the plan. `None` where it has its own light.
    pub fn layer_at(&self, sector: &MapSector, place: DVec2, height: f64) -> Option<LightLayer> {
        let stack = self.layers_of(sector)?;
        let ceiling = self.height_at(sector.ceiling_plane(), place);

        let mut nearest = None;
        let mut nearest_top = f64::INFINITY;
        // This also counts the layers that have ended above the height.
        let mut lowest_top = f64::INFINITY;
        for &layer in &stack.layers {
            let control = &self.sectors[layer.control];
            let top = self.height_at(control.ceiling_plane(), place);
            let bottom = self.height_at(control.floor_plane(), place);
            let is_over_ceiling = bottom >= ceiling && top >= ceiling;
            if top <= height || is_over_ceiling {
                continue;
            }
            lowest_top = lowest_top.min(top);
            let has_ended = layer.reach == LayerReach::ControlFloor && bottom > height;
            if !has_ended && top <= nearest_top {
                nearest = Some(layer);
                nearest_top = top;
            }
        }
        nearest.filter(|layer| layer.reach != LayerReach::NextLayer || nearest_top == lowest_top)
    }

    /// A sector with the light of a `layer`, or else its own, at every height.
    pub fn lit_by(&self, sector: &MapSector, layer: Option<LightLayer>) -> MapSector {
        let mut lit = MapSector { layers: NO_LAYERS, ..*sector };
        if let Some(layer) = layer {
            let control = &self.sectors[layer.control];
            lit.light = control.light;
            lit.tint = control.tint;
            if layer.has_fog {
                lit.fog = control.fog;
            }
        }
        lit
    }

    /// A sector with the light that it has at a `height` over a `place` of the plan.
    pub fn lit_at(&self, sector: &MapSector, place: DVec2, height: f64) -> MapSector {
        self.lit_by(sector, self.layer_at(sector, place, height))
    }

    /// A sector with the light that falls on a flat in some `plane`, from above it or from below.
    #[cold]
    pub fn lit_on_flat(&self, sector: &MapSector, plane: Plane, is_from_above: bool) -> MapSector {
        /// The light is found this far from the flat, so that a layer which ends in its plane counts on one side only.
        const CLEARANCE: f64 = 1.0 / 16.0;

        let Some(stack) = self.layers_of(sector) else { return *sector };
        let clearance = if is_from_above { CLEARANCE } else { -CLEARANCE };
        self.lit_at(sector, stack.centre, self.height_at(plane, stack.centre) + clearance)
    }
}
