//! The error type of the `window` module.

use std::fmt;

use crate::frame::SizeError;

/// A window that could not be opened or drawn in.
#[derive(Clone)]
pub struct WindowError(pub(super) String);

impl fmt::Display for WindowError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

/// The same as the message, because this is what `main` prints when it returns one.
impl fmt::Debug for WindowError {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.write_str(&self.0)
    }
}

impl std::error::Error for WindowError {}

impl From<SizeError> for WindowError {
    fn from(error: SizeError) -> Self {
        Self(error.to_string())
    }
}
