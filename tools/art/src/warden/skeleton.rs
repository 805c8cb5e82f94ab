//! The bones, and where they are in the *rest pose*: upright, with the arms and the legs straight down.
//!
//! A bone turns about its joint, and takes its children with it. No bone is turned at rest, so each has the model's axes.

use glam::{Quat, Vec3, vec3};

#[derive(Clone, Copy, PartialEq)]
pub enum Side {
    Left,
    Right,
}

#[derive(Clone, Copy, PartialEq)]
pub enum Bone {
    Hips,
    Chest,
    Head,
    Cape,
    UpperArm(Side),
    Forearm(Side),
    Hand(Side),
    Thigh(Side),
    Shin(Side),
    Foot(Side),
}

use Bone::{Cape, Chest, Foot, Forearm, Hand, Head, Hips, Shin, Thigh, UpperArm};
use Side::{Left, Right};

pub const BONES: [Bone; 16] = [
    Hips,
    Chest,
    Head,
    Cape,
    UpperArm(Left),
    Forearm(Left),
    Hand(Left),
    UpperArm(Right),
    Forearm(Right),
    Hand(Right),
    Thigh(Left),
    Shin(Left),
    Foot(Left),
    Thigh(Right),
    Shin(Right),
    Foot(Right),
];

impl Side {
    /// The sign of z on this side.
    pub fn sign(self) -> f32 {
        match self {
            Left => -1.0,
            Right => 1.0,
        }
    }

    fn name(self) -> &'static str {
        match self {
            Left => "left",
            Right => "right",
        }
    }
}

impl Bone {
    /// Its place in [`BONES`], which is its number in the file.
    pub fn index(self) -> usize {
        BONES.iter().position(|&bone| bone == self).expect("every bone is listed")
    }

    pub fn name(self) -> String {
        match self {
            Hips => "hips".into(),
            Chest => "chest".into(),
            Head => "head".into(),
            Cape => "cape".into(),
            UpperArm(side) => format!("{}_upper_arm", side.name()),
            Forearm(side) => format!("{}_forearm", side.name()),
            Hand(side) => format!("{}_hand", side.name()),
            Thigh(side) => format!("{}_thigh", side.name()),
            Shin(side) => format!("{}_shin", side.name()),
            Foot(side) => format!("{}_foot", side.name()),
        }
    }

    pub fn parent(self) -> Option<Self> {
        match self {
            Hips => None,
            Chest | Thigh(_) => Some(Hips),
            Head | Cape | UpperArm(_) => Some(Chest),
            Forearm(side) => Some(UpperArm(side)),
            Hand(side) => Some(Forearm(side)),
            Shin(side) => Some(Thigh(side)),
            Foot(side) => Some(Shin(side)),
        }
    }

    /// The position of its joint at rest, in model space.
    pub fn joint(self) -> Vec3 {
        match self {
            Hips => vec3(0.0, 34.0, 0.0),
            Chest => vec3(0.0, 39.0, 0.0),
            Head => vec3(0.0, 53.0, 0.0),
            Cape => vec3(-5.0, 49.0, 0.0),
            UpperArm(side) => vec3(0.0, 49.5, 10.0 * side.sign()),
            Forearm(side) => vec3(0.0, 39.5, 10.0 * side.sign()),
            Hand(side) => vec3(0.0, 30.5, 10.0 * side.sign()),
            Thigh(side) => vec3(0.0, 33.0, 4.0 * side.sign()),
            Shin(side) => vec3(0.0, 18.5, 4.0 * side.sign()),
            Foot(side) => vec3(0.0, 4.0, 4.0 * side.sign()),
        }
    }

    /// The way from its parent's joint to its own, at rest.
    pub fn offset(self) -> Vec3 {
        self.joint() - self.parent().map_or(Vec3::ZERO, Self::joint)
    }
}

/// A rotation that tips something upright forwards.
pub fn lean(degrees: f32) -> Quat {
    Quat::from_rotation_z(-degrees.to_radians())
}

/// A rotation that tips something upright to the right.
pub fn tilt(degrees: f32) -> Quat {
    Quat::from_rotation_x(degrees.to_radians())
}

/// A rotation that makes something face to the left.
pub fn twist(degrees: f32) -> Quat {
    Quat::from_rotation_y(degrees.to_radians())
}
