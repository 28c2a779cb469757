//! What differs in a browser.

use std::fmt::Display;

pub use wasm_bindgen_futures::spawn_local as spawn;
use winit::event_loop::EventLoop;
use winit::platform::web::{EventLoopExtWebSys, WindowAttributesExtWebSys};
use winit::window::WindowAttributes;

use crate::{App, Result, View};

/// Returns at once, and the browser goes on calling `app`.
pub fn run(event_loop: EventLoop<Result<View>>, app: App) -> Result {
    std::panic::set_hook(Box::new(|panic| report(panic)));
    event_loop.spawn_app(app);
    Ok(())
}

/// A new canvas at the end of the page, whose style gives it its size.
pub fn window_attributes() -> WindowAttributes {
    WindowAttributes::default().with_append(true)
}

/// A browser cannot wait for an error scope, so what that catches is only reported.
pub fn check(caught: impl Future<Output = Option<wgpu::Error>> + 'static) -> Result {
    spawn(async { caught.await.into_iter().for_each(report) });
    Ok(())
}

pub fn report(message: impl Display) {
    web_sys::console::warn_1(&message.to_string().into());
}
