//! A description, once it is parsed.

use std::ops::Range;

use crate::error::{Error, Place};
use crate::expr::{Expr, Slot};

/// Starts a line that holds a condition of the statement which the description does not say.
pub const UNREAD: &str = "# unread:";

/// What a problem's inputs look like. Make one with [`str::parse`].
#[derive(Clone, Debug)]
pub struct Description {
    pub(crate) text: String,
    pub(crate) steps: Vec<Step>,
    /// In the order in which an input gives them their values.
    pub(crate) variables: Vec<Variable>,
    pub(crate) sums: Vec<Sum>,
}

#[derive(Clone, Debug)]
pub(crate) struct Step {
    pub place: Place,
    pub item: Item,
}

#[derive(Clone, Debug)]
pub(crate) enum Item {
    Number(Number),
    /// One token that is always the same.
    Text(String),
    Table(Table),
    Word(Word),
    Grid(Grid),
    Graph(Graph),
    Repeat(Repeat),
    Either(Either),
    Require(Expr),
    EndOfLine,
}

#[derive(Clone, Debug)]
pub(crate) struct Either {
    pub branches: Vec<Vec<Step>>,
    /// The branches that some round must take. Each has a variable, which is set when one does.
    pub required: Vec<(usize, Slot)>,
}

/// Both ends are included.
#[derive(Clone, Debug)]
pub(crate) struct Bounds {
    pub low: Expr,
    pub high: Expr,
}

/// A real number is held as an integer, times ten to the power of `decimals`.
#[derive(Clone, Debug)]
pub(crate) struct Number {
    pub slot: Slot,
    pub bounds: Bounds,
    pub decimals: u32,
    pub is_prime: bool,
    pub order: Order,
}

impl Number {
    pub fn is_fixed(&self) -> bool {
        self.bounds.low == self.bounds.high
    }
}

/// What holds among a list's elements, or over a repeat's rounds.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) struct Order {
    pub is_distinct: bool,
    pub is_sorted: bool,
}

impl Order {
    pub fn is_free(self) -> bool {
        self == Self::default()
    }
}

/// Numbers from one range, on one line or on `rows` lines. Any other list is a [`Repeat`].
///
/// The element's variable holds the sum of them all.
#[derive(Clone, Debug)]
pub(crate) struct Table {
    pub element: Number,
    pub rows: Option<Expr>,
    pub cols: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Word {
    pub alphabet: Vec<u8>,
    pub length: Number,
    pub order: Order,
}

#[derive(Clone, Debug)]
pub(crate) struct Grid {
    pub slot: Slot,
    pub alphabet: Vec<u8>,
    /// The characters that stand exactly once. None is in the alphabet.
    pub marks: Vec<u8>,
    pub rows: Expr,
    pub cols: Expr,
}

/// A tree is a connected, acyclic graph.
#[derive(Clone, Debug)]
pub(crate) struct Graph {
    pub slot: Slot,
    pub vertices: Bounds,
    pub edges: Expr,
    pub weights: Vec<Number>,
    pub rules: GraphRules,
}

#[derive(Clone, Copy, Debug, Default)]
pub(crate) struct GraphRules {
    pub is_connected: bool,
    pub is_directed: bool,
    pub is_acyclic: bool,
    pub is_multi: bool,
    /// An edge's smaller end comes first.
    pub is_sorted: bool,
    /// It is written as one line of parents.
    pub is_parent_list: bool,
}

impl GraphRules {
    pub fn is_forest(self) -> bool {
        self.is_acyclic && !self.is_directed
    }

    /// The most edges that so many vertices can have.
    pub fn capacity(self, vertices: i128) -> i128 {
        let pairs = vertices.saturating_mul(vertices.saturating_sub(1)) / 2;
        match self {
            _ if vertices <= 0 => 0,
            _ if self.is_forest() => vertices - 1,
            Self { is_multi: true, is_acyclic, .. } if vertices > 1 || !is_acyclic => i128::MAX,
            Self { is_directed: true, is_acyclic: false, .. } => 2 * pairs,
            _ => pairs,
        }
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Repeat {
    pub count: Expr,
    pub body: Vec<Step>,
    /// The first is the counter `i`.
    pub slots: Range<Slot>,
    /// The numbers and words that are distinct or sorted over these rounds.
    pub ordered: Vec<Slot>,
    /// Those of them that stand for a required branch.
    pub required: Vec<Slot>,
    /// The variable of a list of numbers, which gets each round's number as an element.
    pub list: Option<Slot>,
    pub has_distinct_rounds: bool,
    /// Whether it was written in square brackets.
    pub is_list: bool,
    /// Whether its rounds are tests: it was written as `tests`, or its count is named `t`.
    pub is_tests: bool,
}

#[derive(Clone, Debug, Default)]
pub(crate) struct Variable {
    pub name: Option<String>,
    pub role: Role,
    /// Whether its value matters to anything after it.
    pub is_mentioned: bool,
    pub is_indexed: bool,
    /// Whether a `require` mentions the sum of its elements.
    pub is_summed: bool,
    /// The values that some `count` looks for in it.
    pub counted: Vec<Expr>,
    /// What it adds to sums, as the last variable of their terms.
    pub terms: Vec<Term>,
    /// The sums that start afresh with it, as the last variable of their bounds.
    pub restarts: Vec<usize>,
}

/// Which part of a [`Shape`](crate::Shape) decides a number.
#[derive(Clone, Copy, Debug, Default, PartialEq, Eq)]
pub(crate) enum Role {
    /// No shape does.
    #[default]
    None,
    Size,
    /// A size that counts rounds which share a sum.
    RoundCount,
    /// The same, where it is the number of tests.
    TestCount,
    Single,
    InList,
    InRound,
    RangeStart,
    RangeEnd,
}

impl Role {
    pub fn is_size(self) -> bool {
        matches!(self, Self::Size | Self::RoundCount | Self::TestCount)
    }
}

#[derive(Clone, Debug)]
pub(crate) struct Sum {
    pub place: Place,
    pub bound: Expr,
}

#[derive(Clone, Debug)]
pub(crate) struct Term {
    /// An index into [`Description::sums`].
    pub sum: usize,
    pub amount: Expr,
}

impl Description {
    pub fn text(&self) -> &str {
        &self.text
    }

    /// The conditions that it leaves out, by its own account. Its inputs may break them.
    pub fn unread(&self) -> Vec<&str> {
        self.text
            .lines()
            .filter_map(|line| Some(line.trim().strip_prefix(UNREAD)?.trim()))
            .collect()
    }

    pub(crate) fn error(&self, place: Place, cause: impl Into<String>) -> Error {
        Error::new(&self.text, place, cause)
    }

    /// Every step, with those within blocks.
    pub(crate) fn all_steps(&self) -> Vec<&Step> {
        fn collect<'a>(steps: &'a [Step], all: &mut Vec<&'a Step>) {
            for step in steps {
                all.push(step);
                match &step.item {
                    Item::Repeat(repeat) => collect(&repeat.body, all),
                    Item::Either(either) => either.branches.iter().for_each(|it| collect(it, all)),
                    _ => {}
                }
            }
        }
        let mut all = Vec::new();
        collect(&self.steps, &mut all);
        all
    }

    /// The repeat over the tests, if an input is a count and that many rounds.
    pub(crate) fn tests(&self) -> Option<&Repeat> {
        let mut items = self.steps.iter().map(|step| &step.item);
        let mut next = || items.find(|item| !matches!(item, Item::EndOfLine | Item::Require(_)));
        match (next()?, next()?, next()) {
            (Item::Number(count), Item::Repeat(repeat), None) if !repeat.is_list => {
                (repeat.count == Expr::Variable(count.slot)).then_some(repeat)
            }
            _ => None,
        }
    }

    /// The sums that a repeat's rounds add to together.
    pub(crate) fn sums_shared_by(&self, repeat: &Repeat) -> Vec<usize> {
        let inside = &self.variables[repeat.slots.clone()];
        let is_shared = |&sum: &usize| {
            inside.iter().any(|variable| variable.terms.iter().any(|term| term.sum == sum))
                && !inside.iter().any(|variable| variable.restarts.contains(&sum))
        };
        (0..self.sums.len()).filter(is_shared).collect()
    }

    /// How much each sum may add up to. A bound with a name in it is set when that name is.
    pub(crate) fn allowances(&self) -> Vec<i128> {
        let allowance = |sum: &Sum| if let Expr::Constant(bound) = sum.bound { bound } else { 0 };
        self.sums.iter().map(allowance).collect()
    }
}
