//! Describes each struct apart from its layout, so that its forms in all shaders can be converted.

use super::fragment::StructForm;
use super::input::HeaderModules;
use super::names::Case;
use super::shared::{Shared, SharedPath, hash, shape_name};
use super::types::{Types, number};
use super::writer::{Code, Writer, emit};
use crate::model::{Matrix, Type};
use crate::settings::RustOptions;

/// Notes the form of each of `types`, whose structs are at `paths`, and the header that declares it.
pub(super) fn add(
    types: &Types,
    paths: &[SharedPath],
    options: &RustOptions,
    homes: &HeaderModules,
    shared: &mut Shared,
) {
    for &index in &types.defined {
        let (path, name) = (&paths[index], &types.reflection[types.nodes[index].id].name);
        shared.structs.homes.extend(homes.get(name).map(|home| (home.clone(), path.clone())));
        if !shared.structs.forms.contains_key(path) {
            let form = form(types, index, paths, options.types.get(name), shared);
            shared.structs.forms.insert(path.clone(), form);
        }
    }
}

/// `shared` has the forms of the structs that this one holds.
fn form(
    types: &Types,
    index: usize,
    paths: &[SharedPath],
    substitute: Option<&String>,
    shared: &Shared,
) -> StructForm {
    let (node, item) = (&types.nodes[index], &types.reflection[types.nodes[index].id]);
    let names = Vec::from_iter(node.fields.iter().map(|it| item.members[it.0].name.as_str()));
    let (mut shapes, mut held, mut out) = (Vec::new(), Vec::new(), Writer::new(2));
    let mut summary = format!(", {} bytes", node.span.size);
    out.open("rt::plain_struct! {");
    emit!(
        out,
        "/// {}, which shaders lay out in several ways. `From` converts to and from each.",
        Code(&item.name)
    );
    out.open(format_args!("pub struct {} {{", Case::Camel.ident(&item.name)));
    for (&(member, inner), field) in node.fields.iter().zip(Case::Snake.distinct(&names, |_| false))
    {
        let (member, inner) = (&item.members[member], inner.map(|node| &paths[node]));
        let shape =
            laid_out(types, &member.ty, &inner.map(|path| shape_name(path)).unwrap_or_default());
        shapes.push(format!("({}, {shape})", member.offset - node.span.start));
        held.extend(inner.cloned());

        let family =
            inner.and_then(|path| shared.structs.forms.get(path)).map_or("", |it| &it.family);
        let (ty, shape) = plain(types, &member.ty, family);
        let declared = types.describe(&member.ty);
        let declared = declared.trim_start_matches("row_major ");
        let separator = if shapes.len() == 1 { ':' } else { ',' };
        summary +=
            &format!("{separator} {} at {}", Code(&format!("{field}: {declared}")), member.offset);
        emit!(out, "/// {}.", Code(&format!("{declared} {}", member.name)));
        emit!(out, "{field}: {ty} => {shape},");
    }
    out.close("}");
    out.close("}");
    let plain = out.finish();
    // A header is another struct than one with the same members and no array after them.
    let identity = format!("{plain}{substitute:?}{}", item.members.len());
    StructForm {
        family: Shared::module_name(&format!("any {}", item.name), &hash(identity.as_bytes())),
        summary,
        shape: format!("rt::Shape::Struct(&[{}])", shapes.join(", ")),
        plain: substitute.is_none().then_some(plain),
        held,
    }
}

/// The shape of `ty` in the shader's memory. `held` is that of the struct in it.
fn laid_out(types: &Types, ty: &Type, held: &str) -> String {
    match ty {
        Type::Scalar(scalar) => bytes(scalar.size()),
        Type::Vector(scalar, count) => bytes(scalar.size() * count),
        Type::Pointer(_) => bytes(8),
        Type::Matrix(matrix) => matrix_shape(types.as_written(*matrix)),
        Type::Array { element, length, stride } => {
            array(length.value().unwrap_or(0), stride, &laid_out(types, element, held))
        }
        Type::Struct(_) => held.into(),
    }
}

/// The Rust type for `ty` with no padding, and its shape. `family` is that of the struct in it.
fn plain(types: &Types, ty: &Type, family: &str) -> (String, String) {
    let text = match *ty {
        Type::Scalar(scalar) => number(scalar).text,
        Type::Vector(scalar, count) => types.gapless(scalar, 1, count).text,
        Type::Pointer(_) => "u64".into(),
        Type::Matrix(matrix) => {
            let matrix @ Matrix { scalar, columns, rows, .. } = types.as_written(matrix);
            let text = match columns.min(rows) {
                1 => number(scalar).repeated(rows).repeated(columns).text,
                _ => types.gapless(scalar, columns, rows).text,
            };
            return (
                text,
                matrix_shape(Matrix { stride: rows * scalar.size(), row_major: false, ..matrix }),
            );
        }
        Type::Array { ref element, ref length, .. } => {
            let ((text, shape), length) =
                (plain(types, element, family), length.value().unwrap_or(0));
            let stride = format!("::core::mem::size_of::<{text}>()");
            return (format!("[{text}; {length}]"), array(length, stride, &shape));
        }
        Type::Struct(id) => {
            let name = Case::Camel.ident(&types.reflection[id].name);
            return (format!("super::{family}::{name}"), format!("super::{family}::__SHAPE"));
        }
    };
    (text, laid_out(types, ty, ""))
}

fn matrix_shape(Matrix { scalar, columns, rows, stride, row_major }: Matrix) -> String {
    let (across, down) = if row_major { (scalar.size(), stride) } else { (stride, scalar.size()) };
    array(columns, across, &array(rows, down, &bytes(scalar.size())))
}

fn bytes(size: u32) -> String {
    format!("rt::Shape::Bytes({size})")
}

fn array(count: u32, stride: impl std::fmt::Display, element: &str) -> String {
    format!("rt::Shape::Array({count}, {stride}, &{element})")
}
