//! The zip that Gradescope builds an autograder from: two scripts, the program and the course.

use std::collections::BTreeMap;
use std::io::{Cursor, Write};
use std::path::{Path, PathBuf};

use anyhow::{Context, Result, ensure};
use walkdir::WalkDir;
use zip::write::{SimpleFileOptions, ZipWriter};

use crate::classroom::ensure_gradable;
use crate::course::Course;
use crate::files;

/// The libraries whose versions a binary is tied to by the machine that built it.
const RUNTIME: [&str; 5] = [
    "ld-linux",
    "libc.so",
    "libm.so",
    "libgcc_s.so",
    "libstdc++.so",
];

/// The driver loads these, and they must be of the same release as the C library.
const LIBC_PARTS: [&str; 3] = ["libpthread.so.0", "libdl.so.2", "librt.so.1"];

pub struct Autograder {
    pub exercises: Vec<String>,
    /// Without one, each submission gets its own.
    pub seed: Option<u64>,
    pub suspects: bool,
    /// A build for Linux on x86-64, in place of the running program.
    pub binary: Option<PathBuf>,
}

impl Autograder {
    pub fn write(&self, course: &Course, out: &Path) -> Result<()> {
        ensure_gradable(course, &self.exercises)?;
        files::ensure_replaceable(out, |bytes| {
            let zip = zip::ZipArchive::new(Cursor::new(bytes));
            zip.is_ok_and(|zip| {
                ["run_autograder", "shadergym"]
                    .iter()
                    .all(|name| zip.index_for_name(name).is_some())
            })
        })?;
        let read = |path: &Path| {
            std::fs::read(path).with_context(|| format!("cannot read {}", path.display()))
        };
        let path = self.binary.clone().map_or_else(std::env::current_exe, Ok)?;
        let binary = read(&path)?;
        ensure!(
            binary.starts_with(b"\x7fELF") && binary.get(18..20) == Some(&[0x3e, 0]),
            "Gradescope runs Linux on x86-64, and {} is not built for it: pass such a build with --binary",
            path.display()
        );

        let mut zip = ZipWriter::new(Cursor::new(Vec::new()));
        let mut add = |name: &str, mode, bytes: &[u8]| -> Result<()> {
            let options = SimpleFileOptions::default().compression_level(Some(1));
            zip.start_file(name, options.unix_permissions(mode))?;
            Ok(zip.write_all(bytes)?)
        };
        // A checkout on Windows may have given the scripts its line ends.
        let script = include_str!("run_autograder").replace("@OPTIONS@", &self.options(course)?);
        add("run_autograder", 0o755, script.replace('\r', "").as_bytes())?;
        add(
            "setup.sh",
            0o755,
            include_str!("setup.sh").replace('\r', "").as_bytes(),
        )?;
        add("shadergym", 0o755, &binary)?;
        for (name, path) in runtime().iter().filter(|_| self.binary.is_none()) {
            add(&format!("runtime/{name}"), 0o755, &read(path)?)?;
        }
        for (name, path) in course_files(course)? {
            add(&format!("course/{name}"), 0o600, &read(&path)?)?;
        }
        files::replace(out, &zip.finish()?.into_inner())
    }

    fn options(&self, course: &Course) -> Result<String> {
        let exercises = self
            .exercises
            .iter()
            .map(|name| format!("--exercise={name}"));
        let options: Vec<_> = (exercises.chain(self.seed.map(|seed| format!("--seed={seed}"))))
            .chain((!self.suspects).then(|| "--suspects=false".to_owned()))
            .chain(course.given.as_ref().map(|_| "--course=course".to_owned()))
            .collect();
        Ok(shlex::try_join(options.iter().map(String::as_str))?)
    }
}

/// The C and C++ libraries that this process has loaded, by the names that it asked for.
fn runtime() -> BTreeMap<String, PathBuf> {
    let maps = std::fs::read_to_string("/proc/self/maps").unwrap_or_default();
    let paths = maps
        .lines()
        .filter_map(|line| Some(Path::new(&line[line.find('/')?..])));
    let named = paths.filter_map(|path| {
        let name = path.file_name()?.to_str()?;
        // `libstdc++.so.6.0.30` is asked for as `libstdc++.so.6`.
        let asked: Vec<_> = name.split('.').take(3).collect();
        let wanted = RUNTIME.iter().any(|library| name.starts_with(library));
        wanted.then(|| (asked.join("."), path.to_owned()))
    });
    let mut libraries: BTreeMap<_, _> = named.collect();
    if let Some(libc) = libraries.get("libc.so.6").cloned() {
        let parts = LIBC_PARTS.map(|name| (name.to_owned(), libc.with_file_name(name)));
        libraries.extend(parts.into_iter().filter(|(_, path)| path.exists()));
    }
    libraries
}

/// The exercises' folders and the files that they name, by their paths in the course's folder.
fn course_files(course: &Course) -> Result<BTreeMap<String, PathBuf>> {
    let Some((root, folder)) = course.given.as_ref().zip(course.folder.as_ref()) else {
        return Ok(BTreeMap::new());
    };
    let mut paths = vec![folder.join("course.toml")];
    for exercise in course.exercises()? {
        let own = WalkDir::new(folder.join(&exercise.name))
            .follow_links(true)
            .into_iter();
        for entry in
            own.filter_entry(|entry| !entry.file_name().as_encoded_bytes().starts_with(b"."))
        {
            paths.extend(Some(entry?.into_path()).filter(|path| path.is_file()));
        }
        paths.extend(
            exercise
                .given_files()?
                .iter()
                .filter_map(|path| exercise.files.on_disk(path)),
        );
    }
    let named = |path: PathBuf| {
        let outside = || {
            format!(
                "{} is outside the course's folder: move it in",
                path.display()
            )
        };
        let mut parts = Vec::new();
        for part in path.strip_prefix(root).with_context(outside)? {
            match part.to_string_lossy() {
                part if part == ".." => _ = parts.pop().with_context(outside)?,
                part => parts.push(part),
            }
        }
        Ok((parts.join("/"), path.clone()))
    };
    paths.into_iter().map(named).collect()
}
