//! Runs the stages in order, for the build script, the macro, the reloader and the command alike.
//! `stages.rs` is the place to start reading.

mod built;
mod compile;
mod effects;
mod generate;
mod history;
mod idle_axes;
mod inspect;
mod job_report;
mod link;
mod look_up;
mod messages;
mod names;
mod output;
mod recipe;
mod schedule;
mod session;
mod shared_sets;
mod stages;
mod state;
mod struct_homes;
#[cfg(feature = "command")]
mod team;
mod translate;
#[cfg(feature = "command")]
mod vendoring;

pub use built::{Built, OutputModule, OutputTranslation};
pub use effects::Effects;
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) use generate::Generated;
pub use job_report::JobReport;
pub use schedule::Parallelism;
pub use session::Session;
pub use state::Origin;
#[cfg(feature = "command")]
pub use vendoring::{Change, Vendoring};
#[cfg(feature = "watch")]
pub(crate) use {
    link::LinkedGroup,
    messages::without_repeats,
    recipe::{Recipe, RecipeSets},
    shared_sets::SetHeaders,
    state::{CompiledGroup, CompiledJob},
};
