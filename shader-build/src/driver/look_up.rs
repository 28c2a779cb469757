//! The first stage: reads each job's sources and finds its key, without loading or compiling anything.

use std::sync::Arc;

use super::state::{GroupAt, JobAt, JobReads, LookedUp};
use super::{Session, schedule};
use crate::model::{Diagnostic, Language};
use crate::plan::{Group, Job, Plan, Unit};
use crate::source::{Content, Includes, Inputs, Loader, Search, Source};
use crate::store::vendored::{self, Vendored};
use crate::store::{entries, shader_key};
use crate::support::files;

pub(super) fn groups<'a>(session: &'a Session, plan: &'a Plan) -> Vec<GroupAt<'a, LookedUp>> {
    let look_up = |index: usize| {
        let (group, mut jobs) = (&plan.groups[index], Vec::new());
        for unit in &group.units {
            let stored = Vendored::open(&group.root, unit).filter(|_| !plan.ignores_vendored);
            for job in &unit.jobs {
                let mut reads = JobReads::default();
                let state = read_shader(&plan.loader, group, unit, job, &mut reads.other_inputs)
                    .and_then(|shader| {
                        let libraries = group.has_manifest.then_some(&session.libraries);
                        let search = Search::new(&group.root, &unit.search, libraries);
                        let includes = Includes::new(&plan.loader, search, shader);
                        find(session, unit, job, stored.as_ref(), includes, &mut reads)
                    });
                jobs.push(JobAt {
                    unit,
                    job,
                    reads,
                    state: state.unwrap_or_else(LookedUp::Failed),
                });
            }
        }
        GroupAt { index, group, compilers: &session.compilers, jobs }
    };
    schedule::map(plan.groups.len(), &session.parallelism, &look_up)
}

fn find<'a>(
    session: &Session,
    unit: &Unit,
    job: &Job,
    stored: Option<&Vendored>,
    includes: Includes<'a>,
    reads: &mut JobReads<'a>,
) -> Result<LookedUp, Diagnostic> {
    let includes = reads.includes.insert(includes);
    if let Some(stored) = stored {
        reads.other_inputs.folders.insert(stored.folder.clone());
        let found = stored.find(job, includes).and_then(|result| {
            if unit.search.vendoring {
                reads.record = Some(Box::new(stored.record(&result, includes)?));
            }
            Ok(result)
        });
        match found {
            Ok(_) if reads.record.as_ref().is_some_and(|record| record.doubt().is_some()) => {}
            Ok(mut result) => {
                reads.translations = Some(std::mem::take(&mut result.translations));
                return Ok(LookedUp::Vendored(result));
            }
            Err(stale) => reads.stale = Some(stale.in_file(&unit.name)),
        }
        *includes = includes.restart();
    }
    let identity =
        session.compiler_identity(job, &includes.sources[0].content, &mut reads.other_inputs);
    reads.compiler = identity.map_err(|missing| {
        vendored::cannot_compile(reads.stale.take(), missing.in_file(&unit.name))
    })?;
    let shader_key = shader_key(&reads.compiler, unit, job, &includes.sources[0].content);
    Ok(LookedUp::Keyed {
        shader_key,
        job_key: entries::find_job_key(session.store(), &shader_key, includes),
    })
}

fn read_shader(
    loader: &Loader,
    group: &Group,
    unit: &Unit,
    job: &Job,
    inputs: &mut Inputs,
) -> Result<Source, Diagnostic> {
    let name = unit.name.clone();
    if let Some(text) = &unit.inline {
        let content = Arc::new(Content::from_text(text.clone()));
        return Ok(Source { path: name.clone().into(), name, content });
    }
    let path = group.root.join(&name);
    let path = if name.starts_with('.') || cfg!(windows) { files::tidy(&path) } else { path };
    let loaded = if job.options.language == Language::Spirv {
        loader.binary(&path)
    } else {
        loader.text(&path)
    };
    inputs.note(&path, &loaded);
    let missing = || Diagnostic::error("there is no such file").in_file(path.to_string_lossy());
    let mut content = loaded?.ok_or_else(missing)?;
    if let Some(stage) = job.stage.filter(|_| job.is_section) {
        content =
            Arc::new(content.only_stage(stage).map_err(|it| it.in_file(path.to_string_lossy()))?);
    }
    Ok(Source { name, path, content })
}
