//! Runs the cases of a week, and reports on them as it goes.

use std::any::Any;
use std::cell::RefCell;
use std::fs::File;
use std::io::Write;
use std::panic::{AssertUnwindSafe, catch_unwind};
use std::path::PathBuf;

use given::{Camera, Draw, World};

use crate::pictures::{drawn_on, same_picture};
use crate::random::Random;
use crate::verdict::{Failure, Hint, Verdict};

thread_local! {
    /// The arguments of the call that is being checked.
    pub static CASE: RefCell<String> = const { RefCell::new(String::new()) };
}

/// Notes the arguments of the next call, so that they can be shown even if it panics.
macro_rules! case {
    ($($argument:expr),*) => {
        $crate::marker::CASE.set([$(format!("{} = {:?}", stringify!($argument), $argument)),*].join(", "))
    };
}
pub(crate) use case;

/// The hint for a `draw` that the student was given.
pub const GIVEN_DRAW: &str = "`draw` is given. If you have not changed it, a function that it calls differs a little from its comment. Compare the pictures.";

/// All the checks of one week, on one student's functions.
pub type Check = fn(&mut Marker) -> Verdict;

pub struct Marker {
    random: Random,
    /// The week's world.
    pub world: World,
    /// The camera that the week's pictures are taken with.
    pub camera: Camera,
    /// How many cases have passed.
    pub cases: usize,
    /// The file of the report, which `program.rs` describes.
    report: Option<PathBuf>,
}

impl Marker {
    pub fn new(week: usize, seed: u64, report: Option<PathBuf>) -> Self {
        let (world, camera) = World::for_week(week);
        Self { random: Random::new(seed), world, camera, cases: 0, report }
    }

    /// Checks so many cases of a function. `hint` is for a failure that has no better one.
    pub(crate) fn check(
        &mut self,
        function: &str,
        count: usize,
        hint: &'static str,
        mut case: impl FnMut(&mut Random, &World) -> Verdict,
    ) -> Verdict {
        // If the function never returns, these are all that the report will hold.
        self.write("function", function);
        self.write("advice", hint);
        self.write("cases", &self.cases.to_string());

        for _ in 0..count {
            CASE.set(String::new());
            let outcome = catch_unwind(AssertUnwindSafe(|| case(&mut self.random, &self.world)));
            let verdict = outcome.unwrap_or_else(verdict_on_panic);
            if let Err(failure) = verdict.hint(hint) {
                return Err(Failure { case: CASE.take(), ..failure });
            }
            self.cases += 1;
        }
        Ok(())
    }

    /// Compares the student's `draw` with the answer's, on the week's world. `choose_camera` varies the week's camera.
    pub(crate) fn check_draw(
        &mut self,
        [answer, yours]: [Draw; 2],
        slack: u8,
        hint: &'static str,
        choose_camera: fn(&mut Random, &Camera) -> Camera,
    ) -> Verdict {
        let start = self.camera;
        self.check("draw", 4, hint, |random, world| {
            let camera = choose_camera(random, &start);
            let screen = random.screen();
            case!(camera, screen.width, screen.height);
            let expected = drawn_on(&screen, |screen| answer(screen, world, &camera));
            let actual = drawn_on(&screen, |screen| yours(screen, world, &camera));
            same_picture(&expected, &actual, slack)
        })
    }

    /// Adds a line to the report.
    pub(crate) fn write(&self, key: &str, value: &str) {
        let Some(path) = &self.report else { return };
        let mut file =
            File::options().create(true).append(true).open(path).expect("the report can be opened");
        writeln!(file, "{key}\t{}", value.replace('\n', " ")).expect("the report can be written");
    }
}

fn verdict_on_panic(payload: Box<dyn Any + Send>) -> Verdict {
    let message = match payload.downcast_ref::<String>() {
        Some(formatted) => formatted.as_str(),
        None => payload.downcast_ref::<&str>().copied().unwrap_or_default(),
    };
    let is_todo = message.starts_with("not yet implemented");
    let failure = Failure { actual: format!("a panic: {message}"), ..Failure::default() };
    Err(failure).hint_if(is_todo, "This one is not written yet: replace its `todo!()`.")
}
