//! Keeps up with which shader files a program's packages have.

use std::collections::{BTreeMap, BTreeSet};
use std::path::PathBuf;

use crate::driver::Session;
use crate::live::watch::Hints;
use crate::model::Diagnostic;
use crate::plan::{Package, Profile, Selection, UnitKind};
use crate::source::Inputs;

#[derive(Default)]
pub(super) struct ShaderFiles {
    packages: Vec<Package>,
    /// By its path below the shader folder, each file's package and its name there.
    files: BTreeMap<String, (usize, String)>,
    /// Those whose names alone make them shaders.
    certain: BTreeSet<PathBuf>,
    /// Why some package could not be read.
    pub errors: Vec<Diagnostic>,
    pub inputs: Inputs,
}

impl ShaderFiles {
    pub fn find(session: &Session, roots: &[PathBuf]) -> Self {
        let mut found = Self::default();
        for root in roots {
            found.inputs.files.insert(root.join("Cargo.toml"));
            let Ok(package) = Package::open(root).map_err(|it| found.errors.extend(it)) else {
                continue;
            };
            let plan = session.plan(&package, &Selection::All, Profile::Debug);
            found.inputs.extend(&plan.inputs);
            let units = plan.groups.iter().flat_map(|group| &group.units);
            for unit in units.filter(|unit| unit.kind == UnitKind::Shader) {
                let place = (found.packages.len(), unit.name.clone());
                found.files.entry(unit.label.clone()).or_insert(place);
                found.certain.extend(unit.marked.is_none().then(|| root.join(&unit.name)));
            }
            found.packages.push(package);
        }
        found
    }

    pub fn may_have_changed(&self, hints: &Hints) -> bool {
        let Inputs { files, absent, folders, .. } = &self.inputs;
        let is_input =
            |path: &&PathBuf| [files, absent, folders].iter().any(|it| it.contains(*path));
        hints.iter().filter(is_input).any(|path| !self.certain.contains(path) || !path.is_file())
    }

    pub fn labels(&self) -> BTreeSet<String> {
        self.files.keys().cloned().collect()
    }

    /// The package of the file `label`, and its name there.
    pub fn get(&self, label: &str) -> Option<(&Package, &str)> {
        self.files.get(label).map(|(package, name)| (&self.packages[*package], &**name))
    }
}
