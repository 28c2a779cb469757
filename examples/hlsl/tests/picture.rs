//! The example runs without a validation message, and its picture is right.

use headless::Picture;

const PATH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/hlsl.png");

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_julia_set_has_its_shape_and_palette() {
    let picture = Picture::of_example(env!("CARGO_BIN_EXE_hlsl"), PATH, &[]);
    // The set is the same after half a turn.
    for (x, y, color) in
        [(5, 5, [14, 16, 30]), (310, 300, [27, 84, 156]), (358, 190, [189, 43, 69])]
    {
        picture.assert_pixel(x, y, color);
        picture.assert_pixel(799 - x, 499 - y, color);
    }
}
