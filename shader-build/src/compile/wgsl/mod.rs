//! WGSL and WESL, which have no preprocessor and one compiler: naga, in a worker.

pub(crate) mod declarations;
pub(crate) mod entry_points;
mod flags;
mod remarks;

use std::collections::BTreeSet;

use shader_worker::wgsl_text::{tokens, uses_wesl};
use shader_worker::{Header, Request, WgslConstant, WgslGoal, WgslReport, WgslTask};

use super::backend::contract::{Backend, Invocation, RawModule};
use super::backend::glslang::Pool;
use crate::model::{Compiled, Constant, DebugInfo, Diagnostic, JobOutput, Scalar, Target};
use crate::plan::Job;
use crate::settings::CompileOptions;
use crate::source::{Content, Includes, Inputs};
use crate::spirv::{self, copies};

pub(crate) struct Naga {
    pub pool: Pool,
}

impl Backend for Naga {
    fn missing_feature(&self, _: &CompileOptions) -> Option<(&'static str, &'static str)> {
        cfg!(not(feature = "wgsl")).then_some(("WGSL", "wgsl"))
    }

    fn identity(&self, _: &CompileOptions, _: &mut Inputs) -> Result<String, Diagnostic> {
        Ok(shader_worker::IDENTITY.to_owned())
    }

    fn is_glslang(&self) -> bool {
        false
    }

    fn type_aliases(&self, _: &CompileOptions) -> &'static [(&'static str, &'static str)] {
        &[]
    }

    fn preprocess(
        &self,
        it: &Invocation,
        includes: &mut Includes,
    ) -> Result<String, Vec<Diagnostic>> {
        let (report, _) = self.run(WgslGoal::Text, it.job, includes)?;
        Ok(String::from_utf8_lossy(&report.output).into_owned())
    }

    /// A job without a stage is a header in `sets`.
    fn compile(
        &self,
        it: &Invocation,
        includes: &mut Includes,
    ) -> Result<RawModule, Vec<Diagnostic>> {
        let target = it.job.options.target;
        if target == Target::OpenGl4_5 {
            let error = Diagnostic::error("WGSL cannot be compiled for `opengl4.5`");
            return Err(error.with_help("keep a Vulkan `target`, and `emit` GLSL").into());
        }
        let goal = if it.job.stage.is_some() { WgslGoal::Module } else { WgslGoal::Resources };
        let (report, warnings) = self.run(goal, it.job, includes)?;
        let mut words = spirv::words_from_bytes(&report.output)?;
        if target != Target::Wgpu && target.spirv_version() < (1, 4) {
            words = copies::spell_out_all(&words)?;
        }
        Ok(RawModule { words, preprocessed: None, warnings })
    }

    #[cfg(feature = "watch")]
    fn shut_down(&self) {
        self.pool.shut_down();
    }
}

/// Whether a text needs the `wesl` feature, and this build lacks it.
pub(crate) fn lacks_wesl(content: &Content) -> bool {
    // Most files can be passed over without lexing them. The worker refuses any that this misses.
    let may_need = || ["import", "::", "@if"].iter().any(|it| content.text.contains(it));
    cfg!(not(feature = "wesl")) && may_need() && uses_wesl(&tokens(&content.text))
}

impl Naga {
    /// Evaluates the constants of `includes.sources[0]`.
    pub fn constants(
        &self,
        job: &Job,
        includes: &mut Includes,
    ) -> Result<Compiled, Vec<Diagnostic>> {
        let (report, warnings) = self.run(WgslGoal::Constants, job, includes)?;
        let constant = |WgslConstant { name, scalar, components }| {
            use Scalar::{Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64};
            let mut all = [Bool, F16, F32, F64, I16, I32, I64, U16, U32, U64].into_iter();
            let scalar = all.find(|it| format!("{it:?}").eq_ignore_ascii_case(&scalar))?;
            Some(Constant { name, scalar, components })
        };
        let constants = report.constants.into_iter().filter_map(constant).collect();
        Ok(Compiled { output: JobOutput::Constants(constants), warnings })
    }

    /// The report comes with its warnings.
    fn run(
        &self,
        goal: WgslGoal,
        job: &Job,
        includes: &mut Includes,
    ) -> Result<(WgslReport, Vec<Diagnostic>), Vec<Diagnostic>> {
        let (shader, is_for_wgpu) = (&includes.sources[0], job.options.target == Target::Wgpu);
        let request = Request::Wgsl(WgslTask {
            goal,
            name: shader.name.clone(),
            text: shader.content.text.clone(),
            module: includes.module_path(),
            entry: job.entry_name().into(),
            defines: flags::defines(job),
            // wgpu gets the text, and its module is only reflected.
            minor_version: if is_for_wgpu { 4 } else { job.options.target.spirv_version().1 },
            debug_info: job.options.debug_info != DebugInfo::None && !is_for_wgpu,
        });
        let (mut scratch, mut asked) = (includes.restart(), BTreeSet::new());
        let reply = self.pool.call(&request, None, job, &mut |module, _| {
            asked.insert(module.to_owned());
            match scratch.import(module) {
                Ok(Some(file)) => {
                    Header { name: file.name.clone(), text: file.content.text.clone() }
                }
                _ => Header { name: String::new(), text: scratch.looked_for(module).join("\n") },
            }
        })?;
        // The `wesl` crate asks in another order each time, and stores keep the order of look-ups.
        for module in &asked {
            includes.import(module)?;
        }
        let mut report =
            WgslReport::decode(&reply.output).ok_or_else(|| Diagnostic::error(reply.log))?;
        let mut found = Vec::from_iter(
            report.remarks.drain(..).map(|it| remarks::diagnostic(it, job, includes)),
        );
        if found.iter().any(Diagnostic::is_error) {
            return Err(remarks::of_directive(includes).map_or(found, Vec::from));
        }
        found.extend(flags::misspelt(job, includes));
        Ok((report, found))
    }
}
