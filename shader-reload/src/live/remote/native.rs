//! Keeps a connection to the server up, on a thread.

use std::error::Error;
use std::net::{TcpStream, ToSocketAddrs};
use std::sync::{Arc, Mutex, PoisonError};
use std::thread;
use std::time::Duration;

use tungstenite::HandshakeError;
use tungstenite::client::{IntoClientRequest, client_with_config};

use super::RETRY_INTERVAL;
use super::exchange::Exchange;
use crate::live::wire::socket::{self, Nudger, Socket, Stream};

const CONNECT_LIMIT: Duration = Duration::from_secs(3);

/// It has the nudger of the latest socket.
#[derive(Clone, Default)]
pub(super) struct Connection(Arc<Mutex<Option<Nudger>>>);

impl Connection {
    pub fn open(exchange: &Arc<Exchange>) -> Self {
        let connection = Self::default();
        let (own, shared) = (connection.clone(), Arc::clone(exchange));
        let thread = thread::Builder::new().name("shader reload".into()).spawn(move || {
            while let Err(cause) = own.talk(&shared) {
                shared.lose_connection(cause);
                thread::sleep(RETRY_INTERVAL);
            }
        });
        if let Err(error) = thread {
            exchange.lose_connection(format_args!("cannot start a thread: {error}"));
        }
        connection
    }

    pub fn send_requests(&self) {
        self.0.lock().unwrap_or_else(PoisonError::into_inner).iter().for_each(Nudger::nudge);
    }

    /// The thread sees that its exchange is closed. Waiting for it could take as long as a look-up of a name.
    pub fn close(&self) {
        self.send_requests();
    }

    /// Returns `Ok` only once the exchange is closed.
    fn talk(&self, exchange: &Exchange) -> Result<(), Box<dyn Error>> {
        if exchange.is_closed() {
            return Ok(());
        }
        let mut socket = connect(&exchange.url)?;
        *self.0.lock().unwrap_or_else(PoisonError::into_inner) = Some(socket.nudger());
        socket.send(exchange.greeting())?;
        while !exchange.is_closed() {
            socket.send(exchange.unsent_requests())?;
            if let Some(message) = socket.receive()? {
                exchange.receive(&message);
            }
        }
        Ok(())
    }
}

fn connect(url: &str) -> Result<Socket, Box<dyn Error>> {
    let request = url.into_client_request()?;
    let (Some("ws"), Some(authority)) = (request.uri().scheme_str(), request.uri().authority())
    else {
        return Err("an address has the form ws://HOST:PORT".into());
    };
    let mut addresses = authority.as_str().to_socket_addrs()?;
    let open = |address| TcpStream::connect_timeout(&address, CONNECT_LIMIT);
    let first = open(addresses.next().ok_or("the name has no address")?);
    let tcp = addresses.fold(first, |tcp, address| tcp.or_else(|_| open(address)))?;
    match client_with_config(request, Stream::new(tcp)?, socket::config()) {
        Ok((socket, _)) => Ok(Socket::after_handshake(socket)),
        Err(HandshakeError::Failure(tungstenite::Error::Http(response))) => {
            let reason = String::from_utf8_lossy(response.body().as_deref().unwrap_or_default());
            Err(format!("it answered {}: {reason}", response.status()).into())
        }
        Err(error) => Err(error.to_string().into()),
    }
}
