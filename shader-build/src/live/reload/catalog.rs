//! Turns the recipes of a program's shaders back into the groups that the build planned.

use std::cell::OnceCell;
use std::collections::{BTreeSet, HashMap};
use std::path::PathBuf;

use super::guard::Guard;
use super::report::{Embedded, EmbeddedGroup};
use crate::driver::{Recipe, RecipeSets};
use crate::model::{Constant, Diagnostic, Reflection, WgpuBackend};
use crate::plan::{Group, Job, Unit};
use crate::spirv::reflect;
use crate::store::{Key, KeyBuilder};

#[derive(Default)]
pub(super) struct Catalog {
    pub groups: Vec<Served>,
    pub headers: Vec<ConstantsHeader>,
    /// The folders of the groups' packages, in the order of the program's shaders.
    pub roots: Vec<PathBuf>,
    /// Whether the program is another process, which may ask only for the server's own shaders.
    pub is_guarded: bool,
    /// Why some shaders are not watched.
    pub notices: Vec<String>,
}

/// A group, and those of its jobs that the program has given us.
pub(super) struct Served {
    pub group: Group,
    pub slots: Vec<ServedShader>,
    pub sets: RecipeSets,
    /// For each job, the interface of the build, where the recipe has it.
    interfaces: Vec<Option<Reflection>>,
}

/// One shader of the program.
pub(super) struct ServedShader {
    pub shader: Embedded,
    /// The back ends that its build warned of.
    pub refused_by: Vec<WgpuBackend>,
    interface: OnceCell<Result<Reflection, Diagnostic>>,
}

/// A header whose constants are in the program's Rust.
pub(super) struct ConstantsHeader {
    /// It has the header as its one unit.
    pub group: Group,
    pub constants: Vec<Constant>,
}

impl ServedShader {
    /// What the program's Rust was made from.
    pub fn interface(&self) -> Result<&Reflection, &Diagnostic> {
        self.interface.get_or_init(|| reflect::reflect(&self.shader.words)).as_ref()
    }
}

impl Served {
    pub fn jobs(&self) -> impl Iterator<Item = (&Unit, &Job)> {
        self.group.units.iter().flat_map(|unit| unit.jobs.iter().map(move |job| (unit, job)))
    }

    /// What a job was built with, if that is known, and its unit.
    pub fn interface(&self, job: usize) -> Option<(&Reflection, &Unit)> {
        let embedded = || self.slots.iter().find(|it| it.shader.job == job)?.interface().ok();
        Some((self.interfaces.get(job)?.as_ref().or_else(embedded)?, self.jobs().nth(job)?.0))
    }
}

impl Catalog {
    pub fn new(embedded: Vec<EmbeddedGroup>, guard: Option<Guard>) -> Self {
        let mut catalog = Self { is_guarded: guard.is_some(), ..Self::default() };
        let (mut groups, mut headers) = (HashMap::new(), HashMap::new());
        let (mut notices, mut without_recipe) = (BTreeSet::new(), BTreeSet::new());
        for EmbeddedGroup { root, recipe, shaders } in embedded {
            let fits = |recipe: &Recipe| {
                let jobs = recipe.interfaces.len().min(recipe.refused_by.len());
                !shaders.is_empty() && shaders.iter().all(|shader| shader.job < jobs)
            };
            let Some(recipe) = Recipe::parse(&recipe).filter(fits) else {
                without_recipe.extend(shaders.into_iter().map(|shader| shader.name));
                continue;
            };
            let Recipe { mut group, interfaces, mut constants, sets, refused_by } = recipe;
            group.root = PathBuf::from(&*root);
            if !group.root.is_dir() {
                let cause = "there is no such folder here";
                notices.insert(format!("the shaders of `{root}` will not reload: {cause}"));
                continue;
            }
            let mut units = group.units.iter_mut().chain(constants.iter_mut().map(|it| &mut it.0));
            if let Some(Err(notice)) =
                guard.as_ref().map(|it| units.try_for_each(|unit| it.admit(&group.root, unit)))
            {
                notices.insert(notice);
                continue;
            }
            for (unit, constants) in constants {
                let group = Group { units: vec![unit], pipelines: Vec::new(), ..group.clone() };
                headers.entry(identity(&group)).or_insert(ConstantsHeader { group, constants });
            }
            let slots = Vec::from_iter(shaders.into_iter().map(|shader| ServedShader {
                interface:
                    interfaces[shader.job].clone().map_or_else(OnceCell::new, |it| Ok(it).into()),
                refused_by: refused_by[shader.job].clone(),
                shader,
            }));
            let at = *groups.entry(identity(&group)).or_insert(catalog.groups.len());
            match catalog.groups.get_mut(at) {
                // A build script knows of libraries that a macro cannot see.
                Some(known) if has_libraries(&group) => known.group = group,
                Some(_) => {}
                None => catalog.groups.push(Served { group, slots: Vec::new(), sets, interfaces }),
            }
            catalog.groups[at].slots.extend(slots);
        }
        catalog.headers.extend(headers.into_values());
        catalog.groups.iter_mut().for_each(|served| served.slots.sort_by_key(|it| it.shader.index));
        catalog.groups.sort_by_key(|served| served.slots[0].shader.index);
        for Served { group, .. } in &catalog.groups {
            if !catalog.roots.contains(&group.root) {
                catalog.roots.push(group.root.clone());
            }
        }

        catalog.notices.extend(notices);
        if let Some(first) = without_recipe.first() {
            let others = match without_recipe.len() - 1 {
                0 => String::new(),
                others => format!(" and {others} more"),
            };
            catalog.notices.push(format!(
                "`{first}`{others} will not reload: only shaders that were generated inside a \
                 package, by this version of shader-build, can"
            ));
        }
        catalog
    }
}

/// The same for all recipes of one group. Each macro call makes its own, which wants only one unit.
fn identity(group: &Group) -> Key {
    let mut key = KeyBuilder::new("recipe");
    key.add(&(group.root.to_string_lossy(), &group.pipelines));
    for Unit { name, inline, search, emit, jobs, .. } in &group.units {
        key.add(&(name, inline, &search.folders, emit, jobs));
    }
    key.key()
}

fn has_libraries(group: &Group) -> bool {
    group.units.iter().any(|unit| !unit.search.libraries.is_empty())
}
