//! The parts of `portal` that exist only for speed. Whole runs of columns go through the portals together.

mod filter;
mod sorted;
mod stacks;
#[cfg(test)]
mod tests;
mod traversal;

pub use stacks::ColumnStacks;
pub use traversal::PortalTraversal;
