//! Reading a glTF's animations into clips. A channel that is damaged is left out, so the model still opens.

use std::collections::{BTreeSet, HashMap};

use super::accessors;
use super::animation_json::{AnimationSampler, GltfAnimation, GltfChannel};
use super::file::GltfFile;
use super::json::{GltfDocument, item};
use crate::load::bytes::Cause;
use crate::load::error::{Error, Warnings, excerpt};
use crate::load::mesh::MAX_COORDINATE;
use crate::load::mesh::clips::name_after_file;
use crate::math::sort_by_key;
use crate::mesh::animation::{
    Channel, Clip, FRAMES_PER_SECOND, Interpolation, Keys, Property, Rig, Skeleton,
};

const MAX_CLIPS: usize = 10_000;
/// Ten thousand clips of this length still have fewer frames than 32 bits can count.
const MAX_SECONDS: f64 = 36_000.0;
/// The limit on the times and the values of all keys in one file.
const MAX_ELEMENTS: usize = 40_000_000;
/// The limit on those of them that no buffer holds.
const MAX_IMPLICIT_ELEMENTS: usize = 1_000_000;

/// Holds a file's animations to the limits, from the JSON alone.
pub fn check_limits(json: &GltfDocument) -> Result<(), Cause> {
    let mut elements = 0;
    let mut implicit_elements = 0;
    for animation in &json.animations {
        for channel in &animation.channels {
            let Some(sampler) = animation.samplers.get(channel.sampler as usize) else { continue };
            for accessor in [sampler.input, sampler.output] {
                let count = accessors::count(json, accessor).unwrap_or_default();
                elements += count.total;
                implicit_elements += count.implicit;
            }
            if elements > MAX_ELEMENTS {
                return Err("its animations are past the limit of 40 million times and values".into());
            }
            if implicit_elements > MAX_IMPLICIT_ELEMENTS {
                return Err("its animations are past the limit of a million keys in no buffer view".into());
            }
        }
    }
    Ok(())
}

/// Reads the clips of one file for a rig.
pub struct ClipReader<'a> {
    pub file: &'a GltfFile<'a>,
    /// For each of the file's nodes, its index in the rig's skeleton, if it is there.
    pub places: &'a [Option<usize>],
    pub warnings: &'a mut Warnings,
    pub left_out: &'a mut BTreeSet<&'static str>,
}

impl ClipReader<'_> {
    /// Adds the file's clips after those that the rig has.
    pub fn add_to(&mut self, rig: &mut Rig) -> Result<(), Cause> {
        let animations = &self.file.json.animations;
        if rig.clips.len() + animations.len() > MAX_CLIPS {
            return Err("it is past the limit of 10,000 animations".into());
        }
        let mut first_damage = None;
        for (index, animation) in animations.iter().enumerate() {
            let mut channels = Vec::new();
            for (number, channel) in animation.channels.iter().enumerate() {
                match self.read_channel(animation, channel, &rig.skeleton) {
                    Ok(Some(channel)) => channels.push(channel),
                    Ok(None) => {}
                    Err(cause) => {
                        first_damage.get_or_insert((format!("animation {index}, channel {number}"), cause));
                    }
                }
            }
            rig.clips.push(next_clip(rig, &animation.name, channels));
        }
        if let Some((place, cause)) = first_damage {
            let cause = format!("{cause}; it is left out, with any others that are damaged");
            self.warnings.add(Error::at(self.file.path, place, cause));
        }
        Ok(())
    }

    /// `None` if the channel changes nothing that is drawn.
    fn read_channel(
        &mut self,
        animation: &GltfAnimation,
        channel: &GltfChannel,
        skeleton: &Skeleton,
    ) -> Result<Option<Channel>, Cause> {
        let target = channel.target.node_and_property();
        let (node, property) = match target {
            Some((node, "translation")) => (node, Property::Translation),
            Some((node, "rotation")) => (node, Property::Rotation),
            Some((node, "scale")) => (node, Property::Scale),
            Some((node, "weights")) => (node, Property::Weights),
            _ => {
                self.left_out.insert("the animation of materials, lights, cameras and visibility");
                return Ok(None);
            }
        };
        let Some(node) = *item(self.places, "node", node)? else { return Ok(None) };
        let target_count = skeleton.nodes[node].rest_weights.len();
        if property == Property::Weights && target_count == 0 {
            return Ok(None);
        }
        let sampler = item(&animation.samplers, "sampler", channel.sampler)?;
        let mut keys = read_keys(self.file, sampler, property, target_count)?;
        keys.drop_repeats();
        Ok(Some(Channel { node, property, keys }))
    }
}

/// A clip whose frames follow the rig's last. It lasts from the time 0 until its last key.
fn next_clip(rig: &Rig, name: &str, mut channels: Vec<Channel>) -> Clip {
    sort_by_key(&mut channels, |channel| channel.node);
    let last_times = channels.iter().filter_map(|channel| channel.keys.times.last());
    let seconds = last_times.copied().fold(0.0, f32::max);
    let frame_count = (seconds * FRAMES_PER_SECOND).round().max(1.0) as usize;
    let first_frame = rig.frame_count();
    Clip {
        name: if name.is_empty() { rig.clips.len().to_string() } else { name.into() },
        frames: first_frame..first_frame + frame_count,
        seconds,
        closes_loop: false,
        channels,
    }
}

/// `target_count` is the number of the node's morph targets.
fn read_keys(
    file: &GltfFile,
    sampler: &AnimationSampler,
    property: Property,
    target_count: usize,
) -> Result<Keys, Cause> {
    let interpolation = match sampler.interpolation.as_str() {
        "STEP" => Interpolation::Step,
        "LINEAR" | "" => Interpolation::Linear,
        "CUBICSPLINE" => Interpolation::Cubic,
        name => {
            return Err(format!("its interpolation `{}` is not STEP, LINEAR or CUBICSPLINE", excerpt(name)));
        }
    };

    let key_count = accessors::count(&file.json, sampler.input)?.total;
    let times = accessors::read::<1>(file, sampler.input, key_count)?.into_flattened();
    if times.is_empty() {
        return Err("it has no keys".into());
    }
    if !times.is_sorted() || !times.iter().all(|time| time.abs() <= MAX_SECONDS) {
        return Err("its times are out of order, NaN or past ten hours".into());
    }

    // Each weight is an element of its own, while a vector or a quaternion is one element.
    let elements_per_value = if property == Property::Weights { target_count } else { 1 };
    let needed = (key_count * interpolation.values_per_key()).saturating_mul(elements_per_value);
    let found = accessors::count(&file.json, sampler.output)?.total;
    if found < needed || (found > needed && property == Property::Weights) {
        return Err(format!("it has {found} values, where its {key_count} keys need {needed}"));
    }
    let (width, components) = match property {
        Property::Weights => {
            (target_count, accessors::read::<1>(file, sampler.output, needed)?.into_flattened())
        }
        Property::Rotation => (4, accessors::read::<4>(file, sampler.output, needed)?.into_flattened()),
        _ => (3, accessors::read::<3>(file, sampler.output, needed)?.into_flattened()),
    };
    if !components.iter().all(|component| component.abs() <= f64::from(MAX_COORDINATE)) {
        return Err("one of its values is NaN or beyond ±1e9".into());
    }
    Ok(Keys { interpolation, times: narrowed(&times), width, components: narrowed(&components) })
}

fn narrowed(numbers: &[f64]) -> Vec<f32> {
    numbers.iter().map(|&number| number as f32).collect()
}

/// Adds the clips of a second file, which moves the rig's nodes that have the same names as its own.
pub fn add_from_second_file(file: &GltfFile, rig: &mut Rig, warnings: &mut Warnings) -> Result<(), Cause> {
    check_limits(&file.json)?;
    let mut place_of_name = HashMap::new();
    for (place, node) in rig.skeleton.nodes.iter().enumerate() {
        if !node.name.is_empty() {
            place_of_name.entry(node.name.as_str()).or_insert(place);
        }
    }
    let nodes = &file.json.nodes;
    let places: Vec<Option<usize>> =
        nodes.iter().map(|node| place_of_name.get(node.name.as_str()).copied()).collect();

    let first_new = rig.clips.len();
    ClipReader { file, places: &places, warnings, left_out: &mut BTreeSet::new() }.add_to(rig)?;
    if rig.clips.len() == first_new {
        return Err("has no animations".into());
    }
    if rig.clips[first_new..].iter().all(|clip| clip.channels.is_empty()) {
        return Err("its animations move no node that has the name of one of the model's".into());
    }
    name_after_file(&mut rig.clips, first_new, file.path);
    Ok(())
}
