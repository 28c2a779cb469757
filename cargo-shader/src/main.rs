//! The `cargo shader` command.

fn main() -> std::process::ExitCode {
    cargo_shader::__main()
}
