//! Chooses how much smaller to draw, so that a slow scene still follows the hand.

use std::time::Duration;

const MOVING_BUDGET: Duration = Duration::from_millis(40);
/// A still picture that takes longer than this gets a draft first.
const STILL_BUDGET: Duration = Duration::from_millis(400);
/// A draw cannot be stopped, so the next save or key may have to wait this long for its picture.
const LONGEST_DRAW: Duration = Duration::from_secs(8);
/// Sizes come in steps, so that their targets can be reused.
const STEPS: f32 = 12.0;
const LEAST_DRAFT: f32 = 2.0 / STEPS;

/// How long a picture is expected to take.
#[derive(Clone, Copy, Default)]
pub struct Pace {
    seconds_per_pixel: f32,
}

impl Pace {
    /// The time of the vertex stages counts too, so a small frame makes a scene seem slower.
    pub fn of(size: [u32; 2], took: Duration) -> Pace {
        let seconds_per_pixel = took.as_secs_f32() / (size[0] * size[1]) as f32;
        Pace { seconds_per_pixel }
    }

    /// Of drawing both.
    pub fn and(self, other: Pace) -> Pace {
        let seconds_per_pixel = self.seconds_per_pixel + other.seconds_per_pixel;
        Pace { seconds_per_pixel }
    }

    /// The size to draw first, which is `whole` if that is quick enough.
    pub fn first(self, whole: [u32; 2], moving: bool) -> [u32; 2] {
        if !moving && self.scale_within(whole, STILL_BUDGET) == 1.0 {
            return whole;
        }
        let draft = self.scale_within(whole, MOVING_BUDGET).max(LEAST_DRAFT);
        scaled(whole, draft.min(self.scale_within(whole, LONGEST_DRAW)))
    }

    /// `whole`, unless that would hold up the render thread for too long.
    pub fn largest(self, whole: [u32; 2]) -> [u32; 2] {
        scaled(whole, self.scale_within(whole, LONGEST_DRAW))
    }

    fn scale_within(self, whole: [u32; 2], budget: Duration) -> f32 {
        let seconds = self.seconds_per_pixel * (whole[0] * whole[1]) as f32;
        let scale = (budget.as_secs_f32() / seconds).sqrt().min(1.0);
        match (scale * STEPS).floor() {
            0.0 => scale,
            steps => steps / STEPS,
        }
    }
}

fn scaled(size: [u32; 2], scale: f32) -> [u32; 2] {
    size.map(|side| ((side as f32 * scale).round() as u32).max(1))
}

#[cfg(test)]
mod tests {
    use super::*;

    const WHOLE: [u32; 2] = [600, 480];

    fn taking(milliseconds: u64) -> Pace {
        Pace::of(WHOLE, Duration::from_millis(milliseconds))
    }

    #[test]
    fn only_a_slow_scene_is_drawn_smaller() {
        assert_eq!(Pace::default().first(WHOLE, true), WHOLE);
        assert_eq!(taking(10).first(WHOLE, true), WHOLE);
        assert_eq!(taking(150).first(WHOLE, true), [300, 240]);
        assert_eq!(taking(150).first(WHOLE, false), WHOLE);
    }

    #[test]
    fn a_draft_is_readable_and_no_draw_takes_minutes() {
        assert_eq!(taking(5_000).first(WHOLE, false), [100, 80]);
        assert_eq!(taking(5_000).largest(WHOLE), WHOLE);
        assert_eq!(taking(30_000).largest(WHOLE), [300, 240]);
        assert_eq!(taking(3_200_000).first(WHOLE, true), [30, 24]);
    }
}
