//! Which words of a crate may name another crate. Like rustc, we load only those.
//!
//! This comes before names can be resolved, so it goes by a word's neighbours: `num::gcd` may
//! name the crate `num`, but `std::num`, `use std::{num}` and `let num` do not.

use std::collections::HashSet;

use crate::syntax::{Kind, Token, tree_len};

#[derive(Default)]
pub struct Named {
    path_starts: HashSet<String>,
    /// Those in a `macro_rules!`, where they name a crate of the caller's.
    in_macros: HashSet<String>,
    /// The crate's macros, if any of them starts a path with an argument.
    path_makers: HashSet<String>,
    /// Each macro that is called, with a word that is one whole argument.
    arguments: HashSet<(String, String)>,
}

impl Named {
    pub fn in_tokens(tokens: &[Token]) -> Self {
        let mut named = Self::default();
        let (mut rules_end, mut makes_paths) = (0, false);
        // For each open bracket: whether it continues a path, and the macro that it is passed to.
        let mut brackets: Vec<(bool, Option<&str>)> = Vec::new();
        let mut is_in_use = false;
        for (at, token) in tokens.iter().enumerate() {
            let (before, after) = (&tokens[..at], &tokens[at + 1..]);
            let (continues_path, callee) = brackets.last().copied().unwrap_or_default();
            match token.kind {
                Kind::USE_KW => is_in_use = true,
                Kind::SEMICOLON => is_in_use = false,
                Kind::DOLLAR if at < rules_end => {
                    makes_paths |= starts_path_with_argument(before, after)
                }
                _ if token.opens() => {
                    let called = match before {
                        [.., name, bang] if bang.kind == Kind::BANG => Some(name.name()),
                        _ => callee,
                    };
                    brackets.push((is_in_use && (continues_path || ends_in_path(before)), called));
                }
                _ if token.closes() => drop(brackets.pop()),
                Kind::IDENT if token.text == "macro_rules" && after.len() > 2 => {
                    named.path_makers.insert(after[1].name().to_owned());
                    rules_end = rules_end.max(at + 3 + tree_len(&after[2..]));
                }
                Kind::IDENT if continues_path || ends_in_path(before) => {}
                Kind::IDENT if starts_path(before, after, is_in_use) => {
                    named.path_starts.insert(token.name().to_owned());
                    named.in_macros.extend((at < rules_end).then(|| token.name().to_owned()));
                }
                Kind::IDENT if is_whole_argument(before, after) => {
                    named.arguments.extend(callee.map(|it| (it.into(), token.name().into())));
                }
                _ => {}
            }
        }
        named.path_makers.retain(|_| makes_paths);
        named
    }

    pub fn names(&self, name: &str) -> bool {
        self.path_starts.contains(name)
    }

    /// Whether a macro of `other`, which may be this crate itself, may name it on this one's behalf.
    pub fn names_through(&self, other: &Self, name: &str) -> bool {
        let is_passed = |it: &String| self.arguments.contains(&(it.clone(), name.to_owned()));
        other.in_macros.contains(name) || other.path_makers.iter().any(is_passed)
    }

    /// Takes in what a later text of the same crate names.
    pub fn extend(&mut self, more: Self) {
        self.path_starts.extend(more.path_starts);
        self.in_macros.extend(more.in_macros);
        self.path_makers.extend(more.path_makers);
        self.arguments.extend(more.arguments);
    }
}

/// `a::`, as against the `::` that opens a path.
fn ends_in_path(before: &[Token]) -> bool {
    let [.., segment, first, second] = before else { return false };
    let is_segment = matches!(
        segment.kind,
        Kind::IDENT | Kind::CRATE_KW | Kind::SELF_KW | Kind::SUPER_KW | Kind::SELF_TYPE_KW
    );
    // `dyn` and `$vis` are such words too, but a space follows them.
    is_segment && segment.range().end == first.start && are_colons(first, second)
}

fn are_colons(first: &Token, second: &Token) -> bool {
    first.joint && (first.kind, second.kind) == (Kind::COLON, Kind::COLON)
}

fn starts_with_colons(tokens: &[Token]) -> bool {
    matches!(tokens, [first, second, ..] if are_colons(first, second))
}

fn starts_path(before: &[Token], after: &[Token], is_in_use: bool) -> bool {
    match before.last().map(|token| token.kind) {
        Some(Kind::DOLLAR) => false,
        Some(Kind::CRATE_KW) => true,
        Some(Kind::AS_KW) if is_in_use => false,
        _ => is_in_use || starts_with_colons(after),
    }
}

/// For the `$` of `$name::`, `use $name` or `extern crate $name`.
fn starts_path_with_argument(before: &[Token], after: &[Token]) -> bool {
    let is_imported =
        before.last().is_some_and(|it| matches!(it.kind, Kind::USE_KW | Kind::CRATE_KW));
    matches!(after, [name, rest @ ..]
        if name.kind != Kind::CRATE_KW && (is_imported || starts_with_colons(rest)))
}

fn is_whole_argument(before: &[Token], after: &[Token]) -> bool {
    let separates = |token: &Token| token.kind != Kind::COLON && token.kind != Kind::DOT;
    before.last().is_some_and(separates) && after.first().is_some_and(separates)
}

#[cfg(test)]
mod tests {
    use rstest::rstest;

    use super::*;
    use crate::Edition;
    use crate::krate::CrateId;
    use crate::syntax::lex;

    #[rstest]
    #[case("num::gcd(1, 2)", true)]
    #[case("impl<T> ::num::Zero for T {}", true)]
    #[case("let x: &dyn ::num::Zero;", true)]
    #[case("use num;", true)]
    #[case("use {std::fmt, num as n};", true)]
    #[case("extern crate num as n;", true)]
    #[case("macro_rules! m { ($c:ident) => { $c::gcd(1, 2) } } m!(num);", true)]
    #[case("std::num::Wrapping(1)", false)]
    #[case("use std::{fmt, num::{NonZero}, {num}};", false)]
    #[case("use crate::num::gcd; use other as num;", false)]
    #[case("let num = 1; println!(\"{}\", num);", false)]
    #[case("macro_rules! m { ($t:ident) => { $t::MAX } } m!(num: u8);", false)]
    fn only_the_start_of_a_path_names_a_crate(#[case] text: &str, #[case] is_named: bool) {
        let named = Named::in_tokens(&lex(text, CrateId(0), Edition::E2021).unwrap());
        assert_eq!(named.names("num") || named.names_through(&named, "num"), is_named);
    }
}
