//! Expands every macro call of a crate into the index. Imports and calls depend on one another,
//! so the two are resolved in turns.

use std::collections::HashMap;

use ra_ap_parser::TopEntryPoint;

use super::collect::Context;
use super::{Callee, Definition, Forest, Mention, Program, UnitId, UnitKind};
use crate::macros::Rules;
use crate::syntax::{Kind, Node, Token, Tree, split_at_commas};

/// Past these, a call is opaque. That costs bytes, never meaning.
const MAX_DEPTH: usize = 1_000;
const MAX_TOKENS_PER_CRATE: usize = 4_000_000;

const TAKES_EXPRESSIONS: [&str; 27] = [
    "addr_of",
    "addr_of_mut",
    "assert",
    "assert_eq",
    "assert_ne",
    "concat",
    "dbg",
    "debug_assert",
    "debug_assert_eq",
    "debug_assert_ne",
    "eprint",
    "eprintln",
    "format",
    "format_args",
    "is_x86_feature_detected",
    "panic",
    "pin",
    "print",
    "println",
    "ready",
    "todo",
    "try",
    "unimplemented",
    "unreachable",
    "vec",
    "write",
    "writeln",
];
const REFERS_TO_NOTHING: [&str; 12] = [
    "cfg",
    "column",
    "compile_error",
    "env",
    "file",
    "include",
    "include_bytes",
    "include_str",
    "line",
    "module_path",
    "option_env",
    "stringify",
];

pub struct Expander<'a> {
    forest: &'a Forest<'a>,
    rules: HashMap<UnitId, Option<Rules<'a>>>,
    tokens_written: usize,
}

impl<'a> Expander<'a> {
    pub fn new(forest: &'a Forest<'a>) -> Self {
        Self { forest, rules: HashMap::new(), tokens_written: 0 }
    }

    /// `first` is the first unit of the crate that was added last.
    pub fn expand_all(&mut self, program: &mut Program<'a>, first: usize) {
        self.tokens_written = 0;
        let mut waiting = pending_calls(program, first);
        let mut resolved_up_to = first;
        let mut only_std_is_left = false;
        loop {
            if program.units[resolved_up_to..]
                .iter()
                .any(|unit| unit.name.is_some() || unit.as_import().is_some())
            {
                program.resolve_imports(first);
            }
            resolved_up_to = program.units.len();
            if waiting.is_empty() {
                return;
            }
            // Last first, so that a call's own calls come before the next one in the text.
            let mut stack = std::mem::take(&mut waiting);
            stack.reverse();
            while let Some(call) = stack.pop() {
                let before = program.units.len();
                if !self.expand(program, call, only_std_is_left && call.0 < resolved_up_to) {
                    waiting.push(call);
                }
                stack.extend(pending_calls(program, before).into_iter().rev());
            }
            only_std_is_left = program.units.len() == resolved_up_to;
        }
    }

    /// False if the call has to wait for a macro that may yet turn up.
    fn expand(&mut self, program: &mut Program<'a>, call: UnitId, is_last_chance: bool) -> bool {
        let found = match program[call].mentions.first() {
            Some(Mention::Path(path, namespace, site)) => program.resolve(path, *namespace, *site),
            _ => Default::default(),
        };
        let definitions: Vec<UnitId> = found.units().collect();
        if definitions.is_empty() && !is_last_chance {
            return false;
        }
        let mut callee = Callee::Expanded;
        for &definition in &definitions {
            program.calls.entry(definition).or_default().push(call);
            let tokens = self.by_rules(program, definition, call);
            if self.add_expansion(program, call, tokens, &entry_point(program[call].node)).is_none()
            {
                callee = Callee::Opaque;
            }
        }
        // With a macro of its own under one cfg only, a program has the standard one otherwise.
        let name = found.definitions.iter().find_map(|definition| match definition {
            // For `std::println!` that is the name of the crate.
            Definition::Foreign(_) if found.members > 0 => program[call].node.macro_name(),
            Definition::Foreign(name) => Some(*name),
            Definition::Unit(_) => None,
        });
        let standard = name.filter(|name| self.expand_std(program, call, name).is_some());
        if definitions.is_empty() {
            callee = standard.map_or(Callee::Opaque, Callee::Std);
        }
        program.units[call.0].kind = UnitKind::Call(callee);
        if callee == Callee::Opaque {
            program.give_up_on(call);
        }
        true
    }

    fn by_rules(
        &mut self,
        program: &Program<'a>,
        definition: UnitId,
        call: UnitId,
    ) -> Option<Vec<Token<'a>>> {
        let unit = &program[definition];
        let rules = self.rules.entry(definition).or_insert_with(|| {
            let local = unit.node.attributes().any(|a| a.mentions("local_inner_macros"));
            Rules::parse(unit.arguments(), local)
        });
        // Each level of expansion is two units: the call and its result.
        let within_limits = self.tokens_written < MAX_TOKENS_PER_CRATE
            && program.outward(call).nth(2 * MAX_DEPTH).is_none();
        rules.as_ref().filter(|_| within_limits)?.expand(program[call].arguments())
    }

    /// Stands a piece of ordinary code in for the arguments of a standard macro.
    fn expand_std(&mut self, program: &mut Program<'a>, call: UnitId, name: &str) -> Option<()> {
        let arguments = program[call].arguments();
        let here = program[call].node.tokens()[0];
        let made = |kinds: &[(Kind, &'static str)]| -> Vec<Token<'a>> {
            kinds
                .iter()
                .map(|&(kind, text)| Token { joint: text == "=", ..here.with(kind, text) })
                .collect()
        };
        let (tokens, entry) = match name {
            _ if REFERS_TO_NOTHING.contains(&name) => return Some(()),
            _ if TAKES_EXPRESSIONS.contains(&name) => {
                let (open, close) = (made(&[(Kind::L_BRACK, "[")]), made(&[(Kind::R_BRACK, "]")]));
                ([&open, arguments, &close].concat(), TopEntryPoint::Expr)
            }
            "matches" => {
                let value = *split_at_commas(arguments).first()?;
                let pattern = arguments.get(value.len() + 1..)?;
                let pattern = &pattern[..pattern.len() - usize::from(pattern.last()?.text == ",")];
                let open = made(&[(Kind::MATCH_KW, "match"), (Kind::L_PAREN, "(")]);
                let middle = made(&[(Kind::R_PAREN, ")"), (Kind::L_CURLY, "{")]);
                let arm = made(&[
                    (Kind::EQ, "="),
                    (Kind::R_ANGLE, ">"),
                    (Kind::TRUE_KW, "true"),
                    (Kind::R_CURLY, "}"),
                ]);
                ([&open, value, &middle, pattern, &arm].concat(), TopEntryPoint::Expr)
            }
            "thread_local" => {
                let is_closed = arguments.last().is_none_or(|last| last.kind == Kind::SEMICOLON);
                let end = made(if is_closed { &[] } else { &[(Kind::SEMICOLON, ";")] });
                ([arguments, &end].concat(), TopEntryPoint::MacroItems)
            }
            _ => return None,
        };
        let context = self.add_expansion(program, call, Some(tokens), &entry)?;
        program.mention_formatted(name, arguments, context);
        Some(())
    }

    fn add_expansion(
        &mut self,
        program: &mut Program<'a>,
        call: UnitId,
        tokens: Option<Vec<Token<'a>>>,
        entry: &TopEntryPoint,
    ) -> Option<Context> {
        let tokens = tokens?;
        self.tokens_written += tokens.len() + 1;
        let root = self.forest.alloc(Tree::parse(tokens, entry).ok()?).root();
        let (site, owner) = (program[call].site, program[call].owner);
        let mut context = Context { unit: call, site, owner: None, is_expanded: true };
        context.unit = program.add_unit(UnitKind::Expansion, root, context);
        program.units[context.unit.0].name = None;
        program.walk(root, Context { owner, ..context }, &mut Vec::new());
        Some(context)
    }
}

fn pending_calls(program: &Program, first: usize) -> Vec<UnitId> {
    let ids = (first..program.units.len()).map(UnitId);
    ids.filter(|&id| matches!(program[id].kind, UnitKind::Call(Callee::Pending))).collect()
}

fn entry_point(call: Node) -> TopEntryPoint {
    match call.parent().map(Node::kind) {
        Some(Kind::MACRO_EXPR | Kind::STMT_LIST | Kind::MACRO_STMTS) => TopEntryPoint::MacroStmts,
        Some(Kind::MACRO_PAT) => TopEntryPoint::Pattern,
        Some(Kind::MACRO_TYPE) => TopEntryPoint::Type,
        _ => TopEntryPoint::MacroItems,
    }
}
