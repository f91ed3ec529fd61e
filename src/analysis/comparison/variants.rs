//! A kernel's name without what an autotuner or a library's heuristics choose.

use crate::analysis::kind::is_inductors;
use crate::profile::Signature;

/// Alone or with a number.
#[rustfmt::skip]
const TUNING_WORDS: &[&str] = &[
    "sm", "gfx", "maxwell", "volta", "turing", "ampere", "hopper", "stage", "stages", "align", "ldg", "warps", "numwarps",
    "numstages", "tile", "splitk", "bm", "bn", "bk", "blockm", "blockn", "blockk",
];
/// Tile sizes are multiples of this; other numbers more likely tell kernels apart.
const TILE_STEP: u32 = 16;

pub(super) fn family(signature: &Signature) -> String {
    let arguments =
        signature.arguments.iter().flatten().filter(|word| !is_number(word.trim_start_matches('-')));
    [&signature.base].into_iter().chain(arguments).map(|word| stem(word)).collect::<Vec<_>>().join(" ")
}

/// The name without its number, for a kernel that Inductor or XLA has generated.
pub(super) fn generated_stem(name: &str) -> Option<&str> {
    let stem =
        name.rsplit_once(['_', '.']).filter(|(_, last)| is_number(last)).map_or(name, |(stem, _)| stem);
    (is_inductors(stem) || stem == "fusion" || stem.ends_with("_fusion")).then_some(stem)
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

fn stem(name: &str) -> String {
    // AMD's Tensile lists the problem first, and from the macro tile on only its choices.
    let name = name.split_once("_MT").filter(|_| name.contains("Cijk_")).map_or(name, |(problem, _)| problem);
    let name = name.to_ascii_lowercase();
    let parts: Vec<_> = name.split('_').collect();
    if let ["nvjet", types, .., layout] = parts.as_slice() {
        return format!("nvjet {types} {layout}");
    }
    let is_tuning_word =
        |part: &str| TUNING_WORDS.contains(&part.trim_end_matches(|c: char| c.is_ascii_digit()));
    let is_choice = |at: usize| {
        let part = parts[at];
        let is_tile = part
            .as_bytes()
            .windows(3)
            .any(|it| it[1] == b'x' && it[0].is_ascii_digit() && it[2].is_ascii_digit());
        // Inductor numbers its kernels, and early Triton lists its arguments as in `0d1d2de`.
        let is_generated = (parts[0] == "triton" && is_number(part)) || part.starts_with("0d1");
        let is_setting = part.parse().is_ok_and(|number: u32| {
            (number > 0 && number.is_multiple_of(TILE_STEP)) || (at > 0 && is_tuning_word(parts[at - 1]))
        });
        is_tile || is_generated || is_setting || is_tuning_word(part)
    };
    let kept: Vec<_> = (0..parts.len()).filter(|&at| !is_choice(at)).map(|at| parts[at]).collect();
    if kept.is_empty() { name } else { kept.join("_") }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn variants_share_a_family_and_other_kernels_do_not() {
        let is_same = |one, other| family(&Signature::of(one)) == family(&Signature::of(other));
        assert!(is_same("ampere_sgemm_128x64_nn", "volta_sgemm_32x32_sliced1x4_nn"));
        assert!(is_same("triton_poi_fused_add_3", "triton_poi_fused_add_12"));
        assert!(is_same("void tiled<128, 64, float>(float*)", "void tiled<64, 64, float>(float*)"));
        assert!(is_same("matmul_BLOCK_M_128_num_warps_4", "matmul_BLOCK_M_64_num_warps_8"));
        assert!(is_same("Cijk_Ailk_Bljk_BBS_MT256x256x64_SN_GSU1", "Cijk_Ailk_Bljk_BBS_MT64x64x32_SE_GSU4"));
        assert!(is_same("nvjet_tst_128x256_64x4_2x1_v_bz_coopA_TNT", "nvjet_tst_64x8_64x16_4x1_h_bz_TNT"));
        assert!(!is_same("ampere_sgemm_128x64_nn", "ampere_sgemm_128x64_tn"));
        assert!(!is_same("void tiled<128, float>(float*)", "void tiled<128, double>(double*)"));
        assert!(!is_same("pass_1", "pass_2"));
        assert!(!is_same("stage1", "stage2"));
        assert!(!is_same("conv2d_f16", "conv3d_f16"));
    }
}
