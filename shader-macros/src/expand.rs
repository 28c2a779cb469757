//! Runs the pipeline for one call, and turns its result into tokens.

use std::collections::{BTreeSet, HashMap};
use std::env;
use std::path::{Path, PathBuf};
use std::sync::{LazyLock, Mutex, PoisonError};

use proc_macro::{Delimiter, Group, Literal, Span, TokenStream, TokenTree};
use shader_build::Diagnostic;
use shader_build::internal::{
    Cache, Form, Inputs, MacroCall, Package, Parallelism, Profile, Selection, Session,
};

/// Keeps workers warm from one call to the next. It holds nothing of any one crate, since
/// rust-analyzer expands all crates in one process.
static SESSION: LazyLock<Session> = LazyLock::new(|| {
    let session = Session::new("shader-macros", Cache::from_env(), Parallelism::under_cargo());
    // rust-analyzer sets this for its macro server, and answers nothing while a macro runs.
    let is_editor = env::var_os("RUST_ANALYZER_INTERNALS_DO_NOT_USE").is_some();
    if is_editor { session.without_waiting() } else { session }
});

pub fn expand(input: TokenStream) -> TokenStream {
    let call = match MacroCall::parse(input.into()) {
        Ok(call) => call,
        Err((span, message)) => return compile_error(&message, span.unwrap()),
    };
    let form = if call.module.is_some() { Form::Module } else { Form::Expression };
    let mut inputs = Inputs::default();
    let bodies = match generate(&call, form, &mut inputs) {
        Ok(bodies) => bodies,
        Err(diagnostics) => {
            let rendered: Vec<_> = diagnostics.iter().map(Diagnostic::to_string).collect();
            return compile_error(
                rendered.join("\n\n").trim_start_matches("error: "),
                call.span.unwrap(),
            );
        }
    };

    let tracking = tracking(&inputs);
    let mut out = TokenStream::new();
    match call.module {
        Some(header) => {
            for (condition, body) in bodies {
                out.extend([
                    tokens(condition),
                    header.clone().into(),
                    braces(tokens(&(body + &tracking))),
                ]);
            }
        }
        None => {
            let choices: String = bodies
                .iter()
                .map(|(condition, body)| format!("{condition} let shader = {body};"))
                .collect();
            out = braces(tokens(&format!("{tracking} {choices} shader")));
        }
    }
    out
}

/// The Rust for each profile, after the attribute that selects it. A macro cannot see the profile.
fn generate(
    call: &MacroCall,
    form: Form,
    inputs: &mut Inputs,
) -> Result<Vec<(&'static str, String)>, Vec<Diagnostic>> {
    // Not the span's file: rust-analyzer gives none.
    let root = env::var_os("CARGO_MANIFEST_DIR")
        .ok_or_else(|| Diagnostic::error("CARGO_MANIFEST_DIR is not set: build with Cargo"))?;
    let (package, selection) = call.apply_to(open_package(root.as_ref())?)?;
    let mut build = |profile| build(&package, &selection, profile, form, inputs);
    Ok(if package.settings.depends_on_profile() {
        vec![
            ("#[cfg(debug_assertions)]", build(Profile::Debug)?),
            ("#[cfg(not(debug_assertions))]", build(Profile::Release)?),
        ]
    } else {
        vec![("", build(Profile::Debug)?)]
    })
}

fn build(
    package: &Package,
    selection: &Selection,
    profile: Profile,
    form: Form,
    inputs: &mut Inputs,
) -> Result<String, Vec<Diagnostic>> {
    let built = SESSION.build(&SESSION.plan(package, selection, profile), form, &|_, _, _| {});
    if built.failed() {
        return Err(built.diagnostics);
    }
    inputs.extend(&built.inputs);
    // Stable Rust gives a macro no warnings, and a `#[deprecated]` trick would break `deny(warnings)`.
    built.diagnostics.iter().for_each(warn_once);
    built.rust(&|module| Literal::byte_string(&module.bytes).to_string())
}

/// Every call and each profile would repeat a warning about the manifest.
fn warn_once(warning: &Diagnostic) {
    static WARNED: Mutex<BTreeSet<String>> = Mutex::new(BTreeSet::new());
    // rustc's standard error is read by Cargo, which takes a line that starts with `{` for JSON.
    let text = warning.to_string().replace("\n{", "\n {");
    if WARNED.lock().unwrap_or_else(PoisonError::into_inner).insert(text.clone()) {
        eprintln!("{text}\n");
    }
}

/// Parses each text of a manifest once, however many calls a crate has.
fn open_package(root: &Path) -> Result<Package, Vec<Diagnostic>> {
    static PACKAGES: LazyLock<Mutex<HashMap<PathBuf, Package>>> = LazyLock::new(Mutex::default);
    let mut packages = PACKAGES.lock().unwrap_or_else(PoisonError::into_inner);
    if let Some(package) = packages.get(root).filter(|package| package.is_current()) {
        return Ok(package.clone());
    }
    let package = Package::open(root)?;
    packages.insert(root.to_owned(), package.clone());
    Ok(package)
}

/// Items that make rustc list the inputs for Cargo. They leave nothing in the binary.
fn tracking(inputs: &Inputs) -> String {
    // The programs of installed compilers are large, and rustc would read them for every call.
    let is_small =
        |path: &&PathBuf| path.metadata().is_ok_and(|metadata| metadata.len() <= 16 << 20);
    let files = inputs.files.iter().filter(is_small).filter_map(|path| path.to_str());
    let files = files.map(|path| format!("const _: &[u8] = ::core::include_bytes!({path:?});"));
    let variables = inputs.variables.iter().map(|name| {
        format!("const _: ::core::option::Option<&str> = ::core::option_env!({name:?});")
    });
    files.chain(variables).collect()
}

fn tokens(text: &str) -> TokenStream {
    text.parse().unwrap_or_else(|error| {
        compile_error(&format!("shader-build generated invalid Rust: {error}"), Span::call_site())
    })
}

fn braces(inner: TokenStream) -> TokenStream {
    TokenTree::from(Group::new(Delimiter::Brace, inner)).into()
}

/// With braces it is both an item and an expression.
fn compile_error(message: &str, span: Span) -> TokenStream {
    let mut call: TokenStream = "::core::compile_error!".parse().unwrap_or_default();
    call.extend(braces(TokenTree::from(Literal::string(message)).into()));
    let respan = |mut token: TokenTree| {
        token.set_span(span);
        token
    };
    call.into_iter().map(respan).collect()
}
