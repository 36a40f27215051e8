//! A CSV file whose cells can be changed while every other byte stays as it is.

use csv_core::{ReadFieldResult, ReaderBuilder};

use crate::classroom::export::spreadsheet::{Row, inert};

const BOM: &[u8] = b"\xef\xbb\xbf";

pub struct Table {
    /// The cells' text. Each row is at least as long as the first.
    pub rows: Vec<Row>,
    lines: Vec<Line>,
    pub delimiter: u8,
    has_bom: bool,
}

/// A row as it was written.
#[derive(Default)]
struct Line {
    /// With their quotes.
    cells: Vec<Vec<u8>>,
    /// The line end, and any blank lines after it.
    end: Vec<u8>,
}

impl Table {
    pub fn read(bytes: &[u8], delimiter: u8) -> Table {
        let mut input = bytes.strip_prefix(BOM).unwrap_or(bytes);
        let mut table = Table {
            rows: Vec::new(),
            lines: Vec::new(),
            delimiter,
            has_bom: input.len() < bytes.len(),
        };
        let mut reader = ReaderBuilder::new().delimiter(delimiter).build();
        let mut text = vec![0; input.len() + 1];
        let (mut row, mut line) = (Row::new(), Line::default());
        let line_ends = |input: &[u8]| {
            input
                .iter()
                .take_while(|byte| b"\r\n".contains(byte))
                .count()
        };
        input = &input[line_ends(input)..];
        while !input.is_empty() || !row.is_empty() {
            let (result, taken, length) = reader.read_field(input, &mut text);
            // The byte that ends a cell is read with it, and the file's end has none.
            let (written, is_last) = match result {
                ReadFieldResult::Field { record_end } if taken > 0 => (taken - 1, record_end),
                _ => (taken, true),
            };
            row.push(String::from_utf8_lossy(&text[..length]).into_owned());
            line.cells.push(input[..written].to_vec());
            input = &input[if is_last { written } else { taken }..];
            if is_last {
                let (end, rest) = input.split_at(line_ends(input));
                (line.end, input) = (end.to_vec(), rest);
                table.rows.push(std::mem::take(&mut row));
                table.lines.push(std::mem::take(&mut line));
            }
        }
        table
    }

    /// Leaves out the title that a spreadsheet may have above the header, which no import accepts.
    pub fn start_at(&mut self, header: usize) {
        self.rows.drain(..header);
        self.lines.drain(..header);
        let width = self.rows[0].len();
        self.rows
            .iter_mut()
            .for_each(|row| row.resize(width.max(row.len()), String::new()));
    }

    pub fn set(&mut self, row: usize, column: usize, text: &str) {
        let cells = &mut self.lines[row].cells;
        cells.resize(cells.len().max(column + 1), Vec::new());
        cells[column] = quoted(inert(text).into_bytes(), self.delimiter);
    }

    pub fn use_commas(&mut self) {
        self.delimiter = b',';
        let cells = self.lines.iter_mut().flat_map(|line| &mut line.cells);
        for cell in cells.filter(|cell| !cell.starts_with(b"\"")) {
            *cell = quoted(std::mem::take(cell), b',');
        }
    }

    pub fn bytes(&self) -> Vec<u8> {
        let mut bytes = if self.has_bom {
            BOM.to_vec()
        } else {
            Vec::new()
        };
        for Line { cells, end } in &self.lines {
            bytes.extend(cells.join(&self.delimiter));
            bytes.extend(end);
        }
        bytes
    }
}

fn quoted(cell: Vec<u8>, delimiter: u8) -> Vec<u8> {
    if !cell
        .iter()
        .any(|byte| [delimiter, b'"', b'\r', b'\n'].contains(byte))
    {
        return cell;
    }
    let parts: Vec<_> = cell.split(|byte| *byte == b'"').collect();
    [b"\"", &parts.join(&b"\"\""[..])[..], b"\""].concat()
}

#[cfg(test)]
mod tests {
    use super::*;

    proptest::proptest! {
        #[test]
        fn any_file_comes_back_as_it_was_and_reads_as_the_csv_crate_reads_it(text in "\u{feff}?a[aé ,\"\r\n]{0,40}") {
            let table = Table::read(text.as_bytes(), b',');
            proptest::prop_assert_eq!(table.bytes(), text.as_bytes());
            let reader = csv::ReaderBuilder::new().has_headers(false).flexible(true).from_reader(text.as_bytes());
            let rows: Vec<Row> = reader.into_deserialize().map(Result::unwrap).collect();
            proptest::prop_assert_eq!(table.rows, rows);
        }
    }
}
