//! Chooses the Rust type of each member, from the offsets and strides that the SPIR-V gives.
//!
//! One struct of the model may become several Rust types, because SPIR-V gives a struct no size:
//! that follows from where it is used.

use std::collections::HashMap;

use super::block_rules::{Alignment, Alignments};
use super::rust_type::RustType;
use super::structs::{self, Definition, Field};
use super::values::{math_type, scalar_type};
use crate::model::{Diagnostic, Length, Matrix, Member, Reflection, Scalar, StructId, Type};
use crate::settings::RustOptions;

/// Limits on one shader. rustc itself gives up on types that nest about twice as deep.
const MAX_DEPTH: u32 = 64;
const MAX_STRUCTS: usize = 2048;
const MAX_MEMBERS: usize = 32768;

/// Stands on both sides of the index of a [`StructNode`], where that node's path belongs.
pub(super) const LINK: char = '\0';

/// The place that a type must fit.
#[derive(Clone, Copy)]
pub(super) struct Room {
    size: u32,
    alignment: u32,
    in_uniform: bool,
}

impl Room {
    const UNLIMITED: Self = Self { size: i32::MAX as u32, alignment: u32::MAX, in_uniform: false };

    /// `size` bytes at `offset` in a struct of `struct_size` bytes.
    pub fn new(offset: u32, size: u32, struct_size: u32) -> Self {
        Self { size, ..Self::UNLIMITED }.at(offset).at(struct_size)
    }

    /// Allows only an alignment that divides `distance`.
    fn at(self, distance: u32) -> Self {
        let alignment = 1_u32.checked_shl(distance.trailing_zeros()).unwrap_or(u32::MAX);
        Self { alignment: self.alignment.min(alignment), ..self }
    }
}

/// The bytes of a struct that a Rust type covers.
#[derive(Clone, Copy, PartialEq, Eq, Hash)]
pub(super) struct Span {
    pub start: u32,
    pub size: u32,
    pub in_uniform: bool,
}

/// One Rust struct.
pub(super) struct StructNode {
    pub id: StructId,
    pub span: Span,
    /// The variable whose block it is, or else the block that it was first met in.
    pub owner: String,
    pub is_block: bool,
    /// With [`LINK`]s.
    pub text: String,
    /// For each field, its index among the struct's members, and the node that it holds by value.
    pub fields: Vec<(usize, Option<usize>)>,
    /// Each member's index, its field, which a runtime-sized array lacks, and its type with [`LINK`]s.
    #[cfg(all(feature = "command", feature = "watch"))]
    pub rust_fields: Vec<(usize, Option<String>, String)>,
    alignment: u32,
    depth: u32,
}

/// The Rust structs of one shader.
pub(super) struct Types<'a> {
    pub reflection: &'a Reflection,
    options: &'a RustOptions,
    pub nodes: Vec<StructNode>,
    /// The nodes that have their text, each after those that it holds by value.
    pub defined: Vec<usize>,
    known: HashMap<(u128, Span), usize>,
    fingerprints: Vec<u128>,
    /// The stride of each struct that is an array's element somewhere.
    strides: HashMap<StructId, u32>,
    scalar: Alignments,
    base: Alignments,
    members: usize,
}

impl<'a> Types<'a> {
    pub fn new(reflection: &'a Reflection, options: &'a RustOptions) -> Self {
        let stated = |index| Some((StructId(index), reflection.structs[index].pointer_stride?));
        let mut strides: HashMap<_, _> = (0..reflection.structs.len()).filter_map(stated).collect();
        for member in reflection.structs.iter().flat_map(|item| &item.members) {
            let mut ty = &member.ty;
            while let Type::Array { element, stride, .. } = ty {
                ty = element;
                if let Type::Struct(id) = ty {
                    strides.entry(*id).or_insert(*stride);
                }
            }
        }
        Self {
            reflection,
            options,
            nodes: Vec::new(),
            defined: Vec::new(),
            known: HashMap::new(),
            fingerprints: reflection.fingerprints(),
            strides,
            scalar: Alignments::new(reflection, Alignment::Scalar),
            base: Alignments::new(reflection, Alignment::Base),
            members: 0,
        }
    }

    /// The span of a buffer's struct, and the stride of the runtime-sized array after it.
    pub fn buffer_span(&self, id: StructId, in_uniform: bool) -> (Span, Option<u32>) {
        let item = &self.reflection[id];
        let last = item.members.iter().max_by_key(|member| (member.offset, is_runtime(member)));
        let stride_of = |id| self.strides.get(id).copied();
        let (size, stride) = match last.map(|last| (last, &last.ty)) {
            Some((last, Type::Array { stride, .. })) if is_runtime(last) => {
                (last.offset, Some(*stride))
            }
            _ if in_uniform => {
                (item.pointer_stride.unwrap_or(item.size).next_multiple_of(16), None)
            }
            Some((last, ty)) => {
                let padded = if let Type::Struct(inner) = ty { stride_of(inner) } else { None };
                let largest = self.scalar.of(&Type::Struct(id));
                // Slang indexes a pointer as C does, so its target is also an array's element.
                let is_indexed =
                    self.reflection.transposed && self.reflection.pointees.contains(&id);
                // Odd bytes at the end would otherwise take the alignment from every `float`.
                let unit = if is_indexed { largest } else { largest.min(4) };
                let end = (last.offset + padded.unwrap_or(last.size)).next_multiple_of(unit);
                (stride_of(&id).unwrap_or(end), None)
            }
            None => (0, None),
        };
        (Span { start: 0, size, in_uniform }, stride)
    }

    /// The index of the node for the block of the variable `owner`.
    pub fn block(&mut self, id: StructId, span: Span, owner: &str) -> usize {
        let index = self.node(id, span, owner);
        self.nodes[index].is_block = true;
        index
    }

    fn node(&mut self, id: StructId, span: Span, owner: &str) -> usize {
        *self.known.entry((self.fingerprints[id.0], span)).or_insert_with(|| {
            let (owner, text) = (owner.into(), String::new());
            self.nodes.push(StructNode {
                id,
                span,
                owner,
                is_block: false,
                text,
                fields: Vec::new(),
                #[cfg(all(feature = "command", feature = "watch"))]
                rust_fields: Vec::new(),
                alignment: 1,
                depth: 0,
            });
            self.nodes.len() - 1
        })
    }

    /// Gives every node its text, which adds the nodes that it refers to.
    pub fn define_all(&mut self) -> Result<(), Diagnostic> {
        let mut index = 0;
        while index < self.nodes.len() {
            self.define(index)?;
            index += 1;
        }
        Ok(())
    }

    fn define(&mut self, index: usize) -> Result<(), Diagnostic> {
        let node = &self.nodes[index];
        if !node.text.is_empty() {
            return Ok(());
        }
        let (reflection, span) = (self.reflection, node.span);
        let item = &reflection[node.id];
        let owner = if node.is_block { item.name.clone() } else { node.owner.clone() };
        let refuse = |why: String| {
            Diagnostic::error(format!("no Rust type for `{}`: {why}", item.name)).about(&item.name)
        };
        self.members += item.members.len();
        if self.nodes.len() > MAX_STRUCTS || self.members > MAX_MEMBERS {
            let limits = format!("{MAX_STRUCTS} structs with {MAX_MEMBERS} members in all");
            return Err(refuse(format!("a shader may have at most {limits}")));
        }
        if span.size > Room::UNLIMITED.size {
            return Err(refuse("it takes 2 GiB or more".into()));
        }

        let mut members: Vec<(usize, &Member)> = item.members.iter().enumerate().collect();
        members.sort_by_key(|(_, member)| (member.offset, is_runtime(member), member.extent));
        let mut definition = Definition::new(&item.name, span.size);
        let mut fields = Vec::new();
        for (position, &(declared, member)) in members.iter().enumerate() {
            let offset = member.offset - span.start;
            let next =
                members.get(position + 1).map_or(span.size, |next| next.1.offset - span.start);
            let room = Room::new(offset, next.saturating_sub(offset), span.size);
            let room = Room { in_uniform: span.in_uniform, ..room };
            let ty = match &member.ty {
                Type::Array { element, length: Length::Runtime, stride } => {
                    self.element(element, *stride, room, &owner)?
                }
                ty => self.lower(ty, room, &owner)?,
            };
            if !is_runtime(member) && ty.size > room.size
                || is_runtime(member) && offset != span.size
            {
                return Err(refuse(format!("`{}` does not fit its place", member.name)));
            }
            let about = format!("{} {}", self.describe(&member.ty), member.name);
            let place = format!("offset {}", member.offset);
            let is_held = matches!(member.ty.innermost(), Type::Struct(_));
            let held =
                ty.text.split(LINK).nth(1).filter(|_| is_held).and_then(|it| it.parse().ok());
            fields.extend((!is_runtime(member)).then_some((declared, held)));
            let field = Field { name: member.name.clone(), about, place, offset, ty };
            match is_runtime(member) {
                true => definition.runtime_array = Some(field),
                false => definition.fields.push(field),
            }
        }

        let types = || definition.fields.iter().map(|field| &field.ty);
        let element = definition.runtime_array.iter().map(|field| &field.ty);
        let node = &mut self.nodes[index];
        #[cfg(all(feature = "command", feature = "watch"))]
        {
            let names =
                definition.field_names().into_iter().map(|it| Some(it.to_string())).chain([None]);
            let all = members.iter().zip(names).zip(types().chain(element.clone()));
            node.rust_fields =
                all.map(|((member, name), ty)| (member.0, name, ty.text.clone())).collect();
        }
        node.fields = fields;
        node.alignment = types().map(|ty| ty.alignment).max().unwrap_or(1);
        node.depth = types().chain(element).map(|ty| ty.depth).max().unwrap_or(0) + 1;
        if node.depth > MAX_DEPTH {
            return Err(refuse(format!("its structs and arrays nest more than {MAX_DEPTH} deep")));
        }
        node.text = structs::block_text(&definition, span.start, self.options)?;
        self.defined.push(index);
        Ok(())
    }

    /// The type for `ty`. It is larger than `room` only if none fits.
    pub fn lower(&mut self, ty: &Type, room: Room, owner: &str) -> Result<RustType, Diagnostic> {
        let lowered = match ty {
            Type::Scalar(scalar) => number(*scalar),
            Type::Vector(scalar, count) => self.gapless(*scalar, 1, *count),
            Type::Matrix(matrix) => self.matrix(self.as_written(*matrix), room.size)?,
            Type::Array { element, length, stride } => {
                self.array(element, length.value().unwrap_or(0), *stride, room, owner)?
            }
            Type::Struct(id) => self.held(*id, self.member_size(*id, room), room, owner)?,
            Type::Pointer(target) => {
                let target = match **target {
                    // Defined later, since it may lead back here.
                    Type::Struct(id) => link(self.block(id, self.buffer_span(id, false).0, owner)),
                    // What an address leads to cannot be held by value, for the same reason.
                    ref other if other.leads_to().is_some() => "rt::Untyped".into(),
                    ref other => self.lower(other, Room::UNLIMITED, owner)?.text,
                };
                RustType::new(format!("rt::DeviceAddress<{target}>"), 8, 4)
            }
        };
        Ok(lowered.aligned_to(room.alignment))
    }

    /// The size of a struct that is not an array's element: with as much of its usual padding as
    /// there is room for, so that it is the same type as where it is one.
    fn member_size(&self, id: StructId, room: Room) -> u32 {
        let (item, ty) = (&self.reflection[id], Type::Struct(id));
        let (base, scalar) = (self.base.of(&ty), self.scalar.of(&ty));
        let usual = if room.in_uniform { base.max(16) } else { base };
        let padded = [usual, base, scalar, 1].map(|unit| item.size.next_multiple_of(unit));
        let mut sizes = self.strides.get(&id).copied().into_iter().chain(padded);
        sizes.find(|&size| size <= room.size).unwrap_or(item.extent)
    }

    fn held(
        &mut self,
        id: StructId,
        size: u32,
        room: Room,
        owner: &str,
    ) -> Result<RustType, Diagnostic> {
        let index = self.node(id, Span { start: 0, size, in_uniform: room.in_uniform }, owner);
        self.define(index)?;
        let node = &self.nodes[index];
        Ok(RustType { depth: node.depth, ..RustType::new(link(index), size, node.alignment) })
    }

    fn array(
        &mut self,
        element: &Type,
        length: u32,
        stride: u32,
        room: Room,
        owner: &str,
    ) -> Result<RustType, Diagnostic> {
        if u64::from(length) * u64::from(stride) <= u64::from(room.size) {
            return Ok(self.element(element, stride, room, owner)?.repeated(length));
        }
        let (last, start_of_last) = (length - 1, (length - 1).saturating_mul(stride));
        let size = room.size.saturating_sub(start_of_last);
        let element = self.lower(element, Room { size, alignment: u32::MAX, ..room }, owner)?;
        let (padding, size) = (stride.saturating_sub(element.size), element.size);
        let arguments = format!(", {padding}, {last}");
        Ok(element.packed("TrimmedArray", &arguments, start_of_last.saturating_add(size)))
    }

    /// An element that takes exactly `stride` bytes.
    fn element(
        &mut self,
        ty: &Type,
        stride: u32,
        room: Room,
        owner: &str,
    ) -> Result<RustType, Diagnostic> {
        let room = Room { size: stride, ..room }.at(stride);
        let element = match ty {
            Type::Struct(id) => self.held(*id, stride, room, owner)?,
            _ => self.lower(ty, Room { alignment: u32::MAX, ..room }, owner)?,
        };
        match stride.checked_sub(element.size) {
            Some(0) if element.alignment <= room.alignment => Ok(element),
            // The elements of an inner array take the lower alignment, and not that array.
            Some(0) if matches!(ty, Type::Array { .. }) => self.lower(ty, room, owner),
            Some(0) => Ok(element.aligned_to(room.alignment)),
            Some(padding) => Ok(element.packed("Padded", &format!(", {padding}"), stride)),
            None => Err(Diagnostic::error(format!(
                "an array in `{owner}` has a stride of {stride}, which is less than its elements take"
            ))),
        }
    }

    fn matrix(&self, matrix: Matrix, room: u32) -> Result<RustType, Diagnostic> {
        let Matrix { scalar, columns, rows, stride, row_major } = matrix;
        let ((vectors, components), unit) = (matrix.vectors(), scalar.size());
        if !stride.is_multiple_of(unit) || stride < components * unit {
            let name = scalar.describe(columns, rows);
            return Err(Diagnostic::error(format!(
                "no `{name}` can have a matrix stride of {stride}"
            )));
        }
        if !row_major && stride == rows * unit {
            return Ok(match columns.min(rows) {
                1 => number(scalar).repeated(rows).repeated(columns),
                _ => self.gapless(scalar, columns, rows),
            });
        }
        let trimmed = (vectors - 1) * stride + components * unit;
        let size = vectors.checked_mul(stride).filter(|&size| size <= room).unwrap_or(trimmed);
        let (name, number) =
            (if row_major { "RowMajor" } else { "ColumnMajor" }, scalar_type(scalar));
        let text =
            format!("rt::{name}<{number}, {columns}, {rows}, {}, {}>", stride / unit, size / unit);
        Ok(RustType::new(text, size, unit))
    }

    /// A vector, or a matrix that is nothing but its columns.
    pub fn gapless(&self, scalar: Scalar, columns: u32, rows: u32) -> RustType {
        let arrays = || {
            let name = match columns {
                1 => format!("Vec{rows}"),
                _ if columns == rows => format!("Mat{columns}"),
                _ => format!("Mat{columns}x{rows}"),
            };
            let argument = format!("<{}>", number(scalar).text);
            (
                format!("rt::{name}{}", if scalar == Scalar::F32 { "" } else { &argument }),
                scalar.size(),
            )
        };
        let (text, alignment) =
            math_type(self.options.math, scalar, columns, rows).unwrap_or_else(arrays);
        RustType::new(text, columns * rows * scalar.size(), alignment)
    }

    /// The matrix with the rows and columns of the source, which HLSL compilers swap.
    pub fn as_written(&self, matrix: Matrix) -> Matrix {
        let Matrix { columns, rows, row_major, .. } = matrix;
        match self.reflection.transposed {
            true => Matrix { columns: rows, rows: columns, row_major: !row_major, ..matrix },
            false => matrix,
        }
    }

    /// Always in GLSL's words, so that a struct is one type whichever language declares it.
    pub fn describe(&self, ty: &Type) -> String {
        let mut written = ty.clone();
        let mut inner = &mut written;
        while let Type::Array { element, .. } | Type::Pointer(element) = inner {
            inner = element;
        }
        if let Type::Matrix(matrix) = inner {
            *matrix = self.as_written(*matrix);
        }
        self.reflection.describe(&written)
    }
}

pub(super) fn number(scalar: Scalar) -> RustType {
    let stored = if scalar == Scalar::Bool { Scalar::U32 } else { scalar };
    RustType::new(scalar_type(stored).into(), scalar.size(), scalar.size())
}

fn link(index: usize) -> String {
    format!("{LINK}{index}{LINK}")
}

fn is_runtime(member: &Member) -> bool {
    matches!(member.ty, Type::Array { length: Length::Runtime, .. })
}
