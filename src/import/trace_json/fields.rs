use super::search::{closing_quote, find, is_at, nesting, skip_space};

/// Walks the members of one object, giving raw keys and values. It puts up with unescaped quotes and bare words.
#[derive(Clone, Copy)]
pub(in crate::import) struct Fields<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Fields<'a> {
    /// `bytes` starts at the opening brace, and may go on past the object.
    #[inline(always)]
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: if matches!(bytes, [b'{', ..]) { 1 } else { bytes.len() } }
    }

    /// Whether the walk stopped at the closing brace, rather than at damage.
    pub fn is_closed(&self) -> bool {
        self.bytes.get(self.at) == Some(&b'}')
    }

    /// Moves to the next member's value.
    pub fn key(&mut self) -> Option<&'a [u8]> {
        let bytes = self.bytes;
        self.at = skip_space(bytes, self.at);
        if *bytes.get(self.at)? == b',' {
            self.at = skip_space(bytes, self.at + 1);
        }
        if *bytes.get(self.at)? != b'"' {
            return None;
        }
        let end = closing_quote(bytes, self.at + 1)?;
        let colon = skip_space(bytes, end + 1);
        if *bytes.get(colon)? != b':' {
            return None;
        }
        let key = bytes.get(self.at + 1..end);
        self.at = skip_space(bytes, colon + 1);
        key
    }

    /// Everything from the current value on, at no cost.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        self.bytes.get(self.at..).unwrap_or_default()
    }

    /// Takes the current value; a string comes without its quotes.
    pub fn value(&mut self) -> Option<&'a [u8]> {
        let rest = self.rest();
        let (value, length) = match rest.first()? {
            b'"' => string_end(rest).map(|end| (&rest[1..end], end + 1))?,
            b'{' | b'[' => container_end(rest).map(|end| (&rest[..end], end))?,
            _ => find(rest, 0, *b",}").map(|end| (rest[..end].trim_ascii_end(), end))?,
        };
        self.at += length;
        Some(value)
    }

    /// Moves to the next member's value if its key is `quoted_key`, colon included. Cheaper than `key`, as nothing is searched.
    #[inline(always)]
    pub fn expect<const N: usize>(&mut self, quoted_key: &[u8; N]) -> Option<()> {
        let at = skip_space(self.bytes, self.at + usize::from(*self.bytes.get(self.at)? == b','));
        if !is_at(self.bytes, at, quoted_key) {
            return None;
        }
        self.at = skip_space(self.bytes, at + N);
        Some(())
    }

    /// Takes the next member if it has this key and is a string with a comma right after it.
    #[inline(always)]
    pub fn text_of<const N: usize>(&mut self, quoted_key: &[u8; N]) -> Option<&'a [u8]> {
        let mut ahead = *self;
        ahead.expect(quoted_key)?;
        let end = closing_quote(self.bytes, ahead.at + 1)?;
        if *self.bytes.get(ahead.at)? != b'"' || *self.bytes.get(end + 1)? != b',' {
            return None;
        }
        self.at = end + 1;
        self.bytes.get(ahead.at + 1..end)
    }

    /// Takes the next member if it has this key and looks like a number.
    #[inline(always)]
    pub fn number_of<const N: usize>(&mut self, quoted_key: &[u8; N]) -> Option<&'a [u8]> {
        let mut ahead = *self;
        ahead.expect(quoted_key)?;
        let end = find(self.bytes, ahead.at, *b",}")?;
        let mut number = self.bytes.get(ahead.at..end)?;
        while let [rest @ .., ..=b' '] = number {
            number = rest;
        }
        if !number.first()?.is_ascii_digit() {
            return None;
        }
        self.at = end;
        Some(number)
    }
}

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a [u8], &'a [u8]);

    fn next(&mut self) -> Option<Self::Item> {
        Some((self.key()?, self.value()?))
    }
}

/// A quote ends a value only if the object can go on from there; any other belongs to the text.
fn string_end(bytes: &[u8]) -> Option<usize> {
    let mut quote = 0;
    loop {
        quote = closing_quote(bytes, quote + 1)?;
        let next = skip_space(bytes, quote + 1);
        let after = bytes.get(skip_space(bytes, next + 1));
        if matches!((bytes.get(next)?, after), (b',', Some(b'"' | b'}')) | (b'}', None | Some(b',' | b'}'))) {
            return Some(quote);
        }
    }
}

fn container_end(bytes: &[u8]) -> Option<usize> {
    nesting(bytes).find(|&(_, depth)| depth == 0).map(|(after, _)| after)
}
