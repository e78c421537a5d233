//! The exact chance of drawing enough matching cards.

use num_bigint::BigUint;
use num_integer::Integer;
use num_traits::{ToPrimitive, Zero};
use serde::Serialize;

#[derive(Serialize)]
pub struct Odds {
    pub matching: usize,
    pub draw: usize,
    pub at_least: usize,
    pub probability: f64,
    /// In lowest terms.
    pub fraction: String,
}

fn choose(n: usize, k: usize) -> BigUint {
    if k > n {
        return BigUint::zero();
    }
    (0..k.min(n - k)).fold(BigUint::from(1u8), |ways, index| ways * (n - index) / (index + 1))
}

impl Odds {
    /// The hypergeometric tail. `None` if the deck has too few cards for the draw.
    pub fn new(total: usize, matching: usize, draw: usize, at_least: usize) -> Option<Self> {
        let all = Some(choose(total, draw)).filter(|all| !all.is_zero())?;
        let good: BigUint = (at_least..=draw.min(matching))
            .map(|hits| choose(matching, hits) * choose(total - matching, draw - hits))
            .sum();
        let common = good.gcd(&all);
        let fraction = format!("{}/{}", &good / &common, &all / &common);
        // Either number alone may be too large for a float.
        let probability = ((good << 128u8) / all).to_f64()? / 2f64.powi(128);
        Some(Self { matching, draw, at_least, probability, fraction })
    }
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn agrees_with_counting_every_hand() {
        for (matching, draw, at_least) in
            (0..=9).flat_map(|m| (0..=9).flat_map(move |d| (0..=4).map(move |k| (m, d, k))))
        {
            let hands = (0u32..1 << 9).filter(|hand| hand.count_ones() as usize == draw);
            let good = hands
                .clone()
                .filter(|hand| (hand & ((1 << matching) - 1)).count_ones() as usize >= at_least);
            let odds = Odds::new(9, matching, draw, at_least).unwrap();
            assert!((odds.probability - good.count() as f64 / hands.count() as f64).abs() < 1e-12);
        }
    }

    #[test]
    fn stays_exact_with_large_decks() {
        assert_eq!(Odds::new(52, 4, 5, 4).unwrap().fraction, "1/54145");
        assert_eq!(Odds::new(5000, 1, 1000, 1).unwrap().fraction, "1/5");
        assert!(Odds::new(3, 1, 4, 1).is_none());
    }
}
