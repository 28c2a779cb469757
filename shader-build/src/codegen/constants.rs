//! The module of a header's constants.

use super::Fragment;
use super::fragment::{Piece, PieceKind};
use super::names::Case;
use super::values::{math_type, scalar_type, scalar_value};
use super::writer::{Code, USE_RUNTIME, Writer, emit};
use crate::model::Constant;
use crate::settings::RustOptions;

/// The module that holds the constants of the header `file`.
pub(crate) fn generate_constants(
    file: &str,
    module: &[String],
    constants: &[Constant],
    options: &RustOptions,
) -> Fragment {
    let mut out = Writer::new(module.len());
    emit!(out, "//! The constants of {}.", Code(file));
    out.line(USE_RUNTIME);
    let names: Vec<&str> = constants.iter().map(|constant| constant.name.as_str()).collect();
    for (constant, name) in constants.iter().zip(Case::Upper.distinct(&names, |_| false)) {
        let (scalar, rows) = (constant.scalar, constant.components.len() as u32);
        let values: Vec<String> =
            constant.components.iter().map(|&bits| scalar_value(scalar, bits)).collect();
        let (number, values) = (scalar_type(scalar), values.join(", "));
        out.gap();
        emit!(out, "/// {}.", Code(&format!("{} {}", scalar.describe(1, rows), constant.name)));
        match math_type(options.math, scalar, 1, rows) {
            Some((vector, _)) => {
                emit!(out, "pub const {name}: {vector} = <{vector}>::new({values});")
            }
            None if rows == 1 => emit!(out, "pub const {name}: {number} = {values};"),
            None => emit!(out, "pub const {name}: [{number}; {rows}] = [{values}];"),
        }
    }
    Fragment::new(
        vec![Piece::of_module(PieceKind::Module, module, file, out.finish())],
        Default::default(),
        "",
    )
}
