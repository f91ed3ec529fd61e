use crate::import::trace_json::{Fields, number, triple, unsigned};
use crate::profile::{Shape, SharedMemory};

/// The `args` of a kernel or of its launch call.
#[derive(Default)]
pub(super) struct Arguments {
    pub device: Option<u32>,
    pub stream: Option<u32>,
    pub correlation: Option<u64>,
    pub external_id: Option<u64>,
    /// Boxed, as it is large and few events need it.
    pub shape: Option<Box<Shape>>,
}

impl Arguments {
    /// Takes the ids at the front, as far as they are in the order that PyTorch writes them; `take` does the rest.
    pub fn take_usual_ids(&mut self, from: &mut Fields) {
        let mut fields = *from;
        if let Some(id) = fields.number_of(b"\"External id\":") {
            self.external_id = unsigned(id);
        }
        if fields.number_of(b"\"cbid\":").is_none() {
            fields.number_of(b"\"queued\":");
            if let Some(device) = fields.number_of(b"\"device\":") {
                self.device = unsigned(device);
            }
            fields.number_of(b"\"context\":");
            if let Some(stream) = fields.number_of(b"\"stream\":") {
                self.stream = unsigned(stream);
            }
        }
        if let Some(id) = fields.number_of(b"\"correlation\":") {
            self.correlation = unsigned(id);
        }
        *from = fields;
    }

    pub fn has_only_ids(&self) -> bool {
        self.device.and(self.stream).and(self.correlation).and(self.external_id).is_some()
            && self.shape.is_none()
    }

    /// Returns whether it knows the key.
    pub fn take(&mut self, key: &[u8], value: &[u8]) -> bool {
        match key {
            b"device" => self.device = unsigned(value),
            b"stream" => self.stream = unsigned(value),
            b"correlation" | b"correlation id" => self.correlation = unsigned(value),
            b"External id" | b"external id" => self.external_id = unsigned(value),
            b"grid" => self.shape().grid = triple(value),
            b"block" => self.shape().block = triple(value),
            b"registers per thread" => self.shape().registers = unsigned(value),
            b"shared memory" => {
                self.shape().shared_memory =
                    unsigned(value).map_or(SharedMemory::Unknown, SharedMemory::Total);
            }
            b"est. achieved occupancy %" | b"theoretical occupancy %" => {
                self.shape().framework_estimate_pct =
                    unsigned(value).or_else(|| number(value).map(|pct| pct.round() as u32));
            }
            _ => return false,
        }
        true
    }

    pub fn shape(&mut self) -> &mut Shape {
        self.shape.get_or_insert_default()
    }
}
