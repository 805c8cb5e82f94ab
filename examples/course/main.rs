//! The course's commands.

mod weeks;

use std::process::ExitCode;

fn main() -> ExitCode {
    match weeks::run(clap::Parser::parse()) {
        Ok(true) => ExitCode::SUCCESS,
        Ok(false) => ExitCode::FAILURE,
        Err(error) => {
            eprintln!("error: {error}");
            ExitCode::FAILURE
        }
    }
}
