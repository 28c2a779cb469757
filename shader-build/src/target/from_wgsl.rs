//! Targets for a source in WGSL. Its module holds the text for wgpu, so naga need not read SPIR-V.

use shader_worker::wgsl_text::PIECE_MARK;

use super::contract::Consumer;
use super::wgpu;
use crate::compile::backend::glslang::Pool;
use crate::model::{CompiledModule, Diagnostic, Stage};
use crate::plan::Job;
use crate::spirv::{self, HEADER_WORDS, Instruction, Op};

fn piece(instruction: &Instruction) -> Option<String> {
    let text =
        (instruction.op == Op::SourceExtension).then(|| spirv::string(instruction.operands).0)?;
    text.strip_prefix(PIECE_MARK).map(str::to_owned)
}

/// The WGSL in a module, which is empty if it came from another language.
pub(super) fn text_in(words: &[u32]) -> Result<String, Diagnostic> {
    Ok(spirv::instructions(words)?.filter_map(|it| piece(&it)).collect())
}

/// A Vulkan driver, which has no use for the text.
pub(super) struct VulkanFromWgsl;

impl Consumer for VulkanFromWgsl {
    fn finish(
        &self,
        module: &mut CompiledModule,
        _: &Pool,
        _: &Job,
        _: &mut Vec<Diagnostic>,
    ) -> Result<(), Vec<Diagnostic>> {
        let words = module.shipped.as_ref().unwrap_or(&module.reflected);
        let kept = spirv::instructions(words)?.filter(|it| piece(it).is_none());
        let kept = kept.flat_map(|it| &words[it.offset..it.end()]);
        module.shipped = Some(words[..HEADER_WORDS].iter().chain(kept).copied().collect());
        Ok(())
    }
}

pub(super) struct WgpuFromWgsl;

impl Consumer for WgpuFromWgsl {
    fn check_stage(&self, stage: Stage) -> Result<(), Diagnostic> {
        match stage {
            Stage::Vertex | Stage::Fragment | Stage::Compute => Ok(()),
            _ => Err(Diagnostic::error(format!(
                "`target = \"wgpu\"` has no {} shaders",
                stage.name().replace('_', " ")
            ))
            .with_help(
                "list the file's other functions in `entry-points`, or give it a Vulkan `target`",
            )),
        }
    }

    fn finish(
        &self,
        module: &mut CompiledModule,
        pool: &Pool,
        job: &Job,
        warnings: &mut Vec<Diagnostic>,
    ) -> Result<(), Vec<Diagnostic>> {
        warnings.extend(wgpu::check_text(&text_in(&module.reflected)?, module, pool, job)?);
        // In place, so that stores hold the module once.
        module.reflected = wgpu::marked(&module.reflected)?;
        module.shipped = None;
        Ok(())
    }
}
