//! What a formula with `≤` or `≠` in it claims.

use regex_lite::Captures;

use super::{Claim, GraphRule, Property};
use crate::formula::{Comparison, Expr, Function, Variable, comparisons};
use crate::layout::Layout;

/// `None` if it cannot be read. `scope` is for [`Layout::find`].
pub fn claims(formula: &str, layout: &Layout, scope: Option<usize>) -> Option<Vec<Claim>> {
    if regex!(r"^[ijk]=\d.*…").is_match(formula) {
        return Some(Vec::new());
    }
    let mut claims = Vec::new();
    for formula in without_dots(formula) {
        for comparison in comparisons(&formula, &|variable| layout.resolve(variable))? {
            claims.extend(claims_of(comparison, layout, scope)?);
        }
    }
    Some(claims)
}

/// `1≤a_{1}<…<a_{n}≤9` gives `1≤a_{i}≤9`, and `a_{i}<a_{i+1}`.
fn without_dots(formula: &str) -> Vec<String> {
    let run = regex!(
        r"(\|?)([A-Za-z]+)_\{((?:\w,)?)[^}]*\}\|?([+,<≤>≥])(?:\|?[A-Za-z]+_\{[^}]*\}\|?[+,<≤>≥])*…[+,<≤>≥]?\|?([A-Za-z]+)_\{([^}]*)\}\|?(=[\w+-]+)?"
    );
    let mut formulas = Vec::new();
    let general = run.replace_all(formula, |it: &Captures| {
        let (bar, name, row, sign) = (&it[1], &it[2], &it[3], &it[4]);
        if name != &it[5] {
            return it[0].to_owned();
        }
        let index = if row.is_empty() { "i" } else { "i,j" };
        let (element, value) =
            (format!("{bar}{name}_{{{index}}}{bar}"), it.get(7).map_or("", |it| it.as_str()));
        match sign {
            "+" => return format!("∑{element}{value}"),
            "," => return format!("{element}{value}"),
            _ => formulas.push(format!("{element}{sign}{name}_{{{index}+1}}")),
        }
        if value.is_empty() {
            return element;
        }
        formulas.push(format!("{name}_{{{}}}{value}", &it[6]));
        format!("{element}{}", value.replace('=', if "<≤".contains(sign) { "≤" } else { "≥" }))
    });
    let general = general.into_owned();
    formulas.insert(0, general);
    formulas
}

fn claims_of(comparison: Comparison, layout: &Layout, scope: Option<usize>) -> Option<Vec<Claim>> {
    let Comparison { left, relation, right } = &comparison;
    let is_index = |it: &Variable| {
        it.index.is_empty() && ["i", "j", "k"].contains(&&it.name[..]) && !layout.knows(it)
    };
    let variables = [left.variables(), right.variables()].concat();
    let has_elements = variables.iter().any(|it| !it.index.is_empty());
    // Such as `1≤i≤n`, which only says which elements are meant.
    if variables.is_empty()
        || variables.iter().any(|it| is_index(it))
            && (!has_elements || left.variable().is_some_and(|it| is_index(it) && it.name != "i"))
    {
        return Some(Vec::new());
    }
    let of = |variable: &Variable, properties: &[Property]| {
        let ids = layout.find(variable, scope);
        let each = |&id: &usize| properties.iter().map(move |it| Claim::Of(id, it.clone()));
        (!ids.is_empty()).then(|| ids.iter().flat_map(each).collect())
    };
    let compare = |left: &Expr, relation, right: &Expr| {
        Claim::Compare(Comparison { left: left.clone(), relation, right: right.clone() })
    };
    match (left, relation, right) {
        (Expr::Variable(a), _, Expr::Variable(b)) if a.name == b.name => {
            match (&a.index[..], relation, &b.index[..]) {
                ("i" | "j", '≠', "j" | "i" | "k") => of(a, &[Property::Distinct]),
                ("i,j", '≠', "i,k") => of(a, &[Property::DistinctInRow]),
                ("i", '≤', "i+1") | ("i-1", '≤', "i") | ("i,j", '≤', "i,j+1") => {
                    of(a, &[Property::Sorted])
                }
                ("i", '<', "i+1") | ("i-1", '<', "i") => {
                    of(a, &[Property::Sorted, Property::Distinct])
                }
                ("i,j", '<', "i,j+1") => of(a, &[Property::Sorted, Property::DistinctInRow]),
                _ => Some(vec![Claim::Compare(comparison.clone())]),
            }
        }
        (Expr::Call(Function::Tuple, a), '≠', Expr::Call(Function::Tuple, b)) => {
            let names = |tuple: &[Expr]| {
                tuple.iter().map(|it| Some(it.variable()?.name.clone())).collect::<Option<Vec<_>>>()
            };
            let is_of_rows =
                a.iter().chain(b).all(|it| it.variable().is_some_and(Variable::is_general));
            match (names(a), names(b)) {
                (Some(own), Some(other)) if is_of_rows && own == other => {
                    Some(vec![Claim::DistinctRows(
                        a.iter()
                            .filter_map(Expr::variable)
                            .flat_map(|it| layout.find(it, scope))
                            .collect(),
                    )])
                }
                (Some(own), Some(other)) if is_of_rows && own.iter().eq(other.iter().rev()) => {
                    Some(vec![Claim::Graph(GraphRule::Undirected), Claim::Graph(GraphRule::Simple)])
                }
                _ => Some(vec![Claim::Compare(comparison.clone())]),
            }
        }
        (Expr::Variable(variable), '∈' | '=', Expr::Call(Function::Set, values)) => {
            let tokens = values.iter().map(Expr::to_string).collect();
            of(variable, &[Property::OneOf(tokens)])
        }
        (Expr::Call(Function::Absolute, inner), '≤' | '<', _) if inner[0].variable().is_some() => {
            let negated = Expr::binary('-', Expr::Number(0), right.clone());
            Some(vec![
                compare(&negated, *relation, &inner[0]),
                compare(&inner[0], *relation, right),
            ])
        }
        (Expr::Number(0), '≤', Expr::Call(Function::Absolute, _)) => Some(Vec::new()),
        (_, '∈', _) => None,
        _ => Some(vec![Claim::Compare(comparison.clone())]),
    }
}
