//! Cuts a number format's code into sections, and those into tokens.

use super::Locale;

#[derive(Clone, Debug, PartialEq)]
pub enum Token {
    Literal(String),
    General,
    /// `@`
    Text,
    /// A run of one letter of a date or a time, in lower case.
    Date(char, usize),
    /// `[h]`, `[mm]` and so on.
    Elapsed(String),
    /// `AM/PM` in the section's language, or the two words that it spells out.
    Noon(Option<[&'static str; 2]>),
    /// A digit's placeholder, or a point, comma, slash, percent sign or exponent among them.
    Digits(String),
}

#[derive(Debug, Default)]
pub struct Section {
    pub tokens: Vec<Token>,
    /// Whether it is for values that are less than, equal to and more than the number.
    pub condition: Option<([bool; 3], f64)>,
    /// From `[$-804]`.
    pub locale: Option<Locale>,
    /// The n of `[DBNum`n`]`.
    pub numerals: Option<u8>,
    /// Whether it asks for something that we do not know, such as another calendar.
    pub is_unknown: bool,
}

const GENERAL: [&str; 4] = ["general", "g/通用格式", "g/標準", "g/표준"];
const NOONS: [(&str, Option<[&str; 2]>); 3] =
    [("am/pm", None), ("a/p", Some(["A", "P"])), ("上午/下午", Some(["上午", "下午"]))];

pub fn sections(mut code: &str) -> Vec<Section> {
    let (mut sections, mut section) = (Vec::new(), Section::default());
    while let Some(first) = code.chars().next() {
        let starts = |word: &str| {
            code.get(..word.len()).is_some_and(|start| start.eq_ignore_ascii_case(word))
        };
        let rest = &code[first.len_utf8()..];
        let (next, after_next) = rest.split_at(rest.chars().next().map_or(0, char::len_utf8));
        let letter = first.to_ascii_lowercase();
        let (token, after) = if let Some(word) = GENERAL.iter().find(|word| starts(word)) {
            (Token::General, &code[word.len()..])
        } else if let Some((word, words)) = NOONS.iter().find(|(word, _)| starts(word)) {
            (Token::Noon(*words), &code[word.len()..])
        } else {
            match letter {
                ';' => {
                    sections.push(std::mem::take(&mut section));
                    code = rest;
                    continue;
                }
                '[' => {
                    let (inside, after) = rest.split_once(']').unwrap_or((rest, ""));
                    (section.bracket(inside), after)
                }
                '"' => {
                    let (text, after) = rest.split_once('"').unwrap_or((rest, ""));
                    (Token::Literal(text.into()), after)
                }
                '\\' => (Token::Literal(next.into()), after_next),
                // Room to line numbers up with, and filling to the cell's edge.
                '_' | '*' => (Token::Literal(String::new()), after_next),
                '@' => (Token::Text, rest),
                'e' if next == "+" || next == "-" => {
                    (Token::Digits(format!("{first}{next}")), after_next)
                }
                'a' if !starts("aaa") => (Token::Literal(first.into()), rest),
                'y' | 'm' | 'd' | 'h' | 's' | 'a' | 'e' | 'g' | 'b' => {
                    let after = code.trim_start_matches([letter, letter.to_ascii_uppercase()]);
                    (Token::Date(letter, code.len() - after.len()), after)
                }
                '0'..='9' | '#' | '?' | '.' | ',' | '%' | '/' | ' ' => {
                    (Token::Digits(first.into()), rest)
                }
                _ => (Token::Literal(first.into()), rest),
            }
        };
        section.tokens.extend(Some(token).filter(|token| *token != Token::Literal(String::new())));
        code = after;
    }
    sections.push(section);
    sections
}

impl Section {
    /// Colours are passed over.
    fn bracket(&mut self, inside: &str) -> Token {
        let lower = inside.to_lowercase();
        if let Some(money) = inside.strip_prefix('$') {
            let (symbol, tag) = money.split_once('-').unwrap_or((money, ""));
            self.locale = Locale::named(tag).or(self.locale);
            self.read_digits_and_calendar(tag);
            return Token::Literal(symbol.into());
        }
        let number = inside.trim_start_matches(['<', '=', '>']);
        if let Some(limit) = number.trim().parse().ok().filter(|_| number.len() < inside.len()) {
            self.condition = Some((['<', '=', '>'].map(|sign| inside.contains(sign)), limit));
        } else if ['h', 'm', 's']
            .iter()
            .any(|&unit| !lower.is_empty() && lower.chars().all(|c| c == unit))
        {
            return Token::Elapsed(format!("[{lower}]"));
        } else if let Some(kind) = lower.strip_prefix("dbnum") {
            self.numerals = kind.parse().ok();
        }
        self.is_unknown |= lower.starts_with("natnum") || lower.starts_with('~');
        Token::Literal(String::new())
    }

    /// Above the language, a locale's number has a byte for the calendar and one for the digits.
    fn read_digits_and_calendar(&mut self, tag: &str) {
        let extras = match tag.split_once(',') {
            Some((_, extras)) => u32::from_str_radix(extras, 16),
            None => u32::from_str_radix(tag, 16).map(|number| number >> 16),
        };
        let [.., digits, calendar] = extras.unwrap_or(0).to_be_bytes();
        match digits {
            // Three kinds each for Japanese, Chinese and Taiwanese, then Korean's four.
            0x1B..=0x23 => self.numerals = Some((digits - 0x1B) % 3 + 1),
            0x24..=0x27 => self.numerals = Some(digits - 0x23),
            _ => self.is_unknown |= digits > 1,
        }
        // The first five have our months and days.
        self.is_unknown |= calendar & 0x7F > 4;
    }

    pub fn is_date(&self) -> bool {
        self.tokens
            .iter()
            .any(|token| matches!(token, Token::Date(..) | Token::Elapsed(_) | Token::Noon(_)))
    }

    /// More decimals of a second, or a longer denominator, than Excel allows and ssfmt can hold.
    pub fn is_too_fine(&self) -> bool {
        let is_digit =
            |token: &&Token| matches!(token, Token::Digits(mark) if mark.contains(['0', '#', '?']));
        let denominator =
            self.tokens.iter().skip_while(|token| **token != Token::Digits("/".into()));
        match self.is_date() {
            true => self.tokens.iter().filter(is_digit).count() > 3,
            false => denominator.filter(is_digit).count() > 7,
        }
    }

    pub fn admits(&self, number: f64) -> Option<bool> {
        let ([less, equal, more], limit) = self.condition?;
        Some((less && number < limit) || (equal && number == limit) || (more && number > limit))
    }
}
