//! Reads structs with their offsets and strides, and refuses those that contradict themselves.

use std::collections::BTreeMap;

use super::names::{self, Wrapper};
use super::{Reader, limits};
use crate::model::{
    Diagnostic, Length, Matrix, Member, Reflection, Scalar, Struct, StructId, Type,
};
use crate::spirv::{Decoration, Instruction, Op, Producer, StorageClass, malformed};

/// The structs of a module, as far as they have been asked for.
pub struct Layouts<'r, 'a> {
    reader: &'r Reader<'a>,
    structs: Vec<Struct>,
    members: usize,
    /// By SPIR-V id.
    known: BTreeMap<u32, Measured>,
    /// The SPIR-V ids of structs behind pointers, with a name for any that has none. They wait
    /// until the end, because they may hold the struct that is being read.
    pointees: BTreeMap<u32, String>,
    /// By the SPIR-V id of the pointer's target.
    pointer_strides: BTreeMap<u32, u32>,
}

/// A type with what a member of it needs to know.
#[derive(Clone)]
struct Measured {
    ty: Type,
    size: u32,
    extent: u32,
    /// It ends in a runtime-sized array.
    open_ended: bool,
    /// How deep structs nest in it.
    height: usize,
}

impl Measured {
    fn new(ty: Type, size: u64, extent: u64) -> Result<Self, Diagnostic> {
        limits::TYPE_BYTES.check(size.max(extent))?;
        Ok(Self { ty, size: size as u32, extent: extent as u32, open_ended: false, height: 0 })
    }
}

/// The member whose type is being read.
#[derive(Clone, Copy)]
struct Site<'s> {
    /// The struct and the index, which carry a matrix's decorations.
    member: (u32, u32),
    /// The struct's name and the member's, for a struct in it that has none.
    names: (&'s str, &'s str),
    struct_depth: usize,
    array_depth: usize,
    behind_pointer: bool,
}

impl<'r, 'a> Layouts<'r, 'a> {
    pub fn new(reader: &'r Reader<'a>) -> Self {
        let (known, pointees, pointer_strides) = Default::default();
        Self { reader, structs: Vec::new(), members: 0, known, pointees, pointer_strides }
    }

    /// The struct `id`, under `name`. Variables may share one type and name it differently.
    pub fn block(&mut self, id: u32, name: &str) -> Result<StructId, Diagnostic> {
        let mut block = self.structure(id, name, 0)?;
        if matches!(block.ty, Type::Struct(known) if self.structs[known.0].name != name) {
            block = self.read_struct(id, name.into(), 0)?;
        }
        block.ty.leads_to().ok_or_else(|| malformed(format!("the block `{name}` is no struct")))
    }

    /// As [`Self::block`], with the size that the source gives the struct, if it gives one.
    pub fn sized_block(
        &mut self,
        id: u32,
        name: &str,
        size: Option<u32>,
    ) -> Result<StructId, Diagnostic> {
        let block = self.block(id, name)?;
        if let Some(size) = size.filter(|size| *size >= self.structs[block.0].size) {
            limits::TYPE_BYTES.check(size)?;
            self.structs[block.0].pointer_stride = Some(size);
        }
        Ok(block)
    }

    /// The offset and size of the push-constant range that covers `block`.
    pub fn push_range(&self, block: StructId) -> (u32, u32) {
        let block = &self.structs[block.0];
        let start = block.members.iter().map(|member| member.offset).min().unwrap_or(0) & !3;
        // Other languages have no padding at the end, and the runtime adds up to 16 bytes for wgpu.
        let stated = block.pointer_stride.filter(|size| *size > block.size.next_multiple_of(16));
        (start, stated.unwrap_or(block.size).next_multiple_of(4) - start)
    }

    /// Whether `id` has been read, or will be because a pointer leads to it.
    pub fn has_met(&self, id: u32) -> bool {
        self.known.contains_key(&id) || self.pointees.contains_key(&id)
    }

    /// Notes the structs that addresses lead to, since a cast may be all that reaches one.
    pub fn add_pointees(&mut self) {
        let module = &self.reader.module;
        for pointer in module.declarations.iter().filter(|ty| ty.op == Op::TypePointer) {
            let &[id, class, target] = pointer.operands else { continue };
            // glslang also has a pointer type for every part of a block that the code touches.
            if class == StorageClass::PhysicalStorageBuffer as u32
                && module.member_has(target, 0, Decoration::Offset)
                && names::wrapper(module, target).is_none()
                && (module.producer != Producer::Glslang || module.has(target, Decoration::Block))
            {
                self.pointees.entry(target).or_insert_with(|| "pointee".into());
                let stride = module.value(id, Decoration::ArrayStride);
                self.pointer_strides.extend(stride.map(|stride| (target, stride)));
            }
        }
    }

    /// Reads what pointers lead to, and moves all structs into `reflection`.
    pub fn finish(mut self, reflection: &mut Reflection) -> Result<(), Diagnostic> {
        let mut resolved = BTreeMap::new();
        while let Some((id, fallback)) = self.pointees.pop_first() {
            if let std::collections::btree_map::Entry::Vacant(slot) = resolved.entry(id as usize) {
                let name = names::structure(&self.reader.module, id).unwrap_or(fallback);
                let target = *slot.insert(self.block(id, &name)?);
                let target = &mut self.structs[target.0];
                // A struct that ends in an array or is never indexed may have any stride.
                let possible = target.extent.max(1)..=i32::MAX as u32;
                target.pointer_stride =
                    self.pointer_strides.get(&id).copied().filter(|it| possible.contains(it));
            }
        }
        for member in self.structs.iter_mut().flat_map(|item| &mut item.members) {
            let is_pointer = matches!(member.ty.innermost(), Type::Pointer(_));
            if let Some(id) = member.ty.leads_to_mut().filter(|_| is_pointer) {
                *id = resolved[&id.0];
            }
        }
        reflection.pointees = resolved.into_values().collect();
        reflection.structs = self.structs;
        Ok(())
    }

    fn structure(&mut self, id: u32, name: &str, depth: usize) -> Result<Measured, Diagnostic> {
        if let Some(known) = self.known.get(&id) {
            return Ok(known.clone());
        }
        let measured = self.read_struct(id, name.into(), depth)?;
        self.known.insert(id, measured.clone());
        Ok(measured)
    }

    fn read_struct(&mut self, id: u32, name: String, depth: usize) -> Result<Measured, Diagnostic> {
        let module = &self.reader.module;
        let definition = module.definition(id)?;
        if definition.op != Op::TypeStruct {
            return Err(malformed(format!("the block `{name}` is no struct")));
        }
        let types = definition.operands_from(1);
        self.members += types.len();
        limits::MEMBERS.check(self.members)?;
        limits::STRUCT_DEPTH.check(depth + 1)?;

        let (mut members, mut open_ended, mut height) = (Vec::new(), Vec::new(), 0);
        let (mut size, mut extent) = (0, 0);
        for (index, &ty) in (0..).zip(types) {
            let member = names::member(module, id, index, types.len());
            let site = Site {
                member: (id, index),
                names: (&name, &member),
                struct_depth: depth + 1,
                array_depth: 0,
                behind_pointer: false,
            };
            let measured = self.measure(ty, site).map_err(|error| locate(error, site))?;
            let offset = module.member_value(id, index, Decoration::Offset);
            let offset = offset.ok_or_else(|| locate(malformed("a member has no offset"), site))?;
            size = size.max(u64::from(offset) + u64::from(measured.size));
            extent = extent.max(u64::from(offset) + u64::from(measured.extent));
            limits::TYPE_BYTES.check(size.max(extent)).map_err(|error| locate(error, site))?;
            height = height.max(measured.height + 1);
            open_ended.push(measured.open_ended);
            let Measured { ty, size, extent, .. } = measured;
            members.push(Member { name: member, offset, ty, size, extent });
        }
        limits::STRUCT_DEPTH.check(height)?;
        limits::STRUCTS.check(self.structs.len() + 1)?;
        check_overlap(&name, &members, &open_ended)?;

        let measured = Measured::new(Type::Struct(StructId(self.structs.len())), size, extent)?;
        self.structs.push(Struct {
            name,
            members,
            size: measured.size,
            extent: measured.extent,
            pointer_stride: None,
        });
        Ok(Measured { open_ended: open_ended.contains(&true), height, ..measured })
    }

    fn measure(&mut self, id: u32, site: Site) -> Result<Measured, Diagnostic> {
        let reader = self.reader;
        reader.budget.spend()?;
        limits::ARRAY_DEPTH.check(site.array_depth)?;
        let inner = Site { array_depth: site.array_depth + 1, ..site };
        let ty = reader.module.definition(id)?;
        match ty.op {
            Op::TypeStruct => self.nested(ty, inner),
            Op::TypeArray | Op::TypeRuntimeArray => {
                let element = self.measure(ty.operand(1)?, inner)?;
                let length = match ty.op {
                    Op::TypeArray => reader.length(ty.operand(2)?, 0)?,
                    _ => Length::Runtime,
                };
                let stride = reader.module.value(id, Decoration::ArrayStride);
                array(element, length, stride.ok_or_else(|| malformed("an array has no stride"))?)
            }
            Op::TypeMatrix => {
                let (scalar, columns, rows) = reader.matrix(ty)?;
                let (owner, index) = site.member;
                let row_major = reader.module.member_has(owner, index, Decoration::RowMajor);
                let stride = reader.module.member_value(owner, index, Decoration::MatrixStride);
                let stride = stride.ok_or_else(|| malformed("a matrix has no stride"))?;
                matrix(Matrix { scalar, columns, rows, stride, row_major })
            }
            Op::TypePointer | Op::TypeUntypedPointerKHR => {
                if ty.operand(1)? != StorageClass::PhysicalStorageBuffer as u32 {
                    return Err(malformed("a block holds a pointer that is no device address"));
                }
                let target = match ty.operand(2) {
                    Ok(target) if reader.module.definition(target)?.op != Op::TypeVoid => {
                        self.measure(target, Site { behind_pointer: true, ..inner })?.ty
                    }
                    _ => Type::Scalar(Scalar::U8),
                };
                Measured::new(Type::Pointer(Box::new(target)), 8, 8)
            }
            Op::TypeVectorIdEXT => {
                vector(reader.scalar(ty.operand(1)?)?, reader.length(ty.operand(2)?, 0)?)
            }
            _ => {
                let (scalar, count) = reader.vector(id)?;
                vector(scalar, Length::Fixed(count))
            }
        }
    }

    /// A struct inside a member's type.
    fn nested(&mut self, ty: Instruction, site: Site) -> Result<Measured, Diagnostic> {
        let (module, id) = (&self.reader.module, ty.operand(0)?);
        if let (Some(wrapper), &[_, inner]) = (names::wrapper(module, id), ty.operands) {
            let inner = self.measure(inner, Site { member: (id, 0), ..site })?;
            return match (wrapper, &inner.ty) {
                (Wrapper::Matrix { row_major }, Type::Array { element, length, stride }) => {
                    let (&Type::Vector(scalar, width), &Length::Fixed(count @ 1..=4)) =
                        (&**element, length)
                    else {
                        return Ok(inner);
                    };
                    let (columns, rows) = if row_major { (width, count) } else { (count, width) };
                    matrix(Matrix { scalar, columns, rows, stride: *stride, row_major })
                }
                _ => Ok(inner),
            };
        }
        let (owner, member) = site.names;
        let name = names::structure(module, id).unwrap_or_else(|| format!("{owner}_{member}"));
        if site.behind_pointer {
            // Not after the owner too: a chain of pointers has no depth limit.
            self.pointees.entry(id).or_insert_with(|| format!("{member}_target"));
            // The SPIR-V id stands in for the index until `finish`.
            return Measured::new(Type::Struct(StructId(id as usize)), 0, 0);
        }
        self.structure(id, &name, site.struct_depth)
    }
}

/// Says which member an error is about, unless one further in already has.
fn locate(mut error: Diagnostic, site: Site) -> Diagnostic {
    if error.0.subject.is_some() {
        return error;
    }
    let (owner, member) = site.names;
    error.0.message = format!("`{owner}.{member}`: {}", error.0.message);
    error.about(member)
}

fn vector(scalar: Scalar, count: Length) -> Result<Measured, Diagnostic> {
    if scalar == Scalar::Bool {
        return Err(malformed("a block holds a bool, which has no size"));
    }
    let (ty, size) = match count {
        Length::Fixed(1) => (Type::Scalar(scalar), scalar.size()),
        Length::Fixed(count @ 2..=4) => (Type::Vector(scalar, count), scalar.size() * count),
        long => return array(vector(scalar, Length::Fixed(1))?, long, scalar.size()),
    };
    Measured::new(ty, size.into(), size.into())
}

fn matrix(matrix: Matrix) -> Result<Measured, Diagnostic> {
    let (count, width) = matrix.vectors();
    let vectors = vector(matrix.scalar, Length::Fixed(width))?;
    let vectors = array(vectors, Length::Fixed(count), matrix.stride)?;
    Ok(Measured { ty: Type::Matrix(matrix), ..vectors })
}

fn array(element: Measured, length: Length, stride: u32) -> Result<Measured, Diagnostic> {
    if element.open_ended {
        return Err(Diagnostic::error("the elements of an array end in a runtime-sized array"));
    }
    limits::TYPE_BYTES.check(stride)?;
    if stride < element.extent {
        return Err(Diagnostic::error(format!(
            "elements of {} bytes overlap, because they are {stride} bytes apart",
            element.extent
        )));
    }
    let count = u64::from(length.value().unwrap_or(0));
    let size = count * u64::from(stride);
    let extent = if count == 0 { 0 } else { size - u64::from(stride - element.extent) };
    let open_ended = length == Length::Runtime;
    let ty = Type::Array { element: Box::new(element.ty), length, stride };
    Ok(Measured { open_ended, height: element.height, ..Measured::new(ty, size, extent)? })
}

fn check_overlap(owner: &str, members: &[Member], open_ended: &[bool]) -> Result<(), Diagnostic> {
    let mut placed: Vec<(&Member, bool)> = members.iter().zip(open_ended.iter().copied()).collect();
    placed.retain(|&(member, open_ended)| member.extent > 0 || open_ended);
    placed.sort_by_key(|(member, _)| member.offset);
    for &[(first, open_ended), (second, _)] in placed.array_windows() {
        let end = first.offset + first.extent;
        if !open_ended && end <= second.offset {
            continue;
        }
        let reach = if open_ended { "is runtime-sized".into() } else { format!("ends at {end}") };
        let error = Diagnostic::error(format!(
            "the members `{0}` and `{1}` of `{owner}` overlap: `{0}` {reach}, and `{1}` starts at {2}",
            first.name, second.name, second.offset
        ))
        .about(&second.name);
        return Err(match &first.ty {
            Type::Array { length: Length::Specialized { .. }, .. } => error
                .with_note("offsets are fixed, whatever length a specialization constant gives")
                .with_help(format!("make `{}` the last member", first.name)),
            _ => error,
        });
    }
    Ok(())
}
