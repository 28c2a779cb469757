//! Numbers as shaders see them, and the formats in which memory holds them.

use core::fmt;

/// The type of a number, or of each component of a vector.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub enum Scalar {
    /// `bool`, which takes four bytes.
    Bool,
    /// `int8_t`.
    I8,
    /// `uint8_t`.
    U8,
    /// `int16_t`.
    I16,
    /// `uint16_t`.
    U16,
    /// `int`.
    I32,
    /// `uint`.
    U32,
    /// `int64_t`.
    I64,
    /// `uint64_t`.
    U64,
    /// `float16_t`.
    F16,
    /// `float`.
    F32,
    /// `double`.
    F64,
    /// `bfloat16_t`.
    BF16,
    /// `floate4m3_t`.
    F8E4M3,
    /// `floate5m2_t`.
    F8E5M2,
}

impl Scalar {
    /// Its size in bytes.
    pub const fn size(self) -> u32 {
        match self {
            Self::I8 | Self::U8 | Self::F8E4M3 | Self::F8E5M2 => 1,
            Self::I16 | Self::U16 | Self::F16 | Self::BF16 => 2,
            Self::Bool | Self::I32 | Self::U32 | Self::F32 => 4,
            Self::I64 | Self::U64 | Self::F64 => 8,
        }
    }

    /// The type that stands for its class: a format serves every input of its own class.
    pub(crate) const fn class(self) -> Self {
        match self {
            Self::I8 | Self::I16 => Self::I32,
            Self::Bool | Self::U8 | Self::U16 => Self::U32,
            Self::F16 => Self::F32,
            other => other,
        }
    }
}

/// A `VkFormat`. Those of vertex attributes and storage images have names here.
#[derive(Clone, Copy, Default, PartialEq, Eq, PartialOrd, Ord, Hash)]
#[repr(transparent)]
pub struct Format(i32);

macro_rules! formats {
    ($($name:ident = $raw:literal,)*) => {
        impl Format {
            $(
                #[doc = concat!("`VK_FORMAT_", stringify!($name), "`.")]
                pub const $name: Self = Self($raw);
            )*

            /// Its name without `VK_FORMAT_`, if it has one here.
            pub const fn name(self) -> Option<&'static str> {
                match self.0 {
                    $($raw => Some(stringify!($name)),)*
                    _ => None,
                }
            }
        }
    };
}

formats! {
    UNDEFINED = 0, R8_UNORM = 9, R8_SNORM = 10, R8_USCALED = 11, R8_SSCALED = 12, R8_UINT = 13,
    R8_SINT = 14, R8_SRGB = 15, R8G8_UNORM = 16, R8G8_SNORM = 17, R8G8_USCALED = 18,
    R8G8_SSCALED = 19, R8G8_UINT = 20, R8G8_SINT = 21, R8G8_SRGB = 22, R8G8B8_UNORM = 23,
    R8G8B8_SNORM = 24, R8G8B8_USCALED = 25, R8G8B8_SSCALED = 26, R8G8B8_UINT = 27, R8G8B8_SINT = 28,
    R8G8B8_SRGB = 29, B8G8R8_UNORM = 30, B8G8R8_SNORM = 31, B8G8R8_USCALED = 32,
    B8G8R8_SSCALED = 33, B8G8R8_UINT = 34, B8G8R8_SINT = 35, B8G8R8_SRGB = 36, R8G8B8A8_UNORM = 37,
    R8G8B8A8_SNORM = 38, R8G8B8A8_USCALED = 39, R8G8B8A8_SSCALED = 40, R8G8B8A8_UINT = 41,
    R8G8B8A8_SINT = 42, R8G8B8A8_SRGB = 43, B8G8R8A8_UNORM = 44, B8G8R8A8_SNORM = 45,
    B8G8R8A8_USCALED = 46, B8G8R8A8_SSCALED = 47, B8G8R8A8_UINT = 48, B8G8R8A8_SINT = 49,
    B8G8R8A8_SRGB = 50, A8B8G8R8_UNORM_PACK32 = 51, A8B8G8R8_SNORM_PACK32 = 52,
    A8B8G8R8_USCALED_PACK32 = 53, A8B8G8R8_SSCALED_PACK32 = 54, A8B8G8R8_UINT_PACK32 = 55,
    A8B8G8R8_SINT_PACK32 = 56, A8B8G8R8_SRGB_PACK32 = 57, A2R10G10B10_UNORM_PACK32 = 58,
    A2R10G10B10_SNORM_PACK32 = 59, A2R10G10B10_USCALED_PACK32 = 60, A2R10G10B10_SSCALED_PACK32 = 61,
    A2R10G10B10_UINT_PACK32 = 62, A2R10G10B10_SINT_PACK32 = 63, A2B10G10R10_UNORM_PACK32 = 64,
    A2B10G10R10_SNORM_PACK32 = 65, A2B10G10R10_USCALED_PACK32 = 66, A2B10G10R10_SSCALED_PACK32 = 67,
    A2B10G10R10_UINT_PACK32 = 68, A2B10G10R10_SINT_PACK32 = 69, R16_UNORM = 70, R16_SNORM = 71,
    R16_USCALED = 72, R16_SSCALED = 73, R16_UINT = 74, R16_SINT = 75, R16_SFLOAT = 76,
    R16G16_UNORM = 77, R16G16_SNORM = 78, R16G16_USCALED = 79, R16G16_SSCALED = 80,
    R16G16_UINT = 81, R16G16_SINT = 82, R16G16_SFLOAT = 83, R16G16B16_UNORM = 84,
    R16G16B16_SNORM = 85, R16G16B16_USCALED = 86, R16G16B16_SSCALED = 87, R16G16B16_UINT = 88,
    R16G16B16_SINT = 89, R16G16B16_SFLOAT = 90, R16G16B16A16_UNORM = 91, R16G16B16A16_SNORM = 92,
    R16G16B16A16_USCALED = 93, R16G16B16A16_SSCALED = 94, R16G16B16A16_UINT = 95,
    R16G16B16A16_SINT = 96, R16G16B16A16_SFLOAT = 97, R32_UINT = 98, R32_SINT = 99,
    R32_SFLOAT = 100, R32G32_UINT = 101, R32G32_SINT = 102, R32G32_SFLOAT = 103,
    R32G32B32_UINT = 104, R32G32B32_SINT = 105, R32G32B32_SFLOAT = 106, R32G32B32A32_UINT = 107,
    R32G32B32A32_SINT = 108, R32G32B32A32_SFLOAT = 109, R64_UINT = 110, R64_SINT = 111,
    R64_SFLOAT = 112, R64G64_UINT = 113, R64G64_SINT = 114, R64G64_SFLOAT = 115,
    R64G64B64_UINT = 116, R64G64B64_SINT = 117, R64G64B64_SFLOAT = 118, R64G64B64A64_UINT = 119,
    R64G64B64A64_SINT = 120, R64G64B64A64_SFLOAT = 121, B10G11R11_UFLOAT_PACK32 = 122,
    E5B9G9R9_UFLOAT_PACK32 = 123,
}

impl Format {
    /// The format with Vulkan's number `raw`.
    pub const fn from_raw(raw: i32) -> Self {
        Self(raw)
    }

    /// Vulkan's number.
    pub const fn as_raw(self) -> i32 {
        self.0
    }

    /// The format that holds one to four `scalar`s unchanged, or else [`Self::UNDEFINED`].
    pub const fn of(scalar: Scalar, components: u32) -> Self {
        // Vulkan numbers formats in runs of one shape, so wider ones lie at a fixed step.
        let (first, step) = match scalar {
            _ if components < 1 || components > 4 => return Self::UNDEFINED,
            Scalar::U8 if components == 4 => return Self::R8G8B8A8_UINT,
            Scalar::I8 if components == 4 => return Self::R8G8B8A8_SINT,
            Scalar::U8 => (Self::R8_UINT, 7),
            Scalar::I8 => (Self::R8_SINT, 7),
            Scalar::U16 => (Self::R16_UINT, 7),
            Scalar::I16 => (Self::R16_SINT, 7),
            Scalar::F16 => (Self::R16_SFLOAT, 7),
            Scalar::U32 | Scalar::Bool => (Self::R32_UINT, 3),
            Scalar::I32 => (Self::R32_SINT, 3),
            Scalar::F32 => (Self::R32_SFLOAT, 3),
            Scalar::U64 => (Self::R64_UINT, 3),
            Scalar::I64 => (Self::R64_SINT, 3),
            Scalar::F64 => (Self::R64_SFLOAT, 3),
            Scalar::BF16 | Scalar::F8E4M3 | Scalar::F8E5M2 => return Self::UNDEFINED,
        };
        Self(first.0 + step * (components as i32 - 1))
    }

    /// The bytes that one value takes, if the format has a name here.
    pub const fn size(self) -> Option<u32> {
        match self.shape() {
            Some(shape) => Some(shape.size),
            None => None,
        }
    }

    pub(crate) const fn shape(self) -> Option<Shape> {
        use Scalar::{F32, F64, I32, I64, U32, U64};
        const NARROW: [Scalar; 7] = [F32, F32, F32, F32, U32, I32, F32];

        let raw = self.0 as usize;
        let (components, size, class) = match raw {
            9..=57 => {
                let components = [1, 2, 3, 3, 4, 4, 4][(raw - 9) / 7];
                (components, components, NARROW[(raw - 9) % 7])
            }
            58..=69 => (4, 4, NARROW[(raw - 58) % 6]),
            70..=97 => ((raw - 63) / 7, (raw - 63) / 7 * 2, NARROW[raw % 7]),
            98..=109 => ((raw - 95) / 3, (raw - 95) / 3 * 4, [U32, I32, F32][(raw - 98) % 3]),
            110..=121 => ((raw - 107) / 3, (raw - 107) / 3 * 8, [U64, I64, F64][(raw - 110) % 3]),
            122 | 123 => (3, 4, F32),
            _ => return None,
        };
        Some(Shape { components: components as u32, size: size as u32, class })
    }
}

/// What a format holds.
#[derive(Clone, Copy)]
pub(crate) struct Shape {
    pub components: u32,
    pub size: u32,
    /// The [`Scalar::class`] that a shader reads it as.
    pub class: Scalar,
}

impl fmt::Debug for Format {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        match self.name() {
            Some(name) => f.write_str(name),
            None => write!(f, "Format({})", self.0),
        }
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn each_shape_is_what_the_name_says() {
        for format in (9..=123).map(Format) {
            let (name, shape) = (format.name().unwrap(), format.shape().unwrap());
            let channels = name.split('_').next().unwrap();
            let widths = channels.split(char::is_alphabetic).flat_map(str::parse::<u32>);
            assert_eq!(shape.size * 8, widths.sum(), "{name}");
            let components = channels.matches(['R', 'G', 'B', 'A']).count();
            assert_eq!(shape.components as usize, components, "{name}");
            let classes =
                [("_UINT", Scalar::U32, Scalar::U64), ("_SINT", Scalar::I32, Scalar::I64)];
            let (_, narrow, wide) = (classes.into_iter().find(|class| name.contains(class.0)))
                .unwrap_or(("", Scalar::F32, Scalar::F64));
            assert_eq!(shape.class, if name.contains("64") { wide } else { narrow }, "{name}");
        }
    }

    #[test]
    fn plain_formats_hold_their_scalars() {
        use Scalar::*;
        for scalar in [I8, U8, I16, U16, I32, U32, I64, U64, F16, F32, F64] {
            for components in 1..=4 {
                let format = Format::of(scalar, components);
                let shape = format.shape().unwrap();
                assert_eq!((shape.size, shape.class), (components * scalar.size(), scalar.class()));
                assert!(format.name().unwrap().starts_with('R'));
            }
        }
        assert_eq!(Format::of(F32, 5), Format::UNDEFINED);
    }
}
