//! Finds the numbers, each within its range, that make a list of residuals small.
//!
//! It is Levenberg and Marquardt's method on a Cauchy loss, whose scale shrinks from round to round so
//! that a few stray residuals end up without a say. A range above zero is searched by ratios.

const SCAN_STEPS: usize = 5;
const MOST_ITERATIONS: usize = 12;
/// Further starts, each this far through every range.
const RESTARTS: [f32; 2] = [0.75, 0.3];
/// The loss of a fit that leaves only rounding.
pub const SETTLED_LOSS: f32 = 0.03;

/// How closely the residuals can be brought to zero.
#[derive(Clone, Copy, PartialEq)]
pub enum Precision {
    /// To the rounding of a picture.
    Exact,
    /// They are noisy, and change in jumps.
    Noisy,
}

pub struct Fit {
    pub values: Vec<f32>,
    pub loss: f32,
}

/// A residual that is not a number counts as 0.
pub type Residuals<'a> = &'a mut dyn FnMut(&[f32]) -> Vec<f32>;

struct Search<'a> {
    ranges: &'a [[f32; 2]],
    residuals: Residuals<'a>,
    /// From 0 to 1 across each range.
    place: Vec<f32>,
    present: Vec<f32>,
}

impl Precision {
    /// Those of the loss in each round.
    fn scales(self) -> &'static [f32] {
        match self {
            Precision::Exact => &[1.0, 8.0 / 255.0, 1.0 / 255.0],
            Precision::Noisy => &[0.15],
        }
    }

    /// The loss that a fit ends with.
    pub fn loss(self, residuals: &[f32]) -> f32 {
        loss(residuals, self.scales()[self.scales().len() - 1])
    }
}

/// A small, sharp term can be missed from one start, so an exact fit that leaves more than rounding tries others.
pub fn fit(ranges: &[[f32; 2]], start: &[f32], precision: Precision, residuals: Residuals) -> Fit {
    let place = ranges
        .iter()
        .zip(start)
        .map(|(range, value)| place_in(*range, *value).clamp(0.0, 1.0));
    let mut search = Search {
        ranges,
        residuals,
        place: place.collect(),
        present: Vec::new(),
    };
    search.present = search.at(&search.place.clone());
    let is_noisy = precision == Precision::Noisy;
    for axis in (0..ranges.len())
        .cycle()
        .take(ranges.len() * (1 + usize::from(is_noisy)))
        .filter(|axis| ranges[*axis][0] > 0.0)
    {
        for step in 0..SCAN_STEPS {
            let mut place = search.place.clone();
            place[axis] = step as f32 / (SCAN_STEPS - 1) as f32;
            search.try_place(place, precision.scales()[0]);
        }
    }
    let mut best = search.descend(precision);
    for share in RESTARTS.into_iter().filter(|_| !is_noisy) {
        if best.loss > SETTLED_LOSS {
            search.place = vec![share; ranges.len()];
            search.present = search.at(&search.place.clone());
            let found = search.descend(precision);
            best = if found.loss < best.loss { found } else { best };
        }
    }
    best
}

/// The value that lies this share of the way through a range.
pub fn value_in([low, high]: [f32; 2], place: f32) -> f32 {
    if low > 0.0 {
        low * (high / low).powf(place)
    } else {
        low + (high - low) * place
    }
}

pub fn place_in([low, high]: [f32; 2], value: f32) -> f32 {
    if low > 0.0 {
        (value.max(f32::MIN_POSITIVE) / low).ln() / (high / low).ln()
    } else {
        (value - low) / (high - low)
    }
}

fn loss(residuals: &[f32], scale: f32) -> f32 {
    let each = residuals
        .iter()
        .filter(|residual| residual.is_finite())
        .map(|residual| (residual / scale).powi(2).ln_1p());
    each.sum::<f32>() / residuals.len().max(1) as f32
}

impl Search<'_> {
    fn descend(&mut self, precision: Precision) -> Fit {
        let reach = if precision == Precision::Noisy {
            0.05
        } else {
            0.002
        };
        for &scale in precision.scales() {
            _ = (0..MOST_ITERATIONS).all(|_| self.improve(scale, reach));
        }
        Fit {
            values: self.values(&self.place),
            loss: precision.loss(&self.present),
        }
    }

    fn values(&self, place: &[f32]) -> Vec<f32> {
        self.ranges
            .iter()
            .zip(place)
            .map(|(range, place)| value_in(*range, *place).clamp(range[0], range[1]))
            .collect()
    }

    fn at(&mut self, place: &[f32]) -> Vec<f32> {
        let values = self.values(place);
        (self.residuals)(&values)
            .into_iter()
            .map(|residual| if residual.is_finite() { residual } else { 0.0 })
            .collect()
    }

    /// Moves there if that is better, and gives the share of the loss that this saves.
    fn try_place(&mut self, place: Vec<f32>, scale: f32) -> f32 {
        let residuals = self.at(&place);
        let saved = 1.0 - loss(&residuals, scale) / loss(&self.present, scale);
        if saved > 0.0 {
            (self.place, self.present) = (place, residuals);
        }
        saved
    }

    /// Whether another step is worth taking. Slopes are measured over `reach`.
    fn improve(&mut self, scale: f32, reach: f32) -> bool {
        let count = self.ranges.len();
        let slope = |axis: usize| {
            let (mut place, step) = (
                self.place.clone(),
                if self.place[axis] > 0.5 {
                    -reach
                } else {
                    reach
                },
            );
            place[axis] += step;
            let moved = self.at(&place);
            moved
                .iter()
                .zip(&self.present)
                .map(|(moved, present)| (moved - present) / step)
                .collect()
        };
        let slopes: Vec<Vec<f32>> = (0..count).map(slope).collect();
        let weights: Vec<_> = self
            .present
            .iter()
            .map(|residual| 1.0 / (1.0 + (residual / scale).powi(2)))
            .collect();
        let dot = |a: &[f32], b: &[f32]| {
            a.iter()
                .zip(b)
                .zip(&weights)
                .map(|((a, b), weight)| f64::from(a * b * weight))
                .sum::<f64>()
        };
        let mut rows: Vec<Vec<f64>> = slopes
            .iter()
            .map(|own| {
                slopes
                    .iter()
                    .map(|other| dot(own, other))
                    .chain([-dot(own, &self.present)])
                    .collect()
            })
            .collect();
        for (axis, row) in rows.iter_mut().enumerate() {
            let is_held = self.place[axis] == f32::from(row[count] > 0.0);
            if is_held || row[axis] == 0.0 {
                row.fill(0.0);
                row[axis] = 1.0;
            }
        }
        let saved = [1e-4, 1e-2, 0.3, 5.0].into_iter().map(|damping| {
            let place = self
                .place
                .iter()
                .zip(solve(rows.clone(), damping))
                .map(|(place, step)| (place + step as f32).clamp(0.0, 1.0))
                .collect();
            self.try_place(place, scale)
        });
        saved
            .into_iter()
            .find(|saved| *saved > 0.0)
            .is_some_and(|saved| saved > 0.005)
    }
}

/// Each row ends with its right-hand side. These are damped normal equations, so no rows need swapping.
fn solve(mut rows: Vec<Vec<f64>>, damping: f64) -> Vec<f64> {
    let count = rows.len();
    (0..count).for_each(|at| rows[at][at] *= 1.0 + damping);
    for at in 0..count {
        let pivot = rows[at].clone();
        for (_, row) in rows
            .iter_mut()
            .enumerate()
            .filter(|(other, _)| *other != at)
        {
            let factor = row[at] / pivot[at];
            row.iter_mut()
                .zip(&pivot)
                .for_each(|(value, above)| *value -= factor * above);
        }
    }
    (0..count)
        .map(|at| rows[at][count] / rows[at][at])
        .map(|step| if step.is_finite() { step } else { 0.0 })
        .collect()
}

#[cfg(test)]
mod tests {
    use super::*;

    const RANGES: [[f32; 2]; 3] = [[0.0, 0.4], [0.1, 1.5], [8.0, 512.0]];

    fn fitted(truth: [f32; 3]) -> Vec<f32> {
        let curve = |values: &[f32], at: u32| {
            values[0] + values[1] * (at as f32 / 600.0).cos().powf(values[2])
        };
        let stray = |at: u32| f32::from(at % 50 == 7);
        let mut residuals = |values: &[f32]| {
            (0..400)
                .map(|at| curve(values, at) - curve(&truth, at) - stray(at))
                .collect()
        };
        fit(&RANGES, &[0.1, 0.5, 48.0], Precision::Exact, &mut residuals).values
    }

    #[test]
    fn it_finds_every_corner_in_spite_of_strays() {
        for corner in 0..8 {
            let truth = [0, 1, 2].map(|axis| RANGES[axis][corner >> axis & 1]);
            let found = fitted(truth);
            assert!(
                (0..3).all(|axis| (found[axis] - truth[axis]).abs() <= 0.002 * truth[axis] + 1e-4),
                "{truth:?}: {found:?}"
            );
        }
    }

    #[test]
    fn it_stays_in_the_ranges() {
        assert_eq!(fitted([0.2, 0.0, 64.0])[1], 0.1);
    }
}
