//! What differs on the desktop.

use std::fmt::Display;

use winit::event_loop::EventLoop;
use winit::window::WindowAttributes;

use crate::{App, Result, View};

pub fn run(event_loop: EventLoop<Result<View>>, mut app: App) -> Result {
    event_loop.run_app(&mut app)?;
    if app.has_failed {
        std::process::exit(1);
    }
    Ok(())
}

pub fn window_attributes() -> WindowAttributes {
    WindowAttributes::default()
}

pub fn spawn(work: impl Future<Output = ()>) {
    pollster::block_on(work);
}

/// Fails if an error scope caught something.
pub fn check(caught: impl Future<Output = Option<wgpu::Error>>) -> Result {
    pollster::block_on(caught).map_or(Ok(()), |error| Err(error.into()))
}

pub fn report(message: impl Display) {
    eprintln!("{message}");
}
