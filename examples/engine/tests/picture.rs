//! The example runs without a validation message, and its picture is right.

use std::process::Command;

use headless::Picture;

const PROGRAM: &str = env!("CARGO_BIN_EXE_engine");
const FOLDER: &str = env!("CARGO_TARGET_TMPDIR");

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays, and the validation layers"]
fn each_box_has_its_texture_light_and_shadow() {
    let picture = Picture::of_example(PROGRAM, format!("{FOLDER}/engine.png"), &[]);
    for (x, y, expected) in [
        // The floor's checks, in the sun and then in a shadow.
        (485, 275, [188, 187, 186]),
        (422, 274, [135, 134, 134]),
        (316, 359, [83, 93, 110]),
        (365, 366, [60, 67, 79]),
        // Stripes on a red box, and a dot on a blue one.
        (564, 342, [229, 86, 77]),
        (542, 339, [165, 62, 56]),
        (262, 235, [63, 152, 227]),
        (242, 236, [46, 109, 163]),
        // A side away from the sun.
        (239, 304, [28, 76, 134]),
        // A lattice, and a spot of sun in the shadow of one.
        (18, 145, [241, 187, 63]),
        (744, 301, [188, 187, 186]),
    ] {
        picture.assert_pixel(x, y, expected);
    }
}

#[test]
#[ignore = "needs a Vulkan driver with bindless arrays"]
fn each_view_culls_for_itself() {
    let output = Command::new(PROGRAM).arg(format!("{FOLDER}/culled.png")).output().unwrap();
    let expected = "of 226 objects the camera sees 21, and the sun 88";
    assert_eq!(String::from_utf8_lossy(&output.stdout).trim(), expected);
}
