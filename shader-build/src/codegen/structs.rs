//! The text of structs, the modules that hold them, and their names in a shader's module.

use std::collections::{HashMap, HashSet};

use super::names::{Case, Ident};
use super::shared::{Shared, SharedPath, hash};
use super::types::{LINK, Node, RustType, Types};
use super::writer::{Code, Writer, emit};
use crate::options::RustOptions;
use crate::{Diagnostic, sorted};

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

    fn field_names(&self) -> Vec<Ident> {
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
        let mut paddings = (0..)
            .map(|number| format!("_pad{number}"))
            .filter(|padding| names.iter().all(|name| name.plain() != padding));
        let mut pad = |out: &mut Writer, from: u32, to: u32| {
            if from < to {
                let skip = if has_serde { "#[serde(skip)] " } else { "" };
                emit!(
                    out,
                    "{skip}{from} => [{}: {}],",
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

/// Replaces each link in `text` by what `target` gives for its node.
fn resolve(text: &str, mut target: impl FnMut(usize) -> String) -> String {
    let mut resolved = String::new();
    for (position, part) in text.split(LINK).enumerate() {
        match part.parse() {
            Ok(index) if position % 2 == 1 => resolved += &target(index),
            _ => resolved += part,
        }
    }
    resolved
}

/// A hash for each node, of its text and that of everything that it leads to.
fn hashes(types: &Types) -> Vec<String> {
    let count = types.nodes.len();
    let (mut own, mut later) = (vec![String::new(); count], vec![Vec::new(); count]);
    // An address may lead in a circle, so a struct that has one is hashed only by itself for now.
    for &index in &types.defined {
        let text = &types.nodes[index].text;
        let (has_address, mut unknown) = (text.contains("rt::DeviceAddress<\0"), Vec::new());
        let text = resolve(text, |link| {
            if has_address || !later[link].is_empty() {
                unknown.push(link);
                return String::new();
            }
            own[link].clone()
        });
        (own[index], later[index]) = (hash(text.as_bytes()), unknown);
    }
    let with_the_rest = |root: usize| {
        let (mut visits, mut positions) = (vec![root], HashMap::from([(root, 0)]));
        let (mut bytes, mut done) = (Vec::new(), 0);
        while done < visits.len() {
            bytes.extend_from_slice(own[visits[done]].as_bytes());
            for &link in &later[visits[done]] {
                let position = *positions.entry(link).or_insert(visits.len() as u32);
                visits.extend((position as usize == visits.len()).then_some(link));
                bytes.extend_from_slice(&position.to_le_bytes());
            }
            done += 1;
        }
        hash(&bytes)
    };
    (0..count).map(with_the_rest).collect()
}

/// Adds the module of each node to `shared`, and returns the paths of their structs.
pub(super) fn share(types: &Types, shared: &mut Shared) -> Vec<SharedPath> {
    let name = |node: &Node| types.reflection[node.id].name.as_str();
    let modules: Vec<String> = (types.nodes.iter().zip(hashes(types)))
        .map(|(node, hash)| Shared::module_name(name(node), &hash))
        .collect();
    let paths: Vec<SharedPath> = (types.nodes.iter().zip(&modules))
        .map(|(node, module)| format!("{module}::{}", Case::Camel.ident(name(node))))
        .collect();
    for (node, module) in types.nodes.iter().zip(&modules) {
        shared.add_named(module, &resolve(&node.text, |link| format!("super::{}", paths[link])));
    }
    paths
}

/// Whether generated code keeps this name for a type of its own.
pub(super) fn is_reserved(name: &str) -> bool {
    let is_number = |text: &str| !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit());
    matches!(name, "Push" | "Specialization" | "Variant" | "Vertex")
        || name.strip_prefix("Set").is_some_and(is_number)
}

/// The name of each struct in its shader's module. `push` is the path of that shader's `Push`.
pub(super) fn public_names<'p>(
    types: &Types,
    paths: &'p [SharedPath],
    push: Option<&SharedPath>,
) -> Vec<(Ident, &'p SharedPath)> {
    let name_of = |node: &Node| types.reflection[node.id].name.as_str();
    let mut seen = HashSet::new();
    let mut structs: Vec<(&Node, &SharedPath)> = types.nodes.iter().zip(paths).collect();
    structs.retain(|(node, path)| seen.insert((name_of(node), *path)));
    sorted::sort_by_key(&mut structs, |(node, _)| name_of(node));
    let (mut names, mut named) = (Vec::new(), Vec::new());
    for namesakes in structs.chunk_by(|a, b| name_of(a.0) == name_of(b.0)) {
        let name = name_of(namesakes[0].0);
        let blocks = namesakes.iter().filter(|(node, _)| node.is_block).count();
        for &(node, path) in namesakes {
            if Some(path) == push && Case::Camel.ident(name).plain() == "Push" {
                continue;
            }
            let is_plain = namesakes.len() == 1 || (node.is_block && blocks == 1);
            names.push(if is_plain { name.into() } else { format!("{name} in {}", node.owner) });
            named.push(path);
        }
    }
    Case::Camel.distinct(&names, is_reserved).into_iter().zip(named).collect()
}
