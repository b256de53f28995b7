//! Writes one field: a number, a list, a word or a grid.

use super::bounds::Side;
use super::lines::{Visible, Writer};
use crate::facts::{Claim, Property, written_alphabet};
use crate::formula::Expr;
use crate::layout::FieldId;

impl Writer<'_> {
    pub fn field(&mut self, id: FieldId) -> String {
        let field = &self.layout.fields[id];
        let length = field.length.as_ref().map(|it| self.rendered(it, None).unwrap_or(it.clone()));
        let (mut extremes, mut dimensions) = ([None; 2], 0);
        let item = match (self.alphabet(id), length) {
            (None, None) if let Some(words) = self.words(id) => return words,
            (None, None) if let Some(digits) = self.long_number(id) => digits,
            (None, None) => {
                let range = self.range(id);
                extremes = range.extremes;
                format!("{}{}{}", range.text, self.prime(id), self.order(id, field.is_in_rows))
            }
            (None, Some(length)) if let Some(parents) = self.parents(id, &length) => parents,
            (None, Some(length)) => {
                dimensions = 1;
                let (element, is_permutation) = self.element(id, &length);
                let is_distinct =
                    is_permutation | self.take(&Claim::Of(id, Property::DistinctInRow));
                let order = self.order(
                    id,
                    !field.is_in_rows
                        || self.has(&Claim::Of(id, Property::Sorted))
                            && !self.has(&Claim::Of(id, Property::Distinct)),
                );
                format!(
                    "[{element}; {length}]{}{order}",
                    if is_distinct && !order.contains("distinct") { " distinct" } else { "" }
                )
            }
            (Some(alphabet), Some(length)) if self.options.flips_spacing && !self.is_digits(id) => {
                format!("[word(\"{alphabet}\", 1); {length}]")
            }
            (Some(alphabet), Some(length)) => {
                format!("word(\"{alphabet}\", {length}){}", self.order(id, field.is_in_rows))
            }
            (Some(alphabet), None) => {
                let is_string = self.take(&Claim::Of(id, Property::Text))
                    || self.is_called_a_string(id)
                    || self.bound(id, Side::High).is_some()
                    || self.layout.fields.iter().all(|it| !it.is_text);
                let length = is_string.then(|| self.range(id));
                extremes = length.as_ref().map_or(extremes, |it| it.extremes);
                format!(
                    "word(\"{alphabet}\", {}){}",
                    length.map_or("1".to_owned(), |it| it.text),
                    self.order(id, field.is_in_rows)
                )
            }
        };
        self.visible.push(Visible { id, extremes, dimensions });
        self.named(id, item)
    }

    /// Rows that hold one list or one word of a fixed length, as one item.
    pub fn table(&mut self, count: &Expr, ids: &[FieldId]) -> Option<String> {
        let &[id] = ids else { return None };
        let field = &self.layout.fields[id];
        let alphabet = self.alphabet(id);
        let width = match &field.length {
            Some(length) => self.rendered(length, None)?,
            None => self.bound(id, Side::High).filter(|high| {
                alphabet.is_some() && self.bound(id, Side::Low).as_ref() == Some(high)
            })?,
        };
        let is_of_rows = |property: &Property| {
            matches!(property, Property::Sorted | Property::DistinctInRow | Property::Permutation)
                || alphabet.is_some() && *property == Property::Distinct
                || field.length.is_none() && matches!(property, Property::Contains(_))
        };
        let has_rule_of_rows = self.facts().any(|(_, it)| !it.is_hint && matches!(&it.claim, Claim::Of(own, property) if *own == id && is_of_rows(property)));
        let is_spaced = field.length.is_some() && self.options.flips_spacing && !self.is_digits(id);
        if has_rule_of_rows
            || width.variables().iter().any(|it| it.name == "i")
            || alphabet.is_some() && is_spaced
        {
            return None;
        }
        self.take(&Claim::Of(id, Property::Text));
        let item = match &alphabet {
            Some(alphabet) => {
                let marks = self.property(id, |it| {
                    if let Property::Marks(marks) = it { Some(marks.clone()) } else { None }
                });
                let marks = marks.map_or(String::new(), |marks| format!(", \"{marks}\""));
                format!("grid(\"{alphabet}\", {count}, {width}{marks})")
            }
            None => format!(
                "[[{}{}; {width}]; {count}]{}",
                self.range(id).text,
                self.prime(id),
                self.order(id, true)
            ),
        };
        self.visible.push(Visible {
            id,
            extremes: [None; 2],
            dimensions: if alphabet.is_some() { 0 } else { 2 },
        });
        Some(self.named(id, item))
    }

    fn named(&self, id: FieldId, item: String) -> String {
        format!("{}: {item}", self.layout.fields[id].name())
    }

    /// The range of a list's elements, and whether it is a permutation of that.
    fn element(&self, id: FieldId, length: &Expr) -> (String, bool) {
        let permutation = Claim::Of(id, Property::Permutation);
        if self.bound(id, Side::High).is_none() && self.take(&permutation) {
            return (format!("1..={length}"), true);
        }
        let range = self.range(id);
        let [low, high] = range.ends;
        let is_full = low.value().is_some_and(|low| high.plus(1 - low) == *length);
        (format!("{}{}", range.text, self.prime(id)), is_full && self.take(&permutation))
    }

    fn prime(&self, id: FieldId) -> &'static str {
        if self.take(&Claim::Of(id, Property::Prime)) { " prime" } else { "" }
    }

    fn order(&self, id: FieldId, applies: bool) -> String {
        let is_single = self.layout.fields[id].length.is_none() && !self.layout.fields[id].is_text;
        let words = [(Property::Distinct, " distinct"), (Property::Sorted, " sorted")];
        let mut order: String = words
            .into_iter()
            .filter(|it| applies && self.take(&Claim::Of(id, it.0.clone())))
            .map(|it| it.1)
            .collect();
        if applies
            && is_single
            && order.is_empty()
            && self.take(&Claim::Of(id, Property::Permutation))
        {
            order += " distinct";
        }
        order
    }

    /// The first that `pick` takes. A fact goes before a hint.
    fn property<T>(&self, id: FieldId, pick: impl Fn(&Property) -> Option<T>) -> Option<T> {
        let picked = self.facts().filter_map(|(at, fact)| match &fact.claim {
            Claim::Of(own, property) if *own == id => Some((fact.is_hint, at, pick(property)?)),
            _ => None,
        });
        let mut picked: Vec<_> = picked.collect();
        picked.iter().for_each(|it| self.mark_used(it.1));
        picked.sort_by_key(|it| (it.0, it.1));
        picked.into_iter().next().map(|it| it.2)
    }

    /// `None` for numbers.
    fn alphabet(&self, id: FieldId) -> Option<String> {
        let field = &self.layout.fields[id];
        let characters = |tokens: &[String]| {
            tokens.iter().map(|it| it.parse().ok()).collect::<Option<Vec<char>>>()
        };
        let stated = self.property(id, |property| match property {
            Property::Alphabet(alphabet) if field.is_text => Some(alphabet.clone()),
            Property::OneOf(tokens) if tokens.iter().any(|it| it.parse::<i128>().is_err()) => {
                Some(written_alphabet(&characters(tokens)?))
            }
            _ => None,
        });
        if stated.is_some() {
            return stated;
        }
        if self.is_digits(id) {
            let [low, high] = self.range(id).ends;
            return Some(format!("{low}-{high}"));
        }
        let is_unknown = self.options.unknown_is_text && self.bound(id, Side::High).is_none();
        if !field.is_text && !is_unknown
            || self
                .facts()
                .any(|it| matches!(it.1.claim, Claim::Of(own, Property::OneOf(_)) if own == id))
        {
            return None;
        }
        // What holds for the input's other words may hold for this one.
        let other = self.facts().find_map(|(_, fact)| {
            if let Claim::Of(_, Property::Alphabet(it)) = &fact.claim {
                Some(it.clone())
            } else {
                None
            }
        });
        other.filter(|_| !field.is_text).or_else(|| {
            self.note(
                "the characters of a word were not found, so they are those of the samples"
                    .to_owned(),
            );
            let words = self.samples.iter().flat_map(|sample| sample.input.split_whitespace());
            let (numbers, others): (Vec<_>, Vec<_>) =
                words.partition(|word| word.parse::<i128>().is_ok());
            let seen: Vec<_> =
                if others.is_empty() { numbers } else { others }.concat().chars().collect();
            Some(if seen.is_empty() { "a-z".to_owned() } else { written_alphabet(&seen) })
        })
    }

    /// Whether it is a list of numbers that is written as one word.
    fn is_digits(&self, id: FieldId) -> bool {
        let field = &self.layout.fields[id];
        let digit = |side| {
            self.bound(id, side).and_then(|it| it.value()).is_some_and(|it| (0..=9).contains(&it))
        };
        field.length.is_some()
            && field.is_text != self.options.flips_spacing
            && digit(Side::Low)
            && digit(Side::High)
    }

    fn is_called_a_string(&self, id: FieldId) -> bool {
        let field = &self.layout.fields[id];
        let text = self.statement.sentences.get(field.sentence).map_or("", |it| &it.text);
        let is_one_character =
            regex!(r"\b(a|one|single) (character|letter|symbol)\b").is_match(text);
        let fills_lines = text.contains("lines") && !is_one_character;
        field.is_text && (regex!("string|word|name").is_match(text) || fills_lines)
    }

    /// One of several words, such as `Yes` and `No`.
    fn words(&self, id: FieldId) -> Option<String> {
        let is_word = |token: &String| token.parse::<i128>().is_err() && !token.contains('"');
        let tokens = self.property(id, |it| {
            if let Property::OneOf(tokens) = it {
                Some(tokens.clone()).filter(|it| it.iter().any(is_word))
            } else {
                None
            }
        })?;
        let branches: Vec<_> = tokens.iter().map(|token| format!("{{ \"{token}\" }}")).collect();
        Some(format!("either {}", branches.join(" or ")))
    }

    /// A number of over 64 bits is a word, with no zero in front.
    fn long_number(&self, id: FieldId) -> Option<String> {
        let high = self.bound(id, Side::High)?;
        let power = if let Expr::Binary('-', parts) = &high { &parts[0] } else { &high };
        let digits = match power {
            Expr::Binary('^', parts) if parts[0] == Expr::Number(10) => parts[1].clone(),
            _ => Expr::Number(power.value().filter(|&it| it > 1 << 63)?.ilog10().into()),
        };
        let name = self.layout.fields[id].name();
        let zero = if self.bound(id, Side::Low)?.value()? == 0 {
            format!(" || {name} == 1")
        } else {
            String::new()
        };
        Some(format!("word(\"0-9\", 1..={digits}), require {name}[1] != \"0\"{zero}"))
    }
}
