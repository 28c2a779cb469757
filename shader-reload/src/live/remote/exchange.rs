//! What a program says to a server and makes of its answers, whatever carries the messages.

use std::collections::{BTreeMap, BTreeSet, HashSet};
use std::fmt::Display;
use std::mem;
use std::sync::atomic::{AtomicBool, Ordering};
use std::sync::{Arc, Mutex, MutexGuard, PoisonError};

use crate::Builder;
use crate::live::news::{News, Outcome, Request};
use crate::live::roster::Roster;
use crate::live::wire::{self, Built, LARGEST_MESSAGE, ToProgram, ToServer};

/// A program that does not poll keeps only the latest.
const NOTICES_KEPT: usize = 64;

pub(super) struct Exchange {
    pub url: String,
    roster: Arc<Roster>,
    reflects: bool,
    state: Mutex<State>,
    waker: Mutex<Option<Box<dyn Fn() + Send>>>,
    is_closed: AtomicBool,
}

#[derive(Default)]
struct State {
    /// For the program's next poll.
    ready: News,
    /// The batch whose end has not come yet.
    partial: News,
    /// The shaders that any server has told of. The next one must say whether that still holds.
    mentioned: HashSet<usize>,
    requests: BTreeMap<u64, Request>,
    /// The requests that are new or forgotten, and that the server has not heard of.
    unsent: BTreeSet<u64>,
    /// What was last said of the connection, so that trying again and again is one notice.
    status: String,
}

impl Exchange {
    pub fn new(url: String, roster: Arc<Roster>, Builder { waker, reflects, .. }: Builder) -> Self {
        let (state, is_closed) = Default::default();
        Self { url, roster, reflects, state, waker: Mutex::new(waker), is_closed }
    }

    pub fn take(&self) -> News {
        mem::take(&mut self.state().ready)
    }

    pub fn set_request(&self, number: u64, request: Option<Request>) {
        let mut state = self.state();
        if let Some(request) = request {
            state.requests.insert(number, request);
        } else {
            state.requests.remove(&number);
            // The server has never heard of it.
            if state.unsent.remove(&number) {
                return;
            }
        }
        state.unsent.insert(number);
    }

    pub fn close(&self) {
        self.is_closed.store(true, Ordering::SeqCst);
    }

    pub fn is_closed(&self) -> bool {
        self.is_closed.load(Ordering::SeqCst)
    }

    /// The messages with which each connection begins.
    pub fn greeting(&self) -> impl Iterator<Item = Vec<u8>> {
        let mut state = self.state();
        (state.partial, state.unsent) = (News::default(), state.requests.keys().copied().collect());
        let mentioned = state.mentioned.clone();
        let built = move |index: usize| {
            let shader = &self.roster.shaders[index];
            Built {
                index,
                name: shader.name().into(),
                job: shader.__recipe().map_or(0, |it| it.1),
                entry_point: shader.entry_point().into(),
                stage: format!("{:?}", shader.stage()),
                words: shader.spirv().into(),
                translations: shader.__translations().iter().map(|it| it.source.into()).collect(),
                wants_news: self.reflects || mentioned.contains(&index),
            }
        };
        let groups = self.roster.by_recipe().map(move |(recipe, indices)| ToServer::Shaders {
            package: recipe.and_then(|it| it.package).unwrap_or_default().into(),
            recipe: recipe.map_or("", |it| it.text).into(),
            shaders: indices.into_iter().map(&built).collect(),
        });
        groups.chain([ToServer::Start { reflects: self.reflects }]).map(|it| wire::encode(&it))
    }

    pub fn unsent_requests(&self) -> Vec<Vec<u8>> {
        let mut state = self.state();
        let numbers = mem::take(&mut state.unsent).into_iter();
        numbers
            .map(|it| wire::encode(&ToServer::Request(it, state.requests.get(&it).cloned())))
            .collect()
    }

    pub fn receive(&self, bytes: &[u8]) {
        let message =
            if bytes.len() > LARGEST_MESSAGE { Err("is too large") } else { wire::decode(bytes) };
        let ends_batch = matches!(message, Ok(ToProgram::EndOfBatch));
        match message.and_then(|message| self.accept(message)) {
            Ok(()) if ends_batch => self.wake(),
            Ok(()) => {}
            Err(cause) => {
                self.tell(format!("the server at {} sent a message that {cause}", self.place()))
            }
        }
    }

    pub fn lose_connection(&self, cause: impl Display) {
        self.tell(format!("waiting for `cargo shader watch --serve` at {}: {cause}", self.place()));
    }

    fn accept(&self, message: ToProgram) -> Result<(), &'static str> {
        let state = &mut *self.state();
        match message {
            ToProgram::Group(indices, outcome) if self.fits(&indices, &outcome) => {
                state.mentioned.extend(&indices);
                state.partial.groups.insert(indices, outcome);
            }
            ToProgram::Group(..) => return Err("does not match this program's shaders"),
            ToProgram::Variant(number, outcome) if state.requests.contains_key(&number) => {
                state.partial.variants.insert(number, outcome);
            }
            // It was forgotten in the meantime.
            ToProgram::Variant(..) => {}
            ToProgram::Files(files) => state.partial.files = Some(files),
            ToProgram::Notice(notice) => add_notice(&mut state.partial, notice),
            ToProgram::EndOfBatch => {
                state.set_status(format!("connected to {}", self.place()));
                let News { groups, variants, files, notices } = mem::take(&mut state.partial);
                add_outcomes(&mut state.ready.groups, groups);
                add_outcomes(&mut state.ready.variants, variants);
                state.ready.files = files.or(state.ready.files.take());
                notices.into_iter().for_each(|notice| add_notice(&mut state.ready, notice));
            }
        }
        Ok(())
    }

    /// Whether `outcome` has what the shaders at `indices` take. Only a program that reflects takes
    /// code that nobody has judged.
    fn fits(&self, indices: &[usize], outcome: &Outcome) -> bool {
        let shaders = &self.roster.shaders;
        let is_known = !indices.is_empty() && indices.iter().all(|index| *index < shaders.len());
        is_known
            && outcome.last_good.as_ref().is_none_or(|offer| {
                offer.modules.len() == indices.len()
                    && offer.modules.iter().zip(indices).all(|(module, index)| {
                        let built = shaders[*index].__translations().iter().map(|it| it.language);
                        module.needs.is_none() == self.reflects
                            && module.translations.iter().map(|it| it.language).eq(built)
                    })
            })
    }

    fn tell(&self, status: String) {
        if self.state().set_status(status) {
            self.wake();
        }
    }

    fn wake(&self) {
        let waker = self.waker.lock().unwrap_or_else(PoisonError::into_inner);
        waker.iter().filter(|_| !self.is_closed()).for_each(|wake| wake());
    }

    /// The address without its token.
    fn place(&self) -> &str {
        self.url.split('?').next().unwrap_or_default()
    }

    fn state(&self) -> MutexGuard<'_, State> {
        self.state.lock().unwrap_or_else(PoisonError::into_inner)
    }
}

impl State {
    /// Says whether it is new.
    fn set_status(&mut self, status: String) -> bool {
        let is_new = mem::replace(&mut self.status, status) != self.status;
        if is_new {
            add_notice(&mut self.ready, self.status.clone());
        }
        is_new
    }
}

fn add_notice(news: &mut News, notice: String) {
    if news.notices.len() == NOTICES_KEPT {
        news.notices.remove(0);
    }
    news.notices.push(notice);
}

fn add_outcomes<K: Ord>(all: &mut BTreeMap<K, Outcome>, later: BTreeMap<K, Outcome>) {
    for (key, Outcome { last_good, problem }) in later {
        let known = all.entry(key).or_default();
        *known = Outcome { last_good: last_good.or(known.last_good.take()), problem };
    }
}
