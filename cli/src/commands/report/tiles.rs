//! A frame's tiles, drawn over its thumbnail.

use framescore::{Areas, Region};
use maud::{Markup, html};

use super::card::Card;

/// A smaller share of a tile is not drawn.
const FAINTEST: f32 = 0.15;

/// The tiles that are worth drawing, each with its largest area.
fn faulty(card: &Card) -> impl Iterator<Item = (Region, &'static str, f32)> {
    card.score.tiles.iter().flat_map(|tiles| tiles.iter()).filter_map(|(place, areas)| {
        // Glare and a decoder's filling have no detail either, so `soft` yields to them.
        let rank = |&(name, share): &(&str, f32)| if name == "soft" { share - 1.0 } else { share };
        let drawn = areas.iter().filter(|&(_, share)| share >= FAINTEST);
        drawn.max_by(|a, b| rank(a).total_cmp(&rank(b))).map(|(name, share)| (place, name, share))
    })
}

/// Has the thumbnail's shape, and is fitted into its box in the same way.
pub fn overlay(card: &Card) -> Markup {
    let (width, height) = card.size;
    let pixels = |fraction: f32, of: u32| format!("{:.1}", fraction * of as f32);
    html! {
        svg.tiles viewBox={ "0 0 " (width) " " (height) } aria-hidden="true" {
            @for (place, name, share) in faulty(card) {
                rect class=(name) x=(pixels(place.x, width)) y=(pixels(place.y, height))
                    width=(pixels(place.width, width)) height=(pixels(place.height, height))
                    opacity=(format!("{:.2}", 0.3 + 0.7 * share)) {}
            }
        }
    }
}

/// How much of the picture each area that is drawn takes.
pub fn caption(card: &Card) -> Markup {
    let areas = card.score.areas.unwrap_or_default();
    let drawn = areas.iter().filter(|(name, _)| faulty(card).any(|(_, drawn, _)| drawn == *name));
    html! {
        div.muted {
            @for (name, share) in drawn {
                span.area { span class={ "key " (name) } {} (format!("{:.0}% ", (100.0 * share).max(1.0))) (name) } " "
            }
        }
    }
}

/// Says what the colours are, if any of the cards has some.
pub fn legend<'a>(mut cards: impl Iterator<Item = &'a Card>) -> Markup {
    html! {
        @if cards.any(|card| faulty(card).next().is_some()) {
            p.muted {
                "Tiles mark where the picture is faulty: "
                @for name in Areas::NAMES { span.area { span class={ "key " (name) } {} (name) } " " }
                "Point at a picture to see it without them."
            }
        }
    }
}
