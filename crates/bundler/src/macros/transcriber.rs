//! Writes out the right-hand side of a rule.

use super::matcher::{Binding, Bindings};
use super::pattern::{Pattern, variables};
use crate::syntax::{Fragment, Kind, Token};

const MAX_TOKENS: usize = 1 << 20;

pub fn transcribe<'a>(
    body: &[Pattern<'a>],
    bindings: &Bindings<'a>,
    local_inner_macros: bool,
) -> Option<Vec<Token<'a>>> {
    let mut transcriber =
        Transcriber { bindings, local_inner_macros, rows: Vec::new(), out: Vec::new() };
    transcriber.sequence(body)?;
    Some(transcriber.out)
}

struct Transcriber<'b, 'a> {
    bindings: &'b Bindings<'a>,
    local_inner_macros: bool,
    /// The current round of each enclosing repetition.
    rows: Vec<usize>,
    out: Vec<Token<'a>>,
}

impl<'b, 'a> Transcriber<'b, 'a> {
    fn sequence(&mut self, patterns: &[Pattern<'a>]) -> Option<()> {
        for (index, pattern) in patterns.iter().enumerate() {
            match pattern {
                Pattern::Verbatim(tokens) => {
                    if self.local_inner_macros && self.is_bare_call(&patterns[index..]) {
                        let colon = tokens[0].with(Kind::COLON, ":");
                        let root = tokens[0].with(Kind::CRATE_KW, "$crate");
                        self.out.extend([root, Token { joint: true, ..colon }, colon]);
                    }
                    self.push_tree(tokens);
                }
                Pattern::Group { open, inner, close } => {
                    self.out.push(**open);
                    self.sequence(inner)?;
                    self.out.push(**close);
                }
                Pattern::Variable { dollar, name, .. } => match self.binding(name.name()) {
                    Some(Binding::One(fragment, tokens)) => {
                        self.substitute(*fragment, tokens, patterns.get(index + 1));
                    }
                    Some(Binding::Many(_)) => return None,
                    None if name.kind == Kind::CRATE_KW => {
                        self.out.push(dollar.with(Kind::CRATE_KW, "$crate"));
                    }
                    // It belongs to a macro that this one defines.
                    None => self.out.extend([**dollar, **name]),
                },
                Pattern::Repeat { inner, separator, .. } => self.repeat(inner, separator)?,
            }
        }
        (self.out.len() <= MAX_TOKENS).then_some(())
    }

    fn is_bare_call(&self, patterns: &[Pattern]) -> bool {
        let after_path = matches!(&self.out[..], [.., a, b] if a.joint && b.kind == Kind::COLON);
        matches!(patterns, [Pattern::Verbatim([name]), Pattern::Verbatim([bang]), Pattern::Group { .. }, ..]
            if name.kind == Kind::IDENT && bang.kind == Kind::BANG && !after_path)
    }

    fn repeat(&mut self, inner: &[Pattern<'a>], separator: &[Token<'a>]) -> Option<()> {
        let mut names = Vec::new();
        variables(inner, &mut names);
        let rounds = names.iter().find_map(|name| match self.binding(name)? {
            Binding::Many(rows) => Some(rows.len()),
            Binding::One(..) => None,
        })?;
        for row in 0..rounds {
            if row > 0 {
                self.push_tree(separator);
            }
            self.rows.push(row);
            self.sequence(inner)?;
            self.rows.pop();
        }
        Some(())
    }

    fn binding(&self, name: &str) -> Option<&'b Binding<'a>> {
        let (_, whole) = self.bindings.iter().find(|(bound, _)| *bound == name)?;
        self.rows.iter().try_fold(whole, |binding, &row| match binding {
            Binding::Many(rows) => rows.get(row),
            one @ Binding::One(..) => Some(one),
        })
    }

    fn substitute(&mut self, fragment: Fragment, tokens: &[Token<'a>], next: Option<&Pattern>) {
        let (Some(first), start) = (tokens.first(), self.out.len()) else { return };
        let is_whole = first.fragment.is_some_and(|(_, len)| len == tokens.len());
        // Brackets stand in for the invisible ones that keep an expression together, and that end
        // the type in `1 as $t << 2`.
        let is_before_angle =
            matches!(next, Some(Pattern::Verbatim([first, ..])) if first.kind == Kind::L_ANGLE);
        let needs_brackets = match fragment {
            Fragment::Expr => tokens.len() > 1 && !is_whole,
            Fragment::Ty => is_before_angle,
            _ => false,
        };
        self.out.extend(needs_brackets.then(|| first.with(Kind::L_PAREN, "(")));
        self.push_tree(tokens);
        self.out.extend(needs_brackets.then(|| first.with(Kind::R_PAREN, ")")));
        let written = &mut self.out[start..];
        written.iter_mut().for_each(|token| token.captured = true);
        let has_room =
            fragment == Fragment::Meta || fragment == Fragment::Tt && !self.rows.is_empty();
        written[0].is_lone |= written.len() == 1 && !has_room;
        if !matches!(fragment, Fragment::Tt | Fragment::Ident | Fragment::Lifetime) {
            written[0].fragment = Some((fragment, written.len()));
        }
    }

    /// Its last token must not join with whatever comes next.
    fn push_tree(&mut self, tokens: &[Token<'a>]) {
        if let [body @ .., last] = tokens {
            self.out.extend_from_slice(body);
            self.out.push(Token { joint: false, ..*last });
        }
    }
}
