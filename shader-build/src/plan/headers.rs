//! Plans the headers that `constants` and `sets` name.

use std::collections::BTreeMap;

use super::planner::{Candidate, Planner, Purpose};
use super::{PlannedSet, Unit, UnitKind, identify};
use crate::model::{Diagnostic, Language};

impl Planner<'_> {
    /// They are planned beside any shader: its Rust needs the sets, and hot reload compares constants.
    pub(super) fn add_headers(&mut self, wanted: bool) {
        let settings = &self.package.settings.package;
        for header in settings.constants.iter().flatten() {
            let name = self.header_name(header);
            let is_wgsl = identify::from_name(&name).0 == Some(Language::Wgsl);
            let is_planned =
                |unit: &Unit| unit.name == name && (unit.kind == UnitKind::Constants || !is_wgsl);
            if !self.units.iter().any(is_planned) {
                self.add_file(Candidate {
                    wanted,
                    purpose: Purpose::Constants,
                    ..self.candidate(name)
                });
            }
        }
        let mut by_header: BTreeMap<String, Vec<PlannedSet>> = BTreeMap::new();
        for (name, set) in settings.sets.iter().flatten() {
            let planned =
                PlannedSet { name: name.clone(), number: set.number, stages: set.stages.clone() };
            for pattern in &set.patterns {
                let shaders = self.units.iter_mut().filter(|unit| unit.kind == UnitKind::Shader);
                let mut is_used = false;
                for unit in shaders.filter(|unit| pattern.matches(&unit.label)) {
                    unit.sets.extend((!unit.sets.contains(&planned)).then(|| planned.clone()));
                    is_used = true;
                }
                if wanted && !is_used {
                    let message =
                        format!("`{}` in the set `{name}` matches no shader", pattern.as_str());
                    self.plan.diagnostics.push(Diagnostic::warning(message));
                }
            }
            by_header.entry(self.header_name(&set.header)).or_default().push(planned);
        }
        for (name, sets) in by_header {
            self.add_file(Candidate {
                wanted,
                purpose: Purpose::Sets(sets),
                ..self.candidate(name)
            });
        }
    }

    /// A header's path starts at the shader folder, or failing that at the package.
    pub(super) fn header_name(&self, header: &str) -> String {
        let below_dir = self.below_dir(header);
        let exists = |name: &str| self.package.root.join(name).exists();
        if !exists(&below_dir) && exists(header) { self.tidy(header) } else { below_dir }
    }
}
