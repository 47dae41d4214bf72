//! Turns the steps of a circuit into straight-line machine code for AVX-512 or AVX2.

mod assembler;
mod registers;

use crate::rule::circuit::{Operation, StraightLine};
use crate::simd::{InstructionSet, Lanes};
use assembler::{SPILL_SLOTS, Target};
use memmap2::{Mmap, MmapMut};
use std::mem::MaybeUninit;

/// Eight registers are stepped at once, from three *runs* of ten: those eight with one more at each end, and
/// the same on either side of them. With several planes, there is all that for each.
pub(super) type RunOfTen<V> = [V; 10];

#[cfg(target_arch = "x86_64")]
type Entry<V> = unsafe extern "sysv64" fn(
    *const RunOfTen<V>,
    *const RunOfTen<V>,
    *const RunOfTen<V>,
    *mut [V; 8],
    *mut V,
);
#[cfg(not(target_arch = "x86_64"))]
type Entry<V> =
    unsafe extern "C" fn(*const RunOfTen<V>, *const RunOfTen<V>, *const RunOfTen<V>, *mut [V; 8], *mut V);

pub(super) struct Native {
    code: Mmap,
    target: Target,
    planes: usize,
}

impl Native {
    /// `None` if the machine has no such gates, or if the system lets no program write code.
    pub fn assemble(circuit: &StraightLine, mirrors: bool, instructions: InstructionSet) -> Option<Self> {
        let target = match instructions.name() {
            "avx512" => Target::Avx512,
            "avx2" if !circuit.steps.iter().any(|step| matches!(step.operation, Operation::Ternary(_))) => {
                Target::Avx2
            }
            _ => return None,
        };
        let bytes = registers::assemble(circuit, mirrors, target)?;
        let mut code = MmapMut::map_anon(bytes.len()).ok()?;
        code.copy_from_slice(&bytes);
        Some(Self { code: code.make_exec().ok()?, target, planes: circuit.outputs.len() })
    }

    #[inline(always)]
    pub fn run<V: Lanes>(&self, [first, second, third]: [&[RunOfTen<V>]; 3], next: &mut [[V; 8]]) {
        assert_eq!(size_of::<V>(), self.target.register_bytes());
        assert!([first.len(), second.len(), third.len(), next.len()] == [self.planes; 4]);
        let mut spilled = MaybeUninit::<[V; SPILL_SLOTS]>::uninit();
        // SAFETY: the code is a function with this signature, in instructions that an `InstructionSet` shows the
        // machine to have. It changes only vector registers, and touches only the `Address`es of the assembler,
        // which lie inside these five arrays for so many planes of such registers. It reads no slot before writing it.
        unsafe {
            let entry = std::mem::transmute::<*const u8, Entry<V>>(self.code.as_ptr());
            entry(
                first.as_ptr(),
                second.as_ptr(),
                third.as_ptr(),
                next.as_mut_ptr(),
                spilled.as_mut_ptr().cast(),
            );
        }
    }
}
