//! Marking a class.

use crate::support::{answer, course, printed, week_path, with_first_statements, write};

#[test]
fn a_class_is_marked_into_one_table_whatever_its_students_wrote() {
    let class = tempfile::tempdir().unwrap();
    let hand_in = |student: &str, week: usize, source: String| {
        write(&week_path(&class.path().join(student), week), source);
    };
    let plot_starting_with = |statements: &str| with_first_statements(&answer(1), "plot", statements);
    let call_answer = "return answers::week01::plot(screen, x, y, colour);";
    hand_in("007", 1, plot_starting_with("loop { std::thread::park() }"));
    hand_in("=1+1", 1, plot_starting_with(call_answer));
    hand_in("Zoë, who crashes", 1, plot_starting_with("std::process::abort();"));
    hand_in("broken", 1, "fn (".into());
    hand_in("broken", 2, answer(2));
    hand_in("engine", 1, plot_starting_with("finesine::load::built_in();"));
    hand_in("extern", 1, plot_starting_with(&format!("extern crate answers; {call_answer}")));
    hand_in("renamed", 1, answer(1).replace("to_rgb", "to_bytes"));
    hand_in("right", 1, format!("\u{feff}{}", answer(1).replace('\n', "\r\n")));

    let table = printed(course(class.path(), &["class", ".", "1", "2", "--seed", "5", "--seconds", "10"]));
    let expected_rows = [
        ("\u{feff}student,seed,passed,week 1,week 2,", "failures"),
        ("'007,5,0,0,0,", "loops for ever"),
        ("'=1+1,5,0,0,0,", "cannot call finesine or the answers"),
        ("\"Zoë, who crashes\",5,0,0,0,", "stopped the whole program"),
        ("broken,5,1,0,1,", "does not compile"),
        ("engine,5,0,0,0,", "cannot call finesine or the answers"),
        ("extern,5,0,0,0,", "cannot call finesine or the answers"),
        ("renamed,5,0,0,0,", "Keep the name and the signature"),
        ("right,5,1,1,0,", "cannot be read"),
    ];
    assert_eq!(table.lines().count(), expected_rows.len(), "{table}");
    for (row, (start, words)) in table.lines().zip(expected_rows) {
        assert!(row.starts_with(start) && row.contains(words), "{row}");
    }
}
