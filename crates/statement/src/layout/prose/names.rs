//! The variables that a sentence brings in: their names, and which are lists or words.

use regex_lite::Captures;

use super::Reader;
use crate::formula::{Expr, Variable, has_relation};
use crate::layout::{Field, FieldId};
use crate::plain::Section;

impl Reader<'_> {
    /// Declares the variables that `head` brings in. The rest of the sentence may have to name them.
    pub(super) fn fields(&mut self, sentence: usize, head: &str, whole: &str) -> Vec<FieldId> {
        let part = regex!(
            r"(?i)(\$[^$]+\$|\b(?:one|two|three|four|five|six|seven|eight|nine|ten))(?:[ -](?:[\w-]+,? ){0,4}?(integer|number|element|value|character|letter|digit|symbol|bit|string|word)s?\b)?"
        );
        let is_text =
            regex!(r"(?i)\b(string|word|character|letter|symbol|bracket|name|pattern)|-digit")
                .is_match(head);
        let field = Field { sentence, is_text, first_index: 1, ..Field::default() };
        let (mut ids, mut length, mut wanted): (Vec<FieldId>, Option<Expr>, usize) =
            (Vec::new(), None, 0);
        let mut at = 0;
        while let Some(found) = part.captures_at(head, at) {
            let (word, before) = (&found[1], &head[..found.get(0).map_or(0, |it| it.start())]);
            at = before.len() + word.len();
            let is_noun_next = found.get(2).is_some()
                && !regex!(r"\$ (lines|rows|and|of|in|follow\w*|contain\w*|is|has)\b|\$-? ?th")
                    .is_match(&found[0]);
            let is_length = regex!(r"(length|size)( of| is)?( exactly)? $").is_match(before);
            match self.count(word) {
                Some(Expr::Number(count @ 0..=10)) if is_noun_next && !is_text => {
                    wanted += count as usize
                }
                Some(Expr::Number(1)) => {}
                Some(Expr::Number(2..=3)) if regex!("(strings|words)$").is_match(&found[0]) => {}
                Some(_)
                    if regex!(r"\b(most|least|to|than|first|\$ and) $").is_match(before)
                        && is_text
                        && is_noun_next => {}
                // One of a word's characters, and no name.
                _ if regex!(r"^\$[A-Za-z]\$$").is_match(word)
                    && regex!(r"(characters|letters)\b[^—]*$").is_match(before)
                    && (!ids.is_empty() || before.contains("consisting"))
                    && !before.contains("integer") => {}
                Some(count) if is_noun_next || is_length => length = Some(count),
                _ if regex!(r"^\$?-? ?(th|st|nd)\b|^ (lines|rows)").is_match(&head[at..]) => {}
                _ if is_length && !ids.is_empty() => {}
                _ => {
                    let is_mentioned =
                        regex!(r"\b(of|in|from|to|for|with|vertex|array|between|the|each|every|row|column|position) $")
                            .is_match(before);
                    for named in
                        self.names(sentence, word, is_mentioned || ids.is_empty() && wanted == 0)
                    {
                        let length = named.length.or_else(|| length.take());
                        ids.push(self.layout.add(Field {
                            variable: named.variable,
                            length,
                            first_index: named.first_index,
                            ..field.clone()
                        }));
                    }
                }
            }
        }
        if let Some(&last) = ids.last() {
            // "a string s of length n", or "six integers a_i"
            let is_one_of_many = ids.len() == 1
                && wanted > 1
                && self.layout.fields[last].variable.index == "i"
                && !whole.contains('—');
            let length = match length.take() {
                None if is_one_of_many => Some(Expr::Number(wanted as i128)),
                given => given,
            };
            if self.layout.fields[last].length.is_none() && length.is_some() {
                self.layout.fields[last].length = length;
                return ids;
            }
        }
        let has_one =
            regex!(r"(?i)\b(an?|single|one|the) ([\w-]+ )?(integer|string|word|number of)\b")
                .is_match(head);
        let has_list = ids.iter().any(|&id| self.layout.fields[id].length.is_some());
        let wanted = if length.is_some() {
            ids.len() + 1
        } else if has_list {
            0
        } else {
            wanted.max(usize::from(has_one))
        };
        let has_verb =
            regex!(r"(?i)\b(contain|has|have|consist|gives?|given|holds|there (is|are)|follow)")
                .is_match(head);
        while ids.len() < wanted && has_verb {
            let variable = self.unused_name(whole, length.is_some(), is_text);
            if variable.is_none() && length.is_none() && !is_text {
                break;
            }
            ids.push(self.layout.add(Field {
                variable: variable.unwrap_or_default(),
                length: length.take(),
                ..field.clone()
            }));
        }
        self.tell_text_apart(&ids, head);
        ids
    }

    /// In "a string s and an integer k", each name is what the last noun before it says.
    fn tell_text_apart(&mut self, ids: &[FieldId], head: &str) {
        if ids.len() < 2 {
            return;
        }
        for &field in ids {
            let field = &mut self.layout.fields[field];
            let before =
                head.find(&format!("${}", field.variable.name)).map_or(head, |at| &head[..at]);
            let noun =
                regex!(r"integer|number|string|word|character|letter").find_iter(before).last();
            field.is_text &= noun.is_none_or(|it| !["integer", "number"].contains(&it.as_str()));
        }
    }

    /// The new variables in a formula such as `$n,m$` or `$a_{1},…,a_{n}$`. Those of earlier rows or
    /// lists may be used anew, unless they are `only_mentioned`.
    fn names(&self, sentence: usize, word: &str, only_mentioned: bool) -> Vec<Field> {
        let name = regex!(
            r"([A-Za-z]+)(?:_\{([^}]*)\})?(?:(?:,[A-Za-z]+_\{[^}]*\})*,?…,?[A-Za-z]+_\{([^}]*)\})?"
        );
        let Some(formula) = word.strip_prefix('$').filter(|it| !has_relation(it)) else {
            return Vec::new();
        };
        if !name.replace_all(formula, "").trim_matches([',', '$', '(', ')']).is_empty() {
            return Vec::new();
        }
        let field = |found: Captures| {
            let index = found.get(2).map_or("", |it| it.as_str());
            let mut variable = Variable { name: found[1].to_owned(), index: index.to_owned() };
            let column = |index: &str| regex!(r"^.*,|_\w+$").replace_all(index, "").into_owned();
            let span = found
                .get(3)
                .and_then(|last| self.layout.span(&column(index), &column(last.as_str())));
            if span.is_some() {
                variable.index = "i".to_owned();
            }
            let is_taken = |id: &FieldId| {
                only_mentioned && span.is_none()
                    || !self.layout.fields[*id].is_many()
                    || self.layout.fields[*id].sentence == sentence
            };
            let is_new = !self.layout.find(&variable, None).iter().any(is_taken);
            let (length, first_index) =
                span.map_or((None, 1), |(length, first)| (Some(length), first));
            if !is_new || only_mentioned && ["i", "j"].contains(&&variable.name[..]) {
                return None;
            }
            Some(Field { variable, length, first_index, ..Field::default() })
        };
        name.captures_iter(formula).filter_map(field).collect()
    }

    /// The first variable that is not yet declared: in this sentence, or else in the constraints.
    fn unused_name(&self, sentence: &str, is_list: bool, is_text: bool) -> Option<Variable> {
        let formulas = |text| regex!(r"\$[^$]+\$").find_iter(text).map(|it| it.as_str());
        let mut own: Vec<_> = formulas(sentence).collect();
        own.sort_by_key(|formula| !has_relation(formula));
        // A lone letter may be one of a word's characters.
        own.retain(|formula| {
            !is_text || formula.len() > 3 || sentence.contains(&format!("string {formula}"))
        });
        if !is_text {
            own.extend(
                self.statement.section(Section::Constraints).flat_map(|(_, text)| formulas(text)),
            );
        }
        let names = own.into_iter().flat_map(|formula| {
            regex!(r"\b([A-Za-z]{1,2})(?:_\{([^}]*)\}|\b)").captures_iter(formula)
        });
        let mut variables = names.map(|it| Variable {
            name: it[1].to_owned(),
            index: it.get(2).map_or("", |it| it.as_str()).to_owned(),
        });
        variables.find(|it| {
            let is_new =
                self.layout.resolve(it.clone()).variables().iter().any(|it| !self.layout.knows(it));
            is_new
                && !["i", "j"].contains(&&it.name[..])
                && (!is_list || is_text || !it.index.is_empty())
        })
    }
}
