//! Our own scenes, written by hand in TOML. `docs/scenes.md` describes them.
//!
//! `format` is the file's shape, `outlines` finds the openings between its
//! rooms, and `rooms` turns those into a map.

mod format;
mod outlines;
mod rooms;
mod textures;

use std::collections::HashMap;
use std::ops::Range;
use std::path::Path;

use annotate_snippets::{AnnotationKind, Group, Level, Renderer, Snippet};
use glam::Vec2;
use serde::Deserialize;
use toml::Spanned;

use super::error::excerpt;
use super::{Error, Files, built_in, text};
use crate::math::Point;
use crate::sector::Map;
use crate::{Camera, Light, Prop, Scene, Shading};
use format::{Fill, Place};

const FORMAT: i64 = 1;
const MAX_BYTES: usize = 8 << 20;

pub fn read(files: &dyn Files, path: &Path) -> Result<Scene, Error> {
    let bytes = files.read(path)?;
    if bytes.len() > MAX_BYTES {
        return Err(Error::new(path, "is past the limit of 8 MiB for a text scene"));
    }
    let text = text::lines(&text::decode(&bytes)).flat_map(|(_, line)| [line, "\n"]).collect::<String>();
    let source = Source { files, path, text: &text };
    let file = source.parse()?;

    let mut scene =
        if file.room.is_empty() { Scene::new() } else { Scene::with_map(rooms::build(&source, &file)?) };
    if let Some(sun) = file.sun {
        scene.set_sun(sun.0);
    }
    if let Some(ambient) = &file.ambient {
        scene.set_ambient(source.within(ambient, 0.0, 1.0)?);
    }
    add_props(&source, &file, &mut scene)?;
    for light in &file.light {
        let (radius, brightness) = (source.within(&light.radius, 1e-6, 1e9)?, light.brightness.as_ref());
        let brightness = brightness.map_or(Ok(1.0), |brightness| source.within(brightness, 0.0, 1e3))?;
        scene.add_light(Light {
            position: source.place(&scene, &light.at, Map::EYE_HEIGHT)?,
            radius,
            brightness,
        });
    }
    scene.start = match (&file.start, &scene.map) {
        (Some(start), _) => Some(Camera {
            pitch: start.pitch.0,
            ..Camera::new(source.place(&scene, &start.at, Map::EYE_HEIGHT)?, start.yaw.0)
        }),
        (None, Some(map)) => Some(map.camera_at(map.somewhere_inside())),
        (None, None) if file.prop.is_empty() => {
            return Err(Error::new(path, "has nothing to show: add a [[room]] or a [[prop]]"));
        }
        (None, None) => None,
    };
    Ok(scene)
}

fn add_props(source: &Source, file: &format::File, scene: &mut Scene) -> Result<(), Error> {
    let mut models = HashMap::new();
    for prop in &file.prop {
        let name = prop.model.get_ref();
        if !models.contains_key(name) {
            let model = match built_in::model_path(name) {
                Some(path) => super::read_model(&built_in::FILES, path)?,
                None => super::read_model(source.files, &source.find(&prop.model, built_in::model_names())?)?,
            };
            models.insert(name, scene.add_model(model));
        }
        scene.add_prop(Prop {
            yaw: prop.yaw.0,
            pitch: prop.pitch.0,
            roll: prop.roll.0,
            scale: [prop.scale.as_ref().map_or(Ok(1.0), |scale| source.within(scale, 1e-9, 1e9))?; 3],
            highlight: prop
                .highlight
                .as_ref()
                .map_or(Ok(0.0), |highlight| source.within(highlight, 0.0, 1.0))?,
            shading: match prop.shading {
                Fill::Gouraud => Shading::Gouraud,
                Fill::Flat => Shading::Flat,
                Fill::Wireframe => Shading::Wireframe,
            },
            ..Prop::new(models[name], source.place(scene, &prop.at, 0.0)?)
        });
    }
    Ok(())
}

/// A scene's text, for pointing at.
struct Source<'a> {
    files: &'a dyn Files,
    path: &'a Path,
    text: &'a str,
}

impl Source<'_> {
    fn parse(&self) -> Result<format::File, Error> {
        #[derive(Deserialize)]
        struct Version {
            format: Option<Spanned<i64>>,
        }
        let failed = |error: toml::de::Error| self.error(error.span().unwrap_or(0..0), error.message());
        match toml::from_str::<Version>(self.text).map_err(failed)?.format {
            None => Err(Error::new(
                self.path,
                format!("does not say its format: begin it with the line `format = {FORMAT}`"),
            )),
            Some(format) if *format.get_ref() != FORMAT => {
                Err(self.error(format.span(), format!("this finesine reads only format {FORMAT}")))
            }
            Some(_) => toml::from_str(self.text).map_err(failed),
        }
    }

    fn line_of(&self, offset: usize) -> usize {
        1 + self.text.bytes().take(offset).filter(|&byte| byte == b'\n').count()
    }

    /// The cause, and below it the text itself.
    fn error(&self, span: Range<usize>, cause: impl std::fmt::Display) -> Error {
        let span = self.text.floor_char_boundary(span.start)
            ..self.text.ceil_char_boundary(span.end.min(span.start + 200));
        let snippet = Snippet::source(self.text).annotation(AnnotationKind::Primary.span(span.clone()));
        let quoted = Renderer::plain().render(&[Group::with_level(Level::ERROR).element(snippet)]);
        Error::on_line(self.path, self.line_of(span.start), format!("{cause}\n{quoted}"))
    }

    fn within(&self, number: &Spanned<format::Number>, least: f32, most: f32) -> Result<f32, Error> {
        let value = number.get_ref().0;
        if (least..=most).contains(&value) {
            Ok(value)
        } else {
            Err(self.error(number.span(), format!("this must be from {least} to {most}")))
        }
    }

    /// A place with no height is `above` the floor there.
    fn place(&self, scene: &Scene, place: &Spanned<Place>, above: f32) -> Result<[f32; 3], Error> {
        let &Place { x, y, z } = place.get_ref();
        let floor = match &scene.map {
            Some(map) => map
                .sector_at(Point::nearest(Vec2::new(x, y)))
                .map(|sector| map.sectors[sector].floor.to_num::<f32>() + above),
            None => Some(0.0),
        };
        let outside = || {
            self.error(
                place.span(),
                "this is in no room, so it has no floor: move it, or give it a height as [x, y, z]",
            )
        };
        Ok([x, y, z.or(floor).ok_or_else(outside)?])
    }

    /// The file that a name stands for. If there is none, it may be a slip for one of the `known` names.
    fn find<'a>(
        &self,
        name: &Spanned<String>,
        known: impl Iterator<Item = &'a str>,
    ) -> Result<std::path::PathBuf, Error> {
        self.files.find(self.path, name.get_ref()).ok_or_else(|| {
            let (known, wanted): (Vec<&str>, _) = (known.collect(), excerpt(name.get_ref()));
            let nearest =
                known.iter().map(|known| (strsim::damerau_levenshtein(known, &wanted), known)).min();
            self.error(
                name.span(),
                match nearest {
                    Some((..=2, nearest)) => format!("there is no `{wanted}`; did you mean `{nearest}`?"),
                    _ if wanted.contains('.') || known.is_empty() => {
                        format!("there is no file `{wanted}`, counting from the scene's folder")
                    }
                    _ => format!("there is no `{wanted}`: name a file, or one of {}", known.join(", ")),
                },
            )
        })
    }
}
