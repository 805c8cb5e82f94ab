//! The camera path of the README's animation.

use finesine::Camera;

const POSES_A_SECOND: f32 = 10.0;

/// The eye's x, y and z, and then its yaw and its pitch in degrees.
type Pose = [f32; 5];

const START: Pose = [-150.0, -330.0, 41.0, 66.0, 6.0];
const GARDEN: Pose = [700.0, -20.0, 43.0, 4.0, 9.0];
const BRIDGE: Pose = [900.0, 790.0, 153.0, 90.0, 2.0];
const DOOR: Pose = [900.0, 1190.0, 153.0, 90.0, 2.0];
const MIRROR: Pose = [945.0, 1430.0, 153.0, 150.0, 4.0];
const DOORWAY: Pose = [900.0, 1540.0, 153.0, 90.0, 6.0];
const HALL: Pose = [4000.0, 3330.0, 41.0, 90.0, 12.0];
const TOWPATH: Pose = [1130.0, 920.0, 49.0, 166.0, 6.0];

/// A straight move at a steady speed.
struct Shot {
    seconds: f32,
    from: Pose,
    to: Pose,
}

/// A camera that stands still costs a GIF very little.
///
/// The camera goes through a linked portal where one shot ends at its wall and the next starts at its other end.
const SHOTS: &[Shot] = &[
    // The courtyard and the garden.
    Shot { seconds: 1.2, from: START, to: START },
    Shot { seconds: 0.9, from: GARDEN, to: GARDEN },
    // Up the ramp, and over the bridge to the gallery, whose door opens.
    Shot { seconds: 0.5, from: [900.0, 640.0, 108.0, 90.0, 8.0], to: BRIDGE },
    Shot { seconds: 0.9, from: BRIDGE, to: DOOR },
    Shot { seconds: 1.4, from: DOOR, to: DOOR },
    Shot { seconds: 1.6, from: MIRROR, to: MIRROR },
    // Through the doorway into the drowned hall.
    Shot { seconds: 0.6, from: DOORWAY, to: DOORWAY },
    Shot { seconds: 0.5, from: DOORWAY, to: [900.0, 1672.0, 153.0, 90.0, 6.0] },
    Shot { seconds: 0.6, from: [4000.0, 3001.0, 41.0, 90.0, 6.0], to: HALL },
    Shot { seconds: 1.6, from: HALL, to: HALL },
    // Out by the tunnel, and under the bridge.
    Shot { seconds: 0.3, from: [4540.0, 3700.0, 41.0, 0.0, 4.0], to: [4640.0, 3700.0, 41.0, 0.0, 4.0] },
    Shot { seconds: 0.4, from: [1499.0, 900.0, 49.0, 180.0, 4.0], to: TOWPATH },
    Shot { seconds: 1.0, from: TOWPATH, to: TOWPATH },
    Shot { seconds: 0.6, from: TOWPATH, to: [850.0, 916.0, 49.0, 168.0, 6.0] },
];

pub fn cameras() -> Vec<Camera> {
    let mut cameras = Vec::new();
    for shot in SHOTS {
        let steps = (shot.seconds * POSES_A_SECOND).round();
        for step in 0..steps as u16 {
            let [x, y, z, yaw, pitch] = std::array::from_fn(|index| {
                let change = shot.to[index] - shot.from[index];
                to_tenths(shot.from[index] + change * f32::from(step) / steps)
            });
            let mut camera = Camera::new([x, y, z], yaw);
            camera.pitch = pitch;
            cameras.push(camera);
        }
    }
    cameras
}

/// Rounding keeps the path's file short.
fn to_tenths(value: f32) -> f32 {
    (value * 10.0).round() / 10.0
}
