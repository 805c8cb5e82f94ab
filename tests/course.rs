//! The course's weeks, from a new crate to a class's marks. They run `rustc` many times, so they are `ignore`d.

#[path = "../examples/course/weeks/mistakes.rs"]
mod mistakes;
#[path = "../examples/course/weeks/mod.rs"]
#[expect(dead_code, reason = "the tests call what the commands call")]
mod weeks;

use std::fs;
use std::time::Duration;

use rayon::prelude::*;
use weeks::marking::{self, Marker, WEEKS, week_path};
use weeks::starter;

const LIMIT: Duration = Duration::from_secs(60);

#[test]
fn every_week_has_at_least_four_mistakes() {
    for week in 1..=WEEKS {
        assert!(mistakes::all().iter().filter(|mistake| mistake.week == week).count() >= 4, "week {week}");
    }
}

#[test]
#[ignore = "runs rustc many times"]
fn typical_mistakes_fail_with_the_right_hint() {
    let wrong: Vec<String> = mistakes::all()
        .par_iter()
        .filter_map(|mistake| {
            let mark = mistake.mark(1993).map_or_else(|error| error.to_string(), |mark| mark.to_string());
            let is_right =
                mark.lines().any(|line| line.starts_with("    hint") && line.contains(mistake.words[0]));
            (!is_right).then(|| format!("expected `{}` in: {mark}", mistake.words[0]))
        })
        .collect();
    assert!(wrong.is_empty(), "{}", wrong.join("\n"));
}

#[test]
#[ignore = "runs rustc many times"]
fn a_new_crate_compiles_and_fails_and_passes_once_its_weeks_are_taken() {
    let folder = tempfile::tempdir().unwrap();
    let folder = &folder.path().join("my crate é");
    starter::create(folder).unwrap();
    assert!(starter::create(folder).unwrap_err().to_string().contains("already has files"));
    let mut marker = Marker::new(folder, 7, LIMIT).unwrap();
    for week in 1..=WEEKS {
        let (mark, before) = (marker.mark(week).unwrap(), fs::read(week_path(folder, week)).unwrap());
        assert!(mark.to_string().contains("not written yet"), "{mark}");
        assert_eq!(fs::read(starter::take(folder, week).unwrap()).unwrap(), before);
    }
    let mut marker = Marker::new(folder, 8, LIMIT).unwrap();
    for mark in (1..=WEEKS).map(|week| marker.mark(week).unwrap()) {
        assert!(mark.passed && mark.replaced.is_empty() && mark.pictures[0] == mark.pictures[1], "{mark}");
    }
}

#[test]
#[ignore = "runs rustc many times"]
fn a_class_is_marked_into_one_table_whatever_its_students_wrote() {
    let class = tempfile::tempdir().unwrap();
    let answer = fs::read_to_string(marking::answer_path(1)).unwrap();
    let with_plot =
        |body: &str| answer.replace("y: i32, colour: u8) {", &format!("y: i32, colour: u8) {{ {body}"));
    for (name, week_1) in [
        ("007", with_plot("loop { std::thread::park() }")),
        ("=1+1", with_plot("return answers::week01::plot(screen, x, y, colour);")),
        ("Zoë, who crashes", with_plot("std::process::abort();")),
        ("broken", "fn (".into()),
        ("engine", with_plot("finesine::load::built_in();")),
        ("right", format!("\u{feff}{}", answer.replace('\n', "\r\n"))),
    ] {
        let folder = class.path().join(name);
        fs::create_dir_all(folder.join("src")).unwrap();
        fs::write(week_path(&folder, 1), week_1).unwrap();
        if name == "broken" {
            fs::copy(marking::answer_path(2), week_path(&folder, 2)).unwrap();
        }
    }
    let mut table = Vec::new();
    weeks::mark_class(class.path(), &[1, 2], 5, Duration::from_secs(10), &mut table).unwrap();
    let table = String::from_utf8(table).unwrap();
    let expected = [
        ("\u{feff}student,seed,passed,week 1,week 2,", "failures"),
        ("'007,5,0,0,0,", "loops for ever"),
        ("'=1+1,5,0,0,0,", "cannot call finesine or the answers"),
        ("\"Zoë, who crashes\",5,0,0,0,", "stopped the whole program"),
        ("broken,5,1,0,1,", "does not compile"),
        ("engine,5,0,0,0,", "cannot call finesine or the answers"),
        ("right,5,1,1,0,", "cannot be read"),
    ];
    assert_eq!(table.lines().count(), expected.len(), "{table}");
    for (row, (start, words)) in table.lines().zip(expected) {
        assert!(row.starts_with(start) && row.contains(words), "{row}");
    }
}
