//! The one queue of events. Each is stored once, and whoever reads has a cursor.
//!
//! Each topic has its own share of the room, so that a flood of scores cannot push out a freeze.

use std::collections::VecDeque;

use crate::system::choices;
use crate::system::memory::Ledger;
use crate::{Event, Result, Score};

/// Unread events of each topic that are kept, unless the app asks for another number.
const KEPT: usize = 64;
const KEPT_DENSE: usize = 4;
const TOPICS: usize = Topic::ALL.len();

choices! {
    /// One kind of [`Event`].
    Topic {
        /// [`Event::Scored`].
        Scores = "scores",
        /// [`Event::Failed`].
        Failures = "failures",
        /// [`Event::Moment`].
        Moments = "moments",
        /// [`Event::Motion`].
        Motion = "motion",
        /// [`Event::Picked`].
        Picks = "picks",
    }
}

impl Topic {
    /// What becomes of frames.
    pub(super) const RESULTS: &[Self] = &[Self::Scores, Self::Failures];

    fn of(event: &Event) -> Self {
        match event {
            Event::Scored(_) => Self::Scores,
            Event::Failed(_) => Self::Failures,
            Event::Moment(_) => Self::Moments,
            Event::Motion(_) => Self::Motion,
            Event::Picked(_) => Self::Picks,
        }
    }
}

/// Whose cursor it is.
#[derive(Clone, Copy, Debug, PartialEq, Eq)]
pub(in crate::run) enum Owner {
    /// The scorer or stream itself, and its readers.
    Direct,
    /// The next listener of a topic that has none.
    Nobody,
    Listener(u64),
}

/// A place in one topic's events, counted from the first ever.
struct Cursor {
    owner: Owner,
    next: u64,
    keep: usize,
    /// Whether anyone loses what this passes over.
    is_missed: bool,
}

struct Entry {
    /// Its place among all topics' events.
    order: u64,
    event: Event,
    values: Vec<f32>,
}

/// One topic's events. The newest stay after they are read, until their turn to be overwritten.
struct Lane {
    entries: VecDeque<Entry>,
    /// How many there have been.
    end: u64,
    keep: usize,
    cursors: Vec<Cursor>,
    overwritten: u64,
}

impl Lane {
    fn cursor(&mut self, owner: Owner) -> Option<&mut Cursor> {
        self.cursors.iter_mut().find(|cursor| cursor.owner == owner)
    }

    fn unread(&self, owner: Owner) -> Option<&Entry> {
        let cursor = self.cursors.iter().find(|cursor| cursor.owner == owner)?;
        self.entries.get(self.entries.len() - (self.end - cursor.next) as usize)
    }

    /// Moves each cursor to within its `keep` of `end`, and counts once what any missed.
    fn catch_up(&mut self, end: u64) {
        let passed = self.cursors.iter_mut().map(|cursor| {
            let behind = (end - cursor.next).saturating_sub(cursor.keep as u64);
            cursor.next += behind;
            behind * u64::from(cursor.is_missed)
        });
        self.overwritten += passed.max().unwrap_or(0);
    }

    /// Takes out what lies before every cursor, but for the newest `spared`.
    fn trim(&mut self, spared: usize) -> impl Iterator<Item = Entry> {
        let unread = self.cursors.iter().map(|cursor| (self.end - cursor.next) as usize);
        self.entries.drain(..self.entries.len().saturating_sub(unread.fold(spared, usize::max)))
    }
}

pub(in crate::run) struct Queue {
    lanes: [Lane; TOPICS],
    /// Room for scores' values, so that keeping one allocates nothing.
    spare: Vec<Vec<f32>>,
    is_dense: bool,
    listeners_made: u64,
    /// Events of any topic so far, and cancellations of listeners.
    pub published: u64,
    pub is_closed: bool,
}

impl Queue {
    /// For scores that have this many `values`, for which there is no room until it is [reserved](Self::reserve).
    pub fn new(capacity: Option<usize>, values: usize, ledger: &mut Ledger) -> Result<Self> {
        let is_dense = values > Score::DENSE_ABOVE;
        let scores = capacity.unwrap_or(if is_dense { KEPT_DENSE } else { KEPT });
        let keeps: [usize; TOPICS] = std::array::from_fn(|topic| match Topic::ALL[topic] {
            Topic::Scores => scores,
            Topic::Failures => scores.max(KEPT),
            _ => KEPT,
        });
        ledger.charge::<Entry>(keeps.iter().sum())?;
        let lanes = keeps.map(|keep| {
            let cursor = |owner| Cursor { owner, next: 0, keep, is_missed: owner == Owner::Nobody };
            let cursors = [Owner::Direct, Owner::Nobody].map(cursor).into();
            Lane { entries: VecDeque::with_capacity(keep), end: 0, keep, cursors, overwritten: 0 }
        });
        Ok(Self { lanes, spare: Vec::new(), is_dense, listeners_made: 0, published: 0, is_closed: false })
    }

    pub fn reserve(&mut self, values: usize, ledger: &mut Ledger) -> Result<()> {
        let scores = self.lanes[Topic::Scores as usize].keep;
        ledger.afford((scores as u64).saturating_mul(4 * values as u64))?;
        self.spare = (0..scores).map(|_| ledger.buffer(values)).collect::<Result<_>>()?;
        Ok(())
    }

    /// `values` are a score's.
    pub fn publish(&mut self, event: Event, values: &[f32]) {
        let lane = &mut self.lanes[Topic::of(&event) as usize];
        lane.catch_up(lane.end + 1);
        self.spare.extend(lane.trim(lane.keep - 1).map(|old| old.values).filter(|room| room.capacity() > 0));
        let mut room = Vec::new();
        if !values.is_empty() && matches!(event, Event::Scored(_)) {
            // However far behind a listener is, only the newest scores have dense values.
            let oldest = lane.entries.len().checked_sub(lane.keep).filter(|_| self.is_dense);
            let taken = oldest.map(|oldest| std::mem::take(&mut lane.entries[oldest].values));
            room = taken.or_else(|| self.spare.pop()).unwrap_or_default();
            values.clone_into(&mut room);
        }
        lane.entries.push_back(Entry { order: self.published, event, values: room });
        (lane.end, self.published) = (lane.end + 1, self.published + 1);
    }

    /// The oldest of `topics` that the `owner` has not read, with a score's values.
    pub fn take(&mut self, owner: Owner, topics: &[Topic]) -> Option<(Event, &[f32])> {
        if owner == Owner::Direct {
            let cursors = self.lanes.iter_mut().zip(Topic::ALL).filter(|(_, topic)| topics.contains(topic));
            cursors.filter_map(|(lane, _)| lane.cursor(owner)).for_each(|cursor| cursor.is_missed = true);
        }
        let waiting =
            topics.iter().filter_map(|&topic| Some((self.lanes[topic as usize].unread(owner)?.order, topic)));
        let lane = &mut self.lanes[waiting.min_by_key(|&(order, _)| order)?.1 as usize];
        let next = lane.cursor(owner)?.next + 1;
        for cursor in lane.cursors.iter_mut().filter(|cursor| [owner, Owner::Nobody].contains(&cursor.owner))
        {
            cursor.next = cursor.next.max(next);
        }
        let entry = &lane.entries[lane.entries.len() - 1 - (lane.end - next) as usize];
        Some((entry.event.clone(), &entry.values))
    }

    /// Like [`take`](Self::take), with a score's values in it unless they are dense and not asked for.
    pub fn take_whole(&mut self, owner: Owner, topics: &[Topic], even_dense: bool) -> Option<Event> {
        let with_values = even_dense || !self.is_dense;
        self.take(owner, topics).map(|taken| match taken {
            (Event::Scored(score), values) if with_values => {
                Event::Scored(Score { values: values.to_vec(), ..score })
            }
            (event, _) => event,
        })
    }

    /// A topic's first listener starts with what nobody has had, and any other from now.
    pub fn attach(&mut self, topics: &[Topic], keep: Option<usize>) -> Owner {
        self.listeners_made += 1;
        let owner = Owner::Listener(self.listeners_made);
        for &topic in topics {
            let lane = &mut self.lanes[topic as usize];
            let next = lane.cursors.extract_if(.., |cursor| cursor.owner == Owner::Nobody).last();
            let next = next.map_or(lane.end, |cursor| cursor.next);
            lane.cursors.push(Cursor {
                owner,
                next,
                keep: keep.unwrap_or(lane.keep).max(1),
                is_missed: true,
            });
            lane.catch_up(lane.end);
        }
        owner
    }

    /// A topic's last listener leaves what it has not read to the next.
    pub fn detach(&mut self, owner: Owner) {
        for lane in &mut self.lanes {
            let Some(left) = lane.cursors.extract_if(.., |cursor| cursor.owner == owner).last() else {
                continue;
            };
            if lane.cursors.iter().all(|cursor| cursor.owner == Owner::Direct) {
                lane.cursors.push(Cursor { owner: Owner::Nobody, keep: lane.keep, ..left });
                lane.catch_up(lane.end);
            }
        }
    }

    /// The newest score, without its values if they are dense.
    pub fn latest(&self) -> Option<Score> {
        let (score, values) = self.scores().next()?;
        Some(Score { values: if self.is_dense { Vec::new() } else { values.to_vec() }, ..score.clone() })
    }

    pub fn values(&self, sequence: u64) -> Option<&[f32]> {
        let mut kept = self.scores().take(self.lanes[Topic::Scores as usize].keep);
        kept.find_map(|(score, values)| (score.sequence == sequence).then_some(values))
    }

    /// Newest first.
    fn scores(&self) -> impl Iterator<Item = (&Score, &[f32])> {
        self.lanes[Topic::Scores as usize].entries.iter().rev().filter_map(|entry| match &entry.event {
            Event::Scored(score) => Some((score, &entry.values[..])),
            _ => None,
        })
    }

    /// How many frames' results were lost unread, and how many other events.
    pub fn overwritten(&self) -> [u64; 2] {
        let (results, others) = self.lanes.split_at(Topic::RESULTS.len());
        [results, others].map(|lanes| lanes.iter().map(|lane| lane.overwritten).sum())
    }

    /// Forgets all that is unread.
    pub fn clear(&mut self) {
        self.lanes
            .iter_mut()
            .for_each(|lane| lane.cursors.iter_mut().for_each(|cursor| cursor.next = lane.end));
    }

    /// Frees all but what is unread, and the newest score.
    pub fn close(&mut self) {
        (self.is_closed, self.spare) = (true, Vec::new());
        for lane in &mut self.lanes {
            lane.trim(1).for_each(drop);
            lane.entries.shrink_to_fit();
        }
    }
}
