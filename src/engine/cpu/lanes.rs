//! 512 cells at a time, on whatever SIMD the machine has.

use crate::error::Error;
use fearless_simd::{Level, Simd, prelude::*, u8x64, u64x8};

/// One register with AVX-512, two with AVX2, four with NEON.
pub(super) type Bits<S> = u64x8<S>;

/// The instruction sets that the kernel is compiled for.
#[derive(Clone, Copy, Debug)]
pub(crate) enum InstructionSet {
    #[cfg(target_arch = "x86_64")]
    Avx512(fearless_simd::Avx512),
    #[cfg(target_arch = "x86_64")]
    Avx2(fearless_simd::Avx2),
    #[cfg(target_arch = "aarch64")]
    Neon(fearless_simd::Neon),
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
            Some(Self::Portable),
        ];
        sets.into_iter().flatten()
    }

    pub fn best() -> Self {
        Self::available().next().unwrap_or(Self::Portable)
    }

    pub fn name(self) -> &'static str {
        match self {
            #[cfg(target_arch = "x86_64")]
            Self::Avx512(_) => "avx512",
            #[cfg(target_arch = "x86_64")]
            Self::Avx2(_) => "avx2",
            #[cfg(target_arch = "aarch64")]
            Self::Neon(_) => "neon",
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

/// Compiles `$work` once for each instruction set, and runs the one for `$set`. Only what is inlined
/// into it gets those instructions.
macro_rules! with_simd {
    ($set:expr, $simd:ident => $work:expr) => {{
        use fearless_simd::Simd;
        use $crate::engine::cpu::InstructionSet;
        match $set {
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx512($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "x86_64")]
            InstructionSet::Avx2($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            #[cfg(target_arch = "aarch64")]
            InstructionSet::Neon($simd) => $simd.vectorize(
                #[inline(always)]
                || $work,
            ),
            InstructionSet::Portable => {
                let $simd = fearless_simd::Fallback::new();
                $simd.vectorize(
                    #[inline(always)]
                    || $work,
                )
            }
        }
    }};
}
pub(super) use with_simd;

/// A Boolean formula in three variables. With AVX-512 it is one instruction, whose truth table is the
/// same formula evaluated at compile time; compilers find that for themselves only in simple cases.
macro_rules! ternary {
    ($a:ident, $b:ident, $c:ident => $formula:expr) => {{
        const TABLE: i32 = {
            let ($a, $b, $c) = (0xf0, 0xcc, 0xaa);
            $formula & 0xff
        };
        match $crate::engine::cpu::lanes::ternary_instruction::<_, TABLE>($a, $b, $c) {
            Some(result) => result,
            None => $formula,
        }
    }};
}
pub(super) use ternary;

#[cfg(target_arch = "x86_64")]
#[inline(always)]
pub(super) fn ternary_instruction<S: Simd, const TABLE: i32>(
    a: Bits<S>,
    b: Bits<S>,
    c: Bits<S>,
) -> Option<Bits<S>> {
    use std::arch::x86_64::{__m512i, _mm512_ternarylogic_epi64};
    fearless_simd::kernel!(
        #[inline(always)]
        fn apply<const TABLE: i32>(avx512: Avx512, a: __m512i, b: __m512i, c: __m512i) -> __m512i {
            _mm512_ternarylogic_epi64::<TABLE>(a, b, c)
        }
    );
    let avx512 = a.simd.level().as_avx512()?;
    Some(apply::<TABLE>(avx512, a.into(), b.into(), c.into()).simd_into(a.simd))
}

#[cfg(not(target_arch = "x86_64"))]
#[inline(always)]
pub(super) fn ternary_instruction<S: Simd, const TABLE: i32>(
    _: Bits<S>,
    _: Bits<S>,
    _: Bits<S>,
) -> Option<Bits<S>> {
    None
}

/// `if_set` where `condition` is set, and `if_clear` elsewhere.
#[inline(always)]
pub(super) fn choose<S: Simd>(condition: Bits<S>, if_set: Bits<S>, if_clear: Bits<S>) -> Bits<S> {
    ternary!(condition, if_set, if_clear => if_clear ^ (condition & (if_set ^ if_clear)))
}

/// Gives each byte the value of the one `BYTES` after it, going round at the end.
#[inline(always)]
pub(super) fn rotate_bytes<S: Simd, const BYTES: usize>(bits: Bits<S>) -> Bits<S> {
    let bytes: u8x64<S> = bits.bitcast();
    bytes.slide::<BYTES>(bytes).bitcast()
}

/// Asks for a cache line that will be wanted soon, without disturbing the first-level cache.
#[inline(always)]
pub(super) fn prefetch(byte: &u8) {
    #[cfg(target_arch = "x86_64")]
    // SAFETY: every x86-64 processor has SSE, and a prefetch has no effect that a program can see.
    unsafe {
        use std::arch::x86_64::{_MM_HINT_T1, _mm_prefetch};
        _mm_prefetch::<_MM_HINT_T1>(std::ptr::from_ref(byte).cast());
    }
    #[cfg(not(target_arch = "x86_64"))]
    let _ = byte;
}
