//! The server's end of one connection, for `cargo shader watch --serve`.

use std::collections::{BTreeSet, HashSet};
use std::error::Error;
use std::net::TcpStream;
use std::time::Duration;

use shader_build::internal::reload::{Embedded, EmbeddedGroup, Engine, EngineOptions, Host};
use tungstenite::handshake::server::ErrorResponse;
pub use tungstenite::handshake::server::Request as Handshake;
pub use tungstenite::http::{StatusCode, Uri};

use super::Compiler;
use super::news::{News, Outcome, Problem};
pub use super::wire::DEFAULT_ADDRESS;
use super::wire::socket::{self, Socket, Stream};
use super::wire::{self, Built, LARGEST_MESSAGE, ToProgram, ToServer};
use crate::Diagnostic;

/// All that one program may send before it starts.
const LARGEST_GREETING: usize = 1 << 30;
const MOST_VARIANTS: usize = 1 << 16;

/// What the command decides.
pub trait Server {
    /// The status and the reason, for a handshake that is refused.
    fn refusal(&self, handshake: &Handshake) -> Option<(StatusCode, String)>;

    /// The folder of the package `name`, if that is served.
    fn root_of(&self, name: &str) -> Option<String>;

    /// What compiles for one program, and how often it reads the files if it does not wait for events.
    fn host(&self) -> (Host, Option<Duration>);
}

/// One program, from its handshake on.
struct Guest {
    socket: Socket,
    groups: Vec<EmbeddedGroup>,
    greeting_size: usize,
    /// What it is told as soon as it can be.
    notices: BTreeSet<String>,
    answers: Vec<ToProgram>,
    variants: HashSet<u64>,
    engine: Option<Engine>,
}

/// Serves one program until it goes. The error is why it was refused.
pub fn attend(tcp: TcpStream, server: &dyn Server) -> Result<(), Box<dyn Error>> {
    let mut refused = None;
    #[allow(clippy::result_large_err, reason = "tungstenite chooses the type")]
    let admit = |handshake: &Handshake, response| {
        let Some((status, reason)) = server.refusal(handshake) else { return Ok(response) };
        let mut response = ErrorResponse::new(Some(refused.insert(reason).clone()));
        *response.status_mut() = status;
        Err(response)
    };
    let socket = tungstenite::accept_hdr_with_config(Stream::new(tcp)?, admit, socket::config())
        .map_err(|error| error.to_string());
    let socket = Socket::after_handshake(socket.map_err(|error| refused.unwrap_or(error))?);
    let (groups, greeting_size, notices, answers, variants, engine) = Default::default();
    let mut guest = Guest { socket, groups, greeting_size, notices, answers, variants, engine };
    loop {
        match guest.step(server) {
            Ok(()) => {}
            Err(error @ tungstenite::Error::Capacity(_)) => return Err(error.into()),
            // Programs end without a word.
            Err(_) => return Ok(()),
        }
    }
}

impl Guest {
    /// While a program does not read, this waits, and the engine keeps only the latest of its news.
    fn step(&mut self, server: &dyn Server) -> Result<(), tungstenite::Error> {
        let mut must_answer = false;
        if let Some(bytes) = self.socket.receive()? {
            let is_starting = self.engine.is_none();
            let result = wire::decode(&bytes).and_then(|it| self.accept(it, bytes.len(), server));
            must_answer = result.is_err() || (is_starting && self.engine.is_some());
            self.notices
                .extend(result.err().map(|it| format!("the server got a message that {it}")));
        }
        let News { groups, variants, files, notices } =
            self.engine.as_ref().map(Compiler::take).unwrap_or_default();
        let parts = (groups.into_iter().map(|(shaders, it)| ToProgram::Group(shaders, it)))
            .chain(variants.into_iter().map(|(number, it)| ToProgram::Variant(number, it)))
            .chain(files.map(ToProgram::Files))
            .chain(notices.into_iter().map(ToProgram::Notice));
        let mut parts = Vec::from_iter(parts.chain(self.answers.drain(..)));
        if must_answer || !parts.is_empty() {
            parts.extend(std::mem::take(&mut self.notices).into_iter().map(ToProgram::Notice));
            parts.push(ToProgram::EndOfBatch);
            self.socket.send(parts.iter().map(within_limit))?;
        }
        Ok(())
    }

    fn accept(
        &mut self,
        message: ToServer,
        size: usize,
        server: &dyn Server,
    ) -> Result<(), &'static str> {
        match (message, &self.engine) {
            (ToServer::Shaders { package, recipe, shaders }, None) => {
                self.greeting_size += size;
                if self.greeting_size > LARGEST_GREETING {
                    return Err("takes the program's shaders past 1 GiB");
                }
                // The engine has a notice for shaders without a recipe.
                let Some(root) = server.root_of(&package).or(recipe.is_empty().then(String::new))
                else {
                    let cause = "the server has no such package";
                    self.notices
                        .insert(format!("the shaders of `{package}` will not reload: {cause}"));
                    return Ok(());
                };
                let shaders = shaders.into_iter().map(embedded).collect();
                self.groups.push(EmbeddedGroup { root: root.into(), recipe, shaders });
            }
            (ToServer::Start { reflects }, None) => {
                let (nudger, (host, polling)) = (self.socket.nudger(), server.host());
                let waker = Box::new(move || nudger.nudge());
                let options =
                    EngineOptions { polling, waker: Some(waker), reflects, host: Some(host) };
                self.engine = Some(Engine::start(std::mem::take(&mut self.groups), options));
            }
            (ToServer::Request(number, request), Some(engine)) => {
                if request.is_none() {
                    self.variants.remove(&number);
                } else if self.variants.len() < MOST_VARIANTS {
                    self.variants.insert(number);
                } else {
                    let error = Diagnostic::error(format!(
                        "a server keeps at most {MOST_VARIANTS} variants"
                    ));
                    let outcome =
                        Outcome { last_good: None, problem: Some(Problem::Errors(vec![error])) };
                    self.answers.push(ToProgram::Variant(number, outcome));
                    return Ok(());
                }
                Compiler::set_request(engine, number, request);
            }
            _ => return Err("is out of order"),
        }
        Ok(())
    }
}

fn embedded(built: Built) -> Embedded {
    let Built { index, name, job, entry_point, stage, words, translations, wants_news } = built;
    Embedded {
        index,
        name,
        job,
        entry: (entry_point, stage),
        words: words.into(),
        translations,
        wants_news,
    }
}

fn within_limit(message: &ToProgram) -> Vec<u8> {
    let bytes = wire::encode(message);
    if bytes.len() <= LARGEST_MESSAGE {
        return bytes;
    }
    let notice = "an edit is not reloaded: the shaders that it changes together take over 64 MiB";
    wire::encode(&ToProgram::Notice(notice.into()))
}
