//! Which operands AMD encodes inside the instruction, with no extra word for a literal.
//!
//! The hardware goes by bits, and so does this: -0.0 is not inline, and 0xffffffff is, as -1.

use serde::Deserialize;

use super::{ArchitectureCatalogue, TargetCapabilities};

/// An operand with its type. A float is rounded to that type first.
#[derive(Clone, Copy, Debug, PartialEq, Deserialize)]
#[cfg_attr(test, derive(ts_rs::TS))]
#[serde(rename_all = "camelCase")]
pub enum Constant {
    /// A signed 32-bit integer.
    I32(i32),
    /// An unsigned 32-bit integer.
    U32(u32),
    /// A signed 64-bit integer.
    I64(i64),
    /// An unsigned 64-bit integer.
    U64(u64),
    /// A half-precision float.
    F16(f64),
    /// A bfloat16 float.
    Bf16(f64),
    /// A single-precision float.
    F32(f64),
    /// A double-precision float.
    F64(f64),
}

const INLINE_MAGNITUDES: [f64; 4] = [0.5, 1.0, 2.0, 4.0];
/// The assembler takes this spelling for the constant in bf16 too, where rounding would miss it by one bit.
const PRINTED_INVERSE_TWO_PI: f64 = 0.159_154_94;
const BF16_CAPABILITY: &str = "HasBF16InlineConstants";

struct FloatFormat {
    width: u32,
    fraction_bits: u32,
    /// The bits of 1/(2π) in the hardware, which for bf16 and f64 are truncated, not rounded.
    inverse_two_pi: u64,
}

const F16: FloatFormat = FloatFormat { width: 16, fraction_bits: 10, inverse_two_pi: 0x3118 };
const BF16: FloatFormat = FloatFormat { width: 16, fraction_bits: 7, inverse_two_pi: 0x3e22 };
const F32: FloatFormat = FloatFormat { width: 32, fraction_bits: 23, inverse_two_pi: 0x3e22_f983 };
const F64: FloatFormat = FloatFormat { width: 64, fraction_bits: 52, inverse_two_pi: 0x3fc4_5f30_6dc9_c882 };

impl TargetCapabilities {
    /// `None` for a target that is not AMD's, or is older than gfx8, whose constants differ.
    pub fn is_inline_constant(&self, constant: Constant) -> Option<bool> {
        self.target.id.strip_prefix("gfx").is_some_and(|version| !version.starts_with(['6', '7'])).then(
            || match constant {
                Constant::I32(value) => F32.are_bits_inline(value.cast_unsigned().into()),
                Constant::U32(value) => F32.are_bits_inline(value.into()),
                Constant::I64(value) => F64.are_bits_inline(value.cast_unsigned()),
                Constant::U64(value) => F64.are_bits_inline(value),
                Constant::F16(value) => F16.is_inline(value),
                Constant::Bf16(value) => {
                    self.has_bf16_operands() && (value == PRINTED_INVERSE_TWO_PI || BF16.is_inline(value))
                }
                Constant::F32(value) => F32.is_inline(value),
                Constant::F64(value) => F64.is_inline(value),
            },
        )
    }

    /// rocRoller's files do not record this, so the built-in entry answers for them.
    fn has_bf16_operands(&self) -> bool {
        let builtin = ArchitectureCatalogue::builtin().find(&self.isa_version.id);
        self.has_capability(BF16_CAPABILITY)
            || builtin.is_some_and(|entry| entry.has_capability(BF16_CAPABILITY))
    }
}

impl FloatFormat {
    fn is_inline(&self, value: f64) -> bool {
        self.encode(value).is_some_and(|bits| self.are_bits_inline(bits))
    }

    fn are_bits_inline(&self, bits: u64) -> bool {
        let unused = 64 - self.width;
        let as_integer = (bits << unused).cast_signed() >> unused;
        let magnitude = bits & !(1 << (self.width - 1));
        (-16..=64).contains(&as_integer)
            || bits == self.inverse_two_pi
            || INLINE_MAGNITUDES.iter().any(|&inline| self.encode(inline) == Some(magnitude))
    }

    /// Rounds to nearest, ties to even. `None` for NaN, overflow and underflow, which the assembler refuses.
    fn encode(&self, value: f64) -> Option<u64> {
        if self.width == 64 {
            return value.is_finite().then_some(value.to_bits());
        }
        let max_exponent = (1 << (self.width - self.fraction_bits - 2)) - 1;
        let min_exponent = 1 - max_exponent;
        let exponent = ((value.abs().to_bits() >> 52) as i32 - 1023).max(min_exponent);
        let steps = value.abs() / 2f64.powi(exponent - self.fraction_bits as i32);
        let underflows = steps < f64::from(1 << self.fraction_bits) && steps.fract() != 0.0;
        if exponent > max_exponent || underflows {
            return None;
        }
        // The leading one of a normal number carries into the exponent field.
        let magnitude =
            (((exponent - min_exponent) as u64) << self.fraction_bits) + steps.round_ties_even() as u64;
        Some(u64::from(value.is_sign_negative()) << (self.width - 1) | magnitude)
    }
}
