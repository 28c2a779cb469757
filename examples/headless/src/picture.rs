//! Pixels on the host, and PNG files.

use std::io::Cursor;
use std::path::Path;
use std::process::Command;

use crate::{Result, VALIDATE};

/// RGBA pixels, row by row from the top.
#[derive(Clone, PartialEq, Eq)]
pub struct Picture {
    size: [u32; 2],
    pixels: Vec<[u8; 4]>,
}

impl Picture {
    pub(crate) fn new(size: [u32; 2], pixels: Vec<[u8; 4]>) -> Self {
        Self { size, pixels }
    }

    /// The picture whose pixel at each column and row is what `paint` gives.
    pub fn from_fn(size: [u32; 2], paint: impl Fn(u32, u32) -> [u8; 4]) -> Self {
        Self::new(
            size,
            (0..size[0] * size[1]).map(|at| paint(at % size[0], at / size[0])).collect(),
        )
    }

    /// Runs an example with the validation layers on, and gives the picture that it saved at `path`.
    ///
    /// # Panics
    /// If it fails, as it does after any validation message.
    pub fn of_example(program: &str, path: impl AsRef<Path>, args: &[&str]) -> Self {
        let path = path.as_ref();
        let output =
            Command::new(program).arg(path).args(args).env(VALIDATE, "1").output().unwrap();
        assert!(output.status.success(), "{}", String::from_utf8_lossy(&output.stderr));
        let file = Cursor::new(std::fs::read(path).unwrap());
        std::fs::remove_file(path).unwrap();
        let mut reader = png::Decoder::new(file).read_info().unwrap();
        let mut picture = Self::from_fn(reader.info().size().into(), |_, _| [0; 4]);
        reader.next_frame(picture.pixels.as_flattened_mut()).unwrap();
        picture
    }

    /// Its width and height.
    pub fn size(&self) -> [u32; 2] {
        self.size
    }

    /// All its pixels.
    pub fn pixels(&self) -> &[[u8; 4]] {
        &self.pixels
    }

    /// The pixel in column `x` and row `y`.
    pub fn pixel(&self, x: u32, y: u32) -> [u8; 4] {
        self.pixels[(y * self.size[0] + x) as usize]
    }

    /// Asserts that a pixel has the colour `expected`, as nearly as drivers agree.
    #[track_caller]
    pub fn assert_pixel(&self, x: u32, y: u32, expected: [u8; 3]) {
        let found = self.pixel(x, y);
        let is_near = found.iter().zip(expected).all(|(found, it)| found.abs_diff(it) <= 6);
        assert!(is_near, "the pixel at {x}, {y} is {found:?}, not {expected:?}");
    }

    /// Writes it as a PNG file.
    pub fn save(&self, path: impl AsRef<Path>) -> Result {
        let (path, mut file) = (path.as_ref(), Vec::new());
        let mut encoder = png::Encoder::new(&mut file, self.size[0], self.size[1]);
        encoder.set_color(png::ColorType::Rgba);
        encoder.set_compression(png::Compression::Fast);
        let mut writer = encoder.write_header()?;
        writer.write_image_data(self.pixels.as_flattened())?;
        writer.finish()?;
        Ok(std::fs::write(path, file)
            .map_err(|it| format!("cannot write {}: {it}", path.display()))?)
    }
}
