//! What a file's name says: whether it is litter, what it may hold, and which copy it is.

use unicode_normalization::UnicodeNormalization;

use crate::shader::Stage;

#[derive(Clone, Copy, Debug, PartialEq)]
pub enum FileKind {
    Shader,
    /// A shader only if its content looks like one.
    Text,
    Image,
    Archive,
    Other,
}

/// What editors, desktops and tools leave beside the work.
pub fn is_litter(path: &str) -> bool {
    const FOLDERS: [&str; 4] = ["__macosx", "node_modules", "__pycache__", "cmakefiles"];
    const FILES: [&str; 2] = ["thumbs.db", "desktop.ini"];
    const ENDINGS: [&str; 8] = ["~", "#", ".bak", ".orig", ".rej", ".swp", ".swo", ".tmp"];
    let path = path.to_lowercase();
    let hidden = |part: &str| part.starts_with('.') && part != ".." || FOLDERS.contains(&part);
    path.split('/').any(hidden)
        || FILES.contains(&base(&path))
        || base(&path).starts_with("~$")
        || ENDINGS.iter().any(|ending| path.ends_with(ending))
}

pub fn kind(path: &str) -> FileKind {
    let name = original(base(path)).0.to_lowercase();
    let staged = Stage::from_extension(&name).is_some();
    match name.rsplit_once('.').map_or("", |(_, last)| last) {
        "zip" | "rar" | "7z" | "tar" | "gz" | "tgz" | "xz" | "bz2" => FileKind::Archive,
        "png" | "jpg" | "jpeg" => FileKind::Image,
        "pdf" | "doc" | "docx" | "rtf" | "html" | "meta" | "import" | "d" | "o" => FileKind::Other,
        "glsl" | "essl" | "spv" | "shader" => FileKind::Shader,
        _ if staged => FileKind::Shader,
        "txt" | "text" | "" => FileKind::Text,
        _ => FileKind::Other,
    }
}

/// Whether the name alone shows a shader, or an archive that may hold one.
pub fn is_work(path: &str) -> bool {
    matches!(kind(path), FileKind::Shader | FileKind::Archive) && !is_litter(path)
}

/// `jo.doe` of `jo.doe.frag.txt`.
pub fn owner(mut file: &str) -> &str {
    while let Some((rest, _)) = file.rsplit_once('.')
        && kind(file) != FileKind::Other
    {
        file = rest;
    }
    file
}

pub fn base(path: &str) -> &str {
    path.rsplit('/').next().unwrap_or(path)
}

pub fn folder(path: &str) -> &str {
    path.rsplit_once('/').map_or("", |(folder, _)| folder)
}

/// The name before its first dot.
pub fn stem(path: &str) -> &str {
    base(path).split('.').next().unwrap_or_default()
}

/// A name as it was before Canvas or a browser numbered it, and that number.
pub fn original(name: &str) -> (String, u32) {
    let parts: Vec<_> = name.split('.').map(without_number).collect();
    let number = parts.iter().map(|(_, number)| *number).max();
    let parts: Vec<_> = parts.into_iter().map(|(part, _)| part).collect();
    (parts.join("."), number.unwrap_or(0))
}

fn without_number(part: &str) -> (&str, u32) {
    const UUID: usize = 36;
    /// Canvas numbers seven copies, and gives later ones a UUID.
    const AFTER_NUMBERS: u32 = 8;
    let uuid = (part.len().checked_sub(UUID)).and_then(|at| part.split_at_checked(at));
    if let Some((rest, uuid)) = uuid
        && let Some(rest) = rest.strip_suffix('-')
        && uuid.matches('-').count() == 4
        && uuid.chars().all(|c| c == '-' || c.is_ascii_hexdigit())
    {
        return (rest, AFTER_NUMBERS);
    }
    let bracketed = part.strip_suffix(')').and_then(|p| p.rsplit_once('('));
    match bracketed.or_else(|| part.rsplit_once('-')) {
        Some((rest, digits)) if digits.len() <= 2 && !rest.is_empty() => match digits.parse() {
            Ok(number) => (rest.trim_end(), number),
            Err(_) => (part, 0),
        },
        _ => (part, 0),
    }
}

/// The number that each part of a path ends with, as in `attempt2/light (1).frag`.
pub fn copy_numbers(path: &str) -> Vec<u32> {
    let number = |part| {
        let stem = stem(part);
        let digits = &stem[stem.trim_end_matches(|c: char| c.is_ascii_digit()).len()..];
        original(part).1.max(digits.parse().unwrap_or(0))
    };
    path.split('/').map(number).collect()
}

/// Letters and digits in lower case, so that `Light_Falloff` is `light-falloff`.
pub fn folded(text: &str) -> String {
    // macOS writes an accent apart from its letter.
    let kept = text.nfc().filter(|c| c.is_alphanumeric());
    kept.flat_map(char::to_lowercase).collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn an_accent_is_the_same_on_its_letter_and_after_it() {
        assert_eq!(folded("Jose\u{301}"), folded("jos\u{e9}"));
    }

    #[test]
    fn resubmissions_have_their_first_name() {
        for (name, first, number) in [
            ("a.frag", "a.frag", 0),
            ("a-1.frag.spv", "a.frag.spv", 1),
            ("a.frag-7.spv", "a.frag.spv", 7),
            ("a (2).frag", "a.frag", 2),
            ("a-0f8fad5b-d9cb-469f-a165-70867728950e.frag", "a.frag", 8),
            ("light-falloff.frag", "light-falloff.frag", 0),
            ("hw-2026.zip", "hw-2026.zip", 0),
        ] {
            assert_eq!(original(name), (first.to_owned(), number));
        }
    }

    #[test]
    fn litter_is_told_from_work() {
        for path in [
            "__MACOSX/a/._l.frag",
            "a/.DS_Store",
            "l.frag~",
            "#l.frag#",
            "l.frag.BAK",
        ] {
            assert!(is_litter(path), "{path}");
        }
        assert!(!is_litter("a b/light.v2.frag"));
        assert_eq!(kind("LIGHT.FRAG.TXT"), FileKind::Shader);
        assert_eq!(kind("light.frag.png"), FileKind::Image);
    }

    proptest::proptest! {
        #[test]
        fn no_name_panics(name in "[-(). /0-9aé日]{0,48}") {
            proptest::prop_assert!(original(&name).0.len() <= name.len());
            proptest::prop_assert_eq!(copy_numbers(&name).len(), name.split('/').count());
        }
    }
}
