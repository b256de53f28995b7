//! Lays out bench's figures, a row as soon as it is measured.

use std::time::Duration;

use gridjump_judge::Judgement;

use crate::judging::memory;

const CONTENDERS: [&str; 2] = ["solver", "other"];

/// The CPU times of one program on one input.
pub struct Timing {
    median_ms: f64,
    /// Half the range of the middle half of the runs, as a share of the median.
    spread: f64,
}

impl Timing {
    pub fn of(mut times: Vec<Duration>) -> Self {
        times.sort();
        let quartile = |n: usize| times[(times.len() - 1) * n / 4].as_secs_f64() * 1e3;
        // A coarse clock may see no time at all.
        let median_ms = quartile(2).max(1e-3);
        Self { median_ms, spread: (quartile(3) - quartile(1)) / 2.0 / median_ms }
    }

    fn cells(&self) -> String {
        format!("{:10.2} {:>6}", self.median_ms, format!("±{:.0}%", self.spread * 100.0))
    }
}

/// How one contender did on one input. Only a right answer is timed.
pub struct Measurement {
    pub judgement: Judgement,
    pub timing: Option<Timing>,
}

pub struct Table {
    name_width: usize,
    inputs: usize,
    /// For each contender, its ratios to the floor.
    ratios: Vec<Vec<f64>>,
}

impl Table {
    pub fn new(names: &[String], contenders: usize) -> Self {
        let name_width = names.iter().map(|name| name.chars().count()).fold(5, usize::max);
        Self { name_width, inputs: names.len(), ratios: vec![Vec::new(); contenders] }
    }

    pub fn heading(&self) -> String {
        let columns = |name| format!(" | {name:>7} ms spread  x floor      peak");
        let contenders: String = CONTENDERS[..self.ratios.len()].iter().map(columns).collect();
        format!("{:1$}   floor ms spread{contenders}\n", "input", self.name_width)
    }

    pub fn row(&mut self, name: &str, floor: &Timing, entries: &[Measurement]) -> String {
        let mut row = format!("{name:0$} {1}", self.name_width, floor.cells());
        let mut faults = String::new();
        for ((entry, ratios), who) in entries.iter().zip(&mut self.ratios).zip(CONTENDERS) {
            let Judgement { verdict, details, usage } = &entry.judgement;
            let cells = match &entry.timing {
                Some(timing) => {
                    let ratio = timing.median_ms / floor.median_ms;
                    ratios.push(ratio);
                    format!("{} {ratio:8.2}", timing.cells())
                }
                None => {
                    faults += &format!("    {who}: {}\n", details.join("; "));
                    format!("{verdict:>10}")
                }
            };
            row += &format!(" | {cells:26} {:>9}", memory(usage.memory_bytes));
        }
        format!("{row}\n{faults}")
    }

    pub fn summary(&self) -> String {
        let line = |(ratios, who): (&Vec<f64>, &str)| match self.inputs - ratios.len() {
            0 => {
                let mean = (ratios.iter().map(|r| r.ln()).sum::<f64>() / ratios.len() as f64).exp();
                let worst = ratios.iter().copied().fold(0.0, f64::max);
                format!("{who}: {mean:.2} x floor as a geometric mean, {worst:.2} x at worst\n")
            }
            failed => format!("{who}: failed on {failed} of {} inputs\n", self.inputs),
        };
        self.ratios.iter().zip(CONTENDERS).map(line).collect()
    }

    /// Whether every contender was right on every input.
    pub fn is_complete(&self) -> bool {
        self.ratios.iter().all(|ratios| ratios.len() == self.inputs)
    }
}

#[cfg(test)]
mod tests {
    use gridjump_judge::{Usage, Verdict};

    use super::*;

    fn timing(millis: [u64; 5]) -> Timing {
        Timing::of(millis.map(Duration::from_millis).to_vec())
    }

    fn entry(timing: Option<Timing>) -> Measurement {
        let verdict = if timing.is_some() { Verdict::Accepted } else { Verdict::TimeLimit };
        let usage = Usage { time: Duration::ZERO, memory_bytes: Some(3 << 20) };
        Measurement {
            judgement: Judgement { verdict, details: vec!["too slow".into()], usage },
            timing,
        }
    }

    #[test]
    fn shows_medians_spreads_and_ratios() {
        let mut table = Table::new(&["easy".into(), "very-hard".into()], 2);
        let floor = timing([10, 9, 99, 11, 1]);
        let rows = [
            table.heading(),
            table.row("easy", &floor, &[20, 500].map(|ms| entry(Some(timing([ms; 5]))))),
            table.row("very-hard", &floor, &[entry(Some(timing([80; 5]))), entry(None)]),
            table.summary(),
        ];
        insta::assert_snapshot!(rows.concat());
        assert!(!table.is_complete());
    }
}
