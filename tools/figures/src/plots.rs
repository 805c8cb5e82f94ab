//! Graphs of the engine's own functions.

use finesine::math::{Angle, Fixed, QUAKE_MAGIC, approx_distance, inv_sqrt_with, point_to_dist};
use finesine::{Canvas, Frame};

use crate::output::{Outcome, WHITE, save};

const BACKDROP: u32 = 0x10_12_1a;
const GRID_COLOUR: u32 = 0x3c_40_4c;
const LABEL_COLOUR: u32 = 0xc0_c4_d0;
const CURVE_COLOURS: [u32; 2] = [0xf0_a0_20, 0x50_b0_f0];

/// The number of points along a curve.
const SAMPLES: u32 = 2000;

struct Plot {
    /// The name of its file.
    name: &'static str,
    title: &'static str,
    /// The values at the left and the right edge.
    x_range: [f64; 2],
    /// The values at the bottom and the top edge.
    y_range: [f64; 2],
    curves: [Curve; 2],
}

struct Curve {
    label: &'static str,
    function: fn(f64) -> f64,
}

const PLOTS: [Plot; 4] = [
    Plot {
        name: "sine",
        title: "1000 sin, against degrees",
        x_range: [-0.2, 0.2],
        y_range: [-4.0, 4.0],
        curves: [
            Curve { label: "the table", function: |degrees| table_sine(degrees) * 1000.0 },
            Curve { label: "the truth", function: |degrees| degrees.to_radians().sin() * 1000.0 },
        ],
    },
    Plot {
        name: "distance",
        title: "error in %, against degrees",
        x_range: [0.0, 90.0],
        y_range: [-6.0, 18.0],
        curves: [
            Curve { label: "approx_distance", function: |degrees| length_error(approx_distance, degrees) },
            // At its true size, this error would be a flat line.
            Curve {
                label: "point_to_dist x 100",
                function: |degrees| length_error(point_to_dist, degrees) * 100.0,
            },
        ],
    },
    Plot {
        name: "logarithm",
        title: "against x",
        x_range: [0.0, 8.0],
        y_range: [-1.0, 3.0],
        curves: [
            Curve { label: "bits / 2^23 - 127", function: logarithm_from_bits },
            Curve { label: "log2 x", function: f64::log2 },
        ],
    },
    Plot {
        name: "inv-sqrt",
        title: "error in %, against x",
        x_range: [0.0, 16.0],
        y_range: [-4.0, 4.0],
        curves: [
            Curve { label: "the first guess", function: |x| inv_sqrt_error(x, 0) },
            Curve { label: "after one Newton step", function: |x| inv_sqrt_error(x, 1) },
        ],
    },
];

fn table_sine(degrees: f64) -> f64 {
    Angle::from_degrees(degrees as f32).sin().to_num()
}

/// The error of `length`, in per cent, for a vector that is 1,000 units long and points this way.
fn length_error(length: fn(Fixed, Fixed) -> Fixed, degrees: f64) -> f64 {
    let (sin, cos) = degrees.to_radians().sin_cos();
    let found: f64 = length(Fixed::from_num(1000.0 * cos), Fixed::from_num(1000.0 * sin)).to_num();
    found / 10.0 - 100.0
}

fn logarithm_from_bits(x: f64) -> f64 {
    let bits = (x as f32).to_bits();
    f64::from(bits) / f64::from(1 << 23) - 127.0
}

/// The error in per cent after so many of Newton's steps.
fn inv_sqrt_error(x: f64, steps: u32) -> f64 {
    let found = f64::from(inv_sqrt_with(x as f32, QUAKE_MAGIC, steps));
    (found * x.sqrt() - 1.0) * 100.0
}

pub fn save_all() -> Outcome<()> {
    for plot in &PLOTS {
        let mut frame = Frame::new(800, 420)?;
        let mut canvas = frame.canvas();
        canvas.fill([0, 0], canvas.size(), BACKDROP);
        draw_grid(&mut canvas, plot);
        canvas.text(plot.title, [70, 12], 2, WHITE);
        for (index, curve) in plot.curves.iter().enumerate() {
            canvas.text(curve.label, [70 + 330 * index as i32, 38], 2, CURVE_COLOURS[index]);
            draw_curve(&mut canvas, plot, curve, CURVE_COLOURS[index]);
        }
        save(plot.name, &frame)?;
    }
    Ok(())
}

/// The pixel that is these fractions of the way across the graph and up it.
fn to_pixel(across: f64, up: f64) -> [f32; 2] {
    [(70.0 + across * 680.0) as f32, (370.0 - up * 300.0) as f32]
}

fn value_at([from, to]: [f64; 2], fraction: f64) -> f64 {
    from + (to - from) * fraction
}

fn draw_grid(canvas: &mut Canvas, plot: &Plot) {
    for fraction in [0.0, 0.25, 0.5, 0.75, 1.0] {
        canvas.line(to_pixel(fraction, 0.0), to_pixel(fraction, 1.0), 1, GRID_COLOUR);
        canvas.line(to_pixel(0.0, fraction), to_pixel(1.0, fraction), 1, GRID_COLOUR);

        let [x, y] = to_pixel(fraction, fraction);
        let x_label = label(value_at(plot.x_range, fraction));
        let y_label = label(value_at(plot.y_range, fraction));
        canvas.text(&format!("{x_label:^4}"), [x as i32 - 28, 384], 2, LABEL_COLOUR);
        canvas.text(&format!("{y_label:>3}"), [10, y as i32 - 7], 2, LABEL_COLOUR);
    }
}

/// A value to the nearest tenth. Adding zero turns -0 into 0.
fn label(value: f64) -> String {
    ((value * 10.0).round() / 10.0 + 0.0).to_string()
}

fn draw_curve(canvas: &mut Canvas, plot: &Plot, curve: &Curve, colour: u32) {
    let [bottom, top] = plot.y_range;
    let mut points = Vec::new();
    for sample in 1..=SAMPLES {
        let across = f64::from(sample) / f64::from(SAMPLES);
        let value = (curve.function)(value_at(plot.x_range, across));
        let up = (value - bottom) / (top - bottom);
        if (0.0..=1.0).contains(&up) {
            points.push(to_pixel(across, up));
        }
    }
    for ends in points.windows(2) {
        canvas.line(ends[0], ends[1], 2, colour);
    }
}
