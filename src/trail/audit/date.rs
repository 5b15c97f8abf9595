//! Orders dates such as `2026-03-01T09:30:00+01:00`, whose text does not sort across time zones.

use time::UtcOffset;

use crate::policy;

/// The seconds since 1970 of a date in git's strict ISO 8601. Its zone may also be `Z`.
pub fn seconds(text: &str) -> Option<i64> {
    let (day, time) = text.split_once('T')?;
    let (clock, zone) = time.split_at_checked("09:30:00".len())?;
    let (hour, minute, second) = clock_numbers(clock)?;
    let local = policy::day::parse(day)?
        .with_hms(hour, minute, second)
        .ok()?;
    Some(local.assume_offset(offset(zone)?).unix_timestamp())
}

fn clock_numbers(clock: &str) -> Option<(u8, u8, u8)> {
    let (hour, rest) = clock.split_once(':')?;
    let (minute, second) = rest.split_once(':')?;
    Some((
        hour.parse().ok()?,
        minute.parse().ok()?,
        second.parse().ok()?,
    ))
}

fn offset(zone: &str) -> Option<UtcOffset> {
    let Some((hours, minutes)) = zone.trim_start_matches(['+', '-']).split_once(':') else {
        return Some(UtcOffset::UTC);
    };
    let offset = UtcOffset::from_hms(hours.parse().ok()?, minutes.parse().ok()?, 0).ok()?;
    Some(if zone.starts_with('-') {
        -offset
    } else {
        offset
    })
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn dates_compare_across_zones_and_months() {
        assert_eq!(
            seconds("2024-02-29T23:30:00-01:00").unwrap(),
            seconds("2024-03-01T00:30:00Z").unwrap()
        );
        assert!(seconds("2026-01-01T01:00:00+05:30") < seconds("2025-12-31T23:00:00+00:00"));
    }
}
