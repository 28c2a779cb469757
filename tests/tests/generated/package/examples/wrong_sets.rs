//! Must not compile. Each `error:` comment is part of a message.

#[path = "../tests/checks/api.rs"]
mod api;

use api::{buffer, writes};
use generated_cases::shaders::cases::anonymous_blocks::shader_frag::{Palette, Set0};

fn main() {
    // error: missing field `palette` in initializer of
    writes(&Set0::<api::Api> { clock: buffer("a") });
    // error: expected `Buffer<Palette>`, found `&str`
    writes(&Set0::<api::Api> { clock: buffer("a"), palette: "an image" });
    // error: expected `Buffer<Clock>`, found `Buffer<Palette>`
    writes(&Set0::<api::Api> { clock: buffer::<Palette>("a"), palette: buffer("b") });
}
