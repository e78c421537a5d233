//! A table nested in a field, which remembers which of its keys were read.

use std::sync::Arc;
use std::sync::atomic::{AtomicBool, Ordering};

use minijinja::Value;
use minijinja::value::{Enumerator, Object};

use super::Formula;
use crate::files::Key;

#[derive(Debug)]
pub struct Record(Vec<Member>);

#[derive(Debug)]
pub struct Member {
    pub key: Key,
    pub formula: Arc<Formula>,
    pub value: Value,
    read: AtomicBool,
}

impl Member {
    pub fn was_read(&self) -> bool {
        self.read.load(Ordering::Relaxed)
    }
}

impl Record {
    pub fn new(entries: impl Iterator<Item = (Key, Arc<Formula>, Value)>) -> Self {
        let member = |(key, formula, value)| Member { key, formula, value, read: false.into() };
        Self(entries.map(member).collect())
    }

    pub fn members(&self) -> &[Member] {
        &self.0
    }

    pub fn member(&self, key: &str) -> Option<&Member> {
        self.0.iter().find(|member| &*member.key == key)
    }
}

impl Object for Record {
    fn get_value(self: &Arc<Self>, key: &Value) -> Option<Value> {
        // TOML keys are always text, so `marks[3]` finds the key "3".
        let member = self.member(&key.to_string())?;
        member.read.store(true, Ordering::Relaxed);
        Some(member.value.clone())
    }

    fn enumerate(self: &Arc<Self>) -> Enumerator {
        Enumerator::Values(self.0.iter().map(|member| Value::from(&member.key)).collect())
    }
}
