//! The core's stream, and the network that answers it from another worker.

use std::time::Duration;

use framescore::internal::{self, Driver};
use framescore::{Demand, Dropped, Topic};
use wasm_bindgen::prelude::*;

use crate::error::{Result, parse};
use crate::frame::frame;
use crate::options::{Millis, options};
use crate::results::{self, millis};
use crate::scoring::scoring;

#[wasm_bindgen]
pub struct Network(internal::Network);

#[wasm_bindgen]
impl Network {
    #[wasm_bindgen(constructor)]
    pub fn open() -> Result<Self> {
        Ok(Self(internal::Network::open()?))
    }

    pub fn version(&self) -> Option<String> {
        self.0.version().map(String::from)
    }

    pub fn run(&mut self, slot: &[u8]) -> Result<Vec<f32>> {
        Ok(self.0.run(slot)?.into())
    }
}

#[wasm_bindgen]
pub struct Stream(framescore::Stream, Driver);

scoring!(Stream);

#[wasm_bindgen]
impl Stream {
    #[wasm_bindgen(constructor)]
    pub fn open(given: &str, version: Option<String>) -> Result<Self> {
        let (stream, driver) = Driver::open(&options(given)?, version)?;
        stream.only_listeners();
        Ok(Self(stream, driver))
    }

    pub fn offer(&self, timestamp: &str, width: u32, height: u32) -> Result<()> {
        Ok(self.0.offer(parse::<Millis>("the frame", timestamp)?.0, (width, height))?)
    }

    #[wasm_bindgen(js_name = offerPicture)]
    pub fn offer_picture(&self, data: &[u8], layout: &str, width: u32, height: u32) -> Result<()> {
        Ok(self.0.offer_picture(&frame(data, layout)?, (width, height))?)
    }

    /// Milliseconds until the newest frame is wanted, if it is.
    pub fn demand(&self) -> Option<f64> {
        match self.0.demand() {
            Demand::Now => Some(0.0),
            Demand::In(wait) => Some(millis(wait)),
            _ => None,
        }
    }

    /// Returns what the network is to [`answer`](Self::answer), if anything.
    pub fn submit(&mut self, data: &[u8], layout: &str) -> Result<Option<Vec<u8>>> {
        self.0.submit(&frame(data, layout)?)?;
        Ok(self.1.question().map(Vec::from))
    }

    pub fn answer(&mut self, levels: &[f32], millis: f64) {
        self.1.answer(levels, Duration::from_secs_f64(millis / 1e3));
    }

    #[wasm_bindgen(js_name = countBusy)]
    pub fn count_busy(&self) -> Result<()> {
        Ok(self.0.count_dropped(Dropped::Busy)?)
    }

    /// Milliseconds until time alone will raise an event.
    pub fn advance(&self) -> Option<f64> {
        self.1.advance().map(millis)
    }

    pub fn listen(&self, topic: Option<String>) -> Result<Listener> {
        Ok(Listener(self.0.topics().listen(topic.map(|name| name.parse::<Topic>()).transpose()?, None)))
    }

    #[wasm_bindgen(js_name = assumeContent)]
    pub fn assume_content(&self, content: &str) -> Result<()> {
        self.0.assume_content(content.parse()?);
        Ok(())
    }

    pub fn pause(&self, millis_ago: f64) {
        self.1.pause(Duration::from_secs_f64(millis_ago / 1e3));
    }

    pub fn resume(&self) {
        self.0.resume();
    }

    pub fn close(&mut self) {
        self.1.abandon();
        self.0.close();
    }
}

#[wasm_bindgen]
pub struct Listener(framescore::Listener);

#[wasm_bindgen]
impl Listener {
    /// The oldest unread event, if there is one now.
    pub fn take(&self) -> Option<String> {
        std::iter::from_fn(|| self.0.try_next()).find_map(results::event).map(|event| event.to_string())
    }
}
