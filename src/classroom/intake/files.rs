//! Reads one student's files into memory, opening the zips among them within the limits.

use super::container::{Container, Content, Entry};
use super::lms::Upload;
use super::names::{self, FileKind};
use super::roster::Share;
use crate::shader::{SourceFile, lexer, text};
use crate::verdict::limits::{HAND_IN_BYTES, SHADER_BYTES, ZIP_BYTES, ZIP_DEPTH, ZIP_ENTRIES};

/// A project's other files are only read in case a shader includes one.
const OTHER_FILE_BYTES: u64 = 128 << 10;
const OTHER_BYTES: u64 = 8 << 20;

pub struct File {
    /// A zip counts as a folder in the name.
    pub source: SourceFile,
    /// `Shader`, `Image` or `Other`.
    pub kind: FileKind,
    /// False where only the name is known.
    pub is_read: bool,
    pub upload: Upload,
    pub modified: i64,
}

#[derive(Default)]
pub struct Files {
    pub files: Vec<File>,
    pub notes: Vec<String>,
    /// Shaders that were skipped as litter.
    backups: Vec<String>,
    read_images: bool,
    unpacked_bytes: u64,
    unpacked_entries: usize,
    held_bytes: u64,
    other_bytes: u64,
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
    pub fn read(container: &mut Container, share: &Share, read_images: bool) -> Files {
        let mut files = Files {
            notes: share.notes.clone(),
            read_images,
            ..Files::default()
        };
        for (entry, upload) in &share.entries {
            files.add(container, entry, *upload, 1);
        }
        files
            .files
            .sort_by(|a, b| a.source.name.cmp(&b.source.name));
        let has_shader = files.files.iter().any(|file| file.kind == FileKind::Shader);
        if !has_shader && !files.backups.is_empty() {
            let backups: Vec<_> = files.backups.iter().map(String::as_str).collect();
            let backups = super::listed(&backups);
            files.notes.push(format!(
                "skipped as hidden or as an editor's backup: {backups}"
            ));
        }
        files
    }

    fn add(&mut self, container: &mut Container, entry: &Entry, upload: Upload, depth: usize) {
        let added = match (&entry.content, names::kind(&entry.path)) {
            (_, FileKind::Shader) if names::is_litter(&entry.path) => {
                self.backups.push(entry.path.clone());
                Ok(())
            }
            _ if names::is_litter(&entry.path) => Ok(()),
            (Content::Folder, _) => Ok(()),
            (Content::Refused(why), _) => Err(why.clone()),
            (_, FileKind::Archive) => Err("was not opened: of archives, only zips are".into()),
            (_, FileKind::Zip) => self.add_zip(container, entry, upload, depth),
            (_, kind) => self.add_file(container, entry, upload, kind),
        };
        if let Err(why) = added {
            self.notes.push(format!("`{}` {why}", entry.path));
        }
    }

    fn add_zip(
        &mut self,
        container: &mut Container,
        entry: &Entry,
        upload: Upload,
        depth: usize,
    ) -> Result<(), String> {
        let gib = ZIP_BYTES >> 30;
        let too_big = format!("was refused: it unpacks to over the limit of {gib} GiB");
        if depth > ZIP_DEPTH {
            return Err(format!(
                "was refused: zips nest deeper than the limit of {ZIP_DEPTH}"
            ));
        } else if entry.size > ZIP_BYTES {
            return Err(too_big);
        }
        let opened = container.open_inner(entry);
        let (mut inner, entries) = opened.map_err(|error| format!("cannot be opened: {error}"))?;
        let sizes = entries.iter().map(|entry| entry.size);
        let bytes = sizes.fold(self.unpacked_bytes, u64::saturating_add);
        let count = self.unpacked_entries + entries.len();
        if bytes > ZIP_BYTES {
            return Err(too_big);
        } else if count > ZIP_ENTRIES {
            return Err(format!(
                "was refused: it holds over the limit of {ZIP_ENTRIES} files"
            ));
        }
        (self.unpacked_bytes, self.unpacked_entries) = (bytes, count);
        for mut inside in entries {
            inside.path = format!("{}/{}", entry.path, inside.path);
            self.add(&mut inner, &inside, upload, depth + 1);
        }
        Ok(())
    }

    fn add_file(
        &mut self,
        container: &mut Container,
        entry: &Entry,
        upload: Upload,
        kind: FileKind,
    ) -> Result<(), String> {
        // One byte over the limit is enough for the front end to refuse a shader and say why.
        let shader = SHADER_BYTES as u64 + 1;
        let limit = match kind {
            FileKind::Shader => Some(shader),
            FileKind::Image => self.read_images.then_some(HAND_IN_BYTES + 1),
            _ if entry.size > OTHER_FILE_BYTES => None,
            FileKind::Text => Some(OTHER_FILE_BYTES),
            _ => (self.other_bytes < OTHER_BYTES).then_some(OTHER_FILE_BYTES),
        };
        let mib = HAND_IN_BYTES >> 20;
        let full = || format!("was not read: one student's files are limited to {mib} MiB");
        let bytes = match limit {
            None => Vec::new(),
            Some(_) if self.held_bytes >= HAND_IN_BYTES => return Err(full()),
            Some(limit) => (container.read(entry, limit))
                .map_err(|error| format!("cannot be read: {error}"))?,
        };
        let size = bytes.len() as u64;
        if size > HAND_IN_BYTES {
            return Err(full());
        }
        let source = SourceFile::new(&entry.path, bytes);
        let kind = match kind {
            FileKind::Text if looks_like_a_shader(&source) => FileKind::Shader,
            FileKind::Text => FileKind::Other,
            kind => kind,
        };
        self.held_bytes += size;
        self.other_bytes += if kind == FileKind::Other { size } else { 0 };
        self.files.push(File {
            source,
            kind,
            is_read: limit.is_some(),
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
