//! The last stage: writes a description for each way to read the statement, until one reads the samples.

mod bounds;
mod fields;
mod graph;
mod lines;

use gridjump_input::{Description, Shape, UNREAD};

use self::lines::Writer;
use crate::facts::{Claim, Fact, Facts};
use crate::formula::{Comparison, Expr, Function};
use crate::layout::Layout;
use crate::plain::{Statement, readable};
use crate::{Refusal, Sample};

/// Where a rule on sizes is unread, inputs are too large until sizes are cut to one of these.
const SIZE_CAPS: [i128; 3] = [1000, 100, 30];
const MAX_UNREAD_CHARACTERS: usize = 300;

/// What only the samples can tell.
#[derive(Clone, Copy, Default)]
struct Options {
    /// Whether a list of characters has spaces, and one of digits has none.
    flips_spacing: bool,
    /// Whether a variable of which nothing is known is a word.
    unknown_is_text: bool,
    edges: Edges,
    size_cap: Option<i128>,
}

/// The strictest that the samples allow is taken, since its inputs are legal under the others too.
#[derive(Clone, Copy, Default, PartialEq, Eq)]
enum Edges {
    #[default]
    Simple,
    Directed,
    Multi,
    /// Pairs of numbers like any others.
    Plain,
}

struct Reading<'a> {
    statement: &'a Statement,
    layout: Layout,
    facts: Facts,
    samples: &'a [Sample],
}

pub fn description(statement: &Statement, samples: &[Sample]) -> Result<String, Refusal> {
    let reading = |mut layout| Reading {
        facts: Facts::of(statement, &mut layout),
        statement,
        layout,
        samples,
    };
    let readings: Vec<_> = Layout::readings(statement).into_iter().map(reading).collect();
    let mut candidates: Vec<(&Reading, Options, String)> = Vec::new();
    for reading in &readings {
        for options in all_options() {
            let text = reading.written(options, &|_| false);
            if candidates.iter().all(|it| it.2 != text) {
                candidates.push((reading, options, text));
            }
        }
    }
    let (first, options, text) = candidates.first().ok_or(Refusal::NoLayout)?;
    let cause = match first.tried(*options, &|_| false) {
        Ok(description) => return Ok(description),
        Err(cause) => cause,
    };
    let first_fit = |among: &[(&Reading, Options, String)], is_dropped: &dyn Fn(&Fact) -> bool| {
        among.iter().find_map(|(reading, options, _)| reading.tried(*options, is_dropped).ok())
    };
    // A misread fact is left out, and its sentence becomes unread. Plain bounds are never doubted.
    let without = |is_dropped: &dyn Fn(&Fact) -> bool| first_fit(&candidates, is_dropped);
    let mut doubtful: Vec<_> =
        readings.iter().flat_map(|it| &it.facts.list).filter(|it| it.is_doubtful()).collect();
    doubtful.sort_by_key(|fact| !fact.is_hint);
    let (hints, others) = doubtful.split_at(doubtful.partition_point(|fact| fact.is_hint));
    let without_one = |facts: &[&Fact]| {
        facts.iter().take(20).find_map(|&one| without(&|fact| std::ptr::eq(fact, one)))
    };
    let found = first_fit(&candidates[1..], &|_| false)
        .or_else(|| without_one(hints))
        .or_else(|| without(&|fact| fact.is_hint))
        .or_else(|| without_one(others))
        .or_else(|| {
            others.chunk_by(|a, b| a.sentence == b.sentence).take(20).find_map(|it| {
                without(&|fact| fact.is_doubtful() && fact.sentence == it[0].sentence)
            })
        })
        .or_else(|| without(&Fact::is_doubtful));
    found.ok_or(Refusal::Misfit { description: text.clone(), cause })
}

fn all_options() -> impl Iterator<Item = Options> {
    let edges = [Edges::Simple, Edges::Directed, Edges::Multi, Edges::Plain];
    let flags = [(false, false), (true, false), (false, true)];
    flags.into_iter().flat_map(move |(flips_spacing, unknown_is_text)| {
        edges.map(|edges| Options { flips_spacing, unknown_is_text, edges, size_cap: None })
    })
}

impl Fact {
    fn is_doubtful(&self) -> bool {
        let is_bound = |Comparison { left, relation, right }: &Comparison| {
            let has_constant = left.value().or(right.value()).is_some();
            "≤<".contains(*relation)
                && has_constant
                && !matches!(left, Expr::Call(Function::Sum, _))
        };
        self.is_hint
            || self.kind.is_some()
            || !matches!(&self.claim, Claim::Compare(it) if is_bound(it))
    }
}

impl Reading<'_> {
    fn written(&self, options: Options, is_dropped: &dyn Fn(&Fact) -> bool) -> String {
        let (dropped, facts): (Vec<_>, Vec<_>) =
            self.facts.list.iter().partition(|it| is_dropped(it));
        let mut writer = Writer::new(self.statement, &self.layout, facts, self.samples, options);
        let mut text = writer.all();
        let unused = writer.unused().into_iter().chain(dropped).filter(|fact| !fact.is_hint);
        let mut unread: Vec<_> =
            unused.map(|fact| fact.sentence).chain(self.facts.unread.iter().copied()).collect();
        unread.sort_unstable();
        unread.dedup();
        let mut sentences: Vec<_> = unread
            .into_iter()
            .map(|index| readable(&self.statement.sentences[index].text))
            .collect();
        sentences.dedup();
        for note in sentences.into_iter().chain(writer.notes.take()) {
            text += &format!(
                "{UNREAD} {}\n",
                note.chars().take(MAX_UNREAD_CHARACTERS).collect::<String>().trim()
            );
        }
        text
    }

    /// The description, or what is wrong with it.
    fn tried(
        &self,
        options: Options,
        is_dropped: &dyn Fn(&Fact) -> bool,
    ) -> Result<String, String> {
        let mut cause = String::new();
        for size_cap in [None].into_iter().chain(SIZE_CAPS.map(Some)) {
            let text = self.written(Options { size_cap, ..options }, is_dropped);
            let description: Description =
                text.parse().map_err(|error| format!("no description could be made: {error}"))?;
            self.samples.iter().try_for_each(|sample| fits(&description, sample))?;
            match description.generate(&Shape::default(), 1) {
                Ok(Some(_)) => return Ok(text),
                Ok(None) => {
                    return Err("no large input was found that keeps all of its rules".to_owned());
                }
                Err(error) => cause = error.to_string(),
            }
        }
        Err(cause)
    }
}

fn fits(description: &Description, Sample { name, input, .. }: &Sample) -> Result<(), String> {
    let misfit = |cause: String| format!("the statement does not fit the sample {name}, {cause}");
    if let Some(mismatch) = description.check(input).map_or_else(Some, |fit| fit.warning) {
        return Err(misfit(mismatch.to_string()));
    }
    // That goes by tokens, and an input that is made from the sample shows the lines.
    let Some(made) = description.case_of(input.as_bytes()) else { return Ok(()) };
    let widths = |text: &str| {
        text.lines()
            .map(|it| it.split_whitespace().count())
            .zip(1..)
            .filter(|it| it.0 > 0)
            .collect::<Vec<_>>()
    };
    let (own, made) = (widths(input), widths(&String::from_utf8_lossy(&made.text)));
    match own.iter().zip(&made).find(|(own, made)| own.0 != made.0) {
        Some(((found, line), (expected, _))) => {
            Err(misfit(format!("line {line}: it has {found} tokens, and not {expected}")))
        }
        None => Ok(()),
    }
}
