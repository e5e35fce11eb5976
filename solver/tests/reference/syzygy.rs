//! Results and `dtz`, with and without the 50-move rule, against Ronald de Man's Syzygy tables.

use std::{fs, path::Path, sync::Arc};

use endlore_solver::{Colour, Ending, MAX_MEN, Outcome, Placement, Position, Tablebase, Value};
use rand::{Rng, SeedableRng};
use rand_chacha::ChaCha8Rng;
use rayon::prelude::*;
use shakmaty::{CastlingMode, Chess, FromSetup, Position as _, PositionError, Setup, Square};
use shakmaty_syzygy::{Dtz, MaybeRounded, Wdl};

use crate::{Check, DTZ, DTZ50, Length, Result, agree};

type Syzygy = shakmaty_syzygy::Tablebase<Chess>;

/// The diagrams drawn from an ending of over three men, usually and with `--all`. Each is tried with both
/// sides to move.
const SAMPLES: [usize; 2] = [100_000, 500_000];

pub fn checks(folder: &Path, all: bool) -> Result<Vec<Check>> {
    let mut syzygy = Syzygy::new();
    syzygy.add_directory(folder).map_err(|cause| format!("{}: {cause}", folder.display()))?;
    let mut names = Vec::new();
    for file in fs::read_dir(folder)? {
        names.extend(file?.file_name().to_string_lossy().strip_suffix(".rtbz").map(str::to_owned));
    }
    names.sort_by_key(|name| (name.len(), name.clone()));
    let syzygy = Arc::new(syzygy);
    let check = |name: String| {
        let (ending, syzygy) = (Ending::parse(&Arc::default(), &name)?, syzygy.clone());
        let compare = move |tables: &Tablebase| compare(tables, &syzygy, &ending, SAMPLES[usize::from(all)]);
        Ok(Check::new(format!("syzygy {name}"), Length::Short, compare))
    };
    names.into_iter().map(check).collect()
}

fn compare(tables: &Tablebase, syzygy: &Syzygy, ending: &Ending, samples: usize) -> Result<String> {
    let men = ending.men().len();
    let diagram = |code: usize| -> Placement { std::array::from_fn(|slot| code >> (6 * slot) & 63) };
    let every = (0..1 << (6 * men)).map(diagram);
    let mut random = ChaCha8Rng::seed_from_u64(1);
    let mut diagrams: Vec<Placement> = match men {
        3 => every.collect(),
        _ => (0..samples).map(|_| diagram(random.random_range(0..1 << (6 * men)))).collect(),
    };
    diagrams.extend(pawns_side_by_side(ending));
    let table = tables.table(ending, DTZ)?;
    tables.table(ending, DTZ50)?;
    // In the table's order, each of its blocks is read once.
    diagrams.sort_by_cached_key(|diagram| (table.space().find(diagram), *diagram));
    diagrams.dedup();

    let compare_diagram = |(number, diagram): (usize, &Placement)| -> Result<[u64; 2]> {
        let mut counts = [0; 2];
        for turn in Colour::BOTH {
            let position = Position::of(ending, &diagram[..men], turn).ok();
            let legal = peer(ending.men().iter().copied().zip(*diagram), turn, None).is_some();
            if [position.is_some(), table.get(&diagram[..men], turn)? != Value::ILLEGAL] != [legal; 2] {
                return Err(
                    format!("{diagram:?} with {turn} to move: shakmaty's verdict of {legal} on legality").into()
                );
            }
            let Some(position) = position else { continue };
            let position = if number % 2 == 0 { position } else { position.swapped() };
            for position in with_each_right(position) {
                compare_position(tables, syzygy, &position).map_err(|cause| format!("{position}: {cause}"))?;
                counts[usize::from(position.en_passant().is_some())] += 1;
            }
        }
        Ok(counts)
    };
    let counts = diagrams.par_iter().enumerate().map(compare_diagram);
    let [plain, en_passant] = counts.try_reduce(|| [0; 2], |one, other| Ok([one[0] + other[0], one[1] + other[1]]))?;
    let extent = if men == 3 { "all " } else { "" };
    let rights = if en_passant > 0 { format!(", and {en_passant} with an en passant right") } else { String::new() };
    Ok(format!("{extent}{plain} positions{rights}"))
}

/// Every diagram of KPvKP in which a pawn may have stepped twice to the other's side.
fn pawns_side_by_side(ending: &Ending) -> Vec<Placement> {
    let mut diagrams = Vec::new();
    if ending.to_string() == "KPvKP" {
        for left in (24..40).filter(|square| square % 8 != 7) {
            for (kings, pawns) in (0..64 * 64).flat_map(|kings| [(kings, [left, left + 1]), (kings, [left + 1, left])])
            {
                let mut diagram = [0; MAX_MEN];
                diagram[..4].copy_from_slice(&[kings / 64, kings % 64, pawns[0], pawns[1]]);
                diagrams.push(diagram);
            }
        }
    }
    diagrams
}

/// A position as it is, and with each en passant right that it could have.
fn with_each_right(position: Position) -> Vec<Position> {
    let (turn, board) = (position.turn(), position.board());
    let stepped = position.men().iter().filter(|(piece, square)| {
        piece.is_pawn() && piece.colour != turn && position.variant().own_rank(!turn, *square) == 3
    });
    let passed = stepped.filter_map(|&(_, square)| board.step(square, (0, turn.forward())));
    let rights = passed.filter_map(|passed| position.clone().with_en_passant(passed).ok());
    rights.filter(|position| position.en_passant().is_some()).chain([position.clone()]).collect()
}

/// Shakmaty's position, if it is legal. Unreachable checks are.
fn peer(
    men: impl Iterator<Item = (endlore_solver::Piece, usize)>,
    turn: Colour,
    en_passant: Option<usize>,
) -> Option<Chess> {
    let square = |square: usize| Square::new(square as u32);
    let mut setup = Setup::empty();
    (setup.turn, setup.ep_square) = (shakmaty::Color::from_white(turn == Colour::White), en_passant.map(square));
    for (piece, at) in men {
        if setup.board.piece_at(square(at)).is_some() {
            return None;
        }
        setup.board.set_piece_at(square(at), shakmaty::Piece::from_char(piece.symbol())?);
    }
    Chess::from_setup(setup, CastlingMode::Standard).or_else(PositionError::ignore_impossible_check).ok()
}

fn compare_position(tables: &Tablebase, syzygy: &Syzygy, position: &Position) -> Result<()> {
    let peer = peer(position.men().iter().copied(), position.turn(), position.en_passant()).ok_or("not legal")?;
    let dtz = syzygy.probe_dtz(&peer)?;
    let outcomes = match Wdl::from_dtz_after_zeroing(dtz) {
        Wdl::Loss => [Outcome::Loss, Outcome::Loss],
        Wdl::BlessedLoss => [Outcome::Loss, Outcome::Draw],
        Wdl::Draw => [Outcome::Draw, Outcome::Draw],
        Wdl::CursedWin => [Outcome::Win, Outcome::Draw],
        Wdl::Win => [Outcome::Win, Outcome::Win],
    };
    let values = [tables.value(position, DTZ)?, tables.value(position, DTZ50)?];
    agree("the results without and with the rule", values.map(Value::outcome), outcomes.map(Some))?;
    // Syzygy counts mate as one ply. The two tables have the same depths only because no ending compared
    // converts into a cursed win.
    let least = dtz.ignore_rounding().0.unsigned_abs();
    for plies in values.into_iter().filter_map(Value::plies).map(|plies| plies.max(1)) {
        if plies != least && !(plies == least + 1 && may_be_rounded(syzygy, &peer, dtz)?) {
            return Err(format!("dtz is {plies} plies, and Syzygy has {dtz:?}").into());
        }
    }
    Ok(())
}

/// Whether a probed depth may be one ply short. Shakmaty calls a loss precise if one of its longest
/// defences is, even when another, as long, is rounded.
fn may_be_rounded(syzygy: &Syzygy, position: &Chess, dtz: MaybeRounded<Dtz>) -> Result<bool> {
    let mut rounded = matches!(dtz, MaybeRounded::Rounded(_));
    if !rounded && dtz.is_negative() {
        for defence in position.legal_moves().into_iter().filter(|defence| !defence.is_zeroing()) {
            let after = syzygy.probe_dtz(&position.clone().play(defence)?)?;
            rounded |= matches!(after, MaybeRounded::Rounded(Dtz(plies)) if plies + 1 == -dtz.ignore_rounding().0);
        }
    }
    Ok(rounded)
}
