use super::plain_text::plain;

/// An unknown value is an empty cell.
pub(super) enum Cell {
    Number(Option<f64>),
    Text(String),
}

impl Cell {
    pub fn count(count: Option<impl Into<u64>>) -> Self {
        Self::Number(count.map(|count| count.into() as f64))
    }

    fn written(&self) -> String {
        match self {
            Self::Number(number) => {
                number.map(|number| ((number * 1e3).round() / 1e3 + 0.0).to_string()).unwrap_or_default()
            }
            Self::Text(text) if text.is_empty() => String::new(),
            Self::Text(text) => {
                // A spreadsheet would run these as formulas, quoted or not.
                let guard = if text.trim_start().starts_with(['=', '+', '-', '@']) { "'" } else { "" };
                format!("\"{guard}{}\"", plain(text).replace('"', "\"\""))
            }
        }
    }
}

pub(super) fn csv(header: &str, rows: impl Iterator<Item = Vec<Cell>>) -> String {
    let line = |row: Vec<Cell>| row.iter().map(Cell::written).collect::<Vec<_>>().join(",") + "\n";
    rows.fold(format!("{header}\n"), |text, row| text + &line(row))
}
