//! Limits on what expressions may make and do. minijinja counts only its own steps, and one
//! filter can take any time.

use std::cell::Cell;

use minijinja::value::{Rest, ValueKind};
use minijinja::{Environment, Error, State, Value, filters};

use super::{Record, failure};
use crate::base::Diagnostic;

const LONGEST_TEXT: usize = 100_000;
/// In one value, where each four bytes of text count as an item.
const MOST_ITEMS: usize = 1_000_000;
/// Items that one piece's expressions may go through.
const MOST_WORK: usize = 20_000_000;
const DEEPEST: usize = 100;

thread_local! {
    /// `None` outside any piece or expression.
    static SPENT: Cell<Option<usize>> = const { Cell::new(None) };
}

/// All that `work` evaluates shares one budget, unless that is so already.
pub fn shared<T>(work: impl FnOnce() -> T) -> T {
    let is_outermost = SPENT.get().is_none();
    SPENT.set(SPENT.get().or(Some(0)));
    let result = work();
    SPENT.set(SPENT.get().filter(|_| !is_outermost));
    result
}

pub fn spend(items: usize) -> Result<(), Diagnostic> {
    SPENT.set(SPENT.get().map(|spent| spent.saturating_add(items)));
    if SPENT.get().is_some_and(|spent| spent > MOST_WORK) {
        let message =
            format!("its expressions go through more than the limit of {MOST_WORK} items");
        return Err(Diagnostic::limit(message, "use shorter lists, or fewer repeats"));
    }
    Ok(())
}

pub fn check_length(text: &str) -> Result<(), Diagnostic> {
    if text.len() <= LONGEST_TEXT {
        return Ok(());
    }
    let message = format!("this text is longer than the limit of {LONGEST_TEXT} bytes");
    Err(Diagnostic::limit(message, "split it into several blocks"))
}

/// Refuses a value that is too large, and charges for the rest. Gives its number of items.
pub fn admit(value: &Value) -> Result<usize, Diagnostic> {
    value.as_str().map_or(Ok(()), check_length)?;
    let mut left = MOST_ITEMS;
    count(value, DEEPEST, &mut left).ok_or_else(|| {
        Diagnostic::limit(
            format!("this value has more than the limit of {MOST_ITEMS} items"),
            "make it smaller",
        )
    })?;
    spend(MOST_ITEMS - left).map(|()| MOST_ITEMS - left)
}

/// `None` once nothing is `left`.
fn count(value: &Value, depth: usize, left: &mut usize) -> Option<()> {
    *left = left.checked_sub(1 + value.as_str().map_or(0, |text| text.len() / 4))?;
    let mut within = |inner: &Value| count(inner, depth.checked_sub(1)?, left);
    match (value.downcast_object_ref::<Record>(), value.kind()) {
        // Going through its members does not count as using them.
        (Some(record), _) => record.members().iter().try_for_each(|member| within(&member.value)),
        _ if crate::game::path_in_kit(value).is_some() => Some(()),
        (_, ValueKind::Seq | ValueKind::Iterable) => {
            value.try_iter().into_iter().flatten().try_for_each(|item| within(&item))
        }
        (_, ValueKind::Map) => value
            .as_object()?
            .try_iter_pairs()
            .into_iter()
            .flatten()
            .try_for_each(|(_, item)| within(&item)),
        _ => Some(()),
    }
}

/// Makes minijinja's filters pay for what they are given, and for what they could make of it.
pub fn meter_filters(language: &mut Environment<'static>) {
    macro_rules! meter {
        ($multiplies:literal: $($name:ident)*) => {$(
            language.add_filter(stringify!($name), metered(Value::from_function(filters::$name), $multiplies));
        )*};
    }
    meter!(false: capitalize chain dictsort escape groupby items last lines list lower map max min pprint reject rejectattr reverse safe select selectattr sort split string sum title trim unique upper zip);
    meter!(true: batch indent join replace slice);
    let format = metered(Value::from_function(filters::format), false);
    language.add_filter("format", move |state: &mut State, args: Rest<Value>| {
        let widths = args
            .first()
            .and_then(Value::as_str)
            .into_iter()
            .flat_map(|text| text.split('%').skip(1));
        let widths = widths
            .flat_map(|spec| spec.split(char::is_alphabetic).take(1))
            .flat_map(|spec| spec.split(|c: char| !c.is_ascii_digit()));
        spend(
            widths
                .filter(|width| !width.is_empty())
                .map(|width| width.parse().unwrap_or(MOST_WORK).min(2 * MOST_WORK))
                .sum(),
        )
        .map_err(failure)?;
        format(state, args)
    });
}

fn metered(
    filter: Value,
    multiplies: bool,
) -> impl Fn(&mut State, Rest<Value>) -> Result<Value, Error> {
    move |state, args| {
        let mut product: usize = 1;
        for arg in args.iter() {
            let named = arg
                .as_object()
                .filter(|_| arg.is_kwargs())
                .and_then(|named| named.try_iter_pairs());
            let numbers = named.into_iter().flatten().map(|(_, value)| value).chain([arg.clone()]);
            let largest = numbers.filter_map(|value| value.as_usize()).max().unwrap_or(0);
            product = product.saturating_mul(admit(arg).map_err(failure)?.max(largest));
        }
        spend(if multiplies { product } else { 0 }).map_err(failure)?;
        filter.call(state, &args)
    }
}
