//! Reflects the payloads of task, mesh and ray-tracing shaders.

use std::collections::BTreeSet;

use super::{Reader, limits, names};
use crate::model::{Diagnostic, Length, Payload, PayloadKind, Scalar};
use crate::spirv::{Global, Op, StorageClass};

impl Reader<'_> {
    /// `used` has the ids that each entry point mentions. A payload that is too intricate to describe
    /// is left out, and so is not checked.
    pub(super) fn payloads(&self, used: &[BTreeSet<u32>]) -> Vec<Payload> {
        let payload = |&Global { id, class, ty }: &Global| {
            let (kind, is_incoming) = match class {
                StorageClass::TaskPayloadWorkgroupEXT => (PayloadKind::Task, false),
                StorageClass::RayPayloadKHR => (PayloadKind::Ray, false),
                StorageClass::IncomingRayPayloadKHR => (PayloadKind::Ray, true),
                StorageClass::CallableDataKHR => (PayloadKind::Callable, false),
                StorageClass::IncomingCallableDataKHR => (PayloadKind::Callable, true),
                StorageClass::HitAttributeKHR => (PayloadKind::HitAttribute, false),
                _ => return None,
            };
            let mut members = Vec::new();
            let size = self.spell(ty, &mut members, 0).ok()?;
            let name = names::variable(&self.module, id).unwrap_or_else(|| "payload".into());
            let used_by = (0..used.len()).filter(|&entry| used[entry].contains(&id)).collect();
            Some(Payload { name, kind, is_incoming, members, size, used_by })
        };
        self.module.globals.iter().filter_map(payload).collect()
    }

    /// Adds the members of the type `id` to `out`, and gives the size of its numbers.
    fn spell(&self, id: u32, out: &mut Vec<String>, depth: usize) -> Result<u64, Diagnostic> {
        self.budget.spend()?;
        limits::STRUCT_DEPTH.check(depth)?;
        let (ty, lengths) = self.peel(id)?;
        let (mut parts, mut size) = (Vec::new(), 0_u64);
        if ty.op == Op::TypeStruct {
            for &member in ty.operands_from(1) {
                size = size.saturating_add(self.spell(member, &mut parts, depth + 1)?);
            }
        } else {
            let (scalar, columns, rows) = match ty.op {
                Op::TypePointer => (Scalar::U64, 1, 1),
                Op::TypeBool => (Scalar::Bool, 1, 1),
                Op::TypeVector => (self.constant_scalar(ty.operand(1)?)?, 1, ty.operand(2)?),
                _ => self.matrix(ty)?,
            };
            parts.push(scalar.describe(columns, rows));
            size = u64::from(scalar.size()) * u64::from(columns) * u64::from(rows);
        }
        let lengths = Vec::from_iter(lengths.iter().filter_map(Length::value));
        match &parts[..] {
            _ if lengths.is_empty() => out.append(&mut parts),
            [only] => out.push(with_lengths(only.clone(), &lengths)),
            _ => out.push(with_lengths(format!("{{ {} }}", parts.join(", ")), &lengths)),
        }
        Ok(lengths.into_iter().fold(size, |size, length| size.saturating_mul(length.into())))
    }
}

fn with_lengths(element: String, lengths: &[u32]) -> String {
    lengths.iter().fold(element, |text, length| format!("{text}[{length}]"))
}
