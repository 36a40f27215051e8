//! Says what can be seen in a wrong picture, for when no mistake is named and no line blamed.

use super::{Compared, Frame, TOLERANCE_STEPS};

const CHANNELS: [&str; 3] = ["red", "green", "blue"];
/// A statement about "the wrong pixels" has to hold for this share of them.
const MOST: f64 = 0.9;

/// Describes the view that is most wrong.
pub fn appearance(views: &[Compared], threshold: f64) -> Option<String> {
    let view = views
        .iter()
        .filter(|view| view.score > threshold)
        .max_by(|a, b| a.score.total_cmp(&b.score))?;
    let wrong: Vec<_> = (0..view.yours.len())
        .filter(|&index| view.wrong.pixels[index])
        .collect();
    let seen = (blank(view)
        .or_else(|| rearranged(view, &wrong))
        .or_else(|| outline(view, &wrong)))
    .unwrap_or_else(|| colors(view, &wrong));
    Some(format!("in the view `{}`, {seen}", view.spec.setup.view))
}

fn holds_for_most(pixels: &[usize], test: impl Fn(usize) -> bool) -> bool {
    pixels.iter().filter(|&&index| test(index)).count() as f64 >= MOST * pixels.len() as f64
}

fn is_near(a: i32, b: i32) -> bool {
    a.abs_diff(b) <= TOLERANCE_STEPS
}

fn blank(view: &Compared) -> Option<String> {
    let yours = &view.yours;
    let drawn: Vec<_> = (0..yours.len())
        .filter(|&index| yours.is_drawn(index))
        .collect();
    let Some(&middle) = drawn.get(drawn.len() / 2) else {
        return Some("nothing is drawn".to_owned());
    };
    let color = yours.steps(middle);
    Some(match color {
        _ if holds_for_most(&drawn, |index| yours.is_nan(index)) => {
            "the colour is not a number".to_owned()
        }
        _ if drawn.iter().any(|&index| yours.steps(index) != color) => return None,
        [0, 0, 0] => "everything that is drawn is black".to_owned(),
        _ => "everything that is drawn has one flat colour".to_owned(),
    })
}

/// The right pixels or channels, in the wrong places.
fn rearranged(view: &Compared, wrong: &[usize]) -> Option<String> {
    let [width, height] = view.yours.size.map(|side| side as usize);
    let matches = |from: &dyn Fn(usize) -> usize, order: [usize; 3]| {
        holds_for_most(wrong, |index| {
            (0..3).all(|c| {
                is_near(
                    view.yours.steps(index)[c],
                    view.reference.steps(from(index))[order[c]],
                )
            })
        })
    };
    let turns = [
        (true, false, "mirrored left to right"),
        (false, true, "mirrored top to bottom"),
        (true, true, "turned upside down"),
    ];
    for (across, down, how) in turns {
        let flip = |at: usize, side: usize, flipped: bool| if flipped { side - 1 - at } else { at };
        if matches(
            &|index| flip(index / width, height, down) * width + flip(index % width, width, across),
            [0, 1, 2],
        ) {
            return Some(format!("the picture is {how}"));
        }
    }
    let swaps = [
        ([1, 0, 2], "red and green"),
        ([2, 1, 0], "red and blue"),
        ([0, 2, 1], "green and blue"),
    ];
    swaps
        .into_iter()
        .find(|(order, _)| matches(&|index| index, *order))
        .map(|(_, pair)| format!("{pair} have changed places"))
}

fn outline(view: &Compared, wrong: &[usize]) -> Option<String> {
    let only_in = |one: &Frame, other: &Frame| {
        wrong
            .iter()
            .filter(|&&index| one.is_drawn(index) && !other.is_drawn(index))
            .count()
    };
    let (extra, missing) = (
        only_in(&view.yours, &view.reference),
        only_in(&view.reference, &view.yours),
    );
    let how = match (extra, missing) {
        _ if 20 * (extra + missing) < wrong.len() => return None,
        _ if missing > 10 * extra => "parts of the shape are missing",
        _ if extra > 10 * missing => "the shape covers more than it should",
        _ => "the shape has the wrong outline or is in the wrong place",
    };
    Some(format!("{how}, so look at positions before colours"))
}

fn colors(view: &Compared, wrong: &[usize]) -> String {
    let error =
        |index: usize, c: usize| view.yours.steps(index)[c] - view.reference.steps(index)[c];
    let largest = |index: usize| {
        (0..3)
            .map(|c| error(index, c))
            .max_by_key(|error| error.abs())
            .unwrap_or(0)
    };
    let off: Vec<_> = (0..3)
        .filter(|&c| !holds_for_most(wrong, |index| is_near(error(index, c), 0)))
        .map(|c| CHANNELS[c])
        .collect();
    let subject = match off[..] {
        [one] => format!("only the {one} channel is wrong: it"),
        [one, other] => format!("only {one} and {other} are wrong: the picture"),
        _ => "the picture".to_owned(),
    };
    let how = match (
        holds_for_most(wrong, |index| largest(index) < 0),
        holds_for_most(wrong, |index| largest(index) > 0),
    ) {
        (true, _) => "too dark",
        (_, true) => "too bright",
        _ => "too bright in some places and too dark in others",
    };
    let middle = largest(wrong[wrong.len() / 2]);
    let is_even = wrong.len() > view.drawn_pixels / 2
        && holds_for_most(wrong, |index| is_near(largest(index), middle));
    let place = if is_even {
        ", by the same amount everywhere"
    } else {
        region(view, wrong)
    };
    format!("{subject} is {how}{place}")
}

/// Where the wrong pixels lie among the reference's tones.
fn region(view: &Compared, wrong: &[usize]) -> &'static str {
    let tone = |index: usize| view.reference.steps(index).iter().sum::<i32>();
    let mut tones: Vec<_> = (0..view.reference.len())
        .filter(|&index| view.reference.is_drawn(index))
        .map(tone)
        .collect();
    tones.sort_unstable();
    let rank = |percent: usize| tones.get(tones.len() * percent / 100).copied().unwrap_or(0);
    if 2 * wrong.len() > view.drawn_pixels {
        ", over most of what is drawn"
    } else if holds_for_most(wrong, |index| tone(index) > rank(50)) {
        ", only in and around the highlights"
    } else if holds_for_most(wrong, |index| tone(index) <= rank(45)) {
        ", only in the parts that should be dark"
    } else {
        ", in patches"
    }
}
