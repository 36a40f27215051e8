//! One thing to tell a student, with its place in their file where that is known.

use serde::{Deserialize, Serialize};

#[derive(Clone, Debug, PartialEq, Serialize, Deserialize)]
pub struct Finding {
    pub kind: Kind,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub file: Option<String>,
    /// From 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub line: Option<u32>,
    /// In characters, from 1.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub column: Option<u32>,
    pub message: String,
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub help: Option<String>,
    /// The name of the known mistake, where one matches.
    #[serde(default, skip_serializing_if = "Option::is_none")]
    pub mistake: Option<String>,
}

#[derive(Clone, Copy, Debug, PartialEq, Eq, Hash, Serialize, Deserialize)]
#[serde(rename_all = "kebab-case")]
pub enum Kind {
    Compile,
    Interface,
    Nan,
    Undefined,
    EndlessLoop,
    Mistake,
    SuspectLine,
    Unsure,
    Portability,
    Intake,
}

impl Finding {
    pub fn new(kind: Kind, message: impl Into<String>) -> Finding {
        Finding {
            kind,
            file: None,
            line: None,
            column: None,
            message: message.into(),
            help: None,
            mistake: None,
        }
    }

    pub fn in_file(mut self, file: &str) -> Finding {
        self.file = Some(file.to_owned());
        self
    }

    pub fn with_help(mut self, help: impl Into<String>) -> Finding {
        self.help = Some(help.into());
        self
    }
}

impl Kind {
    pub fn name(self) -> &'static str {
        match self {
            Kind::Compile => "compile",
            Kind::Interface => "interface",
            Kind::Nan => "nan",
            Kind::Undefined => "undefined",
            Kind::EndlessLoop => "endless-loop",
            Kind::Mistake => "mistake",
            Kind::SuspectLine => "suspect-line",
            Kind::Unsure => "unsure",
            Kind::Portability => "portability",
            Kind::Intake => "intake",
        }
    }
}

/// One line: `file:line: message (help)`.
impl std::fmt::Display for Finding {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        match (&self.file, self.line) {
            (Some(file), Some(line)) => write!(out, "{file}:{line}: ")?,
            (Some(file), None) => write!(out, "{file}: ")?,
            (None, _) => {}
        }
        write!(out, "{}", self.message)?;
        self.help.iter().try_for_each(|h| write!(out, " ({h})"))
    }
}
