//! Finds the names that a piece of code refers to.

use std::iter::successors;

use super::collect::{Context, is_item};
use super::{Namespace, ProgramIndex, Site};
use crate::Edition;
use crate::syntax::{Attribute, Kind, Node, Token, split_at_commas};

#[derive(Clone)]
pub struct Path<'a> {
    /// The first colon of a leading `::`.
    pub global: Option<Token<'a>>,
    pub segments: Vec<Token<'a>>,
}

impl<'a> Path<'a> {
    pub fn word(token: Token<'a>) -> Self {
        Self { global: None, segments: vec![token] }
    }

    /// Without generic arguments, and without a leading `<T as Trait>`.
    pub fn of(node: Node<'a>) -> Self {
        let names = segments(node).into_iter().filter_map(|segment| segment.child(Kind::NAME_REF));
        let global = node.tokens().first().filter(|token| token.kind == Kind::COLON).copied();
        Self { global, segments: names.map(|name| name.tokens()[0]).collect() }
    }
}

fn segments(path: Node) -> Vec<Node> {
    let outward = successors(Some(path), |path| path.child(Kind::PATH));
    let mut segments: Vec<_> = outward.filter_map(|path| path.child(Kind::PATH_SEGMENT)).collect();
    segments.reverse();
    segments
}

pub enum Mention<'a> {
    Path(Path<'a>, Namespace, Site),
    /// A lone name in a pattern: a new variable, unless a constant has that name.
    Pattern(Path<'a>, Site),
    /// A path that may stand for a trait as a type, as after `dyn`.
    Object(Path<'a>, Site),
    /// `value.name(..)`, with that call unless a macro of std makes it.
    Method(&'a str, Site, Option<Node<'a>>),
    /// `<Type>::name`
    Member(&'a str, Site),
}

/// The variables in scope. They hide items, but hygiene makes that unsure in an expansion.
type Locals<'a> = Vec<&'a str>;

impl<'a> ProgramIndex<'a> {
    fn mention(&mut self, context: Context, mention: Mention<'a>) {
        self.units[context.unit.0].mentions.push(mention);
    }

    pub(super) fn mention_callee(&mut self, call: Node<'a>, context: Context) {
        if let Some(path) = call.child(Kind::PATH) {
            self.mention(context, Mention::Path(Path::of(path), Namespace::Macro, context.site));
        }
    }

    pub(super) fn walk_children(
        &mut self,
        node: Node<'a>,
        context: Context,
        locals: &mut Locals<'a>,
    ) {
        for child in node.children() {
            if let Some(context) = self.enter(context, child) {
                self.walk(child, context, locals);
            }
        }
    }

    pub(super) fn walk(&mut self, node: Node<'a>, mut context: Context, locals: &mut Locals<'a>) {
        let in_sight = locals.len();
        let in_list = |kind| matches!(kind, Kind::ASSOC_ITEM_LIST | Kind::MACRO_ITEMS);
        match node.kind() {
            kind if is_item(kind) => {
                let is_member = node.parent().is_some_and(|list| in_list(list.kind()));
                return self.add_item(
                    node,
                    Context { owner: context.owner.filter(|_| is_member), ..context },
                );
            }
            Kind::VISIBILITY | Kind::TOKEN_TREE | Kind::NAME | Kind::NAME_REF | Kind::LITERAL => {
                return;
            }
            Kind::ATTR => self.mention_in_attribute(Attribute::of(node), context),
            Kind::PATH => return self.walk_path(node, context, locals),
            Kind::TOKEN_TREE_META if node.macro_name() == Some("derive") => {
                let list = node.child(Kind::TOKEN_TREE).map_or(&[][..], Node::inside);
                for tokens in split_at_commas(list) {
                    let global = tokens.first().filter(|token| token.kind == Kind::COLON).copied();
                    let segments = tokens.iter().filter(|token| token.is_word()).copied().collect();
                    let path = Path { global, segments };
                    self.mention(context, Mention::Path(path, Namespace::Macro, context.site));
                }
                return;
            }
            Kind::METHOD_CALL_EXPR => {
                if let Some([name]) = node.child(Kind::NAME_REF).map(Node::tokens) {
                    self.mention(context, Mention::Method(name.name(), context.site, Some(node)));
                }
            }
            Kind::IDENT_PAT => {
                if let Some(&name) = node.name() {
                    self.mention(context, Mention::Pattern(Path::word(name), context.site));
                }
            }
            Kind::STMT_LIST if node.children().any(may_declare) => {
                let outer = context.site.scope;
                context.site.scope = self.add_scope(self.module_of(outer), Some(outer));
                context.confine_macros(node);
                if node.children().any(|child| is_item(child.kind())) {
                    return self.walk_children(node, context, &mut Vec::new());
                }
            }
            _ => {}
        }
        self.walk_children(node, context, locals);
        match node.kind() {
            Kind::STMT_LIST | Kind::CLOSURE_EXPR | Kind::FN_PTR_TYPE => locals.truncate(in_sight),
            Kind::PARAM | Kind::LET_STMT if !context.is_expanded => {
                // A pattern comes first, unless an attribute does, which may be a cfg.
                let pattern = node.children().next().into_iter().flat_map(Node::descendants);
                let bound = pattern.filter(|node| node.kind() == Kind::IDENT_PAT);
                locals.extend(bound.filter_map(Node::name).map(Token::name));
            }
            _ => {}
        }
    }

    fn walk_path(&mut self, node: Node<'a>, context: Context, locals: &mut Locals<'a>) {
        let path = Path::of(node);
        let parent = node.parent().map_or(Kind::ERROR, Node::kind);
        let namespaces: &[Namespace] = match parent {
            _ if node.tokens()[0].kind == Kind::L_ANGLE => {
                for name in &path.segments {
                    self.mention(context, Mention::Member(name.name(), context.site));
                }
                &[]
            }
            Kind::PATH_EXPR => match &path.segments[..] {
                [name] if path.global.is_none() && locals.contains(&name.name()) => &[],
                _ => &[Namespace::Value],
            },
            Kind::PATH_PAT | Kind::TUPLE_STRUCT_PAT => &[Namespace::Value],
            Kind::PATH_META | Kind::TOKEN_TREE_META | Kind::KEY_VALUE_META => &[Namespace::Macro],
            // In `Grid<N>`, N may be a constant.
            _ if node.ancestors().nth(1).is_some_and(|outer| outer.kind() == Kind::TYPE_ARG) => {
                &[Namespace::Type, Namespace::Value]
            }
            _ => &[Namespace::Type],
        };
        for &namespace in namespaces {
            self.mention(context, Mention::Path(path.clone(), namespace, context.site));
        }
        if may_be_trait_object(node) {
            self.mention(context, Mention::Object(path, context.site));
        }
        for segment in segments(node) {
            self.walk_children(segment, context, locals);
        }
    }

    /// The names in `"{name:width$}"`, and the method behind `write!`.
    pub(super) fn mention_formatted(
        &mut self,
        callee: &str,
        arguments: &[Token<'a>],
        context: Context,
    ) {
        if matches!(callee, "write" | "writeln") {
            self.mention(context, Mention::Method("write_fmt", context.site, None));
        }
        for literal in arguments {
            for name in self.captured_by(literal) {
                self.mention(
                    context,
                    Mention::Path(Path::word(name), Namespace::Value, context.site),
                );
            }
        }
    }
}

fn may_be_trait_object(path: Node) -> bool {
    let mut outward = path.ancestors().map(Node::kind).skip_while(|&kind| kind == Kind::PATH_TYPE);
    match outward.find(|kind| !matches!(kind, Kind::FOR_TYPE | Kind::PAREN_TYPE)) {
        Some(Kind::TYPE_BOUND) => outward.nth(1) == Some(Kind::DYN_TRAIT_TYPE),
        // The trait in `impl Trait for` or `<T as Trait>`, and anything that is no type.
        Some(Kind::IMPL | Kind::TYPE_ANCHOR) => false,
        _ if path.parent().is_none_or(|parent| parent.kind() != Kind::PATH_TYPE) => false,
        _ => path.tokens()[0].edition < Edition::E2021,
    }
}

/// Whether a statement is an item, or a macro call that may expand to one.
fn may_declare(statement: Node) -> bool {
    let first_children =
        successors(Some(statement), |node| node.children().find(|c| c.kind() != Kind::ATTR));
    is_item(statement.kind()) || first_children.take(2).any(|node| node.kind() == Kind::MACRO_EXPR)
}
