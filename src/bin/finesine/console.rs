//! What the subcommands print, and how they fail.

use std::io::Write;

use serde_json::Value;

/// The result of a subcommand, or of one of its steps. An error ends the program, and is shown to the user.
pub type Outcome<T = ()> = Result<T, Box<dyn std::error::Error>>;

/// An error that ends the program with exit code 2.
pub fn bad_usage(message: &str) -> Box<dyn std::error::Error> {
    clap::Error::raw(clap::error::ErrorKind::ArgumentConflict, format!("{message}\n")).into()
}

/// Prints a report as one JSON object, or as a line for each key.
pub fn print(report: &Value, as_json: bool) -> Outcome {
    match report.as_object() {
        Some(fields) if !as_json => {
            let text: String = fields.iter().map(|(key, value)| field_as_text(key, value)).collect();
            write(&text)
        }
        _ => write(&format!("{report}\n")),
    }
}

/// The lines for one key of a report. An object and the list of slowest poses get an indented line for each item.
fn field_as_text(key: &str, value: &Value) -> String {
    let mut text = format!("{key}\n");
    match value {
        Value::Object(items) => {
            for (name, item) in items {
                text += &format!("  {name:<14}{}\n", without_punctuation(item));
            }
        }
        Value::Array(poses) if key == "slowest" => {
            for entry in poses {
                let time = format!("{} ms", entry["ms"]);
                let pose = entry["pose"].as_str().unwrap_or_default();
                text += &format!("  {time:<14}--pose={pose}\n");
            }
        }
        _ => text = format!("{key:<16}{}\n", without_punctuation(value)),
    }
    text
}

fn without_punctuation(value: &Value) -> String {
    value.to_string().replace(['"', '[', ']'], "").replace(',', " ")
}

/// Writes to standard output. A closed pipe, as when piping into `head`, is not an error.
pub fn write(text: &str) -> Outcome {
    match std::io::stdout().write_all(text.as_bytes()) {
        Err(error) if error.kind() != std::io::ErrorKind::BrokenPipe => Err(error.into()),
        _ => Ok(()),
    }
}

/// Writes a line to standard error. Unlike `eprintln!`, it does not panic if that is closed.
pub fn say(message: &str) {
    let _ = writeln!(std::io::stderr(), "{message}");
}

/// Converts to `f64` through the shortest decimal form, so that JSON shows 0.1 and not 0.10000000149.
pub fn shortest(number: f32) -> f64 {
    number.to_string().parse().unwrap_or_default()
}

/// Rounds a number to some digits after the decimal point.
pub fn rounded(number: f64, digits: i32) -> f64 {
    let scale = 10f64.powi(digits);
    (number * scale).round() / scale
}
