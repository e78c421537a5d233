//! The numerals of `[DBNum1]` to `[DBNum4]`.

use super::Locale;

#[derive(Clone, Copy)]
pub struct Numerals {
    digits: &'static str,
    /// Ten, a hundred and a thousand, then each power of ten thousand. Without them, digits stand in a row.
    units: &'static str,
    /// Whether a zero between digits is spoken.
    says_zero: bool,
    /// Whether ten is "one ten", even in a date.
    says_one: bool,
}

impl Numerals {
    pub fn of(kind: Option<u8>, locale: Locale) -> Option<Self> {
        let (digits, units) = match (kind, locale) {
            (None, _) => ("0123456789", ""),
            (Some(3), _) => ("０１２３４５６７８９", ""),
            (Some(1), Locale::Japanese) => ("〇一二三四五六七八九", "十百千万億兆"),
            (Some(2), Locale::Japanese) => ("〇壱弐参四伍六七八九", "拾百阡萬億兆"),
            (Some(1), Locale::Korean) => ("〇一二三四五六七八九", "十百千万億兆"),
            (Some(2), Locale::Korean) => ("零壹貳參四伍六七八九", "拾百阡萬億兆"),
            (Some(4), Locale::Korean) => ("영일이삼사오육칠팔구", "십백천만억조"),
            (Some(1), Locale::Taiwanese) => ("〇一二三四五六七八九", "十百千萬億兆"),
            (Some(2), Locale::Taiwanese) => ("零壹貳參肆伍陸柒捌玖", "拾佰仟萬億兆"),
            (Some(1), _) => ("〇一二三四五六七八九", "十百千万亿兆"),
            (Some(2), _) => ("零壹贰叁肆伍陆柒捌玖", "拾佰仟万亿兆"),
            _ => return None,
        };
        let says_zero = !matches!(locale, Locale::Japanese | Locale::Korean);
        Some(Self {
            digits,
            units,
            says_zero,
            says_one: kind == Some(2) || locale != Locale::Japanese,
        })
    }

    /// 2024 as 二〇二四.
    pub fn each_digit(self, text: &str) -> String {
        text.chars()
            .map(|c| {
                c.to_digit(10)
                    .and_then(|digit| self.digits.chars().nth(digit as usize))
                    .unwrap_or(c)
            })
            .collect()
    }

    /// 12 as 十二.
    pub fn in_date(self, digits: &str) -> String {
        Self { says_one: self.units.starts_with('拾'), ..self }.amount(digits)
    }

    /// 105.5 as 一百〇五.五.
    pub fn amount(self, text: &str) -> String {
        let (whole, decimals) = text.split_at(text.find('.').unwrap_or(text.len()));
        let units: Vec<char> = self.units.chars().collect();
        let Some(number) = whole
            .parse::<u64>()
            .ok()
            .filter(|&number| number > 0 && number < 10u64.pow(16) && !units.is_empty())
        else {
            return self.each_digit(text);
        };
        let (mut spoken, mut skipped_zero) = (String::new(), false);
        for place in (0..=number.ilog10()).rev() {
            let (digit, unit) = (number / 10u64.pow(place) % 10, place as usize % 4);
            if digit > 0 {
                let zero = if skipped_zero && self.says_zero { "0" } else { "" };
                let digit = if digit == 1 && unit > 0 && !self.says_one {
                    String::new()
                } else {
                    digit.to_string()
                };
                spoken += &self.each_digit(&format!("{zero}{digit}"));
                spoken.extend(unit.checked_sub(1).map(|unit| units[unit]));
            }
            skipped_zero = digit == 0;
            if unit == 0 && place > 0 && !(number / 10u64.pow(place)).is_multiple_of(10_000) {
                spoken.push(units[2 + place as usize / 4]);
                skipped_zero = false;
            }
        }
        spoken + &self.each_digit(decimals)
    }
}
