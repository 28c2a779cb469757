//! What the rest of the crate asks of a target. The defaults suit one that takes SPIR-V as it is.

use crate::compile::backend::glslang::Pool;
use crate::model::{CompiledModule, Diagnostic, Stage};
use crate::plan::Job;
use crate::settings::RustOptions;
use crate::spirv::link::StageModule;

/// A linked module, with the settings that shape its layout.
#[cfg_attr(not(feature = "wgpu"), expect(dead_code, reason = "only wgpu has rules for layouts"))]
pub(crate) struct LinkedStage<'a> {
    pub module: &'a StageModule,
    pub job: &'a Job,
    pub emits_wgsl: bool,
    pub hints: &'a RustOptions,
}

pub(crate) trait Consumer: Sync {
    /// Runs before the compiler, whose own error for a stage would not name the cause.
    fn check_stage(&self, _: Stage) -> Result<(), Diagnostic> {
        Ok(())
    }

    /// Makes the changes that show in the interface, before the module is reflected.
    fn prepare(&self, words: Vec<u32>) -> Result<Vec<u32>, Vec<Diagnostic>> {
        Ok(words)
    }

    /// Makes the last changes, to `shipped` or else to `reflected`, after optimisation.
    fn finish(
        &self,
        _: &mut CompiledModule,
        _: &Pool,
        _: &Job,
        _warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Vec<Diagnostic>> {
        Ok(())
    }

    /// Its rules for what one stage passes to the next, where they are stricter than Vulkan's.
    fn check_varyings(&self, _: &StageModule, _: &StageModule) -> Vec<Diagnostic> {
        Vec::new()
    }
}
