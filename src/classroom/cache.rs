//! Every result is stored as soon as it is known, under a hash of all that it depends on.
//! That is the whole of resuming, of regrading, and of grading identical work once.

use std::fs;
use std::path::{Path, PathBuf};
use std::time::Duration;

use anyhow::{Context, Result};
use serde::de::DeserializeOwned;
use serde::{Deserialize, Serialize};
use serde_bytes::ByteBuf;

use super::intake::Work;
use super::output::CACHE;
use super::report::Mark;
use crate::files::{self, hash};
use crate::grade::{Comparison, Marked, Signature};
use crate::shader::SourceFile;
use crate::verdict::{Kind, Outcome, Verdict};
use crate::worker::own_path;

/// Part of every path, so a cache of another format is never read.
const FORMAT: u32 = 1;

pub struct Cache {
    folder: PathBuf,
    /// A hash of the running program. Two builds of one version may mark differently.
    build: String,
}

/// The result of one piece of work, without anything about who handed it in.
#[derive(Serialize, Deserialize)]
pub struct Record {
    pub verdict: Verdict,
    pub signature: Option<Signature>,
    pub appearance: Option<String>,
    pub views: Vec<View>,
    pub sources: Vec<SourceFile>,
    pub seconds: f64,
    /// What `--timeout` was.
    timeout: Option<Duration>,
}

/// Pictures are stored by their hash, so a class shares its references and its common mistakes.
#[derive(Serialize, Deserialize)]
pub struct View {
    pub name: String,
    pub yours: String,
    /// The reference and the difference, unless the view is right.
    pub against: Option<[String; 2]>,
}

/// Whether the outcome may be the machine's doing rather than the shader's.
pub fn is_doubtful(verdict: &Verdict) -> bool {
    verdict.outcome == Outcome::Crash
        || verdict.outcome == Outcome::Timeout && !verdict.has(Kind::EndlessLoop)
}

impl Cache {
    pub fn new(out: &Path) -> Result<Cache> {
        let program = fs::read(own_path()?).context("cannot read the program's own file")?;
        Ok(Cache {
            folder: out.join(CACHE).join(format!("format-{FORMAT}")),
            build: hash(&program),
        })
    }

    /// `setting` holds whatever else the result depends on.
    pub fn key(&self, setting: &str, work: &Work) -> Result<String> {
        Ok(hash(&rmp_serde::to_vec(&(&self.build, setting, work))?))
    }

    /// Where workers share the course's frames.
    pub fn frames(&self) -> PathBuf {
        self.folder.join("frames").join(&self.build)
    }

    /// A damaged record does not count, and nor does a time-out under another limit.
    pub fn has(&self, key: &str, timeout: Option<Duration>) -> bool {
        self.record(key).is_ok_and(|record| {
            let mut pictures = record.views.iter().flat_map(View::pictures);
            (record.timeout == timeout || !is_doubtful(&record.verdict))
                && pictures.all(|id| self.picture(id).is_ok_and(|png| hash(&png) == *id))
        })
    }

    fn record(&self, key: &str) -> Result<Record> {
        self.load(&format!("results/{key}"))
    }

    /// None where nothing was handed in.
    pub fn record_of(&self, mark: &Mark) -> Result<Option<Record>> {
        mark.key.as_ref().map(|key| self.record(key)).transpose()
    }

    pub fn picture(&self, id: &str) -> Result<Vec<u8>> {
        let path = self.picture_path(id);
        fs::read(&path).with_context(|| format!("cannot read {}", path.display()))
    }

    /// The record goes last, so that it never names a picture that is not there.
    pub fn put(&self, key: &str, work: &Work, marked: Marked, timing: Timing) -> Result<()> {
        let Marked {
            verdict,
            pictures,
            signature,
            appearance,
            ..
        } = marked;
        let view = |picture: Comparison| {
            let put =
                |[a, b]: [ByteBuf; 2]| anyhow::Ok([self.put_picture(&a)?, self.put_picture(&b)?]);
            Ok(View {
                name: picture.view,
                yours: self.put_picture(&picture.yours)?,
                against: picture.against.map(put).transpose()?,
            })
        };
        let views = pictures.into_iter().map(view).collect::<Result<_>>()?;
        let sources = match work {
            Work::Shaders(work) => work
                .files()
                .filter(|file| !file.is_spirv())
                .cloned()
                .collect(),
            Work::Images(_) => Vec::new(),
        };
        let (seconds, timeout) = (timing.taken.as_secs_f64(), timing.limit);
        let record = Record {
            verdict,
            signature,
            appearance,
            views,
            sources,
            seconds,
            timeout,
        };
        self.save(&format!("results/{key}"), &record)
    }

    pub fn load<T: DeserializeOwned>(&self, name: &str) -> Result<T> {
        let path = self.folder.join(name);
        let cannot = || format!("cannot read {}", path.display());
        rmp_serde::from_slice(&fs::read(&path).with_context(cannot)?).with_context(cannot)
    }

    pub fn save(&self, name: &str, value: &impl Serialize) -> Result<()> {
        files::replace(&self.folder.join(name), &rmp_serde::to_vec_named(value)?)
    }

    fn put_picture(&self, png: &[u8]) -> Result<String> {
        let id = hash(png);
        if !self.picture(&id).is_ok_and(|stored| stored == png) {
            files::replace(&self.picture_path(&id), png)?;
        }
        Ok(id)
    }

    fn picture_path(&self, id: &str) -> PathBuf {
        self.folder.join(format!("pictures/{id}.png"))
    }
}

pub struct Timing {
    pub taken: Duration,
    pub limit: Option<Duration>,
}

impl Record {
    /// Those of the view that differs most.
    pub fn worst_pictures(&self) -> Vec<String> {
        let score = |view: &&View| {
            let part = self
                .verdict
                .parts
                .iter()
                .find(|part| part.name == view.name);
            part.and_then(|part| part.score).unwrap_or(0.0)
        };
        let worst = self
            .views
            .iter()
            .max_by(|a, b| score(a).total_cmp(&score(b)));
        worst
            .into_iter()
            .flat_map(View::pictures)
            .cloned()
            .collect()
    }
}

impl View {
    /// Yours, then the reference and the difference if there are any.
    pub fn pictures(&self) -> impl Iterator<Item = &String> {
        [&self.yours]
            .into_iter()
            .chain(self.against.iter().flatten())
    }
}
