//! What a program is told.

use std::borrow::Borrow;
use std::fmt;

use shader_runtime::Shader;

use crate::{Diagnostic, VariantId};

/// Shaders that a message names before it counts the rest.
const NAMES_SHOWN: usize = 4;

/// All that one call of [`Reloader::poll`](crate::Reloader::poll) took in. `Display` tells of it as
/// a build would.
#[derive(Clone, Debug)]
pub struct Batch {
    pub(crate) events: Vec<Event>,
}

/// One thing that has happened.
///
/// Shaders that pipelines connect, and the variants and entry points of a file, are reloaded
/// together or not at all. An event that withholds an edit lists them all.
#[derive(Clone, Debug)]
#[non_exhaustive]
pub enum Event {
    /// There is new SPIR-V. An edit that leaves a module as it was does not count.
    #[non_exhaustive]
    Reloaded {
        /// The shaders that have it.
        shaders: Vec<Shader>,
        /// What a build would warn of.
        warnings: Vec<Diagnostic>,
    },
    /// An edit does not compile, or leaves the stages of a pipeline at odds.
    #[non_exhaustive]
    Failed {
        /// The shaders that keep their last good SPIR-V.
        shaders: Vec<Shader>,
        /// What a build would report.
        diagnostics: Vec<Diagnostic>,
    },
    /// An edit compiles, but does not fit the program's Rust, its layouts or its device.
    #[non_exhaustive]
    NeedsRebuild {
        /// The shaders that keep their last good SPIR-V.
        shaders: Vec<Shader>,
        /// One sentence for each change, like `Camera.exposure moved from offset 64 to 80`.
        changes: Vec<String>,
        /// What would let such an edit reload, where anything would.
        help: Vec<String>,
    },
    /// An edit that was withheld is gone, and the sources give the SPIR-V that is being served.
    ///
    /// A shader that is mended to other SPIR-V comes in [`Event::Reloaded`] instead.
    #[non_exhaustive]
    Recovered {
        /// The shaders that are in order again.
        shaders: Vec<Shader>,
    },
    /// Something about the watching itself, such as sources that are not on this machine.
    #[non_exhaustive]
    Notice {
        /// A sentence for the programmer.
        message: String,
    },
    /// [`Reloader::reflection`](crate::Reloader::reflection) has something new. Only a
    /// [reflecting](crate::Builder::reflecting) reloader says so, and first of all its shaders.
    #[non_exhaustive]
    Reflected {
        /// The shaders that it is about.
        shaders: Vec<Shader>,
    },
    /// The packages have shader files that a reflecting reloader was not given, or has not told of.
    #[non_exhaustive]
    FilesAdded {
        /// Their paths below the shader folder, as [`Variant::file`](crate::Variant::file) takes them.
        files: Vec<String>,
    },
    /// Shader files that a reflecting reloader knew of are gone.
    #[non_exhaustive]
    FilesRemoved {
        /// Their paths below the shader folder.
        files: Vec<String>,
    },
    /// [`Reloader::modules`](crate::Reloader::modules) has a variant's first or edited modules, or
    /// its error is mended.
    #[non_exhaustive]
    VariantCompiled {
        /// What [`Reloader::compile`](crate::Reloader::compile) gave.
        variant: VariantId,
        /// What a build would warn of.
        warnings: Vec<Diagnostic>,
    },
    /// A variant does not compile. It keeps its last good modules, if it has any.
    #[non_exhaustive]
    VariantFailed {
        /// What [`Reloader::compile`](crate::Reloader::compile) gave.
        variant: VariantId,
        /// What a build would report.
        diagnostics: Vec<Diagnostic>,
    },
}

impl Batch {
    /// Whether any of `shaders`, such as a pipeline's `STAGES`, has new SPIR-V.
    pub fn reloaded(&self, shaders: impl IntoIterator<Item: Borrow<Shader>>) -> bool {
        let reloaded = self.events.iter().flat_map(|event| match event {
            Event::Reloaded { shaders, .. } => &shaders[..],
            _ => &[],
        });
        // The names first, which spares comparing most modules.
        let is = |a: &Shader, b: &Shader| a.name() == b.name() && a == b;
        shaders.into_iter().any(|shader| reloaded.clone().any(|it| is(it, shader.borrow())))
    }

    /// What happened, with the later events last. There is at least one.
    pub fn events(&self) -> &[Event] {
        &self.events
    }
}

impl fmt::Display for Batch {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut events = self.events.iter();
        events.next().into_iter().try_for_each(|event| write!(f, "{event}"))?;
        events.try_for_each(|event| write!(f, "\n{event}"))
    }
}

impl fmt::Display for Event {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self {
            Self::Reloaded { shaders, warnings } => {
                warnings.iter().try_for_each(|warning| write!(f, "{warning}\n\n"))?;
                write!(f, "reloaded {}", Names(shaders))
            }
            Self::Failed { shaders, diagnostics } => {
                diagnostics.iter().try_for_each(|diagnostic| write!(f, "{diagnostic}\n\n"))?;
                write!(f, "kept the last good version of {}", Names(shaders))
            }
            Self::NeedsRebuild { shaders, changes, help } => {
                write!(f, "the program needs a rebuild to reload {}:", Names(shaders))?;
                changes.iter().try_for_each(|change| write!(f, "\n  {change}"))?;
                help.iter().try_for_each(|help| write!(f, "\n  help: {help}"))
            }
            Self::Recovered { shaders } => write!(f, "recovered {}", Names(shaders)),
            Self::Notice { message } => write!(f, "hot reload: {message}"),
            Self::Reflected { shaders } => write!(f, "reflected {}", Names(shaders)),
            Self::FilesAdded { files } => write!(f, "found {}", files.join(", ")),
            Self::FilesRemoved { files } => write!(f, "lost {}", files.join(", ")),
            Self::VariantCompiled { variant, warnings } => {
                warnings.iter().try_for_each(|warning| write!(f, "{warning}\n\n"))?;
                write!(f, "compiled variant {}", variant.0)
            }
            Self::VariantFailed { variant, diagnostics } => {
                diagnostics.iter().try_for_each(|diagnostic| write!(f, "{diagnostic}\n\n"))?;
                write!(f, "could not compile variant {}", variant.0)
            }
        }
    }
}

/// The files of some shaders, each once.
struct Names<'a>(&'a [Shader]);

impl fmt::Display for Names<'_> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        let mut names: Vec<_> = self.0.iter().map(Shader::name).collect();
        names.sort_unstable();
        names.dedup();
        let (shown, others) = names.split_at(names.len().min(NAMES_SHOWN));
        f.write_str(&shown.join(", "))?;
        if others.is_empty() { Ok(()) } else { write!(f, " and {} more", others.len()) }
    }
}
