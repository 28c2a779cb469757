//! Messages that are malformed, mismatched or too large.

use std::io::Write;
use std::net::{TcpListener, TcpStream};

use shader_tests::{Project, Server};
use tungstenite::{Bytes, Message, WebSocket};

use super::{connect, connected, served_package};
use crate::program::{Program, alone, assert_says, fragment};

type Socket = WebSocket<TcpStream>;

/// Stands between a program and a server.
pub struct Relay<'a> {
    pub program: Program<'a>,
    pub to_program: Socket,
    /// All that the program has said, up to its word to start.
    pub greeting: Vec<Bytes>,
}

impl<'a> Relay<'a> {
    pub fn new(project: &'a Project) -> Self {
        let listener = TcpListener::bind("127.0.0.1:0").unwrap();
        let program = connect(project, &listener.local_addr().unwrap().to_string());
        let mut to_program = tungstenite::accept(listener.accept().unwrap().0).unwrap();
        let greeting =
            (0..=program.shaders.len()).map(|_| to_program.read().unwrap().into_data()).collect();
        Self { program, to_program, greeting }
    }
}

pub fn greet(server: &Server, messages: impl IntoIterator<Item = Bytes>) -> Socket {
    let (mut socket, _) =
        tungstenite::client(&server.url, TcpStream::connect(server.address()).unwrap()).unwrap();
    messages.into_iter().for_each(|it| socket.send(Message::Binary(it)).unwrap());
    socket
}

/// Only the header of a frame that says that it holds a gigabyte.
fn huge_frame(is_from_program: bool) -> Vec<u8> {
    let mask: &[u8] = if is_from_program { &[0; 4] } else { &[] };
    [&[0x82, 127 | u8::from(is_from_program) << 7][..], &(1_u64 << 30).to_be_bytes(), mask].concat()
}

#[test]
fn a_bad_message_from_a_server_is_a_notice_and_the_last_good_shader_stays() {
    alone(|| {
        let project = served_package("");
        let (server, mut relay) = (Server::start(&project, &["0"]), Relay::new(&project));
        let mut to_server = greet(&server, relay.greeting.clone());
        project.write("shaders/a.frag", fragment("", 2));
        let mut next = || to_server.read().unwrap().into_data();
        let (end, edit) = (next(), next());
        let mut send = |messages: &[&[u8]]| {
            messages
                .iter()
                .for_each(|it| relay.to_program.send(Message::binary(it.to_vec())).unwrap());
            (relay.program.next(), relay.program.value("a.frag"))
        };
        assert_eq!(send(&[&edit, &end]).1, 2);

        let body = edit.iter().position(|byte| *byte == b'\n').unwrap() + 1;
        let with = |at: usize, byte| [&edit[..at], &[byte], &edit[at + 1..]].concat();
        let magic = edit.windows(4).position(|it| it == [3, 2, 0x23, 7]).unwrap();
        // No cause comes twice in a row, since that would be one notice.
        for (message, cause) in [
            (b"hello".to_vec(), "is malformed"),
            (with(body - 2, b'0'), "is of another version"),
            (edit[..edit.len() / 2].to_vec(), "is malformed"),
            (with(body + 2, 100), "does not match this program's shaders"),
            (with(magic, 0), "is malformed"),
        ] {
            let (batch, value) = send(&[&message]);
            assert_says(&batch, cause);
            assert_eq!((batch.events().len(), value), (1, 2));
        }
        relay.to_program.get_mut().write_all(&huge_frame(false)).unwrap();
        assert_says(&relay.program.next(), "Message too long");
        assert_eq!(relay.program.value("a.frag"), 2);
    });
}

#[test]
fn a_server_outlasts_bad_messages() {
    alone(|| {
        let project = served_package("");
        let (server, relay) = (Server::start(&project, &["0"]), Relay::new(&project));
        let mut program = connected(&project, &server.url);
        let mut socket = greet(&server, [Bytes::from("hello")]);
        assert!(
            String::from_utf8_lossy(&socket.read().unwrap().into_data()).contains("is malformed")
        );
        socket.get_mut().write_all(&huge_frame(true)).unwrap();
        while socket.read().is_ok() {}
        TcpStream::connect(server.address()).unwrap().write_all(b"GET / HTTP/1.1\r\n\r\n").unwrap();

        let mut random = fastrand::Rng::with_seed(18);
        for _ in 0..40 {
            let damage = |message: &Bytes| {
                let (mut bytes, count) =
                    (message.to_vec(), if message.len() > 100 { 2 } else { 0 });
                (0..count)
                    .for_each(|_| bytes[random.usize(..message.len())] = random.u8(b'A'..=b'Z'));
                Bytes::from(bytes)
            };
            greet(&server, relay.greeting.iter().map(damage)).read().unwrap();
        }
        program.save("a.frag", fragment("", 2), "reloaded a.frag");
    });
}
