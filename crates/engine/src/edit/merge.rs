//! Makes a change to a file that has since been changed elsewhere too.

use std::ops::Range;

use imara_diff::{Algorithm, Diff, InternedInput};

/// Lines of the base, and those that take their place.
type Hunk<'t> = (Range<usize>, Vec<&'t [u8]>);

/// With the changes from `base` to both others, and whether any met. Where they did, `ours` stand.
pub fn merged(base: &[u8], ours: &[u8], theirs: &[u8]) -> (Vec<u8>, bool) {
    let base = lines(base);
    let (mut kept, mut others) = (hunks(&base, &lines(ours)), hunks(&base, &lines(theirs)));
    others.retain(|other| !kept.contains(other));
    let count = others.len();
    others.retain(|(other, _)| !kept.iter().any(|(own, _)| meet(own, other)));
    let have_met = others.len() < count;
    kept.extend(others);
    kept.sort_by_key(|(range, _)| range.start);
    let (mut result, mut at) = (Vec::new(), 0);
    for (range, new) in kept {
        result.extend(base[at..range.start].iter().copied().chain(new));
        at = range.end;
    }
    result.extend(&base[at..]);
    (result.concat(), have_met)
}

/// Lines that are added beside a change may belong to what it removes, or to what it adds.
fn meet(a: &Range<usize>, b: &Range<usize>) -> bool {
    match a.is_empty() || b.is_empty() {
        true => a.start <= b.end && b.start <= a.end,
        false => a.start < b.end && b.start < a.end,
    }
}

fn lines(bytes: &[u8]) -> Vec<&[u8]> {
    bytes.split_inclusive(|&byte| byte == b'\n').collect()
}

fn hunks<'t>(base: &[&'t [u8]], changed: &[&'t [u8]]) -> Vec<Hunk<'t>> {
    let mut input = InternedInput::<&[u8]>::default();
    input.update_before(base.iter().copied());
    input.update_after(changed.iter().copied());
    let wide = |range: Range<u32>| range.start as usize..range.end as usize;
    let diff = Diff::compute(Algorithm::Histogram, &input);
    let mut hunks = Vec::new();
    for hunk in diff.hunks() {
        let (old, new) = (wide(hunk.before), &changed[wide(hunk.after)]);
        match old.len() == new.len() {
            // Changes to rows next to each other have nothing to do with each other.
            true => hunks.extend(old.zip(new).map(|(at, &line)| (at..at + 1, vec![line]))),
            false => hunks.push((old, new.to_vec())),
        }
    }
    hunks
}
