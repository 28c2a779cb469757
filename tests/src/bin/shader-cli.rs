//! `cargo shader`, built here because a test can only name the binaries of its own package.

fn main() -> std::process::ExitCode {
    cargo_shader::__main()
}
