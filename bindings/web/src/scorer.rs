//! The core's scorer, with its model in the same worker.

use serde_json::Value;
use wasm_bindgen::prelude::*;

use crate::error::{Result, parse};
use crate::frame::frame;
use crate::options::{Millis, options};
use crate::results;
use crate::scoring::scoring;

#[wasm_bindgen]
pub struct Scorer(framescore::Scorer);

scoring!(Scorer);

#[wasm_bindgen]
impl Scorer {
    #[wasm_bindgen(constructor)]
    pub fn open(given: &str) -> Result<Self> {
        Ok(Self(framescore::Scorer::open(&options(given)?)?))
    }

    pub fn score(&mut self, data: &[u8], layout: &str) -> Result<String> {
        Ok(results::score(&self.0.score(&frame(data, layout)?)?).to_string())
    }

    pub fn submit(&mut self, data: &[u8], layout: &str) -> Result<f64> {
        Ok(self.0.submit(&frame(data, layout)?)? as f64)
    }

    #[wasm_bindgen(js_name = takeEvents)]
    pub fn take_events(&mut self) -> String {
        Value::from_iter(std::iter::from_fn(|| self.0.next_event()).filter_map(results::event)).to_string()
    }

    #[wasm_bindgen(js_name = endAt)]
    pub fn end_at(&mut self, millis: &str) -> Result<()> {
        parse("the end", millis).map(|Millis(time)| self.0.end_at(time))
    }

    pub fn restart(&mut self) {
        self.0.restart();
    }

    pub fn close(&mut self) {
        self.0.close();
    }
}
