//! Which pixels a triangle covers, and what lies at each.
//!
//! **Coverage.** Corners snap to 256ths of a pixel, and from there on all is
//! exact. Each edge has a function that is positive on its inner side, and a
//! pixel is covered where all three are. A pixel centre exactly *on* an edge
//! belongs to the triangle to the right of it, or below it if the edge is
//! level. So two triangles that share an edge leave no gap and no overlap.
//!
//! **Perspective.** Texture position is not linear across the screen, but
//! nearness is, and so is anything times nearness. Each pixel interpolates
//! those products and divides its nearness out again.

use std::ops::Range;

use glam::{I64Vec2, Vec2};

use super::paint::Brush;
use super::vertex::Vertex;
use crate::frame::Strip;
use crate::view::Rect;

/// Snapped coordinates have this many bits of fraction.
pub const SUBPIXEL_BITS: u32 = 8;
pub const SUBPIXELS: f32 = (1 << SUBPIXEL_BITS) as f32;

/// In 256ths of a pixel, measured from the first pixel's centre.
pub fn snapped(vertex: &Vertex) -> I64Vec2 {
    let scaled = vertex.position.truncate() * vertex.position.z.recip() * SUBPIXELS - SUBPIXELS / 2.0;
    I64Vec2::new(scaled.x.round_ties_even() as i64, scaled.y.round_ties_even() as i64)
}

/// `across * x + down * y + offset`, which is not negative at the pixels that an edge lets in.
#[derive(Clone, Copy, Debug)]
struct Edge {
    across: i64,
    down: i64,
    offset: i64,
}

impl Edge {
    fn new(from: I64Vec2, to: I64Vec2) -> Self {
        let (across, down) = (to.y - from.y, from.x - to.x);
        let owns_ties = across > 0 || (across == 0 && down > 0);
        // Pixel centres are whole numbers of 256ths, so the offset's fraction can never change a sign.
        Self {
            across,
            down,
            offset: (-across * from.x - down * from.y - i64::from(!owns_ties)) >> SUBPIXEL_BITS,
        }
    }
}

/// A value that is linear across the screen.
#[derive(Clone, Copy, Debug, Default)]
pub struct Gradient<T = f32> {
    /// At the triangle's first corner.
    pub first: T,
    pub across: T,
    pub down: T,
}

/// Everything that varies over a triangle.
#[derive(Clone, Copy, Debug)]
pub struct Surface {
    /// Where the first corner is, in pixels.
    pub origin: Vec2,
    /// Nearness; then shade, u and v, each times nearness.
    pub gradients: [Gradient; 4],
}

pub struct Triangle {
    pub rect: Rect,
    edges: [Edge; 3],
    pub surface: Surface,
}

impl Triangle {
    /// `None` if it shows its back, or has no pixel centre in both its box and `window`.
    pub fn new(corners: [Vertex; 3], window: &Rect) -> Option<Self> {
        let [a, b, c] = corners.each_ref().map(snapped);
        let area = (c - a).perp_dot(b - a);
        let first = ((a.min(b).min(c) + (1 << SUBPIXEL_BITS) - 1i64) >> SUBPIXEL_BITS)
            .max(I64Vec2::ZERO)
            .as_usizevec2();
        let end = ((a.max(b).max(c) >> SUBPIXEL_BITS) + 1i64).max(I64Vec2::ZERO).as_usizevec2();
        let rect = Rect { columns: first.x..end.x, rows: first.y..end.y }.intersect(window);
        if area <= 0 || rect.is_empty() {
            return None;
        }

        let values = corners.map(|Vertex { position, shade, uv }| {
            let nearness = position.z.recip();
            [nearness, shade * nearness, uv.x * nearness, uv.y * nearness]
        });
        let (to_b, to_c, scale) = ((b - a).as_vec2(), (c - a).as_vec2(), SUBPIXELS / area as f32);
        let gradients = std::array::from_fn(|part| {
            let first = values[0][part];
            let (at_b, at_c) = (values[1][part] - first, values[2][part] - first);
            Gradient {
                first,
                across: (at_c * to_b.y - at_b * to_c.y) * scale,
                down: (at_b * to_c.x - at_c * to_b.x) * scale,
            }
        });
        let surface = Surface { origin: a.as_vec2() / SUBPIXELS, gradients };
        Some(Self { rect, edges: [Edge::new(a, b), Edge::new(b, c), Edge::new(c, a)], surface })
    }

    pub fn covers(&self, x: usize, y: usize) -> bool {
        self.edges.iter().all(|edge| edge.across * x as i64 + edge.down * y as i64 + edge.offset >= 0)
    }

    pub fn fill(&self, brush: Brush, strip: &mut Strip) {
        for x in self.rect.columns.clone() {
            for y in self.rect.rows.clone().filter(|&y| self.covers(x, y)) {
                let offset = Vec2::new(x as f32, y as f32) - self.surface.origin;
                let values = self
                    .surface
                    .gradients
                    .map(|part| part.first + part.across * offset.x + part.down * offset.y);
                brush.plot(strip, x, y, values);
            }
        }
    }

    /// The rows that [`Self::covers`] accepts in a column, by solving each edge for y.
    ///
    /// The operands are whole and under 2⁵³, so a rounded quotient is on the right side of every whole number.
    #[inline(always)]
    pub fn rows_at(&self, x: usize) -> Range<usize> {
        let (mut top, mut bottom) = (self.rect.rows.start as i32 as f64, self.rect.rows.end as i32 as f64);
        for edge in &self.edges {
            let at_row_zero = edge.across * x as i64 + edge.offset;
            let crossing = -at_row_zero as f64 / edge.down as f64;
            match edge.down {
                1.. => top = if crossing > top { crossing.ceil() } else { top },
                ..0 => bottom = if crossing < bottom - 1.0 { crossing.floor() + 1.0 } else { bottom },
                0 if at_row_zero < 0 => return 0..0,
                0 => {}
            }
        }
        if top < bottom { top as i32 as usize..bottom as i32 as usize } else { 0..0 }
    }
}
