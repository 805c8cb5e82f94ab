//! The camera path of the README's animation.

use finesine::Camera;

/// The path has this many poses in a second.
const RATE: f32 = 10.0;

/// Each shot's seconds, and its first and last pose. A camera that stands still costs a GIF very little.
///
/// The camera goes through a portal where one shot ends at its wall and the next starts at its other end.
const SHOTS: &[(f32, [f32; 5], [f32; 5])] = &[
    // The courtyard and the garden.
    (1.2, START, START),
    (0.9, GARDEN, GARDEN),
    // Up the ramp, and over the bridge to the gallery, whose door opens.
    (0.5, [900.0, 640.0, 108.0, 90.0, 8.0], [900.0, 790.0, 153.0, 90.0, 2.0]),
    (0.9, [900.0, 790.0, 153.0, 90.0, 2.0], DOOR),
    (1.4, DOOR, DOOR),
    (1.6, MIRROR, MIRROR),
    // Through the doorway into the drowned hall.
    (0.6, DOORWAY, DOORWAY),
    (0.5, DOORWAY, [900.0, 1672.0, 153.0, 90.0, 6.0]),
    (0.6, [4000.0, 3001.0, 41.0, 90.0, 6.0], HALL),
    (1.6, HALL, HALL),
    // Out by the tunnel, and under the bridge.
    (0.3, [4540.0, 3700.0, 41.0, 0.0, 4.0], [4640.0, 3700.0, 41.0, 0.0, 4.0]),
    (0.4, [1499.0, 900.0, 49.0, 180.0, 4.0], TOWPATH),
    (1.0, TOWPATH, TOWPATH),
    (0.6, TOWPATH, [850.0, 916.0, 49.0, 168.0, 6.0]),
];

const START: [f32; 5] = [-150.0, -330.0, 41.0, 66.0, 6.0];
const GARDEN: [f32; 5] = [700.0, -20.0, 43.0, 4.0, 9.0];
const DOOR: [f32; 5] = [900.0, 1190.0, 153.0, 90.0, 2.0];
const MIRROR: [f32; 5] = [945.0, 1430.0, 153.0, 150.0, 4.0];
const DOORWAY: [f32; 5] = [900.0, 1540.0, 153.0, 90.0, 6.0];
const HALL: [f32; 5] = [4000.0, 3330.0, 41.0, 90.0, 12.0];
const TOWPATH: [f32; 5] = [1130.0, 920.0, 49.0, 166.0, 6.0];

pub fn cameras() -> Vec<Camera> {
    let shot = |(seconds, first, last): (f32, [f32; 5], [f32; 5])| {
        let count = (seconds * RATE).round();
        (0..count as u16).map(move |step| {
            let [x, y, z, yaw, pitch] = std::array::from_fn(|part| {
                ((first[part] + (last[part] - first[part]) * f32::from(step) / count) * 10.0).round() / 10.0
            });
            let mut camera = Camera::new([x, y, z], yaw);
            camera.pitch = pitch;
            camera
        })
    };
    SHOTS.iter().copied().flat_map(shot).collect()
}
