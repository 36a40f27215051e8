//! Rewrites an OBJ file, as exporters and editors leave it, into the subset that tobj reads right.

use std::borrow::Cow;
use std::collections::HashMap;
use std::fmt::Write;

use anyhow::{Context, Result, bail, ensure};
use glam::DVec3;

use crate::scene::model::Placement;

/// A model that starts nearer to the origin than this is left where it is.
const NEAR: f64 = 16.0;

/// An OBJ file in which every vertex has a colour and every corner a UV and a normal, with NaN
/// for the missing ones: tobj misaligns a stream that only part of a file has.
pub(super) struct Tidy {
    /// The vertices, each on the line it had, and then each material's batches of faces.
    pub geometry: String,
    /// Each material's name, which may be empty, and how many batches it has.
    pub materials: Vec<(String, usize)>,
    /// What follows each `mtllib`.
    pub libraries: Vec<String>,
    pub warnings: Vec<String>,
}

impl Tidy {
    pub(super) fn new(text: &str, placement: Placement) -> Result<Tidy> {
        let mut reader = Reader {
            origin: (placement == Placement::AsWritten).then_some(DVec3::ZERO),
            ..Reader::default()
        };
        let mut lines = lines(text).zip(1..);
        while let Some((line, number)) = lines.next() {
            let (keyword, rest) = statement(line);
            let mut rest = Cow::Borrowed(rest);
            // A comment or a name may end in a Windows folder, so only numbers are continued.
            let has_numbers = matches!(keyword, "v" | "vt" | "vn" | "f") && !rest.contains('#');
            while has_numbers
                && rest.ends_with('\\')
                && let Some((next, _)) = lines.next()
            {
                rest.to_mut().pop();
                rest.to_mut().extend([" ", next.trim()]);
            }
            reader
                .read(keyword, &rest, number)
                .with_context(|| quote(text, number))?;
        }
        reader.finish(text)
    }
}

/// The lines of `text`, whether they end in LF, CRLF or CR.
pub(super) fn lines(text: &str) -> impl Iterator<Item = &str> {
    text.lines().flat_map(|line| line.split('\r'))
}

/// A line's first word, and the rest of it.
pub(super) fn statement(line: &str) -> (&str, &str) {
    // Joining two files leaves a byte-order mark in the middle.
    let line = line.trim_start_matches('\u{feff}').trim();
    let (keyword, rest) = line.split_once(char::is_whitespace).unwrap_or((line, ""));
    (keyword, rest.trim_start())
}

/// The words before any comment.
pub(super) fn words(rest: &str) -> impl Iterator<Item = &str> {
    rest.split('#').next().unwrap_or("").split_whitespace()
}

/// Names a line, counted from 1, for an error message.
pub(super) fn quote(text: &str, number: usize) -> String {
    let line = lines(text).nth(number.saturating_sub(1)).unwrap_or("");
    let start: String = line.trim().chars().take(60).collect();
    format!("line {number}, {start:?}")
}

/// tobj joins a group's corners through one hash table, which is slow once it outgrows the cache.
const BATCH_FACES: usize = 1 << 14;

/// What the three numbers of a corner count.
const STREAMS: [&str; 3] = ["vertex", "UV", "normal"];

#[derive(Default)]
struct Reader {
    /// What is taken from every position, once that is known.
    origin: Option<DVec3>,
    vertices: String,
    lines_written: usize,
    counts: [usize; 3],
    /// The highest index into each stream, with its line. A face may come before its vertices.
    highest: [(usize, usize); 3],
    material: String,
    /// The group of the current material, once it has a face.
    group: Option<usize>,
    group_of_material: HashMap<String, usize>,
    /// Each material's name, faces and count of faces.
    groups: Vec<(String, String, usize)>,
    libraries: Vec<String>,
    not_faces: usize,
    defines_materials: bool,
}

impl Reader {
    fn read(&mut self, keyword: &str, rest: &str, line: usize) -> Result<()> {
        match keyword {
            "v" | "vt" | "vn" => self.vertex(keyword, rest, line)?,
            "f" if words(rest).nth(2).is_some() => self.face(rest, line)?,
            "f" | "l" | "p" | "curv" | "surf" => self.not_faces += 1,
            "usemtl" => (self.material, self.group) = (rest.to_owned(), None),
            "mtllib" => self.libraries.push(rest.to_owned()),
            "newmtl" => self.defines_materials = true,
            _ => {}
        }
        Ok(())
    }

    /// A position's words as measured from the origin, unless that is zero.
    fn moved(&mut self, words: &[&str]) -> Option<[String; 3]> {
        if self.origin == Some(DVec3::ZERO) {
            return None;
        }
        let number = |axis: usize| words.get(axis)?.parse::<f64>().ok();
        let position =
            Some(DVec3::new(number(0)?, number(1)?, number(2)?)).filter(|at| at.is_finite())?;
        let is_near = position.abs().max_element() < NEAR;
        let origin = self
            .origin
            .get_or_insert(if is_near { DVec3::ZERO } else { position });
        Some(
            (position - *origin)
                .to_array()
                .map(|along| along.to_string()),
        )
    }

    fn vertex(&mut self, keyword: &str, rest: &str, line: usize) -> Result<()> {
        // Exporters print with the C library: Windows spells NaN its own ways, and many
        // locales have a decimal comma.
        let rest = if [".#IN", ".#QNAN", "nan("].iter().any(|s| rest.contains(s)) {
            Cow::Borrowed("nan nan nan")
        } else if rest.contains(',') {
            Cow::Owned(rest.replace(',', "."))
        } else {
            Cow::Borrowed(rest)
        };
        let is_number = |word: &&str| word.parse::<f32>().is_ok();
        let mut numbers: Vec<&str> = words(&rest).collect();
        let moved = (keyword == "v").then(|| self.moved(&numbers)).flatten();
        for (number, moved) in numbers.iter_mut().zip(moved.iter().flatten()) {
            *number = moved;
        }
        let (stream, kept, padding) = match (keyword, numbers.len()) {
            // A fourth number is a weight for curves, and a seventh is alpha.
            ("v", 3 | 4) => (0, 3, " nan nan nan"),
            ("v", 6 | 7) if numbers[3..].iter().all(is_number) => (0, 6, ""),
            ("v", _) => bail!("a vertex is three numbers, and perhaps three more for its colour"),
            ("vt", 1) => (1, 1, " 0"),
            ("vt", _) => (1, 2, ""),
            _ => (2, 3, ""),
        };
        self.counts[stream] += 1;
        let gap = line - 1 - self.lines_written;
        self.vertices.extend(std::iter::repeat_n('\n', gap));
        self.vertices.push_str(keyword);
        for number in numbers.into_iter().take(kept) {
            self.vertices.extend([" ", number]);
        }
        self.vertices.extend([padding, "\n"]);
        self.lines_written = line;
        Ok(())
    }

    fn face(&mut self, rest: &str, line: usize) -> Result<()> {
        let group = *self.group.get_or_insert_with(|| {
            let known = self.group_of_material.entry(self.material.clone());
            *known.or_insert_with(|| {
                self.groups.push((self.material.clone(), String::new(), 0));
                self.groups.len() - 1
            })
        });
        let (_, faces, count) = &mut self.groups[group];
        if count.is_multiple_of(BATCH_FACES) {
            faces.push_str("g\n");
        }
        *count += 1;
        faces.push('f');
        for corner in words(rest) {
            let mut fields = corner.split('/');
            for (stream, separator) in [' ', '/', '/'].into_iter().enumerate() {
                let field = fields.next().unwrap_or("");
                if stream > 0 && matches!(field, "" | "0") {
                    // The stand-in that `finish` puts last in the stream.
                    faces.push_str("/-1");
                    continue;
                }
                let index = absolute(field, self.counts[stream])
                    .with_context(|| format!("there is no {} {field:?}", STREAMS[stream]))?;
                if index > self.highest[stream].0 {
                    self.highest[stream] = (index, line);
                }
                write!(faces, "{separator}{index}")?;
            }
        }
        faces.push('\n');
        Ok(())
    }

    fn finish(mut self, text: &str) -> Result<Tidy> {
        if self.counts[0] == 0 && self.groups.is_empty() {
            ensure!(
                !self.defines_materials,
                "it is an MTL file; give the OBJ file that uses it"
            );
            bail!("it has no triangles, nor any vertex; a model must be OBJ, glTF or GLB");
        }
        for (stream, (index, line)) in self.highest.into_iter().enumerate() {
            let count = self.counts[stream];
            if stream > 0 && count == 0 {
                // Some exporters number UVs or normals that they were told not to write.
                let missing = ["", "vt nan nan\n", "vn nan nan nan\n"][stream];
                let stand_ins = std::iter::repeat_n(missing, index);
                if index <= text.len() / 2 {
                    self.vertices.extend(stand_ins);
                    continue;
                }
            }
            ensure!(
                index <= count,
                "{}: there is no {} {index}; the file has {count}",
                quote(text, line),
                STREAMS[stream]
            );
        }
        let mut geometry = self.vertices + "vt nan nan\nvn nan nan nan\n";
        let mut materials = Vec::new();
        for (material, faces, count) in self.groups {
            geometry += &faces;
            materials.push((material, count.div_ceil(BATCH_FACES)));
        }
        let skipped = format!("points, lines and curves are left out ({})", self.not_faces);
        Ok(Tidy {
            geometry,
            materials,
            libraries: self.libraries,
            warnings: Vec::from_iter((self.not_faces > 0).then_some(skipped)),
        })
    }
}

/// An index from 1. A negative one counts back from the `count` entries read so far.
fn absolute(field: &str, count: usize) -> Option<usize> {
    let index = match field.parse::<isize>().ok()? {
        back @ ..0 => (count + 1).checked_add_signed(back)?,
        forward => forward.unsigned_abs(),
    };
    (index > 0).then_some(index)
}
