//! A diagram whose zones have been handed to the men of an ending.

use endlore_solver::{BLACK_KING, Ending};

use crate::lore::{Diagram, Post, Zone};

/// A [`Diagram`] in one ending.
#[derive(Clone, Debug, PartialEq, Eq, Hash)]
#[non_exhaustive]
pub struct Picture {
    /// The slot of the man that zones slide with.
    pub anchor: usize,
    /// A zone for each slot.
    pub zones: Vec<Zone>,
    /// The zone that holds the pen.
    pub pen: Zone,
    /// Whether the side to move must be in check, or must not be.
    pub check: Option<bool>,
}

impl Picture {
    /// The picture that every position fits.
    pub(crate) fn blank(ending: &Ending) -> Picture {
        Picture {
            anchor: BLACK_KING,
            zones: vec![Zone::default(); ending.men().len()],
            pen: Zone::default(),
            check: None,
        }
    }

    /// Hands out a diagram's zones, or says why they do not suit the ending.
    pub(crate) fn new(ending: &Ending, diagram: &Diagram) -> Result<Picture, String> {
        let men = ending.men();
        let slots_of = |letter: char| (0..men.len()).filter(move |&slot| men[slot].symbol() == letter);
        let missing = |letter: char| format!("{ending} has no man `{letter}`");
        let anchor = slots_of(diagram.anchor).next().ok_or_else(|| missing(diagram.anchor))?;
        if anchor != BLACK_KING && !men[anchor].is_pawn() {
            return Err("a diagram's anchor is Black's king or a pawn".into());
        }
        let mut picture = Picture { anchor, pen: diagram.pen.clone(), check: diagram.check, ..Picture::blank(ending) };
        for (place, post) in diagram.posts.iter().enumerate() {
            let earlier = diagram.posts[..place].iter().filter(|earlier| earlier.man == post.man).count();
            let slot = slots_of(post.man).nth(earlier).ok_or_else(|| match earlier {
                0 => missing(post.man),
                _ => format!(
                    "this gives `{}` more zones than {ending} has such men; join the bounds with commas",
                    post.man
                ),
            })?;
            if slot == anchor && post.zone.slides() {
                return Err(format!("`{}` is the anchor, so `right`, `up` and `steps` are counted from him", post.man));
            }
            picture.zones[slot] = post.zone.clone();
        }
        Ok(picture)
    }

    /// The diagram that it is of.
    pub(crate) fn diagram(&self, ending: &Ending) -> Diagram {
        let men = ending.men();
        // Of like pawns the first is the anchor, so he is listed even if he may stand anywhere.
        let has_twin = |slot: usize| men.get(slot + 1) == Some(&men[slot]);
        let is_listed = |slot: &usize| self.zones[*slot].bounds() > 0 || (*slot == self.anchor && has_twin(*slot));
        let post = |slot: usize| Post { man: men[slot].symbol(), zone: self.zones[slot].clone() };
        Diagram {
            anchor: men[self.anchor].symbol(),
            posts: (0..men.len()).filter(is_listed).map(post).collect(),
            pen: self.pen.clone(),
            check: self.check,
        }
    }
}
