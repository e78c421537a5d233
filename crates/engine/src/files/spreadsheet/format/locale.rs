//! What a number format means in each language: Excel's built-in codes, and the names in a date.

#[derive(Clone, Copy, Debug, Default, PartialEq)]
pub enum Locale {
    #[default]
    English,
    Chinese,
    Taiwanese,
    Japanese,
    Korean,
    /// With its place in `EUROPEAN`.
    European(usize),
    Other,
}

/// A language's tag and number, its months and their short forms, then its weekdays and theirs.
const EUROPEAN: [(&str, u32, [&str; 4]); 6] = [
    (
        "de",
        0x07,
        [
            "Januar Februar März April Mai Juni Juli August September Oktober November Dezember",
            "Jan Feb Mrz Apr Mai Jun Jul Aug Sep Okt Nov Dez",
            "Sonntag Montag Dienstag Mittwoch Donnerstag Freitag Samstag",
            "So Mo Di Mi Do Fr Sa",
        ],
    ),
    (
        "es",
        0x0A,
        [
            "enero febrero marzo abril mayo junio julio agosto septiembre octubre noviembre diciembre",
            "ene feb mar abr may jun jul ago sep oct nov dic",
            "domingo lunes martes miércoles jueves viernes sábado",
            "dom lun mar mié jue vie sáb",
        ],
    ),
    (
        "fr",
        0x0C,
        [
            "janvier février mars avril mai juin juillet août septembre octobre novembre décembre",
            "janv. févr. mars avr. mai juin juil. août sept. oct. nov. déc.",
            "dimanche lundi mardi mercredi jeudi vendredi samedi",
            "dim. lun. mar. mer. jeu. ven. sam.",
        ],
    ),
    (
        "it",
        0x10,
        [
            "gennaio febbraio marzo aprile maggio giugno luglio agosto settembre ottobre novembre dicembre",
            "gen feb mar apr mag giu lug ago set ott nov dic",
            "domenica lunedì martedì mercoledì giovedì venerdì sabato",
            "dom lun mar mer gio ven sab",
        ],
    ),
    (
        "nl",
        0x13,
        [
            "januari februari maart april mei juni juli augustus september oktober november december",
            "jan feb mrt apr mei jun jul aug sep okt nov dec",
            "zondag maandag dinsdag woensdag donderdag vrijdag zaterdag",
            "zo ma di wo do vr za",
        ],
    ),
    (
        "pt",
        0x16,
        [
            "janeiro fevereiro março abril maio junho julho agosto setembro outubro novembro dezembro",
            "jan fev mar abr mai jun jul ago set out nov dez",
            "domingo segunda-feira terça-feira quarta-feira quinta-feira sexta-feira sábado",
            "dom seg ter qua qui sex sáb",
        ],
    ),
];
const ENGLISH: [&str; 4] = [
    "January February March April May June July August September October November December",
    "Jan Feb Mar Apr May Jun Jul Aug Sep Oct Nov Dec",
    "Sunday Monday Tuesday Wednesday Thursday Friday Saturday",
    "Sun Mon Tue Wed Thu Fri Sat",
];
const CHINESE: [&str; 4] = [
    "一月 二月 三月 四月 五月 六月 七月 八月 九月 十月 十一月 十二月",
    "1月 2月 3月 4月 5月 6月 7月 8月 9月 10月 11月 12月",
    "星期日 星期一 星期二 星期三 星期四 星期五 星期六",
    "周日 周一 周二 周三 周四 周五 周六",
];
const JAPANESE: [&str; 4] = [
    CHINESE[1],
    CHINESE[1],
    "日曜日 月曜日 火曜日 水曜日 木曜日 金曜日 土曜日",
    "日 月 火 水 木 金 土",
];
const KOREAN: [&str; 4] = [
    "1월 2월 3월 4월 5월 6월 7월 8월 9월 10월 11월 12월",
    "1 2 3 4 5 6 7 8 9 10 11 12",
    "일요일 월요일 화요일 수요일 목요일 금요일 토요일",
    "일 월 화 수 목 금 토",
];

type Date = (i32, u32, u32);

const JAPANESE_ERAS: [(Date, [&str; 3]); 5] = [
    ((2019, 5, 1), ["R", "令", "令和"]),
    ((1989, 1, 8), ["H", "平", "平成"]),
    ((1926, 12, 25), ["S", "昭", "昭和"]),
    ((1912, 7, 30), ["T", "大", "大正"]),
    ((1868, 1, 1), ["M", "明", "明治"]),
];

/// The fonts that each East Asian Excel starts a workbook with.
const FONTS: [(Locale, &[&str]); 4] = [
    (Locale::Chinese, &["宋体", "等线", "微软雅黑", "SimSun", "DengXian", "Microsoft YaHei"]),
    (Locale::Taiwanese, &["細明體", "微軟正黑體", "MingLiU", "JhengHei"]),
    (Locale::Japanese, &["ゴシック", "メイリオ", "明朝", "Yu Gothic", "MS PGothic", "Meiryo"]),
    (Locale::Korean, &["고딕", "돋움", "굴림", "Malgun"]),
];

/// The formats that a workbook names by number only (ECMA-376, 18.8.30), in the order of `FONTS`.
const EAST_ASIAN_CODES: [(&[u32], [&str; 4]); 16] = [
    (&[14], ["yyyy/m/d", "yyyy/m/d", "yyyy/m/d", "yyyy-mm-dd"]),
    (&[22], ["yyyy/m/d h:mm", "yyyy/m/d hh:mm", "yyyy/m/d h:mm", "yyyy-mm-dd h:mm"]),
    (&[27, 36, 50, 57], ["yyyy年m月", "e/m/d", "ge.m.d", "yyyy年 mm月 dd日"]),
    (&[28, 29, 51, 54, 58], ["m月d日", "e年m月d日", "ggge年m月d日", "mm-dd"]),
    (&[30], ["m-d-yy", "m/d/yy", "m/d/yy", "mm-dd-yy"]),
    (&[31], ["yyyy年m月d日", "yyyy年m月d日", "yyyy年m月d日", "yyyy년 mm월 dd일"]),
    (&[32], ["h时mm分", "hh時mm分", "h時mm分", "h시 mm분"]),
    (&[33], ["h时mm分ss秒", "hh時mm分ss秒", "h時mm分ss秒", "h시 mm분 ss초"]),
    (&[34, 55], ["上午/下午h时mm分", "上午/下午hh時mm分", "yyyy年m月", "yyyy-mm-dd"]),
    (&[35, 56], ["上午/下午h时mm分ss秒", "上午/下午hh時mm分ss秒", "m月d日", "yyyy-mm-dd"]),
    (&[52], ["yyyy年m月", "上午/下午hh時mm分", "yyyy年m月", "yyyy-mm-dd"]),
    (&[53], ["m月d日", "上午/下午hh時mm分ss秒", "m月d日", "yyyy-mm-dd"]),
    (&[5, 6], ["¥#,##0", "$#,##0", "¥#,##0", "₩#,##0"]),
    (&[7, 8], ["¥#,##0.00", "$#,##0.00", "¥#,##0.00", "₩#,##0.00"]),
    (&[LONG_DATE], ["yyyy年m月d日", "yyyy年m月d日", "yyyy年m月d日", "yyyy년 m월 d일 aaaa"]),
    (&[LONG_TIME], ["h:mm:ss", "上午/下午 hh:mm:ss", "h:mm:ss", "[$-412]AM/PM h:mm:ss"]),
];
/// These two stand for the system's own formats, whatever code follows them.
const LONG_DATE: u32 = 0xF800;
const LONG_TIME: u32 = 0xF400;

impl Locale {
    /// A workbook does not say which Excel saved it, but its first font tells, or else its script.
    pub fn of_workbook<'w>(
        mut fonts: impl Iterator<Item = &'w str>,
        texts: impl Iterator<Item = &'w str>,
    ) -> Self {
        let font = fonts.next().unwrap_or_default();
        let by_font = FONTS.iter().find(|(_, names)| names.iter().any(|name| font.contains(name)));
        by_font.map(|&(locale, _)| locale).unwrap_or_else(|| {
            let mut found = Self::English;
            for c in texts.filter(|text| !text.is_ascii()).flat_map(str::chars) {
                match c {
                    'ぁ'..='ヺ' => return Self::Japanese,
                    '가'..='힣' => return Self::Korean,
                    '一'..='鿿' => found = Self::Chinese,
                    _ => {}
                }
            }
            found
        })
    }

    /// From a tag such as `zh-CN`, or Windows' number for it, such as `804`.
    pub fn named(tag: &str) -> Option<Self> {
        let tag = tag.to_ascii_lowercase();
        let number = u32::from_str_radix(&tag, 16)
            .ok()
            .filter(|_| tag.contains(|c: char| c.is_ascii_digit()));
        let language = tag.split(['-', ',']).next().unwrap_or_default();
        let is =
            |name: &str, own: u32| number.map_or(language == name, |number| number & 0x3FF == own);
        let is_traditional = ["-tw", "-hk", "-mo"].iter().any(|region| tag.contains(region))
            || number.is_some_and(|number| [0x404, 0xC04, 0x1404].contains(&(number & 0xFFFF)));
        Some(match () {
            () if is("", 0) || language == "x" => return None,
            () if is("en", 0x09) => Self::English,
            () if is_traditional => Self::Taiwanese,
            () if is("zh", 0x04) => Self::Chinese,
            () if is("ja", 0x11) => Self::Japanese,
            () if is("ko", 0x12) => Self::Korean,
            () => EUROPEAN
                .iter()
                .position(|&(name, own, _)| is(name, own))
                .map_or(Self::Other, Self::European),
        })
    }

    /// The code that Excel uses in place of the `given` one.
    pub fn own_code(self, id: Option<u32>, given: &str) -> Option<&'static str> {
        let starts = |tags: [&str; 2]| tags.iter().any(|tag| given.to_lowercase().starts_with(tag));
        let id = match id? {
            _ if starts(["[$-f800]", "[$-x-sysdate]"]) => LONG_DATE,
            _ if starts(["[$-f400]", "[$-x-systime]"]) => LONG_TIME,
            // calamine's stand-ins, where the workbook has no code.
            id if ["General", "mm-dd-yy", "m/d/yy h:mm", "mmss.0"].contains(&given) => id,
            _ => return None,
        };
        let place = FONTS.iter().position(|&(locale, _)| locale == self);
        Some(match (id, place) {
            (47, _) => "mm:ss.0",
            (14, None) => "m/d/yyyy",
            (22, None) => "m/d/yyyy h:mm",
            (5 | 6, None) => "$#,##0;($#,##0)",
            (7 | 8, None) => "$#,##0.00;($#,##0.00)",
            (LONG_DATE, None) => "dddd, mmmm d, yyyy",
            (LONG_TIME, None) => "h:mm:ss AM/PM",
            _ => EAST_ASIAN_CODES.iter().find(|(ids, _)| ids.contains(&id))?.1[place.unwrap_or(0)],
        })
    }

    fn name(self, list: usize, index: usize) -> Option<&'static str> {
        let lists = match self {
            Self::English => ENGLISH,
            Self::Chinese => CHINESE,
            Self::Taiwanese => {
                [CHINESE[0], CHINESE[1], CHINESE[2], "週日 週一 週二 週三 週四 週五 週六"]
            }
            Self::Japanese => JAPANESE,
            Self::Korean => KOREAN,
            Self::European(place) => EUROPEAN[place].2,
            Self::Other => return None,
        };
        lists[list].split(' ').nth(index)
    }

    /// From 0, for a run of `length` m's.
    pub fn month(self, month: usize, length: usize) -> Option<&'static str> {
        let name = self.name(usize::from(length == 3), month)?;
        Some(if length == 5 { &name[..name.ceil_char_boundary(1)] } else { name })
    }

    /// From 0, which is Sunday.
    pub fn weekday(self, day: usize, is_long: bool) -> Option<&'static str> {
        self.name(if is_long { 2 } else { 3 }, day)
    }

    /// For `aaa` and `aaaa`, which only an East Asian Excel offers.
    pub fn east_asian_weekday(self, day: usize, is_long: bool) -> Option<&'static str> {
        match self {
            Self::Chinese | Self::English if !is_long => {
                Self::Chinese.weekday(day, false)?.strip_prefix('周')
            }
            Self::English => Self::Chinese.weekday(day, true),
            _ => self.weekday(day, is_long),
        }
    }

    /// What a `/` stands for.
    pub fn date_separator(self) -> &'static str {
        match self {
            Self::European(place) if EUROPEAN[place].0 == "de" => ".",
            Self::European(place) if EUROPEAN[place].0 == "nl" => "-",
            _ => "/",
        }
    }

    pub fn noon(self) -> [&'static str; 2] {
        match self {
            Self::Chinese | Self::Taiwanese => ["上午", "下午"],
            Self::Japanese => ["午前", "午後"],
            Self::Korean => ["오전", "오후"],
            _ => ["AM", "PM"],
        }
    }

    /// Its names, shortest first, and the year within it.
    pub fn era(self, date: Date) -> Option<([&'static str; 3], i32)> {
        match self {
            Self::Taiwanese => Some((["民國", "民國", "中華民國"], date.0 - 1911)),
            Self::Japanese => {
                let (start, names) = JAPANESE_ERAS.iter().find(|(start, _)| *start <= date)?;
                Some((*names, date.0 - start.0 + 1))
            }
            _ => None,
        }
    }
}
