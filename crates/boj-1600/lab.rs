//! Generators, workloads and the explanation for `cargo xtask`. None of this is submitted.
#![allow(clippy::incompatible_msrv, reason = "no judge compiles this")]

#[path = "lab"]
mod lab {
    pub mod boards;
    pub mod explain;
    pub mod generators;
    #[cfg(test)]
    mod mistakes;
    pub mod reference;
    pub mod trail;
    pub mod workloads;
}

use gridjump_lab::Lab;

use crate::lab::{explain, generators, reference, workloads};

fn lab() -> Lab {
    let lab = Lab::new(reference::answer)
        .generator("random", generators::random)
        .shape("scatter", generators::scatter)
        .shape("open", generators::open)
        .shape("one-move", generators::one_move)
        .shape("every-move", generators::every_move)
        .shape("trail", generators::trail)
        .shape("saved-leap", generators::saved_leap)
        .shape("rooms", generators::rooms)
        .shape("corridors", generators::corridors)
        .max_scale(10)
        .explain(boj_1600::parse, explain::explain);
    workloads::add_to(lab)
}

fn main() -> std::process::ExitCode {
    lab().main()
}
