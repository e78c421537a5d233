//! Every variable of both games, moved one step each way.

use std::collections::{BTreeMap, BTreeSet};

use cropmark_engine::{Diagnostics, Output, unstable};
use toml::Value;

use crate::support::{Kit, Project, files_of, kit_of, squeezed};

/// Wherever a kit states a number that is stated elsewhere too: a piece, and its words with sums
/// of variables in braces. `{汉x}` is in characters, and `|` separates alternatives.
type Facts = &'static [(&'static str, &'static str)];

const TIDE: Facts = &[
    ("采集", "拿走所在格{gathered}枚宝物拿走你所在格的{gathered}枚"),
    ("讨伐", "D{die}≥"),
    ("讨伐", "×{licenses_per_hunt}，并立即采集该格{gathered}枚"),
    ("捣蛋", "抢{stolen}枚宝物"),
    ("捣蛋", "携带中的{stolen}枚"),
    ("捣蛋", "改为跋涉{fallback_walk}步"),
    ("跋涉", "{longest_walk}步（"),
    ("休整", "+{bento_score}分。同格的每位队友可收回{rest_cards}张"),
    ("休整", "在场为{chiikawa_rest_cards}张"),
    ("小潮·晓光", "推进{small_tide}列"),
    ("小潮·晓光", "额外+{dawn_bonus}分"),
    ("小潮·月夜", "+{moon_bonus}（普通{carry_limit+moon_bonus}枚"),
    ("小潮·月夜", "鼯鼠{carry_limit+moon_bonus+squirrel_bonus}枚"),
    ("常潮·捣蛋时刻", "推进{normal_tide}列"),
    ("常潮·捣蛋时刻", "+{mischief_tide_bonus}分"),
    ("常潮·铠甲先生", "+{armor_tide_bonus}（铠甲先生角色可再+{armor_bonus}"),
    ("常潮·铠甲先生", "合计+{armor_bonus+armor_tide_bonus}"),
    ("常潮·便当时间", "+{bento_score}分"),
    ("大潮", "推进{large_tide}列潮水一口气推进{large_tide}列"),
    ("章鱼", "D{die}≥3"),
    ("讨伐证", "每张{license_score}分集满{license_small_set}张+{license_small_bonus}分"),
    ("讨伐证", "集满{license_large_set}张再+{license_large_bonus}分"),
    ("吉伊卡哇", "收回{chiikawa_rest_cards}张疲劳牌（而非{rest_cards}张）"),
    ("乌萨奇", "+{mischief_bonus}分"),
    ("铠甲先生", "+{armor_bonus}（可与「常潮·铠甲先生」叠加为+{armor_bonus+armor_tide_bonus}）"),
    ("鼯鼠", "+{squirrel_bonus}（即{carry_limit+squirrel_bonus}枚）"),
    (
        "boats",
        "{carry_limit+squirrel_bonus+moon_bonus}上限{carry_limit}枚鼯鼠+{squirrel_bonus}月夜+{moon_bonus}12",
    ),
    ("boats", "8{boat_slots}|89{boat_slots}|910{boat_slots}"),
    ("map", "{terrains}列×{rows}行={terrains*rows}格"),
    ("map", "第{terrains}列"),
    ("reference", "拿走所在格{gathered}枚"),
    ("reference", "D{die}≥凶暴度成功→讨伐证+{licenses_per_hunt}"),
    ("reference", "抢别人{stolen}枚携带宝物全员空手→改为跋涉{fallback_walk}步"),
    ("reference", "{longest_walk}步上下左右"),
    ("reference", "{longest_walk}步游戏长度最多{rounds}轮"),
    ("reference", "便当+{bento_score}分"),
    ("reference", "码头休整+{bento_score}分"),
    ("reference", "每张{license_score}分；集满{license_small_set}张+{license_small_bonus}分"),
    ("reference", "集满{license_large_set}张再+{license_large_bonus}分"),
    ("reference", "晓光+{dawn_bonus}/捣蛋时刻+{mischief_tide_bonus}/乌萨奇角色+{mischief_bonus}"),
    ("reference", "{carry_limit}枚（鼯鼠{carry_limit+squirrel_bonus}枚，月夜+{moon_bonus}）"),
    ("setup", "小舟记分板（{players}张）"),
    ("setup", "每船{boat_slots}个"),
    ("setup", "行动牌（共{6*players}张）"),
    ("setup", "下表按{players}人份"),
    ("setup", "{players}人份{2*players}{players}{players}{players}{players}{6*players}"),
    ("setup", "铺{terrains*rows}张"),
    ("setup", "剩下{30+-1*terrains*rows}张面朝下"),
    ("setup", "抽完{rounds}张"),
    ("setup", "取{monsters_per_column*monster_columns}张"),
    ("setup", "各放{monsters_per_column}只"),
    ("setup", "剩下{8+-1*monsters_per_column*monster_columns}张放回"),
    ("setup", "即得{licenses_per_hunt}张"),
    ("setup", "每张{license_score}分，集满{license_small_set}张额外+{license_small_bonus}分"),
    ("setup", "集满{license_large_set}张再+{license_large_bonus}分"),
    ("setup", "D{die}骰子"),
];

const VOYAGE: Facts = &[
    ("rules", "血量为{health}点，{汉hand}张手牌，{battle}点“战”，{gold}金币"),
    ("rules", "耐久度{hull}，与目的地距离为{distance}。"),
    ("rules", "装备{equipment_slots}张"),
    ("rules", "{players}人）"),
    ("rules", "行动牌{21*action_copies}宝物牌{50+2*supply_copies}"),
    ("rules", "船员板{players}"),
    ("ship", "（{distance}→0）"),
    ("ship", "{distance}起点{distance+1}"),
    ("ship", "{hull}初始"),
    ("crew-1", "{health}初始"),
    ("crew-1", "装备{equipment_slots}"),
    ("强命", "+{luck}"),
    ("弱运", "-{luck}"),
    ("神迹", "回复至{revived_health}点"),
    ("祈祷", "船员至{汉revived_health}点"),
    ("锁链", "最多{汉chain_cards}"),
    ("锁链", "这{汉chain_cards}张"),
    ("借条", "{汉loan_turns}回合一次"),
    ("借条", "{汉loan_turns}回合后"),
];

/// Lists count by their length.
fn sum(terms: &str, vars: &toml::Table) -> i64 {
    let number = |name: &str| match vars.get(name) {
        Some(Value::Array(items)) => items.len() as i64,
        Some(value) => value.as_integer().unwrap(),
        None => name.parse().unwrap(),
    };
    terms.split('+').map(|product| product.split('*').map(number).product::<i64>()).sum()
}

fn in_characters(number: i64) -> String {
    "零一两三四五六七八九十".chars().nth(number as usize).unwrap().into()
}

fn filled(words: &str, vars: &toml::Table) -> String {
    let part = |(index, part): (usize, &str)| match part.strip_prefix('汉') {
        _ if index % 2 == 0 => part.to_owned(),
        Some(terms) => in_characters(sum(terms, vars)),
        None => sum(part, vars).to_string(),
    };
    words.split(['{', '}']).enumerate().map(part).collect()
}

/// Its neighbours. A list gets shorter and longer, and its last number moves.
fn steps(value: &Value) -> Vec<Value> {
    match value {
        Value::Integer(number) => vec![(number - 1).into(), (number + 1).into()],
        Value::Boolean(flag) => vec![(!flag).into()],
        Value::String(text) if text.starts_with("{{") => {
            Vec::from([" - 1 }}", " + 1 }}"].map(|end| text.replace(" }}", end).into()))
        }
        Value::Array(items) => {
            let (last, rest) = items.split_last().unwrap();
            let ends = [vec![], vec![last.clone(); 2]].into_iter();
            let ends = ends.chain(steps(last).into_iter().map(|moved| vec![moved]));
            ends.map(|end| [rest, &end].concat().into()).collect()
        }
        _ => Vec::new(),
    }
}

fn texts(kit: &Kit) -> BTreeMap<String, String> {
    let mut texts = BTreeMap::new();
    for placed in kit.placed() {
        // A tiled board is in several parts.
        match texts.get_mut(&placed.piece.id) {
            None => drop(texts.insert(placed.piece.id.clone(), placed.text())),
            Some(text) if placed.piece.tile.is_some() => *text += &placed.text(),
            Some(_) => {}
        }
    }
    texts
}

/// What each card that names the variable by itself must now say: the number, among its neighbours.
fn mentions(game: &toml::Table, name: &str, value: i64) -> Vec<(String, String)> {
    let spellings = [
        (format!("{{{{ {name} }}}}"), false),
        (format!("{{{{ numerals[{name}] | default({name}) }}}}"), true),
    ];
    let mut found = Vec::new();
    for card in super::cards(game) {
        for (spelling, is_in_characters) in &spellings {
            let Some((before, _)) = card["text"].as_str().unwrap().split_once(spelling) else {
                continue;
            };
            let before = before.rsplit(['}', '\n']).next().unwrap();
            let number = if *is_in_characters { in_characters(value) } else { value.to_string() };
            found.push((super::id(card).into(), squeezed(&format!("{before}{number}"))));
        }
    }
    found
}

/// Only what has changed is printed and read back, which is much quicker than the whole kit.
fn reprint(project: &Project, settings: &[String]) -> Result<Vec<Output>, Diagnostics> {
    let flags = Vec::from_iter(settings.iter().flat_map(|setting| ["--set", setting]));
    project.run(&flags, |job, found| {
        let outputs = unstable::reprint(job, None, found).map(|(build, _)| build.outputs);
        let savings = found.to_string().matches("warning: with a margin of").count();
        assert_eq!(found.tally(), (0, savings), "{settings:?}: {found}");
        Ok(outputs)
    })
}

/// The steps of each build. Numbers that stand on one card and nowhere else cannot get in one
/// another's way, so they all move at once.
fn trials<'g>(folder: &str, game: &'g toml::Table) -> Vec<Vec<(&'g str, Value)>> {
    let files = files_of(folder).into_iter().map(|(_, bytes)| String::from_utf8(bytes).unwrap());
    let files: String = files.collect();
    let mut trials = vec![Vec::new(); 2];
    for (name, value) in game["vars"].as_table().unwrap() {
        let others = files.replace(&format!("| default({name})"), "");
        let words = others.split(|c: char| !c.is_ascii_alphanumeric() && c != '_');
        let is_alone = words.filter(|word| word == name).count() == 2
            && value.is_integer()
            && mentions(game, name, 0).len() == 1;
        for (index, step) in steps(value).into_iter().enumerate() {
            match is_alone {
                true => trials[index].push((name.as_str(), step)),
                false => trials.push(vec![(name.as_str(), step)]),
            }
        }
    }
    trials.retain(|trial| !trial.is_empty());
    trials
}

/// Gives the variables of which a step is refused.
fn move_every_variable(folder: &str, facts: Facts) -> String {
    let project = Project::copy_of(folder);
    let game: toml::Table = project.text("cards.toml").parse().unwrap();
    let printed = texts(&project.build());
    project.print(&[]);
    let mut refused = BTreeSet::new();
    for trial in trials(folder, &game) {
        let setting = |(name, step): &(&str, Value)| match step.as_str() {
            Some(text) => format!("{name}={text}"),
            None => format!("{name}={step}"),
        };
        let (name, settings) = (trial[0].0, Vec::from_iter(trial.iter().map(setting)));
        let mut table = printed.clone();
        match reprint(&project, &settings) {
            Err(errors) => {
                assert_eq!((trial.len(), errors.tally()), (1, (1, 0)), "{settings:?}: {errors}");
                assert!(errors.to_string().contains(name), "{settings:?}: {errors}");
                refused.insert(name);
                continue;
            }
            // The last colours are those of seats that nobody takes.
            Ok(outputs) if outputs.is_empty() => assert_eq!(name, "crew_colors", "no change"),
            Ok(outputs) => table.extend(texts(&kit_of(&outputs))),
        }
        let mut vars = game["vars"].as_table().unwrap().clone();
        vars.extend(trial.iter().map(|(name, step)| (name.to_string(), step.clone())));
        let stated = facts.iter().map(|&(id, words)| (id.to_owned(), filled(words, &vars)));
        let named =
            trial.iter().filter_map(|(name, step)| Some(mentions(&game, name, step.as_integer()?)));
        for (id, words) in stated.chain(named.flatten()) {
            let text = &table[&id];
            let is_there = words.split('|').any(|words| text.contains(words));
            assert!(is_there, "with {settings:?}, {id} should say {words}, not {text}");
        }
    }
    Vec::from_iter(refused).join(" ")
}

#[test]
fn every_variable_of_tide_island() {
    assert_eq!(
        move_every_variable(".", TIDE),
        "gathered licenses_per_hunt monster_columns monsters_per_column normal_tide players \
         small_tide stolen terrains"
    );
}

#[test]
fn every_variable_of_voyage() {
    assert_eq!(
        move_every_variable("games/voyage", VOYAGE),
        "max_hull revived_health smith_prices smith_rewards"
    );
}
