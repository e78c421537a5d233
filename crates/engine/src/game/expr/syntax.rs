//! What an expression's syntax tree tells before it is evaluated.

use minijinja::machinery::ast::{BinOpKind as Op, CallArg, CompareOpKind as Chained, Expr};
use minijinja::machinery::parse_expr;

#[derive(Default)]
pub struct Syntax {
    /// The names that `<` or `>` compares as numbers.
    pub ranked: Vec<String>,
    /// Whether it allows for a missing name, with `is defined` or `| default`.
    pub is_guarded: bool,
    /// Whether it can take many more steps than it has characters.
    pub may_be_long: bool,
}

impl Syntax {
    pub fn of(source: &str) -> Self {
        let mut syntax = Self::default();
        parse_expr(source).iter().for_each(|root| syntax.visit(root));
        syntax
    }

    fn visit<'e>(&mut self, expression: &'e Expr<'e>) {
        let with = |first: Option<&'e Expr<'e>>, args: &'e [CallArg<'e>]| {
            let args = args.iter().map(
                |(CallArg::Pos(arg)
                 | CallArg::Kwarg(_, arg)
                 | CallArg::PosSplat(arg)
                 | CallArg::KwargSplat(arg))| arg,
            );
            first.into_iter().chain(args).collect()
        };
        let parts: Vec<&Expr> = match expression {
            Expr::Var(_) | Expr::Const(_) => Vec::new(),
            Expr::BinOp(binary) => {
                self.may_be_long |= matches!(binary.op, Op::Mul | Op::Pow | Op::Concat | Op::In);
                if matches!(binary.op, Op::Lt | Op::Lte | Op::Gt | Op::Gte) {
                    self.rank(&binary.left, &binary.right);
                }
                vec![&binary.left, &binary.right]
            }
            Expr::Compare(chain) => {
                let operands: Vec<&Expr> = [&chain.expr]
                    .into_iter()
                    .chain(chain.ops.iter().map(|step| &step.expr))
                    .collect();
                for (left, step) in operands.iter().zip(&chain.ops) {
                    self.may_be_long |= matches!(step.op, Chained::In | Chained::NotIn);
                    if matches!(step.op, Chained::Lt | Chained::Lte | Chained::Gt | Chained::Gte) {
                        self.rank(left, &step.expr);
                    }
                }
                operands
            }
            Expr::Filter(filter) => {
                self.is_guarded |= filter.name == "default";
                with(filter.expr.as_ref(), &filter.args)
            }
            Expr::Test(test) => {
                self.is_guarded |= matches!(test.name, "defined" | "undefined");
                with(Some(&test.expr), &test.args)
            }
            Expr::Call(call) => with(Some(&call.expr), &call.args),
            Expr::UnaryOp(unary) => vec![&unary.expr],
            Expr::GetAttr(get) => vec![&get.expr],
            Expr::GetItem(get) => vec![&get.expr, &get.subscript_expr],
            Expr::Slice(slice) => [&slice.start, &slice.stop, &slice.step]
                .into_iter()
                .flatten()
                .chain([&slice.expr])
                .collect(),
            Expr::IfExpr(choice) => {
                choice.false_expr.iter().chain([&choice.test_expr, &choice.true_expr]).collect()
            }
            Expr::List(list) => list.items.iter().collect(),
            Expr::Tuple(tuple) => tuple.items.iter().collect(),
            Expr::Map(map) => map.keys.iter().chain(&map.values).collect(),
        };
        self.may_be_long |= matches!(expression, Expr::Filter(_) | Expr::Test(_) | Expr::Call(_));
        parts.into_iter().for_each(|part| self.visit(part));
    }

    fn rank(&mut self, left: &Expr, right: &Expr) {
        // What is compared with text is meant to be ranked as text.
        self.ranked.extend(
            terms(left)
                .zip(terms(right))
                .into_iter()
                .flat_map(|(left, right)| [left, right].concat()),
        );
    }
}

/// The names that a sum or product is made of, unless it has text in it.
fn terms(expression: &Expr) -> Option<Vec<String>> {
    match expression {
        Expr::Var(name) => Some(vec![name.id.into()]),
        Expr::Const(constant) if constant.value.as_str().is_some() => None,
        Expr::UnaryOp(unary) => terms(&unary.expr),
        Expr::BinOp(sum)
            if matches!(
                sum.op,
                Op::Add | Op::Sub | Op::Mul | Op::Div | Op::FloorDiv | Op::Rem | Op::Pow
            ) =>
        {
            Some([terms(&sum.left)?, terms(&sum.right)?].concat())
        }
        _ => Some(Vec::new()),
    }
}
