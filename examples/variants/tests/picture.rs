//! The example runs without a validation message, and its picture is right.

use headless::Picture;

const PATH: &str = concat!(env!("CARGO_TARGET_TMPDIR"), "/variants.png");

#[test]
#[ignore = "needs a Vulkan driver and the validation layers"]
fn each_axis_changes_the_picture() {
    let render = |words| Picture::of_example(env!("CARGO_BIN_EXE_variants"), PATH, words);
    // At the horizon, on the shape, and where its shadow falls.
    let cases: [(&[&str], _); 3] = [
        (&[], [[172, 186, 208], [141, 122, 104], [123, 128, 144]]),
        (&["sphere", "glaze", "no-fog"], [[158, 154, 156], [66, 150, 158], [104, 104, 117]]),
        (&["cube", "toon", "no-shadows"], [[172, 186, 208], [232, 112, 161], [161, 161, 169]]),
    ];
    for (words, [horizon, shape, shadow]) in cases {
        let picture = render(words);
        picture.assert_pixel(20, 70, horizon);
        picture.assert_pixel(245, 170, shape);
        picture.assert_pixel(500, 270, shadow);
    }
}
