//! How many small inputs a search compares, beside how often one core can start the two programs:
//! `cargo bench -p gridjump-stress --profile dev`. The solver and the reference are this program.

use std::process::{Command, Stdio};
use std::time::{Duration, Instant};
use std::{env, io};

use anyhow::Result;
use gridjump_driver::CpuLock;
use gridjump_input::Description;
use gridjump_judge::{Limits, Program, Rules};
use gridjump_stress::{Plan, Reference, search};

const TIME: Duration = Duration::from_secs(3);

fn main() -> Result<()> {
    if env::args().any(|arg| arg == "echo") {
        return Ok(io::copy(&mut io::stdin(), &mut io::stdout()).map(drop)?);
    }
    let (start, mut starts) = (Instant::now(), 0);
    while start.elapsed() < TIME {
        Command::new(env::current_exe()?).arg("echo").stdin(Stdio::null()).output()?;
        starts += 1;
    }
    let pairs_started = f64::from(starts) / 2.0 / start.elapsed().as_secs_f64();

    let description: Description = "n: 1..=50\n[1..=1e9; n]".parse()?;
    let (program, target) =
        (Program::executable(env::current_exe()?).arg("echo"), tempfile::tempdir()?);
    let plan = Plan {
        rules: &Rules::new(Limits { time: TIME, memory_bytes: 1 << 30 }),
        solver: program.clone(),
        checked: None,
        reference: Some(&Reference::patient(program)),
        cases: &[],
        samples: &[],
        modulus: None,
        may_print_inf: false,
        unconfirmed_cases: &[],
        large: None,
        sources: &description.sources(&[]),
        seed: 1,
        search_time: TIME,
        shrink_time: TIME,
        cpu: CpuLock::of(target.path()),
    };
    let stats = search(&plan, |_| Ok(()))?.small.expect("there are sources");
    let compared = stats.tried as f64 / stats.time.as_secs_f64();
    let ratio = compared / pairs_started;
    println!(
        "{compared:.0} inputs a second, {ratio:.2} times the {pairs_started:.0} pairs that one core starts"
    );
    Ok(())
}
