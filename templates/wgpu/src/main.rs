//! A wgpu window whose shader changes as you save it. Run this, and edit `shaders/scene.frag`.

#[cfg_attr(target_family = "wasm", path = "platform/browser.rs")]
#[cfg_attr(not(target_family = "wasm"), path = "platform/desktop.rs")]
mod platform;
mod scene;
mod window;

mod shaders {
    shader_runtime::include_generated!();
}

use scene::Scene;
use shader_reload::{Reloadable, Reloader};
use web_time::Instant;
use window::Window;
use winit::application::ApplicationHandler;
use winit::event::WindowEvent;
use winit::event_loop::{ActiveEventLoop, EventLoop, EventLoopProxy};
use winit::window::WindowId;

type Result<T = ()> = std::result::Result<T, Box<dyn std::error::Error>>;

struct App {
    /// A browser cannot wait for a device, so the view arrives as an event.
    opener: Option<EventLoopProxy<Result<View>>>,
    view: Option<View>,
    has_failed: bool,
}

struct View {
    reloader: Reloader,
    scene: Reloadable<Scene, Window>,
    window: Window,
    started: Instant,
}

fn main() -> Result {
    let event_loop = EventLoop::with_user_event().build()?;
    let app = App { opener: Some(event_loop.create_proxy()), view: None, has_failed: false };
    platform::run(event_loop, app)
}

impl View {
    async fn new(window: winit::window::Window) -> Result<Self> {
        let mut reloader = Reloader::new(shaders::ALL);
        let window = Window::new(window, shaders::ALL).await?;
        reloader.set_device(&window.device);
        let stages = shaders::pipelines::scene::STAGES;
        let scene = Reloadable::new(&reloader, stages, &window, Scene::new)?;
        Ok(Self { reloader, scene, window, started: Instant::now() })
    }

    fn frame(&mut self) -> Result {
        let Self { reloader, scene, window, started } = self;
        if let Some(batch) = reloader.poll() {
            platform::report(&batch);
        }
        // This gives the old scene, which wgpu keeps alive for as long as the GPU needs it.
        if let Err(error) = scene.update(reloader, window) {
            platform::report(format!("wgpu refused the pipeline: {error}"));
        }
        scene.set_time(window, started.elapsed().as_secs_f32());
        window.draw(|pass| scene.draw(pass))
    }
}

impl App {
    fn exit_on_error(&mut self, event_loop: &ActiveEventLoop, result: Result) {
        if let Err(error) = result {
            platform::report(format!("error: {error}"));
            self.has_failed = true;
            event_loop.exit();
        }
    }
}

impl ApplicationHandler<Result<View>> for App {
    fn resumed(&mut self, event_loop: &ActiveEventLoop) {
        let Some(opener) = self.opener.take() else { return };
        let attributes = platform::window_attributes().with_title(env!("CARGO_PKG_NAME"));
        match event_loop.create_window(attributes) {
            Ok(window) => platform::spawn(async move {
                _ = opener.send_event(View::new(window).await);
            }),
            Err(error) => self.exit_on_error(event_loop, Err(error.into())),
        }
    }

    fn user_event(&mut self, event_loop: &ActiveEventLoop, view: Result<View>) {
        let result = view.and_then(|view| self.view.insert(view).frame());
        self.exit_on_error(event_loop, result);
    }

    fn window_event(&mut self, event_loop: &ActiveEventLoop, _: WindowId, event: WindowEvent) {
        match event {
            WindowEvent::CloseRequested => event_loop.exit(),
            WindowEvent::RedrawRequested | WindowEvent::Resized(_) => {
                let result = self.view.as_mut().map_or(Ok(()), View::frame);
                self.exit_on_error(event_loop, result);
            }
            _ => {}
        }
    }

    fn exiting(&mut self, _: &ActiveEventLoop) {
        // The surface must go while the connection to the display is still there.
        self.view = None;
    }
}
