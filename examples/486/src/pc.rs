//! The PC's screen, keyboard and timer. All of the program's `unsafe` blocks are here.
//!
//! A device's registers are numbered ports, which the instructions `in` and `out` read and write. The screen
//! is memory at a fixed address. Paging is off, so that address can be used as it is.

use core::arch::asm;
use core::fmt;

// The ports of the VGA card. Each of the first three takes a register's number, and the next port its value.
const SEQUENCER_PORT: u16 = 0x3c4;
const GRAPHICS_PORT: u16 = 0x3ce;
const TIMING_PORT: u16 = 0x3d4;
const ATTRIBUTE_PORT: u16 = 0x3c0;
const OUTPUT_PORT: u16 = 0x3c2;
const PALETTE_INDEX_PORT: u16 = 0x3c8;
const PALETTE_DATA_PORT: u16 = 0x3c9;
const VGA_STATUS_PORT: u16 = 0x3da;

const KEYBOARD_DATA_PORT: u16 = 0x60;
const KEYBOARD_STATUS_PORT: u16 = 0x64;
const TIMER_COUNT_PORT: u16 = 0x40;
const TIMER_COMMAND_PORT: u16 = 0x43;
const LOG_PORT: u16 = 0xe9;

fn write_port(port: u16, value: u8) {
    // SAFETY: The program runs in ring 0, where `out` is allowed. This module writes only to the VGA card, the
    // timer and the log, and none of them can change the program's memory.
    unsafe { asm!("out dx, al", in("dx") port, in("al") value, options(nostack, preserves_flags)) }
}

fn read_port(port: u16) -> u8 {
    let value;
    // SAFETY: The program runs in ring 0, where `in` is allowed, and the instruction changes only `al`.
    unsafe { asm!("in al, dx", in("dx") port, out("al") value, options(nostack, preserves_flags)) }
    value
}

/// Text for the host. QEMU's `-debugcon` passes on whatever is written to port E9.
pub struct Log;

impl fmt::Write for Log {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            write_port(LOG_PORT, byte);
        }
        Ok(())
    }
}

/// The text screen of 80 by 25 characters that the BIOS leaves behind. Its text also goes to the [`Log`].
pub struct Console {
    cursor: usize,
}

impl Console {
    const COLUMNS: usize = 80;
    const CELLS: usize = Self::COLUMNS * 25;
    const GREY_ON_BLACK: u8 = 7;

    pub fn clear() -> Self {
        for cell in 0..Self::CELLS {
            Self::put(cell, b' ');
        }
        Self { cursor: 0 }
    }

    /// A cell is a character and a byte of colours.
    fn put(cell: usize, character: u8) {
        let cells = 0xb8000 as *mut [u8; 2];
        // SAFETY: The index is within the card's text memory, and no Rust value lives there.
        unsafe { cells.add(cell % Self::CELLS).write_volatile([character, Self::GREY_ON_BLACK]) }
    }
}

impl fmt::Write for Console {
    fn write_str(&mut self, text: &str) -> fmt::Result {
        for byte in text.bytes() {
            if byte == b'\n' {
                self.cursor += Self::COLUMNS - self.cursor % Self::COLUMNS;
            } else {
                Self::put(self.cursor, byte);
                self.cursor += 1;
            }
        }
        Log.write_str(text)
    }
}

/// Switches to 320 by 200 pixels of one byte each, and loads the palette. The BIOS cannot be called from
/// 32-bit code, so this writes the standard values of that mode into the card's registers.
pub fn enter_mode_13h(palette: impl Iterator<Item = [u8; 3]>) {
    const SEQUENCER: [u8; 5] = [0x03, 0x01, 0x0f, 0x00, 0x0e];
    const GRAPHICS: [u8; 9] = [0, 0, 0, 0, 0, 0x40, 0x05, 0x0f, 0xff];
    const TIMING: [u8; 25] = [
        0x5f, 0x4f, 0x50, 0x82, 0x54, 0x80, 0xbf, 0x1f, 0, 0x41, 0, 0, 0, 0, 0, 0, 0x9c, 0x0e, 0x8f, 0x28,
        0x40, 0x96, 0xb9, 0xa3, 0xff,
    ];
    // The first 16 leave the colours' numbers as they are, and the next selects 256 colours.
    const ATTRIBUTES: [u8; 21] = [0, 1, 2, 3, 4, 5, 6, 7, 8, 9, 10, 11, 12, 13, 14, 15, 0x41, 0, 0x0f, 0, 0];

    // This selects the 25 MHz clock and 400 lines.
    write_port(OUTPUT_PORT, 0x63);
    write_registers(SEQUENCER_PORT, 0, &SEQUENCER);
    write_registers(GRAPHICS_PORT, 0, &GRAPHICS);
    // This unlocks the first eight timing registers.
    write_registers(TIMING_PORT, 0x11, &[0]);
    write_registers(TIMING_PORT, 0, &TIMING);

    // The attribute registers take numbers and values in turn on one port. Reading the status restarts the turns.
    read_port(VGA_STATUS_PORT);
    for (number, &value) in ATTRIBUTES.iter().enumerate() {
        write_port(ATTRIBUTE_PORT, number as u8);
        write_port(ATTRIBUTE_PORT, value);
    }
    // This turns the picture back on.
    write_port(ATTRIBUTE_PORT, 0x20);

    // The palette starts at colour 0, and keeps six bits of each of red, green and blue.
    write_port(PALETTE_INDEX_PORT, 0);
    for colour in palette {
        for channel in colour {
            write_port(PALETTE_DATA_PORT, channel >> 2);
        }
    }
}

/// A group of registers shares two ports. The first takes a register's number, and the second its value.
fn write_registers(port: u16, first_number: u8, values: &[u8]) {
    for (index, &value) in values.iter().enumerate() {
        write_port(port, first_number + index as u8);
        write_port(port + 1, value);
    }
}

/// Copies a frame to the screen, four pixels at a time.
pub fn show(frame: &[u8; 320 * 200]) {
    let screen = 0xa0000 as *mut u32;
    let (fours, _) = frame.as_chunks::<4>();
    for (index, pixels) in fours.iter().enumerate() {
        // SAFETY: The card has 65,536 bytes at this aligned address, and no Rust value lives there.
        unsafe { screen.add(index).write_volatile(u32::from_le_bytes(*pixels)) }
    }
}

/// A set of keys, with one bit for each scan code.
#[derive(Clone, Copy, Default)]
pub struct Keys(u128);

impl Keys {
    pub fn is_empty(self) -> bool {
        self.0 == 0
    }

    pub fn contains(self, code: u8) -> bool {
        self.0 & (1 << code) != 0
    }
}

#[derive(Default)]
pub struct Keyboard {
    held: Keys,
}

impl Keyboard {
    /// The keys that are down, together with any that went down and up again since the last call.
    pub fn poll(&mut self) -> Keys {
        let mut pressed = 0;
        // Bit 0 of the status says that a byte is waiting.
        while read_port(KEYBOARD_STATUS_PORT) & 1 == 1 {
            let byte = read_port(KEYBOARD_DATA_PORT);
            let key = 1 << (byte & 0x7f);
            // The top bit means that the key went up. The prefix of the arrow keys, E0, looks like the release
            // of a key that does not exist, so it does no harm.
            if byte < 0x80 {
                self.held.0 |= key;
                pressed |= key;
            } else {
                self.held.0 &= !key;
            }
        }
        Keys(self.held.0 | pressed)
    }
}

pub const TICKS_PER_SECOND: u64 = 1_193_182;

/// The ticks of the interval timer that some work takes. It must take fewer than 65,536, which is 55 ms.
pub fn ticks(work: impl FnOnce()) -> u16 {
    // Channel 0 is set to count down by ones from 65,536, which is written as two zeros.
    write_port(TIMER_COMMAND_PORT, 0x34);
    write_port(TIMER_COUNT_PORT, 0);
    write_port(TIMER_COUNT_PORT, 0);

    let before = read_timer();
    work();
    let after = read_timer();
    before.wrapping_sub(after)
}

fn read_timer() -> u16 {
    // This holds the count still, so that its two bytes belong together.
    write_port(TIMER_COMMAND_PORT, 0);
    let low = read_port(TIMER_COUNT_PORT);
    let high = read_port(TIMER_COUNT_PORT);
    u16::from_le_bytes([low, high])
}

/// Work of a known size, to check the counting against.
#[inline(always)]
pub fn hundred_nops() {
    // SAFETY: `nop` changes no register and no memory.
    unsafe { asm!(".rept 100", "nop", ".endr", options(nomem, nostack, preserves_flags)) }
}
