//! Runs the example and checks its picture.

use std::io::Cursor;
use std::process::Command;

#[test]
#[ignore = "needs a Vulkan driver"]
fn draws_three_checked_tiles() {
    let folder = tempfile::tempdir().unwrap();
    let path = folder.path().join("tiles.png");
    let run = Command::new(env!("CARGO_BIN_EXE_vulkano-example"))
        .arg(&path)
        .env("VK_INSTANCE_LAYERS", "VK_LAYER_KHRONOS_validation")
        .env("VK_LAYER_DISABLES", "VK_VALIDATION_FEATURE_DISABLE_SHADER_VALIDATION_CACHE_EXT")
        .output()
        .unwrap();
    let said = String::from_utf8_lossy(&run.stdout) + String::from_utf8_lossy(&run.stderr);
    assert!(run.status.success() && !said.contains("Validation Error"), "{said}");

    let mut png = png::Decoder::new(Cursor::new(std::fs::read(path).unwrap())).read_info().unwrap();
    let mut pixels = vec![0; png.output_buffer_size().unwrap()];
    png.next_frame(&mut pixels).unwrap();
    // Three tiles of 64 pixels lie on the diagonal, and the constant gives each 4 by 4 squares.
    for (index, &pixel) in pixels.as_chunks::<4>().0.iter().enumerate() {
        let (x, y) = (index % 256, index / 256);
        let mut expected = [0, 0, 0, 255];
        if (32..224).contains(&x) && (32..224).contains(&y) && (x - 32) / 64 == (y - 32) / 64 {
            expected[(x - 32) / 64] = if (x / 16 + y / 16) % 2 == 0 { 255 } else { 102 };
        }
        assert_eq!(pixel, expected, "at {x}, {y}");
    }
    assert_eq!(pixels.len(), 256 * 256 * 4);
}
