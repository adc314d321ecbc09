//! Errors and panics, as JavaScript gets them.

use framescore::Error;
use heck::ToLowerCamelCase;
use serde::de::DeserializeOwned;
use serde_json::{Value, json};
use wasm_bindgen::prelude::*;

pub type Result<T> = std::result::Result<T, Fault>;

/// It is thrown as a string of JSON.
pub struct Fault(Error);

impl From<Error> for Fault {
    fn from(error: Error) -> Self {
        Self(error)
    }
}

impl From<Fault> for JsValue {
    fn from(Fault(error): Fault) -> Self {
        describe(&error).to_string().into()
    }
}

pub fn describe(error: &Error) -> Value {
    let kind = match error {
        Error::InvalidFrame(_) => "invalid_frame",
        Error::InvalidArgument(_) => "invalid_argument",
        Error::Inference(_) => "inference",
        Error::Closed => "closed",
        _ => "internal",
    };
    let respell =
        |text: String, name: &&str| text.replace(&format!("`{name}`"), &format!("`{}`", spelt(name)));
    json!({ "kind": kind, "message": error.options().iter().fold(error.to_string(), respell) })
}

/// An option or a limit by its name in TypeScript.
pub fn spelt(name: &str) -> String {
    let is_time = ["best_every", "max_blank", "max_still", "max_poor", "max_frozen"].contains(&name);
    name.to_lower_camel_case() + if is_time { "Millis" } else { "" }
}

/// Reads what the app gave as `what`.
pub fn parse<T: DeserializeOwned>(what: &str, text: &str) -> Result<T> {
    // Through a `Value`, since a line and column in our own JSON would mean nothing to the app.
    let parsed = serde_json::from_str::<Value>(text).and_then(T::deserialize);
    Ok(parsed.map_err(|cause| Error::argument(&[], format!("in {what}: {cause}")))?)
}

/// WebAssembly cannot unwind, so a panic ends the call with an exception, after which the worker is given up.
#[wasm_bindgen(start)]
fn report_panics() {
    std::panic::set_hook(Box::new(|panic| wasm_bindgen::throw_str(&panic.to_string())));
}
