use super::boundary::{matches_at, skip_space};

/// Walks the members of one object, giving raw keys and values. It puts up with unescaped quotes and bare words.
pub(in crate::import) struct Fields<'a> {
    bytes: &'a [u8],
    at: usize,
}

impl<'a> Fields<'a> {
    /// `bytes` starts at the opening brace, and may go on past the object.
    pub fn new(bytes: &'a [u8]) -> Self {
        Self { bytes, at: if bytes.first() == Some(&b'{') { 1 } else { bytes.len() } }
    }

    /// Whether the walk stopped at the closing brace, rather than at damage.
    pub fn is_closed(&self) -> bool {
        self.bytes.get(self.at) == Some(&b'}')
    }

    /// Moves to the next member's value.
    #[inline(always)]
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
        let key = &bytes[self.at + 1..end];
        self.at = skip_space(bytes, colon + 1);
        Some(key)
    }

    /// Moves to the next member's value if its key is `quoted_key`, colon included. Cheaper than `key`, as nothing is searched.
    #[inline(always)]
    pub fn expect<const N: usize>(&mut self, quoted_key: &[u8; N]) -> Option<&mut Self> {
        let at = skip_space(self.bytes, self.at + usize::from(self.bytes.get(self.at) == Some(&b',')));
        (self.bytes.get(at..)?.first_chunk() == Some(quoted_key)).then(|| {
            self.at = skip_space(self.bytes, at + N);
            self
        })
    }

    /// Everything from the current value on, at no cost.
    #[inline(always)]
    pub fn rest(&self) -> &'a [u8] {
        &self.bytes[self.at..]
    }

    /// Takes the current value; a string comes without its quotes.
    #[inline(always)]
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
}

impl<'a> Iterator for Fields<'a> {
    type Item = (&'a [u8], &'a [u8]);

    #[inline(always)]
    fn next(&mut self) -> Option<Self::Item> {
        Some((self.key()?, self.value()?))
    }
}

/// Like `memchr`, but inlined: most tokens are shorter than the cost of a call.
#[inline(always)]
pub(super) fn find<const N: usize>(bytes: &[u8], mut at: usize, wanted: [u8; N]) -> Option<usize> {
    while at < bytes.len() {
        match matches_at(bytes, at, wanted) {
            0 => at += 16,
            found => return Some(at + found.trailing_zeros() as usize),
        }
    }
    None
}

#[inline(always)]
pub(super) fn closing_quote(bytes: &[u8], mut at: usize) -> Option<usize> {
    loop {
        at = find(bytes, at, *b"\"\\")?;
        if bytes[at] == b'"' {
            return Some(at);
        }
        at += 2;
    }
}

/// A quote ends a value only if the object can go on from there; any other belongs to the text.
#[inline(always)]
fn string_end(bytes: &[u8]) -> Option<usize> {
    let mut quote = 0;
    loop {
        quote = closing_quote(bytes, quote + 1)?;
        if matches!(bytes[quote + 1..], [b',', b'"', ..] | [b',', b' ', b'"', ..]) {
            return Some(quote);
        }
        let next = skip_space(bytes, quote + 1);
        let after = bytes.get(skip_space(bytes, next + 1));
        if matches!((bytes.get(next)?, after), (b',', Some(b'"' | b'}')) | (b'}', None | Some(b',' | b'}'))) {
            return Some(quote);
        }
    }
}

fn container_end(bytes: &[u8]) -> Option<usize> {
    let (mut at, mut depth) = (0, 0_usize);
    loop {
        at = find(bytes, at, *b"\"{}[]")?;
        match bytes[at] {
            b'"' => at = closing_quote(bytes, at + 1)?,
            b'{' | b'[' => depth += 1,
            _ if depth == 1 => return Some(at + 1),
            _ => depth -= 1,
        }
        at += 1;
    }
}
