//! The second stage: which variables stand on which lines.

mod format;
mod prose;
mod queries;

use crate::formula::{self, Expr, Function, Variable};
use crate::plain::{Flattening, Statement};

/// An index into [`Layout::fields`].
pub type FieldId = usize;

/// A variable of the input: one value, or a list of them.
#[derive(Clone, Debug, Default)]
pub struct Field {
    /// As it is first written.
    pub variable: Variable,
    /// Of a list.
    pub length: Option<Expr>,
    /// The index of its first element, or of its first row.
    pub first_index: i128,
    /// Whether the sentence that brings it in calls it a string.
    pub is_text: bool,
    pub is_in_rows: bool,
    /// It is there only on lines that start with this number.
    pub only_after: Option<i128>,
    /// The index of that sentence.
    pub sentence: usize,
}

#[derive(Clone, Debug)]
pub enum Node {
    Line(Vec<FieldId>),
    Rows {
        count: Expr,
        body: Vec<Node>,
    },
    /// One line, of any of these kinds.
    Either(Vec<Branch>),
}

#[derive(Clone, Debug)]
pub struct Branch {
    /// Its first token, such as `1`.
    pub label: String,
    pub fields: Vec<FieldId>,
}

#[derive(Clone, Debug, Default)]
pub struct Layout {
    pub fields: Vec<Field>,
    /// The number of tests, which stands before them.
    pub tests: Option<FieldId>,
    pub nodes: Vec<Node>,
    /// Whether `n_{2}` means n², where `n` is a single number. Otherwise it is n/2.
    pub has_squares: bool,
}

impl Field {
    /// In the description. `x_{1}` is `x1`, unless it is one of many.
    pub fn name(&self) -> String {
        let Variable { name, index } = &self.variable;
        if self.has_own_index() { format!("{name}{index}") } else { name.clone() }
    }

    pub fn expr(&self) -> Expr {
        Expr::Variable(self.variable.clone())
    }

    pub fn is_many(&self) -> bool {
        self.length.is_some() || self.is_in_rows
    }

    pub fn has_own_index(&self) -> bool {
        let is_own =
            !self.variable.is_general() || !self.is_in_rows && !self.variable.index.is_empty();
        self.length.is_none()
            && is_own
            && self.variable.index.chars().all(|it| it.is_ascii_alphanumeric())
    }
}

impl Layout {
    /// Each way to read the statement's section on input, the likeliest first.
    pub fn readings(statement: &Statement) -> Vec<Self> {
        let empty =
            Self { has_squares: statement.flattening == Flattening::Powers, ..Self::default() };
        let mut readings = match format::read(statement, empty.clone()) {
            Some(layout) => vec![layout],
            None => prose::read(statement, empty),
        };
        readings.retain(|layout| !layout.nodes.is_empty());
        readings
    }

    /// One that the statement does not name gets a usual name that is still free.
    fn add(&mut self, mut field: Field) -> FieldId {
        if field.variable.name.is_empty() {
            let usual = if field.is_text {
                ["s", "w", "text", "other"]
            } else {
                ["a", "b", "list", "other"]
            };
            let free = usual
                .into_iter()
                .find(|name| self.fields.iter().all(|it| it.variable.name != *name));
            field.variable = Variable {
                name: free.unwrap_or("more").to_owned(),
                index: if field.is_text { "" } else { "i" }.to_owned(),
            };
        }
        self.fields.push(field);
        self.fields.len() - 1
    }

    /// The fields that a variable may mean. In the section on input, a name that is used twice
    /// means its latest use up to that `sentence`.
    pub fn find(&self, variable: &Variable, sentence: Option<usize>) -> Vec<FieldId> {
        let fits = |field: &Field| {
            let is_other = field.has_own_index()
                && !variable.is_general()
                && variable.index != field.variable.index;
            field.variable.name == variable.name && !is_other
                || field.name() == variable.name && variable.index.is_empty()
        };
        let mut found: Vec<_> =
            (0..self.fields.len()).filter(|&id| fits(&self.fields[id])).collect();
        let mut prefer = |is_better: &dyn Fn(&Field) -> bool| {
            if found.iter().any(|&id| is_better(&self.fields[id])) {
                found.retain(|&id| is_better(&self.fields[id]));
            }
        };
        prefer(&|field| field.variable.index.is_empty() == variable.index.is_empty());
        prefer(&|field| field.has_own_index() && field.variable.index == variable.index);
        if let Some(sentence) = sentence {
            let earlier = self.fields.iter().filter(|it| fits(it) && it.sentence <= sentence);
            let latest = earlier.map(|field| field.sentence).max();
            prefer(&|field| Some(field.sentence) == latest);
        }
        found
    }

    /// Whether it says how long a list is, or how many rows or tests there are.
    pub fn is_size(&self, id: FieldId) -> bool {
        fn counts(nodes: &[Node]) -> Vec<&Expr> {
            let mut all = Vec::new();
            for node in nodes {
                if let Node::Rows { count, body } = node {
                    all.push(count);
                    all.extend(counts(body));
                }
            }
            all
        }
        let sizes = counts(&self.nodes)
            .into_iter()
            .chain(self.fields.iter().filter_map(|it| it.length.as_ref()));
        self.tests == Some(id)
            || sizes.flat_map(Expr::variables).any(|it| self.find(it, None).contains(&id))
    }

    pub fn knows(&self, variable: &Variable) -> bool {
        !self.find(variable, None).is_empty()
    }

    pub fn expression(&self, formula: &str) -> Option<Expr> {
        formula::expression(formula, &|variable| self.resolve(variable))
    }

    /// What a name means as it is written: `|s|` may be a length, `nm` a product, and `n_{2}` a square.
    pub fn resolve(&self, variable: Variable) -> Expr {
        let Variable { name, index } = &variable;
        let fields =
            |variable: &Variable| self.find(variable, None).into_iter().map(|id| &self.fields[id]);
        if let Some(name) = name.strip_prefix('|') {
            let inner =
                Variable { name: name.trim_end_matches('|').to_owned(), ..variable.clone() };
            let is_length = fields(&inner).any(|field| field.is_text);
            return if is_length {
                Expr::Variable(inner)
            } else {
                Expr::Call(Function::Absolute, vec![Expr::Variable(inner)])
            };
        }
        if let Ok(number @ 2..=3) = index.parse()
            && self.knows(&variable)
            && fields(&variable).all(|field| field.variable.index.is_empty() && !field.is_many())
        {
            let operator = if self.has_squares { '^' } else { '/' };
            return Expr::binary(
                operator,
                Expr::Variable(Variable::named(name)),
                Expr::Number(number),
            );
        }
        let letters = name.chars().map(|letter| Variable::named(&letter.to_string()));
        let mut letters: Vec<_> = letters.collect();
        if self.knows(&variable) || letters.len() < 2 || !letters.iter().all(|it| self.knows(it)) {
            return Expr::Variable(variable);
        }
        letters.last_mut().into_iter().for_each(|last| last.index.clone_from(index));
        letters
            .into_iter()
            .map(Expr::Variable)
            .reduce(|a, b| Expr::binary('*', a, b))
            .unwrap_or(Expr::Number(1))
    }

    /// How many indexes go from `first` to `last`, and the value of `first`.
    fn span(&self, first: &str, last: &str) -> Option<(Expr, i128)> {
        let first = self.expression(first)?.value().filter(|first| (0..100).contains(first))?;
        Some((self.expression(last)?.plus(1 - first), first))
    }
}
