//! Buffer references.

use core::cmp::Ordering;
use core::fmt;
use core::hash::{Hash, Hasher};
use core::marker::PhantomData;

use bytemuck::{Pod, Zeroable};

/// The address on the device of a `T`: a `buffer_reference` in GLSL, a pointer in Slang.
///
/// It takes 8 bytes but is aligned to 4, so that it fits wherever a shader puts it.
#[repr(C, packed(4))]
pub struct DeviceAddress<T> {
    address: u64,
    target: PhantomData<fn() -> T>,
}

// SAFETY: it is one `u64`.
unsafe impl<T> Zeroable for DeviceAddress<T> {}
// SAFETY: it is one `u64`.
unsafe impl<T: 'static> Pod for DeviceAddress<T> {}

impl<T> DeviceAddress<T> {
    /// The address 0, which is also the default.
    pub const NULL: Self = Self::new(0);

    /// Says that a `T` lies at `address`, as `vkGetBufferDeviceAddress` gives it.
    pub const fn new(address: u64) -> Self {
        Self { address, target: PhantomData }
    }

    /// The address as a number.
    pub const fn get(self) -> u64 {
        self.address
    }

    /// Whether it is [`Self::NULL`].
    pub const fn is_null(self) -> bool {
        self.get() == 0
    }

    /// The same address, as that of a `U`.
    pub const fn cast<U>(self) -> DeviceAddress<U> {
        DeviceAddress::new(self.get())
    }

    /// The address `bytes` further on.
    #[must_use]
    pub const fn byte_add(self, bytes: u64) -> Self {
        Self::new(self.get() + bytes)
    }
}

impl<T> Clone for DeviceAddress<T> {
    fn clone(&self) -> Self {
        *self
    }
}

impl<T> Copy for DeviceAddress<T> {}

impl<T> Default for DeviceAddress<T> {
    fn default() -> Self {
        Self::NULL
    }
}

impl<T> PartialEq for DeviceAddress<T> {
    fn eq(&self, other: &Self) -> bool {
        self.get() == other.get()
    }
}

impl<T> Eq for DeviceAddress<T> {}

impl<T> PartialOrd for DeviceAddress<T> {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        Some(self.cmp(other))
    }
}

impl<T> Ord for DeviceAddress<T> {
    fn cmp(&self, other: &Self) -> Ordering {
        self.get().cmp(&other.get())
    }
}

impl<T> Hash for DeviceAddress<T> {
    fn hash<H: Hasher>(&self, state: &mut H) {
        self.get().hash(state);
    }
}

impl<T> fmt::Debug for DeviceAddress<T> {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        write!(f, "DeviceAddress({:#x})", self.get())
    }
}

impl<T> From<DeviceAddress<T>> for u64 {
    fn from(address: DeviceAddress<T>) -> Self {
        address.get()
    }
}
