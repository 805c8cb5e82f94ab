//! Cutting walls where their light changes with height.
//!
//! A column of a wall has one shade. So a piece of wall that passes through several layers of light becomes one piece for
//! each. A flat needs no cutting, because it lies in one layer.

use glam::DVec2;

use crate::map::{LightLayer, MapSector, Plane};
use crate::math::Point;
use crate::sector::frame::SectorFrame;
use crate::sector::pieces::{Pieces, ScreenArea, WallPiece};
use crate::sector::plain::project_edge;

/// A plane in which a layer starts or ends.
struct LayerEdge {
    plane: Plane,
    /// The plane's height at the middle of the wall.
    height: f64,
}

/// The working memory for cutting walls.
#[derive(Default)]
pub struct LayerCutter {
    /// The edges of the current wall's layers, from the highest down.
    edges: Vec<LayerEdge>,
    uncut: Vec<WallPiece>,
}

impl LayerCutter {
    /// Cuts the pieces of wall that face a sector with layers.
    #[inline(never)]
    pub fn cut_walls(&mut self, frame: &SectorFrame, pieces: &mut Pieces) {
        if frame.map.layer_stacks.is_empty() {
            return;
        }
        let mut uncut = std::mem::take(&mut self.uncut);
        uncut.append(&mut pieces.walls);
        for piece in uncut.drain(..) {
            self.add_cut_wall(frame, piece, pieces);
        }
        self.uncut = uncut;
    }

    /// Goes down a piece, and cuts off what is above each edge at which the light changes.
    fn add_cut_wall(&mut self, frame: &SectorFrame, mut piece: WallPiece, pieces: &mut Pieces) {
        let map = frame.map;
        let drawseg = &pieces.drawsegs[piece.drawseg];
        let setup = drawseg.setup;
        let mut copies = None;
        let (front, _) = drawseg.sectors.borrow(map, &mut copies);
        if map.layers_of(front).is_none() {
            pieces.walls.push(piece);
            return;
        }
        let [left, right] = map.ends(drawseg.wall).map(Point::to_dvec2);
        let middle = left.midpoint(right);
        self.find_edges(frame, front, middle);

        for edge in &self.edges {
            let layer_below = map.layer_at(front, middle, edge.height.next_down());
            if !look_alike(frame, front, piece.layer, layer_below) {
                let cut = pieces.add_cut(frame.view, project_edge(frame, &setup, edge.plane), &piece.area);
                let above = ScreenArea { bottom: cut, ..piece.area.clone() };
                add_unless_empty(WallPiece { area: above, ..piece }, pieces);
                piece.area.top = cut;
            }
            piece.layer = layer_below;
        }
        add_unless_empty(piece, pieces);
    }

    fn find_edges(&mut self, frame: &SectorFrame, sector: &MapSector, place: DVec2) {
        let map = frame.map;
        self.edges.clear();
        for layer in map.layers_of(sector).iter().flat_map(|stack| &stack.layers) {
            for plane in map.edges_of(layer) {
                self.edges.push(LayerEdge { plane, height: map.height_at(plane, place) });
            }
        }
        self.edges.sort_unstable_by(|a, b| b.height.total_cmp(&a.height));
    }
}

fn look_alike(
    frame: &SectorFrame,
    sector: &MapSector,
    first: Option<LightLayer>,
    second: Option<LightLayer>,
) -> bool {
    frame.map.lit_by(sector, first).is_lit_like(&frame.map.lit_by(sector, second))
}

fn add_unless_empty(piece: WallPiece, pieces: &mut Pieces) {
    if pieces.has_pixels(&piece.area) {
        pieces.walls.push(piece);
    }
}
