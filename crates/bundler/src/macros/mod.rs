//! Expands `macro_rules!` macros, to learn what a call defines and what it refers to.
//!
//! A bundle keeps the calls, not their expansions, so hygiene is left to rustc.

mod matcher;
mod pattern;
mod transcriber;

use pattern::Pattern;

use crate::syntax::{Kind, Token, tree_len};

pub struct Rules<'a> {
    rules: Vec<(Vec<Pattern<'a>>, Vec<Pattern<'a>>)>,
    local_inner_macros: bool,
}

impl<'a> Rules<'a> {
    /// `tokens` are those between the definition's brackets.
    pub fn parse(mut tokens: &'a [Token<'a>], local_inner_macros: bool) -> Option<Self> {
        let mut rules = Vec::new();
        while !tokens.is_empty() {
            let mut next = || tokens.split_off(..tree_len(tokens)).unwrap_or_default();
            let (matcher, _arrow, body, _semicolon) = (next(), next(), next(), next());
            let inside = |group: &'a [Token<'a>]| group.get(1..group.len().checked_sub(1)?);
            rules.push((
                pattern::parse(inside(matcher)?, true)?,
                pattern::parse(inside(body)?, false)?,
            ));
        }
        Some(Self { rules, local_inner_macros })
    }

    /// `None` if no rule matches, or if the result is absurdly large.
    pub fn expand(&self, arguments: &'a [Token<'a>]) -> Option<Vec<Token<'a>>> {
        let (bindings, body) = self
            .rules
            .iter()
            .find_map(|(matcher, body)| Some((matcher::bind(matcher, arguments)?, body)))?;
        transcriber::transcribe(body, &bindings, self.local_inner_macros)
    }
}

/// An expansion as source for the macro's own crate, unless that could mix up local variables.
pub fn as_text(tokens: &[Token]) -> Option<String> {
    let variables = |captured: bool| {
        let words = tokens.iter().filter(move |t| t.kind == Kind::IDENT && t.captured == captured);
        words.map(Token::name)
    };
    let binds = tokens.iter().any(|token| {
        !token.captured
            && matches!(token.kind, Kind::LET_KW | Kind::PIPE | Kind::MATCH_KW | Kind::IN_KW)
    });
    if binds && variables(true).any(|given| variables(false).any(|own| own == given)) {
        return None;
    }
    let mut text = String::new();
    for token in tokens {
        text.push_str(token.text.strip_prefix("$crate").map_or(token.text, |_| "crate"));
        text.push_str(if token.joint { "" } else { " " });
    }
    text.truncate(text.trim_end().len());
    Some(text)
}
