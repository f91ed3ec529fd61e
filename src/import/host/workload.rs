//! The arithmetic and the memory traffic of PyTorch's operators, from the shapes of their inputs.
//! Outputs are never recorded, so their sizes are worked out.

use super::inputs::{Input, product};
use crate::device::DataType;
use crate::profile::Workload;

#[derive(Clone, Copy)]
enum Model {
    /// `left` is the position of the left matrix. A bias stands before it.
    Matrix {
        left: usize,
    },
    /// `causal` is the position of `is_causal`.
    Attention {
        is_backward: bool,
        causal: usize,
    },
    Convolution,
    ConvolutionBackward,
}

fn model(operator: &str) -> Option<Model> {
    let attention = |is_backward, causal| Model::Attention { is_backward, causal };
    Some(match operator.strip_prefix("aten::")? {
        "mm" | "bmm" | "_scaled_mm" | "_int_mm" => Model::Matrix { left: 0 },
        "addmm" | "baddbmm" | "_addmm_activation" => Model::Matrix { left: 1 },
        "convolution" => Model::Convolution,
        "convolution_backward" => Model::ConvolutionBackward,
        name => match name.strip_prefix("_scaled_dot_product_")? {
            "flash_attention" => attention(false, 4),
            "efficient_attention" | "cudnn_attention" => attention(false, 6),
            "flash_attention_backward" | "efficient_attention_backward" => attention(true, 11),
            "cudnn_attention_backward" => attention(true, 14),
            _ => return None,
        },
    })
}

/// Whether all kernels inside this operator are charged to it, as the work that its shapes imply.
pub(super) fn is_modelled(operator: &str) -> bool {
    model(operator).is_some()
}

/// Why an operator has no workload.
pub(super) enum NoWorkload {
    /// The trace lacks its shapes or the values that they need, or we have no formula for it.
    Unknown,
    /// Its shapes do not fit the operator, or no GPU could hold them.
    Absurd,
}

/// No single call does more, or moves more bytes.
const MOST_FLOPS: u64 = 1 << 62;
const MOST_BYTES: u64 = 1 << 44;

pub(super) fn workload(operator: &str, inputs: &[Input]) -> Result<Workload, NoWorkload> {
    let has_values = inputs.first().ok_or(NoWorkload::Unknown)?.value.is_some();
    let cost = match model(operator) {
        Some(Model::Matrix { left }) => matrix(inputs, left),
        Some(_) if !has_values => return Err(NoWorkload::Unknown),
        Some(Model::Attention { is_backward, causal }) => attention(inputs, is_backward, causal),
        Some(Model::Convolution) => convolution(inputs),
        Some(Model::ConvolutionBackward) => convolution_backward(inputs),
        None if inputs[0].element_bytes().is_none() => return Err(NoWorkload::Unknown),
        None if has_output(operator, inputs) => streaming(inputs, Traffic::EachOnce),
        None => streaming(inputs, traffic(operator).ok_or(NoWorkload::Unknown)?),
    };
    let is_possible = |cost: &Cost| cost.flops < Some(MOST_FLOPS) && cost.bytes < Some(MOST_BYTES);
    let Cost { shown, main, flops, bytes, unaligned_size } =
        cost.filter(is_possible).ok_or(NoWorkload::Absurd)?;
    Ok(Workload {
        operator: operator.to_owned(),
        shapes: shown.into_iter().map(|input| input.dims.clone()).collect(),
        dtype: Some(main.dtype.clone()).filter(|dtype| !dtype.is_empty()),
        data_type: data_type(&main.dtype),
        flops,
        bytes,
        unaligned_size,
    })
}

struct Cost<'a> {
    /// The inputs that tell one call from another.
    shown: Vec<&'a Input>,
    /// The input whose type the arithmetic is done in.
    main: &'a Input,
    flops: Option<u64>,
    bytes: Option<u64>,
    unaligned_size: Option<u64>,
}

impl<'a> Cost<'a> {
    /// `elements` are the sizes of all tensors that are moved, each `passes` times.
    fn of(shown: &'a [Input], main: &'a Input, flops: u64, elements: &[u64], passes: u64) -> Option<Self> {
        let elements =
            elements.iter().try_fold(0_u64, |sum, &count| sum.checked_add(count))?.checked_mul(passes)?;
        let bytes = main.element_bytes().map(|size| size.saturating_mul(elements));
        Some(Self { shown: shown.iter().collect(), main, flops: Some(flops), bytes, unaligned_size: None })
    }
}

fn data_type(dtype: &str) -> Option<DataType> {
    Some(match dtype.trim_start_matches("c10::") {
        "double" => DataType::Fp64,
        "float" => DataType::Fp32,
        "Half" => DataType::Fp16,
        "BFloat16" => DataType::Bf16,
        other => return other.starts_with("Float8").then_some(DataType::Fp8),
    })
}

fn matrix(inputs: &[Input], left: usize) -> Option<Cost<'_>> {
    let shown = inputs.get(..left + 2)?;
    let (a, b) = (&shown[left], &shown[left + 1]);
    let ((&k, rows), &[.., inner, n]) = (a.dims.split_last()?, b.dims.as_slice()) else { return None };
    let (a_count, output) = (product(&a.dims).filter(|_| k == inner)?, product(rows)?.checked_mul(n)?);
    let bias = if left == 1 { product(&shown[0].dims)? } else { 0 };
    let cost =
        Cost::of(shown, a, product(&[2, a_count, n])?, &[a_count, product(&b.dims)?, output, bias], 1)?;
    // What counts is the distance from row to row in memory. For a transposed matrix, that is its other size.
    let pitch = |it: &Input, size| it.strides.iter().rev().take(2).copied().max().unwrap_or(size);
    let element_bytes = a.element_bytes().filter(|&bytes| bytes <= 2);
    let is_unaligned = |&size: &u64| size > 64 && element_bytes.is_some_and(|bytes| size % (16 / bytes) != 0);
    Some(Cost { unaligned_size: [n, pitch(a, k), pitch(b, n)].into_iter().find(is_unaligned), ..cost })
}

fn attention(inputs: &[Input], is_backward: bool, causal: usize) -> Option<Cost<'_>> {
    let shown = inputs.get(usize::from(is_backward)..)?.get(..3)?;
    let [(&query_width, queries), (_, keys), (&value_width, _)] =
        [shown[0].dims.split_last()?, shown[1].dims.split_last()?, shown[2].dims.split_last()?];
    let (rows, key_count) = (product(queries)?, *keys.last()?);
    let is_halved = is_true(inputs.get(causal)?) && queries.last() == Some(&key_count);
    let forward =
        product(&[rows, key_count, query_width.checked_add(value_width)?, if is_halved { 1 } else { 2 }])?;
    let elements = [
        product(&shown[0].dims)?,
        product(&shown[1].dims)?,
        product(&shown[2].dims)?,
        rows.checked_mul(value_width)?,
    ];
    let (flops, passes) = if is_backward { (forward.checked_mul(5)? / 2, 2) } else { (forward, 1) };
    Cost::of(shown, &shown[0], flops, &elements, passes)
}

fn is_true(input: &Input) -> bool {
    input.value.as_deref() == Some("True")
}

/// The number for one axis in a value such as `[2, 2]`. A single number stands for all axes.
fn number_at(input: &Input, axis: usize) -> Option<u64> {
    let numbers: Vec<_> = input.value.as_deref()?.trim_matches(['[', ']']).split(',').collect();
    numbers[axis % numbers.len()].trim().parse().ok()
}

fn convolution(inputs: &[Input]) -> Option<Cost<'_>> {
    let [x, weight, _, stride, padding, dilation, transposed, extra, groups, ..] = inputs else {
        return None;
    };
    let ([batch, _, sizes @ ..], [filters, channels, kernel @ ..]) =
        (x.dims.as_slice(), weight.dims.as_slice())
    else {
        return None;
    };
    let size = |(axis, (&size, &kernel)): (usize, (&u64, &u64))| {
        let [stride, padding, dilation] =
            [number_at(stride, axis)?, number_at(padding, axis)?, number_at(dilation, axis)?];
        let (reach, padded) =
            (dilation.checked_mul(kernel.checked_sub(1)?)?.checked_add(1)?, padding.checked_mul(2)?);
        if is_true(transposed) {
            let whole = size
                .checked_sub(1)?
                .checked_mul(stride)?
                .checked_add(reach)?
                .checked_add(number_at(extra, axis)?)?;
            return whole.checked_sub(padded);
        }
        Some(size.checked_add(padded)?.checked_sub(reach)?.checked_div(stride)? + 1)
    };
    let output_sizes: Vec<_> = sizes.iter().zip(kernel).enumerate().map(size).collect::<Option<_>>()?;
    let output_channels =
        if is_true(transposed) { channels.checked_mul(number_at(groups, 0)?)? } else { *filters };
    let elements = [
        product(&x.dims)?,
        product(&weight.dims)?,
        product(output_sizes.iter().chain([batch, &output_channels]))?,
    ];
    let positions = elements[if is_true(transposed) { 0 } else { 2 }];
    Cost::of(&inputs[..2], x, product(&[2, positions, product(&weight.dims[1..])?])?, &elements, 1)
}

fn convolution_backward(inputs: &[Input]) -> Option<Cost<'_>> {
    let [gradient, x, weight, _, _, _, _, transposed, _, _, mask, ..] = inputs else { return None };
    // The mask says which of the gradients for the input and the weight are computed.
    let passes =
        mask.value.as_deref()?.split(',').take(2).filter(|wanted| wanted.contains("True")).count() as u64;
    let elements = [product(&x.dims)?, product(&weight.dims)?, product(&gradient.dims)?];
    let positions = elements[if is_true(transposed) { 0 } else { 2 }];
    Cost::of(
        &inputs[..3],
        x,
        product(&[2 * passes, positions, product(weight.dims.get(1..)?)?])?,
        &elements,
        passes,
    )
}

/// What an operator without notable arithmetic reads and writes.
#[derive(Clone, Copy, PartialEq)]
enum Traffic {
    /// It reads every tensor, and writes one as large as the largest.
    Map,
    /// The same, with one byte for each result.
    Compare,
    /// Each tensor is read or written once, as in a copy or a fill. A reduction's output is too small to count.
    EachOnce,
}

#[rustfmt::skip]
const MAPS: &[&str] = &[
    "add", "sub", "rsub", "mul", "div", "neg", "abs", "exp", "log", "sqrt", "rsqrt", "pow", "reciprocal", "sin", "cos",
    "tanh", "sigmoid", "relu", "gelu", "silu", "clamp", "clamp_min", "where", "masked_fill", "addcmul", "addcdiv", "lerp",
    "native_dropout", "threshold_backward", "gelu_backward", "silu_backward", "sigmoid_backward", "tanh_backward",
    "_softmax", "_log_softmax", "_softmax_backward_data", "_log_softmax_backward_data", "native_layer_norm",
    "native_layer_norm_backward", "native_group_norm", "_fused_rms_norm", "native_batch_norm", "native_batch_norm_backward",
    "cudnn_batch_norm", "cudnn_batch_norm_backward", "miopen_batch_norm", "miopen_batch_norm_backward",
];

/// Whether the call is of the form with `out=`, whose result is listed after its inputs.
fn has_output(operator: &str, inputs: &[Input]) -> bool {
    let position = match operator.trim_start_matches("aten::") {
        "neg" | "abs" | "exp" | "log" | "sqrt" | "rsqrt" | "reciprocal" | "sin" | "cos" | "tanh"
        | "sigmoid" | "silu" => 1,
        "mul" | "div" | "pow" | "clamp_min" | "gelu" | "eq" | "ne" | "lt" | "le" | "gt" | "ge" => 2,
        "add" | "sub" | "clamp" | "where" | "lerp" => 3,
        "addcmul" | "addcdiv" => 4,
        _ => return false,
    };
    inputs.get(position).is_some_and(|input| !input.dims.is_empty())
}

fn traffic(operator: &str) -> Option<Traffic> {
    // A trailing underscore means in place, which moves the same bytes.
    match operator.strip_prefix("aten::")?.trim_end_matches('_') {
        "copy" | "fill" | "sum" | "mean" | "amax" | "amin" | "argmax" | "linalg_vector_norm" => {
            Some(Traffic::EachOnce)
        }
        "eq" | "ne" | "lt" | "le" | "gt" | "ge" => Some(Traffic::Compare),
        name => MAPS.contains(&name).then_some(Traffic::Map),
    }
}

fn streaming(inputs: &[Input], traffic: Traffic) -> Option<Cost<'_>> {
    let shown: Vec<_> =
        inputs.iter().filter(|it| it.element_bytes().is_some() && !it.dims.is_empty()).collect();
    let (mut bytes, mut output) = (0_u64, 0);
    for input in &shown {
        let size = input.element_bytes()?;
        bytes = bytes.checked_add(input.stored_elements()?.checked_mul(size)?)?;
        output = output.max(product(&input.dims)?.checked_mul(if traffic == Traffic::Compare {
            1
        } else {
            size
        })?);
    }
    let bytes = bytes.checked_add(if traffic == Traffic::EachOnce { 0 } else { output })?;
    Some(Cost {
        main: &inputs[0],
        shown,
        flops: None,
        bytes: (bytes > 0).then_some(bytes),
        unaligned_size: None,
    })
}
