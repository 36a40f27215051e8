//! Reads who handed a file in from the names that Canvas and Moodle give their downloads.

use serde::{Deserialize, Serialize};

use super::words;

#[derive(Clone, Copy, Debug, PartialEq, Serialize, Deserialize)]
#[serde(rename_all = "lowercase")]
pub enum Lms {
    Canvas,
    Moodle,
}

#[derive(Debug, PartialEq)]
pub struct Label {
    pub lms: Lms,
    pub name: String,
    /// Canvas's user id, or Moodle's id of a participant or a team. Its default team has none.
    pub id: String,
    pub upload: Upload,
    /// The path as the student named it. Empty for their folder itself.
    pub rest: String,
}

/// What Canvas knows about one uploaded file.
#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub struct Upload {
    /// Later uploads have higher numbers.
    pub number: u64,
    pub late: bool,
    /// The question that it answers in a quiz, or 0.
    pub question: u64,
}

/// `<Full Name or team>_<id>_assignsubmission_file[_][/]<path>`
pub fn moodle(path: &str) -> Option<Label> {
    let (who, rest) = path.split_once("_assignsubmission_")?;
    let (name, id) = who
        .rsplit_once('_')
        .filter(|(_, id)| is_number(id))
        .unwrap_or((who, ""));
    let rest = rest.trim_start_matches(|c: char| c.is_ascii_lowercase());
    let rest = rest.strip_prefix('_').unwrap_or(rest);
    (!name.is_empty() && !name.contains('/')).then(|| Label {
        lms: Lms::Moodle,
        name: name.to_owned(),
        id: id.to_owned(),
        upload: Upload::default(),
        rest: rest.trim_start_matches('/').to_owned(),
    })
}

pub fn canvas(file: &str) -> Option<Label> {
    let label = quiz(file).or_else(|| assignment(file))?;
    // `hw_1_12345_jo.zip` is a student's own naming.
    (!file.contains('/') && !is_task(&label.name)).then_some(label)
}

fn is_task(name: &str) -> bool {
    words::says_task(name) && words::personal(name, &Default::default()).is_none()
}

/// `<last_first><user id>_question_<question id>_<attachment id>_<file>`
fn quiz(file: &str) -> Option<Label> {
    let (who, rest) = file.split_once("_question_")?;
    let (name, id) = who.split_at(who.trim_end_matches(|c: char| c.is_ascii_digit()).len());
    let [question, number, rest] = rest.splitn(3, '_').collect::<Vec<_>>()[..] else {
        return None;
    };
    let upload = Upload {
        number: number.parse().ok()?,
        late: false,
        question: question.parse().ok()?,
    };
    // An assignment's file that a student called `question_1_2_a.frag` has two ids before that.
    (!id.is_empty() && assignment(&format!("{who}_a")).is_none()).then(|| Label {
        lms: Lms::Canvas,
        name: name.trim_end_matches('_').to_owned(),
        id: id.to_owned(),
        upload,
        rest: rest.to_owned(),
    })
}

/// `<lastfirst or group>[_LATE]_<user id>_<attachment id>_<file>`, or `[LATE_]anon_<id>_...`
fn assignment(file: &str) -> Option<Label> {
    let fields: Vec<_> = file.split('_').collect();
    let is_late = |field: &&str| field.eq_ignore_ascii_case("late");
    let is_id = |at: usize| match fields[..at] {
        ["anon"] | ["LATE", "anon"] => true,
        _ => is_number(fields[at]),
    };
    let attached = |at: &usize| at + 2 < fields.len() && is_id(*at) && is_number(fields[at + 1]);
    // A typed answer or a link has no attachment id.
    let typed = |at: &usize| is_id(*at) && matches!(fields[at + 1..], ["text.html" | "link.html"]);
    // The 1 of `team_1_9001_501_a.frag` is a part of the name.
    let ends_name = |at: usize| {
        fields[at].len() < 3
            && attached(&(at + 1))
            && fields[at + 1..at + 3].iter().all(|id| id.len() >= 3)
    };
    let (at, number, rest) = match (1..fields.len()).find(|at| attached(at) && !ends_name(*at)) {
        Some(at) => (at, fields[at + 1].parse().ok()?, at + 2),
        None => (1..fields.len()).find(typed).map(|at| (at, 0, at + 1))?,
    };
    let (name, late) = match &fields[..at] {
        ["LATE", "anon"] => (&["anon"][..], true),
        [name @ .., last] if is_late(last) && !name.is_empty() => (name, true),
        name => (name, false),
    };
    Some(Label {
        lms: Lms::Canvas,
        name: name.join("_"),
        id: fields[at].to_owned(),
        upload: Upload {
            number,
            late,
            question: 0,
        },
        rest: fields[rest..].join("_"),
    })
}

fn is_number(text: &str) -> bool {
    !text.is_empty() && text.bytes().all(|byte| byte.is_ascii_digit())
}

#[cfg(test)]
mod tests {
    use super::*;

    fn said(label: Option<Label>) -> String {
        label.map_or(
            "nothing".into(),
            |Label {
                 name,
                 id,
                 upload,
                 rest,
                 ..
             }| { format!("{name}|{id}|{}|{}|{rest}", upload.number, upload.late) },
        )
    }

    #[test]
    fn canvas_names() {
        for (file, expected) in [
            ("doejo_12_345_a.frag", "doejo|12|345|false|a.frag"),
            (
                "de_la_o_LATE_12_345_a_1_2_b.frag",
                "de_la_o|12|345|true|a_1_2_b.frag",
            ),
            ("王小明_7_8_a.frag", "王小明|7|8|false|a.frag"),
            ("LATE_anon_x9Qz1_345_a.frag", "anon|x9Qz1|345|true|a.frag"),
            ("doejo_12_text.html", "doejo|12|0|false|text.html"),
            (
                "doe_jo9001_question_77_501_a_b.frag",
                "doe_jo|9001|501|false|a_b.frag",
            ),
            (
                "doejo_12_345_question_1_2_a.frag",
                "doejo|12|345|false|question_1_2_a.frag",
            ),
            ("team_1_9001_501_a.frag", "team_1|9001|501|false|a.frag"),
            ("hw_1_12345_jo.zip", "nothing"),
            ("light_falloff.frag", "nothing"),
            ("jo_1_2_a/light.frag", "nothing"),
        ] {
            assert_eq!(said(canvas(file)), expected);
        }
    }

    #[test]
    fn moodle_names() {
        for (path, expected) in [
            (
                "Jo Doe_12_assignsubmission_file_/a/b.frag",
                "Jo Doe|12|0|false|a/b.frag",
            ),
            (
                "Jo_Doe_12_assignsubmission_file/b.frag",
                "Jo_Doe|12|0|false|b.frag",
            ),
            (
                "Jo Doe_12_assignsubmission_file_b.frag",
                "Jo Doe|12|0|false|b.frag",
            ),
            (
                "Jo Doe_12_assignsubmission_onlinetext_",
                "Jo Doe|12|0|false|",
            ),
            (
                "Default group_assignsubmission_file/b.frag",
                "Default group||0|false|b.frag",
            ),
            ("jo/Jo Doe_12_assignsubmission_file_b.frag", "nothing"),
        ] {
            assert_eq!(said(moodle(path)), expected);
        }
    }
}
