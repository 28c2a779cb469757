//! The example runs without a validation message, and its picture is right.

use headless::Picture;

const PATH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/particles.png");

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn the_galaxy_has_a_core_and_two_arms() {
    let picture = Picture::of_example(env!("CARGO_BIN_EXE_particles"), PATH, &[]);
    // A star may fall on either side of a pixel's edge, so average squares down the middle.
    let middle = Picture::from_fn([1, 480], |_, top| {
        let square = || (0..400).map(|at| picture.pixel(390 + at % 20, top + at / 20));
        [0, 1, 2, 3].map(|it| (square().map(|pixel| u32::from(pixel[it])).sum::<u32>() / 400) as u8)
    });
    middle.assert_pixel(0, 130, [62, 81, 114]); // One arm.
    middle.assert_pixel(0, 160, [21, 24, 36]); // The gap inside it.
    middle.assert_pixel(0, 240, [233, 202, 165]); // The core.
    middle.assert_pixel(0, 350, [62, 81, 113]); // The other arm.
}
