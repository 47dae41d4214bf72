//! `torus_life._native`: the library's public API, with the GIL released and its errors as exceptions.
//!
//! It is private. The Python beside it checks arguments, and is what users call. `_native.pyi` has the types.

mod blueprint;
mod call;
mod census;
mod errors;
mod find;
mod jobs;
mod names;
mod rules;
mod world;

#[pyo3::pymodule]
mod _native {
    #[pymodule_export]
    use crate::blueprint::Blueprint;
    #[pymodule_export]
    use crate::census::Census;
    #[pymodule_export]
    use crate::find::{find_collisions, find_rules};
    #[pymodule_export]
    use crate::jobs::{draw, search, step, sweep, verify};
    #[pymodule_export]
    use crate::rules::{definition_of, make_rule};
    #[pymodule_export]
    use crate::world::World;

    /// The one in which the library keeps its measurements, if the user has one.
    #[pyo3::pyfunction]
    fn cache_folder() -> Option<std::path::PathBuf> {
        dirs::cache_dir().map(|folder| folder.join("torus-life"))
    }

    #[pymodule_export]
    const VERSION: &str = env!("CARGO_PKG_VERSION");
}
