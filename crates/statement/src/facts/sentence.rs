//! Reads one sentence.

use std::ops::Range;

use regex_lite::Captures;

use super::phrases::{self, Meaning};
use super::{Claim, Fact, Facts, GraphRule, Kind, Property, alphabet, chains, japanese};
use crate::formula::{Comparison, Expr, Function, Variable, has_relation};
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
        if let Some(found) = named.captures(&text).filter(|_| named.find_iter(&text).count() == 1) {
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
        let found = condition.captures(&text).filter(|_| self.tone == Tone::Rule)?;
        let parts: Vec<_> = found.iter().skip(1).flatten().map(|it| it.as_str()).collect();
        let id = *self
            .layout
            .find(&Variable { name: parts[0].to_owned(), index: "i".to_owned() }, self.scope)
            .first()?;
        self.take(found.get(0)?.range());
        Some(Kind::Value(id, parts[1].parse().ok()?))
    }

    fn phrases(&mut self, has_kind: bool) {
        for (phrase, meaning) in phrases::phrases() {
            while let Some(found) = phrase.captures(&self.rest.clone()) {
                let Some(place) = found.get(0).map(|it| it.range()).filter(|it| !it.is_empty())
                else {
                    break;
                };
                let is_of_story =
                    matches!(meaning, Meaning::Permutation | Meaning::Distinct | Meaning::Graph(_));
                if self.tone != Tone::Story || is_of_story {
                    self.is_unread |=
                        self.phrase(*meaning, &found, place.start, has_kind).is_none();
                }
                self.take(place);
            }
        }
    }

    /// `None` if it cannot be told what it is said of.
    fn phrase(
        &mut self,
        meaning: Meaning,
        found: &Captures,
        at: usize,
        has_kind: bool,
    ) -> Option<()> {
        let layout = self.layout;
        let value = |group: usize| layout.expression(found.get(group)?.as_str().trim_matches('$'));
        let (fields, is_rule) = (&layout.fields, self.tone == Tone::Rule);
        let many = || {
            self.subjects(at, &|id| {
                fields[id].is_many() && !layout.is_size(id) || is_rule && !layout.is_size(id)
            })
        };
        let texts = || self.subjects(at, &|id| fields[id].is_text);
        let numbers = || self.subjects(at, &|id| !fields[id].is_text);
        let variable = |id: FieldId| Expr::Variable(fields[id].variable.clone());
        let compare = |left, relation, right| Claim::Compare(Comparison { left, relation, right });
        let each = |ids: Vec<FieldId>, claim: &dyn Fn(FieldId) -> Vec<Claim>| {
            (!ids.is_empty()).then(|| ids.into_iter().flat_map(claim).collect())
        };
        let all = |ids, properties: &[Property]| {
            each(ids, &|id| properties.iter().map(|it| Claim::Of(id, it.clone())).collect())
        };

        let (before, after) = (&self.text[..at], &self.text[at + found[0].len()..]);
        let is_of_length = before.contains("length")
            || regex!(r"^ (\w+ ){0,3}(letters|characters|digits)").is_match(after);
        let is_of_values = regex!(r"\b(integers?|numbers)( \$[^$]+\$)?,? $").is_match(before)
            && !before.contains('—');
        // In an explanation, "at most k moves" bounds no variable.
        let bounded = || match self.tone {
            Tone::Rule => self.subjects(at, &|_| true),
            _ if is_of_values => self.subjects(at, &|id| fields[id].sentence == self.index),
            _ => texts(),
        };
        let is_idle = !is_rule
            && !is_of_length
            && !is_of_values
            && matches!(meaning, Meaning::Between | Meaning::AtMost | Meaning::AtLeast);
        let claims: Vec<Claim> = match meaning {
            Meaning::Unread => return None,
            Meaning::Permission if found[0].contains("can") && is_guarantee(&self.text) => {
                return None;
            }
            _ if is_idle => return (!regex!(r"\d\d").is_match(&found[0])).then_some(()),
            Meaning::Nothing | Meaning::Permission | Meaning::Positive => Vec::new(),
            Meaning::Sum(relation) => {
                let bound = value(2)?;
                let sum =
                    |term| compare(Expr::Call(Function::Sum, vec![term]), relation, bound.clone());
                self.terms(&found[1])?.into_iter().map(sum).collect()
            }
            Meaning::Between => {
                let (low, high) = (value(1)?, value(2)?);
                each(bounded(), &|id| {
                    vec![
                        compare(low.clone(), '≤', variable(id)),
                        compare(variable(id), '≤', high.clone()),
                    ]
                })?
            }
            Meaning::AtMost => value(1).and_then(|high| {
                each(bounded(), &|id| vec![compare(variable(id), '≤', high.clone())])
            })?,
            Meaning::AtLeast => value(1).and_then(|low| {
                each(bounded(), &|id| vec![compare(low.clone(), '≤', variable(id))])
            })?,
            Meaning::Length => {
                let length = value(1)?;
                let is_said = |&id: &FieldId| {
                    fields[id].length.is_none()
                        && variable(id) != length
                        && (is_rule || fields[id].sentence == self.index)
                };
                let is_length = length.variables().iter().all(|it| {
                    layout.find(it, self.scope).iter().any(|&id| !fields[id].is_text || is_rule)
                });
                let ids = texts().into_iter().filter(is_said).filter(|_| is_length);
                ids.map(|id| compare(variable(id), '=', length.clone())).collect()
            }
            Meaning::Remainder(remainder) => {
                let divisor = if found.len() > 1 { value(1)? } else { Expr::Number(2) };
                let is_of_variable = regex!(r"\$ (is |are )?(an? )?$|(an?|single|one|two|\$) $")
                    .is_match(&self.text[..at]);
                let claim = |id| {
                    vec![compare(
                        Expr::Binary('%', Box::new([variable(id), divisor.clone()])),
                        '=',
                        Expr::Number(remainder),
                    )]
                };
                let is_of_sum =
                    regex!(r"(sum|number|length|count|size) of[^(—]*$").is_match(&self.text[..at]);
                let next = self
                    .names_in(&self.text[at..])
                    .into_iter()
                    .next()
                    .filter(|_| !found[0].starts_with(['i', 'a', 'm', 'd']));
                each(next.unwrap_or_else(numbers), &claim)
                    .filter(|_| is_of_variable && !is_of_sum)?
            }
            Meaning::Text | Meaning::OneOf if !is_rule => Vec::new(),
            Meaning::OneOf => {
                let words = found[1].split([' ', ',']).filter(|it| !["", "or", "and"].contains(it));
                all(
                    self.named_before(at, &|id| !layout.is_size(id)),
                    &[Property::OneOf(words.map(str::to_owned).collect())],
                )?
            }
            Meaning::Parent => {
                let is_own = |&id: &FieldId| {
                    fields[id].sentence == self.index && fields[id].is_many() && !fields[id].is_text
                };
                let own: Vec<_> = (0..fields.len()).filter(is_own).collect();
                all(own, &[Property::Parent]).unwrap_or_default()
            }
            Meaning::Text => {
                all(self.named_before(at, &|id| !layout.is_size(id)), &[Property::Text])
                    .unwrap_or_default()
            }
            Meaning::Distinct if self.tone == Tone::Story => {
                let ids = (0..fields.len())
                    .filter(|&id| fields[id].length.is_some() && !fields[id].is_text);
                all(ids.filter(|_| self.text.contains("given")).collect(), &[Property::Distinct])?
            }
            Meaning::Distinct => self.distinct(many())?,
            Meaning::Ascending => all(many(), &[Property::Sorted])?,
            Meaning::Increasing => all(many(), &[Property::Sorted, Property::Distinct])?,
            Meaning::Permutation => {
                let lists = (0..fields.len())
                    .filter(|&id| fields[id].length.is_some() && !fields[id].is_text);
                let named = self.subjects(at, &|id| fields[id].is_many());
                let is_gloss = self.text[..at].contains('—')
                    && fields.iter().all(|it| it.sentence != self.index || !it.is_many());
                match self.tone {
                    Tone::Story => all(lists.collect(), &[Property::Permutation])?,
                    _ if is_gloss => Vec::new(),
                    _ => all(named, &[Property::Permutation])?,
                }
            }
            Meaning::Prime => all(numbers(), &[Property::Prime])?,
            Meaning::NoLeadingZero => all(texts(), &[Property::NoLeadingZero]).unwrap_or_default(),
            Meaning::AtLeastOne if has_kind => {
                self.rest = regex!(r"(?i)there|will")
                    .replace_all(&self.rest, |it: &Captures| " ".repeat(it[0].len()))
                    .into_owned();
                vec![Claim::Occurs]
            }
            Meaning::Once | Meaning::AtLeastOne => return self.occurrences(meaning),
            Meaning::Graph(rule) => vec![Claim::Graph(rule)],
        };
        self.claims.extend(claims);
        Some(())
    }

    /// What a sum adds up: the formulas in `words`, or else the lengths of the input's words.
    fn terms(&self, words: &str) -> Option<Vec<Expr>> {
        let with_squares = Layout { has_squares: true, ..self.layout.clone() };
        let formulas = regex!(r"\$([^$]+)\$")
            .captures_iter(words)
            .map(|it| regex!(r"_\{1\}\|?[,+].*….*").replace(&it[1], "_{i}").into_owned());
        let terms: Vec<_> =
            formulas.map(|it| with_squares.expression(&it)).collect::<Option<_>>()?;
        let is_test_count = |term: &Expr| {
            term.variable().is_some_and(|it| {
                self.layout.tests.is_some_and(|tests| self.layout.find(it, None) == [tests])
            })
        };
        let terms: Vec<_> = terms.into_iter().filter(|it| !is_test_count(it)).collect();
        if regex!(r"(?i)product|square|maximum|minimum|differen|answer|absolute").is_match(words) {
            return None;
        }
        if !terms.is_empty() {
            return Some(terms);
        }
        let texts: Vec<_> = self.layout.fields.iter().filter(|it| it.is_text).collect();
        let in_rows = texts
            .iter()
            .rfind(|it| it.is_in_rows)
            .or(texts.first())
            .filter(|_| words.contains("length") || words.contains("character"))?;
        Some(vec![in_rows.length.clone().unwrap_or(Expr::Variable(in_rows.variable.clone()))])
    }

    fn distinct(&self, ids: Vec<FieldId>) -> Option<Vec<Claim>> {
        let fields = &self.layout.fields;
        let is_of_pairs = regex!(r"\$\(|pairs|points|segments|edges|cells|positions|coordinates")
            .is_match(&self.text);
        let is_of_values = regex!(
            r"(distinct|different) (\w+ )?(integers|numbers|vertices|indices)|are different"
        )
        .is_match(&self.text);
        match &ids[..] {
            [] => None,
            &[a, b]
                if is_of_values && !is_of_pairs && fields[a].length.is_none()
                    || !fields[a].is_many() =>
            {
                let [left, right] = [a, b].map(|id| Expr::Variable(fields[id].variable.clone()));
                Some(vec![Claim::Compare(Comparison { left, relation: '≠', right })])
            }
            [_, _, ..] if ids.iter().all(|&id| fields[id].length.is_none()) => {
                is_of_pairs.then(|| vec![Claim::DistinctRows(ids)])
            }
            _ => Some(ids.into_iter().map(|id| Claim::Of(id, Property::Distinct)).collect()),
        }
    }

    /// "S and G each occur exactly once", or "s contains at least one 1".
    fn occurrences(&mut self, meaning: Meaning) -> Option<()> {
        let text = self.text.clone();
        let id = *self.subjects(text.len(), &|id| self.layout.fields[id].is_text).first()?;
        let mut characters = Vec::new();
        for found in regex!(r#"(?:^| )["'`$]*([!-~])["'`$]*[.,]?(?: |$)"#)
            .captures_iter(&text.replace(' ', "  "))
        {
            let is_name = self.layout.find(&Variable::named(&found[1]), self.scope) == [id]
                && self.layout.fields[id].variable.index.is_empty();
            characters.extend(found[1].chars().filter(|&it| !is_name && it != 'a'));
        }
        let property = match (meaning, &characters[..]) {
            (Meaning::Once, [_, ..]) => Property::Marks(alphabet::written(&characters)),
            (Meaning::AtLeastOne, &[character]) => Property::Contains(character),
            _ => return None,
        };
        let said = regex!(r#"(?i)there|\B["'`$]+.["'`$]+\B|(^| )[!-~][.,]?( |$)|grid|map|cell"#);
        self.rest =
            said.replace_all(&self.rest, |it: &Captures| " ".repeat(it[0].len())).into_owned();
        self.claims.push(Claim::Of(id, property));
        Some(())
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
                let property = found
                    .written()
                    .filter(|_| is_word)
                    .map_or(Property::OneOf(found.tokens.clone()), Property::Alphabet);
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
            regex!(r"(?i)\b(if|when|whether|means|otherwise|such that|denot\w+|indicat\w+)\b[^(]*$")
                .is_match(&self.text[..at])
        };
        let mut found = Vec::new();
        for formula in regex!(r"(?i)(?:\b(?:if|when|such that) )?\$([^$]+)\$").captures_iter(&rest)
        {
            let Some(place) =
                formula.get(0).map(|it| it.range()).filter(|_| has_relation(&formula[1]))
            else {
                continue;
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
            Tone::Explanation => phrases::may_restrict(
                &self.rest,
                self.layout.fields.iter().any(|it| it.sentence == self.index),
            ),
            Tone::Story => false,
        }
    }

    /// What a phrase at this place is said of: the names before it, or else those after it, or else
    /// the variables that were brought in last.
    fn subjects(&self, at: usize, suits: &dyn Fn(FieldId) -> bool) -> Vec<FieldId> {
        let suitable = |ids: Vec<FieldId>| {
            Some(ids.into_iter().filter(|&id| suits(id)).collect::<Vec<_>>())
                .filter(|it| !it.is_empty())
        };
        let fields = &self.layout.fields;
        let latest = (0..fields.len())
            .filter(|&id| suits(id) && (self.scope.is_none() || fields[id].sentence <= self.index));
        let sentence = latest.clone().map(|id| fields[id].sentence).max();
        let named = suitable(self.named_before(at, suits))
            .or_else(|| self.names_in(&self.text[at..]).into_iter().find_map(suitable));
        named
            .unwrap_or_else(|| latest.filter(|&id| Some(fields[id].sentence) == sentence).collect())
    }

    fn named_before(&self, at: usize, suits: &dyn Fn(FieldId) -> bool) -> Vec<FieldId> {
        let groups =
            self.names_in(&self.text[..self.text.floor_char_boundary(at)]).into_iter().rev();
        groups
            .map(|ids| ids.into_iter().filter(|&id| suits(id)).collect::<Vec<_>>())
            .find(|ids| !ids.is_empty())
            .unwrap_or_default()
    }

    /// Each group of names, such as "$a$, $b$ and $c$". A length is none.
    fn names_in(&self, text: &str) -> Vec<Vec<FieldId>> {
        let groups = regex!(r"(length (?:of |is )?)?\$[^$]+\$(?:,? (?:and )?\$[^$]+\$)*")
            .captures_iter(text);
        let group = |found: Captures| {
            let is_length = found.get(1).is_some_and(|it| {
                !it.as_str().contains("of")
                    || !text.trim_start().to_lowercase().starts_with("the length")
            });
            let formulas =
                found[0].split('$').skip(1).step_by(2).filter(|it| !has_relation(it) && !is_length);
            let names =
                formulas.flat_map(|it| regex!(r"([A-Za-z]+)(?:_\{([^}]*)\})?").captures_iter(it));
            let variable = |it: Captures| Variable {
                name: it[1].to_owned(),
                index: it.get(2).map_or("", |_| "i").to_owned(),
            };
            let mut ids: Vec<_> =
                names.flat_map(|it| self.layout.find(&variable(it), self.scope)).collect();
            ids.sort_unstable();
            ids.dedup();
            ids
        };
        groups.map(group).filter(|ids| !ids.is_empty()).collect()
    }
}
