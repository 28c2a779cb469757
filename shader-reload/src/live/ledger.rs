//! What the program is being served, and the events that news makes of it.

use std::collections::{BTreeMap, BTreeSet, HashMap, HashSet};
use std::sync::atomic::{AtomicU64, Ordering};

use shader_runtime::Shader;

use super::intern;
use super::news::{Compiled, News, Offer, Outcome, Problem};
use super::program::Program;
use crate::code::Code;
use crate::reflection::Reflection;
use crate::variant::{Module, VariantId};
use crate::{Diagnostic, Event};

#[derive(Default)]
pub(super) struct Ledger {
    /// By a shader's index, its latest code and the revision that brought it.
    pub reloaded: HashMap<usize, (Code, u64)>,
    pub reflections: HashMap<usize, Reflection>,
    /// Each that the program wants, with its last good modules and whether it has failed since.
    pub variants: HashMap<u64, (Option<Vec<Module>>, bool)>,
    /// It grows with each reload, and no two reloaders have the same but 0.
    pub revision: u64,
    withheld: HashSet<usize>,
    /// Edits that only the device or a layout stands against, with what was said of that.
    refused: BTreeMap<Vec<usize>, (Offer, Vec<String>)>,
    files: Option<BTreeSet<String>>,
}

/// The parts of one batch's events, which each take in all groups.
#[derive(Default)]
struct Tally {
    reloaded: Vec<usize>,
    reflected: Vec<usize>,
    recovered: Vec<usize>,
    warnings: Vec<Diagnostic>,
    problems: Vec<(Vec<usize>, Problem)>,
}

impl Ledger {
    /// Adds to `news` each refused edit of which `program` now has another opinion.
    pub fn reconsider(&mut self, shaders: &[Shader], program: &Program, news: &mut News) {
        let is_moot = |indices: &Vec<usize>, (offer, said): &mut (Offer, Vec<String>)| {
            let objection = program.objection(shaders, indices, offer);
            !matches!(objection, Some(Problem::Changes { changes, .. }) if changes == *said)
        };
        for (indices, (offer, _)) in self.refused.extract_if(.., is_moot) {
            news.groups.entry(indices).or_insert(Outcome { last_good: Some(offer), problem: None });
        }
    }

    pub fn take_in(&mut self, shaders: &[Shader], program: &Program, news: News) -> Vec<Event> {
        let mut tally = Tally::default();
        for (indices, outcome) in news.groups {
            self.take_in_group(shaders, program, indices, outcome, &mut tally);
        }
        let mut events =
            Vec::from_iter(news.notices.into_iter().map(|message| Event::Notice { message }));
        events
            .extend(news.files.map(|files| self.take_in_files(shaders, files)).unwrap_or_default());
        events.extend(tally.into_events(shaders));
        for (number, outcome) in news.variants {
            self.take_in_variant(VariantId(number), outcome, &mut events);
        }
        events
    }

    fn take_in_group(
        &mut self,
        shaders: &[Shader],
        program: &Program,
        indices: Vec<usize>,
        Outcome { last_good, mut problem }: Outcome,
        tally: &mut Tally,
    ) {
        self.refused.remove(&indices);
        let first = tally.reloaded.len();
        match last_good.map(|offer| (program.objection(shaders, &indices, &offer), offer)) {
            Some((None, offer)) => {
                for (index, module) in indices.iter().zip(offer.modules) {
                    self.swap(*index, &shaders[*index], module, tally);
                }
                if tally.reloaded.len() > first {
                    add_new(&mut tally.warnings, offer.warnings);
                }
            }
            Some((Some(Problem::Changes { changes, help }), offer)) if problem.is_none() => {
                self.refused.insert(indices.clone(), (offer, changes.clone()));
                problem = Some(Problem::Changes { changes, help });
            }
            _ => {}
        }
        if let Some(problem) = problem {
            self.withheld.extend(&indices);
            tally.add_problem(indices, problem);
        } else {
            let mended = indices.into_iter().filter(|index| self.withheld.remove(index));
            tally.recovered.extend(mended.filter(|it| !tally.reloaded[first..].contains(it)));
        }
    }

    fn swap(&mut self, index: usize, built: &Shader, module: Compiled, tally: &mut Tally) {
        static REVISIONS: AtomicU64 = AtomicU64::new(1);
        let code = intern::code(module.words, module.translations);
        let is_same = match self.reloaded.get(&index) {
            Some((served, _)) => *served == code,
            None => {
                let sources = code.translations.iter().map(|it| &*it.1);
                code.words == built.spirv()
                    && sources.eq(built.__translations().iter().map(|it| it.source))
            }
        };
        if !is_same {
            self.revision = REVISIONS.fetch_add(1, Ordering::Relaxed);
            self.reloaded.insert(index, (code, self.revision));
            tally.reloaded.push(index);
        }
        if let Some(new) = module.reflection.filter(|it| self.reflections.get(&index) != Some(it)) {
            self.reflections.insert(index, new);
            tally.reflected.push(index);
        }
    }

    fn take_in_variant(&mut self, variant: VariantId, outcome: Outcome, events: &mut Vec<Event>) {
        let Some((served, has_failed)) = self.variants.get_mut(&variant.0) else { return };
        if let Some(Offer { modules, warnings }) = outcome.last_good {
            let module = |it: Compiled| {
                Some(Module {
                    reflection: it.reflection?,
                    code: intern::code(it.words, it.translations),
                })
            };
            let new = Vec::from_iter(modules.into_iter().filter_map(module));
            let [old_parts, new_parts] = [served.as_deref().unwrap_or_default(), &new]
                .map(|all| all.iter().map(|it| (&it.code, &it.reflection)));
            if std::mem::take(has_failed) | old_parts.ne(new_parts) {
                *served = Some(new);
                events.push(Event::VariantCompiled { variant, warnings });
            }
        }
        if let Some(Problem::Errors(diagnostics)) = outcome.problem {
            *has_failed = true;
            events.push(Event::VariantFailed { variant, diagnostics });
        }
    }

    fn take_in_files(&mut self, shaders: &[Shader], now: BTreeSet<String>) -> Vec<Event> {
        // A shader that the program has may come from a macro call, and be in no shader folder.
        let given =
            || shaders.iter().map(Shader::name).filter(|it| now.contains(*it)).map(String::from);
        let before = self.files.take().unwrap_or_else(|| given().collect());
        let [added, removed] = [now.difference(&before), before.difference(&now)]
            .map(|it| Vec::from_iter(it.cloned()));
        self.files = Some(now);
        let added = (!added.is_empty()).then_some(Event::FilesAdded { files: added });
        let removed = (!removed.is_empty()).then_some(Event::FilesRemoved { files: removed });
        added.into_iter().chain(removed).collect()
    }
}

impl Tally {
    /// A fault in a header is one event, however many groups include it.
    fn add_problem(&mut self, shaders: Vec<usize>, mut problem: Problem) {
        fn first_error(all: &[Diagnostic]) -> Option<impl PartialEq> {
            all.iter().find(|it| it.is_error).map(Diagnostic::fault)
        }
        for (sharers, known) in &mut self.problems {
            match (known, &mut problem) {
                (Problem::Errors(known), Problem::Errors(new))
                    if first_error(known) == first_error(new) =>
                {
                    add_new(known, std::mem::take(new));
                }
                (known, new) if known == new => {}
                _ => continue,
            }
            return sharers.extend(shaders);
        }
        self.problems.push((shaders, problem));
    }

    fn into_events(self, all: &[Shader]) -> impl Iterator<Item = Event> {
        let listed = |indices: Vec<usize>| Vec::from_iter(indices.into_iter().map(|it| all[it]));
        let any = |indices: Vec<usize>| (!indices.is_empty()).then(|| listed(indices));
        let events = [
            any(self.reloaded).map(|shaders| Event::Reloaded { shaders, warnings: self.warnings }),
            any(self.reflected).map(|shaders| Event::Reflected { shaders }),
            any(self.recovered).map(|shaders| Event::Recovered { shaders }),
        ];
        let withheld = move |(indices, problem)| match problem {
            Problem::Errors(diagnostics) => Event::Failed { shaders: listed(indices), diagnostics },
            Problem::Changes { changes, help } => {
                Event::NeedsRebuild { shaders: listed(indices), changes, help }
            }
        };
        events.into_iter().flatten().chain(self.problems.into_iter().map(withheld))
    }
}

/// Shaders that include one header say the same of it, each with its own chain of includes.
fn add_new(known: &mut Vec<Diagnostic>, mut more: Vec<Diagnostic>) {
    more.retain(|new| known.iter().all(|old| old.fault() != new.fault()));
    known.extend(more);
}
