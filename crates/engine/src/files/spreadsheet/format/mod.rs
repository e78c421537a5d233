//! Excel's number formats. ssfmt lays out digits and works out dates and times; it knows no language
//! but English, nor `General` among other text, so the words around its digits are put in here.

mod code;
mod locale;
mod numerals;

use code::{Section, Token};
pub use locale::Locale;
use numerals::Numerals;
use ssfmt::date_serial::{serial_to_date, serial_to_weekday};
use ssfmt::{DateSystem, FormatOptions, NumberFormat};

use super::{Cell, Meaning};

/// Excel's own limit.
const LONGEST_CODE: usize = 255;
/// 31 December 9999.
const LAST_DAY: f64 = 2_958_466.0;
/// Characters from here on stand in for our words while ssfmt works.
const STAND_INS: u32 = 0xE000;

pub struct Format {
    code: String,
    sections: Vec<Section>,
    locale: Locale,
    dates: DateSystem,
}

/// A code for ssfmt, and the words that belong in its result.
#[derive(Default)]
struct Draft {
    code: String,
    words: Vec<String>,
}

impl Format {
    /// `locale` is that of the Excel that saved the workbook, on which its built-in formats depend.
    pub fn new(id: Option<u32>, code: &str, locale: Locale, dates: DateSystem) -> Self {
        let code = locale.own_code(id, code).unwrap_or(code).to_owned();
        let mut sections = code::sections(&code);
        let is_too_long = code.chars().count() > LONGEST_CODE;
        sections
            .iter_mut()
            .for_each(|section| section.is_unknown |= is_too_long || section.is_too_fine());
        Self { code, sections, locale, dates }
    }

    /// `None` if the format leaves it as it is.
    pub fn text(&self, text: &str) -> Option<Cell> {
        let is_for_text =
            |last: &&Section| self.sections.len() > 3 || last.tokens.contains(&Token::Text);
        let section = self.sections.last().filter(is_for_text).filter(|last| !last.is_unknown)?;
        let mut copies = [text].into_iter();
        let shown = section.tokens.iter().map(|token| match token {
            Token::Literal(literal) | Token::Digits(literal) => literal,
            Token::Text => copies.next().unwrap_or_default(),
            _ => "",
        });
        Some(Cell::new(&String::from_iter(shown))).filter(|_| !text.trim().is_empty())
    }

    pub fn number(&self, number: f64) -> Option<Cell> {
        let Some((section, has_own_sign)) = self.section_for(number) else {
            return Some(Cell::number(number));
        };
        let shown = match section {
            Section { is_unknown: true, .. } => None,
            _ if section.is_date() => self.date(section, number).map(|date| Cell::new(&date)),
            _ => self.digits(section, number.abs()).map(|digits| {
                // What rounds to zero has no sign.
                let is_zero =
                    digits.contains('0') && !digits.contains(|c| ('1'..='9').contains(&c));
                let sign = if number < 0.0 && !has_own_sign && !is_zero && !digits.is_empty() {
                    "-"
                } else {
                    ""
                };
                Cell::meaning_as(&format!("{sign}{}", digits.trim_start()), Meaning::Number(number))
            }),
        };
        Some(shown.unwrap_or_else(|| Cell::meaning_as(&self.code, Meaning::UnknownFormat)))
    }

    /// With whether the section is for negative numbers only, and so shows no minus unless it has one.
    fn section_for(&self, number: f64) -> Option<(&Section, bool)> {
        let is_for_text = |section: &Section| section.tokens.contains(&Token::Text);
        let count =
            self.sections.iter().take(3).take_while(|section| !is_for_text(section)).count();
        let sections = &self.sections[..count];
        let has_conditions = sections.iter().any(|section| section.condition.is_some());
        let by_place = |place: usize, number: f64| match place {
            _ if place + 1 == count => true,
            0 => number > 0.0 || (number == 0.0 && count == 2),
            _ => number < 0.0,
        };
        let takes = |place: usize, number: f64| {
            sections[place].admits(number).unwrap_or(by_place(place, number))
        };
        let choose = |number: f64| (0..count).find(|&place| takes(place, number));
        let place = choose(number)?;
        let has_own_sign = match sections[place].condition {
            Some(([_, equal, more], limit)) => !more && (limit < 0.0 || (limit == 0.0 && !equal)),
            None if has_conditions => {
                place == 1 && (count > 2 || choose(f64::MIN_POSITIVE) != Some(1))
            }
            None => place == 1,
        };
        let is_words = count > 1
            && sections[place].tokens.iter().all(|token| matches!(token, Token::Literal(_)));
        Some((&sections[place], has_own_sign || is_words))
    }

    fn digits(&self, section: &Section, number: f64) -> Option<String> {
        let numerals = self.numerals(section)?;
        let is_placeholder =
            |token: &Token| matches!(token, Token::Digits(mark) if mark.contains(['0', '#', '?']));
        let has_placeholders = section.tokens.iter().any(is_placeholder);
        let is_fraction = section.tokens.contains(&Token::Digits("/".into()));
        let mut draft = Draft::default();
        for token in &section.tokens {
            match token {
                Token::Digits(mark)
                    if has_placeholders
                        && (is_fraction || !mark.contains(|c| ('1'..='9').contains(&c))) =>
                {
                    draft.code += mark;
                }
                Token::Literal(space) if space == " " && is_fraction => draft.code += " ",
                Token::General => draft.say(numerals.amount(Cell::number(number).text())),
                Token::Literal(text) | Token::Digits(text) => draft.say(text.as_str()),
                _ => return None,
            }
        }
        if !has_placeholders {
            return Some(draft.words.concat());
        }
        // Spreadsheets round the 15 digits that they show, so 1.005 goes up.
        let nudged =
            if number.fract() == 0.0 { number } else { number * (1.0 + 4.0 * f64::EPSILON) };
        let shown = draft.finish(nudged, self.dates, |digits| numerals.each_digit(digits))?;
        // `?` only lines digits up.
        Some(shown.split(' ').filter(|part| !part.is_empty()).collect::<Vec<_>>().join(" "))
    }

    fn date(&self, section: &Section, serial: f64) -> Option<String> {
        let is_elapsed = section.tokens.iter().any(|token| matches!(token, Token::Elapsed(_)));
        if serial.abs() >= LAST_DAY || (serial < 0.0 && !is_elapsed) {
            return None;
        }
        let (locale, numerals) = (section.locale.unwrap_or(self.locale), self.numerals(section)?);
        // Rounding up to midnight must turn the date too.
        let has_decimals = section.tokens.contains(&Token::Digits("0".into()));
        let day = if has_decimals {
            serial.abs()
        } else {
            ((serial.abs() * 86_400.0).round() + 0.01) / 86_400.0
        };
        let date @ (year, month, _) =
            serial_to_date(day.floor(), self.dates).unwrap_or((1900, 1, 0));
        let weekday = serial_to_weekday(day.floor(), self.dates) as usize - 1;
        // Without a language of its own, a name is English in an East Asian Excel too.
        let names = section.locale.unwrap_or_default();
        let mut draft = Draft::default();
        for token in &section.tokens {
            match *token {
                Token::Date('y', 3..) => draft.say(numerals.each_digit(&year.to_string())),
                Token::Date('y', _) => {
                    draft.say(numerals.each_digit(&format!("{:02}", year % 100)))
                }
                Token::Date('b', 3..) => draft.say((year + 543).to_string()),
                Token::Date('b', _) => return None,
                Token::Date('e', width) => {
                    let year = locale.era(date).map_or(year, |(_, year)| year);
                    let digits = format!("{year:0width$}", width = width.min(2));
                    draft.say(if year > 999 {
                        numerals.each_digit(&digits)
                    } else {
                        numerals.in_date(&digits)
                    });
                }
                Token::Date('g', length) => {
                    draft.say(locale.era(date).map_or("", |(names, _)| names[length.min(3) - 1]))
                }
                Token::Date('m', length @ 3..) => {
                    draft.say(names.month(month as usize - 1, length)?)
                }
                Token::Date('d', length @ 3..) => draft.say(names.weekday(weekday, length > 3)?),
                Token::Date('a', length) => {
                    draft.say(locale.east_asian_weekday(weekday, length > 3)?)
                }
                Token::Date(letter, length) => {
                    draft.code += &letter.to_string().repeat(length.min(2))
                }
                Token::Noon(words) => {
                    draft.say(words.unwrap_or(names.noon())[usize::from(day.fract() >= 0.5)]);
                }
                Token::Elapsed(ref unit) => draft.code += unit,
                Token::Digits(ref mark) if mark == "/" => draft.say(names.date_separator()),
                // The decimals of a second.
                Token::Digits(ref mark)
                    if (mark == "." || mark == "0") && draft.code.ends_with(['s', '.', '0']) =>
                {
                    draft.code += mark;
                }
                Token::Literal(ref text) | Token::Digits(ref text) => draft.say(text.as_str()),
                Token::General | Token::Text => return None,
            }
        }
        if section.tokens.iter().any(|token| matches!(token, Token::Noon(_))) {
            draft.code += "AM/PM";
        }
        if !draft.code.contains(|c: char| c.is_ascii_alphabetic()) {
            return Some(draft.words.concat());
        }
        let shown = draft.finish(day, self.dates, |digits| numerals.in_date(digits))?;
        Some(if serial < 0.0 { format!("-{shown}") } else { shown })
    }

    fn numerals(&self, section: &Section) -> Option<Numerals> {
        Numerals::of(section.numerals, section.locale.unwrap_or(self.locale))
    }
}

impl Draft {
    fn say(&mut self, words: impl Into<String>) {
        let stand_in = char::from_u32(STAND_INS + self.words.len() as u32).unwrap_or_default();
        self.code.extend(['"', stand_in, '"']);
        self.words.push(words.into());
    }

    /// `spell` is given each run of ssfmt's digits.
    fn finish(
        self,
        number: f64,
        date_system: DateSystem,
        spell: impl Fn(&str) -> String,
    ) -> Option<String> {
        let options = FormatOptions { date_system, ..FormatOptions::default() };
        let shown = NumberFormat::parse(&self.code).ok()?.try_format(number, &options).ok()?;
        // That was asked for only to get the hours of a 12-hour clock.
        let shown = Vec::from_iter(shown.trim_end_matches("AM").trim_end_matches("PM").chars());
        let runs = shown.chunk_by(|a, b| a.is_ascii_digit() && b.is_ascii_digit()).map(|run| {
            match u32::from(run[0])
                .checked_sub(STAND_INS)
                .and_then(|index| self.words.get(index as usize))
            {
                Some(words) => words.clone(),
                None if run[0].is_ascii_digit() => spell(&String::from_iter(run)),
                None => run[0].into(),
            }
        });
        Some(runs.collect())
    }
}
