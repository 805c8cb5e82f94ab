//! The checks of the course's weeks.
//!
//! A week's checks run the student's function and the answer on cases that are drawn from a seed. The cases go from
//! easy to awkward, so the first that fails says what was most likely missed.

#[macro_use]
mod functions;
mod corners;
mod marker;
mod pictures;
mod program;
mod random;
mod verdict;

pub mod week01;
pub mod week02;
pub mod week03;
pub mod week04;
pub mod week05;
pub mod week06;
pub mod week07;
pub mod week08;
pub mod week09;
pub mod week10;
pub mod week11;
pub mod week12;
pub mod week13;

pub use marker::{Check, Marker};
pub use program::main;
pub use verdict::{Failure, Verdict};

/// What every week's checks use.
mod prelude {
    pub(crate) use crate::marker::{GIVEN_DRAW, Marker, case};
    pub(crate) use crate::pictures::{drawn_on, same_picture};
    pub(crate) use crate::random::Random;
    pub(crate) use crate::verdict::{Hint, Verdict, is_close, require, same};
}
