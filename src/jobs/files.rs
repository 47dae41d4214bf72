//! Refuses, before a run starts, what would fail or destroy something after hours of stepping.

use super::animation;
use super::plan::{Output, Plan, StoredPath};
use super::video::Video;
use super::wording::Wording;
use crate::cells::pattern::Pattern;
use crate::error::{Error, Result};
use crate::format::{self, atomic};
use crate::rule::Rule;
use same_file::Handle;
use std::collections::BTreeSet;
use std::path::{Path, PathBuf};

/// Where a run's pattern is read from.
#[derive(Clone, Debug)]
pub(crate) enum PatternSource {
    File(PathBuf),
    Stdin,
}

impl PatternSource {
    /// Whether the pattern is read from this file, by any name.
    pub fn is(&self, file: &Path) -> bool {
        Role::pattern(self).is_same_file(&Role::file("", file))
    }
}

/// One of a run's files, however it is named.
struct Role<'a> {
    name: &'a str,
    path: Option<&'a Path>,
    /// Only a regular file has one. Many streams can share a terminal or a pipe and lose nothing.
    handle: Option<Handle>,
}

impl<'a> Role<'a> {
    fn file(name: &'a str, path: &'a Path) -> Self {
        // Opening a named pipe would wait for its other end.
        let handle = path.is_file().then(|| Handle::from_path(path).ok()).flatten();
        Self { name, path: Some(path), handle }
    }

    fn stream(name: &'a str, handle: std::io::Result<Handle>) -> Self {
        let is_regular = |handle: &Handle| handle.as_file().metadata().is_ok_and(|found| found.is_file());
        Self { name, path: None, handle: handle.ok().filter(is_regular) }
    }

    fn pattern(input: &'a PatternSource) -> Self {
        match input {
            PatternSource::File(path) => Self::file("the pattern", path),
            PatternSource::Stdin => Self::stream("the pattern", Handle::stdin()),
        }
    }

    fn written(name: &'a str, place: &'a StoredPath) -> Self {
        if place.is_stdout() { Self::stream(name, Handle::stdout()) } else { Self::file(name, &place.0) }
    }

    fn is_same_file(&self, other: &Self) -> bool {
        let same_handle = self.handle.is_some() && self.handle == other.handle;
        let paths = self.path.zip(other.path);
        same_handle || paths.is_some_and(|(one, other)| atomic::identity(one) == atomic::identity(other))
    }

    fn check_apart_from(&self, other: &Self) -> Result<()> {
        if !self.is_same_file(other) {
            return Ok(());
        }
        let path = self.path.or(other.path).unwrap_or(Path::new("standard output")).display();
        Err(Error::input(if self.name == other.name {
            format!("{} names the same file twice, {path}", self.name)
        } else {
            format!("{} and {} are the same file, {path}", self.name, other.name)
        }))
    }
}

/// Refuses a file that cannot be written.
pub(super) fn check_targets(plan: &Plan, checkpoint: Option<&Path>) -> Result<()> {
    if checkpoint == Some(Path::new("-")) || plan.frames.as_ref().is_some_and(StoredPath::is_stdout) {
        return Err(Error::input("checkpoints and frames cannot go to standard output"));
    }
    let to_stdout = plan.outputs.iter().filter(|place| place.is_stdout()).count();
    if to_stdout > 1 {
        return Err(Error::input("only one output can go to standard output"));
    }
    if to_stdout == 1 && plan.stats.as_ref().is_some_and(StoredPath::is_stdout) {
        return Err(Error::input("the output and the statistics cannot both have standard output"));
    }
    for output in plan.outputs() {
        match output {
            Output::Stdout => {}
            Output::Pattern(path) => {
                atomic::check(path)?;
                let unknown = |error| {
                    Error::input(format_args!("{error}; or .png, .svg, .gif, .mp4 or .webm for a picture"))
                };
                format::check_target(path).map_err(unknown)?;
            }
            Output::Film(path) if plan.gif() != Some(path) => {
                return Err(Error::input("a run makes only one film: copy or convert it afterwards")
                    .at(path.display()));
            }
            Output::Png(path) | Output::Svg(path) | Output::Film(path) => {
                atomic::check(path)?;
                Video::at(path).map_or(Ok(()), |video| video.check(path))?;
            }
        }
    }
    checkpoint.map_or(Ok(()), atomic::check)
}

/// Refuses an output that would drop the rule's states.
pub(super) fn check_states(plan: &Plan, rule: &Rule) -> Result<()> {
    plan.outputs().try_for_each(|output| match output {
        Output::Pattern(path) => format::check_states(path, rule),
        Output::Stdout | Output::Png(_) | Output::Svg(_) | Output::Film(_) => Ok(()),
    })
}

/// Refuses to use one file for two things.
pub(super) fn check_distinct(
    plan: &Plan,
    checkpoint: Option<&Path>,
    input: Option<&PatternSource>,
    wording: &Wording,
) -> Result<()> {
    let unfinished_gif = plan.gif().map(animation::unfinished);
    let outputs: Vec<_> = plan.outputs.iter().map(|place| Role::written(wording.output, place)).collect();
    let pattern = input.map(Role::pattern);
    let others = [
        plan.stats.as_ref().map(|place| Role::written(wording.stats, place)),
        checkpoint.map(|path| Role::file("the checkpoint", path)),
        unfinished_gif.as_deref().map(|path| Role::file("the unfinished GIF", path)),
    ];
    let others: Vec<_> = others.into_iter().flatten().collect();
    // An output may replace the pattern, which is how a file is advanced in place.
    for (index, output) in outputs.iter().enumerate() {
        outputs[..index].iter().try_for_each(|earlier| earlier.check_apart_from(output))?;
    }
    for (index, other) in others.iter().enumerate() {
        outputs
            .iter()
            .chain(&pattern)
            .chain(&others[..index])
            .try_for_each(|one| one.check_apart_from(other))?;
    }
    Ok(())
}

pub(super) fn is_same_file(one: &Path, other: &Path) -> bool {
    Role::file("", one).is_same_file(&Role::file("", other))
}

/// The folders in which a run makes files, with links followed.
pub(super) fn folders(plan: &Plan, checkpoint: Option<&Path>) -> BTreeSet<PathBuf> {
    let files = plan.output_files().chain(plan.stats_file()).chain(checkpoint);
    let files = files.filter(|file| !atomic::is_stream(file));
    let beside_files = files.map(|file| atomic::identity(file).with_file_name(""));
    beside_files.chain(plan.frames().map(atomic::identity)).collect()
}

/// Refuses an output that would replace the pattern's own file with less than that held. `given_rule` is whether
/// the user has replaced the file's rule by `rule`.
pub(super) fn check_replacement(
    plan: &Plan,
    input: &PatternSource,
    pattern: &Pattern,
    rule: &Rule,
    given_rule: bool,
) -> Result<()> {
    for output in plan.outputs() {
        let (Output::Pattern(path) | Output::Png(path) | Output::Svg(path) | Output::Film(path)) = output
        else {
            continue;
        };
        if !input.is(path) {
            continue;
        }
        let style = &plan.style;
        let reads_back = style.scale == Some(1.0) && style.image_size.is_none() && style.caption.is_none();
        let region_has_another_use = plan.outputs.len() > 1 || plan.is_filmed();
        let loss = match output {
            _ if plan.crop().is_some() && region_has_another_use => {
                Some("the region would crop it".to_owned())
            }
            _ if !pattern.warnings.is_empty() => Some("it may hold more than could be read".to_owned()),
            _ if pattern.has_unread_text => {
                Some("some of its text is outside comments or not UTF-8, or defines another rule".to_owned())
            }
            Output::Pattern(_) => format::loss_in_place(pattern, given_rule, path)?,
            Output::Png(_) if reads_back && rule.states() == 2 => None,
            _ => Some(
                "a picture gives its cells back only as a PNG at a scale of 1, with two states".to_owned(),
            ),
        };
        if let Some(loss) = loss {
            return Err(Error::input(format_args!(
                "{} is the pattern's own file, and {loss}: save under another name",
                path.display()
            )));
        }
    }
    Ok(())
}
