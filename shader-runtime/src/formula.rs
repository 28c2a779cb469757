//! Numbers that specialization constants may change: array lengths and workgroup sizes.

use crate::{Shader, SpecConstant, Specialize};

/// A number, and how to compute it from specialization constants.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Formula {
    Fixed(u32),
    /// Its default, and steps that refer to earlier ones by index and end with the result. There
    /// are none if it takes more than 32-bit integers.
    Specialized(u32, &'static [Step]),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Step {
    Literal(u32),
    Constant { id: u32, default: u32 },
    Binary(Operator, usize, usize),
    Select(usize, usize, usize),
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash)]
#[doc(hidden)]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    Divide,
    SignedDivide,
    Remainder,
    SignedRemainder,
    SignedModulo,
    ShiftLeft,
    ShiftRight,
    SignedShiftRight,
    And,
    Or,
    Xor,
    Equal,
    Less,
    SignedLess,
}

/// `shader-build` writes no longer formula.
const MAX_STEPS: usize = 256;

impl Formula {
    pub(crate) const fn default(self) -> u32 {
        let (Self::Fixed(value) | Self::Specialized(value, _)) = self;
        value
    }

    /// Its value, unless that is unknown, undefined or not positive. `owner` is the shader that it
    /// is from, if that is known.
    pub(crate) fn evaluate(
        self,
        specialization: &impl Specialize,
        owner: Option<&Shader>,
    ) -> Option<u32> {
        let steps = match self {
            Self::Specialized(default, []) if specialization.is_default() => return Some(default),
            Self::Specialized(_, steps) => steps,
            Self::Fixed(value) => return Some(value),
        };
        // An undefined step spoils only what uses it: a select may pass it over.
        let mut values = [None; MAX_STEPS];
        for (index, step) in steps.iter().enumerate() {
            *values.get_mut(index)? = match *step {
                Step::Literal(value) => Some(value),
                Step::Constant { id, default } => constant(specialization, owner, id, default),
                Step::Binary(operator, a, b) => {
                    values[a].zip(values[b]).and_then(|(a, b)| operator.apply(a, b))
                }
                Step::Select(test, yes, no) => {
                    values[test].and_then(|test| values[if test != 0 { yes } else { no }])
                }
            };
        }
        values[steps.len().checked_sub(1)?].filter(|value| value.cast_signed() > 0)
    }
}

/// `None` if stages give `id` several meanings and values, and nothing tells which is meant.
fn constant(all: &impl Specialize, owner: Option<&Shader>, id: u32, default: u32) -> Option<u32> {
    let is_meant = |it: &SpecConstant| match owner {
        Some(shader) => it.is_for(shader, all),
        None => !it.shares_id(all) || it.default().bits() == default.into(),
    };
    let values = all.values().filter(|(it, _)| it.id() == id && is_meant(it));
    let mut values = values.map(|(_, value)| value.bits() as u32);
    let first = values.next().unwrap_or(default);
    values.all(|other| other == first).then_some(first)
}

impl Operator {
    fn apply(self, a: u32, b: u32) -> Option<u32> {
        let (x, y) = (a.cast_signed(), b.cast_signed());
        Some(match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::SignedDivide => x.checked_div(y)?.cast_unsigned(),
            Self::Remainder => a.checked_rem(b)?,
            Self::SignedRemainder => x.checked_rem(y)?.cast_unsigned(),
            Self::SignedModulo => match x.checked_rem(y)? {
                rest if rest != 0 && (rest ^ y) < 0 => (rest + y).cast_unsigned(),
                rest => rest.cast_unsigned(),
            },
            Self::ShiftLeft => a.checked_shl(b)?,
            Self::ShiftRight => a.checked_shr(b)?,
            Self::SignedShiftRight => x.checked_shr(b)?.cast_unsigned(),
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Equal => u32::from(a == b),
            Self::Less => u32::from(a < b),
            Self::SignedLess => u32::from(x < y),
        })
    }
}
