use super::fields::Fields;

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
    pub fn parse(bytes: &'a [u8], is_wanted: fn(&[u8]) -> bool) -> Self {
        let mut event = Self::default();
        let mut fields = Fields::new(bytes);
        while let Some(key) = fields.key() {
            if matches!(key, b"args") && event.has_all_but_args() {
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

    /// Reads the phase and, of a complete event (`X`), the category and the name, if the members are in the order that
    /// PyTorch writes them. Any other event takes `parse`.
    #[inline(always)]
    pub fn read_head(&mut self, fields: &mut Fields<'a>) -> Option<()> {
        self.phase = fields.text_of(b"\"ph\":")?;
        if self.is_complete() {
            self.category = fields.text_of(b"\"cat\":")?;
            self.name = fields.text_of(b"\"name\":")?;
            self.process = fields.number_of(b"\"pid\":")?;
        }
        Some(())
    }

    /// Goes on after `read_head`.
    #[inline(always)]
    pub fn read_rest(&mut self, fields: &mut Fields<'a>) -> Option<()> {
        self.thread = fields.number_of(b"\"tid\":")?;
        self.start = fields.number_of(b"\"ts\":")?;
        self.duration = fields.number_of(b"\"dur\":")?;
        fields.expect(b"\"args\":")?;
        self.args = fields.rest();
        Some(())
    }

    #[inline(always)]
    pub fn is_complete(&self) -> bool {
        matches!(self.phase, b"X")
    }

    pub fn has_args(&self) -> bool {
        !self.args.is_empty()
    }

    #[inline(always)]
    pub fn args(&self) -> Fields<'a> {
        Fields::new(self.args)
    }

    fn has_all_but_args(&self) -> bool {
        [self.phase, self.category, self.name, self.process, self.thread, self.start, self.duration]
            .iter()
            .all(|raw| !raw.is_empty())
    }
}
