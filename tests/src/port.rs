//! Loopback ports that a test names before anything listens on them.

use std::net::{TcpListener, UdpSocket};
use std::ops::Range;

/// The system gives the ports from 32768 on to outgoing connections and to `bind` with port 0, so
/// one of those may be taken before the server that was meant to have it listens.
const NEVER_HANDED_OUT: Range<u16> = 20000..32768;

/// A TCP port that stays free until this is dropped, for every test of every process.
pub struct ReservedPort {
    /// UDP has ports of its own, so this keeps other tests off the number, but not the server.
    claim: UdpSocket,
}

impl ReservedPort {
    /// Panics if there is none.
    pub fn any() -> Self {
        let reserve = |number| {
            let claim = UdpSocket::bind(("127.0.0.1", number)).ok()?;
            TcpListener::bind(("127.0.0.1", number)).is_ok().then_some(Self { claim })
        };
        NEVER_HANDED_OUT.into_iter().find_map(reserve).expect("no port is free on loopback")
    }

    /// What to tell the server and its clients.
    pub fn number(&self) -> u16 {
        self.claim.local_addr().unwrap().port()
    }
}
