//! The operations that tensor instructions do, for reports that count the instructions but not the operations.

/// The type of a matrix instruction's inputs and the operations of one thread's execution of it, from an opcode such
/// as `HGMMA.64x128x16.F32.BF16` or `IMMA.16832.S8.S8`.
pub(super) fn of_opcode(opcode: &str) -> Option<(&'static str, f64)> {
    let parts: Vec<_> = opcode.split('.').collect();
    let has = |part: &str| parts.contains(&part);
    let of_type = match parts[0] {
        // Volta takes several instructions for one product.
        _ if opcode.contains(".STEP") => return None,
        "HMMA" | "HGMMA" if has("BF16") => "bf16",
        "HMMA" | "HGMMA" if has("TF32") => "tf32",
        "HMMA" | "HGMMA" => "fp16",
        "QMMA" | "QGMMA" => "fp8",
        "IMMA" | "IGMMA" if has("S4") || has("U4") => "int4",
        "IMMA" | "IGMMA" => "int8",
        "DMMA" => "fp64",
        _ => return None,
    };
    // The four warps of a group share one of Hopper's products.
    let threads = if parts[0].ends_with("GMMA") { 128.0 } else { 32.0 };
    Some((of_type, 2.0 * parts.iter().find_map(|part| multiplications(part))? / threads))
}

/// Of a shape such as `64x128x16`, or `16816` for 16 × 8 × 16.
fn multiplications(shape: &str) -> Option<f64> {
    let number = |text: &str| text.parse::<u16>().ok().map(f64::from);
    if shape.contains('x') {
        return shape.split('x').map(number).product();
    }
    let [sixteen, eight] = [("168", 16.0), ("88", 8.0)]
        .map(|(start, rows)| Some(rows * 8.0 * number(shape.strip_prefix(start)?)?));
    sixteen.or(eight)
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_opcode_gives_its_type_and_its_work() {
        assert_eq!(of_opcode("HGMMA.64x128x16.F32.BF16"), Some(("bf16", 2048.0)));
        assert_eq!(of_opcode("HMMA.1688.F32"), Some(("fp16", 64.0)));
        assert_eq!(of_opcode("IMMA.16832.S8.S8.SAT"), Some(("int8", 256.0)));
        assert_eq!(of_opcode("DMMA.884"), Some(("fp64", 16.0)));
        assert_eq!(["HFMA2.MMA", "HMMA.884.F32.F32.STEP0", "HMMA"].map(of_opcode), [None; 3]);
    }
}
