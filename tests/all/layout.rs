//! The source keeps the order of modules that `docs/architecture.md` draws.

use std::collections::BTreeMap;
use std::fs;
use std::path::{Path, PathBuf};

const ROOT: &str = env!("CARGO_MANIFEST_DIR");

/// Each module's row in the diagram, where the top row is 0. A module is a word with a slash after it.
fn rows() -> BTreeMap<String, usize> {
    let page = fs::read_to_string(Path::new(ROOT).join("docs/architecture.md")).unwrap();
    let diagram = page.split("```").nth(1).unwrap();
    let modules = |(row, line): (usize, &str)| {
        Vec::from_iter(line.split(' ').filter_map(|word| Some((word.strip_suffix('/')?.to_owned(), row))))
    };
    diagram.lines().enumerate().flat_map(modules).collect()
}

fn files_in(folder: &Path) -> Vec<PathBuf> {
    let paths = fs::read_dir(folder).unwrap().map(|entry| entry.unwrap().path());
    paths.flat_map(|path| if path.is_dir() { files_in(&path) } else { vec![path] }).collect()
}

/// What follows each `crate::` in a file, outside its comments and its tests. A list in braces gives each of its items.
fn imports(path: &Path) -> Vec<String> {
    let text = fs::read_to_string(path).unwrap().replace("\r\n", "\n");
    let code = text
        .split("#[cfg(test)]\nmod tests {")
        .next()
        .unwrap()
        .lines()
        .filter(|line| !line.trim_start().starts_with("//"));
    let first_word = |text: &str| {
        text.trim()
            .split(|letter: char| !letter.is_alphanumeric() && letter != '_')
            .next()
            .unwrap()
            .to_owned()
    };
    let code = Vec::from_iter(code).join(" ");
    let items = code.split("crate::").skip(1).flat_map(|rest| match rest.strip_prefix('{') {
        Some(list) => list.split('}').next().unwrap().split(',').collect(),
        None => vec![rest],
    });
    items.map(first_word).filter(|word| !word.is_empty()).collect()
}

#[test]
fn a_module_imports_only_from_the_rows_below_it() {
    let (rows, mut count) = (rows(), 0);
    for folder in fs::read_dir(Path::new(ROOT).join("src"))
        .unwrap()
        .map(|entry| entry.unwrap().path())
        .filter(|path| path.is_dir())
    {
        let module = folder.file_name().unwrap().to_str().unwrap();
        let own_row = rows.get(module).unwrap_or_else(|| panic!("the diagram lacks `{module}`"));
        // In the binary, `crate` is the binary itself.
        for file in
            files_in(&folder).into_iter().filter(|file| module != "bin" && !file.ends_with("tests.rs"))
        {
            for import in imports(&file).into_iter().filter(|import| import != module) {
                assert!(
                    rows.get(&import) > Some(own_row),
                    "{} uses `crate::{import}`, which is not a module below `{module}`",
                    file.display()
                );
                count += 1;
            }
        }
    }
    assert!(count > 300, "only {count} imports were found");
}

/// The name of the struct, enum, trait or type alias that a line of source declares at the top level, if it does.
fn declared_type(line: &str) -> Option<&str> {
    if line.starts_with(' ') {
        return None;
    }
    let mut words = line.split(' ').skip_while(|word| word.starts_with("pub"));
    if !["struct", "enum", "trait", "type"].contains(&words.next()?) {
        return None;
    }
    words.next()?.split(|letter: char| !letter.is_alphanumeric()).next()
}

#[test]
fn no_two_types_have_one_name() {
    let mut files_by_type: BTreeMap<String, PathBuf> = BTreeMap::new();
    // Each operating system has a file of its own there, and only one of those is compiled.
    let systems = Path::new(ROOT).join("src/window/system");
    for file in files_in(&Path::new(ROOT).join("src")) {
        if file.starts_with(&systems) {
            continue;
        }
        for name in fs::read_to_string(&file).unwrap().lines().filter_map(declared_type) {
            if let Some(first_file) = files_by_type.insert(name.into(), file.clone()) {
                panic!("`{name}` is in both {} and {}", first_file.display(), file.display());
            }
        }
    }
    assert!(files_by_type.len() > 300, "only {} types were found", files_by_type.len());
}
