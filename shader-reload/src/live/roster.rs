//! The shaders that a reloader was given, each with the index by which its compiler knows it.

use std::collections::{BTreeMap, HashMap};

use shader_runtime::__private::Recipe;
use shader_runtime::Shader;

#[derive(Default)]
pub(super) struct Roster {
    pub shaders: Vec<Shader>,
    /// Shaders are constants, so their addresses do not identify them.
    by_label: HashMap<[&'static str; 3], Vec<usize>>,
}

impl Roster {
    pub fn new(given: impl Iterator<Item = Shader>) -> Self {
        let mut roster = Self::default();
        for shader in given {
            // Pipelines share stages.
            if roster.index_of(&shader).is_none() {
                roster.by_label.entry(label(&shader)).or_default().push(roster.shaders.len());
                roster.shaders.push(shader);
            }
        }
        roster
    }

    pub fn index_of(&self, shader: &Shader) -> Option<usize> {
        self.index_where(shader, |_| true)
    }

    /// As [`Self::index_of`], but only among the `wanted`, which spares comparing most modules.
    pub fn index_where(&self, shader: &Shader, wanted: impl Fn(usize) -> bool) -> Option<usize> {
        let mut namesakes = self.by_label.get(&label(shader))?.iter().copied();
        namesakes.find(|index| wanted(*index) && self.shaders[*index] == *shader)
    }

    /// Each recipe with the indices of its shaders. Equal recipes at two addresses come twice.
    pub fn by_recipe(&self) -> impl Iterator<Item = (Option<&'static Recipe>, Vec<usize>)> {
        let mut groups = BTreeMap::new();
        for (index, shader) in self.shaders.iter().enumerate() {
            let recipe = shader.__recipe().map(|it| it.0);
            let addresses = recipe.map(|it| [it.root, it.text].map(std::ptr::from_ref));
            groups.entry(addresses).or_insert((recipe, Vec::new())).1.push(index);
        }
        groups.into_values()
    }
}

fn label(shader: &Shader) -> [&'static str; 3] {
    [shader.name(), shader.entry_point(), shader.variant()]
}
