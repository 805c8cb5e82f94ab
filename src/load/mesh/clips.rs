//! What the readers of animated meshes share.

use std::collections::HashSet;
use std::path::Path;

use crate::mesh::animation::{Clip, MeshVertex, MorphTarget};

/// A morph target that leaves out the vertices before the first that moves, and after the last. `None` if none moves.
pub fn morph_target(first_vertex: usize, offsets: &[MeshVertex]) -> Option<MorphTarget> {
    let moves = |offset: &MeshVertex| *offset != MeshVertex::default();
    let first = offsets.iter().position(moves)?;
    let last = offsets.iter().rposition(moves)?;
    Some(MorphTarget { first_vertex: first_vertex + first, offsets: offsets[first..=last].to_vec() })
}

/// Renames those clips of a second file, from index `first_new` on, whose names the model already has. Some tools give the
/// one clip of every file the same name, so such a clip takes that of its file.
pub fn name_after_file(clips: &mut [Clip], first_new: usize, path: &Path) {
    let file_name = path.file_stem().unwrap_or_default().to_string_lossy();
    let (old_clips, new_clips) = clips.split_at_mut(first_new);
    let taken: HashSet<&str> = old_clips.iter().map(|clip| clip.name.as_str()).collect();
    let is_only_clip = new_clips.len() == 1;
    for clip in new_clips {
        if taken.contains(clip.name.as_str()) {
            clip.name =
                if is_only_clip { file_name.to_string() } else { format!("{file_name}/{}", clip.name) };
        }
    }
}
