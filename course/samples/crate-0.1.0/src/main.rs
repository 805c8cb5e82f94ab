//! Your renderer. `cargo run -- 5` walks in week 5, and `cargo mark 5` checks it.
// The weeks that you have not written yet do not use their arguments. Delete this line when all are done.
#![allow(unused)]

mod week01;
mod week02;
mod week03;
mod week04;
mod week05;
mod week06;
mod week07;
mod week08;
mod week09;
mod week10;
mod week11;
mod week12;
mod week13;

fn main() -> std::process::ExitCode {
    let yours: [given::Draw; 13] = [
        week01::draw,
        week02::draw,
        week03::draw,
        week04::draw,
        week05::draw,
        week06::draw,
        week07::draw,
        week08::draw,
        week09::draw,
        week10::draw,
        week11::draw,
        week12::draw,
        week13::draw,
    ];
    given::window::main(yours, answers::DRAWS)
}
