//! 16-bit floats.

use core::cmp::Ordering;
use core::fmt;

use bytemuck::{Pod, Zeroable};

/// An IEEE 754 half-precision float: `float16_t` in GLSL, `half` in HLSL with 16-bit types.
#[derive(Clone, Copy, Default)]
#[repr(transparent)]
pub struct F16(u16);

// SAFETY: it is one `u16`.
unsafe impl Zeroable for F16 {}
// SAFETY: it is one `u16`.
unsafe impl Pod for F16 {}

const SIGN: u16 = 0x8000;
const INFINITY: u16 = 0x7c00;
/// How far the exponent's bias is below an `f32`'s.
const BIAS_GAP: u32 = 127 - 15;
/// The distance between the smallest values, 2⁻²⁴.
const SMALLEST: f32 = 1.0 / 16_777_216.0;

impl F16 {
    /// The float with these bits.
    pub const fn from_bits(bits: u16) -> Self {
        Self(bits)
    }

    /// Its bits.
    pub const fn to_bits(self) -> u16 {
        self.0
    }

    /// The nearest value, and the even one of two. From 65520 on that is infinity.
    pub const fn from_f32(value: f32) -> Self {
        let magnitude = value.abs();
        let bits = if value.is_nan() {
            INFINITY | 0x200
        } else if magnitude >= 65520.0 {
            INFINITY
        } else if magnitude < 1024.0 * SMALLEST {
            // Between 0.5 and 1 an `f32` has steps of `SMALLEST`, so the sum rounds as we must.
            ((magnitude + 0.5).to_bits() - 0.5_f32.to_bits()) as u16
        } else {
            let bits = magnitude.to_bits() - (BIAS_GAP << 23);
            ((bits + 0xfff + ((bits >> 13) & 1)) >> 13) as u16
        };
        Self(if value.is_sign_negative() { bits | SIGN } else { bits })
    }

    /// The same value, exactly.
    pub const fn to_f32(self) -> f32 {
        let bits = self.0 & !SIGN;
        let magnitude = match bits {
            ..0x400 => bits as f32 * SMALLEST,
            0x400..INFINITY => f32::from_bits(((bits as u32) << 13) + (BIAS_GAP << 23)),
            INFINITY => f32::INFINITY,
            _ => f32::NAN,
        };
        if self.0 & SIGN == 0 { magnitude } else { -magnitude }
    }
}

impl From<F16> for f32 {
    fn from(value: F16) -> Self {
        value.to_f32()
    }
}

impl PartialEq for F16 {
    fn eq(&self, other: &Self) -> bool {
        self.to_f32() == other.to_f32()
    }
}

impl PartialOrd for F16 {
    fn partial_cmp(&self, other: &Self) -> Option<Ordering> {
        self.to_f32().partial_cmp(&other.to_f32())
    }
}

impl fmt::Debug for F16 {
    fn fmt(&self, f: &mut fmt::Formatter<'_>) -> fmt::Result {
        self.to_f32().fmt(f)
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn known_values() {
        let known = [(1.0, 0x3c00), (-2.0, 0xc000), (65504.0, 0x7bff), (SMALLEST, 1), (-0.0, SIGN)];
        for (value, bits) in known {
            assert_eq!((F16::from_f32(value).0, F16(bits).to_f32()), (bits, value));
        }
        assert_eq!([65519.9, 65520.0].map(|value| F16::from_f32(value).0), [0x7bff, INFINITY]);
        assert!(F16::from_f32(f32::NAN).to_f32().is_nan());
    }

    #[test]
    fn every_value_survives_and_every_tie_goes_to_the_even_side() {
        for bits in 0..INFINITY - 1 {
            let (low, high) = (F16(bits).to_f32(), F16(bits + 1).to_f32());
            let middle = low.midpoint(high);
            let rounded = [low, middle.next_down(), middle, middle.next_up()].map(F16::from_f32);
            assert_eq!(rounded.map(F16::to_bits), [bits, bits, bits + (bits & 1), bits + 1]);
        }
    }
}
