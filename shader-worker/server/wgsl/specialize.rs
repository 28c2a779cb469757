//! Turns the defaults in a written module back into specialization constants.

use std::collections::HashMap;

use naga::{
    ArraySize, BinaryOperator as Binary, Expression, Handle, MathFunction, Module, Override,
    Scalar, ScalarKind, ShaderStage, Type, TypeInner, UnaryOperator as Unary,
};
use rspirv::dr::{Builder, Instruction, Operand};
use spirv::{BuiltIn, Capability, Decoration, Op};

use super::constants::components;
use super::fault::Fault;
use super::mend;
use super::overrides::{RENAMED, Settable, follows_override};
use crate::naga::ValidModule;

/// Names each array whose length is an override, so that `apply` finds it in the SPIR-V.
pub fn name_open_arrays(module: &mut Module) {
    for (ty, _) in open_arrays(module) {
        let inner = module.types[ty].inner.clone();
        module.types.replace(ty, Type { name: Some(format!("@array{}", ty.index())), inner });
    }
}

fn open_arrays(module: &Module) -> Vec<(Handle<Type>, Handle<Override>)> {
    let open = |(handle, ty): (_, &Type)| match ty.inner {
        TypeInner::Array { size: ArraySize::Pending(length), .. } => Some((handle, length)),
        _ => None,
    };
    module.types.iter().filter_map(open).collect()
}

fn ids_named(out: &Builder, name: &str) -> Vec<u32> {
    let names = out.module_ref().debug_names.iter().filter(|it| it.operands[1] == name.into());
    names.map(|it| it.operands[0].unwrap_id_ref()).collect()
}

/// The variable outside any function that is so named.
pub fn variable_named(out: &Builder, name: &str) -> Option<u32> {
    let (ids, globals) = (ids_named(out, name), &out.module_ref().types_global_values);
    let is_varying = |it: &Instruction| {
        [spirv::StorageClass::Input, spirv::StorageClass::Output]
            .map(Operand::from)
            .contains(&it.operands[0])
    };
    let variables = globals.iter().filter(|it| it.class.opcode == Op::Variable && !is_varying(it));
    variables.filter_map(|it| it.result_id).find(|id| ids.contains(id))
}

/// `shader` is what was written, before its overrides got their defaults.
pub fn apply(out: &mut Builder, shader: &ValidModule, settable: &[Settable]) -> Result<(), Fault> {
    let (first, constants, written) = Default::default();
    let mut writer = Writer { out, shader, first, constants, written };
    for own in settable {
        let id = writer.declare(own);
        if let Some(variable) = variable_named(writer.out, &own.name) {
            writer.set_second_operand(variable, id);
        }
    }
    let refusal = |what: &str| {
        Fault::new(format!("{what} cannot be computed from specialization constants"))
            .helping("compute it from 32-bit integers, with operators, `min`, `max` and `select`")
    };
    for (ty, length) in open_arrays(&shader.module) {
        let length = writer.of_override(length).ok_or_else(|| refusal("the length of an array"))?;
        for array in
            ids_named(writer.out, shader.module.types[ty].name.as_deref().unwrap_or_default())
        {
            writer.set_second_operand(array, length);
        }
    }
    writer.workgroup_size().ok_or_else(|| refusal("the workgroup size"))?;
    let entry = &shader.module.entry_points[0];
    let mut limits = entry
        .mesh_info
        .iter()
        .flat_map(|it| [it.max_vertices_override, it.max_primitives_override]);
    if entry.stage != ShaderStage::Compute
        && (entry.workgroup_size_overrides.is_some() || limits.any(|it| it.is_some()))
    {
        return Err(Fault::new("the sizes of a task or mesh shader cannot be overrides")
            .helping("use `const`, or `variants`"));
    }
    let Writer { out, first, .. } = writer;
    out.module_mut().types_global_values.splice(0..0, first);
    Ok(())
}

struct Writer<'a> {
    out: &'a mut Builder,
    shader: &'a ValidModule,
    /// What goes before all other types and constants.
    first: Vec<Instruction>,
    /// The id of each specialization constant, by the name of its override in `shader`.
    constants: HashMap<String, u32>,
    /// The id of each expression that has been written.
    written: HashMap<Handle<Expression>, u32>,
}

impl Writer<'_> {
    /// That is a variable's initial value, and an array's length.
    fn set_second_operand(&mut self, of: u32, id: u32) {
        let globals = self.out.module_mut().types_global_values.iter_mut();
        globals
            .filter(|it| it.result_id == Some(of))
            .for_each(|it| it.operands[1] = Operand::IdRef(id));
    }

    fn add(&mut self, op: Op, ty: Option<u32>, operands: Vec<Operand>) -> u32 {
        let id = self.out.id();
        self.first.push(Instruction::new(op, ty, Some(id), operands));
        id
    }

    /// SPIR-V allows each such type once, so one that the module has is moved to the front.
    fn ty(&mut self, op: Op, operands: Vec<Operand>) -> u32 {
        let is_it = |it: &Instruction| it.class.opcode == op && it.operands == operands;
        let globals = &mut self.out.module_mut().types_global_values;
        self.first.extend(globals.iter().position(is_it).map(|at| globals.remove(at)));
        let known = self.first.iter().find(|it| is_it(it)).and_then(|it| it.result_id);
        known.unwrap_or_else(|| self.add(op, None, operands))
    }

    fn scalar(&mut self, scalar: Scalar) -> u32 {
        let capability = match (scalar.kind, scalar.width) {
            (ScalarKind::Float, 2) => Capability::Float16,
            (ScalarKind::Float, 8) => Capability::Float64,
            (_, 2) => Capability::Int16,
            (_, 8) => Capability::Int64,
            _ => Capability::Shader,
        };
        mend::require(self.out, capability);
        let bits = Operand::LiteralBit32(u32::from(scalar.width) * 8);
        match scalar.kind {
            ScalarKind::Bool => self.ty(Op::TypeBool, Vec::new()),
            ScalarKind::Float => self.ty(Op::TypeFloat, vec![bits]),
            kind => self.ty(Op::TypeInt, vec![bits, u32::from(kind == ScalarKind::Sint).into()]),
        }
    }

    fn declare(&mut self, own: &Settable) -> u32 {
        let ty = Some(self.scalar(own.scalar));
        let id = match (own.scalar, own.default) {
            (Scalar::BOOL, 0) => self.add(Op::SpecConstantFalse, ty, Vec::new()),
            (Scalar::BOOL, _) => self.add(Op::SpecConstantTrue, ty, Vec::new()),
            (Scalar { width: 8, .. }, bits) => self.add(Op::SpecConstant, ty, vec![bits.into()]),
            // SPIR-V extends the sign of a narrow integer.
            (Scalar::I16, bits) => {
                self.add(Op::SpecConstant, ty, vec![(bits as i16 as u32).into()])
            }
            (_, bits) => self.add(Op::SpecConstant, ty, vec![(bits as u32).into()]),
        };
        self.out.decorate(id, Decoration::SpecId, [u32::from(own.id).into()]);
        self.out.name(id, &own.name);
        self.constants.insert(format!("{}{RENAMED}", own.name), id);
        id
    }

    fn number(&mut self, value: u32) -> u32 {
        let ty = self.scalar(Scalar::U32);
        self.add(Op::Constant, Some(ty), vec![value.into()])
    }

    fn operation(&mut self, op: Op, result: Scalar, ids: &[u32]) -> u32 {
        let operands = ids.iter().map(|id| Operand::IdRef(*id));
        let operands = [Operand::LiteralSpecConstantOpInteger(op)].into_iter().chain(operands);
        let ty = self.scalar(result);
        self.add(Op::SpecConstantOp, Some(ty), operands.collect())
    }

    fn workgroup_size(&mut self) -> Option<()> {
        let entry = &self.shader.module.entry_points[0];
        let Some(open) = entry.workgroup_size_overrides else { return Some(()) };
        let mut sides = Vec::new();
        for (open, fixed) in open.into_iter().zip(entry.workgroup_size) {
            sides.push(Operand::IdRef(match open {
                Some(expression) => self.expression(expression)?,
                None => self.number(fixed),
            }));
        }
        let number = Operand::IdRef(self.scalar(Scalar::U32));
        let ty = self.ty(Op::TypeVector, vec![number, 3_u32.into()]);
        let size = self.add(Op::SpecConstantComposite, Some(ty), sides);
        self.out.decorate(size, Decoration::BuiltIn, [BuiltIn::WorkgroupSize.into()]);
        Some(())
    }

    fn of_override(&mut self, handle: Handle<Override>) -> Option<u32> {
        let module = &self.shader.module;
        let own = &module.overrides[handle];
        let Some(&id) = own.name.as_ref().and_then(|name| self.constants.get(name)) else {
            return self.expression(own.init?);
        };
        match module.types[own.ty].inner.scalar()? {
            Scalar::U32 | Scalar::BOOL => Some(id),
            Scalar::I32 => {
                let zero = self.number(0);
                Some(self.operation(Op::IAdd, Scalar::U32, &[id, zero]))
            }
            _ => None,
        }
    }

    fn type_of(&self, expression: Handle<Expression>) -> Option<Scalar> {
        match *self.shader.info[expression].inner_with(&self.shader.module.types) {
            TypeInner::Scalar(scalar @ (Scalar::I32 | Scalar::U32 | Scalar::BOOL)) => Some(scalar),
            _ => None,
        }
    }

    /// Every integer is written as a `u32`, and the operation says whether it has a sign.
    fn expression(&mut self, handle: Handle<Expression>) -> Option<u32> {
        if let Some(id) = self.written.get(&handle) {
            return Some(*id);
        }
        let id = self.new_expression(handle)?;
        self.written.insert(handle, id);
        Some(id)
    }

    fn new_expression(&mut self, handle: Handle<Expression>) -> Option<u32> {
        let module = &self.shader.module;
        let is_bool = self.type_of(handle)? == Scalar::BOOL;
        let result = if is_bool { Scalar::BOOL } else { Scalar::U32 };
        if !follows_override(module, handle) {
            let (value, zero) =
                (self.number(*components(module, handle)?.first()? as u32), self.number(0));
            return Some(if is_bool {
                self.operation(Op::INotEqual, result, &[value, zero])
            } else {
                value
            });
        }
        let (op, ids) = match module.global_expressions[handle] {
            Expression::Override(own) => return self.of_override(own),
            Expression::As { expr, .. } | Expression::Bitcast { expr, .. } => {
                let (id, zero) = (self.expression(expr)?, self.number(0));
                match (self.type_of(expr)? == Scalar::BOOL, is_bool) {
                    (true, false) => (Op::Select, vec![id, self.number(1), zero]),
                    (false, true) => (Op::INotEqual, vec![id, zero]),
                    _ => return Some(id),
                }
            }
            Expression::Unary { op, expr } => {
                let op = match op {
                    Unary::Negate => Op::SNegate,
                    Unary::LogicalNot => Op::LogicalNot,
                    Unary::BitwiseNot => Op::Not,
                };
                (op, vec![self.expression(expr)?])
            }
            Expression::Binary { op, left, right } => (
                binary(op, self.type_of(left)?),
                vec![self.expression(left)?, self.expression(right)?],
            ),
            Expression::Select { condition, accept, reject } => {
                let ids = [condition, accept, reject].map(|it| self.expression(it));
                (Op::Select, ids.into_iter().collect::<Option<_>>()?)
            }
            Expression::Math {
                fun: fun @ (MathFunction::Min | MathFunction::Max),
                arg,
                arg1,
                ..
            } => {
                let order = if fun == MathFunction::Min { Binary::Less } else { Binary::Greater };
                let (a, b) = (self.expression(arg)?, self.expression(arg1?)?);
                let is_first =
                    self.operation(binary(order, self.type_of(arg)?), Scalar::BOOL, &[a, b]);
                (Op::Select, vec![is_first, a, b])
            }
            _ => return None,
        };
        Some(self.operation(op, result, &ids))
    }
}

fn binary(operator: Binary, operands: Scalar) -> Op {
    let by_sign = |signed, unsigned| if operands == Scalar::I32 { signed } else { unsigned };
    let by_kind = |logical, other| if operands == Scalar::BOOL { logical } else { other };
    match operator {
        Binary::Add => Op::IAdd,
        Binary::Subtract => Op::ISub,
        Binary::Multiply => Op::IMul,
        Binary::Divide => by_sign(Op::SDiv, Op::UDiv),
        Binary::Modulo => by_sign(Op::SRem, Op::UMod),
        Binary::Equal => by_kind(Op::LogicalEqual, Op::IEqual),
        Binary::NotEqual => by_kind(Op::LogicalNotEqual, Op::INotEqual),
        Binary::Less => by_sign(Op::SLessThan, Op::ULessThan),
        Binary::LessEqual => by_sign(Op::SLessThanEqual, Op::ULessThanEqual),
        Binary::Greater => by_sign(Op::SGreaterThan, Op::UGreaterThan),
        Binary::GreaterEqual => by_sign(Op::SGreaterThanEqual, Op::UGreaterThanEqual),
        Binary::And | Binary::LogicalAnd => by_kind(Op::LogicalAnd, Op::BitwiseAnd),
        Binary::InclusiveOr | Binary::LogicalOr => by_kind(Op::LogicalOr, Op::BitwiseOr),
        Binary::ExclusiveOr => Op::BitwiseXor,
        Binary::ShiftLeft => Op::ShiftLeftLogical,
        Binary::ShiftRight => by_sign(Op::ShiftRightArithmetic, Op::ShiftRightLogical),
    }
}
