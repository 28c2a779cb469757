//! Judges an edit by what the program has said of its device and its layouts.

use std::collections::{HashMap, HashSet};
use std::sync::Arc;

use shader_runtime::__private::Edit;
use shader_runtime::{Binding, EnabledFeatures, Layout, PushConstantRange, Shader, Stage};

use super::news::{HiddenUse, Offer, Problem};

#[derive(Default)]
pub(super) struct Program {
    pub device: Option<EnabledFeatures>,
    /// By a shader's index, the layouts that the program uses in place of the generated ones.
    layouts: HashMap<usize, Vec<Arc<OwnLayout>>>,
}

#[derive(PartialEq)]
struct OwnLayout {
    bindings: Vec<Binding>,
    ranges: Vec<PushConstantRange>,
}

impl Program {
    pub fn add_layout(&mut self, shaders: impl Iterator<Item = usize>, layout: Layout<'_>) {
        let (bindings, ranges) = (layout.bindings().into(), layout.push_constant_ranges().into());
        let layout = Arc::new(OwnLayout { bindings, ranges });
        for shader in shaders {
            let known = self.layouts.entry(shader).or_default();
            known.extend((!known.contains(&layout)).then(|| Arc::clone(&layout)));
        }
    }

    /// Why the shaders at `indices` of `all` cannot take `offer`.
    pub fn objection(&self, all: &[Shader], indices: &[usize], offer: &Offer) -> Option<Problem> {
        let (mut changes, mut help) = (Vec::new(), Vec::new());
        let unknown = EnabledFeatures::from_iter([]);
        let device = self.device.as_ref().unwrap_or(&unknown);
        for (&index, module) in indices.iter().zip(&offer.modules) {
            let (built, name) = (&all[index], all[index].name());
            let Some(needs) = module.needs.as_ref().filter(|_| module.words != built.spirv())
            else {
                continue;
            };
            for hidden in needs.hidden.iter().filter(|it| !self.shows(index, built.stage(), it)) {
                changes.push(hidden.change.clone());
                help.push(hidden.help.clone());
            }
            let refusals = needs.refusals.iter().filter(|it| Some(&*it.0) == device.__backend());
            changes.extend(refusals.map(|(_, why)| format!("{name}: {why}")));

            let lenders = indices.iter().flat_map(|index| all[*index].bindings());
            let borrowed = Vec::from_iter(lenders.filter_map(|lent| {
                let (_, writes) =
                    needs.borrowed.iter().find(|it| it.0 == (lent.set(), lent.binding()))?;
                Some((*lent, *writes))
            }));
            let edit =
                Edit { built, words: &module.words, borrowed: &borrowed, vulkan: needs.vulkan };
            for need in device.__lacking(&edit) {
                changes.push(format!("{name} now needs {need}"));
                help.push(String::from(match self.device {
                    Some(_) => "the device was created without that: turn it on, or rebuild so that the shader's requirements list it",
                    None => "if the device has that turned on, say so with `Reloader::set_device`",
                }));
            }
        }
        let mut seen = HashSet::new();
        for sentences in [&mut changes, &mut help] {
            sentences.retain(|sentence| seen.insert(sentence.clone()));
        }
        (!changes.is_empty()).then_some(Problem::Changes { changes, help })
    }

    /// Whether the program has layouts of its own for a shader, and each shows it what it uses.
    fn shows(&self, shader: usize, stage: Stage, used: &HiddenUse) -> bool {
        let (first, second) = used.place;
        let shows = |layout: &Arc<OwnLayout>| match used.is_push {
            true => layout.ranges.iter().any(|it| {
                it.stages.contains(stage.mask())
                    && it.offset <= first
                    && first.saturating_add(second) <= it.end()
            }),
            false => (layout.bindings.iter()).any(|it| {
                (it.set(), it.binding()) == used.place && it.stages().contains(stage.mask())
            }),
        };
        self.layouts.get(&shader).is_some_and(|layouts| layouts.iter().all(shows))
    }
}
