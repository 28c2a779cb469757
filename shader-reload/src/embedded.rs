//! In a build that neither watches nor connects, nothing is ever reloaded.

use shader_runtime::__private::{Emit, Translated};
use shader_runtime::{EnabledFeatures, Layout, Shader};

use crate::reflection::Reflection;
use crate::variant::{Module, Variant, VariantId};
use crate::{Builder, Diagnostic, Event};

pub(crate) struct Source {
    unread: Vec<Event>,
}

impl Source {
    pub fn start(_shaders: impl Iterator<Item = Shader>, _options: Builder) -> Self {
        const IDLE: &str = "WebAssembly cannot watch files, so the embedded shaders are served: \
                            the `remote` feature reloads them from `cargo shader watch --serve`";
        let notice = cfg!(feature = "watch").then(|| Event::Notice { message: IDLE.into() });
        Self { unread: notice.into_iter().collect() }
    }

    #[inline]
    pub fn take(&mut self) -> Vec<Event> {
        std::mem::take(&mut self.unread)
    }

    #[inline]
    pub fn reloaded(&self, _shader: &Shader) -> Option<&[u32]> {
        None
    }

    #[inline]
    pub fn translated(&self, _shader: &Shader, _language: Emit) -> Option<Translated<'_>> {
        None
    }

    pub fn reflection(&self, _shader: &Shader) -> Option<&Reflection> {
        None
    }

    pub fn set_device(&mut self, _device: impl Into<EnabledFeatures>) {}

    pub fn add_layout(&mut self, _shaders: impl Iterator<Item = Shader>, _layout: Layout<'_>) {}

    pub fn compile(&mut self, variant: VariantId, _wanted: Variant) {
        let error =
            Diagnostic::error("this build has neither `watch` nor `remote` to compile with");
        self.unread.push(Event::VariantFailed { variant, diagnostics: vec![error] });
    }

    pub fn forget(&mut self, _variant: VariantId) {}

    pub fn modules(&self, _variant: VariantId) -> Option<&[Module]> {
        None
    }
}
