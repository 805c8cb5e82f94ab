//! Opening a window on Linux and the BSDs, where `minifb` tries Wayland and then X11.
#![expect(unsafe_code, reason = "Xlib and minifb take these settings only from the environment")]

use std::ffi::{OsStr, OsString, c_int};
use std::fs::File;
use std::io::{self, Stdout, Write};
use std::os::fd::{AsFd, OwnedFd};

use minifb::Window;

/// The only size of pixel that `minifb` can show on X11.
const BITS_PER_PIXEL: c_int = 32;

/// Opens a window, on X11 if it can. `x11_bits` is the size of the X server's pixels, if there is a server.
///
/// `minifb` 0.29 crashes the process if its X11 set-up fails. This avoids both causes: pixels of another size, and a
/// missing input method.
pub fn open_window(
    new_window: impl Fn() -> minifb::Result<Window>,
    x11_bits: Option<c_int>,
) -> Result<Window, String> {
    // The configured input method may not be running. If it is, it would intercept W, A, S and D.
    let _no_input_method = EnvOverride::replace("XMODIFIERS", "@im=none");

    match x11_bits {
        // Only on X11 can we capture the mouse, so on a Wayland desktop XWayland is tried first.
        Some(BITS_PER_PIXEL) => {
            if let Some(_no_wayland) = EnvOverride::replace("WAYLAND_DISPLAY", "/dev/null")
                && let Ok(window) = new_window()
            {
                return Ok(window);
            }
        }
        Some(bits) => {
            let _no_x11 = EnvOverride::replace("DISPLAY", "");
            return without_stdout(new_window)
                .map_err(|_| format!("the X server has {bits} bits a pixel, and a depth of 24 is needed"));
        }
        None => {}
    }
    without_stdout(new_window).map_err(|error| error.to_string())
}

/// Discards standard output during `call`. `minifb` prints a notice there if a Wayland compositor draws no title bar.
fn without_stdout<T>(call: impl FnOnce() -> T) -> T {
    let stdout = io::stdout();
    // The lock makes other threads wait with their output.
    let mut lock = stdout.lock();
    let _ = lock.flush();

    let original = redirect_to_null(&stdout);
    let result = call();
    if let Ok(original) = original {
        let _ = rustix::stdio::dup2_stdout(original);
    }
    result
}

/// Returns the file that standard output went to before.
fn redirect_to_null(stdout: &Stdout) -> io::Result<OwnedFd> {
    let original = stdout.as_fd().try_clone_to_owned()?;
    let null = File::options().write(true).open("/dev/null")?;
    rustix::stdio::dup2_stdout(null)?;
    Ok(original)
}

/// An environment variable that gets its old value back when this is dropped.
struct EnvOverride {
    name: &'static str,
    old_value: OsString,
}

impl EnvOverride {
    /// Does nothing to a variable that is not set, and then returns `None`.
    fn replace(name: &'static str, value: &str) -> Option<Self> {
        let variable = Self { name, old_value: std::env::var_os(name)? };
        variable.set(value.as_ref());
        Some(variable)
    }

    fn set(&self, value: &OsStr) {
        // SAFETY: Rust's own readers of the environment take a lock. C code on another thread takes none, but
        // the variable exists, so its entry is replaced in place and the list that such code reads does not move.
        unsafe { std::env::set_var(self.name, value) };
    }
}

impl Drop for EnvOverride {
    fn drop(&mut self) {
        self.set(&self.old_value);
    }
}
