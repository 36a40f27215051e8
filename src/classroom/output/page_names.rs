//! The file names of students' pages, which nobody can guess without the folder's secret.

use super::PAGES;

/// From the output folder.
pub fn page(secret: &str, student: &str) -> String {
    with_token(secret, &file_stem(student))
}

pub fn is_page(secret: &str, path: &str) -> bool {
    let name = path.rsplit('/').next().unwrap_or_default();
    name.rsplitn(3, '.')
        .nth(2)
        .is_some_and(|stem| with_token(secret, stem) == path)
}

fn with_token(secret: &str, stem: &str) -> String {
    let key = blake3::derive_key("shadergym page names 1", secret.as_bytes());
    let token = blake3::keyed_hash(&key, stem.as_bytes()).to_hex();
    format!("{PAGES}/{stem}.{}.html", &token[..32])
}

/// A name that is safe and unique on any file system, whatever its case.
pub fn file_stem(student: &str) -> String {
    const LONGEST: usize = 40;
    const DEVICES: [&str; 6] = ["con", "prn", "aux", "nul", "com", "lpt"];
    let safe = |c: char| match c.to_ascii_lowercase() {
        c @ ('a'..='z' | '0'..='9' | '_' | '-') => c,
        _ => '-',
    };
    let stem: String = student.chars().take(LONGEST).map(safe).collect();
    let stem = stem.trim_matches('-');
    let device = DEVICES.contains(&stem.trim_end_matches(|c: char| c.is_ascii_digit()));
    if stem == student && !stem.is_empty() && !device {
        return stem.to_owned();
    }
    let hash = blake3::hash(student.as_bytes()).to_hex();
    format!(
        "{}.{}",
        if stem.is_empty() || device {
            "student"
        } else {
            stem
        },
        &hash[..10]
    )
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn file_stems_are_plain_and_distinct() {
        let students = [
            "jo", "Jo", "JO", "j o", "j-o", "../jo", "王", "李", "con", "-jo", "",
        ];
        let stems: std::collections::BTreeSet<_> = students.map(file_stem).into();
        assert_eq!(stems.len(), students.len());
        assert!(stems.contains("jo") && !stems.contains("con"));
        for stem in stems {
            assert!(
                !stem.contains(['/', ' ']) && !stem.starts_with(['.', '-']),
                "{stem}"
            );
            assert_eq!(stem, stem.to_lowercase());
        }
    }
}
