//! Reads one student's files into memory, opening the archives among them within the limits.

use super::archive::Allowance;
use super::entry::{Content, Entry};
use super::lms::Upload;
use super::names::{self, FileKind};
use super::roster::Share;
use crate::shader::{SourceFile, lexer, text};
use crate::verdict::limits::{ARCHIVE_BYTES, ARCHIVE_DEPTH, HAND_IN_BYTES, SHADER_BYTES};
use crate::verdict::listed;

/// A project's other files are only read in case a shader includes one.
const OTHER_FILE_BYTES: u64 = 128 << 10;
const OTHER_BYTES: u64 = 8 << 20;

pub struct File {
    /// An archive counts as a folder in the name.
    pub source: SourceFile,
    /// `Shader`, `Image` or `Other`.
    pub kind: FileKind,
    /// False where only the name is known.
    pub is_read: bool,
    pub upload: Upload,
    pub modified: i64,
    pub fingerprint: Fingerprint,
}

/// The same for two copies of a text, however each was saved or indented.
#[derive(Clone, Copy, Debug, PartialEq, Eq, PartialOrd, Ord)]
pub struct Fingerprint([u8; 32]);

pub struct Files {
    pub files: Vec<File>,
    pub notes: Vec<String>,
    /// Shaders that were skipped as litter.
    backups: Vec<String>,
    read_images: bool,
    allowance: Allowance,
    /// Each kind of file has its own limit, so that no other kind crowds out a shader.
    shader_bytes: u64,
    image_bytes: u64,
    other_bytes: u64,
}

impl Fingerprint {
    pub fn of(file: &SourceFile) -> Fingerprint {
        let text = file.text();
        let lines: Vec<_> = text
            .lines()
            .map(str::trim)
            .filter(|line| !line.is_empty())
            .collect();
        Fingerprint(match file.is_spirv() {
            true => blake3::hash(&file.bytes).into(),
            false => blake3::hash(lines.join("\n").as_bytes()).into(),
        })
    }
}

/// None for a file that is never read.
pub fn most_bytes_read(path: &str, size: u64) -> Option<u64> {
    // One byte over a limit is enough to refuse a file and say why.
    match names::kind(path) {
        FileKind::Archive => Some(ARCHIVE_BYTES),
        FileKind::Shader => Some(SHADER_BYTES as u64 + 1),
        FileKind::Image => Some(HAND_IN_BYTES + 1),
        FileKind::Text | FileKind::Other => (size <= OTHER_FILE_BYTES).then_some(OTHER_FILE_BYTES),
    }
}

impl File {
    pub fn why_unread() -> String {
        let (each, all) = (OTHER_FILE_BYTES >> 10, OTHER_BYTES >> 20);
        format!(
            "this file was not read because one that is not named as a shader is limited to {each} KiB and all such to {all} MiB"
        )
    }
}

impl Files {
    pub fn read(share: &Share, read_images: bool) -> Files {
        let mut files = Files {
            files: Vec::new(),
            notes: share.notes.clone(),
            backups: Vec::new(),
            read_images,
            allowance: Allowance::STUDENT,
            shader_bytes: 0,
            image_bytes: 0,
            other_bytes: 0,
        };
        for (entry, upload) in &share.entries {
            files.add(entry, *upload, 1);
        }
        files
            .files
            .sort_by(|a, b| a.source.name.cmp(&b.source.name));
        let has_shader = files.files.iter().any(|file| file.kind == FileKind::Shader);
        if !has_shader && !files.backups.is_empty() {
            let backups = listed(&files.backups);
            files.notes.push(format!(
                "skipped as hidden or as an editor's backup: {backups}"
            ));
        }
        files
    }

    fn add(&mut self, entry: &Entry, upload: Upload, depth: usize) {
        let added = match (&entry.content, names::kind(&entry.path)) {
            (_, FileKind::Shader) if names::is_litter(&entry.path) => {
                self.backups.push(entry.path.clone());
                Ok(())
            }
            _ if names::is_litter(&entry.path) => Ok(()),
            (Content::Folder, _) => Ok(()),
            (Content::Refused(why), _) => Err(why.clone()),
            (_, FileKind::Archive) => self.add_archive(entry, upload, depth),
            (_, kind) => self.add_file(entry, upload, kind),
        };
        if let Err(why) = added {
            self.notes.push(format!("`{}` {why}", entry.path));
        }
    }

    fn add_archive(&mut self, entry: &Entry, upload: Upload, depth: usize) -> Result<(), String> {
        if depth > ARCHIVE_DEPTH {
            return Err(format!(
                "was refused: archives nest deeper than the limit of {ARCHIVE_DEPTH}"
            ));
        }
        for mut inside in self.allowance.open(entry)? {
            inside.path = format!("{}/{}", entry.path, inside.path);
            self.add(&inside, upload, depth + 1);
        }
        Ok(())
    }

    fn add_file(&mut self, entry: &Entry, upload: Upload, kind: FileKind) -> Result<(), String> {
        let limit = most_bytes_read(&entry.path, entry.size).filter(|_| match kind {
            FileKind::Image => self.read_images,
            FileKind::Other => self.other_bytes < OTHER_BYTES,
            _ => true,
        });
        let bytes = limit.map(|limit| entry.read(limit)).transpose();
        let bytes = bytes.map_err(|error| format!("cannot be read: {error}"))?;
        let mut is_read = bytes.is_some();
        let mut source = SourceFile::new(&entry.path, bytes.unwrap_or_default());
        let kind = match kind {
            FileKind::Text if looks_like_a_shader(&source) => FileKind::Shader,
            FileKind::Text => FileKind::Other,
            kind => kind,
        };
        if kind == FileKind::Other && self.other_bytes >= OTHER_BYTES {
            (source.bytes, is_read) = (Vec::new(), false);
        }
        let held = match kind {
            FileKind::Shader => &mut self.shader_bytes,
            FileKind::Image => &mut self.image_bytes,
            _ => &mut self.other_bytes,
        };
        if *held + source.bytes.len() as u64 > HAND_IN_BYTES {
            let mib = HAND_IN_BYTES >> 20;
            return Err(format!(
                "was not read: one student's files of its kind are limited to {mib} MiB"
            ));
        }
        *held += source.bytes.len() as u64;
        self.files.push(File {
            fingerprint: match kind {
                FileKind::Shader => Fingerprint::of(&source),
                _ => Fingerprint([0; 32]),
            },
            source,
            kind,
            is_read,
            upload,
            modified: entry.modified,
        });
        Ok(())
    }
}

/// Whether a function is defined and a vector type named, which prose and build files don't do.
fn looks_like_a_shader(file: &SourceFile) -> bool {
    let code = text::code(&file.text());
    let tokens: Vec<_> = lexer::tokens(&code)
        .iter()
        .map(|token| token.text)
        .collect();
    let defines = |run: &[&str]| matches!(run, ["void" | "float" | "vec4", _, "("]);
    let vector = |token: &&str| matches!(*token, "vec2" | "vec3" | "vec4");
    file.is_spirv() || tokens.windows(3).any(defines) && tokens.iter().any(vector)
}
