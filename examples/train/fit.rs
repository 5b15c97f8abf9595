//! Fits the weights of named signals, by AdaGrad.

use std::collections::HashMap;

use git_pith::internal::draft::classify::choice::Signals;

const EPOCHS: usize = 12;
const RATE: f32 = 0.15;
/// A signal in fewer examples than this gets no weight.
const MIN_USES: usize = 12;
const LEAST_WEIGHT: f32 = 0.015;

struct Example {
    options: Vec<Vec<(usize, f32)>>,
    /// The place of the right option.
    right: usize,
}

#[derive(Default)]
pub struct Examples {
    numbers: HashMap<String, usize>,
    examples: Vec<Example>,
}

impl Examples {
    pub fn add_choice<'a>(&mut self, options: impl Iterator<Item = &'a Signals>, right: usize) {
        let options = options.map(|signals| self.numbered(signals)).collect();
        self.examples.push(Example { options, right });
    }

    fn numbered(&mut self, signals: &Signals) -> Vec<(usize, f32)> {
        let mut numbered = Vec::new();
        for (name, value) in &signals.0 {
            let next = self.numbers.len();
            numbered.push((*self.numbers.entry(name.clone()).or_insert(next), *value));
        }
        numbered
    }

    /// Lines of `weights.txt`. `shrinkage` pulls each weight towards 0, as that many examples would.
    pub fn fit(&self, shrinkage: f32) -> String {
        let mut uses = vec![0_usize; self.numbers.len()];
        let signals = self
            .examples
            .iter()
            .flat_map(|example| example.options.iter().flatten());
        signals.for_each(|(number, _)| uses[*number] += 1);
        let mut weights = vec![0.0_f32; uses.len()];
        let mut squares = vec![1.0_f32; uses.len()];
        let mut gradients: HashMap<usize, f32> = HashMap::new();
        for at in shuffled(self.examples.len(), EPOCHS) {
            let example = &self.examples[at];
            for (option, error) in example.options.iter().zip(errors(example, &weights)) {
                for (number, value) in option
                    .iter()
                    .filter(|(number, _)| uses[*number] >= MIN_USES)
                {
                    let pull = shrinkage * weights[*number] / uses[*number] as f32;
                    *gradients.entry(*number).or_default() += error * value + pull;
                }
            }
            for (number, gradient) in gradients.drain() {
                squares[number] += gradient * gradient;
                weights[number] -= RATE * gradient / squares[number].sqrt();
            }
        }
        let mut named: Vec<_> = self
            .numbers
            .iter()
            .map(|(name, number)| (name, weights[*number]))
            .collect();
        named.retain(|(_, weight)| weight.abs() >= LEAST_WEIGHT);
        named.sort_by_key(|(name, _)| *name);
        named
            .iter()
            .map(|(name, weight)| format!("{weight:+.2} {name}\n"))
            .collect()
    }
}

/// For each option, its predicted probability less the true one.
fn errors(example: &Example, weights: &[f32]) -> Vec<f32> {
    let score = |option: &Vec<(usize, f32)>| {
        option
            .iter()
            .map(|(number, value)| weights[*number] * value)
            .sum::<f32>()
    };
    let scores: Vec<f32> = example.options.iter().map(score).collect();
    let top = scores.iter().copied().fold(f32::MIN, f32::max);
    let total: f32 = scores.iter().map(|score| (score - top).exp()).sum();
    let error =
        |(at, score): (usize, &f32)| (score - top).exp() / total - f32::from(at == example.right);
    scores.iter().enumerate().map(error).collect()
}

/// A fixed substitute for a random number, so that the same repositories give the same files.
pub fn scramble(number: usize) -> u64 {
    let mixed = (number as u64 + 1).wrapping_mul(0x9e37_79b9_7f4a_7c15);
    (mixed ^ mixed >> 31).wrapping_mul(0xbf58_476d_1ce4_e5b9) >> 16
}

/// The numbers below `count`, in another order for each epoch.
pub fn shuffled(count: usize, epochs: usize) -> impl Iterator<Item = usize> {
    (0..epochs).flat_map(move |epoch| {
        let mut order: Vec<usize> = (0..count).collect();
        order.sort_by_key(|at| scramble(at + epoch * count));
        order
    })
}
