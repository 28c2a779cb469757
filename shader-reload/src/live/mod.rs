//! With `watch` or `remote`, events come from a compiler in this process or from a server.

mod intern;
mod ledger;
#[cfg(all(feature = "watch", not(target_family = "wasm")))]
mod local;
mod news;
mod program;
#[cfg(feature = "remote")]
mod remote;
mod roster;
#[cfg(all(feature = "serve", not(target_family = "wasm")))]
pub mod serve;
#[cfg(feature = "wire")]
mod wire;

use std::mem;
use std::sync::Arc;

use shader_runtime::__private::{Emit, Translated};
use shader_runtime::{EnabledFeatures, Layout, Shader};

use crate::code::Code;
use crate::reflection::Reflection;
use crate::variant::{Module, Variant, VariantId, VariantSource};
use crate::{Builder, Diagnostic, Event};
use ledger::Ledger;
use news::{News, Request, RequestedSource};
use program::Program;
use roster::Roster;

/// Where news comes from. Neither call waits.
trait Compiler: Send + Sync {
    fn take(&self) -> News;

    /// `None` forgets the request.
    fn set_request(&self, number: u64, request: Option<Request>);
}

pub(crate) struct Source {
    compiler: Box<dyn Compiler>,
    roster: Arc<Roster>,
    program: Program,
    /// Whether the program has said more of itself since the last poll.
    has_told_more: bool,
    ledger: Ledger,
    unread: Vec<Event>,
}

impl Source {
    pub fn start(shaders: impl Iterator<Item = Shader>, options: Builder) -> Self {
        let roster = Arc::new(Roster::new(shaders));
        let mut unread = Vec::new();
        if options.server.is_some() && !cfg!(feature = "remote") {
            let message =
                "`connect` needs the `remote` feature, so this machine's files are watched";
            unread.push(Event::Notice { message: message.into() });
        }
        let (compiler, (program, has_told_more, ledger)) =
            (compiler(&roster, options), Default::default());
        Self { compiler, roster, program, has_told_more, ledger, unread }
    }

    pub fn take(&mut self) -> Vec<Event> {
        let (mut news, shaders) = (self.compiler.take(), &self.roster.shaders);
        if mem::take(&mut self.has_told_more) {
            self.ledger.reconsider(shaders, &self.program, &mut news);
        }
        let mut events = mem::take(&mut self.unread);
        events.extend(self.ledger.take_in(shaders, &self.program, news));
        events
    }

    pub fn reloaded(&self, shader: &Shader) -> Option<&[u32]> {
        self.served(shader).map(|(code, _)| &*code.words)
    }

    pub fn translated(&self, shader: &Shader, language: Emit) -> Option<Translated<'_>> {
        self.served(shader)?.0.translated(language)
    }

    pub fn reflection(&self, shader: &Shader) -> Option<&Reflection> {
        self.ledger.reflections.get(&self.roster.index_of(shader)?)
    }

    /// It changes whenever any shader is reloaded.
    pub fn revision(&self) -> u64 {
        self.ledger.revision
    }

    /// It changes whenever one of `shaders` is reloaded.
    pub fn revision_of(&self, shaders: &[Shader]) -> u64 {
        shaders.iter().filter_map(|it| self.served(it)).map(|it| it.1).max().unwrap_or(0)
    }

    fn served(&self, shader: &Shader) -> Option<&(Code, u64)> {
        let reloaded = &self.ledger.reloaded;
        reloaded.get(&self.roster.index_where(shader, |index| reloaded.contains_key(&index))?)
    }

    pub fn set_device(&mut self, device: impl Into<EnabledFeatures>) {
        (self.program.device, self.has_told_more) = (Some(device.into()), true);
    }

    pub fn add_layout(&mut self, shaders: impl Iterator<Item = Shader>, layout: Layout<'_>) {
        self.program.add_layout(shaders.filter_map(|it| self.roster.index_of(&it)), layout);
        self.has_told_more = true;
    }

    pub fn compile(&mut self, variant: VariantId, Variant { sources, defines }: Variant) {
        let source = |source| match source {
            VariantSource::File(name) => Ok(RequestedSource::File(name)),
            VariantSource::Shader(it) => {
                self.roster.index_of(&it).map(RequestedSource::Shader).ok_or(it)
            }
        };
        match sources.into_iter().map(source).collect() {
            Ok(sources) => {
                self.ledger.variants.insert(variant.0, (None, false));
                self.compiler.set_request(variant.0, Some(Request { sources, defines }));
            }
            Err(shader) => {
                let error =
                    Diagnostic::error(format!("the reloader was not given `{}`", shader.name()));
                self.unread.push(Event::VariantFailed { variant, diagnostics: vec![error] });
            }
        }
    }

    pub fn forget(&mut self, variant: VariantId) {
        if self.ledger.variants.remove(&variant.0).is_some() {
            self.compiler.set_request(variant.0, None);
        }
    }

    pub fn modules(&self, variant: VariantId) -> Option<&[Module]> {
        self.ledger.variants.get(&variant.0)?.0.as_deref()
    }
}

/// A build that could do either connects only if it was given an address.
fn compiler(roster: &Arc<Roster>, options: Builder) -> Box<dyn Compiler> {
    #[cfg(feature = "remote")]
    let address = remote::address(&options);
    #[cfg(all(feature = "remote", feature = "watch", not(target_family = "wasm")))]
    if address.is_some() {
        return Box::new(remote::Client::start(roster, address, options));
    }
    cfg_select! {
        all(feature = "watch", not(target_family = "wasm")) => Box::new(local::start(roster, options)),
        _ => Box::new(remote::Client::start(roster, address, options)),
    }
}
