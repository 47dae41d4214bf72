//! From the text of a link to its world.

use super::find::fragments_in;
use super::{Follow, Link, MOST_CHARACTERS, MOST_UNPACKED_BYTES, SUMMED, Showing, Speed, VERSION, sum};
use crate::cells::hash::Soup;
use crate::cells::pattern::Pattern;
use crate::engine::{EngineKind, EngineOptions};
use crate::error::{Error, Result};
use crate::format;
use crate::jobs::Region;
use crate::rule::RuleSpec;
use crate::space::{Size, Surface};
use crate::units::{format_bytes, parse_count, parse_density, with_commas};
use crate::world::WorldBuilder;
use base64::prelude::{BASE64_URL_SAFE_NO_PAD, Engine};
use flate2::read::ZlibDecoder;
use percent_encoding::percent_decode_str;
use std::borrow::Cow;
use std::collections::BTreeMap;
use std::io::Read;
use std::str::FromStr;

const NOT_SUMMED: [&str; 10] =
    ["v", "sum", "view", "run", "speed", "step", "flat-out", "follow", "theme", "engine"];

impl FromStr for Link {
    type Err = Error;

    fn from_str(text: &str) -> Result<Self> {
        let read = |fragment: &String| {
            let fields = Fields::of(fragment)?;
            let showing = Showing { fragment: Some(fragment.as_str().into()), ..fields.showing()? };
            Ok(Self { world: fields.world()?, showing })
        };
        let (likeliest, others) = fragments_in(text);
        read(&likeliest).or_else(|error: Error| {
            others.iter().find_map(|other| read(other).ok()).ok_or(error.at("the link"))
        })
    }
}

struct Fields<'a>(BTreeMap<&'a str, Cow<'a, str>>);

impl<'a> Fields<'a> {
    fn of(fragment: &'a str) -> Result<Self> {
        if fragment.len() > MOST_CHARACTERS {
            let [length, limit] = [fragment.len(), MOST_CHARACTERS].map(|count| with_commas(count as u64));
            return Err(Error::input(format_args!("it has {length} characters, and the limit is {limit}")));
        }
        let pairs = fragment.split('&').filter(|pair| !pair.is_empty());
        let pairs: Vec<_> = pairs.map(|pair| pair.split_once('=').unwrap_or((pair, ""))).collect();
        check_version(pairs.first().filter(|(name, _)| *name == "v").map(|(_, version)| *version))?;

        let mut fields = Self(BTreeMap::new());
        for (name, value) in pairs {
            if !SUMMED.contains(&name) && !NOT_SUMMED.contains(&name) {
                return Err(Error::input(format_args!(
                    "'{name:.40}' is not one of its fields, so it may be damaged"
                )));
            }
            if fields.0.insert(name, percent_decode_str(value).decode_utf8_lossy()).is_some() {
                return Err(Error::input(format_args!("it has '{name}' twice")));
            }
        }
        if fields.text("sum").is_some_and(|given| given != sum(|name| fields.text(name))) {
            return Err(Error::input(
                "it does not match its checksum, so it has been cut short or changed. Copy all of it again, \
                 or if you changed it on purpose, take out its 'sum'",
            ));
        }
        Ok(fields)
    }

    fn text(&self, name: &str) -> Option<&str> {
        self.0.get(name).map(Cow::as_ref)
    }

    fn get<T>(&self, name: &str, parse: impl FnOnce(&str) -> Result<T>) -> Result<Option<T>> {
        /// Messages quote a value, and none but these has a reason to be long.
        const LONGEST_VALUE: usize = 200;
        let parse = |text: &str| match name {
            "cells" | "pattern" | "rule" => parse(text),
            _ if text.len() > LONGEST_VALUE => Err(Error::input("it is too long")),
            _ => parse(text),
        };
        self.text(name).map(parse).transpose().map_err(|error| error.at(name))
    }

    fn world(&self) -> Result<WorldBuilder> {
        if ["cells", "pattern", "soup"].iter().filter(|name| self.text(name).is_some()).count() != 1 {
            return Err(Error::input("it needs just one of 'cells', 'pattern' and 'soup'"));
        }
        let pattern = self.get("cells", unpack)?.or(self.get("pattern", Pattern::named)?);
        let soup = match (self.get("soup", parse_density)?, self.get("seed", parse_count)?) {
            (Some(density), seed) => Some(Soup { density, seed: seed.unwrap_or(1) }),
            (None, Some(_)) => return Err(Error::input("it has a 'seed' but no 'soup'")),
            (None, None) => None,
        };
        let spec = self.get("rule", str::parse::<RuleSpec>)?;
        let grid = self.get("grid", Surface::from_suffix)?;
        let kind = self.get("engine", engine)?.unwrap_or_default();
        Ok(WorldBuilder {
            pattern,
            soup,
            is_as_stored: !self.get("true-cells", switch)?.unwrap_or(false),
            size: self.get("size", Size::from_str)?,
            surface: grid.or(spec.as_ref().and_then(|spec| spec.surface)),
            rule: spec.map(|spec| spec.rule),
            engine: EngineOptions { kind, ..EngineOptions::default() },
            ..WorldBuilder::default()
        })
    }

    fn showing(&self) -> Result<Showing> {
        Ok(Showing {
            ahead: self.get("go", parse_count)?.unwrap_or(0),
            view: self.get("view", Region::from_str)?.map(|region| region.0),
            runs: self.get("run", switch)?.unwrap_or(false),
            speed: self.speed()?,
            follow: self.get("follow", follow)?,
            theme: self.get("theme", str::parse)?,
            fragment: None,
        })
    }

    fn speed(&self) -> Result<Option<Speed>> {
        let (rate, step) = (self.get("speed", Speed::parse_rate)?, self.get("step", Speed::parse_step)?);
        match (self.get("flat-out", switch)?.unwrap_or(false), rate, step) {
            (false, None, None) => Ok(None),
            (false, ..) => {
                Ok(Some(Speed::Paced { rate: rate.unwrap_or(Speed::HIGHEST_RATE), step: step.unwrap_or(1) }))
            }
            (true, None, None) => Ok(Some(Speed::FlatOut)),
            (true, ..) => Err(Error::input("with 'flat-out' it can have no 'speed' or 'step'")),
        }
    }
}

fn check_version(version: Option<&str>) -> Result<()> {
    match version {
        Some(VERSION) => Ok(()),
        Some(other) => Err(Error::input(format_args!(
            "it is of version '{other:.20}', and this release of torus-life reads only version {VERSION}"
        ))),
        None => Err(Error::input(format_args!("what follows its # does not start with v={VERSION}"))),
    }
}

fn unpack(text: &str) -> Result<Pattern> {
    let damaged = || Error::input("they are damaged or cut short");
    let packed = BASE64_URL_SAFE_NO_PAD.decode(text).map_err(|cause| damaged().with_source(cause))?;
    let mut file = Vec::new();
    let mut unpacked = ZlibDecoder::new(&packed[..]).take(MOST_UNPACKED_BYTES + 1);
    unpacked.read_to_end(&mut file).map_err(|cause| damaged().with_source(cause))?;
    if file.len() as u64 > MOST_UNPACKED_BYTES {
        let limit = format_bytes(MOST_UNPACKED_BYTES.into());
        return Err(Error::input(format_args!("they unpack to more than the limit of {limit}")));
    }
    format::read(&file[..], "their file")
}

fn switch(text: &str) -> Result<bool> {
    match text {
        "1" | "" => Ok(true),
        "0" => Ok(false),
        _ => Err(Error::input(format_args!("'{text}' is neither 1 nor 0"))),
    }
}

fn follow(text: &str) -> Result<Follow> {
    if text.contains(',') {
        return Ok(Follow::Ship(text.parse::<Region>()?.0));
    }
    Ok(if switch(text)? { Follow::Pattern } else { Follow::Nothing })
}

fn engine(name: &str) -> Result<EngineKind> {
    let kinds = [EngineKind::Auto, EngineKind::Gpu, EngineKind::Cpu, EngineKind::HashLife];
    let found = kinds.into_iter().find(|kind| kind.to_string().eq_ignore_ascii_case(name));
    found.ok_or_else(|| Error::input(format_args!("'{name}' is not auto, gpu, cpu or hashlife")))
}
