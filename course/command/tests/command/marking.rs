//! A later week accepts whatever an earlier week accepted.

use serde_json::json;

use crate::support::with_first_statements;
use crate::support::{answer, course, crate_with, marks_in, printed, project_root, read, week_path};

/// Week 1 with a `line` that passes its own checks, whose lines are all short, but that leaves out week 2's long ones.
fn week_1_without_long_lines() -> String {
    with_first_statements(&answer(1), "line", "if from[0] < -300 || to[0] < -300 { return; }")
}

#[test]
fn rounding_the_point_in_week_1_does_not_fail_the_finished_week_2() {
    let week_1 = read(&week_path(&project_root().join("course/samples/crate-0.1.0"), 1));
    let folder = crate_with(&[&week_1, &answer(2)]);
    for seed in ["6", "17"] {
        let text = printed(course(folder.path(), &["mark", "1", "2", "--seed", seed]));
        assert!(text.contains("2 of 2 pass"), "{text}");
    }
}

#[test]
fn a_week_does_not_fail_for_what_an_earlier_weeks_checks_let_through() {
    // Week 2 also needs a function that only the student's week 1 has.
    let week_1 = week_1_without_long_lines() + "pub(crate) fn my_helper() {}";
    let week_2 = with_first_statements(&answer(2), "draw_line", "crate::week01::my_helper();");
    let folder = crate_with(&[&week_1, &week_2]);
    let text = printed(course(folder.path(), &["mark", "1", "2", "--seed", "1"]));
    assert!(text.contains("2 of 2 pass"), "{text}");
    assert!(text.contains("passes on top of the answers for weeks [1]"), "{text}");
}

#[test]
fn a_weeks_own_mistake_fails_it_and_gets_the_hint_on_top_of_any_earlier_week() {
    let week_2 = with_first_statements(&answer(2), "draw_box", "return;");
    let folder = crate_with(&[&week_1_without_long_lines(), &week_2]);
    let mark = &marks_in(course(folder.path(), &["mark", "2", "--seed", "1", "--json"]))[0];
    assert_eq!(mark["passed"], false);
    assert_eq!(mark["failure"]["function"], "draw_box");
    assert_eq!(mark["replaced"], json!([]));
    assert!(folder.path().join("target/marks/2-difference.png").exists());
}
