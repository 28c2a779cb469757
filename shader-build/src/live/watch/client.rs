//! What a watcher and its client say to each other.

use std::collections::BTreeSet;
use std::path::PathBuf;

use crate::source::Inputs;

/// Inputs that may have changed, spelled as in [`Inputs`].
pub type Hints = BTreeSet<PathBuf>;

/// What a watcher keeps up to date.
pub trait Client {
    /// Reads and compiles what `hints` may have changed, and keeps the result to itself. The first
    /// call has no hints.
    fn update(&mut self, hints: &Hints) -> Update;

    /// Makes the latest results known, with `notices` about the watching itself.
    fn publish(&mut self, notices: Vec<String>);

    /// Does a short piece of work that can wait, and says whether there was any.
    fn idle(&mut self) -> bool;
}

/// How an update went.
pub struct Update {
    /// All that is to be watched from now on, or `None` for the same as before.
    pub inputs: Option<Inputs>,
    /// Whether there is bad news to publish, which a save that is half done would explain.
    pub doubtful: bool,
}

/// Where a watcher works.
#[derive(Clone, Default)]
pub struct WatchScope {
    /// The folders of the packages. Inputs may lie outside them.
    pub roots: Vec<PathBuf>,
    /// A folder that updates write to, and whose changes so mean nothing.
    pub cache: Option<PathBuf>,
}

pub(super) enum Message {
    Event(notify::Result<notify::Event>),
    /// The client has work that no file stands for.
    Update,
    Stop,
}

/// What matters about a path.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) enum InputKind {
    /// Its content, or that it is absent.
    File,
    /// The names of its entries.
    Folder,
    /// The names of all that is below it.
    Tree,
}

/// Each path of `inputs`. Of two kinds that a path has, the later asks for more.
pub(super) fn paths(inputs: &Inputs) -> impl Iterator<Item = (&PathBuf, InputKind)> {
    let files = inputs.files.iter().chain(&inputs.absent).map(|path| (path, InputKind::File));
    let folders = inputs.shallow_folders.iter().map(|path| (path, InputKind::Folder));
    files.chain(folders).chain(inputs.folders.iter().map(|path| (path, InputKind::Tree)))
}
