//! Reads a Shadertoy project: an export, a folder with a file for each tab, or a lone shader.

mod directives;
mod export;
mod folder;
mod inputs;

use std::path::{Path, PathBuf};

use anyhow::{Context, Result, bail, ensure};

use super::{folder_of, read_beside, read_files};
use crate::course::{Exercise, Input, PassKind, Setting, WiredPass, Wiring};
use crate::shader::{Slot, SourceFile, Stage, Submission};
use crate::verdict::limits::PROJECT_PASSES;
use crate::verdict::listed;
pub use export::is_export;

pub(super) struct Project {
    pub wiring: Wiring,
    pub work: Submission,
    /// The passes that are not run.
    skipped: Vec<String>,
    /// Each as the index of its pass, the number of its channel, and what it stands for.
    stand_ins: Vec<(usize, usize, String)>,
}

/// A project as its reader finds it. The passes are in any order.
#[derive(Default)]
struct Tabs {
    passes: Vec<Tab>,
    common: Option<SourceFile>,
    skipped: Vec<String>,
}

struct Tab {
    pass: WiredPass,
    file: SourceFile,
    /// What each channel was meant to read, where we have a stand-in for it.
    missing: [Option<String>; 4],
}

impl Tab {
    fn new(name: &str, kind: PassKind, file: SourceFile) -> Tab {
        Tab {
            pass: WiredPass::new(name, kind, &file.name),
            file,
            missing: Default::default(),
        }
    }
}

/// Whether a path names a whole project, and not one shader.
pub fn is_project(path: &Path) -> bool {
    export::is_export(path) || path.is_dir() && folder::read(path).is_ok()
}

/// Whether a setting's name is that of a channel, such as `iChannel0` or `A.iChannel0`.
pub fn is_channel(name: &str) -> bool {
    channel_of(name).is_some()
}

fn channel_of(name: &str) -> Option<(&str, usize)> {
    let (pass, channel) = name.rsplit_once('.').unwrap_or(("", name));
    Some((
        pass,
        channel
            .strip_prefix("iChannel")?
            .parse()
            .ok()
            .filter(|at| *at < 4)?,
    ))
}

impl Project {
    pub fn read(paths: &[PathBuf]) -> Result<Project> {
        let first = paths.first().context("there is no shader")?;
        let mut other_stages = Vec::new();
        let mut tabs = if export::is_export(first) {
            export::read(first).with_context(|| format!("cannot run {}", first.display()))?
        } else if first.is_dir() || paths.iter().any(|path| folder::has_other_tabs(path)) {
            folder::read(folder_of(first))?
        } else {
            let plain = Exercise::playground()?;
            let mut slots = read_files(&plain, paths)?.slots;
            let fragment = plain.slot(Stage::Fragment);
            let image = slots
                .remove(&fragment)
                .or(plain.starter()?.slots.remove(&fragment));
            other_stages.extend(slots);
            let passes = image.map(|file| Tab::new("Image", PassKind::Image, file));
            Tabs {
                passes: passes.into_iter().collect(),
                ..Tabs::default()
            }
        };
        directives::follow(&mut tabs.passes, folder_of(first))?;
        let count = tabs.passes.len();
        ensure!(
            count <= PROJECT_PASSES,
            "the project has {count} passes, over the limit of {PROJECT_PASSES}"
        );
        tabs.passes.sort_by_key(|tab| tab.pass.kind);

        let (mut wiring, mut slots, mut stand_ins) = (Wiring(Vec::new()), Vec::new(), Vec::new());
        for (
            number,
            Tab {
                mut pass,
                file,
                missing,
            },
        ) in tabs.passes.into_iter().enumerate()
        {
            let files: Vec<_> = tabs.common.iter().cloned().chain([file]).collect();
            pass.files = files.iter().map(|file| file.name.clone()).collect();
            slots.extend(
                (0..)
                    .map(|part| Slot {
                        pass: number,
                        stage: Stage::Fragment,
                        part,
                    })
                    .zip(files),
            );
            stand_ins.extend(
                (0..)
                    .zip(missing)
                    .filter_map(|(at, what)| Some((number, at, what?))),
            );
            wiring.0.push(pass);
        }
        slots.extend(other_stages.into_iter().map(|(slot, file)| {
            (
                Slot {
                    pass: count - 1,
                    ..slot
                },
                file,
            )
        }));
        let work = Submission::gather(slots.into_iter().collect(), &|name| {
            read_beside(paths, name)
        });
        Ok(Project {
            wiring,
            work,
            skipped: tabs.skipped,
            stand_ins,
        })
    }

    /// A channel that is named without a pass is the picture's.
    pub fn set(&mut self, name: &str, setting: &Setting) -> Result<()> {
        let mut set = || {
            let (named, at) = channel_of(name).context("it is no channel")?;
            let names: Vec<_> = self.wiring.0.iter().map(|pass| pass.name.clone()).collect();
            let pass = if named.is_empty() {
                Some(names.len() - 1)
            } else {
                self.wiring.find(named)
            };
            let pass =
                pass.with_context(|| format!("the project's passes are {}", listed(&names)))?;
            let Setting::Path(text) = setting else {
                bail!("it takes {}", inputs::FORMS)
            };
            let (input, missing) = inputs::named(text, Path::new(""), &names, &names[pass])?;
            self.wiring.0[pass].channels[at].read(input);
            self.stand_ins
                .retain(|(other, channel, _)| (*other, *channel) != (pass, at));
            self.stand_ins.extend(missing.map(|what| (pass, at, what)));
            Ok(())
        };
        set().with_context(|| format!("cannot set `{name}`"))
    }

    /// What is not as it is on Shadertoy.
    pub fn notes(&self) -> Vec<String> {
        let mut notes = Vec::new();
        let passes = &self.wiring.0;
        let setting = |pass: usize, at: usize| match passes[pass].kind {
            PassKind::Image => format!("iChannel{at}"),
            _ => format!(
                "{}.iChannel{at}",
                passes[pass]
                    .name
                    .trim_start_matches("Buffer ")
                    .replace(' ', "")
            ),
        };
        if let Some((pass, at, _)) = self.stand_ins.first() {
            let all: Vec<_> = self
                .stand_ins
                .iter()
                .map(|(pass, at, what)| format!("{} ({what})", setting(*pass, *at)))
                .collect();
            notes.push(format!(
                "stand-ins replace what we do not ship: {}; set your own with `--set {}=FILE`",
                all.join(", "),
                setting(*pass, *at)
            ));
        }
        let is_read = |pass: &WiredPass, at: usize| {
            let mut files = pass.files.iter().filter_map(|name| self.work.file(name));
            files.any(|file| file.text().contains(&format!("iChannel{at}")))
        };
        let guesses = |pass: &WiredPass| {
            (0..4).any(|at| pass.channels[at].input == Input::Unwired && is_read(pass, at))
        };
        if passes.len() > 1 && passes.iter().any(guesses) {
            notes.push(
                "where nothing says what a channel reads, iChannel0 to 3 read Buffer A to D, or else a built-in texture; \
                 change that with a line such as `#iChannel0 \"Buffer B\"` in the pass's file, or with `--set A.iChannel0=B`"
                    .to_owned(),
            );
        }
        if !self.skipped.is_empty() {
            notes.push(format!(
                "sound is not played, so this is skipped: {}",
                self.skipped.join(", ")
            ));
        }
        notes
    }
}
