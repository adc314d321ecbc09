//! A queue that keeps only its newest items.

use std::collections::VecDeque;

/// Unread events that are kept, unless the app asks for another number.
pub(crate) const KEPT: usize = 64;

#[derive(Clone)]
pub(crate) struct Recent<T>(VecDeque<T>);

impl<T> Recent<T> {
    pub fn new() -> Self {
        Self(VecDeque::with_capacity(KEPT))
    }

    pub fn pop(&mut self) -> Option<T> {
        self.0.pop_front()
    }

    pub fn push(&mut self, item: T) {
        if self.0.len() == KEPT {
            self.0.pop_front();
        }
        self.0.push_back(item);
    }
}
