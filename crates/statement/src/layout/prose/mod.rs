//! A layout that is told in sentences, as Codeforces and CSES do it: "The second line contains
//! n integers a₁, …, aₙ."

mod names;

use regex_lite::Captures;

use super::{Field, FieldId, Layout, Node, queries};
use crate::formula::{Expr, Variable};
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
            r"—|,? (where|which|meaning|denot|represent|indicat|describing|that (is|mean|denot|describ))|[:;] [a-z]|, (the|i\.e)\b"
        );
        let is_layout = regex!(
            r"(?i)\b(lines?|rows?|follows?|followed)\b|^the (first|second|third)( of them| one)? contains|(input|test|case|query|\$-?th \w+|each \w+) (consists|contains|is (given|described|represented))|\b(there (is|are)|contains|(them|it|one) has|consists of) (\S+ ){1,2}(integer|number|string)"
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
            .map(|it| it.start())
            .or(bare.find("contain"))
            .unwrap_or(0);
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
        let counts_tests = is_tests.is_match(text)
            || self.layout.fields[ids[0]].name().eq_ignore_ascii_case("t")
                && self.statement.mentions(regex!(r"(?i)(each|every|\$t\$) test ?case"));
        if known == 0 && ids.len() == 1 && counts_tests {
            self.layout.tests = Some(0);
            return;
        }

        let is_of_each = regex!(r"(?i)\b(each|every|these|them|they|such)\b|line of (the|a) (description|query)\b|\$-? ?th\b")
            .is_match(head)
            && !regex!(
                r"(?i)(of|in|for) (each|every|the|a) (test|case|set)|^(each|every) (test|case)"
            )
            .is_match(head);
        let is_ordinal = regex!(r"(?i)\b(first|second|third|next|last|following) (line|of them)\b")
            .is_match(head);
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
        let is_first_of_each =
            is_of_each && regex!(r"(?i)first line (of|in|for) (each|every|the \$)").is_match(head);
        let is_first_again = !self.layout.nodes.is_empty()
            && regex!(r"(?i)^the first line (contains|has)").is_match(head);
        if count.is_none() && (is_first_of_each || is_first_again) {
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

    fn variable(&self, id: FieldId) -> Expr {
        self.layout.fields[id].expr()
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
            let length = if self.statement.mentions(regex!("total length")) { None } else { width };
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
