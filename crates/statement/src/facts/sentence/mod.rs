//! Reads one sentence.

mod meanings;
mod subjects;

use std::ops::Range;

use regex_lite::Captures;

use super::{Claim, Fact, Facts, GraphRule, Kind, Property, alphabet, chains, japanese, phrases};
use crate::formula::{Comparison, Variable, has_relation};
use crate::layout::{FieldId, Layout};
use crate::plain::{Section, Statement};

const ORDINALS: [&str; 6] = ["first", "second", "third", "fourth", "fifth", "sixth"];

/// How much of a sentence has to be understood.
#[derive(Clone, Copy, PartialEq, Eq)]
enum Tone {
    /// A constraint or a guarantee: all of it.
    Rule,
    /// The rest of the section on input: whatever sounds like a condition.
    Explanation,
    /// The story, which gives only hints: nothing.
    Story,
}

pub fn read(statement: &Statement, layout: &Layout, index: usize, facts: &mut Facts) {
    let sentence = &statement.sentences[index];
    let is_about_input = regex!(
        r"(?i)\b(given|there (is|are)|has|have|gifted|consider|consists?|possible to)\b|与えられ|あります"
    )
    .is_match(&sentence.text);
    let tone = match sentence.section {
        _ if is_guarantee(&sentence.text) => Tone::Rule,
        Section::Constraints => Tone::Rule,
        Section::Input if !regex!("[ぁ-ん]").is_match(&sentence.text) => Tone::Explanation,
        Section::Story if is_about_input => Tone::Story,
        _ => return,
    };
    let text = japanese::in_english(&sentence.text);
    let scope = (sentence.section == Section::Input).then_some(index);
    let mut reader = Reader {
        layout,
        index,
        scope,
        tone,
        rest: text.clone(),
        text,
        claims: Vec::new(),
        is_unread: false,
    };
    let kind = reader.kind();
    reader.phrases(kind.is_some());
    let from_phrases = reader.claims.len();
    reader.alphabet();
    reader.formulas();
    let is_unread = reader.is_unread || reader.has_remainder();
    // The constraints repeat what the story guarantees, where there are any.
    let is_repeated = sentence.section == Section::Story
        && reader.claims.iter().any(|it| matches!(it, Claim::Compare(_)))
        && !is_unread;
    if is_unread && tone != Tone::Story {
        facts.unread.push(index);
    }
    for (at, claim) in reader.claims.into_iter().enumerate() {
        let is_bound = matches!(
            &claim,
            Claim::Compare(Comparison { relation: '≤' | '<', .. })
                | Claim::Of(_, Property::Alphabet(_) | Property::OneOf(_) | Property::Text)
        );
        // Half of a rule may mean its opposite.
        if is_unread
            && tone == Tone::Rule
            && (!is_bound || at < from_phrases && matches!(claim, Claim::Compare(_)))
        {
            continue;
        }
        let is_gloss = tone == Tone::Explanation
            && matches!(
                claim,
                Claim::Graph(GraphRule::Tree | GraphRule::Directed | GraphRule::Undirected)
            );
        let is_hint =
            tone == Tone::Story || is_unread && tone == Tone::Rule || is_gloss || is_repeated;
        facts.list.push(Fact { claim, sentence: index, kind: kind.clone(), is_hint });
    }
}

fn is_guarantee(text: &str) -> bool {
    regex!(r"(?i)guarantee|(can|may) assume|is assumed|additional constraint|保証").is_match(text)
}

struct Reader<'a> {
    layout: &'a Layout,
    index: usize,
    scope: Option<usize>,
    tone: Tone,
    text: String,
    /// The text, with spaces in place of what has been understood.
    rest: String,
    claims: Vec<Claim>,
    is_unread: bool,
}

impl Reader<'_> {
    fn take(&mut self, place: Range<usize>) {
        self.rest.replace_range(place.clone(), &" ".repeat(place.len()));
    }

    /// The kind of query that the sentence is about.
    fn kind(&mut self) -> Option<Kind> {
        let text = self.text.clone();
        let named = regex!(
            r"(?i)\b(first|second|third|fourth|fifth|sixth)[ -](?:kind|type|format|form)|\b(?:type|kind|query)[ -]\$?(\d)\$?"
        );
        if let [found] = &named.captures_iter(&text).collect::<Vec<_>>()[..] {
            self.take(found.get(0)?.range());
            let ordinal = found.get(1).and_then(|word| {
                ORDINALS.iter().position(|it| it.eq_ignore_ascii_case(word.as_str()))
            });
            return Some(Kind::Number(
                ordinal.map(|it| it + 1).or_else(|| found.get(2)?.as_str().parse().ok())?,
            ));
        }
        let condition = regex!(
            r"(?i)(?:\b(?:if|when|such that) \$([A-Za-z]+)_\{i\}=(\d)\$(?:,? then)?|^\$([A-Za-z]+)_\{i\}=(\d)\$ for)"
        );
        if self.tone != Tone::Rule {
            return None;
        }
        let found = condition.captures(&text)?;
        let parts: Vec<_> = found.iter().skip(1).flatten().map(|it| it.as_str()).collect();
        let id = *self
            .layout
            .find(&Variable { name: parts[0].to_owned(), index: "i".to_owned() }, self.scope)
            .first()?;
        self.take(found.get(0)?.range());
        Some(Kind::Value(id, parts[1].parse().ok()?))
    }

    fn alphabet(&mut self) {
        let (layout, is_rule) = (self.layout, self.tone == Tone::Rule);
        let is_variable = |token: &str| !is_rule && layout.knows(&Variable::named(token));
        let mut from = 0;
        while let Some(found) = alphabet::find(&self.rest[from..], &self.text, &is_variable) {
            let place = from + found.place.start..from + found.place.end;
            let may_be_text =
                |id: FieldId| layout.fields[id].is_text || is_rule && !layout.is_size(id);
            let is_listed = found.classes.is_empty() && !self.text.contains("consist");
            let named = self
                .named_before(place.end, &|id| may_be_text(id) || is_listed && !layout.is_size(id));
            let named = if self.tone == Tone::Story {
                Vec::new()
            } else {
                self.named_before(place.start + 1, &may_be_text).into_iter().chain(named).collect()
            };
            let texts = || (0..layout.fields.len()).filter(|&id| layout.fields[id].is_text);
            let own: Vec<_> =
                texts().filter(|&id| layout.fields[id].sentence == self.index).collect();
            let mut ids = [own, named, texts().collect()]
                .into_iter()
                .find(|ids| !ids.is_empty())
                .unwrap_or_default();
            ids.dedup();
            for &id in &ids {
                let is_word = layout.fields[id].is_text || !is_listed;
                let property = match found.written() {
                    Some(alphabet) if is_word => Property::Alphabet(alphabet),
                    _ => Property::OneOf(found.tokens.clone()),
                };
                self.claims.push(Claim::Of(id, property));
            }
            from = place.end;
            if !ids.is_empty() {
                self.take(place);
            }
        }
    }

    fn formulas(&mut self) {
        if self.tone == Tone::Story {
            return;
        }
        let rest = self.rest.clone();
        let is_conditional = |at: usize| {
            regex!(r"(?i)\b(if|when|whether|means|otherwise|such that|denot\w+|indicat\w+)\b[^(]*$|\b(assign|set|perform) $")
                .is_match(&self.text[..at])
        };
        let mut found = Vec::new();
        for formula in regex!(r"(?i)(?:\b(?:if|when|such that) )?\$([^$]+)\$").captures_iter(&rest)
        {
            let place = match formula.get(0) {
                Some(whole) if has_relation(&formula[1]) => whole.range(),
                _ => continue,
            };
            let claims = chains::claims(&formula[1], self.layout, self.scope);
            let is_definition = regex!(r"integers? $").is_match(&rest[..place.start]);
            let is_condition = !formula[0].starts_with('$') && !is_definition
                || self.tone == Tone::Explanation && is_conditional(place.start);
            match claims {
                Some(claims) if claims.is_empty() || !is_condition => found.push((place, claims)),
                _ if is_condition && self.tone == Tone::Explanation => {}
                _ => self.is_unread = true,
            }
        }
        for (place, claims) in found {
            self.claims.extend(claims);
            self.take(place);
        }
    }

    fn has_remainder(&self) -> bool {
        match self.tone {
            Tone::Rule => {
                let is_value = |formula: &str| !regex!(r"^[(|]?[A-Za-z]").is_match(formula);
                let words = regex!(r"\$[^$]+\$").replace_all(&self.rest, |it: &Captures| {
                    if is_value(&it[0][1..]) { " ? " } else { " " }
                });
                let mut words = words.split([' ', ',', '.', ':', ';', '(', ')', '—']);
                words.any(|word| !word.is_empty() && !phrases::is_filler(word))
            }
            Tone::Explanation => {
                let gives_length = regex!(
                    r"(contains?|of) exactly \$[^$]+\$ (\w+ ){0,2}(integers|numbers|characters|letters|lines)"
                );
                let count = gives_length.find_iter(&self.text).count();
                phrases::may_restrict(
                    &self.rest.replacen("exactly", "", count),
                    self.layout.fields.iter().any(|it| it.sentence == self.index),
                )
            }
            Tone::Story => false,
        }
    }
}
