//! The worker's loop.

use std::io::Write;
use std::sync::mpsc::{self, Receiver};
use std::{io, process, thread};

use crate::memory::MemoryWatch;
use crate::protocol::{GREETING, Message, Reply, Request, Status, read_frame, write_frame};

/// glslang recurses on nested expressions, and Windows gives the main thread only 1 MiB.
const STACK_BYTES: usize = 64 << 20;

pub fn serve(memory_mib: u64) -> io::Result<()> {
    #[cfg(windows)]
    crash_quietly();
    let (sender, requests) = mpsc::channel();
    let memory = MemoryWatch::start(memory_mib)?;
    thread::Builder::new().stack_size(STACK_BYTES).spawn(move || {
        // A panic must end the process, or the parent would wait out its time limit.
        _ = std::panic::catch_unwind(std::panic::AssertUnwindSafe(|| {
            for request in &requests {
                send(&Message::Reply(memory.during(|| answer(request, &requests))));
            }
        }));
        process::exit(1);
    })?;

    io::stdout().write_all(GREETING)?;
    io::stdout().flush()?;

    // This thread only reads, so the parent's end is seen even while a compiler hangs.
    let mut input = io::stdin().lock();
    while let Some(request) = read_frame(&mut input).ok().and_then(|frame| Request::decode(&frame))
    {
        _ = sender.send(request);
    }
    process::exit(0)
}

/// Windows would report a crash of glslang, and keep the process until someone closes a dialog.
#[cfg(windows)]
fn crash_quietly() {
    const FAIL_CRITICAL_ERRORS: u32 = 1;
    const NO_FAULT_ERROR_BOX: u32 = 2;
    #[link(name = "kernel32")]
    unsafe extern "system" {
        fn SetErrorMode(mode: u32) -> u32;
    }
    // SAFETY: it takes flags, and changes only how this process reports its faults.
    unsafe { SetErrorMode(FAIL_CRITICAL_ERRORS | NO_FAULT_ERROR_BOX) };
}

#[cfg_attr(not(any(feature = "glslang", feature = "wgsl")), expect(unused_variables))]
fn answer(request: Request, requests: &Receiver<Request>) -> Reply {
    if const { crate::HAS_COMPILERS } {
        match request {
            #[cfg(feature = "glslang")]
            Request::Preprocess(input) => {
                return crate::glslang::preprocess(&input, &mut |target, depth| {
                    ask_parent(target, depth, requests)
                });
            }
            #[cfg(feature = "glslang")]
            Request::Compile(input) => return crate::glslang::compile(&input),
            #[cfg(feature = "glslang")]
            Request::CheckForOpenGl(input) => return crate::glslang::check_for_opengl(input),
            #[cfg(feature = "spirv-cross")]
            Request::Cross(cross) => return crate::spirv_cross::run(&cross),
            #[cfg(feature = "spirv-tools")]
            Request::Tools(tools) => return crate::tools::run(&tools),
            #[cfg(feature = "naga")]
            Request::Naga(task) => return crate::naga::run(&task),
            #[cfg(feature = "wgsl")]
            Request::Wgsl(task) => {
                return crate::wgsl::run(&task, &|module| ask_parent(module.into(), 0, requests));
            }
            _ => {}
        }
    }
    rejected("this worker was built without the compiler that the request needs".into())
}

#[cfg(any(feature = "glslang", feature = "wgsl"))]
fn ask_parent(target: String, depth: u32, requests: &Receiver<Request>) -> crate::protocol::Header {
    send(&Message::Include { target, depth });
    let Ok(Request::Header(header)) = requests.recv() else { process::exit(1) };
    header
}

pub fn rejected(log: String) -> Reply {
    Reply { status: Status::Rejected, log, output: Vec::new() }
}

fn send(message: &Message) {
    if write_frame(&mut io::stdout().lock(), &message.encode()).is_err() {
        process::exit(0);
    }
}
