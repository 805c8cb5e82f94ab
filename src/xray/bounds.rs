//! Bounding volumes: what culling did with each prop's sphere, and the boxes of the octrees.

use glam::{BVec3, Vec3};

use super::overlay::{self, BACKDROP, GREEN, GREY, Legend, ORANGE, RED, Viewport, YELLOW};
use super::recording::Recording;
use crate::frame::Canvas;
use crate::math::{Aabb, sort_by_key};
use crate::scene::Shape;
use crate::view::Projection;

/// With more octree nodes than this, their lines would merge.
const MAX_NODES: usize = 30_000;

/// The result of culling a prop.
#[derive(Clone, Copy, PartialEq, Eq, PartialOrd, Ord)]
pub enum CullResult {
    /// The prop's bounding sphere is outside the frustum.
    Rejected,
    /// The prop passed the frustum test, but is occluded or off the screen.
    Hidden,
    Drawn,
}

impl CullResult {
    pub fn colour(self) -> u32 {
        match self {
            Self::Rejected => RED,
            Self::Hidden => ORANGE,
            Self::Drawn => GREEN,
        }
    }
}

/// The box of an octree node.
struct NodeBox {
    /// The node's level, where 0 is the root.
    level: u32,
    /// The box, in model space.
    bounds: Aabb,
    /// The projection from model space to the frame.
    projection: Projection,
}

impl NodeBox {
    /// One bit for each of the axes x, y and z. In the number of a corner, a set bit chooses the high end of its axis.
    const AXIS_BITS: [u8; 3] = [1, 2, 4];

    fn projected_corner(&self, corner: u8) -> Vec3 {
        let is_high = BVec3::from(Self::AXIS_BITS.map(|bit| corner & bit != 0));
        self.projection.0.transform_point3(Vec3::select(is_high, self.bounds.max, self.bounds.min))
    }

    /// Draws the twelve edges. An edge joins two corners whose numbers differ in one bit.
    fn draw(&self, canvas: &mut Canvas, viewport: Viewport, colour: u32) {
        for corner in 0..8 {
            for bit in Self::AXIS_BITS {
                if corner & bit == 0 {
                    let ends = [self.projected_corner(corner), self.projected_corner(corner | bit)];
                    viewport.line(canvas, ends, 1, colour);
                }
            }
        }
    }
}

impl Recording<'_> {
    /// The result of culling each prop.
    pub(super) fn cull_results(&self) -> Vec<CullResult> {
        let mut results = vec![CullResult::Rejected; self.scene.props.len()];
        for &prop in &self.log.kept {
            results[prop] = CullResult::Hidden;
        }
        for &prop in &self.log.drawn {
            results[prop] = CullResult::Drawn;
        }
        results
    }

    /// Adds swatches that count the props with each result.
    pub(super) fn add_cull_swatches(&self, legend: &mut Legend) {
        let shown = self.scene.props.iter().filter(|instance| instance.is_shown).count();
        let kept = self.log.kept.len();
        let drawn = self.log.drawn.len();
        legend.add_swatch(CullResult::Drawn.colour(), format!("{drawn} drawn"));
        legend.add_swatch(CullResult::Hidden.colour(), format!("{} kept but unseen", kept - drawn));
        legend.add_swatch(CullResult::Rejected.colour(), format!("{} rejected", shown - kept));
    }

    /// The props of the world that are visible in at least one pixel.
    pub(super) fn visible_props(&self) -> Vec<usize> {
        let mut is_visible = vec![false; self.scene.props.len()];
        for prop in (0..self.pixel_count()).filter_map(|pixel| self.source_at(pixel)?.prop()) {
            is_visible[prop] = self.scene.props[prop].is_shown;
        }
        (0..is_visible.len()).filter(|&prop| is_visible[prop]).collect()
    }

    /// Draws the boxes of the chosen octree level, over those of the level above it.
    pub(super) fn draw_nodes(&self, canvas: &mut Canvas, viewport: Viewport) -> Legend {
        const DIMMING: f32 = 0.45;
        viewport
            .paint(canvas, &self.frame, |pixel| overlay::mix(self.frame.pixels()[pixel], BACKDROP, DIMMING));

        let mut nodes = Vec::new();
        for prop in self.visible_props() {
            self.add_nodes_of(prop, &mut nodes);
        }
        sort_by_key(&mut nodes, |node| node.level);
        for node in &nodes {
            let colour = if node.level == self.level { YELLOW } else { GREY };
            node.draw(canvas, viewport, colour);
        }

        let count = nodes.iter().filter(|node| node.level == self.level).count();
        let prefix = if nodes.len() == MAX_NODES { "the first " } else { "" };
        let mut legend = Legend::new("nodes", &format!("{prefix}{count} boxes that are not empty"));
        legend.add_swatch(YELLOW, format!("level {}", self.level));
        if self.level > 0 {
            legend.add_swatch(GREY, format!("level {}", self.level - 1));
        }
        legend
    }

    /// Adds a prop's nodes of the chosen level and of the level above it. A mesh has none.
    fn add_nodes_of(&self, prop: usize, nodes: &mut Vec<NodeBox>) {
        let instance = &self.scene.props[prop];
        let Shape::Voxels(frames) = &self.scene.model(instance.prop.model).shape else { return };
        let volume = &frames[instance.prop.frame % frames.len()].volume;
        let projection = Projection::new(&self.view, &instance.to_world);

        // The search begins at the root, and each level has half the side of the level above.
        let mut root_side = None;
        let mut should_descend = |bounds: Aabb| {
            let side = bounds.size().x;
            let root_side = *root_side.get_or_insert(side);
            let level = (root_side / side).log2().round() as u32;
            if level + 1 >= self.level && nodes.len() < MAX_NODES {
                nodes.push(NodeBox { level, bounds, projection });
            }
            level < self.level && nodes.len() < MAX_NODES
        };
        volume.search(&mut should_descend, &mut |_| {});
    }
}
