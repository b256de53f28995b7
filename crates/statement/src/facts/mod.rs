//! The third stage: what the sentences say of the layout's variables.
//!
//! What is understood is taken out of a sentence. If the rest may still hold a condition, the
//! sentence is *unread*, and goes into the description as it is.

mod alphabet;
mod chains;
mod japanese;
mod phrases;
mod sentence;

use regex_lite::Regex;

pub use self::alphabet::written as written_alphabet;
use crate::formula::{Comparison, Expr};
use crate::layout::{Field, FieldId, Layout};
use crate::plain::{Section, Statement};

#[derive(Clone, Debug)]
pub struct Fact {
    pub claim: Claim,
    /// Its index in the statement.
    pub sentence: usize,
    /// The kind of query that it holds for, if not for all.
    pub kind: Option<Kind>,
    /// A guess, which is dropped in silence if it does not suit the samples.
    pub is_hint: bool,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Kind {
    /// From 1, in the order in which the statement shows them.
    Number(usize),
    /// Where a variable has this value, as in "if Tᵢ = 2".
    Value(FieldId, i128),
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Claim {
    Compare(Comparison),
    Of(FieldId, Property),
    /// No two rows agree in all of these.
    DistinctRows(Vec<FieldId>),
    Graph(GraphRule),
    /// The fact's kind of query occurs.
    Occurs,
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Property {
    Text,
    /// As a description writes it, such as `a-z`.
    Alphabet(String),
    /// It is one of these tokens.
    OneOf(Vec<String>),
    /// Characters that each stand once.
    Marks(String),
    Contains(char),
    NoLeadingZero,
    Distinct,
    DistinctInRow,
    Sorted,
    Permutation,
    /// Each vertex's, in a tree.
    Parent,
    Prime,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum GraphRule {
    Tree,
    Simple,
    Connected,
    Acyclic,
    Directed,
    Undirected,
}

#[derive(Default)]
pub struct Facts {
    pub list: Vec<Fact>,
    /// The indexes of sentences.
    pub unread: Vec<usize>,
}

impl Facts {
    /// Also tells the layout which of its fields are text.
    pub fn of(statement: &Statement, layout: &mut Layout) -> Self {
        let read = |layout: &Layout| {
            let mut facts = Self::default();
            (0..statement.sentences.len())
                .for_each(|index| sentence::read(statement, layout, index, &mut facts));
            facts
        };
        // What `|s|` means depends on that, so it takes a pass of its own.
        for fact in read(layout).list {
            let Claim::Of(id, property) = fact.claim else { continue };
            let is_text = match property {
                Property::Text | Property::Alphabet(_) => true,
                Property::OneOf(tokens) => {
                    tokens.iter().any(|it| it.parse::<i128>().is_err())
                        && tokens.iter().all(|it| it.len() == 1)
                }
                _ => false,
            };
            layout.fields[id].is_text |= is_text && !fact.is_hint;
        }
        let mut facts = read(layout);
        facts.add_quoted_characters(statement, layout);
        facts.add_implied_bounds(statement, layout);
        facts
    }

    /// A statement may leave it to the reader that a string has the length which came before it, or
    /// that the ends of an edge are vertices.
    fn add_implied_bounds(&mut self, statement: &Statement, layout: &Layout) {
        let says = |field: &Field, words: &Regex| {
            statement.sentences.get(field.sentence).is_some_and(|it| words.is_match(&it.text))
        };
        for (id, field) in layout.fields.iter().enumerate().filter(|(_, it)| it.length.is_none()) {
            let is_bounded = self.list.iter().any(|fact| {
                let Claim::Compare(Comparison { left, relation: '≤' | '<' | '=', .. }) =
                    &fact.claim
                else {
                    return false;
                };
                left.variables().iter().any(|it| layout.find(it, None).contains(&id))
                    && (left.variable().is_some() || !field.is_text || field.is_in_rows)
            });
            let mut numbers = layout.fields[..id]
                .iter()
                .enumerate()
                .filter(|&(id, it)| !it.is_text && !it.is_many() && Some(id) != layout.tests)
                .map(|it| it.1);
            let lengths: Vec<_> = numbers
                .clone()
                .filter(|it| says(it, regex!("length|characters|letters")))
                .collect();
            // "n and m — the lengths of s and t" gives each word its own.
            let earlier_words = layout.fields[..id].iter().filter(|it| it.is_text).count();
            let own =
                lengths.get(earlier_words).filter(|it| says(it, regex!("lengths|length.*length")));
            let comparisons = if is_bounded {
                continue;
            } else if field.is_text
                && let Some(length) = own.or(lengths.first())
            {
                vec![(field.expr(), '=', length.expr())]
            } else if field.is_in_rows
                && says(field, regex!("edge|road|node|vert"))
                && id
                    < 2 + layout
                        .fields
                        .iter()
                        .position(|it| it.sentence == field.sentence)
                        .unwrap_or(id)
                && let Some(vertices) = numbers.next()
            {
                vec![(Expr::Number(1), '≤', field.expr()), (field.expr(), '≤', vertices.expr())]
            } else {
                continue;
            };
            let fact = |(left, relation, right)| Fact {
                claim: Claim::Compare(Comparison { left, relation, right }),
                sentence: field.sentence,
                kind: None,
                is_hint: true,
            };
            self.list.extend(comparisons.into_iter().map(fact));
        }
    }

    /// A grid's characters are often brought in one by one, each in quotes.
    fn add_quoted_characters(&mut self, statement: &Statement, layout: &Layout) {
        let quoted = |section| {
            let sentences: Vec<_> = statement.section(section).collect();
            let characters = sentences.iter().flat_map(|(_, text)| alphabet::quoted(text));
            let characters: Vec<_> = characters.collect();
            (characters.len() > 1).then(|| (sentences[0].0, alphabet::written(&characters)))
        };
        let Some((sentence, alphabet)) = quoted(Section::Input).or_else(|| quoted(Section::Story))
        else {
            return;
        };
        for id in (0..layout.fields.len()).filter(|&id| layout.fields[id].is_text) {
            let claim = Claim::Of(id, Property::Alphabet(alphabet.clone()));
            self.list.push(Fact { claim, sentence, kind: None, is_hint: true });
        }
    }
}

/// For the tables of wordings, in which `F` stands for any formula.
fn wording(pattern: &str) -> Regex {
    Regex::new(&pattern.replace('F', r"\$[^$]+\$")).expect("a valid pattern")
}
