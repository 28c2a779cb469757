//! The numeric macros and `const` globals of a header, with the values that its compiler gives them.
//!
//! The preprocessor says which constants there are, and a generated shader then passes each to an
//! overloaded function, so that the SPIR-V holds both its type and its folded value.

mod candidates;

mod values;

use super::header_probe::{self, HeaderProbe, without_version};
use super::language::harness::{Harness, TYPED_FALSE};
use super::{Compilers, language};
use crate::model::{Compiled, Constant, Diagnostic, JobOutput};
use crate::plan::Job;
use crate::source::Includes;
use crate::spirv::Evaluated;
use candidates::ConstantName;

/// Evaluates the constants of the header `includes.sources[0]`.
pub(crate) fn probe(
    compilers: &Compilers,
    job: &Job,
    includes: &mut Includes,
) -> Result<Compiled, Vec<Diagnostic>> {
    let mut job = job.clone();
    job.options.auto_bind = true;
    let folding = compilers.backend(&job.options).folding_arguments();
    job.options.compiler_args.extend(folding.iter().map(|argument| argument.to_string()));
    let (constants, warnings) =
        header_probe::run(compilers, &job, includes, "constants", |it, all| it.constants(all))?;
    Ok(Compiled { output: JobOutput::Constants(constants), warnings })
}

impl HeaderProbe<'_, '_> {
    fn constants(
        &mut self,
        harnesses: &[Harness],
    ) -> Result<(Vec<Constant>, Vec<Diagnostic>), Vec<Diagnostic>> {
        let header = self.header.clone();
        let file = header.name.rsplit('/').next().unwrap_or_default();
        let qualifiers = language::of(self.job.options.language).map(|it| it.constant_qualifiers());

        let plain = without_version(&header.content);
        let (macros, marked) =
            (candidates::macro_names(&header.content, file), candidates::mark_includes(&plain));
        self.set_text(0, harnesses[0].expanding(&macros));
        self.set_text(1, marked);
        let preprocessed = self.compilers.preprocess(&self.job, &mut self.includes);
        self.set_text(1, plain.text);
        // The marks move lines, so errors are taken from the header as it was written.
        let preprocessed =
            preprocessed.map_err(|errors| self.run(&harnesses[0], &[]).err().unwrap_or(errors))?;
        let candidates = candidates::find(&preprocessed, &macros, qualifiers.unwrap_or_default());

        let values = match self.run(&harnesses[0], &candidates) {
            Ok(values) => values,
            Err(_) => {
                let harness = self.in_first_stage_that_compiles(harnesses, |it, harness| {
                    it.run(harness, &[]).map(|_| harness)
                })?;
                let values = self.run_leniently(harness, &candidates);
                // A compiler that was stopped meanwhile refuses all, and that must not be cached.
                self.run(harness, &[])?;
                values
            }
        };
        Ok(self.collect(&candidates, values))
    }

    /// One value for each candidate.
    fn run(
        &mut self,
        harness: &Harness,
        candidates: &[ConstantName],
    ) -> Result<Vec<Evaluated>, Vec<Diagnostic>> {
        self.job.stage = Some(harness.stage);
        let mut expressions: Vec<String> = candidates.iter().map(|it| it.name.clone()).collect();
        if self.compilers.backend(&self.job.options).has_untyped_literals() {
            // Beside a `bool`, a literal takes its usual type and any other value keeps its own.
            let typed = expressions.iter().map(|name| format!("true ? ({name}) : {TYPED_FALSE}"));
            expressions =
                typed.chain(expressions.iter().map(|name| format!("(int64_t)({name})"))).collect();
        }
        self.set_text(0, harness.evaluating(expressions.iter().map(String::as_str)));
        let raw = self.compilers.compile(&self.job, &mut self.includes)?;
        let mut values = values::of_probe(&raw.words, expressions.len())?;
        let in_64_bits = values.split_off(candidates.len());
        values.iter_mut().zip(&in_64_bits).for_each(|(value, whole)| values::widen(value, whole));
        Ok(values)
    }

    /// Leaves out what the compiler does not take for a number, which it finds by halving.
    fn run_leniently(&mut self, harness: &Harness, candidates: &[ConstantName]) -> Vec<Evaluated> {
        self.run(harness, candidates).unwrap_or_else(|_| {
            if candidates.len() < 2 {
                return vec![Evaluated::Other; candidates.len()];
            }
            let (first, second) = candidates.split_at(candidates.len() / 2);
            [self.run_leniently(harness, first), self.run_leniently(harness, second)].concat()
        })
    }

    fn collect(
        &self,
        candidates: &[ConstantName],
        values: Vec<Evaluated>,
    ) -> (Vec<Constant>, Vec<Diagnostic>) {
        // glslang folds every constant expression, so there a macro without a value is just code.
        let folds_all = self.compilers.backend(&self.job.options).is_glslang();
        let (mut constants, mut warnings) = (Vec::new(), Vec::new());
        for (ConstantName { name, is_macro }, value) in candidates.iter().zip(values) {
            match value {
                Evaluated::Number(scalar, components) => {
                    constants.push(Constant { name: name.clone(), scalar, components })
                }
                Evaluated::Computed if !(*is_macro && folds_all) => {
                    let message = format!(
                        "`{name}` gets no Rust constant: the compiler leaves its value to run time"
                    );
                    warnings.push(
                        Diagnostic::warning(message)
                            .about(name)
                            .with_help("write each component with literals and operators only"),
                    );
                }
                _ => {}
            }
        }
        (constants, warnings)
    }
}
