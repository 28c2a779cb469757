//! The text of one struct.

use std::collections::HashSet;

use super::names::{Case, Ident};
use super::rust_type::RustType;
use super::shared::Shared;
use super::writer::{Code, Writer, emit};
use crate::model::Diagnostic;
use crate::settings::RustOptions;

/// What every generated struct has without being asked.
const BUILT_IN: [&str; 7] = ["Clone", "Copy", "Debug", "Default", "PartialEq", "Pod", "Zeroable"];

/// The longest array that serde handles by itself.
const SERDE_ARRAY: u32 = 32;

pub(super) struct Field {
    /// In the shader.
    pub name: String,
    /// Its declaration there.
    pub about: String,
    /// Like `offset 16`.
    pub place: String,
    /// In the Rust struct.
    pub offset: u32,
    pub ty: RustType,
}

pub(super) struct Definition<'a> {
    /// In the shader.
    name: &'a str,
    size: u32,
    /// By offset.
    pub fields: Vec<Field>,
    /// Its type is that of one element.
    pub runtime_array: Option<Field>,
}

impl<'a> Definition<'a> {
    pub fn new(name: &'a str, size: u32) -> Self {
        Self { name, size, fields: Vec::new(), runtime_array: None }
    }

    pub fn field_names(&self) -> Vec<Ident> {
        let names: Vec<&str> = self.fields.iter().map(|field| field.name.as_str()).collect();
        Case::Snake.distinct(&names, |_| false)
    }

    pub fn write(&self, out: &mut Writer, about: &str, options: &RustOptions) {
        let last_segment = |path: &str| path.rsplit("::").next().unwrap_or_default().to_owned();
        let mut derives = options.derives.clone();
        derives.retain(|path| !BUILT_IN.contains(&last_segment(path).as_str()));
        let is_serde = |path: &String| matches!(&*last_segment(path), "Serialize" | "Deserialize");
        let has_serde = derives.iter().any(|path| is_serde(path) && !path.starts_with("rkyv"));

        let names = self.field_names();
        let taken: HashSet<&str> = names.iter().map(Ident::plain).collect();
        let mut paddings = (0..)
            .map(|number| format!("_pad{number}"))
            .filter(|padding| !taken.contains(padding.as_str()));
        let mut pad = |out: &mut Writer, from: u32, to: u32| {
            if from < to {
                let skip = if has_serde { "#[serde(skip)] " } else { "" };
                emit!(
                    out,
                    "{from} => [{skip}{}: {}],",
                    paddings.next().unwrap_or_default(),
                    to - from
                );
            }
        };

        out.open("rt::pod_struct! {");
        emit!(out, "/// {about}");
        if !derives.is_empty() {
            emit!(out, "#[derive({})]", derives.join(", "));
        }
        out.open(format_args!("pub struct {}: {} {{", Case::Camel.ident(self.name), self.size));
        let mut end = 0;
        for (field, name) in self.fields.iter().zip(&names) {
            pad(out, end, field.offset);
            emit!(out, "/// {}, at {}.", Code(&field.about), field.place);
            if has_serde && field.ty.lengths.iter().any(|&length| length > SERDE_ARRAY) {
                let wrap = |inner, _| format!("rt::Each::<{inner}>");
                let shape = field.ty.lengths.iter().fold("rt::Whole".to_owned(), wrap);
                emit!(out, "#[serde(with = \"{shape}\")]");
            }
            emit!(out, "{} => {name}: {},", field.offset, field.ty.text);
            end = field.offset + field.ty.size;
        }
        pad(out, end, self.size);
        out.close("}");
        out.close("}");
    }

    /// Names the user's type, and asserts what the struct's own macro would have.
    fn write_substitute(&self, out: &mut Writer, path: &str) -> Result<(), Diagnostic> {
        let refuse = |why: &str, help: &str| {
            let message = format!("`{path}` cannot stand in for `{}`: {why}", self.name);
            Err(Diagnostic::error(message).about(self.name).with_help(help))
        };
        if self.runtime_array.is_some() {
            return refuse("it ends with a runtime-sized array", "substitute that array's element");
        }
        if matches!(path.split_once("::"), None | Some(("self" | "super", _))) {
            return refuse("the path is relative", "begin it with `crate::` or a crate's name");
        }
        let (name, size) = (Case::Camel.ident(self.name), self.size);
        emit!(out, "/// The type that the settings give for {}.", Code(self.name));
        emit!(out, "pub type {name} = {path};");
        out.gap();
        out.open("const _: () = {");
        let mut assert = |value: String, expected: u32, claim: String| {
            let message = format!("\"`{path}` must {claim}, as the shader's `{name}` does\"");
            out.list(
                "::core::assert!(",
                &[format!("::core::mem::{value} == {expected}"), message],
                ");",
            );
        };
        assert(format!("size_of::<{name}>()"), size, format!("take {size} bytes"));
        for (Field { offset, .. }, field) in self.fields.iter().zip(self.field_names()) {
            let claim = format!("have `{field}` at offset {offset}");
            assert(format!("offset_of!({name}, {field})"), *offset, claim);
        }
        out.close("};");
        Ok(())
    }
}

/// The body of the module for a struct of a shader, which covers its bytes from `start` on.
pub(super) fn block_text(
    definition: &Definition,
    start: u32,
    options: &RustOptions,
) -> Result<String, Diagnostic> {
    let mut out = Shared::body();
    if let Some(path) = options.types.get(definition.name) {
        definition.write_substitute(&mut out, path)?;
        return Ok(out.finish());
    }
    let (name, size) = (Code(definition.name), definition.size);
    let about = match &definition.runtime_array {
        Some(array) => format!("The {size} bytes of {name} before {}.", Code(&array.about)),
        None if start > 0 => format!("The {size} bytes of {name} from offset {start} on."),
        None => format!("{name}, in {size} bytes."),
    };
    definition.write(&mut out, &about, options);
    if let Some(Field { about, place, ty, .. }) = &definition.runtime_array {
        out.gap();
        out.open(format_args!(
            "impl rt::RuntimeArray for {} {{",
            Case::Camel.ident(definition.name)
        ));
        emit!(out, "/// One of {}, at {place} with a stride of {}.", Code(about), ty.size);
        emit!(out, "type Element = {};", ty.text);
        out.close("}");
        out.gap();
        let element =
            format!("<{} as rt::RuntimeArray>::STRIDE", Case::Camel.ident(definition.name));
        emit!(out, "const _: () = ::core::assert!({element} == {});", ty.size);
    }
    Ok(out.finish())
}
