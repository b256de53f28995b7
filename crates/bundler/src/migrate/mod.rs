//! Stage 5: migrates each crate to the bundle's edition, with rustc's own migration lints.
//!
//! In go the crates and the edition. They are edited in place, and out come warnings about what could
//! not be kept. From 2021 to 2024, a variable `gen` becomes `r#gen`, and `$n:expr` becomes `$n:expr_2021`.

mod checker;
mod drops;
mod exported;
mod fixes;
mod upgrade;

pub use checker::Checker;
use gridjump_driver::Goal;
pub use upgrade::upgrade;

use crate::Edition;
use crate::error::{Error, Result};
use crate::krate::Crate;
use crate::source::SourceText;

const IF_LET_DROPS: &str = "when this `if let` drops its temporaries";
const DROP_ORDER: &str = "tail_expr_drop_order";

/// Lints for code that compiles on both sides of an edition but means something else.
const CHANGES_MEANING: [(&str, Edition, &str); 8] = [
    ("array_into_iter", Edition::E2021, "whether an array's `into_iter` yields references"),
    ("non_fmt_panics", Edition::E2021, "whether this panic message is a format string"),
    ("rust_2021_incompatible_closure_captures", Edition::E2021, "what this closure captures"),
    ("rust_2021_prelude_collisions", Edition::E2021, "which method this calls"),
    (
        "boxed_slice_into_iter",
        Edition::E2024,
        "whether a boxed slice's `into_iter` yields references",
    ),
    ("if_let_rescope", Edition::E2024, IF_LET_DROPS),
    ("rust_2024_prelude_collisions", Edition::E2024, "which method this calls"),
    (DROP_ORDER, Edition::E2024, "when this last expression drops its temporaries"),
];

/// The order of drops can show only if the program has a destructor of its own.
fn has_destructors(crates: &[Crate]) -> bool {
    crates.iter().any(|krate| krate.needed && krate.source.text().contains("Drop for"))
}

/// No lint rewrites code for an older edition, so the finished bundle is checked as it stands.
/// Returns a warning for each place where its meaning is known to differ.
pub fn check_downgrade(
    bundle: &SourceText,
    crates: &[Crate],
    edition: Edition,
    checker: &Checker,
) -> Result<Vec<String>> {
    let newer: Vec<&Crate> = crates.iter().filter(|k| k.needed && k.edition > edition).collect();
    if newer.is_empty() {
        return Ok(Vec::new());
    }
    let can_show = |lint: &str| lint != DROP_ORDER || has_destructors(crates);
    let crossed =
        || CHANGES_MEANING.iter().filter(|(lint, since, _)| *since > edition && can_show(lint));
    let lints = Goal::Lint(crossed().map(|&(lint, ..)| lint.to_owned()).collect());
    let report = checker.check(checker.unit_of_bundle(bundle.text(), edition)?, &lints)?;
    if let Some(error) = report.errors().next() {
        let cause = format!("this does not compile as edition {edition}: {}", error.message());
        return Err(Error::at(&bundle.place(error.offset()), cause));
    }
    let mut warnings = Vec::new();
    for found in &report.diagnostics {
        let place = bundle.place(found.offset());
        if let Some((_, since, what)) = crossed().find(|(lint, ..)| found.lint() == Some(lint))
            && let Some(krate) = newer.iter().find(|krate| krate.source.draws_on_file_of(&place))
            && krate.edition >= *since
        {
            warnings.push(format!(
                "{place}: editions {} and {edition} differ in {what}",
                krate.edition
            ));
        }
    }
    warnings.dedup();
    Ok(warnings)
}
