//! The tables that need no file.

use super::{Definition, RuleFile};
use std::sync::{Arc, OnceLock};

macro_rules! tables {
    ($($name:literal),*) => {
        pub const NAMES: &[&str] = &[$($name),*];
        const TEXTS: &[&str] = &[$(include_str!(concat!("built_in/", $name, ".rule"))),*];
    };
}

tables!("WireWorld", "Langtons-Ant", "Langtons-Loops", "JvN29");

impl RuleFile {
    /// The one at an index of `NAMES`.
    pub(in crate::rule) fn built_in(index: usize) -> Arc<Self> {
        static FILES: [OnceLock<Arc<RuleFile>>; NAMES.len()] = [const { OnceLock::new() }; NAMES.len()];
        let read = || {
            let file = Self::read(&Definition::new(TEXTS[index], NAMES[index])).expect("a test reads each");
            Arc::new(Self { is_built_in: true, ..file })
        };
        FILES[index].get_or_init(read).clone()
    }
}
