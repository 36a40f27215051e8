//! The versions and profiles of GLSL, and how they differ before the compiler is asked.

use crate::shader::Stage;
use crate::shader::glslang::Rules;

/// Displays as its `#version` line.
#[derive(Clone, Copy, Debug, PartialEq)]
pub(super) struct Dialect {
    version: u32,
    profile: Profile,
}

#[derive(Clone, Copy, Debug, PartialEq)]
enum Profile {
    /// Also the versions from before there were profiles.
    Core,
    Compatibility,
    Es,
}

impl Dialect {
    /// That of a file without `#version`.
    pub const FIRST: Dialect = Dialect::core(110);
    /// That of hosts, and the oldest that a stage is compiled as.
    pub const BASE: Dialect = Dialect::core(330);
    pub const LATEST: Dialect = Dialect::core(460);
    pub const SHADERTOY: Dialect = Dialect {
        version: 300,
        profile: Profile::Es,
    };

    const fn core(version: u32) -> Dialect {
        Dialect {
            version,
            profile: Profile::Core,
        }
    }

    /// `rest` is what follows `#version`.
    pub fn parse(rest: &str) -> Option<Dialect> {
        let mut words = rest.split_whitespace();
        let version = words.next()?.parse().ok()?;
        let profile = match version {
            100 | 300 | 310 | 320 => Profile::Es,
            110 | 120 | 130 | 140 => Profile::Core,
            150 | 330 | 400 | 410 | 420 | 430 | 440 | 450 | 460 => match words.next() {
                Some("compatibility") => Profile::Compatibility,
                _ => Profile::Core,
            },
            _ => return None,
        };
        Some(Dialect { version, profile })
    }

    pub fn is_es(self) -> bool {
        self.profile == Profile::Es
    }

    /// The dialect itself, unless it is too old to have the stage or to be Vulkan's.
    pub fn fitted_to(self, stage: Stage, rules: Rules) -> Dialect {
        let least = if self.is_es() { 310 } else { 150 };
        match (stage, rules) {
            (_, Rules::Vulkan) if !self.is_es() || self.version < least => {
                Dialect::core(self.desktop_version().max(450))
            }
            (Stage::Control | Stage::Evaluation, _)
                if self.version < if self.is_es() { 320 } else { 400 } =>
            {
                Dialect::core(410)
            }
            (Stage::Geometry, _) if self.version < least => Dialect::BASE,
            _ => self,
        }
    }

    /// The desktop version that has the same keywords, or nearly.
    pub fn desktop_version(self) -> u32 {
        match self.version {
            100 => 110,
            300..=320 => 330,
            version => version,
        }
    }

    pub fn nearest_core(self) -> Dialect {
        match self.version {
            310 | 320 => Dialect::LATEST,
            version => Dialect::core(version.max(330)),
        }
    }

    /// Whether a `\` at the end of a `//` comment carries it on to the next line.
    pub fn continues_comments(self) -> bool {
        self.version >= if self.is_es() { 300 } else { 420 }
    }

    /// Whether a call of `texture2D` or its like may trip an assertion in glslang.
    pub fn has_deprecated_textures(self) -> bool {
        self.profile == Profile::Core && self.version >= 140
    }

    pub fn has_removed_textures(self) -> bool {
        self.profile == Profile::Core && self.version >= 420
    }

    /// glslang refuses `##` in every version of ES.
    pub fn has_token_pasting(self) -> bool {
        self.version >= 130
    }
}

impl std::fmt::Display for Dialect {
    fn fmt(&self, out: &mut std::fmt::Formatter) -> std::fmt::Result {
        let profile = match self.profile {
            _ if self.version < 150 => "",
            Profile::Core => " core",
            Profile::Compatibility => " compatibility",
            Profile::Es => " es",
        };
        write!(out, "#version {}{profile}", self.version)
    }
}
