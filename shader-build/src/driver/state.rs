//! Jobs and groups on their way through the stages. The type of `state` says how far they are.

use crate::compile::Compilers;
use crate::model::{Compiled, CompiledModule, Constant, Diagnostic, JobOutput, WgpuBackend};
use crate::plan::{Group, Job, Unit, UnitKind};
use crate::source::{Includes, Inputs, Source};
use crate::store::Key;
use crate::store::vendored::format::Record;
use crate::store::vendored::{StoredTranslation, VendoredResult};

/// The jobs of one planned group.
pub(crate) struct GroupAt<'a, State> {
    /// Its place in the plan.
    pub index: usize,
    pub group: &'a Group,
    /// For asking the preprocessor where a later stage's error belongs.
    pub compilers: &'a Compilers,
    pub jobs: Vec<JobAt<'a, State>>,
}

pub(crate) struct JobAt<'a, State> {
    pub unit: &'a Unit,
    pub job: &'a Job,
    pub reads: JobReads<'a>,
    pub state: State,
}

/// What a job has read. That counts whether or not it succeeds.
#[derive(Default)]
pub(crate) struct JobReads<'a> {
    /// `None` if the shader itself could not be read.
    pub includes: Option<Includes<'a>>,
    /// The shader's own file, the vendor folder, and what finding the compiler read.
    pub other_inputs: Inputs,
    /// The compiler's identity, unless the result is vendored.
    pub compiler: String,
    /// Why the vendored result is not used.
    pub stale: Option<Diagnostic>,
    /// For `vendor` alone: the record that matches the job. If it is in doubt, the job is compiled too.
    pub record: Option<Box<Record>>,
    /// The translations that came with a vendored result. `None` for any other result.
    pub translations: Option<Vec<StoredTranslation>>,
}

/// After looking up: where a job's result is to come from.
pub(crate) enum LookedUp {
    Vendored(VendoredResult),
    /// From the cache if it has an entry for `job_key`, and else from the compiler.
    Keyed {
        shader_key: Key,
        job_key: Option<Key>,
    },
    Failed(Diagnostic),
}

/// After compiling: a job's result or its errors.
pub(crate) type Outcome = Result<Success, Vec<Diagnostic>>;
pub(crate) type CompiledGroup<'a> = GroupAt<'a, Outcome>;
pub(crate) type CompiledJob<'a> = JobAt<'a, Outcome>;

pub(crate) struct Success {
    pub compiled: Compiled,
    pub key: Key,
    pub origin: Origin,
}

/// Where a job's result came from.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub enum Origin {
    /// The cache.
    Cache,
    /// The package's vendored results.
    Vendored,
    /// A compiler.
    Compiled,
    /// It has none.
    Failed,
}

impl LookedUp {
    /// The key of the job's result, if that is known before compiling.
    pub fn key(&self) -> Option<Key> {
        match self {
            Self::Vendored(result) => Some(result.key),
            Self::Keyed { job_key, .. } => *job_key,
            Self::Failed(_) => None,
        }
    }
}

impl JobReads<'_> {
    pub fn sources(&self) -> &[Source] {
        self.includes.as_ref().map_or(&[], |includes| &includes.sources)
    }

    /// Whether one of the headers that it looked up is the file of another job.
    pub fn has_included(&self, other: &JobReads) -> bool {
        let path = other.sources().first().map(|source| &source.path);
        self.sources().iter().skip(1).any(|source| Some(&source.path) == path)
    }

    pub fn add_inputs_to(&self, inputs: &mut Inputs) {
        inputs.extend(&self.other_inputs);
        self.includes.iter().for_each(|includes| inputs.extend(&includes.inputs));
    }
}

impl CompiledJob<'_> {
    pub fn module(&self) -> Option<&CompiledModule> {
        match &self.state.as_ref().ok()?.compiled.output {
            JobOutput::Module(module) => Some(module),
            JobOutput::Constants(_) => None,
        }
    }

    /// Each of wgpu's back ends that a warning says cannot run it, with that warning.
    pub fn refusing_backends(&self) -> impl Iterator<Item = (WgpuBackend, &str)> {
        let warnings =
            self.state.iter().flat_map(|it| &it.compiled.warnings).map(Diagnostic::message);
        warnings.flat_map(|warning| WgpuBackend::named_in(warning).map(move |it| (it, warning)))
    }

    pub fn constants(&self) -> Option<&[Constant]> {
        match &self.state.as_ref().ok()?.compiled.output {
            JobOutput::Constants(constants) => Some(constants),
            JobOutput::Module(_) => None,
        }
    }
}

impl<'a, State> GroupAt<'a, State> {
    pub fn is_wanted(&self) -> bool {
        self.group.units.iter().any(|unit| unit.wanted)
    }

    /// Its one job, if it is a header in `constants`.
    pub fn as_constants(&self) -> Option<&JobAt<'a, State>> {
        self.jobs.first().filter(|job| job.unit.kind == UnitKind::Constants)
    }

    /// Its one job, if it is a header in `constants` or `sets`.
    pub fn as_header(&self) -> Option<&JobAt<'a, State>> {
        self.jobs.first().filter(|job| job.unit.kind != UnitKind::Shader)
    }

    /// Whether its Rust or its recipe may depend on `header`, which is such a group.
    pub fn depends_on(&self, header: &Self) -> bool {
        let Some(job) = header.as_header() else { return false };
        if job.unit.kind == UnitKind::Constants {
            return self.has_constants_of(job);
        }
        let is_matched = |unit: &Unit| unit.sets.iter().any(|set| job.unit.sets.contains(set));
        self.as_header().is_none()
            && self.group.selection == header.group.selection
            && (self.includes(job) || self.group.units.iter().any(is_matched))
    }

    pub fn sources(&self) -> impl Iterator<Item = &Source> {
        self.jobs.iter().flat_map(|job| job.reads.sources())
    }

    /// Whether it includes the file of `header`, or has a shader in that very file, as WGSL may.
    pub fn has_constants_of(&self, header: &JobAt<State>) -> bool {
        let path = header.reads.sources().first().map(|source| &source.path);
        let is_own = |job: &JobAt<State>| {
            job.unit.kind == UnitKind::Shader
                && job.reads.sources().first().is_some_and(|it| Some(&it.path) == path)
        };
        self.includes(header) || self.jobs.iter().any(is_own)
    }

    /// Whether any of its jobs includes the file of `header`.
    fn includes(&self, header: &JobAt<State>) -> bool {
        self.jobs.iter().any(|job| job.reads.has_included(&header.reads))
    }

    /// The same group at its next stage.
    pub fn map<Next>(self, advance: fn(State) -> Next) -> GroupAt<'a, Next> {
        let jobs = self.jobs.into_iter();
        let jobs = jobs.map(|JobAt { unit, job, reads, state }| JobAt {
            unit,
            job,
            reads,
            state: advance(state),
        });
        GroupAt {
            index: self.index,
            group: self.group,
            compilers: self.compilers,
            jobs: jobs.collect(),
        }
    }
}
