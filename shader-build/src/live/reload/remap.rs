//! Finds a package that is no longer where it was built, as on another machine.

use std::borrow::Cow;
use std::env;
use std::path::{Path, PathBuf};

use crate::support::files;

const VARIABLE: &str = "SHADER_WATCH_REMAP";

/// A folder as the build knew it, and where it is now.
pub(super) struct Remap(Option<(PathBuf, PathBuf)>);

impl Remap {
    /// The error is a notice for the program.
    pub fn from_env() -> Result<Self, String> {
        let Some(value) = env::var_os(VARIABLE).filter(|value| !value.is_empty()) else {
            return Ok(Self(None));
        };
        match value.to_str().and_then(|value| value.rsplit_once('=')) {
            Some((old, new)) if !old.is_empty() && !new.is_empty() => {
                Ok(Self(Some((old.into(), files::tidy(&files::absolute(new.as_ref()))))))
            }
            _ => Err(format!("{VARIABLE} is ignored: {value:?} is not of the form OLD=NEW")),
        }
    }

    pub fn apply(&self, root: &mut Cow<'static, str>) {
        let Some((old, new)) = &self.0 else { return };
        if let Ok(below) = Path::new(&**root).strip_prefix(old) {
            let moved = PathBuf::from_iter(new.components().chain(below.components()));
            *root = moved.to_string_lossy().into_owned().into();
        }
    }
}
