//! Sizes, counted as the bytes that text takes in a JSON request.

use crate::draft::compose;
use crate::text;

/// For text with no control character but tabs and line breaks.
pub fn cost(text: &str) -> usize {
    text.len()
        + text
            .bytes()
            .filter(|byte| b"\"\\\n\t".contains(byte))
            .count()
}

/// `text` within `room`, ending in `…` where it had to be cut.
pub fn clip(text: &str, room: usize) -> String {
    if cost(text) <= room {
        return text.to_owned();
    }
    let mut used = '…'.len_utf8();
    let fits = |c: &char| {
        used += cost(c.encode_utf8(&mut [0; 4]));
        used <= room
    };
    text.chars().take_while(fits).chain(['…']).collect()
}

/// Someone else's text as one short line.
pub fn phrase(text: &str, room: usize) -> String {
    // More is read than fits, so that a token is masked before the cut can halve it.
    const LONGEST_TOKEN: usize = 400;
    clip(
        &compose::one_line(text::head(text, room + LONGEST_TOKEN)),
        room,
    )
}

/// As many of the lines as fit, each with its line break, and a count of the rest.
pub fn lines_within(lines: impl ExactSizeIterator<Item = String>, room: usize) -> String {
    const FOR_THE_COUNT: usize = 30;
    let (mut kept, total, mut used) = (String::new(), lines.len(), FOR_THE_COUNT);
    for (index, line) in lines.enumerate() {
        used += cost(&line) + cost("\n");
        if used > room {
            return kept + &format!("(and {} more)\n", total - index);
        }
        kept += &(line + "\n");
    }
    kept
}

/// Divides `room` among `(need, weight)` claims. What a small claim leaves over goes to the larger ones.
pub fn shares(claims: &[(usize, usize)], mut room: usize) -> Vec<usize> {
    let mut order: Vec<usize> = (0..claims.len()).collect();
    order.sort_by_key(|index| claims[*index].0 / claims[*index].1);
    let mut weights: usize = claims.iter().map(|(_, weight)| weight).sum();
    let mut shares = vec![0; claims.len()];
    for index in order {
        let (need, weight) = claims[index];
        shares[index] = need.min(room * weight / weights);
        room -= shares[index];
        weights -= weight;
    }
    shares
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn cost_is_the_size_in_json() {
        let text = "a \"é\"\t\\\n😀";
        assert_eq!(cost(text), serde_json::to_string(text).unwrap().len() - 2);
        assert_eq!(clip(text, 9), "a \"é…");
    }

    #[test]
    fn small_claims_are_met_and_large_ones_share_by_weight() {
        assert_eq!(
            shares(&[(9000, 1), (100, 1), (9000, 3)], 900),
            [200, 100, 600]
        );
    }
}
