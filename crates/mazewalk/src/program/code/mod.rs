//! Reads x86 and x86-64 code with a small evaluator that tracks constants. The program is never run.
//!
//! The likeliest functions are followed from their entry. The constants that they store side by side are maps built
//! on the stack, and each place where they take input is tried with every key ([`keys`]).

mod explore;
mod flags;
mod integer;
mod keys;
mod library;
mod machine;
mod memory;
mod sum;
mod sweep;
mod vector;

use std::ops::Range;

use explore::{Explorer, Moment};
use hashbrown::HashSet;
use iced_x86::{Instruction, Mnemonic, OpKind};
use machine::{Machine, Press, RAX, RSP, is_small};
use memory::Content;
use sum::{Origin, Sum};
use sweep::Sweep;

use super::findings::{Built, Findings, Spot, Walk};
use super::image::Image;

/// The instructions evaluated in all, from one function's entry, and for one key.
const BUDGET: usize = 600_000;
const FUNCTION_STEPS: usize = 150_000;
const KEY_STEPS: usize = 260;

/// The fewest bytes that could be a map.
const LEAST_BUILT: usize = 20;

/// `maps` are the stretches of data that look like maps, in rising order.
pub(super) fn analyse(image: &Image, maps: &[Range<u64>]) -> Findings {
    let Some(bitness) = image.x86 else { return Findings::default() };
    let sweep = Sweep::new(image, bitness, maps);
    let (mut explorer, mut study) = (Explorer::new(&sweep, BUDGET), Study::default());
    let chains: Vec<Vec<u64>> = sweep.suspects(16).into_iter().map(|start| sweep.callers(start)).collect();
    explorer.followed.extend(chains.iter().flatten());
    let mut entered = HashSet::new();
    // The outermost caller knows the arguments. A function is entered on its own if that did not lead to an answer.
    for &start in chains.iter().flat_map(|chain| chain.iter().rev()) {
        if entered.insert(start) && !study.findings.walks.iter().any(|walk| walk.map.or(walk.start_spot).is_some()) {
            study.stores_seen = 0;
            explorer.explore(&mut Machine::new(image), start, FUNCTION_STEPS, &mut |explorer, machine, moment| {
                study.observe(explorer, machine, &moment)
            });
        }
    }
    let mut findings = study.findings;
    findings
        .walks
        .sort_by_key(|walk| (walk.map.or(walk.start_spot).is_none(), walk.cell_size.is_none(), walk.start.is_none()));
    Findings { references: sweep.references, ..findings }
}

#[derive(Default)]
struct Study {
    findings: Findings,
    /// The places that have been tried as input.
    tried: HashSet<u64>,
    /// How many stores there were when built bytes were last gathered.
    stores_seen: usize,
}

impl Study {
    fn observe(&mut self, explorer: &mut Explorer, machine: &mut Machine, moment: &Moment) -> bool {
        match *moment {
            Moment::Before(i) => {
                if let Some(address) = input_address(machine, i) {
                    let size = i.memory_size().size();
                    self.try_keys(explorer, machine, i.ip(), i.ip(), |machine, key| {
                        machine.memory.store(address, key, size, 0)
                    });
                }
            }
            // A result that is at once moved or compared may be what `getchar` returned.
            Moment::Returned(i) if uses_result(explorer, machine, i) => {
                self.try_keys(explorer, machine, i.ip(), i.next_ip(), |machine, key| {
                    machine.registers.general[RAX] = key
                });
            }
            Moment::PathEnds if machine.memory.age() > self.stores_seen + self.stores_seen / 4 + LEAST_BUILT => {
                self.stores_seen = machine.memory.age();
                for run in machine.memory.runs(LEAST_BUILT) {
                    self.keep(run);
                }
            }
            _ => {}
        }
        // Once a walk is understood, the rest of the function can only show the map after it has been walked on.
        !self.findings.walks.iter().any(|walk| walk.map.or(walk.start_spot).is_some())
    }

    /// The index of these bytes among those that are built.
    fn keep(&mut self, run: memory::Run) -> usize {
        let built = &mut self.findings.built;
        built.iter().position(|known| known.bytes == run.bytes).unwrap_or_else(|| {
            let at = (run.writer..).find(|&at| built.iter().all(|known| known.at != at)).unwrap_or(0);
            built.push(Built { at, bytes: run.bytes });
            built.len() - 1
        })
    }

    fn try_keys(
        &mut self,
        explorer: &mut Explorer,
        machine: &mut Machine,
        site: u64,
        resume: u64,
        give: impl Fn(&mut Machine, Sum),
    ) {
        if !self.tried.insert(site) {
            return;
        }
        let (before, age) = (machine.registers.clone(), machine.memory.age());
        let mut general = before.general;
        for (number, value) in general.iter_mut().enumerate().filter(|&(number, _)| number != RSP) {
            if let Some(known) =
                value.signed(4).known().filter(|&known| is_small(known) && value.constant.unsigned_abs() < 1 << 32)
            {
                *value = machine.unknowns.make(Origin::Instruction(site, number as u8), Some(known));
            }
        }
        let mut presses = Vec::new();
        for key in keys::all_keys() {
            machine.registers.general = general;
            machine.press = Some(Press { key: key.into(), age, effects: Default::default() });
            give(machine, i64::from(key).into());
            let mut begun = resume != site;
            // A path ends where the next key would be read.
            let mut observe = |_: &mut Explorer, _: &mut Machine, moment: Moment| !matches!(moment, Moment::Before(i) if i.ip() == site && std::mem::replace(&mut begun, true));
            explorer.explore(machine, resume, KEY_STEPS, &mut observe);
            presses.extend(machine.press.take().map(|press| (key, press.effects)));
            machine.memory.rewind(age);
        }
        machine.registers = before;
        let spot = |address: i64| {
            // A map that is stored only in part still lies in the program's data.
            let holds = |run: &memory::Run| {
                (run.address..run.address.saturating_add(run.bytes.len() as i64)).contains(&address)
            };
            match machine.memory.runs(LEAST_BUILT).into_iter().find(holds) {
                Some(run) => Some(Spot::Built { offset: (address - run.address) as usize, index: self.keep(run) }),
                None => machine.memory.image.region(address as u64).map(|_| Spot::Address(address as u64)),
            }
        };
        let walk: Option<Walk> = keys::infer(site, &presses, &machine.unknowns, spot);
        self.findings.walks.extend(walk);
    }
}

/// The address that an instruction reads, if what lies there could be a key: an unknown byte, or a scanned number.
fn input_address(machine: &mut Machine, i: &Instruction) -> Option<Sum> {
    let reads = match i.mnemonic() {
        Mnemonic::Mov | Mnemonic::Movzx | Mnemonic::Movsx | Mnemonic::Movsxd => i.op1_kind() == OpKind::Memory,
        Mnemonic::Cmp => i.op0_kind() == OpKind::Memory || i.op1_kind() == OpKind::Memory,
        _ => false,
    };
    let address = reads.then(|| machine.address(i))?;
    let is_input = machine.memory.slot(address).is_some_and(|slot| slot.content == Content::Input);
    let size = i.memory_size().size();
    ((is_input && size <= 4) || (size == 1 && machine.memory.load(address, 1).is_none())).then_some(address)
}

/// Whether a call's result is soon read as a character or an `int`.
fn uses_result(explorer: &mut Explorer, machine: &Machine, call: &Instruction) -> bool {
    let following = std::iter::successors(Some(*call), |i| explorer.decode(machine, i.next_ip()));
    let is_result = |register: iced_x86::Register| register.is_gpr() && register.full_register().number() == RAX;
    let mentions =
        |i: &Instruction| is_result(i.op0_register()) || is_result(i.op1_register()) || is_result(i.memory_base());
    following.skip(1).take(4).find(mentions).is_some_and(|i| match i.mnemonic() {
        Mnemonic::Mov | Mnemonic::Movzx | Mnemonic::Movsx => {
            is_result(i.op1_register()) && i.op1_register().size() <= 4
        }
        Mnemonic::Lea => is_result(i.memory_base()) && i.op0_register().size() == 4,
        Mnemonic::Cmp | Mnemonic::Sub | Mnemonic::Add | Mnemonic::Or | Mnemonic::And => i.op0_register().size() <= 4,
        _ => false,
    })
}
