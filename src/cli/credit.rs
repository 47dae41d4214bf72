//! The arguments that say whose work a saved pattern is.

use crate::world::Credit;

#[derive(clap::Args)]
#[command(next_help_heading = "Credit")]
pub(super) struct CreditArgs {
    /// The name in a saved file, or '' for none [default: the pattern's own]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    name: Option<String>,

    /// The author in a saved file, or '' for none [default: the pattern's own]
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    author: Option<String>,

    /// A line of comment, in place of the pattern's own. May be given several times
    #[arg(long, value_name = "TEXT", allow_hyphen_values = true)]
    comment: Vec<String>,
}

impl CreditArgs {
    pub fn credit(&self) -> Credit {
        let comments = (!self.comment.is_empty()).then(|| self.comment.join("\n"));
        Credit { name: self.name.clone(), author: self.author.clone(), comments }
    }

    /// The first flag that was given.
    pub fn given(&self) -> Option<&'static str> {
        let flags = [
            ("--name", self.name.is_some()),
            ("--author", self.author.is_some()),
            ("--comment", !self.comment.is_empty()),
        ];
        flags.into_iter().find_map(|(flag, is_given)| is_given.then_some(flag))
    }
}
