//! The inputs of PyTorch's operators. They are kept as written, and parsed only for operators that launched something.

use serde::{Deserialize, Serialize};
use serde_json::Value;

use crate::import::trace_json::{RawTexts, text};
use crate::profile::{Collective, Id, Interner};

type Raw = Option<Id<Vec<u8>>>;

/// The arguments of an operator's event that repeat from call to call.
#[derive(Clone, Copy, Default, PartialEq, Eq, Hash, Serialize, Deserialize)]
pub(in crate::import) struct Inputs {
    dims: Raw,
    strides: Raw,
    types: Raw,
    values: Raw,
    /// Traces of 2021 have the Python stack here, innermost first and separated by semicolons.
    pub(super) call_stack: Raw,
    pub collective: Option<Id<Collective>>,
}

#[derive(Default, Serialize, Deserialize)]
pub(in crate::import) struct RawInputs {
    texts: RawTexts,
    all: Interner<Inputs>,
}

/// One input: a tensor, a list of tensors, or a plain value.
#[derive(Default)]
pub(super) struct Input {
    pub dims: Vec<u64>,
    /// Empty where they are not recorded.
    pub strides: Vec<u64>,
    pub dtype: String,
    /// As text, such as `[2, 2]` or `True`. It is `None` in traces that record no values.
    pub value: Option<String>,
}

impl RawInputs {
    /// Notes a member of an operator's `args` in `inputs`, and returns whether it was one of theirs.
    pub fn take(&mut self, inputs: &mut Inputs, key: &[u8], value: &[u8]) -> bool {
        let slot = match key {
            b"Input Dims" | b"Input dims" => &mut inputs.dims,
            b"Input Strides" => &mut inputs.strides,
            b"Input type" => &mut inputs.types,
            b"Concrete Inputs" => &mut inputs.values,
            b"Call stack" => &mut inputs.call_stack,
            _ => return false,
        };
        *slot = (!value.is_empty()).then(|| self.texts.intern(value));
        true
    }

    /// `None` for an operator that has none of them.
    pub fn intern(&mut self, inputs: &Inputs) -> Option<Id<Inputs>> {
        (*inputs != Inputs::default()).then(|| self.all.intern(inputs))
    }

    /// Takes over the inputs of another, and returns what turns its ids into ours.
    pub(super) fn absorb(
        &mut self,
        other: Self,
        collective_id: &dyn Fn(Id<Collective>) -> Id<Collective>,
    ) -> impl Fn(Id<Inputs>) -> Id<Inputs> + use<> {
        let text_id = self.texts.absorb(other.texts);
        let renumbered = |inputs: &Inputs| Inputs {
            dims: inputs.dims.map(&text_id),
            strides: inputs.strides.map(&text_id),
            types: inputs.types.map(&text_id),
            values: inputs.values.map(&text_id),
            call_stack: inputs.call_stack.map(&text_id),
            collective: inputs.collective.map(collective_id),
        };
        let ids: Vec<_> = other.all.iter().map(|inputs| self.all.intern(&renumbered(inputs))).collect();
        move |id| ids[id.index()]
    }

    pub fn blank() -> Inputs {
        Inputs::default()
    }

    pub(super) fn get(&self, id: Id<Inputs>) -> &Inputs {
        &self.all[id]
    }

    pub(super) fn call_stack(&self, id: Id<Vec<u8>>) -> String {
        text(&self.texts[id]).into_owned()
    }

    /// It is empty without shapes, and `None` for sizes that no tensor can have.
    pub(super) fn parse(&self, id: Id<Inputs>) -> Option<Vec<Input>> {
        let Inputs { dims, strides, types, values, .. } = self.all[id];
        let list = |raw: Raw| raw.map(|raw| serde_json::from_slice::<Vec<Value>>(&self.texts[raw]).ok());
        let [strides, types, values] =
            [strides, types, values].map(|raw| list(raw).flatten().unwrap_or_default());
        let input = |(at, dims): (usize, &Value)| {
            Some(Input {
                dims: sizes(dims)?,
                strides: strides.get(at).and_then(sizes).unwrap_or_default(),
                dtype: types.get(at).and_then(Value::as_str).unwrap_or_default().to_owned(),
                value: values.get(at).and_then(Value::as_str).map(str::to_owned),
            })
        };
        list(dims).unwrap_or(Some(Vec::new()))?.iter().enumerate().map(input).collect()
    }
}

/// A list of tensors nests one level deeper, and has no sizes of its own.
fn sizes(value: &Value) -> Option<Vec<u64>> {
    value.as_array()?.iter().filter(|size| !size.is_array()).map(Value::as_u64).collect()
}

impl Input {
    /// `None` for anything but a tensor of a type that we know.
    pub fn element_bytes(&self) -> Option<u64> {
        element_bytes(&self.dtype)
    }

    /// The elements that lie in memory. An axis that was expanded has a stride of 0, and repeats the same ones.
    pub fn stored_elements(&self) -> Option<u64> {
        product(
            self.dims
                .iter()
                .enumerate()
                .filter(|&(axis, _)| self.strides.get(axis) != Some(&0))
                .map(|(_, size)| size),
        )
    }
}

/// `None` where it overflows.
pub(super) fn product<'a>(sizes: impl IntoIterator<Item = &'a u64>) -> Option<u64> {
    sizes.into_iter().try_fold(1_u64, |product, &size| product.checked_mul(size))
}

pub(super) fn element_bytes(dtype: &str) -> Option<u64> {
    Some(match dtype.to_ascii_lowercase().trim_start_matches("c10::") {
        "double" | "long" | "long int" => 8,
        "float" | "int" => 4,
        "half" | "bfloat16" | "short" | "short int" => 2,
        "byte" | "char" | "signed char" | "unsigned char" | "bool" => 1,
        other => return other.starts_with("float8").then_some(1),
    })
}
