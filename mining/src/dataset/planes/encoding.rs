//! What each plane of an input and each action stands for.

use endlore_solver::{Board, Colour, Ending, Move, Piece, Placement, Square};

use crate::{Error, Result};

/// The planes and actions that some endings share.
///
/// There is a plane for each kind of man of each side, with a 1 on each square where one stands. `black_to_move` is all
/// ones or all zeros. `en_passant` is there if both sides have pawns, and `board` if the boards differ: each then lies in
/// the corner of the largest, and that plane has ones on it. Item `[rank, file]` of a plane is a1 at `[0, 0]`.
///
/// An action is a *mover* and the square that he goes to: `(mover × ranks + rank) × files + file`. Each man is a mover,
/// and like men are counted in the order of their squares. A pawn's own action promotes to the first choice, usually a
/// queen, and he is a further mover for each other choice.
///
/// ```
/// use endlore_mining::dataset::planes::Encoding;
///
/// let ending = endlore_solver::Ending::parse(&Default::default(), "KBBvK")?;
/// let encoding = Encoding::new([&ending])?;
/// assert_eq!(encoding.channels(), ["white_king", "black_king", "white_bishop", "black_to_move"]);
/// assert_eq!(encoding.movers(), ["white_king", "black_king", "white_bishop_1", "white_bishop_2"]);
/// assert_eq!((encoding.shape(), encoding.actions()), ([4, 8, 8], 256));
/// # Ok::<(), endlore_mining::Error>(())
/// ```
#[derive(Clone, Debug)]
pub struct Encoding {
    /// The least that holds every ending's.
    board: Board,
    kinds: Vec<Kind>,
    has_en_passant: bool,
    marks_board: bool,
}

/// The like men of one side.
#[derive(Clone, Debug)]
struct Kind {
    piece: Piece,
    name: String,
    /// The most that an ending has.
    count: usize,
    /// What it may promote to, other than the first choice.
    underpromotions: Vec<char>,
}

impl Kind {
    fn movers_a_man(&self) -> usize {
        1 + self.underpromotions.len()
    }
}

fn has_en_passant(ending: &Ending) -> bool {
    ending.variant().double_step() && Colour::BOTH.iter().all(|&side| ending.side(side).any(Piece::is_pawn))
}

fn underpromotions(ending: &Ending, piece: Piece) -> Vec<char> {
    ending.variant().promotions().iter().copied().skip(1).filter(|_| piece.is_pawn()).collect()
}

impl Encoding {
    /// The least encoding that has room for each of some endings. Men come in the order that they are first met.
    pub fn new<'e>(endings: impl IntoIterator<Item = &'e Ending>) -> Result<Encoding> {
        let endings: Vec<&Ending> = endings.into_iter().collect();
        let most = |side: fn(Board) -> usize| endings.iter().map(|ending| side(ending.board())).max().unwrap_or(0);
        let board = Board::new(most(Board::files), most(Board::ranks))?;
        let mut kinds: Vec<Kind> = Vec::new();
        for ending in &endings {
            for (slot, &piece) in ending.men().iter().enumerate() {
                let count = ending.men().iter().filter(|&&other| other == piece).count();
                if let Some(kind) = kinds.iter_mut().find(|kind| kind.piece == piece) {
                    kind.count = kind.count.max(count);
                } else {
                    let name = format!("{}_{}", piece.colour.name(), ending.man(slot).name());
                    kinds.push(Kind { piece, name, count, underpromotions: underpromotions(ending, piece) });
                }
            }
        }
        Ok(Encoding {
            board,
            kinds,
            has_en_passant: endings.iter().any(|ending| has_en_passant(ending)),
            marks_board: endings.iter().any(|ending| ending.board() != board),
        })
    }

    /// The planes' names.
    pub fn channels(&self) -> Vec<String> {
        let mut names: Vec<String> = self.kinds.iter().map(|kind| kind.name.clone()).collect();
        names.push("black_to_move".into());
        names.extend(self.has_en_passant.then(|| "en_passant".into()));
        names.extend(self.marks_board.then(|| "board".into()));
        names
    }

    /// The movers' names, such as `white_rook`, `white_bishop_2` and `white_pawn=N`.
    pub fn movers(&self) -> Vec<String> {
        let mut names = Vec::new();
        for kind in &self.kinds {
            for number in 1..=kind.count {
                let name = if kind.count == 1 { kind.name.clone() } else { format!("{}_{number}", kind.name) };
                names.push(name.clone());
                names.extend(kind.underpromotions.iter().map(|letter| format!("{name}={letter}")));
            }
        }
        names
    }

    /// One position's planes, ranks and files.
    pub fn shape(&self) -> [usize; 3] {
        let planes = self.kinds.len() + 1 + usize::from(self.has_en_passant) + usize::from(self.marks_board);
        [planes, self.board.ranks(), self.board.files()]
    }

    /// The number of actions.
    pub fn actions(&self) -> usize {
        self.kinds.iter().map(|kind| kind.count * kind.movers_a_man()).sum::<usize>() * self.board.squares()
    }

    /// Its use for one ending, if it has room for that.
    pub(crate) fn encoder(&self, ending: &Ending) -> Result<Encoder> {
        let board = ending.board();
        let lacking = |what: String| Error::Input(format!("these planes cannot show {ending} on {board}: {what}"));
        if board.files() > self.board.files() || board.ranks() > self.board.ranks() {
            return Err(lacking(format!("they are {}", self.board)));
        }
        let mut first_movers = Vec::new();
        for (slot, &piece) in ending.men().iter().enumerate() {
            let earlier = ending.men()[..slot].iter().filter(|&&other| other == piece).count();
            let Some(place) = self.kinds.iter().position(|kind| kind.piece == piece && earlier < kind.count) else {
                return Err(lacking(format!("they have no {}", ending.slot_name(slot))));
            };
            let before: usize = self.kinds[..place].iter().map(|kind| kind.count * kind.movers_a_man()).sum();
            first_movers.push(before + earlier * self.kinds[place].movers_a_man());
        }
        let places = (0..board.squares()).map(|square| self.board.at(board.file(square), board.rank(square)));
        let promotions = ending.variant().promotions().to_vec();
        Ok(Encoder { encoding: self.clone(), places: places.collect(), first_movers, promotions })
    }
}

/// An encoding at work on one ending.
pub(crate) struct Encoder {
    encoding: Encoding,
    /// Each square's place in a plane.
    places: Vec<usize>,
    /// For each slot, its man's first mover.
    first_movers: Vec<usize>,
    promotions: Vec<char>,
}

impl Encoder {
    pub fn encoding(&self) -> &Encoding {
        &self.encoding
    }

    /// The action of a legal move, in a diagram whose like men are in ascending order.
    pub fn action(&self, diagram: &Placement, played: Move) -> usize {
        let slot = diagram.iter().position(|&square| square == played.from).expect("a man to move");
        let choice = self.promotions.iter().position(|&letter| Some(letter) == played.promotion).unwrap_or(0);
        (self.first_movers[slot] + choice) * self.encoding.board.squares() + self.places[played.to]
    }

    /// Marks a position on planes of zeros. A man that has no plane, as after a promotion, is left out.
    pub fn draw(
        &self,
        men: impl Iterator<Item = (Piece, Square)>,
        turn: Colour,
        en_passant: Option<Square>,
        planes: &mut [u8],
    ) {
        let encoding = &self.encoding;
        let area = encoding.board.squares();
        for (piece, square) in men {
            if let Some(plane) = encoding.kinds.iter().position(|kind| kind.piece == piece) {
                planes[plane * area + self.places[square]] = 1;
            }
        }
        let mut further = planes.chunks_exact_mut(area).skip(encoding.kinds.len());
        let mut next_plane = || further.next().expect("a plane for each channel");
        next_plane().fill(u8::from(turn == Colour::Black));
        if encoding.has_en_passant {
            let plane = next_plane();
            if let Some(square) = en_passant {
                plane[self.places[square]] = 1;
            }
        }
        if encoding.marks_board {
            let plane = next_plane();
            for &place in &self.places {
                plane[place] = 1;
            }
        }
    }
}
