//! Pipelines with defines of their own, for which their stages are compiled again.

use std::collections::{BTreeMap, BTreeSet};

use super::pipelines::split;
use super::planner::{Candidate, Planner, Purpose};
use super::{InspectedFile, Job, Selection, Unit};
use crate::model::{Diagnostic, VariantValue};
use crate::settings::ListedPipeline;
use crate::source::Source;
use crate::support::files;

impl Planner<'_> {
    /// Plans a copy of each stage of `pipelines`, and leaves only those that `selection` has a part in.
    pub(super) fn add_copies(
        &mut self,
        pipelines: &mut Vec<(&String, &ListedPipeline)>,
        selection: &Selection,
    ) {
        if pipelines.is_empty() {
            return;
        }
        let wanted_units = self.units.iter().filter(|unit| unit.wanted).map(|it| it.label.clone());
        let selected: BTreeSet<String> = wanted_units.chain(self.selected.clone()).collect();
        let is_wanted = |label: &str| match selection {
            Selection::All => true,
            Selection::Path(_) => selected.contains(label),
            // A macro call gives the file's own module.
            Selection::File { .. } | Selection::Inline(_) => false,
        };
        pipelines.retain(|(_, it)| it.stages.iter().any(|stage| is_wanted(split(stage).0)));
        for (name, pipeline) in pipelines {
            for label in BTreeSet::from_iter(pipeline.stages.iter().map(|stage| split(stage).0)) {
                let file = self.candidate(self.below_dir(label));
                let path = self.package.root.join(&file.name);
                // Grouping reports it, with the names that there are.
                if !path.is_file() {
                    self.plan.inputs.absent.insert(path);
                    continue;
                }
                let purpose = Purpose::Pipeline((*name).clone(), pipeline.defines.clone());
                self.add_file(Candidate { wanted: is_wanted(label), purpose, ..file });
            }
        }
    }

    /// Whether a file that only such pipelines list also compiles without their defines.
    pub(super) fn compiles(&mut self, unit: &Unit) -> bool {
        let (root, has_manifest) = (&self.package.root, self.package.has_manifest);
        let (loader, path) = (&self.plan.loader, files::tidy(&root.join(&unit.name)));
        // What is no text takes no defines.
        let Ok(Some(content)) = loader.text(&path) else { return true };
        let source = Source { name: unit.name.clone(), path, content };
        let file = InspectedFile { root, has_manifest, loader, unit, source, varying: Vec::new() };
        unit.jobs.iter().all(|job| self.inspector.compiles(&file, job, &mut self.plan.inputs))
    }
}

/// A pipeline's define that names an axis picks one of its values.
pub(super) fn pick_variants(
    jobs: &mut Vec<Job>,
    pipeline: &str,
    picked: &BTreeMap<String, String>,
) -> Result<(), Diagnostic> {
    for (axis, wanted) in picked {
        let is_wanted = |(name, value): &(String, VariantValue)| match value {
            _ if name != axis => false,
            VariantValue::Bool(flag) => u8::from(*flag).to_string() == *wanted,
            other => other.to_string() == *wanted,
        };
        jobs.retain(|job| job.variant.iter().any(is_wanted));
        if jobs.is_empty() {
            return Err(Diagnostic::error(format!(
                "the pipeline `{pipeline}` defines `{axis}` as {wanted}, which is not among this file's variants"
            )));
        }
    }
    Ok(())
}
