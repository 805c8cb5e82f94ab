//! What a line can mean, whichever numbering its type is in.

use glam::DVec2;

use crate::scene::action::Action;
use crate::scene::mover::SectorPart;
use crate::scene::trigger::Activation;

#[derive(Clone, Copy)]
pub enum Special {
    /// It does nothing that the walker can see.
    Nothing,
    /// When it is triggered, it acts on the sectors with this tag, or with `None` on the sector behind it.
    Act(Action, Option<u32>),
    /// When it is triggered, it acts on the polyobject with this number.
    ActOnPolyobject(Action, i32),
    Teleport(Destination),
    /// The front of the line scrolls to the left and upwards by this many texels each tic.
    ScrollWall(DVec2),
    /// Those of its upper, middle and lower part that are chosen scroll in that way.
    ScrollWallParts([bool; 3], DVec2),
    /// The other lines with this id scroll in that way.
    ScrollOtherWalls(i32, DVec2),
    /// The other lines with this id scroll at a velocity over the plan, which each of them takes relative to its own direction.
    ScrollWallsAlong(i32, DVec2),
    /// The tagged floors or ceilings move over the plan at this velocity.
    ScrollFlats(SectorPart, DVec2),
    /// The tagged floors or ceilings take their light from the sector in front of the line.
    TransferLight(SectorPart),
    /// The tagged sectors are drawn with the heights of the sector in front of the line.
    TransferHeights,
    /// The tagged sectors show the line's upper texture as their sky.
    TransferSky {
        is_flipped: bool,
    },
    /// The lines with this id, or with 0 the line itself, get this opacity.
    Translucent(i32, f32),
    /// These take the line's arguments as ZDoom defines them.
    AlignPlanes,
    CopyPlanes,
    Slab,
    LightLayer,
    SectorPortal,
    Horizon,
    Mirror,
    /// A linked portal to the line with this id.
    Portal(i32),
}

impl Special {
    /// Whether a polyobject's line can have it. The others need a line that stays still, or the sector in front of one.
    pub fn works_on_moving_line(self) -> bool {
        matches!(
            self,
            Self::Nothing
                | Self::Act(..)
                | Self::ActOnPolyobject(..)
                | Self::Teleport(_)
                | Self::ScrollWall(_)
                | Self::ScrollWallParts(..)
                | Self::Translucent(..)
        )
    }
}

/// Where a teleporter leads.
#[derive(Clone, Copy)]
pub enum Destination {
    /// A teleport spot with this id, in a sector with this tag. Either can be 0, for any.
    Spot { id: i32, tag: i32, arrival: Arrival },
    /// Another line, with this id.
    Line { id: i32, is_reversed: bool },
}

#[derive(Clone, Copy)]
pub enum Arrival {
    /// The walker stops, and faces as the spot does.
    Normal,
    /// The walker keeps moving, and does not turn.
    Silent,
    /// The walker keeps moving, and turns by the angle between the line and the spot.
    SilentTurned,
}

/// A line's special. In Doom's numbering, its type also says what sets it off and whether it repeats.
pub type Meaning = (Special, Option<(Activation, bool)>);

/// What scrollers take their speeds from.
#[derive(Clone, Copy)]
pub struct LineShape {
    /// The vector from the line's first vertex to its second.
    pub along: DVec2,
    /// The texture offset of the line's front.
    pub offset: DVec2,
}

impl LineShape {
    /// The velocity of a scroller whose speed is the length of its line, in map units per tic.
    pub fn velocity_by_length(self) -> DVec2 {
        self.along / 32.0
    }

    /// The velocity of a scroller whose speed is the offset of its texture, to the left and upwards.
    pub fn velocity_by_offset(self) -> DVec2 {
        self.offset * DVec2::new(-1.0, 1.0)
    }
}
