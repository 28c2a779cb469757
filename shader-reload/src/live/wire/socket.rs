//! A WebSocket on which one thread waits both for messages and for a nudge from other threads.

use std::collections::VecDeque;
use std::io::{self, ErrorKind, Read, Write};
use std::net::{Shutdown, TcpStream};
use std::sync::mpsc::{self, Receiver, RecvTimeoutError, SyncSender};
use std::thread;
use std::time::{Duration, Instant};

use tungstenite::protocol::WebSocketConfig;
use tungstenite::{Bytes, Error, Message, WebSocket};

use super::LARGEST_MESSAGE;

const HANDSHAKE_LIMIT: Duration = Duration::from_secs(10);
/// A peer that takes in nothing for this long is dropped. It gets the latest state when it connects again.
const WRITE_LIMIT: Duration = Duration::from_secs(60);
/// Only sending shows that a peer has gone without a word, as a phone does when it sleeps.
const PING_INTERVAL: Duration = Duration::from_secs(15);
const CHUNK_SIZE: usize = 64 << 10;
const CHUNKS_AHEAD: usize = 16;

enum Signal {
    Bytes(Vec<u8>),
    Closed,
    Nudge,
}

/// A TCP stream that a thread of its own reads.
pub(crate) struct Stream {
    tcp: TcpStream,
    signals: Receiver<Signal>,
    nudger: Nudger,
    unread: VecDeque<u8>,
    /// Until the handshake is over, reading waits until then. Afterwards it never waits.
    deadline: Option<Instant>,
}

/// Makes [`Socket::receive`] return.
#[derive(Clone)]
pub(crate) struct Nudger(SyncSender<Signal>);

pub(crate) struct Socket(WebSocket<Stream>);

pub(crate) fn config() -> Option<WebSocketConfig> {
    let limit = Some(LARGEST_MESSAGE);
    Some(WebSocketConfig::default().max_message_size(limit).max_frame_size(limit))
}

impl Nudger {
    pub fn nudge(&self) {
        // Whoever empties a full channel is awake.
        _ = self.0.try_send(Signal::Nudge);
    }
}

impl Stream {
    pub fn new(tcp: TcpStream) -> io::Result<Self> {
        tcp.set_nodelay(true)?;
        tcp.set_write_timeout(Some(WRITE_LIMIT))?;
        let (sender, signals) = mpsc::sync_channel(CHUNKS_AHEAD);
        let (mut reader, nudger) = (tcp.try_clone()?, Nudger(sender.clone()));
        thread::Builder::new().name("shader socket".into()).spawn(move || {
            let mut chunk = vec![0; CHUNK_SIZE];
            loop {
                match reader.read(&mut chunk) {
                    Ok(count @ 1..)
                        if sender.send(Signal::Bytes(chunk[..count].into())).is_ok() => {}
                    Err(error) if error.kind() == ErrorKind::Interrupted => {}
                    _ => break,
                }
            }
            _ = sender.send(Signal::Closed);
        })?;
        let deadline = Some(Instant::now() + HANDSHAKE_LIMIT);
        Ok(Self { tcp, signals, nudger, unread: VecDeque::new(), deadline })
    }

    /// Says whether anything came within `limit`.
    fn wait(&mut self, limit: Duration) -> io::Result<bool> {
        match self.signals.recv_timeout(limit) {
            Ok(Signal::Bytes(bytes)) => self.unread.extend(&bytes),
            Ok(Signal::Nudge) => {}
            Err(RecvTimeoutError::Timeout) => return Ok(false),
            Ok(Signal::Closed) | Err(_) => {
                return Err(io::Error::other("the connection was closed"));
            }
        }
        Ok(true)
    }
}

impl Read for Stream {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        while self.unread.is_empty() {
            let left =
                self.deadline.ok_or(ErrorKind::WouldBlock)?.checked_duration_since(Instant::now());
            self.wait(left.ok_or(ErrorKind::TimedOut)?)?;
        }
        self.unread.read(buffer)
    }
}

impl Write for Stream {
    fn write(&mut self, bytes: &[u8]) -> io::Result<usize> {
        // Unix reports the time limit as a call that would block, which would be tried again.
        self.tcp.write(bytes).map_err(|error| match error.kind() {
            ErrorKind::WouldBlock => ErrorKind::TimedOut.into(),
            _ => error,
        })
    }

    fn flush(&mut self) -> io::Result<()> {
        self.tcp.flush()
    }
}

impl Drop for Stream {
    fn drop(&mut self) {
        // This ends the reading thread.
        _ = self.tcp.shutdown(Shutdown::Both);
    }
}

impl Socket {
    pub fn after_handshake(mut socket: WebSocket<Stream>) -> Self {
        socket.get_mut().deadline = None;
        Self(socket)
    }

    pub fn nudger(&self) -> Nudger {
        self.0.get_ref().nudger.clone()
    }

    pub fn send(&mut self, messages: impl IntoIterator<Item = Vec<u8>>) -> Result<(), Error> {
        messages.into_iter().try_for_each(|bytes| self.0.write(Message::binary(bytes)))?;
        self.0.flush()
    }

    /// The next message, or `None` once it has waited for one or for a nudge.
    pub fn receive(&mut self) -> Result<Option<Bytes>, Error> {
        match self.0.read() {
            Ok(message @ (Message::Binary(_) | Message::Text(_))) => {
                return Ok(Some(message.into_data()));
            }
            Ok(_) => {}
            Err(Error::Io(error)) if error.kind() == ErrorKind::WouldBlock => {
                if !self.0.get_mut().wait(PING_INTERVAL)? {
                    self.0.send(Message::Ping(Bytes::new()))?;
                }
            }
            Err(error) => return Err(error),
        }
        Ok(None)
    }
}
