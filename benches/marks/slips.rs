//! One-line slips in the course's rewrites: alone, in pairs, and with the slipped value deleted.
//!
//! Only the edited line counts as true, though another line might undo the slip as well.

use std::collections::BTreeMap;

use anyhow::Result;
use serde::Deserialize;

use crate::support::{edited, repository, repository_text};
use crate::{Args, Checked, Files, Missed, check, in_parallel, shaders_in};

#[derive(Deserialize)]
struct Slips {
    slip: Vec<Slip>,
}

#[derive(Deserialize)]
struct Slip {
    exercise: String,
    rewrite: String,
    file: String,
    find: String,
    replace: String,
}

pub fn measure(args: &Args, missed: &mut Missed) -> Result<()> {
    let Slips { slip: slips } = toml::from_str(&repository_text(&format!(
        "benches/slips/{}.toml",
        args.slips
    )))?;
    let firsts: BTreeMap<_, _> = slips.iter().map(|slip| (slip.folder(), slip)).collect();
    let firsts: Vec<_> = firsts.into_values().collect();
    let passing = in_parallel(args.jobs, &firsts, |slip| {
        (slip.folder(), check(&slip.exercise, &slip.right()).seconds)
    });
    let passing = BTreeMap::from_iter(passing);
    let alone = in_parallel(args.jobs, &slips, |slip| {
        check(&slip.exercise, &slip.made_in(slip.right()))
    });
    let mut times = Vec::new();
    for (slip, checked) in slips.iter().zip(&alone) {
        times.push(checked.seconds / passing[&slip.folder()]);
        let lines: Vec<_> = checked.lines.iter().map(|(_, line)| line).collect();
        println!(
            "{}/{}:{}: {} points, lines {lines:?}, {:.1} s",
            slip.folder(),
            slip.file,
            slip.place().1,
            checked.points,
            checked.seconds
        );
    }
    let is_first =
        |(slip, checked): (&Slip, &Checked)| checked.lines.first() == Some(&slip.place());
    missed.share(
        "one slip: the first line is the edited one",
        slips.iter().zip(&alone).map(is_first),
        0.92..=1.0,
    );
    times.sort_by(f64::total_cmp);
    missed.figure(
        "a failing check in passing ones, median",
        times[times.len() / 2],
        2.0,
    );
    missed.figure("the same, worst", times[times.len() - 1], 5.0);

    let fit = |a: &Slip, b: &Slip| a.folder() == b.folder() && a.place() != b.place();
    let next = |a: usize| {
        Some([
            a,
            (a + 1..slips.len()).find(|b| fit(&slips[a], &slips[*b]))?,
        ])
    };
    let pairs: Vec<_> = (0..slips.len()).filter_map(next).collect();
    let together = in_parallel(args.jobs, &pairs, |&[a, b]| {
        check(
            &slips[a].exercise,
            &slips[b].made_in(slips[a].made_in(slips[a].right())),
        )
    });
    let failing = || {
        pairs
            .iter()
            .zip(&together)
            .filter(|(_, both)| both.verdict["verdict"] == "fail")
    };
    missed.share(
        "two slips: both lines are given",
        failing().map(|(pair, both)| {
            pair.iter()
                .all(|at| both.lines.contains(&slips[*at].place()))
        }),
        0.7..=1.0,
    );
    missed.share(
        "mending one of two lowers the mark",
        failing().flat_map(|(pair, both)| pair.map(|left| alone[left].points < both.points)),
        0.0..=0.02,
    );

    let deleted = in_parallel(args.jobs, &slips, |slip| {
        slip.deleted().map(|files| check(&slip.exercise, &files))
    });
    let drawn = deleted.iter().zip(&alone).filter_map(|(deleted, wrong)| {
        Some((
            deleted
                .as_ref()
                .filter(|deleted| deleted.verdict["verdict"] == "fail")?,
            wrong,
        ))
    });
    missed.share(
        "deleting a wrong value raises the mark",
        drawn.map(|(deleted, wrong)| deleted.points > wrong.points),
        0.0..=0.02,
    );
    Ok(())
}

impl Slip {
    fn folder(&self) -> String {
        format!("exercises/{}/rewrites/{}", self.exercise, self.rewrite)
    }

    fn right(&self) -> Files {
        shaders_in(&repository(&self.folder())).unwrap()
    }

    fn made_in(&self, mut files: Files) -> Files {
        for (_, text) in files.iter_mut().filter(|(name, _)| *name == self.file) {
            *text = edited(text, &self.find, &self.replace);
        }
        files
    }

    fn place(&self) -> (String, u64) {
        let right = repository_text(&format!("{}/{}", self.folder(), self.file));
        let wrong = edited(&right, &self.find, &self.replace);
        (
            self.file.clone(),
            1 + right
                .lines()
                .zip(wrong.lines())
                .take_while(|(a, b)| a == b)
                .count() as u64,
        )
    }

    /// Where the slip's line declares a variable, the rewrite with a zero for its value.
    fn deleted(&self) -> Option<Files> {
        let mut files = self.right();
        let (_, text) = files.iter_mut().find(|(name, _)| *name == self.file)?;
        let mut lines: Vec<_> = text.lines().map(str::to_owned).collect();
        let line = &mut lines[self.place().1 as usize - 1];
        let (declared, _) = line.split_once('=').filter(|_| line.contains(';'))?;
        let ty = declared
            .split_whitespace()
            .next()
            .filter(|ty| *ty == "float" || ty.starts_with("vec"))?;
        *line = format!("{declared}= {ty}(0.0);");
        *text = lines.join("\n");
        Some(files)
    }
}
