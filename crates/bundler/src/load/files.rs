//! Gathers a crate's files into one text: `mod name;` gets its body, `include!` its contents.
//!
//! This works on tokens, so that it also finds declarations inside a macro's arguments.

use std::collections::HashMap;
use std::path::{Path, PathBuf};

use ra_ap_parser::TopEntryPoint;

use super::cfg::Configurer;
use super::module_path::{Declaration, Folder, prefix};
use super::{Settings, anonymous, branches};
use crate::Edition;
use crate::error::{Error, Result};
use crate::krate::CrateId;
use crate::macros::{Macro, docs};
use crate::source::{Edits, Place, Source, shown};
use crate::splice::Written;
use crate::syntax::{Kind, Token, Tree, Truth, lex, span, tree_len, whole_lines};

const MAX_DEPTH: usize = 128;
const MAX_FILE_BYTES: u64 = 16 << 20;
/// Tokens read here never leave this stage, so their crate does not matter.
const ANY_CRATE: CrateId = CrateId(0);
/// Keeps the offsets in an eager macro's rules apart from those in the file.
const DEFINITION: CrateId = CrateId(1);

pub struct Gatherer<'g> {
    settings: Settings<'g>,
    open_files: Vec<PathBuf>,
    depth: usize,
    /// The macros so far, with the rules of the eager ones: see [`needs_its_arguments`].
    macros: HashMap<String, Option<String>>,
}

impl<'g> Gatherer<'g> {
    fn new(settings: Settings<'g>) -> Self {
        Self { settings, open_files: Vec::new(), depth: 0, macros: HashMap::new() }
    }

    pub fn gather(settings: Settings<'g>) -> Result<Source> {
        let mut this = Self::new(settings);
        let root = &settings.target.root_file;
        let source = read_text(root).map_err(Error::Refused)?;
        this.open_files.extend(root.canonicalize());
        let whole = this.items(&Source::of_file(root, &source), &Folder::beside(root))?;
        if settings.target.is_binary { Ok(whole) } else { this.lower_root_cfgs(whole) }
    }

    /// For a gathered crate in which a macro call has been replaced by its expansion.
    pub fn again(settings: Settings<'g>, source: &Source) -> Result<Source> {
        Self::new(settings).items(source, &Folder::beside(&settings.target.root_file))
    }

    /// A false `#![cfg]` leaves a crate empty, but would remove the module that it becomes.
    fn lower_root_cfgs(&self, source: Source) -> Result<Source> {
        if !source.text().contains("#![cfg") {
            return Ok(source);
        }
        let tree = Tree::of_file(&source, ANY_CRATE, self.settings.target.edition)?;
        let mut edits = Edits::default();
        for cfg in tree.root().attributes().filter(|attribute| attribute.name() == "cfg") {
            edits.delete(whole_lines(source.text(), cfg.node.range()));
            put_items_under(&tree, &source.text()[span(cfg.meta)], &mut edits);
        }
        source.edited(edits)
    }

    fn file(
        &mut self,
        path: &Path,
        folder: &Folder,
        from: &Place,
        kind: Content,
    ) -> Result<Source> {
        let text = read_text(path).map_err(|cause| Error::at(from, cause))?;
        self.settings.note_read(path);
        let identity = path.canonicalize().unwrap_or_else(|_| path.to_owned());
        if self.open_files.contains(&identity) {
            return Err(Error::at(from, format!("{} includes itself", shown(&identity).display())));
        }
        self.open_files.push(identity);
        let source = self.nested(&Source::of_file(path, &text), folder, from, kind);
        self.open_files.pop();
        source
    }

    fn nested(
        &mut self,
        source: &Source,
        folder: &Folder,
        from: &Place,
        kind: Content,
    ) -> Result<Source> {
        if self.depth == MAX_DEPTH {
            return Err(Error::at(
                from,
                format!("files or macros are nested over {MAX_DEPTH} deep"),
            ));
        }
        self.depth += 1;
        let result = match kind {
            Content::Items => self.items(source, folder),
            Content::Expression => self.expression(source, folder),
        };
        self.depth -= 1;
        result
    }

    fn items(&mut self, source: &Source, folder: &Folder) -> Result<Source> {
        let named = match self.settings.target.edition {
            Edition::E2015 => &source.edited(anonymous::name_parameters(&self.lex(source)?))?,
            _ => source,
        };
        self.configured(&branches::open(named, self.settings)?, &TopEntryPoint::SourceFile, folder)
    }

    fn expression(&mut self, source: &Source, folder: &Folder) -> Result<Source> {
        let mut wrapped = Source::from("(");
        wrapped.push(self.configured(source, &TopEntryPoint::Expr, folder)?);
        wrapped.push(if wrapped.text().contains("//") { "\n)" } else { ")" });
        Ok(wrapped)
    }

    fn configured(
        &mut self,
        source: &Source,
        entry: &TopEntryPoint,
        folder: &Folder,
    ) -> Result<Source> {
        let tree = Tree::parse(self.lex(source)?, entry).map_err(|error| error.within(source))?;
        let mut configurer = Configurer::new(self.settings, source.text());
        configurer.node(tree.root());
        if source.text().starts_with("#!/") {
            configurer.edits.delete(0..source.text().find('\n').unwrap_or(source.text().len()));
        }
        let source = source.edited(configurer.edits)?;
        let mut edits = Edits::default();
        self.tokens(&source, &self.lex(&source)?, folder, &mut edits)?;
        source.edited(edits)
    }

    fn lex<'s>(&self, source: &'s Source) -> Result<Vec<Token<'s>>> {
        lex(source.text(), ANY_CRATE, self.settings.target.edition).map_err(|e| e.within(source))
    }

    fn tokens(
        &mut self,
        source: &Source,
        tokens: &[Token],
        folder: &Folder,
        edits: &mut Edits,
    ) -> Result<()> {
        let (mut at, mut arguments_end) = (0, 0);
        while at < tokens.len() {
            let group = |from: usize| &tokens[from..from + tree_len(&tokens[from..])];
            at += match &tokens[at..] {
                [keyword, name, next, ..] if keyword.kind == Kind::MOD_KW && name.is_word() => {
                    let declaration = Declaration::at(tokens, at);
                    let body = group(at + 2);
                    if next.kind == Kind::L_CURLY {
                        self.tokens(source, body, &folder.inside(&declaration), edits)?;
                    } else if next.kind == Kind::SEMICOLON {
                        self.module(source, &declaration, folder, at < arguments_end, edits)?;
                    }
                    2 + body.len()
                }
                [keyword, _, name, open, ..] if keyword.text == "macro_rules" && open.opens() => {
                    let rules = group(at + 3);
                    let text =
                        needs_its_arguments(rules).then(|| source.text()[span(rules)].to_owned());
                    self.macros.insert(name.name().to_owned(), text);
                    3 + rules.len()
                }
                [name, bang, open, ..] if name.is_word() && bang.text == "!" && open.opens() => {
                    let call = Call::at(tokens, at);
                    if name.text == "stringify" || self.call(source, &call, folder, edits)? {
                        2 + call.arguments.len()
                    } else {
                        arguments_end = arguments_end.max(at + 2 + call.arguments.len());
                        2
                    }
                }
                _ => 1,
            };
        }
        Ok(())
    }

    fn module(
        &mut self,
        source: &Source,
        declaration: &Declaration,
        folder: &Folder,
        in_macro: bool,
        edits: &mut Edits,
    ) -> Result<()> {
        let place = source.place(declaration.name.start);
        let choices = folder.files_of(declaration).map_err(|cause| Error::at(&place, cause))?;
        let ends_line = source.text()[span(declaration.tokens).end..].starts_with('\n');
        let mut text = Source::default();
        for choice in &choices {
            // Whether a missing file matters is for the macro, or the judge's compiler, to decide.
            let may_be_missing = choice.when != Truth::Known(true) || declaration.is_conditional();
            let body = match choice.file.exists() {
                false if in_macro => return Ok(()),
                false if may_be_missing => "compile_error!(\"this module has no file\");".into(),
                false => return Err(Error::at(&place, choice.missing(declaration))),
                true => self.file(&choice.file, &choice.folder, &place, Content::Items)?,
            };
            if !text.text().is_empty() {
                text.push("\n");
            }
            if let Truth::Open(rest) = &choice.when {
                text.push(format!("#[cfg({rest})]\n"));
            }
            let mut header = Edits::default();
            for attribute in declaration.path_attributes() {
                header.delete(whole_lines(source.text(), span(attribute)));
            }
            header.delete(0..span(declaration.tokens).start);
            header.delete(declaration.name.range().end..source.text().len());
            text.push(source.edited(header)?);
            text.push(" {\n");
            text.push(body);
            text.push(if text.text().ends_with('\n') { "}" } else { "\n}" });
            // The body is not indented, so its end is named, and set off from what follows.
            text.push(if ends_line {
                format!(" // mod {}\n", declaration.name.text)
            } else {
                String::new()
            });
        }
        edits.replace(span(declaration.tokens), text);
        Ok(())
    }

    /// Replaces a call of `include!` or of an eager macro. False for any other call.
    fn call(
        &mut self,
        source: &Source,
        call: &Call,
        folder: &Folder,
        edits: &mut Edits,
    ) -> Result<bool> {
        let place = source.place(call.name.start);
        let inside = &call.arguments[1..call.arguments.len() - 1];
        let starts_at =
            |names: &[&str]| call.first_segment.is_none_or(|first| names.contains(&first));
        let own = self.macros.get(call.name.name()).filter(|_| {
            !call.first_segment.is_some_and(|first| {
                self.settings.target.dependencies.contains_key(first)
                    || matches!(first, "std" | "core")
            })
        });
        let (replacement, kind) = if let Some(rules) = own {
            let expansion = rules.as_ref().and_then(|rules| self.expansion(rules, call, source));
            let Some(text) = expansion else { return Ok(false) };
            let text = Source::standing_for(place.clone(), text);
            let kind = self.content_of(&text);
            (self.nested(&text, folder, &place, kind)?, kind)
        } else if call.name.text == "include"
            && starts_at(&["std", "core"])
            && let Some(name) = self.settings.text_of(inside)
            && let path = place.path().with_file_name("").join(name)
            // If not, it may be another macro of that name, or no call at all; `settle` will know.
            && path.exists()
        {
            let text = read_text(&path).map_err(|cause| Error::at(&place, cause))?;
            let kind = self.content_of(&Source::of_file(&path, &text));
            (self.file(&path, &Folder::beside(&path), &place, kind)?, kind)
        } else {
            return Ok(false);
        };
        let (mut range, mut replacement) = (call.range.clone(), replacement);
        if let (Content::Items, Some(end)) = (kind, call.semicolon_end) {
            range.end = end;
        }
        if kind == Content::Items && !call.cfgs.is_empty() {
            let tree = Tree::of_file(&replacement, ANY_CRATE, self.settings.target.edition)?;
            let mut guards = Edits::default();
            for attribute in &call.cfgs {
                edits.delete(span(attribute));
                put_items_under(
                    &tree,
                    &source.text()[span(&attribute[2..attribute.len() - 1])],
                    &mut guards,
                );
            }
            replacement = replacement.edited(guards)?;
        }
        if kind == Content::Items && replacement.text().contains("//") {
            replacement.push("\n");
        }
        edits.replace(range, replacement);
        Ok(true)
    }

    fn expansion(&self, rules: &str, call: &Call, source: &Source) -> Option<String> {
        let rules = lex(rules, DEFINITION, self.settings.target.edition).ok()?;
        let spelled = docs::spell_out(call.from_name, source.text());
        let from_name = spelled.as_deref().unwrap_or(call.from_name);
        let arguments = &from_name[3..from_name.len() - 1];
        let tokens = Macro::parse(&rules[1..rules.len() - 1], false)?.expand(arguments)?;
        let written = Written::of_expansion(&tokens, |_| Some("crate".to_owned()))?;
        written.without_clashes("", self.settings.target.edition).ok()
    }

    /// A text that parses as neither counts as what its first word suggests, for the error's sake.
    fn content_of(&self, source: &Source) -> Content {
        let Ok(tokens) = self.lex(source) else { return Content::Items };
        let parses = |entry| Tree::parse(tokens.clone(), &entry).is_ok();
        let starts_like_item = tokens.first().is_none_or(|t| t.is_word() || t.kind == Kind::POUND);
        if parses(TopEntryPoint::SourceFile) || starts_like_item && !parses(TopEntryPoint::Expr) {
            Content::Items
        } else {
            Content::Expression
        }
    }
}

#[derive(Clone, Copy, PartialEq)]
enum Content {
    Items,
    Expression,
}

struct Call<'t> {
    name: &'t Token<'t>,
    /// Of its path, if that has several.
    first_segment: Option<&'t str>,
    /// The `#[cfg]` attributes before it.
    cfgs: Vec<&'t [Token<'t>]>,
    /// From its name to its closing bracket.
    from_name: &'t [Token<'t>],
    /// With their brackets.
    arguments: &'t [Token<'t>],
    range: std::ops::Range<usize>,
    semicolon_end: Option<usize>,
}

impl<'t> Call<'t> {
    fn at(tokens: &'t [Token<'t>], name: usize) -> Self {
        let end = name + 2 + tree_len(&tokens[name + 2..]);
        let mut start = name;
        while let [.., first, second] = &tokens[..start]
            && (first.text, second.text) == (":", ":")
        {
            start -= 2;
            let has_segment = tokens[..start].last().map(|token| token.kind);
            start -= usize::from(matches!(has_segment, Some(Kind::IDENT | Kind::CRATE_KW)));
        }
        let semicolon = tokens.get(end).filter(|token| token.kind == Kind::SEMICOLON);
        Self {
            name: &tokens[name],
            first_segment: tokens[start..name]
                .iter()
                .find(|token| token.is_word())
                .map(Token::name),
            cfgs: Vec::from_iter(
                prefix(tokens, start).1.into_iter().filter(|a| a[2].text == "cfg"),
            ),
            from_name: &tokens[name..end],
            arguments: &tokens[name + 2..end],
            range: span(&tokens[start..end]),
            semicolon_end: semicolon.map(|token| token.range().end),
        }
    }
}

/// Writes an attribute before each item of a file.
fn put_items_under(file: &Tree, meta: &str, edits: &mut Edits) {
    for item in file.root().children().filter(|child| child.kind() != Kind::ATTR) {
        edits.insert(item.range().start, format!("#[{meta}] "));
    }
}

/// Whether a macro declares a module, or includes code.
/// No edit of its definition could then serve every call.
fn needs_its_arguments(rules: &[Token]) -> bool {
    (0..rules.len()).any(|at| {
        let text = |ahead: usize| rules.get(at + ahead).map_or("", |token| token.text);
        match (text(0), text(1), text(2), text(3)) {
            ("mod", _, ";", _) | ("mod", "$", _, ";") => true,
            ("mod", "$", _, ":") => text(5) == ";",
            ("include", "!", ..) => true,
            _ => false,
        }
    })
}

pub fn read_bytes(path: &Path) -> std::result::Result<Vec<u8>, String> {
    let fail = |cause: String| format!("cannot read {}: {cause}", shown(path).display());
    match std::fs::metadata(path) {
        Ok(about) if !about.is_file() => Err(fail("it is not a file".into())),
        Ok(about) if about.len() > MAX_FILE_BYTES => Err(fail("it is over 16 MB".into())),
        _ => std::fs::read(path).map_err(|error| fail(error.to_string())),
    }
}

pub fn read_text(path: &Path) -> std::result::Result<String, String> {
    String::from_utf8(read_bytes(path)?).map_err(|error| {
        let valid = &error.as_bytes()[..error.utf8_error().valid_up_to()];
        let line = 1 + valid.iter().filter(|&&byte| byte == b'\n').count();
        format!("{}:{line}: the file is not UTF-8", shown(path).display())
    })
}
