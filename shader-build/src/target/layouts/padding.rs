//! Declares structs in which every gap that a language would close is a member.

use crate::spirv::editor::{Editor, OwnedInstruction};
use crate::spirv::{self, Decoration, Op};

/// Uniform memory is read in registers of this many bytes.
pub const REGISTER: u32 = 16;

/// Whose rules the types must meet, beyond those of WGSL, MSL, std140 and std430.
#[cfg_attr(
    not(all(feature = "wgpu", feature = "emit")),
    allow(dead_code, reason = "each uses some")
)]
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum Packing {
    /// Nobody's. Push constants keep their gaps.
    Natural,
    /// OpenGL and the web have uniform blocks for push constants, and WebGL2 takes only those of
    /// whole registers.
    WholeRegisters,
    /// HLSL packs a struct in a `cbuffer` more tightly, and has `packoffset` only outside structs.
    Cbuffer,
    /// SPIRV-Cross's MSL has one kind of array in memory and another in values.
    Metal,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub enum AddressSpace {
    Storage,
    Uniform,
    /// As `Uniform`, which it becomes on the web, and without arrays or structs, which immediates lack.
    Push,
}

#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub struct Rules {
    pub space: AddressSpace,
    pub packing: Packing,
}

/// A type as it lies in memory. Its size and alignment are WGSL's.
#[derive(Clone, Copy)]
pub struct Stored {
    pub ty: u32,
    pub size: u32,
    pub align: u32,
    /// If it is a matrix or an array of them.
    pub matrix_stride: Option<u32>,
}

pub struct PlacedMember {
    pub offset: u32,
    pub stored: Stored,
    pub name: Option<String>,
    /// The struct and member whose qualifiers it keeps, such as `readonly`.
    pub origin: Option<(u32, u32)>,
}

/// A struct's members in the order of their offsets, padding included.
pub struct Arrangement {
    members: Vec<PlacedMember>,
    /// The place among those of each member that was asked for.
    pub indices: Vec<u32>,
    size: u32,
    align: u32,
}

/// What an arrangement must come to.
#[derive(Clone, Copy)]
pub struct SizeRule {
    /// The struct's size is a multiple of this.
    pub multiple: u32,
    /// Whether even the gaps that alignment leaves are filled.
    pub is_solid: bool,
}

impl Arrangement {
    /// `None` if the members overlap or are misaligned.
    pub fn of(
        module: &mut Editor,
        members: Vec<PlacedMember>,
        Rules { space, packing }: Rules,
        size_rule: SizeRule,
    ) -> Option<Self> {
        // wgpu wants every member of immediates set, and the writers that take them keep offsets.
        let fills_gaps =
            space != AddressSpace::Push || !matches!(packing, Packing::Natural | Packing::Metal);
        let mut this =
            Self { members: Vec::new(), indices: vec![0; members.len()], size: 0, align: 1 };
        let mut members: Vec<_> = members.into_iter().enumerate().collect();
        members.sort_by_key(|(_, member)| member.offset);
        for (index, member) in members {
            let Stored { align, .. } = member.stored;
            if member.offset < this.size || member.offset % align != 0 {
                return None;
            }
            let is_gap = this.size.checked_next_multiple_of(align)? != member.offset;
            if size_rule.is_solid || is_gap && fills_gaps {
                this.pad_to(module, member.offset, space, member.origin)?;
            }
            this.indices[index] = this.members.len() as u32;
            this.push(member)?;
        }
        let natural = this.size.checked_next_multiple_of(this.align)?;
        let wanted = natural.checked_next_multiple_of(size_rule.multiple)?;
        if size_rule.is_solid || wanted != natural {
            this.pad_to(module, wanted, space, this.members.last()?.origin)?;
        }
        this.size = wanted;
        (wanted % this.align == 0).then_some(this)
    }

    fn push(&mut self, member: PlacedMember) -> Option<()> {
        self.size = member.offset.checked_add(member.stored.size)?;
        self.align = self.align.max(member.stored.align);
        self.members.push(member);
        Some(())
    }

    fn pad_to(
        &mut self,
        module: &mut Editor,
        end: u32,
        space: AddressSpace,
        origin: Option<(u32, u32)>,
    ) -> Option<()> {
        // Only a push block has no arrays to pad with, and none is nearly this large.
        if space == AddressSpace::Push && end > 1 << 16 {
            return None;
        }
        while self.size < end {
            let stored = filler(module, self.size, end - self.size, space)?;
            let name = Some(format!("pad{}", self.size));
            self.push(PlacedMember { offset: self.size, stored, name, origin })?;
        }
        Some(())
    }

    /// Whether it is the members that were asked for, in their order, and no more.
    pub fn is_unchanged(&self) -> bool {
        self.indices.iter().copied().eq(0..self.members.len() as u32)
    }

    pub fn stored_as(&self, ty: u32) -> Stored {
        Stored { ty, size: self.size, align: self.align, matrix_stride: None }
    }

    pub fn declare(&self, module: &mut Editor, name: Option<String>) -> Stored {
        let id = module.new_id();
        let types = self.members.iter().map(|member| member.stored.ty);
        let operands: Vec<u32> = [id].into_iter().chain(types).collect();
        module.declare(OwnedInstruction::new(Op::TypeStruct, &operands));
        name.inspect(|name| module.set_name(id, name));
        for (index, member) in (0..).zip(&self.members) {
            let mut decorations = vec![vec![Decoration::Offset as u32, member.offset]];
            if let Some(stride) = member.stored.matrix_stride {
                decorations.push(vec![Decoration::ColMajor as u32]);
                decorations.push(vec![Decoration::MatrixStride as u32, stride]);
            }
            if let Some((ty, member)) = member.origin {
                let all = module.decorations_of(ty, Some(member));
                decorations.extend(all.filter(|it| !is_layout(it[0])).map(<[u32]>::to_vec));
            }
            let note = |op, rest: &[u32]| OwnedInstruction::new(op, &[&[id, index], rest].concat());
            module.decorations.extend(decorations.iter().map(|it| note(Op::MemberDecorate, it)));
            let name = member.name.as_deref().map(spirv::string_words);
            module.names.extend(name.map(|it| note(Op::MemberName, &it)));
        }
        self.stored_as(id)
    }
}

fn is_layout(decoration: u32) -> bool {
    use Decoration::{ColMajor, MatrixStride, Offset, RowMajor};
    matches!(Decoration::from_u32(decoration), Some(Offset | RowMajor | ColMajor | MatrixStride))
}

/// The largest padding that can start at `offset`. In storage it never raises an alignment above 4.
fn filler(module: &mut Editor, offset: u32, gap: u32, space: AddressSpace) -> Option<Stored> {
    let plain = |ty, size| Stored { ty, size, align: size, matrix_stride: None };
    if !offset.is_multiple_of(4) || gap < 4 {
        // Only a narrow member leaves such a gap, so the module has a type that fits.
        let fits = |size: u32| (1..=gap).contains(&size) && offset.is_multiple_of(size);
        let scalars = module.globals().filter(|it| matches!(it.op, Op::TypeFloat | Op::TypeInt));
        let mut scalars = scalars.map(|it| plain(it.operands[0], it.operands[1] / 8));
        return scalars.find(|it| fits(it.size));
    }
    let mut unit = plain(module.type_id(Op::TypeFloat, &[32]), 4);
    if space != AddressSpace::Storage && offset.is_multiple_of(REGISTER) && gap >= REGISTER {
        unit = plain(module.type_id(Op::TypeVector, &[unit.ty, 4]), REGISTER);
    }
    let count = gap / unit.size;
    let has_arrays =
        space == AddressSpace::Storage || space == AddressSpace::Uniform && unit.size == REGISTER;
    if has_arrays && count > 3 { array_of(module, unit, Some(count)) } else { Some(unit) }
}

/// Declares an array with its natural stride.
pub fn array_of(module: &mut Editor, element: Stored, count: Option<u32>) -> Option<Stored> {
    let stride = element.size.checked_next_multiple_of(element.align)?;
    let size = stride.checked_mul(count.unwrap_or(1))?;
    let (length, id) = (count.map(|count| index_constant(module, count)), module.new_id());
    module.declare(match length {
        Some(length) => OwnedInstruction::new(Op::TypeArray, &[id, element.ty, length]),
        None => OwnedInstruction::new(Op::TypeRuntimeArray, &[id, element.ty]),
    });
    module.decorate(id, Decoration::ArrayStride, &[stride]);
    Some(Stored { ty: id, size, ..element })
}

pub fn index_constant(module: &mut Editor, value: u32) -> u32 {
    let ty = module.type_id(Op::TypeInt, &[32, 0]);
    let is_it = |it: &&OwnedInstruction| {
        it.op == Op::Constant && it.operands[0] == ty && it.operands[2] == value
    };
    let known = module.globals().find(is_it).map(|it| it.operands[1]);
    known.unwrap_or_else(|| {
        let id = module.new_id();
        module.declare(OwnedInstruction::new(Op::Constant, &[ty, id, value]));
        id
    })
}
