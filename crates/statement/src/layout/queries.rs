//! Lines of several kinds, which a statement shows as `1 l r` and `2 x`.

use regex_lite::Captures;

use super::{Branch, Field, Layout, Node};
use crate::formula::Variable;
use crate::plain::{Section, Statement};

struct Kind {
    label: String,
    variables: Vec<Variable>,
    sentence: usize,
}

/// The kinds that the section on input shows, or else the story.
pub fn read(statement: &Statement, layout: &mut Layout) -> Option<Node> {
    let of_section = |section| {
        let mut kinds: Vec<Kind> = Vec::new();
        for new in statement.section(section).flat_map(|(index, text)| kinds_in(text, index)) {
            match kinds.iter_mut().find(|kind| kind.label == new.label) {
                Some(kind) if kind.variables.is_empty() => *kind = new,
                Some(_) => {}
                None => kinds.push(new),
            }
        }
        (kinds.len() > 1 && kinds.iter().any(|kind| !kind.variables.is_empty())).then_some(kinds)
    };
    let branch = |Kind { label, variables, sentence }| {
        let field = |variable| Field {
            variable,
            sentence,
            is_in_rows: true,
            first_index: 1,
            ..Field::default()
        };
        Branch { label, fields: variables.into_iter().map(|it| layout.add(field(it))).collect() }
    };
    let kinds = of_section(Section::Input).or_else(|| of_section(Section::Story))?;
    Some(Node::Either(kinds.into_iter().map(branch).collect()))
}

pub fn are_shown_in(sentence: &str) -> bool {
    kinds_in(sentence, 0).iter().any(|kind| !kind.variables.is_empty())
}

fn kinds_in(text: &str, sentence: usize) -> Vec<Kind> {
    let kind = regex!(
        r#"(?:^|["`:]|\b(?:form|format|as|or|either) )\s*(\d|[-+?!=*]|[A-Z]{3,})((?: +[A-Za-z]{1,3}\d?(?:_\{[^}]*\})?\b\}?)*) *(?:$|["`:—.,;(]|or\b)"#
    );
    let text = regex!(r"(?i)(type|query|タイプ) \$\d\$ ?[:.]").replace(text, ":").replace('$', "");
    let variable = |it: Captures| Variable {
        name: it[1].to_owned(),
        index: it.get(2).or(it.get(3)).map_or("", |it| it.as_str()).to_owned(),
    };
    let read = |found: Captures| {
        let names = regex!(r"([A-Za-z]+)(?:_\{([^}]*)\}|(\d))?").captures_iter(&found[2]);
        let variables = names.map(variable).filter(|it| it.name != "or").collect();
        Kind { label: found[1].to_owned(), variables, sentence }
    };
    kind.captures_iter(&text.replace("\" or \"", "\"\"")).map(read).collect()
}
