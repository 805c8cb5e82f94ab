//! `finesine render`: one picture, with no window.

use std::path::PathBuf;

use finesine::{Frame, save};

use crate::Outcome;
use crate::options::Options;

#[derive(clap::Args)]
pub struct Arguments {
    /// The picture to write: .png, .bmp, .tga or .jpg
    #[arg(short, long, value_name = "FILE")]
    output: PathBuf,
    /// Also write each pixel's depth along the view axis; +infinity for sky and background
    #[arg(long, value_name = "FILE.pfm")]
    depth: Option<PathBuf>,
    #[command(flatten)]
    options: Options,
}

pub fn run(Arguments { output, depth, options }: &Arguments) -> Outcome {
    let (scene, [width, height]) = (options.scene()?, options.size());
    let mut frame = Frame::new(width, height)?;
    if depth.is_some() {
        frame = frame.with_depth();
    }
    options.renderer().render(&scene, &options.camera(&scene), &mut frame);
    save::picture(&frame, output)?;
    Ok(depth.iter().try_for_each(|path| save::depth(&frame, path))?)
}
