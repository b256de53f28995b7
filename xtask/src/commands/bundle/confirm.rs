//! Has rustc confirm that a bundle does what its source does. This never fails a command: a
//! contestant with a minute left needs the file.

use std::thread;

use anyhow::Result;
use gridjump_bundler::{Bundle, Comparison, Options};

use super::make::{Made, Rejection};
use super::rustc::first_errors;
use super::verify::{Build, Verifier};
use crate::console::note;

/// Verifies a bundle, and meanwhile compares it with its source.
pub fn verify(bundle: Bundle, verifier: &Verifier) -> Result<Result<Made, Rejection>> {
    let build = verifier.prepare(&bundle)?;
    let (verdict, comparison) =
        compare_beside(&bundle, verifier, &build, || verifier.verify(&bundle, &build));
    Ok(match (verdict?, comparison) {
        (Ok(proof), comparison) => Ok(conclude(bundle, &proof, comparison)),
        (Err(Rejection::FailsTestdata(report)), Comparison::Differs(difference)) => {
            Err(Rejection::FailsTestdata(format!("{report}\nwarning: {difference}")))
        }
        (Err(rejection @ Rejection::DoesNotCompile { .. }), _) => {
            let own = gridjump_bundler::errors_of_original(&bundle, &verifier.cfg_sets(&bundle)[0]);
            Err(own.map_or(rejection, |errors| {
                Rejection::Faulty(first_errors(errors.as_bytes()) + &bundle.provided.reminder())
            }))
        }
        (Err(rejection), _) => Err(rejection),
    })
}

/// The unshaken bundle, if that agrees with the source where `made` does not, and fits.
pub fn or_unshaken(made: Made, options: &Options, verifier: Option<&Verifier>) -> Made {
    let (Some(difference), Some(verifier), true) = (&made.difference, verifier, options.shake)
    else {
        return made;
    };
    let mut whole = options.clone();
    whole.shake = false;
    let Some(unshaken) = confirmed(&whole, verifier) else { return made };
    note!("note: {difference}");
    note!("note: going on with the unshaken bundle, which does not differ; please report this bug");
    unshaken
}

/// Compares first, since optimising all of a library is slow and seldom called for.
fn confirmed(options: &Options, verifier: &Verifier) -> Option<Made> {
    let bundle = gridjump_bundler::bundle(options).ok()?;
    let build = verifier.prepare(&bundle).ok()?;
    let ((), Comparison::Same) = compare_beside(&bundle, verifier, &build, || ()) else {
        return None;
    };
    let proof = verifier.verify(&bundle, &build).ok()?.ok()?;
    Some(conclude(bundle, &proof, Comparison::Same))
}

fn compare_beside<T>(
    bundle: &Bundle,
    verifier: &Verifier,
    build: &Build,
    work: impl FnOnce() -> T,
) -> (T, Comparison) {
    let (rustc, cfg_sets) = (build.rustc.program.as_deref(), verifier.cfg_sets(bundle));
    thread::scope(|scope| {
        let comparing = scope.spawn(|| gridjump_bundler::compare(bundle, rustc, &cfg_sets));
        let done = work();
        let crashed = |_| Comparison::Unknown("the comparison crashed; please report it".into());
        (done, comparing.join().unwrap_or_else(crashed))
    })
}

fn conclude(mut bundle: Bundle, proof: &str, comparison: Comparison) -> Made {
    let (proof, difference) = match comparison {
        Comparison::Same => {
            // They name places where an edition may have changed the meaning, and none did.
            bundle.warnings.clear();
            (format!("same program; {proof}"), None)
        }
        Comparison::Differs(difference) => {
            bundle.warnings.insert(0, difference.clone());
            (format!("differs from the source, see the warning; {proof}"), Some(difference))
        }
        Comparison::Unknown(cause) => (format!("{proof}; not confirmed: {cause}"), None),
    };
    Made { bundle, proof, difference }
}
