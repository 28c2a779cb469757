//! A window whose shader changes as you save it. Run this, and edit `shaders/scene.frag`.

mod scene;
mod window;

mod shaders {
    shader_runtime::include_generated!();
}

use std::time::Instant;

use scene::Scene;
use shader_reload::{Reloadable, Reloader};
use window::Window;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

struct App {
    reloader: Reloader,
    /// The scene comes first, so that it is dropped before its device.
    view: Option<(Reloadable<Scene, Window>, Window)>,
    started: Instant,
    result: Result,
}

fn main() -> Result {
    let reloader = Reloader::new(shaders::ALL);
    let mut app = App { reloader, view: None, started: Instant::now(), result: Ok(()) };
    EventLoop::new()?.run_app(&mut app)?;
    app.result
}

impl App {
    fn open(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let window = Window::new(event_loop, env!("CARGO_PKG_NAME"), shaders::ALL)?;
        self.reloader.set_device(window.features());
        let stages = shaders::pipelines::scene::STAGES;
        self.view = Some((Reloadable::new(&self.reloader, stages, &window, Scene::new)?, window));
        Ok(())
    }

    fn frame(&mut self) -> Result {
        let Some((scene, window)) = &mut self.view else { return Ok(()) };
        if let Some(batch) = self.reloader.poll() {
            eprintln!("{batch}");
        }
        // This gives the old scene, which waits for the device as it is dropped.
        if let Err(error) = scene.update(&self.reloader, window) {
            eprintln!("the driver refused the new pipeline: {error}");
        }
        let seconds = self.started.elapsed().as_secs_f32();
        // SAFETY: the window gives commands that are rendering into it.
        window.draw(|commands, size| unsafe { scene.draw(commands, size, seconds) })
    }

    fn check(&mut self, event_loop: &ActiveEventLoop, result: Result) {
        if result.is_err() {
            self.result = result;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        if self.view.is_none() {
            let result = self.open(event_loop);
            self.check(event_loop, result);
        }
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) => {
                let result = self.frame();
                self.check(event_loop, result);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still there.
        self.view = None;
    }
}
