//! Chooses the back end of each job, and gives it the job's macros.

use shader_worker::Part;

use super::backend::contract::{Backend, Invocation, RawModule, SymbolTable, is_about_the_code};
use super::backend::dxc::DXC;
use super::backend::glslang::{Glslang, Pool};
use super::backend::glslc::GLSLC;
use super::backend::installed::Installed;
use super::backend::slangc::SLANGC;
use super::backend::{gaps, workgroup};
use super::marked::MarkedSources;
use super::variants::{self, Defines};
use super::wgsl::{self, Naga};
use super::{entry_marks, language};
use crate::model::{Compiler, Diagnostic, Language};
use crate::plan::{EntryMarks, Job};
use crate::settings::CompileOptions;
use crate::source::{Content, Includes, lexer};
use crate::spirv;

/// The endings that make the vectors and matrices of an HLSL scalar type.
const SIZES: &[&str] =
    &["", "1", "2", "3", "4", "2x2", "2x3", "2x4", "3x2", "3x3", "3x4", "4x2", "4x3", "4x4"];

/// The compilers, kept warm.
pub(crate) struct Compilers {
    pub bundled: Glslang,
    /// Every job may use the shared compilers, whatever its settings.
    pub shares_all: bool,
    pub naga: Naga,
    glslc: Installed,
    dxc: Installed,
    slangc: Installed,
}

impl Compilers {
    pub fn new(new_pool: &dyn Fn() -> Pool) -> Self {
        Self {
            bundled: Glslang { pool: new_pool() },
            naga: Naga { pool: new_pool() },
            shares_all: false,
            glslc: Installed::new(&GLSLC),
            dxc: Installed::new(&DXC),
            slangc: Installed::new(&SLANGC),
        }
    }

    pub fn backend(&self, options: &CompileOptions) -> &dyn Backend {
        if options.language == Language::Wgsl { &self.naga } else { self.named(options.compiler) }
    }

    fn named(&self, compiler: Compiler) -> &dyn Backend {
        match compiler {
            Compiler::Bundled | Compiler::Shared => &self.bundled,
            Compiler::Glslc => &self.glslc,
            Compiler::Dxc => &self.dxc,
            Compiler::Slangc => &self.slangc,
        }
    }

    /// Whether the shared compilers stand in for the features that are off.
    pub fn shares(&self, job: &Job) -> bool {
        self.shares_all || job.is_shared
    }

    /// What the job's compiler needs that this build of the crate lacks, and the feature that adds it.
    pub fn missing_feature(&self, job: &Job) -> Option<(&'static str, &'static str)> {
        let is_shared = self.shares(job) && job.options.language != Language::Wgsl;
        self.backend(&job.options).missing_feature(&job.options).filter(|_| !is_shared)
    }

    /// Whether the job's compiler is the shared glslang.
    pub fn needs_toolchain(&self, job: &Job) -> bool {
        job.options.compiler == Compiler::Bundled
            && job.options.language != Language::Wgsl
            && self.shares(job)
            && !Part::Glslang.is_embedded()
    }

    /// Whether the job's compiler can be asked something that is not worth building it for.
    pub fn is_at_hand(&self, job: &Job) -> bool {
        match self.needs_toolchain(job) {
            true => self.bundled.pool.toolchain.has(Part::Glslang),
            false => self.missing_feature(job).is_none(),
        }
    }

    pub fn symbol_table(&self, job: &Job, shader: &Content) -> Option<SymbolTable> {
        self.backend(&job.options).symbol_table(job, shader)
    }

    /// The compiler's own output.
    pub fn compile(
        &self,
        job: &Job,
        includes: &mut Includes,
    ) -> Result<RawModule, Vec<Diagnostic>> {
        if job.options.language == Language::Spirv {
            let words = spirv::words_from_bytes(&includes.sources[0].content.binary)?;
            return Ok(RawModule { words, preprocessed: None, warnings: Vec::new() });
        }
        let language = language::of(job.options.language);
        self.bundled.pool.check_running()?;
        let defines = self.defines(job, includes)?;
        let invocation = self.invocation(
            job,
            defines,
            language.is_some_and(|it| it.needs_declarations(&job.options)),
        );
        let compiled = self.backend(&job.options).compile(&invocation, includes);
        if job.options.language != Language::Hlsl {
            return compiled;
        }
        self.refuse_gaps(compiled, &invocation, includes)
    }

    /// Names the HLSL that a compiler failed on for lack of it, or passed over.
    fn refuse_gaps(
        &self,
        compiled: Result<RawModule, Vec<Diagnostic>>,
        invocation: &Invocation,
        includes: &Includes,
    ) -> Result<RawModule, Vec<Diagnostic>> {
        let job = invocation.job;
        let mut errors = match compiled {
            Ok(mut raw) => {
                workgroup::review(&mut raw, job)?;
                raw.warnings.extend(gaps::of_spirv_macro(job, includes));
                return Ok(raw);
            }
            // What ran into a limit would only do so again.
            Err(errors) if !errors.iter().any(is_about_the_code) => return Err(errors),
            Err(errors) => errors,
        };
        let text = self.backend(&job.options).preprocess(invocation, &mut includes.clone());
        let tokens = lexer::code(text.as_deref().unwrap_or_default());
        let tokens = lexer::texts(&tokens);
        let constant = workgroup::specialized_by(&tokens, job.entry_name());
        match constant.filter(|_| job.options.compiler != Compiler::Slangc) {
            Some(constant) => errors = vec![workgroup::refusal(constant)],
            None if text.is_ok() => gaps::explain(&mut errors, job, &tokens, includes),
            None => {}
        }
        Err(errors)
    }

    /// The text that the compiler's parser would see.
    pub fn preprocess(
        &self,
        job: &Job,
        includes: &mut Includes,
    ) -> Result<String, Vec<Diagnostic>> {
        self.preprocess_with(job, self.defines(job, includes)?, includes)
    }

    /// What the preprocessor leaves of the marks of a job's stage and entry points.
    pub fn entry_marks(
        &self,
        job: &Job,
        includes: &mut Includes,
    ) -> Result<EntryMarks, Vec<Diagnostic>> {
        if job.options.language == Language::Wgsl {
            return Ok(wgsl::entry_points::as_written(&self.preprocess(job, includes)?));
        }
        let defines = self.defines(job, includes)?;
        entry_marks::preprocessed(job.options.language, includes, &|it| {
            self.preprocess_with(job, defines.clone(), it)
        })
    }

    /// Places a diagnostic. One that has only a name goes to the declaration that the preprocessor keeps.
    pub fn locate(&self, job: &Job, includes: &Includes, mut diagnostic: Diagnostic) -> Diagnostic {
        let clue = diagnostic.0.clue.take();
        let subject = diagnostic.0.subject.as_ref().filter(|_| diagnostic.line().is_none());
        let is_wgsl = job.options.language == Language::Wgsl;
        let declarations = subject.map_or(Vec::new(), |subject| {
            let own = is_wgsl.then(|| wgsl::declarations::of(subject, job.entry_name(), includes));
            own.flatten().map_or_else(|| includes.declarations_of(subject), |it| vec![it])
        });
        let first_reached = || {
            let mut includes = includes.clone();
            includes.resolve_all().ok()?;
            let defines = self.defines(job, &mut includes).ok()?;
            let mut marked = MarkedSources::new(&includes);
            declarations.iter().for_each(|mention| _ = marked.mark(*mention, ""));
            let reached = marked.run(&|it| self.preprocess_with(job, defines.clone(), it)).ok()?;
            reached.iter().find_map(|it| it.mark)
        };
        let can_ask = declarations.len() > 1 && !is_wgsl && self.is_at_hand(job);
        let declaration = declarations.get(can_ask.then(first_reached).flatten().unwrap_or(0));
        if let Some(&mention) = declaration {
            return includes.locate(includes.place_at(diagnostic, mention));
        }
        let diagnostic = includes.locate(diagnostic);
        match clue.filter(|_| diagnostic.line().is_none()).and_then(|clue| includes.follow(&clue)) {
            Some(mention) => includes.locate(includes.place_at(diagnostic, mention)),
            None => diagnostic,
        }
    }

    fn defines(&self, job: &Job, includes: &mut Includes) -> Result<Defines, Vec<Diagnostic>> {
        if job.options.language == Language::Wgsl {
            return Ok(Defines::new());
        }
        variants::defines(job, includes, &|defines, it| self.preprocess_with(job, defines, it))
    }

    fn preprocess_with(
        &self,
        job: &Job,
        defines: Defines,
        includes: &mut Includes,
    ) -> Result<String, Vec<Diagnostic>> {
        self.backend(&job.options).preprocess(&self.invocation(job, defines, true), includes)
    }

    fn invocation<'a>(
        &self,
        job: &'a Job,
        own: Defines,
        wants_preprocessed: bool,
    ) -> Invocation<'a> {
        let mut defines = Defines::new();
        let is_hlsl = job.options.language == Language::Hlsl;
        for (name, alias) in
            self.backend(&job.options).type_aliases(&job.options).iter().filter(|_| is_hlsl)
        {
            defines.extend(
                SIZES.iter().map(|size| (format!("{name}{size}"), format!("{alias}{size}"))),
            );
        }
        defines.extend(own);
        Invocation { job, defines, wants_preprocessed }
    }

    /// Kills all compilers, busy or not, and starts no more. Calls that are under way fail at once.
    #[cfg(feature = "watch")]
    pub fn shut_down(&self) {
        <Compiler as crate::model::Choice>::WORDS
            .iter()
            .for_each(|(compiler, _)| self.named(*compiler).shut_down());
        self.naga.shut_down();
    }
}
