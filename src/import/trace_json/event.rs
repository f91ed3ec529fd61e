use super::Fields;

/// The raw members of one event. One that is absent, or lies behind damage, is empty.
#[derive(Default)]
pub(in crate::import) struct Event<'a> {
    pub phase: &'a [u8],
    pub category: &'a [u8],
    pub name: &'a [u8],
    pub process: &'a [u8],
    pub thread: &'a [u8],
    pub start: &'a [u8],
    pub duration: &'a [u8],
    pub(super) args: &'a [u8],
}

impl<'a> Event<'a> {
    /// Stops at a category that is not wanted, as most of a trace's bytes are in such events.
    #[inline]
    pub fn parse(bytes: &'a [u8], is_wanted: impl Fn(&[u8]) -> bool) -> Self {
        let mut event = Self::default();
        let mut fields = Fields::new(bytes);
        while let Some(key) = fields.key() {
            if key == b"args" && event.has_all_but_args() {
                event.args = fields.rest();
                break;
            }
            let Some(value) = fields.value() else { break };
            match key {
                b"ph" => event.phase = value,
                b"name" => event.name = value,
                b"pid" => event.process = value,
                b"tid" => event.thread = value,
                b"ts" => event.start = value,
                b"dur" => event.duration = value,
                b"args" => event.args = value,
                b"cat" => {
                    event.category = value;
                    if !is_wanted(value) {
                        break;
                    }
                }
                _ => {}
            }
        }
        event
    }

    /// For a complete event (`X`) with its members in the order that PyTorch writes them; any other takes `parse`.
    /// Stops after the name unless `is_wanted` holds for category and name.
    #[inline(always)]
    pub fn parse_complete(bytes: &'a [u8], is_wanted: impl Fn(&[u8], &[u8]) -> bool) -> Option<Self> {
        let mut fields = Fields::new(bytes);
        let mut event = Self { phase: fields.expect(b"\"ph\":")?.value()?, ..Self::default() };
        if event.phase != b"X" {
            return Some(event);
        }
        event.category = fields.expect(b"\"cat\":")?.value()?;
        event.name = fields.expect(b"\"name\":")?.value()?;
        if is_wanted(event.category, event.name) {
            event.process = fields.expect(b"\"pid\":")?.value()?;
            event.thread = fields.expect(b"\"tid\":")?.value()?;
            event.start = fields.expect(b"\"ts\":")?.value()?;
            event.duration = fields.expect(b"\"dur\":")?.value()?;
            event.args = fields.expect(b"\"args\":")?.rest();
        }
        Some(event)
    }

    pub fn has_args(&self) -> bool {
        !self.args.is_empty()
    }

    pub fn args(&self) -> Fields<'a> {
        Fields::new(self.args)
    }

    fn has_all_but_args(&self) -> bool {
        [self.phase, self.category, self.name, self.process, self.thread, self.start, self.duration]
            .iter()
            .all(|raw| !raw.is_empty())
    }
}
