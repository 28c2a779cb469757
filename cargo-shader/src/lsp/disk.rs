//! Watches the manifests and the files that are not open, since few editors tell of those.

use std::path::PathBuf;
use std::sync::mpsc::{self, Receiver, Sender};
use std::thread;

use shader_build::internal::watch::{Client, Hints, Stopper, Update, WatchScope, Watcher};
use shader_build::internal::{Cache, Inputs};

use super::Input;

pub struct Disk {
    watched: Inputs,
    to_watcher: Sender<Inputs>,
    waker: Stopper,
}

/// Passes hints on to the server's own thread.
struct Forwarder {
    inputs: Receiver<Inputs>,
    hints: Hints,
    to_server: Sender<Input>,
}

impl Disk {
    pub fn watch(to_server: Sender<Input>) -> Self {
        let cache = Cache::from_env().folder().map(PathBuf::from);
        let watcher = Watcher::new(WatchScope { roots: Vec::new(), cache }, None);
        let (waker, (to_watcher, inputs)) = (watcher.stopper(), mpsc::channel());
        thread::spawn(move || {
            watcher.run(&mut Forwarder { inputs, hints: Hints::new(), to_server })
        });
        Self { watched: Inputs::default(), to_watcher, waker }
    }

    pub fn set_inputs(&mut self, inputs: Inputs) {
        if inputs != self.watched {
            self.watched = inputs.clone();
            _ = self.to_watcher.send(inputs);
            self.waker.ask_for_update();
        }
    }
}

impl Client for Forwarder {
    fn update(&mut self, hints: &Hints) -> Update {
        self.hints.extend(hints.iter().filter(|path| path.is_absolute()).cloned());
        Update { inputs: self.inputs.try_iter().last(), doubtful: false }
    }

    fn publish(&mut self, notices: Vec<String>) {
        notices.iter().for_each(|notice| eprintln!("{notice}"));
        if !self.hints.is_empty() {
            _ = self.to_server.send(Input::Hints(std::mem::take(&mut self.hints)));
        }
    }

    fn idle(&mut self) -> bool {
        false
    }
}
