//! A wgpu window whose shader changes as you save it. Run this, and edit `shaders/scene.frag`.

mod scene;
mod window;

mod shaders {
    shader_runtime::include_generated!();
}

use std::time::Instant;

use scene::Scene;
use shader_reload::Reloader;
use window::Window;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop};
use winit::window::WindowId;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

struct App {
    reloader: Reloader,
    view: Option<(Scene, Window)>,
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
    /// Opens the window if need be, and draws a frame.
    fn frame(&mut self, event_loop: &ActiveEventLoop) -> Result {
        let (scene, window) = match &mut self.view {
            Some(view) => view,
            None => {
                let window = Window::new(event_loop, shaders::ALL)?;
                self.view.insert((Scene::new(&window, &self.reloader)?, window))
            }
        };
        if let Some(batch) = self.reloader.poll() {
            eprintln!("{batch}");
            if batch.reloaded(shaders::pipelines::scene::STAGES) {
                match Scene::new(window, &self.reloader) {
                    Ok(new) => *scene = new,
                    Err(error) => eprintln!("wgpu refused the new pipeline: {error}"),
                }
            }
        }
        scene.update(window, self.started.elapsed().as_secs_f32());
        window.draw(|pass| scene.draw(pass))
    }

    fn frame_or_exit(&mut self, event_loop: &ActiveEventLoop) {
        if let Err(error) = self.frame(event_loop) {
            self.result = Err(error);
            event_loop.exit();
        }
    }
}

impl ApplicationHandler for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        self.frame_or_exit(event_loop);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) => {
                self.frame_or_exit(event_loop)
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still there.
        self.view = None;
    }
}
