//! Rewrites numbers and dates from the ways that people spell them to the one that Arrow reads.
//!
//! Leniencies: a decimal point or comma; thousands set apart by the other, by spaces or by apostrophes; a currency or
//! percent sign; a minus sign before or after, or brackets; dates with the year first or last, and any time of day.

use arrow_cast::parse::string_to_datetime;
use chrono::{Datelike, NaiveDate, NaiveTime, TimeDelta, Utc};

const DATES: [&str; 9] =
    ["%Y-%m-%d", "%Y/%m/%d", "%Y.%m.%d", "%d.%m.%Y", "%d %B %Y", "%d-%B-%Y", "%d-%b-%y", "%B %d, %Y", "%B %d %Y"];
const DAY_FIRST: [&str; 4] = ["%d/%m/%Y", "%d-%m-%Y", "%d/%m/%y", "%d.%m.%y"];
const MONTH_FIRST: [&str; 3] = ["%m/%d/%Y", "%m-%d-%Y", "%m/%d/%y"];
const TIMES: [&str; 4] = ["%H:%M:%S%.f", "%H:%M", "%I:%M:%S %p", "%I:%M %p"];
/// A spreadsheet's day 0. Excel's own count is one less before March 1900.
const SPREADSHEET_EPOCH: NaiveDate = NaiveDate::from_ymd_opt(1899, 12, 30).unwrap();
const SECONDS_A_DAY: f64 = 86_400.0;

/// A number with a decimal point and no other mark, if the cell is one.
pub(super) fn number(cell: &str, decimal_comma: bool) -> Option<String> {
    let (decimal, thousands) = if decimal_comma { (',', '.') } else { ('.', ',') };
    let cell = cell.replace('−', "-").replace(['$', '€', '£', '¥', '₹', '%'], "");
    let cell = cell.trim();
    let bracketed = cell.strip_prefix('(').and_then(|rest| rest.strip_suffix(')'));
    let negated = bracketed.or(cell.strip_prefix('-')).or(cell.strip_suffix('-'));
    let unsigned = negated.or(cell.strip_prefix('+')).unwrap_or(cell).trim();
    let (whole, fraction) = unsigned.split_at(unsigned.find(decimal).unwrap_or(unsigned.len()));

    let groups: Vec<&str> = whole.split([thousands, ' ', '\'', '’']).collect();
    if let [first, others @ .., last] = &groups[..] {
        // In India the groups before the last have two digits.
        let are_thousands = (1..=3).contains(&first.len()) && others.iter().all(|group| matches!(group.len(), 2 | 3));
        if !are_thousands || last.len() != 3 || first.starts_with('0') {
            return None;
        }
    }
    let sign = if negated.is_some() { "-" } else { "" };
    let plain = [sign, &groups.concat(), &fraction.replacen(decimal, ".", 1)].concat();
    plain.parse::<f64>().is_ok().then_some(plain)
}

/// A date or a time as ISO 8601 writes it, if the cell is one.
pub(super) fn time(cell: &str, day_first: bool) -> Option<String> {
    let cell = cell.trim_end_matches(" UTC");
    if cell.len() < "1/1/24".len() {
        return None;
    }
    if let Ok(time) = string_to_datetime(&Utc, cell) {
        return Some(time.naive_utc().to_string());
    }
    let forms: &[&str] = if day_first { &DAY_FIRST } else { &MONTH_FIRST };
    forms.iter().chain(&DATES).find_map(|form| {
        let (date, rest) = NaiveDate::parse_and_remainder(cell, form).ok()?;
        let rest = rest.trim_start_matches(['T', ' ', ',']);
        let mut times = TIMES.iter().filter_map(|form| NaiveTime::parse_from_str(rest, form).ok());
        let time = if rest.is_empty() { NaiveTime::MIN } else { times.next()? };
        // A form for four digits also takes two, as a year of antiquity.
        (date.year() >= 1000).then(|| date.and_time(time).to_string())
    })
}

/// The same for a cell that is known to be a date. It may then be a spreadsheet's count of days, or as in 20240131.
pub(super) fn known_time(cell: &str, day_first: bool) -> Option<String> {
    let Ok(days) = cell.replace(',', ".").parse::<f64>() else { return time(cell, day_first) };
    if cell.len() == 8 && cell.bytes().all(|byte| byte.is_ascii_digit()) {
        return time(&format!("{}-{}-{}", &cell[..4], &cell[4..6], &cell[6..]), day_first);
    }
    let elapsed = TimeDelta::try_seconds((days * SECONDS_A_DAY).round() as i64)?;
    let time = SPREADSHEET_EPOCH.and_time(NaiveTime::MIN).checked_add_signed(elapsed)?;
    (days >= 0.0 && time.year() <= 9999).then(|| time.to_string())
}

/// The seconds in a time such as `1:05:30`, if the cell is one. `5:30` is not, since it could be hours or minutes.
pub(super) fn seconds(cell: &str) -> Option<f64> {
    let (hours, rest) = cell.split_once(':')?;
    let hours: u16 = hours.parse().ok()?;
    let rest = NaiveTime::parse_from_str(&format!("0:{rest}"), TIMES[0]).ok()?;
    Some((TimeDelta::hours(hours.into()) + (rest - NaiveTime::MIN)).as_seconds_f64())
}
