//! Keeps a connection to the server up, through the browser's WebSocket.

use std::cell::RefCell;
use std::collections::HashMap;
use std::sync::Arc;

use js_sys::Uint8Array;
use wasm_bindgen::prelude::*;
use web_sys::{BinaryType, MessageEvent, WebSocket};

use super::RETRY_INTERVAL;
use super::exchange::Exchange;

#[wasm_bindgen]
extern "C" {
    /// A worker has this too, but no `window`.
    #[wasm_bindgen(js_name = setTimeout)]
    fn set_timeout(handler: &JsValue, milliseconds: u32);
}

pub(super) struct Connection(Arc<Exchange>);

struct Socket {
    socket: WebSocket,
    _handlers: [Closure<dyn FnMut(JsValue)>; 3],
}

thread_local! {
    /// By the address of their exchange. A reloader is `Send`, so it cannot hold JavaScript's objects.
    static SOCKETS: RefCell<HashMap<*const Exchange, Socket>> = RefCell::default();
}

impl Connection {
    pub fn open(exchange: &Arc<Exchange>) -> Self {
        connect(Arc::clone(exchange));
        Self(Arc::clone(exchange))
    }

    pub fn send_requests(&self) {
        send(&self.0, || self.0.unsent_requests());
    }

    pub fn close(&self) {
        SOCKETS.with_borrow_mut(|all| all.remove(&Arc::as_ptr(&self.0)));
    }
}

fn connect(exchange: Arc<Exchange>) {
    if exchange.is_closed() {
        return;
    }
    let Ok(socket) = WebSocket::new(&exchange.url) else {
        return exchange.lose_connection("the browser does not take this address");
    };
    socket.set_binary_type(BinaryType::Arraybuffer);
    let handlers = [on_open, on_message, on_close].map(|handle: fn(&Arc<Exchange>, JsValue)| {
        let exchange = Arc::clone(&exchange);
        Closure::<dyn FnMut(JsValue)>::new(move |event| handle(&exchange, event))
    });
    let [open, message, close] = handlers.each_ref().map(|it| Some(it.as_ref().unchecked_ref()));
    socket.set_onopen(open);
    socket.set_onmessage(message);
    socket.set_onclose(close);
    let socket = Socket { socket, _handlers: handlers };
    SOCKETS.with_borrow_mut(|all| all.insert(Arc::as_ptr(&exchange), socket));
}

fn on_open(exchange: &Arc<Exchange>, _: JsValue) {
    send(exchange, || Vec::from_iter(exchange.greeting()));
    send(exchange, || exchange.unsent_requests());
}

fn on_message(exchange: &Arc<Exchange>, event: JsValue) {
    let data = event.unchecked_into::<MessageEvent>().data();
    // Text is as malformed as no bytes.
    let bytes = data.dyn_ref::<js_sys::ArrayBuffer>().map(|it| Uint8Array::new(it).to_vec());
    exchange.receive(&bytes.unwrap_or_default());
}

fn on_close(exchange: &Arc<Exchange>, _: JsValue) {
    // A page is not told why.
    exchange.lose_connection("it is not running, or it refuses this page's origin or token");
    let exchange = Arc::clone(exchange);
    let retry = Closure::once_into_js(move || connect(exchange));
    set_timeout(&retry, RETRY_INTERVAL.as_millis() as u32);
}

/// Takes `messages` only if the socket is open. One that fails closes, and then all is sent again.
fn send(exchange: &Arc<Exchange>, messages: impl FnOnce() -> Vec<Vec<u8>>) {
    let socket = SOCKETS.with_borrow(|all| Some(all.get(&Arc::as_ptr(exchange))?.socket.clone()));
    if let Some(socket) = socket.filter(|it| it.ready_state() == WebSocket::OPEN) {
        _ = messages().iter().try_for_each(|bytes| socket.send_with_u8_array(bytes));
    }
}

impl Drop for Socket {
    fn drop(&mut self) {
        self.socket.set_onopen(None);
        self.socket.set_onmessage(None);
        self.socket.set_onclose(None);
        _ = self.socket.close();
    }
}
