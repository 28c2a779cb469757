//! The last stage: generates the Rust of each group, and caches it with the linked modules.

use serde::{Deserialize, Serialize};

use super::link::{JobTranslations, LinkedGroup, Linking};
use super::names::{Spellings, UnitNames};
use super::state::{CompiledGroup, CompiledJob, GroupAt, JobAt, LookedUp, Outcome};
use super::struct_homes::StructHomes;
use super::{Origin, Session, recipe, schedule};
use crate::codegen::{self, Form, Fragment, GroupView, JobView, UnitView};
use crate::model::{Diagnostic, Translation};
use crate::plan::{Unit, UnitKind};
use crate::spirv::link::StageModule;
use crate::store::{Key, KeyBuilder};
use crate::support::binary;
use crate::support::text::is_word_character;
use crate::target::translate;

/// What one group adds to a build. If the group failed, it holds only diagnostics.
#[derive(Default, Serialize, Deserialize)]
pub(crate) struct Generated {
    pub fragment: Fragment,
    /// One for each job of a shader.
    pub modules: Vec<ShippedModule>,
    /// They name sources by their names.
    pub diagnostics: Vec<Diagnostic>,
    /// One for each unit.
    pub names: Vec<UnitNames>,
}

#[derive(Serialize, Deserialize)]
pub(crate) struct ShippedModule {
    /// From the hash of `bytes`.
    pub id: String,
    /// Little-endian.
    #[serde(with = "serde_bytes")]
    pub bytes: Vec<u8>,
    /// For each, what its file ends in, in place of `spv`, and its text.
    pub translations: Vec<(String, String)>,
}

/// A group that has been through every stage, now or in an earlier build.
pub(super) type FinishedGroup<'a> = (GroupAt<'a, Origin>, Generated);

/// Parts the groups that the cache has whole from those that need the other stages.
pub(super) fn take_cached<'a>(
    session: &Session,
    groups: Vec<GroupAt<'a, LookedUp>>,
    form: Form,
) -> (Vec<FinishedGroup<'a>>, Vec<GroupAt<'a, LookedUp>>) {
    // What this machine has cached, the team may still lack.
    #[cfg(feature = "command")]
    if session.team().is_some_and(|team| team.may_write()) {
        return (Vec::new(), groups);
    }
    let headers: Vec<_> = groups.iter().filter(|group| group.as_header().is_some()).collect();
    let load = |index: usize| {
        let (group, headers) = (&groups[index], included(&groups[index], &headers));
        if !group.is_wanted() {
            return Some(Generated::default());
        }
        let generated = session.store().load(&key(group, &headers, LookedUp::key, form)?)?;
        Some(with_local_paths(generated, group, &headers))
    };
    let loaded = schedule::map(groups.len(), &session.parallelism, &load);
    // A missing group may need the constants or the sets of any header.
    let needs_headers = loaded.iter().any(Option::is_none);
    let origin = |state| {
        if matches!(state, LookedUp::Vendored(_)) { Origin::Vendored } else { Origin::Cache }
    };
    let (mut cached, mut missing) = (Vec::new(), Vec::new());
    for (group, generated) in groups.into_iter().zip(loaded) {
        match generated.filter(|_| !needs_headers || group.as_header().is_none()) {
            Some(generated) => cached.push((group.map(origin), generated)),
            None => missing.push(group),
        }
    }
    (cached, missing)
}

pub(super) fn groups<'a>(
    session: &Session,
    groups: Vec<(CompiledGroup<'a>, Linking)>,
    form: Form,
) -> Vec<FinishedGroup<'a>> {
    let headers: Vec<_> =
        groups.iter().map(|it| &it.0).filter(|it| it.as_header().is_some()).collect();
    let (spellings, homes) = (Spellings::default(), StructHomes::default());
    let generate = |(group, linking): &(CompiledGroup, Linking)| {
        let mut diagnostics =
            if group.is_wanted() { linking.diagnostics.clone() } else { Vec::new() };
        let Some(linked) = linking.linked.as_ref().filter(|_| group.is_wanted()) else {
            return Generated { diagnostics, ..Generated::default() };
        };
        let modules = linked.modules.iter().zip(&linked.translations);
        let modules: Vec<_> = modules.map(|(it, more)| ShippedModule::new(it, more)).collect();
        diagnostics.extend(linked.translations.iter().filter_map(|it| it.stale.clone()));
        let headers = included(group, &headers);
        match rust(group, linked, &modules, &headers, &homes, form) {
            Ok(fragment) => {
                let names = spellings.names_in(group);
                let generated = Generated { fragment, modules, diagnostics, names };
                if let Some(key) =
                    key(group, &headers, |outcome| Some(outcome.as_ref().ok()?.key), form)
                {
                    session.store().save(&key, &generated);
                }
                with_local_paths(generated, group, &headers)
            }
            Err(errors) => {
                diagnostics.extend(errors.into_iter().map(|error| group.locate(error)));
                Generated { diagnostics, ..Generated::default() }
            }
        }
    };
    let generated = schedule::run(
        groups.iter().map(|it| (None, it)).collect(),
        &session.parallelism,
        &generate,
    );
    groups.into_iter().map(|(group, _)| group.map(origin)).zip(generated).collect()
}

/// The modules of a shard's groups, with no Rust: that needs the jobs of the other shards too.
#[cfg(feature = "command")]
pub(super) fn modules_only<'a>(
    groups: Vec<(CompiledGroup<'a>, Linking)>,
) -> Vec<FinishedGroup<'a>> {
    let finish = |(group, linking): (CompiledGroup<'a>, Linking)| {
        let linked = linking.linked.iter().flat_map(|it| it.modules.iter().zip(&it.translations));
        let modules = linked.map(|(it, more)| ShippedModule::new(it, more)).collect();
        // The warnings of linking compare variants, of which a shard has only some.
        let mut diagnostics = group.compile_diagnostics();
        diagnostics.extend(linking.diagnostics.into_iter().filter(Diagnostic::is_error));
        (group.map(origin), Generated { modules, diagnostics, ..Generated::default() })
    };
    groups.into_iter().map(finish).collect()
}

fn origin(outcome: Outcome) -> Origin {
    outcome.map_or(Origin::Failed, |success| success.origin)
}

pub(super) fn in_plan_order<'a>(
    mut groups: Vec<FinishedGroup<'a>>,
    more: Vec<FinishedGroup<'a>>,
) -> Vec<FinishedGroup<'a>> {
    groups.extend(more);
    groups.sort_by_key(|(group, _)| group.index);
    groups
}

/// The job of each of `headers` that `group` depends on.
fn included<'h, 'a, S>(
    group: &GroupAt<'a, S>,
    headers: &[&'h GroupAt<'a, S>],
) -> Vec<&'h JobAt<'a, S>> {
    headers
        .iter()
        .filter(|header| group.depends_on(header))
        .filter_map(|it| it.as_header())
        .collect()
}

fn key<S>(
    group: &GroupAt<S>,
    headers: &[&JobAt<S>],
    key_of: fn(&S) -> Option<Key>,
    form: Form,
) -> Option<Key> {
    let mut key = KeyBuilder::new("group");
    key.add(&(form, group.group));
    for job in &group.jobs {
        for language in &job.unit.emit {
            key.add(&translate::identity(*language, group.compilers.shares(job.job)).ok());
        }
        key.add_hash(&key_of(&job.state)?);
    }
    for header in headers {
        key.add(header.unit).add_hash(&key_of(&header.state)?);
    }
    Some(key.key())
}

fn with_local_paths<S>(
    mut generated: Generated,
    group: &GroupAt<S>,
    headers: &[&JobAt<S>],
) -> Generated {
    let constants = headers.iter().map(|it| it.unit).filter(|it| it.kind == UnitKind::Constants);
    let units = group.group.units.iter().chain(constants);
    recipe::local_paths(units.collect())
        .iter()
        .for_each(|paths| generated.fragment.extend_recipe(paths));
    generated
}

fn rust(
    group: &CompiledGroup,
    linked: &LinkedGroup,
    modules: &[ShippedModule],
    headers: &[&CompiledJob],
    homes: &StructHomes,
    form: Form,
) -> Result<Fragment, Vec<Diagnostic>> {
    let module_of = |unit: &Unit| {
        let own = codegen::module_path(&unit.output, unit.module_name.as_deref());
        [unit.pipeline.as_deref().map(codegen::own_stages_path).unwrap_or_default(), own].concat()
    };
    let homes_in = |job| if form == Form::File { homes.of(job) } else { Default::default() };
    if let Some(header) = group.as_header().filter(|it| it.unit.kind == UnitKind::Sets) {
        return Ok(codegen::generate_sets(&linked.sets.concat(), &homes_in(header))?);
    }
    if let Some((unit, constants)) =
        group.as_constants().and_then(|it| Some((it.unit, it.constants()?)))
    {
        return Ok(codegen::generate_constants(
            &unit.label,
            &module_of(unit),
            constants,
            &unit.rust,
        ));
    }
    let mut jobs =
        linked.modules.iter().zip(modules).enumerate().map(|(index, (stage, shipped))| JobView {
            index,
            entry: stage.entry.as_deref(),
            variant: &stage.variant,
            reflection: &stage.reflection,
            spirv: &shipped.id,
            translations: &linked.translations[index].all,
            sets: &linked.sets[index],
            homes: homes_in(&group.jobs[index]),
        });
    let (planned, mut units) = (&group.group.units, Vec::new());
    let paths: Vec<_> = planned.iter().map(module_of).collect();
    for (unit, module) in planned.iter().zip(&paths) {
        let jobs = jobs.by_ref().take(unit.jobs.len()).collect();
        units.extend(unit.wanted.then_some(UnitView {
            file: &unit.label,
            module,
            pipeline: unit.pipeline.as_deref(),
            options: &unit.rust,
            jobs,
        }));
    }
    let is_whole = form == Form::File && units.len() == planned.len();
    let pipelines = if is_whole { linked.pipelines.clone() } else { Vec::new() };
    codegen::generate(&GroupView {
        units,
        pipelines,
        recipe: &recipe::text(group, linked, headers),
        form,
    })
}

impl Generated {
    pub fn failed(&self) -> bool {
        self.diagnostics.iter().any(Diagnostic::is_error)
    }
}

impl ShippedModule {
    fn new(module: &StageModule, translations: &JobTranslations) -> Self {
        let bytes = binary::little_endian(&module.words);
        let file = |Translation { entry, language, source, .. }: &Translation| {
            let ending = match &module.reflection.entry_points[..] {
                [_] => language.extension().to_owned(),
                // A `.spv` file may hold several, under any names.
                all => {
                    let name = all[*entry].name.replace(|it| !is_word_character(it), "_");
                    format!("{name}.{}.{}", all[*entry].stage.extension(), language.extension())
                }
            };
            (ending, source.clone())
        };
        let translations = translations.all.iter().map(file).collect();
        Self { id: blake3::hash(&bytes).to_hex()[..16].to_owned(), bytes, translations }
    }
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::store::entries;

    fn is_accepted(entry: &[u8]) -> bool {
        binary::from_bytes::<entries::Traces>(entry).is_some()
            || entries::decode(entry).is_some()
            || binary::from_bytes::<Generated>(entry).is_some()
    }

    #[test]
    fn huge_counts_and_random_fields_are_refused_cheaply() {
        assert!(!is_accepted(&[0xFF; 64]) && !is_accepted(&[0xFF, 0xFF, 0xFF, 0xFF, 0x0F]));
        let mut random = fastrand::Rng::with_seed(4);
        let entries =
            (0..20_000).map(|_| Vec::from_iter((0..random.usize(..12)).map(|_| random.u8(..5))));
        let accepted = entries.filter(|entry| is_accepted(entry)).count();
        assert!(
            (1..20_000).contains(&accepted),
            "the entries should be near enough to valid to reach every field"
        );
    }
}
