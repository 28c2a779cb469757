//! Pipelines that rebuild themselves.

use std::cell::Cell;

use shader_reload::Reloadable;

use crate::program::{Program, alone, fragment, package, value_in};

#[test]
fn it_is_made_once_for_each_change_and_outlasts_errors() {
    alone(|| {
        let project = package("");
        project.write("shaders/a.frag", fragment("", 1));
        let mut program = Program::run(&project);
        let (shader, calls) = (program.shader("a.frag"), Cell::new(0));
        let mut handle =
            Reloadable::new(&program.reloader, [shader], &calls, move |calls, reloader| {
                calls.set(calls.get() + 1);
                Some(value_in(reloader.spirv(shader))).filter(|value| *value != 13).ok_or("unlucky")
            })
            .unwrap();
        let mut update = |program: &Program| {
            let old = handle.update(&program.reloader, &calls).map_err(|error| error.to_string());
            (old, *handle, calls.get())
        };
        program.assert_quiet();
        assert_eq!(update(&program), (Ok(None), 1, 1));

        // However many polls it has missed.
        program.save("a.frag", fragment("", 2), "reloaded a.frag");
        program.save("a.frag", fragment("", 3), "reloaded a.frag");
        program.assert_quiet();
        assert_eq!(update(&program), (Ok(Some(1)), 3, 2));
        assert_eq!(update(&program), (Ok(None), 3, 2));

        program.save("a.frag", fragment("", 13), "reloaded a.frag");
        assert_eq!(update(&program), (Err("unlucky".into()), 3, 3));
        program.assert_quiet();
        assert_eq!(update(&program), (Ok(None), 3, 3));
        program.save("a.frag", fragment("", 1), "reloaded a.frag");
        assert_eq!(update(&program), (Ok(Some(3)), 1, 4));
    });
}
