//! Ways to change the renderer for an experiment, and to watch it work.
//!
//! | Module | Job |
//! | --- | --- |
//! | [`switches`] | Choose between an old trick and its alternatives, or turn on a classic fault |
//! | [`overrides`] | The steps of drawing that those switches replace |
//! | [`log`] | Record every wall that is crossed and every fragment that is made |
//! | [`clock`] | Time each stage |
//! | [`trace`] | One thread's log, clock and counts |
//!
//! The log and most switches need the plain kernels.

mod clock;
pub(crate) mod log;
mod overrides;
mod switches;
mod trace;

pub use clock::set_clock;
pub(crate) use clock::{Clock, Stage, now};
pub(crate) use log::{Crossing, Log, Sample, Source, TrueColour};
pub(crate) use overrides::Overrides;
pub(crate) use switches::SwitchId;
pub use switches::{Switch, SwitchError, Switches};
pub(crate) use trace::{Trace, Work};
