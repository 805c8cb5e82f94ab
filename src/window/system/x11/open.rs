//! Opening a window on Linux and the BSDs, where `minifb` tries Wayland and then X11.
#![expect(unsafe_code, reason = "Xlib and minifb take these settings only from the environment")]

use std::ffi::OsString;
use std::io::Write;

use minifb::Window;
use x11rb::connection::Connection;

use super::X11;
use crate::window::system::basic::BasicSystem;
use crate::window::system::interface::Opened;

/// `minifb` 0.29 crashes the process if its X11 set-up fails. This avoids both causes: a screen that is not
/// 32 bits per pixel, and a missing input method.
pub fn open(new: impl Fn() -> minifb::Result<Window>) -> Result<Opened, String> {
    let server = x11rb::connect(None).ok();
    let bits = server.as_ref().and_then(|(connection, screen)| {
        let (setup, depth) = (connection.setup(), connection.setup().roots[*screen].root_depth);
        Some(setup.pixmap_formats.iter().find(|format| format.depth == depth)?.bits_per_pixel)
    });
    let wrong_bits = bits.filter(|&bits| bits != 32);
    let _no_x11 = wrong_bits.and_then(|_| EnvOverride::replace("DISPLAY", ""));
    // The configured input method may not be running. If it is, it would intercept W, A, S and D.
    let _no_input_method = EnvOverride::replace("XMODIFIERS", "@im=none");

    // Only on X11 can we capture the mouse, so on a Wayland desktop XWayland is tried first.
    let no_wayland =
        bits.filter(|&bits| bits == 32).and_then(|_| EnvOverride::replace("WAYLAND_DISPLAY", "/dev/null"));
    let on_x11 = no_wayland.and_then(|_kept| new().ok());

    let window = on_x11.map_or_else(|| without_stdout(new), Ok).map_err(|error| match wrong_bits {
        Some(bits) => format!("the X server has {bits} bits a pixel, and a depth of 24 is needed"),
        None => error.to_string(),
    })?;
    match server.and_then(|(connection, _)| X11::new(connection, &window)) {
        Some(system) => Ok(Opened { system: Box::new(system), window }),
        None => Ok(Opened { system: Box::new(BasicSystem::default()), window }),
    }
}

/// Discards standard output during `call`. `minifb` prints a notice there if a Wayland compositor draws no title bar.
fn without_stdout<T>(call: impl FnOnce() -> T) -> T {
    // The lock makes other threads wait with their output.
    let mut stdout = std::io::stdout().lock();
    let _ = stdout.flush();
    let null = std::fs::File::options().write(true).open("/dev/null");
    let saved = rustix::io::fcntl_dupfd_cloexec(&stdout, 0).ok();
    let saved = saved.filter(|_| null.is_ok_and(|null| rustix::stdio::dup2_stdout(null).is_ok()));
    let result = call();
    let _ = saved.map(rustix::stdio::dup2_stdout);
    result
}

/// An environment variable that gets its old value back when this is dropped.
struct EnvOverride(&'static str, OsString);

impl EnvOverride {
    /// Does nothing to a variable that is not set.
    fn replace(name: &'static str, value: &str) -> Option<Self> {
        let old = Self(name, std::env::var_os(name)?);
        old.set(value.as_ref());
        Some(old)
    }

    fn set(&self, value: &std::ffi::OsStr) {
        // SAFETY: Rust's own readers of the environment take a lock. C code on another thread takes none, but
        // the variable exists, so its entry is replaced in place and the list that such code reads does not move.
        unsafe { std::env::set_var(self.0, value) };
    }
}

impl Drop for EnvOverride {
    fn drop(&mut self) {
        self.set(&self.1);
    }
}
