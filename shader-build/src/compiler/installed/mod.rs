//! The compilers that a user installs: `glslc`, `dxc` and `slangc`.

use super::{Invocation, Raw};
use crate::Diagnostic;
use crate::options::{Choice, CompileOptions};
use crate::source::{Includes, Inputs};

#[derive(Default)]
pub(super) struct Installed {}

impl Installed {
    /// Finds the job's compiler and names its exact version.
    pub fn identity(
        &self,
        options: &CompileOptions,
        _inputs: &mut Inputs,
    ) -> Result<String, Diagnostic> {
        Err(unsupported(options))
    }

    pub fn compile(
        &self,
        invocation: &Invocation,
        _includes: &mut Includes,
    ) -> Result<Raw, Vec<Diagnostic>> {
        Err(unsupported(&invocation.job.options).into())
    }
}

fn unsupported(options: &CompileOptions) -> Diagnostic {
    Diagnostic::error(format!("`{}` is not supported", options.compiler.word()))
}
