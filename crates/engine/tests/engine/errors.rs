//! Every mistake names its file, line, piece and remedy.

use crate::support::{Project, assert_has};

#[test]
fn mistakes_on_a_card() {
    let long = format!("text = \"{}\"", "word ".repeat(900));
    let word = format!("text = \"{}\"", "w".repeat(90));
    for (line, expected) in [
        (long.as_str(), "does not fit even at 6 pt"),
        (word.as_str(), "too narrow"),
        ("text = \"a 𓀀\"", "no font has the character `𓀀` (U+13000)"),
        ("text = \"🐱\u{200d}🚀\"", "no font has the character"),
        ("txet = \"a\"", "did you mean `text`?"),
        ("cuont = 3", "did you mean `count`?"),
        ("power = 3", "data_only = [\"power\"]"),
        ("text = \"{{ damage }}\"", "undefined variable `damage`"),
        ("text = \"{{ 'a' if damage }}\"", "undefined variable `damage`"),
        ("text = \"{{ kit.e.total }}\"", "there is no component `e`"),
        ("text = \"{{ kit.d.totl }}\"", "did you mean `total`?"),
        ("text = \"{{ 1 + }}\"", "cannot read"),
        ("text = \"{{ 1\"", "never closed"),
        ("text = \"{{ 1 / 0 }}\"", "cannot work out"),
        ("text = \"{{ text }}\"", "in terms of itself"),
        ("text = [1, 2]", "cannot be printed as text"),
        ("text = \"a<b>c\"", "&lt;b>"),
        ("text = \"<icon=coin>\"", "[icons]"),
        ("icon = \"art/dragon\"", "names no art"),
        ("icon = \":fire:\"", "names no art"),
        ("quantity = 3", "did you mean `count`?"),
        ("icon = \"art/none.png\"", "there is no file"),
        ("color = \"rde\"", "not a colour"),
        ("count = -1", "negative"),
        ("count = 1.5", "not a whole number"),
        ("count = \"{{ 7 / 2 }}\"", "not a whole number: 3.5"),
        ("count = \"many\"", "not a number"),
        ("count = \"{{ component.total }}\"", "in terms of itself"),
        ("count = 1000000000", "the limit is 100000"),
        ("size = \"pokr\"", "did you mean `poker`?"),
        ("size = \"0x10\"", "too small"),
        ("size = \"250x300mm\"", "too large for 210×297 mm paper"),
        ("template = \"crad\"", "did you mean `card`?"),
        ("options = { shap = \"hex\" }", "did you mean `shape`?"),
    ] {
        let errors = Project::card(&format!("name = \"Spark\"\n{line}")).fails_with(&[
            expected,
            "cards.toml:5",
            "\"Spark\"",
        ]);
        assert_eq!(errors, 1, "{line}");
    }
}

#[test]
fn mistakes_in_the_game_file() {
    let deck = "[[deck]]\nid = \"d\"\ncard = [{ name = \"A\" }]\n";
    for (game, expected) in [
        (format!("format = 2\n{deck}"), ["upgrade cropmark", "cards.toml:1"]),
        (format!("[gmae]\n{deck}"), ["did you mean `game`?", "cards.toml:1"]),
        (
            format!("[game]\nfont = \"No Such Family\"\n{deck}"),
            ["no font `No Such Family`", "cards.toml:2"],
        ),
        (format!("[game]\ntitle = \"𓀀\"\n{deck}"), ["no font has", "cards.toml:2"]),
        (format!("[game]\ntitle = “A”\n{deck}"), ["is a curly quote", "cards.toml:2"]),
        (format!("```toml\n{deck}\n```"), ["fence around the code", "cards.toml:1"]),
        (
            format!("[vars]\na = \"{{{{ b }}}}\"\nb = \"{{{{ a }}}}\"\n{deck}"),
            ["a → b → a", "cards.toml:2"],
        ),
        (format!("{deck}szie = \"poker\""), ["did you mean `size`?", "cards.toml:4"]),
        (format!("{deck}{deck}"), ["the id `d` is repeated", "cards.toml:5"]),
        (
            "[[deck]]\nid = \"d\"\ncard = [\n{ id = \"a\" },\n{ id = \"a\" }]".into(),
            ["first used at cards.toml:4", "cards.toml:5"],
        ),
        ("[[deck]]\nid = \"d\"".into(), ["no cards", "cards.toml:2"]),
        (String::new(), ["nothing to print", "cards.toml:1"]),
    ] {
        Project::new(&game).fails_with(&expected);
    }
    Project::empty()
        .with("cards.toml", b"\n\n# \xd6\xd0\xce\xc4")
        .fails_with(&["not UTF-8", "cards.toml:3"]);
    Project::empty().fails_with(&["there is no file `cards.toml`"]);
}

#[test]
fn mistakes_in_a_block() {
    for (block, expected) in [
        ("headng = \"A\"", "did you mean `heading`?"),
        ("slots = -2", "negative"),
        ("reverse = \"no\"\ntrack = 3", "neither true nor false"),
        ("marks = { 15 = \"X\" }\ntrack = 9", "nothing has that number"),
        ("track = 5000", "limit of 1000"),
        ("slots = 2.5", "not a whole number"),
        ("track = 1000000000", "limit"),
        ("start = 12\ntrack = 9", "the start, 12, is not on the track from 1 to 9"),
        ("table = [[1], [2, 3]]", "more cells than its head"),
        ("bullets = [\"𓀀\"]", "no font has"),
        ("holds = \"d\"\nslots = 3", "`d` is 63×88 mm, and does not fit"),
        ("holds = \"d\"\nslots = 2\ncolumns = 1", "the places that are to hold `d` do not fit"),
        ("holds = \"d\"\ngrid = 4", "`d` is 63×88 mm, and does not fit"),
        ("holds = \"e\"\nslots = 1", "there is no component `e`"),
    ] {
        let game = format!(
            "[[board]]\nid = \"b\"\nsize = \"150x100\"\n[[board.block]]\n{block}\n[[deck]]\nid = \"d\"\ncard = [{{}}]"
        );
        Project::new(&game).fails_with(&[expected, "cards.toml:5", "board \"b\""]);
    }
}

#[test]
fn mistakes_in_a_template() {
    for (line, expected) in [
        ("widht = 3", "did you mean `width`?"),
        ("width = \"3 miles\"", "not a length"),
        ("width = -3", "negative"),
        ("layout = \"rwo\"", "did you mean `row`?"),
        ("parent = \"b\"", "there is no box `b`"),
        ("if = \"nmae\"", "did you mean `name`?"),
        ("for = \"x of y\"", "item in list"),
        ("use = \"card\"", "contains itself"),
        ("font = \"No Such Family\"", "there is no font"),
        ("art = \"none.svg\"", "there is no file `templates/none.svg`"),
    ] {
        Project::templated(&format!("[box.a]\n{line}"), "name = \"A\"")
            .fails_with(&[expected, "templates/card.toml:2"]);
    }
    Project::templated("box.a.parent = \"b\"\nbox.b.parent = \"a\"", "")
        .fails_with(&["inside itself"]);
    Project::templated("extends = \"card\"", "").fails_with(&["builtin:NAME"]);
}

#[test]
fn text_is_never_cut_off_or_overprinted() {
    let text = "text = \"Some words here\"";
    for boxes in [
        "box.a = { text = \"{{ text }}\", left = 60, top = 0, one_line = true }",
        "box.a = { text = \"{{ text }}\", height = 1 }",
        "box.a = { text = \"{{ text }}\", left = 0, top = 0 }\nbox.b.text = \"Other\"",
        "box.a = { width = 5, height = 5, clip = true }\nbox.b = { parent = \"a\", text = \"{{ text }}\", left = 0, one_line = true }",
    ] {
        Project::templated(boxes, text).fails_with(&["does not fit", "cards.toml:4"]);
    }
    let in_the_corner = Project::templated(
        "box.a.text = \"{{ text }}\"",
        &format!("{text}\noptions.shape = \"round\""),
    );
    in_the_corner.fails_with(&["crosses the edge"]);
    Project::templated("box.a = { art = \"🐱\", width = 0 }", "").fails_with(&["has no room"]);
}

#[test]
fn a_misspelt_box_in_an_extension_is_an_error() {
    let project = Project::templated(
        "extends = \"builtin:card\"\nbox.heder.fill = \"black\"",
        "name = \"A\"",
    );
    project.fails_with(&["did you mean `header`?", "templates/card.toml:2"]);
}

#[test]
fn what_has_no_effect_gets_a_warning() {
    let template = "box.a = { if = \"type == 'unit'\", text = \"{{ power }}\" }";
    let project = Project::templated(
        template,
        "type = \"spell\"\npower = 3\n[vars]\nidle = 1\n[colors]\nSpell = \"red\"",
    );
    assert_has(
        &project.warnings(&["--set", "idle=2"]),
        &["its `power` is not printed", "--set idle changes nothing", "did you mean `spell`?"],
    );
}

#[test]
fn a_block_must_be_a_table() {
    Project::new("[[sheet]]\nid = \"s\"\nblock = [\"Hello\"]")
        .fails_with(&["a block is a table", "cards.toml:3"]);
}

#[test]
fn a_syntax_error_names_its_cause_and_comes_alone() {
    for (text, expected) in [
        ("text = \"a\ncost = 1", "a quote is not closed"),
        ("text = 'a\nb c\nd'", "a quote is not closed"),
        ("text = \"\"\"a\n[[deck.card]]\ntext = \"\"\"\nb c\nd e\n\"\"\"", "a quote is not closed"),
        ("text = \"\"\"a\nb", "a quote is not closed"),
        ("x = [{ a = \"A, b = \"x\" },\n{ a = 1 }]", "a quote is not closed"),
        (
            "x = [{ a = 1 }，\n{ a = 2 }]",
            "`，` (U+FF0C) is a full-width character; type the plain `,`",
        ),
        ("text = “a”", "`“` (U+201C) is a curly quote"),
        ("text = \"a”", "`”` (U+201D) is a curly quote"),
        ("text ＝ \"，\"", "`＝` (U+FF1D)"),
        ("cost = ３", "`３` (U+FF13)"),
        ("\u{3000}cost = 3", "an unusual space (U+3000)"),
        ("size = \"30ｘ40\"", "`ｘ` (U+FF58)"),
        ("color = \"rgb(1，2，3)\"", "`，` (U+FF0C)"),
        ("text = \"a\0\"", "UTF-16"),
    ] {
        let errors = Project::card(&format!("name = \"Spark\"\n{text}"))
            .fails_with(&[expected, "cards.toml:5"]);
        assert_eq!(errors, 1, "{text}");
    }
}

#[test]
fn mistakes_in_a_map() {
    for (keys, expected) in [
        ("cell = [{ colum = 1, row = 1, icon = '⭐' }]", "a cell needs a `column` and a `row`"),
        ("cell = [{ column = 'Bay', row = 1, icon = '⭐' }]", "as numbers from 1"),
        (
            "cell = [{ column = 2, row = 1, icon = '⭐' }, { column = 2, row = 1, icon = '🐱' }]",
            "two cells are for column 2, row 1",
        ),
        ("row = 3", "write `rows`"),
    ] {
        let errors =
            Project::new(&format!("[[board]]\nid = 'b'\n[[board.block]]\ngrid = 2\n{keys}"))
                .fails_with(&[expected, "cards.toml:"]);
        assert_eq!(errors, 1, "{keys}");
    }
}

#[test]
fn what_was_surely_not_meant_to_print_is_named() {
    for (line, expected) in [
        ("text = '《b》抽《/b》'", "`《` (U+300A)"),
        ("text = 'a＜br＞b'", "`＜br＞` is no tag"),
        ("icon = '青龙。png'", "`。` (U+3002)"),
        ("icon = '图片/青龙'", "names no art"),
    ] {
        Project::card(line).with("图片/青龙.png", "").fails_with(&[expected, "cards.toml:4"]);
    }
    assert_eq!(Project::card("text = '《b》 {T}'\nicon = '攻/防'").warnings(&[]), "");
    assert_has(
        &Project::card("text = 'Deal {damage}.'\n[vars]\ndamage = 2").warnings(&[]),
        &["{{ damage }}", "cards.toml:4"],
    );
    let blank = "<svg xmlns='http://www.w3.org/2000/svg' viewBox='0 0 1 1'><symbol><circle r='1'/></symbol></svg>";
    assert_has(
        &Project::card("icon = 'a.svg'").with("a.svg", blank).warnings(&[]),
        &["draws nothing"],
    );
    let mapped = |field: &str| {
        Project::new(&format!("[[deck]]\nid = 'd'\nsource = 'a.csv'\ncolumns.effect = '{field}'"))
            .with("a.csv", "name,effect\nA,b")
            .warnings(&[])
    };
    assert_has(&(mapped("txet") + &mapped("Text")), &["`txet`", "`Text`", "did you mean `text`?"]);
    assert_eq!(mapped("designer"), "");
}
