//! Finds the files that manifests name, on disk or embedded in the binary.

use std::borrow::Cow;
use std::collections::HashMap;
use std::path::{Path, PathBuf};
use std::sync::LazyLock;

use anyhow::{Context, Result, anyhow, bail, ensure};
use include_dir::{Dir, DirEntry, include_dir};
use serde::de::DeserializeOwned;

use crate::scene::{Image, Model};
use crate::shader::text;

static EXERCISES: Dir = include_dir!("$CARGO_MANIFEST_DIR/exercises");
static ASSETS: Dir = include_dir!("$CARGO_MANIFEST_DIR/assets");
static SHADERS: Dir = include_dir!("$CARGO_MANIFEST_DIR/shaders");

/// Folders to look in, nearest first. Past them all lie the built-in assets and shaders.
#[derive(Clone, Debug)]
pub struct Files(Vec<Folder>);

#[derive(Clone, Debug)]
enum Folder {
    Disk(PathBuf),
    /// A path in the source tree, ending in a slash unless it is empty.
    Embedded(String),
}

impl Files {
    pub(super) fn of_course(folder: Option<&Path>, given: Option<&Path>) -> Files {
        let disk = folder
            .into_iter()
            .chain(given)
            .map(|f| Folder::Disk(f.to_owned()));
        let built_in = ["exercises/", ""].map(|path| Folder::Embedded(path.to_owned()));
        Files(disk.chain(built_in).collect())
    }

    pub(super) fn of_exercise(&self, name: &str) -> Files {
        let own = match &self.0[0] {
            Folder::Disk(path) => Folder::Disk(path.join(name)),
            Folder::Embedded(path) => Folder::Embedded(format!("{path}{name}/")),
        };
        Files([own].into_iter().chain(self.0.clone()).collect())
    }

    pub(super) fn of_playground() -> Files {
        Files(
            ["shaders/playground/", ""]
                .map(|path| Folder::Embedded(path.to_owned()))
                .into(),
        )
    }

    /// Only the nearest folder, for files that no other may stand in for.
    pub fn own(&self) -> Files {
        Files(self.0[..1].to_vec())
    }

    pub fn read(&self, path: &str) -> Result<Cow<'static, [u8]>> {
        match self.holder(path) {
            Some(Folder::Disk(folder)) => {
                let path = folder.join(path);
                let bytes = std::fs::read(&path);
                Ok(bytes
                    .with_context(|| format!("cannot read {}", path.display()))?
                    .into())
            }
            Some(Folder::Embedded(folder)) => {
                let file = embedded(&format!("{folder}{path}")).and_then(DirEntry::as_file);
                Ok(file.map_or(&[][..], |file| file.contents()).into())
            }
            None => bail!("{} does not exist", self.describe(path)),
        }
    }

    pub fn text(&self, path: &str) -> Result<String> {
        Ok(text::decode(&self.read(path)?))
    }

    pub fn image(&self, path: &str) -> Result<Image> {
        let image = Image::decode(&self.read(path)?);
        image.with_context(|| format!("cannot load the image {}", self.describe(path)))
    }

    /// `note` hears of each file that the model names.
    pub fn model(&self, path: &str, note: &dyn Fn(&str)) -> Result<Model> {
        let folder = &path[..path.rfind('/').map_or(0, |slash| slash + 1)];
        let sibling = |name: &str| {
            let path = format!("{folder}{name}");
            note(&path);
            Ok(self.read(&path)?.into_owned())
        };
        let model = Model::parse(&self.read(path)?, &sibling);
        model.with_context(|| format!("cannot load the model {}", self.describe(path)))
    }

    pub fn has(&self, path: &str) -> bool {
        self.holder(path).is_some()
    }

    pub(super) fn must_have(&self, path: &str) -> Result<()> {
        ensure!(self.has(path), "{} does not exist", self.describe(path));
        Ok(())
    }

    /// Where the file is on disk, unless it is embedded or missing.
    pub fn on_disk(&self, path: &str) -> Option<PathBuf> {
        match self.holder(path)? {
            Folder::Disk(folder) => Some(folder.join(path)),
            Folder::Embedded(_) => None,
        }
    }

    /// Where the file is, or where it was first looked for. No two files share a description.
    pub fn describe(&self, path: &str) -> String {
        match self.holder(path).unwrap_or(&self.0[0]) {
            Folder::Disk(folder) => folder.join(path).display().to_string(),
            Folder::Embedded(folder) => format!("built-in {folder}{path}"),
        }
    }

    /// The names in a subfolder of the nearest folder, sorted, without hidden ones.
    pub fn list(&self, subfolder: &str) -> Vec<String> {
        let paths: Vec<PathBuf> = match &self.0[0] {
            Folder::Disk(folder) => {
                let entries = std::fs::read_dir(folder.join(subfolder))
                    .into_iter()
                    .flatten();
                entries.flatten().map(|entry| entry.path()).collect()
            }
            Folder::Embedded(folder) => {
                let entry = embedded(format!("{folder}{subfolder}").trim_end_matches('/'));
                entry
                    .iter()
                    .flat_map(|e| e.children())
                    .map(|e| e.path().to_owned())
                    .collect()
            }
        };
        let names = paths.iter().filter_map(|path| path.file_name()?.to_str());
        let mut names: Vec<_> = names
            .filter(|n| !n.starts_with('.'))
            .map(str::to_owned)
            .collect();
        names.sort();
        names
    }

    fn holder(&self, path: &str) -> Option<&Folder> {
        // `--set` names an image by its absolute path, which no folder changes.
        static ANYWHERE: Folder = Folder::Disk(PathBuf::new());
        let absolute = Path::new(path).is_absolute().then_some(&ANYWHERE);
        absolute
            .into_iter()
            .chain(&self.0)
            .find(|folder| match folder {
                Folder::Disk(folder) => folder.join(path).is_file(),
                Folder::Embedded(folder) => {
                    embedded(&format!("{folder}{path}")).is_some_and(|e| e.as_file().is_some())
                }
            })
    }
}

/// `include_dir` itself compares a path with every entry, which each compile would pay for.
fn embedded(path: &str) -> Option<&'static DirEntry<'static>> {
    static INDEX: LazyLock<HashMap<PathBuf, &DirEntry>> = LazyLock::new(|| {
        let mut index = HashMap::new();
        for (name, root) in [
            ("exercises", &EXERCISES),
            ("assets", &ASSETS),
            ("shaders", &SHADERS),
        ] {
            let mut entries: Vec<_> = root.entries().iter().collect();
            while let Some(entry) = entries.pop() {
                entries.extend(entry.children());
                index.insert(Path::new(name).join(entry.path()), entry);
            }
        }
        index
    });
    INDEX.get(Path::new(path)).copied()
}

/// An error starts with `path:line`.
pub fn parse_toml<T: DeserializeOwned>(path: &str, text: &str) -> Result<T> {
    toml::from_str(text).map_err(|error| {
        let before = error
            .span()
            .and_then(|span| text.get(..span.start))
            .unwrap_or_default();
        anyhow!(
            "{path}:{}: {}",
            before.matches('\n').count() + 1,
            error.message().trim()
        )
    })
}
