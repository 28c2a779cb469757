//! The compiler in `shader-build`, on a thread of this process.

mod reflection;

use std::fmt::Debug;

use shader_build::Severity;
use shader_build::internal::reload::{
    self as engine, Embedded, EmbeddedGroup, Engine, EngineOptions, GroupMail, Reloaded,
};
use shader_runtime::__private::Supplied;

use super::Compiler;
use super::news::{
    Compiled, HiddenUse, Needs, News, Offer, Outcome, Problem, Request, RequestedSource, Slot,
    Translation,
};
use super::roster::Roster;
use crate::names::Named;
use crate::{Builder, Diagnostic};

pub(super) fn start(roster: &Roster, options: Builder) -> Engine {
    let Builder { waker, polling, reflects, .. } = options;
    let embedded = |index: usize| {
        let shader = &roster.shaders[index];
        Embedded {
            index,
            name: shader.name().into(),
            job: shader.__recipe().map_or(0, |it| it.1),
            entry: (shader.entry_point().into(), format!("{:?}", shader.stage())),
            words: shader.spirv().into(),
            translations: shader.__translations().iter().map(|it| it.source.into()).collect(),
            wants_news: reflects,
        }
    };
    let groups = roster.by_recipe().map(|(recipe, indices)| {
        let (root, recipe) = recipe.map(|it| (it.root.into(), it.text.into())).unwrap_or_default();
        EmbeddedGroup { root, recipe, shaders: indices.into_iter().map(embedded).collect() }
    });
    Engine::start(groups.collect(), EngineOptions { polling, waker, reflects, host: None })
}

impl Compiler for Engine {
    fn take(&self) -> News {
        let engine::Mail { groups, requests, files, notices } = Engine::take(self);
        let groups = groups.into_iter().map(|(shaders, mail)| (shaders, outcome(mail))).collect();
        let variants = requests.into_iter().map(|(number, mail)| (number, outcome(mail))).collect();
        News { groups, variants, files, notices }
    }

    fn set_request(&self, number: u64, request: Option<Request>) {
        let source = |source| match source {
            RequestedSource::Shader(index) => engine::RequestedSource::Embedded(index),
            RequestedSource::File(name) => engine::RequestedSource::File(name),
        };
        let request = request.map(|Request { sources, defines }| engine::Request {
            sources: sources.into_iter().map(source).collect(),
            defines,
        });
        Engine::set_request(self, number, request);
    }
}

fn outcome(GroupMail { last_good, problem }: GroupMail) -> Outcome {
    Outcome {
        last_good: last_good.map(|it| Offer {
            modules: it.modules.iter().map(|module| compiled(module)).collect(),
            warnings: diagnostics(&it.warnings),
        }),
        problem: problem.map(|problem| match problem {
            engine::Problem::Errors(all) => Problem::Errors(diagnostics(&all)),
            engine::Problem::Changes(changes, help) => Problem::Changes { changes, help },
        }),
    }
}

fn compiled(Reloaded { words, translations, reflection, needs }: &Reloaded) -> Compiled {
    let translation = |it: &engine::Translation| Translation {
        language: twin(it.language),
        entry_point: it.entry_point.clone(),
        slots: it.slots.iter().map(slot).collect(),
        source: it.source.clone(),
    };
    let hidden = |engine::HiddenUse { is_push, place, change, help }: &engine::HiddenUse| {
        HiddenUse { is_push: *is_push, place: *place, change: change.clone(), help: help.clone() }
    };
    Compiled {
        words: words.clone(),
        translations: translations.iter().map(translation).collect(),
        reflection: reflection.as_ref().map(reflection::convert),
        needs: needs.as_ref().map(|it| Needs {
            vulkan: it.vulkan,
            borrowed: it.borrowed.clone(),
            hidden: it.hidden.iter().map(hidden).collect(),
            refusals: it.refusals.clone(),
        }),
    }
}

fn slot(slot: &engine::FilledSlot) -> Slot {
    let supplied = match slot.supplied {
        engine::Supplied::UniformBuffer(set, binding) => Supplied::UniformBuffer(set, binding),
        engine::Supplied::StorageBuffer(set, binding) => Supplied::StorageBuffer(set, binding),
        engine::Supplied::StorageImage(set, binding) => Supplied::StorageImage(set, binding),
        engine::Supplied::Sampled(set, binding) => Supplied::Sampled(set, binding),
        engine::Supplied::Push => Supplied::Push,
        engine::Supplied::BufferSizes => Supplied::BufferSizes,
    };
    let (kind, name) = (twin(slot.kind), slot.name.clone());
    Slot { supplied, kind, group: slot.group, number: slot.number, name }
}

fn diagnostics(diagnostics: &[shader_build::Diagnostic]) -> Vec<Diagnostic> {
    let convert = |diagnostic: &shader_build::Diagnostic| Diagnostic {
        is_error: diagnostic.severity() == Severity::Error,
        message: diagnostic.message().to_owned(),
        // A connection carries only Unicode.
        file: diagnostic.file().map(|path| path.to_string_lossy().into_owned().into()),
        line: diagnostic.line(),
        column: diagnostic.column(),
        rendered: diagnostic.to_string(),
    };
    diagnostics.iter().map(convert).collect()
}

/// The runtime's form of one of `shader-build`'s enums.
fn twin<T: Named>(value: impl Debug) -> T {
    T::named(&format!("{value:?}")).expect("the two crates have one version")
}
