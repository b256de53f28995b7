//! Writes the layout's lines, repeats and kinds of queries, and the rules that follow them.

use std::cell::RefCell;
use std::collections::BTreeSet;

use super::Options;
use crate::Sample;
use crate::facts::{Claim, Fact, Kind, Property};
use crate::formula::{Comparison, Expr, Function, Variable};
use crate::layout::{Branch, FieldId, Layout, Node};
use crate::plain::Statement;

pub struct Writer<'a> {
    pub statement: &'a Statement,
    pub layout: &'a Layout,
    pub samples: &'a [Sample],
    pub options: Options,
    facts: Vec<&'a Fact>,
    /// Indexes into `facts`: those that the description says, and those that the current line says.
    used: RefCell<BTreeSet<usize>>,
    pub said: RefCell<BTreeSet<usize>>,
    /// What had to be guessed.
    pub notes: RefCell<Vec<String>>,
    /// The fields that an expression can name here.
    pub visible: Vec<Visible>,
    /// What holds in the current branch.
    kinds: Vec<Kind>,
    pub has_graph: bool,
}

#[derive(Clone, Copy)]
pub struct Visible {
    pub id: FieldId,
    /// Its least and greatest value, where those are known.
    pub extremes: [Option<i128>; 2],
    /// How many indexes an element of it takes. A word has none, as it stands for its length.
    pub dimensions: usize,
}

impl<'a> Writer<'a> {
    pub fn new(
        statement: &'a Statement,
        layout: &'a Layout,
        facts: Vec<&'a Fact>,
        samples: &'a [Sample],
        options: Options,
    ) -> Self {
        let (used, said, notes, visible, kinds) = Default::default();
        Self {
            statement,
            layout,
            samples,
            options,
            facts,
            used,
            said,
            notes,
            visible,
            kinds,
            has_graph: false,
        }
    }

    pub fn all(&mut self) -> String {
        let mut lines = Vec::new();
        if let Some(id) = self.layout.tests {
            lines.push(format!("tests {}", self.range(id).text));
        }
        lines.extend(self.nodes(&self.layout.nodes));
        lines.extend(self.sums());
        lines.into_iter().map(|line| line + "\n").collect()
    }

    pub fn unused(&self) -> Vec<&'a Fact> {
        let used = self.used.borrow();
        let is_used = |fact: &Fact| {
            used.iter()
                .any(|&at| self.facts[at].claim == fact.claim && self.facts[at].kind == fact.kind)
        };
        self.facts.iter().copied().filter(|fact| !is_used(fact)).collect()
    }

    /// Those that hold here, each with its index.
    pub fn facts(&self) -> impl Iterator<Item = (usize, &'a Fact)> {
        let holds = |fact: &Fact| fact.kind.as_ref().is_none_or(|kind| self.kinds.contains(kind));
        self.facts.iter().copied().enumerate().filter(move |(_, fact)| holds(fact))
    }

    pub fn mark_used(&self, fact: usize) {
        self.used.borrow_mut().insert(fact);
        self.said.borrow_mut().insert(fact);
    }

    /// Whether there is such a claim. If so, the caller says it.
    pub fn take(&self, claim: &Claim) -> bool {
        self.facts()
            .filter(|(_, fact)| fact.claim == *claim)
            .inspect(|&(at, _)| self.mark_used(at))
            .count()
            > 0
    }

    pub fn has(&self, claim: &Claim) -> bool {
        self.facts().any(|(_, fact)| fact.claim == *claim)
    }

    fn nodes(&mut self, nodes: &[Node]) -> Vec<String> {
        let node = |node: &Node| match node {
            Node::Line(ids) => {
                let items = self.items(ids).join(", ");
                [vec![items], self.requirements(ids)].concat()
            }
            Node::Rows { count, body } => self.rows(count, body),
            Node::Either(branches) => self.branches(branches, None),
        };
        nodes.iter().flat_map(node).collect()
    }

    pub fn items(&mut self, ids: &[FieldId]) -> Vec<String> {
        self.said.take();
        ids.iter().map(|&id| self.field(id)).collect()
    }

    fn rows(&mut self, count: &Expr, body: &[Node]) -> Vec<String> {
        let count = self.rendered(count, None).unwrap_or(count.clone());
        let outer = self.visible.len();
        let (mut lines, mut suffix) = (Vec::new(), "");
        if let [Node::Line(ids)] = body {
            self.said.take();
            if let Some(whole) = self.table(&count, ids).or_else(|| self.graph(&count, ids)) {
                return [vec![whole], self.requirements(ids)].concat();
            }
            lines = self.by_first_value(ids).unwrap_or_else(|| vec![self.nodes(body).join(", ")]);
            suffix = if self.take(&Claim::DistinctRows(ids.clone())) { " distinct" } else { "" };
        } else {
            lines.extend(self.nodes(body));
        }
        self.visible.truncate(outer);
        if let [line] = &lines[..] {
            return vec![format!("repeat {count} {{ {line} }}{suffix}")];
        }
        let indented = lines.into_iter().map(|line| format!("    {line}"));
        [format!("repeat {count} {{")]
            .into_iter()
            .chain(indented)
            .chain([format!("}}{suffix}")])
            .collect()
    }

    /// Rows whose rules depend on their first value are queries of several kinds.
    fn by_first_value(&mut self, ids: &[FieldId]) -> Option<Vec<String>> {
        let value = |fact: &&Fact| match fact.kind {
            Some(Kind::Value(id, value)) if id == ids[0] => Some(value),
            Some(Kind::Number(number)) => Some(number as i128),
            _ => None,
        };
        let only_after = |id: &FieldId| self.layout.fields[*id].only_after;
        self.facts.iter().find_map(value).or(ids.iter().find_map(only_after))?;
        let [Some(low), Some(high)] = self.range(ids[0]).extremes else { return None };
        let branch = |value: i128| {
            let fields =
                ids[1..].iter().copied().filter(|id| only_after(id).is_none_or(|it| it == value));
            Branch { label: value.to_string(), fields: fields.collect() }
        };
        let branches: Vec<_> = (low..=high).take(7).map(branch).collect();
        (2..7).contains(&branches.len()).then(|| self.branches(&branches, Some(ids[0])))
    }

    fn branches(&mut self, branches: &[Branch], chooser: Option<FieldId>) -> Vec<String> {
        let outer = self.visible.len();
        let branch = |(at, Branch { label, fields }): (usize, &Branch)| {
            let number = label.parse().ok();
            self.kinds = vec![Kind::Number(number.unwrap_or(at + 1))];
            self.kinds
                .extend(chooser.zip(number).map(|(id, value)| Kind::Value(id, value as i128)));
            let label = if number.is_some() { label.clone() } else { format!("\"{label}\"") };
            let items =
                [vec![label], self.items(fields), self.requirements(fields)].concat().join(", ");
            let required = if self.take(&Claim::Occurs) { " required" } else { "" };
            self.visible.truncate(outer);
            format!("{} {{ {items} }}{required}", if at == 0 { "either" } else { "or" })
        };
        let lines = branches.iter().enumerate().map(branch).collect();
        self.kinds.clear();
        lines
    }

    /// The rules that these fields complete, and that their ranges do not say.
    pub fn requirements(&self, ids: &[FieldId]) -> Vec<String> {
        let mut rules = Vec::new();
        for (at, fact) in self.facts() {
            let rule = match &fact.claim {
                _ if self.said.borrow().contains(&at) => None,
                Claim::Compare(comparison) => self.condition(comparison, fact, ids),
                Claim::Of(id, property) if ids.contains(id) => self.rule_on(*id, property),
                _ => None,
            };
            if let Some(rule) = rule.map(|rule| format!("require {rule}")) {
                self.mark_used(at);
                if !rules.contains(&rule) {
                    rules.push(rule);
                }
            }
        }
        rules
    }

    fn condition(
        &self,
        Comparison { left, relation, right }: &Comparison,
        fact: &Fact,
        ids: &[FieldId],
    ) -> Option<String> {
        let variables = [left.variables(), right.variables()].concat();
        let fields: Vec<_> = variables
            .iter()
            .filter_map(|it| Some((self.visible_as(it, Some(fact))?, &it.index)))
            .collect();
        // A row has no way to name another row.
        let is_across_rows = fields.iter().any(|(a, index)| {
            a.dimensions == 0 && fields.iter().any(|(b, other)| a.id == b.id && index != other)
        });
        if is_across_rows || fields.iter().all(|(field, _)| !ids.contains(&field.id)) {
            return None;
        }
        let sign = match relation {
            '≤' => "<=",
            '≠' => "!=",
            '=' => "==",
            _ => "<",
        };
        let compared = |a: &Expr, b: &Expr| {
            Some(format!(
                "{} {sign} {}",
                self.rendered(a, Some(fact))?,
                self.rendered(b, Some(fact))?
            ))
        };
        match (left, right) {
            (Expr::Call(Function::Tuple, a), Expr::Call(Function::Tuple, b))
                if *relation == '≠' =>
            {
                Some(
                    a.iter()
                        .zip(b)
                        .map(|(a, b)| compared(a, b))
                        .collect::<Option<Vec<_>>>()?
                        .join(" || "),
                )
            }
            (Expr::Call(Function::Sum, term), _) => {
                let list = self
                    .visible_as(term[0].variable()?, Some(fact))
                    .filter(|it| it.dimensions > 0)?;
                let field = &self.layout.fields[list.id];
                let is_over_tests = self.statement.sentences[fact.sentence].text.contains("test");
                let is_whole = !is_over_tests && (!field.is_in_rows || list.dimensions == 2);
                if !is_whole {
                    return None;
                }
                Some(format!("sum({}) {sign} {}", field.name(), self.rendered(right, Some(fact))?))
            }
            _ => compared(left, right),
        }
    }

    fn rule_on(&self, id: FieldId, property: &Property) -> Option<String> {
        let field = &self.layout.fields[id];
        let name = field.name();
        match property {
            Property::Contains(character) if *character != '"' => {
                Some(format!("count({name}, \"{character}\") >= 1"))
            }
            Property::NoLeadingZero => Some(format!("{name}[1] != \"0\"")),
            Property::Marks(marks) if !field.is_in_rows => Some(
                marks
                    .chars()
                    .map(|it| format!("count({name}, \"{it}\") == 1"))
                    .collect::<Vec<_>>()
                    .join(" && "),
            ),
            Property::OneOf(tokens) if tokens.iter().all(|it| it.parse::<i128>().is_ok()) => {
                let value = self.rendered(&field.expr(), None)?;
                Some(
                    tokens
                        .iter()
                        .map(|it| format!("{value} == {it}"))
                        .collect::<Vec<_>>()
                        .join(" || "),
                )
            }
            _ => None,
        }
    }

    /// Bounds on totals over the whole input.
    fn sums(&self) -> Vec<String> {
        let named = |variable: &Variable| {
            let name = self.layout.fields[*self.layout.find(variable, None).first()?].name();
            Some(Expr::Variable(Variable::named(&name)))
        };
        let sum = |(at, fact): (usize, &&Fact)| {
            let Claim::Compare(Comparison {
                left: Expr::Call(Function::Sum, term),
                relation: sign @ ('≤' | '<'),
                right,
            }) = &fact.claim
            else {
                return None;
            };
            let sign = if *sign == '<' { "<" } else { "<=" };
            let line =
                format!("sum({}) {sign} {}", term[0].replaced(&named)?, right.replaced(&named)?);
            self.used.borrow_mut().insert(at).then_some(line)
        };
        self.facts.iter().enumerate().filter_map(sum).collect()
    }
}
