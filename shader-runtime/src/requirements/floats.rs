//! What the controls over floating-point arithmetic need.

use alloc::vec::Vec;

use super::Requirement::{self, AnyOf, Property};
use super::extensions::KHR_SHADER_FMA;
use super::module::{Module, Number};
use super::{feature, op};

// Execution modes, and a decoration.
const DENORM_PRESERVE: u32 = 4459;
const DENORM_FLUSH_TO_ZERO: u32 = 4460;
const SIGNED_ZERO_INF_NAN_PRESERVE: u32 = 4461;
const ROUNDING_MODE_RTE: u32 = 4462;
const ROUNDING_MODE_RTZ: u32 = 4463;
const FAST_MATH_DEFAULT: u32 = 6028;
const FAST_MATH_MODE: u32 = 40;

/// The flags `NotNaN`, `NotInf` and `NSZ`.
const PRESERVES_NOTHING: u32 = 0b111;

macro_rules! by_width {
    ($($name:literal)*) => { [$([concat!($name, 16), concat!($name, 32), concat!($name, 64)]),*] };
}

/// The properties for the execution modes from [`DENORM_PRESERVE`] on.
const CONTROLS: [[&str; 3]; 5] = by_width!(
    "shaderDenormPreserveFloat" "shaderDenormFlushToZeroFloat"
    "shaderSignedZeroInfNanPreserveFloat" "shaderRoundingModeRTEFloat" "shaderRoundingModeRTZFloat"
);
const FMA: [&str; 3] = by_width!("shaderFmaFloat")[0];

/// What lets 32 bits have a mode of their own, and what lets each width.
macro_rules! independence {
    ($name:literal) => {{
        const ALL: Requirement = Property(concat!($name, " == ALL"));
        [AnyOf(&[Property(concat!($name, " == 32_BIT_ONLY")), ALL]), ALL]
    }};
}

pub(super) fn scan(module: &Module, all: &mut Vec<Requirement>) {
    let (mut denormals, mut rounding) = ([None; 3], [None; 3]);
    let preserve = |number| Some(control(SIGNED_ZERO_INF_NAN_PRESERVE, place(number?)?));
    let preserves = |flags: u32| flags & PRESERVES_NOTHING != PRESERVES_NOTHING;
    for instruction in module.instructions() {
        match instruction {
            (op::EXECUTION_MODE, &[_, mode @ DENORM_PRESERVE..=ROUNDING_MODE_RTZ, width]) => {
                let Some(place) = place(Number::Float(width)) else { continue };
                all.push(control(mode, place));
                match mode {
                    DENORM_PRESERVE | DENORM_FLUSH_TO_ZERO => denormals[place] = Some(mode),
                    ROUNDING_MODE_RTE | ROUNDING_MODE_RTZ => rounding[place] = Some(mode),
                    _ => {}
                }
            }
            (op::EXECUTION_MODE_ID, &[_, FAST_MATH_DEFAULT, of_type, flags])
                if module.constant(flags).is_some_and(preserves) =>
            {
                all.extend(preserve(module.number(of_type)));
            }
            (op::DECORATE, &[id, FAST_MATH_MODE, flags]) if preserves(flags) => {
                // A comparison or a conversion has its floats in its operand.
                let operand = module.source(id).and_then(|(_, operands)| operands.get(2));
                all.extend(preserve(module.number_of(id)));
                all.extend(preserve(operand.and_then(|&it| module.number_of(it))));
            }
            (op::FMA, &[result_type, ..]) => {
                let place = module.number(result_type).and_then(place);
                all.extend(place.map(|place| feature(FMA[place], &KHR_SHADER_FMA)));
            }
            _ => {}
        }
    }
    all.extend(of_mixed_modes(denormals, independence!("denormBehaviorIndependence")));
    all.extend(of_mixed_modes(rounding, independence!("roundingModeIndependence")));
}

/// Its place in a list for floats of 16, 32 and 64 bits.
fn place(number: Number) -> Option<usize> {
    [16, 32, 64].into_iter().position(|width| number == Number::Float(width))
}

fn control(mode: u32, place: usize) -> Requirement {
    Property(CONTROLS[(mode - DENORM_PRESERVE) as usize][place])
}

fn of_mixed_modes(modes: [Option<u32>; 3], needs: [Requirement; 2]) -> Option<Requirement> {
    let ([half, single, double], [single_apart, all_apart]) = (modes, needs);
    let differ = |a: Option<u32>, b: Option<u32>| a.zip(b).is_some_and(|(a, b)| a != b);
    if differ(half, double) {
        return Some(all_apart);
    }
    differ(single, half.or(double)).then_some(single_apart)
}
