//! A layout that is told in sentences, as Codeforces and CSES do it: "The second line contains
//! n integers a₁, …, aₙ."

use regex_lite::Captures;

use super::{Field, FieldId, Layout, Node, queries};
use crate::formula::{Expr, Variable, has_relation};
use crate::plain::{Section, Statement};

const NUMBERS: [&str; 11] =
    ["zero", "one", "two", "three", "four", "five", "six", "seven", "eight", "nine", "ten"];

pub fn read(statement: &Statement, layout: Layout) -> Vec<Layout> {
    let mut reader = Reader { statement, layout, announced: None, is_in_round: false };
    statement.section(Section::Input).for_each(|(index, text)| reader.sentence(index, text));
    reader.fill_announced();
    let mut readings = vec![reader.layout.clone()];
    // "After this, the map is described."
    if let [Node::Line(first)] = &reader.layout.nodes[..] {
        reader.announced = Some((reader.variable(first[0]), usize::MAX));
        reader.fill_announced();
        readings.push(reader.layout);
    }
    // The first number may count tests without a word of them.
    if let Some(Layout { tests: None, nodes, .. }) = readings.first()
        && let [Node::Line(first), rest @ ..] = &nodes[..]
        && first.len() == 1
        && ["t", "T", "q"].contains(&&readings[0].fields[0].name()[..])
    {
        readings.push(Layout { tests: Some(0), nodes: rest.to_vec(), ..readings[0].clone() });
    }
    readings
}

struct Reader<'a> {
    statement: &'a Statement,
    layout: Layout,
    /// The count of lines that a sentence has announced without their contents, and that sentence.
    announced: Option<(Expr, usize)>,
    /// Whether the last rows have several lines each, so that more may follow.
    is_in_round: bool,
}

impl Reader<'_> {
    fn sentence(&mut self, index: usize, text: &str) {
        let mut bare = text.to_owned();
        for _ in 0..2 {
            bare = regex!(r" \((?:\$[^$]*\$|[^()$])*\)").replace_all(&bare, "").into_owned();
        }
        let gloss = regex!(
            r"—|,? (where|which|meaning|denot|represent|indicat|describing|that (is|mean|denot|describ))|: [a-z]|, (the|i\.e)\b"
        );
        let is_layout = regex!(
            r"(?i)\b(lines?|rows?|follows?|followed)\b|(input|test|case|query|\$-?th \w+|each \w+) (consists|contains|is (given|described|represented))|\b(there (is|are)|contains|(them|it|one) has|consists of) (\S+ ){1,2}(integer|number|string)"
        );
        let is_other =
            regex!(r"(?i)guarantee|^note\b|^if\b|(empty|blank) line|\bsum of\b.*(exceed|at most)");
        if self.continue_line(index, &bare, text).is_some() {
            return;
        }
        if !is_layout.is_match(&bare)
            || is_other.is_match(&bare[..gloss.find(&bare).map_or(bare.len(), |it| it.start())])
        {
            return;
        }
        let rows = self.row_count(&bare);
        // A gloss before any name, as in "n lines describing the edges, each with u and v", hides nothing.
        let names_end = regex!(r"(?i)integer|number|string|character|letter|value")
            .find(&bare)
            .map_or(0, |it| it.start());
        let head = &bare[..gloss.find_at(&bare, names_end).map_or(bare.len(), |it| it.start())];
        let known = self.layout.fields.len();
        let ids =
            if queries::are_shown_in(text) { Vec::new() } else { self.fields(index, head, text) };
        if ids.is_empty() {
            if let Some(count) = rows.filter(|it| it.value().is_none() || self.announced.is_none())
            {
                self.fill_announced();
                self.announced = Some((count, index));
            }
            return;
        }
        let is_tests =
            regex!(r"(?i)number of (\w+ ){0,2}(test|case|set|scenario|instance)|test ?cases? \$");
        if known == 0 && ids.len() == 1 && is_tests.is_match(text) {
            self.layout.tests = Some(0);
            return;
        }

        let is_of_each = regex!(r"(?i)\b(each|every|these|them|they|such)\b|line of (the|a) (description|query)\b|\$-? ?th\b")
            .is_match(head)
            && !regex!(
                r"(?i)(of|in|for) (each|every|the|a) (test|case|set)|^(each|every) (test|case)"
            )
            .is_match(head);
        let is_ordinal =
            regex!(r"(?i)\b(first|second|third|next|last|following) line\b").is_match(head);
        let has_variable_count = self.announced.as_ref().is_some_and(|it| it.0.value().is_none());
        let announced =
            self.announced.take_if(|_| is_of_each && (has_variable_count || !is_ordinal));
        let mut count = rows.or(announced.map(|it| it.0));
        match (&count, &mut self.layout.fields[ids[0]]) {
            // "The next 2q lines describe the queries. The first line of each…"
            (Some(Expr::Binary('*', parts)), _) if head.contains("first line") => {
                count = Some(parts[1].clone())
            }
            // "The next n lines contain the words s₁, …, sₙ."
            (_, field)
                if field.length == count && !is_of_each && regex!(r"_\{1\},").is_match(head) =>
            {
                field.length = None
            }
            _ => {}
        }
        // "The first line of each description", of which there are as many as the last number says.
        if count.is_none()
            && is_of_each
            && regex!(r"(?i)first line (of|in|for) (each|every|the \$)").is_match(head)
        {
            let is_single =
                |&id: &FieldId| !self.layout.fields[id].is_many() && Some(id) != self.layout.tests;
            count = (0..known).rfind(is_single).map(|id| self.variable(id));
        }
        let is_in_rows = count.is_some()
            || self.is_in_round && is_ordinal && (is_of_each || head.contains("second"));
        if self.announced.is_some() {
            let new = self.layout.fields.split_off(known);
            self.fill_announced();
            let shift = self.layout.fields.len() - known;
            self.layout.fields.extend(new);
            return self.push(
                ids.iter().map(|id| id + shift).collect(),
                count,
                is_in_rows,
                is_ordinal,
            );
        }
        self.push(ids, count, is_in_rows, is_ordinal);
    }

    /// "If t = 1, two integers follow" adds to the line of the last rows.
    fn continue_line(&mut self, sentence: usize, bare: &str, whole: &str) -> Option<()> {
        let found = regex!(r"(?i)^(?:if|for|when)\b[^,]*?(?:\$\w+(?:_\{\w\})?=|(?:type|is) \$)(\d)\$(.*?(?:follow|contain|has)[^—]*)").captures(bare)?;
        let Some(Node::Rows { .. }) = self.layout.nodes.last() else { return None };
        let ids = self.fields(sentence, &found[2], whole);
        for &id in &ids {
            let field = &mut self.layout.fields[id];
            (field.is_in_rows, field.only_after) = (true, found[1].parse().ok());
        }
        if let Some(Node::Rows { body, .. }) = self.layout.nodes.last_mut()
            && let Some(Node::Line(line)) = body.last_mut()
        {
            line.extend(ids);
        }
        Some(())
    }

    fn push(&mut self, ids: Vec<FieldId>, count: Option<Expr>, is_in_rows: bool, is_ordinal: bool) {
        ids.iter().for_each(|&id| self.layout.fields[id].is_in_rows = is_in_rows);
        self.is_in_round = is_in_rows && is_ordinal;
        match (count, self.layout.nodes.last_mut()) {
            (Some(count), _) => {
                self.layout.nodes.push(Node::Rows { count, body: vec![Node::Line(ids)] })
            }
            (None, Some(Node::Rows { body, .. })) if is_in_rows => body.push(Node::Line(ids)),
            (None, _) => self.layout.nodes.push(Node::Line(ids)),
        }
    }

    /// The `m` of "the next m lines" or "then m queries follow".
    fn row_count(&self, sentence: &str) -> Option<Expr> {
        let lines = regex!(
            r"(?i)(\$[^$]+\$|\b[a-z]+) (?:(?:following|subsequent|next|more|further|other) )?(?:lines|rows)\b"
        );
        let things = regex!(
            r"(?i)(?:(?:then|next|follows?|following)(?: of| the| there| are| is|,)* (\$[^$]+\$) (?:quer|oper|edge|desc|even|requ|road))|(\$[^$]+\$) [a-z]+ follow"
        );
        let count = |found: Captures| self.count(found.iter().skip(1).flatten().next()?.as_str());
        let count = lines
            .captures_iter(sentence)
            .find_map(count)
            .or_else(|| count(things.captures(sentence)?))?;
        let is_tests = self.layout.tests.is_some_and(|tests| {
            count.variables().iter().any(|it| self.layout.find(it, None) == [tests])
        });
        (!is_tests && count != Expr::Number(1)).then_some(count)
    }

    /// A number in words, or a formula over what has been read.
    fn count(&self, word: &str) -> Option<Expr> {
        if let Some(number) = NUMBERS.iter().position(|it| it.eq_ignore_ascii_case(word)) {
            return Some(Expr::Number(number as i128));
        }
        let count = self.layout.expression(word.strip_prefix('$')?.strip_suffix('$')?)?;
        let is_known = |variable: &&Variable| variable.name == "i" || self.layout.knows(variable);
        count.variables().iter().all(is_known).then_some(count)
    }

    /// Declares the variables that `head` brings in. The rest of the sentence may have to name them.
    fn fields(&mut self, sentence: usize, head: &str, whole: &str) -> Vec<FieldId> {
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
                Some(_)
                    if regex!(r"\b(most|least|to|than|\$ and) $").is_match(before)
                        && is_text
                        && is_noun_next => {}
                // One of a word's characters, and no name.
                _ if regex!(r"^\$[A-Za-z]\$$").is_match(word)
                    && regex!(r"(characters|letters)\b[^—]*$").is_match(before)
                    && !ids.is_empty()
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
            let length = length.take().or(is_one_of_many.then_some(Expr::Number(wanted as i128)));
            if self.layout.fields[last].length.is_none() && length.is_some() {
                self.layout.fields[last].length = length;
                return ids;
            }
        }
        let has_one =
            regex!(r"(?i)\b(an?|single|one|the) (\w+ )?(integer|string|word|number of)\b")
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
        for field in ids.iter().filter(|_| ids.len() > 1).copied() {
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
            (is_new && (!only_mentioned || !["i", "j"].contains(&&variable.name[..])))
                .then(|| Field { variable, length, first_index, ..Field::default() })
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
        let constraints =
            self.statement.section(Section::Constraints).flat_map(|(_, text)| formulas(text));
        let all = own.into_iter().chain(constraints.filter(|_| !is_text));
        let names = all.flat_map(|formula| {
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

    fn variable(&self, id: FieldId) -> Expr {
        Expr::Variable(self.layout.fields[id].variable.clone())
    }

    /// Lines whose contents no sentence has named are queries, words or the rows of a grid.
    fn fill_announced(&mut self) {
        let Some((count, sentence)) = self.announced.take().filter(|it| it.0.value().is_none())
        else {
            return;
        };
        let body = queries::read(self.statement, &mut self.layout).unwrap_or_else(|| {
            let first = self
                .layout
                .nodes
                .iter()
                .find_map(|node| if let Node::Line(ids) = node { Some(ids) } else { None });
            let width =
                first.and_then(|ids| ids.get(1).or(ids.first())).map(|&id| self.variable(id));
            let length = width.filter(|_| !self.statement.mentions(regex!("total length")));
            let field = Field {
                length,
                sentence,
                is_text: true,
                is_in_rows: true,
                first_index: 1,
                ..Field::default()
            };
            Node::Line(vec![self.layout.add(field)])
        });
        self.layout.nodes.push(Node::Rows { count, body: vec![body] });
    }
}
