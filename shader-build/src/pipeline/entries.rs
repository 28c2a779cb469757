//! The formats of cache entries. Keys hold a digest of this source, so no format is ever migrated.

use serde::Serialize;
use serde::de::DeserializeOwned;
use shader_worker::wire::{Reader, Writer};

use super::product::{Product, Shipped};
use crate::cache::{Cache, Key};
use crate::codegen::{Fragment, Piece, PieceKind};
use crate::compiler::Compiled;
use crate::source::Request;
use crate::{reflect, spirv};

pub(super) fn store_traces(cache: &Cache, key: &Key, traces: &[Vec<Request>]) {
    let mut out = Writer::default();
    out.number(traces.len() as u32);
    for trace in traces {
        out.number(trace.len() as u32);
        for request in trace {
            out.number(request.includer as u32).bytes(&request.target).flag(request.angled);
        }
    }
    cache.put(key, out.0);
}

pub(super) fn traces(cache: &Cache, key: &Key) -> Option<Vec<Vec<Request>>> {
    decode_traces(&cache.get(key)?)
}

fn decode_traces(entry: &[u8]) -> Option<Vec<Vec<Request>>> {
    let request = |fields: &mut Reader| {
        Some(Request {
            includer: fields.number()? as usize,
            target: fields.text()?,
            angled: fields.flag()?,
        })
    };
    Reader(entry).list(|fields| fields.list(request))
}

pub(super) fn store_compiled(cache: &Cache, key: &Key, compiled: &Compiled) {
    let mut out = Writer::default();
    out.bytes(bytemuck::cast_slice::<u32, u8>(&compiled.reflected));
    out.bytes(bytemuck::cast_slice::<u32, u8>(compiled.shipped.as_deref().unwrap_or_default()));
    out.bytes(to_json(&compiled.automatic)).bytes(to_json(&compiled.warnings));
    cache.put(key, out.0);
}

pub(super) fn compiled(cache: &Cache, key: &Key) -> Option<Compiled> {
    decode_compiled(&cache.get(key)?)
}

fn decode_compiled(entry: &[u8]) -> Option<Compiled> {
    let mut fields = Reader(entry);
    let reflected = spirv::words_from_bytes(fields.bytes()?).ok()?;
    let shipped = match fields.bytes()? {
        [] => None,
        bytes => Some(spirv::words_from_bytes(bytes).ok()?),
    };
    let (automatic, warnings) = (from_json(fields.bytes()?)?, from_json(fields.bytes()?)?);
    // Reflecting again is no slower than reading a stored model.
    Some(Compiled {
        reflection: reflect::reflect(&reflected).ok()?,
        reflected,
        shipped,
        automatic,
        warnings,
    })
}

pub(super) fn store_product(cache: &Cache, key: &Key, product: &Product) {
    let mut out = Writer::default();
    out.number(product.fragment.pieces.len() as u32);
    for piece in &product.fragment.pieces {
        out.number(piece.kind as u32).bytes(&piece.key).bytes(&piece.text);
    }
    out.number(product.modules.len() as u32);
    for module in &product.modules {
        out.bytes(&module.id).bytes(&module.bytes);
    }
    out.bytes(to_json(&product.diagnostics));
    cache.put(key, out.0);
}

pub(super) fn product(cache: &Cache, key: &Key) -> Option<Product> {
    decode_product(&cache.get(key)?)
}

fn decode_product(entry: &[u8]) -> Option<Product> {
    let mut fields = Reader(entry);
    let pieces = fields.list(|fields| {
        Some(Piece {
            kind: PieceKind::from_u8(fields.number()?.try_into().ok()?)?,
            key: fields.text()?,
            text: fields.text()?,
        })
    })?;
    let modules = fields
        .list(|fields| Some(Shipped { id: fields.text()?, bytes: fields.bytes()?.to_vec() }))?;
    Some(Product {
        fragment: Fragment { pieces },
        modules,
        diagnostics: from_json(fields.bytes()?)?,
    })
}

/// Nothing for the default value, which spares the warm path serde.
fn to_json<T: Serialize + Default + PartialEq>(value: &T) -> Vec<u8> {
    if *value == T::default() {
        Vec::new()
    } else {
        serde_json::to_vec(value).unwrap_or_else(|_| b"?".into())
    }
}

fn from_json<T: DeserializeOwned + Default>(bytes: &[u8]) -> Option<T> {
    if bytes.is_empty() { Some(T::default()) } else { serde_json::from_slice(bytes).ok() }
}

/// How many of the formats accept `entry`.
#[cfg(any(test, feature = "fuzzing"))]
pub(crate) fn decode_all(entry: &[u8]) -> usize {
    let accepted = [
        decode_traces(entry).is_some(),
        decode_compiled(entry).is_some(),
        decode_product(entry).is_some(),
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
