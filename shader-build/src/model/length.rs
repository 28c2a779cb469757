//! Numbers that specialization constants may change.

use serde::Serialize;

/// The length of an array, or one side of a workgroup.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub enum Length {
    /// A literal, at least 1.
    Fixed(u32),
    /// The program decides.
    Runtime,
    /// Computed from specialization constants.
    Specialized {
        /// The value when every constant has its default.
        default: u32,
        /// How to compute it, unless that takes more than 32-bit integers and bools.
        expression: Option<Expression>,
    },
}

impl Length {
    /// The value without specialization, unless it is [`Self::Runtime`].
    pub fn value(&self) -> Option<u32> {
        match self {
            Self::Fixed(value) | Self::Specialized { default: value, .. } => Some(*value),
            Self::Runtime => None,
        }
    }

    /// As the count of a binding, like `4 descriptors`.
    pub fn describe_count(&self) -> String {
        match self.value() {
            Some(1) => "1 descriptor".into(),
            Some(count) => format!("{count} descriptors"),
            None => "a runtime-sized array".into(),
        }
    }

    /// The id of the constant that this simply is.
    pub fn spec_id(&self) -> Option<u32> {
        match self {
            Self::Specialized { expression: Some(expression), .. } => match expression.steps[..] {
                [Step::Constant { id, .. }] => Some(id),
                _ => None,
            },
            _ => None,
        }
    }
}

/// A computation on 32-bit words, in which a bool is 0 or 1.
#[derive(Clone, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub struct Expression {
    /// Each refers to earlier ones by index, and the last is the result.
    pub steps: Vec<Step>,
}

/// One value of an [`Expression`].
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub enum Step {
    Literal(u32),
    /// A specialization constant.
    Constant {
        id: u32,
        default: u32,
    },
    /// An operator on two earlier steps.
    Binary(Operator, usize, usize),
    /// The second step if the first is not 0, or else the third.
    Select(usize, usize, usize),
}

/// Wrapping integer arithmetic. SPIR-V's other operators are written in terms of these.
#[derive(Clone, Copy, Debug, PartialEq, Eq, Serialize)]
#[cfg_attr(feature = "watch", derive(serde::Deserialize))]
pub enum Operator {
    Add,
    Subtract,
    Multiply,
    /// Unsigned `a / b`.
    Divide,
    /// Signed `a / b`.
    SignedDivide,
    /// Unsigned `a % b`.
    Remainder,
    /// Signed `a % b`, with the sign of `a`.
    SignedRemainder,
    /// Signed `a % b`, with the sign of `b`.
    SignedModulo,
    ShiftLeft,
    /// Unsigned `a >> b`.
    ShiftRight,
    /// Signed `a >> b`.
    SignedShiftRight,
    And,
    Or,
    Xor,
    Equal,
    /// Unsigned `a < b`.
    Less,
    /// Signed `a < b`.
    SignedLess,
}

impl Operator {
    /// The result on integers of `bits` bits, or `None` where SPIR-V leaves it undefined.
    pub fn apply(self, a: u64, b: u64, bits: u32) -> Option<u64> {
        let spare = 64 - bits;
        let (signed_a, signed_b) = ((a << spare) as i64 >> spare, (b << spare) as i64 >> spare);
        let shift = (b < u64::from(bits)).then_some(b);
        let result = match self {
            Self::Add => a.wrapping_add(b),
            Self::Subtract => a.wrapping_sub(b),
            Self::Multiply => a.wrapping_mul(b),
            Self::Divide => a.checked_div(b)?,
            Self::SignedDivide => signed_a.checked_div(signed_b)? as u64,
            Self::Remainder => a.checked_rem(b)?,
            Self::SignedRemainder => signed_a.checked_rem(signed_b)? as u64,
            Self::SignedModulo => {
                let rest = signed_a.checked_rem(signed_b)?;
                let wrong_sign = rest != 0 && (rest < 0) != (signed_b < 0);
                (if wrong_sign { rest + signed_b } else { rest }) as u64
            }
            Self::ShiftLeft => a << shift?,
            Self::ShiftRight => a >> shift?,
            Self::SignedShiftRight => (signed_a >> shift?) as u64,
            Self::And => a & b,
            Self::Or => a | b,
            Self::Xor => a ^ b,
            Self::Equal => (a == b).into(),
            Self::Less => (a < b).into(),
            Self::SignedLess => (signed_a < signed_b).into(),
        };
        Some(result << spare >> spare)
    }
}
