//! Softmax regression over sparse features, learned by AdaGrad.

use crate::message::commit_type::CommitType;

/// The standard types, whose order is that of the prior's columns.
pub const STANDARD_TYPES: [&str; 11] = CommitType::NAMES;

/// The standard types and room for a team's own.
pub const WIDTH: usize = 16;

/// One number for each type.
pub type Row = [f32; WIDTH];

pub fn add_scaled(sum: &mut Row, row: &Row, scale: f32) {
    sum.iter_mut()
        .zip(row)
        .for_each(|(sum, value)| *sum += scale * value);
}

/// Probabilities for the first `types` scores, and 0 for the rest.
pub fn softmax(scores: &Row, types: usize) -> Row {
    let top = scores[..types].iter().copied().fold(f32::MIN, f32::max);
    let powers: Row = std::array::from_fn(|at| {
        if at < types {
            (scores[at] - top).exp()
        } else {
            0.0
        }
    });
    let total: f32 = powers.iter().sum();
    powers.map(|power| power / total)
}

/// Logarithms with a floor, so that no one model can rule a type out.
pub fn log(probabilities: &Row) -> Row {
    const FLOOR: f32 = 0.001;
    probabilities.map(|probability| (probability + FLOOR).ln())
}

/// Features are pairs of a row's index and a value.
pub struct Learner {
    pub weights: Vec<Row>,
    squares: Vec<Row>,
    rate: f32,
    types: usize,
}

impl Learner {
    pub fn new(weights: Vec<Row>, rate: f32, types: usize) -> Self {
        Self {
            squares: vec![[1.0; WIDTH]; weights.len()],
            weights,
            rate,
            types,
        }
    }

    /// `offset` is what other models have scored; this one learns what they miss.
    pub fn score(&self, features: &[(u32, f32)], mut offset: Row) -> Row {
        for (row, value) in features {
            add_scaled(&mut offset, &self.weights[*row as usize], *value);
        }
        offset
    }

    pub fn predict(&self, features: &[(u32, f32)], offset: Row) -> Row {
        softmax(&self.score(features, offset), self.types)
    }

    pub fn learn(&mut self, features: &[(u32, f32)], offset: Row, answer: usize) {
        let mut error = self.predict(features, offset);
        error[answer] -= 1.0;
        for (row, value) in features {
            let (weights, squares) = (
                &mut self.weights[*row as usize],
                &mut self.squares[*row as usize],
            );
            for ((weight, square), error) in weights.iter_mut().zip(squares).zip(error) {
                let gradient = error * value;
                *square += gradient * gradient;
                *weight -= self.rate * gradient / square.sqrt();
            }
        }
    }
}
