//! The two games, edited as their authors would.

use super::{cards, id, literals};
use crate::support::{Kit, Project, assert_has};

const WHITE: [u8; 3] = [255; 3];

/// An author who adds or removes a card on purpose also changes the total that is asserted.
fn without_totals(folder: &str) -> Project {
    let project = Project::copy_of(folder);
    let text = project.text("cards.toml");
    let kept = Vec::from_iter(text.split("\n\n").filter(|table| !table.contains("如果有意增减")));
    project.with("cards.toml", kept.join("\n\n"))
}

fn edited(folder: &str, edits: &[(&str, &str)]) -> Project {
    let project = without_totals(folder);
    edits.iter().for_each(|(old, new)| project.edit("cards.toml", old, new));
    project
}

fn all_text(kit: &Kit) -> String {
    kit.placed().iter().map(|placed| placed.text()).collect()
}

/// How many white places on a piece take something of this size in mm.
fn places(kit: &Kit, id: &str, [short, long]: [f64; 2]) -> usize {
    // A fill stops at the middle of its border.
    let takes = |a: f64, b: f64| a.min(b) > short - 0.5 && a.max(b) > long - 0.5;
    kit.get(id).fills(WHITE).iter().filter(|fill| takes(fill.width(), fill.height())).count()
}

#[test]
fn no_text_retypes_the_name_of_a_card() {
    for folder in [".", "games/voyage"] {
        let project = Project::copy_of(folder);
        let game: toml::Table = project.text("cards.toml").parse().unwrap();
        let standees = game.get("standee").map(|standees| &standees[0]["piece"]);
        let pieces =
            cards(&game).chain(standees.into_iter().flat_map(|all| all.as_array().unwrap()));
        // These are a kind of tide as well.
        let names: Vec<&str> = pieces.map(id).filter(|id| !["常潮", "大潮"].contains(id)).collect();
        let mut text = project.text("cards.toml");
        for (index, name) in names.iter().enumerate() {
            text = text.replace(&format!("\nname = \"{name}\""), &format!("\nname = \"N{index}\""));
        }
        // A kind of action and an epithet, which only happen to contain a name.
        let text = text.replace("type = \"采集\"", "type = \"收获\"").replace("捣蛋鬼", "鬼");
        let printed = all_text(&project.with("cards.toml", text).build());
        for name in names {
            let short = name.rsplit('·').next().unwrap();
            assert!(!printed.contains(short), "{folder} still says {short}");
        }
    }
}

#[test]
fn a_new_action_is_in_the_set_up_and_the_reference() {
    let new = "[[deck.card]]\nname = \"潜水\"\ntype = \"移动\"\nicon = \"🤿\"\nper_player = 2\norder = 2.5\n\
        summary = \"潜入深水区\"\nhint = \"不会被冲走\"\ntext = \"进入深水区。\"\n\n\
        [[deck.card]]\nname = \"发呆\"\ntext = \"无事发生。\"\n\n[[deck]]\nid = \"tides\"";
    let kit = edited(".", &[("[[deck]]\nid = \"tides\"", new)]).build();
    assert_eq!(kit.count("actions"), 54);
    assert_has(
        &kit.get("setup").text(),
        &[
            "共54张",
            "一套9张",
            "休整×1、潜水×2、发呆×1）",
            "潜水发呆合计6人份12666612654",
            "行动牌54",
        ],
    );
    assert_has(
        &kit.get("reference").text(),
        &["休整→跋涉→潜水→捣蛋→讨伐→采集→发呆", "潜水潜入深水区不会被冲走"],
    );
}

#[test]
fn edited_and_recounted_cards_are_followed() {
    let kit = edited(
        ".",
        &[
            ("summary = \"收回全部疲劳牌\"", "summary = \"收回两张疲劳牌\""),
            ("per_player = 2", "per_player = 3"),
            ("count = 9", "count = 12"),
            ("name = \"人鱼冠冕\"", "name = \"人鱼冠冕\"\ncount = 2"),
            ("ferocity = 2", "ferocity = 5"),
            ("longest_walk = 2", "longest_walk = 3"),
            ("small_tide = 0", "small_tide = 1"),
            ("dawn_bonus = 1", "dawn_bonus = 2"),
            ("name = \"神殿前庭\"", "name = \"龙宫门口\""),
            ("\ncell = []", "\ncell = [{ column = 2, row = 1, icon = \"⚓\", text = \"沉船\" }]"),
        ],
    )
    .build();
    assert_has(&kit.get("reference").text(), &["休整收回两张疲劳牌", "跋涉移动1-3步"]);
    assert_has(&kit.get("setup").text(), &["一套7张（采集×3、", "共34张", "剩下19张", "龙宫组"]);
    assert_has(&kit.get("跋涉").text(), &["移动1、2或3步"]);
    assert_has(&kit.get("人鱼冠冕").text(), &["只有2顶"]);
    assert_has(&kit.get("map").text(), &["沉船", "右侧龙宫门口", "第5列龙宫门口", "1龙宫门口"]);
    assert_eq!(["bonus", "mischief-bonus"].map(|id| kit.get(id).text()), ["+2", "+1"]);
    let printed = all_text(&kit);
    assert!(["神殿", "不涨潮", "最凶"].iter().all(|stale| !printed.contains(stale)));
}

#[test]
fn a_card_can_be_removed_unless_a_text_names_it() {
    let without = |folder: &str, card: &str| {
        let project = without_totals(folder);
        let text = project.text("cards.toml");
        let start =
            text[..text.find(&format!("\nname = \"{card}\"")).unwrap()].rfind("[[").unwrap();
        let end = start + text[start..].find("\n\n").unwrap();
        project.with("cards.toml", [&text[..start], &text[end..]].concat())
    };
    assert_has(&without(".", "樱花虾").build().get("setup").text(), &["共27张", "剩下12张"]);
    assert_eq!(without(".", "海獭").fails_with(&["每人要有 1 只玩家棋子"]), 1);
    let corrected = without("games/voyage", "熔炉").build_with(&["--variant", "corrected"]);
    assert_has(&corrected.get("rules").text(), &["宝物牌61"]);
    assert_eq!(
        without("games/voyage", "静浪").fails_with(&["宝图", "no piece `静浪`", "reword"]),
        1
    );
    let left_out = edited("games/voyage", &[("name = \"静浪\"", "name = \"静浪\"\ncount = 0")]);
    assert_eq!(left_out.fails_with(&["还提到静浪"]), 1);
}

#[test]
fn a_set_of_actions_that_cannot_be_shared_out_is_refused() {
    assert_eq!(edited(".", &[("per_player = 2", "count = 8")]).fails_with(&["per_player"]), 1);
}

#[test]
fn a_new_curse_looks_like_one_and_is_counted() {
    let new = "[[deck.card]]\nname = \"海妖\"\ntext = \"诅咒牌：跳过出牌。\"\n\n# ── Tokens";
    let kit = edited("games/voyage", &[("# ── Tokens", new)]).build();
    assert_eq!(kit.get("海妖").colors([(1.0, 40.0)]), kit.get("乌鸦").colors([(1.0, 40.0)]));
    assert_has(&kit.get("rules").text(), &["宝物牌63", "诅咒牌7张"]);
}

#[test]
fn the_numbers_on_the_voyage_cards_are_variables() {
    let game: toml::Table = Project::copy_of("games/voyage").text("cards.toml").parse().unwrap();
    for card in cards(&game) {
        // A die's best roll, and 锯子's "for each point".
        let text =
            literals(&card["text"]).collect::<String>().replace("为6", "").replace("每-1", "");
        assert!(!text.contains(|c: char| c.is_ascii_digit()), "{text}");
    }
}

#[test]
fn places_follow_the_pieces_that_they_hold() {
    let kit = Project::copy_of(".").build();
    assert_eq!(places(&kit, "boats", [30.0, 42.0]), 10);
    let kit = edited(".", &[("size = \"30x42mm\"", "size = \"36x46mm\"")]).build();
    assert_eq!(places(&kit, "boats", [36.0, 46.0]), 10);

    // The start and every tenth space are tinted.
    for (marker, slots) in [(14, 3), (15, 4)] {
        let size = format!("size = \"{marker}mm\"");
        let project = edited("games/voyage", &[("size = \"14mm\"", &size)]);
        let flags = ["--set", &format!("equipment_slots={slots}"), "--only", "crew,ship,markers"];
        let kit = project.build_with(&flags);
        let marker = f64::from(marker);
        assert!(kit.placed().iter().all(|placed| placed.piece.tile.is_none()));
        assert_eq!(places(&kit, "ship", [marker; 2]), 99 + 4 + 1);
        assert_eq!(places(&kit, "crew-1", [marker, 2.0 * marker]), 8 + slots);
        assert_eq!(places(&kit, "crew-1", [63.0, 88.0]), slots);
        assert_has(&kit.get("limit-6").text(), &["生命上限"]);
    }
}
