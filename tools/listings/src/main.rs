//! Brings the listings of the docs up to date. Run it with `cargo run -p listings`.

use std::fs;
use std::process::ExitCode;

use listings::Page;

fn main() -> ExitCode {
    let mut code = ExitCode::SUCCESS;
    // A page that cannot be refreshed does not hold up the others.
    for page in listings::pages() {
        if let Err(cause) = refresh(&page) {
            eprintln!("error: {}: {cause}", page.path.display());
            code = ExitCode::FAILURE;
        }
    }
    code
}

fn refresh(page: &Page) -> Result<(), String> {
    let fresh = listings::refreshed(&page.text)?;
    if fresh != page.text {
        fs::write(&page.path, fresh).map_err(|error| error.to_string())?;
        println!("refreshed {}", page.path.display());
    }
    Ok(())
}
