//! The cache that a team shares, which `SHADER_REMOTE_CACHE` names. No fault of it fails a build.

#[cfg(feature = "remote-cache")]
mod address;
#[cfg(feature = "remote-cache")]
mod client;
#[cfg(feature = "remote-cache")]
mod fault;
#[cfg(feature = "remote-cache")]
mod patience;

use std::env;
use std::sync::Arc;

use shader_build::Diagnostic;
use shader_build::internal::{Cache, Remote, Session};

use crate::console::Console;

const ADDRESS: &str = "SHADER_REMOTE_CACHE";
const MODE: &str = "SHADER_REMOTE_CACHE_MODE";

/// A store that can say afterwards what went wrong.
trait Connection: Remote {
    fn warnings(&self) -> Vec<Diagnostic>;
}

pub struct Team(Arc<dyn Connection>);

/// Has `session` use the team's store, if there is one that can be used.
pub fn connect(session: Session, console: &Console) -> (Session, Option<Team>) {
    let Some(address) = variable(ADDRESS) else { return (session, None) };
    let mode = variable(MODE).unwrap_or("read".into());
    if !["read", "read-write"].contains(&&*mode) {
        let warning = Diagnostic::warning(format!(
            "{MODE} is not understood, so the team cache is only read"
        ));
        console.report(&[warning.with_help("set it to `read` or `read-write`")]);
    }
    let opened = match Cache::from_env().folder() {
        Some(_) => open(&address, mode == "read-write"),
        None => Err("it is read into the local cache, and that is off".into()),
    };
    match opened {
        Ok(connection) => (session.with_team(connection.clone()), Some(Team(connection))),
        Err(cause) => {
            let message = format!("the team cache that {ADDRESS} names is not used: {cause}");
            console.report(&[Diagnostic::warning(message)]);
            (session, None)
        }
    }
}

#[cfg(feature = "remote-cache")]
fn open(address: &str, may_write: bool) -> Result<Arc<dyn Connection>, String> {
    Ok(Arc::new(client::Client::open(address, may_write)?))
}

#[cfg(not(feature = "remote-cache"))]
fn open(_: &str, _: bool) -> Result<Arc<dyn Connection>, String> {
    Err("install the command again, with its `remote-cache` feature".into())
}

impl Team {
    pub fn report(&self, session: &Session, console: &Console) {
        console.report(&self.0.warnings());
        let (read, written) = session.team().map_or((0, 0), |team| team.counts());
        console.status(format!("team cache: {read} read, {written} written"));
    }
}

/// CI systems set a variable to nothing where its secret is withheld, and paste line ends into it.
fn variable(name: &str) -> Option<String> {
    let value = env::var_os(name)?.to_string_lossy().trim().to_owned();
    (!value.is_empty()).then_some(value)
}
