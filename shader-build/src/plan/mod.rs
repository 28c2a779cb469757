//! Turns settings into jobs: which files are shaders, and with what options each is compiled.

mod coverage;
mod discover;
mod entry_points;
mod headers;
mod identify;
mod inspector;
mod own_defines;
mod package;
mod pipelines;
mod planner;
#[cfg(feature = "watch")]
mod recheck;
#[cfg(feature = "command")]
mod shard;
mod unit;
mod variants;
mod wgsl_files;
mod work;

pub(crate) use coverage::Coverage;
#[cfg(all(feature = "command", feature = "watch"))]
pub(crate) use entry_points::no_stage;
pub(crate) use inspector::{EntryMarks, InspectedFile, Inspector};
pub use package::{Package, Profile, Selection};

#[cfg(feature = "command")]
pub use shard::Shard;
pub(crate) use variants::describe as describe_variant;
pub use work::Plan;
pub(crate) use work::{EntrySettings, Group, Job, PlannedSet, Unit, UnitKind};
