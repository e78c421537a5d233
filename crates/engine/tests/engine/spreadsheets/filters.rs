//! `filter`.

use super::{cards, quiet_cards, sourced};
use crate::support::{Project, assert_has};

const SHEET: &str = "name,type,cost,on\nJ,attack,1,1\nF,attack,X,0\nS,attack,,1\nW,defence,+5,0\nD,defence,1,\nN,,0,1\n";

fn filtered(filter: &str) -> Project {
    let project = sourced("a.csv", SHEET, &format!("filter = \"{filter}\"\ntemplate = \"name\""));
    project.with("templates/name.toml", "face.padding = 5\nbox.a.text = \"{{ name }}\"")
}

#[test]
fn a_filter_has_one_meaning_however_it_is_written() {
    for (spellings, expected) in [
        (
            &[
                "type == 'attack' or cost > 3",
                "cost > 3 or type == 'attack'",
                "((3 < (cost)) or ('attack' == type))",
                "not (type != 'attack' and cost <= 3)",
                "cost * 2 > 6 or type in ['attack']",
                "{{ cost - 3 > 0 or type == 'attack' }}",
            ][..],
            "JFSW",
        ),
        (
            &[
                "type == 'defence' and cost < 3",
                "cost < 3 and type == 'defence'",
                "cost % 5 == 1 and type == 'defence'",
            ],
            "D",
        ),
        (&["on", "(on)", "on and true", "not not on", "on == 1"], "JSN"),
        (&["cost is numeric and cost > 0", "cost > 0 and cost is numeric"], "JWD"),
        (&["type == ''", "not type", "type is undefined", "name[:1] == 'N'"], "N"),
    ] {
        for filter in spellings {
            assert_eq!(quiet_cards(&filtered(filter)).concat(), expected, "{filter}");
        }
    }
}

#[test]
fn a_row_that_a_filter_cannot_judge_is_named() {
    for filter in ["cost <= 3", "not cost > 3", "not (cost + 1 > 4)"] {
        assert_eq!(cards(&filtered(filter)).concat(), "JDN");
        assert_has(&filtered(filter).warnings(&[]), &["leaves out row 3, 4", "`X`", "is numeric"]);
    }
    let broken = "name,kind\nA,x\nB,#REF!";
    for filter in ["{ kind = \"x\" }", "\"kind == 'x'\""] {
        sourced("a.csv", broken, &format!("filter = {filter}")).fails_with(&["row 3", "#REF!"]);
    }
}

#[test]
fn a_likely_slip_in_a_filter_is_named() {
    let sheet = "name,kind,cost,ready\nA,ship,0,yes\nB,Ship,2,no\nC,crew,1,yes";
    for (filter, expected) in [
        ("\"kind == 'ship'\"", "some rows have `Ship`"),
        ("\"kind in ['crew', 'shap']\"", "no row of this deck has `shap`"),
        ("{ kind = [\"crew\", \"A\"] }", "no row of this deck has `a`"),
        ("\"ready\"", "takes `no` in the column `ready` for true"),
        ("\"cost\"", "takes 0 in the column `cost` for false"),
    ] {
        assert_has(
            &sourced("a.csv", sheet, &format!("filter = {filter}")).warnings(&[]),
            &[expected],
        );
    }
    for (filter, expected) in [
        ("true or knd == 'x'", "did you mean `kind`?"),
        ("kind == “ship”", "`“` (U+201C) is a curly quote"),
        ("kind in ['a'、'b']", "`、`"),
        ("cost ＞ 1", "`＞`"),
        ("kind == 'ship' ， cost > 1", "`，`"),
        ("kind == 'ship' && cost > 1", "write `and` for `&&`"),
        ("kind = 'ship'", "write `==` for `=`"),
    ] {
        assert_eq!(
            sourced("a.csv", sheet, &format!("filter = \"{filter}\"")).fails_with(&[expected]),
            1
        );
    }
}

#[test]
fn a_filter_and_a_cell_may_use_a_mapped_columns_own_name() {
    let sheet = "名称,类型,费用,效果\n火,攻击,2,伤害{{ 费用 * 2 }}\n盾,防御,1,";
    let keys = "columns = { \"名称\" = \"name\", \"类型\" = \"type\", \"费用\" = \"cost\", \"效果\" = \"text\" }";
    let project = sourced("a.csv", sheet, &format!("{keys}\nfilter = \"类型 == '攻击'\""));
    assert_eq!(quiet_cards(&project), ["2火攻击伤害4"]);
    project.edit("cards.toml", "filter", "[vars]\n\"费用\" = 5\n#");
    assert_eq!(cards(&project)[0], "2火攻击伤害10");
}
