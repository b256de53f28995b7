//! What each phrase of the table claims, in the sentence where it stands.

use regex_lite::Captures;

use super::{Reader, Tone, is_guarantee};
use crate::facts::phrases::{self, Meaning};
use crate::facts::{Claim, Property, alphabet};
use crate::formula::{Comparison, Expr, Function, Variable};
use crate::layout::{FieldId, Layout};

impl Reader<'_> {
    pub(super) fn phrases(&mut self, has_kind: bool) {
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
        let lists =
            (0..fields.len()).filter(|&id| fields[id].length.is_some() && !fields[id].is_text);
        let variable = |id: FieldId| fields[id].expr();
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
            Meaning::SameSum => {
                let Claim::Compare(earlier) = self.claims.last()? else { return None };
                let left = Expr::Call(Function::Sum, vec![value(1)?]);
                vec![compare(left, earlier.relation, earlier.right.clone())]
            }
            Meaning::EitherNumber => {
                all(numbers(), &[Property::OneOf(vec![found[1].to_owned(), found[2].to_owned()])])?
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
                if !is_length {
                    return Some(());
                }
                let ids = texts().into_iter().filter(is_said);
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
                    regex!(r"((sum|number|length|count|size) of|(sum|total) is)[^(—]*$")
                        .is_match(&self.text[..at]);
                if !is_of_variable || is_of_sum {
                    return None;
                }
                // "An even integer n" stands before its name, and "n is even" after it.
                let follows_name = regex!("^(is|are|multiple|divisible)").is_match(&found[0]);
                match self.names_in(&self.text[at..]).into_iter().next() {
                    Some(next) if !follows_name => each(next, &claim)?,
                    _ => each(numbers(), &claim)?,
                }
            }
            // "The characters from 1 to n" are places in a word.
            Meaning::CharacterRange
                if regex!(r"^[01]\$? \w+ \$[a-z]")
                    .is_match(&self.text[found.get(1)?.start()..]) =>
            {
                Vec::new()
            }
            Meaning::CharacterRange => {
                all(texts(), &[Property::Alphabet(format!("{}-{}", &found[1], &found[2]))])?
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
                if !self.text.contains("given") {
                    return None;
                }
                all(lists.collect(), &[Property::Distinct])?
            }
            Meaning::Distinct => self.distinct(many())?,
            Meaning::NonIncreasing => each(many(), &|id| {
                let at = |index: &str| {
                    Expr::Variable(Variable { name: fields[id].name(), index: index.to_owned() })
                };
                vec![compare(at("i+1"), '≤', at("i"))]
            })?,
            Meaning::SameLength => {
                let last = *texts().last()?;
                let other = (0..last).rfind(|&id| fields[id].is_text)?;
                let length = fields[other].length.clone().unwrap_or(variable(other));
                vec![compare(variable(last), '=', length)]
            }
            Meaning::Ascending => all(many(), &[Property::Sorted])?,
            Meaning::Increasing => all(many(), &[Property::Sorted, Property::Distinct])?,
            Meaning::Permutation => {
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
        if !words.contains("length") && !words.contains("character") {
            return None;
        }
        let texts: Vec<_> = self.layout.fields.iter().filter(|it| it.is_text).collect();
        let in_rows = texts.iter().rfind(|it| it.is_in_rows).or(texts.first())?;
        Some(vec![in_rows.length.clone().unwrap_or(in_rows.expr())])
    }

    fn distinct(&self, ids: Vec<FieldId>) -> Option<Vec<Claim>> {
        let fields = &self.layout.fields;
        let is_of_pairs = regex!(r"\$\(|pairs|points|segments|edges|cells|positions|coordinates|(?i:no|each) (point|segment|cell) ")
            .is_match(&self.text);
        let is_of_values = regex!(
            r"(distinct|different) (\w+ )?(integers|numbers|vertices|indices)|are different"
        )
        .is_match(&self.text);
        match &ids[..] {
            [] => None,
            &[id]
                if fields[id].is_in_rows
                    && fields[id].length.is_some()
                    && self.text.contains("_{i,1}") =>
            {
                Some(vec![Claim::Of(id, Property::DistinctInRow)])
            }
            &[a, b]
                if is_of_values && !is_of_pairs && fields[a].length.is_none()
                    || !fields[a].is_many() =>
            {
                let [left, right] = [a, b].map(|id| fields[id].expr());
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
}
