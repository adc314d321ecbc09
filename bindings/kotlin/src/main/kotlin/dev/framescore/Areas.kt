package dev.framescore

import dev.framescore.internal.ffi.NativeAreas
import dev.framescore.internal.ffi.NativeTiles

/** The share of a picture or tile, from 0 to 1, that each local fault takes. */
public class Areas @JvmOverloads constructor(
    /** Out of focus or smeared. A background that is soft on purpose counts too. */
    public val soft: Float = 0f,
    /** Burnt out by a reflection or a lamp. */
    public val glare: Float = 0f,
    /** Lost to a decoding fault. */
    public val broken: Float = 0f,
) : Value()

/**
 * Where the [Areas] lie: a grid of equal tiles over the cropped, upright picture, black bars included. What was not
 * scored adds nothing to a tile. The grid's size may change with the model.
 */
public class Tiles(
    public val columns: Int,
    /** Each tile's shares, row by row from the top left. */
    public val areas: List<Areas>,
) : Value() {
    init {
        require(columns > 0 && areas.size % columns == 0) { "${areas.size} tiles do not fill rows of $columns" }
    }

    public val rows: Int get() = areas.size / columns

    /** One tile's shares. */
    public operator fun get(column: Int, row: Int): Areas = areas[index(column, row)]

    /** Where one tile lies in the picture. */
    public fun region(column: Int, row: Int): Region {
        index(column, row)
        return Region(column.toFloat() / columns, row.toFloat() / rows, 1f / columns, 1f / rows)
    }

    private fun index(column: Int, row: Int): Int {
        if (column in 0 until columns && row in 0 until rows) return row * columns + column
        throw IndexOutOfBoundsException("column $column, row $row is outside the grid of $columns×$rows")
    }
}

internal fun NativeAreas.toPublic() = Areas(soft, glare, broken)

internal fun NativeTiles.toPublic() = Tiles(columns, areas.map { it.toPublic() })
