//! The numbers that rocRoller's MessagePack uses for names: positions in its enumerations.
//!
//! They shift between releases and the file has no version. These are those of commit d7917613d7bd
//! of ROCm/rocRoller (September 2025).

/// Names in order of their numbers, from 0.
pub(super) struct Numbering {
    /// What is numbered, for messages.
    pub noun: &'static str,
    names: &'static str,
}

pub(super) const WAIT_QUEUES: Numbering = Numbering {
    noun: "wait queue",
    names: "LoadQueue StoreQueue SendMsgQueue SMemQueue DSQueue EXPQueue VSQueue FinalInstruction",
};

pub(super) const CAPABILITIES: Numbering = Numbering { noun: "capability", names: CAPABILITY_NAMES };

const CAPABILITY_NAMES: &str = "
    SupportedISA HasExplicitScalarCO HasExplicitScalarCOCI HasExplicitVectorCO HasExplicitVectorCOCI
    HasExplicitVectorRevCO HasExplicitVectorRevCOCI HasExplicitVectorRevNC HasExplicitNC HasDirectToLds
    HasWiderDirectToLds HasAddLshl HasLshlOr HasSMulHi HasCodeObjectV3 HasCodeObjectV4 HasCodeObjectV5
    HasMFMA HasMFMA_fp8 HasMFMA_f8f6f4 HasMFMA_scale_f8f6f4 HasMFMA_f64 HasMFMA_bf16_32x32x4
    HasMFMA_bf16_32x32x4_1k HasMFMA_bf16_32x32x8_1k HasMFMA_bf16_16x16x8 HasMFMA_bf16_16x16x16_1k
    HasMFMA_16x16x32_f16 HasMFMA_32x32x16_f16 HasMFMA_16x16x32_bf16 HasMFMA_32x32x16_bf16 HasWMMA
    HasWMMA_F16_ACC HasWMMA_f32_16x16x16_f16 HasWMMA_f16_16x16x16_f16 HasWMMA_bf16_16x16x16_bf16
    HasWMMA_f32_16x16x16_f8 HasAccumOffset HasGlobalOffset v_mac_f16 v_fma_f16 v_fmac_f16 v_pk_fma_f16
    v_pk_fmac_f16 v_mad_mix_f32 v_fma_mix_f32 v_dot2_f32_f16 v_dot2c_f32_f16 v_dot4c_i32_i8
    v_dot4_i32_i8 v_mac_f32 v_fma_f32 v_fmac_f32 v_mov_b64 v_add3_u32 s_barrier s_barrier_signal
    HasAtomicAdd MaxVmcnt MaxLgkmcnt MaxExpcnt HasExpcnt SupportedSource Waitcnt0Disabled SeparateVscnt
    HasSplitWaitCounters CMPXWritesSGPR HasWave32 HasWave64 DefaultWavefrontSize HasAccCD
    ArchAccUnifiedRegs PackedWorkitemIDs HasBlockScaling32 DefaultScaleBlockSize HasE8M0Scale HasXnack
    UnalignedVGPRs UnalignedSGPRs MaxLdsSize HasNaNoo HasDSReadTransposeB16 HasDSReadTransposeB8
    HasDSReadTransposeB6 HasDSReadTransposeB4 ds_read_b64_tr_b16 ds_read_b64_tr_b8 ds_read_b96_tr_b6
    ds_read_b64_tr_b4 DSReadTransposeB6PaddingBytes HasPRNG HasPermLanes16 HasPermLanes32
    WorkgroupIdxViaTTMP HasBufferOutOfBoundsCheckOption HasXCC DefaultRemapXCCValue";

impl Numbering {
    pub fn name(&self, number: usize) -> Option<&'static str> {
        self.names.split_ascii_whitespace().nth(number)
    }

    pub fn number(&self, name: &str) -> Option<usize> {
        self.names.split_ascii_whitespace().position(|known| known == name)
    }
}
