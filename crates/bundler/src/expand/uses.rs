//! Finds the uses of procedural macros that matter to the program.

use std::cell::OnceCell;
use std::collections::{BTreeMap, HashSet};

use crate::error::{Error, Result};
use crate::krate::{CrateId, Role};
use crate::load::proc_macros::{ProcMacro, Style};
use crate::names::{Callee, Mention, Namespace, Path, ProgramIndex, UnitId, UnitKind};
use crate::shake::Marks;
use crate::syntax::{Attribute, Kind, MacroCall, Token, split_at_commas, tree_len};

/// A macro's crate, and its index in that crate's catalogue.
pub type MacroId = (CrateId, usize);

pub struct Use<'a> {
    /// The call or the item, or a call that we cannot expand and that has it among its arguments.
    pub unit: UnitId,
    pub form: Form<'a>,
    /// `main` reaches it. Otherwise it only may write something that the program needs.
    pub is_certain: bool,
}

pub enum Form<'a> {
    /// With its tokens from the path to the closing bracket.
    Call(MacroId, &'a [Token<'a>]),
    /// With the arguments.
    Attribute(MacroId, Attribute<'a>, &'a [Token<'a>]),
    /// Each with the attribute that it is in, and its path there.
    Derives(Vec<(MacroId, Attribute<'a>, &'a [Token<'a>])>),
    /// What the macro is given, or whether it is called, depends on this predicate.
    Conditional(&'a [Token<'a>]),
}

pub struct Finder<'p, 'a> {
    pub program: &'p ProgramIndex<'a>,
    pub marks: &'p Marks,
    pub catalogues: &'p BTreeMap<CrateId, Vec<ProcMacro>>,
    /// The names that live code uses, in lower case.
    pub live_words: OnceCell<HashSet<String>>,
}

impl<'a> Finder<'_, 'a> {
    pub fn all(&self) -> Result<Vec<Use<'a>>> {
        let mut uses = Vec::new();
        for (unit, data) in self.program.units() {
            let is_certain = self.marks.is_live(unit);
            match (self.on_item(unit), &data.kind) {
                (Some(form), _) if is_certain || self.may_matter(unit, &form) => {
                    uses.push(Use { unit, form, is_certain });
                }
                (None, UnitKind::Call(Callee::Opaque)) if is_certain => {
                    uses.extend(self.in_call(unit)?.into_iter().map(|form| Use {
                        unit,
                        form,
                        is_certain,
                    }));
                }
                _ => {}
            }
        }
        Ok(uses)
    }

    fn resolve(&self, tokens: &[Token<'a>], style: Style, unit: UnitId) -> Option<MacroId> {
        let program = self.program;
        let global = tokens.first().filter(|token| token.kind == Kind::COLON).copied();
        let segments = tokens.iter().filter(|token| token.is_word()).copied().collect();
        let found =
            program.resolve(&Path { global, segments }, Namespace::Macro, program[unit].site);
        found.units().find_map(|id| {
            let (krate, name) = (program[id].krate, program[id].name?);
            let mut macros = self.catalogues.get(&krate)?.iter();
            Some((
                krate,
                macros
                    .position(|it| it.name.trim_start_matches("r#") == name && it.style == style)?,
            ))
        })
    }

    /// As in rustc, an item's first macro goes first, and sees the attributes after it.
    fn on_item(&self, unit: UnitId) -> Option<Form<'a>> {
        let node = self.program[unit].node;
        let mut derives = Vec::new();
        for attribute in node.attributes().filter(|it| !it.is_inner()) {
            let parts = split_at_commas(attribute.arguments());
            if let ("cfg_attr", [predicate, metas @ ..]) = (attribute.name(), &parts[..]) {
                let mut metas = metas.iter().map(|&meta| Attribute { meta, ..attribute });
                if metas.any(|it| self.in_attribute(it, unit).is_some()) {
                    return Some(Form::Conditional(predicate));
                }
            }
            match self.in_attribute(attribute, unit) {
                Some(Form::Derives(more)) => derives.extend(more),
                Some(form) if derives.is_empty() => return Some(form),
                Some(_) => break,
                None => {}
            }
        }
        // A derive is not shown the fields that are switched off.
        let below = node.children().filter(|child| child.kind() != Kind::ATTR);
        let inner = below.flat_map(|it| it.descendants()).filter(|it| it.kind() == Kind::ATTR);
        let mut cfgs =
            inner.map(Attribute::of).filter(|it| matches!(it.name(), "cfg" | "cfg_attr"));
        (!derives.is_empty()).then(|| {
            let predicate = cfgs.find_map(|cfg| split_at_commas(cfg.arguments()).first().copied());
            predicate.map_or(Form::Derives(derives), Form::Conditional)
        })
    }

    fn in_attribute(&self, attribute: Attribute<'a>, unit: UnitId) -> Option<Form<'a>> {
        let (path, rest) = attribute.meta.split_at(path_len(attribute.meta));
        let arguments = match rest {
            [open, inside @ .., _] if open.opens() => inside,
            _ => &[],
        };
        if path.last()?.text != "derive" {
            return Some(Form::Attribute(
                self.resolve(path, Style::Attribute, unit)?,
                attribute,
                arguments,
            ));
        }
        let each = split_at_commas(arguments).into_iter();
        let derives: Vec<_> = each
            .filter_map(|path| Some((self.resolve(path, Style::Derive, unit)?, attribute, path)))
            .collect();
        (!derives.is_empty()).then_some(Form::Derives(derives))
    }

    /// The call itself, or else the calls among its arguments.
    fn in_call(&self, call: UnitId) -> Result<Vec<Form<'a>>> {
        let program = self.program;
        let found = self.among(program[call].bare_call(), call)?;
        if found.is_empty() {
            // We cannot tell what a `macro_rules!` behind this call would pass to one.
            for definition in program.words_behind(call).1 {
                if let Some(Form::Call(_, tokens)) =
                    self.among(program[definition].arguments(), call)?.first()
                {
                    return Err(self.out_of_reach(&tokens[0], call));
                }
            }
        }
        Ok(found)
    }

    fn among(&self, tokens: &'a [Token<'a>], call: UnitId) -> Result<Vec<Form<'a>>> {
        let (mut forms, mut at) = (Vec::new(), 0);
        while at < tokens.len() {
            let bang = at + path_len(&tokens[at..]);
            at = match &tokens[bang..] {
                _ if bang > at
                    && let Some(found) = MacroCall::at(&tokens[bang - 1..]) =>
                {
                    let end = bang - 1 + found.token_count();
                    let id = self.resolve(&tokens[at..bang], Style::Call, call);
                    forms.extend(id.map(|id| Form::Call(id, &tokens[at..end])));
                    if id.is_some() { end } else { bang }
                }
                [pound, open, ..] if pound.kind == Kind::POUND && open.kind == Kind::L_BRACK => {
                    let meta = &tokens[bang + 2..bang + tree_len(&tokens[bang + 1..]).max(2)];
                    if self
                        .in_attribute(Attribute { node: self.program[call].node, meta }, call)
                        .is_some()
                    {
                        return Err(self.out_of_reach(pound, call));
                    }
                    bang + 1
                }
                _ => bang.max(at + 1),
            };
        }
        Ok(forms)
    }

    fn out_of_reach(&self, token: &Token, call: UnitId) -> Error {
        let outer = self.program[call].node.macro_name().unwrap_or_default();
        let cause = format!(
            "this procedural macro cannot be expanded, since `{outer}!` decides what it is given"
        );
        Error::at(&self.program.place(token), cause)
    }

    /// Whether a macro on an item that nothing reaches may yet write something that is needed.
    fn may_matter(&self, id: UnitId, form: &Form) -> bool {
        let program = self.program;
        let unit = &program[id];
        let is_in_dead_function = program.outward(id).skip(1).any(|outer| {
            matches!(program[outer].kind, UnitKind::Value) && !self.marks.is_live(outer)
        });
        // An attribute may make anything of its item: `main`, or a function that runs unnamed.
        let is_free = !matches!(form, Form::Derives(_))
            && unit.owner.is_none()
            && (program.crate_of(id).target.role != Role::ThirdParty || unit.name.is_none());
        // Others name what they add after the item, as in `GraphBuilder`, or as they are told.
        let in_attributes =
            unit.node.attributes().filter(|it| it.name() != "derive").flat_map(|it| it.arguments());
        let told = in_attributes.map(|token| token.text.trim_matches('"').to_lowercase());
        let is_named = || {
            let live = self.live_words.get_or_init(|| self.find_live_words());
            let own = unit.name.map(str::to_lowercase);
            own.is_some_and(|own| live.iter().any(|word| word.contains(&own)))
                || told.into_iter().any(|it| live.contains(&it))
        };
        !is_in_dead_function && (is_free || is_named())
    }

    fn find_live_words(&self) -> HashSet<String> {
        let live = self.program.units().filter(|&(id, _)| self.marks.is_live(id));
        let mut words = HashSet::new();
        for mention in live.flat_map(|(_, unit)| &unit.mentions) {
            match mention {
                Mention::Path(path, ..) => {
                    words.extend(path.segments.iter().map(|it| it.name().to_lowercase()))
                }
                Mention::Method(name, ..) | Mention::Member(name, _) => {
                    words.extend([name.to_lowercase()])
                }
                _ => {}
            }
        }
        words
    }
}

/// How many of these tokens are a path, such as `::a::b`.
fn path_len(tokens: &[Token]) -> usize {
    let mut len = 0;
    loop {
        len += match &tokens[len..] {
            [first, second, word, ..]
                if first.joint && (first.text, second.text) == (":", ":") && word.is_word() =>
            {
                3
            }
            [word, ..]
                if len == 0
                    && matches!(
                        word.kind,
                        Kind::IDENT | Kind::CRATE_KW | Kind::SELF_KW | Kind::SUPER_KW
                    ) =>
            {
                1
            }
            _ => return len,
        };
    }
}
