//! The example runs without a validation message, and its picture is right.

use headless::Picture;

const PATH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/mesh.png");

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn each_ring_has_its_place_tint_texture_and_light() {
    let picture = Picture::of_example(env!("CARGO_BIN_EXE_mesh"), PATH, &[]);
    picture.assert_pixel(160, 235, [20, 23, 31]); // The background, through the first ring.
    picture.assert_pixel(100, 290, [122, 40, 43]); // That ring, away from the sun.
    picture.assert_pixel(340, 262, [225, 148, 43]);
    picture.assert_pixel(560, 222, [44, 133, 223]);
    picture.assert_pixel(640, 100, [143, 87, 224]);
    picture.assert_pixel(440, 118, [214, 212, 207]); // A stripe.
}
