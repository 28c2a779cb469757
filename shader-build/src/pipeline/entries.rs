//! The formats of cache entries. Keys hold a digest of this source, so no format is ever migrated.

use super::product::{Product, Shipped};
use crate::cache::{Cache, Key};
use crate::compiler::Compiled;
use crate::stored::{self, Reader, Stored, Writer, stored_structs};
use crate::{reflect, spirv};

pub(super) fn store(cache: &Cache, key: &Key, value: &impl Stored) {
    cache.put(key, stored::to_bytes(value));
}

pub(super) fn load<T: Stored>(cache: &Cache, key: &Key) -> Option<T> {
    stored::from_bytes(&cache.get(key)?)
}

stored_structs! { Product { fragment, modules, diagnostics } }

// These two copy a module in one piece, where a `Vec` would visit each of its items.

impl Stored for Shipped {
    fn write(&self, out: &mut Writer) {
        out.bytes(&self.id).bytes(&self.bytes);
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        Some(Self { id: fields.text()?, bytes: fields.bytes()?.to_vec() })
    }
}

impl Stored for Compiled {
    fn write(&self, out: &mut Writer) {
        out.bytes(bytemuck::cast_slice::<u32, u8>(&self.reflected));
        out.bytes(bytemuck::cast_slice::<u32, u8>(self.shipped.as_deref().unwrap_or_default()));
        self.automatic.write(out);
        self.warnings.write(out);
    }

    fn read(fields: &mut Reader) -> Option<Self> {
        let reflected = spirv::words_from_bytes(fields.bytes()?).ok()?;
        let shipped = match fields.bytes()? {
            [] => None,
            bytes => Some(spirv::words_from_bytes(bytes).ok()?),
        };
        let (automatic, warnings) = Stored::read(fields)?;
        // Reflecting again is about as quick as reading a stored model.
        let reflection = reflect::reflect(&reflected).ok()?;
        Some(Self { reflected, shipped, reflection, automatic, warnings })
    }
}

/// How many of the formats accept `entry`.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn decode_all(entry: &[u8]) -> usize {
    let accepted = [
        stored::from_bytes::<super::task::Traces>(entry).is_some(),
        stored::from_bytes::<Compiled>(entry).is_some(),
        stored::from_bytes::<Product>(entry).is_some(),
    ];
    accepted.into_iter().filter(|accepted| *accepted).count()
}

#[cfg(test)]
mod tests {
    #[test]
    fn huge_counts_and_random_fields_are_refused_cheaply() {
        assert_eq!(super::decode_all(&[0xFF; 64]), 0);
        let mut random = fastrand::Rng::with_seed(4);
        let entries = (0..20_000).map(|_| {
            (0..random.usize(..12)).flat_map(|_| [random.u8(..5), 0, 0, 0]).collect::<Vec<_>>()
        });
        let accepted = entries.filter(|entry| super::decode_all(entry) > 0).count();
        assert!(
            (1..20_000).contains(&accepted),
            "the entries should be near enough to valid to reach every field"
        );
    }
}
