//! Turns reflection into Rust.
//!
//! [`generate`] makes a [`Fragment`] of each group of shaders, knowing nothing of the others, and
//! [`assemble`] joins fragments with little more than concatenation. That works because every type
//! lives in a private module that is named after a hash of its definition: equal types of any two
//! fragments are one piece, which each shader's module re-exports under the plain name.

mod assemble;
mod block_rules;
mod constants;
mod names;
mod pipelines;
mod scope;
mod sets;
mod shader;
mod shared;
mod slots;
mod specialization;
mod structs;
mod types;
mod units;
mod values;
mod variants;
mod vertex;
mod writer;

pub use assemble::Form;
pub(crate) use assemble::assemble;
pub(crate) use constants::generate_constants;
pub(crate) use names::module_path;
#[cfg(feature = "watch")]
pub(crate) use values::scalar_value;

use crate::Diagnostic;
use crate::link::Linked;
use crate::model::Reflection;
use crate::options::{RustOptions, Variant};
use shared::Shared;

use crate::stored::{stored_enums, stored_structs};

/// The most Rust that one group may give, in bytes.
const MAX_SIZE: usize = 32 << 20;

/// Shader files that pipelines connect, or a single one.
pub(crate) struct Group<'a> {
    pub units: Vec<Unit<'a>>,
    /// Their members are [`Job::index`]es.
    pub pipelines: Vec<Linked>,
    /// What the reloader needs to compile the group again.
    pub recipe: &'a str,
    /// Only [`Form::Expression`] gives another fragment than the rest: it has no types.
    pub form: Form,
}

/// One file, which becomes one module.
pub(crate) struct Unit<'a> {
    pub file: &'a str,
    /// From [`module_path`].
    pub module: &'a [String],
    pub options: &'a RustOptions,
    pub jobs: Vec<Job<'a>>,
}

/// One SPIR-V module of a unit.
pub(crate) struct Job<'a> {
    /// Its position in the group.
    pub index: usize,
    /// With a name, the entry point gets a module of its own. So does each of several.
    pub entry: Option<&'a str>,
    pub variant: &'a Variant,
    pub reflection: &'a Reflection,
    /// Hexadecimal digits that identify its words.
    pub spirv: &'a str,
}

/// The Rust of one group. It holds no absolute path, and nothing about other groups.
#[derive(Clone, Debug, Default, PartialEq, Eq)]
pub(crate) struct Fragment {
    pub pieces: Vec<Piece>,
}

/// Text that [`assemble`] copies.
#[derive(Clone, Debug, PartialEq, Eq)]
pub(crate) struct Piece {
    pub kind: PieceKind,
    pub key: String,
    pub text: String,
}

/// What a [`Piece`] is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(crate) enum PieceKind {
    /// An item of the private module. Pieces with one key have one text.
    Shared,
    /// No text. The key is a [`Job::spirv`].
    Spirv,
    /// The body of a module. The key is its path, a line break, and the file that it comes from.
    Module,
    /// A module's lines of `ALL`, with the module's key.
    Listing,
    /// A shader without its words. The key is a [`Job::spirv`].
    Expression,
}

stored_structs! {
    Fragment { pieces }
    Piece { kind, key, text }
}

stored_enums! { PieceKind { Shared, Spirv, Module, Listing, Expression } }

impl Piece {
    fn of_module(kind: PieceKind, path: &[String], origin: &str, text: String) -> Self {
        Self { kind, key: format!("{}\n{origin}", path.join("::")), text }
    }
}

/// The Rust of one group, or the errors of all its units.
pub(crate) fn generate(group: &Group) -> Result<Fragment, Vec<Diagnostic>> {
    if group.form == Form::Expression {
        return Ok(Fragment { pieces: vec![units::expression(group)?] });
    }
    let mut shared = Shared::default();
    let recipe = shared.add_recipe(group.recipe);
    let (mut pieces, mut errors, mut stages) = (Vec::new(), Vec::new(), pipelines::Members::new());
    for unit in &group.units {
        match units::write(unit, &recipe, &mut shared, &mut stages) {
            Ok(written) => pieces.extend(written),
            Err(error) => errors.push(error.in_file(unit.file)),
        }
    }
    if !errors.is_empty() {
        return Err(errors);
    }
    for pipeline in &group.pipelines {
        pieces.push(pipelines::write(pipeline, &stages, &mut shared)?);
    }
    pieces.extend(shared.into_pieces());
    for job in group.units.iter().flat_map(|unit| &unit.jobs) {
        pieces.push(Piece { kind: PieceKind::Spirv, key: job.spirv.into(), text: String::new() });
    }
    if pieces.iter().map(|piece| piece.text.len()).sum::<usize>() > MAX_SIZE {
        return Err(group.units.iter().map(|unit| too_large().in_file(unit.file)).collect());
    }
    Ok(Fragment { pieces })
}

fn too_large() -> Diagnostic {
    Diagnostic::error(format!("the generated Rust would take more than {} MiB", MAX_SIZE >> 20))
        .with_help("use fewer variants or smaller types, or split the pipelines that connect them")
}
