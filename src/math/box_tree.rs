//! A bounding volume hierarchy (BVH) of boxes on the plan, to find those in an area without testing them all.
//!
//! Unlike a grid, it stays fast when the boxes differ greatly in size or are crowded together.

use glam::{DVec2, DVec4};

/// A box's lowest and highest corner.
pub type Box2 = [DVec2; 2];

#[derive(Clone, Debug, Default)]
pub struct BoxTree {
    /// The nodes in depth-first order, so a node's first child comes right after it.
    nodes: Vec<BoxNode>,
    /// For each box, the index of its leaf in `nodes`.
    leaf_nodes: Vec<usize>,
}

#[derive(Clone, Copy, Debug)]
struct BoxNode {
    bounds: Box2,
    /// The highest number of any box under the node. A leaf has just one box.
    highest: usize,
    /// The number of nodes in the subtree, this one included.
    size: usize,
}

impl BoxNode {
    /// The parent of two nodes.
    fn merge(self, sibling: Self) -> Self {
        let low = self.bounds[0].min(sibling.bounds[0]);
        let high = self.bounds[1].max(sibling.bounds[1]);
        Self {
            bounds: [low, high],
            highest: self.highest.max(sibling.highest),
            size: self.size + sibling.size + 1,
        }
    }

    fn is_leaf(&self) -> bool {
        self.size == 1
    }

    fn touches(&self, [low, high]: Box2) -> bool {
        self.bounds[0].cmple(high).all() && self.bounds[1].cmpge(low).all()
    }

    /// The coordinates of the box's four sides.
    fn sides(&self) -> DVec4 {
        let [low, high] = self.bounds;
        DVec4::new(low.x, low.y, high.x, high.y)
    }
}

impl BoxTree {
    /// The boxes are numbered in the order given.
    pub fn new(boxes: impl Iterator<Item = Box2>) -> Self {
        let mut leaves = Vec::new();
        for (number, bounds) in boxes.enumerate() {
            leaves.push(BoxNode { bounds, highest: number, size: 1 });
        }
        let mut tree = Self { nodes: Vec::new(), leaf_nodes: vec![0; leaves.len()] };
        tree.add_subtree(&mut leaves);
        tree
    }

    fn add_subtree(&mut self, leaves: &mut [BoxNode]) {
        let Some(root) = leaves.iter().copied().reduce(BoxNode::merge) else { return };
        let index = self.nodes.len();
        self.nodes.push(root);
        if root.is_leaf() {
            self.leaf_nodes[root.highest] = index;
            return;
        }
        // Splitting by whichever of the four sides varies most also separates boxes that are nested.
        let side = most_varied_side(leaves);
        let middle = leaves.len() / 2;
        leaves.select_nth_unstable_by(middle, |first, second| {
            first.sides()[side].total_cmp(&second.sides()[side])
        });
        self.add_subtree(&mut leaves[..middle]);
        self.add_subtree(&mut leaves[middle..]);
    }

    /// Changes one box, and refits the nodes above it.
    pub fn set(&mut self, number: usize, bounds: Box2) {
        refit(&mut self.nodes, self.leaf_nodes[number], bounds);
    }

    /// The number of every box that touches `area`.
    pub fn touching(&self, area: Box2) -> impl Iterator<Item = usize> {
        let mut next = 0;
        std::iter::from_fn(move || {
            while let Some(node) = self.nodes.get(next) {
                if !node.touches(area) {
                    // Skip the whole subtree.
                    next += node.size;
                    continue;
                }
                next += 1;
                if node.is_leaf() {
                    return Some(node.highest);
                }
            }
            None
        })
    }

    /// The highest number of a box that contains `point` and for which `accepts` returns true.
    pub fn last(&self, point: DVec2, mut accepts: impl FnMut(usize) -> bool) -> Option<usize> {
        let mut best = None;
        let mut pending = vec![0];
        while let Some(index) = pending.pop() {
            let Some(node) = self.nodes.get(index) else { continue };
            let may_be_better = best.is_none_or(|best| node.highest > best);
            if !may_be_better || !node.touches([point, point]) {
                continue;
            }
            if node.is_leaf() {
                if accepts(node.highest) {
                    best = Some(node.highest);
                }
                continue;
            }
            // The child with the higher numbers goes on top, since it may make the other needless.
            let first = index + 1;
            let mut children = [first, first + self.nodes[first].size];
            if self.nodes[children[0]].highest > self.nodes[children[1]].highest {
                children.reverse();
            }
            pending.extend(children);
        }
        best
    }
}

/// Which of [`BoxNode::sides`] differs most among some leaves.
fn most_varied_side(leaves: &[BoxNode]) -> usize {
    let mut least = DVec4::MAX;
    let mut greatest = DVec4::MIN;
    for leaf in leaves {
        least = least.min(leaf.sides());
        greatest = greatest.max(leaf.sides());
    }
    (greatest - least).max_position()
}

/// Changes the bounds of the node at index `leaf` of a subtree, whose root is the first of `nodes`.
fn refit(nodes: &mut [BoxNode], leaf: usize, bounds: Box2) {
    if leaf == 0 {
        nodes[0].bounds = bounds;
        return;
    }
    let first = 1;
    let second = first + nodes[first].size;
    let child = if leaf < second { first } else { second };
    refit(&mut nodes[child..], leaf - child, bounds);
    nodes[0] = nodes[first].merge(nodes[second]);
}

#[cfg(test)]
mod tests {
    use super::*;

    fn random_box(random: &mut fastrand::Rng) -> Box2 {
        let mut coordinate = || f64::from(random.u8(..32));
        let low = DVec2::new(coordinate(), coordinate());
        let size = DVec2::new(coordinate(), coordinate()) / 4.0;
        [low, low + size]
    }

    fn touch(first: Box2, second: Box2) -> bool {
        first[0].cmple(second[1]).all() && first[1].cmpge(second[0]).all()
    }

    #[test]
    fn it_finds_what_testing_every_box_does() {
        let mut random = fastrand::Rng::with_seed(13);
        for count in 0..100 {
            let mut boxes: Vec<Box2> = (0..count).map(|_| random_box(&mut random)).collect();
            let area = random_box(&mut random);
            let mut tree = BoxTree::new(boxes.iter().copied());
            for number in (0..count).step_by(3) {
                boxes[number] = random_box(&mut random);
                tree.set(number, boxes[number]);
            }

            let mut found: Vec<usize> = tree.touching(area).collect();
            found.sort_unstable();
            let expected: Vec<usize> = (0..count).filter(|&number| touch(boxes[number], area)).collect();
            assert_eq!(found, expected);

            let point = area[1];
            let last_even =
                (0..count).rfind(|&number| number % 2 == 0 && touch(boxes[number], [point, point]));
            assert_eq!(tree.last(point, |number| number % 2 == 0), last_even);
        }
    }
}
