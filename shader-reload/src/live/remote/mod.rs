//! The compiler in `cargo shader watch --serve`, at the end of a connection.

#[cfg_attr(target_family = "wasm", path = "browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "native.rs")]
mod connection;
mod exchange;

use std::sync::Arc;
use std::time::Duration;

use super::Compiler;
use super::news::{News, Request};
use super::roster::Roster;
use super::wire::DEFAULT_ADDRESS;
use crate::Builder;
use connection::Connection;
use exchange::Exchange;

const RETRY_INTERVAL: Duration = Duration::from_millis(500);

pub(super) struct Client {
    exchange: Arc<Exchange>,
    connection: Connection,
}

/// A browser and a phone have no environment, so that of the build counts too.
pub(super) fn address(options: &Builder) -> Option<String> {
    let at_build = option_env!("SHADER_RELOAD_SERVER").map(String::from);
    let all = [std::env::var("SHADER_RELOAD_SERVER").ok(), at_build, options.server.clone()];
    all.into_iter().flatten().find(|address| !address.is_empty())
}

impl Client {
    pub fn start(roster: &Arc<Roster>, address: Option<String>, options: Builder) -> Self {
        let address = address.unwrap_or(DEFAULT_ADDRESS.into());
        let url = if address.contains("://") { address } else { format!("ws://{address}") };
        // A request needs a path before its query.
        let url = url.replacen("/?", "?", 1).replacen('?', "/?", 1);
        let exchange = Arc::new(Exchange::new(url, Arc::clone(roster), options));
        Self { connection: Connection::open(&exchange), exchange }
    }
}

impl Compiler for Client {
    fn take(&self) -> News {
        self.exchange.take()
    }

    fn set_request(&self, number: u64, request: Option<Request>) {
        self.exchange.set_request(number, request);
        self.connection.send_requests();
    }
}

impl Drop for Client {
    fn drop(&mut self) {
        self.exchange.close();
        self.connection.close();
    }
}
