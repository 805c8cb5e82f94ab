//! Draws a pose on the host, as QEMU's `screendump` would show it. `check` compares the two.

use std::error::Error;
use std::io::Write;

use tiny::integer;

// QEMU shows each pixel as two by two.
const SCREEN_WIDTH: i32 = 2 * integer::WIDTH;
const SCREEN_HEIGHT: i32 = 2 * integer::HEIGHT;

fn main() -> Result<(), Box<dyn Error>> {
    let arguments: Vec<String> = std::env::args().skip(1).collect();
    let [x, y, z, yaw] = &arguments[..] else { return Err("usage: host X Y Z YAW > OUT.ppm".into()) };
    let eye = [x.parse()?, y.parse()?, z.parse()?];

    let mut pixels = vec![[0; 3]; (SCREEN_WIDTH * SCREEN_HEIGHT) as usize];
    integer::render(eye, yaw.parse()?, |x, y, colour, _depth| {
        let shown = integer::palette(colour).map(as_qemu_shows);
        for row in [2 * y, 2 * y + 1] {
            for column in [2 * x, 2 * x + 1] {
                pixels[(row * SCREEN_WIDTH + column) as usize] = shown;
            }
        }
    });

    let mut output = std::io::stdout();
    write!(output, "P6\n{SCREEN_WIDTH} {SCREEN_HEIGHT}\n255\n")?;
    output.write_all(pixels.as_flattened())?;
    Ok(output.flush()?)
}

/// The VGA card keeps the top six bits of a channel. QEMU widens them again by repeating the lowest one.
fn as_qemu_shows(channel: u8) -> u8 {
    let six_bits = channel >> 2;
    let lowest = six_bits & 1;
    (six_bits << 2) | (lowest << 1) | lowest
}
