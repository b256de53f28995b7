//! Attributes, and the predicates of `cfg`.

use super::{Kind, Node, Token, split_at_commas, tree_len};

#[derive(Clone, Copy)]
pub struct Attribute<'a> {
    pub node: Node<'a>,
    /// What stands between the square brackets.
    pub meta: &'a [Token<'a>],
}

impl<'a> Attribute<'a> {
    pub fn of(node: Node<'a>) -> Self {
        Self { node, meta: node.children().next().map_or(&[], Node::tokens) }
    }

    pub fn is_inner(self) -> bool {
        self.node.own_token(Kind::BANG).is_some()
    }

    pub fn name(self) -> &'a str {
        self.meta.first().map_or("", Token::name)
    }

    /// The tokens in the brackets after the name.
    pub fn arguments(self) -> &'a [Token<'a>] {
        match self.meta {
            [_, open, arguments @ .., _] if open.opens() => arguments,
            _ => &[],
        }
    }

    /// Whether a word occurs anywhere in it, such as under `cfg_attr` or `unsafe`.
    pub fn mentions(self, word: &str) -> bool {
        self.meta.iter().any(|token| token.text == word)
    }
}

#[derive(Clone, Debug, PartialEq, Eq)]
pub enum Truth {
    Known(bool),
    /// What is left of the predicate for the judge's compiler to decide.
    Open(String),
}

impl Truth {
    pub fn predicate(&self) -> &str {
        match self {
            Self::Known(true) => "all()",
            Self::Known(false) => "any()",
            Self::Open(rest) => rest,
        }
    }

    pub fn all(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join("all", true, parts)
    }

    pub fn any(parts: impl IntoIterator<Item = Self>) -> Self {
        Self::join("any", false, parts)
    }

    pub fn negated(&self) -> Self {
        match self {
            Self::Known(value) => Self::Known(!value),
            Self::Open(rest) => Self::Open(format!("not({rest})")),
        }
    }

    fn join(operator: &str, neutral: bool, parts: impl IntoIterator<Item = Self>) -> Self {
        let mut open = Vec::new();
        for part in parts {
            match part {
                Self::Known(value) if value == neutral => {}
                Self::Known(value) => return Self::Known(value),
                Self::Open(rest) => open.push(rest),
            }
        }
        match open.len() {
            0 => Self::Known(neutral),
            1 => Self::Open(open.remove(0)),
            _ => Self::Open(format!("{operator}({})", open.join(", "))),
        }
    }
}

/// Evaluates as much of a predicate as `option` knows, given an option's name and value.
pub fn decide(predicate: &[Token], option: &dyn Fn(&str, Option<&str>) -> Option<bool>) -> Truth {
    let known = match predicate {
        [rest @ .., comma] if comma.kind == Kind::COMMA => return decide(rest, option),
        [operator, open, list @ .., _] if open.kind == Kind::L_PAREN => {
            let parts = split_at_commas(list).into_iter().map(|part| decide(part, option));
            match operator.text {
                "all" => return Truth::all(parts),
                "any" => return Truth::any(parts),
                "not" => return Truth::all(parts).negated(),
                _ => None,
            }
        }
        [word] if matches!(word.text, "true" | "false") => Some(word.text == "true"),
        [name] => option(name.name(), None),
        [name, _, value] => value.string().and_then(|value| option(name.name(), Some(&value))),
        _ => None,
    };
    let as_written = || predicate.iter().map(|token| token.text).collect::<Vec<_>>().join(" ");
    known.map_or_else(|| Truth::Open(as_written()), Truth::Known)
}

/// The predicate and the code of each arm of `cfg_select!`. The predicate `_` is empty.
pub fn select_arms<'t, 'a>(mut rest: &'t [Token<'a>]) -> Option<Vec<[&'t [Token<'a>]; 2]>> {
    let mut arms = Vec::new();
    while !rest.is_empty() {
        let arrow = rest.windows(2).position(|pair| (pair[0].text, pair[1].text) == ("=", ">"))?;
        let predicate = if rest[0].kind == Kind::UNDERSCORE { &[] } else { &rest[..arrow] };
        rest = &rest[arrow + 2..];
        let code = match rest.first()?.kind {
            Kind::L_CURLY => {
                let block = rest.split_off(..tree_len(rest))?;
                block.get(1..block.len() - 1)?
            }
            _ => rest.split_off(..split_at_commas(rest)[0].len())?,
        };
        if rest.first().is_some_and(|token| token.kind == Kind::COMMA) {
            rest = &rest[1..];
        }
        arms.push([predicate, code]);
    }
    Some(arms)
}
