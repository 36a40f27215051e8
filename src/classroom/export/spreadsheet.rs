//! Writes CSV in which text never becomes a formula, and reads a spreadsheet's numbers.

use anyhow::Result;

use crate::verdict::printable;

pub type Row = Vec<String>;

pub fn write(rows: &[Row]) -> Result<Vec<u8>> {
    let mut writer = csv::Writer::from_writer(Vec::new());
    for row in rows {
        writer.write_record(row.iter().map(|cell| inert(cell)))?;
    }
    Ok(writer.into_inner()?)
}

/// A number with either decimal mark. None where the mark could as well group thousands.
pub fn number(cell: &str) -> Option<f64> {
    let cell = cell.trim();
    let plain = cell
        .bytes()
        .all(|b| b.is_ascii_digit() || b".,-".contains(&b));
    let grouped = cell
        .rsplit_once([',', '.'])
        .is_some_and(|(_, digits)| digits.len() == 3);
    cell.replace(',', ".")
        .parse()
        .ok()
        .filter(|_| plain && !grouped)
}

/// A spreadsheet of another locale splits cells at semicolons and tabs, so those start one too.
pub fn inert(cell: &str) -> String {
    if number(cell).is_some() {
        return cell.to_owned();
    }
    let mut out = String::new();
    let mut at_start = true;
    for c in printable(cell).chars() {
        if at_start && matches!(c, '=' | '+' | '-' | '@') {
            out.push('\'');
        }
        out.push(c);
        at_start = matches!(c, ';' | '\t' | '\n') || at_start && (c.is_whitespace() || c == '"');
    }
    out
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn formulas_become_text_and_numbers_stay() {
        for (cell, expected) in [
            ("=1+1", "'=1+1"),
            (" @SUM(A1)", " '@SUM(A1)"),
            ("-2+3", "'-2+3"),
            ("jo;=1", "jo;'=1"),
            ("\r=1", "\u{fffd}=1"),
            ("-2,50", "-2,50"),
            ("Smith-Jones, Jo", "Smith-Jones, Jo"),
        ] {
            assert_eq!(inert(cell), expected);
        }
    }
}
