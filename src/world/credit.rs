//! A world's name, author and comments.

use super::World;
use crate::error::Result;

/// Text that takes the place of what a pattern came with.
#[derive(Clone, Debug, Default)]
pub(crate) struct Credit {
    pub name: Option<String>,
    pub author: Option<String>,
    pub comments: Option<String>,
}

impl World {
    /// The name that a saved file gives it. One that came with its pattern goes at the first
    /// [`write`](Self::write), since the cells are then no longer that pattern.
    pub fn name(&self) -> Option<&str> {
        self.notes.name.as_deref()
    }

    /// Who made it. This too goes at the first [`write`](Self::write), unless it has been set.
    pub fn author(&self) -> Option<&str> {
        self.notes.author.as_deref()
    }

    /// A line each.
    pub fn comments(&self) -> &[String] {
        &self.notes.comments
    }

    /// Names it, whatever is written later. Blank text leaves it with no name.
    pub fn set_name(&mut self, name: &str) {
        self.notes.set_name(name);
        self.has_own_name = true;
    }

    /// As [`set_name`](Self::set_name), for the author.
    pub fn set_author(&mut self, author: &str) {
        self.notes.set_author(author);
        self.has_own_author = true;
    }

    /// Replaces the comments with the lines of `text`. Fails past 32 MiB or 2^19 lines.
    pub fn set_comments(&mut self, text: &str) -> Result<()> {
        self.notes.set_comments(text)
    }

    pub(super) fn give(&mut self, Credit { name, author, comments }: &Credit) -> Result<()> {
        name.iter().for_each(|name| self.set_name(name));
        author.iter().for_each(|author| self.set_author(author));
        comments.iter().try_for_each(|comments| self.set_comments(comments))
    }

    pub(super) fn drop_inherited_credit(&mut self) {
        self.notes.name.take_if(|_| !self.has_own_name);
        self.notes.author.take_if(|_| !self.has_own_author);
    }
}
