//! Has the `wesl` crate resolve imports and conditions, and joins what is left into one text.

use std::borrow::Cow;
use std::cell::RefCell;
use std::collections::HashSet;

use wesl::syntax::{GlobalDeclaration, PathOrigin, Span, Spanned, TranslationUnit};
use wesl::{
    CompileOptions, CondCompError, Diagnostic, Error, Feature, Features, ImportError, Mangler,
    ModulePath, ResolveError, Resolver, ValidateError,
};

use super::Import;
use super::literals::Literals;
use super::mangling::{mangled, unmangled};
use super::places::{DEFINES, Linked, LinkedPart, ModuleFile};
use crate::protocol::Header;
use crate::wgsl_task::{Remark, WgslTask};
use crate::wgsl_text::{items, tokens};

pub fn link(task: &WgslTask, import: Import) -> Result<Linked, Box<Remark>> {
    let root =
        ModulePath::new(PathOrigin::Absolute, task.module.split('/').map(Into::into).collect());
    let file = Header { name: task.name.clone(), text: task.text.clone() };
    let modules =
        Modules { task, import, loaded: Default::default(), literals: Default::default() };
    modules.add(&root, file);
    let compile = |validate| {
        let features = features(&task.defines);
        let options = CompileOptions {
            validate,
            features,
            keep_root: true,
            mangle_root: true,
            ..Default::default()
        };
        wesl::compile(&root, &modules, &modules, &options).map_err(Diagnostic::from)
    };
    // Only the crate sees an import that hides a declaration. naga judges the rest, and knows more built-ins.
    let compiled = compile(true).or_else(|found| match *found.error {
        Error::ValidateError(ValidateError::Duplicate(_)) => Err(found),
        _ => compile(false),
    });
    let unit = compiled.map_err(|error| modules.remark(error))?.syntax;
    Ok(modules.join(unit))
}

/// A define is a flag if it is an integer, as a bool is too. `A = B` also turns on the flag `A_B`.
fn features(defines: &[(String, String)]) -> Features {
    let of_values =
        defines.iter().map(|(name, value)| (format!("{name}_{value}"), Feature::Enable));
    let own = defines.iter().map(|(name, value)| {
        let feature = match (value.as_str(), value.parse::<i64>()) {
            (_, Ok(0)) => Feature::Disable,
            ("", _) | (_, Ok(_)) => Feature::Enable,
            _ => Feature::Error,
        };
        (name.clone(), feature)
    });
    Features { default: Feature::Disable, flags: of_values.chain(own).collect() }
}

struct Modules<'a> {
    task: &'a WgslTask,
    import: Import<'a>,
    /// The shader first, and then in an order that differs between runs.
    loaded: RefCell<Vec<(ModulePath, ModuleFile)>>,
    literals: RefCell<Literals>,
}

impl Resolver for Modules<'_> {
    fn resolve_source<'a>(&'a self, path: &ModulePath) -> Result<Cow<'a, str>, ResolveError> {
        if let Some(index) = self.index_of(path) {
            return Ok(self.loaded.borrow()[index].1.read.text.clone().into());
        }
        let file = match &path.origin {
            PathOrigin::Package(name) if name == DEFINES && path.components.is_empty() => {
                self.defines()
            }
            PathOrigin::Package(name) => {
                (self.import)(&format!("{name}::{}", path.components.join("/")))
            }
            _ => (self.import)(&format!("package::{}", path.components.join("/"))),
        };
        if file.name.is_empty() {
            return Err(ResolveError::ModuleNotFound(path.clone(), file.text));
        }
        Ok(self.add(path, file).into())
    }

    /// Moves the span of each declaration by its module's `base`, since nothing else says where it is from.
    fn resolve_module(&self, path: &ModulePath) -> Result<TranslationUnit, ResolveError> {
        let parsed = self.resolve_source(path)?.parse::<TranslationUnit>();
        let mut unit =
            parsed.map_err(|it| Diagnostic::from(it).with_module_path(path.clone(), None))?;
        let base = self.base(self.index_of(path).unwrap_or_default());
        for declaration in &mut unit.global_declarations {
            let (Span { start, end }, node) = (declaration.span(), declaration.node_mut());
            let node = std::mem::replace(node, GlobalDeclaration::Void);
            *declaration = Spanned::new(node, Span::new(base + start..base + end));
        }
        Ok(unit)
    }
}

impl Mangler for Modules<'_> {
    fn mangle(&self, path: &ModulePath, item: &str) -> String {
        mangled(item, self.index_of(path).unwrap_or_default())
    }
}

impl Modules<'_> {
    /// Gives the text for the crate to read.
    fn add(&self, path: &ModulePath, Header { name, text }: Header) -> String {
        let read = self.literals.borrow_mut().hide(&text);
        let text = read.text.clone();
        self.loaded.borrow_mut().push((path.clone(), ModuleFile { name, read }));
        text
    }

    fn index_of(&self, path: &ModulePath) -> Option<usize> {
        self.loaded.borrow().iter().position(|it| it.0 == *path)
    }

    /// Above every offset in the module's own text, and above all that earlier modules are moved to.
    fn base(&self, index: usize) -> usize {
        self.loaded.borrow()[..=index].iter().map(|it| 2 * it.1.read.text.len() + 2).sum::<usize>()
            - self.loaded.borrow()[index].1.read.text.len()
            - 1
    }

    fn defines(&self) -> Header {
        let lines =
            self.task.defines.iter().map(|(name, value)| format!("const {name} = {value};\n"));
        let is_wgsl =
            |line: &String| Literals::default().hide(line).text.parse::<TranslationUnit>().is_ok();
        Header { name: DEFINES.into(), text: lines.filter(is_wgsl).collect() }
    }

    /// The indices of the modules, in an order that is the same in every run.
    fn in_order(&self) -> Vec<usize> {
        let loaded = self.loaded.borrow();
        let mut order = Vec::from_iter(0..loaded.len());
        order[1..].sort_by_key(|index| loaded[*index].0.to_string());
        order
    }

    fn join(self, mut unit: TranslationUnit) -> Linked {
        let (order, mut parts) = (self.in_order(), Vec::new());
        for declaration in std::mem::take(&mut unit.global_declarations) {
            let start = declaration.span().start;
            let index =
                (0..order.len()).rfind(|index| self.base(*index) <= start).unwrap_or_default();
            let source = start - self.base(index)..declaration.span().end - self.base(index);
            let file = order.iter().position(|it| *it == index).unwrap_or_default();
            parts.push(LinkedPart {
                file,
                source,
                declaration: declaration.into_inner(),
                start: 0,
            });
        }
        parts.sort_by_key(|part| (part.file, part.source.start));
        name_plainly(&parts);
        let mut directives =
            Vec::from_iter(unit.global_directives.iter().map(|it| format!("{it}\n")));
        directives.sort_unstable();
        directives.dedup();
        let mut text = directives.concat();
        for part in &mut parts {
            part.start = text.len();
            text += &format!("{}\n", part.declaration);
        }
        let loaded = self.loaded.into_inner();
        let files = order.iter().map(|index| loaded[*index].1.clone()).collect();
        Linked { restored: self.literals.into_inner().restore(&text), parts, files }
    }

    fn remark(&self, Diagnostic { error, detail }: Diagnostic<Error>) -> Box<Remark> {
        let mut remark =
            Box::new(Remark { message: unmangled(&error.to_string()), ..Remark::default() });
        let mut imported = None;
        match *error {
            Error::ParseError(error) => {
                let message = error.error.to_string();
                let (found, expected) = message.split_once(", expected ").unwrap_or((&message, ""));
                // Beyond a few, the parser's list only names the kinds of its tokens.
                let is_short = !expected.is_empty() && expected.len() <= 40;
                let expected = expected.trim_matches('`').replace('"', "").replace(", ", "`, `");
                let found = self.literals.borrow().restore(found).text;
                let found = found.replace("`identifier `", "`").replace("``", "`");
                if found.ends_with("`import`") {
                    remark.help = "imports come first in a file, and each ends with a `;`".into();
                }
                remark.message =
                    if is_short { format!("{found}, expected `{expected}`") } else { found };
            }
            Error::ResolveError(ResolveError::ModuleNotFound(path, tried)) => {
                remark.message = format!("cannot find the module `{path}`");
                remark.notes = tried.lines().map(Into::into).collect();
                imported = path.to_string().rsplit("::").next().map(str::to_owned);
            }
            Error::ImportError(
                ImportError::MissingDecl(_, name) | ImportError::Private(name, _),
            ) => {
                imported = Some(unmangled(&name));
            }
            Error::ValidateError(ValidateError::Duplicate(name)) => {
                imported = Some(unmangled(&name))
            }
            Error::CondCompError(CondCompError::UnexpectedFeatureFlag(name)) => {
                remark.message =
                    format!("`{name}` is no flag: its value is neither a bool nor an integer");
                remark.help = format!("test for one of its values, as in `@if({name}_VALUE)`");
            }
            _ => {}
        }
        let index = detail.module_path.and_then(|path| self.index_of(&path)).unwrap_or_default();
        let own = detail
            .span
            .map(|it| (index, it.start.checked_sub(self.base(index)).unwrap_or(it.start)));
        let place = imported.and_then(|name| self.import_of(&name)).or(own);
        let file = &self.loaded.borrow()[place.map_or(index, |it| it.0)].1;
        remark.file.clone_from(&file.name);
        remark.offset = place.map(|it| file.read.offset_in_source(it.1) as u32);
        remark
    }

    /// The first module with `name` in an import or a path, and the offset there.
    fn import_of(&self, name: &str) -> Option<(usize, usize)> {
        self.in_order().into_iter().find_map(|index| {
            let loaded = self.loaded.borrow();
            let tokens = tokens(&loaded[index].1.read.text);
            let items = items(&tokens);
            let imported =
                items.iter().filter(|it| it.keyword == "import").flat_map(|it| it.tokens);
            let in_paths =
                tokens.array_windows().filter_map(|[a, b, c]| match (a.text, b.text, c.text) {
                    (":", ":", _) => Some(c),
                    (_, ":", ":") => Some(a),
                    _ => None,
                });
            Some((index, imported.chain(in_paths).find(|it| it.text == name)?.start))
        })
    }
}

/// Gives its own name back to each entry point, and to each declaration whose name nothing else has.
fn name_plainly(parts: &[LinkedPart]) {
    let texts = Vec::from_iter(parts.iter().map(|it| it.declaration.to_string()));
    let tokens = Vec::from_iter(texts.iter().map(|text| tokens(text)));
    let mut taken = HashSet::<String>::from_iter(tokens.iter().flatten().map(|it| it.text.into()));
    let is_entry =
        |index: usize| items(&tokens[index]).first().is_some_and(|it| it.stage().is_some());
    for (index, part) in parts.iter().enumerate() {
        let mut ident = match &part.declaration {
            GlobalDeclaration::Declaration(it) => it.ident.clone(),
            GlobalDeclaration::TypeAlias(it) => it.ident.clone(),
            GlobalDeclaration::Struct(it) => it.ident.clone(),
            GlobalDeclaration::Function(it) => it.ident.clone(),
            GlobalDeclaration::Void | GlobalDeclaration::ConstAssert(_) => continue,
        };
        let name = unmangled(&ident.name());
        let is_free = taken.insert(name.clone()) || (part.file == 0 && is_entry(index));
        ident.rename(if is_free { name } else { mangled(&name, part.file) });
    }
}
