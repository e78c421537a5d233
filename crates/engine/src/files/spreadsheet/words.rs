//! The words that spreadsheet programs write for switches and errors, in their users' languages.

const TRUE: [&str; 20] = [
    "TRUE",
    "WAHR",
    "VRAI",
    "VERDADERO",
    "VERDADEIRO",
    "VERO",
    "WAAR",
    "SANT",
    "SAND",
    "SANN",
    "TOSI",
    "PRAWDA",
    "PRAVDA",
    "IGAZ",
    "DOĞRU",
    "ИСТИНА",
    "ІСТИНА",
    "ΑΛΗΘΕΣ",
    "ADEVĂRAT",
    "CERT",
];
const FALSE: [&str; 17] = [
    "FALSE",
    "FALSCH",
    "FAUX",
    "FALSO",
    "ONWAAR",
    "FALSKT",
    "FALSK",
    "USANN",
    "EPÄTOSI",
    "FAŁSZ",
    "NEPRAVDA",
    "HAMIS",
    "YANLIŞ",
    "ЛОЖЬ",
    "ХИБНІСТЬ",
    "ΨΕΥΔΕΣ",
    "FALS",
];

/// After their `#`. A pattern would take a party game's `#YOLO!` for one.
const ERRORS: &str = "NULL DIV/0 VALUE REF NAME NUM N/A ERROR SPILL CALC FIELD BLOCKED CONNECT BUSY \
    UNKNOWN PYTHON EXTERNAL TIMEOUT GETTING_DATA DATA ADDIN MACRO \
    WERT BEZUG ZAHL NV ÜBERLAUF KALK FELD BLOCKIERT UNBEKANNT DATEN_ABRUFEN FEHLER \
    NUL VALEUR NOM NOMBRE EPARS PROPAGATION CHAMP INCONNU ERREUR RÉF \
    NULO VALOR N/D DESBORDAMIENTO CAMPO NOME NÚM DESPEJAR TRANSPOSIÇÃO ERRO \
    NULLO VALORE RIF ESPANSIONE ERRORE \
    LEEG DEEL/0 DELING.DOOR.0 WAARDE VERW NAAM GETAL N/B OVERLOOP OVERLOPEN \
    SKÄRNING DIVISION/0 VÄRDEFEL VÄRDE REFERENS NAMN OGILTIGT SAKNAS \
    VÆRDI REFERENCE NAVN I/T VERDI OVERLØB \
    TYHJÄ JAKO/0 ARVO VIITTAUS NIMI LUKU PUUTTUU \
    ZERO DZIEL/0 ARG ADR NAZWA LICZBA BRAK ROZLANIE \
    DĚLENÍ_NULOU HODNOTA ODKAZ NÁZEV ČÍSLO NENÍ_K_DISPOZICI \
    NULLA ZÉRÓOSZTÓ ÉRTÉK HIV NÉV SZÁM HIÁNYZIK \
    BOŞ SAYI/0 DEĞER BAŞV AD SAYI YOK TAŞMA \
    ПУСТО ДЕЛ/0 ЗНАЧ ССЫЛКА ИМЯ ЧИСЛО Н/Д ПЕРЕНОС ВЫЧИСЛ \
    ΚΕΝΟ ΔΙΑΙΡ./0 ΤΙΜΗ ΑΝΑΦ ΟΝΟΜΑ ΑΡΙΘ Δ/Υ \
    溢出 溢位 值 引用 名称 数字 空 除零 计算 スピル 분산";
/// Those that end in no `!` or `?`.
const UNMARKED_ERRORS: &str = "N/A NV N/D N/B I/T BRAK YOK Н/Д Δ/Υ GETTING_DATA DATEN_ABRUFEN SAKNAS HIÁNYZIK NENÍ_K_DISPOZICI";
/// Before the number of one of LibreOffice's own errors, as in `Err:502`.
const NUMBERED_ERRORS: &str = "Err Error Fehler Erreur Errore Erro Fout Fel Fejl Feil Virhe Błąd Chyba Hiba Hata Ошибка 错误 錯誤 エラー 오류";

/// A program's capitals, or English as a script or a person writes it.
pub fn switch_in(text: &str) -> Option<bool> {
    match text {
        "true" | "True" => Some(true),
        "false" | "False" => Some(false),
        _ if FALSE.contains(&text) => Some(false),
        _ => TRUE.contains(&text).then_some(true),
    }
}

pub fn is_error_value(text: &str) -> bool {
    let is_among = |words: &str, word: &str| words.split(' ').any(|known| known == word);
    if let Some(name) = text.strip_prefix('#') {
        let name = name.trim_start_matches(['¡', '¿']);
        return match name.strip_suffix(['!', '?', '！', '？']) {
            Some(name) => is_among(ERRORS, name.trim_end()),
            // A row of these stands for a value that its column is too narrow for.
            None => {
                is_among(UNMARKED_ERRORS, name)
                    || (name.len() > 6 && name.bytes().all(|c| c == b'#'))
            }
        };
    }
    let start = text.trim_end_matches(|c: char| c.is_ascii_digit());
    text.len() == start.len() + 3
        && text[start.len()..].starts_with('5')
        && (start.trim_end().strip_suffix([':', '：']))
            .is_some_and(|word| is_among(NUMBERED_ERRORS, word.trim_end()))
}

/// What a person writes for "no", though as text it is true.
const NOES: &str =
    "no n off none nein non nee nej nie нет 否 不 不是 假 无 無 いいえ 아니오 - ✗ ✘ ☐ ❌";

pub fn means_no(text: &str) -> bool {
    let lower = text.to_lowercase();
    NOES.split_whitespace().any(|no| no == lower)
}
