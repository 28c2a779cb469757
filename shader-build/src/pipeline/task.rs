//! One job on its way through a run: found among vendored results, found in the cache, or compiled.

use std::sync::Arc;

use super::{Origin, Session, entries};
use crate::cache::{Key, KeyBuilder};
use crate::compiler::{Compiled, Compilers, SymbolTable};
use crate::plan::{Group, Job, Unit};
use crate::source::{Content, Includes, Inputs, Loader, Request, Search, Source};
use crate::vendor::{self, Vendored};
use crate::{Diagnostic, Language, constants, files};

/// Sets of includes that are remembered for one text of a shader.
const TRACES_KEPT: usize = 16;

/// The look-ups of each earlier compile of one text, the latest first.
pub(super) type Traces = Vec<Vec<Request>>;

pub(crate) struct Task<'a> {
    pub unit: &'a Unit,
    pub job: &'a Job,
    /// `None` if the shader could not be read.
    pub includes: Option<Includes<'a>>,
    /// The shader's own file, and what finding its compiler read.
    own_inputs: Inputs,
    pub compiler: String,
    /// Covers all but the includes.
    shader_key: Option<Key>,
    /// Covers everything. Whatever is cached under it is right, although nothing may be.
    pub key: Option<Key>,
    /// Why the vendored result is not used.
    pub stale: Option<Diagnostic>,
    pub origin: Origin,
    /// `None` until it is needed.
    pub result: Option<Result<Compiled, Vec<Diagnostic>>>,
    vendored: Option<vendor::Match>,
}

impl<'a> Task<'a> {
    /// Reads the job's sources and works out its key, without loading or compiling anything.
    pub fn look_up(
        session: &'a Session,
        loader: &'a Loader,
        group: &'a Group,
        unit: &'a Unit,
        job: &'a Job,
        vendored: Option<&Vendored>,
    ) -> Self {
        let mut task = Self {
            unit,
            job,
            includes: None,
            own_inputs: Inputs::default(),
            compiler: String::new(),
            shader_key: None,
            key: None,
            stale: None,
            origin: Origin::Cache,
            result: None,
            vendored: None,
        };
        if let Err(error) = task.find(session, loader, group, vendored) {
            task.fail(error.into());
        }
        task
    }

    fn find(
        &mut self,
        session: &'a Session,
        loader: &'a Loader,
        group: &'a Group,
        vendored: Option<&Vendored>,
    ) -> Result<(), Diagnostic> {
        let (unit, job) = (self.unit, self.job);
        let shader = self.read_shader(loader, group)?;
        let search = Search::new(
            &group.root,
            &unit.search,
            group.has_manifest.then_some(&session.libraries),
        );
        let includes = self.includes.insert(Includes::new(loader, search, shader));

        if let Some(vendored) = vendored {
            self.own_inputs.folders.insert(vendored.folder.clone());
            match vendored.find(job, includes) {
                Ok(found) => {
                    (self.key, self.origin) = (Some(found.key), Origin::Vendored);
                    self.vendored = Some(found);
                    return Ok(());
                }
                Err(stale) => self.stale = Some(stale.in_file(&unit.name)),
            }
            *includes = includes.restart();
        }
        let identity = session.compilers.identity(&job.options, &mut self.own_inputs);
        self.compiler = identity.map_err(|missing| {
            vendor::cannot_compile(self.stale.take(), missing.in_file(&unit.name))
        })?;

        let mut key = KeyBuilder::new("shader");
        key.add(&(&self.compiler, &unit.name, includes.sources[0].content.hash, unit.is_constants));
        let shader_key =
            key.add(&(&job.entry, job.stage, &job.variant, &job.variant_words, &job.options)).key();
        self.shader_key = Some(shader_key);
        // A shader that includes nothing has no stored traces.
        let traces: Traces =
            entries::load(&session.cache, &shader_key).unwrap_or_else(|| vec![Vec::new()]);
        for trace in &traces {
            *includes = includes.restart();
            if trace.iter().all(|request| includes.resolve(request, 0).is_ok()) {
                let key = full_key(&shader_key, includes);
                if traces.len() == 1 || session.cache.contains(&key) {
                    self.key = Some(key);
                    break;
                }
            }
        }
        Ok(())
    }

    fn read_shader(&mut self, loader: &Loader, group: &Group) -> Result<Source, Diagnostic> {
        let name = self.unit.name.clone();
        if let Some(text) = &self.unit.inline {
            return Ok(Source {
                path: name.clone().into(),
                name,
                content: Arc::new(Content::from_text(text.clone())),
            });
        }
        let path = group.root.join(&name);
        let path = if name.starts_with('.') || cfg!(windows) { files::tidy(&path) } else { path };
        let loaded = if self.job.options.language == Language::Spirv {
            loader.binary(&path)
        } else {
            loader.text(&path)
        };
        let seen = if matches!(loaded, Ok(None)) {
            &mut self.own_inputs.absent
        } else {
            &mut self.own_inputs.files
        };
        seen.insert(path.clone());
        let content = loaded?.ok_or_else(|| {
            Diagnostic::error("there is no such file").in_file(path.to_string_lossy())
        })?;
        Ok(Source { name, path, content })
    }

    /// Takes the result from the vendored file or the cache, if it is there.
    pub fn load(&mut self, session: &Session) {
        if let Some(found) = self.vendored.take() {
            self.result = Some(found.open().map_err(|error| error.in_file(&self.unit.name).into()));
        } else if let (None, Some(key)) = (&self.result, &self.key) {
            self.result = entries::load(&session.cache, key).map(Ok);
        }
    }

    pub fn symbol_table(&self) -> Option<SymbolTable> {
        Compilers::symbol_table(self.job, &self.includes.as_ref()?.sources[0].content.text)
    }

    pub fn compile(&mut self, session: &Session) {
        let (Some(includes), Some(shader_key)) = (&mut self.includes, &self.shader_key) else {
            return;
        };
        *includes = includes.restart();
        let result = if self.unit.is_constants {
            constants::probe(&session.compilers, self.job, includes)
        } else {
            session.compilers.run(self.job, includes)
        };
        let compiled = match result {
            Ok(compiled) => compiled,
            Err(errors) => return self.fail(errors),
        };
        let key = full_key(shader_key, includes);
        entries::store(&session.cache, &key, &compiled);
        if !includes.trace.is_empty() {
            let trace: Vec<Request> =
                includes.trace.iter().map(|(request, _)| request.clone()).collect();
            let mut traces: Traces = entries::load(&session.cache, shader_key).unwrap_or_default();
            if !traces.contains(&trace) {
                traces.insert(0, trace);
                traces.truncate(TRACES_KEPT);
                entries::store(&session.cache, shader_key, &traces);
            }
        }
        (self.key, self.origin, self.result) = (Some(key), Origin::Compiled, Some(Ok(compiled)));
    }

    fn fail(&mut self, errors: Vec<Diagnostic>) {
        (self.key, self.origin, self.result) = (None, Origin::Failed, Some(Err(errors)));
    }

    pub fn compiled(&self) -> Option<&Compiled> {
        self.result.as_ref()?.as_ref().ok()
    }

    pub fn sources(&self) -> &[Source] {
        self.includes.as_ref().map_or(&[], |includes| &includes.sources)
    }

    pub fn add_inputs_to(&self, inputs: &mut Inputs) {
        inputs.extend(&self.own_inputs);
        if let Some(includes) = &self.includes {
            inputs.extend(&includes.inputs);
        }
    }
}

fn full_key(shader_key: &Key, includes: &Includes) -> Key {
    let mut key = KeyBuilder::new("job");
    includes.hash_answers(key.add(shader_key));
    key.key()
}
