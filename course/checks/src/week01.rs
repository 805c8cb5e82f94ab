//! The checks of week 1: pixels, the palette and lines.

use answers::week01 as answer;
use given::{Colormap, Palette, Rgb, SHADES, Screen, Vec2, World, vec2};

use crate::prelude::*;

functions! {
    week01;
    plot: fn(&mut Screen, i32, i32, u8) = week01::plot,
    to_rgb: fn(&Screen, &Palette) -> Vec<u8> = week01::to_rgb,
    nearest_colour: fn(&Palette, Rgb) -> u8 = week01::nearest_colour,
    colormap: fn(&Palette) -> Colormap = week01::colormap,
    line: fn(&mut Screen, [i32; 2], [i32; 2], u8) = week01::line,
    plan_to_pixel: fn(&Screen, Vec2, f32, Vec2) -> [i32; 2] = week01::plan_to_pixel,
    draw_plan: fn(&mut Screen, &World, Vec2, f32) = week01::draw_plan,
}

pub fn check(marker: &mut Marker, yours: &Functions) -> Verdict {
    check_plot(marker, yours)?;
    check_to_rgb(marker, yours)?;
    check_nearest_colour(marker, yours)?;
    check_colormap(marker, yours)?;
    check_line(marker, yours)?;
    check_plan_to_pixel(marker, yours)?;
    check_draw_plan(marker, yours)
}

fn check_plot(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (margin, hint) in [
        (0, "Pixel (x, y) is at `y * width + x`."),
        (
            9,
            "Test x and y apart, against 0 and against the size. A pixel past the right edge must not land in the next row.",
        ),
    ] {
        marker.check("plot", 300, hint, |random, _| {
            let screen = Screen::new(3 + random.below(9), 3 + random.below(9));
            let colour = random.colour();
            let x = random.int(-margin, screen.width as i32 + margin);
            let y = random.int(-margin, screen.height as i32 + margin);
            case!(x, y, colour, screen.width, screen.height);
            let expected = drawn_on(&screen, |screen| answer::plot(screen, x, y, colour));
            let actual = drawn_on(&screen, |screen| (yours.plot)(screen, x, y, colour));
            same(&drawn_pixels(&expected), &drawn_pixels(&actual), 0.0)
        })?;
    }
    Ok(())
}

fn check_to_rgb(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Look each pixel up in the palette that you are given, and keep all three of its channels.";
    marker.check("to_rgb", 50, hint, |random, _| {
        let mut screen = Screen::new(1 + random.below(3), 1 + random.below(3));
        let palette = any_palette(random);
        screen.pixels.fill_with(|| random.byte());
        case!(screen.pixels);
        let expected = answer::to_rgb(&screen, &palette);
        let actual = (yours.to_rgb)(&screen, &palette);
        let is_backwards = expected.chunks(3).flat_map(|pixel| pixel.iter().rev()).eq(&actual);
        same(&expected, &actual, 0.0).hint_if(is_backwards, "The channels are backwards: red comes first.")
    })
}

fn check_nearest_colour(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Square the difference in each of the three channels, as `i32`, and try all 256 entries.";
    marker.check("nearest_colour", 600, hint, |random, _| {
        let palette = any_palette(random);
        let colour = any_rgb(random);
        case!(colour);
        require_nearest(&palette, colour, (yours.nearest_colour)(&palette, colour))
    })
}

fn check_colormap(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Row 0 is full light. Multiply by `SHADES - shade` first, in a type wider than `u8`, and divide last.";
    marker.check("colormap", 2, hint, |random, _| {
        let palette = any_palette(random);
        let table = (yours.colormap)(&palette);
        for _ in 0..500 {
            let shade = random.below(SHADES);
            let index = random.below(256);
            case!(shade, palette[index]);
            let dimmed =
                palette[index].map(|channel| (usize::from(channel) * (SHADES - shade) / SHADES) as u8);
            require_nearest(&palette, dimmed, table[shade][index])?;
        }
        Ok(())
    })
}

fn check_line(marker: &mut Marker, yours: &Functions) -> Verdict {
    for (dx_range, dy_range, hint) in [
        (1..20, 0..1, "A line includes both of its ends."),
        (10..20, 0..10, "At each step, round to the nearest pixel. `as i32` does not round."),
        (0..10, 10..20, "This line is steep. Step along its longer axis, which is y."),
        (
            -20..20,
            -20..20,
            "A line can run to the left or upwards. The number of steps is the larger absolute difference.",
        ),
        (0..1, 0..1, "A line from a pixel to itself is that one pixel. Do not divide by zero steps."),
    ] {
        marker.check("line", 100, hint, |random, _| {
            let from = [random.int(20, 30), random.int(20, 30)];
            let dx = random.int(dx_range.start, dx_range.end);
            let dy = random.int(dy_range.start, dy_range.end);
            let to = [from[0] + dx, from[1] + dy];
            let colour = random.colour();
            case!(from, to, colour);
            let screen = drawn_on(&Screen::new(53, 50), |screen| (yours.line)(screen, from, to, colour));
            require_line(&screen, from, to, colour)
        })?;
    }
    Ok(())
}

fn check_plan_to_pixel(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Subtract the centre, multiply by the scale, round, and then add half the screen's size.";
    marker.check("plan_to_pixel", 200, hint, |random, _| {
        let screen = random.screen();
        let centre = random.vec2(300.0);
        let scale = random.float(0.1, 2.0);
        // The point is never halfway between two pixels.
        let offset_in_pixels = random.whole_vec2(-40, 40) + random.vec2(0.45);
        let point = centre + offset_in_pixels / scale;
        case!(screen.width, screen.height, centre, scale, point);
        let expected = answer::plan_to_pixel(&screen, centre, scale, point);
        let actual = (yours.plan_to_pixel)(&screen, centre, scale, point);
        let is_flipped = actual == [expected[0], screen.height as i32 - expected[1]];
        same(&expected, &actual, 0.0)
            .hint_if(is_flipped, "The plan is upside down. North is up, but rows count downwards.")
    })
}

fn check_draw_plan(marker: &mut Marker, yours: &Functions) -> Verdict {
    let hint = "Draw every wall of every sector: colour 95 if its `next` is `None`, and 156 otherwise.";
    marker.check("draw_plan", 10, hint, |random, world| {
        let centre = vec2(320.0, 400.0) + random.vec2(100.0);
        let scale = random.float(0.1, 0.3);
        let screen = random.screen();
        case!(centre, scale);
        let expected = drawn_on(&screen, |screen| answer::draw_plan(screen, world, centre, scale));
        let actual = drawn_on(&screen, |screen| (yours.draw_plan)(screen, world, centre, scale));
        same_picture(&expected, &actual, 0)
    })
}

fn any_rgb(random: &mut Random) -> Rgb {
    [random.byte(), random.byte(), random.byte()]
}

fn any_palette(random: &mut Random) -> Palette {
    std::array::from_fn(|_| any_rgb(random))
}

/// Fails unless the entry `index` is as near to a colour as any other is.
fn require_nearest(palette: &Palette, colour: Rgb, index: u8) -> Verdict {
    let error = |entry: Rgb| -> u32 {
        (0..3).map(|channel| u32::from(entry[channel].abs_diff(colour[channel])).pow(2)).sum()
    };
    let expected = palette[usize::from(answer::nearest_colour(palette, colour))];
    let actual = palette[usize::from(index)];
    require(error(expected) == error(actual), format!("the entry {expected:?}"), || {
        format!("the entry {actual:?}")
    })
}

/// Fails unless the screen shows this line and nothing else. Where two pixels are as near to it, either will do.
fn require_line(screen: &Screen, from: [i32; 2], to: [i32; 2], colour: u8) -> Verdict {
    let (pixels, colours): (Vec<[i32; 2]>, Vec<u8>) = drawn_pixels(screen).into_iter().unzip();
    let dx = to[0] - from[0];
    let dy = to[1] - from[1];
    let steps = dx.abs().max(dy.abs());
    let long_axis = if dy.abs() > dx.abs() { 1 } else { 0 };

    let first = from[long_axis].min(to[long_axis]);
    let has_every_step =
        (first..=first + steps).all(|step| pixels.iter().any(|pixel| pixel[long_axis] == step));
    let has_ends = pixels.contains(&from) && pixels.contains(&to);
    let is_thin = pixels.len() as i32 == steps + 1;
    let is_straight =
        pixels.iter().all(|[x, y]| 2 * ((x - from[0]) * dy - (y - from[1]) * dx).abs() <= steps);
    let has_colour = colours.iter().all(|&drawn| drawn == colour);

    let is_right = has_every_step && has_ends && is_thin && is_straight && has_colour;
    let expected = format!("{} pixels, each within half a pixel of the line", steps + 1);
    require(is_right, expected, || format!("{pixels:?}"))
}

/// The place and the colour of each pixel that is not 0.
fn drawn_pixels(screen: &Screen) -> Vec<([i32; 2], u8)> {
    let width = screen.width as i32;
    let mut pixels = Vec::new();
    for (index, &colour) in (0..).zip(&screen.pixels) {
        if colour != 0 {
            pixels.push(([index % width, index / width], colour));
        }
    }
    pixels
}
