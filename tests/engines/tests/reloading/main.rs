//! Edits to the shaders of a running program, as its device sees them.

mod devices;
mod pixels;

use std::path::{Path, PathBuf};
use std::sync::LazyLock;
use std::sync::mpsc::{self, Receiver};
use std::time::Duration;
use std::{env, fs};

use shader_reload::{Batch, Builder, Reloader};
use shader_runtime::Shader;

const PACKAGE: &str = env!("CARGO_MANIFEST_DIR");

/// The copy of the cases that is edited.
static COPY: LazyLock<PathBuf> = LazyLock::new(|| {
    let copy = Path::new(env!("CARGO_TARGET_TMPDIR")).join("reloading");
    _ = fs::remove_dir_all(&copy);
    for case in ["cases/live", "cases/live_wgpu"] {
        fs::create_dir_all(copy.join(case)).unwrap();
        for file in fs::read_dir(Path::new(PACKAGE).join(case)).unwrap().map(Result::unwrap) {
            fs::copy(file.path(), copy.join(case).join(file.file_name())).unwrap();
        }
    }
    // SAFETY: each test waits for this before it does anything else.
    unsafe {
        env::set_var("SHADER_WATCH_REMAP", format!("{PACKAGE}={}", copy.display()));
        env::set_var("SHADER_CACHE_DIR", copy.join("cache"));
    }
    copy
});

struct Editor {
    reloader: Reloader,
    woken: Receiver<()>,
    case: PathBuf,
}

impl Editor {
    /// No two tests may edit one file.
    fn new(case: &str, shaders: &[Shader], builder: Builder) -> Self {
        LazyLock::force(&COPY);
        let (wake, woken) = mpsc::channel();
        let reloader = builder.waker(move || _ = wake.send(())).start(shaders);
        Self { reloader, woken, case: Path::new("cases").join(case) }
    }

    /// Saves `file` as it was built, but with `lines` after its first and one text replaced.
    fn edit(&mut self, file: &str, lines: &str, (old, new): (&str, &str)) -> Batch {
        let built = fs::read_to_string(Path::new(PACKAGE).join(&self.case).join(file)).unwrap();
        assert!(built.contains(old));
        let text = built.replace(old, new).replacen('\n', &format!("\n{lines}\n"), 1);
        fs::write(COPY.join(&self.case).join(file), text).unwrap();
        self.next()
    }

    fn next(&mut self) -> Batch {
        loop {
            if let Some(batch) = self.reloader.poll() {
                return batch;
            }
            self.woken.recv_timeout(Duration::from_secs(90)).expect("the reloader has news");
        }
    }
}

#[track_caller]
fn assert_says(batch: &Batch, text: &str) {
    assert!(batch.to_string().contains(text), "no {text:?} in:\n{batch}");
}
