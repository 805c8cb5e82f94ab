//! The pages stay true to the source and to each other.

use std::fs;
use std::path::Path;

#[test]
fn no_listing_is_stale() {
    let mut count = 0;
    for page in listings::pages() {
        let name = page.path.display();
        let fresh = listings::refreshed(&page.text).unwrap_or_else(|cause| panic!("{name}: {cause}"));
        assert!(fresh == page.text, "{name} is stale: run `cargo run -p listings`");
        count += page.text.matches("<!-- listing").count();
    }
    assert!(count >= 10, "there are only {count} listings");
}

#[test]
fn every_link_leads_to_a_file_and_a_heading() {
    let mut count = 0;
    let mut broken = Vec::new();
    for page in listings::pages() {
        for link in local_links(&page.text) {
            if !leads_somewhere(&page.path, link) {
                broken.push(format!("{} links to {link}", page.path.display()));
            }
            count += 1;
        }
    }
    assert!(broken.is_empty(), "{}", broken.join("\n"));
    assert!(count >= 100, "there are only {count} links");
}

/// The targets of a page's links to the project's own files.
fn local_links(page: &str) -> Vec<&str> {
    let mut links = Vec::new();
    // Every second piece between fences is code.
    for prose in page.split("```").step_by(2) {
        for from_target in prose.split("](").skip(1) {
            let target = from_target.split(')').next().unwrap();
            if !target.contains("://") {
                links.push(target);
            }
        }
    }
    links
}

fn leads_somewhere(page: &Path, link: &str) -> bool {
    let (file, anchor) = link.split_once('#').unwrap_or((link, ""));
    let target = if file.is_empty() { page.to_owned() } else { page.parent().unwrap().join(file) };
    if anchor.is_empty() {
        return target.exists();
    }
    let Ok(text) = fs::read_to_string(target) else { return false };
    text.lines().any(|line| line.starts_with('#') && anchor_of(line) == anchor)
}

/// The name that GitHub gives a heading.
fn anchor_of(heading: &str) -> String {
    let mut anchor = heading.trim_start_matches(['#', ' ']).to_lowercase().replace(' ', "-");
    anchor.retain(|letter| letter.is_alphanumeric() || letter == '-' || letter == '_');
    anchor
}
