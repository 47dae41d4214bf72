//! Picks the machine's SIMD instructions at run time, for the kernels of the cpu and hashlife engines.

mod lanes;
#[cfg(target_arch = "x86_64")]
pub mod x86;

pub use lanes::{Lanes, choose, ternary};

use crate::error::Error;
use fearless_simd::Level;

/// The instruction sets that the kernels are compiled for.
#[derive(Clone, Copy, Debug)]
pub enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
    #[cfg(target_feature = "simd128")]
    Wasm(fearless_simd::WasmSimd128),
    Portable,
}

impl InstructionSet {
    /// Those that this machine can run, fastest first.
    pub fn available() -> impl Iterator<Item = Self> {
        let level = Level::new();
        let sets = [
            #[cfg(target_arch = "x86_64")]
            level.as_avx512().map(Self::Avx512),
            #[cfg(target_arch = "x86_64")]
            level.as_avx2().map(Self::Avx2),
            #[cfg(target_arch = "aarch64")]
            level.as_neon().map(Self::Neon),
            #[cfg(target_feature = "simd128")]
            level.as_wasm_simd128().map(Self::Wasm),
            Some(Self::Portable),
        ];
        sets.into_iter().flatten()
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    /// As `Lanes::HAS_TERNARY`.
    pub fn has_ternary(self) -> bool {
        #[cfg(target_arch = "x86_64")]
        if let Self::Avx512(_) = self {
            return true;
        }
        false
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
            #[cfg(target_feature = "simd128")]
            Self::Wasm(_) => "simd128",
            Self::Portable => "portable",
        }
    }
}

impl std::str::FromStr for InstructionSet {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self, Error> {
        Self::available().find(|set| set.name().eq_ignore_ascii_case(text)).ok_or_else(|| {
            let names: Vec<_> = Self::available().map(Self::name).collect();
            Error::input(format_args!("this machine has no '{text}', only {}", names.join(", ")))
        })
    }
}

/// Compiles `$work` once for each instruction set, and runs the one for `$set`. It is given that set's
/// token as `$simd`, and if it asks, the type of one register as `$lanes`. Only what is inlined into it
/// gets the instructions.
#[macro_export]
macro_rules! with_simd {
    ($set:expr, $simd:ident $(, $lanes:ident)? => $work:expr) => {{
        use $crate::simd::InstructionSet;
        match $set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512($simd) => $crate::with_simd!(@u64x8 Avx512, $simd $(, $lanes)? => $work),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2($simd) => $crate::with_simd!(@u64x4 Avx2, $simd $(, $lanes)? => $work),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon($simd) => $crate::with_simd!(@u64x2 Neon, $simd $(, $lanes)? => $work),
            #[cfg(target_feature = "simd128")]
            InstructionSet::Wasm($simd) => $crate::with_simd!(@u64x2 WasmSimd128, $simd $(, $lanes)? => $work),
            InstructionSet::Portable => {
                let $simd = fearless_simd::Fallback::new();
                $crate::with_simd!(@u64x2 Fallback, $simd $(, $lanes)? => $work)
            }
        }
    }};
    (@$vector:ident $token:ident, $simd:ident $(, $lanes:ident)? => $work:expr) => {{
        $(type $lanes = fearless_simd::$vector<fearless_simd::$token>;)?
        fearless_simd::Simd::vectorize($simd, #[inline(always)] || $work)
    }};
}
pub use with_simd;

/// Starts to bring a cache line in: all the way if it is `URGENT`, and otherwise only as far as the
/// second level, where it disturbs nothing.
#[inline(always)]
pub fn prefetch<const URGENT: bool>(address: *const u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch of any address has no visible effect.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T0, _MM_HINT_T1, _mm_prefetch};
        if URGENT {
            _mm_prefetch::<_MM_HINT_T0>(address.cast());
        } else {
            _mm_prefetch::<_MM_HINT_T1>(address.cast());
        }
    }
    let _ = address;
}
