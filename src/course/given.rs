//! The files that an exercise gives: its own stages, hosts, models and images.

use std::cell::RefCell;

use anyhow::Result;

use super::{Exercise, MeshSource, Setting, Uniform};
use crate::shader::SourceFile;

impl Exercise {
    /// A given stage or a host, and the files that it includes.
    pub fn given(&self, path: &str) -> Result<(SourceFile, Vec<SourceFile>)> {
        let file = SourceFile::new(path, self.files.read(path)?);
        let read = |name: &str| Some(self.files.read(name).ok()?.into_owned());
        let includes = SourceFile::all_included([&file], &read);
        Ok((file, includes))
    }

    /// Every given stage and host, with what they include.
    pub fn given_shaders(&self) -> Result<Vec<SourceFile>> {
        let mut files = Vec::new();
        for pass in &self.passes {
            for path in pass
                .given_paths()
                .chain(pass.hosts.values().map(String::as_str))
            {
                let (file, includes) = self.given(path)?;
                files.extend(includes.into_iter().chain([file]));
            }
        }
        Ok(files)
    }

    /// Every path that drawing reads, apart from the student's files and the solution's.
    pub fn given_files(&self) -> Result<Vec<String>> {
        let paths = RefCell::new(Vec::new());
        let note = |path: &str| paths.borrow_mut().push(path.to_owned());
        self.given_shaders()?
            .iter()
            .for_each(|file| note(&file.name));
        for object in &self.objects {
            if let MeshSource::File(path) = &object.mesh
                && !paths.borrow().contains(path)
            {
                note(path);
                self.files.model(path, &note)?;
            }
        }
        let sets = self
            .objects
            .iter()
            .map(|o| &o.set)
            .chain(self.views.iter().map(|v| &v.set))
            .chain(self.passes.iter().map(|p| &p.set));
        for setting in sets.flat_map(|set| set.values()) {
            if let Setting::Path(path) = setting {
                note(path);
            }
        }
        for uniform in self.uniforms.values() {
            if let Uniform::Texture(texture) = uniform {
                texture.paths().for_each(|path| note(path));
            }
        }
        let mut paths = paths.into_inner();
        paths.sort();
        paths.dedup();
        paths.retain(|path| self.files.has(path));
        Ok(paths)
    }

    /// Changes with anything in the course that a mark depends on.
    pub fn hash(&self) -> Result<String> {
        if let Some(hash) = self.hash.get() {
            return Ok(hash.clone());
        }
        let mut hasher = blake3::Hasher::new();
        let mut add = |bytes: &[u8]| _ = hasher.update(blake3::hash(bytes).as_bytes());
        add(self.definition.as_bytes());
        for path in self.given_files()? {
            add(&self.files.read(&path)?);
        }
        for answer in [self.starter()?].into_iter().chain(self.solution().ok()) {
            answer.files().for_each(|file| add(&file.bytes));
        }
        Ok(self
            .hash
            .get_or_init(|| hasher.finalize().to_hex()[..32].to_owned())
            .clone())
    }
}
