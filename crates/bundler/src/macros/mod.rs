//! Expands `macro_rules!` macros, to learn what a call defines and what it refers to.
//!
//! A bundle keeps the calls, not their expansions, so hygiene is left to rustc.

pub mod docs;
mod matcher;
mod pattern;
mod transcriber;

use std::collections::HashSet;

use pattern::Pattern;

use crate::krate::CrateId;
use crate::syntax::{Kind, Token, tree_len};

/// The rules of one `macro_rules!`.
pub struct Macro<'a> {
    rules: Vec<(Vec<Pattern<'a>>, Vec<Pattern<'a>>)>,
    local_inner_macros: bool,
}

impl<'a> Macro<'a> {
    /// `tokens` are those between the definition's brackets.
    pub fn parse(tokens: &'a [Token<'a>], local_inner_macros: bool) -> Option<Self> {
        let inside = |group: &'a [Token<'a>]| group.get(1..group.len().checked_sub(1)?);
        let rule = |[matcher, body]: [_; 2]| {
            Some((pattern::parse(inside(matcher)?, true)?, pattern::parse(inside(body)?, false)?))
        };
        let rules = sides(tokens).into_iter().map(rule).collect::<Option<_>>()?;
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

    /// Whether the doc comments among the arguments do more than document parts of `expansion`.
    pub fn reads_docs(&self, arguments: &[Token<'a>], expansion: &[Token]) -> bool {
        let texts = |tokens: &[Token]| -> Vec<String> {
            docs::without(tokens).iter().map(|token| token.text.to_owned()).collect()
        };
        let bare = docs::without(arguments);
        let shorter_lived: &Macro = self;
        shorter_lived.expand(&bare).is_none_or(|other| texts(&other) != texts(expansion))
    }
}

/// The left-hand side and the body of each rule, with their brackets.
pub fn sides<'t, 'a>(mut tokens: &'t [Token<'a>]) -> Vec<[&'t [Token<'a>]; 2]> {
    let mut rules = Vec::new();
    while !tokens.is_empty() {
        let mut next = || tokens.split_off(..tree_len(tokens)).unwrap_or_default();
        let (matcher, _arrow, body, _semicolon) = (next(), next(), next(), next());
        rules.push([matcher, body]);
    }
    rules
}

/// An expansion as source, unless that could mix up local variables. `root` spells a `$crate`.
pub fn as_text(tokens: &[Token], root: impl Fn(CrateId) -> Option<String>) -> Option<String> {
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
    let tokens = without_quoted_brackets(tokens);
    let mut text = String::new();
    for (at, token) in tokens.iter().enumerate() {
        match token.text {
            "$crate" => text.push_str(&root(token.krate)?),
            _ if token.is_doc_comment() => text.push_str(&docs::literal(token)),
            plain => text.push_str(plain),
        }
        // `stringify!` shows whether two tokens touched.
        let touches = |next: &Token| next.origin() == (token.krate, token.range().end);
        if !token.joint && !tokens.get(at + 1).is_none_or(touches) {
            text.push(' ');
        }
    }
    Some(text)
}

/// The brackets that we put around a captured expression must not show in `stringify!`.
fn without_quoted_brackets<'a>(tokens: &[Token<'a>]) -> Vec<Token<'a>> {
    let (mut ours, mut quote_end) = (HashSet::new(), 0);
    for at in 0..tokens.len() {
        match &tokens[at..] {
            [name, bang, group @ ..] if (name.text, bang.text) == ("stringify", "!") => {
                quote_end = quote_end.max(at + 2 + tree_len(group));
            }
            [open, first, ..]
                if at < quote_end && open.opens() && open.origin() == first.origin() =>
            {
                ours.extend([at, at + tree_len(&tokens[at..]) - 1]);
            }
            _ => {}
        }
    }
    (0..tokens.len()).filter(|at| !ours.contains(at)).map(|at| tokens[at]).collect()
}
