//! Finds the jobs of an earlier plan whose stage or entry point has since been edited away.

use std::collections::BTreeSet;

use super::entry_points::entry_points;
use super::{Group, InspectedFile, Inspector, Job, Unit};
use crate::source::{Inputs, Loader, Source};
use crate::support::files;

impl Group {
    /// A sentence for each job that planning would no longer make.
    pub(crate) fn lost_entry_points(
        &self,
        loader: &Loader,
        inspector: &dyn Inspector,
    ) -> Vec<String> {
        let of_unit = |unit| self.lost_in(unit, loader, inspector);
        self.units.iter().filter_map(of_unit).flatten().collect()
    }

    /// What cannot be read or preprocessed is left for the compiler to report.
    fn lost_in(
        &self,
        unit: &Unit,
        loader: &Loader,
        inspector: &dyn Inspector,
    ) -> Option<Vec<String>> {
        let settings = unit.marked.as_ref().filter(|_| unit.inline.is_none())?;
        let path = files::tidy(&self.root.join(&unit.name));
        let source = Source { name: unit.name.clone(), content: loader.text(&path).ok()??, path };
        let first = unit.jobs.first()?;
        let mut varying = Vec::from_iter(first.variant.iter().map(|(axis, _)| axis.as_str()));
        let defines = unit.jobs.iter().flat_map(|job| job.options.defines.keys());
        let is_fixed = |name: &String| {
            unit.jobs
                .iter()
                .all(|it| it.options.defines.get(name) == first.options.defines.get(name))
        };
        varying.extend(
            BTreeSet::from_iter(defines).into_iter().filter(|it| !is_fixed(it)).map(String::as_str),
        );
        let (root, has_manifest) = (&self.root, self.has_manifest);
        let file = InspectedFile { root, has_manifest, loader, unit, source, varying };

        let unmarked = |job: &Job| Job { entry: None, stage: settings.stage, ..job.clone() };
        // The jobs themselves read the same files.
        let inputs = &mut Inputs::default();
        let certain = inspector.certain_marks(&file, &unmarked(first), inputs);
        let lost = |job: &Job| {
            let marks =
                certain.clone().or_else(|| inspector.marks(&file, &unmarked(job), inputs).ok())?;
            let now = entry_points(&marks, settings.listed.as_deref(), settings.stage);
            let (name, stage) = (job.entry_name(), job.stage?);
            let is_kept = now.is_ok_and(|all| all.contains(&(name.to_owned(), stage)));
            let (label, stage) = (&unit.label, stage.name());
            (!is_kept).then(|| format!("`{name}` of `{label}` is no longer a {stage} shader"))
        };
        Some(unit.jobs.iter().filter_map(lost).collect())
    }
}
