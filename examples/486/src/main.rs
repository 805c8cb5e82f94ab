//! The integer renderer on a 486, with no operating system.
//!
//! The program shows what the old tricks cost, waits for a key, and then draws a frame whenever the walker
//! moves. Read `pc` for the hardware, `walker` for the collisions, and `counts` for the measurements.

#![no_std]
#![no_main]

mod counts;
mod pc;

use core::fmt::Write;

use tiny::integer::{self, HEIGHT, WIDTH};
use walker::Walker;

// A Multiboot loader finds the three words of the header, and jumps to `start` in 32-bit mode with interrupts
// off. All that Rust still needs is a stack.
core::arch::global_asm!(
    ".section .multiboot, \"a\"",
    ".balign 4",
    ".long 0x1BADB002, 0, -0x1BADB002",
    ".bss",
    ".balign 16",
    ".skip 256 * 1024",
    "stack_top:",
    ".text",
    ".global start",
    "start:",
    "lea esp, [stack_top]",
    "cld",
    "call {main}",
    main = sym main,
);

// These are the scan codes of the arrow keys and of W, S, A and D.
const FORWARD: [u8; 2] = [0x48, 0x11];
const BACK: [u8; 2] = [0x50, 0x1f];
const LEFT: [u8; 2] = [0x4b, 0x1e];
const RIGHT: [u8; 2] = [0x4d, 0x20];

extern "C" fn main() -> ! {
    let mut keyboard = pc::Keyboard::default();
    let mut console = pc::Console::clear();
    // Neither the console nor the log can fail, so their results are dropped.
    let _ = counts::report(&mut console);
    let _ = writeln!(console, "\nPress any key. Then walk with the arrow keys, or with W, A, S and D.");
    while keyboard.poll().is_empty() {}

    // The renderer has six ramps of 32 colours.
    pc::enter_mode_13h((0..6 * 32).map(integer::palette));
    let mut walker = Walker::START;
    // The frame is drawn off the screen and then copied, so that the sprite does not flicker.
    let mut frame = [0; (WIDTH * HEIGHT) as usize];
    loop {
        integer::render(walker.eye, walker.yaw, |x, y, colour, _depth| {
            frame[(y * WIDTH + x) as usize] = colour
        });
        pc::show(&frame);

        let mut keys = keyboard.poll();
        if keys.is_empty() {
            // The walker has stopped, so `check` can compare the screen with the host's picture of this pose.
            let [x, y, z] = walker.eye;
            let _ = writeln!(pc::Log, "pose {x} {y} {z} {}", walker.yaw);
        }
        while keys.is_empty() {
            keys = keyboard.poll();
        }
        walker.step(direction(keys, FORWARD, BACK), direction(keys, LEFT, RIGHT));
    }
}

/// Returns 1, -1 or 0, by which of two opposite controls is held.
fn direction(keys: pc::Keys, positive: [u8; 2], negative: [u8; 2]) -> i32 {
    let is_held = |codes: [u8; 2]| codes.iter().any(|&code| keys.contains(code));
    match (is_held(positive), is_held(negative)) {
        (true, false) => 1,
        (false, true) => -1,
        _ => 0,
    }
}

#[panic_handler]
fn panic(info: &core::panic::PanicInfo) -> ! {
    let _ = writeln!(pc::Log, "{info}");
    loop {
        core::hint::spin_loop();
    }
}
