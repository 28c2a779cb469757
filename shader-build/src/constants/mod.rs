//! The constants of a header, with the values that the compiler gives them.

use crate::Diagnostic;
use crate::compiler::{Compiled, Compilers};
use crate::model::Constant;
use crate::plan::Job;
use crate::source::Includes;

pub(crate) fn probe(
    _compilers: &Compilers,
    _job: &Job,
    _includes: &mut Includes,
) -> Result<Compiled, Vec<Diagnostic>> {
    Err(Diagnostic::error("`constants` is not supported").into())
}

pub(crate) fn read(_words: &[u32]) -> Result<Vec<Constant>, Diagnostic> {
    Ok(Vec::new())
}
