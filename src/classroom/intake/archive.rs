//! Lists a zip, tar, tar.gz or 7z archive within limits. Nothing is unpacked by name.

use std::cell::{Cell, RefCell};
use std::fs::File;
use std::io::{self, BufReader, Read, Seek};
use std::rc::Rc;

use anyhow::{Result, anyhow, ensure};
use flate2::read::MultiGzDecoder;
use sevenz_rust2::{ArchiveReader, Password};
use zip::ZipArchive;

use super::entry::{Content, Entry, LINK, SPECIAL, name_from};
use super::files::most_bytes_read;
use crate::verdict::limits::{ARCHIVE_BYTES, ARCHIVE_ENTRIES};

/// The library holds a tar entry's long name and attributes in memory.
const TAR_HEADER_BYTES: u64 = 1 << 20;
/// The largest dictionary of 7-Zip's presets, and the decoder's own tables.
const DICTIONARY_KIB: usize = 272 << 10;

/// What archives may still unpack to.
#[derive(Clone, Copy)]
pub struct Allowance {
    bytes: u64,
    entries: usize,
}

/// An error that is worded as the end of a sentence about the archive.
#[derive(Debug)]
struct Refusal(String);

impl std::fmt::Display for Refusal {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        out.write_str(&self.0)
    }
}

impl Allowance {
    pub const STUDENT: Allowance = Allowance {
        bytes: ARCHIVE_BYTES,
        entries: ARCHIVE_ENTRIES,
    };
    pub const CLASS: Allowance = Allowance {
        bytes: u64::MAX,
        entries: usize::MAX,
    };

    fn spend(&mut self, size: u64) -> Result<()> {
        let gib = ARCHIVE_BYTES >> 30;
        ensure!(
            size <= self.bytes,
            Refusal(format!(
                "was refused: it unpacks to over the limit of {gib} GiB"
            ))
        );
        ensure!(
            self.entries > 0,
            Refusal(format!(
                "was refused: it holds over the limit of {ARCHIVE_ENTRIES} files"
            ))
        );
        self.bytes -= size;
        self.entries -= 1;
        Ok(())
    }

    /// Lists an entry that is an archive. One that is refused costs nothing.
    pub fn open(&mut self, entry: &Entry) -> Result<Vec<Entry>, String> {
        let mut left = *self;
        let fits = Allowance::STUDENT.clone().spend(entry.size);
        let entries = fits.and_then(|()| list(entry.open()?, &mut left));
        let entries = entries.map_err(|error| match error.downcast() {
            Ok(Refusal(why)) => why,
            Err(error) => format!("cannot be opened: {error}"),
        })?;
        *self = left;
        Ok(entries)
    }
}

/// The content tells the format, as people rename archives to get them past an upload form.
pub fn list(mut file: File, allowance: &mut Allowance) -> Result<Vec<Entry>> {
    let mut start = Vec::new();
    file.by_ref().take(262).read_to_end(&mut start)?;
    file.rewind()?;
    match start[..] {
        [b'P', b'K', 3, 4, ..] => zip(file, allowance),
        [.., b'u', b's', b't', b'a', b'r'] => tar(BufReader::new(file), allowance),
        [0x1f, 0x8b, ..] => tar(MultiGzDecoder::new(file), allowance),
        [b'7', b'z', 0xbc, 0xaf, ..] => seven_zip(file, allowance),
        _ => zip(file, allowance).map_err(|error| match error.is::<Refusal>() {
            true => error,
            false => anyhow!(Refusal(
                "was not opened: it is no zip, tar, tar.gz or 7z archive".into()
            )),
        }),
    }
}

fn entry(name: &str, content: Content, size: u64, modified: i64) -> Entry {
    // In Chinese and Japanese encodings, the byte of a backslash is also half of some letters.
    let is_separator = |c| c == '/' || c == '\\' && (name.is_ascii() || !name.contains('/'));
    let parts = name.split(is_separator);
    let parts: Vec<_> = parts.filter(|part| !matches!(*part, "" | ".")).collect();
    let rooted = name.starts_with(['/', '\\']) || matches!(name.get(1..3), Some(":/" | ":\\"));
    let content = match rooted || parts.contains(&"..") {
        true => Content::Refused("points outside its archive, so it was not read".into()),
        false => content,
    };
    Entry {
        outside: rooted || parts.first() == Some(&".."),
        path: parts.join("/"),
        content,
        size,
        modified,
    }
}

fn zip(file: File, allowance: &mut Allowance) -> Result<Vec<Entry>> {
    let shared = Rc::new(RefCell::new(ZipArchive::new(BufReader::new(file))?));
    let mut archive = shared.borrow_mut();
    let mut entries = Vec::new();
    for index in 0..archive.len() {
        let listed = archive.name_for_index(index).unwrap_or_default().to_owned();
        let found = match archive.by_index_raw(index) {
            Err(error) => entry(
                &listed,
                Content::Refused(format!("is damaged: {error}")),
                0,
                0,
            ),
            Ok(file) => {
                // macOS writes UTF-8 names without the flag that says so.
                let name = String::from_utf8(file.name_raw().to_vec()).unwrap_or(listed);
                let content = match () {
                    _ if file.is_symlink() => Content::Refused(LINK.into()),
                    _ if file.is_dir() => Content::Folder,
                    _ => Content::InZip(shared.clone(), index),
                };
                entry(
                    &name,
                    content,
                    file.size(),
                    file.last_modified().map_or(0, seconds),
                )
            }
        };
        allowance.spend(found.size)?;
        entries.push(found);
    }
    Ok(entries)
}

/// Months of 31 days keep the order, and the order is all that counts.
fn seconds(time: zip::DateTime) -> i64 {
    let months = (i64::from(time.year()) - 1970) * 12 + i64::from(time.month());
    let hours = (months * 31 + i64::from(time.day())) * 24 + i64::from(time.hour());
    (hours * 60 + i64::from(time.minute())) * 60 + i64::from(time.second())
}

fn tar(stream: impl Read, allowance: &mut Allowance) -> Result<Vec<Entry>> {
    let (kept, left) = (Rc::new(tempfile::tempfile()?), &Cell::new(TAR_HEADER_BYTES));
    let mut archive = tar::Archive::new(Limited { stream, left });
    let mut entries = Vec::new();
    for file in archive.entries()? {
        let mut file = file?;
        let (name, size) = (name_from(&file.path_bytes()), file.size());
        let (kind, time) = (file.header().entry_type(), file.header().mtime());
        allowance.spend(size)?;
        left.set(size);
        let content = match () {
            _ if kind.is_dir() => Some(Content::Folder),
            _ if kind.is_symlink() || kind.is_hard_link() => Some(Content::Refused(LINK.into())),
            _ if kind.is_file() || kind.is_gnu_sparse() => {
                Some(keep(&kept, &name, size, &mut file)?)
            }
            // `git archive` starts with one.
            _ if kind.is_pax_global_extensions() => None,
            _ => Some(Content::Refused(SPECIAL.into())),
        };
        io::copy(&mut file, &mut io::sink())?;
        left.set(TAR_HEADER_BYTES);
        let modified = time.map_or(0, |time| time.min(1 << 40) as i64);
        entries.extend(content.map(|content| entry(&name, content, size, modified)));
    }
    Ok(entries)
}

/// Fails once `left` bytes have been read.
struct Limited<'a, R> {
    stream: R,
    left: &'a Cell<u64>,
}

impl<R: Read> Read for Limited<'_, R> {
    fn read(&mut self, buffer: &mut [u8]) -> io::Result<usize> {
        let count = self.stream.read(buffer)?;
        let left = self.left.get().checked_sub(count as u64);
        self.left
            .set(left.ok_or_else(|| io::Error::other("a header is over 1 MiB long"))?);
        Ok(count)
    }
}

fn seven_zip(file: File, allowance: &mut Allowance) -> Result<Vec<Entry>> {
    const TICKS_A_SECOND: u64 = 10_000_000;
    /// Unix keeps a file's type in the top four bits of the attributes.
    const UNIX_LINK: u32 = 0xa;
    let source = BufReader::new(file);
    let mut archive =
        ArchiveReader::new_with_memory_limit(source, Password::empty(), DICTIONARY_KIB)?;
    archive.set_thread_count(1);
    for file in &archive.archive().files {
        allowance.spend(file.size)?;
    }
    let (kept, mut entries) = (Rc::new(tempfile::tempfile()?), Vec::new());
    archive.for_each_entries(|file, stream| {
        let content = match () {
            _ if file.is_directory => Content::Folder,
            _ if file.windows_attributes >> 28 == UNIX_LINK => Content::Refused(LINK.into()),
            _ => keep(&kept, &file.name, file.size, stream)?,
        };
        let modified = u64::from(file.last_modified_date) / TICKS_A_SECOND;
        entries.push(entry(&file.name, content, file.size, modified as i64));
        Ok(true)
    })?;
    Ok(entries)
}

/// Appends as much of a file to `kept` as may later be read.
fn keep(kept: &Rc<File>, name: &str, size: u64, stream: &mut dyn Read) -> io::Result<Content> {
    let mut end: &File = kept;
    let start = end.stream_position()?;
    let length = io::copy(
        &mut stream.take(most_bytes_read(name, size).unwrap_or(0)),
        &mut end,
    )?;
    Ok(Content::Unpacked {
        file: kept.clone(),
        start,
        length,
    })
}
