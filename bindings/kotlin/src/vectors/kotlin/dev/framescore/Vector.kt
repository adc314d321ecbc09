package dev.framescore

import org.json.JSONArray
import org.json.JSONObject
import java.nio.ByteBuffer
import kotlin.test.assertEquals

/** One case of the test vectors, as testkit/src/bin/vectors.rs describes them. */
class Vector(private val json: JSONObject) {
    val name: String = json.getString("name")
    val width = json.getInt("width")
    val height = json.getInt("height")
    val options = Options(
        if (json.isNull("model")) Model.DEFAULT else Model.fromFile(vectorFile(json.getString("model"))),
        display = json.numbers("display")?.let { (width, height) -> Size(width.toInt(), height.toInt()) },
        ignore = json.getJSONArray("ignore").run { List(length()) { getJSONArray(it).numbers().toRegion() } },
        tiles = json.getBoolean("tiles"),
    )

    fun planes(wrap: (ByteArray) -> ByteBuffer) = json.getJSONArray("planes").objects().map {
        Plane(wrap(vectorFile(it.getString("file")).readBytes()), it.getInt("row_stride"), it.getInt("pixel_stride"))
    }

    fun frame(wrap: (ByteArray) -> ByteBuffer) = Frame.of(choice("format"), width, height, planes(wrap))
        .withColorSpace(ColorSpace(choice("matrix"), choice("range"), choice("transfer")))
        .withCrop(json.numbers("crop")?.map { it.toInt() }?.let { (x, y, w, h) -> Crop(x, y, w, h) })
        .withRegion(json.numbers("region")?.toRegion())
        .withRotation(json.getInt("rotation"))
        .withMirror(json.getBoolean("mirror"))

    fun assertMatches(score: Score, values: List<Float> = score.values, tolerance: Float = 1e-5f) {
        fun assertClose(what: String, expected: List<Float>?, actual: List<Float>?) {
            assertEquals(expected.orEmpty().size, actual.orEmpty().size, "$name: the number of $what")
            for ((wanted, found) in expected.orEmpty().zip(actual.orEmpty())) {
                assertEquals(wanted, found, tolerance, "$name: $what")
            }
        }

        val expected = json.getJSONObject("expected")
        val defects = expected.optJSONObject("defects")?.let { all ->
            listOf("blur", "noise", "compression", "underexposure", "overexposure").map { all.number(it)!! }
        }
        assertClose("quality", listOfNotNull(expected.number("quality")), listOfNotNull(score.quality))
        assertClose("change", listOfNotNull(expected.number("change")), listOfNotNull(score.change))
        assertClose(
            "defects",
            defects,
            score.defects?.run {
                listOf(blur, noise, compression, underexposure, overexposure)
            },
        )
        val tiles = expected.optJSONObject("tiles")
        assertEquals(tiles?.run { getInt("columns") to getInt("rows") }, score.tiles?.run { columns to rows }, name)
        for ((area, share) in mapOf("soft" to Areas::soft, "glare" to Areas::glare, "broken" to Areas::broken)) {
            val whole = expected.optJSONObject("areas")?.number(area)
            assertClose(area, listOfNotNull(whole), listOfNotNull(score.areas?.let(share)))
            assertClose("$area tiles", tiles?.numbers(area), score.tiles?.areas?.map(share))
        }
        assertClose("values", expected.numbers("values"), values)
        assertClose("shape", expected.numbers("shape"), score.shape.map { it.toFloat() })
        assertEquals("blank" in expected.getJSONArray("flags").toString(), score.isBlank, name)
    }

    private inline fun <reified T : Enum<T>> choice(key: String) =
        enumValues<T>().single { it.name.replace("_", "") == json.getString(key).uppercase() }

    companion object {
        val all by lazy { JSONArray(vectorFile("vectors.json").readText()).objects().map(::Vector) }

        fun named(name: String) = all.single { it.name == name }
    }
}

fun JSONArray.objects() = List(length()) { getJSONObject(it) }

private fun JSONObject.number(key: String) = if (isNull(key)) null else getDouble(key).toFloat()

private fun JSONObject.numbers(key: String) = optJSONArray(key)?.numbers()

private fun JSONArray.numbers() = List(length()) { getDouble(it).toFloat() }

private fun List<Float>.toRegion() = let { (x, y, width, height) -> Region(x, y, width, height) }
