//! Real Neovim, with the manual's configuration.

use std::{env, fs};

use shader_tests::{Run, checkout, folder_from};

use crate::package;

const TYPING: &str = r#"
local function wait_for(what, is_so)
  if not vim.wait(90000, is_so, 20) then print("never: " .. what); vim.cmd("cquit") end
end
vim.cmd("edit my\\ shaders/a.frag")
wait_for("attached", function() return #vim.lsp.get_clients({ bufnr = 0 }) > 0 end)
vim.cmd("normal! Govoid f() { /* é😀 */ colr = vec4(0); }")
wait_for("an error", function() return #vim.diagnostic.get(0) > 0 end)
local found = vim.diagnostic.get(0)[1]
print("marked " .. vim.api.nvim_buf_get_text(0, found.lnum, found.col, found.end_lnum, found.end_col, {})[1] .. "!")
vim.cmd("normal! dd")
wait_for("no error", function() return #vim.diagnostic.get(0) == 0 end)
print("cleared")
vim.cmd("quitall!")
"#;

#[test]
#[ignore = "needs Neovim, which SHADER_NVIM names"]
fn a_typed_error_appears_and_clears() {
    let project = package();
    let manual = fs::read_to_string(checkout().join("docs/editors.md")).unwrap();
    let configuration = manual.split_once("```lua\n").unwrap().1.split_once("```").unwrap().0;
    project.write("init.lua", configuration).write("typing.lua", TYPING).write("bin/.keep", "");
    let command = project.shader_command().get_program().to_owned();
    std::os::unix::fs::symlink(command, project.path("bin/cargo-shader")).unwrap();
    // Cargo looks in its own folder first, unless the path says where that comes.
    let cargo_home =
        env::var_os("CARGO_HOME").map_or(env::home_dir().unwrap().join(".cargo"), Into::into);
    let path = env::var_os("PATH").unwrap();
    let folders = [project.path("bin")]
        .into_iter()
        .chain(env::split_paths(&path))
        .chain([cargo_home.join("bin")]);

    let mut neovim = project.command(folder_from("SHADER_NVIM"));
    neovim
        .env("PATH", env::join_paths(folders).unwrap())
        .env("XDG_STATE_HOME", project.path("state"));
    neovim.args([
        "--headless",
        "-n",
        "-i",
        "NONE",
        "-u",
        "init.lua",
        "-c",
        "luafile typing.lua",
        "-c",
        "cquit",
    ]);
    Run::of(&mut neovim).success().says("marked colr!").says("cleared");
}
