//! A layout that is drawn, as AtCoder does it:
//!
//! ```text
//! N M
//! A_{1} … A_{N}
//! u_{1} v_{1}
//! ⋮
//! u_{M} v_{M}
//! ```

use super::{Field, Layout, Node, queries};
use crate::formula::{Expr, Variable};
use crate::plain::{Section, Statement};

/// The most lines that one round of a repeat may have.
const MAX_PERIOD: usize = 3;

/// The variables of one line. Neighbours of one name are a run, such as `A_{1} … A_{N}`.
struct Line {
    runs: Vec<Run>,
    sentence: usize,
}

struct Run {
    items: Vec<Variable>,
    has_dots: bool,
}

pub fn read(statement: &Statement, layout: Layout) -> Option<Layout> {
    let mut sentences = statement.section(Section::Input);
    sentences.find(|(_, text)| {
        regex!(r"(?i)standard input.*(format|follow)|format.*standard input|標準入力")
            .is_match(text)
    })?;
    // Sentences stand between the drawings.
    let mut drawings: Vec<Vec<Line>> = vec![Vec::new()];
    for (sentence, text) in sentences {
        if regex!(r"[A-Za-z]{2,},? \$?[A-Za-z]+\$? [A-Za-z]{2,}|[A-Za-z]{3,} [a-z]{2,}\b|[ぁ-ん]")
            .is_match(text)
        {
            drawings.push(Vec::new());
        } else {
            drawings.last_mut()?.push(Line::of(text, sentence));
        }
    }
    drawings.retain(|drawing| !drawing.is_empty());
    let mut reader = Reader { statement, layout, later: drawings.get(1..)? };
    let mut nodes = reader.nodes(drawings.first()?)?;
    let mut layout = reader.layout;
    if let [Node::Line(first), Node::Rows { body, .. }] = &nodes[..]
        && layout.tests.is_some()
    {
        (layout.tests, nodes) = (first.first().copied(), body.clone());
    }
    Some(Layout { nodes, ..layout })
}

struct Reader<'a> {
    statement: &'a Statement,
    layout: Layout,
    /// The drawings of a test, or of queries.
    later: &'a [Vec<Line>],
}

impl Reader<'_> {
    fn nodes(&mut self, mut lines: &[Line]) -> Option<Vec<Node>> {
        let mut nodes = Vec::new();
        while let Some(dots) = lines.iter().position(|line| line.runs.is_empty()) {
            let is_alike = |a: usize, b: usize, count| {
                (0..count).all(|at| {
                    lines.get(b + at).is_some_and(|line| line.names() == lines[a + at].names())
                })
            };
            let period =
                (1..=MAX_PERIOD.min(dots)).find(|&it| is_alike(dots - it, dots + 1, it))?;
            let (mut start, mut end) = (dots - period, dots + 1);
            while start >= period
                && is_alike(start - period, start, period)
                && !lines[start].is_first()
            {
                start -= period;
            }
            while is_alike(end, end + period, period) && !lines[end + period].is_first() {
                end += period;
            }
            for line in &lines[..start] {
                nodes.push(self.line(line, None)?);
            }
            nodes.push(self.rows(&lines[start..start + period], &lines[end..end + period])?);
            lines = &lines[end + period..];
        }
        for line in lines {
            nodes.push(self.line(line, None)?);
        }
        Some(nodes)
    }

    fn rows(&mut self, first: &[Line], last: &[Line]) -> Option<Node> {
        let (count, first_index) = self.layout.span(first[0].row(), last[0].row())?;
        let name = first[0].names().concat().to_lowercase();
        let is_test = name.contains("case") || name.contains("test");
        let is_query = ["query", "event", "operation"].contains(&&name[..]);
        if is_query && let Some(either) = queries::read(self.statement, &mut self.layout) {
            return Some(Node::Rows { count, body: vec![either] });
        }
        let known = self.layout.fields.len();
        let body = if is_test || is_query {
            let (drawing, later) = self.later.split_first()?;
            self.later = later;
            if is_test {
                self.layout.tests.get_or_insert(0);
            }
            self.nodes(drawing)?
        } else {
            first
                .iter()
                .zip(last)
                .map(|(first, last)| self.line(first, Some((last, &count))))
                .collect::<Option<_>>()?
        };
        let in_rows = if is_test { &mut [] } else { &mut self.layout.fields[known..] };
        for field in in_rows {
            field.is_in_rows = true;
            if field.length.is_none() && !is_query {
                (field.variable.index, field.first_index) = ("i".to_owned(), first_index);
            }
        }
        Some(Node::Rows { count, body })
    }

    /// The first line of some rows comes with their last, and their count.
    fn line(&mut self, line: &Line, rows: Option<(&Line, &Expr)>) -> Option<Node> {
        let mut ids = Vec::new();
        for (at, run) in line.runs.iter().enumerate() {
            let field = Field { sentence: line.sentence, first_index: 1, ..Field::default() };
            let has_two_indexes = run.items[0].index.contains(',');
            if !run.has_dots && !has_two_indexes && run.items.len() < 3 {
                ids.extend(
                    run.items
                        .iter()
                        .map(|it| self.layout.add(Field { variable: it.clone(), ..field.clone() })),
                );
                continue;
            }
            let (mut length, first_index) = self.span_of(run)?;
            // A triangle's rows differ in length.
            if let Some((last, count)) = rows {
                let last = self.span_of(last.runs.get(at)?).map(|(length, _)| length);
                let row = Expr::Variable(Variable::named("i"));
                if length == Expr::Number(1) && last != Some(Expr::Number(1)) {
                    length = row;
                } else if last.is_none() && last_of(run).is_some() {
                    length = Expr::binary('-', count.clone().plus(1), row);
                }
            }
            let index = if has_two_indexes { "i,j" } else { "i" }.to_owned();
            let variable = Variable { index, ..run.items[0].clone() };
            ids.push(self.layout.add(Field {
                variable,
                length: Some(length),
                first_index,
                ..field
            }));
        }
        Some(Node::Line(ids))
    }

    fn span_of(&self, run: &Run) -> Option<(Expr, i128)> {
        let first = run.items[0].index.rsplit(',').next()?;
        // In `A_{1,K_1}`, the length is this row's own `K`.
        let last = regex!(r"_\w+").replace(last_of(run)?, "");
        self.layout.span(first, &last)
    }
}

fn last_of(run: &Run) -> Option<&str> {
    run.items.last()?.index.rsplit(',').next()
}

impl Line {
    fn of(text: &str, sentence: usize) -> Self {
        let mut runs: Vec<Run> = Vec::new();
        for token in
            regex!(r"([A-Za-z]+'?)(?:_\{([^}]*)\})?|…").captures_iter(&text.replace('$', ""))
        {
            let Some(name) = token.get(1) else {
                runs.last_mut().into_iter().for_each(|run| run.has_dots = true);
                continue;
            };
            let variable = Variable {
                name: name.as_str().replace('\'', "p"),
                index: token.get(2).map_or("", |it| it.as_str()).to_owned(),
            };
            match runs.last_mut() {
                Some(run) if run.items[0].name == variable.name => run.items.push(variable),
                _ => runs.push(Run { items: vec![variable], has_dots: false }),
            }
        }
        Self { runs, sentence }
    }

    fn names(&self) -> Vec<&str> {
        self.runs.iter().map(|run| &run.items[0].name[..]).collect()
    }

    /// The index that tells which row it is.
    fn row(&self) -> &str {
        let index = self.runs.first().map_or("", |run| &run.items[0].index);
        index.split(',').next().unwrap_or(index)
    }

    fn is_first(&self) -> bool {
        self.row() == "0"
    }
}
