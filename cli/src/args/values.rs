//! Parsers for flag values. Clap puts the flag and the value in front of each message.

use std::str::FromStr;
use std::time::Duration;

use clap::builder::{PossibleValuesParser, TypedValueParser};
use framescore::{Frame, PixelFormat, Rect, Region};

type Parsed<T> = Result<T, String>;

fn list<T: FromStr>(text: &str, separators: &[char]) -> Option<Vec<T>> {
    text.split(separators).map(|part| part.trim().parse().ok()).collect()
}

/// One of a library setting's names, listed in the help and the completions.
pub fn choice<T>(all: &[T], name: fn(T) -> &'static str) -> impl TypedValueParser<Value = T> + use<T>
where
    T: FromStr<Err = framescore::Error> + Copy + Send + Sync + 'static,
{
    PossibleValuesParser::new(all.iter().copied().map(name)).try_map(|name| name.parse())
}

pub fn size(text: &str) -> Parsed<(u32, u32)> {
    match list(text, &['x', 'X', '×']).as_deref() {
        Some(&[width @ 1..=Frame::MAX_SIDE, height @ 1..=Frame::MAX_SIDE]) => Ok((width, height)),
        _ => Err(format!("give WIDTHxHEIGHT, such as 1280x720, each from 1 to {}", Frame::MAX_SIDE)),
    }
}

pub fn crop(text: &str) -> Parsed<Rect> {
    match list(text, &[',']).as_deref() {
        Some(&[x, y, width, height]) if width > 0 && height > 0 => Ok(Rect { x, y, width, height }),
        _ => Err("give X,Y,WIDTH,HEIGHT in whole pixels, with width and height above 0".into()),
    }
}

/// The library checks that it lies inside the picture.
pub fn region(text: &str) -> Parsed<Region> {
    match list(text, &[',']).as_deref() {
        Some(&[x, y, width, height]) => Ok(Region { x, y, width, height }),
        _ => Err("give X,Y,WIDTH,HEIGHT as fractions of the picture, such as 0.8,0,0.2,0.1".into()),
    }
}

/// Checked here, since it travels with the frames.
pub fn subject(text: &str) -> Parsed<Region> {
    let subject = if text == "none" { Region::EMPTY } else { region(text)? };
    let frame = Frame::packed(PixelFormat::Gray, 1, 1, &[0]).and_then(|frame| frame.with_subject(subject));
    frame
        .map(|_| subject)
        .map_err(|_| "give a part of the picture in fractions, such as 0.1,0.2,0.8,0.6".into())
}

/// Numbers between commas, also in the brackets that Python prints them with.
pub fn numbers(text: &str) -> Parsed<Box<[f32]>> {
    list::<f32>(text.trim_matches(['[', ']', '(', ')', ' ']), &[','])
        .filter(|numbers| numbers.iter().all(|number| number.is_finite()))
        .map(Vec::into_boxed_slice)
        .ok_or_else(|| "give numbers with a decimal point, between commas, such as 0.1,0.9".into())
}

pub fn colours(text: &str) -> Parsed<[f32; 3]> {
    match *numbers(text)? {
        [all] => Ok([all; 3]),
        [red, green, blue] => Ok([red, green, blue]),
        _ => Err("give three numbers as R,G,B, or one for all three".into()),
    }
}

pub fn number(text: &str) -> Parsed<f32> {
    text.parse()
        .ok()
        .filter(|number: &f32| number.is_finite())
        .ok_or_else(|| "give a number, such as 0.5".into())
}

pub fn rate(text: &str) -> Parsed<f64> {
    let rate = match list::<f64>(text, &['/']).as_deref() {
        Some(&[rate]) => rate,
        Some(&[frames, seconds]) => frames / seconds,
        _ => f64::NAN,
    };
    if (0.001..=1e6).contains(&rate) {
        return Ok(rate);
    }
    Err("give frames a second, such as 30 or 30000/1001, from 0.001 to 1000000".into())
}

pub fn seconds(text: &str) -> Parsed<Duration> {
    let seconds = text.strip_suffix('s').unwrap_or(text).parse().ok();
    seconds
        .and_then(|seconds| Duration::try_from_secs_f64(seconds).ok())
        .ok_or_else(|| "give seconds, such as 2.5".into())
}

pub fn bytes(text: &str) -> Parsed<u64> {
    let (number, unit) = text.split_at(text.find(char::is_alphabetic).unwrap_or(text.len()));
    let unit = match unit.to_lowercase().as_str() {
        "" | "b" => 1.0,
        "k" | "kb" => 1e3,
        "m" | "mb" => 1e6,
        "g" | "gb" => 1e9,
        "kib" => 1024.0,
        "mib" => 1024.0 * 1024.0,
        "gib" => 1024.0 * 1024.0 * 1024.0,
        _ => f64::NAN,
    };
    let bytes = number.trim().parse().ok().map(|number: f64| number * unit).filter(|&bytes| bytes >= 1.0);
    bytes.map(|bytes| bytes as u64).ok_or_else(|| "give bytes, or a size such as 50MB or 48MiB".into())
}
