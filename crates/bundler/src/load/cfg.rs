//! Applies the cfgs that Cargo decides, and drops attributes that have no place in a bundle.

use std::ops::Range;

use super::Settings;
use crate::krate::Role;
use crate::source::Edits;
use crate::syntax::{
    Attribute, Kind, Node, Token, Truth, decide, span, split_at_commas, tree_len, whole_lines,
};

/// Macros in which `feature = "x"` is a named argument.
const FORMATTING: [&str; 8] =
    ["print", "println", "eprint", "eprintln", "format", "write", "writeln", "format_args"];

pub struct Configurer<'c> {
    pub settings: Settings<'c>,
    pub text: &'c str,
    pub edits: Edits,
}

impl Configurer<'_> {
    pub fn node(&mut self, node: Node) {
        if node.children().any(|child| child.kind() == Kind::ATTR) && !self.attributes(node) {
            return self.edits.delete(self.extent(node));
        }
        match (node.kind(), node.macro_name()) {
            (Kind::ATTR, _) => {}
            // An exported macro's cfgs are those of the crate that calls it.
            (Kind::MACRO_RULES, _) if node.attributes().any(|a| a.mentions("macro_export")) => {}
            (Kind::MACRO_RULES, _) => self.macro_rules(node),
            (Kind::MACRO_CALL, Some("stringify")) => {}
            (Kind::MACRO_CALL, name) => {
                let is_formatting = name.is_some_and(|name| FORMATTING.contains(&name));
                self.tokens(node.tokens(), Within::Arguments { is_formatting });
            }
            _ => node.children().for_each(|child| self.node(child)),
        }
    }

    fn extent(&self, node: Node) -> Range<usize> {
        let owner = node.ancestors().take_while(|outer| {
            outer.range().start == node.range().start && outer.kind() != Kind::SOURCE_FILE
        });
        match node.kind() {
            Kind::SOURCE_FILE => 0..self.text.len(),
            _ => owner.last().unwrap_or(node).extent(self.text),
        }
    }

    /// Rewrites a node's attributes. False if they switch the node off.
    fn attributes(&mut self, node: Node) -> bool {
        let mut rewritten = Vec::new();
        let inner_belongs_to_module = node.kind() == Kind::ITEM_LIST;
        for attribute in node.attributes().filter(|_| !inner_belongs_to_module) {
            let mut metas = Vec::new();
            if !self.meta(attribute, attribute.meta, &Truth::Known(true), &mut metas) {
                return false;
            }
            rewritten.push((attribute, metas));
        }
        for (attribute, metas) in rewritten {
            let range = attribute.node.range();
            let bang = if attribute.is_inner() { "!" } else { "" };
            match metas.as_slice() {
                [] => self.edits.delete(whole_lines(self.text, range)),
                [same] if *same == self.text[span(attribute.meta)] => {}
                _ => {
                    let each = metas.iter().map(|meta| format!("#{bang}[{meta}]"));
                    self.edits.replace(range, each.collect::<Vec<_>>().join(" "));
                }
            }
        }
        true
    }

    fn meta(
        &self,
        attribute: Attribute,
        meta: &[Token],
        when: &Truth,
        out: &mut Vec<String>,
    ) -> bool {
        let this = Attribute { meta, ..attribute };
        let kept = match this.name() {
            "test" | "bench" if meta.len() == 1 => return false,
            "cfg" => match Truth::any([when.negated(), self.decide(this.arguments())]) {
                Truth::Known(on) => return on,
                Truth::Open(rest) => return keep(out, format!("cfg({rest})")),
            },
            "cfg_attr" => {
                let parts = split_at_commas(this.arguments());
                let Some((predicate, metas)) = parts.split_first() else { return true };
                let when = Truth::all([when.clone(), self.decide(predicate)]);
                return when == Truth::Known(false)
                    || metas.iter().all(|meta| self.meta(attribute, meta, &when, out));
            }
            _ if self.is_noise(this) => return true,
            _ => &self.text[span(meta)],
        };
        match when {
            Truth::Open(rest) => keep(out, format!("cfg_attr({rest}, {kept})")),
            Truth::Known(_) => keep(out, kept.to_owned()),
        }
    }

    fn is_noise(&self, attribute: Attribute) -> bool {
        let role = self.settings.target.role;
        match attribute.name() {
            "doc" => role != Role::Solution || attribute.meta.iter().any(|t| t.kind == Kind::BANG),
            // On a whole crate, these would reach into other crates' code, or fail on shaken code.
            "deny" | "forbid" | "warn" => role == Role::ThirdParty || attribute.is_inner(),
            "allow" | "expect" | "must_use" | "deprecated" | "rustfmt" | "clippy" => {
                role == Role::ThirdParty
            }
            _ => false,
        }
    }

    fn decide(&self, predicate: &[Token]) -> Truth {
        decide(predicate, &|name, value| self.settings.option(name, value))
    }

    pub fn macro_rules(&mut self, definition: Node) {
        let mut rest = definition.child(Kind::TOKEN_TREE).map_or(&[][..], Node::inside);
        let mut after_arrow = false;
        while let (tree @ [first, ..], later) = rest.split_at(tree_len(rest)) {
            if after_arrow {
                self.tokens(tree, Within::Body);
            }
            (after_arrow, rest) = (first.kind == Kind::EQ, later);
        }
    }

    /// Among unparsed tokens, a cfg may be matched by a macro, so it stays but is made constant.
    fn tokens(&mut self, tokens: &[Token], within: Within) {
        let mut at = 0;
        while at < tokens.len() {
            let group = |from: usize| &tokens[from..from + tree_len(&tokens[from..])];
            at += match &tokens[at..] {
                [pound, open, ..]
                    if within == Within::Body && pound.kind == Kind::POUND && open.opens() =>
                {
                    self.attribute_in_body(&tokens[at..])
                }
                [name, open, ..] if open.opens() && matches!(name.text, "cfg" | "cfg_attr") => {
                    self.predicate_in(group(at + 1));
                    1
                }
                [name, bang, open, ..] if bang.kind == Kind::BANG && open.opens() => {
                    let arguments = group(at + 2);
                    match name.text {
                        "stringify" => {}
                        "cfg" => self.cfg_macro(&tokens[..at + 2 + arguments.len()], at),
                        name => {
                            let is_formatting = FORMATTING.contains(&name);
                            self.tokens(arguments, Within::Arguments { is_formatting });
                        }
                    }
                    2 + arguments.len()
                }
                [name, equals, value, ..]
                    if within == (Within::Arguments { is_formatting: false })
                        && (name.text, equals.kind) == ("feature", Kind::EQ)
                        && self.is_declared_feature(value) =>
                {
                    self.predicate(&tokens[at..at + 3]);
                    3
                }
                _ => 1,
            };
        }
    }

    fn is_declared_feature(&self, literal: &Token) -> bool {
        let declared = &self.settings.target.package.features;
        literal.string().is_some_and(|feature| declared.contains_key(&feature))
    }

    /// Drops an item that is switched off, or an idle attribute. Returns how many tokens are done.
    fn attribute_in_body(&mut self, tokens: &[Token]) -> usize {
        let len = 1 + tree_len(&tokens[1..]);
        let is_plain = tokens[..len].iter().all(|token| token.kind != Kind::DOLLAR);
        let gone = match &tokens[..len] {
            [_, _, name, _, predicate @ .., _, _] if name.text == "cfg" && is_plain => {
                match self.decide(predicate) {
                    Truth::Known(true) => Some(len),
                    Truth::Known(false) => droppable_item(&tokens[len..]).map(|item| len + item),
                    Truth::Open(_) => None,
                }
            }
            _ => None,
        };
        // `$( #[cfg(..)] )*` or another attribute may stand before it, and needs an item after it.
        let start = tokens[0].start;
        let before = self.text[..start].trim_end().chars().next_back();
        match gone.filter(|&gone| gone == len || matches!(before, Some('{' | '}' | ';'))) {
            Some(gone) => {
                self.edits.delete(whole_lines(self.text, span(&tokens[..gone])));
                gone
            }
            None => 1,
        }
    }

    /// `tokens` end with a call of `cfg!`, whose name is at `name`.
    fn cfg_macro(&mut self, tokens: &[Token], name: usize) {
        let predicate = &tokens[name + 3..tokens.len() - 1];
        let by_path = name > 0 && tokens[name - 1].kind == Kind::COLON;
        let is_plain = predicate.iter().all(|token| token.kind != Kind::DOLLAR);
        match self.decide(predicate) {
            Truth::Known(value) if is_plain && !by_path => {
                self.edits.replace(span(&tokens[name..]), value.to_string());
            }
            _ => self.predicate(predicate),
        }
    }

    fn predicate_in(&mut self, group: &[Token]) {
        let inside = group.get(1..group.len() - 1).unwrap_or_default();
        if let Some(predicate) = split_at_commas(inside).first() {
            self.predicate(predicate);
        }
    }

    fn predicate(&mut self, predicate: &[Token]) {
        match predicate {
            _ if predicate.iter().all(|token| token.kind != Kind::DOLLAR) => {
                let truth = self.decide(predicate);
                if !predicate.is_empty() && truth.predicate() != &self.text[span(predicate)] {
                    self.edits.replace(span(predicate), truth.predicate());
                }
            }
            [operator, open, list @ .., _] if operator.kind == Kind::IDENT && open.opens() => {
                split_at_commas(list).into_iter().for_each(|part| self.predicate(part));
            }
            _ => {}
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Within {
    /// The right-hand side of a macro's rule.
    Body,
    Arguments {
        is_formatting: bool,
    },
}

fn keep(out: &mut Vec<String>, meta: String) -> bool {
    out.push(meta);
    true
}

/// The length of the module, function or impl that starts here, if it can be cut out of a macro.
fn droppable_item(tokens: &[Token]) -> Option<usize> {
    let (mut len, mut is_item) = (0, false);
    loop {
        let token = tokens.get(len).filter(|token| !token.closes())?;
        match token.kind {
            Kind::MOD_KW | Kind::FN_KW | Kind::IMPL_KW => is_item = true,
            Kind::POUND | Kind::L_BRACK | Kind::PUB_KW | Kind::L_PAREN | Kind::UNSAFE_KW => {}
            _ if !is_item => return None,
            _ => {}
        }
        len += tree_len(&tokens[len..]);
        if matches!(token.kind, Kind::L_CURLY | Kind::SEMICOLON) {
            return Some(len);
        }
    }
}
