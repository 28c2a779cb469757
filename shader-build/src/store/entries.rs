//! The cache entries of jobs. Keys hold a digest of this crate's source, so no format is ever migrated.

use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::{Key, Store, job_key};
use crate::model::{AutomaticNumbers, Compiled, CompiledModule, Constant, Diagnostic, JobOutput};
use crate::source::{IncludeRequest, Includes};
use crate::spirv::{self, reflect};
use crate::support::binary;

/// Sets of includes that are remembered for one text of a shader.
pub(super) const TRACES_KEPT: usize = 16;

/// The look-ups of each earlier compile of one text, the latest first. It is stored under the shader key.
pub(crate) type Traces = Vec<Vec<IncludeRequest>>;

/// `ByteBuf` copies a module in one piece, where a `Vec` would visit each of its items.
#[derive(Serialize, Deserialize)]
enum StoredOutput {
    Module { reflected: ByteBuf, shipped: Option<ByteBuf>, automatic: AutomaticNumbers },
    Constants(Vec<Constant>),
}

/// Repeats the look-ups of earlier compiles in `includes`, and gives the key of the one that fits.
/// No entry need exist under it.
pub(crate) fn find_job_key(
    store: &dyn Store,
    shader_key: &Key,
    includes: &mut Includes,
) -> Option<Key> {
    // A shader that includes nothing has no stored traces.
    let traces: Traces = store.load(shader_key).unwrap_or_else(|| vec![Vec::new()]);
    traces.iter().find_map(|trace| {
        replay(trace, shader_key, includes).filter(|key| traces.len() == 1 || store.contains(key))
    })
}

/// Repeats the look-ups of one compile in `includes`, and gives the key that their answers lead to.
pub(super) fn replay(
    trace: &[IncludeRequest],
    shader_key: &Key,
    includes: &mut Includes,
) -> Option<Key> {
    *includes = includes.restart();
    trace.iter().try_for_each(|request| includes.resolve(request, 0).ok().map(drop))?;
    Some(job_key(shader_key, includes))
}

/// Stores a job's result and the look-ups that led to it, and gives the result's key.
pub(crate) fn save(
    store: &dyn Store,
    shader_key: &Key,
    includes: &Includes,
    compiled: &Compiled,
) -> Key {
    let bytes = |words: &Vec<u32>| ByteBuf::from(binary::little_endian(words));
    let output = match &compiled.output {
        JobOutput::Module(module) => StoredOutput::Module {
            reflected: bytes(&module.reflected),
            shipped: module.shipped.as_ref().map(bytes),
            automatic: module.automatic.clone(),
        },
        JobOutput::Constants(constants) => StoredOutput::Constants(constants.clone()),
    };
    let key = job_key(shader_key, includes);
    store.save(&key, &(output, &compiled.warnings, &includes.parents));
    save_trace(store, shader_key, includes);
    key
}

/// What `make` gives for a shader and its headers, from the store if it has that. `None` is not stored.
pub(crate) fn remembered<T: Serialize + DeserializeOwned>(
    store: &dyn Store,
    shader_key: &Key,
    includes: &mut Includes,
    make: impl FnOnce(&mut Includes) -> Option<T>,
) -> Option<T> {
    if let Some(value) = find_job_key(store, shader_key, includes).and_then(|key| store.load(&key))
    {
        return Some(value);
    }
    *includes = includes.restart();
    let value = make(includes)?;
    store.save(&job_key(shader_key, includes), &value);
    save_trace(store, shader_key, includes);
    Some(value)
}

pub(super) fn save_trace(store: &dyn Store, shader_key: &Key, includes: &Includes) {
    if !includes.trace.is_empty()
        && let Some(traces) = with_trace(store.load(shader_key).unwrap_or_default(), includes)
    {
        store.save(shader_key, &traces);
    }
}

/// `traces` with the look-ups of `includes` in front. `None` if it has them already.
pub(super) fn with_trace(mut traces: Traces, includes: &Includes) -> Option<Traces> {
    let trace = includes.trace.iter().map(|(request, _)| request.clone()).collect();
    (!traces.contains(&trace)).then(|| {
        traces.insert(0, trace);
        traces.truncate(TRACES_KEPT);
        traces
    })
}

/// For each source, the source and line that included it.
type IncludeLines = Vec<Option<(usize, u32)>>;

/// What is in an entry that [`save`] wrote.
pub(crate) fn decode(entry: &[u8]) -> Option<(Compiled, IncludeLines)> {
    let (output, warnings, lines) = binary::from_bytes(entry)?;
    let words = |bytes: ByteBuf| spirv::words_from_bytes(&bytes);
    let output = match output {
        StoredOutput::Module { reflected, shipped, automatic } => {
            let shipped = shipped.map(words).transpose().ok()?;
            reflected_again(words(reflected).ok()?, shipped, automatic).ok()?
        }
        StoredOutput::Constants(constants) => JobOutput::Constants(constants),
    };
    Some((Compiled { output, warnings }, lines))
}

/// No store keeps a reflection, since making it is about as quick as reading it.
pub(super) fn reflected_again(
    reflected: Vec<u32>,
    shipped: Option<Vec<u32>>,
    automatic: AutomaticNumbers,
) -> Result<JobOutput, Diagnostic> {
    let mut reflection = reflect::reflect(&reflected)?;
    reflection.mark_open_arrays(&automatic.open_arrays);
    Ok(JobOutput::Module(Box::new(CompiledModule { reflected, shipped, reflection, automatic })))
}
