//! Finds what an edit takes from the other stages of its pipelines and from shared sets.

use super::catalog::Served;
use super::report::{HiddenUse, ProgramNeeds};
use crate::codegen::SharedSet;
use crate::live::compat;
use crate::model::{Length, PushConstants, Reflection, Resource, Stage, Target};
use crate::plan::Unit;
use crate::settings::RustOptions;
use crate::spirv::link::LinkedPipeline;

/// An edited shader among the layouts that the program has for it.
pub(super) struct Fit<'a> {
    served: &'a Served,
    unit: &'a Unit,
    target: Target,
    stage: Stage,
    built: &'a Reflection,
    edited: &'a Reflection,
    /// The jobs of each pipeline that it is in, or else its own job alone.
    layouts: Vec<Vec<usize>>,
    pub changes: Vec<String>,
    pub help: Vec<String>,
    pub needs: ProgramNeeds,
}

impl<'a> Fit<'a> {
    pub fn of(
        served: &'a Served,
        (job, stage): (usize, Stage),
        pipelines: &[LinkedPipeline],
        built: &'a Reflection,
        edited: &'a Reflection,
    ) -> Self {
        let (unit, planned) = served.jobs().nth(job).expect("it has been compiled");
        let all = pipelines.iter().flat_map(|it| &it.combinations).map(|it| &it.members);
        let mut layouts = Vec::from_iter(all.filter(|jobs| jobs.contains(&job)).cloned());
        layouts.extend(layouts.is_empty().then(|| vec![job]));
        let (target, (changes, help, needs)) = (planned.options.target, Default::default());
        let mut fit =
            Self { served, unit, target, stage, built, edited, layouts, changes, help, needs };

        // What no other declaration covers is held against the shader's own.
        let mut rest = edited.clone();
        rest.resources.retain(|resource| !fit.takes_resource(resource));
        rest.push_constants.retain(|push| !fit.takes_push_constants(push));
        fit.drop_known_pointees(&mut rest);
        fit.changes.extend(compat::changes(built, &rest));
        fit
    }

    /// Says whether `new` is accounted for.
    fn takes_resource(&mut self, new: &Resource) -> bool {
        let (name, stage, place) = (&new.name, self.stage.name(), (new.set, new.binding));
        let own = self.resource_changes(self.built, &self.unit.rust, new);
        let is_declared = self.built.resources.iter().any(|it| (it.set, it.binding) == place);
        let mut hidden = None;
        for jobs in &self.layouts {
            if let Some(set) = self.shared_set(jobs, new.set) {
                let shared = self.resource_changes(&set.reflection, &set.options, new);
                // The shader's own declaration does not know the set's capacity.
                if let Some(change) = past_capacity(&set.reflection, &set.options, new) {
                    return self.refuse(new, vec![change]);
                }
                if !own.is_empty() && !shared.is_empty() {
                    return self.refuse(new, if is_declared { own } else { shared });
                }
                let binding =
                    set.reflection.bindings().into_iter().find(|it| it.binding == new.binding);
                if binding
                    .and_then(|it| set.stages_for(&it))
                    .is_some_and(|it| !it.contains(&self.stage))
                {
                    hidden = Some(format!(
                        "list `{stage}` among the `stages` of the set `{}`",
                        set.name
                    ));
                }
            } else if !own.is_empty() {
                let lends = |(other, unit): (&Reflection, &Unit)| {
                    self.resource_changes(other, &unit.rust, new).is_empty()
                };
                if !jobs.iter().filter_map(|job| self.served.interface(*job)).any(lends) {
                    return self.refuse(new, own);
                }
                hidden = hidden.or((!is_declared).then(|| {
                    format!(
                        "a stage sees each binding that it declares at the build, used or not, and \
                         all stages see a set in `sets`: declare {name} in either way"
                    )
                }));
            }
        }
        self.needs.borrowed.extend((!own.is_empty()).then_some((place, new.access.write)));
        if let Some(help) = hidden.filter(|_| !new.used_by.is_empty()) {
            let change =
                format!("the {stage} stage now uses {name}, which its layout hides from it");
            self.needs.hidden.push(HiddenUse { is_push: false, place, change, help });
        }
        true
    }

    fn refuse(&mut self, new: &Resource, changes: Vec<String>) -> bool {
        let (name, mut all) = (&new.name, self.built.resources.iter());
        match all.find(|it| (it.set, it.binding) == (new.set, new.binding) || it.name == *name) {
            None => self.help.push(format!(
                "a new binding needs a rebuild: declare `{name}` ahead of time, in the shader or in \
                 a header in `sets`"
            )),
            Some(old) if old.is_array && old.count != Length::Runtime && old.count != new.count => {
                self.help.push(format!(
                    "declare `{name}[]` and set `bindings.{name}.capacity`, and edits may index it freely"
                ));
            }
            Some(old) if new.sampled && !old.sampled && self.target == Target::Wgpu => {
                self.help.push(format!("set `bindings.{name}.filtering = true`"));
            }
            Some(_) => {}
        }
        self.changes.extend(changes);
        true
    }

    fn shared_set(&self, jobs: &[usize], number: u32) -> Option<&'a SharedSet> {
        let sets = &self.served.sets;
        let all = jobs.iter().filter_map(|job| sets.of_jobs.get(*job)).flatten();
        all.filter_map(|at| sets.all.get(*at)).find(|set| set.number == number)
    }

    /// What keeps `new` from a layout that was made of `other` and the hints in `options`.
    fn resource_changes(
        &self,
        other: &Reflection,
        options: &RustOptions,
        new: &Resource,
    ) -> Vec<String> {
        let mut changes = compat::of_resource(other, self.edited, new);
        let mut all = other.resources.iter();
        let old = all.find(|it| (it.set, it.binding, it.kind) == (new.set, new.binding, new.kind));
        let Some(old) = old.filter(|_| changes.is_empty()) else { return changes };
        let (name, hint) = (&new.name, options.hint_for(other, old));
        changes.extend(past_capacity(other, options, new));
        if self.target == Target::Wgpu && !new.used_by.is_empty() {
            if old.access != new.access {
                changes
                    .push(format!("{name} changed its access, which wgpu wants as in the layout"));
            }
            let is_plain = old.image.is_some_and(|it| {
                !it.depth && !it.sample_type.is_signed() && !it.sample_type.is_unsigned()
            });
            if new.sampled && !old.sampled && is_plain && hint.filtering.is_none() {
                changes.push(format!(
                    "{name} is now sampled, and wgpu's layout has it as unfilterable"
                ));
            }
        }
        changes
    }

    /// Says whether `new` is another stage's block.
    fn takes_push_constants(&mut self, new: &PushConstants) -> bool {
        let fits =
            |other: &Reflection| compat::of_push_constants(other, self.edited, new).is_empty();
        let has_lender = |jobs: &Vec<usize>| {
            jobs.iter().filter_map(|job| self.served.interface(*job)).any(|(other, _)| fits(other))
        };
        if fits(self.built) || !self.layouts.iter().all(has_lender) {
            return false;
        }
        let (name, stage) = (&new.name, self.stage.name());
        let hides = |jobs: &Vec<usize>| {
            let mut units = jobs.iter().filter_map(|job| self.served.jobs().nth(*job));
            match units.find_map(|(unit, _)| unit.rust.push_range.as_ref()).map(|it| &it.stages) {
                Some(Some(stages)) if !stages.contains(&self.stage) => {
                    Some(format!("list `{stage}` among the `stages` of `push-range`"))
                }
                Some(_) => None,
                None => {
                    Some("set `push-range`, which shows the push constants to all stages".into())
                }
            }
        };
        // wgpu shows its immediates to every stage.
        let may_be_hidden = self.target != Target::Wgpu && !new.used_by.is_empty();
        let Some(help) = self.layouts.iter().find_map(hides).filter(|_| may_be_hidden) else {
            return true;
        };
        let change =
            format!("the {stage} stage now uses bytes of {name} that its layout hides from it");
        self.needs.hidden.push(HiddenUse {
            is_push: true,
            place: (new.offset, new.size),
            change,
            help,
        });
        true
    }

    /// A block that is taken from elsewhere brings the structs that its addresses lead to.
    fn drop_known_pointees(&self, rest: &mut Reflection) {
        if rest.pointees.is_empty() {
            return;
        }
        let jobs = self.layouts.iter().flatten().filter_map(|job| self.served.interface(*job));
        let sets = self.served.sets.all.iter().map(|set| &set.reflection);
        let mut known = Vec::new();
        for other in jobs.map(|(other, _)| other).chain(sets) {
            let prints = other.fingerprints();
            known.extend(other.pointees.iter().map(|id| prints[id.0]));
        }
        let prints = rest.fingerprints();
        rest.pointees.retain(|id| !known.contains(&prints[id.0]));
    }
}

/// Whether `new` has a constant index beyond the capacity that `options` give its binding in `other`.
fn past_capacity(other: &Reflection, options: &RustOptions, new: &Resource) -> Option<String> {
    let mut here =
        other.resources.iter().filter(|it| (it.set, it.binding) == (new.set, new.binding));
    let capacity = here.find_map(|old| options.hint_for(other, old).capacity)?;
    let needed = new.implied_length.or(new.count.value()).filter(|needed| *needed > capacity)?;
    Some(format!("{} now needs {needed} descriptors, and its capacity is {capacity}", new.name))
}
