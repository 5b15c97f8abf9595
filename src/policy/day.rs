//! Calendar days, for `[check] since`.

use time::{Date, Duration, Month, OffsetDateTime};

/// A day such as `2026-12-01`.
pub fn parse(text: &str) -> Option<Date> {
    let [year, month, day] = text.split('-').collect::<Vec<_>>()[..] else {
        return None;
    };
    if (year.len(), month.len(), day.len()) != (4, 2, 2) {
        return None;
    }
    let month = Month::try_from(month.parse::<u8>().ok()?).ok()?;
    Date::from_calendar_date(year.parse().ok()?, month, day.parse().ok()?).ok()
}

/// The day of a date in git's raw form, `1700000000 +0100`, where its author was. That is the day which `git log`
/// shows, and it is the same on every machine.
pub fn of_git_date(raw: &str) -> Option<Date> {
    let (seconds, zone) = raw.trim_start_matches('@').split_once(' ')?;
    let (seconds, zone): (i64, i32) = (seconds.parse().ok()?, zone.parse().ok()?);
    // The zone is written as hours and minutes: `+0130`.
    let (hours, minutes) = (zone / 100, zone % 100);
    let offset = Duration::hours(hours.into()) + Duration::minutes(minutes.into());
    let moment = OffsetDateTime::from_unix_timestamp(seconds).ok()?;
    Some(moment.checked_add(offset)?.date())
}

#[cfg(test)]
mod tests {
    use super::*;

    #[test]
    fn only_a_real_day_in_iso_order_is_read() {
        assert_eq!(parse("2024-02-29").unwrap().to_string(), "2024-02-29");
        for text in ["2026-02-30", "01-02-2026", "2026-1-2", "2026/12/01", ""] {
            assert_eq!(parse(text), None, "{text}");
        }
    }

    #[test]
    fn the_authors_time_zone_decides_the_day() {
        assert_eq!(of_git_date("86400 +0000"), parse("1970-01-02"));
        assert_eq!(of_git_date("@86400 -0030"), parse("1970-01-01"));
    }
}
