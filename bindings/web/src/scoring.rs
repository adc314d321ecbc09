//! What `lib/worker/host.ts` calls on a scorer and a stream alike.

/// For a type whose first field is the core's scorer or stream. A trait cannot be exported to JavaScript.
macro_rules! scoring {
    ($name:ident) => {
        #[wasm_bindgen]
        impl $name {
            #[wasm_bindgen(js_name = setMaxFps)]
            pub fn set_max_fps(&mut self, fps: Option<f64>) -> crate::error::Result<()> {
                Ok(self.0.set_max_fps(fps)?)
            }

            #[wasm_bindgen(js_name = resetShutter)]
            pub fn reset_shutter(&mut self) {
                self.0.reset_shutter();
            }

            pub fn retake(&mut self) {
                self.0.retake();
            }

            pub fn captured(&self) -> String {
                crate::results::renamed(self.0.captured()).to_string()
            }

            pub fn thumbnail(&self, sequence: f64) -> Option<crate::results::Thumbnail> {
                self.0.thumbnail(sequence as u64).map(Into::into)
            }

            pub fn summary(&self) -> String {
                crate::results::summary(&self.0.summary())
            }

            pub fn stats(&self) -> String {
                crate::results::stats(&self.0.stats())
            }
        }
    };
}
pub(crate) use scoring;
