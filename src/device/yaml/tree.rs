//! Parses YAML into a tree that remembers lines, within limits on size, depth and aliases.

use foldhash::{HashMap, HashSet};
use granit_parser::{Event, Options, Parser, ScalarStyle, StrInput};

use super::plain;
use crate::document::{Node, Value};
use crate::{Error, ErrorCode, Result};

const MAX_BYTES: usize = 32 << 20;
/// rocRoller's whole catalogue of 16 targets has about 350,000.
const MAX_NODES: usize = 2_000_000;
const MAX_DEPTH: usize = 32;
const MAX_NODES_FROM_ALIASES: usize = 100_000;
const MAX_QUOTED_CHARS: usize = 60;
const MERGE_KEY: &str = "<<";
const TOO_LARGE: &str = "the YAML is too large or nested too deeply";

pub(super) fn parse(bytes: &[u8]) -> Result<Node> {
    if bytes.len() > MAX_BYTES {
        let message = format!("found {} bytes of YAML, expected at most {MAX_BYTES}", bytes.len());
        return Err(Error::new(ErrorCode::TooLarge, message));
    }
    let text = encoding_rs::UTF_8.decode(bytes).0;
    let mut options = Options::default();
    options.emit_comments = false;
    let mut builder = Builder {
        parser: Parser::new_from_str_with_options(&text, options),
        line: 1,
        anchors: HashMap::default(),
        nodes: 0,
        nodes_from_aliases: 0,
        text_bytes_from_aliases: 0,
    };
    builder.document().map_err(|error| quote_line(error, builder.line, &text))
}

/// Broken syntax has no key path, so the message quotes the line instead.
fn quote_line(error: Error, line: u64, text: &str) -> Error {
    let source = text.lines().nth(line as usize - 1).unwrap_or_default().trim();
    let quoted: String = source.chars().filter(|c| !c.is_control()).take(MAX_QUOTED_CHARS).collect();
    let near = if quoted.is_empty() { quoted } else { format!(", near `{quoted}`") };
    Error::new(error.code, format!("line {line}{near}: {error}"))
}

fn malformed(cause: impl Into<String>) -> Error {
    Error::new(ErrorCode::Malformed, cause)
}

struct Builder<'a> {
    parser: Parser<'a, StrInput<'a>>,
    /// Of the last event or failure.
    line: u64,
    anchors: HashMap<usize, Value>,
    nodes: usize,
    nodes_from_aliases: usize,
    text_bytes_from_aliases: usize,
}

impl<'a> Builder<'a> {
    fn next(&mut self) -> Result<Event<'a>> {
        let Some(next) = self.parser.next_event() else { return Ok(Event::StreamEnd) };
        let place = next.as_ref().map_or_else(|error| error.marker(), |(_, span)| &span.start);
        self.line = place.line().max(1) as u64;
        next.map(|(event, _)| event).map_err(|error| match error.kind() {
            granit_parser::ErrorKind::RecursionLimitExceeded => Error::new(ErrorCode::TooLarge, TOO_LARGE),
            _ => malformed(error.info()),
        })
    }

    fn document(&mut self) -> Result<Node> {
        let mut root = None;
        loop {
            match self.next()? {
                Event::StreamEnd => return Ok(root.unwrap_or(Node { line: 1, value: Value::Nothing })),
                event if !event.is_node() => {}
                event if root.is_none() => root = Some(self.node(event, 0)?),
                // A last `---` starts a document with nothing in it.
                Event::Scalar(text, ScalarStyle::Plain, ..) if plain::is_null(&text) => {}
                _ => return Err(malformed("only single YAML document expected but multiple found")),
            }
        }
    }

    fn node(&mut self, event: Event<'a>, depth: usize) -> Result<Node> {
        self.nodes += 1;
        if self.nodes > MAX_NODES || depth > MAX_DEPTH {
            return Err(Error::new(ErrorCode::TooLarge, TOO_LARGE));
        }
        let (line, anchor) = (self.line, event.anchor_id());
        let value = match event {
            Event::Scalar(text, style, _, tag) => match tag.as_ref().and_then(|tag| tag.core_suffix()) {
                Some("null") => Value::Nothing,
                tag if tag == Some("str") || style != ScalarStyle::Plain => Value::Text(text.into()),
                _ => plain::value(&text),
            },
            Event::SequenceStart(..) => self.list(depth + 1)?,
            Event::MappingStart(..) => self.mapping(depth + 1)?,
            Event::Alias(id) => {
                let value = self.anchors.get(&id).cloned();
                let value = value.ok_or_else(|| malformed("an alias cannot stand inside its own anchor"))?;
                self.count_expansion(&value, depth)?;
                value
            }
            _ => return Err(malformed("expected a value")),
        };
        self.anchors.extend(anchor.map(|id| (id, value.clone())));
        Ok(Node { line, value })
    }

    fn list(&mut self, depth: usize) -> Result<Value> {
        let mut items = Vec::new();
        loop {
            match self.next()? {
                Event::SequenceEnd => return Ok(Value::List(items.into())),
                event => items.push(self.node(event, depth)?),
            }
        }
    }

    fn mapping(&mut self, depth: usize) -> Result<Value> {
        let (mut entries, mut merged) = (Vec::new(), Vec::new());
        loop {
            let event = self.next()?;
            if event == Event::MappingEnd {
                return with_merged(entries, &merged);
            }
            let is_merge = event.scalar() == Some((MERGE_KEY, ScalarStyle::Plain));
            let spelling = event.scalar().map(|(text, _)| text.to_owned());
            let Node { line, value: key } = self.node(event, depth)?;
            let key = match (spelling, key) {
                (Some(spelling), _) => spelling,
                (None, Value::Text(text)) => text.to_string(),
                _ => return Err(malformed("expected a name as the key")),
            };
            let event = self.next()?;
            match self.node(event, depth)?.value {
                Value::List(sources) if is_merge => {
                    merged.extend(sources.iter().map(|node| node.value.clone()))
                }
                source if is_merge => merged.push(source),
                value => entries.push((key, Node { line, value })),
            }
        }
    }

    /// An alias shares its anchor's value here, but whoever reads the tree copies it.
    fn count_expansion(&mut self, value: &Value, depth: usize) -> Result<()> {
        self.nodes_from_aliases += 1;
        match value {
            Value::Text(text) => self.text_bytes_from_aliases += text.len(),
            Value::Mapping(entries) => {
                self.text_bytes_from_aliases += entries.iter().map(|(key, _)| key.len()).sum::<usize>();
            }
            _ => {}
        }
        if self.nodes_from_aliases > MAX_NODES_FROM_ALIASES
            || self.text_bytes_from_aliases > MAX_BYTES
            || depth > MAX_DEPTH
        {
            return Err(Error::new(ErrorCode::TooLarge, "the aliases expand too far"));
        }
        let mut count = |node: &Node| self.count_expansion(&node.value, depth + 1);
        match value {
            Value::List(items) => items.iter().try_for_each(count),
            Value::Mapping(entries) => entries.iter().try_for_each(|(_, node)| count(node)),
            _ => Ok(()),
        }
    }
}

/// A mapping's own keys win over those that `<<` brings, and an earlier source over a later one.
fn with_merged(mut entries: Vec<(String, Node)>, sources: &[Value]) -> Result<Value> {
    if !sources.is_empty() {
        let mut keys: HashSet<String> = entries.iter().map(|(key, _)| key.clone()).collect();
        for source in sources {
            match source {
                Value::Mapping(more) => {
                    entries.extend(more.iter().filter(|(key, _)| keys.insert(key.clone())).cloned());
                }
                Value::Nothing => {}
                _ => return Err(malformed("`<<` takes a mapping or a list of mappings")),
            }
        }
    }
    Ok(Value::Mapping(entries.into()))
}
