//! The list of debug views. `views.rs` draws them.

/// A debug view of a [`Recording`](super::Recording).
#[doc(alias = "debug view", alias = "DebugView")]
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
#[non_exhaustive]
pub enum View {
    /// Each pixel's distance along the view axis, with contour lines.
    Depth,
    /// How many fragments were produced for each pixel.
    Overdraw,
    /// Each pixel's light, as a shade. In true colour, that of its brightest channel, with point lights and glow.
    Light,
    /// Which stage drew each pixel.
    Stage,
    /// The visited sectors, labelled with their numbers and coloured in visiting order, and the portals between them.
    Sectors,
    /// The edges of the visible triangles, pieces of wall and voxels.
    Wireframe,
    /// How many octree nodes or grid cells each pixel's voxel rays tested.
    Octree,
    /// The boxes of one [level](super::Recording::level) of the octrees.
    Nodes,
    /// The map from above, with the frustum, the visited sectors and the bounding spheres.
    Plan,
    /// Where in the picture the tuned kernels spend their time. It is measured each time that it is drawn.
    Time,
}

impl View {
    /// All the views.
    pub const ALL: &[Self] = &[
        Self::Depth,
        Self::Overdraw,
        Self::Light,
        Self::Stage,
        Self::Sectors,
        Self::Wireframe,
        Self::Octree,
        Self::Nodes,
        Self::Plan,
        Self::Time,
    ];

    /// The view's name for `--view`.
    pub fn name(self) -> &'static str {
        match self {
            Self::Depth => "depth",
            Self::Overdraw => "overdraw",
            Self::Light => "light",
            Self::Stage => "stage",
            Self::Sectors => "sectors",
            Self::Wireframe => "wireframe",
            Self::Octree => "octree",
            Self::Nodes => "nodes",
            Self::Plan => "plan",
            Self::Time => "time",
        }
    }

    /// What the view shows, in a few words.
    pub fn about(self) -> &'static str {
        match self {
            Self::Depth => "each pixel's distance along the view axis",
            Self::Overdraw => "how many fragments were produced for each pixel",
            Self::Light => "each pixel's light, as a shade",
            Self::Stage => "which stage drew each pixel",
            Self::Sectors => "the visited sectors, and the portals between them",
            Self::Wireframe => "the edges of visible surfaces",
            Self::Octree => "how many cubes each pixel's voxel rays tested",
            Self::Nodes => "the boxes of one level of the octrees",
            Self::Plan => "the frustum, the visited sectors and the bounding spheres",
            Self::Time => "where in the picture the time goes",
        }
    }
}
