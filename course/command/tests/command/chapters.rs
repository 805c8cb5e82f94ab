//! Every block of commands in the chapters can be pasted: it runs as it reads, and replaces none of a student's work.

use std::fs;
use std::io::Write;
use std::process::{Command, Stdio};

use crate::support::{project_root, read};

/// The lines of every `sh` block. A block of any other kind must say that it is not one of commands.
fn commands() -> Vec<String> {
    let mut commands = Vec::new();
    for entry in fs::read_dir(project_root().join("docs/course")).unwrap() {
        let path = entry.unwrap().path();
        // Every second piece between fences is a block, and its first line names its language.
        for block in read(&path).split("```").skip(1).step_by(2) {
            let (language, lines) = block.trim_end().split_once('\n').unwrap();
            assert!(["sh", "rust", "text", "toml"].contains(&language), "{}: {block}", path.display());
            if language == "sh" {
                commands.extend(lines.lines().map(|line| line.trim().to_owned()));
            }
        }
    }
    assert!(commands.len() >= 35, "there are only {} commands", commands.len());
    commands
}

/// Whether a command is known to need no file of the reader's, and to write only in `target` or in a new folder.
fn is_safe(words: &[&str]) -> bool {
    let is_number = |word: &str| word.parse::<usize>().is_ok();
    let is_in_target = |word: &str| word.starts_with("target/");
    match *words {
        ["cd", _] | ["cargo", "install", "--locked", "--path", "."] => true,
        ["cargo", "run", "-p", "course", "--", "new" | "class", ..] => true,
        ["cargo", "mark", week] | ["cargo", "run", "--", week] => is_number(week),
        ["cargo", "run", "--", week, output] | ["cargo", "run", "--release", "--", week, output] => {
            is_number(week) && is_in_target(output)
        }
        ["cargo", "run", "--release", "--", "race", _, _] => true,
        ["cargo", "flamegraph", "--no-inline", "-o", output, "--", "race", _, _] => is_in_target(output),
        ["rustc", "-O", source, "--out-dir", "target"] => project_root().join(source).is_file(),
        ["target/portals", output] => is_in_target(output),
        ["finesine", scene] => project_root().join(scene).is_file(),
        ["finesine", "--pose", _] | ["finesine", "explain", ..] => true,
        _ => false,
    }
}

#[test]
fn no_command_can_replace_a_students_work() {
    for command in commands() {
        let words: Vec<&str> = command.split_whitespace().collect();
        assert!(is_safe(&words), "`{command}` is not known to be safe to paste");

        // Stock zsh has no comments, and a redirection would write over a file.
        let is_plain = |letter: char| letter.is_ascii_alphanumeric() || " -_.,/".contains(letter);
        assert!(command.chars().all(is_plain), "`{command}` has a character that a shell treats specially");
    }
}

#[test]
#[ignore = "needs zsh"]
fn bash_and_zsh_read_every_command_as_the_same_words() {
    // `echo` stands before each command, so that the shell prints its words and does not run it.
    let mut pasted = String::new();
    let mut expected = String::new();
    for command in commands() {
        let words: Vec<&str> = command.split_whitespace().collect();
        pasted += &format!("echo {command}\n");
        expected += &format!("{}\n", words.join(" "));
    }

    // Each shell is interactive, and reads no settings.
    for (shell, options) in [("bash", ["--norc", "-i", "+m"]), ("zsh", ["-fis", "+m", "+Z"])] {
        let home = tempfile::tempdir().unwrap();
        let mut command = Command::new(shell);
        command.args(options).current_dir(home.path()).env("HOME", home.path()).env_remove("HISTFILE");
        command.stdin(Stdio::piped()).stdout(Stdio::piped()).stderr(Stdio::null());
        let mut child = command.spawn().unwrap();
        child.stdin.take().unwrap().write_all(pasted.as_bytes()).unwrap();
        let output = child.wait_with_output().unwrap();
        assert_eq!(String::from_utf8_lossy(&output.stdout), expected, "{shell}");
    }
}
