//! Whether two values are the same on the sampled lanes.

use super::outputs::FED_BACK_RELATIVE;
use super::trace::{Answer, Site, Trace};
use crate::evaluate::{LANES, Lanes, Mask, Operation, lanes_of};

/// Of a value's size. It lets 3.14 stand for pi.
const RELATIVE: f32 = 2e-3;
const ABSOLUTE: f32 = 1e-6;
/// Right answers part on a few lanes, where rounding decides a branch.
const STRAY_SHARE: f32 = 0.04;
/// Other samples find something else on many more.
const SIZED_STRAY_SHARE: f32 = 0.35;
/// A value that the student computes only where it is needed has fewer lanes.
const LEAST_LANES: u32 = 12;

/// A value of the solution, as the range that each component must lie in.
#[derive(Clone)]
pub(super) struct Expected {
    pub len: usize,
    /// It is one number that depends on an estimate's free sizes, and so may be any multiple.
    is_sized: bool,
    /// For each chunk.
    ranges: Vec<(Vec<(Lanes, Lanes)>, Mask)>,
}

impl Expected {
    pub fn of(trace: &Trace, site: Site) -> Expected {
        Expected::of_chunks(trace, site, trace.runs.len())
    }

    pub fn of_first_chunk(trace: &Trace, site: Site) -> Expected {
        Expected::of_chunks(trace, site, 1)
    }

    fn of_chunks(trace: &Trace, site: Site, chunks: usize) -> Expected {
        let relative = if trace.answer.is_fed_back {
            FED_BACK_RELATIVE
        } else {
            RELATIVE
        };
        let range = |chunk: usize| {
            let (values, mask) = trace.value(site, chunk);
            let size: Lanes = std::array::from_fn(|lane| {
                values
                    .iter()
                    .fold(0.0, |most, value| value[lane].abs().max(most))
            });
            let bound = |value: &Lanes, sign: f32| {
                std::array::from_fn(|lane| value[lane] + sign * (relative * size[lane] + ABSOLUTE))
            };
            let is_number = |lane: usize| values.iter().all(|value| value[lane].is_finite());
            (
                values
                    .iter()
                    .map(|value| (bound(value, -1.0), bound(value, 1.0)))
                    .collect(),
                mask & mask_of(is_number),
            )
        };
        Expected {
            len: trace.answer.node(site).result.len as usize,
            is_sized: trace.answer.node(site).result.len == 1
                && trace.answer.is_sized.get(trace.answer.number(site)) == Some(&true),
            ranges: (0..chunks).map(range).collect(),
        }
    }

    /// The lanes of a chunk that both have, and those of them that differ. A longer vector may
    /// start with the value.
    #[inline]
    pub fn differing(&self, chunk: usize, (values, mask): (&[Lanes], Mask)) -> (Mask, Mask) {
        let (ranges, own) = &self.ranges[chunk];
        let (both, mut off) = (own & mask, 0);
        for ((low, high), value) in ranges.iter().zip(values) {
            off |= both & !mask_of(|lane| (low[lane] <= value[lane]) & (value[lane] <= high[lane]));
            if off == both {
                break;
            }
        }
        (both, off)
    }

    /// Whether one chunk speaks for a match.
    #[inline]
    pub fn fits_chunk(&self, chunk: usize, value: (&[Lanes], Mask)) -> bool {
        value.0.len() >= self.len && {
            let (both, off) = self.differing(chunk, value);
            both.count_ones() > 3 * off.count_ones()
        }
    }

    /// It is the same, on lanes where that is more than a constant.
    pub fn is_met_by(&self, trace: &Trace, site: Site) -> bool {
        self.agreeing(trace, site)
            .is_some_and(|masks| self.varies_on(&masks))
    }

    /// Each component of a vector is the same as some scalar: people work out a channel at a time.
    pub fn is_met_by_components(&self, trace: &Trace, sites: &[Site]) -> bool {
        let is_met = |component: usize| {
            let ranges = self.ranges.iter();
            let one = Expected {
                len: 1,
                is_sized: false,
                ranges: (ranges.map(|(all, mask)| (vec![all[component]], *mask))).collect(),
            };
            let mut scalars = sites
                .iter()
                .filter(|site| trace.answer.node(**site).result.len == 1);
            scalars.any(|site| one.is_met_by(trace, *site))
        };
        (2..=3).contains(&self.len) && (0..self.len).all(is_met)
    }

    pub fn equals(&self, trace: &Trace, site: Site) -> bool {
        self.agreeing(trace, site).is_some()
    }

    /// For each chunk, the lanes that agree, if nearly all do.
    fn agreeing(&self, trace: &Trace, site: Site) -> Option<[Mask; 64]> {
        if (trace.answer.node(site).result.len as usize) < self.len {
            return None;
        }
        let (factor, stray_share) = if self.is_sized {
            (self.factor_to(trace, site)?, SIZED_STRAY_SHARE)
        } else {
            (1.0, STRAY_SHARE)
        };
        let own: u32 = self.ranges.iter().map(|(_, mask)| mask.count_ones()).sum();
        let (mut shared, mut strays, mut masks) = (0, 0, [0; 64]);
        for (chunk, kept) in masks.iter_mut().enumerate().take(self.ranges.len()) {
            let (values, mask) = trace.value(site, chunk);
            let scaled = [if self.is_sized {
                values[0].map(|value| value * factor)
            } else {
                values[0]
            }];
            let (both, off) =
                self.differing(chunk, (if self.is_sized { &scaled } else { values }, mask));
            (shared, strays, *kept) = (
                shared + both.count_ones(),
                strays + off.count_ones(),
                both & !off,
            );
            if strays as f32 > stray_share * own as f32 {
                return None;
            }
        }
        (shared >= LEAST_LANES.min(own).max(1) && strays as f32 <= stray_share * shared as f32)
            .then_some(masks)
    }

    /// The median of the factors that make a node's value this one, if that is over 0.
    fn factor_to(&self, trace: &Trace, site: Site) -> Option<f32> {
        let of_chunk = |chunk: usize| {
            let ((own, has), (values, mask)) = (self.centre(chunk), trace.value(site, chunk));
            lanes_of(has & mask).map(move |lane| own[lane] / values[0][lane])
        };
        let mut factors: Vec<_> = (0..self.ranges.len())
            .flat_map(of_chunk)
            .filter(|factor| factor.is_finite())
            .collect();
        factors.sort_by(f32::total_cmp);
        factors
            .get(factors.len() / 2)
            .copied()
            .filter(|factor| *factor > 0.0)
    }

    /// Whether it is more than a constant, which any number of nodes would match.
    pub fn varies(&self) -> bool {
        self.varies_on(&[Mask::MAX; 64])
    }

    fn varies_on(&self, masks: &[Mask]) -> bool {
        let lanes = || {
            let chunks = self.ranges.iter().zip(masks);
            chunks.flat_map(|((ranges, own), mask)| {
                lanes_of(own & mask).map(move |lane| (ranges, lane))
            })
        };
        let count = lanes().count();
        // The commonest value is among any few.
        lanes().step_by(count / 3 + 1).all(|(common, at)| {
            let is_apart = |(ranges, lane): &(&Vec<(Lanes, Lanes)>, usize)| {
                ranges.iter().zip(common).any(|(ours, theirs)| {
                    ours.0[*lane] > theirs.1[at] || ours.1[*lane] < theirs.0[at]
                })
            };
            lanes().filter(is_apart).count() as f32 > STRAY_SHARE * count as f32
        }) && count > 0
    }

    /// The first component in a chunk, with the lanes that have it.
    pub fn centre(&self, chunk: usize) -> (Lanes, Mask) {
        let (ranges, mask) = &self.ranges[chunk];
        (
            std::array::from_fn(|lane| 0.5 * (ranges[0].0[lane] + ranges[0].1[lane])),
            *mask,
        )
    }

    /// Whether another value is this one, or this one with more components after it.
    pub fn is_start_of(&self, other: &Expected) -> bool {
        (0..self.ranges.len()).all(|chunk| {
            let middles: Vec<Lanes> = other.ranges[chunk]
                .0
                .iter()
                .map(|(low, high)| std::array::from_fn(|lane| 0.5 * (low[lane] + high[lane])))
                .collect();
            self.differing(chunk, (&middles, other.ranges[chunk].1)).1 == 0
        })
    }
}

#[inline(always)]
pub(super) fn mask_of(holds: impl Fn(usize) -> bool) -> Mask {
    let mut mask = 0;
    for lane in 0..LANES {
        mask |= Mask::from(holds(lane)) << lane;
    }
    mask
}

/// The values of an answer that could be a checkpoint, the live ones first.
pub(super) fn candidates(answer: &Answer) -> Vec<Site> {
    let mut sites = Vec::new();
    for site in answer.sites() {
        let node = answer.node(site);
        let is_copy = match &node.operation {
            Operation::Constant(_) => true,
            // A load of all that one store wrote says nothing new.
            Operation::Load(_) => matches!(answer.flow.inputs(answer.number(site)), [only] if {
                let store = answer.program(site.stage).nodes.get(only.wrapping_sub(answer.flow.number(site.stage, 0)));
                store.is_some_and(|store| store.place() == node.place() && store.is_in_loop == node.is_in_loop)
            }),
            _ => false,
        };
        if node.shape.is_float()
            && (1..=16).contains(&node.result.len)
            && !is_copy
            && answer.own_line(site).is_some()
        {
            sites.push(site);
            sites.extend(node.is_in_loop.then_some(Site {
                first: false,
                ..site
            }));
        }
    }
    sites.sort_by_key(|site| !answer.is_live(*site));
    sites
}
