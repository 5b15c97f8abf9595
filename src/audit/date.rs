//! Orders dates such as `2026-03-01T09:30:00+01:00`, whose text does not sort across time zones.

use time::{Date, Month, UtcOffset};

/// The seconds since 1970 of a date in git's strict ISO 8601. Its zone may also be `Z`.
pub fn seconds(text: &str) -> Option<i64> {
    let (day, time) = text.split_once('T')?;
    let (clock, zone) = time.split_at_checked("09:30:00".len())?;
    let (year, month, day) = three_numbers(day, '-')?;
    let (hour, minute, second) = three_numbers(clock, ':')?;
    let date = Date::from_calendar_date(year, Month::try_from(month).ok()?, day).ok()?;
    let local = date.with_hms(hour, minute, second).ok()?;
    Some(local.assume_offset(offset(zone)?).unix_timestamp())
}

fn three_numbers<First: std::str::FromStr>(text: &str, separator: char) -> Option<(First, u8, u8)> {
    let (first, rest) = text.split_once(separator)?;
    let (second, third) = rest.split_once(separator)?;
    Some((
        first.parse().ok()?,
        second.parse().ok()?,
        third.parse().ok()?,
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
