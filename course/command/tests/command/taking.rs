//! `cargo take` never loses what a student wrote.

use std::fs;

use crate::support::{answer, course, crate_with, printed, read, week_path, write};

#[test]
fn every_version_that_is_taken_over_is_kept() {
    let folder = crate_with(&["first try"]);
    let folder = folder.path();
    assert!(printed(course(folder, &["take", "1"])).contains("week01.mine-1.txt"));

    // The second version is not even text.
    write(&week_path(folder, 1), b"second try \xff\r\n");
    assert!(printed(course(&folder.join("src"), &["take", "1"])).contains("week01.mine-2.txt"));

    assert_eq!(read(&week_path(folder, 1)), answer(1));
    assert_eq!(read(&folder.join("src/week01.mine-1.txt")), "first try");
    assert_eq!(fs::read(folder.join("src/week01.mine-2.txt")).unwrap(), b"second try \xff\r\n");
}

#[test]
fn taking_twice_does_not_pass_the_answer_off_as_the_students_work() {
    let folder = crate_with(&["my work"]);
    printed(course(folder.path(), &["take", "1"]));
    assert!(printed(course(folder.path(), &["take", "1"])).contains("nothing has changed"));
    assert_eq!(read(&folder.path().join("src/week01.mine-1.txt")), "my work");
    assert_eq!(fs::read_dir(folder.path().join("src")).unwrap().count(), 2);
}

#[test]
fn a_week_whose_file_is_missing_can_be_taken() {
    let folder = crate_with(&["my work"]);
    printed(course(folder.path(), &["take", "2"]));
    assert_eq!(read(&week_path(folder.path(), 1)), "my work");
    assert_eq!(read(&week_path(folder.path(), 2)), answer(2));
}

#[test]
#[cfg(unix)]
fn a_file_that_a_week_links_to_is_not_written_over() {
    let folder = crate_with(&["my work"]);
    let elsewhere = folder.path().join("elsewhere.rs");
    write(&elsewhere, "my linked work");
    std::os::unix::fs::symlink(&elsewhere, week_path(folder.path(), 2)).unwrap();

    printed(course(folder.path(), &["take", "2"]));
    assert_eq!(read(&elsewhere), "my linked work");
    assert_eq!(read(&week_path(folder.path(), 2)), answer(2));
}
