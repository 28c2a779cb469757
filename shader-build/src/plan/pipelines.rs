//! Gathers the units that pipelines connect into groups.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};

use super::{Group, Job, Package, Unit, UnitKind};
use crate::model::Diagnostic;
use crate::settings::ListedPipeline;
use crate::spirv::link::Pipeline;

/// Splits `post/bloom.hlsl:vs_main`.
pub(super) fn split(stage: &str) -> (&str, Option<&str>) {
    stage.rsplit_once(':').map_or((stage, None), |(label, entry)| (label, Some(entry)))
}

/// The files that pipelines connect to `labels`, at any distance, and are not among them. One with
/// defines of its own has copies of its files, and so connects none.
pub(super) fn mates<'a>(package: &'a Package, labels: &[&str]) -> Vec<&'a str> {
    let mut pipelines_by_file: HashMap<&str, Vec<(&String, &'a Vec<String>)>> = HashMap::new();
    let listed = package.settings.package.pipelines.iter().flatten();
    for (name, pipeline) in listed.filter(|(_, it)| it.defines.is_empty()) {
        for stage in &pipeline.stages {
            pipelines_by_file.entry(split(stage).0).or_default().push((name, &pipeline.stages));
        }
    }
    let (mut known, mut visited): (HashSet<&str>, _) =
        (labels.iter().copied().collect(), HashSet::new());
    let (mut pending, mut mates) = (labels.to_vec(), Vec::new());
    while let Some(label) = pending.pop() {
        let pipelines = pipelines_by_file.get(label).into_iter().flatten();
        for stage in pipelines.filter(|(name, _)| visited.insert(*name)).flat_map(|it| it.1) {
            let (file, _) = split(stage);
            if known.insert(file) {
                pending.push(file);
                mates.push(file);
            }
        }
    }
    mates
}

/// The labels of the files that only pipelines with defines of their own list.
pub(super) fn optional_files(package: &Package) -> BTreeSet<&str> {
    let listed = |with_defines: bool| -> BTreeSet<&str> {
        let pipelines = package.settings.package.pipelines.iter().flatten().map(|(_, it)| it);
        let pipelines = pipelines.filter(|it| it.defines.is_empty() != with_defines);
        pipelines.flat_map(|it| &it.stages).map(|stage| split(stage).0).collect()
    };
    let own = listed(true);
    if own.is_empty() { own } else { &own - &listed(false) }
}

/// The lowest unit of the group of `unit`. Each of `leaders` is a lower unit of its group, or itself.
fn leader_of(leaders: &mut [usize], mut unit: usize) -> usize {
    while leaders[unit] != unit {
        leaders[unit] = leaders[leaders[unit]];
        unit = leaders[unit];
    }
    unit
}

/// Makes the groups. A stage whose file is in `refused` has had its error.
pub(super) fn group(
    package: &Package,
    units: Vec<Unit>,
    pipelines: &[(&String, &ListedPipeline)],
    selection: usize,
    refused: &BTreeSet<String>,
    errors: &mut Vec<Diagnostic>,
) -> Vec<Group> {
    // Each unit's group is known by its lowest unit.
    let mut leaders: Vec<usize> = (0..units.len()).collect();
    let mut shaders = BTreeMap::new();
    if !pipelines.is_empty() {
        let all = units.iter().enumerate().filter(|(_, unit)| unit.kind == UnitKind::Shader);
        shaders.extend(
            all.rev().map(|(index, unit)| {
                ((unit.pipeline.as_deref(), unit.label.as_str()), (index, unit))
            }),
        );
    }
    let mut resolved = Vec::new();
    for (name, ListedPipeline { stages, defines }) in pipelines {
        let owner = (!defines.is_empty()).then_some(name.as_str());
        if stages.iter().any(|stage| refused.contains(split(stage).0)) {
            continue;
        }
        match stages
            .iter()
            .map(|stage| find_stage(&shaders, owner, name, stage))
            .collect::<Result<Vec<_>, _>>()
        {
            Ok(stages) => {
                let stages = stages.concat();
                let joined: Vec<usize> =
                    stages.iter().map(|(unit, _)| leader_of(&mut leaders, *unit)).collect();
                let leader = joined.iter().min().copied().unwrap_or_default();
                joined.iter().for_each(|old| leaders[*old] = leader);
                resolved.push((leader, *name, stages));
            }
            Err(error) => {
                errors.push(error.in_file(package.root.join("Cargo.toml").to_string_lossy()))
            }
        }
    }

    let mut groups: Vec<Group> = Vec::new();
    // For each unit, the index of its group and the number of its first job there.
    let (mut group_of, mut first_jobs) = (Vec::new(), Vec::new());
    let mut job_counts = Vec::new();
    for (unit, leader) in units.into_iter().zip(leaders) {
        let index = group_of.get(leader).copied().unwrap_or(groups.len());
        if index == groups.len() {
            groups.push(Group {
                root: package.root.clone(),
                selection,
                has_manifest: package.has_manifest,
                units: Vec::new(),
                pipelines: Vec::new(),
            });
            job_counts.push(0);
        }
        group_of.push(index);
        first_jobs.push(job_counts[index]);
        job_counts[index] += unit.jobs.len();
        groups[index].units.push(unit);
    }
    for (unit, name, stages) in resolved {
        let number = |(unit, jobs): &(usize, Vec<usize>)| {
            jobs.iter().map(|job| first_jobs[*unit] + job).collect()
        };
        let pipeline = Pipeline { name: name.clone(), stages: stages.iter().map(number).collect() };
        groups[group_of[unit]].pipelines.push(pipeline);
    }
    groups
}

/// The unit and its jobs for each entry point that `stage` names: all of them, if it names none.
/// `owner` is the pipeline, if it has copies of its own.
fn find_stage(
    shaders: &BTreeMap<(Option<&str>, &str), (usize, &Unit)>,
    owner: Option<&str>,
    pipeline: &str,
    stage: &str,
) -> Result<Vec<(usize, Vec<usize>)>, Diagnostic> {
    let (label, entry) = split(stage);
    let Some(&(index, unit)) = shaders.get(&(owner, label)) else {
        let error = Diagnostic::error(format!(
            "the pipeline `{pipeline}` lists `{label}`, which is not a shader"
        ))
        .with_note("a pipeline's paths start at the shader folder");
        return Err(error.suggest(
            label,
            &Vec::from_iter(shaders.keys().filter(|it| it.0.is_none()).map(|it| it.1)),
        ));
    };
    let mut entries: Vec<&str> = unit.jobs.iter().map(Job::listed_name).collect();
    entries.dedup();
    if let Some(entry) = entry.filter(|entry| !entries.contains(entry)) {
        let message = format!(
            "the pipeline `{pipeline}` lists `{stage}`, but `{label}` has no entry point `{entry}`"
        );
        return Err(Diagnostic::error(message).suggest(entry, &entries));
    }
    let jobs_of = |name: &str| {
        (0..unit.jobs.len()).filter(|job| unit.jobs[*job].listed_name() == name).collect()
    };
    Ok(entries
        .into_iter()
        .filter(|name| entry.is_none_or(|entry| entry == *name))
        .map(|name| (index, jobs_of(name)))
        .collect())
}
