"""Operations on pixels, with no labels attached."""
