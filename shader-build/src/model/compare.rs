//! Says in words how a block differs between two modules.

use std::collections::{BTreeMap, HashSet, VecDeque};

use super::{Length, Member, Reflection, Struct, StructId, Type};

/// One edit moves every member after it, and the first few say enough.
const MAX_CHANGES: usize = 8;
/// Two graphs of structs can pair up in far more ways than either has members.
const MAX_MEMBERS: usize = 200_000;

/// What may differ between two blocks that still count as agreeing.
#[derive(Clone, Copy, PartialEq, Eq)]
pub enum Tolerance {
    /// Nothing but the names of the structs inside.
    None,
    /// The second may lack members.
    Removal,
    /// The second may lack members, and have others of the same type in their places.
    Renaming,
    /// Either may have members where the other has none.
    Disjoint,
}

/// A walk over two blocks, and over the structs that they hold or point to.
pub struct Comparison<'r> {
    old: &'r Reflection,
    new: &'r Reflection,
    pending: VecDeque<(StructId, StructId)>,
    seen: HashSet<(StructId, StructId)>,
    changes: Vec<String>,
}

impl<'r> Comparison<'r> {
    /// The first few changes from the block `a` of `old` to the block `b` of `new`.
    pub fn of_blocks(
        old: &'r Reflection,
        a: StructId,
        new: &'r Reflection,
        b: StructId,
        mut tolerance: Tolerance,
    ) -> Vec<String> {
        let (pending, seen) = ([(a, b)].into(), [(a, b)].into());
        let mut walk = Self { old, new, pending, seen, changes: Vec::new() };
        let mut members = 0;
        while let Some((a, b)) =
            walk.pending.pop_front().filter(|_| walk.changes.len() < MAX_CHANGES)
        {
            members += old[a].members.len() + new[b].members.len();
            if members > MAX_MEMBERS {
                walk.changes.push(format!("{} is too intricate to compare", old[a].name));
                break;
            }
            if tolerance == Tolerance::Disjoint {
                walk.by_place(&old[a], &new[b]);
                tolerance = Tolerance::None;
            } else {
                walk.by_name(&old[a], &new[b], tolerance);
            }
        }
        walk.changes.truncate(MAX_CHANGES);
        walk.changes
    }

    fn by_name(&mut self, old: &Struct, new: &Struct, tolerance: Tolerance) {
        if let (Some(from), Some(to)) = (old.pointer_stride, new.pointer_stride)
            && from != to
        {
            self.changes.push(format!("{} changed its size from {from} to {to}", old.name));
        }
        let mut unmatched: BTreeMap<&str, VecDeque<&Member>> = BTreeMap::new();
        for member in &old.members {
            unmatched.entry(&member.name).or_default().push_back(member);
        }
        let mut added = Vec::new();
        for b in &new.members {
            match unmatched.get_mut(b.name.as_str()).and_then(VecDeque::pop_front) {
                Some(a) => self.member(&old.name, a, b),
                None => added.push(b),
            }
        }
        let gone = BTreeMap::from_iter(unmatched.values().flatten().map(|a| (a.offset, *a)));
        for b in added {
            match gone.get(&b.offset).filter(|_| tolerance == Tolerance::Renaming) {
                Some(a) => self.member(&old.name, a, b),
                None => self
                    .changes
                    .push(format!("{}.{} was added at offset {}", old.name, b.name, b.offset)),
            }
        }
        if tolerance == Tolerance::None {
            let removed = unmatched.into_values().flatten();
            self.changes.extend(removed.map(|a| format!("{}.{} was removed", old.name, a.name)));
        }
    }

    fn by_place(&mut self, old: &Struct, new: &Struct) {
        let mut by_offset: Vec<&Member> = new.members.iter().filter(|it| it.extent > 0).collect();
        by_offset.sort_by_key(|member| member.offset);
        for a in &old.members {
            let before_end = by_offset.partition_point(|b| b.offset < a.offset + a.extent);
            for b in
                by_offset[..before_end].iter().rev().take_while(|b| b.offset + b.extent > a.offset)
            {
                if a.name == b.name {
                    self.member(&old.name, a, b);
                } else {
                    self.changes.push(format!(
                        "{0}.{1} at offset {2} overlaps {0}.{3} at offset {4}",
                        old.name, a.name, a.offset, b.name, b.offset
                    ));
                }
            }
        }
    }

    fn member(&mut self, owner: &str, a: &Member, b: &Member) {
        let name = &a.name;
        if a.offset != b.offset {
            self.changes
                .push(format!("{owner}.{name} moved from offset {} to {}", a.offset, b.offset));
        }
        let (mut x, mut y) = (&a.ty, &b.ty);
        let change = loop {
            (x, y) = match (x, y) {
                (Type::Pointer(x), Type::Pointer(y)) => (x, y),
                (
                    Type::Array { element: x, length: m, stride: s },
                    Type::Array { element: y, length: n, stride: t },
                ) if m.value() == n.value() => {
                    if s != t {
                        self.changes
                            .push(format!("{owner}.{name} changed its stride from {s} to {t}"));
                    }
                    // With other values for its constants, a new formula gives a new length.
                    if m != n && !matches!(n, Length::Fixed(_)) {
                        break "changed how its length is specialized".into();
                    }
                    (x, y)
                }
                (&Type::Struct(x), &Type::Struct(y)) => {
                    if self.seen.insert((x, y)) {
                        self.pending.push_back((x, y));
                    }
                    return;
                }
                _ if x == y => return,
                _ => {
                    let (from, to) = (self.old.describe(&a.ty), self.new.describe(&b.ty));
                    break match (x, y) {
                        (Type::Matrix(x), Type::Matrix(y)) if from == to => {
                            format!("changed its matrix stride from {} to {}", x.stride, y.stride)
                        }
                        _ => format!("changed from {from} to {to}"),
                    };
                }
            };
        };
        self.changes.push(format!("{owner}.{name} {change}"));
    }
}
