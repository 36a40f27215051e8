//! One file or folder of a hand-in, on disk or in an archive. No link is followed.

use std::cell::RefCell;
use std::fs::File;
use std::io::{self, BufReader, Read, Seek, SeekFrom, Write};
use std::path::{Path, PathBuf};
use std::rc::Rc;

use walkdir::WalkDir;
use zip::ZipArchive;

use crate::classroom::output::is_output_folder;

pub const LINK: &str = "is a link, and links are not followed";
pub const SPECIAL: &str = "is not an ordinary file";

#[derive(Clone)]
pub struct Entry {
    /// With forward slashes.
    pub path: String,
    pub content: Content,
    /// What the listing claims, which an archive may lie about.
    pub size: u64,
    /// In seconds. Only differences within one folder or archive mean anything.
    pub modified: i64,
    /// Its name starts at the root or above its archive, so its folder is nobody's.
    pub outside: bool,
}

#[derive(Clone)]
pub enum Content {
    Folder,
    OnDisk(PathBuf),
    InZip(Rc<RefCell<ZipArchive<BufReader<File>>>>, usize),
    /// In a temporary file, from an archive that can only be read from start to end.
    Unpacked {
        file: Rc<File>,
        start: u64,
        length: u64,
    },
    /// Why it is not read, as the end of a sentence about it.
    Refused(String),
}

impl Entry {
    pub fn is_folder(&self) -> bool {
        matches!(self.content, Content::Folder)
    }

    /// The first part of its path.
    pub fn top(&self) -> &str {
        self.path.split('/').next().unwrap_or_default()
    }

    /// At most the first `limit` bytes.
    pub fn read(&self, limit: u64) -> io::Result<Vec<u8>> {
        let mut bytes = Vec::new();
        self.copy(limit, &mut bytes)?;
        Ok(bytes)
    }

    /// The file itself, or a temporary copy.
    pub fn open(&self) -> io::Result<File> {
        if let Content::OnDisk(path) = &self.content {
            return File::open(path);
        }
        let mut copy = tempfile::tempfile()?;
        self.copy(self.size, &mut copy)?;
        copy.rewind()?;
        Ok(copy)
    }

    fn copy(&self, limit: u64, out: &mut impl Write) -> io::Result<u64> {
        match &self.content {
            Content::OnDisk(path) => io::copy(&mut File::open(path)?.take(limit), out),
            Content::InZip(archive, index) => {
                io::copy(&mut archive.borrow_mut().by_index(*index)?.take(limit), out)
            }
            Content::Unpacked {
                file,
                start,
                length,
            } => {
                let mut file: &File = file;
                file.seek(SeekFrom::Start(*start))?;
                io::copy(&mut file.take(limit.min(*length)), out)
            }
            Content::Folder | Content::Refused(_) => Err(io::Error::other("it is not a file")),
        }
    }
}

/// Bytes that are not UTF-8 are written as in `%BC`, so that different names stay different.
pub fn name_from(bytes: &[u8]) -> String {
    let mut name = String::new();
    for chunk in bytes.utf8_chunks() {
        name += chunk.valid();
        name.extend(chunk.invalid().iter().map(|byte| format!("%{byte:02X}")));
    }
    name
}

/// Everything under `root`, but for repositories and the marks of earlier runs.
pub fn walk(root: &Path) -> Vec<Entry> {
    let entry = |path: &Path, content, size, modified| {
        let parts = path.strip_prefix(root).unwrap_or(path).iter();
        let parts: Vec<_> = parts.map(|p| name_from(p.as_encoded_bytes())).collect();
        Entry {
            path: parts.join("/"),
            content,
            size,
            modified,
            outside: false,
        }
    };
    let wanted = |item: &walkdir::DirEntry| {
        item.file_name() != ".git" && !(item.file_type().is_dir() && is_output_folder(item.path()))
    };
    let items = WalkDir::new(root).min_depth(1).sort_by_file_name();
    let entries = items.into_iter().filter_entry(wanted).map(|item| {
        let (item, about) = match item.and_then(|item| Ok((item.metadata()?, item))) {
            Ok((about, item)) => (item, about),
            Err(error) => {
                let why = error.io_error().map(|e| e.kind().to_string());
                let why = format!("cannot be read: {}", why.unwrap_or_default());
                return entry(error.path().unwrap_or(root), Content::Refused(why), 0, 0);
            }
        };
        let content = match about.file_type() {
            kind if kind.is_dir() => Content::Folder,
            kind if kind.is_file() => Content::OnDisk(item.path().to_owned()),
            kind if kind.is_symlink() => Content::Refused(LINK.into()),
            _ => Content::Refused(SPECIAL.into()),
        };
        let age = about.modified().ok();
        let age = age.and_then(|time| time.duration_since(std::time::UNIX_EPOCH).ok());
        let modified = age.map_or(0, |age| age.as_secs() as i64);
        entry(item.path(), content, about.len(), modified)
    });
    entries.collect()
}
