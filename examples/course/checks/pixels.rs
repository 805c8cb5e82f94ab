//! Exercises 1, 4, 5 and 6: which pixels, and in what colour.

use std::fmt;
use std::ops::Range;

use fastrand::Rng;
use finesine::xray::Hooks;

use super::{Failure, compare, many, pick, verdict};

#[derive(PartialEq)]
struct Colours(Vec<u32>);

impl fmt::Debug for Colours {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(out, "{:06x?}", self.0)
    }
}

/// It shows only the entries that a case's row uses.
struct Palette {
    entries: [[u8; 3]; 256],
    used: Vec<u8>,
}

impl fmt::Debug for Palette {
    fn fmt(&self, out: &mut fmt::Formatter<'_>) -> fmt::Result {
        out.debug_map()
            .entries(self.used.iter().map(|&index| (index, self.entries[usize::from(index)])))
            .finish()
    }
}

pub fn resolve(engine: &Hooks, yours: &Hooks, random: &mut Rng) -> Result<usize, Failure> {
    #[derive(Debug)]
    struct Case {
        columns: Vec<u8>,
        pitch: usize,
        y: usize,
        width: usize,
        palette: Palette,
    }
    let case = |random: &mut Rng, width: usize, pitch: usize| {
        let (columns, y) = (Vec::from_iter((0..width * pitch).map(|_| random.u8(..))), random.usize(..pitch));
        let entries = std::array::from_fn(|_| [(); 3].map(|()| random.u8(..)));
        let used = Vec::from_iter((0..width).map(|x| columns[x * pitch + y]));
        Case { columns, pitch, y, width, palette: Palette { entries, used } }
    };
    let groups = vec![
        (
            "A pixel is red << 16 | green << 8 | blue, with each widened to u32 before it is shifted.",
            many(random, |random| case(random, 1, 1)),
        ),
        (
            "The indices are stored column by column: pixel (x, y) is at x * pitch + y.",
            many(random, |random| case(random, 3, 3)),
        ),
        (
            "From one column to the next is `pitch`, which is not the width.",
            many(random, |random| case(random, 3, 5)),
        ),
        (
            "Fill all of `row`, however long it is.",
            many(random, |random| {
                let (width, pitch) = (random.usize(4..40), random.usize(1..12));
                case(random, width, pitch)
            }),
        ),
    ];
    type Resolve = fn(&[u8], usize, usize, &[[u8; 3]; 256], &mut [u32]);
    let draw = |resolve: Resolve, case: &Case, palette: &[[u8; 3]; 256]| {
        let mut row = vec![0; case.width];
        resolve(&case.columns, case.pitch, case.y, palette, &mut row);
        Colours(row)
    };
    let call = |resolve, case: &Case| draw(resolve, case, &case.palette.entries);
    compare([engine.resolve, yours.resolve], groups, call, |case, expected, actual| {
        let negative = case.palette.entries.map(|entry| entry.map(|channel| !channel));
        let ignores_palette = expected != actual
            && yours.resolve.is_some_and(|resolve| draw(resolve, case, &negative) == *actual);
        let wrong_bits = actual.0[0] ^ expected.0[0];
        let is_only_wrong_in = |byte: u32| wrong_bits != 0 && wrong_bits & !byte == 0;
        verdict(
            expected == actual,
            [
                (
                    ignores_palette,
                    "The result does not depend on the palette. Look each index up in `palette`, and write the colour into `row`.",
                ),
                (
                    is_only_wrong_in(0xff_00_00),
                    "Red is wrong. It is the entry's first byte, shifted left by 16.",
                ),
                (
                    is_only_wrong_in(0x00_ff_00),
                    "Green is wrong. It is the entry's second byte, shifted left by 8.",
                ),
                (is_only_wrong_in(0x00_00_ff), "Blue is wrong. It is the entry's third byte, with no shift."),
                (
                    wrong_bits != 0 && actual.0[0].swap_bytes() >> 8 == expected.0[0],
                    "Red and blue are swapped: red is the highest byte of the three.",
                ),
                (actual.0[0] >> 24 != 0, "The top byte must be 0: a pixel is 0x00RRGGBB."),
            ],
        )
    })
}

pub fn column(engine: &Hooks, yours: &Hooks, random: &mut Rng) -> Result<usize, Failure> {
    /// The position and the step are Q16.16. The light table multiplies a texel and then adds to it, modulo 256.
    #[derive(Debug)]
    struct Case {
        pixels: usize,
        position: u32,
        step: u32,
        light_times: u8,
        light_plus: u8,
        texels: Vec<u8>,
    }
    const ONE: u32 = 1 << 16;
    let plain = |random: &mut Rng| Case {
        pixels: random.usize(4..12),
        position: random.u32(..20) * ONE,
        step: ONE,
        light_times: 1,
        light_plus: 0,
        texels: Vec::from_iter(0..32),
    };
    let lit = |random: &mut Rng| Case {
        light_times: random.u8(..) | 1,
        light_plus: random.u8(1..),
        ..plain(random)
    };
    let textured = |random: &mut Rng, height: u32| Case {
        texels: Vec::from_iter((0..height).map(|_| random.u8(..))),
        ..lit(random)
    };
    let repeating = |random: &mut Rng, heights: [u32; 4]| {
        let height = pick(random, heights);
        Case {
            position: random.u32(..height * ONE),
            step: random.u32(ONE..height * ONE),
            ..textured(random, height)
        }
    };
    let groups = vec![
        ("The texel's row is the whole part of the position, which is position >> 16.", many(random, plain)),
        ("Each texel goes through the light table: the pixel is light[texel].", many(random, lit)),
        (
            "The position gives a row, and the texel is what `texels` holds in that row.",
            many(random, |random| textured(random, 32)),
        ),
        (
            "Keep the fraction from one pixel to the next, and drop it only to pick a texel. Do not round.",
            many(random, |random| Case {
                position: random.u32(..8 * ONE),
                step: random.u32(ONE / 8..2 * ONE),
                ..lit(random)
            }),
        ),
        (
            "The texture repeats: past its last texel comes its first.",
            many(random, |random| repeating(random, [4, 8, 16, 64])),
        ),
        (
            "A mask wraps only a height that is a power of two, and this one is not. Use % or subtract.",
            many(random, |random| repeating(random, [5, 7, 12, 72])),
        ),
        (
            "Down a long column the position overflows, unless it is itself wrapped as it goes.",
            vec![Case {
                pixels: random.usize(1000..1200),
                step: random.u32(70 * ONE..72 * ONE),
                ..textured(random, 72)
            }],
        ),
    ];
    let call = |column: fn(&mut [u8], &[u8], &[u8; 256], u32, u32), case: &Case| {
        let light = std::array::from_fn(|texel| {
            case.light_times.wrapping_mul(texel as u8).wrapping_add(case.light_plus)
        });
        let mut pixels = vec![255; case.pixels];
        column(&mut pixels, &case.texels, &light, case.position, case.step);
        pixels
    };
    compare([engine.column, yours.column], groups, call, |_, expected, actual| {
        let is_early = actual[..actual.len() - 1] == expected[1..];
        verdict(
            expected == actual,
            [(is_early, "The column is one pixel ahead: draw first, and step afterwards.")],
        )
    })
}

pub fn cut(engine: &Hooks, yours: &Hooks, random: &mut Rng) -> Result<usize, Failure> {
    #[derive(Debug)]
    struct Case {
        y: f32,
        top: u16,
        bottom: u16,
    }
    // No edge lies exactly on a pixel's centre, where either row would do. `off_centre` is in 64ths of a row.
    let edge = |random: &mut Rng, rows: Range<i32>, off_centre: Range<u8>| Case {
        y: random.i32(rows) as f32
            + 0.5
            + pick(random, [-1.0, 1.0]) * f32::from(random.u8(off_centre)) / 64.0,
        top: random.u16(40..80),
        bottom: random.u16(400..600),
    };
    let case = |random: &mut Rng, rows: Range<i32>| edge(random, rows, 16..32);
    let groups = vec![
        (
            "Row n has its centre at n + 0.5, so the first centre below y is in the row that y rounds to.",
            many(random, |random| case(random, 80..398)),
        ),
        (
            "Your rounding is biased. The row must change exactly where y passes a centre, at n + 0.5, and no sooner or later.",
            many(random, |random| edge(random, 80..398, 1..16)),
        ),
        (
            "This edge is above the window, where something nearer is drawn already. The cut stops at `top`.",
            many(random, |random| case(random, 0..39)),
        ),
        (
            "This edge is below the window, where something nearer is drawn already. The cut stops at `bottom`.",
            many(random, |random| case(random, 601..800)),
        ),
        (
            "A near wall's edge can be far off the screen: clamp it before it goes into a small integer.",
            many(random, |random| Case { top: random.u16(..3), ..case(random, -200_000..200_000) }),
        ),
        (
            "A window that is closed stays closed, at the same row.",
            many(random, |random| {
                let row = random.u16(..200);
                Case { top: row, bottom: row, ..case(random, 0..200) }
            }),
        ),
    ];
    compare(
        [engine.cut, yours.cut],
        groups,
        |cut, case| cut(case.y, case.top, case.bottom),
        |case, &expected, &actual| {
            let is_short = expected == case.bottom && actual.checked_add(1) == Some(expected);
            verdict(
                expected == actual,
                [(
                    is_short,
                    "`bottom` itself is an answer: it means that the whole window is above the edge.",
                )],
            )
        },
    )
}

pub fn covers(engine: &Hooks, yours: &Hooks, random: &mut Rng) -> Result<usize, Failure> {
    /// Two triangles that share an edge.
    #[derive(Debug)]
    struct Case {
        triangles: [[[i64; 2]; 3]; 2],
        point: [i64; 2],
    }
    // The shared edge runs through a random origin, to `scale` times `way` on either side. It is each triangle's first.
    let case = |random: &mut Rng, [x, y]: [i64; 2], scale: i64, point: [i64; 2]| {
        let origin = [random.i64(-99..100), random.i64(-99..100)];
        let place =
            |along: i64, aside: i64| [origin[0] + x * along + y * aside, origin[1] + y * along - x * aside];
        let [left, right] = [scale, -scale].map(|side| place(random.i64(-1..=1), side * random.i64(1..=2)));
        let (ahead, behind) = (place(scale, 0), place(-scale, 0));
        Case {
            triangles: [[behind, ahead, left], [ahead, behind, right]],
            point: [origin[0] + point[0], origin[1] + point[1]],
        }
    };
    let slanted = |random: &mut Rng| [random.i64(-5..=5), random.i64(1..=5) * pick(random, [-1, 1])];
    let level = |random: &mut Rng| [random.i64(1..=5) * pick(random, [-1, 1]), 0];
    let on_edge = |random: &mut Rng, way: fn(&mut Rng) -> [i64; 2]| {
        let (way, along) = (way(random), random.i64(-3..4));
        case(random, way, 4, way.map(|part| part * along))
    };
    let aside = |random: &mut Rng, steps: i64| {
        let ([x, y], side) = (slanted(random), pick(random, [-steps, steps]));
        case(random, [x, y], 4, [y * side + x, y - x * side])
    };
    // The same triangles, each listed from another corner.
    let rotated = |random: &mut Rng, mut case: Case| {
        case.triangles.iter_mut().for_each(|corners| corners.rotate_left(random.usize(1..3)));
        case
    };
    // The point misses a very long edge by so little that a float's rounding hides which side it is on.
    let near_miss = |random: &mut Rng| {
        let (point, length) = (slanted(random), random.i64(1 << 22..1 << 24));
        let way = point.map(|part| part * length + random.i64(-2..=2));
        case(random, way, 1, point)
    };
    let groups = vec![
        (
            "A point that is well inside is not covered. Most likely the edge function's sign is the wrong way round: y runs down.",
            many(random, |random| aside(random, 1)),
        ),
        ("A point must be on the inner side of all three edges.", many(random, |random| aside(random, 9))),
        (
            "The pixel goes to the wrong one of the two. It belongs to the triangle on the right of the edge.",
            many(random, |random| on_edge(random, slanted)),
        ),
        (
            "On a level edge, the pixel belongs to the triangle below.",
            many(random, |random| on_edge(random, level)),
        ),
        (
            "This point is on a triangle's second or third edge. The tie rule must hold on all three edges, and not only on the first.",
            many(random, |random| {
                let way = if random.bool() { slanted } else { level };
                let case = on_edge(random, way);
                rotated(random, case)
            }),
        ),
        (
            "Test each of the three edges in the same way, wherever the point is.",
            many(random, |random| {
                let (way, point) = (slanted(random), [random.i64(-20..=20), random.i64(-20..=20)]);
                let case = case(random, way, 4, point);
                rotated(random, case)
            }),
        ),
        (
            "Large triangles need exact arithmetic. A float rounds the products and an i32 overflows: stay in i64.",
            many(random, near_miss),
        ),
    ];
    compare(
        [engine.covers, yours.covers],
        groups,
        |covers, case| case.triangles.map(|corners| covers(corners, case.point)),
        |case, expected, actual| {
            let ([[a, b, _], [c, d, _]], [x, y]) = (case.triangles, case.point);
            // The groups of rotated and of large triangles have better hints of their own.
            let is_simple = [a, b] == [d, c] && a[1].abs_diff(b[1]) < 1000;
            let is_on_edge = is_simple && (b[0] - a[0]) * (y - a[1]) == (b[1] - a[1]) * (x - a[0]);
            verdict(
                expected == actual,
                [
                    (
                        is_on_edge && *actual == [true; 2],
                        "The shared edge is drawn twice. Where an edge function is exactly 0, only one side may take the pixel.",
                    ),
                    (
                        is_on_edge && *actual == [false; 2],
                        "The shared edge is not drawn at all, which leaves a crack. Where an edge function is exactly 0, one side must take the pixel.",
                    ),
                    (
                        is_simple && *actual == [true; 2],
                        "A point must be on the inner side of all three edges.",
                    ),
                ],
            )
        },
    )
}
