//! Recognises one struct in several modules.

use std::fmt::Write;

use super::{Reflection, StructId, Type};

impl Reflection {
    /// A hash for each of [`Self::structs`], to compare with those of any module.
    ///
    /// Structs with equal hashes have the same name and the same members, by name, offset and
    /// type, and so has everything that they hold or point to. A length counts by its default.
    pub fn fingerprints(&self) -> Vec<u128> {
        let mut local: Vec<u128> = Vec::with_capacity(self.structs.len());
        // For each struct, those that its hash could not cover because a pointer is involved.
        let mut open: Vec<Vec<StructId>> = Vec::with_capacity(self.structs.len());
        for item in &self.structs {
            let mut text = format!("{:?}{:?}", item.name, item.pointer_stride);
            let mut edges = Vec::new();
            for member in &item.members {
                let _ = write!(text, ";{:?}@{}", member.name, member.offset);
                spell(&member.ty, &mut text);
                match (member.ty.innermost(), member.ty.leads_to()) {
                    (&Type::Struct(id), _) if open[id.0].is_empty() => {
                        let _ = write!(text, "={:x}", local[id.0]);
                    }
                    (_, Some(id)) => edges.push(id),
                    (_, None) => {}
                }
            }
            local.push(hash(text.as_bytes()));
            open.push(edges);
        }
        (0..local.len()).map(|root| close(root, &local, &open)).collect()
    }
}

/// Hashes the graph below `root`. Numbering structs as they are met makes that finite, and
/// independent of their order in the module.
fn close(root: usize, local: &[u128], open: &[Vec<StructId>]) -> u128 {
    if open[root].is_empty() {
        return local[root];
    }
    let mut numbers = vec![None; local.len()];
    numbers[root] = Some(0);
    let (mut met, mut next, mut bytes) = (vec![root], 0, Vec::new());
    while let Some(&current) = met.get(next) {
        bytes.extend_from_slice(&local[current].to_le_bytes());
        for edge in &open[current] {
            let number = numbers[edge.0].get_or_insert_with(|| {
                met.push(edge.0);
                met.len() as u32 - 1
            });
            bytes.extend_from_slice(&number.to_le_bytes());
        }
        next += 1;
    }
    hash(&bytes)
}

/// Appends everything about `ty` but the identity of the struct that it leads to.
fn spell(ty: &Type, text: &mut String) {
    match ty {
        Type::Array { element, length, stride } => {
            let _ = write!(text, "[{:?}x{stride}]", length.value());
            spell(element, text);
        }
        Type::Pointer(target) => {
            text.push('*');
            spell(target, text);
        }
        Type::Struct(_) => text.push('{'),
        Type::Scalar(_) | Type::Vector(..) | Type::Matrix(_) => {
            let _ = write!(text, "{ty:?}");
        }
    }
}

fn hash(bytes: &[u8]) -> u128 {
    let hash = blake3::hash(bytes);
    u128::from_le_bytes(std::array::from_fn(|index| hash.as_bytes()[index]))
}
