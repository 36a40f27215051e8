//! What the words in a name say: whether it could be a person's, or only describes the work.

use std::collections::BTreeSet;

/// A number after one of these tells tasks apart.
const TASKS: &str = "hw homework assignment assign asg lab labs task tasks part problem question \
    exercise exercises ex project projects proj week pset ps pa sheet step stage pass cs";
/// A number after one of these tells attempts apart.
const ATTEMPTS: &str = "attempt try v ver version rev revision submission resubmission upload";
/// These mark a file or a folder as not the work that is meant.
const PUT_ASIDE: &str = "old older backup backups bak starter starters template unused broken \
    last previous prev earlier";
/// These name a folder of students.
const HOLDERS: &str = "submissions resubmissions handins students section sections sec class classes \
    cohort tutorial tut late download downloads unzipped extracted export exported roster \
    monday tuesday wednesday thursday friday morning afternoon evening";
/// These name the parts of a project, or a version of it.
const PARTS: &str = "src source sources code shader shaders glsl spv spirv frag vert geom fragment \
    vertex geometry assets asset res resources resource data textures models images img shots \
    screenshots pictures doc docs report lib libs include includes common shared util utils build \
    bin out output obj dist target debug release cmake x public static app main master external \
    vendor third party deps test tests example examples demo demos solution solutions answer \
    answers reference given provided original skeleton base work workspace files file folder \
    archive untitled new newer newest latest final draft copy fixed fix wip temp tmp first second \
    third extra extras bonus misc other others my mine of the and for";

fn is_in(list: &str, word: &str) -> bool {
    list.split(' ').any(|listed| listed == word)
}

/// The runs of letters and of digits in lower case: `myLab_2b` is my, lab, 2 and b.
pub fn split(name: &str) -> Vec<String> {
    let (mut words, mut before) = (Vec::<String>::new(), ' ');
    for c in name.chars() {
        let goes_on = before.is_numeric() && c.is_numeric()
            || before.is_alphabetic()
                && c.is_alphabetic()
                && !(before.is_lowercase() && c.is_uppercase());
        match words.last_mut() {
            Some(word) if goes_on => word.extend(c.to_lowercase()),
            _ if c.is_alphanumeric() => words.push(c.to_lowercase().collect()),
            _ => {}
        }
        before = c;
    }
    words
}

fn is_number(word: &str) -> bool {
    word.chars().all(char::is_numeric)
}

pub fn is_put_aside(path: &str) -> bool {
    split(path).iter().any(|word| is_in(PUT_ASIDE, word))
}

pub fn says_students(name: &str) -> bool {
    split(name).iter().any(|word| is_in(HOLDERS, word))
}

/// Whether its last word, numbers aside, is one such as `lab`.
pub fn says_task(name: &str) -> bool {
    let last = split(name).into_iter().rfind(|word| !is_number(word));
    last.is_some_and(|word| is_in(TASKS, &word))
}

/// Like `attempt2` or `v3`.
pub fn is_attempt(name: &str) -> bool {
    matches!(&split(name)[..], [word, number] if is_in(ATTEMPTS, word) && is_number(number))
}

/// What is left of a name without the words that describe work, `known` among them: `jo` of
/// `jo-hw2-final`, and nothing of `part-b` or `2026-03-01`.
pub fn personal(name: &str, known: &BTreeSet<String>) -> Option<String> {
    /// From this many digits on, a number is a student's.
    const STUDENT_NUMBER: usize = 5;
    let (mut left, mut follows) = (Vec::new(), false);
    for word in split(name) {
        let is_year = word
            .parse()
            .is_ok_and(|year: u32| (2000..2100).contains(&year));
        let counts = match is_number(&word) {
            true => word.len() < STUDENT_NUMBER,
            false => word.len() == 1,
        };
        let lists = [TASKS, ATTEMPTS, PUT_ASIDE, HOLDERS, PARTS];
        follows = is_year
            || follows && counts
            || known.contains(&word)
            || lists.iter().any(|list| is_in(list, &word));
        left.extend((!follows).then_some(word));
    }
    (!left.is_empty()).then(|| left.join(" "))
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn people_are_told_from_the_parts_of_a_project() {
        let known = BTreeSet::from(["glow".to_owned()]);
        for (name, left) in [
            ("jo-hw2-final", Some("jo")),
            ("Lab3_JoDoe", Some("jo doe")),
            ("submission_8812345", Some("8812345")),
            ("student-7", Some("student 7")),
            ("王小明", Some("王小明")),
            ("part-b", None),
            ("cmake-build-debug", None),
            ("2026-03-01", None),
            ("glow v2 (1)", None),
        ] {
            assert_eq!(personal(name, &known).as_deref(), left, "{name}");
        }
    }
}
