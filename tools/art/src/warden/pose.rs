//! Poses, and the *inverse kinematics* that turns one into a rotation for each bone.
//!
//! A file stores how each bone is turned from its parent. That is hard to write by hand: when the hips move, three bones
//! must all turn just to keep a foot still. So a pose says where the wrists and the ankles are, and the elbows and the
//! knees are worked out from that.

use glam::{Mat3, Quat, Vec3};

use super::skeleton::Bone::{self, Cape, Chest, Foot, Forearm, Hand, Head, Hips, Shin, Thigh, UpperArm};
use super::skeleton::Side::{self, Left, Right};
use super::skeleton::{lean, twist};

/// Where a joint is and how its bone is turned, in model space.
#[derive(Clone, Copy)]
pub struct Placement {
    pub position: Vec3,
    pub rotation: Quat,
}

/// Everything here is in model space, so the head keeps its direction when the chest turns under it.
#[derive(Clone, Copy)]
pub struct Pose {
    pub hips: Placement,
    pub chest: Quat,
    pub head: Quat,
    pub cape: Quat,
    pub left_wrist: Vec3,
    pub right_wrist: Vec3,
    /// How the staff is turned from upright. The right hand turns with it.
    pub staff: Quat,
    pub left_foot: Placement,
    pub right_foot: Placement,
}

impl Placement {
    fn mix(self, next: Self, share: f32) -> Self {
        Self {
            position: self.position.lerp(next.position, share),
            rotation: self.rotation.slerp(next.rotation, share),
        }
    }

    /// The position of the joint of one of this bone's children.
    fn joint_of(self, child: Bone) -> Vec3 {
        self.position + self.rotation * child.offset()
    }
}

impl Pose {
    /// The pose that is some `share` of the way to the next.
    pub fn mix(&self, next: &Self, share: f32) -> Self {
        Self {
            hips: self.hips.mix(next.hips, share),
            chest: self.chest.slerp(next.chest, share),
            head: self.head.slerp(next.head, share),
            cape: self.cape.slerp(next.cape, share),
            left_wrist: self.left_wrist.lerp(next.left_wrist, share),
            right_wrist: self.right_wrist.lerp(next.right_wrist, share),
            staff: self.staff.slerp(next.staff, share),
            left_foot: self.left_foot.mix(next.left_foot, share),
            right_foot: self.right_foot.mix(next.right_foot, share),
        }
    }

    /// How a bone is turned from its parent, which is what a file stores.
    pub fn local_rotation(&self, bone: Bone) -> Quat {
        let parent_rotation = bone.parent().map_or(Quat::IDENTITY, |parent| self.rotation(parent));
        (parent_rotation.inverse() * self.rotation(bone)).normalize()
    }

    /// How a bone is turned in model space.
    fn rotation(&self, bone: Bone) -> Quat {
        match bone {
            Hips => self.hips.rotation,
            Chest => self.chest,
            Head => self.head,
            Cape => self.cape,
            UpperArm(side) => self.arm(side).upper,
            Forearm(side) => self.arm(side).lower,
            Hand(Left) => self.arm(Left).lower,
            // At rest, the staff points forwards.
            Hand(Right) => self.staff * lean(-90.0),
            Thigh(side) => self.leg(side).upper,
            Shin(side) => self.leg(side).lower,
            Foot(side) => self.foot(side).rotation,
        }
    }

    fn foot(&self, side: Side) -> Placement {
        match side {
            Left => self.left_foot,
            Right => self.right_foot,
        }
    }

    fn arm(&self, side: Side) -> Limb {
        /// The degrees by which an elbow points out from straight behind.
        const ELBOW_OUT: f32 = 20.0;
        let wrist = match side {
            Left => self.left_wrist,
            Right => self.right_wrist,
        };
        let chest = Placement { position: self.hips.joint_of(Chest), rotation: self.chest };
        let shoulder = chest.joint_of(UpperArm(side));
        let hinge = self.chest * twist(ELBOW_OUT * side.sign()) * Vec3::Z;
        let lengths = [Forearm(side).offset().length(), Hand(side).offset().length()];
        Limb::reaching(wrist - shoulder, lengths, hinge, Bend::Backwards)
    }

    fn leg(&self, side: Side) -> Limb {
        let foot = self.foot(side);
        let hip = self.hips.joint_of(Thigh(side));
        // A knee points the way that its foot does.
        let hinge = foot.rotation * Vec3::Z;
        let lengths = [Shin(side).offset().length(), Foot(side).offset().length()];
        Limb::reaching(foot.position - hip, lengths, hinge, Bend::Forwards)
    }
}

/// The way that the middle joint of a limb sticks out.
enum Bend {
    Forwards,
    Backwards,
}

/// How the two bones of an arm or a leg are turned, in model space.
struct Limb {
    upper: Quat,
    lower: Quat,
}

impl Limb {
    /// A limb whose end is at `target` from its root, or as near as it can reach. It bends about an axis close to `hinge`.
    ///
    /// The two bones and the line to the target make a triangle. Its sides are known, so the law of cosines gives its angles.
    fn reaching(target: Vec3, [upper_length, lower_length]: [f32; 2], hinge: Vec3, bend: Bend) -> Self {
        let distance = target.length().min(upper_length + lower_length);
        let angle_at_root = angle_between_sides(upper_length, distance, lower_length);
        let angle_at_end = angle_between_sides(lower_length, distance, upper_length);

        // This points a straight limb at the target. At rest a limb hangs down, and its hinge is z.
        let up = -target.normalize();
        let right = hinge.reject_from(up).normalize();
        let straight = Quat::from_mat3(&Mat3::from_cols(up.cross(right), up, right));

        let sign = match bend {
            Bend::Forwards => 1.0,
            Bend::Backwards => -1.0,
        };
        Self {
            upper: straight * Quat::from_rotation_z(sign * angle_at_root),
            lower: straight * Quat::from_rotation_z(-sign * angle_at_end),
        }
    }
}

/// The angle between the sides `a` and `b` of a triangle, from `c² = a² + b² - 2ab cos(angle)`.
fn angle_between_sides(a: f32, b: f32, c: f32) -> f32 {
    let cosine = (a * a + b * b - c * c) / (2.0 * a * b);
    cosine.clamp(-1.0, 1.0).acos()
}
