//! Pipeline stages, one at a time and as a mask.

use core::{fmt, ops};

macro_rules! stages {
    ($($stage:ident $mask:ident = $bit:literal,)*) => {
        /// A programmable stage of a pipeline.
        #[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
        #[non_exhaustive]
        pub enum Stage {
            $(#[doc = concat!("The stage of [`Stages::", stringify!($mask), "`].")] $stage = $bit,)*
        }

        impl Stages {
            $(
                #[doc = concat!("Only [`Stage::", stringify!($stage), "`].")]
                pub const $mask: Self = Self($bit);
            )*

            /// Its stages, in the order of their bits.
            pub fn iter(self) -> impl Iterator<Item = Stage> {
                [$(Stage::$stage),*].into_iter().filter(move |stage| self.contains(stage.mask()))
            }
        }
    };
}

stages! {
    Vertex VERTEX = 0x1,
    TessellationControl TESSELLATION_CONTROL = 0x2,
    TessellationEvaluation TESSELLATION_EVALUATION = 0x4,
    Geometry GEOMETRY = 0x8,
    Fragment FRAGMENT = 0x10,
    Compute COMPUTE = 0x20,
    Task TASK = 0x40,
    Mesh MESH = 0x80,
    RayGeneration RAY_GENERATION = 0x100,
    AnyHit ANY_HIT = 0x200,
    ClosestHit CLOSEST_HIT = 0x400,
    Miss MISS = 0x800,
    Intersection INTERSECTION = 0x1000,
    Callable CALLABLE = 0x2000,
}

impl Stage {
    /// The mask of this stage alone.
    pub const fn mask(self) -> Stages {
        Stages(self as u32)
    }
}

/// A set of stages, with the bits of `VkShaderStageFlags`.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash)]
#[repr(transparent)]
pub struct Stages(u32);

impl Stages {
    /// No stage.
    pub const NONE: Self = Self(0);

    /// Every stage that a device has, as in `VK_SHADER_STAGE_ALL`.
    pub const ALL: Self = Self(0x7FFF_FFFF);

    /// The mask with Vulkan's bits `raw`.
    pub const fn from_raw(raw: u32) -> Self {
        Self(raw)
    }

    /// Vulkan's bits.
    pub const fn as_raw(self) -> u32 {
        self.0
    }

    /// The stages of either mask: `|`, for constants.
    #[must_use]
    pub const fn union(self, other: Self) -> Self {
        Self(self.0 | other.0)
    }

    /// Whether it has every stage of `other`.
    pub const fn contains(self, other: Self) -> bool {
        self.0 & other.0 == other.0
    }

    /// Whether it has any stage of `other`.
    pub const fn intersects(self, other: Self) -> bool {
        self.0 & other.0 != 0
    }

    /// Whether it has no stage.
    pub const fn is_empty(self) -> bool {
        self.0 == 0
    }
}

impl From<Stage> for Stages {
    fn from(stage: Stage) -> Self {
        stage.mask()
    }
}

impl ops::BitOr for Stages {
    type Output = Self;

    fn bitor(self, other: Self) -> Self {
        self.union(other)
    }
}

impl ops::BitOrAssign for Stages {
    fn bitor_assign(&mut self, other: Self) {
        *self = self.union(other);
    }
}

impl fmt::Debug for Stages {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        if *self == Self::ALL {
            return f.write_str("ALL");
        }
        let known = self.iter().fold(0, |bits, stage| bits | stage as u32);
        let mut set = f.debug_set();
        set.entries(self.iter());
        if known != self.0 {
            set.entry(&format_args!("{:#x}", self.0 & !known));
        }
        set.finish()
    }
}
