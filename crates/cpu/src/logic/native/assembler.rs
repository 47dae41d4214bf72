//! The encodings of the few x86-64 instructions that a circuit needs.

use crate::rule::circuit::Operation;

/// Room for values that have no register.
pub(super) const SPILL_SLOTS: usize = 384;

#[derive(Clone, Copy, PartialEq)]
pub(super) enum Target {
    Avx512,
    Avx2,
}

impl Target {
    pub fn registers(self) -> usize {
        if self == Self::Avx512 { 32 } else { 16 }
    }

    pub fn register_bytes(self) -> usize {
        if self == Self::Avx512 { 64 } else { 32 }
    }
}

pub(super) type Register = u8;

/// A place in one of the function's five arguments, counted in registers.
#[derive(Clone, Copy)]
pub(super) enum Address {
    /// Each plane's run follows that of the one before, and so do its outputs.
    Input {
        run: usize,
        place: usize,
    },
    Output(usize),
    Spilled(usize),
}

#[derive(Clone, Copy)]
pub(super) enum Operand {
    Register(Register),
    Memory(Address),
}

/// An opcode, with the map that it is in and the prefix that it implies, as VEX and EVEX number those.
#[derive(Clone, Copy)]
struct Opcode {
    map: u8,
    prefix: u8,
    byte: u8,
}

const VMOVDQU_LOAD: Opcode = Opcode { map: 1, prefix: 2, byte: 0x6f };
const VMOVDQU_STORE: Opcode = Opcode { byte: 0x7f, ..VMOVDQU_LOAD };
const VPAND: Opcode = Opcode { map: 1, prefix: 1, byte: 0xdb };
const VPANDN: Opcode = Opcode { byte: 0xdf, ..VPAND };
const VPOR: Opcode = Opcode { byte: 0xeb, ..VPAND };
const VPXOR: Opcode = Opcode { byte: 0xef, ..VPAND };
const VPTERNLOG: Opcode = Opcode { map: 3, prefix: 1, byte: 0x25 };
/// Marks where an indirect call may land.
const ENDBR64: [u8; 4] = [0xf3, 0x0f, 0x1e, 0xfa];
const RET: u8 = 0xc3;

/// Where System V passes the first five arguments: `rdi`, `rsi`, `rdx`, `rcx` and `r8`.
const ARGUMENTS: [u8; 5] = [7, 6, 2, 1, 8];

pub(super) struct Assembler {
    target: Target,
    planes: usize,
    code: Vec<u8>,
}

impl Assembler {
    pub fn new(target: Target, planes: usize) -> Self {
        Self { target, planes, code: ENDBR64.to_vec() }
    }

    pub fn finish(mut self) -> Vec<u8> {
        self.code.push(RET);
        self.code
    }

    pub fn load(&mut self, target: Register, source: Operand) {
        self.encode(VMOVDQU_LOAD, target, 0, source);
    }

    pub fn store(&mut self, target: Address, source: Register) {
        self.encode(VMOVDQU_STORE, source, 0, Operand::Memory(target));
    }

    /// A ternary operation has `target` as its first input, and then these two.
    pub fn apply(&mut self, operation: Operation, target: Register, first: Register, second: Operand) {
        let opcode = match operation {
            Operation::And => VPAND,
            Operation::Or => VPOR,
            Operation::Xor => VPXOR,
            Operation::AndNot => VPANDN,
            Operation::Ternary(_) => VPTERNLOG,
        };
        self.encode(opcode, target, first, second);
        if let Operation::Ternary(function) = operation {
            self.code.push(function);
        }
    }

    /// The operands are those that Intel's manual calls `reg`, `vvvv` and `r/m`.
    fn encode(&mut self, opcode: Opcode, reg: Register, vvvv: Register, operand: Operand) {
        let (rm, offset) = match operand {
            Operand::Register(register) => (register, None),
            Operand::Memory(address) => {
                let (argument, place, length) = match address {
                    Address::Input { run, place } => (ARGUMENTS[..3][run], place, 10 * self.planes),
                    Address::Output(place) => (ARGUMENTS[3], place, 8 * self.planes),
                    Address::Spilled(place) => (ARGUMENTS[4], place, SPILL_SLOTS),
                };
                assert!(place < length);
                (argument, Some((place * self.target.register_bytes()) as u32))
            }
        };
        // Both prefixes hold the high bits of register numbers inverted.
        let inverted = |register: Register, bit: u8| !register >> bit & 1;
        let extensions = inverted(reg, 3) << 7 | inverted(rm, 4) << 6 | inverted(rm, 3) << 5 | opcode.map;
        // Bit 2 is always set in EVEX, and in VEX it asks for 256 bits.
        let source = (!vvvv & 15) << 3 | 1 << 2 | opcode.prefix;
        match self.target {
            Target::Avx512 => {
                const LENGTH_512: u8 = 0x40;
                self.code.extend([
                    0x62,
                    extensions | inverted(reg, 4) << 4,
                    source,
                    LENGTH_512 | inverted(vvvv, 4) << 3,
                ]);
            }
            Target::Avx2 => self.code.extend([0xc4, extensions, source]),
        }
        let mode = if offset.is_some() { 0b10 } else { 0b11 };
        self.code.extend([opcode.byte, mode << 6 | (reg & 7) << 3 | rm & 7]);
        self.code.extend(offset.into_iter().flat_map(u32::to_le_bytes));
    }
}
