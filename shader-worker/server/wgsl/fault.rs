//! Has naga read a text, and makes remarks of its errors.

use std::error::Error;

use naga::valid::{Capabilities, ValidationError, ValidationFlags, Validator};
use naga::{Module, Span, WithSpan};

use super::mangling::unmangled;
use super::{Place, wording};
use crate::naga::ValidModule;
use crate::wgsl_task::Remark;

/// A remark whose offset is in the text that naga was given.
pub struct Fault(Box<Remark>);

impl Fault {
    pub fn new(message: impl Into<String>) -> Self {
        Self(Box::new(Remark { message: message.into(), ..Remark::default() }))
    }

    /// The innermost cause says what is wrong, and the others where.
    pub fn of(error: &dyn Error) -> Self {
        let causes = std::iter::successors(Some(error), |&error| error.source());
        let mut causes = Vec::from_iter(causes.map(ToString::to_string));
        let fault = Self::new(causes.pop().unwrap_or_default());
        // Those with a number in brackets name only a part of naga's own model.
        causes.into_iter().filter(|it| !it.contains('[')).fold(fault, Self::noting)
    }

    pub fn at(mut self, span: Span) -> Self {
        self.0.offset = span.to_range().map(|range| range.start as u32).or(self.0.offset);
        self
    }

    pub fn or_at(self, span: Span) -> Self {
        if self.0.offset.is_some() { self } else { self.at(span) }
    }

    pub fn saying(mut self, message: impl Into<String>) -> Self {
        self.0.message = message.into();
        self
    }

    /// For a fault in a text that we have rewritten, where its offset means nothing to the user.
    pub fn unplaced(mut self) -> Self {
        self.0.offset = None;
        self
    }

    pub fn noting(mut self, note: impl Into<String>) -> Self {
        self.0.notes.push(note.into());
        self
    }

    pub fn helping(mut self, help: &str) -> Self {
        self.0.help = help.into();
        self
    }

    pub fn placed(self, place: Place) -> Box<Remark> {
        let Self(mut remark) = self;
        if let Some((file, offset)) = remark.offset.map(|it| place(it as usize)) {
            (remark.file, remark.offset) = (file, Some(offset as u32));
        }
        for text in remark.notes.iter_mut().chain([&mut remark.message]) {
            *text = unmangled(text);
        }
        remark
    }
}

pub fn read(text: &str) -> Result<ValidModule, Fault> {
    let module = parse(text)?;
    let info = validator().validate(&module).map_err(|it| wording::explain(&it, &module, text))?;
    Ok(ValidModule { info, module })
}

pub fn parse(text: &str) -> Result<Module, Fault> {
    naga::front::wgsl::parse_str(text).map_err(|error| {
        let span = error.labels().map(|label| label.0).find(Span::is_defined);
        let labels = error.labels().map(|label| label.1);
        let is_news = |note: &&str| !error.message().contains(note) && *note != "see msg";
        let notes = labels.chain(error.notes()).filter(is_news);
        notes.fold(Fault::new(error.message()).at(span.unwrap_or_default()), Fault::noting)
    })
}

pub fn validated(module: Module) -> Result<ValidModule, Fault> {
    Ok(ValidModule { info: validator().validate(&module).map_err(|it| invalid(&it))?, module })
}

/// For a device that has every feature.
pub fn validator() -> Validator {
    Validator::new(ValidationFlags::all(), Capabilities::all())
}

/// Its last span is the narrowest.
pub fn invalid(error: &WithSpan<ValidationError>) -> Fault {
    error.spans().fold(Fault::of(error.as_inner()), |fault, (span, _)| fault.at(*span))
}
